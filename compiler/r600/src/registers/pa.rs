//! The primitive assembler: its clipper (CL), setup unit (SU) and scan converter (SC).

registers! {
    PA_CL_ENHANCE all(0x8a14) { CLIP_VTX_REORDER_ENA all(0); NUM_CLIP_SEQ all(1, 2); }
    PA_CL_CLIP_CNTL all(0x28810) {
        UCP_ENA all(0, 5); PS_UCP_Y_SCALE_NEG all(13); PS_UCP_MODE all(14, 15); CLIP_DISABLE all(16);
        UCP_CULL_ONLY_ENA all(17); BOUNDARY_EDGE_FLAG_ENA all(18); DX_CLIP_SPACE_DEF all(19);
        DIS_CLIP_ERR_DETECT all(20); VTX_KILL_OR all(21); DX_RASTERIZATION_KILL r700(22) new(22);
        DX_LINEAR_ATTR_CLIP_ENA all(24); VTE_VPORT_PROVOKE_DISABLE all(25); ZCLIP_NEAR_DISABLE all(26);
        ZCLIP_FAR_DISABLE all(27);
    }
    PA_CL_VTE_CNTL all(0x28818) {
        VPORT_X_SCALE_ENA all(0); VPORT_X_OFFSET_ENA all(1); VPORT_Y_SCALE_ENA all(2); VPORT_Y_OFFSET_ENA all(3);
        VPORT_Z_SCALE_ENA all(4); VPORT_Z_OFFSET_ENA all(5); VTX_XY_FMT all(8); VTX_Z_FMT all(9); VTX_W0_FMT all(10);
    }
    PA_CL_VS_OUT_CNTL all(0x2881c) {
        CLIP_DIST_ENA all(0, 7); CULL_DIST_ENA all(8, 15); USE_VTX_POINT_SIZE all(16); USE_VTX_EDGE_FLAG all(17);
        USE_VTX_RENDER_TARGET_INDX all(18); USE_VTX_VIEWPORT_INDX all(19); USE_VTX_KILL_FLAG all(20);
        VS_OUT_MISC_VEC_ENA all(21); VS_OUT_CCDIST0_VEC_ENA all(22); VS_OUT_CCDIST1_VEC_ENA all(23);
    }
    PA_CL_NANINF_CNTL all(0x28820) {}
    PA_CL_VPORT_XSCALE all(0x2843c, 16, 24) {}
    PA_CL_VPORT_XOFFSET all(0x28440, 16, 24) {}
    PA_CL_VPORT_YSCALE all(0x28444, 16, 24) {}
    PA_CL_VPORT_YOFFSET all(0x28448, 16, 24) {}
    PA_CL_VPORT_ZSCALE all(0x2844c, 16, 24) {}
    PA_CL_VPORT_ZOFFSET all(0x28450, 16, 24) {}
    PA_CL_UCP_X old(0x28e20, 6, 16) new(0x285bc, 6, 16) {}
    PA_CL_UCP_Y old(0x28e24, 6, 16) new(0x285c0, 6, 16) {}
    PA_CL_UCP_Z old(0x28e28, 6, 16) new(0x285c4, 6, 16) {}
    PA_CL_UCP_W old(0x28e2c, 6, 16) new(0x285c8, 6, 16) {}
    PA_CL_GB_VERT_CLIP_ADJ all(0x28c0c) cayman(0x28be8) {}
    PA_CL_GB_VERT_DISC_ADJ all(0x28c10) cayman(0x28bec) {}
    PA_CL_GB_HORZ_CLIP_ADJ all(0x28c14) cayman(0x28bf0) {}
    PA_CL_GB_HORZ_DISC_ADJ all(0x28c18) cayman(0x28bf4) {}
    PA_CL_POINT_X_RAD old(0x28e10) new(0x287d4) {}
    PA_CL_POINT_Y_RAD old(0x28e14) new(0x287d8) {}
    PA_CL_POINT_SIZE old(0x28e18) new(0x287dc) {}
    PA_CL_POINT_CULL_RAD old(0x28e1c) new(0x287e0) {}

    PA_SU_SC_MODE_CNTL all(0x28814) {
        CULL_FRONT all(0); CULL_BACK all(1); FACE all(2); POLY_MODE all(3, 4); POLYMODE_FRONT_PTYPE all(5, 7);
        POLYMODE_BACK_PTYPE all(8, 10); POLY_OFFSET_FRONT_ENABLE all(11); POLY_OFFSET_BACK_ENABLE all(12);
        POLY_OFFSET_PARA_ENABLE all(13); VTX_WINDOW_OFFSET_ENABLE all(16); PROVOKING_VTX_LAST all(19);
        PERSP_CORR_DIS all(20); MULTI_PRIM_IB_ENA all(21);
    }
    PA_SU_VTX_CNTL all(0x28c08) cayman(0x28be4) { PIX_CENTER all(0); ROUND_MODE all(1, 2); QUANT_MODE all(3, 5); }
    PA_SU_POINT_SIZE all(0x28a00) { HEIGHT all(0, 15); WIDTH all(16, 31); }
    PA_SU_POINT_MINMAX all(0x28a04) { MIN_SIZE all(0, 15); MAX_SIZE all(16, 31); }
    PA_SU_LINE_CNTL all(0x28a08) { WIDTH all(0, 15); }
    PA_SU_POLY_OFFSET_DB_FMT_CNTL old(0x28df8) new(0x28b78) {
        POLY_OFFSET_NEG_NUM_DB_BITS all(0, 7); POLY_OFFSET_DB_IS_FLOAT_FMT all(8);
    }
    PA_SU_POLY_OFFSET_CLAMP old(0x28dfc) new(0x28b7c) {}
    PA_SU_POLY_OFFSET_FRONT_SCALE old(0x28e00) new(0x28b80) {}
    PA_SU_POLY_OFFSET_FRONT_OFFSET old(0x28e04) new(0x28b84) {}
    PA_SU_POLY_OFFSET_BACK_SCALE old(0x28e08) new(0x28b88) {}
    PA_SU_POLY_OFFSET_BACK_OFFSET old(0x28e0c) new(0x28b8c) {}
    PA_SU_HARDWARE_SCREEN_OFFSET new(0x28234) {}
    PA_SU_LINE_STIPPLE_VALUE new(0x8a60) {}
    PA_SU_LINE_STIPPLE_CNTL new(0x28824) {}
    PA_SU_LINE_STIPPLE_SCALE new(0x28828) {}
    PA_SU_PRIM_FILTER_CNTL new(0x2882c) {}

    PA_SC_ENHANCE all(0x8bf0) {}
    // From Evergreen on this is PA_SC_MODE_CNTL_0.
    PA_SC_MODE_CNTL old(0x28a4c) new(0x28a48) {
        MSAA_ENABLE all(0); VPORT_SCISSOR_ENABLE r700(22) new(1); LINE_STIPPLE_ENABLE all(2); PS_ITER_SAMPLE old(17);
        WALK_ALIGN8_PRIM_FITS_ST r600(8); FORCE_EOV_CNTDWN_ENABLE old(14); FORCE_EOV_REZ_ENABLE r700(16);
        ZMM_LINE_OFFSET r700(20); TILE_COVER_DISABLE r700(13);
    }
    PA_SC_MODE_CNTL_1 new(0x28a4c) {
        PS_ITER_SAMPLE all(16); FORCE_EOV_CNTDWN_ENABLE all(25); FORCE_EOV_REZ_ENABLE all(26);
    }
    PA_SC_MPASS_PS_CNTL old(0x28a48) {}
    PA_SC_LINE_CNTL all(0x28c00) cayman(0x28bdc) {
        EXPAND_LINE_WIDTH all(9); LAST_PIXEL all(10); PERPENDICULAR_ENDCAP_ENA cayman(11);
        DX10_DIAMOND_TEST_ENA cayman(12);
    }
    PA_SC_LINE_STIPPLE all(0x28a0c) {
        LINE_PATTERN all(0, 15); REPEAT_COUNT all(16, 23); PATTERN_BIT_ORDER all(28); AUTO_RESET_CNTL all(29, 30);
    }
    PA_SC_LINE_STIPPLE_STATE all(0x8b10) { CURRENT_PTR all(0, 3); CURRENT_COUNT all(8, 15); }
    PA_SC_EDGERULE r700(0x28230) new(0x28230) {}
    PA_SC_AA_CONFIG all(0x28c04) cayman(0x28be0) {
        MSAA_NUM_SAMPLES all(0, 1) cayman(0, 2); AA_MASK_CENTROID_DTMN all(4); MAX_SAMPLE_DIST all(13, 16);
        MSAA_EXPOSED_SAMPLES cayman(20, 22);
    }
    // Each holds four samples. They serve all pixels before Evergreen, and later the four of a quad in turn.
    PA_SC_AA_SAMPLE_LOCS old(0x28c1c, 2, 4) evergreen(0x28c1c, 8, 4) cayman(0x28bf8, 16, 4) {}
    PA_SC_AA_SAMPLE_LOCS_2S r600(0x8b40) {}
    PA_SC_AA_SAMPLE_LOCS_4S r600(0x8b44) {}
    PA_SC_AA_SAMPLE_LOCS_8S r600(0x8b48, 2, 4) {}
    PA_SC_AA_MASK old(0x28c48) evergreen(0x28c3c) cayman(0x28c38, 2, 4) {}
    PA_SC_CENTROID_PRIORITY cayman(0x28bd4, 2, 4) {}

    PA_SC_SCREEN_SCISSOR_TL all(0x28030) { TL_X old(0, 14) new(0, 15); TL_Y old(16, 30) new(16, 31); }
    PA_SC_SCREEN_SCISSOR_BR all(0x28034) { BR_X old(0, 14) new(0, 15); BR_Y old(16, 30) new(16, 31); }
    PA_SC_WINDOW_OFFSET all(0x28200) { WINDOW_X_OFFSET all(0, 15); WINDOW_Y_OFFSET all(16, 31); }
    PA_SC_WINDOW_SCISSOR_TL all(0x28204) {
        TL_X old(0, 13) new(0, 14); TL_Y old(16, 29) new(16, 30); WINDOW_OFFSET_DISABLE all(31);
    }
    PA_SC_WINDOW_SCISSOR_BR all(0x28208) { BR_X old(0, 13) new(0, 14); BR_Y old(16, 29) new(16, 30); }
    PA_SC_CLIPRECT_RULE all(0x2820c) { CLIP_RULE all(0, 15); }
    PA_SC_CLIPRECT_TL all(0x28210, 4, 8) { TL_X old(0, 13) new(0, 14); TL_Y old(16, 29) new(16, 30); }
    PA_SC_CLIPRECT_BR all(0x28214, 4, 8) { BR_X old(0, 13) new(0, 14); BR_Y old(16, 29) new(16, 30); }
    PA_SC_GENERIC_SCISSOR_TL all(0x28240) {
        TL_X old(0, 13) new(0, 14); TL_Y old(16, 29) new(16, 30); WINDOW_OFFSET_DISABLE all(31);
    }
    PA_SC_GENERIC_SCISSOR_BR all(0x28244) { BR_X old(0, 13) new(0, 14); BR_Y old(16, 29) new(16, 30); }
    PA_SC_VPORT_SCISSOR_TL all(0x28250, 16, 8) {
        TL_X old(0, 13) new(0, 14); TL_Y old(16, 29) new(16, 30); WINDOW_OFFSET_DISABLE all(31);
    }
    PA_SC_VPORT_SCISSOR_BR all(0x28254, 16, 8) { BR_X old(0, 13) new(0, 14); BR_Y old(16, 29) new(16, 30); }
    PA_SC_VPORT_ZMIN all(0x282d0, 16, 8) {}
    PA_SC_VPORT_ZMAX all(0x282d4, 16, 8) {}
}
