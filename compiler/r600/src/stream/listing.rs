//! Streams as text, with the names of packets, registers and fields.

use std::fmt;

use super::{Opcode, Packet, Ring, SavedStream, dma_packets, packets};
use crate::registers::{Entry, SQ_VTX_CONSTANT_LAST_WORD, entries};
use crate::{Generation, decode};

/// A resource's words have two meanings, by its type.
fn find(generation: Generation, offset: u32, is_buffer: bool) -> Option<(&'static Entry, u32)> {
    let found = entries().filter_map(|entry| Some((entry, entry.register.index_of(generation, offset)?)));
    found.min_by_key(|(entry, _)| entry.register.name.starts_with("SQ_VTX_CONSTANT") != is_buffer)
}

/// Its offset, if the table lacks it.
pub fn register_name(generation: Generation, offset: u32) -> String {
    find(generation, offset, false)
        .map_or_else(|| format!("register {offset:#x}"), |(entry, index)| entry.register.at(index).to_string())
}

fn list_registers(f: &mut fmt::Formatter, generation: Generation, packet: &Packet) -> fmt::Result {
    let mut is_buffer = false;
    for (index, (offset, value)) in packet.registers().enumerate() {
        let resource_words = if generation < Generation::Evergreen { 7 } else { 8 };
        if packet.opcode == Opcode::SetResource && index % resource_words == 0 {
            let last = packet.body.get(index + resource_words);
            is_buffer = last.is_some_and(|&last| SQ_VTX_CONSTANT_LAST_WORD::TYPE.of(generation, last) == 3);
        }
        let Some((entry, index)) = find(generation, offset, is_buffer) else {
            writeln!(f, "        {offset:#07x} = {value:#010x}")?;
            continue;
        };
        write!(f, "        {} = {value:#010x}", entry.register.at(index))?;
        for field in entry.fields {
            match field.of(generation, value) {
                0 => {}
                bits => write!(f, " {}={bits}", field.name)?,
            }
        }
        writeln!(f)?;
    }
    Ok(())
}

fn list_words(f: &mut fmt::Formatter, words: &[u32]) -> fmt::Result {
    words.iter().try_for_each(|word| write!(f, " {word:#x}"))?;
    writeln!(f)
}

impl fmt::Display for SavedStream {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let generation = self.chip.generation();
        writeln!(f, "; {}, {:?} ring, {} dwords", self.chip, self.ring, self.words.len())?;
        match self.ring {
            Ring::Graphics => packets(generation, &self.words).try_for_each(|packet| match packet {
                Ok(packet) => {
                    let predicated = if packet.predicated { " (predicated)" } else { "" };
                    let compute = if packet.for_compute { " (compute)" } else { "" };
                    write!(f, "{:5} {}{predicated}{compute}", packet.at, packet.opcode.name())?;
                    list_words(f, if packet.first_register.is_some() { &[] } else { packet.body })?;
                    list_registers(f, generation, &packet)
                }
                Err(malformed) => writeln!(f, "; {malformed}"),
            })?,
            Ring::Dma => dma_packets(generation, &self.words).try_for_each(|packet| match packet {
                Ok(packet) => {
                    write!(f, "{:5} {} of {}:", packet.at, packet.op.name(), packet.count)?;
                    list_words(f, packet.body)
                }
                Err(malformed) => writeln!(f, "; {malformed}"),
            })?,
        }
        self.shaders.iter().try_for_each(|(name, binary)| match decode(self.chip, binary) {
            Ok(program) => write!(f, "\n; {name}\n{program}"),
            Err(error) => writeln!(f, "\n; {name}: {error}"),
        })
    }
}
