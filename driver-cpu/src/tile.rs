//! Takes one tile through a pass: its clears, and the triangles that each chunk binned for it.

use std::sync::atomic::Ordering;

use smallvec::SmallVec;
use tepui_pipe::Rect;
use tepui_pipe::format::Channel;

use crate::abi::{Address, Block, DEPTH_TARGET, Primitive, Strip, TILE_WIDTH, TileCall, sample_offset};
use crate::command::{Command, FragmentStage};
use crate::timing::{Part, Timer};

use crate::layout::VaryingLayout;
use crate::lazy_clear::{Pixel, tiles_in};
use crate::pass::{Pass, Step, Targets};
use crate::pool::Scratch;
use crate::raster::{Occlusion, Rasterizer};

/// The bits of a pixel that a channel takes.
pub fn channel_mask(channel: Option<Channel>) -> Pixel {
    channel.map_or(0, |channel| ((1 << channel.bits) - 1) << channel.shift)
}

/// Triangles are drawn once this many have been collected.
const MAX_COLLECTED: usize = 512;

pub fn draw_tile(pass: &Pass, place: [u32; 2], layer: usize, scratch: &mut Scratch) {
    let _timer = Timer::start(Part::Tiles);
    let (x0, y0) = ((place[0] * TILE_WIDTH) as i32, (place[1] * pass.scene.tile_height) as i32);
    let rect = Rect { x0, y0, x1: x0 + TILE_WIDTH as i32, y1: y0 + pass.scene.tile_height as i32 };
    let whole = tiles_in(rect).next().expect("it lies in one tile");
    let rasterizer = Rasterizer::new(pass.scene.shared.backend.target, pass.scene.samples, rect);
    let call = TileCall { origin: [x0 as f32 + 0.5, y0 as f32 + 0.5], ..TileCall::default() };
    let (targets, is_layered) = (&pass.targets[layer], pass.targets.len() > 1);
    let mut tile = Tile { pass, targets, rect, whole, rasterizer, call, settled: 0, occlusion: Occlusion::default() };
    let mut collected = Collected::default();
    for (reach, step) in pass.reaches.iter().zip(&pass.steps).filter(|(reach, _)| reach.includes(place)) {
        match step {
            Step::Clear(clear) => {
                tile.draw(&mut collected, scratch);
                for &(target, value, mask) in &clear.targets {
                    targets[target].as_ref().expect("only attachments are cleared").clear(
                        whole,
                        clear.rect.intersect(rect),
                        value,
                        mask,
                    );
                }
                (tile.settled, tile.occlusion) = Default::default();
            }
            &Step::Chunk(index) => {
                let chunk = &pass.chunks()[index];
                if collected.primitives.len() >= MAX_COLLECTED || chunk.finished_bins().is_none() {
                    tile.draw(&mut collected, scratch);
                }
                let bins = chunk.bins(&pass.scene, scratch);
                let pieces = chunk.pieces();
                reach.narrow_to(bins, place);
                bins.for_each_in(place, |primitive, varyings, piece| {
                    let command = &pieces[piece].command;
                    let chosen = |layout: &VaryingLayout| {
                        layout.layer.map_or(0, |index| varyings.as_flattened()[layout.flat_word(index)])
                    };
                    if !is_layered || chosen(&command.stages.layout) as usize == layer {
                        collected.add(primitive, command);
                    }
                });
            }
        }
    }
    tile.draw(&mut collected, scratch);
}

