//! The fragment stage: tests, interpolation, the shader, blending and packing.
//!
//! The function takes a [`DrawData`], a [`TileCall`], and the address and size in bytes of a list of
//! [`Block`]s. A first loop tests the blocks and lists those that survive, and a second shades them.
//! Neither has a branch that depends on the tests. A draw with nothing to shade may take strips instead.

mod blend;
mod depth_stencil;
mod interpolate;
mod listed;
mod shade;
mod strips;

use std::mem::offset_of;

pub use depth_stencil::DepthStencilKey;
use smallvec::SmallVec;
use tepui_ir::{Access, Builder, Input, Module, Output, Type, Val, Vals};
use tepui_pipe::{Format, TargetBlend};

use self::listed::Listed;
use self::shade::{Shaded, Shading};
use super::record::Record;
use super::{SamplerKey, lane_index, pixel, repeat};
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
    pub alpha_to_one: bool,
    pub single_sample: bool,
    pub counts_samples: bool,
    pub clamps_depth: bool,
}

impl FragmentKey {
    /// Then a call draws only [`TileCall::sample`].
    pub fn is_per_sample(&self, stages: &Stages) -> bool {
        stages.reads_samples && self.raster_samples() > 1
    }

    /// Then a call is given [`crate::abi::Strip`]s.
    pub fn takes_strips(&self, stages: &Stages) -> bool {
        self.colors.is_empty() && self.samples == 1 && !self.tests_late(stages)
    }

    /// Whether the shader has a say in which samples pass, or sees those that do not.
    fn tests_late(&self, stages: &Stages) -> bool {
        let reads_coverage = self.samples > 1 && stages.fragment.inputs.contains(&Input::SampleMask);
        stages.discards || self.alpha_to_coverage || stages.writes_depth || reads_coverage
    }

    /// The samples that lie in different places.
    fn raster_samples(&self) -> u32 {
        if self.single_sample { 1 } else { self.samples }
    }
}

/// What every part of the stage is built from.
#[derive(Clone, Copy)]
struct Stage<'a, 'b> {
    stages: &'a Stages,
    key: &'a FragmentKey,
    lanes: usize,
    draw: Record<'b>,
    call: Record<'b>,
}

/// The address and the size in bytes of some blocks.
type List<'b> = (Val<'b>, Val<'b>);

pub fn build(stages: &Stages, key: &FragmentKey, lanes: usize) -> Module {
    let b = &Builder::new();
    let stage = Stage::from_params(b, stages, key, lanes);
    let (mut list, mut passed) = ((b.param(Type::I64), b.param(Type::I32)), b.i32(0));
    let (tests, late) = (&key.depth_stencil, stage.tests_late());
    let shades = late || !key.colors.is_empty();
    let culls = tests.is_active() && !stages.writes_depth && (!late || tests.failures_are_final());
    if key.takes_strips(stages) {
        passed = stage.test_strips(list);
    } else if culls || !shades {
        (list, passed) = stage.test_blocks(list, shades);
    }
    if shades {
        passed = b.if_else(
            list.1.gt(0),
            || [stage.shade_blocks(list)].into_iter().collect(),
            || [b.i32(0)].into_iter().collect(),
        )[0];
    }
    if key.counts_samples {
        b.store(Access::host(4, 1).at(offset_of!(TileCall, passed)), stage.call.base, lane_index(b) * 4, &[passed]);
    }
    b.finish(&[])
}

impl<'a, 'b> Stage<'a, 'b> {
    fn from_params(b: &'b Builder, stages: &'a Stages, key: &'a FragmentKey, lanes: usize) -> Self {
        Self { stages, key, lanes, draw: Record::param(b), call: Record::param(b) }
    }

