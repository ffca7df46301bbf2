//! Displays and contexts.

use std::ptr;

use crate::egl::types::{EGLConfig, EGLContext, EGLDisplay, EGLSurface};
use crate::{egl, gl, loader, string};

/// An EGL attribute list, with its terminator.
pub fn attributes(pairs: &[(u32, i32)]) -> Vec<i32> {
    pairs.iter().flat_map(|&(name, value)| [name as i32, value]).chain([egl::NONE as i32]).collect()
}

/// An initialised display.
#[derive(Clone, Copy)]
pub struct Display(pub EGLDisplay);

// EGL's handles belong to the process.
unsafe impl Send for Display {}
unsafe impl Sync for Display {}

impl Display {
    /// Shared by all tests in the process, so only an isolated one may terminate it.
    pub fn surfaceless() -> Self {
        loader::load();
        Self::initialize(unsafe {
            egl::GetPlatformDisplay(egl::PLATFORM_SURFACELESS_MESA, ptr::null_mut(), ptr::null())
        })
    }

    pub fn initialize(display: EGLDisplay) -> Self {
        unsafe {
            let initialized = egl::Initialize(display, ptr::null_mut(), ptr::null_mut());
            assert_eq!(initialized, egl::TRUE, "EGL error {:#x}", egl::GetError());
        }
        Self(display)
    }

    /// In EGL's order.
    pub fn choose(self, wanted: &[(u32, i32)]) -> Vec<EGLConfig> {
        let (mut configs, mut count) = (vec![ptr::null(); 1024], 0);
        let chosen =
            unsafe { egl::ChooseConfig(self.0, attributes(wanted).as_ptr(), configs.as_mut_ptr(), 1024, &mut count) };
        assert_eq!(chosen, egl::TRUE);
        configs.truncate(count as usize);
        configs
    }

    /// RGBA8 with 24 bits of depth and 8 of stencil.
    pub fn config(self, surface_type: u32) -> EGLConfig {
        let wanted =
            [(egl::SURFACE_TYPE, surface_type as i32), (egl::RENDERABLE_TYPE, egl::OPENGL_ES3_BIT as i32)].into_iter();
        let sizes = [(egl::RED_SIZE, 8), (egl::ALPHA_SIZE, 8), (egl::DEPTH_SIZE, 24), (egl::STENCIL_SIZE, 8)];
        self.choose(&wanted.chain(sizes).collect::<Vec<_>>())[0]
    }

    pub fn pbuffer(self, config: EGLConfig, [width, height]: [i32; 2]) -> EGLSurface {
        let size = attributes(&[(egl::WIDTH, width), (egl::HEIGHT, height)]);
        unsafe { egl::CreatePbufferSurface(self.0, config, size.as_ptr()) }
    }
}

/// A context and its surface. It is current on the thread that made it, and is destroyed when dropped.
pub struct Context {
    pub display: Display,
    pub surface: EGLSurface,
    pub handle: EGLContext,
}

unsafe impl Send for Context {}
unsafe impl Sync for Context {}

impl Context {
    /// The width and height of the pbuffer, unless another is asked for.
    pub const SIZE: i32 = 32;

    pub fn es3() -> Self {
        Self::with([Self::SIZE; 2], &[(egl::CONTEXT_MAJOR_VERSION, 3)], None)
    }

    pub fn compatibility() -> Self {
        Self::desktop([Self::SIZE; 2], egl::CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT)
    }

    pub fn core() -> Self {
        Self::desktop([Self::SIZE; 2], egl::CONTEXT_OPENGL_CORE_PROFILE_BIT)
    }

    /// OpenGL 3.3. It stays this thread's API.
    pub fn desktop(size: [i32; 2], profile: u32) -> Self {
        loader::load();
        assert_eq!(unsafe { egl::BindAPI(egl::OPENGL_API) }, egl::TRUE);
        let version = [(egl::CONTEXT_MAJOR_VERSION, 3), (egl::CONTEXT_MINOR_VERSION, 3)];
        Self::with(size, &[version[0], version[1], (egl::CONTEXT_OPENGL_PROFILE_MASK, profile as i32)], None)
    }

    /// An OpenGL ES 3 context in the share group of this one.
    pub fn sharing(&self) -> Self {
        Self::with([Self::SIZE; 2], &[(egl::CONTEXT_MAJOR_VERSION, 3)], Some(self))
    }

    /// On a pbuffer of [`Display::config`].
    pub fn with(size: [i32; 2], wanted: &[(u32, i32)], share: Option<&Self>) -> Self {
        let display = Display::surfaceless();
        let config = display.config(egl::PBUFFER_BIT);
        Self::on(display, config, display.pbuffer(config, size), wanted, share)
    }

    /// Takes over `surface`, and checks that the context is the expected vendor's.
    pub fn on(
        display: Display,
        config: EGLConfig,
        surface: EGLSurface,
        wanted: &[(u32, i32)],
        share: Option<&Self>,
    ) -> Self {
        let share = share.map_or(egl::NO_CONTEXT, |context| context.handle);
        let context = Self { display, surface, handle: Self::create(display, config, share, wanted) };
        context.make_current();
        let (renderer, expected) = (string(gl::RENDERER), if loader::is_mesa() { "llvmpipe" } else { "Tepui" });
        assert!(renderer.starts_with(expected), "the renderer is {renderer}");
        context
    }

    fn create(display: Display, config: EGLConfig, share: EGLContext, wanted: &[(u32, i32)]) -> EGLContext {
        let handle = unsafe { egl::CreateContext(display.0, config, share, attributes(wanted).as_ptr()) };
        assert!(!handle.is_null(), "EGL error {:#x}", unsafe { egl::GetError() });
        handle
    }

    pub fn make_current(&self) {
        let made = unsafe { egl::MakeCurrent(self.display.0, self.surface, self.surface, self.handle) };
        assert_eq!(made, egl::TRUE, "EGL error {:#x}", unsafe { egl::GetError() });
    }

    pub fn release(&self) {
        unsafe { egl::MakeCurrent(self.display.0, egl::NO_SURFACE, egl::NO_SURFACE, egl::NO_CONTEXT) };
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        unsafe {
            if egl::GetCurrentContext() == self.handle {
                self.release();
            }
            egl::DestroyContext(self.display.0, self.handle);
            egl::DestroySurface(self.display.0, self.surface);
        }
    }
}
