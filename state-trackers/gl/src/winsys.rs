//! What EGL and GLX see of the tracker.

use std::cell::{Cell, UnsafeCell};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::{fmt, ptr};

use tepui_pipe::{self as pipe, DeviceRef, FenceRef, TextureRef};

use crate::core;
use crate::features::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Gles,
    GlCore,
    GlCompatibility,
}

/// What a program asks of a new context.
#[derive(Clone, Copy, Debug)]
pub struct ContextDesc {
    pub api: Api,
    /// Major and minor. The context has the latest version that is compatible with this one.
    pub version: (u32, u32),
    /// Leaves out what OpenGL 3.0 deprecated, whatever the profile. Earlier versions cannot.
    pub forward_compatible: bool,
    pub debug: bool,
    pub robust_access: bool,
    pub lose_context_on_reset: bool,
}

impl ContextDesc {
    /// What a program gets if it asks for nothing more.
    pub const fn earliest(api: Api) -> Self {
        Self {
            api,
            version: (1, 0),
            forward_compatible: false,
            debug: false,
            robust_access: false,
            lose_context_on_reset: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CreateError {
    UnsupportedVersion,
    /// The context to share with has another device, API or reset strategy.
    ShareMismatch,
    OutOfMemory,
}

impl fmt::Display for CreateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnsupportedVersion => "this API or version is not supported",
            Self::ShareMismatch => "the context to share with has another device, API or reset strategy",
            Self::OutOfMemory => "out of memory",
        })
    }
}

impl std::error::Error for CreateError {}

/// The context is current on another thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Busy;

/// A window's or pbuffer's images: 2D, with the same size and number of samples.
#[derive(Clone)]
pub struct Drawable {
    /// The back buffer, or the only one.
    pub color: TextureRef,
    pub depth_stencil: Option<TextureRef>,
    pub buffering: Buffering,
    pub has_accumulation: bool,
    pub rare_images: Arc<dyn RareImages>,
}

/// A drawable's colour buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buffering {
    /// A front buffer.
    Single,
    Double,
    /// One image that is both the front and the back buffer, since it is never swapped.
    Shared,
}

/// The images that a drawable makes only when they are first asked for.
pub trait RareImages: Send + Sync {
    /// Of a drawable with two colour buffers. It is like the back buffer, and valid until the next swap.
    fn front(&self, context: &mut dyn pipe::Context) -> pipe::Result<TextureRef>;

    /// Signed RGBA, with one sample.
    fn accumulation(&self) -> pipe::Result<TextureRef>;
}

/// The default framebuffer.
#[derive(Clone)]
pub struct Drawables {
    pub draw: Drawable,
    pub read: Drawable,
}

