//! Every ALU opcode: its operand count, the types that it reads and gives, its slots and its numbers.

use super::Slots::{self, Any, Four, Three, Trans, Vector};
use super::alu::{LDS, OP3, Properties};
use super::{NO, Type, all, cayman, from_evergreen, moved, opcodes, until_r700};

const ANY: [Slots; 4] = [Any, Any, Any, Vector];
const VECTOR: [Slots; 4] = [Vector; 4];
const FOUR: [Slots; 4] = [Four; 4];
const SHIFT: [Slots; 4] = [Trans, Any, Any, Vector];
const TRANS_UNTIL_R700: [Slots; 4] = [Trans, Trans, Any, Vector];
const TRANS_OR_VECTOR: [Slots; 4] = [Trans, Trans, Trans, Vector];
const TRANS_OR_THREE: [Slots; 4] = [Trans, Trans, Trans, Three];
const TRANS_OR_FOUR: [Slots; 4] = [Trans, Trans, Trans, Four];

macro_rules! alu_opcodes {
    ($($op:ident $text:literal $operands:literal $input:ident $output:ident $slots:ident $codes:expr;)*) => {
        opcodes! { AluOp { $($op $text $codes;)* } }

        pub(super) const PROPERTIES: &[Properties] =
            &[$(Properties { operands: $operands, input: Type::$input, output: Type::$output, slots: $slots }),*];
    };
}

