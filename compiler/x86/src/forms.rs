//! The table of instruction forms.
//!
//! An instruction's operands are encoded in the order: destination, sources, address, immediate. A
//! store's address takes the destination's place.

use iced_x86::Code;

/// Two encodings of one operation, and what the allocator may do with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub(crate) codes: [Code; 2],
    shape: u8,
}

impl Form {
    pub(crate) fn is(self, shape: u8) -> bool {
        self.shape & shape == shape
    }
}

const PLAIN: u8 = 0;
/// The first source may be in memory.
pub(crate) const UNARY: u8 = 1;
/// The second source may be in memory.
pub(crate) const BINARY: u8 = 2;
pub(crate) const COMMUTING: u8 = 4 | BINARY;
/// The destination starts as the first source.
pub(crate) const TIED: u8 = 8;
/// `a * b + c`. Any operand can be the tied one, and any other in memory.
pub(crate) const FUSED: u8 = 16 | TIED;
/// With AVX-512, a source in memory can be one word for all lanes.
pub(crate) const BROADCASTS: u8 = 32;
pub(crate) const GENERAL: u8 = 64;
/// The immediate has 32 bits, not 8.
pub(crate) const LONG_IMMEDIATE: u8 = 128;

macro_rules! forms {
    ($($name:ident: $shape:expr => $first:ident, $second:ident;)*) => {
        $(pub const $name: Form = Form { codes: [Code::$first, Code::$second], shape: $shape };)*
    };
}

