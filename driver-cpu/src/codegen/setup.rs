//! Culls triangles and computes their planes, a vector of triangles at a time.
//!
//! The function takes a [`FixedData`], a [`SetupCall`] and a count. All state is data, so there is
//! one variant.

use std::mem::offset_of;

use tepui_ir::{Access, Alu, Builder, Module, Type, Val, Vals};

use super::record::{Record, load_lanes, store_lanes};
use super::repeat;
use crate::abi::{FixedData, Primitive, SUBPIXEL_BITS, SUBPIXELS, SetupCall, Vertex};

#[derive(Clone, Copy)]
struct Corner<'b> {
    point: [Val<'b>; 2],
    z: Val<'b>,
    inverse_w: Val<'b>,
}

pub fn build(lanes: usize) -> Module {
    let b = &Builder::new();
    let (fixed, call, count) = (Record::param(b), Record::param(b), b.param(Type::I32));
    repeat(b.i32(0), count, lanes, &[], |first, _| {
        let corners = [0, 1, 2].map(|corner| {
            let offset = load_lanes(call.address(offset_of!(SetupCall, corners) + 8 * corner), first, lanes);
            let words = Record::at(call.address(offset_of!(SetupCall, vertices)), offset).load(0, Type::I32, 4, 4);
            Corner { point: [words[0], words[1]], z: words[2].float_from_bits(), inverse_w: words[3].float_from_bits() }
        });
        let report = |field, verdict| {
            let bits = Val::ballot(verdict);
            b.store(Access::host(lanes as u8 / 8, 1), call.address(field), first >> 3, &[bits]);
        };
        let [xs, ys] = [0, 1].map(|axis| corners.map(|corner| corner.point[axis]));
        let extremes = [xs, ys].map(|[a, b, c]| [a.min(b).min(c), a.max(b).max(c)]);
        let some_outside = extremes[0][0].equals(Vertex::OUTSIDE);
        let beyond_one_side = extremes[0][1].equals(Vertex::OUTSIDE) & (ys[0] & ys[1] & ys[2]).differs(0);
        report(offset_of!(SetupCall, needs_clipping), some_outside & !beyond_one_side);

        let [least_sample, greatest_sample] = fixed.i32s(offset_of!(FixedData, sample_range));
        let limits: [_; 4] = fixed.i32s(offset_of!(FixedData, bounds));
        let pixels = |subpixels| Val::apply(subpixels, Alu::SShr, SUBPIXEL_BITS);
        let least = extremes.map(|[least, _]| pixels(least + (SUBPIXELS - 1 - greatest_sample)));
        let greatest = extremes.map(|[_, greatest]| pixels(greatest - (least_sample + 1)));
        let low = [0, 1].map(|axis| least[axis].max(limits[axis]));
        let high = [0, 1].map(|axis| greatest[axis].min(limits[2 + axis]));

        let edges = [1, 2].map(|corner| [xs[corner] - xs[0], ys[corner] - ys[0]].map(Val::to_f32));
        let area = determinant(edges);
        let [keeps_anticlockwise, keeps_clockwise] =
            fixed.i32s(offset_of!(FixedData, keeps)).map(|keeps| keeps.differs(0));
        let clockwise = area.lt(0.0);
        let faces_right_way = (area.gt(0.0) & keeps_anticlockwise) | (clockwise & keeps_clockwise);
        let visible = faces_right_way & !some_outside & low[0].le(high[0]) & low[1].le(high[1]);
        let is_tiny = (greatest[0] - least[0]).max(greatest[1] - least[1]).le(1);
        let samples = [0, 1].map(|axis| {
            let from_corner = least_sample - corners[0].point[axis];
            [low[axis], high[axis]].map(|pixel| ((pixel << SUBPIXEL_BITS) + from_corner).to_f32())
        });
        let may_miss = visible & is_tiny & least_sample.equals(greatest_sample);
        let without_misses = || [visible & (!may_miss | touches(edges, area, samples))].into_iter().collect();
        let visible = b.if_else(may_miss.any(), without_misses, || [visible].into_iter().collect())[0];
        report(offset_of!(SetupCall, visible), visible);

        b.if_then(visible.any(), || {
            let store = |field, words: &[_]| {
                store_lanes(
                    call.address(offset_of!(SetupCall, primitives)),
                    first,
                    size_of::<Primitive>(),
                    field,
                    words,
                );
            };
            let moved = [0, 1].map(|axis| (low[axis] ^ least[axis]) | (high[axis] ^ greatest[axis]));
            let cropped = (moved[0] | moved[1]).differs(0).select(b.i32(Primitive::CROPPED.into()), 0);
            let back = clockwise ^ fixed.i32(offset_of!(FixedData, front_is_clockwise)).differs(0);
            let flags = cropped | back.select(b.i32(i32::from(Primitive::BACK_FACING) << 16), 0);
            let turned = |values: [_; 3], corner: usize| clockwise.select(values[3 - corner], values[corner]);
            store(0, &[xs[0], ys[0], turned(xs, 1), turned(ys, 1)]);
            store(16, &[turned(xs, 2), turned(ys, 2), low[0] | (low[1] << 16), high[0] | (high[1] << 16) | flags]);
            store(offset_of!(Primitive, origin), &planes(fixed, corners, edges, area));
        });
        Vals::new()
    });
    b.finish(&[])
}

