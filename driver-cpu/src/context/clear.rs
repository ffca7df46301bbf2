//! Encodes a clear as pixels and masks.

use smallvec::SmallVec;
use tepui_pipe::{Clear, ClearColor, Format, Framebuffer, Rect, float_mode};

use crate::abi::{DEPTH_TARGET, STENCIL_TARGET};
use crate::lazy_clear::Pixel;
use crate::pass::ClearStep;
use crate::tile::channel_mask;

/// `None` if it would change nothing.
pub fn step(framebuffer: &Framebuffer, clear: &Clear) -> Option<ClearStep> {
    let _mode = float_mode::Guard::new();
    let whole = Rect::of_size(framebuffer.width, framebuffer.height);
    let rect = clear.scissor.map_or(whole, |scissor| whole.intersect(scissor));
    let mut targets = SmallVec::new();
    for (target, (image, color)) in framebuffer.colors.iter().zip(&clear.colors).enumerate() {
        if let (Some(image), Some(color)) = (image, color) {
            let format = if framebuffer.ignores_srgb { image.format().without_srgb() } else { image.format() };
            targets.push((target, encode(format, color.value), color_mask(image.format(), color)));
        }
    }
    let (stencil, stencil_mask) = clear.stencil.unwrap_or_default();
    let value = [clear.depth.unwrap_or(0.0).to_bits(), stencil.into(), 0, 0];
    let combined = framebuffer.stencil == framebuffer.depth;
    let images =
        [(DEPTH_TARGET, &framebuffer.depth), (STENCIL_TARGET, if combined { &None } else { &framebuffer.stencil })];
    for (target, format) in images.into_iter().filter_map(|(target, image)| Some((target, image.as_ref()?.format()))) {
        let (info, mut mask) = (format.info(), 0);
        // Padding goes with depth, so that a whole clear is seen to be whole.
        if target == DEPTH_TARGET && clear.depth.is_some() {
            mask |= !channel_mask(info.stencil);
        }
        if let Some(channel) = info.stencil.filter(|_| combined || target == STENCIL_TARGET) {
            mask |= Pixel::from(stencil_mask) << channel.shift;
        }
        targets.push((target, encode(format, value), mask));
    }
    targets.retain(|(_, _, mask)| *mask != 0);
    (!rect.is_empty() && !targets.is_empty()).then_some(ClearStep { rect, targets })
}

fn encode(format: Format, value: [u32; 4]) -> Pixel {
    Pixel::from_le_bytes(format.encode(value))
}

fn color_mask(format: Format, color: &ClearColor) -> Pixel {
    let info = format.info();
    let written =
        |index: usize| info.component_of(index).is_none_or(|component| color.write_mask >> component & 1 != 0);
    info.channels
        .iter()
        .enumerate()
        .filter(|&(index, _)| written(index))
        .map(|(_, &channel)| channel_mask(Some(channel)))
        .sum()
}
