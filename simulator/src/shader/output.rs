//! Exports, and writes to rings and stream-out buffers.

use tepui_r600::{Access, Export, ExportKind, MemWrite, MemWriteOp, Rule, Select};

use super::run::Runner;
use super::word::each;
use super::{Fault, Lanes, Origin, Word};

#[derive(Default)]
pub(super) struct Exports {
    targets: Vec<Target>,
    /// For each kind that has been exported, whether its last export has come.
    done: [Option<bool>; 3],
}

struct Target {
    key: (ExportKind, u16),
    lanes: Vec<[Word; 4]>,
}

impl Exports {
    pub fn get(&self, kind: ExportKind, target: u16) -> Option<&[[Word; 4]]> {
        self.targets.iter().find(|entry| entry.key == (kind, target)).map(|entry| &*entry.lanes)
    }

    fn entry(&mut self, key: (ExportKind, u16), width: usize) -> &mut [[Word; 4]] {
        let index = self.targets.iter().position(|entry| entry.key == key).unwrap_or_else(|| {
            self.targets.push(Target { key, lanes: vec![[Word::undefined(Origin::Result); 4]; width] });
            self.targets.len() - 1
        });
        &mut self.targets[index].lanes
    }

    /// A card waits for ever for an `EXPORT_DONE` that does not come.
    pub fn finish(&self) -> Result<(), Fault> {
        if self.done.contains(&Some(false)) {
            return Err(Fault::rule(Rule::ControlFlow, "the last export of a kind is not an EXPORT_DONE"));
        }
        Ok(())
    }
}

/// The channels that a write to memory stores.
pub(super) fn channels(access: &Access) -> impl Iterator<Item = usize> {
    each(Lanes::from(access.mask & 0xf))
}

impl Runner<'_, '_> {
    pub fn export(&mut self, export: &Export, lanes: Lanes) -> Result<(), Fault> {
        let wave = &mut *self.wave;
        if wave.exports.done[export.kind as usize].replace(export.done) == Some(true) {
            return Err(Fault::rule(Rule::ControlFlow, "an export follows the EXPORT_DONE of its kind"));
        }
        for step in 0..=export.burst {
            let target = export.array_base + u16::from(step);
            match (export.kind, target) {
                (ExportKind::Pixel, 0..8 | 61) | (ExportKind::Position, 60..64) | (ExportKind::Param, 0..32) => {}
                _ => return Err(Fault::OutOfBounds("this kind of export", target.into())),
            }
            if lanes == 0 {
                continue;
            }
            let place = wave.loop_relative(export.src.gpr, export.src.rel, step)?;
            let rows = export.src.select.map(|select| select.chan().map(|channel| wave.row(place, channel)));
            let stored = wave.exports.entry((export.kind, target), wave.width);
            for (channel, (select, row)) in export.src.select.into_iter().zip(rows).enumerate() {
                let mut fill = |word| each(lanes).for_each(|lane| stored[lane][channel] = word);
                match (select, row) {
                    (_, Some(row)) => {
                        each(lanes).for_each(|lane| stored[lane][channel] = wave.registers[row.start + lane])
                    }
                    (Select::Zero, _) => fill(Word::new(0)),
                    (Select::One, _) => fill(Word::float(1.0)),
                    // Depth, stencil and coverage come to one target in separate exports.
                    _ => {}
                }
            }
        }
        Ok(())
    }

    pub fn write_memory(&mut self, write: &MemWrite, lanes: Lanes) -> Result<(), Fault> {
        let access = &write.access;
        match write.op {
            MemWriteOp::Scratch => return self.access_scratch(write, lanes),
            MemWriteOp::Reduct | MemWriteOp::Export | MemWriteOp::ExportCombined => {
                return Err(Fault::not_modelled(write.op));
            }
            _ => {}
        }
        for step in 0..=access.burst {
            let place = self.wave.loop_relative(access.gpr, access.rel, step)?;
            for lane in each(lanes) {
                let element = self.write_index(access, lane)?.wrapping_add(step.into());
                let first = element.wrapping_mul(u32::from(access.elem_size) + 1).wrapping_add(write.array_base.into());
                let value = self.wave.vector(place, lane);
                for channel in channels(access) {
                    self.bus.stream(write.op, lane, first.wrapping_add(channel as u32), value[channel])?;
                }
            }
        }
        Ok(())
    }

    pub fn write_index(&self, access: &Access, lane: usize) -> Result<u32, Fault> {
        if !access.indexed {
            return Ok(0);
        }
        self.wave.vector(self.wave.lasting(access.index_gpr.into())?, lane)[0].get()
    }
}
