//! Blits and mipmap levels, as jobs over rows of tiles.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use tepui_pipe::{Aspects, Blit, Filter, Format, Placement, Rect, TextureKind};

use crate::abi::{Address, BLOCK_WIDTH, BlitData, TILE_HEIGHT};
use crate::codegen::blit::{self, BlitKey, Mapping};
use crate::device::Shared;
use crate::lazy_clear::tiles_in;
use crate::pass::settle_texture;
use crate::pool::Ticket;
use crate::texture::{MAX_BLOCK_HEIGHT, Surface, Texture};
use crate::timing::{Part, Timer};
use crate::variant::Variant;

/// What a job copies, with coordinates as in [`BlitData`].
struct Copy {
    source: Arc<Texture>,
    source_level: u32,
    layer: f32,
    scale: [f32; 2],
    translate: [f32; 2],
    target: Surface,
    rect: Rect,
    aspects: Aspects,
    mapping: Mapping,
    ignores_srgb: bool,
}

pub fn blit(shared: &Shared, blit: &Blit) -> Option<Ticket> {
    let (source, target) = (Texture::of(&blit.source.texture), Surface::of(&blit.target));
    let Placement { rect, scale, translate, filter } = blit.placement()?;
    let [scale, translate] = [scale, translate].map(|axes| axes.map(|value| value as f32));
    let mapping = match (scale, translate) {
        ([1.0, 1.0], [0.0, 0.0]) => Mapping::SamePlace,
        _ => Mapping::Filtered(filter),
    };
    let layer = blit.source.layer as f32 + if source.desc.kind == TextureKind::D3 { 0.5 } else { 0.0 };
    let copy = Copy {
        source: source.clone(),
        source_level: blit.source.level,
        layer,
        scale,
        translate,
        target,
        rect,
        aspects: blit.aspects,
        ignores_srgb: blit.ignores_srgb,
        mapping,
    };
    Some(copy.submit(shared))
}

/// Computes one layer of `level` from the level before.
pub fn shrink(shared: &Shared, texture: &Arc<Texture>, level: u32, layer: u32) -> Ticket {
    let (desc, target) = (&texture.desc, Surface::new(texture, level, layer));
    let (from, to) = (desc.level_size(level - 1), desc.level_size(level));
    let [across, down, deep] = [0, 1, 2].map(|axis| from[axis] as f32 / to[axis] as f32);
    let whole_blocks = to[0].is_multiple_of(BLOCK_WIDTH) && to[1].is_multiple_of(MAX_BLOCK_HEIGHT);
    let halved = [across, down, deep] == [2.0, 2.0, 1.0] && whole_blocks && matches!(desc.format.info().bytes, 4 | 8);
    let copy = Copy {
        source: texture.clone(),
        source_level: level - 1,
        layer: if desc.kind == TextureKind::D3 { (layer as f32 + 0.5) * deep } else { layer as f32 },
        scale: [across, down],
        translate: [0.0; 2],
        rect: target.rect(),
        target,
        aspects: desc.format.aspects(),
        ignores_srgb: false,
        mapping: if halved { Mapping::Halved } else { Mapping::Filtered(Filter::Linear) },
    };
    copy.submit(shared)
}

impl Copy {
    fn submit(self, shared: &Shared) -> Ticket {
        settle_texture(shared, &self.source);
        let Self { source, target, rect, .. } = self;
        let (from, to) = (&source.desc, &target.texture.desc);
        let seen = |format: Format| if self.ignores_srgb { format.without_srgb() } else { format };
        let key = BlitKey {
            source: seen(from.format),
            source_kind: from.kind,
            source_samples: from.samples,
            target: seen(to.format),
            target_samples: to.samples,
            aspects: self.aspects,
            mapping: self.mapping,
        };
        let create = || Arc::new(Variant::new("blit", shared.backend, move |lanes| blit::build(&key, lanes)));
        let variant = {
            let _hold = tepui_pipe::fork::hold();
            shared.blits.with(&key, create, Arc::clone)
        };
        let data = BlitData {
            source: source.data(self.source_level),
            target: target.target(0, 0),
            scale: self.scale,
            translate: self.translate,
            layer: self.layer,
            rect: [rect.x0, rect.y0, rect.x1, rect.y1],
        };
        target.texture.only_rendered.store(false, Ordering::Relaxed);
        let (textures, height) = ([source.clone(), target.texture.clone()], TILE_HEIGHT as i32);
        let rows = (rect.y1 - 1) / height - rect.y0 / height + 1;
        let small = i64::from(rect.x1 - rect.x0) * i64::from(rect.y1 - rect.y0) <= 1 << 14;
        let ticket = shared.pool.submit(rows as usize, small, move |row, scratch| {
            let _timer = Timer::start(Part::Copies);
            let y0 = (rect.y0 / height + row as i32) * height;
            let band = Rect { y0, y1: y0 + height, ..rect }.intersect(rect);
            if key.aspects != key.target.aspects() {
                tiles_in(band).for_each(|tile| target.settle(tile, 0));
            }
            target.settle_for_overwrite(band);
            let args = [
                Address::of(&data).0,
                (band.y0 as u32 / MAX_BLOCK_HEIGHT * MAX_BLOCK_HEIGHT).into(),
                band.y1 as u64,
                0,
            ];
            // SAFETY: the band is inside the target, and inside the source unless the sampler clamps
            // it. This closure holds both textures.
            unsafe { variant.call(args, &mut scratch.arena) };
            let _ = &source;
        });
        textures.iter().for_each(|texture| _ = texture.last_use.fetch_max(ticket, Ordering::Relaxed));
        ticket
    }
}
