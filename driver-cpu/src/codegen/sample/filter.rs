//! Filters within one level.
//!
//! Formats of 8-bit channels are filtered two channels to a word, as 16-bit fractions of 255 * 256.
//! All others are unpacked first, a channel to a value. Either way the result is called a blend here.

use tepui_ir::{Alu, Type, Val, Vals};
use tepui_pipe::format::Numeric;
use tepui_pipe::{Filter, Format, TextureKind, Wrap};

use super::address::Span;
use super::level::Level;
use super::{Sampler, cube};
use crate::codegen::{compare, pixel};

/// Where to sample.
#[derive(Clone, Copy)]
pub struct Point<'b> {
    /// The third is r, the layer or the face.
    pub coords: [Val<'b>; 3],
    pub offsets: [Option<Val<'b>>; 3],
    pub reference: Option<Val<'b>>,
    /// The lanes in which the linear filter is to act as the nearest one.
    pub snaps: Option<Val<'b>>,
    /// Whether to look out for a picture that is drawn upright and not shrunk.
    pub maybe_upright: bool,
}

impl<'b> Point<'b> {
    pub fn plain(coords: [Val<'b>; 3]) -> Self {
        Self { coords, offsets: [None; 3], reference: None, snaps: None, maybe_upright: true }
    }
}

pub fn filters_in_integers(format: Format, decode_srgb: bool) -> bool {
    let info = format.info();
    let linear = info.numeric == Numeric::Unorm || info.numeric == Numeric::Srgb && !decode_srgb;
    linear && !info.channels.is_empty() && info.channels.iter().all(|channel| channel.bits == 8)
}

/// Selectors that widen the even bytes of a word, and the odd ones.
pub const WIDEN: [u32; 2] = [0x8002_8000, 0x8003_8001];
/// The same, into the high bytes.
const WIDEN_HIGH: [u32; 2] = [0x0280_0080, 0x0380_0180];
const LOW_BYTE_TO_HALVES: u32 = 0x8000_8000;
const LOW_BYTE_TO_HIGH_BYTES: u32 = 0x0080_0080;

impl<'b> Sampler<'b> {
    pub(super) fn is_linear(&self) -> bool {
        self.key.min_filter == Filter::Linear || self.key.mag_filter == Filter::Linear
    }

    pub(super) fn in_integers(&self) -> bool {
        let mixes = self.is_linear() || self.key.mip_filter == Some(Filter::Linear);
        mixes && filters_in_integers(self.key.format, self.key.decode_srgb)
    }

    /// A blend's channels, in their stored order.
    pub(super) fn channels(&self, blend: Vals<'b>) -> Vals<'b> {
        if !self.in_integers() {
            return blend;
        }
        let half = |channel: usize| if channel < 2 { blend[channel] & 0xffff } else { blend[channel - 2] >> 16 };
        (0..self.texel_bytes()).map(|channel| pixel::from_unorm(half(channel), 255 * 256)).collect()
    }

    pub(super) fn filter(&self, level: &Level<'b>, point: &Point<'b>) -> Vals<'b> {
        self.with_border(self.filter_to_edge(level, point), level, point)
    }

    /// As if there were no border.
    fn filter_to_edge(&self, level: &Level<'b>, point: &Point<'b>) -> Vals<'b> {
        if !self.is_linear() {
            let words = self.load_texels(level, self.nearest_offset(level, point));
            return if self.in_integers() { self.widen(&words, WIDEN_HIGH) } else { self.unpack(&words, point) };
        }
        if self.key.seamless {
            let (texels, weights) = self.across_faces(level, point);
            return self.bilinear(&texels, weights);
        }
        let [x, y] = [0, 1].map(|axis| self.linear_span(level, point, axis, self.in_integers()));
        let in_layer = |layer| self.in_layer(level, x, y, layer, point);
        if self.key.kind != TextureKind::D3 {
            return in_layer(self.layer(level, point));
        }
        let z = self.linear_span(level, point, 2, self.in_integers());
        let [near, far] = z.indices.map(in_layer);
        self.mix(&near, &far, z.weight)
    }

    pub(super) fn nearest_offset(&self, level: &Level<'b>, point: &Point<'b>) -> Val<'b> {
        let index = |axis| self.nearest_index(level, point, axis);
        let layer = if self.key.kind == TextureKind::D3 { index(2) } else { self.layer(level, point) };
        level.row(index(1), layer) + self.column(index(0))
    }

    /// At a clamped edge the second texel has no weight, so integers may take it from the padding.
    fn ignores_edge(&self, axis: usize) -> bool {
        self.in_integers() && self.key.wrap[axis] != Wrap::Repeat
    }

    fn in_layer(&self, level: &Level<'b>, x: Span<'b>, y: Span<'b>, layer: Val<'b>, point: &Point<'b>) -> Vals<'b> {
        let (b, first) = (self.b(), level.row(y.indices[0], layer));
        let rows = [first, if self.ignores_edge(1) { first + level.pitch } else { level.row(y.indices[1], layer) }];
        let lefts = rows.map(|row| row + self.column(x.indices[0]));
        let at_edge = if self.ignores_edge(0) { b.bool(false) } else { x.indices[0].equals(level.size[0] - 1) };
        let gathered = || self.load_square(level, lefts, at_edge, self.column(x.indices[1] - x.indices[0]));
        let filter = |words: Vals<'b>| {
            let texels: Vals<'b> = words.chunks(words.len() / 4).flat_map(|words| self.decode(words, point)).collect();
            self.bilinear(&texels, [x.weight, y.weight])
        };

        let Some(window) = self.window(lefts[0]).filter(|_| point.maybe_upright) else { return filter(gathered()) };
        let windowed = || {
            let corners = lefts.iter().flat_map(|&left| [0, self.texel_bytes()].map(|step| (left, step)));
            corners.flat_map(|(left, step)| self.load_window(level, window, left, step)).collect()
        };
        let general = || filter(b.if_else((window.misses.differs(0) | at_edge).any(), gathered, windowed));
        if !self.in_integers() {
            return general();
        }
        // A picture at its own size needs no filter at all.
        let between_texels = (window.misses | ((x.weight | y.weight) & 0xff)).differs(0).any();
        b.if_else(between_texels, general, || self.widen(&self.load_window(level, window, lefts[0], 0), WIDEN_HIGH))
    }

    /// The words of a bilinear filter's four texels, row by row. Neighbours along x are loaded as
    /// pairs, unless some lane is `at_edge`; then the right ones are `step` bytes from the left.
    fn load_square(&self, level: &Level<'b>, lefts: [Val<'b>; 2], at_edge: Val<'b>, step: Val<'b>) -> Vals<'b> {
        let [[first_left, first_right], [second_left, second_right]] = lefts.map(|left| self.load_pairs(level, left));
        let mut right: Vals<'b> = [&first_right[..], &second_right[..]].concat().into();
        if at_edge.constant().is_none() {
            let reload =
                || lefts.iter().flat_map(|&left| self.gather(level, left + step, self.texel_bytes())).collect();
            right = self.b().if_else(at_edge.any(), reload, || right);
        }
        let (first_right, second_right) = right.split_at(first_right.len());
        [&first_left[..], first_right, &second_left, second_right].concat().into()
    }

    /// The arguments of [`Self::bilinear`], on a seamless cube.
    pub(super) fn across_faces(&self, level: &Level<'b>, point: &Point<'b>) -> (Vals<'b>, [Val<'b>; 2]) {
        let [x, y] = [0, 1].map(|axis| self.unwrapped_span(level, point, axis, self.in_integers()));
        let (face, size) = (self.layer(level, point), level.size[0]);
        let last = size - 1;
        let on_edge = last.apply(Alu::ULe, x.indices[0].apply(Alu::UMax, y.indices[0]));
        let crossing = || {
            let places = y.indices.into_iter().flat_map(|y| x.indices.map(|x| cube::cross_edge(x, y, face, size)));
            places
                .flat_map(|[x, y, face]| self.gather(level, level.row(y, face) + self.column(x), self.texel_bytes()))
                .collect()
        };
        let on_one_face = || {
            // Inactive lanes may still be on an edge.
            let [x, y] = [x, y].map(|span| span.indices[0].apply(Alu::UMin, last));
            let left = level.row(y, face) + self.column(x);
            self.load_square(level, [left, left + level.pitch], self.b().bool(false), left)
        };
        let words = self.b().if_else(on_edge.any(), crossing, on_one_face);
        let texels: Vals<'b> = words.chunks(words.len() / 4).flat_map(|words| self.decode(words, point)).collect();
        let off_face = |span: Span<'b>| span.indices.map(|index| size.apply(Alu::ULe, index));
        let corners: Vals<'b> = off_face(y).iter().flat_map(|&y| off_face(x).map(|x| x & y)).collect();
        let at_corner = corners.iter().fold(corners[0], |any, &corner| any | corner).any();
        let texels = self.b().if_else(at_corner, || self.fill_corners(&texels, &corners), || texels.clone());
        (texels, [x.weight, y.weight])
    }

    /// Only three texels meet at a cube's corner, and their mean stands in for the fourth.
    fn fill_corners(&self, texels: &[Val<'b>], missing: &[Val<'b>]) -> Vals<'b> {
        let each = texels.len() / 4;
        let fill = |(index, &value): (usize, &Val<'b>)| {
            let [a, b, c] = [1, 2, 3].map(|step| texels[(index + step * each) % texels.len()]);
            let mean = if self.in_integers() {
                (a + b + c + 0x1_0001).apply(Alu::MulHigh16, 0x5556_5556)
            } else {
                ((b - a) + (c - a)).fma(1.0 / 3.0, a)
            };
            missing[index / each].select(mean, value)
        };
        texels.iter().enumerate().map(fill).collect()
    }

    /// A texel as [`Self::bilinear`] takes it.
    fn decode(&self, words: &[Val<'b>], point: &Point<'b>) -> Vals<'b> {
        if self.in_integers() { self.widen(words, WIDEN) } else { self.unpack(words, point) }
    }

    /// Of four decoded texels, row by row.
    fn bilinear(&self, texels: &[Val<'b>], [across, down]: [Val<'b>; 2]) -> Vals<'b> {
        let (first, second) = texels.split_at(texels.len() / 2);
        let [first, second] = [first, second].map(|row| {
            let (left, right) = row.split_at(row.len() / 2);
            if !self.in_integers() {
                return self.mix(left, right, across);
            }
            let weight = across.apply(Alu::PermuteBytes, LOW_BYTE_TO_HALVES);
            left.iter()
                .zip(right)
                .map(|(left, right)| left.apply(Alu::Mul16, 0x0100_0100 - weight) + right.apply(Alu::Mul16, weight))
                .collect()
        });
        if self.key.is_one_row { first } else { self.mix(&first, &second, down) }
    }

    fn widen(&self, words: &[Val<'b>], selectors: [u32; 2]) -> Vals<'b> {
        selectors.iter().map(|&selector| words[0].apply(Alu::PermuteBytes, selector)).collect()
    }

    fn unpack(&self, words: &[Val<'b>], point: &Point<'b>) -> Vals<'b> {
        self.compared(pixel::unpack_channels(self.key.format, words, self.key.decode_srgb), point)
    }

    pub(super) fn compared(&self, mut channels: Vals<'b>, point: &Point<'b>) -> Vals<'b> {
        if let (Some(function), Some(reference)) = (self.key.compare, point.reference) {
            channels[0] = compare(function, reference, channels[0]).select(reference.like(1.0), 0.0);
        }
        channels
    }

    /// `weight` is as in a [`Span`].
    pub(super) fn mix(&self, first: &[Val<'b>], second: &[Val<'b>], weight: Val<'b>) -> Vals<'b> {
        let mix = |(&first, &second): (&Val<'b>, &Val<'b>)| {
            if weight.ty() == Type::F32 {
                let finite = self.key.compare.is_some() || self.key.format.info().numeric != Numeric::Float;
                return pixel::mix(first, second, weight, finite);
            }
            let part =
                |value: Val<'b>| value.apply(Alu::MulHigh16, weight.apply(Alu::PermuteBytes, LOW_BYTE_TO_HIGH_BYTES));
            first - part(first) + part(second)
        };
        first.iter().zip(second).map(mix).collect()
    }

    /// Mixes by a fraction below 1, leaving the lanes that are not `chosen` exactly as in `first`.
    pub(super) fn mix_where(
        &self,
        chosen: Val<'b>,
        first: &[Val<'b>],
        second: &[Val<'b>],
        fraction: Val<'b>,
    ) -> Vals<'b> {
        if self.in_integers() {
            return self.mix(first, second, (fraction * 256.0).to_i32());
        }
        self.mix(first, second, fraction)
            .iter()
            .zip(first)
            .map(|(&mixed, &first)| chosen.select(mixed, first))
            .collect()
    }
}
