//! A pass: the clears and draws on one framebuffer between two flushes.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use tepui_pipe::{Framebuffer, Image, Rect};

use crate::abi::{DEPTH_TARGET, STENCIL_TARGET, TARGETS, TILE_HEIGHT, TILE_WIDTH};
use crate::arena::{Arena, Held};
use crate::chunk::{CHUNK_SIZE, Chunk, Chunks, PIECE_COST};
use crate::command::Piece;
use crate::device::Shared;
use crate::geometry::{Bins, Reach};
use crate::lazy_clear::{Pixel, tiles_in};
use crate::loss::Loss;
use crate::memory::Memory;
use crate::pool::{Scratch, Ticket};
use crate::texture::{Surface, Texture};
use crate::tile::draw_tile;
use crate::timing::{Part, Timer};

/// A pass is flushed when it has this many chunks and clears, which bounds its memory.
pub const MAX_STEPS: usize = 256;
const MAX_HELD_BYTES: usize = 128 << 20;
const MAX_SPARE_PASSES: usize = 4;
/// With fewer tiles than this for each thread, some threads would idle while the others finish.
const MIN_TILES_PER_THREAD: usize = 3;
/// That of a cell of hierarchical Z.
const MIN_TILE_HEIGHT: u32 = 8;

/// What a pass's chunks and tiles have in common.
pub struct Scene {
    pub shared: Arc<Shared>,
    pub loss: Arc<Loss>,
    pub samples: u32,
    /// [`TILE_HEIGHT`], or a half or a quarter of it.
    pub tile_height: u32,
}

/// Columns and rows.
fn tile_counts(framebuffer: &Framebuffer, tile_height: u32) -> [usize; 2] {
    [framebuffer.width.div_ceil(TILE_WIDTH) as usize, framebuffer.height.div_ceil(tile_height) as usize]
}

fn tile_height(framebuffer: &Framebuffer, threads: usize) -> u32 {
    let suffices = |&height: &u32| {
        threads == 1 || tile_counts(framebuffer, height).iter().product::<usize>() >= MIN_TILES_PER_THREAD * threads
    };
    [TILE_HEIGHT, TILE_HEIGHT / 2].into_iter().find(suffices).unwrap_or(MIN_TILE_HEIGHT)
}

pub struct ClearStep {
    pub rect: Rect,
    /// A target, a pixel, and the bits of it to write.
    pub targets: smallvec::SmallVec<[(usize, Pixel, Pixel); 2]>,
}

pub enum Step {
    Clear(Box<ClearStep>),
    /// By its place among the chunks.
    Chunk(usize),
}

pub type Targets = [Option<Surface>; TARGETS];

pub struct Pass {
    pub scene: Arc<Scene>,
    /// By layer.
    pub targets: Vec<Targets>,
    pub steps: Vec<Step>,
    /// For each step, once the pass is submitted.
    pub reaches: Vec<Reach>,
    chunks: Arc<Chunks>,
    chunk_count: usize,
    /// The lock is never taken: it only lets workers share the pass.
    arena: Mutex<Arena>,
}

impl Drop for Pass {
    fn drop(&mut self) {
        // An errand may still be reading the arena, if the pass was never submitted.
        self.finish_geometry();
        let mut arena = std::mem::take(self.arena());
        arena.clear();
        // An errand that is only now ending keeps the list.
        let Some(chunks) = Arc::get_mut(&mut self.chunks) else { return };
        chunks.reset(self.chunk_count);
        // Never waited for, since a forked child may find it locked.
        if let Ok(mut spare) = self.scene.shared.spare_passes.try_lock()
            && spare.len() < MAX_SPARE_PASSES
        {
            spare.push((arena, self.chunks.clone()));
        }
    }
}

impl Pass {
    fn arena(&mut self) -> &mut Arena {
        self.arena.get_mut().expect("the lock is never taken")
    }

    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks.slots()[..self.chunk_count]
    }

    fn process_next_chunk(&self, scratch: &mut Scratch) -> bool {
        self.chunks.process_next(self.chunk_count, &self.scene, scratch)
    }

    fn finish_geometry(&self) {
        if self.chunks().iter().any(|chunk| chunk.finished_bins().is_none()) {
            let finish = |scratch: &mut Scratch| {
                while self.process_next_chunk(scratch) {}
                self.chunks().iter().for_each(|chunk| _ = chunk.bins(&self.scene, scratch));
            };
            self.scene.shared.pool.with_scratch(finish);
        }
    }
}

