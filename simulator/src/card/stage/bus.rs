//! What a stage's shader sees of the card.

use tepui_r600::registers::*;
use tepui_r600::{FetchType, FlowOp, MemWriteOp};

use super::bindings::VertexBuffer;
use super::{Bindings, Launcher};
use crate::card::GlobalShare;
use crate::card::{Board, Cache, Memory, Registers};
use crate::shader::{
    Buffer, BufferFetch, Bus, CONSTANT_FILE, Element, Fault, Lanes, LoopConstant, Parameter, TextureFetch, Word,
};

/// Of each of the two stages that have a part of the constant file.
const FILE_DWORDS: u32 = 1024;

pub struct StageBus<'a, 'm> {
    pub board: &'a Board,
    pub registers: &'a Registers,
    pub memory: &'a mut Memory<'m>,
    pub shared: &'a mut GlobalShare,
    pub bindings: &'a mut Bindings,
    pub launcher: &'a mut dyn Launcher,
}

impl StageBus<'_, '_> {
    fn vertex_buffer(&mut self, resource: u32, in_fetch_shader: bool) -> Result<VertexBuffer, Fault> {
        let has_vertex_cache = self.board.chip.has_vertex_cache();
        Ok(self.bindings.buffer(has_vertex_cache, self.registers, self.memory, (resource, in_fetch_shader))?)
    }
}

impl Bus for StageBus<'_, '_> {
    fn constant(&mut self, buffer: u32, dword: u32) -> Result<Option<u32>, Fault> {
        if buffer == CONSTANT_FILE {
            let register = || SQ_ALU_CONSTANT.at(self.bindings.kind.bank() * FILE_DWORDS + dword);
            return Ok((dword < FILE_DWORDS).then(|| self.registers.get(register())).transpose()?);
        }
        let constants = self.bindings.constants(self.registers, self.memory, buffer)?;
        Ok((dword < constants.dwords)
            .then(|| self.memory.read_dword(constants.span, 4 * dword as usize))
            .transpose()?)
    }

    fn bool_constant(&mut self, index: u32) -> Result<bool, Fault> {
        Ok(self.registers.get(SQ_BOOL_CONST.at(self.bindings.kind.bank()))? >> (index & 31) & 1 != 0)
    }

    fn loop_constant(&mut self, index: u32) -> Result<LoopConstant, Fault> {
        let slot = self.bindings.kind.bank() * 32 + index;
        Ok(LoopConstant {
            trips: self.registers.get(SQ_LOOP_CONST::COUNT.at(slot))?,
            first_index: self.registers.signed(SQ_LOOP_CONST::INIT.at(slot))?,
            step: self.registers.signed(SQ_LOOP_CONST::INC.at(slot))?,
        })
    }

    fn parameter(&mut self, index: u32, lane: usize) -> Result<Parameter, Fault> {
        self.launcher.parameter(index, lane)
    }

    fn buffer(&mut self, resource: u32, in_fetch_shader: bool) -> Result<Buffer<'_>, Fault> {
        let VertexBuffer { spans, size, stride, format, swizzle } = self.vertex_buffer(resource, in_fetch_shader)?;
        Ok(Buffer { bytes: &self.memory.peek(spans[0])[..size], stride, format, swizzle })
    }

    fn fetched(&mut self, fetch: &BufferFetch) -> Result<(), Fault> {
        let spans = self.vertex_buffer(fetch.resource, fetch.in_fetch_shader)?.spans;
        for &address in fetch.addresses {
            self.memory.read(spans[usize::from(fetch.through_texture_cache)], address as usize, fetch.bytes)?;
        }
        Ok(())
    }

    fn index_base(&mut self, fetch_type: FetchType) -> Result<u32, Fault> {
        let is_instance = fetch_type == FetchType::Instance;
        Ok(self.registers.get(if is_instance { SQ_VTX_START_INST_LOC } else { SQ_VTX_BASE_VTX_LOC })?)
    }

    fn sample(&mut self, fetch: &TextureFetch) -> Result<[u32; 4], Fault> {
        Ok(self.bindings.samplers.sample(self.board, self.registers, self.memory, fetch)?)
    }

    fn element(&mut self, target: u32, coordinates: [Word; 3]) -> Result<Option<Element<'_>>, Fault> {
        let rat = self.bindings.rat(self.board, self.registers, self.memory, target)?;
        Ok(rat.element(self.memory, coordinates)?)
    }

    fn give_back(&mut self, target: u32, slot: u32, bytes: &[u8]) -> Result<(), Fault> {
        let span = self.memory.open_at(self.registers, CB_IMMED_BASE.at(target), Cache::Direct)?;
        self.memory.write(span, slot as usize * bytes.len(), bytes.len())?.copy_from_slice(bytes);
        Ok(())
    }

    fn shared_dword(&mut self, dword: u32) -> Result<&mut u32, Fault> {
        Ok(self.shared.dword(dword)?)
    }

    fn stream(&mut self, op: MemWriteOp, lane: usize, dword: u32, value: Word) -> Result<(), Fault> {
        self.launcher.stream(self.memory, op, lane, dword, value)
    }

    fn emit(&mut self, op: FlowOp, stream: u32, lanes: Lanes) -> Result<(), Fault> {
        self.launcher.emit(op, stream, lanes)
    }
}
