//! What the state adds before and after stages of any source.

use std::array::from_fn;

use tepui_arb::math::{dot, mix};
use tepui_arb::state::State;
use tepui_glsl::conventional::slot;
use tepui_ir::{Dimension, Input, Interpolation, Lookup, Op, Output, TextureOp, Type, Val, Vals};
use tepui_pipe::Compare;

use super::key::{AlphaKey, Coverage, Variant};
use super::numbers::Number;
use super::rectangle::Fill;
use super::writer::{Outputs, Writer};
use crate::core::fixed_function::{FogMode, location};
use crate::core::render_mode::Diversion;
use crate::core::render_mode::shaded::Shaded;
use crate::core::vertex_array::set_bits;

/// The size at which a smooth point is rasterised.
const POINT_SIZE: u16 = slot::FIRST_SPARE;
/// The factor by which a small multisampled point fades.
pub const POINT_FADE: u16 = slot::FIRST_SPARE + 1;

/// The first of the floats that a diversion records, past any slot of a program's.
pub const RECORD: u16 = 1 << 14;

/// For each vertex that goes to the rasteriser.
pub fn finish_vertex<'b>(writer: &'b Writer, key: &Variant, outputs: &mut Outputs<'b>) {
    if !key.unclamped_vertex_colors {
        outputs.update(|output| matches!(output, Output::Varying(..slot::FOG_COORD)), |_, value| value.saturate());
    }
    let has_clip_vertex = outputs.get(Output::Varying(slot::CLIP_VERTEX)).is_some();
    for plane in set_bits(key.clip_planes.into()) {
        let component =
            |i| if has_clip_vertex { Output::Varying(slot::CLIP_VERTEX + i) } else { Output::Position(i as u8) };
        let vertex = from_fn(|i| outputs.get(component(i as u16)).unwrap_or(writer.b.f32(0.0)));
        let equation = if has_clip_vertex || !key.projects_planes {
            State::ClipPlane(plane as u8).into()
        } else {
            Number::ProjectedPlane(plane as u8)
        };
        outputs.set(Output::ClipDistance(plane as u8), dot::<4>(writer.number(equation), vertex));
    }
    if key.edge_flags {
        outputs.set(Output::EdgeFlag, writer.component(location::EDGE_FLAG, 0));
    }
    if key.coverage == Some(Coverage::Point) {
        let [given, greatest] = writer.number(Number::SmoothPoints);
        let size = outputs.get(Output::PointSize).filter(|_| !key.overrides_point_size).unwrap_or(given);
        let widened = size.clamp(1.0, greatest) + 1.0;
        outputs.set(Output::PointSize, widened);
        outputs.set(Output::Varying(POINT_SIZE), widened);
    }
    for (index, (output, default)) in (0..).zip(Shaded::outputs().take(key.diversion.map_or(0, Diversion::floats))) {
        outputs.set(Output::Varying(RECORD + index), outputs.get(output).unwrap_or(writer.b.f32(default)));
    }
}

fn flat<'b>(writer: &'b Writer, slot: u16) -> Val<'b> {
    writer.input(Input::Varying { slot, interpolation: Interpolation::Flat }, Type::F32)
}

/// What a fragment stage gets when it asks for `input`.
pub fn fragment_input<'b>(writer: &'b Writer, key: &Variant, input: Input, ty: Type) -> Val<'b> {
    let Input::Varying { slot, mut interpolation } = input else { return writer.input(input, ty) };
    if let Some((Fill::Color, image)) = key.image.filter(|_| slot < slot::FRONT_COLORS[1]) {
        let component = texel(writer, image, Type::F32)[usize::from(slot)];
        return if key.clamps_image { component.saturate() } else { component };
    }
    if slot < slot::BACK_COLORS[0] {
        if key.flat_colors[usize::from(slot / 4)] {
            interpolation = Interpolation::Flat;
        }
        let side = |slot| writer.input(Input::Varying { slot, interpolation }, ty);
        let back = key.two_sided.then(|| side(slot + slot::BACK_COLORS[0]));
        return back.map_or(side(slot), |back| writer.input(Input::FrontFacing, Type::Bool).select(side(slot), back));
    }
    let unit = slot.checked_sub(slot::TEXTURE_COORDS).map(|offset| u32::from(offset / 4));
    match slot % 4 {
        _ if unit.is_none_or(|unit| key.replaced_coords.unbounded_shr(unit) & 1 == 0) => writer.input(input, ty),
        axis @ (0 | 1) => writer.input(Input::PointCoord(axis as u8), ty),
        component => writer.b.f32(f32::from(component - 2)),
    }
}

/// The texel of a rectangle's image that the fragment's centre lies in.
fn texel<'b>(writer: &'b Writer, slot: u8, ty: Type) -> Vals<'b> {
    let numbers: [_; 6] = writer.number(Number::Image);
    let [x, y] = [0, 1].map(|axis| {
        let offset = writer.input(Input::FragCoord(axis as u8), Type::F32) - numbers[axis];
        (offset * numbers[2 + axis]).clamp(0.0, numbers[4 + axis]).to_i32()
    });
    let op = TextureOp { lookup: Lookup::Fetch, dimension: Dimension::D2, array: false, shadow: false, offset: false };
    writer.b.inst(Op::Texture(op), &[writer.b.i32(slot.into()), x, y, writer.b.i32(0)], &[ty; 4])
}

