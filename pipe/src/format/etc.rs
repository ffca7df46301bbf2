//! ETC2 and EAC blocks, from OpenGL ES 3.0, appendix C.1. A block is a big-endian 64-bit word.

use std::array::from_fn;

/// Sixteen pixels by rows: four bytes of colour, or two little-endian 16-bit channels.
pub(super) type Block = [[u8; 4]; 16];

type Rgb = [i32; 3];

const INTENSITIES: [[i32; 2]; 8] = [[2, 8], [5, 17], [9, 29], [13, 42], [18, 60], [24, 80], [33, 106], [47, 183]];
const DISTANCES: [i32; 8] = [3, 6, 11, 16, 23, 32, 41, 64];

/// The upper half of each EAC modifier table. The lower half is its one's complement.
const EAC_MODIFIERS: [[i32; 4]; 16] = [
    [2, 5, 8, 14],
    [2, 6, 9, 12],
    [1, 4, 7, 12],
    [1, 3, 5, 12],
    [2, 5, 7, 11],
    [2, 6, 8, 10],
    [3, 6, 7, 10],
    [2, 4, 7, 10],
    [1, 5, 7, 9],
    [1, 4, 7, 9],
    [1, 3, 7, 9],
    [1, 4, 6, 9],
    [2, 3, 6, 9],
    [0, 1, 2, 9],
    [3, 5, 7, 8],
    [2, 4, 6, 8],
];

/// The concatenation of some runs of bits, each given by its highest and lowest position.
fn field(word: u64, runs: &[(usize, usize)]) -> i32 {
    runs.iter().fold(0, |value, &(high, low)| {
        let width = high - low + 1;
        (value << width) | ((word >> low) as i32 & ((1 << width) - 1))
    })
}

fn widen(value: i32, bits: u32) -> i32 {
    (value << (8 - bits)) | (value >> (2 * bits - 8))
}

fn opaque(color: Rgb, offset: i32) -> [u8; 4] {
    let [red, green, blue] = color.map(|value| (value + offset).clamp(0, 255) as u8);
    [red, green, blue, u8::MAX]
}

/// Indices are stored by columns.
fn stored_position(pixel: usize) -> usize {
    pixel % 4 * 4 + pixel / 4
}

/// With `punch_through`, the bit that would choose the differential mode marks an opaque block.
pub(super) fn color(word: u64, punch_through: bool) -> Block {
    let flag = field(word, &[(33, 33)]) == 1;
    let has_holes = punch_through && !flag;
    let channels = |high: usize, low: usize| -> Rgb { from_fn(|c| field(word, &[(high - 8 * c, low - 8 * c)])) };
    let (base, delta) = (channels(63, 59), channels(58, 56));
    let second: Rgb = from_fn(|c| base[c] + (delta[c] ^ 4) - 4);
    let overflowing = second.iter().position(|value| !(0..32).contains(value));
    let mut palettes = match overflowing {
        _ if !punch_through && !flag => halves(word, [channels(63, 60), channels(59, 56)], 4, false),
        None => halves(word, [base, second], 5, has_holes),
        Some(0) => [t_mode(word); 2],
        Some(1) => [h_mode(word); 2],
        Some(_) => return planar(word),
    };
    if has_holes {
        palettes.iter_mut().for_each(|palette| palette[2] = [0; 4]);
    }
    let flipped = field(word, &[(32, 32)]) == 1;
    from_fn(|pixel| {
        let half = if flipped { pixel / 8 } else { pixel % 4 / 2 };
        let at = stored_position(pixel);
        palettes[half][field(word, &[(at + 16, at + 16), (at, at)]) as usize]
    })
}

fn halves(word: u64, bases: [Rgb; 2], bits: u32, has_holes: bool) -> [[[u8; 4]; 4]; 2] {
    from_fn(|half| {
        let [small, large] = INTENSITIES[field(word, &[(39 - 3 * half, 37 - 3 * half)]) as usize];
        let small = if has_holes { 0 } else { small };
        [small, large, -small, -large].map(|offset| opaque(bases[half].map(|value| widen(value, bits)), offset))
    })
}

