//! What is current on this thread.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr;
use std::rc::Rc;
use std::sync::Arc;

use tepui_gl as gl;
use tepui_pipe::{self as pipe, PresentError};

use tepui_pipe::fork::Lazy;

use crate::Drawable;

struct Binding {
    /// Draw and read, or neither.
    drawables: Vec<Arc<Drawable>>,
    record: Rc<dyn Any>,
}

pub enum BindError {
    /// The context is current on another thread.
    Busy,
    Drawable(PresentError),
}

thread_local! {
    // With no destructor, which would run before `atexit` handlers that still draw.
    static CURRENT: ManuallyDrop<RefCell<Option<Rc<Binding>>>> = const { ManuallyDrop::new(RefCell::new(None)) };
}

fn binding() -> Option<Rc<Binding>> {
    CURRENT.with(|current| current.borrow().clone())
}

/// What EGL or GLX gave to [`bind`], if the binding is that API's.
pub fn record<T: Any>() -> Option<Rc<T>> {
    binding()?.record.clone().downcast().ok()
}

/// Either takes the place of this thread's binding, or changes nothing. `record` lives as long as the binding.
pub fn bind(context: &Arc<gl::Context>, drawables: Vec<Arc<Drawable>>, record: Rc<dyn Any>) -> Result<(), BindError> {
    publish();
    let (old, new) = (binding(), Binding { drawables, record });
    for drawable in new.distinct().filter(|drawable| !old.as_ref().is_some_and(|old| old.holds(drawable))) {
        drawable.synchronize().and_then(|_| Ok(drawable.follow_window(None)?)).map_err(BindError::Drawable)?;
    }
    context.make_current(new.for_gl()).map_err(|gl::Busy| BindError::Busy)?;
    release_at_thread_exit();
    CURRENT.with(|current| current.replace(Some(Rc::new(new))));
    publish();
    Ok(())
}

pub fn release() {
    publish();
    gl::release_current();
    CURRENT.with(|current| current.take());
}

/// Lets the window system see what GL has drawn in front buffers and pixmaps, for wherever GL's work is flushed.
/// True if a window was given a frame. A drawable that is gone is for a swap or a wait to report.
pub fn publish() -> bool {
    binding().is_some_and(|binding| binding.publish().unwrap_or(false))
}

/// Brings the application's own copy of the picture up to date. False if it keeps none.
///
/// Unlike [`publish`], this is only for calls that promise it: at any other time the memory may have been freed.
pub fn mirror() -> bool {
    let Some(binding) = binding() else { return false };
    let Some(draw) = binding.drawables.first().filter(|draw| draw.is_mirrored()) else { return false };
    if let Some(Err(error)) =
        gl::with_current(|gl| if gl.take_front_drawing() { draw.update_mirror(gl.pipe()) } else { Ok(()) })
    {
        log::error!("cannot copy the picture: {error}");
    }
    true
}

/// Publishes, waits for the windows to show every frame, and takes their sizes.
pub fn synchronize() -> Result<(), PresentError> {
    let Some(binding) = binding() else { return Ok(()) };
    binding.publish()?;
    binding.distinct().try_for_each(|drawable| drawable.synchronize().map(drop))?;
    Ok(binding.refresh()?)
}

/// Takes the sizes that the windows were last seen to have.
pub fn follow_windows() -> pipe::Result<()> {
    binding().map_or(Ok(()), |binding| binding.refresh())
}

/// Swaps a drawable's buffers, whether it is current or not. For one with a single buffer this is a flush.
pub fn swap(drawable: &Arc<Drawable>, device: &pipe::DeviceRef) -> Result<(), PresentError> {
    let Some(binding) = binding().filter(|binding| binding.holds(drawable)) else {
        return drawable.swap(&mut *device.create_context()?).map(drop);
    };
    let swapped = gl::with_current(|gl| {
        let swapped = drawable.swap(gl.pipe())?;
        if gl.pipe().is_lost() {
            return Err(pipe::Error::Lost("the context is lost".into()).into());
        } else if !swapped {
            gl.flush();
        } else if Arc::ptr_eq(drawable, &binding.drawables[0]) {
            gl.take_front_drawing();
        }
        Ok::<_, PresentError>(swapped)
    });
    if swapped.transpose()? == Some(true) { Ok(binding.refresh()?) } else { binding.publish().map(drop) }
}

pub(crate) fn notice_viewport(size: [u32; 2]) -> Result<(), PresentError> {
    let is_suspect = |draw: &Arc<Drawable>| draw.is_window() && draw.suspects_resize(size);
    if binding().is_some_and(|binding| binding.drawables.first().is_some_and(is_suspect)) {
        synchronize()?;
    }
    Ok(())
}

impl Binding {
    fn holds(&self, drawable: &Arc<Drawable>) -> bool {
        self.drawables.iter().any(|held| Arc::ptr_eq(held, drawable))
    }

    fn distinct(&self) -> impl Iterator<Item = &Arc<Drawable>> {
        let is_one = matches!(&self.drawables[..], [draw, read] if Arc::ptr_eq(draw, read));
        self.drawables.iter().skip(is_one.into())
    }

    fn for_gl(&self) -> Option<gl::Drawables> {
        let [draw, read] = &self.drawables[..] else { return None };
        Some(gl::Drawables { draw: draw.for_gl(), read: read.for_gl() })
    }

    /// Gives the context its drawables' next images, at the sizes that their windows were last seen to have.
    fn refresh(&self) -> pipe::Result<()> {
        let refreshed = gl::with_current(|gl| {
            let result = self.distinct().try_for_each(|drawable| drawable.follow_window(Some(gl.pipe())));
            gl.set_drawables(self.for_gl());
            result
        });
        refreshed.unwrap_or(Ok(()))
    }

    fn publish(&self) -> Result<bool, PresentError> {
        for pixmap in self.distinct().filter(|drawable| drawable.is_pixmap()) {
            gl::with_current(|gl| pixmap.merge_pixmap(gl.pipe())).transpose()?;
        }
        let Some(window) = self.drawables.first().filter(|draw| draw.is_window()) else { return Ok(false) };
        let shown = gl::with_current(|gl| gl.take_front_drawing().then(|| window.show_front(gl.pipe())));
        let is_shown = shown.flatten().transpose()?.is_some();
        if is_shown {
            self.refresh()?;
        }
        Ok(is_shown)
    }
}

/// Otherwise a thread that ends with a context current would keep it from all others for ever.
/// Unlike a `thread_local`'s, this destructor does not run in `exit`.
fn release_at_thread_exit() {
    extern "C" fn destructor(_: *mut c_void) {
        let _ = std::panic::catch_unwind(release);
    }
    static KEY: Lazy<Option<libc::pthread_key_t>> = Lazy::new(|| {
        let mut key = 0;
        // SAFETY: the library is never unloaded, so the destructor stays valid.
        (unsafe { libc::pthread_key_create(&mut key, Some(destructor)) } == 0).then_some(key)
    });
    if let Some(key) = *KEY {
        // SAFETY: the key exists, and its value is never read.
        unsafe { libc::pthread_setspecific(key, ptr::dangling()) };
    }
}
