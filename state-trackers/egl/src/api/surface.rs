//! EGL 1.5, section 3.5.

use std::sync::{Arc, Mutex};

use tepui_drawable::{Drawable, Formats, Native, current, lost};
use tepui_gl::Buffering;
use tepui_present::Window as _;

use super::unknown_attribute;
use crate::constants::*;
use crate::core::config::Config;
use crate::core::display::{Display, Platform};
use crate::core::objects::{Surface, SurfaceAttributes, SurfaceKind, SurfaceState};
use crate::error::{Result, error, require};
use crate::ffi::{Attribute, Attributes, Handle, IntList, NativePointer, Out};

fn parse(list: impl Attributes, kind: SurfaceKind) -> Result<SurfaceAttributes> {
    let mut parsed = SurfaceAttributes {
        colorspace: EGL_GL_COLORSPACE_LINEAR,
        render_buffer: if matches!(kind, SurfaceKind::Pixmap(_)) { EGL_SINGLE_BUFFER } else { EGL_BACK_BUFFER },
        size: [0; 2],
        largest: false,
        texture_format: EGL_NO_TEXTURE,
        texture_target: EGL_NO_TEXTURE,
        mipmap_texture: false,
    };
    for attribute @ Attribute { name, value } in list {
        match (name, kind) {
            (EGL_GL_COLORSPACE, _) => {
                parsed.colorspace = attribute.one_of(&[EGL_GL_COLORSPACE_LINEAR, EGL_GL_COLORSPACE_SRGB])?;
            }
            (EGL_VG_COLORSPACE, _) => {
                let value = attribute.one_of(&[EGL_VG_COLORSPACE_sRGB, EGL_VG_COLORSPACE_LINEAR])?;
                require!(value != EGL_VG_COLORSPACE_LINEAR, EGL_BAD_MATCH, "no config has OpenVG's linear colours");
            }
            (EGL_VG_ALPHA_FORMAT, _) => {
                let value = attribute.one_of(&[EGL_VG_ALPHA_FORMAT_NONPRE, EGL_VG_ALPHA_FORMAT_PRE])?;
                require!(value != EGL_VG_ALPHA_FORMAT_PRE, EGL_BAD_MATCH, "no config has OpenVG's premultiplied alpha");
            }
            (EGL_RENDER_BUFFER, SurfaceKind::Window(_)) => {
                parsed.render_buffer = attribute.one_of(&[EGL_BACK_BUFFER, EGL_SINGLE_BUFFER])?
            }
            (EGL_WIDTH | EGL_HEIGHT, SurfaceKind::Pbuffer) => {
                require!(value >= 0, EGL_BAD_PARAMETER, "the size {value} is negative");
                parsed.size[usize::from(name == EGL_HEIGHT)] = value as u32;
            }
            (EGL_LARGEST_PBUFFER, SurfaceKind::Pbuffer) => parsed.largest = value != 0,
            (EGL_MIPMAP_TEXTURE, SurfaceKind::Pbuffer) => parsed.mipmap_texture = value != 0,
            (EGL_TEXTURE_FORMAT, SurfaceKind::Pbuffer) => {
                parsed.texture_format = attribute.one_of(&[EGL_NO_TEXTURE, EGL_TEXTURE_RGB, EGL_TEXTURE_RGBA])?;
            }
            (EGL_TEXTURE_TARGET, SurfaceKind::Pbuffer) => {
                parsed.texture_target = attribute.one_of(&[EGL_NO_TEXTURE, EGL_TEXTURE_2D])?
            }
            _ => return Err(attribute.refuse()),
        }
    }
    Ok(parsed)
}

fn formats(config: &Config, attributes: &SurfaceAttributes) -> Result<Formats> {
    if attributes.colorspace == EGL_GL_COLORSPACE_LINEAR {
        return Ok(config.formats);
    }
    config.formats.srgb().ok_or_else(|| error!(EGL_BAD_MATCH, "sRGB needs a config with 8 bits for each colour"))
}

fn new_surface(config: Config, attributes: SurfaceAttributes, kind: SurfaceKind, drawable: Arc<Drawable>) -> Surface {
    let state = SurfaceState { swap_behavior: EGL_BUFFER_DESTROYED, mipmap_level: 0, texture: None };
    Surface { config, attributes, kind, drawable, claimed: false.into(), state: Mutex::new(state) }
}

