//! Scaled, converted and resolved copies, and the levels of a mipmap.
//!
//! The function takes a [`BlitData`] and the first and the end row of the target to fill, the first
//! on a boundary of blocks.

use std::mem::offset_of;
use std::ops::Range;

use tepui_ir::{Alu, Builder, Module, ROW_LANES, Type, Val, Vals};
use tepui_pipe::format::Numeric;
use tepui_pipe::{Aspects, Filter, Format, TextureKind};

use super::block::{BlockPlace, Shape, lane_position};
use super::pixel::{self, extract, insert, to_unorm};
use super::record::Record;
use super::repeat;
use super::sample::{Sampler, SamplerKey, WIDEN, filters_in_integers};
use crate::abi::{BlitData, LevelData, TextureData};

/// How target pixels find their source texels.
#[derive(Clone, Copy, PartialEq)]
pub enum Mapping {
    Filtered(Filter),
    /// Each is the mean of the samples of the texel in the same place.
    SamePlace,
    /// Each is the mean of four texels.
    Halved,
}

#[derive(Clone, Copy, PartialEq)]
pub struct BlitKey {
    pub source: Format,
    pub source_kind: TextureKind,
    pub source_samples: u32,
    pub target: Format,
    pub target_samples: u32,
    pub aspects: Aspects,
    pub mapping: Mapping,
}

pub fn build(key: &BlitKey, lanes: usize) -> Module {
    let b = &Builder::new();
    let (data, first_row, end_row) = (Record::param(b), b.param(Type::I32), b.param(Type::I32));
    let [x0, y0, x1, y1] = data.i32s(offset_of!(BlitData, rect));
    repeat(first_row, end_row, lanes / ROW_LANES, &[], |y, _| {
        repeat(x0 & -(ROW_LANES as i32), x1, ROW_LANES, &[], |x, _| {
            let place = BlockPlace { x, y, shape: Shape::Block { lanes } };
            let [lane_x, lane_y] = lane_position(b);
            let position = [x + lane_x, y + lane_y];
            let inside = position[0].ge(x0) & position[0].lt(x1) & position[1].ge(y0) & position[1].lt(y1);
            let averages = key.aspects == Aspects::COLOR && !key.source.is_integer();
            let resolved = (key.source_samples != key.target_samples).then(|| {
                read(key, data, place, lanes, position, 0..if averages { key.source_samples as i32 } else { 1 })
            });
            for sample in 0..key.target_samples as usize {
                let own = || read(key, data, place, lanes, position, sample as i32..sample as i32 + 1);
                let source = resolved.clone().unwrap_or_else(own);
                let pixels = place.in_target(data.part(offset_of!(BlitData, target)), key.target, sample);
                let old = pixels.load();
                pixels.merge(inside, &convert(key, &source, &old), &old);
            }
            Vals::new()
        })
    });
    b.finish(&[])
}

#[derive(Clone)]
enum Source<'b> {
    Words(Vals<'b>),
    Color(pixel::Rgba<'b>),
}

fn read<'b>(
    key: &BlitKey,
    data: Record<'b>,
    place: BlockPlace<'b>,
    lanes: usize,
    position: [Val<'b>; 2],
    samples: Range<i32>,
) -> Source<'b> {
    let texture = data.part(offset_of!(BlitData, source));
    let layer = data.f32(offset_of!(BlitData, layer));
    let level = texture.follow(offset_of!(TextureData, levels));
    let (base, pitch) = (texture.address(offset_of!(TextureData, base)), level.i32(offset_of!(LevelData, pitch)));
    let start =
        level.i32(offset_of!(LevelData, offset)) + layer.to_i32() * level.i32(offset_of!(LevelData, layer_stride));
    let sample_stride = level.i32(offset_of!(LevelData, sample_stride));
    let bytes = key.source.info().bytes;

    let texels: Vec<Vals<'b>> = match key.mapping {
        Mapping::SamePlace => {
            samples.map(|sample| place.in_image(base, start + sample_stride * sample, pitch, bytes).load()).collect()
        }
        Mapping::Halved => {
            let pairs = [start, start + pitch].map(|row| place.in_image(base, row, pitch * 2, 2 * bytes).load());
            pairs.iter().flat_map(|pair| pair.chunks(pair.len() / 2).map(Vals::from)).collect()
        }
        Mapping::Filtered(filter) => {
            let scale: [_; 2] = data.f32s(offset_of!(BlitData, scale));
            let translate: [_; 2] = data.f32s(offset_of!(BlitData, translate));
            let [x, y] = [0, 1].map(|axis| (position[axis].to_f32() + 0.5).fma(scale[axis], translate[axis]));
            let key = SamplerKey::in_texels(key.source, key.source_kind, filter);
            let sampler = Sampler { key, data: texture, lanes };
            if filter == Filter::Linear {
                return Source::Color(sampler.sample_first_level([x, y, layer]));
            }
            samples.map(|sample| sampler.nearest_words([x, y, layer], sample_stride * sample)).collect()
        }
    };
    mean(key.source, texels)
}

