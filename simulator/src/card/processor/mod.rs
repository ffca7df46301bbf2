//! The command processor. It finishes each packet before the next, so every wait for the pipeline is already met.

mod dispatch;
mod draws;
mod events;
mod hangs;
mod predication;
mod transfers;

use std::collections::BTreeMap;

use tepui_r600::registers::DB_RENDER_OVERRIDE;
use tepui_r600::stream::{Opcode, Packet, packets};

use super::{Clock, Fault, Gpu, Refusal, kernel};

struct Processor<'a> {
    gpu: Gpu<'a>,
    clock: Clock,
    draws: draws::DrawState,
    predicate: predication::Predicate,
    /// The context registers that packets for compute have set, by offset. Draws do not see them.
    compute_context: BTreeMap<u32, u32>,
}

/// `words` have been relocated.
pub(super) fn execute(gpu: Gpu, clock: Clock, words: &[u32]) -> Result<(), Refusal> {
    let generation = gpu.board.generation();
    let (draws, predicate, compute_context) = Default::default();
    let mut processor = Processor { gpu, clock, draws, predicate, compute_context };
    for packet in packets(generation, words) {
        let packet = packet?;
        if !packet.predicated || processor.predicate.allows() {
            let refusal = |fault| Refusal { at: packet.at, packet: Some(packet.opcode.name()), fault };
            processor.packet(&packet).map_err(refusal)?;
        }
    }
    Ok(())
}

/// The 40 bits in a dword and the low byte of the next.
fn address(dwords: &[u32]) -> u64 {
    u64::from(dwords[0]) | u64::from(dwords[1] & 0xff) << 32
}

impl Processor<'_> {
    fn packet(&mut self, packet: &Packet) -> Result<(), Fault> {
        use Opcode::*;
        let body = packet.body;
        self.gpu.memory.caches.tick();
        let render_override = DB_RENDER_OVERRIDE.offset(self.gpu.board.generation());
        self.draws.has_own_override |= packet.registers().any(|(offset, _)| Some(offset) == render_override);
        match packet.opcode {
            SetContextReg if packet.for_compute => self.compute_context.extend(packet.registers()),
            SetConfigReg | SetContextReg | SetAluConst | SetBoolConst | SetLoopConst | SetResource | SetSampler
            | SetCtlConst => packet.registers().for_each(|(offset, value)| self.gpu.registers.store(offset, value)),
            ClearState => kernel::clear_state(&mut self.gpu.registers),
            // These order the processor's own stages and its copies of the registers, of which there is one here.
            Nop | ContextControl | Start3dCmdbuf | PfpSyncMe | DeallocState | SurfaceBaseUpdate | StrmoutBaseUpdate => {
            }
            IndexType | NumInstances | IndexBase | IndexBufferSize | SetBase => self.draws.set(packet)?,
            DrawIndex | DrawIndex2 | DrawIndexAuto | DrawIndexImmd | DrawIndexOffset | DrawIndexOffset2
            | DrawIndirect | DrawIndexIndirect => self.draw(packet)?,
            DispatchDirect => self.dispatch(packet)?,
            SetPredication => self.predicate.set(&self.gpu, body)?,
            SurfaceSync => self.surface_sync(body[0]),
            EventWrite => self.event(body)?,
            EventWriteEop => self.end_of_pipe(body)?,
            EventWriteEos => self.end_of_shader(body)?,
            WaitRegMem => self.wait(body)?,
            MemWrite => self.write_memory(body)?,
            CopyDw => self.copy_dword(body)?,
            CpDma => self.copy(body)?,
            StrmoutBufferUpdate => self.update_stream_out(body)?,
            DispatchIndirect => return Err(Fault::not_modelled("indirect dispatches")),
            SetAppendCnt => self.set_append_counter(body)?,
        }
        Ok(())
    }
}