/// The GL object that an EGL image is made from.
#[derive(Clone, Copy, Debug)]
pub enum ImageSource {
    Texture2D {
        name: u32,
        level: u32,
    },
    /// Faces count from +X.
    CubeFace {
        name: u32,
        level: u32,
        face: u32,
    },
    Texture3D {
        name: u32,
        level: u32,
        layer: u32,
    },
    Renderbuffer {
        name: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageError {
    /// No such object, or it is of another kind, incomplete or multisampled: `EGL_BAD_PARAMETER`.
    BadObject,
    /// The texture has no such level: `EGL_BAD_MATCH`.
    BadLevel,
    OutOfMemory,
}

/// Finds the image behind an `EGLImage`.
pub type ImageLookup = fn(usize) -> Option<pipe::Image>;

pub(crate) static IMAGE_LOOKUP: OnceLock<ImageLookup> = OnceLock::new();

pub fn set_image_lookup(lookup: ImageLookup) {
    IMAGE_LOOKUP.get_or_init(|| lookup);
}

/// A GL context. It lives on for as long as it is current.
pub struct Context {
    state: UnsafeCell<core::Context>,
    shared: Arc<core::Shared>,
    desc: ContextDesc,
    claimed: AtomicBool,
}

// SAFETY: `state` is reached only by the one thread that has set `claimed`.
unsafe impl Sync for Context {}

thread_local! {
    // Owns one count of the `Arc`. It has no destructor, so that `atexit` handlers can still draw.
    static CURRENT: Cell<*const Context> = const { Cell::new(ptr::null()) };
}

impl Context {
    pub fn new(device: DeviceRef, desc: &ContextDesc, share: Option<&Context>) -> Result<Arc<Self>, CreateError> {
        let version = Version::compatible_with(desc).ok_or(CreateError::UnsupportedVersion)?;
        tepui_pipe::heap::check().map_err(|_| CreateError::OutOfMemory)?;
        let desc = ContextDesc { api: version.api, version: version.number, ..*desc };
        let shared = match share {
            None => Arc::new(core::Shared::new(device)),
            Some(other)
                if Arc::ptr_eq(&other.shared.device, &device)
                    && (other.desc.api == Api::Gles) == (desc.api == Api::Gles)
                    && other.desc.lose_context_on_reset == desc.lose_context_on_reset =>
            {
                other.shared.join()
            }
            Some(_) => return Err(CreateError::ShareMismatch),
        };
        let state = core::Context::new(shared.clone(), version, desc).map_err(|_| CreateError::OutOfMemory)?;
        Ok(Arc::new(Self { state: UnsafeCell::new(state), shared, desc, claimed: AtomicBool::new(false) }))
    }

    /// The request, with the version that was granted.
    pub fn desc(&self) -> &ContextDesc {
        &self.desc
    }

    /// Flushes and releases this thread's context, and puts this one in its place.
    /// Without drawables the default framebuffer is undefined.
    pub fn make_current(self: &Arc<Self>, drawables: Option<Drawables>) -> Result<(), Busy> {
        if CURRENT.get() != Arc::as_ptr(self) {
            if self.claimed.swap(true, Ordering::Acquire) {
                return Err(Busy);
            }
            release_current();
            CURRENT.set(Arc::into_raw(self.clone()));
        }
        with_current(|current| current.set_drawables(drawables));
        Ok(())
    }

    /// Gives `target` this context's attribute groups, as `glPushAttrib` names them. Neither context may be
    /// current on another thread, nor `target` on this one.
    pub fn copy_groups(&self, target: &Self, mask: u32) -> Result<(), Busy> {
        let groups = self.borrow(|state| state.save_groups(mask))?;
        target.borrow(|state| state.restore_groups(groups))
    }

    fn borrow<R>(&self, action: impl FnOnce(&mut core::Context) -> R) -> Result<R, Busy> {
        if ptr::eq(CURRENT.get(), self) {
            return with_current(|current| action(current.0)).ok_or(Busy);
        }
        if self.claimed.swap(true, Ordering::Acquire) {
            return Err(Busy);
        }
        // SAFETY: this thread has just claimed it.
        let result = action(unsafe { &mut *self.state.get() });
        self.claimed.store(false, Ordering::Release);
        Ok(result)
    }

    /// The image behind a name in this context's share group. The context need not be current.
    pub fn image(&self, source: ImageSource) -> Result<pipe::Image, ImageError> {
        with_current(|current| current.flush());
        let _hold = self.shared.hold();
        self.shared.image(source)
    }
}

/// Flushes this thread's context, if it has one, and lets go of it and its drawables.
pub fn release_current() {
    with_current(|current| {
        current.flush();
        current.set_drawables(None);
    });
    let pointer = CURRENT.replace(ptr::null());
    if !pointer.is_null() {
        // SAFETY: `make_current` stored this pointer from `Arc::into_raw`.
        let context = unsafe { Arc::from_raw(pointer) };
        context.claimed.store(false, Ordering::Release);
    }
}

/// The state of this thread's context, or null. Only this thread may use it, and not re-entrantly.
#[inline(always)]
pub(crate) fn current_state() -> *mut core::Context {
    // SAFETY: `CURRENT` keeps what it points to alive.
    unsafe { CURRENT.get().as_ref() }.map_or(ptr::null_mut(), |context| context.state.get())
}

/// Runs `action` on this thread's context, if it has one. Meanwhile the thread appears to have none.
pub fn with_current<R>(action: impl FnOnce(&mut Current) -> R) -> Option<R> {
    struct Restore(*const Context);
    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT.set(self.0);
        }
    }
    // SAFETY: this thread has claimed the context, and hiding it below rules out a second borrow.
    let state = unsafe { current_state().as_mut() }?;
    let _restore = Restore(CURRENT.replace(ptr::null()));
    state.flush_vertices();
    Some(action(&mut Current(state)))
}

/// This thread's context.
pub struct Current<'a>(&'a mut core::Context);

impl Current<'_> {
    /// For presenting, resolving and copying. Drawing through it would upset its `Changed` flags.
    pub fn pipe(&mut self) -> &mut dyn pipe::Context {
        &mut *self.0.gpu.pipe
    }

    /// Starts every command so far; the fence signals when they have finished.
    pub fn flush(&mut self) -> FenceRef {
        self.0.gpu.pipe.flush()
    }

    pub fn finish(&mut self) {
        self.flush().wait(None);
    }

    /// Replaces the default framebuffer's images, as after a swap or a resize. The first drawables
    /// that a context gets set its viewport and scissor box.
    pub fn set_drawables(&mut self, drawables: Option<Drawables>) {
        self.0.set_drawables(drawables);
    }

    /// Whether the front buffer has been drawn to since the last call, and so is due to be shown.
    pub fn take_front_drawing(&mut self) -> bool {
        self.0.take_front_drawing()
    }

    /// Makes `color`, which has one sample, the only content of the active unit's 2D texture, as
    /// `eglBindTexImage` does. `None` if that texture's storage is immutable.
    pub fn bind_tex_image(&mut self, color: &TextureRef, with_alpha: bool) -> Option<TexImageBinding> {
        self.0.bind_tex_image(color, with_alpha).map(TexImageBinding)
    }
}

/// A pbuffer's place in a texture. Dropping it, on any thread, is `eglReleaseTexImage`.
pub struct TexImageBinding(core::LentImage);

impl TexImageBinding {
    /// False once the texture has been deleted or given another image.
    pub fn is_bound(&self) -> bool {
        self.0.is_bound()
    }
}
