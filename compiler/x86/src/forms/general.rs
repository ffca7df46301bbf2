//! Forms for general registers: for 32 bits, then for 64.

use super::*;

forms! {
    MOV: GENERAL | UNARY => Mov_r32_rm32, Mov_r64_rm64;
    MOV_IMMEDIATE: GENERAL | LONG_IMMEDIATE => Mov_r32_imm32, Mov_rm64_imm32;
    MOVZX8: GENERAL => Movzx_r32_rm8, INVALID;
    MOVZX16: GENERAL => Movzx_r32_rm16, INVALID;
    MOVSXD: GENERAL | UNARY => INVALID, Movsxd_r64_rm32;
    STORE8: GENERAL => Mov_rm8_r8, INVALID;
    STORE16: GENERAL => Mov_rm16_r16, INVALID;
    STORE: GENERAL => Mov_rm32_r32, Mov_rm64_r64;
    LEA: GENERAL => Lea_r32_m, Lea_r64_m;
    SUB: GENERAL | BINARY | TIED => Sub_r32_rm32, Sub_r64_rm64;
    IMUL: GENERAL | COMMUTING | TIED => Imul_r32_rm32, Imul_r64_rm64;
    AND: GENERAL | COMMUTING | TIED => And_r32_rm32, And_r64_rm64;
    OR: GENERAL | COMMUTING | TIED => Or_r32_rm32, Or_r64_rm64;
    XOR: GENERAL | COMMUTING | TIED => Xor_r32_rm32, Xor_r64_rm64;
    NEG: GENERAL | TIED => Neg_rm32, Neg_rm64;
    CMP: GENERAL | BINARY => Cmp_r32_rm32, Cmp_r64_rm64;
    TEST: GENERAL => Test_rm32_r32, Test_rm64_r64;
    SHLX: GENERAL | UNARY => VEX_Shlx_r32_rm32_r32, VEX_Shlx_r64_rm64_r64;
    SHRX: GENERAL | UNARY => VEX_Shrx_r32_rm32_r32, VEX_Shrx_r64_rm64_r64;
    SARX: GENERAL | UNARY => VEX_Sarx_r32_rm32_r32, VEX_Sarx_r64_rm64_r64;
    SHL: GENERAL | TIED => Shl_rm32_imm8, Shl_rm64_imm8;
    SHR: GENERAL | TIED => Shr_rm32_imm8, Shr_rm64_imm8;
    SAR: GENERAL | TIED => Sar_rm32_imm8, Sar_rm64_imm8;
    IMUL_IMMEDIATE: GENERAL | UNARY | LONG_IMMEDIATE => Imul_r32_rm32_imm32, Imul_r64_rm64_imm32;
    AND_IMMEDIATE: GENERAL | TIED | LONG_IMMEDIATE => And_rm32_imm32, And_rm64_imm32;
    OR_IMMEDIATE: GENERAL | TIED | LONG_IMMEDIATE => Or_rm32_imm32, Or_rm64_imm32;
    XOR_IMMEDIATE: GENERAL | TIED | LONG_IMMEDIATE => Xor_rm32_imm32, Xor_rm64_imm32;
    CMP_IMMEDIATE: GENERAL | UNARY | LONG_IMMEDIATE => Cmp_rm32_imm32, Cmp_rm64_imm32;
    TEST_IMMEDIATE: GENERAL | UNARY | LONG_IMMEDIATE => Test_rm32_imm32, Test_rm64_imm32;
    PREFETCH: GENERAL => Prefetcht0_m8, INVALID;
    RORX: GENERAL | UNARY => VEX_Rorx_r32_rm32_imm8, VEX_Rorx_r64_rm64_imm8;
    TZCNT: GENERAL | UNARY => Tzcnt_r32_rm32, Tzcnt_r64_rm64;
    BSR: GENERAL | UNARY => Bsr_r32_rm32, Bsr_r64_rm64;
    BLSR: GENERAL | UNARY => VEX_Blsr_r32_rm32, VEX_Blsr_r64_rm64;
    POPCNT: GENERAL | UNARY => Popcnt_r32_rm32, Popcnt_r64_rm64;

    // These give the quotient, and the high half of the product.
    DIV: GENERAL | ACCUMULATES => Div_rm32, Div_rm64;
    IDIV: GENERAL | ACCUMULATES => Idiv_rm32, Idiv_rm64;
    MUL: GENERAL | ACCUMULATES => Mul_rm32, Mul_rm64;

    // Updates of memory.
    ADD_TO: GENERAL | UPDATES => Add_rm32_r32, Add_rm64_r64;
    AND_TO: GENERAL | UPDATES => And_rm32_r32, And_rm64_r64;
    OR_TO: GENERAL | UPDATES => Or_rm32_r32, Or_rm64_r64;
    XOR_TO: GENERAL | UPDATES => Xor_rm32_r32, Xor_rm64_r64;
    XADD: GENERAL | UPDATES | TIED => Xadd_rm32_r32, Xadd_rm64_r64;
    XCHG: GENERAL | UPDATES | TIED => Xchg_rm32_r32, Xchg_rm64_r64;
    CMPXCHG: GENERAL | UPDATES | ACCUMULATES => Cmpxchg_rm32_r32, Cmpxchg_rm64_r64;
}
