//! GLX 1.4, section 3.3.7, with `GLX_ARB_create_context` and the extensions that add to it.

use std::ffi::c_ulong;
use std::rc::Rc;
use std::sync::Arc;

use tepui_drawable::current::{self, BindError};
use tepui_gl::{self as gl, Api, ContextDesc, CreateError};

use super::config;
use crate::constants::*;
use crate::core::config::Config;
use crate::core::context::{Binding, Context, binding};
use crate::core::display::Display;
use crate::core::registry;
use crate::error::{Code, Error, Result, bad, require};
use crate::ffi::{Handle, List, Out, Xid};
use crate::glvnd;
use crate::xlib::{Dpy, VisualInfo};

const CLASSIC: ContextDesc = ContextDesc::earliest(Api::GlCompatibility);

fn check_render_type(render_type: i32) -> Result<()> {
    require!(render_type != GLX_COLOR_INDEX_TYPE, Match, "no config has colour indices");
    require!(render_type == GLX_RGBA_TYPE, Value, "{render_type:#06x} is not a render type");
    Ok(())
}

/// Whether there is such a version at all.
fn is_defined(api: Api, (major, minor): (u32, u32)) -> bool {
    let last_minors: &[u32] = if api == Api::Gles { &[1, 0, 2] } else { &[5, 1, 3, 6] };
    last_minors.get(major.wrapping_sub(1) as usize).is_some_and(|&last| minor <= last)
}

/// The request, and the screen if it names one.
fn parse(list: List) -> Result<(ContextDesc, Option<i32>)> {
    const DEBUG: i32 = GLX_CONTEXT_DEBUG_BIT_ARB;
    const FORWARD: i32 = GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB;
    const ROBUST: i32 = GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB;
    let (mut desc, mut profile, mut screen) = (CLASSIC, GLX_CONTEXT_CORE_PROFILE_BIT_ARB, None);
    for (name, value) in list.pairs() {
        match (name, value) {
            (GLX_CONTEXT_MAJOR_VERSION_ARB, _) => desc.version.0 = value as u32,
            (GLX_CONTEXT_MINOR_VERSION_ARB, _) => desc.version.1 = value as u32,
            (GLX_CONTEXT_PROFILE_MASK_ARB, _) => profile = value,
            (GLX_CONTEXT_FLAGS_ARB, _) if value & !(DEBUG | FORWARD | ROBUST) == 0 => {
                [desc.debug, desc.forward_compatible, desc.robust_access] =
                    [DEBUG, FORWARD, ROBUST].map(|flag| value & flag != 0);
            }
            (
                GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB,
                GLX_NO_RESET_NOTIFICATION_ARB | GLX_LOSE_CONTEXT_ON_RESET_ARB,
            ) => {
                desc.lose_context_on_reset = value == GLX_LOSE_CONTEXT_ON_RESET_ARB;
            }
            (GLX_RENDER_TYPE, _) => check_render_type(value)?,
            (GLX_SCREEN, _) => screen = Some(value),
            _ => return Err(bad!(Value, "attribute {name:#06x} with the value {value:#x} is not valid")),
        }
    }
    desc.api = match profile {
        GLX_CONTEXT_ES2_PROFILE_BIT_EXT => Api::Gles,
        GLX_CONTEXT_CORE_PROFILE_BIT_ARB => Api::GlCore,
        GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB => Api::GlCompatibility,
        _ => return Err(bad!(GlxProfile, "the mask {profile:#x} does not name one profile")),
    };
    let (major, minor) = desc.version;
    if desc.api == Api::Gles {
        require!(is_defined(desc.api, desc.version), GlxProfile, "there is no OpenGL ES {major}.{minor}");
    }
    require!(is_defined(desc.api, desc.version), Match, "there is no OpenGL {major}.{minor}");
    let can_be_forward = desc.api != Api::Gles && major >= 3;
    require!(can_be_forward || !desc.forward_compatible, Match, "forward compatibility needs OpenGL 3.0");
    Ok((desc, screen))
}

fn add(dpy: Dpy, screen: i32, config: Option<&'static Config>, desc: &ContextDesc, share: Handle) -> Result<Handle> {
    let display = Display::get(dpy)?;
    let share = (share != 0).then(|| Context::get(share)).transpose()?;
    let gl =
        gl::Context::new(display.device.clone(), desc, share.as_ref().map(|share| &*share.gl)).map_err(|cause| {
            let code = match cause {
                CreateError::UnsupportedVersion => Code::GlxFbConfig,
                CreateError::ShareMismatch => Code::Match,
                CreateError::OutOfMemory => Code::Alloc,
            };
            let (major, minor) = desc.version;
            Error { code, resource: 0, message: format!("cannot create a context of version {major}.{minor}: {cause}") }
        })?;
    let context = Arc::new(Context { gl, dpy, screen, config });
    let handle = context.handle();
    registry::lock().contexts.insert(handle, context);
    Ok(handle)
}

