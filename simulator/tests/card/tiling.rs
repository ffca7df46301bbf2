//! Tiling, seen through the DMA ring: a surface's elements fill exactly its own bytes, and come back as they went.

use tepui_r600::Generation;
use tepui_r600::registers::array_mode::{TILED_1D, TILED_2D};
use tepui_simulator::card::{Board, Card, Record, Refusal, Ring, Submission};

const SLICES: u32 = 2;

#[derive(Clone, Copy, Debug)]
struct Shape {
    mode: u32,
    size: [u32; 2],
    /// This and the rest are logarithms.
    bytes: u32,
    bank_height: u32,
    aspect: u32,
    split: u32,
}

/// Copies a whole surface from one buffer to a new one of the same size.
fn copy(board: Board, shape: Shape, from: &[u8], untiles: bool) -> Result<Vec<u8>, Refusal> {
    let Shape { mode, size: [pitch, height], bytes, bank_height, aspect, split } = shape;
    let (tiles, dwords) = (pitch * height / 64 - 1, (pitch << bytes) * 2);
    let common = u32::from(untiles) << 31 | mode << 27 | bytes << 24;
    // Each packet copies eight rows, since its count is short.
    let packet = |band: u32| {
        let (slice, y) = (band * 8 / height, band * 8 % height);
        let mut words = vec![0x3080_0000 | dwords, 0];
        if board.generation() < Generation::Evergreen {
            words.extend([common | (height - 1) << 10 | (pitch / 8 - 1), tiles << 12 | slice, y << 17]);
        } else {
            words.extend([common | bank_height << 21 | aspect << 16, (height - 1) << 16 | (pitch / 8 - 1), tiles]);
            words.extend([slice << 18, (board.banks.ilog2() - 1) << 25 | (split - 6) << 21 | y]);
        }
        [words, vec![band * dwords * 4, 0]].concat()
    };
    let bands = SLICES * height / 8;
    let words: Vec<u32> = (0..bands).flat_map(packet).collect();
    let (mut from, mut to) = (from.to_vec(), vec![0; from.len()]);
    let relocations = &[0, 1].repeat(bands as usize);
    let submission = Submission { ring: Ring::Dma, words: &words, buffers: vec![&mut from, &mut to], relocations };
    Card::new(board).submit(submission, &mut Record::default())?;
    Ok(to)
}

fn noise(shape: Shape, random: &mut fastrand::Rng) -> Vec<u8> {
    (0..(SLICES * shape.size[0] * shape.size[1]) << shape.bytes).map(|_| random.u8(..)).collect()
}

/// A surface of a few tiles, padded as libdrm would pad it.
fn random_shape(board: Board, random: &mut fastrand::Rng) -> Shape {
    let (bytes, split, aspect) = (random.u32(0..5), random.u32(8..12), random.u32(0..3));
    let bank_height = 2u32.saturating_sub(bytes);
    let row = (board.group_bytes >> 3 >> bytes).max(8);
    let (mode, [width, height]) = match random.u32(0..4) {
        0 => (TILED_1D, [row, 8]),
        _ if board.generation() < Generation::Evergreen => (TILED_2D, [row * board.banks, 8 * board.pipes]),
        _ => (TILED_2D, [(8 * board.pipes) << aspect, (8 * board.banks) << bank_height >> aspect]),
    };
    Shape { mode, size: [width * random.u32(1..4), height * random.u32(1..4)], bytes, bank_height, aspect, split }
}

#[test]
fn every_element_has_a_place_of_its_own_inside_the_surface() {
    let mut random = fastrand::Rng::with_seed(6);
    for board in Board::ALL {
        for _ in 0..24 {
            let shape = random_shape(board, &mut random);
            let linear = noise(shape, &mut random);
            let tiled = copy(board, shape, &linear, false).unwrap();
            assert!(tiled != linear || shape.size[0] == 8, "{board:?} does not tile {shape:?}");
            assert!(copy(board, shape, &tiled, true).unwrap() == linear, "{board:?} loses elements of {shape:?}");
        }
    }
}

#[test]
fn a_pitch_of_part_of_a_macro_tile_is_refused() {
    for board in Board::ALL {
        let shape = Shape { mode: TILED_2D, size: [72, 64], bytes: 2, bank_height: 0, aspect: 0, split: 11 };
        let refusal = copy(board, shape, &noise(shape, &mut fastrand::Rng::with_seed(6)), false).unwrap_err();
        assert!(refusal.to_string().contains("72x64, which is not whole tiles"), "{refusal}");
    }
}
