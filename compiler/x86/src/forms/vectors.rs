//! Forms for vectors of words, and for masks.

use super::*;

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
    VPMULUDQ: COMMUTING => VEX_Vpmuludq_ymm_ymm_ymmm256, EVEX_Vpmuludq_zmm_k1z_zmm_zmmm512b64;
    VPMULDQ: COMMUTING => VEX_Vpmuldq_ymm_ymm_ymmm256, EVEX_Vpmuldq_zmm_k1z_zmm_zmmm512b64;
    VPAND: COMMUTING | BROADCASTS => VEX_Vpand_ymm_ymm_ymmm256, EVEX_Vpandd_zmm_k1z_zmm_zmmm512b32;
    VPOR: COMMUTING | BROADCASTS => VEX_Vpor_ymm_ymm_ymmm256, EVEX_Vpord_zmm_k1z_zmm_zmmm512b32;
    VPXOR: COMMUTING | BROADCASTS => VEX_Vpxor_ymm_ymm_ymmm256, EVEX_Vpxord_zmm_k1z_zmm_zmmm512b32;
    VPANDN: BINARY | BROADCASTS => VEX_Vpandn_ymm_ymm_ymmm256, EVEX_Vpandnd_zmm_k1z_zmm_zmmm512b32;
    VSUBPS: BINARY | BROADCASTS => VEX_Vsubps_ymm_ymm_ymmm256, EVEX_Vsubps_zmm_k1z_zmm_zmmm512b32_er;
    VDIVPS: BINARY | BROADCASTS => VEX_Vdivps_ymm_ymm_ymmm256, EVEX_Vdivps_zmm_k1z_zmm_zmmm512b32_er;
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
    VCVTPH2PS: UNARY => VEX_Vcvtph2ps_ymm_xmmm128, EVEX_Vcvtph2ps_zmm_k1z_ymmm256_sae;
    VPMOVZXWD: UNARY => VEX_Vpmovzxwd_ymm_xmmm128, EVEX_Vpmovzxwd_zmm_k1z_ymmm256;
    VPMOVZXBD: UNARY => VEX_Vpmovzxbd_ymm_xmmm64, EVEX_Vpmovzxbd_zmm_k1z_xmmm128;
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
    VMOVQ_GENERAL: PLAIN => VEX_Vmovq_rm64_xmm, EVEX_Vmovq_rm64_xmm;
    VPEXTRQ: PLAIN => VEX_Vpextrq_rm64_xmm_imm8, EVEX_Vpextrq_rm64_xmm_imm8;
    VMOVHPS_OUT: PLAIN => VEX_Vmovhps_m64_xmm, EVEX_Vmovhps_m64_xmm;
    VPXOR_ROW: PLAIN => VEX_Vpxor_xmm_xmm_xmmm128, EVEX_Vpxord_xmm_k1z_xmm_xmmm128b32;

    // AVX2 alone.
    VBLENDPS: BINARY => VEX_Vblendps_ymm_ymm_ymmm256_imm8, INVALID;
    VBLENDVPS: BINARY => VEX_Vblendvps_ymm_ymm_ymmm256_ymm, INVALID;
    VMOVMSKPS: PLAIN => VEX_Vmovmskps_r32_ymm, INVALID;
    VPMOVSXDQ: PLAIN => VEX_Vpmovsxdq_ymm_xmmm128, INVALID;
    VTESTPS: PLAIN => VEX_Vtestps_ymm_ymmm256, INVALID;
    VMASKMOVPS_LOAD: PLAIN => VEX_Vmaskmovps_ymm_ymm_m256, INVALID;
    VMASKMOVPS_STORE: PLAIN => VEX_Vmaskmovps_m256_ymm_ymm, INVALID;

    // AVX-512 alone.
    VBLENDMPS: BINARY | BROADCASTS => INVALID, EVEX_Vblendmps_zmm_k1z_zmm_zmmm512b32;
    VPCMPD: BINARY | BROADCASTS => INVALID, EVEX_Vpcmpd_kr_k1_zmm_zmmm512b32_imm8;
    VPCMPUD: BINARY | BROADCASTS => INVALID, EVEX_Vpcmpud_kr_k1_zmm_zmmm512b32_imm8;
    VPTERNLOGD: TERNARY | BROADCASTS => INVALID, EVEX_Vpternlogd_zmm_k1z_zmm_zmmm512b32_imm8;
    VPROLD: UNARY | BROADCASTS => INVALID, EVEX_Vprold_zmm_k1z_zmmm512b32_imm8;
    VPROLVD: BINARY | BROADCASTS => INVALID, EVEX_Vprolvd_zmm_k1z_zmm_zmmm512b32;
    VPSHLDD: BINARY | BROADCASTS => INVALID, EVEX_Vpshldd_zmm_k1z_zmm_zmmm512b32_imm8;
    VPLZCNTD: UNARY | BROADCASTS => INVALID, EVEX_Vplzcntd_zmm_k1z_zmmm512b32;
    VCVTUDQ2PS: UNARY | BROADCASTS => INVALID, EVEX_Vcvtudq2ps_zmm_k1z_zmmm512b32_er;
    VPERMT2D: TIED => INVALID, EVEX_Vpermt2d_zmm_k1z_zmm_zmmm512b32;
    VPMOVDB: PLAIN => INVALID, EVEX_Vpmovdb_xmmm128_k1z_zmm;
    VPMOVDW: PLAIN => INVALID, EVEX_Vpmovdw_ymmm256_k1z_zmm;
    LOAD_ROW_BYTES: PLAIN => INVALID, EVEX_Vmovdqu8_xmm_k1z_xmmm128;
    STORE_ROW_BYTES: PLAIN => INVALID, EVEX_Vmovdqu8_xmmm128_k1z_xmm;
    VPGATHERDD: TIED => INVALID, EVEX_Vpgatherdd_zmm_k1_vm32z;
    VPSCATTERDD: PLAIN => INVALID, EVEX_Vpscatterdd_vm32z_k1_zmm;
    VPBROADCASTD_GENERAL: PLAIN => INVALID, EVEX_Vpbroadcastd_zmm_k1z_r32;
    MERGE_BROADCASTD: TIED => INVALID, EVEX_Vpbroadcastd_zmm_k1z_xmmm32;
    MERGE_BROADCASTQ: TIED => INVALID, EVEX_Vpbroadcastq_zmm_k1z_xmmm64;
    KANDW: PLAIN => INVALID, VEX_Kandw_kr_kr_kr;
    KANDNW: PLAIN => INVALID, VEX_Kandnw_kr_kr_kr;
    KORW: PLAIN => INVALID, VEX_Korw_kr_kr_kr;
    KXORW: PLAIN => INVALID, VEX_Kxorw_kr_kr_kr;
    KSHIFTRW: PLAIN => INVALID, VEX_Kshiftrw_kr_kr_imm8;
    KUNPCKBW: PLAIN => INVALID, VEX_Kunpckbw_kr_kr_kr;
    KORTESTW: PLAIN => INVALID, VEX_Kortestw_kr_kr;
    KMOVW_IN: PLAIN => INVALID, VEX_Kmovw_kr_r32;
    KMOVW_OUT: PLAIN => INVALID, VEX_Kmovw_r32_kr;
    LOAD_MASK: PLAIN => INVALID, VEX_Kmovw_kr_km16;
    STORE_MASK: PLAIN => INVALID, VEX_Kmovw_m16_kr;
}
