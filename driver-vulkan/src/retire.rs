//! When the Vulkan driver must no longer be called: in a forked child, which has none of its threads, and once the
//! process is exiting, since its destructors run before the handlers that the program registered earlier.
//!
//! From then on the device counts as lost, and every function does nothing.

use std::ffi::{CStr, c_void};
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use ash::vk;
use tepui_pipe::fork::{self, Side};

use crate::device::Shared;

static IS_RETIRED: AtomicBool = AtomicBool::new(false);
static DEVICE: OnceLock<Weak<Shared>> = OnceLock::new();

#[inline]
pub fn is_retired() -> bool {
    IS_RETIRED.load(Ordering::Relaxed)
}

/// A table of Vulkan's functions, and its stand-in.
pub struct Functions<T>([T; 2]);

impl Functions<ash::Device> {
    pub fn new(device: ash::Device) -> Self {
        // SAFETY: in C's convention a function may ignore its arguments, and its result may be ignored.
        let idle = unsafe { ash::Device::load_with(refusal, device.handle()) };
        Self([device, idle])
    }
}

impl<T> Deref for Functions<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0[usize::from(is_retired())]
    }
}

impl<T> Functions<T> {
    /// Those of an extension. `load` is its table's own, whose functions are all called as Vulkan's are.
    pub fn load(
        instance: &ash::Instance,
        device: &ash::Device,
        load: impl Fn(&dyn Fn(&CStr) -> *const c_void) -> T,
    ) -> Self {
        // SAFETY: the device is of that instance.
        let find = |name: &CStr| unsafe { instance.get_device_proc_addr(device.handle(), name.as_ptr()) };
        Self([load(&|name| find(name).map_or(std::ptr::null(), |function| function as _)), load(&refusal)])
    }
}

fn refusal(_: &CStr) -> *const c_void {
    extern "system" fn refuse() -> vk::Result {
        vk::Result::ERROR_DEVICE_LOST
    }
    refuse as _
}

fn retire() {
    IS_RETIRED.store(true, Ordering::Relaxed);
}

extern "C" fn finish_and_retire() {
    if let Some(shared) = DEVICE.get().and_then(Weak::upgrade).filter(|_| !is_retired()) {
        shared.queue.finish();
    }
    retire();
}

/// A software device registers more destructors as it works. Those of the main thread's variables come before them all.
struct AtStartOfExit;

impl Drop for AtStartOfExit {
    fn drop(&mut self) {
        finish_and_retire();
    }
}

pub fn watch(shared: &Arc<Shared>) {
    thread_local!(static EARLY: AtStartOfExit = const { AtStartOfExit });
    if DEVICE.set(Arc::downgrade(shared)).is_err() {
        return;
    }
    fork::on_fork(|| {
        Box::new(|side| {
            if side == Side::Child {
                retire();
            }
        })
    });
    // SAFETY: the library is never unloaded.
    let is_main_thread = unsafe {
        libc::atexit(finish_and_retire);
        libc::gettid() == libc::getpid()
    };
    if is_main_thread && shared.gpu.adapter.properties.device_type == vk::PhysicalDeviceType::CPU {
        // It fails only if the process is exiting already.
        let _ = EARLY.try_with(|_| {});
    }
}
