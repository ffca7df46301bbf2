//! Mipmaps as blits.

use std::ops::RangeInclusive;

use super::{Copy, whole};
use crate::{Context, Filter, Format, Image, Placement, Region, Result, TextureDesc, TextureKind, TextureRef};

/// Gives `copy` the blit that makes each image of the levels after the first, in order.
pub fn for_each_mipmap(
    texture: &TextureRef,
    levels: RangeInclusive<u32>,
    mut copy: impl FnMut(&Copy) -> Result<()>,
) -> Result<()> {
    let desc = texture.desc();
    for level in levels.skip(1) {
        let (from, to) = (desc.level_size(level - 1), desc.level_size(level));
        let [across, down, deep] = [0, 1, 2].map(|axis| f64::from(from[axis]) / f64::from(to[axis]));
        for layer in 0..to[2] {
            let depth = if desc.kind == TextureKind::D3 { (f64::from(layer) + 0.5) * deep - 0.5 } else { layer.into() };
            let source = &Image { texture: texture.clone(), level: level - 1, layer: depth as u32 };
            let target = &Image { texture: texture.clone(), level, layer };
            let (rect, filter) = (whole(target), Filter::Linear);
            let placement = Placement { rect, scale: [across, down], translate: [0.0; 2], filter };
            copy(&Copy { source, layer_fraction: depth.fract() as f32, target, placement, ignores_srgb: false })?;
        }
    }
    Ok(())
}

/// For a format that cannot be drawn to. No level is made from an encoded one, so losses do not add up.
pub fn make_plain_mipmaps(
    context: &mut impl Context,
    texture: &TextureRef,
    levels: RangeInclusive<u32>,
    create: impl FnOnce(&TextureDesc) -> Result<TextureRef>,
) -> Result<()> {
    let (desc, first, count) = (texture.desc(), *levels.start(), levels.end() - levels.start() + 1);
    let ([width, height, layers], format) =
        (desc.level_size(first), desc.format.fallback().unwrap_or(Format::Rgba16Float));
    let plain = create(&TextureDesc { format, width, height, layers, levels: count, ..*desc })?;
    let all = |level, step| Region { level, origin: [0; 3], size: plain.desc().level_size(step) };
    context.copy_texture(texture, &all(first, 0), &plain, &all(0, 0))?;
    context.generate_mipmaps(&plain, 0..=count - 1)?;
    (1..count).try_for_each(|step| context.copy_texture(&plain, &all(step, step), texture, &all(first + step, step)))
}
