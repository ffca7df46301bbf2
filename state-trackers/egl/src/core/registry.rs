//! Every handle that the application holds.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use tepui_drawable::{ForkSafe, Guard};

use super::display::{Display, Platform};
use super::objects::Image;
use crate::error::Debug;
use crate::ffi::Handle;

/// Far from the small numbers that a confused program might pass.
const FIRST_HANDLE: Handle = 0x7e10_0000;

pub type AnyObject = Arc<dyn Any + Send + Sync>;

/// A display, which is valid for ever.
pub struct DisplaySlot {
    pub platform: Platform,
    pub initialized: Option<Arc<Display>>,
}

struct ObjectSlot {
    display: Handle,
    object: AnyObject,
}

pub struct Registry {
    /// Boxed, because libglvnd tells vendors' displays apart by handle: each is its slot's address.
    displays: BTreeMap<Handle, Box<DisplaySlot>>,
    objects: BTreeMap<Handle, ObjectSlot>,
    labels: BTreeMap<Handle, usize>,
    /// No handle is used twice, so a stale one is always an error.
    next_handle: Handle,
    pub debug: Debug,
}

static REGISTRY: ForkSafe<Registry> = ForkSafe::new(Registry {
    displays: BTreeMap::new(),
    objects: BTreeMap::new(),
    labels: BTreeMap::new(),
    next_handle: FIRST_HANDLE,
    debug: Debug::DEFAULT,
});

pub fn lock() -> Guard<'static, Registry> {
    REGISTRY.lock()
}

/// For GL, whose commands name no display.
pub fn find_image(handle: Handle) -> Option<tepui_pipe::Image> {
    lock().objects.get(&handle)?.object.downcast_ref().map(|Image(image)| image.clone())
}

impl Registry {
    /// The same platform always gives the same display.
    pub fn display_for(&mut self, platform: Platform) -> Handle {
        if let Some((&handle, _)) = self.displays.iter().find(|(_, slot)| slot.platform == platform) {
            return handle;
        }
        let slot = Box::new(DisplaySlot { platform, initialized: None });
        let handle = (&raw const *slot).addr();
        self.displays.insert(handle, slot);
        handle
    }

    pub fn display(&mut self, handle: Handle) -> Option<&mut DisplaySlot> {
        self.displays.get_mut(&handle).map(Box::as_mut)
    }

    pub fn insert(&mut self, display: Handle, object: AnyObject) -> Handle {
        self.next_handle += 1;
        self.objects.insert(self.next_handle, ObjectSlot { display, object });
        self.next_handle
    }

    pub fn get(&self, display: Handle, handle: Handle) -> Option<&AnyObject> {
        self.objects.get(&handle).filter(|slot| slot.display == display).map(|slot| &slot.object)
    }

    pub fn objects_of(&self, display: Handle) -> impl Iterator<Item = (Handle, &AnyObject)> {
        self.objects.iter().filter(move |(_, slot)| slot.display == display).map(|(&id, slot)| (id, &slot.object))
    }

    /// The caller drops the object after the lock.
    #[must_use]
    pub fn remove(&mut self, handle: Handle) -> Option<AnyObject> {
        self.labels.remove(&handle);
        self.objects.remove(&handle).map(|slot| slot.object)
    }

    pub fn label(&self, handle: Handle) -> usize {
        self.labels.get(&handle).copied().unwrap_or(0)
    }

    pub fn set_label(&mut self, handle: Handle, label: usize) {
        self.labels.insert(handle, label);
    }
}
