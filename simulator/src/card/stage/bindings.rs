//! The buffers of a stage, each decoded when it is first used.

use tepui_r600::registers::*;
use tepui_r600::{Format, Generation, NumFormat};

use super::StageKind;
use super::rat::Rat;
use crate::card::sampler::Samplers;
use crate::card::{Board, Cache, Fault, Memory, Registers, Span};

/// From Evergreen on, fetch shaders have the resources from this one on.
const FETCH_SHADER_RESOURCES: u32 = 992;
const TYPE_BUFFER: u32 = 3;

pub struct Bindings {
    pub kind: StageKind,
    pub samplers: Samplers,
    rats: Vec<(u32, Rat)>,
    constants: [Option<Constants>; 16],
    buffers: Vec<(u32, VertexBuffer)>,
}

#[derive(Clone, Copy)]
pub struct Constants {
    pub span: Span,
    pub dwords: u32,
}

#[derive(Clone, Copy)]
pub struct VertexBuffer {
    /// As fetches from a vertex clause see it, and those from a texture clause.
    pub spans: [Span; 2],
    pub size: usize,
    pub stride: u32,
    pub format: Format,
    pub swizzle: [u8; 4],
}

impl Bindings {
    pub fn new(kind: StageKind) -> Self {
        Self { kind, samplers: Samplers::new(kind), rats: Vec::new(), constants: [None; 16], buffers: Vec::new() }
    }

    #[inline]
    pub fn constants(&mut self, registers: &Registers, memory: &Memory, index: u32) -> Result<Constants, Fault> {
        let slot = self.constants.get_mut(index as usize);
        let slot = slot.ok_or_else(|| Fault::invalid("a constant buffer's number", index))?;
        if let Some(constants) = *slot {
            return Ok(constants);
        }
        let (base, size) = self.kind.constant_buffers();
        let span = memory.open_at(registers, base.at(index), Cache::Shader)?;
        // The size counts lines of sixteen vectors.
        Ok(*slot.insert(Constants { span, dwords: (registers.get(size.at(index))? & 0x1ff) * 64 }))
    }

    pub fn rat(&mut self, board: &Board, registers: &Registers, memory: &Memory, index: u32) -> Result<&Rat, Fault> {
        let place = self.rats.iter().position(|(known, _)| *known == index).unwrap_or(self.rats.len());
        if place == self.rats.len() {
            self.rats.push((index, Rat::new(board, registers, memory, index)?));
        }
        Ok(&self.rats[place].1)
    }

    pub fn buffer(
        &mut self,
        has_vertex_cache: bool,
        registers: &Registers,
        memory: &Memory,
        (resource, in_fetch_shader): (u32, bool),
    ) -> Result<VertexBuffer, Fault> {
        let generation = registers.generation();
        let has_own = in_fetch_shader && generation >= Generation::Evergreen;
        let slot = resource.saturating_add(if has_own {
            FETCH_SHADER_RESOURCES
        } else {
            self.kind.first_resource(generation)
        });
        if let Some(&(_, buffer)) = self.buffers.iter().find(|(known, _)| *known == slot) {
            return Ok(buffer);
        }
        let buffer = VertexBuffer::new(has_vertex_cache, registers, memory, slot)?;
        self.buffers.push((slot, buffer));
        Ok(buffer)
    }
}

impl VertexBuffer {
    fn new(has_vertex_cache: bool, registers: &Registers, memory: &Memory, slot: u32) -> Result<Self, Fault> {
        use SQ_VTX_CONSTANT_WORD2::*;
        let get = |field: Field| registers.get(field.at(slot));
        let low = get(SQ_VTX_CONSTANT_WORD0.into())?;
        let kind = get(SQ_VTX_CONSTANT_LAST_WORD::TYPE)?;
        if kind != TYPE_BUFFER {
            return Err(Fault::Invalid(format!(
                "{} is {kind}, and no buffer",
                SQ_VTX_CONSTANT_LAST_WORD::TYPE.at(slot)
            )));
        }
        let address = u64::from(low) | u64::from(get(BASE_ADDRESS_HI)?) << 32;
        let is_ring =
            [SQ_ESGS_RING_BASE, SQ_GSVS_RING_BASE].into_iter().any(|ring| registers.address(ring) == Ok(address));
        let caches = match has_vertex_cache {
            _ if is_ring || get(SQ_VTX_CONSTANT_WORD3::UNCACHED)? != 0 => [Cache::Direct; 2],
            true => [Cache::Vertex, Cache::Texture],
            false => [Cache::Texture; 2],
        };
        let [by_vertex, by_texture] = caches.map(|cache| memory.open(address, cache, SQ_VTX_CONSTANT_WORD0.name));
        let spans = [by_vertex?, by_texture?];
        let number = match get(NUM_FORMAT_ALL)? {
            0 => NumFormat::Norm,
            1 => NumFormat::Int,
            2 => NumFormat::Scaled,
            other => return Err(Fault::invalid(NUM_FORMAT_ALL.at(slot), other)),
        };
        let mut swizzle = [0, 1, 2, 3];
        if registers.generation() >= Generation::Evergreen {
            use SQ_VTX_CONSTANT_WORD3::*;
            swizzle = [get(DST_SEL_X)?, get(DST_SEL_Y)?, get(DST_SEL_Z)?, get(DST_SEL_W)?].map(|select| select as u8);
        }
        Ok(Self {
            spans,
            swizzle,
            size: (get(SQ_VTX_CONSTANT_WORD1.into())? as usize + 1).min(spans[0].len()),
            stride: get(STRIDE)?,
            format: Format {
                data: get(DATA_FORMAT)? as u8,
                number,
                signed: get(FORMAT_COMP_ALL)? != 0,
                no_zero: get(SRF_MODE_ALL)? != 0,
                endian_swap: get(ENDIAN_SWAP)? as u8,
            },
        })
    }
}
