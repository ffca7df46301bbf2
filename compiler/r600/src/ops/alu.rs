//! What the ALU opcodes read, give and occupy.

use super::alu_table::PROPERTIES;
use super::{AluOp, from_evergreen, from_r700, opcodes};
use crate::{Chip, Generation};

/// Marks the numbers of the three-operand encoding, and of the LDS encoding within it.
pub(crate) const OP3: u16 = 0x800;
pub(crate) const LDS: u16 = 0x1000;

/// Where in a group an opcode can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slots {
    Any,
    Vector,
    Trans,
    /// Repeated in x, y, z and w, which work as one: reductions, interpolation, and Cayman's integer multiplies.
    Four,
    /// Repeated in x, y and z, and in w too if it is to write that channel: Cayman's transcendentals.
    Three,
}

/// How an opcode reads its operands or gives its result. Modifiers suit floats and doubles only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Float,
    Int,
    /// Halves of doubles, in neighbouring slots.
    Double,
    None,
}

pub(super) struct Properties {
    pub operands: u8,
    pub input: Type,
    pub output: Type,
    pub slots: [Slots; 4],
}

impl AluOp {
    pub fn operands(self) -> usize {
        PROPERTIES[self as usize].operands.into()
    }

    pub fn input(self) -> Type {
        PROPERTIES[self as usize].input
    }

    pub fn output(self) -> Type {
        PROPERTIES[self as usize].output
    }

    /// `None` if the generation lacks the opcode.
    pub fn slots(self, generation: Generation) -> Option<Slots> {
        self.code(generation).map(|_| PROPERTIES[self as usize].slots[generation as usize])
    }

    pub fn is_on(self, chip: Chip) -> bool {
        let needs_doubles = self == Self::Fma || self.input() == Type::Double || self.output() == Type::Double;
        self.code(chip.generation()).is_some() && (chip.has_doubles() || !needs_doubles)
    }

    /// Whether it has the encoding without `abs`, `omod` and a write mask.
    pub fn is_op3(self) -> bool {
        self.operands() == 3 && !self.is_lds()
    }

    pub fn is_lds(self) -> bool {
        self.code(Generation::Evergreen).is_some_and(|code| code & LDS != 0)
    }

    /// How many values it queues: the first on LDS queue A, the second on B.
    pub fn lds_results(self) -> usize {
        match self {
            Self::LdsXchgRelRet | Self::LdsXchg2Ret | Self::LdsReadRelRet | Self::LdsRead2Ret => 2,
            _ => usize::from(self.is_lds() && self.name().ends_with("_RET")),
        }
    }

    pub fn is_mova(self) -> bool {
        matches!(self, Self::Mova | Self::MovaFloor | Self::MovaInt | Self::MovaGprInt)
    }

    pub fn is_pred_set(self) -> bool {
        self.name().starts_with("PRED_SET")
    }

    pub fn is_kill(self) -> bool {
        self.name().starts_with("KILL")
    }

    /// Whether the four slots give one result, which PV holds in x.
    pub fn is_reduction(self) -> bool {
        matches!(self, Self::Dot4 | Self::Dot4Ieee | Self::Max4)
    }
}

opcodes! {
    /// ALU operands that read the state of the hardware, or halves of double constants.
    Special {
        LdsOqA            "LDS_OQ_A"            from_evergreen(0xdb);
        LdsOqB            "LDS_OQ_B"            from_evergreen(0xdc);
        LdsOqAPop         "LDS_OQ_A_POP"        from_evergreen(0xdd);
        LdsOqBPop         "LDS_OQ_B_POP"        from_evergreen(0xde);
        LdsDirectA        "LDS_DIRECT_A"        from_evergreen(0xdf);
        LdsDirectB        "LDS_DIRECT_B"        from_evergreen(0xe0);
        TimeHi            "TIME_HI"             from_evergreen(0xe3);
        TimeLo            "TIME_LO"             from_evergreen(0xe4);
        MaskHi            "MASK_HI"             from_evergreen(0xe5);
        MaskLo            "MASK_LO"             from_evergreen(0xe6);
        HwWaveId          "HW_WAVE_ID"          from_evergreen(0xe7);
        SimdId            "SIMD_ID"             from_evergreen(0xe8);
        SeId              "SE_ID"               from_evergreen(0xe9);
        HwThreadgrpId     "HW_THREADGRP_ID"     from_evergreen(0xea);
        WaveIdInGrp       "WAVE_ID_IN_GRP"      from_evergreen(0xeb);
        NumThreadgrpWaves "NUM_THREADGRP_WAVES" from_evergreen(0xec);
        HwAluOdd          "HW_ALU_ODD"          from_evergreen(0xed);
        LoopIdx           "LOOP_IDX"            from_evergreen(0xee);
        ParamBaseAddr     "PARAM_BASE_ADDR"     from_evergreen(0xf0);
        NewPrimMask       "NEW_PRIM_MASK"       from_evergreen(0xf1);
        PrimMaskHi        "PRIM_MASK_HI"        from_evergreen(0xf2);
        PrimMaskLo        "PRIM_MASK_LO"        from_evergreen(0xf3);
        OneDoubleLow      "1_DBL_L"             from_r700(0xf4);
        OneDoubleHigh     "1_DBL_M"             from_r700(0xf5);
        HalfDoubleLow     "0_5_DBL_L"           from_r700(0xf6);
        HalfDoubleHigh    "0_5_DBL_M"           from_r700(0xf7);
    }
}
