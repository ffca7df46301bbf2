//! A context.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use tepui_pipe as pipe;

use super::callback::{Callback, Destructors};
use super::device::Device;
use super::registry::{Identity, Object};
use super::schedule;
use crate::error::Result;
use crate::ffi::ContextCallback;

pub struct Context {
    pub identity: Identity,
    pub device: &'static Device,
    /// As the application listed them.
    pub properties: Vec<isize>,
    /// For what must not wait behind a queue: filling a new buffer, and finding where a mapping will be.
    pub pipe: Mutex<Box<dyn pipe::Context>>,
    pub destructors: Destructors,
    callback: Option<Callback<ContextCallback>>,
    awaits_destruction: AtomicBool,
}

impl Context {
    pub fn new(
        device: &'static Device,
        properties: Vec<isize>,
        callback: Option<Callback<ContextCallback>>,
    ) -> Result<Self> {
        let pipe = Mutex::new(device.pipe.create_context()?);
        let (identity, destructors, awaits_destruction) = Default::default();
        Ok(Self { identity, device, properties, pipe, destructors, callback, awaits_destruction })
    }

    /// Tells the user and the application what no error code can.
    pub fn report(&self, message: &str) {
        tepui_pipe::complain(message);
        if let Some(callback) = self.callback {
            callback.call(message);
        }
    }

    /// The application has set a destructor callback, and may wait for it without another call. So from
    /// now on kernels must let go of their objects as soon as they finish.
    pub fn await_destruction(&self) {
        self.awaits_destruction.store(true, Ordering::Relaxed);
        schedule::watch_all();
    }

    pub fn awaits_destruction(&self) -> bool {
        self.awaits_destruction.load(Ordering::Relaxed)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.destructors.run(self.handle());
    }
}
