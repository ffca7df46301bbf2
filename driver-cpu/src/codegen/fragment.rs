//! The fragment stage: tests, interpolation, the shader, blending and packing.
//!
//! The function takes a [`DrawData`], a [`TileCall`], and the address and size in bytes of a list of
//! [`Block`]s.

use std::mem::offset_of;

use smallvec::SmallVec;
use tepui_ir::{Access, Alu, Builder, Input, Interpolation, Module, Output, Type, Val, Vals};
use tepui_pipe::{Format, TargetBlend};

use super::blend::blend;
use super::block::{BlockPlace, lane_position};
use super::depth_stencil::Fragments;
use super::interpolate::Interpolator;
use super::pixel::{self, Rgba};
use super::record::Record;
use super::shader::Environment;
use super::{DepthStencilKey, SamplerKey, lane_index, repeat};
use crate::abi::{Block, DrawData, FixedData, TargetData, TileCall};
use crate::program::Stages;

#[derive(Clone, Copy, PartialEq)]
pub struct ColorKey {
    pub target: u8,
    pub format: Format,
    pub blend: TargetBlend,
}

#[derive(Clone, Default, PartialEq)]
pub struct FragmentKey {
    /// The targets that are written.
    pub colors: SmallVec<[ColorKey; 2]>,
    pub samplers: SmallVec<[Option<SamplerKey>; 2]>,
    pub depth_stencil: DepthStencilKey,
    pub samples: u32,
    pub clip_planes: u8,
    pub alpha_to_coverage: bool,
    pub counts_samples: bool,
}

pub fn build(stages: &Stages, key: &FragmentKey, lanes: usize) -> Module {
    let b = &Builder::new();
    let (draw, call, blocks, size) = (Record::param(b), Record::param(b), b.param(Type::I64), b.param(Type::I32));
    let stride = Block::stride(key.samples) * size_of::<Block>();
    let passed = repeat(b.i32(0), size, stride, &[b.i32(0)], |offset, passed| {
        let stage = Stage::new(stages, key, draw, call, Record::at(blocks, offset), lanes);
        [passed[0] + stage.run()].into_iter().collect()
    });
    if key.counts_samples {
        b.store(Access::host(4, 1).at(offset_of!(TileCall, passed)), call.base, lane_index(b) * 4, &passed);
    }
    b.finish(&[])
}

/// The work on one block.
struct Stage<'a, 'b> {
    b: &'b Builder,
    stages: &'a Stages,
    key: &'a FragmentKey,
    environment: Environment<'a, 'b>,
    fragments: Fragments<'b>,
    centres: [Val<'b>; 2],
    interpolator: Interpolator<'b>,
    /// For each sample, the lanes inside the primitive.
    covered: Vals<'b>,
}

/// A fragment shader's results.
struct Shaded<'a, 'b> {
    outputs: &'a [Output],
    results: Vals<'b>,
}

impl<'b> Shaded<'_, 'b> {
    fn output(&self, wanted: Output) -> Option<Val<'b>> {
        self.outputs.iter().position(|&each| each == wanted).map(|index| self.results[index])
    }

    fn color(&self, b: &'b Builder, target: u8, ty: Type) -> Rgba<'b> {
        [0, 1, 2, 3].map(|component| {
            let written =
                self.output(Output::Color { target, component }).or(self.output(Output::BroadcastColor(component)));
            written.map_or(b.constant(ty, ty.number((component / 3).into())), |value| value.bitcast(ty))
        })
    }
}

impl<'a, 'b> Stage<'a, 'b> {
    fn new(
        stages: &'a Stages,
        key: &'a FragmentKey,
        draw: Record<'b>,
        call: Record<'b>,
        block: Record<'b>,
        lanes: usize,
    ) -> Self {
        let b = draw.base.builder();
        let fixed = draw.follow(offset_of!(DrawData, fixed));
        let primitive =
            Record::at(call.address(offset_of!(TileCall, primitives)), block.i32(offset_of!(Block, primitive)));
        let [x, y] = [offset_of!(Block, x), offset_of!(Block, y)].map(|field| block.load(field, Type::I32, 1, 1)[0]);

        // Vectors take the block's place and mask from one broadcast word.
        let packed = block.i32(offset_of!(Block, x));
        let origin: [_; 2] = call.f32s(offset_of!(TileCall, origin));
        let centres = [0, 1].map(|axis| {
            let corner = packed.apply(Alu::PermuteBytes, 0x8080_8000 | axis as u32);
            corner.to_f32() + (origin[axis] + lane_position(b)[axis].to_f32())
        });
        let has_lane = |word: Val<'b>, first_bit: usize| {
            let bit = b.i32(1 << first_bit) << lane_index(b);
            (word & bit).equals(bit)
        };
        let sample_mask = |sample: usize| {
            let masked = (fixed.i32(offset_of!(FixedData, masked_samples)) >> sample as i32) & 1;
            has_lane(block.i32(size_of::<Block>() + sample / 2 * 4) & (masked - 1), sample % 2 * 16)
        };
        let covered = match key.samples {
            1 => [has_lane(packed, 16)].into_iter().collect(),
            samples => (0..samples as usize).map(sample_mask).collect(),
        };