pub fn create_window(display: Handle, config: Handle, native: usize, list: impl Attributes) -> Result<Handle> {
    let display = Display::get(display)?;
    require!(display.has_window_system(), EGL_BAD_NATIVE_WINDOW, "the display has no window system");
    let config = *display.config(config)?;
    require!(config.has_windows(), EGL_BAD_MATCH, "the config does not render to windows");
    let kind = SurfaceKind::Window(native);
    let attributes = parse(list, kind)?;
    let formats = formats(&config, &attributes)?;
    let taken = display.has_any(|surface: &Surface| surface.kind == kind);
    require!(!taken, EGL_BAD_ALLOC, "the window already has a surface");
    let window = display.open_window(&config, native).map_err(lost)?;
    let drawable = Drawable::new(&display.device, formats, Buffering::Double, Native::Window(window))?;
    drawable.set_interval(config.max_interval());
    Ok(display.insert(new_surface(config, attributes, kind, drawable)))
}

/// 0, which names nothing, if there is no id to read.
fn native_id(display: Handle, native: NativePointer) -> Result<usize> {
    let display = Display::get(display)?;
    let id = match display.platform {
        Platform::X11 { xcb: true, .. } => native.xcb_id(),
        Platform::Wayland(_) => Some(native.address()),
        _ if display.has_window_system() => native.xlib_id(),
        _ => None,
    };
    Ok(id.unwrap_or(0))
}

pub fn create_platform_window(
    display: Handle,
    config: Handle,
    native: NativePointer,
    list: impl Attributes,
) -> Result<Handle> {
    create_window(display, config, native_id(display, native)?, list)
}

pub fn create_pbuffer(display: Handle, config: Handle, list: IntList) -> Result<Handle> {
    let display = Display::get(display)?;
    let config = *display.config(config)?;
    let attributes = parse(list, SurfaceKind::Pbuffer)?;
    let paired = (attributes.texture_format == EGL_NO_TEXTURE) == (attributes.texture_target == EGL_NO_TEXTURE);
    require!(paired, EGL_BAD_MATCH, "a texture format needs a texture target, and the reverse");
    let binds = match attributes.texture_format {
        EGL_TEXTURE_RGB => config.get(EGL_BIND_TO_TEXTURE_RGB) == Some(1),
        EGL_TEXTURE_RGBA => config.get(EGL_BIND_TO_TEXTURE_RGBA) == Some(1),
        _ => true,
    };
    require!(binds, EGL_BAD_ATTRIBUTE, "the config cannot be bound to a texture of that format");
    let formats = formats(&config, &attributes)?;
    let limit = config.max_size;
    let fits = attributes.size.iter().all(|&extent| extent <= limit);
    require!(fits || attributes.largest, EGL_BAD_ALLOC, "a pbuffer is at most {limit} pixels wide and high");
    let drawable = if attributes.largest {
        Drawable::largest_pbuffer(&display.device, formats, Buffering::Shared, attributes.size)?
    } else {
        Drawable::new(&display.device, formats, Buffering::Shared, Native::Pbuffer(attributes.size))?
    };
    Ok(display.insert(new_surface(config, attributes, SurfaceKind::Pbuffer, drawable)))
}

pub fn create_from_client_buffer(display: Handle, kind: i32, _: usize, config: Handle, _: IntList) -> Result<Handle> {
    Display::get(display)?.config(config)?;
    Err(error!(EGL_BAD_PARAMETER, "there are no client buffers of type {kind:#06x}"))
}

pub fn create_pixmap(display: Handle, config: Handle, native: usize, list: impl Attributes) -> Result<Handle> {
    let display = Display::get(display)?;
    require!(display.has_window_system(), EGL_BAD_NATIVE_PIXMAP, "the display has no window system");
    let config = *display.config(config)?;
    let kind = SurfaceKind::Pixmap(native);
    let attributes = parse(list, kind)?;
    let pixmap = display.open_pixmap(native)?;
    require!(config.fits(&pixmap), EGL_BAD_MATCH, "the config does not render to pixmaps of this depth");
    let limit = config.max_size;
    let fits = pixmap.size().iter().all(|&extent| extent <= limit);
    require!(fits, EGL_BAD_ALLOC, "a surface is at most {limit} pixels wide and high");
    let taken = display.has_any(|surface: &Surface| surface.kind == kind);
    require!(!taken, EGL_BAD_ALLOC, "the pixmap already has a surface");
    let formats = formats(&config, &attributes)?;
    let drawable = Drawable::new(&display.device, formats, Buffering::Shared, Native::Pixmap(pixmap))?;
    Ok(display.insert(new_surface(config, attributes, kind, drawable)))
}

