//! The opcodes of control-flow instructions.

use super::{NO, all, cayman, from_evergreen, from_r700, moved, opcodes, until_r700};

opcodes! {
    AluClauseOp {
        Alu        "ALU"             all(0x08);
        PushBefore "ALU_PUSH_BEFORE" all(0x09);
        PopAfter   "ALU_POP_AFTER"   all(0x0a);
        Pop2After  "ALU_POP2_AFTER"  all(0x0b);
        Continue   "ALU_CONTINUE"    [0x0d, 0x0d, 0x0d, NO];
        Break      "ALU_BREAK"       [0x0e, 0x0e, 0x0e, NO];
        ElseAfter  "ALU_ELSE_AFTER"  all(0x0f);
    }
}

opcodes! {
    /// From Evergreen on, a `TEX` clause takes vertex fetches too.
    FetchClauseOp {
        Tex      "TEX"        all(0x01);
        Vtx      "VTX"        [0x02, 0x02, 0x02, NO];
        VtxTc    "VTX_TC"     until_r700(0x03);
        Gds      "GDS"        from_evergreen(0x03);
        TexAck   "TEX_ACK"    from_r700(0x1b);
        VtxAck   "VTX_ACK"    [NO, 0x1c, 0x1c, NO];
        VtxTcAck "VTX_TC_ACK" [NO, 0x1d, NO, NO];
    }
}

opcodes! {
    FlowOp {
        Nop            "NOP"              all(0x00);
        LoopStart      "LOOP_START"       all(0x04);
        LoopEnd        "LOOP_END"         all(0x05);
        LoopStartDx10  "LOOP_START_DX10"  all(0x06);
        LoopStartNoAl  "LOOP_START_NO_AL" all(0x07);
        LoopContinue   "LOOP_CONTINUE"    all(0x08);
        LoopBreak      "LOOP_BREAK"       all(0x09);
        Jump           "JUMP"             all(0x0a);
        Push           "PUSH"             all(0x0b);
        PushElse       "PUSH_ELSE"        until_r700(0x0c);
        Else           "ELSE"             all(0x0d);
        Pop            "POP"              all(0x0e);
        PopJump        "POP_JUMP"         until_r700(0x0f);
        PopPush        "POP_PUSH"         until_r700(0x10);
        PopPushElse    "POP_PUSH_ELSE"    until_r700(0x11);
        Call           "CALL"             all(0x12);
        CallFs         "CALL_FS"          all(0x13);
        Return         "RETURN"           all(0x14);
        EmitVertex     "EMIT_VERTEX"      all(0x15);
        EmitCutVertex  "EMIT_CUT_VERTEX"  all(0x16);
        CutVertex      "CUT_VERTEX"       all(0x17);
        Kill           "KILL"             all(0x18);
        WaitAck        "WAIT_ACK"         from_r700(0x1a);
        Jumptable      "JUMPTABLE"        from_evergreen(0x1d);
        GlobalWaveSync "GLOBAL_WAVE_SYNC" from_evergreen(0x1e);
        Halt           "HALT"             from_evergreen(0x1f);
        End            "CF_END"           cayman(0x20);
        LdsDealloc     "LDS_DEALLOC"      cayman(0x21);
        PushWqm        "PUSH_WQM"         cayman(0x22);
        PopWqm         "POP_WQM"          cayman(0x23);
        ElseWqm        "ELSE_WQM"         cayman(0x24);
        JumpAny        "JUMP_ANY"         cayman(0x25);
        Reactivate     "REACTIVATE"       cayman(0x26);
        ReactivateWqm  "REACTIVATE_WQM"   cayman(0x27);
    }
}

impl FlowOp {
    pub fn starts_loop(self) -> bool {
        matches!(self, Self::LoopStart | Self::LoopStartDx10 | Self::LoopStartNoAl)
    }

    /// Whether its address is that of another instruction of the program.
    pub fn has_target(self) -> bool {
        use FlowOp::*;
        self.starts_loop()
            || matches!(self, LoopEnd | LoopContinue | LoopBreak | Jump | JumpAny | Call)
            || matches!(self, Push | PushElse | PushWqm | Else | ElseWqm)
            || matches!(self, Pop | PopJump | PopPush | PopPushElse | PopWqm)
    }
}

