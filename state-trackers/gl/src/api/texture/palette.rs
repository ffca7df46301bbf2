//! `OES_compressed_paletted_texture`. Such images are expanded as they are loaded.

use std::ops::RangeInclusive;

use tepui_pipe::PixelLayout;

use crate::api::pixels::find_transfer;
use crate::api::transfer::{Destination, check_mutable};
use crate::core::Context;
use crate::core::formats::{InternalFormat, Uses};
use crate::core::texture::{Shape, Slot, TexImage, region};
use crate::error::Result;
use crate::features::Features;
use crate::gl;
use crate::memory::In;

/// Those with 4-bit indices, then those with 8, each in the order of [`ENTRIES`].
const FORMATS: RangeInclusive<u32> = gl::PALETTE4_RGB8_OES..=gl::PALETTE8_RGB5_A1_OES;

const ENTRIES: [(u32, u32); 5] = [
    (gl::RGB, gl::UNSIGNED_BYTE),
    (gl::RGBA, gl::UNSIGNED_BYTE),
    (gl::RGB, gl::UNSIGNED_SHORT_5_6_5),
    (gl::RGBA, gl::UNSIGNED_SHORT_4_4_4_4),
    (gl::RGBA, gl::UNSIGNED_SHORT_5_5_5_1),
];

pub fn formats(context: &Context) -> impl Iterator<Item = u32> + use<> {
    let is_offered = context.features.any_of(Features::OES_compressed_paletted_texture);
    FORMATS.filter(move |_| is_offered)
}

/// A `level` of `-n` loads levels 0 to `n`.
pub fn load(context: &mut Context, to: &Destination, level: i32, size: [u32; 3], image: (u32, i32, In<u8>)) -> Result {
    let (name, length, data) = image;
    let (levels, most) = (1 - i64::from(level), to.texture.kind.level_count(size));
    ensure!((1..=most.into()).contains(&levels), INVALID_VALUE, "the level is not from {} to 0", 1 - most as i32);
    let index = (name - FORMATS.start()) as usize;
    let (index_bits, (base, kind)) = (4 << (index / ENTRIES.len()), ENTRIES[index % ENTRIES.len()]);
    let transfer = find_transfer(context, base, kind)?;
    let format = InternalFormat::find(context.features, transfer.targets[0], Uses::TEXTURE).expect("a core format");

    let entry_bytes = transfer.layout.info().bytes;
    let size_of_level = |level: u32| size.map(|extent| (extent >> level).max(extent.min(1)));
    let texels = |level| size_of_level(level).into_iter().map(|extent| extent as usize).product::<usize>();
    let index_bytes = |level| (texels(level) * index_bits).div_ceil(8);
    let expected = (entry_bytes << index_bits) + (0..levels as u32).map(index_bytes).sum::<usize>();
    ensure!(usize::try_from(length) == Ok(expected), INVALID_VALUE, "the image has {expected} bytes, not {length}");
    let mut texture = to.texture.lock();
    check_mutable(&texture)?;

    let (palette, mut indices) =
        if data.is_null() { Default::default() } else { data.bytes(0..expected)?.split_at(entry_bytes << index_bits) };
    for level in 0..levels as u32 {
        let size = size_of_level(level);
        let image = TexImage { shape: Shape::new(format, size), is_unsized: true, place: None };
        texture.define(&mut context.gpu, Slot { level, ..to.slot }, image, !data.is_null(), |gpu, place| {
            let Some(indices) = indices.split_off(..index_bytes(level)) else { return Ok(()) };
            let mut pixels = Vec::new();
            pixels.try_reserve_exact(texels(level) * entry_bytes)?;
            for bit in (0..texels(level)).map(|texel| texel * index_bits) {
                let entry = usize::from(indices[bit / 8] << (bit % 8) >> (8 - index_bits));
                pixels.extend_from_slice(&palette[entry * entry_bytes..][..entry_bytes]);
            }
            let layout = PixelLayout::packed(transfer.layout, size[0], size[1]);
            Ok(gpu.pipe.write_texture(&place.texture, &region(place, [0; 3], size), &layout, &pixels)?)
        })?;
        context.shared.image_changed();
    }
    texture.follow_change(&mut context.gpu, &context.shared, to.slot)
}
