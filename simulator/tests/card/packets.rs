//! The command processor and the DMA ring.

use tepui_r600::Chip;
use tepui_r600::registers::*;
use tepui_r600::stream::Opcode::*;
use tepui_r600::stream::SavedStream;
use tepui_simulator::card::{Board, Ring};

use crate::stream::{BUFFER_BYTES, Stream};

const END: u32 = BUFFER_BYTES as u32;
const ZPASS_DONE: u32 = 0x115;
const BOTTOM_OF_PIPE: u32 = 0x528;

fn streams() -> [Stream; 6] {
    Board::ALL.map(|board| Stream::new(board.chip))
}

#[test]
fn copies_fences_and_timestamps_reach_their_buffers() {
    for mut stream in streams() {
        stream.packet(MemWrite, &[8, 0, 11, 22], &[0]).packet(CpDma, &[8, 1 << 31, 4, 0, 8], &[0, 1]);
        stream.packet(EventWriteEop, &[BOTTOM_OF_PIPE, 12, 1 << 29, 33, 44], &[1]);
        stream.packet(WaitRegMem, &[0x13, 12, 0, 33, !0, 10], &[1]);
        for place in [0, 8] {
            stream.packet(EventWriteEop, &[BOTTOM_OF_PIPE, place, 3 << 29, 0, 0], &[2]);
        }
        stream.submit().unwrap();
        assert_eq!(stream.dwords(1, 5), [0, 11, 22, 33, 0]);
        let times = stream.dwords(2, 4);
        assert!(0 < times[0] && times[0] <= times[2], "{times:?}");
    }
}

#[test]
fn a_query_decides_whether_predicated_packets_run() {
    for (draws_if_visible, passed, runs) in [(true, 0, false), (true, 5, true), (false, 0, true), (false, 5, false)] {
        for mut stream in streams() {
            stream.packet(EventWrite, &[ZPASS_DONE, 0, 0], &[0]).packet(EventWrite, &[ZPASS_DONE, 8, 0], &[0]);
            stream.packet(MemWrite, &[8, 1 << 18, passed, 0], &[0]);
            stream.packet(SetPredication, &[0, 1 << 16 | u32::from(draws_if_visible) << 8], &[0]);
            let header = stream.words.len();
            stream.packet(MemWrite, &[0, 0, 1, 0], &[1]).words[header] |= 1;
            stream.submit().unwrap();
            assert_eq!(stream.dwords(1, 1), [runs.into()]);
        }
    }
}

#[test]
fn what_is_wrong_with_a_stream_is_named() {
    for stream in streams() {
        let with_words = |words: &[u32]| Stream { words: words.to_vec(), ..stream.clone() };
        with_words(&[1 << 31, 0xc000_7f00, 0]).is_refused(&["dword 1", "packet 0x7f is unknown"]);
        with_words(&[CpDma.header(5), 0]).is_refused(&["CP_DMA runs past the end"]);
        with_words(&[0x1234, 0]).is_refused(&["type 0"]);
        stream.clone().packet(SetContextReg, &[0x400, 0], &[]).is_refused(&["SET_CONTEXT_REG cannot set"]);
        stream.clone().set(SQ_PGM_START_PS, &[0], &[]).is_refused(&["SQ_PGM_START_PS has no relocation"]);
        stream.clone().set(SQ_PGM_START_PS, &[0], &[3]).is_refused(&["SQ_PGM_START_PS has no relocation"]);
        stream.clone().packet(CpDma, &[0, 0, END - 4, 0, 8], &[0, 1]).is_refused(&["CP_DMA", "outside its buffer"]);
        stream.clone().packet(WaitRegMem, &[0x13, 0, 0, 1, !0, 10], &[0]).is_refused(&["WAIT_REG_MEM", "would hang"]);
        stream.clone().packet(SetPredication, &[0, 1 << 16], &[0]).is_refused(&["SET_PREDICATION", "would hang"]);

        let mut draw = stream.clone();
        draw.packet(NumInstances, &[1], &[]);
        draw.clone()
            .packet(DrawIndexAuto, &[3, 2], &[])
            .is_refused(&["DRAW_INDEX_AUTO at dword 2: VGT_", "was not set"]);
        let bit = |field: Field| field.with(stream.chip.generation(), 1);
        draw.set(DB_Z_INFO, &[bit(DB_Z_INFO::FORMAT) | bit(DB_Z_INFO::TILE_SURFACE_ENABLE)], &[]);
        draw.set(DB_RENDER_OVERRIDE, &[0], &[]);
        draw.set(DB_DEPTH_CONTROL, &[bit(DB_DEPTH_CONTROL::Z_ENABLE)], &[]);
        draw.set(SX_ALPHA_TEST_CONTROL, &[bit(SX_ALPHA_TEST_CONTROL::ALPHA_TEST_ENABLE)], &[]);
        draw.packet(DrawIndexAuto, &[3, 2], &[]).is_refused(&["would hang", "FORCE_SHADER_Z_ORDER"]);
    }
}

#[test]
fn the_dma_ring_fills_copies_and_tiles() {
    let mut stream = Stream::new(Chip::Barts);
    stream.words = vec![0xd000_0002, 4, 7, 0, 0x3400_0003, 1, 4, 0, 0, 0xf000_0000];
    stream.submit_to(Ring::Dma, &[0, 0, 1]).unwrap();
    assert_eq!((stream.dwords(0, 4), stream.dwords(1, 2)), (vec![0, 7, 7, 0], vec![0x700, 0]));
    assert!(stream.submit_to(Ring::Dma, &[0, 0]).unwrap_err().starts_with("DMA_COPY_BYTES at dword 4"));

    // 16x8 dwords into 1D tiles, in which a row of four is followed by the four beneath it, and back.
    let tiled = |untile: u32| [0x3080_0080, 0, untile << 31 | 2 << 27 | 2 << 24, 1 | 7 << 16, 1, 0, 0, 0, 0];
    stream.words = [tiled(0), tiled(1)].concat();
    stream.buffers[0] = (0..128u32).flat_map(u32::to_le_bytes).collect();
    stream.submit_to(Ring::Dma, &[0, 1, 1, 2]).unwrap();
    assert_eq!(stream.dwords(1, 10), [0, 1, 2, 3, 16, 17, 18, 19, 4, 5]);
    assert_eq!(stream.dwords(2, 128), stream.dwords(0, 128));
}

#[test]
fn a_saved_stream_lists_its_registers_and_fields() {
    let mut stream = Stream::new(Chip::Rv770);
    stream.set(DB_DEPTH_CONTROL, &[0x32], &[]).packet(NumInstances, &[1], &[]).words.push(0);
    let saved = SavedStream { chip: stream.chip, ring: Ring::Graphics, words: stream.words, shaders: Vec::new() };
    let bytes = saved.to_bytes();
    assert_eq!(SavedStream::from_bytes(&bytes).as_ref(), Some(&saved));
    assert!((0..bytes.len()).all(|length| SavedStream::from_bytes(&bytes[..length]).is_none()));
    let listing = "; rv770, Graphics ring, 6 dwords
    0 SET_CONTEXT_REG
        DB_DEPTH_CONTROL = 0x00000032 Z_ENABLE=1 ZFUNC=3
    3 NUM_INSTANCES 0x1
; at dword 5: 0x00000000 starts a packet of type 0, and only 2 and 3 are known
";
    assert_eq!(saved.to_string(), listing);
}