/// A pass that is being recorded.
pub struct OpenPass {
    pub framebuffer: Framebuffer,
    pass: Pass,
    pieces: Vec<Piece>,
    /// Of `pieces`, in primitives.
    load: u32,
    sampled: Vec<Arc<Texture>>,
    held_bytes: usize,
    /// As of the last wait for geometry.
    binned_bytes: usize,
    /// A vertex shader samples textures, so geometry must wait for the earlier passes.
    pub geometry_waits: bool,
    /// A texture has just been bound that this pass may already have drawn to.
    pub samples_own_work: bool,
}

impl OpenPass {
    pub fn new(shared: &Arc<Shared>, loss: &Arc<Loss>, framebuffer: &Framebuffer) -> Self {
        let layer = |layer: u32| {
            let surface = |image: &Image| Surface::attachment(&Image { layer: image.layer + layer, ..image.clone() });
            std::array::from_fn(|target| match target {
                DEPTH_TARGET => framebuffer.depth.as_ref().map(surface),
                STENCIL_TARGET => {
                    framebuffer.stencil.as_ref().filter(|_| framebuffer.stencil != framebuffer.depth).map(surface)
                }
                _ => framebuffer.colors[target].as_ref().map(surface),
            })
        };
        let targets = (0..framebuffer.layers.max(1)).map(layer).collect();
        let scene = Arc::new(Scene {
            loss: loss.clone(),
            shared: shared.clone(),
            samples: framebuffer.samples.max(1),
            tile_height: tile_height(framebuffer, shared.pool.threads()),
        });
        let (arena, chunks) = shared.spare_passes.try_lock().ok().and_then(|mut spare| spare.pop()).unwrap_or_default();
        let pass = Pass {
            scene,
            targets,
            steps: Vec::new(),
            reaches: Vec::new(),
            chunks,
            chunk_count: 0,
            arena: Mutex::new(arena),
        };
        Self {
            framebuffer: framebuffer.clone(),
            pass,
            pieces: Vec::new(),
            load: 0,
            sampled: Vec::new(),
            held_bytes: 0,
            binned_bytes: 0,
            geometry_waits: false,
            samples_own_work: false,
        }
    }

    pub fn arena(&mut self) -> &mut Arena {
        self.pass.arena()
    }