    fn b(self) -> &'b Builder {
        self.draw.base.builder()
    }

    fn fixed(self) -> Record<'b> {
        self.draw.follow(offset_of!(DrawData, fixed))
    }

    fn stride(self) -> usize {
        Block::stride(self.key.samples) * size_of::<Block>()
    }

    fn tests_late(self) -> bool {
        self.key.tests_late(self.stages)
    }

    /// Returns the blocks that survive, if they are to be `listed`, and how many samples passed in
    /// each lane. Ahead of late tests, it writes nothing and only drops whole blocks.
    fn test_blocks(self, (blocks, size): List<'b>, listed: bool) -> (List<'b>, Val<'b>) {
        let (b, late) = (self.b(), self.tests_late());
        let survivors = self.call.address(offset_of!(TileCall, survivors));
        let results = repeat(b.i32(0), size, self.stride(), &[b.i32(0), b.i32(0)], |offset, carried| {
            let (block, mut end) = (Listed::new(self, blocks, offset), carried[0]);
            let alive = block.test(&block.unclipped(), None, !late);
            if listed {
                block.copy_to(survivors, end, if late { &block.covered } else { &alive });
                let any = alive.iter().fold(alive[0], |any, &sample| any | sample).any();
                end = any.select(end + self.stride() as i32, end);
            }
            [end, carried[1] + count(&alive)].into_iter().collect()
        });
        ((survivors, results[0]), results[1])
    }

    /// Returns how many samples passed in each lane.
    fn shade_blocks(self, (blocks, size): List<'b>) -> Val<'b> {
        let (b, stride, shading) = (self.b(), self.stride() as i32, Shading::new(self.stages, self.key, self.lanes));
        let passed = repeat(b.i32(0), size, shading.blocks * self.stride(), &[b.i32(0)], |first, passed| {
            // At the end of the list, the last block stands in for any that are missing.
            let wanted: Vals<'b> = (0..shading.blocks as i32).map(|index| first + index * stride).collect();
            let offsets: Vals<'b> =
                [first].into_iter().chain(wanted[1..].iter().map(|offset| offset.min(size - stride))).collect();
            let mut passed = passed[0];
            for ((shaded, offset), wanted) in shading.run(self, blocks, &offsets).into_iter().zip(offsets).zip(wanted) {
                let mut block = Listed::new(self, blocks, offset);
                block.keep_if(offset.equals(wanted));
                passed = passed + count(&self.finish(&block, &shaded));
            }
            [passed].into_iter().collect()
        });
        passed[0]
    }

    /// Returns the samples that were written.
    fn finish(self, block: &Listed<'a, 'b>, shaded: &Shaded<'a, 'b>) -> Vals<'b> {
        let tested = self.key.depth_stencil.is_active() && !self.tests_late();
        let mut alive = if tested { block.covered.clone() } else { block.unclipped() };
        if self.tests_late() {
            for (sample, alive) in alive.iter_mut().enumerate() {
                *alive = shaded.discarded().map_or(*alive, |discarded| *alive & !discarded);
                if self.key.alpha_to_coverage {
                    *alive = *alive
                        & shaded.color(self.b(), 0, Type::F32)[3].gt((sample as f32 + 0.5) / self.key.samples as f32);
                }
            }
            alive = block.test(&alive, shaded.output(Output::Depth), true);
        }
        self.key.colors.iter().for_each(|color| self.write(color, block, shaded, &alive));
        alive
    }

    fn write(self, key: &ColorKey, block: &Listed<'a, 'b>, shaded: &Shaded<'a, 'b>, alive: &[Val<'b>]) {
        let target = self.call.part(offset_of!(TileCall, targets) + usize::from(key.target) * size_of::<TargetData>());
        let (mut source, mut second) =
            (shaded.color(self.b(), key.target, pixel::channel_type(key.format)), shaded.second_color(self.b()));
        if self.key.alpha_to_one && !key.format.is_integer() {
            [source[3], second[3]] = [self.b().f32(1.0); 2];
        }
        let combined = |old: &[Val<'b>]| {
            let color = key.blend.functions.map_or(source, |functions| {
                let constant = self.fixed().f32s(offset_of!(FixedData, blend_constant));
                blend::blend(key.format, functions, [source, second], pixel::unpack(key.format, old), constant)
            });
            let mut new = pixel::pack(key.format, color, key.blend.write_mask, old);
            if let Some(op) = key.blend.logic_op {
                blend::combine_bits(key.format, op, key.blend.write_mask, &mut new, old);
            }
            new
        };
        let planes: Vec<_> = (0..alive.len()).map(|sample| block.place.in_target(target, key.format, sample)).collect();
        let (first, others) = (planes[0].load(), &planes[1..]);
        let new = combined(&first);
        planes[0].merge(alive[0], &new, &first);
        if key.blend.functions.is_none() || others.is_empty() {
            return others.iter().zip(&alive[1..]).for_each(|(pixels, &alive)| {
                let old = pixels.load();
                pixels.merge(alive, &combined(&old), &old);
            });
        }
        // Away from edges a pixel's samples are alike, and one blend serves them all.
        let olds: Vec<_> = others.iter().map(|pixels| pixels.load()).collect();
        let differences = olds.iter().flat_map(|old| old.iter().zip(&first).map(|(&word, &first)| word ^ first));
        let differs = differences.reduce(|a, b| a | b).expect("a pixel has words").differs(0).any();
        let news = self.b().if_else(
            differs,
            || olds.iter().flat_map(|old| combined(old)).collect(),
            || new.repeat(others.len()).into(),
        );
        for (((pixels, &alive), new), old) in others.iter().zip(&alive[1..]).zip(news.chunks(new.len())).zip(&olds) {
            pixels.merge(alive, new, old);
        }
    }
}

fn count<'b>(samples: &[Val<'b>]) -> Val<'b> {
    let b = samples[0].builder();
    samples.iter().fold(b.i32(0), |count, sample| count + sample.select(b.i32(1), 0))
}
