//! From an element's coordinates to its bytes.
//!
//! A tile has 8x8 elements. 1D tiling lays tiles out by rows. 2D tiling deals them out to the memory's pipes and banks,
//! so that a macro tile touches each equally, and the address then takes the pipe and the bank above its lowest bits.

use tepui_r600::Generation;
use tepui_r600::registers::array_mode;

use super::Place;
use crate::card::{Board, Fault};

/// The order of the elements and samples within a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// In short rows, for the display. Each sample has a plane.
    Display,
    /// Along a Z curve. Each sample has a plane.
    NonDisplay,
    /// Along a Z curve, with a pixel's samples together.
    Depth,
}

/// The fields that shape a macro tile from Evergreen on, as registers hold them. Earlier chips ignore them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Banking {
    pub banks: u32,
    pub width: u32,
    pub height: u32,
    pub aspect: u32,
    pub split: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Tiling {
    Linear { aligned: bool },
    Micro,
    Macro(MacroTile),
}

/// All are logarithms.
#[derive(Clone, Copy, Debug)]
pub struct MacroTile {
    group_bytes: u32,
    pipes: u32,
    banks: u32,
    /// The most bytes of a tile that stay together.
    split: u32,
    /// In tiles, as are the rest.
    width: u32,
    height: u32,
    /// The patch that shares a pipe and a bank.
    patch: [u32; 2],
    /// How far the bank stays the same.
    bank_step: [u32; 2],
}

impl Tiling {
    pub fn new(board: &Board, mode: u32, banking: Banking) -> Result<Self, Fault> {
        match mode {
            array_mode::LINEAR_GENERAL => Ok(Self::Linear { aligned: false }),
            array_mode::LINEAR_ALIGNED => Ok(Self::Linear { aligned: true }),
            array_mode::TILED_1D => Ok(Self::Micro),
            array_mode::TILED_2D => MacroTile::new(board, banking).map(Self::Macro),
            _ => Err(Fault::not_modelled(format_args!("array mode {mode}"))),
        }
    }

    /// What a surface's pitch and height are multiples of, if a pixel with its samples takes `bytes`.
    pub fn alignment(self, board: &Board, bytes: u32) -> [u32; 2] {
        // A row of tiles fills whole groups.
        let row = (board.group_bytes / (8 * bytes)).max(8);
        match self {
            Self::Linear { aligned: false } => [1, 1],
            Self::Linear { aligned: true } => [(board.group_bytes / bytes).max(64), 1],
            Self::Micro => [row, 8],
            Self::Macro(tile) if board.generation() < Generation::Evergreen => [row << tile.banks, 8 << tile.height],
            Self::Macro(tile) => [8 << tile.width, 8 << tile.height],
        }
    }
}

impl MacroTile {
    fn new(board: &Board, fields: Banking) -> Result<Self, Fault> {
        let (group_bytes, pipes) = (board.group_bytes.ilog2(), board.pipes.ilog2());
        if board.generation() < Generation::Evergreen {
            let (banks, split) = (board.banks.ilog2(), board.row_bytes.ilog2());
            let (width, height) = (banks, pipes);
            return Ok(Self { group_bytes, pipes, banks, split, width, height, patch: [0; 2], bank_step: [0, pipes] });
        }
        let banks = fields.banks + 1;
        if fields.aspect > banks || fields.split > 6 {
            return Err(Fault::Invalid(format!("no macro tile has {fields:?}")));
        }
        Ok(Self {
            group_bytes,
            pipes,
            banks,
            split: fields.split + 6,
            width: fields.width + pipes + fields.aspect,
            height: fields.height + banks - fields.aspect,
            patch: [fields.width, fields.height],
            bank_step: [fields.width + pipes, fields.height],
        })
    }

    /// `within` counts bytes from the start of the tile, which has `1 << tile_bytes`.
    #[inline]
    fn offset(&self, surface: &Surface, at: Place, tile_bytes: u32, within: usize) -> usize {
        let (x, y) = (at.x >> 3, at.y >> 3);
        let piece_bytes = tile_bytes.min(self.split);
        let piece = within >> piece_bytes;
        let plane = ((at.slice as usize) << (tile_bytes - piece_bytes)) + piece;
        let across = (surface.pitch >> 3 >> self.width) as usize;
        let down = (surface.height >> 3 >> self.height) as usize;
        let macro_tile = (plane * down + (y >> self.height) as usize) * across + (x >> self.width) as usize;
        let [patch_width, patch_height] = self.patch;
        let in_patch = low(y, patch_height) << patch_width | low(x >> self.pipes, patch_width);
        let tile = macro_tile << (patch_width + patch_height) | in_patch as usize;
        let in_bank = tile << piece_bytes | within & ((1 << piece_bytes) - 1);

        let half = 1 << self.banks >> 1;
        let rotation = ((half - 1) * at.slice) ^ ((half + 1) * piece as u32);
        let bank = low(scatter(x >> self.bank_step[0], y >> self.bank_step[1], self.banks) ^ rotation, self.banks);
        let channel = (bank << self.pipes | scatter(y, x, self.pipes)) as usize;
        let group = in_bank >> self.group_bytes << (self.pipes + self.banks) | channel;
        group << self.group_bytes | in_bank & ((1 << self.group_bytes) - 1)
    }
}

