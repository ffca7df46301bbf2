//! All that a packet acts on.

use super::stage::Programs;
use super::{Board, Counters, GlobalShare, Memory, Record, Registers};
use crate::shader::Core;

pub struct Gpu<'a> {
    pub board: Board,
    pub registers: Registers,
    pub memory: Memory<'a>,
    pub counters: &'a mut Counters,
    pub shared: &'a mut GlobalShare,
    pub programs: &'a mut Programs,
    pub core: Core,
    pub record: &'a mut Record,
}

/// What the packets say of one draw. The rest is in the registers.
#[derive(Clone, Copy, Debug)]
pub struct DrawCall<'a> {
    /// Of indices. With `USE_OPAQUE`, the command processor has worked it out.
    pub count: u32,
    pub instances: u32,
    pub indices: Indices<'a>,
    /// From the `INDEX_TYPE` packet: 2 or 4.
    pub index_bytes: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Indices<'a> {
    /// Counted from zero.
    Automatic,
    /// In the packet, with the first of two short ones in the low half.
    Immediate(&'a [u32]),
    /// In memory. Those from `limit` on read as zero.
    Buffer { span: super::Span, limit: u32 },
}