pub fn create_platform_pixmap(
    display: Handle,
    config: Handle,
    native: NativePointer,
    list: impl Attributes,
) -> Result<Handle> {
    let is_wayland = matches!(Display::get(display)?.platform, Platform::Wayland(_));
    require!(!is_wayland, EGL_BAD_PARAMETER, "Wayland has no pixmaps");
    create_pixmap(display, config, native_id(display, native)?, list)
}

pub fn destroy(display: Handle, surface: Handle) -> Result<()> {
    current::publish();
    Display::get(display)?.remove::<Surface>(surface)?.drawable.detach();
    Ok(())
}

pub fn set(display: Handle, surface: Handle, name: i32, value: i32) -> Result<()> {
    let surface = Display::get(display)?.object::<Surface>(surface)?;
    match (name, value) {
        (EGL_MIPMAP_LEVEL, _) => surface.lock().mipmap_level = value,
        (EGL_SWAP_BEHAVIOR, EGL_BUFFER_DESTROYED | EGL_BUFFER_PRESERVED) => surface.lock().swap_behavior = value,
        (EGL_MULTISAMPLE_RESOLVE, EGL_MULTISAMPLE_RESOLVE_DEFAULT) => {}
        (EGL_MULTISAMPLE_RESOLVE, EGL_MULTISAMPLE_RESOLVE_BOX) => {
            return Err(error!(EGL_BAD_MATCH, "the config has no EGL_MULTISAMPLE_RESOLVE_BOX_BIT"));
        }
        (EGL_SWAP_BEHAVIOR | EGL_MULTISAMPLE_RESOLVE, _) => {
            return Err(error!(EGL_BAD_PARAMETER, "{value:#06x} is not a value of attribute {name:#06x}"));
        }
        _ => return Err(unknown_attribute(name)),
    }
    Ok(())
}

pub fn query(display: Handle, surface: Handle, name: i32, value: Out<i32>) -> Result<()> {
    let surface = Display::get(display)?.object::<Surface>(surface)?;
    let attributes = surface.attributes;
    value.set(match name {
        // For a window or a pixmap, these leave the value alone.
        EGL_LARGEST_PBUFFER | EGL_TEXTURE_FORMAT | EGL_TEXTURE_TARGET | EGL_MIPMAP_TEXTURE | EGL_MIPMAP_LEVEL
            if surface.kind != SurfaceKind::Pbuffer =>
        {
            return Ok(());
        }
        EGL_WIDTH | EGL_HEIGHT => surface.drawable.synchronize()?[usize::from(name == EGL_HEIGHT)] as i32,
        EGL_CONFIG_ID => surface.config.id(),
        EGL_GL_COLORSPACE => attributes.colorspace,
        EGL_RENDER_BUFFER => attributes.render_buffer,
        EGL_LARGEST_PBUFFER => attributes.largest.into(),
        EGL_TEXTURE_FORMAT => attributes.texture_format,
        EGL_TEXTURE_TARGET => attributes.texture_target,
        EGL_MIPMAP_TEXTURE => attributes.mipmap_texture.into(),
        EGL_MIPMAP_LEVEL => surface.lock().mipmap_level,
        EGL_SWAP_BEHAVIOR => surface.lock().swap_behavior,
        EGL_MULTISAMPLE_RESOLVE => EGL_MULTISAMPLE_RESOLVE_DEFAULT,
        EGL_HORIZONTAL_RESOLUTION | EGL_VERTICAL_RESOLUTION | EGL_PIXEL_ASPECT_RATIO => EGL_UNKNOWN,
        EGL_VG_COLORSPACE => EGL_VG_COLORSPACE_sRGB,
        EGL_VG_ALPHA_FORMAT => EGL_VG_ALPHA_FORMAT_NONPRE,
        _ => return Err(unknown_attribute(name)),
    })
}
