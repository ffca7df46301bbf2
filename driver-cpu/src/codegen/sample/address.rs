//! From a coordinate to texel indices along one axis.

use tepui_ir::{Alu, Val};
use tepui_pipe::Wrap;

use super::Sampler;
use super::filter::Point;
use super::level::Level;

/// The two texels that a linear filter mixes.
#[derive(Clone, Copy)]
pub struct Span<'b> {
    pub indices: [Val<'b>; 2],
    /// The second one's: a float, or 256ths in the low byte of an integer.
    pub weight: Val<'b>,
}

impl<'b> Sampler<'b> {
    /// The factor that turns a coordinate into texels.
    pub(super) fn scale(&self, level: &Level<'b>, axis: usize) -> Val<'b> {
        if self.key.in_texels { self.b().f32(1.0) } else { level.size[axis].to_f32() }
    }

    /// The coordinate with its offset, and its scale.
    pub(super) fn moved(&self, level: &Level<'b>, point: &Point<'b>, axis: usize) -> (Val<'b>, Val<'b>) {
        let (coord, scale) = (point.coords[axis], self.scale(level, axis));
        (point.offsets[axis].map_or(coord, |offset| coord + offset.to_f32() / scale), scale)
    }

    /// As [`Self::moved`], wrapped into [0, 1] unless it is to be clamped.
    fn wrapped(&self, level: &Level<'b>, point: &Point<'b>, axis: usize) -> (Val<'b>, Val<'b>) {
        let (coord, scale) = self.moved(level, point, axis);
        let wrapped = match self.key.wrap[axis] {
            Wrap::Repeat => coord.fract(),
            Wrap::MirroredRepeat => (coord * 0.5).round_even().fma(-2.0, coord).abs(),
            Wrap::ClampToEdge | Wrap::ClampToBorder | Wrap::Clamp => coord,
        };
        (wrapped, scale)
    }

    pub(super) fn nearest_index(&self, level: &Level<'b>, point: &Point<'b>, axis: usize) -> Val<'b> {
        let (coord, scale) = self.wrapped(level, point, axis);
        let texels = if self.key.clamps(axis) { (coord * scale).max(0.0) } else { coord * scale };
        // What is too large to convert becomes the least integer, which is huge if unsigned.
        texels.to_i32().apply(Alu::UMin, level.size[axis] - 1)
    }

    /// The position in `unit`s of a texel, from the centre of the first texel.
    fn position(&self, level: &Level<'b>, point: &Point<'b>, axis: usize, unit: f32) -> Val<'b> {
        let (coord, scale) = self.wrapped(level, point, axis);
        let position = coord.fma(scale * unit, -unit / 2.0);
        point
            .snaps
            .map_or(position, |snaps| snaps.select(self.nearest_index(level, point, axis).to_f32() * unit, position))
    }

    fn split(&self, position: Val<'b>, in_integers: bool) -> (Val<'b>, Val<'b>) {
        if in_integers {
            let fixed = position.round_to_i32();
            (fixed.apply(Alu::SShr, 8), fixed)
        } else {
            (position.floor().to_i32(), position.fract())
        }
    }

    /// As [`Self::linear_span`], with indices that may be one step off either end.
    pub(super) fn unwrapped_span(
        &self,
        level: &Level<'b>,
        point: &Point<'b>,
        axis: usize,
        in_integers: bool,
    ) -> Span<'b> {
        let (index, weight) =
            self.split(self.position(level, point, axis, if in_integers { 256.0 } else { 1.0 }), in_integers);
        let index = index.clamp(-1, level.size[axis] - 1);
        Span { indices: [index, index + 1], weight }
    }

    pub(super) fn linear_span(&self, level: &Level<'b>, point: &Point<'b>, axis: usize, in_integers: bool) -> Span<'b> {
        if axis == 1 && self.key.is_one_row {
            let zero = self.b().i32(0);
            return Span { indices: [zero; 2], weight: if in_integers { zero } else { self.b().f32(0.0) } };
        }
        let unit = if in_integers { 256.0 } else { 1.0 };
        let (position, last) = (self.position(level, point, axis, unit), level.size[axis] - 1);
        if self.key.wrap[axis] == Wrap::Repeat {
            let (index, weight) = self.split(position, in_integers);
            let index = index.apply(Alu::UMin, last);
            Span { indices: [index, index.equals(last).select(index.like(0), index + 1)], weight }
        } else {
            let (index, weight) = self.split(position.clamp(0.0, last.to_f32() * unit), in_integers);
            Span { indices: [index, (index + 1).min(last)], weight }
        }
    }

    /// The array layer or the cube face.
    pub(super) fn layer(&self, level: &Level<'b>, point: &Point<'b>) -> Val<'b> {
        (point.coords[2] + 0.5).max(0.0).to_i32().apply(Alu::UMin, level.size[2] - 1)
    }
}
