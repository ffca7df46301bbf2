//! Reading the framebuffer.

use tepui_pipe::format::Numeric;
use tepui_pipe::{self as pipe, Aspects, Blit, Filter, Format, Image, Rect, Region, TextureDesc};

use super::pixels::{capacity, find_transfer, sink};
use super::state::checked_box;
use crate::core::fixed::rect;
use crate::core::formats::{ClientFormat, Transfer, component_bits};
use crate::core::framebuffer::{Binding, DEPTH, STENCIL};
use crate::core::pixels::Packing;
use crate::core::texture::region;
use crate::core::{Context, Gpu};
use crate::error::Result;
use crate::gl::{self, Named};
use crate::memory::Out;

/// The part of a rectangle that exists, in a texture with one sample, and its offset from the rectangle's corner.
pub(super) type Part = (pipe::TextureRef, Region, [u32; 2]);

/// Some aspects of the read framebuffer. A window's samples are resolved on the way, and an object's are not.
pub(super) struct Readable {
    images: Vec<(Image, Aspects)>,
    size: [u32; 2],
}

impl Readable {
    pub fn new(context: &Context, aspects: Aspects) -> Result<Self> {
        let targets = context.complete_targets(Binding::Read)?;
        let mut images: Vec<(Image, Aspects)> = Vec::new();
        for aspect in aspects {
            let (image, what) = match aspect {
                Aspects::COLOR => (Some(context.read_image_of(&targets)?), "colour"),
                Aspects::DEPTH => (targets.images[DEPTH].clone(), "depth"),
                _ => (targets.images[STENCIL].clone(), "stencil"),
            };
            let image = image.ok_or_else(|| error!(INVALID_OPERATION, "the read framebuffer has no {what} buffer"))?;
            match images.last_mut() {
                Some((last, both)) if *last == image => *both |= aspect,
                _ => images.push((image, aspect)),
            }
        }
        let can_read = context.read_framebuffer == 0 || targets.samples == 1;
        ensure!(can_read, INVALID_OPERATION, "the read framebuffer is multisampled");
        Ok(Self { images, size: targets.size })
    }

    pub fn format(&self) -> Format {
        if let [(image, _)] = &self.images[..] { image.format() } else { Format::D32FloatS8 }
    }

    pub fn clip(&self, gpu: &mut Gpu, rect: Rect) -> Result<Option<Part>> {
        let inside = rect.intersect(Rect::of_size(self.size[0], self.size[1]));
        if inside.is_empty() {
            return Ok(None);
        }
        let Rect { x0, y0, x1, y1 } = inside;
        let mut image = self.images[0].0.clone();
        if self.images.len() > 1 || image.texture.desc().samples > 1 {
            let texture = gpu.device.create_texture(&TextureDesc::image(self.format(), x1 as u32, y1 as u32, 1))?;
            image = Image { texture, level: 0, layer: 0 };
            for (source, aspects) in &self.images {
                gpu.pipe.blit(&Blit {
                    ignores_srgb: true,
                    source: source.clone(),
                    source_rect: [x0, y0, x1, y1],
                    target: image.clone(),
                    target_rect: [x0, y0, x1, y1],
                    aspects: *aspects,
                    filter: Filter::Nearest,
                    scissor: None,
                })?;
            }
        }
        let region = region(&image, [x0 as u32, y0 as u32, 0], [x1.abs_diff(x0), y1.abs_diff(y0), 1]);
        Ok(Some((image.texture, region, [x0.abs_diff(rect.x0), y0.abs_diff(rect.y0)])))
    }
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

fn read(context: &mut Context, area: [i32; 4], (format, kind): (u32, u32), room: (Out<u8>, usize)) -> Result {
    let is_desktop = context.is_desktop();
    let client = if is_desktop {
        ClientFormat::new(format, kind)?
    } else {
        find_transfer(context, format, kind)?.client_format()
    };
    let source = Readable::new(context, if is_desktop { client.aspects() } else { Aspects::COLOR })?;
    let stored = source.format();
    let can_read = match is_desktop {
        true => format != gl::COLOR_INDEX && stored.is_integer() == client.is_integer(),
        false => can_read_as(context, stored, (format, kind)),
    };
    ensure!(can_read, INVALID_OPERATION, "the read buffer cannot be read as {} and {}", Named(format), Named(kind));
    let (store, whole) = (context.pack.for_dimensions(false), [area[2] as u32, area[3] as u32, 1]);
    let Some(mut sink) = sink(context, store.footprint(client, whole)?, room)? else { return Ok(()) };
    let Some((texture, region, [x, y])) = source.clip(&mut context.gpu, rect(area))? else { return Ok(()) };
    sink.footprint = store.for_part(whole, [x, y, 0]).footprint(client, region.size)?;

    let clamps = match context.clamps_read_color {
        gl::FIXED_ONLY => stored.info().numeric != Numeric::Float,
        mode => mode == gl::TRUE,
    };
    let packing = Packing { transfer: Some(&context.pixel_transfer), sums_luminance: true, clamps };
    sink.read_from(&mut context.gpu, &texture, &region, if is_desktop { packing } else { Packing::default() })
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
    read(context, checked_box(x, y, width, height)?, (format, kind), (out, usize::MAX))
}

pub fn readn_pixels(
    context: &mut Context,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    format: u32,
    kind: u32,
    size: i32,
    out: Out<u8>,
) -> Result {
    read(context, checked_box(x, y, width, height)?, (format, kind), (out, capacity(size)))
}