fn low(value: u32, bits: u32) -> u32 {
    value & ((1 << bits) - 1)
}

/// The number of a pipe or a bank: one coordinate's bits against the other's in reverse.
#[inline]
fn scatter(straight: u32, reversed: u32, bits: u32) -> u32 {
    let turned = u32::from(b"\x00\x08\x04\x0c\x02\x0a\x06\x0e\x01\x09\x05\x0d\x03\x0b\x07\x0f"[reversed as usize & 15]);
    let turned = turned >> (4 - bits);
    let extra = if bits > 2 { (turned & 1) << 1 } else { 0 };
    low(straight ^ turned ^ extra, bits)
}

/// For each column and for each row of a tile, its bits in an element's number.
type Weave = [[u8; 8]; 2];

const fn weave(x_bits: [u8; 3], y_bits: [u8; 3]) -> Weave {
    let mut table = [[0; 8]; 2];
    let mut step = 0;
    while step < 24 {
        let (index, bit) = (step / 3, step % 3);
        table[0][index] |= (index as u8 >> bit & 1) << x_bits[bit];
        table[1][index] |= (index as u8 >> bit & 1) << y_bits[bit];
        step += 1;
    }
    table
}

/// For elements of 1 to 16 bytes.
static DISPLAY: [Weave; 5] = [
    weave([0, 1, 2], [4, 3, 5]),
    weave([0, 1, 2], [3, 4, 5]),
    weave([0, 1, 3], [2, 4, 5]),
    weave([0, 2, 3], [1, 4, 5]),
    weave([1, 2, 3], [0, 4, 5]),
];
static Z_CURVE: Weave = weave([0, 2, 4], [1, 3, 5]);

/// One level of an image.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    /// In elements, with the padding, as is the height.
    pub pitch: u32,
    pub height: u32,
    /// Of one sample of one element: a power of two up to 16.
    pub bytes: u32,
    pub samples: u32,
    pub order: Order,
    pub tiling: Tiling,
}

impl Surface {
    /// Refuses sizes that are not whole tiles. `name` is one of its registers.
    pub fn checked(self, name: impl std::fmt::Display) -> Result<Self, Fault> {
        let [width, height] = match self.tiling {
            Tiling::Linear { .. } if self.samples > 1 => {
                return Err(Fault::Invalid(format!("the surface of {name} has samples, but no tiles")));
            }
            Tiling::Linear { .. } => [1, 1],
            Tiling::Micro => [8, 8],
            Tiling::Macro(tile) => [8 << tile.width, 8 << tile.height],
        };
        if !self.pitch.is_multiple_of(width) || !self.height.is_multiple_of(height) {
            let size = format!("{}x{}", self.pitch, self.height);
            return Err(Fault::Invalid(format!(
                "the surface of {name} has {size}, which is not whole tiles of {width}x{height}"
            )));
        }
        Ok(self)
    }

    pub fn slice_bytes(&self) -> usize {
        self.pitch as usize * self.height as usize * (self.bytes * self.samples) as usize
    }

    /// Refuses a pixel that would land in another row or slice.
    #[inline]
    pub fn must_hold(&self, at: Place, name: &str) -> Result<(), Fault> {
        if at.x < self.pitch && at.y < self.height {
            return Ok(());
        }
        let Self { pitch, height, .. } = self;
        Err(Fault::Outside(format!("pixel ({}, {}) lies outside the {pitch}x{height} of {name}", at.x, at.y)))
    }

    #[inline]
    pub fn offset(&self, at: Place, sample: u32) -> usize {
        let size = self.bytes.trailing_zeros();
        let samples = self.samples.trailing_zeros();
        let row = at.slice as usize * self.height as usize + at.y as usize;
        let within = || {
            let weave = if self.order == Order::Display { &DISPLAY[size as usize] } else { &Z_CURVE };
            let pixel = u32::from(weave[0][at.x as usize & 7] | weave[1][at.y as usize & 7]);
            let element = if self.order == Order::Depth { pixel << samples | sample } else { sample << 6 | pixel };
            (element << size) as usize
        };
        let tile_bytes = 6 + size + samples;
        match &self.tiling {
            Tiling::Linear { .. } => (row * self.pitch as usize + at.x as usize) << size,
            Tiling::Micro => ((row >> 3) * (self.pitch as usize >> 3) + (at.x as usize >> 3)) << tile_bytes | within(),
            Tiling::Macro(tile) => tile.offset(self, at, tile_bytes, within()),
        }
    }
}
