//! Texturing, fog, antialiasing and the alpha test: OpenGL ES 1.1, sections 3.7 to 3.10 and 4.1.4.

use std::array::from_fn;

use tepui_ir::{Dimension, Input, Lookup, Op, Output, TextureOp, Type, Val};
use tepui_pipe::Compare;

use super::{Outputs, Varying, Vec4, Writer, dot};
use crate::core::fixed_function::FogMode;
use crate::core::fixed_function::key::{Coords, Key, PointStyle, UnitKey};
use crate::core::fixed_function::numbers::Number;
use crate::core::fixed_function::texturing::{Combiner, Function, Operand, Source};

pub fn outputs<'b>(writer: &'b Writer<'_>, key: &Key) -> Outputs<'b> {
    let discard = |condition| drop(writer.b.inst(Op::Discard, &[condition], &[]));
    let mut color = textured(writer, key, primary_color(writer, key));
    if let Some(mode) = key.fog {
        let [fog, [scale, bias, ..]] = writer.number(Number::Fog);
        let scaled = writer.varying(Varying::EyeDepth, 0, false).abs() * scale;
        let clearness = match mode {
            FogMode::Linear => (scaled + bias).saturate(),
            FogMode::Exp => scaled.exp2(),
            FogMode::Exp2 => (-(scaled * scaled)).exp2(),
        };
        color = from_fn(|i| if i < 3 { mix(fog[i], color[i], clearness) } else { color[3] });
    }
    if key.points.is_some_and(|points| points.fades) {
        color[3] = color[3] * writer.varying(Varying::Point, 1, true);
    }
    if let Some(coverage) = coverage(writer, key) {
        discard(coverage.le(0.0));
        color[3] = color[3] * coverage;
    }
    if key.alpha_test != Compare::Always {
        let [[reference, ..]] = writer.number(Number::AlphaReference);
        // Both are compared as fixed-point numbers.
        let [alpha, reference] = [color[3], reference].map(|value| (value.saturate() * 255.0).round_to_i32());
        discard(!compare(key.alpha_test, alpha, reference));
    }
    (0..).map(Output::BroadcastColor).zip(color).collect()
}

fn mix<'b>(from: Val<'b>, to: Val<'b>, part: Val<'b>) -> Val<'b> {
    from + (to - from) * part
}

fn compare<'b>(test: Compare, a: Val<'b>, b: Val<'b>) -> Val<'b> {
    match test {
        Compare::Never | Compare::Always => a.builder().bool(test == Compare::Always),
        Compare::Less => a.lt(b),
        Compare::Equal => a.equals(b),
        Compare::LessEqual => a.le(b),
        Compare::Greater => a.gt(b),
        Compare::NotEqual => a.differs(b),
        Compare::GreaterEqual => a.ge(b),
    }
}

fn primary_color<'b>(writer: &'b Writer<'_>, key: &Key) -> Vec4<'b> {
    let is_flat = key.is_flat || key.points.is_some();
    from_fn(|component| {
        let side = |face| writer.varying(Varying::Color(face), component, is_flat);
        match key.lighting {
            Some(lighting) if lighting.two_sided => {
                writer.input(Input::FrontFacing, Type::Bool).select(side(0), side(1))
            }
            _ => side(0),
        }
    })
}

fn point_coords<'b>(writer: &'b Writer<'_>) -> [Val<'b>; 2] {
    [0, 1].map(|axis| writer.input(Input::PointCoord(axis), Type::F32))
}

/// The part of the pixel that a smooth point or line covers.
fn coverage<'b>(writer: &'b Writer<'_>, key: &Key) -> Option<Val<'b>> {
    if key.smooth_lines {
        return Some(writer.input(Input::LineCoverage, Type::F32));
    }
    key.points.filter(|points| points.style == PointStyle::Smooth).map(|_| {
        // Coverage falls over one pixel, to nothing at the circle inside the widened square.
        let offset = point_coords(writer).map(|coordinate| coordinate - 0.5);
        ((0.5 - dot(offset, offset).sqrt()) * writer.varying(Varying::Point, 0, true)).saturate()
    })
}

