//! The registers that the kernel sets when it starts the card, and on which drivers may therefore rely.

use tepui_r600::Generation;

use crate::card::Registers;

const ONE: u32 = 1f32.to_bits();
const WHOLE_SCREEN: u32 = 0x2000_2000;

/// An offset, how many registers from there on, and the values that they take in turn.
type Run = (u32, u32, &'static [u32]);

/// From Evergreen on. Earlier chips have no such state, and their drivers set every register.
const CLEAR_STATE: &[Run] = &[
    (0x28000, 6, &[0x60, 0, 0, 0x2a, 0, 0]),   // DB_RENDER_CONTROL
    (0x28028, 2, &[0]),                        // DB_STENCIL_CLEAR
    (0x28040, 2, &[0]),                        // DB_Z_INFO
    (0x28200, 1, &[0]),                        // PA_SC_WINDOW_OFFSET
    (0x2820c, 1, &[0xffff]),                   // PA_SC_CLIPRECT_RULE
    (0x28210, 8, &[0, WHOLE_SCREEN]),          // PA_SC_CLIPRECT_TL
    (0x28230, 4, &[0xaaaa_aaaa, 0, 0xf, 0xf]), // PA_SC_EDGERULE
    (0x28250, 32, &[1 << 31, WHOLE_SCREEN]),   // PA_SC_VPORT_SCISSOR_TL
    (0x282d0, 2, &[0, ONE]),                   // PA_SC_VPORT_ZMIN
    (0x28350, 1, &[0]),                        // SX_MISC
    (0x28400, 1, &[0xff_ffff]),                // VGT_MAX_VTX_INDX
    (0x28404, 8, &[0]),                        // VGT_MIN_VTX_INDX
    (0x2861c, 1, &[0]),                        // SPI_VS_OUT_ID
    (0x28644, 1, &[0x100]),                    // SPI_PS_INPUT_CNTL
    (0x286c4, 1, &[0]),                        // SPI_VS_OUT_CONFIG
    (0x286cc, 11, &[0x2000_0001, 0, 0, 0, 0, 0x10_0000, 0, 0, 0, 0, 0]), // SPI_PS_IN_CONTROL_0
    (0x28780, 1, &[0]),                        // CB_BLEND_CONTROL
    (0x28800, 1, &[0]),                        // DB_DEPTH_CONTROL
    (0x28808, 5, &[0xcc_0010, 0x210, 0x1_0000, 4, 0x100]), // CB_COLOR_CONTROL
    (0x2881c, 7, &[0]),                        // PA_CL_VS_OUT_CNTL
    (0x288a4, 2, &[0]),                        // SQ_PGM_START_FS
    (0x288ec, 1, &[0]),                        // SQ_LDS_ALLOC_PS
    (0x28900, 6, &[0]),                        // SQ_ESGS_RING_ITEMSIZE
    (0x2891c, 4, &[0]),                        // SQ_GS_VERT_ITEMSIZE
    (0x28a00, 3, &[0, 0, 8]),                  // PA_SU_POINT_SIZE
    (0x28a0c, 14, &[0]),                       // PA_SC_LINE_STIPPLE
    (0x28a48, 2, &[0]),                        // PA_SC_MODE_CNTL_0
    (0x28a84, 1, &[0]),                        // VGT_PRIMITIVEID_EN
    (0x28a94, 1, &[0]),                        // VGT_MULTI_PRIM_IB_RESET_EN
    (0x28aa0, 2, &[0]),                        // VGT_INSTANCE_STEP_RATE
    (0x28ab4, 2, &[0]),                        // VGT_REUSE_OFF
    (0x28b54, 1, &[0]),                        // VGT_SHADER_STAGES_EN
    (0x28b70, 1, &[0xaa00]),                   // DB_ALPHA_TO_MASK
    (0x28b78, 6, &[0]),                        // PA_SU_POLY_OFFSET_DB_FMT_CNTL
    (0x28b94, 2, &[0]),                        // VGT_STRMOUT_CONFIG
    (0x28c58, 2, &[14, 16]),                   // VGT_VERTEX_REUSE_BLOCK_CNTL
];

const EVERGREEN_CLEAR_STATE: &[Run] = &[
    (0x28838, 1, &[0]),                           // SQ_DYN_GPR_RESOURCE_LIMIT_1
    (0x28c00, 7, &[0, 0, 5, ONE, ONE, ONE, ONE]), // PA_SC_LINE_CNTL
    (0x28c1c, 8, &[0]),                           // PA_SC_AA_SAMPLE_LOCS
    (0x28c3c, 1, &[!0]),                          // PA_SC_AA_MASK
];

const CAYMAN_CLEAR_STATE: &[Run] = &[
    (0x2803c, 1, &[0]),                                                     // DB_DEPTH_INFO
    (0x2861c, 1, &[0x100]),                                                 // SPI_VS_OUT_ID
    (0x28648, 1, &[0x101]),                                                 // SPI_PS_INPUT_CNTL
    (0x286f8, 5, &[0]),                                                     // SPI_GPR_MGMT
    (0x28804, 1, &[0]),                                                     // DB_EQAA
    (0x28bd4, 9, &[0x7654_3210, 0xfedc_ba98, 0, 0, 5, ONE, ONE, ONE, ONE]), // PA_SC_CENTROID_PRIORITY
    (0x28bf8, 16, &[0]),                                                    // PA_SC_AA_SAMPLE_LOCS
    (0x28c38, 2, &[!0]),                                                    // PA_SC_AA_MASK
];

const BASE_VERTEX_AND_INSTANCE: Run = (0x3cff0, 2, &[0]);

fn store(registers: &mut Registers, runs: &[Run]) {
    for &(first, count, values) in runs {
        (0..count).zip(values.iter().cycle()).for_each(|(index, &value)| registers.store(first + 4 * index, value));
    }
}

/// What the `CLEAR_STATE` packet restores.
pub fn clear_state(registers: &mut Registers) {
    store(registers, CLEAR_STATE);
    let is_cayman = registers.generation() == Generation::Cayman;
    store(registers, if is_cayman { CAYMAN_CLEAR_STATE } else { EVERGREEN_CLEAR_STATE });
}

pub fn start_registers(generation: Generation) -> Registers {
    let mut registers = Registers::new(generation);
    if generation >= Generation::Evergreen {
        clear_state(&mut registers);
        store(&mut registers, &[BASE_VERTEX_AND_INSTANCE]);
    }
    registers
}
