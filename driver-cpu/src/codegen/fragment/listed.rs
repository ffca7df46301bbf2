//! One entry of a list of blocks: where its pixels are, and which samples its primitive covers.

use std::mem::offset_of;

use tepui_ir::{Access, Alu, Output, Type, Val, Vals};

use super::Stage;
use super::depth_stencil::Fragments;
use super::interpolate::Interpolator;
use crate::abi::{Block, FixedData, TileCall};
use crate::codegen::block::{BlockPlace, Shape, lane_position};
use crate::codegen::lane_index;
use crate::codegen::record::Record;

pub struct Listed<'a, 'b> {
    stage: Stage<'a, 'b>,
    entry: Record<'b>,
    pub place: BlockPlace<'b>,
    pub centres: [Val<'b>; 2],
    pub interpolator: Interpolator<'b>,
    /// For each sample, the lanes inside the primitive.
    pub covered: Vals<'b>,
}

impl<'a, 'b> Listed<'a, 'b> {
    pub(super) fn new(stage: Stage<'a, 'b>, blocks: Val<'b>, offset: Val<'b>) -> Self {
        let (entry, shape) = (Record::at(blocks, offset), Shape::Block { lanes: stage.lanes });
        Self::shaped(stage, entry, shape, lane_position(stage.b()))
    }

    /// The first row of a strip, with the lanes that are within its primitive's bounds.
    pub(super) fn row(stage: Stage<'a, 'b>, entry: Record<'b>) -> Self {
        Self::shaped(stage, entry, Shape::Row, [lane_index(stage.b()), stage.b().i32(0)])
    }

    /// The same lanes at row `y` of the tile, whose centre is `centre`.
    pub fn moved_to(&self, y: Val<'b>, centre: Val<'b>, covered: Val<'b>) -> Self {
        let (place, centres) = (BlockPlace { y, ..self.place }, [self.centres[0], centre]);
        let covered = [covered].into_iter().collect();
        Self { place, centres, interpolator: self.interpolator.at(centres), covered, ..*self }
    }

    /// `position` is each lane's, from the first.
    fn shaped(stage: Stage<'a, 'b>, entry: Record<'b>, shape: Shape, position: [Val<'b>; 2]) -> Self {
        let primitive =
            Record::at(stage.call.address(offset_of!(TileCall, primitives)), entry.i32(offset_of!(Block, primitive)))
                .follow(0);
        let [x, y] = [offset_of!(Block, x), offset_of!(Block, y)].map(|field| entry.load(field, Type::I32, 1, 1)[0]);
        // Vectors take the block's place and mask from one broadcast word.
        let origin: [_; 2] = stage.call.f32s(offset_of!(TileCall, origin));
        let centres = [0, 1].map(|axis| {
            let corner = entry.i32(offset_of!(Block, x)).apply(Alu::PermuteBytes, 0x8080_8000 | axis as u32);
            corner.to_f32() + (origin[axis] + position[axis].to_f32())
        });
        let place = BlockPlace { x, y, shape };
        let mut listed = Self {
            stage,
            entry,
            place,
            centres,
            interpolator: Interpolator::new(primitive, centres),
            covered: Vals::new(),
        };
        listed.keep_if(stage.b().bool(true));
        listed
    }

    /// The byte at which a sample's mask starts.
    fn mask_field(&self, sample: usize) -> usize {
        if self.stage.key.samples == 1 { offset_of!(Block, lanes) } else { size_of::<Block>() + 2 * sample }
    }

    /// Reads the masks, as empty ones unless `condition`, which is the same in all lanes.
    pub fn keep_if(&mut self, condition: Val<'b>) {
        let (b, samples) = (self.stage.b(), self.stage.key.samples);
        let mask = |sample: usize| {
            let field = self.mask_field(sample);
            let mut word = condition.select(self.entry.i32(field / 4 * 4), 0);
            if samples > 1 {
                word =
                    word & (((self.stage.fixed().i32(offset_of!(FixedData, masked_samples)) >> sample as i32) & 1) - 1);
            }
            if self.stage.key.is_per_sample(self.stage.stages) {
                word = self.stage.call.i32(offset_of!(TileCall, sample)).equals(sample as i32).select(word, 0);
            }
            let bit = b.i32(1 << (field % 4 * 8)) << lane_index(b);
            (word & bit).equals(bit)
        };
        self.covered = (0..samples as usize).map(mask).collect();
    }

    /// Lists this block elsewhere, with other masks.
    pub fn copy_to(&self, blocks: Val<'b>, offset: Val<'b>, masks: &[Val<'b>]) {
        let b = self.stage.b();
        b.store(Access::host(8, 1), blocks, offset, &[self.entry.address(0)]);
        for (sample, mask) in masks.iter().enumerate() {
            b.store(Access::host(2, 1).at(self.mask_field(sample)), blocks, offset, &[mask.ballot()]);
        }
    }

    /// The covered samples at which no clip distance is negative.
    pub fn unclipped(&self) -> Vals<'b> {
        let Stage { stages, key, .. } = self.stage;
        let clip = |(sample, &covered): (usize, &Val<'b>)| {
            let there = self.interpolator.at_sample(key.raster_samples(), sample);
            let planes = (0..8).filter(|plane| key.clip_planes >> plane & 1 != 0);
            let distance = |index| there.varying(there.weights(stages.perspective), &stages.layout, index, Type::F32);
            let indices = planes.filter_map(|plane| stages.layout.index(Output::ClipDistance(plane)));
            indices.fold(covered, |alive, index| alive & distance(index).ge(0.0))
        };
        self.covered.iter().enumerate().map(clip).collect()
    }

    /// The stencil and depth tests, with the shader's `depth` if it has one.
    pub fn test(&self, alive: &[Val<'b>], depth: Option<Val<'b>>, commit: bool) -> Vals<'b> {
        let Stage { key, call, .. } = self.stage;
        let fragments = Fragments {
            place: self.place,
            targets: call.part(offset_of!(TileCall, targets)),
            fixed: self.stage.fixed(),
            front_facing: self.interpolator.front_facing(),
        };
        let test = |(sample, &alive)| {
            let mut z = depth.unwrap_or_else(|| self.interpolator.at_sample(key.raster_samples(), sample).depth());
            if key.clamps_depth {
                let [least, greatest] = fragments.fixed.f32s(offset_of!(FixedData, depth_bounds));
                z = z.clamp(least, greatest);
            }
            key.depth_stencil.apply(&fragments, sample, alive, z, commit)
        };
        alive.iter().enumerate().map(test).collect()
    }
}