fn sample<'b>(writer: &'b Writer<'_>, index: usize, unit: UnitKey) -> Vec4<'b> {
    let (dimension, axes) = if unit.is_cube { (Dimension::Cube, 3) } else { (Dimension::D2, 2) };
    let given = |component| match unit.coords {
        Coords::Sprite => point_coords(writer).get(component).copied().unwrap_or(writer.b.f32(0.0)),
        _ => writer.varying(Varying::TextureCoords(index), component, false),
    };
    let mut args = vec![writer.b.i32(index as i32)];
    args.extend((0..axes).map(|axis| if unit.is_projective { given(axis) * (1.0 / given(3)) } else { given(axis) }));
    args.extend(unit.has_bias.then(|| writer.number::<1>(Number::LodBias(index))[0][0]));
    let lookup = if unit.has_bias { Lookup::Bias } else { Lookup::Sample };
    let op = TextureOp { lookup, dimension, array: false, shadow: false, offset: false };
    let texel = writer.b.inst(Op::Texture(op), &args, &[Type::F32; 4]);
    from_fn(|component| texel[component])
}

fn textured<'b>(writer: &'b Writer<'_>, key: &Key, primary: Vec4<'b>) -> Vec4<'b> {
    let texels: Vec<_> =
        key.units.iter().enumerate().map(|(index, &unit)| Some(sample(writer, index, unit?))).collect();
    let apply = |previous: Vec4<'b>, index: usize| {
        let source = |source| match source {
            Source::Texture => texels[index],
            Source::TextureOf(other) => texels[usize::from(other)],
            Source::Constant => Some(writer.number::<1>(Number::EnvColor(index))[0]),
            Source::Primary => Some(primary),
            Source::Previous => Some(previous),
        };
        let [color, alpha] = key.units[index]?.combiners;
        let mut result = combine(color, source)?;
        let alpha = if color.function == Function::Dot3Rgba { Combiner { scale: alpha.scale, ..color } } else { alpha };
        result[3] = combine(alpha, source)?[3];
        Some(result)
    };
    // A unit that reads a disabled one's texture passes its input on.
    (0..key.units.len()).fold(primary, |previous, index| apply(previous, index).unwrap_or(previous))
}

/// All four components; the optimiser drops those that the other combiner provides.
fn combine<'b>(combiner: Combiner, source: impl Fn(Source) -> Option<Vec4<'b>>) -> Option<Vec4<'b>> {
    let [a, b, c] = combiner.arguments.map(|(from, operand)| {
        source(from).map(|value| match operand {
            Operand::Color => value,
            Operand::OneMinusColor => value.map(|part| 1.0 - part),
            Operand::Alpha => [value[3]; 4],
            Operand::OneMinusAlpha => [1.0 - value[3]; 4],
        })
    });
    let (a, b, c) = (a?, b?, c?);
    let signed = |value: Vec4<'b>| [0, 1, 2].map(|i| value[i] - 0.5);
    let result: Vec4<'b> = from_fn(|i| match combiner.function {
        Function::Replace => a[i],
        Function::Modulate => a[i] * b[i],
        Function::Add => a[i] + b[i],
        Function::AddSigned => a[i] + b[i] - 0.5,
        Function::Interpolate => mix(b[i], a[i], c[i]),
        Function::Subtract => a[i] - b[i],
        Function::Dot3Rgb | Function::Dot3Rgba => 4.0 * dot(signed(a), signed(b)),
    });
    let stays_in_range = combiner.scale == 1
        && matches!(combiner.function, Function::Replace | Function::Modulate | Function::Interpolate);
    Some(if stays_in_range { result } else { result.map(|part| (part * f32::from(combiner.scale)).saturate()) })
}
