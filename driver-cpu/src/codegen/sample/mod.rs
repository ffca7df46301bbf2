//! Texture instructions, specialised on the texture's format and sampler.
//!
//! Every index is clamped as an integer, so no coordinate, not even a NaN in an inactive lane, reaches
//! outside the texture. Where a branch picks a faster way to load, both ways give the same bits.

mod address;
mod border;
mod cube;
mod detail;
mod filter;
mod gather;
mod key;
mod level;

use std::mem::offset_of;

pub use filter::{WIDEN, filters_in_integers};
pub use key::SamplerKey;
use tepui_ir::{Alu, Builder, Dimension, Lookup, TextureArgs, TextureOp, Type, Val, Vals};
use tepui_pipe::format::Numeric;
use tepui_pipe::{Filter, TextureKind};

use self::detail::{Footprint, Gradients};
use self::filter::Point;
use super::pixel::{self, Rgba};
use super::record::Record;
use super::repeat;
use crate::abi::{LevelData, TextureData};

/// A level that would count for less than one step of an 8-bit weight is not read.
const LEAST_SHARE: f32 = 1.0 / 256.0;

/// What an instruction gives with no texture.
pub fn unbound<'b>(b: &'b Builder, op: TextureOp, types: &[Type]) -> Vals<'b> {
    let value =
        |(index, &ty): (usize, &Type)| b.constant(ty, ty.number(f64::from(index == 3 && op.lookup != Lookup::Size)));
    types.iter().enumerate().map(value).collect()
}

#[derive(Clone, Copy)]
pub struct Sampler<'b> {
    pub key: SamplerKey,
    /// A [`TextureData`].
    pub data: Record<'b>,
    pub lanes: usize,
}

