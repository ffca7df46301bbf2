//! Skips packets by the result of a query.

use tepui_r600::stream::bits;

use super::address;
use super::events::{BACKEND_BYTES, WRITTEN};
use crate::card::{Fault, Gpu};

const CLEAR: u32 = 0;
const SAMPLES_PASSED: u32 = 1;
const STREAM_OVERFLOWED: u32 = 2;
const DRAW_IF_VISIBLE: u32 = 1 << 8;
const DO_NOT_WAIT: u32 = 1 << 12;
const CONTINUE: u32 = 1 << 31;

#[derive(Default)]
pub struct Predicate {
    /// Whether a sample passed, or a stream overflowed, in any of the results so far.
    happened: bool,
    skips: bool,
}

impl Predicate {
    pub fn allows(&self) -> bool {
        !self.skips
    }

    pub fn set(&mut self, gpu: &Gpu, body: &[u32]) -> Result<(), Fault> {
        let (place, control) = (address(body) & !15, body[1]);
        let counter = |offset| {
            let [low, high] = gpu.memory.take(place + offset)?;
            let value = u64::from(low) | u64::from(high) << 32;
            if value & WRITTEN == 0 && control & DO_NOT_WAIT == 0 {
                return Err(Fault::hang("it waits for a result that no event has written"));
            }
            Ok(value)
        };
        let growth = |begin, end| Ok::<_, Fault>(counter(end)?.wrapping_sub(counter(begin)?));
        self.happened &= control & CONTINUE != 0;
        let visible = match bits(control, 16, 18) {
            CLEAR => {
                *self = Self::default();
                return Ok(());
            }
            SAMPLES_PASSED => {
                for backend in 0..u64::from(gpu.board.render_backends) {
                    self.happened |= growth(backend * BACKEND_BYTES, backend * BACKEND_BYTES + 8)? != 0;
                }
                self.happened
            }
            STREAM_OVERFLOWED => {
                self.happened |= growth(0, 16)? != growth(8, 24)?;
                !self.happened
            }
            other => return Err(Fault::invalid("PRED_OP", other)),
        };
        self.skips = visible != (control & DRAW_IF_VISIBLE != 0);
        Ok(())
    }
}