    pub fn hold<T: Send + Sync + 'static>(&mut self, object: &Arc<T>) -> Held<T> {
        self.arena().objects.hold(object).0
    }

    /// What the first draw holds does not count, or one huge resource would make every draw a pass.
    fn count_held(&mut self, memory: &Memory) {
        if self.load > 0 || self.pass.chunk_count > 0 {
            self.held_bytes += memory.size();
        }
    }

    pub fn hold_texture(&mut self, texture: &Arc<Texture>) {
        if self.arena().objects.hold(texture).1 {
            self.count_held(&texture.memory);
            self.sampled.push(texture.clone());
            self.samples_own_work |= self.draws_to(texture) && (self.load > 0 || !self.pass.steps.is_empty());
        }
    }

    pub fn hold_memory(&mut self, memory: &Arc<Memory>, for_vertices: bool) {
        let arena = self.arena();
        if if for_vertices { &mut arena.vertex_memory } else { &mut arena.objects }.hold(memory).1 {
            self.count_held(memory);
        }
    }

    fn draws_to(&self, texture: &Arc<Texture>) -> bool {
        self.pass.targets[0].iter().flatten().any(|target| Arc::ptr_eq(&target.texture, texture))
    }

    pub fn uses(&mut self, texture: &Arc<Texture>) -> bool {
        self.arena().objects.contains(&**texture) || self.draws_to(texture)
    }

    pub fn is_full(&mut self) -> bool {
        self.pass.steps.len() >= MAX_STEPS || self.held_bytes + self.binned_bytes + self.arena().size() > MAX_HELD_BYTES
    }

    /// How many more primitives the open chunk takes.
    pub fn room(&self) -> u32 {
        CHUNK_SIZE - self.load
    }

    pub fn add_piece(&mut self, piece: Piece) {
        self.pieces.push(piece);
        self.load += ((piece.primitives << piece.command.weight) + PIECE_COST) * piece.instances;
        if self.load + PIECE_COST >= CHUNK_SIZE {
            self.close_chunk(true);
        }
    }

    pub fn add_clear(&mut self, clear: ClearStep) {
        self.close_chunk(true);
        self.pass.steps.push(Step::Clear(Box::new(clear)));
    }

    /// An `early` chunk may be processed while recording goes on.
    fn close_chunk(&mut self, early: bool) {
        if self.pieces.is_empty() {
            return;
        }
        let pass = &mut self.pass;
        let pieces = pass.arena().put_all(self.pieces.drain(..));
        pass.chunks.record(pass.chunk_count, pieces);
        pass.steps.push(Step::Chunk(pass.chunk_count));
        pass.chunk_count += 1;
        self.load = 0;
        if early && !self.geometry_waits {
            pass.chunks.offer(pass.chunk_count, &pass.scene);
        }
    }

    /// Waits until earlier passes have left the sampled textures as this one is to see them.
    pub fn wait_for_textures(&self) {
        let shared = &self.pass.scene.shared;
        for texture in &self.sampled {
            settle_texture(shared, texture);
            shared.pool.wait(texture.last_use.load(Ordering::Relaxed));
        }
    }

    /// Shades every vertex so far. Geometry that must wait has done so.
    pub fn finish_geometry_in_place(&mut self) {
        let _hold = tepui_pipe::fork::hold();
        self.close_chunk(false);
        self.pass.finish_geometry();
        self.binned_bytes = self.pass.chunks().iter().filter_map(Chunk::finished_bins).map(Bins::bytes).sum();
    }

    /// Frees the vertices' buffers too.
    pub fn finish_geometry(&mut self) {
        self.finish_geometry_in_place();
        self.arena().vertex_memory.clear();
    }

    pub fn submit(mut self) -> Ticket {
        self.close_chunk(false);
        let Self { framebuffer, mut pass, sampled, .. } = self;
        pass.reaches.resize_with(pass.steps.len(), Reach::default);
        let pool = pass.scene.shared.pool;
        sampled.iter().for_each(|texture| settle_texture(&pass.scene.shared, texture));

        let (steps, chunks) = (pass.steps.len(), pass.chunk_count);
        let targets: Vec<Surface> = pass.targets.iter().flatten().flatten().cloned().collect();
        let [columns, rows] = tile_counts(&framebuffer, pass.scene.tile_height);
        let tiles = columns * rows * pass.targets.len();
        let small = chunks <= 1
            && tile_counts(&framebuffer, TILE_HEIGHT).iter().product::<usize>() * pass.targets.len() <= 4
            && pass.chunks().iter().flat_map(Chunk::pieces).map(|piece| piece.primitives).sum::<u32>() <= 32;

        // Geometry comes first, so a tile seldom has to wait for a chunk.
        let left = chunks - pass.chunks.begun();
        let ticket = pool.submit_after(left, tiles, small, move |index, scratch| match index.checked_sub(left) {
            None => _ = pass.process_next_chunk(scratch),
            Some(tile) => {
                let (column, row) = (tile % columns, tile / columns);
                draw_tile(&pass, [column, row % rows].map(|place| place as u32), row / rows, scratch);
            }
        });
        for texture in sampled.iter().chain(targets.iter().map(|target| &target.texture)) {
            texture.last_use.fetch_max(ticket, Ordering::Relaxed);
        }
        if steps > chunks {
            targets.iter().for_each(Surface::note_lazy_clear);
        }
        // One large pass may run while the next is recorded, and no more.
        if chunks > MAX_STEPS / 16 {
            pool.wait(ticket - 1);
        }
        ticket
    }
}

/// Submits the work that brings a texture's memory up to date, if it may be behind.
pub fn settle_texture(shared: &Shared, texture: &Arc<Texture>) {
    texture.settle_with(|surface| {
        let whole = surface.rect();
        let rows = (whole.y1 as u32).div_ceil(TILE_HEIGHT) as usize;
        let ticket = shared.pool.submit(rows, rows <= 4, move |row, _| {
            let _timer = Timer::start(Part::Tiles);
            let y0 = row as i32 * TILE_HEIGHT as i32;
            tiles_in(Rect { y0, y1: y0 + 1, ..whole }).for_each(|tile| surface.settle(tile, 0));
        });
        texture.last_use.fetch_max(ticket, Ordering::Relaxed);
    });
}
