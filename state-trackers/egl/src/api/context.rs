//! EGL 1.5, sections 3.7 and 3.12, with `EGL_KHR_create_context` and `EGL_EXT_create_context_robustness`.

use std::sync::atomic::Ordering;

use tepui_gl::{self as gl, Api, ContextDesc, CreateError};

use super::unknown_attribute;
use crate::constants::*;
use crate::core::display::Display;
use crate::core::objects::{Context, Surface};
use crate::core::thread::{self, Binding};
use crate::error::{Result, THREAD_LABEL, error, require};
use crate::ffi::{Handle, IntList, Out};

fn parse(list: IntList) -> Result<ContextDesc> {
    let mut desc = ContextDesc {
        forward_compatible: false,
        api: Api::Gles,
        version: (1, 0),
        debug: false,
        robust_access: false,
        lose_context_on_reset: false,
    };
    for attribute in list {
        match attribute.name {
            EGL_CONTEXT_MAJOR_VERSION => desc.version.0 = attribute.value as u32,
            EGL_CONTEXT_MINOR_VERSION => desc.version.1 = attribute.value as u32,
            EGL_CONTEXT_FLAGS_KHR => desc.debug |= attribute.one_of(&[0, EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR])? != 0,
            EGL_CONTEXT_OPENGL_DEBUG => desc.debug |= attribute.boolean()?,
            EGL_CONTEXT_OPENGL_ROBUST_ACCESS | EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT => {
                desc.robust_access = attribute.boolean()?;
            }
            EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY | EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT => {
                let strategy = attribute.one_of(&[EGL_NO_RESET_NOTIFICATION, EGL_LOSE_CONTEXT_ON_RESET])?;
                desc.lose_context_on_reset = strategy == EGL_LOSE_CONTEXT_ON_RESET;
            }
            _ => return Err(attribute.refuse()),
        }
    }
    Ok(desc)
}

pub fn create(display: Handle, config: Handle, share: Handle, list: IntList) -> Result<Handle> {
    let display = Display::get(display)?;
    let config = (config != 0).then(|| display.config(config).copied()).transpose()?;
    let share = (share != 0).then(|| display.object::<Context>(share)).transpose()?;
    let desc = parse(list)?;
    let gl = gl::Context::new(display.device.clone(), &desc, share.as_ref().map(|share| &*share.gl));
    let gl = gl.map_err(|cause| {
        let (major, minor) = desc.version;
        let code = if cause == CreateError::OutOfMemory { EGL_BAD_ALLOC } else { EGL_BAD_MATCH };
        error!(code, "cannot create an OpenGL ES {major}.{minor} context: {cause}")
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
    Binding { display: display_handle, context_handle, draw_handle: draw, context, surfaces }.make_current()
}

pub fn query(display: Handle, context: Handle, name: i32, value: Out<i32>) -> Result<()> {
    let context = Display::get(display)?.object::<Context>(context)?;
    value.set(match name {
        EGL_CONFIG_ID => context.config.map_or(0, |config| config.id()),
        EGL_CONTEXT_CLIENT_TYPE => EGL_OPENGL_ES_API,
        EGL_CONTEXT_CLIENT_VERSION => context.gl.desc().version.0 as i32,
        EGL_RENDER_BUFFER => context.render_buffer.load(Ordering::Relaxed),
        _ => return Err(unknown_attribute(name)),
    })
}

pub fn release_thread() -> Result<()> {
    thread::release();
    THREAD_LABEL.set(0);
    Ok(())
}