/// Of a power of two of texels.
fn mean<'b>(format: Format, mut texels: Vec<Vals<'b>>) -> Source<'b> {
    let count = texels.len() as u32;
    if count == 1 {
        return Source::Words(texels.swap_remove(0));
    }
    if filters_in_integers(format, true) {
        let [even, odd] = WIDEN.map(|bytes| {
            let halves = texels.iter().map(|words| words[0].apply(Alu::PermuteBytes, bytes));
            halves.fold(texels[0][0].like(count / 2 * 0x1_0001), |sum, half| sum + half)
        });
        let word = ((even >> count.ilog2()) & 0x00ff_00ff) | ((odd << (8 - count.ilog2())) & 0xff00_ff00u32);
        return Source::Words([word].into_iter().collect());
    }
    let colors: Vec<_> = texels.iter().map(|words| pixel::unpack(format, words)).collect();
    let part = |color: &pixel::Rgba<'b>, component: usize| color[component] * (1.0 / count as f32);
    Source::Color([0, 1, 2, 3].map(|component| {
        colors[1..].iter().fold(part(&colors[0], component), |sum, color| sum + part(color, component))
    }))
}

fn convert<'b>(key: &BlitKey, source: &Source<'b>, old: &[Val<'b>]) -> Vals<'b> {
    let words = match source {
        Source::Words(words) if key.source == key.target && key.aspects == key.target.aspects() => {
            return words.clone();
        }
        Source::Words(words) if key.aspects != Aspects::COLOR => words,
        Source::Words(words) => return pixel::pack(key.target, pixel::unpack(key.source, words), 0xf, old),
        Source::Color([depth, ..]) if key.aspects == Aspects::DEPTH => {
            let mut new = Vals::from(old);
            insert_depth(&mut new, key.target, *depth);
            return new;
        }
        Source::Color(color) => return pixel::pack(key.target, *color, 0xf, old),
    };
    let (from, to) = (key.source.info(), key.target.info());
    let mut new = Vals::from(old);
    if let (true, Some(source), Some(target)) = (key.aspects.contains(Aspects::DEPTH), from.depth, to.depth) {
        if (from.numeric, source.bits) == (to.numeric, target.bits) {
            insert(&mut new, target, extract(words, source), to.bytes);
        } else {
            insert_depth(&mut new, key.target, pixel::unpack(key.source, words)[0]);
        }
    }
    if let (true, Some(source), Some(target)) = (key.aspects.contains(Aspects::STENCIL), from.stencil, to.stencil) {
        insert(&mut new, target, extract(words, source), to.bytes);
    }
    new
}

fn insert_depth<'b>(words: &mut [Val<'b>], format: Format, depth: Val<'b>) {
    let info = format.info();
    let channel = info.depth.expect("the format has depth");
    let value = if info.numeric == Numeric::Float { depth.bits() } else { to_unorm(depth, channel.bits) };
    insert(words, channel, value, info.bytes);
}
