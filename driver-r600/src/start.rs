//! The packets that start every stream of draws, and the registers that no state changes.

use tepui_r600::Generation::*;
use tepui_r600::registers::*;
use tepui_r600::stream::Opcode;
use tepui_translators::r600::CLAUSE_TEMPORARIES;

use crate::emit::{Emit, Event, Packed};
use crate::hardware::{Hardware, Shares};

/// Every element of these is zero: features that are not used, and sizes that stop the card from reading ahead.
const ZEROED: &[Register] = &[
    SQ_GLOBAL_GPR_RESOURCE_MGMT,
    DB_RENDER_OVERRIDE2,
    DB_STENCIL_CLEAR,
    SQ_ALU_CONST_BUFFER_SIZE_PS,
    SQ_ALU_CONST_BUFFER_SIZE_VS,
    SQ_ALU_CONST_BUFFER_SIZE_GS,
    SQ_ALU_CONST_BUFFER_SIZE_HS,
    SQ_ALU_CONST_BUFFER_SIZE_LS,
    PA_SC_WINDOW_OFFSET,
    PA_SU_HARDWARE_SCREEN_OFFSET,
    PA_SU_POLY_OFFSET_CLAMP,
    PA_CL_NANINF_CNTL,
    PA_SC_MPASS_PS_CNTL,
    SX_MISC,
    SX_ALPHA_TEST_CONTROL,
    SX_ALPHA_REF,
    SPI_FOG_CNTL,
    SPI_FOG_FUNC_SCALE,
    SPI_FOG_FUNC_BIAS,
    SPI_PS_IN_CONTROL_2,
    DB_DEPTH_CONTROL,
    DB_SRESULTS_COMPARE_STATE,
    DB_PRELOAD_CONTROL,
    SQ_PGM_RESOURCES_FS,
    SQ_PGM_RESOURCES_2_PS,
    SQ_PGM_RESOURCES_2_VS,
    SQ_PGM_RESOURCES_2_GS,
    SQ_PGM_RESOURCES_2_ES,
    SQ_PGM_CF_OFFSET,
    SQ_LDS_ALLOC,
    SQ_LDS_ALLOC_PS,
    SQ_ESGS_RING_ITEMSIZE,
    SQ_GSVS_RING_ITEMSIZE,
    SQ_ESTMP_RING_ITEMSIZE,
    SQ_GSTMP_RING_ITEMSIZE,
    SQ_VSTMP_RING_ITEMSIZE,
    SQ_PSTMP_RING_ITEMSIZE,
    SQ_FBUF_RING_ITEMSIZE,
    SQ_REDUC_RING_ITEMSIZE,
    SQ_GS_VERT_ITEMSIZE,
    VGT_OUTPUT_PATH_CNTL,
    VGT_HOS_CNTL,
    VGT_HOS_MAX_TESS_LEVEL,
    VGT_HOS_MIN_TESS_LEVEL,
    VGT_HOS_REUSE_DEPTH,
    VGT_GROUP_PRIM_TYPE,
    VGT_GROUP_FIRST_DECR,
    VGT_GROUP_DECR,
    VGT_GROUP_VECT_CNTL,
    VGT_GROUP_VECT_FMT_CNTL,
    VGT_INSTANCE_STEP_RATE,
    VGT_MIN_VTX_INDX,
    VGT_STRMOUT_DRAW_OPAQUE_OFFSET,
    VGT_LS_HS_CONFIG,
    VGT_TF_PARAM,
    SQ_VTX_START_INST_LOC,
];

pub fn pack(hardware: &Hardware) -> Packed {
    let generation = hardware.generation;
    let mut out = Packed::new(generation);
    if generation == R600 {
        out.packet(Opcode::Start3dCmdbuf, &[0]);
    }
    const ENABLED: u32 = 1 << 31;
    out.packet(Opcode::ContextControl, &[ENABLED; 2]);
    out.event(Event::PixelShadersDone);
    out.event(Event::StartStatistics);
    share_sequencer(&mut out, hardware);
    tune(&mut out, hardware);
    for register in ZEROED {
        (0..register.count(generation)).for_each(|index| out.set(register.at(index), 0));
    }

    let size = hardware.max_size();
    out.set(PA_SC_SCREEN_SCISSOR_TL, 0);
    put!(out, PA_SC_SCREEN_SCISSOR_BR { BR_X: size, BR_Y: size });
    out.set(PA_SC_GENERIC_SCISSOR_TL, 0);
    put!(out, PA_SC_GENERIC_SCISSOR_BR { BR_X: size, BR_Y: size });
    out.set(PA_SC_CLIPRECT_RULE, 0xffff);
    out.set(PA_SC_EDGERULE, 0xaaaa_aaaa);
    put!(
        out,
        PA_CL_VTE_CNTL {
            VPORT_X_SCALE_ENA: 1,
            VPORT_X_OFFSET_ENA: 1,
            VPORT_Y_SCALE_ENA: 1,
            VPORT_Y_OFFSET_ENA: 1,
            VPORT_Z_SCALE_ENA: 1,
            VPORT_Z_OFFSET_ENA: 1,
            VTX_W0_FMT: 1
        }
    );
    const EIGHT_SUBPIXEL_BITS: u32 = 5;
    put!(out, PA_SU_VTX_CNTL { PIX_CENTER: 1, QUANT_MODE: EIGHT_SUBPIXEL_BITS });
    out.set(PA_SC_CENTROID_PRIORITY, 0x7654_3210);
    out.set(PA_SC_CENTROID_PRIORITY.at(1), 0xfedc_ba98);
    out.set(VGT_MAX_VTX_INDX, u32::MAX);
    put!(out, VGT_REUSE_OFF { REUSE_OFF: !hardware.is_evergreen() });
    out.set(SQ_VTX_SEMANTIC_CLEAR, u32::MAX);
    // Parameter n has the semantic n + 1.
    for index in 0..SPI_VS_OUT_ID.count(generation) {
        out.set(SPI_VS_OUT_ID.at(index), 0x0403_0201 + index * 0x0404_0404);
    }
    // Colour keys let everything through.
    out.set(CB_CLRCMP_CONTROL, 1 << 24);
    out.set(CB_CLRCMP_SRC, 0);
    out.set(CB_CLRCMP_DST, 0xff);
    out.set(CB_CLRCMP_MSK, u32::MAX);
    for stage in 0..3 {
        put!(out, SQ_LOOP_CONST[32 * stage] { COUNT: 0xfff, INC: 1 });
    }
    out
}

