//! Texture environments and the colour sum: OpenGL 3.3, sections 3.9.16 and 3.10.

use std::array::from_fn;

use tepui_arb::math::{self, Vec4, dot, mix, xyz};
use tepui_arb::state::State;
use tepui_glsl::SamplerDim;
use tepui_glsl::conventional::slot;
use tepui_ir::{Input, Interpolation, Output, Type, Val};

use crate::core::fixed_function::texturing::{Combiner, Function, Operand, Source};
use crate::core::stages::key::{FragmentKey, UnitKey, Variant, coords_slot};
use crate::core::stages::variant::fragment_input;
use crate::core::stages::writer::{Outputs, Writer};

/// A unit's texture is in slot `first_slot + unit`.
pub fn fragment<'b>(writer: &'b Writer, key: &FragmentKey, variant: &Variant, first_slot: usize) -> Outputs<'b> {
    let mut outputs = Outputs::default();
    if !key.has_color {
        return outputs;
    }
    let varying = |first: u16| -> Vec4<'b> {
        let input = |i| Input::Varying { slot: first + i as u16, interpolation: Interpolation::SMOOTH };
        from_fn(|i| fragment_input(writer, variant, input(i), Type::F32))
    };
    let color = |slot| clamped(varying(slot), key.clamps && variant.unclamped_vertex_colors);
    let sample = |(unit, key): (usize, &Option<UnitKey>)| {
        key.map(|key| sample(first_slot + unit, key, varying(coords_slot(unit))))
    };
    let texels: Vec<_> = key.units.iter().enumerate().map(sample).collect();
    let mut result = textured(writer, key, &texels, color(slot::FRONT_COLORS[0]));
    if key.sums_colors {
        let secondary = color(slot::FRONT_COLORS[1]);
        result = clamped(from_fn(|i| if i < 3 { result[i] + secondary[i] } else { result[i] }), key.clamps);
    }
    outputs.set_vector(Output::BroadcastColor, &result);
    outputs
}

fn clamped(color: Vec4<'_>, clamps: bool) -> Vec4<'_> {
    if clamps { color.map(Val::saturate) } else { color }
}

fn sample<'b>(slot: usize, key: UnitKey, coords: Vec4<'b>) -> Vec4<'b> {
    let (coords, reference) = if key.dim == SamplerDim::Cube {
        (xyz(coords), coords[3])
    } else {
        // Linking removes this where the vertex stage gives a constant 1.
        let projected = math::projected(coords);
        (projected, projected[2])
    };
    math::sample(slot, key.dim, coords, key.compares.then_some(reference), None)
}

fn textured<'b>(writer: &'b Writer, key: &FragmentKey, texels: &[Option<Vec4<'b>>], primary: Vec4<'b>) -> Vec4<'b> {
    // Programs count on signed and float texels reaching a combiner unclamped, as they do on other drivers.
    let has_wide_texels = key.units.iter().flatten().any(|unit| unit.is_wide);
    let apply = |previous: Vec4<'b>, unit: usize| {
        let source = |source| match source {
            Source::Texture => texels[unit],
            Source::TextureOf(other) => texels[usize::from(other)],
            Source::Constant => Some(writer.number(State::EnvColor { unit: unit as u8 })),
            Source::Primary => Some(primary),
            Source::Previous => Some(previous),
        };
        let [color, alpha] = key.units[unit]?.combiners;
        let mut result = combine(color, source, key.clamps)?;
        result[3] = combine(alpha, source, key.clamps)?[3];
        Some(clamped(result, has_wide_texels))
    };
    // A unit that reads a disabled one's texture passes its input on.
    (0..key.units.len()).fold(primary, |previous, unit| apply(previous, unit).unwrap_or(previous))
}

/// All four components; the optimiser drops those that the other combiner provides.
fn combine<'b>(combiner: Combiner, source: impl Fn(Source) -> Option<Vec4<'b>>, clamps: bool) -> Option<Vec4<'b>> {
    let [a, b, c] = combiner.arguments.map(|(from, operand)| {
        source(from).map(|value| match operand {
            Operand::Color => value,
            Operand::OneMinusColor => value.map(|part| 1.0 - part),
            Operand::Alpha => [value[3]; 4],
            Operand::OneMinusAlpha => [1.0 - value[3]; 4],
        })
    });
    let (a, b, c) = (a?, b?, c?);
    let signed = |value: Vec4<'b>| xyz(value).map(|part| part - 0.5);
    let result: Vec4<'b> = from_fn(|i| match combiner.function {
        Function::Replace => a[i],
        Function::Modulate => a[i] * b[i],
        Function::Add => a[i] + b[i],
        Function::AddSigned => a[i] + b[i] - 0.5,
        Function::Interpolate => mix(b[i], a[i], c[i]),
        Function::Subtract => a[i] - b[i],
        Function::Dot3Rgb | Function::Dot3Rgba | Function::Dot3RgbUnscaled | Function::Dot3RgbaUnscaled => {
            4.0 * dot(signed(a), signed(b))
        }
    });
    let stays_in_range = combiner.scale == 1
        && matches!(combiner.function, Function::Replace | Function::Modulate | Function::Interpolate);
    Some(clamped(result.map(|part| part * f32::from(combiner.scale)), clamps && !stays_in_range))
}
