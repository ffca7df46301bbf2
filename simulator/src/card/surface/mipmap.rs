//! Where the levels of a texture lie. A resource gives only the first level's pitch and the second's address.

use super::{Surface, Tiling};
use crate::card::Board;

pub struct MipTree {
    /// The first level, but for its height.
    pub first: Surface,
    /// In texels. The depth of all but a volume is 1.
    pub size: [u32; 3],
    /// The texels of one element.
    pub block: [u32; 2],
    /// How many slices an array or a cube map has room for.
    pub slices: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub surface: Surface,
    pub size: [u32; 3],
    /// From the base address for the first level, and from the mipmaps' address for the others.
    pub offset: usize,
}

impl MipTree {
    /// Levels after the first are padded to powers of two, and give up 2D tiling once they are smaller than its tiles.
    pub fn levels(&self, board: &Board) -> impl Iterator<Item = Level> {
        let bytes = self.first.bytes * self.first.samples;
        let (mut tiling, mut next) = (self.first.tiling, 0);
        (0..16).map(move |level| {
            let size = self.size.map(|texels| (texels >> level).max(1));
            if level == 0 {
                let height = size[1].div_ceil(self.block[1]).next_multiple_of(tiling.alignment(board, bytes)[1]);
                return Level { surface: Surface { height, ..self.first }, size, offset: 0 };
            }
            let padded = size.map(u32::next_power_of_two);
            let [width, height] = [0, 1].map(|axis| padded[axis].div_ceil(self.block[axis]));
            let [across, down] = tiling.alignment(board, bytes);
            if matches!(tiling, Tiling::Macro(_)) && (width < across || height < down) {
                tiling = Tiling::Micro;
            }
            let [across, down] = tiling.alignment(board, bytes);
            let (pitch, height) = (width.next_multiple_of(across), height.next_multiple_of(down));
            let surface = Surface { pitch, height, tiling, ..self.first };
            let offset = next;
            next += surface.slice_bytes() * (padded[2] * self.slices) as usize;
            Level { surface, size, offset }
        })
    }
}