forms! {
    // Vector arithmetic: for AVX2, then for AVX-512.
    VADDPS: COMMUTING | BROADCASTS => VEX_Vaddps_ymm_ymm_ymmm256, EVEX_Vaddps_zmm_k1z_zmm_zmmm512b32_er;
    VMULPS: COMMUTING | BROADCASTS => VEX_Vmulps_ymm_ymm_ymmm256, EVEX_Vmulps_zmm_k1z_zmm_zmmm512b32_er;
    VANDPS: COMMUTING | BROADCASTS => VEX_Vandps_ymm_ymm_ymmm256, EVEX_Vandps_zmm_k1z_zmm_zmmm512b32;
    VXORPS: COMMUTING | BROADCASTS => VEX_Vxorps_ymm_ymm_ymmm256, EVEX_Vxorps_zmm_k1z_zmm_zmmm512b32;
    VPADDD: COMMUTING | BROADCASTS => VEX_Vpaddd_ymm_ymm_ymmm256, EVEX_Vpaddd_zmm_k1z_zmm_zmmm512b32;
    VPMULLD: COMMUTING | BROADCASTS => VEX_Vpmulld_ymm_ymm_ymmm256, EVEX_Vpmulld_zmm_k1z_zmm_zmmm512b32;
    VPMINSD: COMMUTING | BROADCASTS => VEX_Vpminsd_ymm_ymm_ymmm256, EVEX_Vpminsd_zmm_k1z_zmm_zmmm512b32;
    VPMAXSD: COMMUTING | BROADCASTS => VEX_Vpmaxsd_ymm_ymm_ymmm256, EVEX_Vpmaxsd_zmm_k1z_zmm_zmmm512b32;
    VPMINUD: COMMUTING | BROADCASTS => VEX_Vpminud_ymm_ymm_ymmm256, EVEX_Vpminud_zmm_k1z_zmm_zmmm512b32;
    VPMAXUD: COMMUTING | BROADCASTS => VEX_Vpmaxud_ymm_ymm_ymmm256, EVEX_Vpmaxud_zmm_k1z_zmm_zmmm512b32;
    VPADDW: COMMUTING => VEX_Vpaddw_ymm_ymm_ymmm256, EVEX_Vpaddw_zmm_k1z_zmm_zmmm512;
    VPMULLW: COMMUTING => VEX_Vpmullw_ymm_ymm_ymmm256, EVEX_Vpmullw_zmm_k1z_zmm_zmmm512;
    VPMULHUW: COMMUTING => VEX_Vpmulhuw_ymm_ymm_ymmm256, EVEX_Vpmulhuw_zmm_k1z_zmm_zmmm512;
    VPADDUSB: COMMUTING => VEX_Vpaddusb_ymm_ymm_ymmm256, EVEX_Vpaddusb_zmm_k1z_zmm_zmmm512;
    VPCMPEQD: COMMUTING | BROADCASTS => VEX_Vpcmpeqd_ymm_ymm_ymmm256, EVEX_Vpcmpeqd_kr_k1_zmm_zmmm512b32;
    VPAND: COMMUTING | BROADCASTS => VEX_Vpand_ymm_ymm_ymmm256, EVEX_Vpandd_zmm_k1z_zmm_zmmm512b32;
    VPOR: COMMUTING | BROADCASTS => VEX_Vpor_ymm_ymm_ymmm256, EVEX_Vpord_zmm_k1z_zmm_zmmm512b32;
    VPXOR: COMMUTING | BROADCASTS => VEX_Vpxor_ymm_ymm_ymmm256, EVEX_Vpxord_zmm_k1z_zmm_zmmm512b32;
    VPANDN: BINARY | BROADCASTS => VEX_Vpandn_ymm_ymm_ymmm256, EVEX_Vpandnd_zmm_k1z_zmm_zmmm512b32;
    VSUBPS: BINARY | BROADCASTS => VEX_Vsubps_ymm_ymm_ymmm256, EVEX_Vsubps_zmm_k1z_zmm_zmmm512b32_er;
    VDIVPS: BINARY | BROADCASTS => VEX_Vdivps_ymm_ymm_ymmm256, EVEX_Vdivps_zmm_k1z_zmm_zmmm512b32_er;
    VDIVPD: BINARY => VEX_Vdivpd_ymm_ymm_ymmm256, EVEX_Vdivpd_zmm_k1z_zmm_zmmm512b64_er;
    VMINPS: BINARY | BROADCASTS => VEX_Vminps_ymm_ymm_ymmm256, EVEX_Vminps_zmm_k1z_zmm_zmmm512b32_sae;
    VMAXPS: BINARY | BROADCASTS => VEX_Vmaxps_ymm_ymm_ymmm256, EVEX_Vmaxps_zmm_k1z_zmm_zmmm512b32_sae;
    VPSUBD: BINARY | BROADCASTS => VEX_Vpsubd_ymm_ymm_ymmm256, EVEX_Vpsubd_zmm_k1z_zmm_zmmm512b32;
    VPSUBW: BINARY => VEX_Vpsubw_ymm_ymm_ymmm256, EVEX_Vpsubw_zmm_k1z_zmm_zmmm512;
    VPSLLVD: BINARY | BROADCASTS => VEX_Vpsllvd_ymm_ymm_ymmm256, EVEX_Vpsllvd_zmm_k1z_zmm_zmmm512b32;
    VPSRLVD: BINARY | BROADCASTS => VEX_Vpsrlvd_ymm_ymm_ymmm256, EVEX_Vpsrlvd_zmm_k1z_zmm_zmmm512b32;
    VPSRAVD: BINARY | BROADCASTS => VEX_Vpsravd_ymm_ymm_ymmm256, EVEX_Vpsravd_zmm_k1z_zmm_zmmm512b32;
    VPCMPGTD: BINARY | BROADCASTS => VEX_Vpcmpgtd_ymm_ymm_ymmm256, EVEX_Vpcmpgtd_kr_k1_zmm_zmmm512b32;
    VCMPPS: BINARY | BROADCASTS => VEX_Vcmpps_ymm_ymm_ymmm256_imm8, EVEX_Vcmpps_kr_k1_zmm_zmmm512b32_imm8_sae;
    VSQRTPS: UNARY | BROADCASTS => VEX_Vsqrtps_ymm_ymmm256, EVEX_Vsqrtps_zmm_k1z_zmmm512b32_er;
    VCVTDQ2PS: UNARY | BROADCASTS => VEX_Vcvtdq2ps_ymm_ymmm256, EVEX_Vcvtdq2ps_zmm_k1z_zmmm512b32_er;
    VCVTPS2DQ: UNARY | BROADCASTS => VEX_Vcvtps2dq_ymm_ymmm256, EVEX_Vcvtps2dq_zmm_k1z_zmmm512b32_er;
    VCVTTPS2DQ: UNARY | BROADCASTS => VEX_Vcvttps2dq_ymm_ymmm256, EVEX_Vcvttps2dq_zmm_k1z_zmmm512b32_sae;
    VCVTDQ2PD: UNARY => VEX_Vcvtdq2pd_ymm_xmmm128, EVEX_Vcvtdq2pd_zmm_k1z_ymmm256b32_er;
    VCVTTPD2DQ: UNARY => VEX_Vcvttpd2dq_xmm_ymmm256, EVEX_Vcvttpd2dq_ymm_k1z_zmmm512b64_sae;
    VCVTPH2PS: UNARY => VEX_Vcvtph2ps_ymm_xmmm128, EVEX_Vcvtph2ps_zmm_k1z_ymmm256_sae;
    VPMOVZXWD: UNARY => VEX_Vpmovzxwd_ymm_xmmm128, EVEX_Vpmovzxwd_zmm_k1z_ymmm256;
    VROUNDPS: UNARY | BROADCASTS => VEX_Vroundps_ymm_ymmm256_imm8, EVEX_Vrndscaleps_zmm_k1z_zmmm512b32_imm8_sae;
    VCVTPS2PH: PLAIN => VEX_Vcvtps2ph_xmmm128_ymm_imm8, EVEX_Vcvtps2ph_ymmm256_k1z_zmm_imm8_sae;
    VPSLLD: PLAIN => VEX_Vpslld_ymm_ymm_imm8, EVEX_Vpslld_zmm_k1z_zmmm512b32_imm8;
    VPSRLD: PLAIN => VEX_Vpsrld_ymm_ymm_imm8, EVEX_Vpsrld_zmm_k1z_zmmm512b32_imm8;
    VPSRAD: PLAIN => VEX_Vpsrad_ymm_ymm_imm8, EVEX_Vpsrad_zmm_k1z_zmmm512b32_imm8;
    VFMADD132: FUSED | BROADCASTS => VEX_Vfmadd132ps_ymm_ymm_ymmm256, EVEX_Vfmadd132ps_zmm_k1z_zmm_zmmm512b32_er;
    VFMADD213: FUSED | BROADCASTS => VEX_Vfmadd213ps_ymm_ymm_ymmm256, EVEX_Vfmadd213ps_zmm_k1z_zmm_zmmm512b32_er;
    VFMADD231: FUSED | BROADCASTS => VEX_Vfmadd231ps_ymm_ymm_ymmm256, EVEX_Vfmadd231ps_zmm_k1z_zmm_zmmm512b32_er;
    VFMSUB132: FUSED | BROADCASTS => VEX_Vfmsub132ps_ymm_ymm_ymmm256, EVEX_Vfmsub132ps_zmm_k1z_zmm_zmmm512b32_er;
    VFMSUB213: FUSED | BROADCASTS => VEX_Vfmsub213ps_ymm_ymm_ymmm256, EVEX_Vfmsub213ps_zmm_k1z_zmm_zmmm512b32_er;
    VFMSUB231: FUSED | BROADCASTS => VEX_Vfmsub231ps_ymm_ymm_ymmm256, EVEX_Vfmsub231ps_zmm_k1z_zmm_zmmm512b32_er;
    VFNMADD132: FUSED | BROADCASTS => VEX_Vfnmadd132ps_ymm_ymm_ymmm256, EVEX_Vfnmadd132ps_zmm_k1z_zmm_zmmm512b32_er;
    VFNMADD213: FUSED | BROADCASTS => VEX_Vfnmadd213ps_ymm_ymm_ymmm256, EVEX_Vfnmadd213ps_zmm_k1z_zmm_zmmm512b32_er;
    VFNMADD231: FUSED | BROADCASTS => VEX_Vfnmadd231ps_ymm_ymm_ymmm256, EVEX_Vfnmadd231ps_zmm_k1z_zmm_zmmm512b32_er;
    VFNMSUB132: FUSED | BROADCASTS => VEX_Vfnmsub132ps_ymm_ymm_ymmm256, EVEX_Vfnmsub132ps_zmm_k1z_zmm_zmmm512b32_er;
    VFNMSUB213: FUSED | BROADCASTS => VEX_Vfnmsub213ps_ymm_ymm_ymmm256, EVEX_Vfnmsub213ps_zmm_k1z_zmm_zmmm512b32_er;
    VFNMSUB231: FUSED | BROADCASTS => VEX_Vfnmsub231ps_ymm_ymm_ymmm256, EVEX_Vfnmsub231ps_zmm_k1z_zmm_zmmm512b32_er;

    // Shuffles.
    VPSHUFB: BINARY => VEX_Vpshufb_ymm_ymm_ymmm256, EVEX_Vpshufb_zmm_k1z_zmm_zmmm512;
    VPERMILPS: BINARY | BROADCASTS => VEX_Vpermilps_ymm_ymm_ymmm256, EVEX_Vpermilps_zmm_k1z_zmm_zmmm512b32;
    VPERMD: BINARY | BROADCASTS => VEX_Vpermd_ymm_ymm_ymmm256, EVEX_Vpermd_zmm_k1z_zmm_zmmm512b32;
    VUNPCKLPS: BINARY | BROADCASTS => VEX_Vunpcklps_ymm_ymm_ymmm256, EVEX_Vunpcklps_zmm_k1z_zmm_zmmm512b32;
    VUNPCKHPS: BINARY | BROADCASTS => VEX_Vunpckhps_ymm_ymm_ymmm256, EVEX_Vunpckhps_zmm_k1z_zmm_zmmm512b32;
    VUNPCKLPD: BINARY => VEX_Vunpcklpd_ymm_ymm_ymmm256, EVEX_Vunpcklpd_zmm_k1z_zmm_zmmm512b64;
    VUNPCKHPD: BINARY => VEX_Vunpckhpd_ymm_ymm_ymmm256, EVEX_Vunpckhpd_zmm_k1z_zmm_zmmm512b64;
    VSHUFPS: BINARY | BROADCASTS => VEX_Vshufps_ymm_ymm_ymmm256_imm8, EVEX_Vshufps_zmm_k1z_zmm_zmmm512b32_imm8;
    VPERMILPS_IMMEDIATE: UNARY | BROADCASTS => VEX_Vpermilps_ymm_ymmm256_imm8, EVEX_Vpermilps_zmm_k1z_zmmm512b32_imm8;
    SHUFFLE_ROWS: BINARY | BROADCASTS => VEX_Vperm2f128_ymm_ymm_ymmm256_imm8, EVEX_Vshuff32x4_zmm_k1z_zmm_zmmm512b32_imm8;
    INSERT_ROW: PLAIN => VEX_Vinsertf128_ymm_ymm_xmmm128_imm8, EVEX_Vinsertf32x4_zmm_k1z_zmm_xmmm128_imm8;
    EXTRACT_ROW: PLAIN => VEX_Vextractf128_xmmm128_ymm_imm8, EVEX_Vextractf32x4_xmmm128_k1z_zmm_imm8;
    INSERT_HALF: PLAIN => VEX_Vinsertf128_ymm_ymm_xmmm128_imm8, EVEX_Vinsertf64x4_zmm_k1z_zmm_ymmm256_imm8;
    EXTRACT_HALF: PLAIN => VEX_Vextractf128_xmmm128_ymm_imm8, EVEX_Vextractf64x4_ymmm256_k1z_zmm_imm8;
    VPBROADCASTB: PLAIN => VEX_Vpbroadcastb_ymm_xmmm8, EVEX_Vpbroadcastb_zmm_k1z_xmmm8;
    VPBROADCASTW: PLAIN => VEX_Vpbroadcastw_ymm_xmmm16, EVEX_Vpbroadcastw_zmm_k1z_xmmm16;
    VPBROADCASTD: UNARY => VEX_Vpbroadcastd_ymm_xmmm32, EVEX_Vpbroadcastd_zmm_k1z_xmmm32;
    VPBROADCASTQ: PLAIN => VEX_Vpbroadcastq_ymm_xmmm64, EVEX_Vpbroadcastq_zmm_k1z_xmmm64;
    VPEXTRD: PLAIN => VEX_Vpextrd_rm32_xmm_imm8, EVEX_Vpextrd_rm32_xmm_imm8;

    // Vector moves.
    LOAD_VECTOR: PLAIN => VEX_Vmovups_ymm_ymmm256, EVEX_Vmovups_zmm_k1z_zmmm512;
    STORE_VECTOR: PLAIN => VEX_Vmovups_ymmm256_ymm, EVEX_Vmovups_zmmm512_k1z_zmm;
    LOAD_ROW: PLAIN => VEX_Vmovups_xmm_xmmm128, EVEX_Vmovups_xmm_k1z_xmmm128;
    STORE_ROW: PLAIN => VEX_Vmovups_xmmm128_xmm, EVEX_Vmovups_xmmm128_k1z_xmm;
    VMOVD_IN: UNARY => VEX_Vmovd_xmm_rm32, EVEX_Vmovd_xmm_rm32;
    VMOVD_OUT: PLAIN => VEX_Vmovd_rm32_xmm, EVEX_Vmovd_rm32_xmm;
    VMOVQ_OUT: PLAIN => VEX_Vmovq_xmmm64_xmm, EVEX_Vmovq_xmmm64_xmm;
    VMOVHPS_OUT: PLAIN => VEX_Vmovhps_m64_xmm, EVEX_Vmovhps_m64_xmm;
    VPXOR_ROW: PLAIN => VEX_Vpxor_xmm_xmm_xmmm128, EVEX_Vpxord_xmm_k1z_xmm_xmmm128b32;

    // AVX2 alone.
    VBLENDPS: BINARY => VEX_Vblendps_ymm_ymm_ymmm256_imm8, INVALID;
    VBLENDVPS: BINARY => VEX_Vblendvps_ymm_ymm_ymmm256_ymm, INVALID;
    VMOVMSKPS: PLAIN => VEX_Vmovmskps_r32_ymm, INVALID;
    VTESTPS: PLAIN => VEX_Vtestps_ymm_ymmm256, INVALID;
    VMASKMOVPS_LOAD: PLAIN => VEX_Vmaskmovps_ymm_ymm_m256, INVALID;
    VMASKMOVPS_STORE: PLAIN => VEX_Vmaskmovps_m256_ymm_ymm, INVALID;

    // AVX-512 alone.
    VBLENDMPS: BINARY | BROADCASTS => INVALID, EVEX_Vblendmps_zmm_k1z_zmm_zmmm512b32;
    VPCMPD: BINARY | BROADCASTS => INVALID, EVEX_Vpcmpd_kr_k1_zmm_zmmm512b32_imm8;
    VPCMPUD: BINARY | BROADCASTS => INVALID, EVEX_Vpcmpud_kr_k1_zmm_zmmm512b32_imm8;
    VPBROADCASTD_GENERAL: PLAIN => INVALID, EVEX_Vpbroadcastd_zmm_k1z_r32;
    MERGE_BROADCASTD: TIED => INVALID, EVEX_Vpbroadcastd_zmm_k1z_xmmm32;
    MERGE_BROADCASTQ: TIED => INVALID, EVEX_Vpbroadcastq_zmm_k1z_xmmm64;
    KANDW: PLAIN => INVALID, VEX_Kandw_kr_kr_kr;
    KANDNW: PLAIN => INVALID, VEX_Kandnw_kr_kr_kr;
    KORW: PLAIN => INVALID, VEX_Korw_kr_kr_kr;
    KXORW: PLAIN => INVALID, VEX_Kxorw_kr_kr_kr;
    KORTESTW: PLAIN => INVALID, VEX_Kortestw_kr_kr;
    KMOVW_IN: PLAIN => INVALID, VEX_Kmovw_kr_r32;
    KMOVW_OUT: PLAIN => INVALID, VEX_Kmovw_r32_kr;
    LOAD_MASK: PLAIN => INVALID, VEX_Kmovw_kr_km16;
    STORE_MASK: PLAIN => INVALID, VEX_Kmovw_m16_kr;

    // General registers: for 32 bits, then for 64.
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
}

