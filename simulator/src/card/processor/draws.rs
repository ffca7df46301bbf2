//! The packets that draw, and those that prepare for them.

use tepui_r600::registers::*;
use tepui_r600::stream::{Opcode, Packet};

use super::{Processor, address, hangs};
use crate::card::{Cache, DrawCall, Fault, Indices, draw};

const SOURCE_MEMORY: u32 = 0;
const SOURCE_IMMEDIATE: u32 = 1;
const SOURCE_AUTOMATIC: u32 = 2;
/// In the initiator: the count is that of the vertices in a stream-out buffer.
const USE_OPAQUE: u32 = 1 << 6;

#[derive(Default)]
pub struct DrawState {
    /// Whether `DB_RENDER_OVERRIDE` was set since the last draw.
    pub has_own_override: bool,
    index_bytes: Option<u32>,
    instances: Option<u32>,
    index_base: Option<u64>,
    index_limit: Option<u32>,
    indirect_base: Option<u64>,
}

fn required<T>(value: Option<T>, packet: Opcode) -> Result<T, Fault> {
    value.ok_or_else(|| Fault::Unset(packet.name().into()))
}

impl DrawState {
    pub fn set(&mut self, packet: &Packet) -> Result<(), Fault> {
        match (packet.opcode, packet.body[0]) {
            (Opcode::IndexType, kind @ (0 | 1)) => self.index_bytes = Some(2 << kind),
            (Opcode::NumInstances, count) => self.instances = Some(count),
            (Opcode::IndexBase, _) => self.index_base = Some(address(packet.body)),
            (Opcode::IndexBufferSize, count) => self.index_limit = Some(count),
            (Opcode::SetBase, 1) => self.indirect_base = Some(address(&packet.body[1..])),
            (_, other) => return Err(Fault::invalid("its first dword", other)),
        }
        Ok(())
    }

    fn index_address(&self, first: u32) -> Result<u64, Fault> {
        let bytes = required(self.index_bytes, Opcode::IndexType)?;
        Ok(required(self.index_base, Opcode::IndexBase)? + u64::from(first) * u64::from(bytes))
    }
}

impl Processor<'_> {
    pub(super) fn draw(&mut self, packet: &Packet) -> Result<(), Fault> {
        self.gpu.record.begin(packet.at, packet.opcode.name());
        let (body, mut instances) = (packet.body, self.draws.instances);
        let (count, initiator, indices) = match packet.opcode {
            Opcode::DrawIndexAuto if body[1] & USE_OPAQUE != 0 => (self.opaque_count()?, body[1], Indices::Automatic),
            Opcode::DrawIndexAuto => (body[0], body[1], Indices::Automatic),
            Opcode::DrawIndexImmd => (body[0], body[1], Indices::Immediate(&body[2..])),
            Opcode::DrawIndex => (body[2], body[3], self.indices(address(body), body[2])?),
            Opcode::DrawIndex2 => (body[3], body[4], self.indices(address(&body[1..]), body[0])?),
            Opcode::DrawIndexOffset => (body[1], body[2], self.indices(self.draws.index_address(body[0])?, body[1])?),
            Opcode::DrawIndexOffset2 => {
                (body[2], body[3], self.indices(self.draws.index_address(body[1])?, body[0].saturating_sub(body[1]))?)
            }
            _ => {
                let (count, indirect_instances, indices) = self.indirect(packet)?;
                instances = Some(indirect_instances);
                (count, body[1], indices)
            }
        };
        let (source, index_bytes) = match indices {
            Indices::Automatic => (SOURCE_AUTOMATIC, 4),
            Indices::Immediate(_) => (SOURCE_IMMEDIATE, required(self.draws.index_bytes, Opcode::IndexType)?),
            Indices::Buffer { .. } => (SOURCE_MEMORY, required(self.draws.index_bytes, Opcode::IndexType)?),
        };
        if initiator & 3 != source {
            return Err(Fault::invalid("VGT_DRAW_INITIATOR.SOURCE_SELECT", initiator & 3));
        }
        if matches!(indices, Indices::Immediate(dwords) if 4 * (dwords.len() as u64) < u64::from(count) * u64::from(index_bytes))
        {
            return Err(Fault::hang(format_args!("the packet has fewer than its {count} indices")));
        }
        let instances = required(instances, Opcode::NumInstances)?;
        // The hardware draws once for a count of zero in the packet, but not for one in memory.
        let is_indirect = matches!(packet.opcode, Opcode::DrawIndirect | Opcode::DrawIndexIndirect);
        let instances = instances.max((!is_indirect).into());
        if std::mem::take(&mut self.draws.has_own_override) {
            hangs::check(&self.gpu.registers)?;
        }
        draw::draw(&mut self.gpu, &DrawCall { count, instances, indices, index_bytes })
    }

    fn indices(&self, address: u64, limit: u32) -> Result<Indices<'static>, Fault> {
        Ok(Indices::Buffer { span: self.gpu.memory.open(address, Cache::Direct, "the index buffer")?, limit })
    }

    fn opaque_count(&self) -> Result<u32, Fault> {
        let registers = &self.gpu.registers;
        let bytes = registers.get(VGT_STRMOUT_DRAW_OPAQUE_BUFFER_FILLED_SIZE)?;
        let bytes = bytes.saturating_sub(registers.get(VGT_STRMOUT_DRAW_OPAQUE_OFFSET)?);
        Ok((bytes / 4).checked_div(registers.get(VGT_STRMOUT_DRAW_OPAQUE_VERTEX_STRIDE)?).unwrap_or(0))
    }

    /// The counts of indices and of instances, and the indices.
    fn indirect(&mut self, packet: &Packet) -> Result<(u32, u32, Indices<'static>), Fault> {
        let place = required(self.draws.indirect_base, Opcode::SetBase)? + u64::from(packet.body[0]);
        let ([count, instances, base_vertex, first_instance], indices) = if packet.opcode == Opcode::DrawIndirect {
            (self.gpu.memory.take(place)?, Indices::Automatic)
        } else {
            let [count, instances, first, base_vertex, first_instance] = self.gpu.memory.take(place)?;
            let limit = required(self.draws.index_limit, Opcode::IndexBufferSize)?;
            let indices = self.indices(self.draws.index_address(first.min(limit))?, limit.saturating_sub(first))?;
            ([count, instances, base_vertex, first_instance], indices)
        };
        self.gpu.registers.set(SQ_VTX_BASE_VTX_LOC, base_vertex);
        self.gpu.registers.set(SQ_VTX_START_INST_LOC, first_instance);
        Ok((count, instances, indices))
    }
}
