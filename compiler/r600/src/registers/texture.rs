//! The words that describe textures and samplers, and the border colours.

registers! {
    SQ_TEX_RESOURCE_WORD0 old(0x38000, 512, 28) new(0x30000, 1024, 32) {
        DIM all(0, 2); TILE_MODE old(3, 6); NON_DISP_TILING_ORDER old(7) evergreen(5) cayman(4, 5);
        PITCH old(8, 18) new(6, 17); TEX_WIDTH old(19, 31) new(18, 31);
    }
    SQ_TEX_RESOURCE_WORD1 old(0x38004, 512, 28) new(0x30004, 1024, 32) {
        TEX_HEIGHT old(0, 12) new(0, 13); TEX_DEPTH old(13, 25) new(14, 26); DATA_FORMAT old(26, 31);
        ARRAY_MODE new(28, 31);
    }
    SQ_TEX_RESOURCE_WORD2 old(0x38008, 512, 28) new(0x30008, 1024, 32) { BASE_ADDRESS all(0, 31); }
    SQ_TEX_RESOURCE_WORD3 old(0x3800c, 512, 28) new(0x3000c, 1024, 32) { MIP_ADDRESS all(0, 31); }
    SQ_TEX_RESOURCE_WORD4 old(0x38010, 512, 28) new(0x30010, 1024, 32) {
        FORMAT_COMP_X all(0, 1); FORMAT_COMP_Y all(2, 3); FORMAT_COMP_Z all(4, 5); FORMAT_COMP_W all(6, 7);
        NUM_FORMAT_ALL all(8, 9); SRF_MODE_ALL all(10); FORCE_DEGAMMA all(11); ENDIAN_SWAP all(12, 13);
        REQUEST_SIZE old(14, 15); LOG2_NUM_FRAGMENTS cayman(14, 15);
        DST_SEL_X all(16, 18); DST_SEL_Y all(19, 21); DST_SEL_Z all(22, 24); DST_SEL_W all(25, 27);
        BASE_LEVEL all(28, 31);
    }
    SQ_TEX_RESOURCE_WORD5 old(0x38014, 512, 28) new(0x30014, 1024, 32) {
        LAST_LEVEL all(0, 3); BASE_ARRAY all(4, 16); LAST_ARRAY all(17, 29);
    }
    SQ_TEX_RESOURCE_WORD6 old(0x38018, 512, 28) new(0x30018, 1024, 32) {
        MAX_ANISO_RATIO old(2, 4) new(0, 2); FMASK_BANK_HEIGHT new(0, 1); TILE_SPLIT new(29, 31); TYPE old(30, 31);
    }
    SQ_TEX_RESOURCE_WORD7 new(0x3001c, 1024, 32) {
        DATA_FORMAT new(0, 5); MACRO_TILE_ASPECT new(6, 7); BANK_WIDTH new(8, 9); BANK_HEIGHT new(10, 11);
        DEPTH_SAMPLE_ORDER new(15); NUM_BANKS new(16, 17); TYPE new(30, 31);
    }

    SQ_TEX_SAMPLER_WORD0 old(0x3c000, 54, 12) new(0x3c000, 108, 12) {
        CLAMP_X all(0, 2); CLAMP_Y all(3, 5); CLAMP_Z all(6, 8);
        XY_MAG_FILTER old(9, 11) new(9, 10); XY_MIN_FILTER old(12, 14) new(11, 12); Z_FILTER old(15, 16) new(13, 14);
        MIP_FILTER old(17, 18) new(15, 16); MAX_ANISO_RATIO old(19, 21) new(17, 19);
        BORDER_COLOR_TYPE old(22, 23) new(20, 21); TEX_ARRAY_OVERRIDE old(25);
        DEPTH_COMPARE_FUNCTION old(26, 28) new(22, 24);
    }
    SQ_TEX_SAMPLER_WORD1 old(0x3c004, 54, 12) new(0x3c004, 108, 12) {
        MIN_LOD old(0, 9) new(0, 11); MAX_LOD old(10, 19) new(12, 23); LOD_BIAS old(20, 31);
    }
    SQ_TEX_SAMPLER_WORD2 old(0x3c008, 54, 12) new(0x3c008, 108, 12) {
        LOD_BIAS new(0, 13); TRUNCATE_COORD new(28); DISABLE_CUBE_WRAP new(29); TYPE all(31);
    }
    TA_CNTL_AUX old(0x9508) {
        DISABLE_CUBE_WRAP old(0); DISABLE_CUBE_ANISO old(1); SYNC_GRADIENT old(24); SYNC_WALKER old(25);
        SYNC_ALIGNER old(26);
    }
    VC_ENHANCE old(0x9714) {}

    // R600 and R700 have 32 places for each stage. Later chips have one, which sets the colour that the index names.
    TD_BORDER_INDEX new(0xa400, 6, 20) {}
    TD_BORDER_RED old(0xa400, 96, 16) new(0xa404, 6, 20) {}
    TD_BORDER_GREEN old(0xa404, 96, 16) new(0xa408, 6, 20) {}
    TD_BORDER_BLUE old(0xa408, 96, 16) new(0xa40c, 6, 20) {}
    TD_BORDER_ALPHA old(0xa40c, 96, 16) new(0xa410, 6, 20) {}
}

