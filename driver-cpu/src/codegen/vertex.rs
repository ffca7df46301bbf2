//! The vertex stage: fetch, the shader, and the viewport transform.
//!
//! The function takes a [`DrawData`], a [`VertexCall`] and a count, and fills whole vectors.

use std::mem::offset_of;

use smallvec::SmallVec;
use tepui_ir::{Alu, Builder, Input, Module, Output, Type, Val, Vals};
use tepui_pipe::format::Channel;
use tepui_pipe::{VertexConversion, VertexFormat, VertexType};

use super::pixel::{Rgba, extract, extract_signed, from_snorm, from_unorm, ones, unit_scale};
use super::record::{Record, load_lanes, store_lanes};
use super::shader::Environment;
use super::{SamplerKey, repeat};
use crate::abi::{AttributeData, DepthClip, DrawData, FixedData, GUARD_BAND, SUBPIXELS, Vertex, VertexCall};
use crate::layout::VaryingLayout;
use crate::program::Stages;

#[derive(Clone, Copy, PartialEq)]
pub enum AttributeKey {
    Constant,
    PerVertex(VertexFormat),
    PerInstance(VertexFormat),
}

#[derive(Clone, Default, PartialEq)]
pub struct VertexKey {
    /// For each of [`Stages::locations`].
    pub attributes: SmallVec<[AttributeKey; 4]>,
    pub samplers: SmallVec<[Option<SamplerKey>; 2]>,
    pub depth_clip: DepthClip,
}

pub fn build(stages: &Stages, key: &VertexKey, lanes: usize) -> Module {
    let b = &Builder::new();
    let (draw, call, count) = (Record::param(b), Record::param(b), b.param(Type::I32));
    let stop = call.address(offset_of!(VertexCall, stop));
    let environment = Environment { draw, stop, samplers: &key.samplers, lanes, has_derivatives: false };
    let instance = call.i32(offset_of!(VertexCall, instance));
    repeat(b.i32(0), count, lanes, &[], |first, _| {
        let id = load_lanes(call.address(offset_of!(VertexCall, ids)), first, lanes);
        let records = draw.follow(offset_of!(DrawData, attributes));
        let fetch = |(index, &key)| fetch(records.part(index * size_of::<AttributeData>()), key, id, instance);
        let attributes: Vec<Rgba<'_>> = key.attributes.iter().enumerate().map(fetch).collect();

        let shader = &stages.vertex;
        let input = |(input, &param): (&Input, _)| match *input {
            Input::Attribute { location, component } => {
                let index =
                    stages.locations.iter().position(|&each| each == location).expect("every location is listed");
                attributes[index][usize::from(component)].bitcast(shader.module.main().ty(param))
            }
            Input::VertexId => id,
            Input::InstanceId => instance,
            _ => unreachable!("not a vertex shader's input"),
        };
        let inputs: Vals<'_> = shader.inputs.iter().zip(&shader.module.main().params).map(input).collect();
        let results = environment.run(&shader.module, &inputs);
        let (vertices, stride) = (call.address(offset_of!(VertexCall, vertices)), 4 * stages.shaded_words());
        let store = |field, words: &[_]| store_lanes(vertices, first, stride, field, words);
        if stages.geometry.is_some() {
            store(0, &padded(b, results.iter().copied(), stages.shaded_words()));
        } else {
            let (position, others) = laid_out(b, &stages.layout, &shader.outputs, &results);
            store(size_of::<Vertex>(), &others);
            project(draw, key.depth_clip, position, store);
        }
        Vals::new()
    });
    b.finish(&[])
}

fn padded<'b>(b: &'b Builder, words: impl Iterator<Item = Val<'b>>, count: usize) -> Vals<'b> {
    words.chain(std::iter::repeat(b.i32(0))).take(count).collect()
}

/// The position among a shader's outputs, and the words that follow a [`Vertex`].
pub(super) fn laid_out<'b>(
    b: &'b Builder,
    layout: &VaryingLayout,
    outputs: &[Output],
    values: &[Val<'b>],
) -> (Rgba<'b>, Vals<'b>) {
    let output = |wanted| outputs.iter().position(|&each| each == wanted).map(|index| values[index]);
    let position = [0, 1, 2, 3].map(|component| output(Output::Position(component)).unwrap_or(b.f32(0.0)));
    let mut others: Vals<'_> = layout.outputs.iter().map(|each| each.and_then(output).unwrap_or(b.f32(0.0))).collect();
    others[layout.linear.clone()].iter_mut().for_each(|value| *value = value.bitcast(Type::F32) * position[3]);
    (position, others)
}

