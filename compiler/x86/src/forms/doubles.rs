//! Forms for vectors of doubles: for AVX2, then for AVX-512.

use super::*;

forms! {
    VADDPD: COMMUTING | BROADCASTS_DOUBLE => VEX_Vaddpd_ymm_ymm_ymmm256, EVEX_Vaddpd_zmm_k1z_zmm_zmmm512b64_er;
    VMULPD: COMMUTING | BROADCASTS_DOUBLE => VEX_Vmulpd_ymm_ymm_ymmm256, EVEX_Vmulpd_zmm_k1z_zmm_zmmm512b64_er;
    VSUBPD: BINARY | BROADCASTS_DOUBLE => VEX_Vsubpd_ymm_ymm_ymmm256, EVEX_Vsubpd_zmm_k1z_zmm_zmmm512b64_er;
    VDIVPD: BINARY | BROADCASTS_DOUBLE => VEX_Vdivpd_ymm_ymm_ymmm256, EVEX_Vdivpd_zmm_k1z_zmm_zmmm512b64_er;
    VMINPD: BINARY | BROADCASTS_DOUBLE => VEX_Vminpd_ymm_ymm_ymmm256, EVEX_Vminpd_zmm_k1z_zmm_zmmm512b64_sae;
    VMAXPD: BINARY | BROADCASTS_DOUBLE => VEX_Vmaxpd_ymm_ymm_ymmm256, EVEX_Vmaxpd_zmm_k1z_zmm_zmmm512b64_sae;
    VFMADD132PD: FUSED | BROADCASTS_DOUBLE => VEX_Vfmadd132pd_ymm_ymm_ymmm256, EVEX_Vfmadd132pd_zmm_k1z_zmm_zmmm512b64_er;
    VFMADD213PD: FUSED | BROADCASTS_DOUBLE => VEX_Vfmadd213pd_ymm_ymm_ymmm256, EVEX_Vfmadd213pd_zmm_k1z_zmm_zmmm512b64_er;
    VFMADD231PD: FUSED | BROADCASTS_DOUBLE => VEX_Vfmadd231pd_ymm_ymm_ymmm256, EVEX_Vfmadd231pd_zmm_k1z_zmm_zmmm512b64_er;
    VFMSUB132PD: FUSED | BROADCASTS_DOUBLE => VEX_Vfmsub132pd_ymm_ymm_ymmm256, EVEX_Vfmsub132pd_zmm_k1z_zmm_zmmm512b64_er;
    VFMSUB213PD: FUSED | BROADCASTS_DOUBLE => VEX_Vfmsub213pd_ymm_ymm_ymmm256, EVEX_Vfmsub213pd_zmm_k1z_zmm_zmmm512b64_er;
    VFMSUB231PD: FUSED | BROADCASTS_DOUBLE => VEX_Vfmsub231pd_ymm_ymm_ymmm256, EVEX_Vfmsub231pd_zmm_k1z_zmm_zmmm512b64_er;
    VFNMADD132PD: FUSED | BROADCASTS_DOUBLE => VEX_Vfnmadd132pd_ymm_ymm_ymmm256, EVEX_Vfnmadd132pd_zmm_k1z_zmm_zmmm512b64_er;
    VFNMADD213PD: FUSED | BROADCASTS_DOUBLE => VEX_Vfnmadd213pd_ymm_ymm_ymmm256, EVEX_Vfnmadd213pd_zmm_k1z_zmm_zmmm512b64_er;
    VFNMADD231PD: FUSED | BROADCASTS_DOUBLE => VEX_Vfnmadd231pd_ymm_ymm_ymmm256, EVEX_Vfnmadd231pd_zmm_k1z_zmm_zmmm512b64_er;
    VFNMSUB132PD: FUSED | BROADCASTS_DOUBLE => VEX_Vfnmsub132pd_ymm_ymm_ymmm256, EVEX_Vfnmsub132pd_zmm_k1z_zmm_zmmm512b64_er;
    VFNMSUB213PD: FUSED | BROADCASTS_DOUBLE => VEX_Vfnmsub213pd_ymm_ymm_ymmm256, EVEX_Vfnmsub213pd_zmm_k1z_zmm_zmmm512b64_er;
    VFNMSUB231PD: FUSED | BROADCASTS_DOUBLE => VEX_Vfnmsub231pd_ymm_ymm_ymmm256, EVEX_Vfnmsub231pd_zmm_k1z_zmm_zmmm512b64_er;
    VCMPPD: BINARY | BROADCASTS_DOUBLE => VEX_Vcmppd_ymm_ymm_ymmm256_imm8, EVEX_Vcmppd_kr_k1_zmm_zmmm512b64_imm8_sae;
    VSQRTPD: UNARY => VEX_Vsqrtpd_ymm_ymmm256, EVEX_Vsqrtpd_zmm_k1z_zmmm512b64_er;
    VROUNDPD: UNARY => VEX_Vroundpd_ymm_ymmm256_imm8, EVEX_Vrndscalepd_zmm_k1z_zmmm512b64_imm8_sae;
    VCVTDQ2PD: UNARY => VEX_Vcvtdq2pd_ymm_xmmm128, EVEX_Vcvtdq2pd_zmm_k1z_ymmm256b32_er;
    VCVTPS2PD: UNARY => VEX_Vcvtps2pd_ymm_xmmm128, EVEX_Vcvtps2pd_zmm_k1z_ymmm256b32_sae;
    VCVTPD2PS: UNARY => VEX_Vcvtpd2ps_xmm_ymmm256, EVEX_Vcvtpd2ps_ymm_k1z_zmmm512b64_er;
    VCVTPD2DQ: UNARY => VEX_Vcvtpd2dq_xmm_ymmm256, EVEX_Vcvtpd2dq_ymm_k1z_zmmm512b64_er;
    VCVTTPD2DQ: UNARY => VEX_Vcvttpd2dq_xmm_ymmm256, EVEX_Vcvttpd2dq_ymm_k1z_zmmm512b64_sae;

    // AVX-512 alone.
    VCVTUDQ2PD: UNARY => INVALID, EVEX_Vcvtudq2pd_zmm_k1z_ymmm256b32_er;
    VBLENDMPD: BINARY | BROADCASTS_DOUBLE => INVALID, EVEX_Vblendmpd_zmm_k1z_zmm_zmmm512b64;
    LOAD_DOUBLES: PLAIN => INVALID, EVEX_Vmovupd_zmm_k1z_zmmm512;
    STORE_DOUBLES: PLAIN => INVALID, EVEX_Vmovupd_zmmm512_k1z_zmm;
    VGATHERDPD: TIED => INVALID, EVEX_Vgatherdpd_zmm_k1_vm32y;
    VSCATTERDPD: PLAIN => INVALID, EVEX_Vscatterdpd_vm32y_k1_zmm;
}
