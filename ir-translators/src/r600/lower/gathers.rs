//! Turns a gather into four lookups at the centres of its texels. Chips before Evergreen have no gathers, and later
//! ones place and wrap a gather of integers as they would one texel.
//!
//! They go through a sampler of their own that takes the nearest texel of the first level. It still wraps, compares,
//! swizzles and gives the border.

use tepui_ir::{Dimension, Lookup, Op, TextureOp, Type, Val, Vals};

use super::cube::Face;
use super::driver_word;
use crate::r600::{Bindings, DriverWord};

/// Added to a slot's number, it asks for that sampler.
pub(in crate::r600) const GATHERED: u32 = 1 << 8;
/// The column and the row of each result.
const CORNERS: [[usize; 2]; 4] = [[0, 1], [1, 1], [1, 0], [0, 0]];

pub(super) fn lower<'b>(op: TextureOp, args: &[Val<'b>], ty: Type, slot: u32, bindings: &mut Bindings) -> Vals<'b> {
    let (b, parts) = (args[0].builder(), op.split(args).expect("the module is valid"));
    let mut word = |word| driver_word(b, bindings, word);
    let face = (op.dimension == Dimension::Cube).then(|| Face::of(parts.coords));
    let point = face.map_or([parts.coords[0], parts.coords[1]], |face| face.locate(parts.coords));
    let size = [0, 1].map(|axis| word(DriverWord::TextureSize { slot, axis }).float_from_bits());
    let [columns, rows] = [0, 1].map(|axis| {
        let scale = if op.dimension == Dimension::Rectangle { b.f32(1.0) } else { size[axis] };
        let (texels, stops) = (point[axis] * scale, word(DriverWord::StopsAtEdge { slot, axis: axis as u8 }));
        let offset = parts.offsets.get(axis).map_or(b.f32(0.0), |offset| offset.to_f32());
        let stopped = stops.differs(0).select(texels.clamp(-offset, size[axis] - offset), texels);
        let first = (stopped - 0.5).floor() + offset;
        [0.5, 1.5].map(|centre| (first + centre) / scale)
    });
    let centres = CORNERS.map(|[column, row]| [columns[column], rows[row]]);

    // The sampler takes a face as it does a layer.
    let dimension = if face.is_some() { Dimension::D2 } else { op.dimension };
    let nearest = TextureOp { lookup: Lookup::Lod, dimension, array: op.array || face.is_some(), offset: false, ..op };
    let component = if op.shadow { 0 } else { parts.detail[0].constant().expect("the module is valid") as usize };
    let read = |coords: &[Val<'b>]| {
        let args = [&[b.i32((slot + GATHERED) as i32)], coords, parts.reference.as_slice(), &[b.f32(0.0)]].concat();
        b.inst(Op::Texture(nearest), &args, &[ty; 4][..nearest.result_count()])[component]
    };
    let Some(face) = face else {
        let layer = parts.coords.get(2).map(|&layer| (layer + 0.5).floor());
        return centres.iter().map(|centre| read(&[centre, layer.as_slice()].concat())).collect();
    };
    let is_seamless = word(DriverWord::IsSeamless(slot)).differs(0);
    let crossings = centres.map(|centre| centre.map(|at| is_seamless & (at.lt(0.0) | at.gt(1.0))));
    let texels = [0, 1, 2, 3].map(|corner| {
        let ([s, t], crosses) = (centres[corner], crossings[corner][0] | crossings[corner][1]);
        let (own, next) = ([s, t, face.number()], over_edge(face, [s, t], size[0]));
        let [s, t, face] = [0, 1, 2].map(|lane| crosses.select(next[lane], own[lane]));
        // A face's coordinates run from 1 to 2.
        read(&[s + 1.0, t + 1.0, face])
    });
    // Only three texels meet at a cube's corner. The fourth is their mean, or for integers the face's own.
    let with_corner = |corner: usize| {
        let [before, own, after] = [1, 2, 3].map(|step| texels[(corner + step) % 4]);
        let missing = if ty.is_float() { (before + own + after) * (1.0 / 3.0) } else { own };
        (crossings[corner][0] & crossings[corner][1]).select(missing, texels[corner])
    };
    (0..4).map(with_corner).collect()
}

/// Folds the centre of a texel that lies just past an edge onto the next face. Gives its place and that face.
fn over_edge<'b>(face: Face<'b>, centre: [Val<'b>; 2], size: Val<'b>) -> [Val<'b>; 3] {
    let [s, t] = centre.map(|at| (at * 2.0 - 1.0).clamp(-1.0, 1.0));
    let direction = face.direction([s, t, 1.0 - 1.0 / size]);
    let next = Face::of(&direction);
    let [s, t] = next.locate(&direction);
    [s, t, next.number()]
}
