//! The border colour.
//!
//! A filter's weights are a product of one for each axis. So the result with a border is the result
//! of clamping to the edge, mixed with the border by the share of the weight that falls outside.

use std::mem::offset_of;

use tepui_ir::{Val, Vals};
use tepui_pipe::Wrap;
use tepui_pipe::format::Numeric;

use super::Sampler;
use super::filter::Point;
use super::level::Level;
use crate::abi::TextureData;
use crate::codegen::pixel;

impl<'b> Sampler<'b> {
    /// `inner` is the blend that clamping to the edge gives.
    pub(super) fn with_border(&self, inner: Vals<'b>, level: &Level<'b>, point: &Point<'b>) -> Vals<'b> {
        let shares = (0..3).filter_map(|axis| self.share_inside(level, point, axis));
        let Some(share) = shares.reduce(|product, share| product * share) else { return inner };
        let touches = share.lt(1.0);
        let mixed = || {
            let mut outer = self.border(point);
            if self.is_linear() {
                outer = self.mix(&outer, &inner, if self.in_integers() { (share * 256.0).to_i32() } else { share });
            }
            outer.iter().zip(&inner).map(|(&outer, &inner)| touches.select(outer, inner)).collect()
        };
        self.b().if_else(touches.any(), mixed, || inner.clone())
    }

    /// Of the weight along one axis; `None` if the border cannot get any.
    fn share_inside(&self, level: &Level<'b>, point: &Point<'b>, axis: usize) -> Option<Val<'b>> {
        let least = match self.key.wrap[axis] {
            Wrap::ClampToBorder => 0.0,
            Wrap::Clamp if self.is_linear() => 0.5,
            _ => return None,
        };
        let ((coord, scale), size) = (self.moved(level, point, axis), level.size[axis].to_f32());
        let texels = coord * scale;
        let is_inside = if least > 0.0 { self.b().bool(true) } else { texels.ge(0.0) & texels.lt(size) };
        let nearest = is_inside.select(size.like(1.0), 0.0);
        if !self.is_linear() {
            return Some(nearest);
        }
        let linear = (texels.min(size - texels) + 0.5).clamp(least, 1.0);
        Some(point.snaps.map_or(linear, |snaps| snaps.select(nearest, linear)))
    }

    /// As a blend.
    fn border(&self, point: &Point<'b>) -> Vals<'b> {
        let (info, ty) = (self.key.format.info(), pixel::channel_type(self.key.format));
        let channel = |index: usize| {
            let value = self.data.word(offset_of!(TextureData, border) + 4 * info.component_of(index).unwrap_or(3), ty);
            match info.numeric {
                Numeric::Unorm | Numeric::Srgb => value.saturate(),
                Numeric::Snorm => value.clamp(-1.0, 1.0),
                _ => value,
            }
        };
        if !self.in_integers() {
            return self.compared((0..info.channels.len().max(1)).map(channel).collect(), point);
        }
        let half = |index| (channel(index) * (255.0 * 256.0)).round_to_i32();
        [0, 1].into_iter().map(|index| half(index) | (half(index + 2) << 16)).collect()
    }
}