impl<'b> Sampler<'b> {
    fn b(&self) -> &'b Builder {
        self.data.base.builder()
    }

    fn last_level(&self) -> Val<'b> {
        self.data.i32(offset_of!(TextureData, last_level))
    }

    /// From the channels as they are stored.
    fn present(&self, channels: &[Val<'b>]) -> Rgba<'b> {
        pixel::swizzle(&pixel::swizzle(channels, self.key.format.info().swizzle), self.key.swizzle)
    }

    pub fn size(&self, level: Val<'b>) -> Vals<'b> {
        self.level(level.apply(Alu::UMin, self.last_level())).size.into_iter().collect()
    }

    /// A texel that does not exist reads as zero.
    pub fn fetch(&self, op: TextureOp, args: &TextureArgs<'_, Val<'b>>) -> Rgba<'b> {
        let (number, level, plane) = if op.dimension == Dimension::Multisample {
            let first = self.data.follow(offset_of!(TextureData, levels));
            let sample = args.detail[0].apply(Alu::UMin, first.i32(offset_of!(LevelData, samples)) - 1);
            (sample, self.first_level(), sample * first.i32(offset_of!(LevelData, sample_stride)))
        } else {
            let number = args.detail[0].apply(Alu::UMin, self.last_level());
            (number, self.level(number), number.like(0))
        };
        let mut exists = number.equals(args.detail[0]);
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let Some(&coord) = args.coords.get(axis) else { return number.like(0) };
            let wanted = args.offsets.get(axis).map_or(coord, |&offset| coord + offset);
            let index = wanted.apply(Alu::UMin, level.size[axis] - 1);
            exists = exists & index.equals(wanted);
            index
        });
        let words = self.load_texels(&level, level.row(y, z) + self.column(x) + plane);
        let words: Vals<'b> = words.iter().map(|&word| exists.select(word, 0)).collect();
        self.present(&pixel::unpack_channels(self.key.format, &words, self.key.decode_srgb))
    }

    pub fn sample(
        &self,
        op: TextureOp,
        args: &TextureArgs<'_, Val<'b>>,
        has_derivatives: bool,
        results: usize,
    ) -> Rgba<'b> {
        let key = &self.key;
        let (mut point, gradients) = self.locate(args, detail::gradients(op, args, has_derivatives));
        point.maybe_upright =
            matches!(key.kind, TextureKind::D2 | TextureKind::D2Array) && has_derivatives && !key.anisotropic;
        let needs_detail = key.mip_filter.is_some() || key.min_filter != key.mag_filter || key.anisotropic;
        let channels = if needs_detail {
            let footprint = self.footprint(op, args, gradients);
            if key.min_filter != key.mag_filter {
                let magnifies = footprint.lod.le(0.0);
                point.snaps = Some(if key.mag_filter == Filter::Nearest { magnifies } else { !magnifies });
            }
            self.along_footprint(&point, &footprint)
        } else {
            self.filter_first_level(&point)
        };
        if results == 1 { [channels[0]; 4] } else { self.present(&channels) }
    }

    /// An instruction's point and gradients, on a face if the texture is a cube.
    fn locate(&self, args: &TextureArgs<'_, Val<'b>>, mut gradients: Gradients<'b>) -> (Point<'b>, Gradients<'b>) {
        let mut coords = [0, 1, 2].map(|axis| args.coords.get(axis).copied().unwrap_or(self.b().f32(0.0)));
        if self.key.kind == TextureKind::Cube {
            (coords, gradients) = cube::project(coords, gradients);
        }
        let clamps = self.key.format.info().numeric != Numeric::Float;
        let reference = args.reference.filter(|_| self.key.compare.is_some());
        let point = Point {
            offsets: [0, 1, 2].map(|axis| args.offsets.get(axis).copied()),
            reference: reference.map(|reference| if clamps { reference.saturate() } else { reference }),
            ..Point::plain(coords)
        };
        (point, gradients)
    }

    pub fn sample_first_level(&self, coords: [Val<'b>; 3]) -> Rgba<'b> {
        self.present(&self.filter_first_level(&Point::plain(coords)))
    }

    /// `plane` is the byte offset of a sample.
    pub fn nearest_words(&self, coords: [Val<'b>; 3], plane: Val<'b>) -> Vals<'b> {
        let level = self.first_level();
        self.load_texels(&level, self.nearest_offset(&level, &Point::plain(coords)) + plane)
    }

    fn filter_first_level(&self, point: &Point<'b>) -> Vals<'b> {
        self.channels(self.filter(&self.first_level(), point))
    }

    /// The mean of probes spaced along the longer axis of a pixel's footprint.
    fn along_footprint(&self, point: &Point<'b>, footprint: &Footprint<'b>) -> Vals<'b> {
        let Some((probes, axis)) = footprint.probes else { return self.filter_levels(point, footprint.lod) };
        let share = 1.0 / probes.to_f32();
        let zeros = vec![share.like(0.0); self.key.format.info().channels.len().max(1)];
        repeat(probes.like(0), probes, 1, &zeros, |probe, sums| {
            let along = (probe.to_f32() + 0.5).fma(share, -0.5);
            let [s, t, layer] = point.coords;
            let moved = Point { coords: [axis[0].fma(along, s), axis[1].fma(along, t), layer], ..*point };
            self.filter_levels(&moved, footprint.lod)
                .iter()
                .zip(sums)
                .map(|(value, &sum)| value.fma(share, sum))
                .collect()
        })
    }

    fn filter_levels(&self, point: &Point<'b>, lod: Val<'b>) -> Vals<'b> {
        let Some(mip_filter) = self.key.mip_filter else { return self.filter_first_level(point) };
        let shrunk = || {
            let (lod, point) = (lod.clamp(0.0, self.last_level().to_f32()), Point { maybe_upright: false, ..*point });
            match mip_filter {
                Filter::Nearest => self.filter(&self.level((lod - 0.5).ceil().to_i32()), &point),
                Filter::Linear => self.between_levels(&point, lod),
            }
        };
        // The branch is easy to predict, so the first level's loads need not wait for the level of detail.
        let leaves_first = if mip_filter == Filter::Nearest { lod.gt(0.5) } else { lod.ge(LEAST_SHARE) };
        let leaves_first = if point.maybe_upright { leaves_first.any() } else { self.b().bool(true) };
        self.channels(self.b().if_else(leaves_first, shrunk, || self.filter(&self.first_level(), point)))
    }

    fn between_levels(&self, point: &Point<'b>, lod: Val<'b>) -> Vals<'b> {
        let (finer, fraction) = (lod.to_i32(), lod.fract());
        let near = self.filter(&self.level(finer), point);
        let between = fraction.ge(LEAST_SHARE);
        let mix = || {
            let far = self.filter(&self.level((finer + 1).min(self.last_level())), point);
            self.mix_where(between, &near, &far, fraction)
        };
        self.b().if_else(between.any(), mix, || near.clone())
    }
}
