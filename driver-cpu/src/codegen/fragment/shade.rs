//! The part of the fragment stage that touches no target: interpolation and the shader.

use std::mem::offset_of;

use tepui_ir::{Builder, Input, Interpolation, Module, Output, Place, Type, Val, Vals};

use super::listed::Listed;
use super::{FragmentKey, Stage};
use crate::abi::{DrawData, FixedData, TileCall};
use crate::codegen::block::lane_position;
use crate::codegen::pixel::Rgba;
use crate::codegen::shader::Environment;
use crate::program::Stages;

/// A longer shader has enough independent work of its own, and no registers to spare.
const MAX_INTERLEAVED: usize = 1000;
/// A lookup is one long chain of instructions, and a short shader has nothing else to do meanwhile.
const MAX_TRIPLED: usize = 600;

/// A function of the stage's two records, a list of blocks, and an offset for each block that it shades.
pub struct Shading {
    module: Module,
    pub blocks: usize,
}

impl Shading {
    pub fn new(stages: &Stages, key: &FragmentKey, lanes: usize) -> Self {
        let b = &Builder::new();
        let stage = Stage::from_params(b, stages, key, lanes);
        let block = Listed::new(stage, b.param(Type::I64), b.param(Type::I32));
        let mut module = b.finish(&shade(stage, &block));
        tepui_opt::tidy(&mut module);

        let blocks = match module.main().body.size() {
            ..=MAX_TRIPLED if !key.samplers.is_empty() && lanes > 8 => 3,
            ..=MAX_INTERLEAVED => 2,
            _ => return Self { module, blocks: 1 },
        };
        Self { module: tepui_opt::interleave(&module, 3, blocks), blocks }
    }

    pub(super) fn run<'a, 'b>(
        &self,
        stage: Stage<'a, 'b>,
        blocks: Val<'b>,
        offsets: &[Val<'b>],
    ) -> Vec<Shaded<'a, 'b>> {
        let args = [&[stage.draw.base, stage.call.base, blocks], offsets].concat();
        let results = stage.b().splice(&self.module, &args, |_, _, _| None);
        let each = results.len() / self.blocks;
        (0..self.blocks)
            .map(|block| Shaded {
                outputs: &stage.stages.fragment.outputs,
                results: results[block * each..][..each].into(),
            })
            .collect()
    }
}

fn shade<'b>(Stage { stages, key, lanes, draw, call }: Stage<'_, 'b>, block: &Listed<'_, 'b>) -> Vals<'b> {
    let (shader, layout, centre) = (&stages.fragment, &stages.layout, block.interpolator);
    let weights = centre.weights(stages.perspective);
    let (is_per_sample, shift) = (key.is_per_sample(stages), call.f32s(offset_of!(TileCall, sample_offset)));
    let at_sample = if is_per_sample { centre.shifted(shift) } else { centre };
    let at_centroid =
        if is_per_sample || key.raster_samples() == 1 { at_sample } else { centre.at_centroid(&block.covered) };
    let places = [centre, at_centroid, at_sample].map(|there| (there, there.weights(stages.perspective)));
    let input = |(input, &param): (&Input, _)| match *input {
        Input::Varying { slot, interpolation } => {
            let index = layout.find(slot, interpolation);
            let value =
                |place: Place| centre.varying(places[place as usize].1, layout, index, shader.module.main().ty(param));
            match interpolation {
                Interpolation::Linear(place) => value(place) * places[place as usize].0.inverse_w(),
                Interpolation::Perspective(place) => value(place),
                Interpolation::Flat => value(Place::Center),
            }
        }
        Input::PrimitiveId => {
            centre.varying(weights, layout, layout.primitive_id.expect("the layout has it"), Type::I32)
        }
        Input::SampleMask => {
            let bit = |(sample, covered): (usize, &Val<'b>)| covered.select(draw.base.builder().i32(1 << sample), 0);
            block.covered.iter().enumerate().map(bit).reduce(|a, b| a | b).expect("there is a sample")
        }
        Input::FragCoord(2) => at_sample.depth().saturate(),
        Input::FragCoord(3) => at_sample.inverse_w(),
        Input::FragCoord(axis) if is_per_sample => block.centres[usize::from(axis)] + shift[usize::from(axis)],
        Input::FragCoord(axis) => block.centres[usize::from(axis)],
        Input::FrontFacing => centre.front_facing(),
        Input::LineCoverage => {
            centre.line_coverage(draw.follow(offset_of!(DrawData, fixed)).f32(offset_of!(FixedData, line_width)))
        }
        Input::PointCoord(axis) => weights[usize::from(axis)],
        _ => unreachable!("not a fragment shader's input"),
    };
    let mut inputs: Vals<'b> = shader.inputs.iter().zip(&shader.module.main().params).map(input).collect();
    inputs.push(is_idle(&block.covered));
    let stop = call.address(offset_of!(TileCall, stop));
    Environment { draw, stop, samplers: &key.samplers, lanes, has_derivatives: true }.run(&shader.module, &inputs)
}

/// The lanes of quads with no sample covered, which not even a derivative needs.
fn is_idle<'b>(covered: &[Val<'b>]) -> Val<'b> {
    let b = covered[0].builder();
    let own = covered.iter().fold(covered[0], |any, &sample| any | sample).select(b.i32(1), 0);
    let row = own | own.permute_row(lane_position(b)[0] ^ 1);
    (row | row.swap_rows()).equals(0)
}

/// A fragment shader's results.
pub struct Shaded<'a, 'b> {
    outputs: &'a [Output],
    results: Vals<'b>,
}

impl<'b> Shaded<'_, 'b> {
    pub fn output(&self, wanted: Output) -> Option<Val<'b>> {
        self.outputs.iter().position(|&each| each == wanted).map(|index| self.results[index])
    }

    pub fn discarded(&self) -> Option<Val<'b>> {
        self.results.get(self.outputs.len()).copied()
    }

    pub fn second_color(&self, b: &'b Builder) -> Rgba<'b> {
        [0, 1, 2, 3].map(|component| {
            self.output(Output::SecondColor(component)).map_or(b.f32(0.0), |value| value.bitcast(Type::F32))
        })
    }

    pub fn color(&self, b: &'b Builder, target: u8, ty: Type) -> Rgba<'b> {
        [0, 1, 2, 3].map(|component| {
            let written =
                self.output(Output::Color { target, component }).or(self.output(Output::BroadcastColor(component)));
            written.map_or(b.constant(ty, ty.number((component / 3).into())), |value| value.bitcast(ty))
        })
    }
}
