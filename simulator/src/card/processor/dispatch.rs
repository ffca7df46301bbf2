//! Compute work.

use tepui_r600::registers::*;
use tepui_r600::stream::Packet;

use super::Processor;
use crate::card::{Fault, Stage, StageKind};

impl Processor<'_> {
    pub(super) fn dispatch(&mut self, packet: &Packet) -> Result<(), Fault> {
        let of_draws = self.gpu.registers.clone();
        self.compute_context.iter().for_each(|(&offset, &value)| self.gpu.registers.store(offset, value));
        self.run_groups(packet)?;
        self.gpu.registers = of_draws;
        Ok(())
    }

    fn run_groups(&mut self, packet: &Packet) -> Result<(), Fault> {
        let gpu = &mut self.gpu;
        gpu.record.begin(packet.at, packet.opcode.name());
        let (counts, initiator) = (packet.body, packet.body[3]);
        if initiator & 1 == 0 {
            return Err(Fault::invalid("VGT_DISPATCH_INITIATOR", initiator));
        }
        let axes = |register: Register| {
            let [x, y, z] = [0, 1, 2].map(|axis| gpu.registers.get(register.at(axis)));
            Ok::<_, Fault>([x?, y?, z?])
        };
        let (start, size) = (axes(VGT_COMPUTE_START)?, axes(SPI_COMPUTE_NUM_THREAD)?);
        let threads = size.into_iter().fold(1, u32::saturating_mul);
        let declared = gpu.registers.get(VGT_COMPUTE_THREAD_GROUP_SIZE)?;
        if declared != threads || threads == 0 {
            return Err(Fault::hang(format_args!(
                "VGT_COMPUTE_THREAD_GROUP_SIZE is {declared}, and SPI_COMPUTE_NUM_THREAD gives {threads} threads"
            )));
        }
        for id in [SPI_COMPUTE_INPUT_CNTL::TID_IN_GROUP_ENA, SPI_COMPUTE_INPUT_CNTL::TGID_ENA] {
            if !gpu.registers.flag(id)? {
                return Err(Fault::not_modelled(format_args!("dispatches without {id}")));
            }
        }
        let mut stage = Stage::new(gpu, StageKind::Compute)?;
        for z in start[2]..counts[2] {
            for y in start[1]..counts[1] {
                for x in start[0]..counts[0] {
                    stage.run_group(gpu, [x, y, z], size)?;
                    gpu.counters.compute_invocations += u64::from(threads);
                }
            }
        }
        Ok(())
    }
}
