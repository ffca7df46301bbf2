//! The formats of control-flow instructions.

use std::ops::RangeInclusive;

use super::coder::{Coder, extract};
use crate::Generation::{self, Cayman, Evergreen, R600, R700};
use crate::*;

const ALU_EXTENDED: u16 = 0x0c;

/// Where a clause lies.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub address: usize,
    /// In words for an ALU clause, and in instructions for a fetch clause.
    pub count_less_one: usize,
}

fn opcode_bits(generation: Generation) -> RangeInclusive<u32> {
    if generation >= Evergreen { 22..=29 } else { 23..=29 }
}

fn export_code(generation: Generation, done: bool) -> u16 {
    u16::from(done) + if generation >= Evergreen { 0x53 } else { 0x27 }
}

pub(super) fn is_extension(generation: Generation, word: u64) -> bool {
    generation >= Evergreen && extract(word, 58, 4) == ALU_EXTENDED
}

/// A blank instruction of the format of `word`.
pub(super) fn blank(generation: Generation, word: u64) -> Cf {
    let low = *opcode_bits(generation).start();
    let code = extract(word, 32 + low, 30 - low);
    // Only ALU clauses have the top bit of the opcode set.
    if extract(word, 61, 1) == 1 {
        AluClause::default().into()
    } else if FetchClauseOp::from_code(code, generation).is_some() {
        FetchClause::default().into()
    } else if let Some(done) = [false, true].into_iter().find(|&done| export_code(generation, done) == code) {
        Export { done, ..Export::default() }.into()
    } else if MemWriteOp::from_code(code, generation).is_some() {
        MemWrite::default().into()
    } else if RatPath::from_code(code, generation).is_some() {
        Rat::default().into()
    } else {
        Flow::default().into()
    }
}

/// A flow instruction's target is an address here.
pub(super) fn instruction(c: &mut Coder, cf: &mut Cf, extent: &mut Extent) {
    let (evergreen, cayman) = (c.generation >= Evergreen, c.generation == Cayman);
    match &mut cf.kind {
        CfKind::Alu(clause) => alu_clause(c, clause, extent),
        CfKind::Fetch(clause) => fetch_clause(c, clause, extent),
        CfKind::Flow(kind) => flow(c, kind),
        CfKind::Export(kind) => export(c, kind),
        CfKind::Mem(write) => {
            c.field(0..=12, &mut write.array_base);
            access(c, &mut write.access);
            c.field(opcode_bits(c.generation), &mut write.op);
        }
        CfKind::Rat(rat) => {
            c.field(0..=3, &mut rat.id);
            c.field(4..=9, &mut rat.op);
            c.field(11..=12, &mut rat.id_index);
            access(c, &mut rat.access);
            c.field(opcode_bits(c.generation), &mut rat.path);
        }
    }
    let alu = matches!(cf.kind, CfKind::Alu(_));
    let marks = evergreen && matches!(cf.kind, CfKind::Export(_) | CfKind::Mem(_) | CfKind::Rat(_));
    c.dword(1);
    c.flag_if(!alu, if evergreen { 20 } else { 22 }, &mut cf.valid_pixel_mode);
    c.flag_if(!alu && !cayman, 21, &mut cf.end_of_program);
    c.flag_if(marks, 30, &mut cf.mark);
    c.flag_if(!marks && (alu || !cayman), 30, &mut cf.whole_quad_mode);
    c.flag(31, &mut cf.barrier);
}

/// Two sets, which lie alike in a clause's instruction and in its extension.
fn kcache_pair(c: &mut Coder, sets: &mut [Kcache]) {
    c.field(22..=25, &mut sets[0].bank);
    c.field(26..=29, &mut sets[1].bank);
    c.field(30..=31, &mut sets[0].mode);
    c.dword(1);
    c.field(0..=1, &mut sets[1].mode);
    c.field(2..=9, &mut sets[0].line);
    c.field(10..=17, &mut sets[1].line);
}

fn alu_clause(c: &mut Coder, clause: &mut AluClause, extent: &mut Extent) {
    c.field(0..=21, &mut extent.address);
    kcache_pair(c, &mut clause.kcache[..2]);
    c.field(18..=24, &mut extent.count_less_one);
    c.flag(25, &mut clause.alt_const);
    c.field(26..=29, &mut clause.op);
}

/// The `ALU_EXTENDED` prefix.
pub(super) fn extension(c: &mut Coder, kcache: &mut [Kcache; 4], barrier: &mut bool) {
    for (low, set) in (4..).step_by(2).zip(kcache.iter_mut()) {
        c.field(low..=low + 1, &mut set.index);
    }
    kcache_pair(c, &mut kcache[2..]);
    c.fixed(26..=29, ALU_EXTENDED.into());
    c.flag(31, barrier);
}

fn count<T: super::Field>(c: &mut Coder, count: &mut T) {
    match c.generation {
        R600 => c.field(10..=12, count),
        R700 => c.scattered(&[42..=44, 51..=51], count),
        Evergreen | Cayman => c.field(10..=15, count),
    }
}

fn fetch_clause(c: &mut Coder, clause: &mut FetchClause, extent: &mut Extent) {
    c.field(0..=if c.generation >= Evergreen { 23 } else { 31 }, &mut extent.address);
    c.dword(1);
    count(c, &mut extent.count_less_one);
    c.field(opcode_bits(c.generation), &mut clause.op);
}

fn flow(c: &mut Coder, flow: &mut Flow) {
    c.field(0..=31, &mut flow.target);
    c.dword(1);
    c.field(opcode_bits(c.generation), &mut flow.op);
    c.field(0..=2, &mut flow.pop_count);
    c.field(3..=7, &mut flow.constant);
    c.field(8..=9, &mut flow.cond);
    count(c, &mut flow.count);
    c.field_if(c.generation < Evergreen, 13..=18, &mut flow.call_count);
}

fn burst(c: &mut Coder, burst: &mut u8) {
    c.field(if c.generation >= Evergreen { 16..=19 } else { 17..=20 }, burst);
}

fn export(c: &mut Coder, export: &mut Export) {
    c.field(0..=12, &mut export.array_base);
    c.field(13..=14, &mut export.kind);
    c.field(15..=21, &mut export.src.gpr);
    c.flag(22, &mut export.src.rel);
    c.field(23..=29, &mut export.index_gpr);
    c.field(30..=31, &mut export.elem_size);
    c.dword(1);
    c.array(0, 3, &mut export.src.select);
    burst(c, &mut export.burst);
    c.flag_if(c.generation == Cayman, 21, &mut export.unused_end);
    c.fixed(opcode_bits(c.generation), export_code(c.generation, export.done).into());
}

fn access(c: &mut Coder, access: &mut Access) {
    c.flag(13, &mut access.indexed);
    c.flag(14, &mut access.ack);
    c.field(15..=21, &mut access.gpr);
    c.flag(22, &mut access.rel);
    c.field(23..=29, &mut access.index_gpr);
    c.field(30..=31, &mut access.elem_size);
    c.dword(1);
    c.field(0..=11, &mut access.array_size);
    c.field(12..=15, &mut access.mask);
    burst(c, &mut access.burst);
}
