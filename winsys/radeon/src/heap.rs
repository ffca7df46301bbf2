//! Saves trips to the kernel: small allocations share a buffer object, and freed objects are kept for a while.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::kernel::Node;
use crate::object::Object;
use crate::{Domain, Result};

pub const PAGE: usize = 4096;
/// Most of the card's addresses count this many bytes.
const SMALLEST: usize = 256;
const LARGEST_SHARED: usize = 32 << 10;
const SLAB: usize = 256 << 10;
const MOST_KEPT_BYTES: usize = 64 << 20;
const MOST_KEPT_OBJECTS: usize = 256;

/// An object that is cut into equal blocks, and the offsets of the free ones.
struct Slab {
    object: Arc<Object>,
    free: Vec<usize>,
}

pub struct Block {
    pub object: Arc<Object>,
    pub offset: usize,
    /// The size of the slab's blocks, if the object is shared.
    class: Option<usize>,
}

pub struct Heap {
    node: Arc<Node>,
    /// Those with a free block, by the size of their blocks and then by handle.
    slabs: FxHashMap<(Domain, usize), BTreeMap<u32, Slab>>,
    /// The oldest first.
    kept: VecDeque<Arc<Object>>,
    kept_bytes: usize,
}

impl Heap {
    pub fn new(node: Arc<Node>) -> Self {
        Self { node, slabs: FxHashMap::default(), kept: VecDeque::new(), kept_bytes: 0 }
    }

    pub fn allocate(&mut self, size: usize, alignment: usize, domain: Domain) -> Result<Block> {
        if size.max(alignment) > LARGEST_SHARED {
            return self.allocate_alone(size, alignment, domain);
        }
        let class = size.max(alignment).max(SMALLEST).next_power_of_two();
        let open = self.slabs.entry((domain, class)).or_default().pop_first();
        let mut slab = match open {
            Some((_, slab)) => slab,
            None => Slab {
                object: self.object(SLAB, LARGEST_SHARED, domain)?,
                free: (0..SLAB).step_by(class).rev().collect(),
            },
        };
        let offset = slab.free.pop().expect("a full slab is not listed");
        let block = Block { object: slab.object.clone(), offset, class: Some(class) };
        if !slab.free.is_empty() {
            self.slabs.entry((domain, class)).or_default().insert(slab.object.handle, slab);
        }
        Ok(block)
    }

    /// Sizes go up in eighths of a power of two, so that kept objects fit more often.
    pub fn allocate_alone(&mut self, size: usize, alignment: usize, domain: Domain) -> Result<Block> {
        let size = size.max(1).next_multiple_of((size.next_power_of_two() / 16).clamp(PAGE, MOST_KEPT_BYTES / 64));
        Ok(Block {
            object: self.object(size, alignment.next_power_of_two().max(PAGE), domain)?,
            offset: 0,
            class: None,
        })
    }

    fn object(&mut self, size: usize, alignment: usize, domain: Domain) -> Result<Arc<Object>> {
        let fits = |kept: &Arc<Object>| kept.size == size && kept.domain == domain && kept.alignment >= alignment;
        match self.kept.iter().rposition(fits).and_then(|index| self.kept.remove(index)) {
            Some(object) => {
                self.kept_bytes -= size;
                Ok(object)
            }
            None => Object::new(&self.node, size, alignment, domain).map(Arc::new),
        }
    }

    pub fn free(&mut self, block: &Block) {
        let object = block.object.clone();
        if let Some(class) = block.class {
            let slabs = self.slabs.entry((object.domain, class)).or_default();
            let is_spare = slabs.len() > 1;
            let slab = slabs.entry(object.handle).or_insert_with(|| Slab { object: object.clone(), free: Vec::new() });
            slab.free.push(block.offset);
            if slab.free.len() < SLAB / class || !is_spare {
                return;
            }
            slabs.remove(&object.handle);
        }
        self.kept_bytes += object.size;
        self.kept.push_back(object);
        while self.kept_bytes > MOST_KEPT_BYTES || self.kept.len() > MOST_KEPT_OBJECTS {
            self.kept_bytes -= self.kept.pop_front().map_or(0, |oldest| oldest.size);
        }
    }

    /// Gives every unused object back to the kernel.
    pub fn shrink(&mut self) {
        self.kept.clear();
        self.kept_bytes = 0;
    }
}