alu_opcodes! {
    Nop                   "NOP"                       0 None   None   ANY              all(0x1a);
    Add                   "ADD"                       2 Float  Float  ANY              all(0x00);
    Mul                   "MUL"                       2 Float  Float  ANY              all(0x01);
    MulIeee               "MUL_IEEE"                  2 Float  Float  ANY              all(0x02);
    Max                   "MAX"                       2 Float  Float  ANY              all(0x03);
    Min                   "MIN"                       2 Float  Float  ANY              all(0x04);
    MaxDx10               "MAX_DX10"                  2 Float  Float  ANY              all(0x05);
    MinDx10               "MIN_DX10"                  2 Float  Float  ANY              all(0x06);
    Sete                  "SETE"                      2 Float  Float  ANY              all(0x08);
    Setgt                 "SETGT"                     2 Float  Float  ANY              all(0x09);
    Setge                 "SETGE"                     2 Float  Float  ANY              all(0x0a);
    Setne                 "SETNE"                     2 Float  Float  ANY              all(0x0b);
    SeteDx10              "SETE_DX10"                 2 Float  Int    ANY              all(0x0c);
    SetgtDx10             "SETGT_DX10"                2 Float  Int    ANY              all(0x0d);
    SetgeDx10             "SETGE_DX10"                2 Float  Int    ANY              all(0x0e);
    SetneDx10             "SETNE_DX10"                2 Float  Int    ANY              all(0x0f);
    Fract                 "FRACT"                     1 Float  Float  ANY              all(0x10);
    Trunc                 "TRUNC"                     1 Float  Float  ANY              all(0x11);
    Ceil                  "CEIL"                      1 Float  Float  ANY              all(0x12);
    Rndne                 "RNDNE"                     1 Float  Float  ANY              all(0x13);
    Floor                 "FLOOR"                     1 Float  Float  ANY              all(0x14);
    Mov                   "MOV"                       1 Float  Float  ANY              all(0x19);
    AshrInt               "ASHR_INT"                  2 Int    Int    SHIFT            moved(0x70, 0x15);
    LshrInt               "LSHR_INT"                  2 Int    Int    SHIFT            moved(0x71, 0x16);
    LshlInt               "LSHL_INT"                  2 Int    Int    SHIFT            moved(0x72, 0x17);
    AndInt                "AND_INT"                   2 Int    Int    ANY              all(0x30);
    OrInt                 "OR_INT"                    2 Int    Int    ANY              all(0x31);
    XorInt                "XOR_INT"                   2 Int    Int    ANY              all(0x32);
    NotInt                "NOT_INT"                   1 Int    Int    ANY              all(0x33);
    AddInt                "ADD_INT"                   2 Int    Int    ANY              all(0x34);
    SubInt                "SUB_INT"                   2 Int    Int    ANY              all(0x35);
    MaxInt                "MAX_INT"                   2 Int    Int    ANY              all(0x36);
    MinInt                "MIN_INT"                   2 Int    Int    ANY              all(0x37);
    MaxUint               "MAX_UINT"                  2 Int    Int    ANY              all(0x38);
    MinUint               "MIN_UINT"                  2 Int    Int    ANY              all(0x39);
    SeteInt               "SETE_INT"                  2 Int    Int    ANY              all(0x3a);
    SetgtInt              "SETGT_INT"                 2 Int    Int    ANY              all(0x3b);
    SetgeInt              "SETGE_INT"                 2 Int    Int    ANY              all(0x3c);
    SetneInt              "SETNE_INT"                 2 Int    Int    ANY              all(0x3d);
    SetgtUint             "SETGT_UINT"                2 Int    Int    ANY              all(0x3e);
    SetgeUint             "SETGE_UINT"                2 Int    Int    ANY              all(0x3f);

    // Predicates and kills.
    PredSetgtUint         "PRED_SETGT_UINT"           2 Int    Float  ANY              all(0x1e);
    PredSetgeUint         "PRED_SETGE_UINT"           2 Int    Float  ANY              all(0x1f);
    PredSete              "PRED_SETE"                 2 Float  Float  ANY              all(0x20);
    PredSetgt             "PRED_SETGT"                2 Float  Float  ANY              all(0x21);
    PredSetge             "PRED_SETGE"                2 Float  Float  ANY              all(0x22);
    PredSetne             "PRED_SETNE"                2 Float  Float  ANY              all(0x23);
    PredSetInv            "PRED_SET_INV"              1 Float  Float  ANY              all(0x24);
    PredSetPop            "PRED_SET_POP"              2 Float  Float  ANY              all(0x25);
    PredSetClr            "PRED_SET_CLR"              0 None   Float  ANY              all(0x26);
    PredSetRestore        "PRED_SET_RESTORE"          1 Float  Float  ANY              all(0x27);
    PredSetePush          "PRED_SETE_PUSH"            2 Float  Float  ANY              all(0x28);
    PredSetgtPush         "PRED_SETGT_PUSH"           2 Float  Float  ANY              all(0x29);
    PredSetgePush         "PRED_SETGE_PUSH"           2 Float  Float  ANY              all(0x2a);
    PredSetnePush         "PRED_SETNE_PUSH"           2 Float  Float  ANY              all(0x2b);
    Kille                 "KILLE"                     2 Float  Float  ANY              all(0x2c);
    Killgt                "KILLGT"                    2 Float  Float  ANY              all(0x2d);
    Killge                "KILLGE"                    2 Float  Float  ANY              all(0x2e);
    Killne                "KILLNE"                    2 Float  Float  ANY              all(0x2f);
    KillgtUint            "KILLGT_UINT"               2 Int    Float  ANY              all(0x40);
    KillgeUint            "KILLGE_UINT"               2 Int    Float  ANY              all(0x41);
    PredSeteInt           "PRED_SETE_INT"             2 Int    Float  ANY              all(0x42);
    PredSetgtInt          "PRED_SETGT_INT"            2 Int    Float  ANY              all(0x43);
    PredSetgeInt          "PRED_SETGE_INT"            2 Int    Float  ANY              all(0x44);
    PredSetneInt          "PRED_SETNE_INT"            2 Int    Float  ANY              all(0x45);
    KilleInt              "KILLE_INT"                 2 Int    Float  ANY              all(0x46);
    KillgtInt             "KILLGT_INT"                2 Int    Float  ANY              all(0x47);
    KillgeInt             "KILLGE_INT"                2 Int    Float  ANY              all(0x48);
    KillneInt             "KILLNE_INT"                2 Int    Float  ANY              all(0x49);
    PredSetePushInt       "PRED_SETE_PUSH_INT"        2 Int    Float  ANY              all(0x4a);
    PredSetgtPushInt      "PRED_SETGT_PUSH_INT"       2 Int    Float  ANY              all(0x4b);
    PredSetgePushInt      "PRED_SETGE_PUSH_INT"       2 Int    Float  ANY              all(0x4c);
    PredSetnePushInt      "PRED_SETNE_PUSH_INT"       2 Int    Float  ANY              all(0x4d);
    PredSetltPushInt      "PRED_SETLT_PUSH_INT"       2 Int    Float  ANY              all(0x4e);
    PredSetlePushInt      "PRED_SETLE_PUSH_INT"       2 Int    Float  ANY              all(0x4f);

    // Transcendentals and integer multiplies.
    ExpIeee               "EXP_IEEE"                  1 Float  Float  TRANS_OR_THREE   moved(0x61, 0x81);
    LogClamped            "LOG_CLAMPED"               1 Float  Float  TRANS_OR_THREE   moved(0x62, 0x82);
    LogIeee               "LOG_IEEE"                  1 Float  Float  TRANS_OR_THREE   moved(0x63, 0x83);
    RecipClamped          "RECIP_CLAMPED"             1 Float  Float  TRANS_OR_THREE   moved(0x64, 0x84);
    RecipFf               "RECIP_FF"                  1 Float  Float  TRANS_OR_THREE   moved(0x65, 0x85);
    RecipIeee             "RECIP_IEEE"                1 Float  Float  TRANS_OR_THREE   moved(0x66, 0x86);
    RecipsqrtClamped      "RECIPSQRT_CLAMPED"         1 Float  Float  TRANS_OR_THREE   moved(0x67, 0x87);
    RecipsqrtFf           "RECIPSQRT_FF"              1 Float  Float  TRANS_OR_THREE   moved(0x68, 0x88);
    RecipsqrtIeee         "RECIPSQRT_IEEE"            1 Float  Float  TRANS_OR_THREE   moved(0x69, 0x89);
    SqrtIeee              "SQRT_IEEE"                 1 Float  Float  TRANS_OR_THREE   moved(0x6a, 0x8a);
    Sin                   "SIN"                       1 Float  Float  TRANS_OR_THREE   moved(0x6e, 0x8d);
    Cos                   "COS"                       1 Float  Float  TRANS_OR_THREE   moved(0x6f, 0x8e);
    MulloInt              "MULLO_INT"                 2 Int    Int    TRANS_OR_FOUR    moved(0x73, 0x8f);
    MulhiInt              "MULHI_INT"                 2 Int    Int    TRANS_OR_FOUR    moved(0x74, 0x90);
    MulloUint             "MULLO_UINT"                2 Int    Int    TRANS_OR_FOUR    moved(0x75, 0x91);
    MulhiUint             "MULHI_UINT"                2 Int    Int    TRANS_OR_FOUR    moved(0x76, 0x92);
    RecipInt              "RECIP_INT"                 1 Int    Int    TRANS_OR_THREE   [0x77, 0x77, 0x93, NO];
    RecipUint             "RECIP_UINT"                1 Int    Int    TRANS_OR_THREE   [0x78, 0x78, 0x94, NO];
    MulInt24              "MUL_INT24"                 2 Int    Int    VECTOR           cayman(0x5b);
    MulhiInt24            "MULHI_INT24"               2 Int    Int    VECTOR           cayman(0x5c);
    MulhiUint24           "MULHI_UINT24"              2 Int    Int    VECTOR           from_evergreen(0xb2);
    MulUint24             "MUL_UINT24"                2 Int    Int    VECTOR           from_evergreen(0xb5);

    // Conversions.
    FltToInt              "FLT_TO_INT"                1 Float  Int    TRANS_UNTIL_R700 moved(0x6b, 0x50);
    FltToUint             "FLT_TO_UINT"               1 Float  Int    TRANS_OR_VECTOR  moved(0x79, 0x9a);
    IntToFlt              "INT_TO_FLT"                1 Int    Float  TRANS_OR_VECTOR  moved(0x6c, 0x9b);
    UintToFlt             "UINT_TO_FLT"               1 Int    Float  TRANS_OR_VECTOR  moved(0x6d, 0x9c);
    FltToIntTrunc         "FLT_TO_INT_TRUNC"          1 Float  Int    VECTOR           cayman(0x5d);
    Flt32ToFlt16          "FLT32_TO_FLT16"            1 Float  Int    VECTOR           from_evergreen(0xa2);
    Flt16ToFlt32          "FLT16_TO_FLT32"            1 Int    Float  VECTOR           from_evergreen(0xa3);
    Ubyte0Flt             "UBYTE0_FLT"                1 Int    Float  VECTOR           from_evergreen(0xa4);
    Ubyte1Flt             "UBYTE1_FLT"                1 Int    Float  VECTOR           from_evergreen(0xa5);
    Ubyte2Flt             "UBYTE2_FLT"                1 Int    Float  VECTOR           from_evergreen(0xa6);
    Ubyte3Flt             "UBYTE3_FLT"                1 Int    Float  VECTOR           from_evergreen(0xa7);
    FltToUint4            "FLT_TO_UINT4"              1 Float  Int    VECTOR           from_evergreen(0xae);
    FltToIntRpi           "FLT_TO_INT_RPI"            1 Float  Int    VECTOR           from_evergreen(0xb0);
    FltToIntFloor         "FLT_TO_INT_FLOOR"          1 Float  Int    VECTOR           from_evergreen(0xb1);
    OffsetToFlt           "OFFSET_TO_FLT"             1 Int    Float  VECTOR           from_evergreen(0xb4);

    // Bits and carries.
    BfrevInt              "BFREV_INT"                 1 Int    Int    ANY              from_evergreen(0x51);
    AddcUint              "ADDC_UINT"                 2 Int    Int    ANY              from_evergreen(0x52);
    SubbUint              "SUBB_UINT"                 2 Int    Int    ANY              from_evergreen(0x53);
    BfmInt                "BFM_INT"                   2 Int    Int    VECTOR           from_evergreen(0xa0);
    BcntInt               "BCNT_INT"                  1 Int    Int    VECTOR           from_evergreen(0xaa);
    FfbhUint              "FFBH_UINT"                 1 Int    Int    VECTOR           from_evergreen(0xab);
    FfblInt               "FFBL_INT"                  1 Int    Int    VECTOR           from_evergreen(0xac);
    FfbhInt               "FFBH_INT"                  1 Int    Int    VECTOR           from_evergreen(0xad);
    Mbcnt32hiInt          "MBCNT_32HI_INT"            1 Int    Int    VECTOR           from_evergreen(0xb3);

    // Across slots.
    Dot4                  "DOT4"                      2 Float  Float  FOUR             moved(0x50, 0xbe);
    Dot4Ieee              "DOT4_IEEE"                 2 Float  Float  FOUR             moved(0x51, 0xbf);
    Cube                  "CUBE"                      2 Float  Float  FOUR             moved(0x52, 0xc0);
    Max4                  "MAX4"                      1 Float  Float  FOUR             moved(0x53, 0xc1);
    DotIeee               "DOT_IEEE"                  2 Float  Float  VECTOR           from_evergreen(0xaf);
    BcntAccumPrevInt      "BCNT_ACCUM_PREV_INT"       1 Int    Int    VECTOR           from_evergreen(0xb6);
    Mbcnt32loAccumPrevInt "MBCNT_32LO_ACCUM_PREV_INT" 1 Int    Int    VECTOR           from_evergreen(0xb7);
    SadAccumPrevUint      "SAD_ACCUM_PREV_UINT"       2 Int    Int    VECTOR           from_evergreen(0xcf);
    Dot                   "DOT"                       2 Float  Float  VECTOR           from_evergreen(0xd0);
    MulPrev               "MUL_PREV"                  1 Float  Float  VECTOR           from_evergreen(0xd1);
    MulIeeePrev           "MUL_IEEE_PREV"             1 Float  Float  VECTOR           from_evergreen(0xd2);
    AddPrev               "ADD_PREV"                  1 Float  Float  VECTOR           from_evergreen(0xd3);
    MuladdPrev            "MULADD_PREV"               2 Float  Float  VECTOR           from_evergreen(0xd4);
    MuladdIeeePrev        "MULADD_IEEE_PREV"          2 Float  Float  VECTOR           from_evergreen(0xd5);
    InterpXy              "INTERP_XY"                 2 Float  Float  FOUR             from_evergreen(0xd6);
    InterpZw              "INTERP_ZW"                 2 Float  Float  FOUR             from_evergreen(0xd7);
    InterpX               "INTERP_X"                  2 Float  Float  VECTOR           from_evergreen(0xd8);
    InterpZ               "INTERP_Z"                  2 Float  Float  VECTOR           from_evergreen(0xd9);
    InterpLoadP0          "INTERP_LOAD_P0"            1 Float  Float  VECTOR           from_evergreen(0xe0);
    InterpLoadP10         "INTERP_LOAD_P10"           1 Float  Float  VECTOR           from_evergreen(0xe1);
    InterpLoadP20         "INTERP_LOAD_P20"           1 Float  Float  VECTOR           from_evergreen(0xe2);

    // State.
    Mova                  "MOVA"                      1 Float  None   VECTOR           until_r700(0x15);
    MovaFloor             "MOVA_FLOOR"                1 Float  None   VECTOR           until_r700(0x16);
    MovaInt               "MOVA_INT"                  1 Int    None   VECTOR           moved(0x18, 0xcc);
    MovaGprInt            "MOVA_GPR_INT"              1 Int    None   TRANS_OR_VECTOR  [0x60, NO, NO, NO];
    GroupBarrier          "GROUP_BARRIER"             0 None   None   ANY              from_evergreen(0x54);
    GroupSeqBegin         "GROUP_SEQ_BEGIN"           0 None   None   ANY              [NO, NO, 0x55, NO];
    GroupSeqEnd           "GROUP_SEQ_END"             0 None   None   ANY              [NO, NO, 0x56, NO];
    SetMode               "SET_MODE"                  2 Int    None   ANY              from_evergreen(0x57);
    SetCfIdx0             "SET_CF_IDX0"               0 None   None   ANY              [NO, NO, 0x58, NO];
    SetCfIdx1             "SET_CF_IDX1"               0 None   None   ANY              [NO, NO, 0x59, NO];
    SetLdsSize            "SET_LDS_SIZE"              2 Int    None   ANY              from_evergreen(0x5a);
    StoreFlags            "STORE_FLAGS"               1 Int    Int    VECTOR           from_evergreen(0xda);
    LoadStoreFlags        "LOAD_STORE_FLAGS"          1 Int    Int    VECTOR           from_evergreen(0xdb);

    // Doubles.
    Add64                 "ADD_64"                    2 Double Double VECTOR           moved(0x17, 0xcb);
    Mul64                 "MUL_64"                    2 Double Double FOUR             moved(0x1b, 0xca);
    Flt64ToFlt32          "FLT64_TO_FLT32"            1 Double Float  VECTOR           moved(0x1c, 0xcd);
    Flt32ToFlt64          "FLT32_TO_FLT64"            1 Float  Double VECTOR           moved(0x1d, 0xce);
    Frexp64               "FREXP_64"                  1 Double Double VECTOR           moved(0x07, 0xc4);
    Ldexp64               "LDEXP_64"                  2 Double Double VECTOR           moved(0x7a, 0xc5);
    Fract64               "FRACT_64"                  1 Double Double VECTOR           moved(0x7b, 0xc6);
    PredSetgt64           "PRED_SETGT_64"             2 Double Float  VECTOR           moved(0x7c, 0xc7);
    PredSete64            "PRED_SETE_64"              2 Double Float  VECTOR           moved(0x7d, 0xc8);
    PredSetge64           "PRED_SETGE_64"             2 Double Float  VECTOR           moved(0x7e, 0xc9);
    Recip64               "RECIP_64"                  2 Double Double TRANS_OR_THREE   from_evergreen(0x95);
    RecipClamped64        "RECIP_CLAMPED_64"          2 Double Double TRANS_OR_THREE   from_evergreen(0x96);
    Recipsqrt64           "RECIPSQRT_64"              2 Double Double TRANS_OR_THREE   from_evergreen(0x97);
    RecipsqrtClamped64    "RECIPSQRT_CLAMPED_64"      2 Double Double TRANS_OR_THREE   from_evergreen(0x98);
    Sqrt64                "SQRT_64"                   2 Double Double TRANS_OR_THREE   from_evergreen(0x99);
    Sete64                "SETE_64"                   2 Double Int    VECTOR           from_evergreen(0xb8);
    Setne64               "SETNE_64"                  2 Double Int    VECTOR           from_evergreen(0xb9);
    Setgt64               "SETGT_64"                  2 Double Int    VECTOR           from_evergreen(0xba);
    Setge64               "SETGE_64"                  2 Double Int    VECTOR           from_evergreen(0xbb);
    Min64                 "MIN_64"                    2 Double Double VECTOR           from_evergreen(0xbc);
    Max64                 "MAX_64"                    2 Double Double VECTOR           from_evergreen(0xbd);

    // Three operands.
    Muladd                "MULADD"                    3 Float  Float  ANY              moved(OP3 | 0x10, OP3 | 0x14);
    MuladdM2              "MULADD_M2"                 3 Float  Float  ANY              moved(OP3 | 0x11, OP3 | 0x15);
    MuladdM4              "MULADD_M4"                 3 Float  Float  ANY              moved(OP3 | 0x12, OP3 | 0x16);
    MuladdD2              "MULADD_D2"                 3 Float  Float  ANY              moved(OP3 | 0x13, OP3 | 0x17);
    MuladdIeee            "MULADD_IEEE"               3 Float  Float  ANY              moved(OP3 | 0x14, OP3 | 0x18);
    MuladdIeeeM2          "MULADD_IEEE_M2"            3 Float  Float  ANY              until_r700(OP3 | 0x15);
    MuladdIeeeM4          "MULADD_IEEE_M4"            3 Float  Float  ANY              until_r700(OP3 | 0x16);
    MuladdIeeeD2          "MULADD_IEEE_D2"            3 Float  Float  ANY              until_r700(OP3 | 0x17);
    Cnde                  "CNDE"                      3 Float  Float  ANY              moved(OP3 | 0x18, OP3 | 0x19);
    Cndgt                 "CNDGT"                     3 Float  Float  ANY              moved(OP3 | 0x19, OP3 | 0x1a);
    Cndge                 "CNDGE"                     3 Float  Float  ANY              moved(OP3 | 0x1a, OP3 | 0x1b);
    CndeInt               "CNDE_INT"                  3 Int    Int    ANY              all(OP3 | 0x1c);
    CndgtInt              "CNDGT_INT"                 3 Int    Int    ANY              all(OP3 | 0x1d);
    CndgeInt              "CNDGE_INT"                 3 Int    Int    ANY              all(OP3 | 0x1e);
    MulLit                "MUL_LIT"                   3 Float  Float  TRANS_OR_VECTOR  moved(OP3 | 0x0c, OP3 | 0x1f);
    MulLitM2              "MUL_LIT_M2"                3 Float  Float  TRANS_OR_VECTOR  until_r700(OP3 | 0x0d);
    MulLitM4              "MUL_LIT_M4"                3 Float  Float  TRANS_OR_VECTOR  until_r700(OP3 | 0x0e);
    MulLitD2              "MUL_LIT_D2"                3 Float  Float  TRANS_OR_VECTOR  until_r700(OP3 | 0x0f);
    BfeUint               "BFE_UINT"                  3 Int    Int    VECTOR           from_evergreen(OP3 | 0x04);
    BfeInt                "BFE_INT"                   3 Int    Int    VECTOR           from_evergreen(OP3 | 0x05);
    BfiInt                "BFI_INT"                   3 Int    Int    VECTOR           from_evergreen(OP3 | 0x06);
    Fma                   "FMA"                       3 Float  Float  VECTOR           from_evergreen(OP3 | 0x07);
    MuladdInt24           "MULADD_INT24"              3 Int    Int    VECTOR           cayman(OP3 | 0x08);
    Cndne64               "CNDNE_64"                  3 Double Double VECTOR           from_evergreen(OP3 | 0x09);
    Fma64                 "FMA_64"                    3 Double Double FOUR             from_evergreen(OP3 | 0x0a);
    LerpUint              "LERP_UINT"                 3 Int    Int    VECTOR           from_evergreen(OP3 | 0x0b);
    BitAlignInt           "BIT_ALIGN_INT"             3 Int    Int    VECTOR           from_evergreen(OP3 | 0x0c);
    ByteAlignInt          "BYTE_ALIGN_INT"            3 Int    Int    VECTOR           from_evergreen(OP3 | 0x0d);
    SadAccumUint          "SAD_ACCUM_UINT"            3 Int    Int    VECTOR           from_evergreen(OP3 | 0x0e);
    SadAccumHiUint        "SAD_ACCUM_HI_UINT"         3 Int    Int    VECTOR           from_evergreen(OP3 | 0x0f);
    MuladdUint24          "MULADD_UINT24"             3 Int    Int    VECTOR           from_evergreen(OP3 | 0x10);
    Muladd64              "MULADD_64"                 3 Double Double FOUR             until_r700(OP3 | 0x08);
    Muladd64M2            "MULADD_64_M2"              3 Double Double FOUR             until_r700(OP3 | 0x09);
    Muladd64M4            "MULADD_64_M4"              3 Double Double FOUR             until_r700(OP3 | 0x0a);
    Muladd64D2            "MULADD_64_D2"              3 Double Double FOUR             until_r700(OP3 | 0x0b);

    // The local data share. The first operand is an address in bytes.
    LdsAdd                "LDS_ADD"                   2 Int    None   VECTOR           from_evergreen(LDS);
    LdsSub                "LDS_SUB"                   2 Int    None   VECTOR           from_evergreen(LDS | 0x01);
    LdsRsub               "LDS_RSUB"                  2 Int    None   VECTOR           from_evergreen(LDS | 0x02);
    LdsInc                "LDS_INC"                   2 Int    None   VECTOR           from_evergreen(LDS | 0x03);
    LdsDec                "LDS_DEC"                   2 Int    None   VECTOR           from_evergreen(LDS | 0x04);
    LdsMinInt             "LDS_MIN_INT"               2 Int    None   VECTOR           from_evergreen(LDS | 0x05);
    LdsMaxInt             "LDS_MAX_INT"               2 Int    None   VECTOR           from_evergreen(LDS | 0x06);
    LdsMinUint            "LDS_MIN_UINT"              2 Int    None   VECTOR           from_evergreen(LDS | 0x07);
    LdsMaxUint            "LDS_MAX_UINT"              2 Int    None   VECTOR           from_evergreen(LDS | 0x08);
    LdsAnd                "LDS_AND"                   2 Int    None   VECTOR           from_evergreen(LDS | 0x09);
    LdsOr                 "LDS_OR"                    2 Int    None   VECTOR           from_evergreen(LDS | 0x0a);
    LdsXor                "LDS_XOR"                   2 Int    None   VECTOR           from_evergreen(LDS | 0x0b);
    LdsMskor              "LDS_MSKOR"                 3 Int    None   VECTOR           from_evergreen(LDS | 0x0c);
    LdsWrite              "LDS_WRITE"                 2 Int    None   VECTOR           from_evergreen(LDS | 0x0d);
    LdsWriteRel           "LDS_WRITE_REL"             3 Int    None   VECTOR           from_evergreen(LDS | 0x0e);
    LdsWrite2             "LDS_WRITE2"                3 Int    None   VECTOR           from_evergreen(LDS | 0x0f);
    LdsCmpStore           "LDS_CMP_STORE"             3 Int    None   VECTOR           from_evergreen(LDS | 0x10);
    LdsCmpStoreSpf        "LDS_CMP_STORE_SPF"         3 Int    None   VECTOR           from_evergreen(LDS | 0x11);
    LdsByteWrite          "LDS_BYTE_WRITE"            2 Int    None   VECTOR           from_evergreen(LDS | 0x12);
    LdsShortWrite         "LDS_SHORT_WRITE"           2 Int    None   VECTOR           from_evergreen(LDS | 0x13);
    LdsAddRet             "LDS_ADD_RET"               2 Int    None   VECTOR           from_evergreen(LDS | 0x20);
    LdsSubRet             "LDS_SUB_RET"               2 Int    None   VECTOR           from_evergreen(LDS | 0x21);
    LdsRsubRet            "LDS_RSUB_RET"              2 Int    None   VECTOR           from_evergreen(LDS | 0x22);
    LdsIncRet             "LDS_INC_RET"               2 Int    None   VECTOR           from_evergreen(LDS | 0x23);
    LdsDecRet             "LDS_DEC_RET"               2 Int    None   VECTOR           from_evergreen(LDS | 0x24);
    LdsMinIntRet          "LDS_MIN_INT_RET"           2 Int    None   VECTOR           from_evergreen(LDS | 0x25);
    LdsMaxIntRet          "LDS_MAX_INT_RET"           2 Int    None   VECTOR           from_evergreen(LDS | 0x26);
    LdsMinUintRet         "LDS_MIN_UINT_RET"          2 Int    None   VECTOR           from_evergreen(LDS | 0x27);
    LdsMaxUintRet         "LDS_MAX_UINT_RET"          2 Int    None   VECTOR           from_evergreen(LDS | 0x28);
    LdsAndRet             "LDS_AND_RET"               2 Int    None   VECTOR           from_evergreen(LDS | 0x29);
    LdsOrRet              "LDS_OR_RET"                2 Int    None   VECTOR           from_evergreen(LDS | 0x2a);
    LdsXorRet             "LDS_XOR_RET"               2 Int    None   VECTOR           from_evergreen(LDS | 0x2b);
    LdsMskorRet           "LDS_MSKOR_RET"             3 Int    None   VECTOR           from_evergreen(LDS | 0x2c);
    LdsXchgRet            "LDS_XCHG_RET"              2 Int    None   VECTOR           from_evergreen(LDS | 0x2d);
    LdsXchgRelRet         "LDS_XCHG_REL_RET"          3 Int    None   VECTOR           from_evergreen(LDS | 0x2e);
    LdsXchg2Ret           "LDS_XCHG2_RET"             3 Int    None   VECTOR           from_evergreen(LDS | 0x2f);
    LdsCmpXchgRet         "LDS_CMP_XCHG_RET"          3 Int    None   VECTOR           from_evergreen(LDS | 0x30);
    LdsCmpXchgSpfRet      "LDS_CMP_XCHG_SPF_RET"      3 Int    None   VECTOR           from_evergreen(LDS | 0x31);
    LdsReadRet            "LDS_READ_RET"              1 Int    None   VECTOR           from_evergreen(LDS | 0x32);
    LdsReadRelRet         "LDS_READ_REL_RET"          1 Int    None   VECTOR           from_evergreen(LDS | 0x33);
    LdsRead2Ret           "LDS_READ2_RET"             2 Int    None   VECTOR           from_evergreen(LDS | 0x34);
    LdsReadwriteRet       "LDS_READWRITE_RET"         3 Int    None   VECTOR           from_evergreen(LDS | 0x35);
    LdsByteReadRet        "LDS_BYTE_READ_RET"         1 Int    None   VECTOR           from_evergreen(LDS | 0x36);
    LdsUbyteReadRet       "LDS_UBYTE_READ_RET"        1 Int    None   VECTOR           from_evergreen(LDS | 0x37);
    LdsShortReadRet       "LDS_SHORT_READ_RET"        1 Int    None   VECTOR           from_evergreen(LDS | 0x38);
    LdsUshortReadRet      "LDS_USHORT_READ_RET"       1 Int    None   VECTOR           from_evergreen(LDS | 0x39);
}
