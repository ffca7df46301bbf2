//! The accumulation buffer's operations, as one small program and blending.

use std::array::from_fn;

use tepui_ir::{Access, Builder, Dimension, Input, Lookup, Op, Output, Shader, Stage, TextureOp, Type, Val};
use tepui_pipe::{
    self as pipe, BlendFactor, BlendFunction, BlendOp, Changed, Draw, DrawState, Framebuffer, ProgramDesc, ProgramRef,
    SampledTexture, Swizzle, TargetBlend, Topology, Viewport,
};

use super::Context;
use super::sampler::SamplerState;
use crate::error::Result;

/// Each pixel becomes `source` times `scale`, plus `bias`, plus itself times `kept`.
pub struct Accumulation<'a> {
    pub source: Option<&'a pipe::TextureRef>,
    pub scale: f32,
    pub bias: f32,
    pub kept: f32,
}

fn shader<'b>(
    b: &'b Builder,
    stage: Stage,
    inputs: Vec<Input>,
    output: fn(u8) -> Output,
    results: [Val<'b>; 4],
) -> Shader {
    Shader { stage, inputs, outputs: (0..4).map(output).collect(), module: b.finish(&results) }
}

fn program(device: &dyn pipe::Device) -> pipe::Result<ProgramRef> {
    let b = &Builder::new();
    let id = b.param(Type::I32);
    let [x, y] = [1, 2].map(|bit| (id & bit).equals(0).select(b.f32(-1.0), 1.0));
    let vertex = shader(b, Stage::Vertex, vec![Input::VertexId], Output::Position, [x, y, b.f32(0.0), b.f32(1.0)]);

    let b = &Builder::new();
    let ([x, y], zero) = (from_fn(|_| b.param(Type::F32)), b.i32(0));
    let fetch =
        TextureOp { lookup: Lookup::Fetch, dimension: Dimension::D2, array: false, shadow: false, offset: false };
    let texel = b.inst(Op::Texture(fetch), &[zero, x.to_i32(), y.to_i32(), zero], &[Type::F32; 4]);
    let numbers = b.load(Access::uniform(2), Type::F32, zero, zero);
    let (inputs, color) =
        (vec![Input::FragCoord(0), Input::FragCoord(1)], from_fn(|i| texel[i] * numbers[0] + numbers[1]));
    let fragment = shader(b, Stage::Fragment, inputs, Output::BroadcastColor, color);
    device.create_program(ProgramDesc { vertex, geometry: None, fragment, captures: vec![], capture_strides: vec![] })
}

impl Context {
    /// It obeys the scissor box, and a write mask for each of the framebuffer's colour images.
    pub fn accumulate(&mut self, framebuffer: Framebuffer, masks: &[u8], what: &Accumulation) -> Result {
        let program = match &self.accumulator {
            Some(program) => program,
            None => self.accumulator.insert(program(&*self.gpu.device)?),
        };
        let sampled = |texture: &pipe::TextureRef| SampledTexture {
            texture: texture.clone(),
            first_level: 0,
            last_level: 0,
            swizzle: Swizzle::IDENTITY,
            decode_srgb: false,
            sampler: SamplerState::default().to_pipe(false),
        };
        let mut state = DrawState {
            program: Some(program.clone()),
            uniforms: vec![what.scale.to_bits(), what.bias.to_bits()],
            textures: vec![what.source.map(sampled)],
            viewport: Viewport {
                width: framebuffer.width as f32,
                height: framebuffer.height as f32,
                ..Viewport::default()
            },
            scissor: self.fixed.pipe_scissor(),
            framebuffer,
            ..DrawState::default()
        };
        let function = BlendFunction { op: BlendOp::Add, source: BlendFactor::One, target: BlendFactor::ConstantColor };
        for (target, &write_mask) in state.blend.targets.iter_mut().zip(masks) {
            *target =
                TargetBlend { logic_op: None, functions: (what.kept != 0.0).then_some([function; 2]), write_mask };
        }
        (state.blend.constant, self.derived.changed) = ([what.kept; 4], Changed::all());
        let draw = Draw { topology: Topology::TriangleStrip, indices: None, base_vertex: 0, count: 4, instances: 1 };
        Ok(self.gpu.pipe.draw(&state, Changed::all(), &draw)?)
    }
}
