//! The colour block, and the alpha test before it.

registers! {
    SX_ALPHA_TEST_CONTROL all(0x28410) { ALPHA_FUNC all(0, 2); ALPHA_TEST_ENABLE all(3); ALPHA_TEST_BYPASS all(8); }
    SX_ALPHA_REF all(0x28438) {}

    CB_COLOR_CONTROL all(0x28808) {
        FOG_ENABLE old(0); MULTIWRITE_ENABLE old(1); DITHER_ENABLE old(2); DEGAMMA_ENABLE all(3);
        SPECIAL_OP old(4, 6); MODE new(4, 6); PER_MRT_BLEND old(7); TARGET_BLEND_ENABLE old(8, 15); ROP3 all(16, 23);
    }
    CB_TARGET_MASK all(0x28238) {}
    CB_SHADER_MASK all(0x2823c) {}
    CB_SHADER_CONTROL old(0x287a0) {}
    CB_BLEND_CONSTANT all(0x28414, 4, 4) {}
    CB_BLEND_CONTROL all(0x28780, 8, 4) {
        COLOR_SRCBLEND all(0, 4); COLOR_COMB_FCN all(5, 7); COLOR_DESTBLEND all(8, 12); OPACITY_WEIGHT old(13);
        ALPHA_SRCBLEND all(16, 20); ALPHA_COMB_FCN all(21, 23); ALPHA_DESTBLEND all(24, 28);
        SEPARATE_ALPHA_BLEND all(29); ENABLE new(30);
    }
    CB_COMMON_BLEND_CONTROL old(0x28804) {}
    CB_CLEAR_COLOR old(0x28120, 4, 4) {}
    CB_FOG_COLOR old(0x28424, 3, 4) {}
    CB_CLRCMP_CONTROL old(0x28c30) {}
    CB_CLRCMP_SRC old(0x28c34) {}
    CB_CLRCMP_DST old(0x28c38) {}
    CB_CLRCMP_MSK old(0x28c3c) {}

    CB_COLOR_BASE old(0x28040, 8, 4) new(0x28c60, 8, 0x3c) {}
    CB_COLOR_PITCH old(0x28060, 8, 4) new(0x28c64, 8, 0x3c) {
        PITCH_TILE_MAX old(0, 9) new(0, 10); SLICE_TILE_MAX old(10, 29);
    }
    CB_COLOR_SLICE new(0x28c68, 8, 0x3c) { SLICE_TILE_MAX new(0, 21); }
    CB_COLOR_VIEW old(0x28080, 8, 4) new(0x28c6c, 8, 0x3c) { SLICE_START all(0, 10); SLICE_MAX all(13, 23); }
    CB_COLOR_INFO old(0x280a0, 8, 4) new(0x28c70, 8, 0x3c) {
        ENDIAN all(0, 1); FORMAT all(2, 7); ARRAY_MODE all(8, 11); NUMBER_TYPE all(12, 14); READ_SIZE old(15);
        COMP_SWAP old(16, 17) new(15, 16); TILE_MODE old(18, 19); FAST_CLEAR new(17); COMPRESSION new(18);
        BLEND_CLAMP old(20) new(19); CLEAR_COLOR old(21); BLEND_BYPASS old(22) new(20); BLEND_FLOAT32 old(23);
        SIMPLE_FLOAT old(24) new(21); ROUND_MODE old(25) new(22); TILE_COMPACT old(26) new(23);
        SOURCE_FORMAT old(27) new(24, 25); RAT new(26); RESOURCE_TYPE new(27, 29);
    }
    CB_COLOR_ATTRIB new(0x28c74, 8, 0x3c) {
        NON_DISP_TILING_ORDER new(4); TILE_SPLIT new(5, 8); NUM_BANKS new(10, 11); BANK_WIDTH new(13, 14);
        BANK_HEIGHT new(16, 17); MACRO_TILE_ASPECT new(19, 20); FMASK_BANK_HEIGHT new(22, 23);
        NUM_SAMPLES cayman(24, 26); NUM_FRAGMENTS cayman(27, 28); FORCE_DST_ALPHA_1 cayman(31);
    }
    CB_COLOR_DIM new(0x28c78, 8, 0x3c) { WIDTH_MAX new(0, 15); HEIGHT_MAX new(16, 31); }
    CB_COLOR_CMASK old(0x280c0, 8, 4) new(0x28c7c, 8, 0x3c) {}
    CB_COLOR_CMASK_SLICE old(0x28100, 8, 4) new(0x28c80, 8, 0x3c) {
        BLOCK_MAX old(0, 11) new(0, 13); FMASK_TILE_MAX old(12, 31);
    }
    CB_COLOR_FMASK old(0x280e0, 8, 4) new(0x28c84, 8, 0x3c) {}
    CB_COLOR_FMASK_SLICE new(0x28c88, 8, 0x3c) { TILE_MAX new(0, 21); }
    CB_COLOR_CLEAR_WORD0 new(0x28c8c, 8, 0x3c) {}
    CB_COLOR_CLEAR_WORD1 new(0x28c90, 8, 0x3c) {}
    CB_COLOR_CLEAR_WORD2 new(0x28c94, 8, 0x3c) {}
    CB_COLOR_CLEAR_WORD3 new(0x28c98, 8, 0x3c) {}
}

