//! The words that give a texture to the samplers.

use tepui_pipe::format::Numeric;
use tepui_pipe::{SampledTexture, Sampler, Swizzle, TextureDesc, TextureKind};
use tepui_r600::Generation;
use tepui_r600::registers::*;
use tepui_r600::stream::Opcode;
use tepui_radeon::Use;
use tepui_translators::r600::FIRST_TEXTURE_RESOURCE;

use super::format::Reading;
use super::sampler::emit_sampler;
use super::{Storage, Texture};
use crate::commands::Commands;
use crate::emit::Emit;
use crate::hardware::Hardware;
use crate::stage::Stage;

/// Sixteen probes.
const MOST_ANISOTROPY: u32 = 4;

/// All that does not depend on the view.
pub(super) struct Resource {
    /// The last is not there before Evergreen.
    words: [u32; 8],
    channels: [Swizzle; 4],
    /// A multisampled texture without FMASK has none, from Evergreen on.
    has_second_address: bool,
}

impl Storage {
    /// Whether a tile's elements lie in the depth block's order, which Cayman also needs for the largest.
    pub(super) fn is_non_display(&self, generation: Generation) -> bool {
        self.is_depth_buffer || generation == Generation::Cayman && self.format.info().bytes == 16
    }
}

impl Resource {
    pub fn new(hardware: &Hardware, desc: &TextureDesc, storage: &Storage, reading: Reading) -> Self {
        let (generation, levels, banking) = (hardware.generation, &storage.plane.levels, storage.plane.banking);
        let (first, is_multisampled) = (&levels[0], desc.samples > 1);
        let dimension = match (desc.kind, is_multisampled) {
            (TextureKind::D2Array, true) => tex_dim::D2_ARRAY_MSAA,
            (_, true) => tex_dim::D2_MSAA,
            (TextureKind::D2Array, _) => tex_dim::D2_ARRAY,
            (TextureKind::Cube, _) => tex_dim::CUBE,
            (TextureKind::D3, _) => tex_dim::D3,
            (TextureKind::D2 | TextureKind::Buffer, _) => tex_dim::D2,
        };
        let reads_fmask = is_multisampled && generation >= Generation::Evergreen;
        let fmask = storage.metadata.fmask.as_ref();
        let second = if reads_fmask { fmask.map(|it| it.offset) } else { Some(levels.get(1).unwrap_or(first).offset) };
        let address = |offset: u64| ((storage.memory.offset() + offset) >> 8) as u32;
        let (signed, log_samples) = (reading.is_signed, desc.samples.ilog2());
        let words = [
            fields!(
                generation,
                SQ_TEX_RESOURCE_WORD0 {
                    DIM: dimension,
                    TILE_MODE: first.array_mode,
                    NON_DISP_TILING_ORDER: storage.is_non_display(generation),
                    PITCH: first.pitch * storage.format.block_side() / 8 - 1,
                    TEX_WIDTH: desc.width - 1,
                }
            ),
            fields!(
                generation,
                SQ_TEX_RESOURCE_WORD1 {
                    TEX_HEIGHT: desc.height - 1,
                    TEX_DEPTH: if desc.kind == TextureKind::Cube { 0 } else { desc.layers - 1 },
                    DATA_FORMAT: reading.data_format,
                    ARRAY_MODE: first.array_mode,
                }
            ),
            address(first.offset),
            second.map_or(0, address),
            fields!(
                generation,
                SQ_TEX_RESOURCE_WORD4 {
                    FORMAT_COMP_X: signed,
                    FORMAT_COMP_Y: signed,
                    FORMAT_COMP_Z: signed,
                    FORMAT_COMP_W: signed,
                    NUM_FORMAT_ALL: reading.num_format,
                    REQUEST_SIZE: 1,
                    LOG2_NUM_FRAGMENTS: log_samples,
                }
            ),
            fields!(generation, SQ_TEX_RESOURCE_WORD5 { LAST_LEVEL: log_samples, LAST_ARRAY: desc.layers - 1 }),
            fields!(
                generation,
                SQ_TEX_RESOURCE_WORD6 {
                    MAX_ANISO_RATIO: if is_multisampled { 0 } else { MOST_ANISOTROPY },
                    FMASK_BANK_HEIGHT: fmask.map_or(0, |fmask| fmask.bank_height.ilog2()),
                    TILE_SPLIT: banking.split_code(),
                    TYPE: resource_type::TEXTURE,
                }
            ),
            fields!(
                generation,
                SQ_TEX_RESOURCE_WORD7 {
                    DATA_FORMAT: reading.data_format,
                    MACRO_TILE_ASPECT: banking.aspect.ilog2(),
                    BANK_HEIGHT: banking.height.ilog2(),
                    DEPTH_SAMPLE_ORDER: storage.is_depth_buffer,
                    NUM_BANKS: hardware.banks.ilog2() - 1,
                    TYPE: resource_type::TEXTURE,
                }
            ),
        ];
        Self { words, channels: reading.channels, has_second_address: second.is_some() }
    }
}

/// Binds a texture unit's resource, its sampler and its border colour. The texture has been expanded.
///
/// With `raw_comparison`, every component is the result of a shadow lookup, whatever the view's swizzle.
pub fn emit_sampled(
    out: &mut Commands,
    stage: Stage,
    unit: u32,
    sampled: &SampledTexture,
    raw_comparison: bool,
    last_sampler: &mut Option<(Sampler, TextureKind)>,
) {
    let generation = out.generation();
    let own = Texture::of(&sampled.texture);
    let Texture { resource, storage, .. } = own.copy.get().map_or(own, Texture::of);
    let swizzle = if raw_comparison { [Swizzle::X; 4] } else { sampled.swizzle };
    let [x, y, z, w] = swizzle.map(|from| from.pick(&resource.channels, Swizzle::Zero, Swizzle::One));

    let mut words = resource.words;
    words[4] |= fields!(
        generation,
        SQ_TEX_RESOURCE_WORD4 {
            FORCE_DEGAMMA: sampled.decode_srgb && storage.format.info().numeric == Numeric::Srgb,
            DST_SEL_X: x,
            DST_SEL_Y: y,
            DST_SEL_Z: z,
            DST_SEL_W: w,
            BASE_LEVEL: sampled.first_level,
        }
    );
    words[5] |= fields!(generation, SQ_TEX_RESOURCE_WORD5 { LAST_LEVEL: sampled.last_level });
    let slot = stage.first_resource(generation) + u32::from(FIRST_TEXTURE_RESOURCE) + unit;
    out.set_run(SQ_TEX_RESOURCE_WORD0.at(slot), &words[..7 + usize::from(generation >= Generation::Evergreen)]);
    let nop = [Opcode::Nop.header(1), out.stream.add(&storage.memory, Use::Read)];
    out.stream.words.extend_from_slice(&nop);
    if resource.has_second_address {
        out.stream.words.extend_from_slice(&nop);
    }
    let next = Some((sampled.sampler, own.desc.kind));
    if *last_sampler != next {
        emit_sampler(out, stage, unit, &sampled.sampler, &own.desc, swizzle);
        // A border depends on the texture too.
        *last_sampler = next.filter(|_| sampled.sampler.border == [0; 4]);
    }
}
