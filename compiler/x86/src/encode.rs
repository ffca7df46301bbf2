//! Turns allocated instructions into bytes, and bytes into listings.

use std::fmt::Write;

use iced_x86::{Code, Decoder, DecoderOptions, Encoder, Formatter, Instruction, IntelFormatter};

use crate::Condition;
use crate::allocate::Allocated;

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

/// Points each jump past any others that it would lead straight to.
fn thread_jumps(items: &mut [Item], labels: usize) {
    // Each label's last alias. Going backwards, a forward jump's target is settled already.
    let mut targets: Vec<usize> = (0..labels).collect();
    let mut onwards = None;
    for item in items.iter().rev() {
        match *item {
            Item::Label(label) => targets[label] = *onwards.get_or_insert(label),
            Item::Jump(None, label) => onwards = Some(targets[label]),
            _ => onwards = None,
        }
    }
    for item in items {
        if let Item::Jump(_, label) = item {
            *label = targets[*label];
        }
    }
}

/// Drops the labels that nothing jumps to, and the jumps that nothing then reaches.
fn drop_unreachable(items: &mut Vec<Item>, labels: usize) {
    let mut referenced = vec![false; labels];
    for item in items.iter() {
        if let Item::Jump(_, label) = item {
            referenced[*label] = true;
        }
    }
    let mut reachable = true;
    items.retain(|item| match *item {
        Item::Label(label) => {
            reachable |= referenced[label];
            referenced[label]
        }
        Item::Jump(None, _) => std::mem::take(&mut reachable),
        _ => reachable,
    });
}

/// Drops jumps to the next instruction, and turns a branch around a jump into one branch.
fn shorten_jumps(items: &mut Vec<Item>) {
    let (mut kept, mut next) = (0, 0);
    while next < items.len() {
        let placed_at = |start: usize, wanted: usize| {
            let labels =
                items[start..].iter().map_while(|item| if let Item::Label(l) = item { Some(*l) } else { None });
            { labels }.any(|label| label == wanted)
        };
        let (item, consumed) = match items[next..] {
            [Item::Jump(_, to), ..] if placed_at(next + 1, to) => (None, 1),
            [Item::Jump(Some(condition), over), Item::Jump(None, to), ..] if placed_at(next + 2, over) => {
                (Some(Item::Jump(Some(!condition), to)), 2)
            }
            _ => (Some(items[next]), 1),
        };
        next += consumed;
        if let Some(item) = item {
            items[kept] = item;
            kept += 1;
        }
    }
    items.truncate(kept);
}

pub(crate) fn encode(Allocated { mut items, labels, pool: mut bytes, arena_size, mut counts }: Allocated) -> Program {
    thread_jumps(&mut items, labels);
    drop_unreachable(&mut items, labels);
    shorten_jumps(&mut items);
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