/// The 132, 213 and 231 orders of each fused form. Callers of the assembler name the first.
pub(crate) const FUSED_ORDERS: [[Form; 3]; 4] = [
    [VFMADD132, VFMADD213, VFMADD231],
    [VFMSUB132, VFMSUB213, VFMSUB231],
    [VFNMADD132, VFNMADD213, VFNMADD231],
    [VFNMSUB132, VFNMSUB213, VFNMSUB231],
];

/// `a * b + c`, with either part negated.
pub fn fused(negate_product: bool, negate_addend: bool) -> Form {
    FUSED_ORDERS[2 * usize::from(negate_product) + usize::from(negate_addend)][0]
}

macro_rules! conditions {
    ($($name:ident, $opposite:ident, $mirror:ident => $jump:ident, $set:ident, $move32:ident, $move64:ident;)*) => {
        /// A test of the flags. `Below` and `Above` are unsigned.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Condition {
            $($name,)*
        }

        impl std::ops::Not for Condition {
            type Output = Self;

            fn not(self) -> Self {
                match self {
                    $(Self::$name => Self::$opposite,)*
                }
            }
        }

        impl Condition {
            /// The same test of a comparison whose operands were exchanged.
            pub fn mirrored(self) -> Self {
                match self {
                    $(Self::$name => Self::$mirror,)*
                }
            }

            /// Sets a byte to 0 or 1.
            pub fn set(self) -> Form {
                match self {
                    $(Self::$name => Form { codes: [Code::$set; 2], shape: GENERAL },)*
                }
            }

            /// Gives its second source if the condition holds, and otherwise its first.
            pub fn select(self) -> Form {
                match self {
                    $(Self::$name => Form { codes: [Code::$move32, Code::$move64], shape: GENERAL | BINARY | TIED },)*
                }
            }

            pub(crate) fn jump(self) -> Code {
                match self {
                    $(Self::$name => Code::$jump,)*
                }
            }
        }
    };
}