fn color_component(output: Output) -> Option<u8> {
    match output {
        Output::Color { component, .. } | Output::BroadcastColor(component) | Output::SecondColor(component) => {
            Some(component)
        }
        _ => None,
    }
}

/// Fog, antialiasing and the alpha test: OpenGL 3.3, sections 3.11, 3.13 and 4.1.4.
pub fn finish_fragment<'b>(writer: &'b Writer, key: &Variant, outputs: &mut Outputs<'b>) {
    let discard = |condition| drop(writer.b.inst(Op::Discard, &[condition], &[]));
    if key.stipples != [false; 2] {
        discard(is_stippled_out(writer, key.stipples));
    }
    match key.image {
        Some((Fill::Depth | Fill::BareDepth, image)) if outputs.get(Output::Depth).is_none() => {
            outputs.set(Output::Depth, texel(writer, image, Type::F32)[0]);
        }
        Some((Fill::StencilBit, image)) => {
            let [.., bit] = writer.number::<7>(Number::Image);
            discard((texel(writer, image, Type::I32)[0] & bit.to_i32()).equals(0));
        }
        _ => {}
    }
    if key.clamps_outputs {
        outputs.update(|output| color_component(output).is_some(), |_, value| value.saturate());
    }
    if let Some(mode) = key.fog {
        let (color, clearness) = (writer.number::<3>(State::FogColor), clearness(writer, mode, key.has_signed_fog));
        let fogged =
            |output, value| color_component(output).map_or(value, |i| mix(color[usize::from(i)], value, clearness));
        outputs.update(|output| matches!(color_component(output), Some(0..3)), fogged);
    }
    let coverage = key.coverage.map(|kind| coverage(writer, kind));
    coverage.inspect(|coverage| discard(coverage.le(0.0)));
    for factor in coverage.into_iter().chain(key.fades.then(|| flat(writer, POINT_FADE))) {
        outputs.update(|output| color_component(output) == Some(3), |_, alpha| alpha * factor);
    }
    if let Some(test) = key.alpha_test {
        let alpha = outputs.get(Output::BroadcastColor(3)).or(outputs.get(Output::Color { target: 0, component: 3 }));
        discard(!passes(writer, test, alpha.filter(|alpha| alpha.ty() == Type::F32).unwrap_or(writer.b.f32(1.0))));
    }
}

fn is_stippled_out<'b>(writer: &'b Writer, faces: [bool; 2]) -> Val<'b> {
    let [x, y] = [0, 1].map(|axis| writer.input(Input::FragCoord(axis), Type::F32).to_i32());
    let first = writer.layout.borrow_mut().place(Number::Stipple, 32);
    let is_out = ((writer.uniform((y & 31) + first as i32, Type::I32) >> x) & 1).equals(0);
    match faces {
        [true, true] => is_out,
        [true, false] => is_out & writer.input(Input::FrontFacing, Type::Bool),
        [false, _] => is_out & !writer.input(Input::FrontFacing, Type::Bool),
    }
}

/// How much of a fragment's own colour the fog leaves.
fn clearness<'b>(writer: &'b Writer, mode: FogMode, is_signed: bool) -> Val<'b> {
    let given = writer.input(Input::Varying { slot: slot::FOG_COORD, interpolation: Interpolation::SMOOTH }, Type::F32);
    let [scale, bias] = writer.number(Number::Fog(mode));
    let scaled = if is_signed { given.abs() } else { given } * scale;
    match mode {
        FogMode::Linear => (scaled + bias).saturate(),
        FogMode::Exp if is_signed => scaled.exp2(),
        FogMode::Exp => scaled.exp2().min(1.0),
        FogMode::Exp2 => (-(scaled * scaled)).exp2(),
    }
}

/// The part of the pixel that a smooth point or line covers.
fn coverage<'b>(writer: &'b Writer, kind: Coverage) -> Val<'b> {
    match kind {
        Coverage::Line => writer.input(Input::LineCoverage, Type::F32),
        Coverage::Point => {
            // It falls over one pixel, to nothing at the circle inside the widened square.
            let offset = [0, 1].map(|axis| writer.input(Input::PointCoord(axis), Type::F32) - 0.5);
            ((0.5 - dot(offset, offset).sqrt()) * flat(writer, POINT_SIZE)).saturate()
        }
    }
}

fn passes<'b>(writer: &'b Writer, test: AlphaKey, alpha: Val<'b>) -> Val<'b> {
    let [a, b] = [alpha, writer.number::<1>(Number::AlphaReference)[0]].map(|value| match test {
        AlphaKey { clamps: true, rounds: true, .. } => (value.saturate() * 255.0).round_to_i32(),
        AlphaKey { clamps: true, .. } => value.saturate(),
        _ => value,
    });
    match test.compare {
        Compare::Never | Compare::Always => writer.b.bool(test.compare == Compare::Always),
        Compare::Less => a.lt(b),
        Compare::Equal => a.equals(b),
        Compare::LessEqual => a.le(b),
        Compare::Greater => a.gt(b),
        Compare::NotEqual => a.differs(b),
        Compare::GreaterEqual => a.ge(b),
    }
}
