//! A command queue. Its commands are kept by [`super::schedule`].

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use tepui_pipe::{self as pipe, BufferRef};

use super::Context;
use super::registry::Identity;
use super::schedule::Tail;
use crate::error::Result;

pub struct Queue {
    pub identity: Identity,
    /// Its kernels run in the order in which they reach this.
    pub pipe: Mutex<Box<dyn pipe::Context>>,
    pub context: Arc<Context>,
    pub bits: AtomicU64,
    /// As the application listed them.
    pub properties: Vec<u64>,
    /// Locked only by who holds the schedule.
    pub tail: Mutex<Tail>,
    /// Empty buffers for `printf`.
    pub print_buffers: Mutex<Vec<BufferRef>>,
}

impl Queue {
    pub fn new(context: Arc<Context>, bits: u64, properties: Vec<u64>) -> Result<Self> {
        let pipe = Mutex::new(context.device.pipe.create_context()?);
        let (identity, tail, print_buffers) = Default::default();
        Ok(Self { identity, pipe, context, bits: bits.into(), properties, tail, print_buffers })
    }

    pub fn has(&self, bit: u64) -> bool {
        self.bits.load(Ordering::Relaxed) & bit != 0
    }
}
