//! What the contexts of a share group have in common.
//!
//! Each namespace and each object has its own lock, and no code holds two at once, so threads that
//! work on different objects wait for each other only to look up a name. A context caches what it
//! derives from shared objects, and learns from the group's [`Epoch`] when to look again.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use tepui_pipe::fork::{self, Hold};
use tepui_pipe::{DeviceRef, FenceRef};

use super::assembly::AssemblyRef;
use super::attachment::Renderbuffer;
use super::buffer::Buffer;
use super::names::Names;
use super::program::Programs;
use super::sampler::SamplerState;
use super::texture::TextureRef;
use super::vertices::List;

/// A mutex that outlives a panic, since the context does.
#[derive(Default)]
pub struct Lock<T>(Mutex<T>);

impl<T> Lock<T> {
    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, T> {
        tepui_pipe::lock(&self.0)
    }
}

/// A shared object, which outlives its name for as long as it is bound or attached.
pub struct Object<T, Kind = ()> {
    pub name: u32,
    /// What is fixed at creation, and can be read without the lock.
    pub kind: Kind,
    state: Lock<T>,
}

pub type Ref<T> = Arc<Object<T>>;

impl<T, Kind> Object<T, Kind> {
    pub fn new(name: u32, kind: Kind, state: T) -> Arc<Self> {
        Arc::new(Self { name, kind, state: Lock(Mutex::new(state)) })
    }

    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.state.lock()
    }

    /// What a binding point reports.
    pub fn name_in(binding: &Option<Arc<Self>>) -> u32 {
        binding.as_ref().map_or(0, |object| object.name)
    }

    /// Empties `binding` if it holds this object.
    pub fn unbind_from(self: &Arc<Self>, binding: &mut Option<Arc<Self>>) {
        binding.take_if(|bound| Arc::ptr_eq(bound, self));
    }
}

/// Counts changes to shared objects that draws depend on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Epoch {
    /// New storage, mapping and unmapping.
    pub buffers: u32,
    /// Storage and parameters of textures, samplers and renderbuffers.
    pub images: u32,
}

pub struct Shared {
    pub device: DeviceRef,
    pub buffers: Lock<Names<Ref<Buffer>>>,
    pub textures: Lock<Names<TextureRef>>,
    pub samplers: Lock<Names<Ref<SamplerState>>>,
    pub renderbuffers: Lock<Names<Ref<Renderbuffer>>>,
    pub programs: Lock<Programs>,
    pub assemblies: Lock<Names<AssemblyRef>>,
    pub lists: Lock<BTreeMap<u32, List>>,
    pub syncs: Lock<Names<FenceRef>>,
    buffer_epoch: AtomicU32,
    image_epoch: AtomicU32,
    has_peers: AtomicBool,
}

impl Shared {
    pub fn new(device: DeviceRef) -> Self {
        Self {
            device,
            buffers: Lock::default(),
            textures: Lock::default(),
            samplers: Lock::default(),
            renderbuffers: Lock::default(),
            programs: Lock::default(),
            assemblies: Lock::default(),
            lists: Lock::default(),
            syncs: Lock::default(),
            buffer_epoch: AtomicU32::new(0),
            image_epoch: AtomicU32::new(0),
            has_peers: AtomicBool::new(false),
        }
    }

    /// The group, for one more context.
    pub fn join(self: &Arc<Self>) -> Arc<Self> {
        self.has_peers.store(true, Ordering::Relaxed);
        self.clone()
    }

    /// Whether the group has ever had a second context.
    pub fn has_peers(&self) -> bool {
        self.has_peers.load(Ordering::Relaxed)
    }

    /// A forked child can reach this thread's objects only through another context of the group.
    #[inline]
    pub fn hold(&self) -> Option<Hold> {
        self.has_peers().then(fork::hold)
    }

    #[inline]
    pub fn epoch(&self) -> Epoch {
        Epoch { buffers: self.buffer_epoch.load(Ordering::Acquire), images: self.image_epoch.load(Ordering::Acquire) }
    }

    /// Call this after the change, or while holding the object's lock.
    pub fn buffer_changed(&self) {
        self.buffer_epoch.fetch_add(1, Ordering::Release);
    }

    /// Call this after the change, or while holding the object's lock.
    pub fn image_changed(&self) {
        self.image_epoch.fetch_add(1, Ordering::Release);
    }
}