/// Triangles from several chunks. A mesh that is in no useful order leaves a tile only one or two in
/// each, which would be too few for a call.
#[derive(Default)]
struct Collected<'a> {
    primitives: SmallVec<[&'a Primitive; MAX_COLLECTED]>,
    /// Each command, and the first of its primitives.
    runs: SmallVec<[(&'a Command, usize); 64]>,
}

impl<'a> Collected<'a> {
    #[inline]
    fn add(&mut self, primitive: &'a Primitive, command: &'a Command) {
        if self.runs.last().is_none_or(|&(last, _)| !std::ptr::eq(last, command)) {
            self.runs.push((command, self.primitives.len()));
        }
        self.primitives.push(primitive);
    }
}

struct Tile<'a> {
    pass: &'a Pass,
    targets: &'a Targets,
    rect: Rect,
    /// The tile of full height that `rect` is or lies in, by which the targets remember their clears.
    whole: Rect,
    rasterizer: Rasterizer,
    call: TileCall,
    /// What the targets are ready for, as [`Tile::settle`] counts it.
    settled: u32,
    occlusion: Occlusion,
}

impl Tile<'_> {
    fn draw(&mut self, collected: &mut Collected<'_>, scratch: &mut Scratch) {
        for (index, &(command, start)) in collected.runs.iter().enumerate() {
            let end = collected.runs.get(index + 1).map_or(collected.primitives.len(), |next| next.1);
            let mut left = &collected.primitives[start..end];
            let stage = command.fragment.as_ref().expect("only draws with fragments are binned");
            while !left.is_empty() {
                self.call.primitives = Address::of(left);
                let test = stage.nearer.filter(|_| stage.culls).zip(self.targets[DEPTH_TARGET].as_ref());
                let culling = test.map(|(nearer, depth)| (&mut self.occlusion, nearer, depth));
                let scene = &self.pass.scene;
                if stage.takes_strips {
                    let strips = Rasterizer::of_strips(scene.shared.backend.target, self.rect);
                    left = &left[strips.cover(left, culling, &mut scratch.blocks)..];
                } else if scene.samples == 1 || command.fixed.raster_samples > 1 {
                    left = &left[self.rasterizer.cover(left, culling, &mut scratch.blocks)..];
                } else {
                    let centres = Rasterizer::new(scene.shared.backend.target, 1, self.rect);
                    left = &left[centres.cover(left, culling, &mut scratch.blocks)..];
                    scratch.blocks.spread(scene.samples);
                }
                if stage.is_per_sample {
                    for sample in 0..scene.samples {
                        (self.call.sample, self.call.sample_offset) =
                            (sample, sample_offset(scene.samples, sample as usize));
                        self.shade(command, stage, scratch);
                    }
                } else {
                    self.shade(command, stage, scratch);
                }
            }
        }
        collected.primitives.clear();
        collected.runs.clear();
    }

    fn shade(&mut self, command: &Command, stage: &FragmentStage, scratch: &mut Scratch) {
        self.call.survivors = Address::of_mut(&mut *scratch.blocks.survivors);
        let blocks = scratch.blocks.blocks();
        if blocks.is_empty() {
            return;
        }
        self.settle(stage);
        self.pass.scene.watch(&stage.variant, command.stages.fragment_loops, &mut scratch.arena, |stop, arena| {
            self.call.stop = stop;
            let args = [
                Address::of(&command.data).0,
                Address::of_mut(&mut self.call).0,
                Address::of(blocks).0,
                size_of_val(blocks) as u64,
            ];
            // SAFETY: the blocks lie in this tile and in the framebuffer, whose targets are padded to whole
            // blocks and strips, and the pass holds all that the command points to.
            unsafe { stage.variant.call(args, arena) };
        });
        if stage.writes_depth {
            let lanes = self.pass.scene.shared.backend.target.lanes();
            let vectors = if stage.takes_strips {
                bytemuck::cast_slice(blocks).iter().map(|strip: &Strip| strip.rows as usize).sum()
            } else {
                blocks.len() / Block::stride(self.pass.scene.samples)
            };
            self.occlusion.note_writes(stage.nearer, vectors * lanes);
        }
        if let Some(query) = stage.query {
            query.value.fetch_add(self.call.passed.iter().copied().map(u64::from).sum(), Ordering::Relaxed);
        }
    }

    /// Readies the targets that a stage uses.
    fn settle(&mut self, stage: &FragmentStage) {
        let needs =
            u32::from(stage.targets) | u32::from(stage.writes_depth) << 16 | u32::from(stage.writes_stencil) << 17;
        if needs & !self.settled == 0 {
            return;
        }
        self.settled |= needs;
        for (index, surface) in self.targets.iter().enumerate() {
            let Some(surface) = surface.as_ref().filter(|_| needs >> index & 1 != 0) else { continue };
            let info = surface.texture.desc.format.info();
            let depth = if info.stencil.is_some() { channel_mask(info.depth) } else { !0 };
            let changing = match index {
                ..DEPTH_TARGET => !0,
                _ => {
                    (depth * Pixel::from(stage.writes_depth))
                        | (channel_mask(info.stencil) * Pixel::from(stage.writes_stencil))
                }
            };
            surface.settle(self.whole, changing);
            self.call.targets[index] = surface.target(self.rect.x0, self.rect.y0);
        }
    }
}
