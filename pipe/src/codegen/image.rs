//! A kernel's images, by the formulas of the OpenCL specification. Unlike a texture, an image may be the application's
//! own memory, so nothing is read but its pixels, and its sampler may be known only at run time.

use tepui_ir::{Alu, ImageOp, Type, Val, Vals, sampler};

use super::pixel;
use crate::format::Numeric;
use crate::{Format, ImageBinding};

/// The size, the tags and the pitches of an image.
pub type Words = [u32; 7];
const PITCHES: usize = 5;

pub fn words(image: &ImageBinding) -> Words {
    let ([width, height, depth], [order, kind], [row, slice]) = (image.size, image.tags, image.pitches);
    [width, height, depth, order, kind, row, slice]
}

/// How code reaches one image. Offsets are `i32`s, of whole pixels that lie inside it.
pub trait Storage<'b> {
    /// One of its [`Words`].
    fn word(&self, index: usize) -> Val<'b>;
    fn read(&self, offset: Val<'b>, types: &[Type]) -> Vals<'b>;
    fn write(&self, offset: Val<'b>, values: &[Val<'b>]);
}

/// Builds an image instruction. `shapes` has the format and the axes of each of a dispatch's images.
pub fn lower<'b, S: Storage<'b>>(
    op: ImageOp,
    args: &[Val<'b>],
    types: &[Type],
    shapes: &[(Format, u8)],
    storage: impl Fn(usize) -> S,
) -> Vals<'b> {
    let b = args[0].builder();
    let zeros = types.iter().map(|&ty| b.constant(ty, 0)).collect();
    shapes.iter().enumerate().fold(zeros, |others, (index, &(format, axes))| {
        let image = Image { storage: &storage(index), format, axes: axes.into() };
        let act = || match op {
            ImageOp::Read => image.read(args[1], &args[2..]).iter().map(|value| value.bitcast(types[0])).collect(),
            ImageOp::Write => image.write(&args[1..4], &args[4..]),
            ImageOp::Query => (0..types.len()).map(|index| image.storage.word(index)).collect(),
        };
        b.if_else(args[0].equals(index as u32), act, || others)
    })
}

struct Image<'a, 'b> {
    storage: &'a dyn Storage<'b>,
    format: Format,
    axes: usize,
}

/// A pixel's place along one axis.
#[derive(Clone, Copy)]
struct Tap<'b> {
    offset: Val<'b>,
    in_border: Val<'b>,
}

impl<'b> Image<'_, 'b> {
    fn size(&self, axis: usize) -> Val<'b> {
        self.storage.word(axis)
    }

    fn offset(&self, axis: usize, index: Val<'b>) -> Val<'b> {
        match axis {
            0 => index * self.format.info().bytes as u32,
            _ => index * self.storage.word(PITCHES + axis - 1),
        }
    }

    /// The types in which a pixel is moved.
    fn units(&self) -> Vec<Type> {
        let bytes = self.format.info().bytes;
        vec![Type::int(bytes.min(4) as u32); bytes.div_ceil(4)]
    }

    fn write(&self, coords: &[Val<'b>], color: &[Val<'b>]) -> Vals<'b> {
        let (b, units) = (coords[0].builder(), self.units());
        let inside = (0..3).fold(b.bool(true), |inside, axis| inside & coords[axis].apply(Alu::ULt, self.size(axis)));
        b.if_then(inside, || {
            let color = std::array::from_fn(|index| color[index].bitcast(pixel::channel_type(self.format)));
            let words = pixel::pack(self.format, color, 0xf, &vec![b.i32(0); units.len()]);
            let stored: Vals<'b> = words.iter().map(|word| word.convert(Alu::UResize, units[0])).collect();
            let offset = (0..3).fold(b.i32(0), |offset, axis| offset + self.offset(axis, coords[axis]));
            self.storage.write(offset, &stored);
        });
        Vals::new()
    }

    /// The border's colour is what a pixel of zeros gives.
    fn load(&self, taps: [Tap<'b>; 3]) -> Vals<'b> {
        let [x, y, z] = taps;
        let offset = y.offset + z.offset + x.offset;
        let in_border = x.in_border | y.in_border | z.in_border;
        let word = |unit: &Val<'b>| (!in_border).select(unit.convert(Alu::UResize, Type::I32), 0);
        let words: Vals<'b> = self.storage.read(offset, &self.units()).iter().map(word).collect();
        pixel::unpack(self.format, &words)[..].into()
    }

    fn tap(&self, mode: Val<'b>, axis: usize, index: Val<'b>) -> Tap<'b> {
        let size = self.size(axis);
        let repeated = index.lt(0).select(index + size, index.ge(size).select(index - size, index));
        let clamped = mode.equals(sampler::REPEAT).select(repeated, index).clamp(0, size - 1);
        Tap {
            offset: self.offset(axis, clamped),
            in_border: mode.equals(sampler::CLAMP_TO_BORDER) & clamped.differs(index),
        }
    }

    fn read(&self, bits: Val<'b>, coords: &[Val<'b>]) -> Vals<'b> {
        let (b, mode, is_float) = (bits.builder(), bits & sampler::ADDRESS_MASK, coords[0].ty() == Type::F32);
        let layer = if is_float { coords[2].clamp(0.0, 65536.0).round_to_i32() } else { coords[2] };
        let fixed = |axis| {
            let index = if axis == 2 { layer } else { layer.like(0) };
            if index.constant() == Some(0) {
                return Tap { offset: index, in_border: b.bool(false) };
            }
            self.tap(mode.like(sampler::CLAMP_TO_EDGE), axis, index)
        };
        let nearest = |index: &dyn Fn(usize) -> Val<'b>| {
            self.load(
                [0, 1, 2].map(|axis| if axis < self.axes { self.tap(mode, axis, index(axis)) } else { fixed(axis) }),
            )
        };
        if !is_float {
            return nearest(&|axis| coords[axis]);
        }
        // In pixels, and near enough to the image to become an integer.
        let position = |axis: usize, shift: f32| {
            let (coord, size) = (coords[axis], self.size(axis).to_f32());
            let mirrored = (coord * 0.5).round_even().fma(-2.0, coord).abs();
            let wrapped = mode.equals(sampler::MIRRORED_REPEAT).select(mirrored, coord);
            let wrapped = mode.equals(sampler::REPEAT).select(coord.fract(), wrapped);
            ((bits & sampler::NORMALIZED).differs(0).select(wrapped * size, coord) - shift).clamp(-2.0, size + 1.0)
        };
        let unfiltered = || nearest(&|axis| position(axis, 0.0).floor().to_i32());
        if self.format.is_integer() {
            return unfiltered();
        }
        let linear = || {
            let spans: Vec<_> = (0..self.axes).map(|axis| position(axis, 0.5)).collect();
            self.filter(mode, &spans, [0, 1, 2].map(fixed))
        };
        b.if_else((bits & sampler::LINEAR).differs(0), linear, unfiltered)
    }

    /// Mixes along each axis that has a position, the last outermost.
    fn filter(&self, mode: Val<'b>, positions: &[Val<'b>], mut taps: [Tap<'b>; 3]) -> Vals<'b> {
        let Some((position, inner)) = positions.split_last() else { return self.load(taps) };
        let (axis, weight) = (inner.len(), position.fract());
        let [near, far] = [0, 1].map(|step| {
            taps[axis] = self.tap(mode, axis, position.floor().to_i32() + step);
            self.filter(mode, inner, taps)
        });
        let finite = self.format.info().numeric != Numeric::Float;
        near.iter().zip(far).map(|(&near, far)| pixel::mix(near, far, weight, finite)).collect()
    }
}
