//! A namespace of objects.

use rustc_hash::FxHashMap;

struct Slot<T> {
    /// `None` for a name that has been generated but not yet bound.
    object: Option<T>,
    label: Vec<u8>,
}

/// Names are handed out in rising order, so a deleted one is not soon seen again.
/// Name 0 may hold a default object, which cannot be removed.
pub struct Names<T> {
    slots: FxHashMap<u32, Slot<T>>,
    last: u32,
}

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self { slots: FxHashMap::default(), last: 0 }
    }
}

impl<T> Names<T> {
    pub fn with_default(object: T) -> Self {
        let mut names = Self::default();
        names.insert(0, object);
        names
    }

    pub fn try_reserve(&mut self, count: usize) -> tepui_pipe::Result<()> {
        Ok(self.slots.try_reserve(count)?)
    }

    pub fn generate(&mut self, object: Option<T>) -> u32 {
        loop {
            self.last = self.last.checked_add(1).unwrap_or(1);
            if !self.is_generated(self.last) {
                self.slots.insert(self.last, Slot { object, label: Vec::new() });
                return self.last;
            }
        }
    }

    pub fn is_generated(&self, name: u32) -> bool {
        self.slots.contains_key(&name)
    }

    /// The answer to `glIsBuffer` and its kin.
    pub fn is_object(&self, name: u32) -> bool {
        name != 0 && self.get(name).is_some()
    }

    #[inline]
    pub fn get(&self, name: u32) -> Option<&T> {
        self.slots.get(&name)?.object.as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, name: u32) -> Option<&mut T> {
        self.slots.get_mut(&name)?.object.as_mut()
    }

    pub fn insert(&mut self, name: u32, object: T) -> &mut T {
        self.slots.entry(name).or_insert(Slot { object: None, label: Vec::new() }).object.insert(object)
    }

    #[inline]
    pub fn get_or_insert_with(&mut self, name: u32, create: impl FnOnce() -> T) -> &mut T {
        self.slots.entry(name).or_insert(Slot { object: None, label: Vec::new() }).object.get_or_insert_with(create)
    }

    pub fn remove(&mut self, name: u32) -> Option<T> {
        if name == 0 { None } else { self.slots.remove(&name)?.object }
    }

    pub fn objects(&self) -> impl Iterator<Item = &T> {
        self.slots.values().filter_map(|slot| slot.object.as_ref())
    }

    /// `None` if there is no such object.
    pub fn label(&mut self, name: u32) -> Option<&mut Vec<u8>> {
        self.slots.get_mut(&name).filter(|slot| slot.object.is_some()).map(|slot| &mut slot.label)
    }
}

impl<T> std::ops::Index<u32> for Names<T> {
    type Output = T;

    #[inline]
    fn index(&self, name: u32) -> &T {
        self.get(name).expect("a bound name has an object")
    }
}

impl<T> std::ops::IndexMut<u32> for Names<T> {
    #[inline]
    fn index_mut(&mut self, name: u32) -> &mut T {
        self.get_mut(name).expect("a bound name has an object")
    }
}
