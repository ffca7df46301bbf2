//! The vertex grouper and tessellator: indices, primitives, geometry shaders and stream-out.

registers! {
    VGT_VTX_VECT_EJECT_REG all(0x88b0) {}
    VGT_CACHE_INVALIDATION all(0x88c4) {}
    VGT_GS_VERTEX_REUSE all(0x88d4) {}
    VGT_PRIMITIVE_TYPE all(0x8958) { PRIM_TYPE all(0, 5); }
    VGT_INDEX_TYPE all(0x895c) { INDEX_TYPE all(0, 1); }
    VGT_NUM_INDICES all(0x8970) {}
    VGT_NUM_INSTANCES all(0x8974) {}
    VGT_MAX_VTX_INDX all(0x28400) {}
    VGT_MIN_VTX_INDX all(0x28404) {}
    VGT_INDX_OFFSET all(0x28408) {}
    VGT_MULTI_PRIM_IB_RESET_INDX all(0x2840c) {}
    VGT_MULTI_PRIM_IB_RESET_EN all(0x28a94) { RESET_EN all(0); }
    VGT_PRIMITIVEID_EN all(0x28a84) { PRIMITIVEID_EN all(0); }
    VGT_INSTANCE_STEP_RATE all(0x28aa0, 2, 4) {}
    VGT_REUSE_OFF all(0x28ab4) { REUSE_OFF all(0); }
    VGT_VTX_CNT_EN all(0x28ab8) { VTX_CNT_EN all(0); }
    VGT_ENHANCE all(0x28a50) {}
    VGT_VERTEX_REUSE_BLOCK_CNTL all(0x28c58) {}
    VGT_OUT_DEALLOC_CNTL all(0x28c5c) {}
    IA_ENHANCE cayman(0x28a70) {}
    IA_MULTI_VGT_PARAM cayman(0x28aa8) { PRIMGROUP_SIZE all(0, 15); PARTIAL_VS_WAVE_ON all(16); SWITCH_ON_EOP all(17); }

    VGT_OUTPUT_PATH_CNTL all(0x28a10) { PATH_SELECT old(0, 1) new(0, 2); }
    VGT_HOS_CNTL all(0x28a14) { TESS_MODE all(0, 1); }
    VGT_HOS_MAX_TESS_LEVEL all(0x28a18) {}
    VGT_HOS_MIN_TESS_LEVEL all(0x28a1c) {}
    VGT_HOS_REUSE_DEPTH all(0x28a20) {}
    VGT_GROUP_PRIM_TYPE all(0x28a24) {}
    VGT_GROUP_FIRST_DECR all(0x28a28) {}
    VGT_GROUP_DECR all(0x28a2c) {}
    VGT_GROUP_VECT_CNTL all(0x28a30, 2, 4) {}
    VGT_GROUP_VECT_FMT_CNTL all(0x28a38, 2, 4) {}
    VGT_SHADER_STAGES_EN new(0x28b54) { LS_EN all(0, 1); HS_EN all(2); ES_EN all(3, 4); GS_EN all(5); VS_EN all(6, 7); }
    VGT_LS_HS_CONFIG new(0x28b58) { NUM_PATCHES all(0, 7); HS_NUM_INPUT_CP all(8, 13); HS_NUM_OUTPUT_CP all(14, 19); }
    VGT_LS_SIZE new(0x28b5c) {}
    VGT_HS_SIZE new(0x28b60) {}
    VGT_LS_HS_ALLOC new(0x28b64) {}
    VGT_HS_PATCH_CONST new(0x28b68) {}
    VGT_TF_PARAM new(0x28b6c) { TYPE all(0, 1); PARTITIONING all(2, 4); TOPOLOGY all(5, 7); }

    VGT_GS_MODE all(0x28a40) {
        MODE all(0, 1); ES_PASSTHRU all(2); CUT_MODE all(3, 4); COMPUTE_MODE new(14); PARTIAL_THD_AT_EOI new(17);
    }
    VGT_GS_PER_ES old(0x88c8) new(0x28a54) {}
    VGT_ES_PER_GS old(0x88cc) new(0x28a58) {}
    VGT_GS_PER_VS old(0x88e8) new(0x28a5c) {}
    VGT_GS_OUT_PRIM_TYPE all(0x28a6c) { OUTPRIM_TYPE all(0, 5); }
    VGT_GS_MAX_VERT_OUT r700(0x28b38) new(0x28b38) { MAX_VERT_OUT all(0, 10); }
    VGT_GS_INSTANCE_CNT new(0x28b90) { ENABLE all(0); CNT all(2, 8); }

    VGT_STRMOUT_CONFIG old(0x28ab0) new(0x28b94) { STREAMOUT_EN old(0) new(0, 3); RAST_STREAM new(4, 6); }
    VGT_STRMOUT_BUFFER_CONFIG old(0x28b20) new(0x28b98) { STREAM_BUFFER_EN old(0, 3) new(0, 15); }
    VGT_STRMOUT_BUFFER_SIZE all(0x28ad0, 4, 16) {}
    VGT_STRMOUT_VTX_STRIDE all(0x28ad4, 4, 16) { STRIDE all(0, 9); }
    VGT_STRMOUT_BUFFER_BASE all(0x28ad8, 4, 16) {}
    VGT_STRMOUT_BUFFER_OFFSET all(0x28adc, 4, 16) {}
    VGT_STRMOUT_DRAW_OPAQUE_OFFSET all(0x28b28) {}
    VGT_STRMOUT_DRAW_OPAQUE_BUFFER_FILLED_SIZE all(0x28b2c) {}
    VGT_STRMOUT_DRAW_OPAQUE_VERTEX_STRIDE all(0x28b30) {}
}
