//! The sequencer: programs, their resources, constants and rings.

registers! {
    SQ_CONFIG all(0x8c00) {
        VC_ENABLE all(0); EXPORT_SRC_C all(1); DX9_CONSTS old(2); ALU_INST_PREFER_VECTOR old(3); DX10_CLAMP old(4);
        CS_PRIO new(18, 19); LS_PRIO new(20, 21); HS_PRIO new(22, 23); PS_PRIO all(24, 25); VS_PRIO all(26, 27);
        GS_PRIO all(28, 29); ES_PRIO all(30, 31);
    }
    SQ_GPR_RESOURCE_MGMT_1 all(0x8c04) { NUM_PS_GPRS all(0, 7); NUM_VS_GPRS all(16, 23); NUM_CLAUSE_TEMP_GPRS all(28, 31); }
    SQ_GPR_RESOURCE_MGMT_2 all(0x8c08) { NUM_GS_GPRS all(0, 7); NUM_ES_GPRS all(16, 23); }
    SQ_GPR_RESOURCE_MGMT_3 new(0x8c0c) { NUM_HS_GPRS all(0, 7); NUM_LS_GPRS all(16, 23); }
    SQ_THREAD_RESOURCE_MGMT old(0x8c0c) new(0x8c18) {
        NUM_PS_THREADS all(0, 7); NUM_VS_THREADS all(8, 15); NUM_GS_THREADS all(16, 23); NUM_ES_THREADS all(24, 31);
    }
    SQ_THREAD_RESOURCE_MGMT_2 new(0x8c1c) { NUM_HS_THREADS all(0, 7); NUM_LS_THREADS all(8, 15); }
    SQ_STACK_RESOURCE_MGMT_1 old(0x8c10) new(0x8c20) { NUM_PS_STACK_ENTRIES all(0, 11); NUM_VS_STACK_ENTRIES all(16, 27); }
    SQ_STACK_RESOURCE_MGMT_2 old(0x8c14) new(0x8c24) { NUM_GS_STACK_ENTRIES all(0, 11); NUM_ES_STACK_ENTRIES all(16, 27); }
    SQ_STACK_RESOURCE_MGMT_3 new(0x8c28) { NUM_HS_STACK_ENTRIES all(0, 11); NUM_LS_STACK_ENTRIES all(16, 27); }
    SQ_GLOBAL_GPR_RESOURCE_MGMT new(0x8c10, 2, 4) {}
    SQ_DYN_GPR_CNTL_PS_FLUSH_REQ all(0x8d8c) { DYN_GPR_ENABLE new(8); }
    SQ_DYN_GPR_RESOURCE_LIMIT_1 new(0x28838) {
        PS_GPRS all(0, 4); VS_GPRS all(5, 9); GS_GPRS all(10, 14); ES_GPRS all(15, 19); HS_GPRS all(20, 24);
        LS_GPRS all(25, 29);
    }
    SQ_STATIC_THREAD_MGMT new(0x8e20, 3, 4) {}
    SQ_LDS_RESOURCE_MGMT new(0x8e2c) { NUM_PS_LDS all(0, 15); NUM_LS_LDS all(16, 31); }
    SQ_LDS_ALLOC new(0x288e8) { SIZE all(0, 13); HS_NUM_WAVES all(14, 21); }
    SQ_LDS_ALLOC_PS new(0x288ec) {}

    SQ_ESGS_RING_BASE all(0x8c40) {}
    SQ_ESGS_RING_SIZE all(0x8c44) {}
    SQ_GSVS_RING_BASE all(0x8c48) {}
    SQ_GSVS_RING_SIZE all(0x8c4c) {}
    SQ_ESTMP_RING_BASE all(0x8c50) {}
    SQ_ESTMP_RING_SIZE all(0x8c54) {}
    SQ_GSTMP_RING_BASE all(0x8c58) {}
    SQ_GSTMP_RING_SIZE all(0x8c5c) {}
    SQ_VSTMP_RING_BASE all(0x8c60) {}
    SQ_VSTMP_RING_SIZE all(0x8c64) {}
    SQ_PSTMP_RING_BASE all(0x8c68) {}
    SQ_PSTMP_RING_SIZE all(0x8c6c) {}
    SQ_LSTMP_RING_BASE new(0x8e10) {}
    SQ_LSTMP_RING_SIZE new(0x8e14) {}
    SQ_HSTMP_RING_BASE new(0x8e18) {}
    SQ_HSTMP_RING_SIZE new(0x8e1c) {}
    SQ_ESGS_RING_ITEMSIZE old(0x288a8) new(0x28900) { ITEMSIZE all(0, 14); }
    SQ_GSVS_RING_ITEMSIZE old(0x288ac) new(0x28904) { ITEMSIZE all(0, 14); }
    SQ_ESTMP_RING_ITEMSIZE old(0x288b0) new(0x28908) {}
    SQ_GSTMP_RING_ITEMSIZE old(0x288b4) new(0x2890c) {}
    SQ_VSTMP_RING_ITEMSIZE old(0x288b8) new(0x28910) {}
    SQ_PSTMP_RING_ITEMSIZE old(0x288bc) new(0x28914) {}
    SQ_LSTMP_RING_ITEMSIZE new(0x28830) {}
    SQ_HSTMP_RING_ITEMSIZE new(0x28834) {}
    SQ_FBUF_RING_ITEMSIZE old(0x288c0) {}
    SQ_REDUC_RING_ITEMSIZE old(0x288c4) {}
    SQ_GS_VERT_ITEMSIZE old(0x288c8) new(0x2891c, 4, 4) { ITEMSIZE all(0, 14); }
    SQ_GSVS_RING_OFFSET new(0x2892c, 3, 4) {}

    SQ_PGM_START_PS all(0x28840) {}
    SQ_PGM_START_VS old(0x28858) new(0x2885c) {}
    SQ_PGM_START_GS old(0x2886c) new(0x28874) {}
    SQ_PGM_START_ES old(0x28880) new(0x2888c) {}
    SQ_PGM_START_FS old(0x28894) new(0x288a4) {}
    SQ_PGM_START_HS new(0x288b8) {}
    SQ_PGM_START_LS new(0x288d0) {}
    SQ_PGM_RESOURCES_PS old(0x28850) new(0x28844) {
        NUM_GPRS all(0, 7); STACK_SIZE all(8, 15); DX10_CLAMP all(21); PRIME_CACHE_ON_DRAW new(23);
        FETCH_CACHE_LINES old(24, 26); UNCACHED_FIRST_INST all(28); CLAMP_CONSTS all(31);
    }
    SQ_PGM_RESOURCES_VS old(0x28868) new(0x28860) { NUM_GPRS all(0, 7); STACK_SIZE all(8, 15); DX10_CLAMP all(21); }
    SQ_PGM_RESOURCES_GS old(0x2887c) new(0x28878) { NUM_GPRS all(0, 7); STACK_SIZE all(8, 15); DX10_CLAMP all(21); }
    SQ_PGM_RESOURCES_ES all(0x28890) { NUM_GPRS all(0, 7); STACK_SIZE all(8, 15); DX10_CLAMP all(21); }
    SQ_PGM_RESOURCES_HS new(0x288bc) { NUM_GPRS all(0, 7); STACK_SIZE all(8, 15); DX10_CLAMP all(21); }
    SQ_PGM_RESOURCES_LS new(0x288d4) { NUM_GPRS all(0, 7); STACK_SIZE all(8, 15); DX10_CLAMP all(21); }
    SQ_PGM_RESOURCES_FS old(0x288a4) new(0x288a8) {}
    SQ_PGM_RESOURCES_2_PS new(0x28848) { SINGLE_ROUND all(0, 1); DOUBLE_ROUND all(2, 3); }
    SQ_PGM_RESOURCES_2_VS new(0x28864) { SINGLE_ROUND all(0, 1); DOUBLE_ROUND all(2, 3); }
    SQ_PGM_RESOURCES_2_GS new(0x2887c) { SINGLE_ROUND all(0, 1); DOUBLE_ROUND all(2, 3); }
    SQ_PGM_RESOURCES_2_ES new(0x28894) { SINGLE_ROUND all(0, 1); DOUBLE_ROUND all(2, 3); }
    SQ_PGM_RESOURCES_2_HS new(0x288c0) { SINGLE_ROUND all(0, 1); DOUBLE_ROUND all(2, 3); }
    SQ_PGM_RESOURCES_2_LS new(0x288d8) { SINGLE_ROUND all(0, 1); DOUBLE_ROUND all(2, 3); }
    SQ_PGM_EXPORTS_PS old(0x28854) new(0x2884c) { EXPORT_Z all(0); EXPORT_COLORS all(1, 4); }
    SQ_PGM_CF_OFFSET old(0x288cc, 5, 4) {}

    SQ_VTX_SEMANTIC all(0x28380, 32, 4) {}
    SQ_VTX_SEMANTIC_CLEAR old(0x288e0) new(0x288f0) {}
    SQ_VTX_BASE_VTX_LOC all(0x3cff0) {}
    SQ_VTX_START_INST_LOC all(0x3cff4) {}

    SQ_ALU_CONST_BUFFER_SIZE_PS all(0x28140, 16, 4) {}
    SQ_ALU_CONST_BUFFER_SIZE_VS all(0x28180, 16, 4) {}
    SQ_ALU_CONST_BUFFER_SIZE_GS all(0x281c0, 16, 4) {}
    SQ_ALU_CONST_BUFFER_SIZE_HS new(0x28f80, 16, 4) {}
    SQ_ALU_CONST_BUFFER_SIZE_LS new(0x28fc0, 16, 4) {}
    SQ_ALU_CONST_CACHE_PS all(0x28940, 16, 4) {}
    SQ_ALU_CONST_CACHE_VS all(0x28980, 16, 4) {}
    SQ_ALU_CONST_CACHE_GS all(0x289c0, 16, 4) {}
    SQ_ALU_CONST_CACHE_HS new(0x28f00, 16, 4) {}
    SQ_ALU_CONST_CACHE_LS new(0x28f40, 16, 4) {}
    SQ_ALU_CONSTANT old(0x30000, 2048, 4) {}
    SQ_LOOP_CONST old(0x3e200, 96, 4) new(0x3a200, 192, 4) { COUNT all(0, 11); INIT all(12, 23); INC all(24, 31); }
    SQ_BOOL_CONST old(0x3e380, 3, 4) new(0x3a500, 6, 4) {}

    // A resource that is a buffer. It lies in the same words as one that is a texture.
    SQ_VTX_CONSTANT_WORD0 old(0x38000, 512, 28) new(0x30000, 1024, 32) {}
    SQ_VTX_CONSTANT_WORD1 old(0x38004, 512, 28) new(0x30004, 1024, 32) {}
    SQ_VTX_CONSTANT_WORD2 old(0x38008, 512, 28) new(0x30008, 1024, 32) {
        BASE_ADDRESS_HI all(0, 7); STRIDE all(8, 18); CLAMP_X all(19); DATA_FORMAT all(20, 25);
        NUM_FORMAT_ALL all(26, 27); FORMAT_COMP_ALL all(28); SRF_MODE_ALL all(29); ENDIAN_SWAP all(30, 31);
    }
    SQ_VTX_CONSTANT_WORD3 old(0x3800c, 512, 28) new(0x3000c, 1024, 32) {
        UNCACHED all(2); DST_SEL_X new(3, 5); DST_SEL_Y new(6, 8); DST_SEL_Z new(9, 11); DST_SEL_W new(12, 14);
    }
    SQ_VTX_CONSTANT_WORD4 old(0x38010, 512, 28) new(0x30010, 1024, 32) {}
    SQ_VTX_CONSTANT_LAST_WORD old(0x38018, 512, 28) new(0x3001c, 1024, 32) { TYPE all(30, 31); }
}