values! {
    /// For textures, colour targets and depth targets alike.
    array_mode { LINEAR_GENERAL = 0, LINEAR_ALIGNED = 1, TILED_1D = 2, TILED_2D = 4 }
    /// For textures and colour targets. A name lists the channels' widths from the highest bits down.
    data_format {
        INVALID = 0, F8 = 1, F4_4 = 2, F3_3_2 = 3, F16 = 5, F16_FLOAT = 6, F8_8 = 7, F5_6_5 = 8, F6_5_5 = 9,
        F1_5_5_5 = 10, F4_4_4_4 = 11, F5_5_5_1 = 12, F32 = 13, F32_FLOAT = 14, F16_16 = 15, F16_16_FLOAT = 16,
        F8_24 = 17, F8_24_FLOAT = 18, F24_8 = 19, F24_8_FLOAT = 20, F10_11_11 = 21, F10_11_11_FLOAT = 22,
        F11_11_10 = 23, F11_11_10_FLOAT = 24, F2_10_10_10 = 25, F8_8_8_8 = 26, F10_10_10_2 = 27, X24_8_32_FLOAT = 28,
        F32_32 = 29, F32_32_FLOAT = 30, F16_16_16_16 = 31, F16_16_16_16_FLOAT = 32, F32_32_32_32 = 34,
        F32_32_32_32_FLOAT = 35, GB_GR = 39, BG_RG = 40, F5_9_9_9_SHAREDEXP = 43, F8_8_8 = 44, F16_16_16 = 45,
        F16_16_16_FLOAT = 46, F32_32_32 = 47, F32_32_32_FLOAT = 48, BC1 = 49, BC2 = 50, BC3 = 51, BC4 = 52, BC5 = 53,
        BC6 = 54, BC7 = 55
    }
    tex_dim { D1 = 0, D2 = 1, D3 = 2, CUBE = 3, D1_ARRAY = 4, D2_ARRAY = 5, D2_MSAA = 6, D2_ARRAY_MSAA = 7 }
    resource_type { INVALID_TEXTURE = 0, INVALID_BUFFER = 1, TEXTURE = 2, BUFFER = 3 }
    format_comp { UNSIGNED = 0, SIGNED = 1, UNSIGNED_BIASED = 2 }
    num_format { NORM = 0, INT = 1, SCALED = 2 }
    dst_sel { X = 0, Y = 1, Z = 2, W = 3, ZERO = 4, ONE = 5 }
    /// With `HALF_BORDER` the coordinate stops at the edge, and with `BORDER` half a texel past it.
    tex_clamp {
        WRAP = 0, MIRROR = 1, LAST_TEXEL = 2, MIRROR_ONCE_LAST_TEXEL = 3, HALF_BORDER = 4, MIRROR_ONCE_HALF_BORDER = 5,
        BORDER = 6, MIRROR_ONCE_BORDER = 7
    }
    /// The field's highest bit, which is 4 before Evergreen and then 2, makes a filter anisotropic.
    xy_filter { POINT = 0, BILINEAR = 1 }
    /// For `Z_FILTER` and `MIP_FILTER`.
    z_filter { NONE = 0, POINT = 1, LINEAR = 2 }
    border_color { TRANSPARENT_BLACK = 0, OPAQUE_BLACK = 1, OPAQUE_WHITE = 2, REGISTER = 3 }
}
