//! The registers that give a framebuffer's images to the colour and depth blocks.

use std::sync::atomic::Ordering::Relaxed;

use tepui_pipe::{Format, Framebuffer, Image, Swizzle};
use tepui_r600::Generation;
use tepui_r600::registers::*;
use tepui_r600::stream::Opcode;
use tepui_radeon::Use;

use super::format::{Writing, number};
use super::{Storage, Texture};
use crate::emit::Emit;
use crate::hardware::Hardware;

/// `CB_COLOR_INFO.TILE_MODE`, for a target with CMASK and FMASK.
const WITH_FRAGMENTS: u32 = 2;

/// Its depth and stencil are the same image, unless one is absent.
pub fn emit_targets(out: &mut impl Emit, hardware: &Hardware, framebuffer: &Framebuffer, dual_source: bool) {
    let (mut first_info, mut bound) = (0, 0u32);
    for (index, image) in (0..).zip(&framebuffer.colors) {
        let Some(image) = image else {
            // The second source needs a format, though it has no target.
            out.set(CB_COLOR_INFO.at(index), if dual_source && index == 1 { first_info } else { 0 });
            continue;
        };
        let info = emit_color(out, hardware, index, image, framebuffer);
        first_info = if index == 0 { info } else { first_info };
        // The target of a resolve takes no export.
        bound |= u32::from(image.texture.desc().samples == framebuffer.samples) << index;
    }
    // All up to the last, and the first even if there is none.
    out.set(CB_SHADER_CONTROL, (2 << bound.max(1).ilog2()) - 1);

    let depth = framebuffer.depth.as_ref().or(framebuffer.stencil.as_ref());
    match depth {
        Some(image) => emit_depth(out, hardware, image, framebuffer.layers),
        None => [DB_Z_INFO, DB_STENCIL_INFO, DB_HTILE_SURFACE].into_iter().for_each(|register| out.set(register, 0)),
    }
    let updated = bound << 1 | u32::from(depth.is_some());
    if hardware.latches_bases() && updated != 0 {
        out.packet(Opcode::SurfaceBaseUpdate, &[updated]);
    }
}

/// Gives its `CB_COLOR_INFO`.
fn emit_color(out: &mut impl Emit, hardware: &Hardware, index: u32, image: &Image, framebuffer: &Framebuffer) -> u32 {
    let (generation, texture) = (hardware.generation, Texture::of(&image.texture));
    let Storage { memory, plane, metadata, .. } = &texture.storage;
    let format = if framebuffer.ignores_srgb { texture.storage.format.without_srgb() } else { texture.storage.format };
    let (level, banking, writing) = (&plane.levels[image.level as usize], plane.banking, Writing::new(format));
    let (fmask, log_samples) = (metadata.fmask.as_ref(), texture.desc.samples.ilog2());
    // With one sample, CMASK means something only from a fast clear until it is filled in.
    let cmask = metadata.cmask.as_ref().filter(|_| fmask.is_some() || texture.is_stale(0..=0));
    let info = fields!(
        generation,
        CB_COLOR_INFO {
            FORMAT: number(format).expect("the format is supported"),
            ARRAY_MODE: level.array_mode,
            NUMBER_TYPE: writing.number_type,
            COMP_SWAP: writing.swap,
            TILE_MODE: if fmask.is_some() { WITH_FRAGMENTS } else { 0 },
            FAST_CLEAR: cmask.is_some(),
            COMPRESSION: fmask.is_some(),
            BLEND_CLAMP: writing.clamps,
            BLEND_BYPASS: !writing.can_blend,
            SIMPLE_FLOAT: true,
            SOURCE_FORMAT: writing.takes_halves && (writing.clamps || generation > Generation::R600),
        }
    );

    out.set_address(CB_COLOR_BASE.at(index), memory, level.offset, Use::Write);
    put!(out, CB_COLOR_PITCH[index] { PITCH_TILE_MAX: level.pitch_tile_max(), SLICE_TILE_MAX: level.slice_tile_max() });
    put!(out, CB_COLOR_SLICE[index] { SLICE_TILE_MAX: level.slice_tile_max() });
    put!(out, CB_COLOR_VIEW[index] { SLICE_START: image.layer, SLICE_MAX: image.layer + framebuffer.layers - 1 });
    out.set(CB_COLOR_INFO.at(index), info);
    if generation >= Generation::Evergreen {
        let is_linear = level.array_mode == array_mode::LINEAR_ALIGNED;
        put!(out, CB_COLOR_ATTRIB[index] {
            NON_DISP_TILING_ORDER: is_linear || texture.storage.is_non_display(generation),
            TILE_SPLIT: banking.split_code(),
            NUM_BANKS: hardware.banks.ilog2() - 1,
            BANK_HEIGHT: banking.height.ilog2(),
            MACRO_TILE_ASPECT: banking.aspect.ilog2(),
            FMASK_BANK_HEIGHT: fmask.map_or(banking.height, |fmask| fmask.bank_height).ilog2(),
            NUM_SAMPLES: log_samples,
            NUM_FRAGMENTS: log_samples,
            FORCE_DST_ALPHA_1: format.info().swizzle[3] == Swizzle::One,
        });
        out.set(CB_COLOR_DIM.at(index), 0);
        out.relocate(memory, Use::Write);
    }
    // The addresses must be valid even where they are not used.
    out.set_address(CB_COLOR_CMASK.at(index), memory, cmask.map_or(level.offset, |it| it.range.start), Use::Write);
    put!(out, CB_COLOR_CMASK_SLICE[index] {
        BLOCK_MAX: cmask.map_or(0, |cmask| cmask.block_max),
        FMASK_TILE_MAX: fmask.map_or(0, |fmask| fmask.slice_tile_max),
    });
    out.set_address(CB_COLOR_FMASK.at(index), memory, fmask.map_or(level.offset, |it| it.offset), Use::Write);
    put!(out, CB_COLOR_FMASK_SLICE[index] { TILE_MAX: fmask.map_or(level.slice_tile_max(), |it| it.slice_tile_max) });
    let clear_value = texture.contents.clear_value.load(Relaxed);
    out.set(CB_COLOR_CLEAR_WORD0.at(index), clear_value as u32);
    out.set(CB_COLOR_CLEAR_WORD1.at(index), (clear_value >> 32) as u32);
    info
}

