//! A window, pixmap or pbuffer: how its images follow its size and reach the screen.

use std::mem;
use std::sync::{Arc, Mutex};

use tepui_gl::{self as gl, Buffering};
use tepui_pipe::{self as pipe, Blit, DeviceRef, PresentError, TextureRef};
use tepui_present::{Window, x11};

use crate::images::Images;
use crate::pixmap::Pixmap;
use crate::window::{Screen, Target, lost};
use crate::{Formats, lock};

/// Bounds the round trips that a program with ever new viewports can cause between two resizes.
const MAX_KNOWN_VIEWPORTS: usize = 64;

/// What a drawable is made for.
pub enum Native {
    Window(Box<dyn Window>),
    Pixmap(x11::Window),
    Pbuffer([u32; 2]),
    /// A pbuffer that the application keeps a copy of.
    Mirrored([u32; 2], Arc<dyn Mirror>),
}

/// The application's copy of a drawable's images.
pub trait Mirror: Send + Sync {
    fn update(
        &self,
        context: &mut dyn pipe::Context,
        color: &TextureRef,
        depth: Option<&TextureRef>,
    ) -> pipe::Result<()>;
}

/// Several threads may have one current.
pub struct Drawable {
    device: DeviceRef,
    formats: Formats,
    buffering: Buffering,
    is_window: bool,
    is_pixmap: bool,
    mirror: Option<Arc<dyn Mirror>>,
    state: Mutex<State>,
    /// The one that made it.
    process: u32,
}

struct State {
    images: Images,
    size: [u32; 2],
    screen: Option<Screen>,
    pixmap: Option<Pixmap>,
    /// Viewports that turned out not to mean a resize, such as those of shadow maps.
    known_viewports: Vec<[u32; 2]>,
    interval: u32,
    /// Whether a context has asked for the front buffer since the last swap.
    front_is_wanted: bool,
    holds_last_frame: bool,
}

impl Drawable {
    pub fn new(device: &DeviceRef, formats: Formats, buffering: Buffering, native: Native) -> pipe::Result<Arc<Self>> {
        let mirror = if let Native::Mirrored(_, mirror) = &native { Some(mirror.clone()) } else { None };
        let (formats, size, window, pixmap) = match native {
            Native::Window(window) => (formats.blue_first(), window.size(), Some(window), None),
            Native::Pixmap(pixmap) => (formats.blue_first(), pixmap.size(), None, Some(Pixmap::new(pixmap))),
            Native::Pbuffer(size) | Native::Mirrored(size, _) => (formats, size, None, None),
        };
        let (is_window, is_pixmap) = (window.is_some(), pixmap.is_some());
        let state = Mutex::new(State {
            images: Images::new(device, formats, size)?,
            size,
            screen: window.map(|window| Screen { presenter: None, window }),
            pixmap,
            known_viewports: Vec::new(),
            interval: 0,
            front_is_wanted: false,
            holds_last_frame: false,
        });
        Ok(Arc::new(Self {
            device: device.clone(),
            formats,
            buffering,
            is_window,
            is_pixmap,
            mirror,
            state,
            process: std::process::id(),
        }))
    }

    /// A pbuffer of `size`, or of the largest that the device has room for.
    pub fn largest_pbuffer(
        device: &DeviceRef,
        formats: Formats,
        buffering: Buffering,
        size: [u32; 2],
    ) -> pipe::Result<Arc<Self>> {
        let mut size = size.map(|extent| extent.min(device.caps().max_texture_size));
        loop {
            match Self::new(device, formats, buffering, Native::Pbuffer(size)) {
                Err(pipe::Error::OutOfMemory) if size != [0; 2] => size = size.map(|extent| extent / 2),
                result => break result,
            }
        }
    }

    pub fn is_window(&self) -> bool {
        self.is_window
    }

    pub fn is_pixmap(&self) -> bool {
        self.is_pixmap
    }

    pub(crate) fn is_mirrored(&self) -> bool {
        self.mirror.is_some()
    }

    pub(crate) fn update_mirror(&self, context: &mut dyn pipe::Context) -> pipe::Result<()> {
        self.mirror
            .as_ref()
            .map_or(Ok(()), |mirror| mirror.update(context, &self.color(), self.depth_stencil().as_ref()))
    }

    pub fn depth_stencil(&self) -> Option<TextureRef> {
        lock(&self.state).images.depth_stencil.clone()
    }

    pub fn color(&self) -> TextureRef {
        lock(&self.state).images.color.acquire()
    }

    /// The fewest refreshes of the screen from one swap to the next.
    pub fn interval(&self) -> u32 {
        lock(&self.state).interval
    }

    pub fn set_interval(&self, interval: u32) {
        lock(&self.state).interval = interval;
    }

