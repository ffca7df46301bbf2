//! Reading the framebuffer.

use tepui_pipe::Format;
use tepui_pipe::format::Numeric;

use super::state::checked_box;
use super::transfer::{find_transfer, pixel_memory};
use crate::core::Context;
use crate::core::fixed::rect;
use crate::core::formats::{Transfer, component_bits};
use crate::core::framebuffer::ReadSurface;
use crate::core::pixels::{self, Footprint, Memory};
use crate::error::Result;
use crate::gl::{self, Named};
use crate::memory::Out;

/// The read buffer. A window's samples are resolved on the way, and an object's are not.
pub(super) fn single_sampled_surface(context: &Context) -> Result<ReadSurface> {
    let surface = context.read_surface()?;
    let can_read = context.read_framebuffer == 0 || surface.image.texture.desc().samples == 1;
    ensure!(can_read, INVALID_OPERATION, "the read framebuffer is multisampled");
    Ok(surface)
}

/// The format and type that the specification guarantees for a buffer.
fn required_transfer(source: Format) -> (u32, u32) {
    let is_wide = component_bits(source)[0] == 16;
    match source.info().numeric {
        Numeric::Uint => (gl::RGBA_INTEGER, gl::UNSIGNED_INT),
        Numeric::Sint => (gl::RGBA_INTEGER, gl::INT),
        Numeric::Float | Numeric::SharedExponent => (gl::RGBA, gl::FLOAT),
        Numeric::Snorm => (gl::RGBA, if is_wide { gl::SHORT } else { gl::BYTE }),
        Numeric::Unorm | Numeric::Srgb => (gl::RGBA, if is_wide { gl::UNSIGNED_SHORT } else { gl::UNSIGNED_BYTE }),
    }
}

/// The format and type of the implementation's choice: those that need no conversion, if there are any.
pub(super) fn preferred_transfer(context: &Context, source: Format) -> (u32, u32) {
    let exact = Transfer::all(context.features).find(|transfer| transfer.layout == source);
    exact.map_or_else(|| required_transfer(source), |transfer| (transfer.format, transfer.kind))
}

fn can_read_as(context: &Context, source: Format, pair: (u32, u32)) -> bool {
    let numeric = source.info().numeric;
    let is_also_allowed = match pair {
        (gl::RGBA, gl::UNSIGNED_BYTE) => matches!(numeric, Numeric::Unorm | Numeric::Snorm),
        (gl::RGBA, gl::HALF_FLOAT_OES) => source == Format::Rgba16Float,
        (gl::BGRA_EXT, _) => matches!(numeric, Numeric::Unorm | Numeric::Srgb),
        _ => false,
    };
    is_also_allowed || pair == required_transfer(source) || pair == preferred_transfer(context, source)
}

fn read(context: &mut Context, area: [i32; 4], (format, kind): (u32, u32), capacity: usize, out: Out<u8>) -> Result {
    let transfer = find_transfer(context, format, kind)?;
    let surface = single_sampled_surface(context)?;
    let can_read = can_read_as(context, surface.image.format(), (format, kind));
    ensure!(can_read, INVALID_OPERATION, "the read buffer cannot be read as {} and {}", Named(format), Named(kind));
    let footprint = context.pack.footprint(transfer.layout, [area[2] as u32, area[3] as u32, 1])?;
    let memory = pixel_memory(&context.buffers.pixel_pack, out.address(), out, &footprint, transfer.element_bytes())?;
    let Footprint { layout, bytes } = footprint;
    let fits = bytes.end <= capacity || matches!(memory, Memory::Buffer(..));
    ensure!(fits, INVALID_OPERATION, "the pixels take {} bytes, and there is room for {capacity}", bytes.end);

    let Some((texture, region, [x, y])) = surface.clip(&mut context.gpu, rect(area))? else { return Ok(()) };
    let offset_of =
        |x: u32, y: u32| bytes.start + y as usize * layout.row_stride + x as usize * layout.format.info().bytes;
    let bytes = offset_of(x, y)..offset_of(x + region.size[0], y + region.size[1] - 1);
    pixels::read(&mut context.gpu, &texture, &region, memory, &Footprint { layout, bytes })
}

pub fn read_pixels(
    context: &mut Context,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    format: u32,
    kind: u32,
    out: Out<u8>,
) -> Result {
    read(context, checked_box(x, y, width, height)?, (format, kind), usize::MAX, out)
}

pub fn readn_pixels(
    context: &mut Context,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    format: u32,
    kind: u32,
    capacity: i32,
    out: Out<u8>,
) -> Result {
    read(context, checked_box(x, y, width, height)?, (format, kind), capacity.max(0) as usize, out)
}