/// Stores the fields of a [`Vertex`].
pub(super) fn project<'b>(
    draw: Record<'b>,
    depth_clip: DepthClip,
    position: Rgba<'b>,
    store: impl Fn(usize, &[Val<'b>]),
) {
    let fixed = draw.follow(offset_of!(DrawData, fixed));
    let b = fixed.base.builder();
    let [x, y, z, w] = position;
    let inverse_w = 1.0 / w;
    let scale: [_; 2] = fixed.f32s(offset_of!(FixedData, scale));
    let translate: [_; 2] = fixed.f32s(offset_of!(FixedData, translate));
    let window = [0, 1].map(|axis| (position[axis] * inverse_w).fma(scale[axis], translate[axis]));
    let [least, greatest] = GUARD_BAND.map(|pixels| pixels * SUBPIXELS as f32);
    let guarded = window.map(|coordinate| (coordinate - (least + greatest) / 2.0).abs().le((greatest - least) / 2.0));
    let inside = guarded[0]
        & guarded[1]
        & match depth_clip {
            DepthClip::Symmetric => z.abs().le(w),
            DepthClip::Positive => z.ge(0.0) & z.le(w),
            DepthClip::None => w.gt(0.0),
        };
    let snapped = window.map(Val::round_to_i32);
    let mark_outside = || {
        store(offset_of!(Vertex, clip), &position);
        let clipped = if depth_clip == DepthClip::None { &[x, y][..] } else { &[x, y, z] };
        let beyond = clipped.iter().flat_map(|coordinate| [coordinate.lt(-w), coordinate.gt(w)]);
        let sides =
            beyond.enumerate().fold(b.i32(0), |sides, (side, beyond)| sides | beyond.select(b.i32(1 << side), 0));
        [inside.select(snapped[0], Vertex::OUTSIDE), inside.select(snapped[1], sides)].into_iter().collect()
    };
    let place = b.if_else((!inside).any(), mark_outside, || snapped.into_iter().collect());
    store(0, &[place[0], place[1], z * inverse_w, inverse_w]);
}

fn fetch<'b>(data: Record<'b>, key: AttributeKey, vertex: Val<'b>, instance: Val<'b>) -> Rgba<'b> {
    let (format, element) = match key {
        AttributeKey::Constant => return data.i32s(offset_of!(AttributeData, constant)),
        AttributeKey::PerVertex(format) => (format, vertex),
        AttributeKey::PerInstance(format) => {
            (format, instance.apply(Alu::UDiv, data.i32(offset_of!(AttributeData, divisor))))
        }
    };
    let element = (element - data.i32(offset_of!(AttributeData, first)))
        .apply(Alu::UMin, data.i32(offset_of!(AttributeData, span)));
    let record = Record::at(
        data.address(offset_of!(AttributeData, base)),
        element * data.i32(offset_of!(AttributeData, stride)),
    );
    // Buffers are padded, so a wider read, which is faster, does no harm.
    let ty = if format.kind == VertexType::F32 { Type::F32 } else { Type::I32 };
    let words = match format.kind {
        VertexType::F64 => {
            (0..format.components.into()).map(|i: usize| narrowed(&record.load(8 * i, ty, 4, 2))).collect()
        }
        _ => record.load(0, ty, 4, format.bytes().div_ceil(4).next_power_of_two()),
    };
    let one = if format.conversion == VertexConversion::Integer { 1 } else { 1f32.to_bits() };
    [0, 1, 2, 3].map(|component| match component {
        0 | 2 if format.is_bgra => convert(format, &words, 2 - component),
        _ if component < format.components => convert(format, &words, component),
        3 => vertex.like(one),
        _ => vertex.like(0),
    })
}

/// The float for a double's two words.
fn narrowed<'b>(words: &[Val<'b>]) -> Val<'b> {
    let [low, high] = [0, 1].map(|half| words[half].convert(Alu::UResize, Type::I64));
    (low | high << 32).bitcast(Type::F64).convert(Alu::FResize, Type::F32)
}

fn convert<'b>(format: VertexFormat, words: &[Val<'b>], component: u8) -> Val<'b> {
    use VertexType::*;
    if matches!(format.kind, F32 | F64) {
        return words[usize::from(component)];
    }
    let channel = match format.kind {
        I2_10_10_10 | U2_10_10_10 => Channel { shift: 10 * component, bits: if component == 3 { 2 } else { 10 } },
        _ => {
            let bits = (8 * format.bytes()) as u8 / format.components;
            Channel { shift: bits * component, bits }
        }
    };
    let signed = matches!(format.kind, I8 | I16 | I32 | I2_10_10_10);
    let integer = || if signed { extract_signed(words, channel) } else { extract(words, channel) };
    match (format.kind, format.conversion) {
        (F16, _) => integer().unpack_half(),
        (Fixed, _) => integer().to_f32() * (1.0 / 65536.0),
        (_, VertexConversion::Integer) => integer(),
        (U32, VertexConversion::Float) => integer().convert(Alu::UToF, Type::F32),
        (U32, VertexConversion::Normalized) => integer().convert(Alu::UToF, Type::F32) * unit_scale(u32::MAX),
        (_, VertexConversion::Float) => integer().to_f32(),
        (_, VertexConversion::Normalized) if signed => from_snorm(integer(), channel.bits),
        (_, VertexConversion::Normalized) => from_unorm(integer(), ones(channel.bits)),
    }
}
