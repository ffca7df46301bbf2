//! Turns allocated instructions into bytes, and bytes into listings.

use std::fmt::Write;

use iced_x86::{Code, Decoder, DecoderOptions, Encoder, Formatter, Instruction, IntelFormatter};

use crate::Condition;
use crate::allocate::Allocated;
use crate::jumps::straighten;

/// An allocated function is a list of these. Labels are numbers.
#[derive(Clone, Copy)]
pub(crate) enum Item {
    Inst(Instruction),
    Label(usize),
    Jump(Option<Condition>, usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub instructions: usize,
    pub spills: usize,
    /// Loads of spilled values into registers; memory operands are not counted.
    pub reloads: usize,
    pub moves: usize,
}

pub struct Program {
    /// The constant pool and then the code, to be placed at a multiple of 64.
    pub bytes: Vec<u8>,
    /// Where the code starts.
    pub entry: usize,
    pub arena_size: usize,
    pub counts: Counts,
}

pub(crate) fn encode(Allocated { mut items, labels, pool: mut bytes, arena_size, mut counts }: Allocated) -> Program {
    let labels = straighten(&mut items, labels);
    let entry = bytes.len().next_multiple_of(64);
    bytes.resize(entry, 0);
    bytes.reserve(8 * items.len());
    let mut encoder = Encoder::new(64);
    encoder.set_buffer(bytes);
    let (mut places, mut jumps, mut at) = (vec![0; labels], Vec::new(), entry);
    for item in &items {
        let inst = match *item {
            Item::Inst(inst) => inst,
            Item::Label(label) => {
                places[label] = at;
                continue;
            }
            Item::Jump(condition, _) => {
                Instruction::with_branch(condition.map_or(Code::Jmp_rel32_64, Condition::jump), 0)
                    .expect("it is a jump")
            }
        };
        at += encoder.encode(&inst, at as u64).unwrap_or_else(|error| panic!("{inst}: {error}"));
        counts.instructions += 1;
        if let Item::Jump(_, label) = *item {
            jumps.push((at, label));
        }
    }
    let mut bytes = encoder.take_buffer();
    for (end, label) in jumps {
        bytes[end - 4..end].copy_from_slice(&(places[label].wrapping_sub(end) as u32).to_le_bytes());
    }
    Program { bytes, entry, arena_size, counts }
}

/// Disassembles a program's `bytes`, and then gives its pool as words.
pub fn listing(bytes: &[u8], entry: usize) -> String {
    let mut formatter = IntelFormatter::new();
    let options = formatter.options_mut();
    options.set_hex_prefix("0x");
    options.set_hex_suffix("");
    options.set_uppercase_hex(false);
    options.set_branch_leading_zeros(false);
    options.set_space_after_operand_separator(true);
    let mut text = String::new();
    for inst in Decoder::with_ip(64, &bytes[entry..], entry as u64, DecoderOptions::NONE) {
        _ = write!(text, "{:#6x}  ", inst.ip());
        formatter.format(&inst, &mut text);
        text.push('\n');
    }
    for (index, line) in bytes[..entry].chunks(32).enumerate() {
        let words: Vec<String> =
            line.as_chunks().0.iter().map(|&word| format!("{:#x}", u32::from_le_bytes(word))).collect();
        _ = writeln!(text, "{:#6x}  dd {}", 32 * index, words.join(", "));
    }
    text
}
