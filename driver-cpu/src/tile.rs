//! Takes one tile through a pass: its clears, and the triangles that each chunk binned for it.

use std::sync::atomic::Ordering;

use tepui_pipe::Rect;
use tepui_pipe::format::Channel;

use crate::abi::{Address, DEPTH_TARGET, TILE_HEIGHT, TILE_WIDTH, TileCall};
use crate::command::{Command, FragmentStage};
use crate::geometry::Bins;
use crate::lazy_clear::Pixel;
use crate::pass::{Chunk, Pass, Step};
use crate::pool::Scratch;
use crate::raster::Rasterizer;

/// The bits of a pixel that a channel takes.
pub fn channel_mask(channel: Option<Channel>) -> Pixel {
    channel.map_or(0, |channel| ((1 << channel.bits) - 1) << channel.shift)
}

pub fn draw_tile(pass: &Pass, place: [u32; 2], scratch: &mut Scratch) {
    let (x0, y0) = ((place[0] * TILE_WIDTH) as i32, (place[1] * TILE_HEIGHT) as i32);
    let rect = Rect { x0, y0, x1: x0 + TILE_WIDTH as i32, y1: y0 + TILE_HEIGHT as i32 };
    let rasterizer = Rasterizer::new(pass.scene.shared.backend.target, pass.scene.samples, rect);
    let call = TileCall { origin: [x0 as f32 + 0.5, y0 as f32 + 0.5], ..TileCall::default() };
    let mut tile = Tile { pass, rect, rasterizer, call, settled: 0 };
    for step in &pass.steps {
        match step {
            Step::Clear(clear) => {
                for &(target, value, mask) in &clear.targets {
                    pass.targets[target]
                        .as_ref()
                        .expect("only attachments are cleared")
                        .clear(rect, clear.rect, value, mask);
                }
                tile.settled = 0;
            }
            Step::Chunk(chunk) => {
                let bins = chunk.bins(scratch);
                if bins.reaches(place) {
                    tile.draw(chunk, bins, place, scratch);
                }
            }
        }
    }
}

struct Tile<'a> {
    pass: &'a Pass,
    rect: Rect,
    rasterizer: Rasterizer,
    call: TileCall,
    /// What the targets are ready for, as [`Tile::settle`] counts it.
    settled: u32,
}

impl Tile<'_> {
    fn draw(&mut self, chunk: &Chunk, bins: &Bins, place: [u32; 2], scratch: &mut Scratch) {
        self.call.primitives = bins.primitives();
        let mut entries = bins.entries(place);
        while let Some(piece) = self.rasterizer.cover(bins, &mut entries, &mut scratch.blocks) {
            let command = &*chunk.pieces[piece].command;
            self.shade(command, command.fragment.as_ref().expect("only draws with fragments are binned"), scratch);
        }
    }

    fn shade(&mut self, command: &Command, stage: &FragmentStage, scratch: &mut Scratch) {
        let blocks = scratch.blocks.blocks();
        if blocks.is_empty() {
            return;
        }
        self.settle(stage);
        let cancel = &self.pass.scene.cancel;
        self.call.trips = cancel.budget();
        let args = [
            Address::of(&command.data).0,
            Address::of_mut(&mut self.call).0,
            Address::of(blocks).0,
            size_of_val(blocks) as u64,
        ];
        // SAFETY: the blocks lie in this tile and in the framebuffer, whose targets are padded to whole
        // blocks, and the pass holds all that the command points to.
        unsafe { stage.variant.call(args, &mut scratch.arena) };
        cancel.note(self.call.trips);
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
        for (index, surface) in self.pass.targets.iter().enumerate() {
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
            surface.settle(self.rect, changing);
            self.call.targets[index] = surface.target(self.rect.x0, self.rect.y0);
        }
    }
}
