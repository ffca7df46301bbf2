//! What a display's handles stand for.

use std::any::Any;
use std::sync::atomic::{AtomicBool, AtomicI32};
use std::sync::{Arc, Mutex, MutexGuard};

use tepui_drawable::Drawable;
use tepui_gl as gl;
use tepui_pipe::{self as pipe, FenceRef};

use super::config::Config;
use crate::constants::*;

pub trait Object: Any + Send + Sync {
    /// The error for a handle that is not one of these.
    const INVALID: i32;
    const NAME: &str;
}

pub struct Context {
    pub gl: Arc<gl::Context>,
    /// Without one, it goes with any surface.
    pub config: Option<Config>,
    /// That of its draw surface, or `EGL_NONE`.
    pub render_buffer: AtomicI32,
}

impl Object for Context {
    const INVALID: i32 = EGL_BAD_CONTEXT;
    const NAME: &str = "a context";
}

/// What a surface was created with.
#[derive(Clone, Copy)]
pub struct SurfaceAttributes {
    pub colorspace: i32,
    pub render_buffer: i32,
    pub size: [u32; 2],
    pub largest: bool,
    pub texture_format: i32,
    pub texture_target: i32,
    pub mipmap_texture: bool,
}

/// With the native object's id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SurfaceKind {
    Window(usize),
    Pixmap(usize),
    Pbuffer,
}

pub struct Surface {
    pub config: Config,
    pub attributes: SurfaceAttributes,
    pub kind: SurfaceKind,
    pub drawable: Arc<Drawable>,
    /// Set while it is current on some thread.
    pub claimed: AtomicBool,
    pub state: Mutex<SurfaceState>,
}

pub struct SurfaceState {
    pub swap_behavior: i32,
    pub mipmap_level: i32,
    pub texture: Option<gl::TexImageBinding>,
}

impl Surface {
    pub fn lock(&self) -> MutexGuard<'_, SurfaceState> {
        tepui_drawable::lock(&self.state)
    }
}

impl Object for Surface {
    const INVALID: i32 = EGL_BAD_SURFACE;
    const NAME: &str = "a surface";
}

pub struct Fence(pub FenceRef);

impl Object for Fence {
    const INVALID: i32 = EGL_BAD_PARAMETER;
    const NAME: &str = "a sync object";
}

pub struct Image(pub pipe::Image);

impl Object for Image {
    const INVALID: i32 = EGL_BAD_PARAMETER;
    const NAME: &str = "an image";
}
