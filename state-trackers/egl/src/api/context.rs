//! EGL 1.5, sections 3.7 and 3.12, with `EGL_KHR_create_context` and `EGL_EXT_create_context_robustness`.

use std::cell::Cell;
use std::sync::atomic::Ordering;

use tepui_gl::{self as gl, Api, ContextDesc, CreateError};

use super::unknown_attribute;
use crate::constants::*;
use crate::core::display::Display;
use crate::core::objects::{Context, Surface};
use crate::core::registry;
use crate::core::thread::{self, Binding};
use crate::error::{Result, THREAD_LABEL, error, require};
use crate::ffi::{Attribute, Handle, IntList, Out};

thread_local! {
    static BOUND_API: Cell<i32> = const { Cell::new(EGL_OPENGL_ES_API) };
}

pub fn is_api(api: i32) -> bool {
    matches!(api, EGL_OPENGL_API | EGL_OPENGL_ES_API)
}

pub fn bind_api(api: i32) -> Result<()> {
    require!(is_api(api), EGL_BAD_PARAMETER, "there is no API {api:#06x}");
    BOUND_API.set(api);
    Ok(())
}

pub fn bound_api() -> Result<i32> {
    Ok(BOUND_API.get())
}

pub fn current() -> Result<Handle> {
    Ok(thread::context_handle())
}

pub fn current_display() -> Result<Handle> {
    Ok(thread::current().map_or(0, |binding| binding.display))
}

pub fn current_surface(which: i32) -> Result<Handle> {
    require!(matches!(which, EGL_DRAW | EGL_READ), EGL_BAD_PARAMETER, "{which:#06x} names no surface");
    Ok(thread::current().map_or(0, |binding| binding.surface_handles[usize::from(which == EGL_READ)]))
}

fn parse(list: IntList, desktop: bool) -> Result<ContextDesc> {
    const DEBUG: i32 = EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR;
    const FORWARD: i32 = EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR;
    const ROBUST: i32 = EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR;
    let known_flags = if desktop { DEBUG | FORWARD | ROBUST } else { DEBUG };
    let mut profile = EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;
    let mut desc = ContextDesc::earliest(Api::Gles);
    for attribute @ Attribute { name, value } in list {
        match name {
            EGL_CONTEXT_MAJOR_VERSION => desc.version.0 = value as u32,
            EGL_CONTEXT_MINOR_VERSION => desc.version.1 = value as u32,
            EGL_CONTEXT_OPENGL_PROFILE_MASK if desktop => profile = value,
            EGL_CONTEXT_FLAGS_KHR if value & !known_flags == 0 => {
                desc.debug |= value & DEBUG != 0;
                desc.forward_compatible |= value & FORWARD != 0;
                desc.robust_access |= value & ROBUST != 0;
            }
            EGL_CONTEXT_OPENGL_DEBUG => desc.debug |= attribute.boolean()?,
            EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE if desktop => desc.forward_compatible |= attribute.boolean()?,
            EGL_CONTEXT_OPENGL_ROBUST_ACCESS | EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT => {
                desc.robust_access |= attribute.boolean()?;
            }
            EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY | EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT => {
                let strategy = attribute.one_of(&[EGL_NO_RESET_NOTIFICATION, EGL_LOSE_CONTEXT_ON_RESET])?;
                desc.lose_context_on_reset = strategy == EGL_LOSE_CONTEXT_ON_RESET;
            }
            _ => return Err(attribute.refuse()),
        }
    }
    if desktop {
        desc.api = match profile {
            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT => Api::GlCore,
            EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT => Api::GlCompatibility,
            // Earlier versions have no profiles.
            _ if desc.version < (3, 2) => Api::GlCompatibility,
            _ => return Err(error!(EGL_BAD_MATCH, "the mask {profile:#x} does not name one profile")),
        };
    }
    Ok(desc)
}

pub fn create(display: Handle, config: Handle, share: Handle, list: IntList) -> Result<Handle> {
    let display = Display::get(display)?;
    let config = (config != 0).then(|| display.config(config).copied()).transpose()?;
    let share = (share != 0).then(|| display.object::<Context>(share)).transpose()?;
    let desc = parse(list, BOUND_API.get() == EGL_OPENGL_API)?;
    let gl = gl::Context::new(display.device.clone(), &desc, share.as_ref().map(|share| &*share.gl));
    let gl = gl.map_err(|cause| {
        let (major, minor) = desc.version;
        let code = if cause == CreateError::OutOfMemory { EGL_BAD_ALLOC } else { EGL_BAD_MATCH };
        error!(code, "cannot create a context of version {major}.{minor}: {cause}")
    })?;
    Ok(display.insert(Context { gl, config, render_buffer: EGL_NONE.into() }))
}

pub fn destroy(display: Handle, context: Handle) -> Result<()> {
    Display::get(display)?.remove::<Context>(context).map(drop)
}

pub fn make_current(display_handle: Handle, draw: Handle, read: Handle, context_handle: Handle) -> Result<()> {
    if context_handle == 0 {
        require!(draw == 0 && read == 0, EGL_BAD_MATCH, "surfaces need a context");
        // The display may have been terminated.
        require!(registry::lock().display(display_handle).is_some(), EGL_BAD_DISPLAY, "there is no such display");
        thread::release();
        return Ok(());
    }
    let display = Display::get(display_handle)?;
    let context = display.object::<Context>(context_handle)?;
    let handles = [draw, read].into_iter().filter(|&handle| handle != 0);
    let surfaces = handles.map(|handle| display.object::<Surface>(handle)).collect::<Result<Vec<_>>>()?;
    require!(surfaces.len() != 1, EGL_BAD_MATCH, "there must be both a draw and a read surface, or neither");
    if let Some(config) = context.config {
        let compatible = surfaces.iter().all(|surface| surface.config.formats == config.formats);
        require!(compatible, EGL_BAD_MATCH, "a surface's buffers are not those of the context's config");
    }
    Binding::new(display_handle, context_handle, [draw, read], context).make_current(&surfaces)
}

pub fn query(display: Handle, context: Handle, name: i32, value: Out<i32>) -> Result<()> {
    let context = Display::get(display)?.object::<Context>(context)?;
    value.set(match name {
        EGL_CONFIG_ID => context.config.map_or(0, |config| config.id()),
        EGL_CONTEXT_CLIENT_TYPE if context.gl.desc().api == Api::Gles => EGL_OPENGL_ES_API,
        EGL_CONTEXT_CLIENT_TYPE => EGL_OPENGL_API,
        EGL_CONTEXT_CLIENT_VERSION => context.gl.desc().version.0 as i32,
        EGL_RENDER_BUFFER => context.render_buffer.load(Ordering::Relaxed),
        _ => return Err(unknown_attribute(name)),
    })
}

pub fn release_thread() -> Result<()> {
    thread::release();
    THREAD_LABEL.set(0);
    BOUND_API.set(EGL_OPENGL_ES_API);
    Ok(())
}
