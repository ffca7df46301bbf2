//! The registers of a dispatch. A kernel runs as the LS stage, and writes through the colour block.

use std::sync::Arc;

use tepui_pipe::{Dispatch, Format};
use tepui_r600::Generation;
use tepui_r600::registers::*;
use tepui_r600::stream::{Opcode, packets};
use tepui_radeon::{Memory, Use};

use super::{Kernel, local_bytes, stack_entries};
use crate::commands::Commands;
use crate::emit::{Emit, Event};
use crate::hardware::Hardware;
use crate::image::{Writing, number};

const POINT_LIST: u32 = 1;
const LS_RUNS_KERNELS: u32 = 2;
const FIRST_LOOP_CONSTANT: u32 = 160;
const WAVEFRONTS: u32 = 128;

/// A target that a kernel writes where it likes.
pub struct Rat<'a> {
    pub memory: &'a Arc<Memory>,
    pub format: Format,
    pub shape: u32,
    pub padded_size: [u32; 3],
    /// `CB_COLOR_DIM`, which for a buffer is the last element's number.
    pub last: u32,
}

pub fn bind_rat(out: &mut Commands, index: u32, rat: &Rat<'_>) {
    let ([pitch, height, slices], writing) = (rat.padded_size, Writing::new(rat.format));
    out.set_address(CB_COLOR_BASE.at(index), rat.memory, 0, Use::Write);
    put!(out, CB_COLOR_PITCH[index] { PITCH_TILE_MAX: pitch / 8 - 1 });
    put!(out, CB_COLOR_SLICE[index] { SLICE_TILE_MAX: pitch * height / 64 - 1 });
    put!(out, CB_COLOR_VIEW[index] { SLICE_MAX: slices - 1 });
    put!(out, CB_COLOR_INFO[index] {
        FORMAT: number(rat.format).expect("the format is supported"), ARRAY_MODE: array_mode::LINEAR_ALIGNED,
        NUMBER_TYPE: writing.number_type, COMP_SWAP: writing.swap, BLEND_CLAMP: writing.clamps,
        BLEND_BYPASS: !writing.can_blend, RAT: 1, RESOURCE_TYPE: rat.shape
    });
    put!(out, CB_COLOR_ATTRIB[index] { NON_DISP_TILING_ORDER: 1 });
    out.set(CB_COLOR_DIM.at(index), rat.last);
    out.relocate(rat.memory, Use::Write);
}

/// The first so many targets have been bound.
pub fn enable_rats(out: &mut Commands, count: u32) {
    (count..CB_COLOR_INFO.count(out.generation())).for_each(|index| out.set(CB_COLOR_INFO.at(index), 0));
    out.set(CB_TARGET_MASK, u32::MAX >> (32 - 4 * count));
}

/// Gives the whole sequencer to kernels. It follows the packets that start a stream of draws.
pub fn enter_compute_mode(out: &mut Commands, hardware: &Hardware) {
    let local_dwords = local_bytes(hardware.generation) / 4;
    out.event(Event::KernelsDone);
    out.set(VGT_PRIMITIVE_TYPE, POINT_LIST);
    if hardware.generation == Generation::Evergreen {
        out.set(SQ_THREAD_RESOURCE_MGMT, 0);
        put!(out, SQ_THREAD_RESOURCE_MGMT_2 { NUM_LS_THREADS: WAVEFRONTS });
        out.set(SQ_STACK_RESOURCE_MGMT_1, 0);
        out.set(SQ_STACK_RESOURCE_MGMT_2, 0);
        put!(out, SQ_STACK_RESOURCE_MGMT_3 { NUM_LS_STACK_ENTRIES: stack_entries(hardware.chip) });
        put!(out, SQ_LDS_RESOURCE_MGMT { NUM_LS_LDS: local_dwords });
    }
    put!(out, SPI_LDS_MGMT { NUM_LS_LDS: local_dwords / 32 });
    put!(out, VGT_GS_MODE { COMPUTE_MODE: 1, PARTIAL_THD_AT_EOI: 1 });
    put!(out, VGT_SHADER_STAGES_EN { LS_EN: LS_RUNS_KERNELS });
    put!(out, SPI_COMPUTE_INPUT_CNTL { TID_IN_GROUP_ENA: 1, TGID_ENA: 1, DISABLE_INDEX_PACK: 1 });
    put!(out, SQ_LOOP_CONST[FIRST_LOOP_CONSTANT] { COUNT: 0xfff, INC: 1 });
}

/// Runs the kernel, and waits until what it wrote is in memory.
pub fn run(out: &mut Commands, hardware: &Hardware, kernel: &Kernel, dispatch: &Dispatch<'_>, local_bytes: u32) {
    let (binary, threads) = (&kernel.compiled.binary, dispatch.group_size.iter().product::<u32>());
    out.set_address(SQ_PGM_START_LS, &kernel.code, 0, Use::Read);
    put!(out, SQ_PGM_RESOURCES_LS { NUM_GPRS: binary.gprs, STACK_SIZE: binary.stack_entries, DX10_CLAMP: 1 });
    out.set(SQ_PGM_RESOURCES_2_LS, 0);
    out.set(VGT_NUM_INDICES, threads);
    out.set_run(VGT_COMPUTE_START, &[0; 3]);
    out.set(VGT_COMPUTE_THREAD_GROUP_SIZE, threads);
    out.set_run(SPI_COMPUTE_NUM_THREAD, &dispatch.group_size);
    let waves = threads.div_ceil(hardware.chip.wavefront_size() as u32);
    put!(out, SQ_LDS_ALLOC { SIZE: local_bytes.div_ceil(4), HS_NUM_WAVES: waves });

    const START: u32 = 1;
    let [x, y, z] = dispatch.groups;
    out.packet(Opcode::DispatchDirect, &[x, y, z, START]);
    out.event(Event::KernelsDone);
    if hardware.generation == Generation::Cayman {
        // Without it, the flush of the colour block hangs.
        out.packet(Opcode::DeallocState, &[0]);
    }
    out.barrier();
}

/// Marks the packets from `first` on as a dispatch's. The command processor keeps their state apart from a draw's.
pub fn mark_as_compute(out: &mut Commands, first: usize) {
    use Opcode::*;
    const COMPUTE: u32 = 2;
    let own = packets(out.generation(), &out.stream.words[first..]).flatten().filter(|packet| {
        matches!(packet.opcode, SetContextReg | SetResource | SetSampler | SetLoopConst | DispatchDirect | DeallocState)
    });
    for at in own.map(|packet| first + packet.at).collect::<Vec<_>>() {
        out.stream.words[at] |= COMPUTE;
    }
}
