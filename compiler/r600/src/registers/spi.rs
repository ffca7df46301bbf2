//! The shader processor's interpolator, which loads a pixel shader's inputs, and the export unit.

registers! {
    SPI_CONFIG_CNTL all(0x9100) {}
    SPI_CONFIG_CNTL_1 all(0x913c) { VTX_DONE_DELAY all(0, 3); }
    SPI_THREAD_GROUPING all(0x286c8) {}
    // A byte for each of four parameters: its semantic.
    SPI_VS_OUT_ID old(0x28614, 10, 4) new(0x2861c, 10, 4) {}
    SPI_VS_OUT_CONFIG all(0x286c4) {
        VS_PER_COMPONENT all(0); VS_EXPORT_COUNT all(1, 5); VS_EXPORTS_FOG all(8); VS_OUT_FOG_VEC_ADDR all(9, 13);
    }
    SPI_PS_INPUT_CNTL all(0x28644, 32, 4) {
        SEMANTIC all(0, 7); DEFAULT_VAL all(8, 9); FLAT_SHADE all(10); SEL_CENTROID old(11); SEL_LINEAR old(12);
        CYL_WRAP all(13, 16); PT_SPRITE_TEX all(17); SEL_SAMPLE old(18);
    }
    SPI_PS_IN_CONTROL_0 all(0x286cc) {
        NUM_INTERP all(0, 5); POSITION_ENA all(8); POSITION_CENTROID all(9); POSITION_ADDR all(10, 14);
        PARAM_GEN all(15, 18); PARAM_GEN_ADDR old(19, 25); BARYC_SAMPLE_CNTL old(26, 27); PERSP_GRADIENT_ENA all(28);
        LINEAR_GRADIENT_ENA all(29); POSITION_SAMPLE all(30); BARYC_AT_SAMPLE_ENA old(31);
    }
    SPI_PS_IN_CONTROL_1 all(0x286d0) {
        GEN_INDEX_PIX old(0); GEN_INDEX_PIX_ADDR old(1, 7); FRONT_FACE_ENA all(8); FRONT_FACE_CHAN all(9, 10);
        FRONT_FACE_ALL_BITS all(11); FRONT_FACE_ADDR all(12, 16); FOG_ADDR all(17, 23); FIXED_PT_POSITION_ENA all(24);
        FIXED_PT_POSITION_ADDR all(25, 29);
    }
    SPI_PS_IN_CONTROL_2 new(0x286e4) {}
    SPI_INTERP_CONTROL_0 all(0x286d4) {
        FLAT_SHADE_ENA all(0); PNT_SPRITE_ENA all(1); PNT_SPRITE_OVRD_X all(2, 4); PNT_SPRITE_OVRD_Y all(5, 7);
        PNT_SPRITE_OVRD_Z all(8, 10); PNT_SPRITE_OVRD_W all(11, 13); PNT_SPRITE_TOP_1 all(14);
    }
    SPI_INPUT_Z all(0x286d8) { PROVIDE_Z_TO_SPI all(0); }
    SPI_BARYC_CNTL new(0x286e0) {
        PERSP_CENTER_ENA all(0, 1); PERSP_CENTROID_ENA all(4, 5); PERSP_SAMPLE_ENA all(8, 9);
        PERSP_PULL_MODEL_ENA all(12, 13); LINEAR_CENTER_ENA all(16, 17); LINEAR_CENTROID_ENA all(20, 21);
        LINEAR_SAMPLE_ENA all(24, 25);
    }
    SPI_FOG_CNTL all(0x286dc) {}
    SPI_FOG_FUNC_SCALE old(0x286e0) {}
    SPI_FOG_FUNC_BIAS old(0x286e4) {}

    SX_MISC all(0x28350) { MULTIPASS all(0); }
    SX_SURFACE_SYNC all(0x28354) { SURFACE_SYNC_MASK all(0, 8); }
    SX_MEMORY_EXPORT_BASE all(0x9010) {}
    SX_MEMORY_EXPORT_SIZE all(0x9014) {}
}