values! {
    /// How a colour target's channels are converted.
    number_type { UNORM = 0, SNORM = 1, USCALED = 2, SSCALED = 3, UINT = 4, SINT = 5, SRGB = 6, FLOAT = 7 }
    /// Which components a colour target's channels take. With four channels: RGBA, BGRA, ABGR and ARGB.
    comp_swap { STD = 0, ALT = 1, STD_REV = 2, ALT_REV = 3 }
    /// How exports travel to the colour block: as floats, or with 16 bits each.
    source_format { FULL = 0, HALF = 1, TWO_FULL = 2 }
    /// The shape of a RAT.
    rat_type { BUFFER = 0, D1 = 1, D1_ARRAY = 2, D2 = 3, D2_ARRAY = 4, D3 = 5 }
    /// `CB_COLOR_CONTROL.SPECIAL_OP`.
    special_op {
        NORMAL = 0, DISABLE = 1, FAST_CLEAR = 2, FORCE_CLEAR = 3, EXPAND_COLOR = 4, EXPAND_TEXTURE = 5,
        EXPAND_SAMPLES = 6, RESOLVE_BOX = 7
    }
    /// `CB_COLOR_CONTROL.MODE`.
    cb_mode { DISABLE = 0, NORMAL = 1, ELIMINATE_FAST_CLEAR = 2, RESOLVE = 3, DECOMPRESS = 4, FMASK_DECOMPRESS = 5 }
    /// A truth table, whose index has the source in bit 1 and the destination in bit 0.
    rop3 { COPY = 0xcc }
    blend_factor {
        ZERO = 0, ONE = 1, SRC_COLOR = 2, ONE_MINUS_SRC_COLOR = 3, SRC_ALPHA = 4, ONE_MINUS_SRC_ALPHA = 5,
        DST_ALPHA = 6, ONE_MINUS_DST_ALPHA = 7, DST_COLOR = 8, ONE_MINUS_DST_COLOR = 9, SRC_ALPHA_SATURATE = 10,
        BOTH_SRC_ALPHA = 11, BOTH_INV_SRC_ALPHA = 12, CONST_COLOR = 13, ONE_MINUS_CONST_COLOR = 14, SRC1_COLOR = 15,
        ONE_MINUS_SRC1_COLOR = 16, SRC1_ALPHA = 17, ONE_MINUS_SRC1_ALPHA = 18, CONST_ALPHA = 19,
        ONE_MINUS_CONST_ALPHA = 20
    }
    blend_function { ADD = 0, SRC_MINUS_DST = 1, MIN = 2, MAX = 3, DST_MINUS_SRC = 4 }
}