fn share_sequencer(out: &mut Packed, hardware: &Hardware) {
    let Shares { threads, stack_entries: stacks, .. } = hardware.shares();
    if hardware.generation == Cayman {
        put!(out, SQ_CONFIG { EXPORT_SRC_C: 1 });
    } else {
        put!(
            out,
            SQ_CONFIG {
                VC_ENABLE: hardware.chip.has_vertex_cache(),
                EXPORT_SRC_C: hardware.is_evergreen(),
                ALU_INST_PREFER_VECTOR: 1,
                VS_PRIO: 1,
                GS_PRIO: 2,
                ES_PRIO: 3,
                HS_PRIO: 3,
                LS_PRIO: 3
            }
        );
        put!(
            out,
            SQ_THREAD_RESOURCE_MGMT {
                NUM_PS_THREADS: threads[0],
                NUM_VS_THREADS: threads[1],
                NUM_GS_THREADS: threads[2],
                NUM_ES_THREADS: threads[3]
            }
        );
        let tessellation_threads = if threads[3] > 20 { 16 } else { threads[3] };
        put!(
            out,
            SQ_THREAD_RESOURCE_MGMT_2 { NUM_HS_THREADS: tessellation_threads, NUM_LS_THREADS: tessellation_threads }
        );
        put!(out, SQ_STACK_RESOURCE_MGMT_1 { NUM_PS_STACK_ENTRIES: stacks[0], NUM_VS_STACK_ENTRIES: stacks[1] });
        put!(out, SQ_STACK_RESOURCE_MGMT_2 { NUM_GS_STACK_ENTRIES: stacks[2], NUM_ES_STACK_ENTRIES: stacks[3] });
        put!(out, SQ_STACK_RESOURCE_MGMT_3 { NUM_HS_STACK_ENTRIES: stacks[3], NUM_LS_STACK_ENTRIES: stacks[3] });
        put!(out, SQ_LDS_RESOURCE_MGMT { NUM_PS_LDS: 0x1000, NUM_LS_LDS: 0x1000 });
    }
    if hardware.is_evergreen() {
        put!(out, SQ_GPR_RESOURCE_MGMT_1 { NUM_CLAUSE_TEMP_GPRS: CLAUSE_TEMPORARIES });
        put!(out, SQ_DYN_GPR_CNTL_PS_FLUSH_REQ { DYN_GPR_ENABLE: 1 });
    }
    if hardware.generation == Evergreen {
        out.set(SQ_GPR_RESOURCE_MGMT_2, 0);
        out.set(SQ_GPR_RESOURCE_MGMT_3, 0);
        // In eights. Zero should mean no limit, but is faulty.
        let most = 30;
        put!(
            out,
            SQ_DYN_GPR_RESOURCE_LIMIT_1 {
                PS_GPRS: most,
                VS_GPRS: most,
                GS_GPRS: most,
                ES_GPRS: most,
                HS_GPRS: most,
                LS_GPRS: most
            }
        );
    }
}

/// Settings that have no public meaning, or work round a chip's faults.
fn tune(out: &mut Packed, hardware: &Hardware) {
    let settings: &[(Register, u32)] = match hardware.generation {
        R600 => &[
            (VC_ENHANCE, 0),
            (SQ_DYN_GPR_CNTL_PS_FLUSH_REQ, 0),
            (DB_DEBUG, 0x8200_0000),
            (DB_WATERMARKS, 0x0102_0204),
            (SPI_THREAD_GROUPING, 1),
        ],
        R700 => &[
            (VC_ENHANCE, 0),
            (SQ_DYN_GPR_CNTL_PS_FLUSH_REQ, 0x4000),
            (DB_DEBUG, 0),
            (DB_WATERMARKS, 0x0042_0204),
            (SPI_THREAD_GROUPING, 0),
            (VGT_ENHANCE, 4),
            (SX_SURFACE_SYNC, 0xf),
        ],
        Evergreen | Cayman => &[
            (SQ_STATIC_THREAD_MGMT, u32::MAX),
            (SQ_STATIC_THREAD_MGMT.at(1), u32::MAX),
            (SQ_STATIC_THREAD_MGMT.at(2), !1),
            (SPI_CONFIG_CNTL, 0),
            (SPI_CONFIG_CNTL_1, 4),
            (PA_CL_ENHANCE, 7),
            (SPI_THREAD_GROUPING, 0),
            (SX_SURFACE_SYNC, 0xf),
        ],
    };
    settings.iter().for_each(|&(register, value)| out.set(register, value));
}