pub fn create_for_visual(dpy: Dpy, visual: &VisualInfo, share: Handle, _direct: i32) -> Result<Handle> {
    let config = Display::get(dpy)?.config_of_visual(visual);
    let config = config.ok_or_else(|| bad!(Value @ visual.id, "the visual does not support OpenGL"))?;
    add(dpy, config.screen, Some(config), &CLASSIC, share)
}

pub fn create(dpy: Dpy, config: Handle, render_type: i32, share: Handle, _direct: i32) -> Result<Handle> {
    let config = config::get(config)?;
    check_render_type(render_type)?;
    add(dpy, config.screen, Some(config), &CLASSIC, share)
}

pub fn create_with_attributes(dpy: Dpy, config: Handle, share: Handle, _direct: i32, list: List) -> Result<Handle> {
    let config = (config != 0).then(|| config::get(config)).transpose()?;
    let (desc, screen) = parse(list)?;
    let screen = screen.or(config.map(|config| config.screen));
    let screen = screen.ok_or_else(|| bad!(Value, "a context needs a config or a screen"))?;
    require!(config.is_none_or(|config| config.screen == screen), Match, "the config is one of another screen");
    add(dpy, screen, config, &desc, share)
}

pub fn destroy(_: Dpy, context: Handle) -> Result<()> {
    // libglvnd lets a null context pass, and programs count on that.
    let _last_user = (context != 0).then(|| Context::get(context)).transpose()?;
    registry::lock().contexts.remove(&context);
    Ok(())
}

pub fn make_current(dpy: Dpy, drawable: Xid, context: Handle) -> Result<i32> {
    make_current_on(dpy, drawable, drawable, context)
}

pub fn make_current_on(dpy: Dpy, draw: Xid, read: Xid, context: Handle) -> Result<i32> {
    if context == 0 {
        require!(draw == 0 && read == 0, Match, "drawables need a context");
        // The display may have been closed.
        current::release();
        return Ok(1);
    }
    let (display, context) = (Display::get(dpy)?, Context::get(context)?);
    require!((draw == 0) == (read == 0), Match, "there must be both a draw and a read drawable, or neither");
    let ids = [draw, read].into_iter().filter(|&id| id != 0);
    let surfaces = ids.map(|id| display.surface(id, context.config)).collect::<Result<Vec<_>>>()?;
    for surface in &surfaces {
        let is_compatible = context.config.is_none_or(|config| config.is_compatible_with(surface.config));
        require!(is_compatible, Match @ surface.id, "the drawable's buffers are not those of the context's config");
    }
    let drawables = surfaces.iter().map(|surface| surface.drawable.clone()).collect();
    let binding =
        Rc::new(Binding { dpy, context: context.clone(), draw: surfaces.first().cloned(), ids: [draw, read] });
    current::bind(&context.gl, drawables, binding).map_err(|cause| match cause {
        BindError::Busy => bad!(Access, "the context is current on another thread"),
        BindError::Drawable(cause) => Error::presenting(cause, Code::GlxWindow, draw),
    })?;
    surfaces.iter().for_each(|surface| glvnd::claim_drawable(dpy, surface.id));
    Ok(1)
}

pub fn current_context() -> Result<Handle> {
    Ok(binding().map_or(0, |binding| binding.context.handle()))
}

pub fn current_display() -> Result<usize> {
    Ok(binding().map_or(0, |binding| binding.dpy.address()))
}

/// The draw one, or the read one.
pub fn current_drawable<const WHICH: usize>() -> Result<Xid> {
    Ok(binding().map_or(0, |binding| binding.ids[WHICH]))
}

pub fn copy(_: Dpy, source: Handle, target: Handle, mask: c_ulong) -> Result<()> {
    let (source, target) = (Context::get(source)?, Context::get(target)?);
    require!(source.screen == target.screen, Match, "the contexts are of different screens");
    let is_current = binding().is_some_and(|binding| Arc::ptr_eq(&binding.context, &target));
    require!(!is_current, Access, "the context to copy to is current");
    source.gl.copy_groups(&target.gl, mask as u32).map_err(|_| bad!(Access, "a context is current on another thread"))
}

pub fn is_direct(_: Dpy, context: Handle) -> Result<i32> {
    Context::get(context).map(|_| 1)
}

pub fn query(_: Dpy, context: Handle, name: i32, value: Out<i32>) -> Result<i32> {
    let context = Context::get(context)?;
    let found = match name {
        GLX_FBCONFIG_ID | GLX_VISUAL_ID => context.config.map_or(Some(0), |config| config.get(name)),
        GLX_RENDER_TYPE => Some(GLX_RGBA_TYPE),
        GLX_SCREEN => Some(context.screen),
        _ => None,
    };
    Ok(config::answer(found, &value))
}