fn depth_format(generation: Generation, format: Format) -> u32 {
    let (old, new) = match format {
        Format::D16Unorm => (depth_format::D16, z_format::Z16),
        Format::X8D24Unorm => (depth_format::X8_24, z_format::Z24),
        Format::S8D24Unorm => (depth_format::S8_24, z_format::Z24),
        Format::D32Float => (depth_format::D32_FLOAT, z_format::Z32_FLOAT),
        _ => (depth_format::X24_8_32_FLOAT, z_format::Z32_FLOAT),
    };
    if generation < Generation::Evergreen { old } else { new }
}

fn emit_depth(out: &mut impl Emit, hardware: &Hardware, image: &Image, layers: u32) {
    let (generation, texture) = (hardware.generation, Texture::of(&image.texture));
    let Storage { memory, format, plane, stencil, metadata, .. } = &texture.storage;
    let (level, banking) = (&plane.levels[image.level as usize], plane.banking);
    put!(
        out,
        DB_Z_INFO {
            FORMAT: depth_format(generation, *format),
            NUM_SAMPLES: texture.desc.samples.ilog2(),
            ARRAY_MODE: level.array_mode,
            TILE_SPLIT: banking.split_code(),
            NUM_BANKS: hardware.banks.ilog2() - 1,
            BANK_HEIGHT: banking.height.ilog2(),
            MACRO_TILE_ASPECT: banking.aspect.ilog2(),
            TILE_SURFACE_ENABLE: metadata.htile.is_some(),
        }
    );
    put!(
        out,
        DB_STENCIL_INFO {
            FORMAT: stencil.is_some(),
            TILE_SPLIT: stencil.as_ref().map_or(0, |plane| plane.banking.split_code()),
        }
    );
    out.set_address(DB_Z_READ_BASE, memory, level.offset, Use::Write);
    if generation >= Generation::Evergreen {
        let stencil = stencil.as_ref().unwrap_or(plane).levels[image.level as usize].offset;
        out.set_address(DB_STENCIL_READ_BASE, memory, stencil, Use::Write);
        out.set_address(DB_Z_WRITE_BASE, memory, level.offset, Use::Write);
        out.set_address(DB_STENCIL_WRITE_BASE, memory, stencil, Use::Write);
    }
    put!(
        out,
        DB_DEPTH_SIZE {
            PITCH_TILE_MAX: level.pitch_tile_max(),
            SLICE_TILE_MAX: level.slice_tile_max(),
            HEIGHT_TILE_MAX: level.height_tile_max(),
        }
    );
    put!(out, DB_DEPTH_SLICE { SLICE_TILE_MAX: level.slice_tile_max() });
    put!(out, DB_DEPTH_VIEW { SLICE_START: image.layer, SLICE_MAX: image.layer + layers - 1 });
    out.set(DB_PREFETCH_LIMIT, level.height_tile_max());

    let has_htile = metadata.htile.is_some();
    put!(out, DB_HTILE_SURFACE { HTILE_WIDTH: has_htile, HTILE_HEIGHT: has_htile, FULL_CACHE: has_htile });
    if let Some(htile) = metadata.htile {
        out.set(DB_DEPTH_CLEAR, texture.contents.clear_value.load(Relaxed) as u32);
        out.set_address(DB_HTILE_DATA_BASE, memory, htile, Use::Write);
    }
}
