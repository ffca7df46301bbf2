//! The packets that move values between memory and registers, or wait for them.

use tepui_r600::stream::{Opcode, bits, register_name};

use super::{Processor, address};
use crate::card::{Cache, Fault};

/// The offset of `GDS_APPEND_COUNT_0`, by which packets name the append counters.
pub const APPEND_COUNTERS: u32 = 0x2872c;
const CONTEXT_REGISTERS: u32 = 0x28000;

impl Processor<'_> {
    /// A dword at an address, or in the register that the first dword numbers.
    fn load(&self, in_memory: bool, place: &[u32]) -> Result<u32, Fault> {
        if in_memory {
            return self.gpu.memory.take(address(place) & !3).map(|[value]| value);
        }
        let offset = place[0] << 2;
        let unset = || Fault::Unset(register_name(self.gpu.board.generation(), offset));
        self.gpu.registers.load(offset).ok_or_else(unset)
    }

    pub(super) fn wait(&self, body: &[u32]) -> Result<(), Fault> {
        let (value, reference) = (self.load(body[0] & 0x10 != 0, &body[1..])? & body[4], body[3]);
        let is_met = match body[0] & 7 {
            0 => true,
            1 => value < reference,
            2 => value <= reference,
            3 => value == reference,
            4 => value != reference,
            5 => value >= reference,
            6 => value > reference,
            other => return Err(Fault::invalid("FUNCTION", other)),
        };
        if is_met {
            Ok(())
        } else {
            Err(Fault::hang(format_args!("it waits on {value:#x}, which nothing will change")))
        }
    }

    pub(super) fn write_memory(&mut self, body: &[u32]) -> Result<(), Fault> {
        if body[0] & 7 != 0 {
            return Err(Fault::Invalid("its address is no multiple of 8".into()));
        }
        let (is_clock, is_dword) = (bits(body[1], 16, 16) != 0, bits(body[1], 18, 18) != 0);
        let value = if is_clock { self.clock.ticks() } else { u64::from(body[2]) | u64::from(body[3]) << 32 };
        self.gpu.memory.put(address(body), &value.to_le_bytes()[..if is_dword { 4 } else { 8 }])
    }

    pub(super) fn copy_dword(&mut self, body: &[u32]) -> Result<(), Fault> {
        let value = self.load(body[0] & 1 != 0, &body[1..])?;
        if body[0] & 2 != 0 {
            return self.gpu.memory.put(address(&body[3..]) & !3, &value.to_le_bytes());
        }
        let (offset, generation) = (body[3] << 2, self.gpu.board.generation());
        let windows = [Opcode::SetConfigReg, Opcode::SetContextReg, Opcode::SetCtlConst];
        if !windows.into_iter().filter_map(|opcode| opcode.window(generation)).any(|window| window.contains(&offset)) {
            return Err(Fault::invalid("its register", offset));
        }
        self.gpu.registers.store(offset, value);
        Ok(())
    }

    pub(super) fn copy(&mut self, body: &[u32]) -> Result<(), Fault> {
        let (bytes, to) = (bits(body[4], 0, 20) as usize, address(&body[2..]));
        let memory = &mut self.gpu.memory;
        // The source, the destination, and the command's swaps and address spaces.
        match (bits(body[1], 29, 30), bits(body[1], 20, 21), bits(body[4], 22, 29)) {
            (0, 0, 0) => memory.copy(address(body), to, bytes),
            (2, 0, 0) if !bytes.is_multiple_of(4) => Err(Fault::invalid("the size of a fill", bytes as u32)),
            (2, 0, 0) => {
                let place = memory.write(memory.open(to, Cache::Direct, "the destination")?, 0, bytes)?;
                place.as_chunks_mut().0.fill(body[0].to_le_bytes());
                Ok(())
            }
            (0, 1, 0x20) => (0..bytes as u32 / 4).try_for_each(|step| {
                [*self.gpu.shared.dword(body[2] / 4 + step)?] = memory.take(address(body) + 4 * u64::from(step))?;
                Ok(())
            }),
            _ => Err(Fault::not_modelled("copies that swap bytes, reach registers or read the global data share")),
        }
    }

    pub(super) fn set_append_counter(&mut self, body: &[u32]) -> Result<(), Fault> {
        if body[0] & 3 != 3 {
            return Err(Fault::not_modelled("append counters that are not set from memory"));
        }
        let counter = (body[0] >> 16).wrapping_sub((APPEND_COUNTERS - CONTEXT_REGISTERS) / 4);
        *self.gpu.shared.dword(counter)? = self.load(true, &body[1..])?;
        Ok(())
    }

    pub(super) fn update_stream_out(&mut self, body: &[u32]) -> Result<(), Fault> {
        let filled = &mut self.gpu.counters.filled_bytes[bits(body[0], 8, 9) as usize];
        if body[0] & 1 != 0 {
            self.gpu.memory.put(address(&body[1..]), &filled.to_le_bytes())?;
        }
        match bits(body[0], 1, 2) {
            0 => *filled = body[3] << 2,
            2 => [*filled] = self.gpu.memory.take(address(&body[3..]))?,
            _ => {}
        }
        Ok(())
    }
}
