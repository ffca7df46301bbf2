//! A finished module, for people to read.

use rspirv::binary::Disassemble;
use rspirv::dr::{Module, load_words};

fn parse(code: &[u32]) -> Module {
    load_words(code).expect("the translator's modules are well formed")
}

pub fn listing(code: &[u32]) -> String {
    parse(code).disassemble() + "\n"
}

/// Each with its name.
pub fn counts(code: &[u32]) -> [(&'static str, usize); 3] {
    let blocks: Vec<_> = parse(code).functions.into_iter().flat_map(|function| function.blocks).collect();
    let instructions = blocks.iter().map(|block| block.instructions.len()).sum();
    [("instructions", instructions), ("blocks", blocks.len()), ("words", code.len())]
}
