//! The geometry stage: the shader, with one run in each lane, and the viewport transform of what it emits.
//!
//! The function takes a [`crate::abi::DrawData`], a [`GeometryCall`] and a count, and fills whole vectors.

use std::mem::offset_of;

use tepui_ir::{Access, Builder, GeometryShader, Input, Module, Op, Type, Val, Vals};

use super::record::{Record, load_lanes, store_lanes};
use super::shader::Environment;
use super::vertex::{VertexKey, laid_out, project};
use super::{lane_index, repeat};
use crate::abi::{GeometryCall, STREAMS, Vertex};
use crate::program::Stages;

pub fn build(stages: &Stages, key: &VertexKey, lanes: usize) -> Module {
    let GeometryShader { shader, max_vertices, .. } = stages.geometry.as_ref().expect("there is a geometry shader");
    let b = &Builder::new();
    let (draw, call, count) = (Record::param(b), Record::param(b), b.param(Type::I32));
    let stop = call.address(offset_of!(GeometryCall, stop));
    let environment = Environment { draw, stop, samplers: &key.samplers, lanes, has_derivatives: false };
    let (zero, stride) = (b.i32(0), 4 * stages.layout.vertex_words() as i32);
    // The vertices so far, and what the next vertex of each stream is to be marked with.
    let (emitted, marks) = (b.variable(Type::I32, 1), b.variable(Type::I32, STREAMS as u32));
    let end_strip = |stream: u8| b.set(marks, b.i32(stream.into()), b.i32(stream.into()));
    repeat(zero, count, lanes, &[], |first, _| {
        let each_lane = |field| load_lanes(call.address(field), first, lanes);
        let input = |(input, &param): (&Input, _)| match (*input, shader.module.main().ty(param)) {
            (Input::Corner { corner, output }, ty) => {
                let offset = each_lane(offset_of!(GeometryCall, corners) + 8 * usize::from(corner));
                let vertex = Record::at(call.address(offset_of!(GeometryCall, inputs)), offset);
                let index = stages.vertex.outputs.iter().position(|&each| each == output);
                index.map_or(b.constant(ty, 0), |index| {
                    vertex.load(index / 4 * 16, Type::I32, 4, 4)[index % 4].bitcast(ty)
                })
            }
            (Input::PrimitiveId, _) => each_lane(offset_of!(GeometryCall, primitive_ids)),
            (Input::InvocationId, _) => each_lane(offset_of!(GeometryCall, invocation_ids)),
            _ => unreachable!("not a geometry shader's input"),
        };
        let inputs: Vals<'_> = shader.inputs.iter().zip(&shader.module.main().params).map(input).collect();
        b.set(emitted, zero, zero);
        (0..STREAMS as u8).for_each(end_strip);

        let emit = |stream: u8, outputs: &[_]| {
            let (number, mark) = (b.get(emitted, zero), b.get(marks, b.i32(stream.into())));
            let fits = number.lt(*max_vertices as i32);
            b.if_then(fits, || {
                let offset = ((first + lane_index(b)) * *max_vertices as i32 + number) * stride;
                let store = |field: usize, words: &[_]| {
                    for (index, four) in words.chunks(4).enumerate() {
                        let four: Vals<'_> = four.iter().map(|&word| Val::bits(word)).collect();
                        b.store(
                            Access::host(4, 4).at(field + 16 * index),
                            call.address(offset_of!(GeometryCall, vertices)),
                            offset,
                            &four,
                        );
                    }
                };
                let (position, mut others) = laid_out(b, &stages.layout, &shader.outputs, outputs);
                *others.last_mut().expect("the layout has room for the mark") = mark;
                store(size_of::<Vertex>(), &others);
                project(draw, key.depth_clip, position, store);
            });
            b.set(emitted, zero, fits.select(number + 1, number));
            b.set(marks, b.i32(stream.into()), mark + STREAMS as i32);
        };
        environment.run_with(&shader.module, &inputs, |op, args| match op {
            Op::Emit(stream) => emit(stream, args),
            Op::EndStrip(stream) => end_strip(stream),
            _ => unreachable!("only those two are left to the stage"),
        });
        store_lanes(call.address(offset_of!(GeometryCall, counts)), first, 4, 0, &[b.get(emitted, zero)]);
        Vals::new()
    });
    b.finish(&[])
}
