//! Pixels on their way to the application.

use tepui_pipe::format::Numeric;
use tepui_pipe::{self as pipe, Aspects, Format, Region, Swizzle};

use super::{Footprint, Memory, PixelTransfer, for_each_band, staging_format};
use crate::core::Gpu;
use crate::core::fixed::saturate;
use crate::error::Result;
use crate::gl;
use crate::memory::Out;

/// Room for a box of pixels that is not empty.
pub struct Sink {
    pub memory: Memory<Out<u8>>,
    pub footprint: Footprint,
}

/// What happens to pixels besides a change of type. The default is right for a texture's image.
#[derive(Clone, Copy, Default)]
pub struct Packing<'a> {
    pub transfer: Option<&'a PixelTransfer>,
    /// Luminance is the sum of red, green and blue, not red alone.
    pub sums_luminance: bool,
    /// Colours are clamped to between 0 and 1.
    pub clamps: bool,
}

impl Sink {
    /// `region` has the size of the box.
    pub fn read_from(mut self, gpu: &mut Gpu, texture: &pipe::TextureRef, region: &Region, packing: Packing) -> Result {
        let (footprint, stored) = (&self.footprint, texture.desc().format);
        let (client, info) = (&footprint.client, stored.info());
        let staging = staging_format(client.aspects(), info.numeric);
        let transfer = packing.transfer.filter(|transfer| transfer.changes(staging));
        // Luminance and intensity come back in red alone.
        let is_grey = info.swizzle[..3] == [Swizzle::X; 3];
        let is_opaque = is_grey && info.swizzle[3] == Swizzle::X;
        let sums = packing.sums_luminance && client.is_luminance();
        let stays_in_range = |numeric| matches!(numeric, Numeric::Unorm | Numeric::Srgb);
        let clamps = packing.clamps && staging == Format::Rgba32Float && !stays_in_range(client.info.numeric);
        let is_plain = transfer.is_none() && !sums && (!clamps || stays_in_range(info.numeric));
        let direct = footprint.layout().filter(|layout| is_plain && (!is_grey || layout.format == stored));

        self.memory.write(gpu, &footprint.bytes, |gpu, data| {
            if let Some(layout) = direct {
                return Ok(gpu.pipe.read_texture(texture, region, &layout, data)?);
            }
            let one = if staging.is_integer() { 1 } else { 1f32.to_bits() };
            for_each_band(staging, region.size, |mut band| {
                gpu.pipe.read_texture(texture, &band.within(region), &band.layout, band.pixels)?;
                for (place, pixel) in band.each() {
                    let mut value = staging.decode(pixel);
                    if is_grey {
                        value = [value[0], 0, 0, if is_opaque { one } else { value[3] }];
                    }
                    if let Some(transfer) = transfer {
                        value = transfer.apply(staging, value);
                    }
                    if sums {
                        value[0] = luminance(staging, value);
                    }
                    if clamps {
                        value = value.map(|bits| saturate(f32::from_bits(bits)).to_bits());
                    }
                    footprint.set(data, place, in_client_terms(footprint, staging, value));
                }
                Ok(())
            })
        })
    }

    /// Writes a 2D bitmap, whose bit at each x and y is given.
    pub fn write_bits(mut self, gpu: &mut Gpu, bit: impl Fn(u32, u32) -> bool) -> Result {
        let (footprint, [width, height, _]) = (&self.footprint, self.footprint.size);
        self.memory.write(gpu, &footprint.bytes, |_, data| {
            for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                footprint.set(data, [x, y, 0], [bit(x, y).into(), 0, 0, 0]);
            }
            Ok(())
        })
    }
}

fn luminance(staging: Format, [red, green, blue, _]: [u32; 4]) -> u32 {
    match staging.info().numeric {
        Numeric::Uint => red.saturating_add(green).saturating_add(blue),
        Numeric::Sint => (red as i32).saturating_add(green as i32).saturating_add(blue as i32) as u32,
        _ => (f32::from_bits(red) + f32::from_bits(green) + f32::from_bits(blue)).to_bits(),
    }
}

/// Integers are clamped to the client's sign, and a stencil index is masked to its type.
fn in_client_terms(Footprint { client, .. }: &Footprint, staging: Format, mut value: [u32; 4]) -> [u32; 4] {
    let numerics = (staging.info().numeric, client.info.numeric);
    match (client.format, numerics) {
        (gl::STENCIL_INDEX, (_, Numeric::Float)) => [(value[1] as i32 as f32).to_bits(), 0, 0, 0],
        (gl::STENCIL_INDEX, (_, numeric)) => {
            let bits = client.bits() as u32 - u32::from(numeric == Numeric::Sint);
            [value[1] & (u32::MAX >> (32 - bits)), 0, 0, 0]
        }
        (_, (Numeric::Sint, Numeric::Uint)) => value.map(|value| (value as i32).max(0) as u32),
        (_, (Numeric::Uint, Numeric::Sint)) => value.map(|value| value.min(i32::MAX as u32)),
        _ => {
            if client.aspects().contains(Aspects::STENCIL) {
                value[1] &= 0xff;
            }
            value
        }
    }
}