fn nibbles(word: u64, channels: [&[(usize, usize)]; 3]) -> Rgb {
    channels.map(|runs| widen(field(word, runs), 4))
}

fn t_mode(word: u64) -> [[u8; 4]; 4] {
    let first = nibbles(word, [&[(60, 59), (57, 56)], &[(55, 52)], &[(51, 48)]]);
    let second = nibbles(word, [&[(47, 44)], &[(43, 40)], &[(39, 36)]]);
    let distance = DISTANCES[field(word, &[(35, 34), (32, 32)]) as usize];
    [opaque(first, 0), opaque(second, distance), opaque(second, 0), opaque(second, -distance)]
}

fn h_mode(word: u64) -> [[u8; 4]; 4] {
    let first = nibbles(word, [&[(62, 59)], &[(58, 56), (52, 52)], &[(51, 51), (49, 47)]]);
    let second = nibbles(word, [&[(46, 43)], &[(42, 39)], &[(38, 35)]]);
    let distance = DISTANCES[2 * field(word, &[(34, 34), (32, 32)]) as usize + usize::from(first >= second)];
    [opaque(first, distance), opaque(first, -distance), opaque(second, distance), opaque(second, -distance)]
}

fn planar(word: u64) -> Block {
    let corner = |runs: [&[(usize, usize)]; 3]| -> Rgb { from_fn(|c| widen(field(word, runs[c]), [6, 7, 6][c])) };
    let origin = corner([&[(62, 57)], &[(56, 56), (54, 49)], &[(48, 48), (44, 43), (41, 39)]]);
    let right = corner([&[(38, 34), (32, 32)], &[(31, 25)], &[(24, 19)]]);
    let below = corner([&[(18, 13)], &[(12, 6)], &[(5, 0)]]);
    from_fn(|pixel| {
        let (x, y) = (pixel as i32 % 4, pixel as i32 / 4);
        opaque(from_fn(|c| (x * (right[c] - origin[c]) + y * (below[c] - origin[c]) + 4 * origin[c] + 2) >> 2), 0)
    })
}

fn eac_modifier(word: u64, pixel: usize) -> i32 {
    let low = 45 - 3 * stored_position(pixel);
    let index = field(word, &[(low + 2, low)]) as usize;
    let modifier = EAC_MODIFIERS[field(word, &[(51, 48)]) as usize][index % 4];
    if index < 4 { !modifier } else { modifier }
}

pub(super) fn color_with_alpha(color_word: u64, alpha_word: u64) -> Block {
    let (base, multiplier) = (field(alpha_word, &[(63, 56)]), field(alpha_word, &[(55, 52)]));
    let mut pixels = color(color_word, false);
    for (index, pixel) in pixels.iter_mut().enumerate() {
        pixel[3] = (base + multiplier * eac_modifier(alpha_word, index)).clamp(0, 255) as u8;
    }
    pixels
}

/// One word for each channel. The 11 bits are widened to 16.
pub(super) fn red_green(words: &[u64], signed: bool) -> Block {
    let mut pixels = Block::default();
    for (channel, &word) in words.iter().enumerate() {
        let base = field(word, &[(63, 56)]);
        let multiplier = (8 * field(word, &[(55, 52)])).max(1);
        for (index, pixel) in pixels.iter_mut().enumerate() {
            let offset = multiplier * eac_modifier(word, index);
            let value = if signed {
                let value = (8 * i32::from(base as i8).max(-127) + offset).clamp(-1023, 1023);
                value.signum() * ((value.abs() << 5) | (value.abs() >> 5))
            } else {
                let value = (8 * base + 4 + offset).clamp(0, 2047);
                (value << 5) | (value >> 6)
            };
            pixel.as_chunks_mut().0[channel] = (value as u16).to_le_bytes();
        }
    }
    pixels
}
