//! Each thread's scratch memory.

use tepui_r600::{Generation, MemRead, MemReadOp, MemWrite, Swizzled};

use super::output::channels;
use super::run::Runner;
use super::word::each;
use super::{Fault, Lanes, Origin, Word};

pub(super) struct Scratch {
    width: usize,
    /// By element, then lane.
    cells: Vec<Cell>,
    /// Writes are numbered from 1, and land in order.
    last_write: u64,
    last_to_acknowledge: u64,
    last_acknowledged: u64,
}

#[derive(Clone)]
struct Cell {
    value: [Word; 4],
    write: u64,
}

impl Scratch {
    pub fn new(elements: u32, width: usize) -> Self {
        let cells = vec![Cell { value: [Word::undefined(Origin::Scratch); 4], write: 0 }; elements as usize * width];
        Self { width, cells, last_write: 0, last_to_acknowledge: 0, last_acknowledged: 0 }
    }

    pub fn acknowledge(&mut self) {
        self.last_acknowledged = self.last_to_acknowledge;
    }

    fn cell(&mut self, element: u32, lane: usize) -> Result<&mut Cell, Fault> {
        let cell = self.cells.get_mut(element as usize * self.width + lane);
        cell.ok_or(Fault::OutOfBounds("scratch memory", element.into()))
    }

    fn read(&mut self, element: u32, lane: usize) -> Result<[Word; 4], Fault> {
        let landed = self.last_acknowledged;
        let cell = self.cell(element, lane)?;
        if cell.write > landed { Err(Fault::Unacknowledged) } else { Ok(cell.value) }
    }
}

fn check_element_size(dwords_less_one: u8) -> Result<(), Fault> {
    if dwords_less_one == 3 { Ok(()) } else { Err(Fault::not_modelled("scratch elements of under four dwords")) }
}

impl Runner<'_, '_> {
    /// The hardware clamps an index to the array's last element.
    fn scratch_element(&self, base: u16, index: u32, last: u16) -> Result<u32, Fault> {
        if index > last.into() {
            self.core.out_of_bounds("the array in scratch memory", index)?;
        }
        Ok(u32::from(base) + index.min(last.into()))
    }

    /// `MEM_SCRATCH`, which on R600 reads too.
    pub fn access_scratch(&mut self, write: &MemWrite, lanes: Lanes) -> Result<(), Fault> {
        let access = &write.access;
        check_element_size(access.elem_size)?;
        let in_order = self.generation == Generation::R600;
        if !in_order {
            let scratch = &mut self.wave.scratch;
            scratch.last_write += 1;
            // Mesa 22 relies on this without the instruction's mark.
            if access.ack {
                scratch.last_to_acknowledge = scratch.last_write;
            }
        }
        for lane in each(lanes) {
            let first = self.scratch_element(write.array_base, self.write_index(access, lane)?, access.array_size)?;
            for step in 0..=access.burst {
                let wave = &mut *self.wave;
                let place = wave.loop_relative(access.gpr, access.rel, step)?;
                let element = first + u32::from(step);
                if in_order && access.ack {
                    let value = wave.scratch.read(element, lane)?;
                    for channel in channels(access) {
                        let row = wave.row(place, channel as u8);
                        wave.registers[row.start + lane] = value[channel];
                    }
                } else {
                    let (value, number) = (wave.vector(place, lane), wave.scratch.last_write);
                    let cell = wave.scratch.cell(element, lane)?;
                    cell.write = number;
                    channels(access).for_each(|channel| cell.value[channel] = value[channel]);
                }
            }
        }
        Ok(())
    }

    pub fn read_scratch(&mut self, read: &MemRead, lanes: Lanes) -> Result<(), Fault> {
        if read.op != MemReadOp::Scratch {
            return Err(Fault::not_modelled(read.op));
        }
        check_element_size(read.elem_size)?;
        for lane in each(lanes) {
            let index =
                if read.indexed { self.fetch_index(read.src_gpr, read.src_rel, read.src_chan, lane)? } else { 0 };
            let first = self.scratch_element(read.array_base, index, read.array_size)?;
            for step in 0..=read.burst {
                let value = self.wave.scratch.read(first + u32::from(step), lane)?;
                let to = Swizzled { gpr: read.dst.gpr + step, ..read.dst };
                self.wave.write_swizzled(to, lane, value, Word::float(1.0))?;
            }
        }
        Ok(())
    }
}