opcodes! {
    MemWriteOp {
        Scratch        "MEM_SCRATCH"         moved(0x24, 0x50);
        Reduct         "MEM_REDUCT"          until_r700(0x25);
        Ring           "MEM_RING"            moved(0x26, 0x52);
        Ring1          "MEM_RING1"           from_evergreen(0x58);
        Ring2          "MEM_RING2"           from_evergreen(0x59);
        Ring3          "MEM_RING3"           from_evergreen(0x5a);
        Export         "MEM_EXPORT"          [NO, 0x3a, 0x55, 0x55];
        ExportCombined "MEM_EXPORT_COMBINED" from_evergreen(0x5b);
        Stream0        "MEM_STREAM0"         until_r700(0x20);
        Stream1        "MEM_STREAM1"         until_r700(0x21);
        Stream2        "MEM_STREAM2"         until_r700(0x22);
        Stream3        "MEM_STREAM3"         until_r700(0x23);
        Stream0Buf0    "MEM_STREAM0_BUF0"    from_evergreen(0x40);
        Stream0Buf1    "MEM_STREAM0_BUF1"    from_evergreen(0x41);
        Stream0Buf2    "MEM_STREAM0_BUF2"    from_evergreen(0x42);
        Stream0Buf3    "MEM_STREAM0_BUF3"    from_evergreen(0x43);
        Stream1Buf0    "MEM_STREAM1_BUF0"    from_evergreen(0x44);
        Stream1Buf1    "MEM_STREAM1_BUF1"    from_evergreen(0x45);
        Stream1Buf2    "MEM_STREAM1_BUF2"    from_evergreen(0x46);
        Stream1Buf3    "MEM_STREAM1_BUF3"    from_evergreen(0x47);
        Stream2Buf0    "MEM_STREAM2_BUF0"    from_evergreen(0x48);
        Stream2Buf1    "MEM_STREAM2_BUF1"    from_evergreen(0x49);
        Stream2Buf2    "MEM_STREAM2_BUF2"    from_evergreen(0x4a);
        Stream2Buf3    "MEM_STREAM2_BUF3"    from_evergreen(0x4b);
        Stream3Buf0    "MEM_STREAM3_BUF0"    from_evergreen(0x4c);
        Stream3Buf1    "MEM_STREAM3_BUF1"    from_evergreen(0x4d);
        Stream3Buf2    "MEM_STREAM3_BUF2"    from_evergreen(0x4e);
        Stream3Buf3    "MEM_STREAM3_BUF3"    from_evergreen(0x4f);
    }
}

opcodes! {
    /// How a RAT instruction reaches memory.
    RatPath {
        Cached            "MEM_RAT"                    from_evergreen(0x56);
        Cacheless         "MEM_RAT_CACHELESS"          from_evergreen(0x57);
        CombinedCacheless "MEM_RAT_COMBINED_CACHELESS" from_evergreen(0x5c);
    }
}

opcodes! {
    /// Those that end in `_RTN` leave the old value in the return buffer.
    RatOp {
        Nop               "NOP"                 from_evergreen(0x00);
        StoreTyped        "STORE_TYPED"         from_evergreen(0x01);
        StoreRaw          "STORE_RAW"           from_evergreen(0x02);
        StoreRawFdenorm   "STORE_RAW_FDENORM"   from_evergreen(0x03);
        CmpxchgInt        "CMPXCHG_INT"         from_evergreen(0x04);
        CmpxchgFlt        "CMPXCHG_FLT"         from_evergreen(0x05);
        CmpxchgFdenorm    "CMPXCHG_FDENORM"     from_evergreen(0x06);
        Add               "ADD"                 from_evergreen(0x07);
        Sub               "SUB"                 from_evergreen(0x08);
        Rsub              "RSUB"                from_evergreen(0x09);
        MinInt            "MIN_INT"             from_evergreen(0x0a);
        MinUint           "MIN_UINT"            from_evergreen(0x0b);
        MaxInt            "MAX_INT"             from_evergreen(0x0c);
        MaxUint           "MAX_UINT"            from_evergreen(0x0d);
        And               "AND"                 from_evergreen(0x0e);
        Or                "OR"                  from_evergreen(0x0f);
        Xor               "XOR"                 from_evergreen(0x10);
        Mskor             "MSKOR"               from_evergreen(0x11);
        IncUint           "INC_UINT"            from_evergreen(0x12);
        DecUint           "DEC_UINT"            from_evergreen(0x13);
        StoreDword        "STORE_DWORD"         cayman(0x14);
        StoreShort        "STORE_SHORT"         cayman(0x15);
        StoreByte         "STORE_BYTE"          cayman(0x16);
        NopRtn            "NOP_RTN"             from_evergreen(0x20);
        XchgRtn           "XCHG_RTN"            from_evergreen(0x22);
        XchgFdenormRtn    "XCHG_FDENORM_RTN"    from_evergreen(0x23);
        CmpxchgIntRtn     "CMPXCHG_INT_RTN"     from_evergreen(0x24);
        CmpxchgFltRtn     "CMPXCHG_FLT_RTN"     from_evergreen(0x25);
        CmpxchgFdenormRtn "CMPXCHG_FDENORM_RTN" from_evergreen(0x26);
        AddRtn            "ADD_RTN"             from_evergreen(0x27);
        SubRtn            "SUB_RTN"             from_evergreen(0x28);
        RsubRtn           "RSUB_RTN"            from_evergreen(0x29);
        MinIntRtn         "MIN_INT_RTN"         from_evergreen(0x2a);
        MinUintRtn        "MIN_UINT_RTN"        from_evergreen(0x2b);
        MaxIntRtn         "MAX_INT_RTN"         from_evergreen(0x2c);
        MaxUintRtn        "MAX_UINT_RTN"        from_evergreen(0x2d);
        AndRtn            "AND_RTN"             from_evergreen(0x2e);
        OrRtn             "OR_RTN"              from_evergreen(0x2f);
        XorRtn            "XOR_RTN"             from_evergreen(0x30);
        MskorRtn          "MSKOR_RTN"           from_evergreen(0x31);
        IncUintRtn        "INC_UINT_RTN"        from_evergreen(0x32);
        DecUintRtn        "DEC_UINT_RTN"        from_evergreen(0x33);
    }
}
