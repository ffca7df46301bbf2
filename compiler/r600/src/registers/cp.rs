//! The command processor, and the dispatch of compute work.

registers! {
    WAIT_UNTIL all(0x8040) {
        WAIT_CP_DMA_IDLE all(8); WAIT_CMDFIFO all(10); WAIT_2D_IDLE all(14); WAIT_3D_IDLE all(15);
        WAIT_2D_IDLECLEAN all(16); WAIT_3D_IDLECLEAN all(17);
    }
    // Which shader engine's registers the next writes reach.
    GRBM_GFX_INDEX new(0x802c) { SE_INDEX all(16, 29); INSTANCE_BROADCAST_WRITES all(30); SE_BROADCAST_WRITES all(31); }
    CP_STRMOUT_CNTL r600(0x8490) r700(0x8490) new(0x84fc) { OFFSET_UPDATE_DONE all(0); }
    CP_COHER_CNTL all(0x85f0) {
        DEST_BASE_0_ENA all(0); DEST_BASE_1_ENA all(1); SO_DEST_BASE_ENA all(2, 5); CB_DEST_BASE_ENA all(6, 13);
        DB_DEST_BASE_ENA all(14); CB8_DEST_BASE_ENA new(15, 18); FULL_CACHE_ENA all(20); TC_ACTION_ENA all(23);
        VC_ACTION_ENA all(24); CB_ACTION_ENA all(25); DB_ACTION_ENA all(26); SH_ACTION_ENA all(27);
        SMX_ACTION_ENA all(28);
    }
    CP_COHER_SIZE all(0x85f4) {}
    CP_COHER_BASE all(0x85f8) {}

    VGT_COMPUTE_START new(0x899c, 3, 4) {}
    VGT_COMPUTE_THREAD_GROUP_SIZE new(0x89ac) {}
    CB_IMMED_BASE new(0x28b9c, 12, 4) {}
    SPI_COMPUTE_INPUT_CNTL new(0x286e8) { DISABLE_INDEX_PACK all(0); TID_IN_GROUP_ENA all(1); TGID_ENA all(2); }
    SPI_COMPUTE_NUM_THREAD new(0x286ec, 3, 4) {}
    // In units of 32 dwords.
    SPI_LDS_MGMT cayman(0x286fc) { NUM_PS_LDS all(0, 7); NUM_LS_LDS all(8, 15); }
}
