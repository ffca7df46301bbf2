//! Finding a card, and what its streams share.

use std::fs::File;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::heap::{Block, Heap, PAGE};
use crate::kernel::Node;
use crate::queue::Queue;
use crate::{Domain, Error, Info, Memory, OpenError, Result, Use, info, lock};

/// The minor numbers of render nodes.
const RENDER_NODES: Range<u32> = 128..192;
/// Of Linux 4.12. It has everything that is asked of it here.
const OLDEST_VERSION: i32 = 50;

pub struct Card {
    pub(crate) node: Arc<Node>,
    pub(crate) queue: Queue,
    heap: Arc<Mutex<Heap>>,
    info: Info,
}

impl Card {
    /// The first card whose PCI id is wanted.
    pub fn open(is_wanted: impl Fn(u16) -> bool) -> std::result::Result<Arc<Self>, OpenError> {
        let mut failure = OpenError::NoCard;
        for path in RENDER_NODES.map(|minor| PathBuf::from(format!("/dev/dri/renderD{minor}"))) {
            match File::options().read(true).write(true).open(&path).map(Node) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => failure = OpenError::Unopened(path, error),
                Ok(node) => {
                    let Some(version) = node.radeon_version() else { continue };
                    if node.ask(info::DEVICE_ID).is_ok_and(|id| is_wanted(id as u16)) {
                        match Self::new(node, version) {
                            Ok(card) => return Ok(Arc::new(card)),
                            Err(reason) => failure = OpenError::Unusable(path, reason),
                        }
                    }
                }
            }
        }
        Err(failure)
    }

    fn new(node: Node, version: i32) -> std::result::Result<Self, String> {
        if version < OLDEST_VERSION {
            return Err(format!("the kernel's radeon driver is 2.{version}, and 2.{OLDEST_VERSION} is needed"));
        }
        if node.ask(info::ACCELERATION_WORKS).unwrap_or(0) == 0 {
            return Err("the kernel has turned acceleration off, as it does when firmware is missing".into());
        }
        let (info, node) = (Info::read(&node).map_err(|errno| errno.desc().to_owned())?, Arc::new(node));
        Ok(Self { heap: Arc::new(Mutex::new(Heap::new(node.clone()))), node, queue: Queue::default(), info })
    }

    pub fn info(&self) -> &Info {
        &self.info
    }

    /// Idle memory that may hold anything. It is aligned to at least 256 bytes.
    pub fn allocate(&self, size: usize, alignment: usize, domain: Domain) -> Result<Arc<Memory>> {
        if size as u64 > self.budget(domain) {
            return Err(Error::OutOfMemory);
        }
        self.allocate_with(size, |heap| heap.allocate(size, alignment, domain))
    }

    pub(crate) fn allocate_fence(&self) -> Result<Arc<Memory>> {
        self.allocate_with(PAGE, |heap| heap.allocate_alone(PAGE, PAGE, Domain::Gtt))
    }

    fn allocate_with(&self, size: usize, allocate: impl Fn(&mut Heap) -> Result<Block>) -> Result<Arc<Memory>> {
        let first_try = allocate(&mut lock(&self.heap));
        let block = first_try.or_else(|_| {
            self.queue.wait_for_all();
            let heap = &mut lock(&self.heap);
            heap.shrink();
            allocate(heap)
        })?;
        Ok(Arc::new(Memory::new(self.heap.clone(), block, size)))
    }

    /// The most bytes that one stream should use. The rest allows for the screen and for fragmentation.
    pub fn budget(&self, domain: Domain) -> u64 {
        (if domain == Domain::Vram { self.info.vram_bytes } else { self.info.gtt_bytes }) / 10 * 7
    }

    /// Whether the submissions so far let the host use the memory so within the time.
    pub fn wait(&self, memory: &Memory, host: Use, timeout: Option<Duration>) -> bool {
        self.queue.wait(memory.blocker(host), timeout)
    }

    /// How often the kernel has reset the card. A reset loses its work in flight and the contents of its memory.
    pub fn resets(&self) -> Result<u32> {
        Ok(self.node.ask(info::RESETS)? as u32)
    }

    /// The clock that the card writes to memory, in ticks of [`Info::crystal_khz`].
    pub fn ticks(&self) -> Result<u64> {
        Ok(self.node.ask(info::TIMESTAMP)?)
    }
}