    /// Whether the back buffer was left with the last frame, as it is by each swap until the size changes.
    pub fn holds_last_frame(&self) -> bool {
        lock(&self.state).holds_last_frame
    }

    /// Waits for a window to show every frame, and returns the size.
    pub fn synchronize(&self) -> Result<[u32; 2], PresentError> {
        let state = &mut *lock(&self.state);
        let Some(Screen { window, .. }) = &mut state.screen else { return Ok(state.size) };
        window.synchronize().map_err(lost)?;
        Ok(window.size())
    }

    /// Lets go of the window or pixmap when the handle dies. The drawable may stay current for longer than the
    /// application keeps its connection open.
    pub fn detach(&self) {
        // In a forked child, the thread that holds the lock may not exist.
        let is_own = self.process == std::process::id();
        if let Some(mut state) = if is_own { Some(lock(&self.state)) } else { self.state.try_lock().ok() } {
            (state.screen, state.pixmap) = (None, None);
        }
    }

    /// Puts the colour buffer in a pixmap of the same size.
    pub fn copy_to(&self, context: &mut dyn pipe::Context, window: &mut x11::Window) -> Result<(), PresentError> {
        let mut target = Target { window, presenter: &mut None, color: self.formats.color, interval: 0 };
        lock(&self.state).images.color.present(context, &mut target)
    }

    pub(crate) fn for_gl(self: &Arc<Self>) -> gl::Drawable {
        let images = &mut lock(&self.state).images;
        gl::Drawable {
            color: images.color.acquire(),
            depth_stencil: images.depth_stencil.clone(),
            buffering: self.buffering,
            has_accumulation: self.formats.has_accumulation,
            rare_images: self.clone(),
        }
    }

    /// False if there is only one buffer.
    pub(crate) fn swap(&self, context: &mut dyn pipe::Context) -> Result<bool, PresentError> {
        if self.buffering != Buffering::Double {
            return Ok(false);
        }
        let State { images, screen, interval, front_is_wanted, holds_last_frame, .. } = &mut *lock(&self.state);
        if mem::take(front_is_wanted) || !self.is_window {
            let front = images.front(context, None)?;
            context.blit(&Blit::unscaled(&images.color.acquire(), &front))?;
        } else {
            images.front = None;
        }
        *holds_last_frame = true;
        match screen {
            Some(screen) => images.color.present(context, &mut screen.target(self.formats.color, *interval))?,
            None => drop(context.flush()),
        }
        Ok(true)
    }

    pub(crate) fn show_front(&self, context: &mut dyn pipe::Context) -> Result<(), PresentError> {
        let State { images, screen, .. } = &mut *lock(&self.state);
        let front = if self.buffering == Buffering::Double { images.front.as_mut() } else { Some(&mut images.color) };
        let Some((front, screen)) = front.zip(screen.as_mut()) else { return Ok(()) };
        front.present(context, &mut screen.target(self.formats.color, 0))
    }

    pub(crate) fn merge_pixmap(&self, context: &mut dyn pipe::Context) -> Result<(), PresentError> {
        let State { images, pixmap, .. } = &mut *lock(&self.state);
        pixmap.as_mut().map_or(Ok(()), |pixmap| pixmap.merge(context, &images.color.acquire()))
    }

    /// Whether a viewport of this size is reason to ask the window for its own.
    pub(crate) fn suspects_resize(&self, viewport: [u32; 2]) -> bool {
        let State { screen, size, known_viewports, .. } = &mut *lock(&self.state);
        let Some(Screen { window, .. }) = screen else { return false };
        let suspect =
            viewport != *size && known_viewports.len() < MAX_KNOWN_VIEWPORTS && !known_viewports.contains(&viewport);
        if suspect {
            known_viewports.push(viewport);
        }
        suspect || window.size() != *size
    }

    /// Takes the size that the window was last seen to have. With a context, what was drawn is kept.
    pub(crate) fn follow_window(&self, context: Option<&mut dyn pipe::Context>) -> pipe::Result<()> {
        let state = &mut *lock(&self.state);
        let Some(size) = state.screen.as_ref().map(|screen| screen.window.size()).filter(|&size| size != state.size)
        else {
            return Ok(());
        };
        let mut old = mem::replace(&mut state.images, Images::new(&self.device, self.formats, size)?);
        (state.size, state.holds_last_frame) = (size, false);
        state.known_viewports.clear();
        context.map_or(Ok(()), |context| state.images.inherit(&mut old, context))
    }
}

impl gl::RareImages for Drawable {
    fn front(&self, context: &mut dyn pipe::Context) -> pipe::Result<TextureRef> {
        let state = &mut *lock(&self.state);
        state.front_is_wanted = true;
        state.images.front(context, state.screen.as_mut())
    }

    fn accumulation(&self) -> pipe::Result<TextureRef> {
        lock(&self.state).images.accumulation()
    }
}