/// Whether a triangle holds, or has on an edge, any of the four points that two of `xs` and two of `ys` make,
/// which count from its first corner. Within a few pixels every product is exact.
fn touches<'b>([second, third]: [[Val<'b>; 2]; 2], area: Val<'b>, [xs, ys]: [[Val<'b>; 2]; 2]) -> Val<'b> {
    let sign = area.lt(0.0).select(area.like(-1.0), 1.0);
    let slopes = [[third[1] * sign, -third[0] * sign], [-second[1] * sign, second[0] * sign]];
    let least_weight = |(x, y): (Val<'b>, Val<'b>)| {
        let [second, third] = slopes.map(|[along_x, along_y]| along_y.fma(y, along_x * x));
        second.min(third).min(area.abs() - second - third)
    };
    let points = xs.into_iter().flat_map(|x| ys.map(|y| (x, y)));
    points.map(least_weight).reduce(|a, b| a.max(b)).expect("there are four").ge(0.0)
}

/// By Kahan's method, whose relative error is under two units in the last place (Jeannerod, Louvet and
/// Muller, "Further analysis of Kahan's algorithm for the accurate computation of 2 x 2
/// determinants"), so the sign is exact.
fn determinant<'b>([[a, b], [c, d]]: [[Val<'b>; 2]; 2]) -> Val<'b> {
    let product = b * c;
    a.fma(d, -product) + (-b).fma(c, product)
}

/// The fields of a [`Primitive`] from `origin` on.
fn planes<'b>(
    fixed: Record<'b>,
    corners: [Corner<'b>; 3],
    [second, third]: [[Val<'b>; 2]; 2],
    area: Val<'b>,
) -> Vec<Val<'b>> {
    let per_pixel = SUBPIXELS as f32 / area;
    let weights = [[third[1] * per_pixel, third[0] * -per_pixel], [second[1] * -per_pixel, second[0] * per_pixel]];
    let slopes = |[start, second, third]: [Val<'b>; 3]| {
        [0, 1].map(|axis| (second - start).fma(weights[0][axis], (third - start) * weights[1][axis]))
    };
    let (scale, translate) =
        (fixed.f32(offset_of!(FixedData, scale) + 8), fixed.f32(offset_of!(FixedData, translate) + 8));
    let depths = corners.map(|corner| corner.z.fma(scale, translate));
    let depth_slopes = slopes(corners.map(|corner| corner.z)).map(|slope| slope * scale);
    let exponent = (depths[0].max(depths[1]).max(depths[2]).bits() & 0x7f80_0000).float_from_bits();
    let resolution = fixed.i32(offset_of!(FixedData, depth_is_float)).differs(0).select(exponent, 1.0);
    let steepest = depth_slopes[0].abs().max(depth_slopes[1].abs());
    let units = fixed.f32(offset_of!(FixedData, offset_units)) * resolution;
    let offset = steepest.fma(fixed.f32(offset_of!(FixedData, offset_factor)), units);

    let mut words = corners[0].point.map(|coordinate| coordinate.to_f32() * (1.0 / SUBPIXELS as f32)).to_vec();
    words.push(depths[0] + offset);
    words.extend(depth_slopes);
    words.push(corners[0].inverse_w);
    words.extend(slopes(corners.map(|corner| corner.inverse_w)));
    words.extend([0, 1].into_iter().flat_map(|index| weights[index].map(|slope| slope * corners[index + 1].inverse_w)));
    words
}
