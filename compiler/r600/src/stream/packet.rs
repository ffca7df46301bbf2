//! The PM4 packets that the kernel lets a driver submit.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use super::bits;
use crate::Generation;
use crate::registers::generations::*;

const ANY: usize = 1 << 14;

macro_rules! opcodes {
    ($($variant:ident $name:literal $code:literal $generations:tt $length:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Opcode { $($variant),* }

        impl Opcode {
            pub fn from_code(code: u32, generation: Generation) -> Option<Self> {
                $(if code == $code && $generations >> generation as u8 & 1 != 0 { return Some(Self::$variant); })*
                None
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            /// The header for a body of this many dwords.
            pub fn header(self, length: usize) -> u32 {
                let code: u32 = match self { $(Self::$variant => $code),* };
                3 << 30 | (length as u32 - 1) << 16 | code << 8
            }

            fn lengths(self) -> RangeInclusive<usize> {
                match self { $(Self::$variant => $length),* }
            }
        }
    };
}

opcodes! {
    Nop                 "NOP"                   0x10 all       1..=ANY;
    SetBase             "SET_BASE"              0x11 new       3..=3;
    ClearState          "CLEAR_STATE"           0x12 new       1..=1;
    IndexBufferSize     "INDEX_BUFFER_SIZE"     0x13 new       1..=1;
    DeallocState        "DEALLOC_STATE"         0x14 cayman    1..=1;
    DispatchDirect      "DISPATCH_DIRECT"       0x15 new       4..=4;
    DispatchIndirect    "DISPATCH_INDIRECT"     0x16 new       2..=2;
    SetPredication      "SET_PREDICATION"       0x20 all       2..=2;
    Start3dCmdbuf       "START_3D_CMDBUF"       0x24 r600      1..=1;
    DrawIndirect        "DRAW_INDIRECT"         0x24 new       2..=2;
    DrawIndexIndirect   "DRAW_INDEX_INDIRECT"   0x25 new       2..=2;
    IndexBase           "INDEX_BASE"            0x26 new       2..=2;
    DrawIndex2          "DRAW_INDEX_2"          0x27 new       5..=5;
    ContextControl      "CONTEXT_CONTROL"       0x28 all       2..=2;
    DrawIndexOffset     "DRAW_INDEX_OFFSET"     0x29 new       3..=3;
    IndexType           "INDEX_TYPE"            0x2a all       1..=1;
    DrawIndex           "DRAW_INDEX"            0x2b all       4..=4;
    DrawIndexAuto       "DRAW_INDEX_AUTO"       0x2d all       2..=2;
    DrawIndexImmd       "DRAW_INDEX_IMMD"       0x2e all       3..=ANY;
    NumInstances        "NUM_INSTANCES"         0x2f all       1..=1;
    StrmoutBufferUpdate "STRMOUT_BUFFER_UPDATE" 0x34 all       5..=5;
    DrawIndexOffset2    "DRAW_INDEX_OFFSET_2"   0x35 new       4..=4;
    CopyDw              "COPY_DW"               0x3b all       5..=5;
    WaitRegMem          "WAIT_REG_MEM"          0x3c all       6..=6;
    MemWrite            "MEM_WRITE"             0x3d all       4..=4;
    CpDma               "CP_DMA"                0x41 all       5..=5;
    PfpSyncMe           "PFP_SYNC_ME"           0x42 new       1..=1;
    SurfaceSync         "SURFACE_SYNC"          0x43 all       4..=4;
    EventWrite          "EVENT_WRITE"           0x46 all       1..=3;
    EventWriteEop       "EVENT_WRITE_EOP"       0x47 all       5..=5;
    EventWriteEos       "EVENT_WRITE_EOS"       0x48 new       4..=4;
    SetConfigReg        "SET_CONFIG_REG"        0x68 all       1..=ANY;
    SetContextReg       "SET_CONTEXT_REG"       0x69 all       1..=ANY;
    SetAluConst         "SET_ALU_CONST"         0x6a old       1..=ANY;
    SetBoolConst        "SET_BOOL_CONST"        0x6b all       1..=ANY;
    SetLoopConst        "SET_LOOP_CONST"        0x6c all       1..=ANY;
    SetResource         "SET_RESOURCE"          0x6d all       1..=ANY;
    SetSampler          "SET_SAMPLER"           0x6e all       1..=ANY;
    SetCtlConst         "SET_CTL_CONST"         0x6f all       1..=ANY;
    StrmoutBaseUpdate   "STRMOUT_BASE_UPDATE"   0x72 old       2..=2;
    SurfaceBaseUpdate   "SURFACE_BASE_UPDATE"   0x73 r600      1..=1;
    SetAppendCnt        "SET_APPEND_CNT"        0x75 new       3..=3;
}

impl Opcode {
    /// The offsets of the registers that it can set.
    pub fn window(self, generation: Generation) -> Option<Range<u32>> {
        let by_age = |before, since| if generation < Generation::Evergreen { before } else { since };
        Some(match self {
            Self::SetConfigReg => 0x8000..0xac00,
            Self::SetContextReg => 0x28000..0x29000,
            Self::SetAluConst => 0x30000..0x32000,
            Self::SetBoolConst => by_age(0x3e380..0x40000, 0x3a500..0x3a518),
            Self::SetLoopConst => by_age(0x3e200..0x3e380, 0x3a200..0x3a500),
            Self::SetResource => by_age(0x38000..0x3c000, 0x30000..0x38000),
            Self::SetSampler => by_age(0x3c000..0x3cff0, 0x3c000..0x3c600),
            Self::SetCtlConst => by_age(0x3cff0..0x3e200, 0x3cff0..0x3ff0c),
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Packet<'a> {
    /// Where its header lies, in dwords.
    pub at: usize,
    pub opcode: Opcode,
    /// Whether `SET_PREDICATION` may skip it.
    pub predicated: bool,
    pub for_compute: bool,
    pub body: &'a [u32],
    /// The offset of the register that the second dword sets, if it is a packet that sets registers.
    pub first_register: Option<u32>,
}

impl Packet<'_> {
    /// The offsets of the registers that it sets, with their values.
    pub fn registers(&self) -> impl Iterator<Item = (u32, u32)> {
        self.first_register.into_iter().flat_map(|first| (first..).step_by(4).zip(self.body[1..].iter().copied()))
    }
}

/// Dwords that are no packet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Malformed {
    pub at: usize,
    pub reason: String,
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "at dword {}: {}", self.at, self.reason)
    }
}

/// The packets of a stream, without its padding. They end after an error.
pub fn packets(generation: Generation, words: &[u32]) -> impl Iterator<Item = Result<Packet<'_>, Malformed>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        at += words[at..].iter().position(|header| header >> 30 != 2)?;
        let packet = packet_at(generation, words, at).map_err(|reason| Malformed { at, reason });
        at = packet.as_ref().map_or(words.len(), |packet| at + 1 + packet.body.len());
        Some(packet)
    })
}

