//! A private view of a connection to a compositor.

use std::ptr::with_exposed_provenance_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use wayland_backend::client::Backend;
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::{wl_buffer::WlBuffer, wl_callback::WlCallback, wl_registry::WlRegistry};
use wayland_client::protocol::{wl_shm::WlShm, wl_shm_pool::WlShmPool};
use wayland_client::{self as client, Dispatch, EventQueue, Proxy, QueueHandle, delegate_noop};

use crate::Result;

/// Set until an object's one kind of event arrives: a buffer's release, or a frame's callback.
#[derive(Clone, Default)]
pub(super) struct Pending(Arc<AtomicBool>);

impl Pending {
    pub fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn set(&self, is_pending: bool) {
        self.0.store(is_pending, Ordering::Relaxed);
    }
}

pub(super) struct Events;

impl Dispatch<WlBuffer, Pending> for Events {
    fn event(
        _: &mut Self,
        _: &WlBuffer,
        _: <WlBuffer as Proxy>::Event,
        held: &Pending,
        _: &client::Connection,
        _: &QueueHandle<Self>,
    ) {
        held.set(false);
    }
}

impl Dispatch<WlCallback, Pending> for Events {
    fn event(
        _: &mut Self,
        _: &WlCallback,
        _: <WlCallback as Proxy>::Event,
        frame: &Pending,
        _: &client::Connection,
        _: &QueueHandle<Self>,
    ) {
        frame.set(false);
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Events {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: <WlRegistry as Proxy>::Event,
        _: &GlobalListContents,
        _: &client::Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

delegate_noop!(Events: ignore WlShm);
delegate_noop!(Events: WlShmPool);

pub(super) struct Connection {
    pub shm: WlShm,
    pub queue: EventQueue<Events>,
    pub client: client::Connection,
}

impl Connection {
    /// # Safety
    ///
    /// `display` is 0, for the compositor that the environment names, or a `wl_display` that outlives the result.
    pub unsafe fn open(display: usize) -> Result<Self> {
        let client = match display {
            0 => client::Connection::connect_to_env()?,
            // SAFETY: the caller's promise.
            _ => client::Connection::from_backend(unsafe {
                Backend::from_foreign_display(with_exposed_provenance_mut(display))
            }),
        };
        let (globals, queue) = registry_queue_init(&client)?;
        Ok(Self { shm: globals.bind(&queue.handle(), 1..=1, ())?, queue, client })
    }

    pub fn wait_until(&mut self, is_done: impl Fn() -> bool) -> Result<()> {
        self.queue.dispatch_pending(&mut Events)?;
        while !is_done() {
            self.queue.blocking_dispatch(&mut Events)?;
        }
        Ok(())
    }
}

/// Whether a compositor answers, and takes frames in shared memory.
///
/// # Safety
///
/// `display` is 0, for the compositor that the environment names, or a `wl_display`.
pub unsafe fn check(display: usize) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe { Connection::open(display) }.map(drop)
}
