//! The depth block.

registers! {
    DB_RENDER_CONTROL old(0x28d0c) new(0x28000) {
        DEPTH_CLEAR_ENABLE all(0); STENCIL_CLEAR_ENABLE all(1); DEPTH_COPY all(2); STENCIL_COPY all(3);
        RESUMMARIZE_ENABLE all(4); STENCIL_COMPRESS_DISABLE all(5); DEPTH_COMPRESS_DISABLE all(6);
        COPY_CENTROID all(7); COPY_SAMPLE all(8, 10); ZPASS_INCREMENT_DISABLE old(11);
        CONSERVATIVE_Z_EXPORT r700(13, 14); PERFECT_ZPASS_COUNTS r700(15);
    }
    DB_COUNT_CONTROL new(0x28004) {
        ZPASS_INCREMENT_DISABLE new(0); PERFECT_ZPASS_COUNTS new(1); SAMPLE_RATE cayman(4, 6);
    }
    DB_RENDER_OVERRIDE old(0x28d10) new(0x2800c) {
        FORCE_HIZ_ENABLE all(0, 1); FORCE_HIS_ENABLE0 all(2, 3); FORCE_HIS_ENABLE1 all(4, 5);
        FORCE_SHADER_Z_ORDER all(6); FAST_Z_DISABLE all(7); FAST_STENCIL_DISABLE all(8); NOOP_CULL_DISABLE all(9);
        DISABLE_PIXEL_RATE_TILES new(26);
        MAX_TILES_IN_DTT all(21, 25);
    }
    DB_DEBUG old(0x9830) {}
    DB_WATERMARKS old(0x9838) {}
    DB_RENDER_OVERRIDE2 new(0x28010) {}
    DB_SHADER_CONTROL all(0x2880c) {
        Z_EXPORT_ENABLE all(0); STENCIL_REF_EXPORT_ENABLE all(1); Z_ORDER all(4, 5); KILL_ENABLE all(6);
        COVERAGE_TO_MASK_ENABLE all(7); MASK_EXPORT_ENABLE all(8); DUAL_EXPORT_ENABLE all(9);
        EXEC_ON_HIER_FAIL all(10); EXEC_ON_NOOP all(11); ALPHA_TO_MASK_DISABLE r700(12) new(12);
        DB_SOURCE_FORMAT new(13, 14); DEPTH_BEFORE_SHADER new(15); CONSERVATIVE_Z_EXPORT new(16, 17);
    }
    DB_DEPTH_CONTROL all(0x28800) {
        STENCIL_ENABLE all(0); Z_ENABLE all(1); Z_WRITE_ENABLE all(2); ZFUNC all(4, 6); BACKFACE_ENABLE all(7);
        STENCILFUNC all(8, 10); STENCILFAIL all(11, 13); STENCILZPASS all(14, 16); STENCILZFAIL all(17, 19);
        STENCILFUNC_BF all(20, 22); STENCILFAIL_BF all(23, 25); STENCILZPASS_BF all(26, 28);
        STENCILZFAIL_BF all(29, 31);
    }
    DB_STENCILREFMASK all(0x28430, 2, 4) {
        STENCILREF all(0, 7); STENCILMASK all(8, 15); STENCILWRITEMASK all(16, 23);
    }
    DB_ALPHA_TO_MASK old(0x28d44) new(0x28b70) { ALPHA_TO_MASK_ENABLE all(0); OFFSETS all(8, 15); }
    DB_EQAA cayman(0x28804) {
        MAX_ANCHOR_SAMPLES all(0, 2); PS_ITER_SAMPLES all(4, 6); MASK_EXPORT_NUM_SAMPLES all(8, 10);
        ALPHA_TO_MASK_NUM_SAMPLES all(12, 14); HIGH_QUALITY_INTERSECTIONS all(16); STATIC_ANCHOR_ASSOCIATIONS all(20);
    }

    DB_DEPTH_SIZE old(0x28000) new(0x28058) {
        PITCH_TILE_MAX old(0, 9) new(0, 10); SLICE_TILE_MAX old(10, 29); HEIGHT_TILE_MAX new(11, 21);
    }
    DB_DEPTH_SLICE new(0x2805c) { SLICE_TILE_MAX new(0, 21); }
    DB_DEPTH_VIEW old(0x28004) new(0x28008) { SLICE_START all(0, 10); SLICE_MAX all(13, 23); }
    DB_Z_INFO old(0x28010) new(0x28040) {
        FORMAT old(0, 2) new(0, 1); NUM_SAMPLES cayman(2, 3); ARRAY_MODE old(15, 18) new(4, 7); TILE_SPLIT new(8, 10);
        NUM_BANKS new(12, 13); BANK_WIDTH new(16, 17); BANK_HEIGHT new(20, 21); MACRO_TILE_ASPECT new(24, 25);
        READ_SIZE old(3) new(28); TILE_SURFACE_ENABLE old(25) new(29); ZRANGE_PRECISION all(31);
    }
    DB_STENCIL_INFO new(0x28044) { FORMAT new(0); TILE_SPLIT new(8, 10); }
    DB_Z_READ_BASE old(0x2800c) new(0x28048) {}
    DB_STENCIL_READ_BASE new(0x2804c) {}
    DB_Z_WRITE_BASE new(0x28050) {}
    DB_STENCIL_WRITE_BASE new(0x28054) {}
    DB_PREFETCH_LIMIT old(0x28d34) {}

    DB_HTILE_DATA_BASE all(0x28014) {}
    DB_HTILE_SURFACE old(0x28d24) new(0x28abc) {
        HTILE_WIDTH all(0); HTILE_HEIGHT all(1); LINEAR all(2); FULL_CACHE all(3);
    }
    DB_STENCIL_CLEAR all(0x28028) {}
    DB_DEPTH_CLEAR all(0x2802c) {}
    DB_SRESULTS_COMPARE_STATE old(0x28d28, 2, 4) new(0x28ac0, 2, 4) {}
    DB_PRELOAD_CONTROL old(0x28d30) new(0x28ac8) {}
}

values! {
    /// `DB_DEPTH_INFO.FORMAT`.
    depth_format { INVALID = 0, D16 = 1, X8_24 = 2, S8_24 = 3, X8_24_FLOAT = 4, S8_24_FLOAT = 5, D32_FLOAT = 6, X24_8_32_FLOAT = 7 }
    /// `DB_Z_INFO.FORMAT`.
    z_format { INVALID = 0, Z16 = 1, Z24 = 2, Z32_FLOAT = 3 }
    /// For depth, stencil, alpha and shadows. It is a bit for each of less, equal and greater.
    compare { NEVER = 0, LESS = 1, EQUAL = 2, LEQUAL = 3, GREATER = 4, NOTEQUAL = 5, GEQUAL = 6, ALWAYS = 7 }
    stencil_op { KEEP = 0, ZERO = 1, REPLACE = 2, INCR = 3, DECR = 4, INVERT = 5, INCR_WRAP = 6, DECR_WRAP = 7 }
    z_order { LATE_Z = 0, EARLY_Z_THEN_LATE_Z = 1, RE_Z = 2, EARLY_Z_THEN_RE_Z = 3 }
    /// The `FORCE_HI*` fields.
    force { OFF = 0, ENABLE = 1, DISABLE = 2 }
    db_source_format { FULL = 0, FOUR16 = 1, TWO = 2 }
}
