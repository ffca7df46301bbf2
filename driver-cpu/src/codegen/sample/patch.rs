//! Loads a square of texels whole, where a block's lookups all lie in it. Permutes then replace the gathers.
//!
//! Neighbouring pixels read neighbouring texels, and mipmaps keep that so, however a surface is turned.

use tepui_ir::{Access, Alu, Op, ROW_LANES, Type, Val, Vals};

use super::Sampler;
use super::level::Level;
use crate::texture::PATCH_SIDE;

const SIDE: i32 = PATCH_SIDE as i32;
/// With fewer, a patch takes too many vectors.
const LANES: usize = 16;

#[derive(Clone, Copy)]
pub struct Patch<'b> {
    /// In a lane whose four texels are not all inside.
    pub misses: Val<'b>,
    /// The byte offset of its first texel, and of one row from the last.
    start: Val<'b>,
    pitch: Val<'b>,
    /// Each lane's first texel, counted row by row.
    picks: Val<'b>,
}

impl<'b> Sampler<'b> {
    /// The one around the texels at `first` and those after them. `None` where it would not pay.
    pub(super) fn patch(&self, level: &Level<'b>, first: [Val<'b>; 2], layer: Val<'b>) -> Option<Patch<'b>> {
        if self.lanes != LANES || self.texel_bytes() > 8 {
            return None;
        }
        // Opposite corners of the block have its centre between them. Whatever they are, it starts in the image.
        let origin = first.map(|index| {
            let corner = index.read_lane(0);
            (((corner + index.read_lane(LANES - 1)) >> 1) - (SIDE / 2 - 1)).min(corner).max(0)
        });
        let [x, y] = [0, 1].map(|axis| first[axis] - origin[axis]);
        let image = level.row(layer.like(0), layer);
        let (shared, pitch) = (image.read_lane(0), level.pitch.read_lane(0));
        Some(Patch {
            misses: x.like(SIDE - 1).apply(Alu::ULe, x.apply(Alu::UMax, y)) | image.differs(shared),
            start: shared + origin[1] * pitch + self.column(origin[0]),
            pitch,
            picks: y * SIDE + x,
        })
    }

    /// The words of each lane's four texels, row by row.
    pub(super) fn load_patch(&self, level: &Level<'b>, patch: Patch<'b>) -> Vals<'b> {
        let access = Access::host(self.texel_bytes().min(4) as u8, self.texel_bytes().div_ceil(4) as u8).invariant();
        let (types, half) = (&[Type::I32; 2][..access.count.into()], (ROW_LANES * self.texel_bytes()) as i32);
        let mut rows = std::iter::successors(Some(patch.start), |&row| Some(row + patch.pitch));
        let parts: [Vals<'b>; 4] = std::array::from_fn(|_| {
            let offsets = rows.by_ref().take(2).flat_map(|row| [row, row + half]);
            self.b().inst(Op::LoadRows(access), &Vals::from_iter([level.base].into_iter().chain(offsets)), types)
        });
        let mut words = Vals::new();
        for first in [patch.picks, patch.picks + SIDE] {
            let is_late = first.ge(2 * LANES as i32);
            for picks in [first, first + 1] {
                words.extend((0..types.len()).map(|word| {
                    let [early, late] = [0, 2].map(|part| parts[part][word].permute_pair(parts[part + 1][word], picks));
                    is_late.select(late, early)
                }));
            }
        }
        words
    }
}