        let interpolator = Interpolator::new(primitive, centres);
        let trips = call.base + offset_of!(TileCall, trips) as i32;
        let fragments = Fragments {
            place: BlockPlace { x, y, lanes },
            targets: call.part(offset_of!(TileCall, targets)),
            fixed,
            front_facing: interpolator.front_facing(),
        };
        let environment = Environment { draw, trips, samplers: &key.samplers, lanes, has_derivatives: true };
        Self { b, stages, key, environment, fragments, centres, interpolator, covered }
    }

    /// Returns how many samples passed in each lane.
    fn run(&self) -> Val<'b> {
        let tests = &self.key.depth_stencil;
        let writes_depth = self.stages.fragment.outputs.contains(&Output::Depth);
        let tests_late = writes_depth || self.stages.discards || self.key.alpha_to_coverage;
        let tests_early = tests.is_active() && !writes_depth && !(tests_late && tests.writes_stencil());
        let unclipped = self.unclipped();
        let alive = if tests_early { self.test(&unclipped, None, !tests_late) } else { unclipped };
        if self.key.colors.is_empty() && !tests_late {
            return count(&alive);
        }
        let finish = || {
            let shaded = self.shade();
            let mut alive = alive.clone();
            if tests_late {
                self.drop_samples(&shaded, &mut alive);
                alive = self.test(&alive, shaded.output(Output::Depth), true);
            }
            self.key.colors.iter().for_each(|color| self.write(color, &shaded, &alive));
            [count(&alive)].into_iter().collect()
        };
        let worthwhile = if tests_early { any_sample(&alive).any() } else { self.b.bool(true) };
        self.b.if_else(worthwhile, finish, || [self.b.i32(0)].into_iter().collect())[0]
    }

    /// The covered samples at which no clip distance is negative.
    fn unclipped(&self) -> Vals<'b> {
        let layout = &self.stages.layout;
        let clip = |(sample, &covered): (usize, &Val<'b>)| {
            let there = self.interpolator.at_sample(self.key.samples, sample);
            let planes = (0..8).filter(|plane| self.key.clip_planes >> plane & 1 != 0);
            let distances = planes.filter_map(|plane| layout.index(Output::ClipDistance(plane)));
            distances
                .fold(covered, |alive, index| alive & there.varying(there.weights(), layout, index, Type::F32).ge(0.0))
        };
        self.covered.iter().enumerate().map(clip).collect()
    }

    fn test(&self, alive: &[Val<'b>], depth: Option<Val<'b>>, commit: bool) -> Vals<'b> {
        let test = |(sample, &alive)| {
            let z = depth.unwrap_or_else(|| self.interpolator.at_sample(self.key.samples, sample).depth());
            self.key.depth_stencil.apply(&self.fragments, sample, alive, z, commit)
        };
        alive.iter().enumerate().map(test).collect()
    }

    fn shade(&self) -> Shaded<'a, 'b> {
        let (shader, layout, centre) = (&self.stages.fragment, &self.stages.layout, self.interpolator);
        let weights = centre.weights();
        let mut centroid_weights = (self.key.samples == 1).then_some(weights);
        let input = |(input, &param): (&Input, _)| match *input {
            Input::Varying { slot, interpolation } => {
                let weights = match interpolation {
                    Interpolation::Centroid => {
                        *centroid_weights.get_or_insert_with(|| centre.at_centroid(&self.covered).weights())
                    }
                    _ => weights,
                };
                centre.varying(
                    weights,
                    layout,
                    layout.index(Output::Varying(slot)).expect("the layout has every varying"),
                    shader.module.main().ty(param),
                )
            }
            Input::FragCoord(2) => centre.depth().saturate(),
            Input::FragCoord(3) => centre.inverse_w(),
            Input::FragCoord(axis) => self.centres[usize::from(axis)],
            Input::FrontFacing => self.fragments.front_facing,
            Input::PointCoord(axis) => weights[usize::from(axis)],
            _ => unreachable!("not a fragment shader's input"),
        };
        let inputs: Vals<'b> = shader.inputs.iter().zip(&shader.module.main().params).map(input).collect();
        Shaded { outputs: &shader.outputs, results: self.environment.run(&shader.module, &inputs) }
    }

    fn drop_samples(&self, shaded: &Shaded<'_, 'b>, alive: &mut [Val<'b>]) {
        for (sample, alive) in alive.iter_mut().enumerate() {
            if self.stages.discards {
                *alive = *alive & !shaded.results[shaded.outputs.len()];
            }
            if self.key.alpha_to_coverage {
                *alive =
                    *alive & shaded.color(self.b, 0, Type::F32)[3].gt((sample as f32 + 0.5) / self.key.samples as f32);
            }
        }
    }

    fn write(&self, key: &ColorKey, shaded: &Shaded<'_, 'b>, alive: &[Val<'b>]) {
        let Fragments { place, targets, fixed, .. } = self.fragments;
        let source = shaded.color(self.b, key.target, pixel::channel_type(key.format));
        for (sample, &alive) in alive.iter().enumerate() {
            let pixels =
                place.in_target(targets.part(usize::from(key.target) * size_of::<TargetData>()), key.format, sample);
            let old = pixels.load();
            let color = key.blend.functions.map_or(source, |functions| {
                let constant = fixed.f32s(offset_of!(FixedData, blend_constant));
                blend(key.format, functions, source, pixel::unpack(key.format, &old), constant)
            });
            pixels.merge(alive, &pixel::pack(key.format, color, key.blend.write_mask, &old), &old);
        }
    }
}

fn any_sample<'b>(samples: &[Val<'b>]) -> Val<'b> {
    samples.iter().fold(samples[0], |any, &sample| any | sample)
}

fn count<'b>(samples: &[Val<'b>]) -> Val<'b> {
    let b = samples[0].builder();
    samples.iter().fold(b.i32(0), |count, sample| count + sample.select(b.i32(1), 0))
}