fn packet_at(generation: Generation, words: &[u32], at: usize) -> Result<Packet<'_>, String> {
    let header = words[at];
    if header >> 30 != 3 {
        return Err(format!("{header:#010x} starts a packet of type {}, and only 2 and 3 are known", header >> 30));
    }
    let code = bits(header, 8, 15);
    let opcode = Opcode::from_code(code, generation).ok_or_else(|| format!("packet {code:#04x} is unknown"))?;
    let (name, length) = (opcode.name(), bits(header, 16, 29) as usize + 1);
    let body = words.get(at + 1..at + 1 + length).ok_or_else(|| format!("{name} runs past the end of the stream"))?;
    if !opcode.lengths().contains(&length) || opcode == Opcode::EventWrite && length == 2 {
        return Err(format!("{name} cannot have {length} dwords"));
    }
    let mut first_register = None;
    if let Some(window) = opcode.window(generation) {
        let first = u64::from(window.start) + 4 * u64::from(body[0]);
        if first + 4 * (length as u64 - 1) > window.end.into() {
            return Err(format!("{name} cannot set {} registers from {first:#x} on", length - 1));
        }
        first_register = Some(first as u32);
    }
    Ok(Packet { at, opcode, predicated: header & 1 != 0, for_compute: header & 2 != 0, body, first_register })
}
