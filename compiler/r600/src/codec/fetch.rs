//! The formats of the instructions in fetch clauses.

use super::coder::{Coder, extract};
use crate::Generation::{self, Cayman, Evergreen, R700};
use crate::{Fetch, Format, Gds, MemRead, Swizzled, Tex, Vtx, VtxOp};

/// The opcode under which memory reads and GDS instructions have their own.
const MEMORY: u16 = 2;
const FIRST_GDS_MEMORY_OP: u16 = 4;

/// A blank instruction of the format that starts with `word`.
pub(super) fn blank(generation: Generation, word: u64) -> Fetch {
    match extract(word, 0, 5) {
        MEMORY if extract(word, 8, 3) >= FIRST_GDS_MEMORY_OP => Fetch::Gds(Gds::default()),
        MEMORY => Fetch::Mem(MemRead::default()),
        code if VtxOp::from_code(code, generation).is_some() => Fetch::Vtx(Vtx::default()),
        _ => Fetch::Tex(Tex::default()),
    }
}

pub(super) fn instruction(c: &mut Coder, fetch: &mut Fetch) {
    match fetch {
        Fetch::Tex(fetch) => texture(c, fetch),
        Fetch::Vtx(fetch) => vertex(c, fetch),
        Fetch::Mem(fetch) => memory(c, fetch),
        Fetch::Gds(fetch) => gds(c, fetch),
    }
}

fn destination(c: &mut Coder, dst: &mut Swizzled) {
    c.dword(1);
    c.field(0..=6, &mut dst.gpr);
    c.flag(7, &mut dst.rel);
    c.array(9, 3, &mut dst.select);
}

fn format(c: &mut Coder, format: &mut Format) {
    c.dword(1);
    c.field(22..=27, &mut format.data);
    c.field(28..=29, &mut format.number);
    c.flag(30, &mut format.signed);
    c.flag(31, &mut format.no_zero);
    c.dword(2);
    c.field(16..=17, &mut format.endian_swap);
}

fn texture(c: &mut Coder, tex: &mut Tex) {
    let evergreen = c.generation >= Evergreen;
    c.field(0..=4, &mut tex.op);
    c.field(5..=if evergreen { 6 } else { 5 }, &mut tex.modifier);
    c.flag(7, &mut tex.whole_quad);
    c.field(8..=15, &mut tex.resource);
    c.field(16..=22, &mut tex.src.gpr);
    c.flag(23, &mut tex.src.rel);
    c.flag_if(c.generation >= R700, 24, &mut tex.alt_const);
    c.field_if(evergreen, 25..=26, &mut tex.resource_index);
    c.field_if(evergreen, 27..=28, &mut tex.sampler_index);
    destination(c, &mut tex.dst);
    c.field(21..=27, &mut tex.lod_bias);
    c.array(28, 1, &mut tex.normalized);
    c.dword(2);
    c.array(0, 5, &mut tex.offset);
    c.field(15..=19, &mut tex.sampler);
    c.array(20, 3, &mut tex.src.select);
}

fn vertex(c: &mut Coder, vtx: &mut Vtx) {
    let cayman = c.generation == Cayman;
    c.field(0..=4, &mut vtx.op);
    c.field(5..=6, &mut vtx.fetch_type);
    c.flag(7, &mut vtx.whole_quad);
    c.field(8..=15, &mut vtx.buffer);
    c.field(16..=22, &mut vtx.src_gpr);
    c.flag(23, &mut vtx.src_rel);
    c.field(24..=25, &mut vtx.src_chan);
    c.field_if(!cayman, 26..=31, &mut vtx.mega_fetch_count);
    c.field_if(cayman, 26..=27, &mut vtx.src_chan_y);
    c.field_if(cayman, 28..=29, &mut vtx.structured_read);
    c.flag_if(cayman, 30, &mut vtx.lds_request);
    c.flag_if(cayman, 31, &mut vtx.coalesced);
    destination(c, &mut vtx.dst);
    c.flag(21, &mut vtx.use_const_fields);
    format(c, &mut vtx.format);
    c.field(0..=15, &mut vtx.offset);
    c.flag(18, &mut vtx.no_stride);
    c.flag_if(!cayman, 19, &mut vtx.mega_fetch);
    c.flag_if(c.generation >= R700, 20, &mut vtx.alt_const);
    c.field_if(c.generation >= Evergreen, 21..=22, &mut vtx.buffer_index);
}

fn memory(c: &mut Coder, read: &mut MemRead) {
    c.fixed(0..=4, MEMORY.into());
    c.field(5..=6, &mut read.elem_size);
    c.flag(7, &mut read.whole_quad);
    c.field(8..=10, &mut read.op);
    c.flag(11, &mut read.uncached);
    c.flag(12, &mut read.indexed);
    c.field(16..=22, &mut read.src_gpr);
    c.flag(23, &mut read.src_rel);
    c.field(24..=25, &mut read.src_chan);
    c.field(26..=29, &mut read.burst);
    destination(c, &mut read.dst);
    format(c, &mut read.format);
    c.field(0..=12, &mut read.array_base);
    c.field(20..=31, &mut read.array_size);
}

fn gds(c: &mut Coder, gds: &mut Gds) {
    c.fixed(0..=4, MEMORY.into());
    c.scattered(&[41..=46, 8..=10], &mut gds.op);
    c.field(11..=17, &mut gds.src.gpr);
    c.flag(18, &mut gds.src.rel);
    c.array(20, 3, &mut gds.src.select[..3]);
    c.dword(1);
    c.field(0..=6, &mut gds.dst.gpr);
    c.flag(7, &mut gds.dst.rel);
    c.field(16..=22, &mut gds.src_gpr2);
    c.field(24..=25, &mut gds.uav_index);
    c.field(26..=29, &mut gds.uav);
    c.flag(30, &mut gds.alloc_consume);
    c.flag(31, &mut gds.broadcast_first);
    c.dword(2);
    c.array(0, 3, &mut gds.dst.select);
}