conditions! {
    Equal, NotEqual, Equal => Je_rel32_64, Sete_rm8, Cmove_r32_rm32, Cmove_r64_rm64;
    NotEqual, Equal, NotEqual => Jne_rel32_64, Setne_rm8, Cmovne_r32_rm32, Cmovne_r64_rm64;
    Less, GreaterOrEqual, Greater => Jl_rel32_64, Setl_rm8, Cmovl_r32_rm32, Cmovl_r64_rm64;
    LessOrEqual, Greater, GreaterOrEqual => Jle_rel32_64, Setle_rm8, Cmovle_r32_rm32, Cmovle_r64_rm64;
    Greater, LessOrEqual, Less => Jg_rel32_64, Setg_rm8, Cmovg_r32_rm32, Cmovg_r64_rm64;
    GreaterOrEqual, Less, LessOrEqual => Jge_rel32_64, Setge_rm8, Cmovge_r32_rm32, Cmovge_r64_rm64;
    Below, AboveOrEqual, Above => Jb_rel32_64, Setb_rm8, Cmovb_r32_rm32, Cmovb_r64_rm64;
    BelowOrEqual, Above, AboveOrEqual => Jbe_rel32_64, Setbe_rm8, Cmovbe_r32_rm32, Cmovbe_r64_rm64;
    Above, BelowOrEqual, Below => Ja_rel32_64, Seta_rm8, Cmova_r32_rm32, Cmova_r64_rm64;
    AboveOrEqual, Below, BelowOrEqual => Jae_rel32_64, Setae_rm8, Cmovae_r32_rm32, Cmovae_r64_rm64;
}
