//! A dispatch, and the strictness about caches, buffers and GPRs that it shares with draws.

use tepui_r600::registers::*;
use tepui_r600::stream::Opcode::*;
use tepui_r600::{Chip, Generation, Program, RatOp, encode};
use tepui_simulator::card::Ring;

use crate::assemble::*;
use crate::stream::{BUFFER_BYTES, Stream};

const CHIPS: [Chip; 4] = [Chip::Cedar, Chip::Barts, Chip::Cypress, Chip::Cayman];
const THREADS: u32 = 100;
const FIRST_RESOURCE: u32 = 816;

/// The state for a kernel in buffer 0 that adds 5 to each dword of buffer 1, and stores it in buffer 2.
fn prepared(chip: Chip) -> Stream {
    let mut stream = Stream::new(chip);
    let mut program = Program::new(chip, vec![load_dword(chip, LANE), alu([count(chip, 5)]), rat(RatOp::StoreRaw, 0)]);
    program.end();
    let binary = encode(&program).unwrap();
    stream.buffers[0][..binary.len()].copy_from_slice(&binary);
    stream.buffers[1] = (0..THREADS).flat_map(u32::to_le_bytes).collect();

    stream.set(SQ_GPR_RESOURCE_MGMT_1, &[4 << 28, 0, 8 << 16], &[]).set(SQ_DYN_GPR_CNTL_PS_FLUSH_REQ, &[0], &[]);
    stream.set(SQ_PGM_START_LS, &[0, 2], &[0]).set(SPI_COMPUTE_INPUT_CNTL, &[7, THREADS, 1, 1], &[]);
    stream.set(SQ_LDS_ALLOC, &[0], &[]);
    stream.set(VGT_COMPUTE_START, &[0; 3], &[]).set(VGT_COMPUTE_THREAD_GROUP_SIZE, &[THREADS], &[]);
    let vertex_buffer = [0, 4 * THREADS - 1, 4 << 8, 0, 0, 0, 0, 3 << 30];
    stream.set(SQ_VTX_CONSTANT_WORD0.at(FIRST_RESOURCE), &vertex_buffer, &[1]);
    let unsigned_dwords = 0x0d << 2 | 1 << 8 | 4 << 12 | CB_COLOR_INFO::RAT.with(chip.generation(), 1);
    stream.set(CB_COLOR_BASE, &[0, 7, 0, 0, unsigned_dwords, 0, THREADS - 1], &[2, 2]);
    stream
}

fn dispatch(stream: &mut Stream) -> &mut Stream {
    stream.packet(DispatchDirect, &[1, 1, 1, 1], &[])
}

#[test]
fn a_kernel_runs_and_is_counted() {
    for chip in CHIPS {
        let mut stream = prepared(chip);
        let record = dispatch(&mut stream).submit().unwrap();
        assert_eq!(stream.dwords(2, 101), (5..105).chain([0]).collect::<Vec<_>>());
        let waves = (THREADS as usize).div_ceil(chip.wavefront_size());
        let report = record.work[0].to_string();
        assert!(report.ends_with(&format!("; compute shader: {waves} groups, {waves} fetches")), "{report}");
    }
}

#[test]
fn what_a_cache_may_still_hold_is_not_read() {
    use CP_COHER_CNTL::{SH_ACTION_ENA, TC_ACTION_ENA};
    for chip in CHIPS {
        for (buffer, cache, action, other) in
            [(1, "texture", TC_ACTION_ENA, SH_ACTION_ENA), (0, "shader", SH_ACTION_ENA, TC_ACTION_ENA)]
        {
            let rewritten = |action: Field| {
                let mut stream = prepared(chip);
                dispatch(&mut stream).packet(CpDma, &[0, 0, 0, 0, 4], &[buffer, buffer]);
                stream.packet(SurfaceSync, &[action.with(chip.generation(), 1), !0, 0, 10], &[]);
                stream
            };
            dispatch(&mut rewritten(other)).is_refused(&["DISPATCH_DIRECT", &format!("the {cache} cache was not")]);
            dispatch(&mut rewritten(action)).submit().unwrap();
        }
    }
}

#[test]
fn wrong_state_is_named() {
    for chip in CHIPS {
        let refuses = |register, value, buffers: &[u32], parts: &[&str]| {
            dispatch(prepared(chip).set(register, &[value], buffers)).is_refused(parts);
        };
        refuses(CB_COLOR_BASE, BUFFER_BYTES as u32 / 256 - 1, &[2], &["CB_COLOR_BASE + 0x100 lie outside its buffer"]);
        refuses(SQ_PGM_START_LS, 1 << 20, &[0], &["SQ_PGM_START_LS", "no relocated buffer"]);
        refuses(SQ_PGM_RESOURCES_LS, 1, &[], &["SQ_PGM_START_LS", "R1 is used"]);
        refuses(VGT_COMPUTE_THREAD_GROUP_SIZE, 64, &[], &["would hang", "VGT_COMPUTE_THREAD_GROUP_SIZE"]);
        if chip.generation() < Generation::Cayman {
            refuses(SQ_PGM_RESOURCES_LS, 9, &[], &["would hang", "NUM_LS_GPRS only 8"]);
            refuses(SQ_GPR_RESOURCE_MGMT_2, 250, &[], &["would hang", "gives out 266"]);
        }
    }
}

#[test]
fn damaged_streams_never_panic() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut refused = 0;
    for _ in 0..2000 {
        let mut stream = prepared(CHIPS[random.usize(..4)]);
        stream.packet(CpDma, &[0, 0, 0, 0, 4], &[1, 2]).packet(EventWrite, &[0x115, 0, 0], &[2]);
        // The dispatch is left whole, since it could ask for any amount of work.
        for _ in 0..random.usize(1..3) {
            let place = random.usize(..stream.words.len());
            stream.words[place] ^= if random.bool() { 1 << random.u32(..32) } else { random.u32(..) };
        }
        refused += usize::from(dispatch(&mut stream).submit().is_err());
        let tiled = [0x3080_0080, 0].into_iter().chain((0..7).map(|_| random.u32(..) & random.u32(..)));
        stream.words = tiled.take(7).chain([0, 0]).collect();
        refused += usize::from(stream.submit_to(Ring::Dma, &[0, 1]).is_err());
    }
    assert!((1000..3900).contains(&refused), "{refused}");
}
