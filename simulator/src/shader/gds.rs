//! The global data share, as far as atomic counters use it.

use tepui_r600::{Gds, GdsOp};

use super::atomic::Atomic;
use super::run::Runner;
use super::word::each;
use super::{Fault, Lanes, Word};

impl Runner<'_, '_> {
    pub fn access_gds(&mut self, gds: &Gds, lanes: Lanes) -> Result<(), Fault> {
        use GdsOp::*;
        // Evergreen's drivers name a counter, and Cayman's give its address.
        let counter = if gds.alloc_consume { self.wave.indexed(gds.uav, gds.uav_index)? } else { 0 };
        let returns = gds.op.name().ends_with("_RET");
        let sources = self.wave.read_lanes(gds.src)?;
        for lane in each(lanes) {
            let [address, first, second, _] = sources[lane];
            let (op, value) = match gds.op {
                ReadRet => (Atomic::Read, first),
                Write | XchgRet => (Atomic::Write, first),
                Add | AddRet => (Atomic::Add, first),
                Sub | SubRet => (Atomic::Subtract, first),
                MinInt | MinIntRet => (Atomic::Min, first),
                MaxInt | MaxIntRet => (Atomic::Max, first),
                MinUint | MinUintRet => (Atomic::MinUnsigned, first),
                MaxUint | MaxUintRet => (Atomic::MaxUnsigned, first),
                And | AndRet => (Atomic::And, first),
                Or | OrRet => (Atomic::Or, first),
                Xor | XorRet => (Atomic::Xor, first),
                CmpStore | CmpXchgRet => (Atomic::WriteIf(first), second),
                op => return Err(Fault::not_modelled(op)),
            };
            let cell = self.bus.shared_dword(counter.wrapping_add(address.get()? / 4))?;
            let old = Word::new(*cell);
            *cell = op.apply(old, value).get()?;
            if returns {
                self.wave.write_swizzled(gds.dst, lane, [old; 4], Word::new(1))?;
            }
        }
        Ok(())
    }
}
