//! Contexts, each with a drawable that follows the buffer that it was last bound to.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use tepui_drawable::current::{self, BindError};
use tepui_drawable::{Drawable, ForkSafe, Formats, Native, device, lock};
use tepui_gl::{self as gl, Api, Buffering, ContextDesc};
use tepui_pipe::{Format, Usage};

use crate::Result;
use crate::constants::*;
use crate::image::{self, Buffer, Image};

pub type Handle = usize;

static CONTEXTS: ForkSafe<BTreeMap<Handle, Arc<Context>>> = ForkSafe::new(BTreeMap::new());

pub struct Context {
    gl: Arc<gl::Context>,
    depth_stencil: Option<Format>,
    has_accumulation: bool,
    pub image: Arc<Image>,
    drawable: Mutex<Option<Arc<Drawable>>>,
}

impl Context {
    pub fn create(attributes: impl Iterator<Item = (i32, i32)>, share: Handle) -> Result<Handle> {
        let (mut order, [mut depth, mut stencil, mut accumulation]) = (RGBA, [0; 3]);
        let mut desc = ContextDesc::earliest(Api::GlCompatibility);
        for attribute in attributes {
            match attribute {
                (FORMAT, value @ (RGBA | BGRA | ARGB | RGB | BGR | RGB_565)) => order = value,
                (DEPTH_BITS, bits @ 0..) => depth = bits,
                (STENCIL_BITS, bits @ 0..) => stencil = bits,
                (ACCUM_BITS, bits @ 0..) => accumulation = bits,
                (PROFILE, CORE_PROFILE) => desc.api = Api::GlCore,
                (PROFILE, COMPAT_PROFILE) => desc.api = Api::GlCompatibility,
                (CONTEXT_MAJOR_VERSION, major @ 1..) => desc.version.0 = major as u32,
                (CONTEXT_MINOR_VERSION, minor @ 0..) => desc.version.1 = minor as u32,
                (name, value) => return Err(format!("the attribute {name:#x} cannot be {value:#x}").into()),
            }
        }
        if desc.api == Api::GlCore {
            desc.version = desc.version.max((3, 2));
        }
        let share = (share != 0).then(|| Self::get(share)).transpose()?;
        let context = Arc::new(Self {
            gl: gl::Context::new(device::get()?.clone(), &desc, share.as_ref().map(|share| &*share.gl))?,
            depth_stencil: match (depth, stencil) {
                (0, 0) => None,
                (..=16, 0) => Some(Format::D16Unorm),
                (_, 0) => Some(Format::X8D24Unorm),
                _ => Some(Format::S8D24Unorm),
            },
            has_accumulation: accumulation > 0,
            image: Arc::new(Image { order, storage: Mutex::default(), depths: Mutex::default() }),
            drawable: Mutex::default(),
        });
        CONTEXTS.lock().insert(context.handle(), context.clone());
        Ok(context.handle())
    }

    pub fn handle(self: &Arc<Self>) -> Handle {
        Arc::as_ptr(self).addr()
    }

    pub fn get(handle: Handle) -> Result<Arc<Self>> {
        Ok(CONTEXTS.lock().get(&handle).cloned().ok_or("there is no such context")?)
    }

    pub fn current() -> Option<Arc<Self>> {
        current::record::<Arc<Self>>().map(|context| Arc::clone(&context))
    }

    pub fn is_current(self: &Arc<Self>) -> bool {
        Self::current().is_some_and(|current| Arc::ptr_eq(&current, self))
    }

    pub fn destroy(self: Arc<Self>) {
        CONTEXTS.lock().remove(&self.handle());
        if self.is_current() {
            current::release();
        }
    }

    pub fn make_current(self: Arc<Self>, buffer: Buffer) -> Result<()> {
        let (device, before) = (device::get()?, lock(&self.image.storage).buffer);
        let color = image::formats(self.image.order, buffer.kind).map(|[_, color]| color);
        let color =
            color.filter(|&color| device.supports(color, Usage::Render)).ok_or("the type does not suit the format")?;
        let fits = buffer.size.iter().all(|side| (1..=device.caps().max_texture_size).contains(side));
        if buffer.address == 0 || !fits {
            return Err("the buffer is null, empty or too large".into());
        }
        let kept = lock(&self.drawable).clone().filter(|_| (before.size, before.kind) == (buffer.size, buffer.kind));
        let formats =
            Formats { color, depth_stencil: self.depth_stencil, samples: 1, has_accumulation: self.has_accumulation };
        let create =
            || Drawable::new(device, formats, Buffering::Single, Native::Mirrored(buffer.size, self.image.clone()));
        let drawable = kept.map_or_else(create, Ok)?;
        current::bind(&self.gl, vec![drawable.clone(); 2], Rc::new(self.clone())).map_err(|cause| match cause {
            BindError::Busy => "the context is current on another thread".to_owned(),
            BindError::Drawable(cause) => cause.to_string(),
        })?;
        *lock(&self.drawable) = Some(drawable);
        lock(&self.image.storage).buffer = buffer;
        Ok(())
    }

    /// The bytes of each value, and their address.
    pub fn depths(self: &Arc<Self>) -> Result<(usize, usize)> {
        let texture = lock(&self.drawable).as_ref().and_then(|drawable| drawable.depth_stencil());
        let texture = texture.ok_or("the context has no depth buffer")?;
        let bytes = match gl::with_current(|gl| self.image.read_depths(gl.pipe(), &texture)) {
            Some(read) => read?,
            None => self.image.read_depths(&mut *device::get()?.create_context()?, &texture)?,
        };
        Ok((bytes, lock(&self.image.depths).as_ptr().expose_provenance()))
    }
}
