//! The opcodes of fetch clauses.

use super::{NO, all, from_evergreen, from_r700, opcodes, until_r700};

opcodes! {
    VtxOp {
        Fetch            "VFETCH"             all(0x00);
        Semantic         "SEMFETCH"           all(0x01);
        GetBufferResinfo "GET_BUFFER_RESINFO" from_evergreen(0x0e);
    }
}

opcodes! {
    MemReadOp {
        Scratch "READ_SCRATCH" from_r700(0x00);
        Reduct  "READ_REDUCT"  [NO, 0x01, NO, NO];
        Scatter "READ_MEM"     from_r700(0x02);
    }
}

opcodes! {
    TexOp {
        Sample             "SAMPLE"                all(0x10);
        SampleL            "SAMPLE_L"              all(0x11);
        SampleLb           "SAMPLE_LB"             all(0x12);
        SampleLz           "SAMPLE_LZ"             all(0x13);
        SampleG            "SAMPLE_G"              all(0x14);
        SampleGL           "SAMPLE_G_L"            until_r700(0x15);
        SampleGLb          "SAMPLE_G_LB"           all(0x16);
        SampleGLz          "SAMPLE_G_LZ"           until_r700(0x17);
        SampleC            "SAMPLE_C"              all(0x18);
        SampleCL           "SAMPLE_C_L"            all(0x19);
        SampleCLb          "SAMPLE_C_LB"           all(0x1a);
        SampleCLz          "SAMPLE_C_LZ"           all(0x1b);
        SampleCG           "SAMPLE_C_G"            all(0x1c);
        SampleCGL          "SAMPLE_C_G_L"          until_r700(0x1d);
        SampleCGLb         "SAMPLE_C_G_LB"         all(0x1e);
        SampleCGLz         "SAMPLE_C_G_LZ"         until_r700(0x1f);
        Gather4            "GATHER4"               from_evergreen(0x15);
        Gather4O           "GATHER4_O"             from_evergreen(0x17);
        Gather4C           "GATHER4_C"             from_evergreen(0x1d);
        Gather4CO          "GATHER4_C_O"           from_evergreen(0x1f);
        Fetch4             "FETCH4"                until_r700(0x0f);
        Ld                 "LD"                    all(0x03);
        GetTextureResinfo  "GET_TEXTURE_RESINFO"   all(0x04);
        GetNumberOfSamples "GET_NUMBER_OF_SAMPLES" all(0x05);
        GetLod             "GET_LOD"               all(0x06);
        GetGradientsH      "GET_GRADIENTS_H"       all(0x07);
        GetGradientsV      "GET_GRADIENTS_V"       all(0x08);
        GetLerp            "GET_LERP"              until_r700(0x09);
        SetTextureOffsets  "SET_TEXTURE_OFFSETS"   from_evergreen(0x09);
        KeepGradients      "KEEP_GRADIENTS"        from_r700(0x0a);
        SetGradientsH      "SET_GRADIENTS_H"       all(0x0b);
        SetGradientsV      "SET_GRADIENTS_V"       all(0x0c);
        Pass               "PASS"                  all(0x0d);
        SetCubemapIndex    "SET_CUBEMAP_INDEX"     until_r700(0x0e);
    }
}

opcodes! {
    /// The memory opcode (4, or 5 for tessellation factors) stands above the six bits of the operation.
    GdsOp {
        Add             "GDS_ADD"               from_evergreen(0x100);
        Sub             "GDS_SUB"               from_evergreen(0x101);
        Rsub            "GDS_RSUB"              from_evergreen(0x102);
        Inc             "GDS_INC"               from_evergreen(0x103);
        Dec             "GDS_DEC"               from_evergreen(0x104);
        MinInt          "GDS_MIN_INT"           from_evergreen(0x105);
        MaxInt          "GDS_MAX_INT"           from_evergreen(0x106);
        MinUint         "GDS_MIN_UINT"          from_evergreen(0x107);
        MaxUint         "GDS_MAX_UINT"          from_evergreen(0x108);
        And             "GDS_AND"               from_evergreen(0x109);
        Or              "GDS_OR"                from_evergreen(0x10a);
        Xor             "GDS_XOR"               from_evergreen(0x10b);
        Mskor           "GDS_MSKOR"             from_evergreen(0x10c);
        Write           "GDS_WRITE"             from_evergreen(0x10d);
        WriteRel        "GDS_WRITE_REL"         from_evergreen(0x10e);
        Write2          "GDS_WRITE2"            from_evergreen(0x10f);
        CmpStore        "GDS_CMP_STORE"         from_evergreen(0x110);
        CmpStoreSpf     "GDS_CMP_STORE_SPF"     from_evergreen(0x111);
        ByteWrite       "GDS_BYTE_WRITE"        from_evergreen(0x112);
        ShortWrite      "GDS_SHORT_WRITE"       from_evergreen(0x113);
        AddRet          "GDS_ADD_RET"           from_evergreen(0x120);
        SubRet          "GDS_SUB_RET"           from_evergreen(0x121);
        RsubRet         "GDS_RSUB_RET"          from_evergreen(0x122);
        IncRet          "GDS_INC_RET"           from_evergreen(0x123);
        DecRet          "GDS_DEC_RET"           from_evergreen(0x124);
        MinIntRet       "GDS_MIN_INT_RET"       from_evergreen(0x125);
        MaxIntRet       "GDS_MAX_INT_RET"       from_evergreen(0x126);
        MinUintRet      "GDS_MIN_UINT_RET"      from_evergreen(0x127);
        MaxUintRet      "GDS_MAX_UINT_RET"      from_evergreen(0x128);
        AndRet          "GDS_AND_RET"           from_evergreen(0x129);
        OrRet           "GDS_OR_RET"            from_evergreen(0x12a);
        XorRet          "GDS_XOR_RET"           from_evergreen(0x12b);
        MskorRet        "GDS_MSKOR_RET"         from_evergreen(0x12c);
        XchgRet         "GDS_XCHG_RET"          from_evergreen(0x12d);
        XchgRelRet      "GDS_XCHG_REL_RET"      from_evergreen(0x12e);
        Xchg2Ret        "GDS_XCHG2_RET"         from_evergreen(0x12f);
        CmpXchgRet      "GDS_CMP_XCHG_RET"      from_evergreen(0x130);
        CmpXchgSpfRet   "GDS_CMP_XCHG_SPF_RET"  from_evergreen(0x131);
        ReadRet         "GDS_READ_RET"          from_evergreen(0x132);
        ReadRelRet      "GDS_READ_REL_RET"      from_evergreen(0x133);
        Read2Ret        "GDS_READ2_RET"         from_evergreen(0x134);
        ReadwriteRet    "GDS_READWRITE_RET"     from_evergreen(0x135);
        ByteReadRet     "GDS_BYTE_READ_RET"     from_evergreen(0x136);
        UbyteReadRet    "GDS_UBYTE_READ_RET"    from_evergreen(0x137);
        ShortReadRet    "GDS_SHORT_READ_RET"    from_evergreen(0x138);
        UshortReadRet   "GDS_USHORT_READ_RET"   from_evergreen(0x139);
        OrderedAllocRet "GDS_ORDERED_ALLOC_RET" from_evergreen(0x13f);
        TfWrite         "TF_WRITE"              from_evergreen(0x140);
    }
}
