//! Where a mipmap level lies, and loads from it.

use std::mem::offset_of;

use tepui_ir::{Access, Op, ROW_LANES, Type, Val, Vals};
use tepui_pipe::TextureKind;

use super::Sampler;
use crate::abi::{LevelData, TextureData};
use crate::codegen::block::pixel_access;
use crate::codegen::record::Record;

/// Each lane may have its own.
pub struct Level<'b> {
    base: Val<'b>,
    offset: Val<'b>,
    pub pitch: Val<'b>,
    pub size: [Val<'b>; 3],
    layer_stride: Val<'b>,
}

/// Where a picture is drawn upright and not shrunk, each row of lanes finds its texels among the four
/// that start at its first lane's. One load and a permute then replace a gather.
#[derive(Clone, Copy)]
pub struct Window<'b> {
    /// Not zero in a lane whose texel is elsewhere.
    pub misses: Val<'b>,
    picks: Val<'b>,
}

impl<'b> Level<'b> {
    /// The byte offset of a row.
    pub fn row(&self, y: Val<'b>, layer: Val<'b>) -> Val<'b> {
        y * self.pitch + (layer * self.layer_stride + self.offset)
    }
}

impl<'b> Sampler<'b> {
    pub(super) fn first_level(&self) -> Level<'b> {
        let level = self.level(self.b().i32(0));
        let base = level.base + level.offset.convert(tepui_ir::Alu::UResize, Type::I64);
        Level { base, offset: level.offset.like(0), ..level }
    }

    /// `number` is at most the last level's.
    pub(super) fn level(&self, number: Val<'b>) -> Level<'b> {
        let table = self.data.address(offset_of!(TextureData, levels));
        let entry = |number: Val<'b>| Record::at(table, number * size_of::<LevelData>() as i32);
        let layered = !matches!(self.key.kind, TextureKind::D2 | TextureKind::Buffer);
        let shared = |number| entry(number).i32s::<6>(0)[..if layered { 6 } else { 4 }].into();
        let words: Vals<'b> = if number.constant().is_some() {
            shared(number)
        } else {
            let first = number.read_lane(0);
            let separate = || {
                let mut words = entry(number).load(0, Type::I32, 4, 4);
                if layered {
                    words.extend(entry(number).load(16, Type::I32, 4, 2));
                }
                words
            };
            self.b().if_else(number.differs(first).any(), separate, || shared(first))
        };
        let field = |offset: usize| words.get(offset / 4).copied();
        let always = |offset| field(offset).expect("among the first four words");
        Level {
            base: self.data.address(offset_of!(TextureData, base)),
            offset: always(offset_of!(LevelData, offset)),
            pitch: always(offset_of!(LevelData, pitch)),
            size: [
                always(offset_of!(LevelData, width)),
                always(offset_of!(LevelData, height)),
                field(offset_of!(LevelData, layers)).unwrap_or(number.like(1)),
            ],
            layer_stride: field(offset_of!(LevelData, layer_stride)).unwrap_or(number.like(0)),
        }
    }

    pub(super) fn texel_bytes(&self) -> usize {
        self.key.format.info().bytes
    }

    /// The byte offset of a texel within its row.
    pub(super) fn column(&self, x: Val<'b>) -> Val<'b> {
        x * self.texel_bytes() as i32
    }

    /// At least `bytes` from each lane's offset. Textures are padded, so whole words can be read.
    pub(super) fn gather(&self, level: &Level<'b>, offset: Val<'b>, bytes: usize) -> Vals<'b> {
        self.b().load(pixel_access(bytes.max(4)).invariant(), Type::I32, level.base, offset)
    }

    /// `None` if texels are too large for a row of lanes to load four at once.
    pub(super) fn window(&self, offset: Val<'b>) -> Option<Window<'b>> {
        let bytes = self.texel_bytes();
        let distance = offset - offset.permute_row(self.b().i32(0));
        let misses = distance & !((ROW_LANES as i32 - 1) * bytes as i32);
        (bytes <= 4).then(|| Window { misses, picks: distance >> bytes.ilog2() })
    }

    /// The texels `displacement` bytes after `offset`, which lies in its row as in `window`.
    pub(super) fn load_window(
        &self,
        level: &Level<'b>,
        window: Window<'b>,
        offset: Val<'b>,
        displacement: usize,
    ) -> Vals<'b> {
        let mut address = vec![level.base];
        address.extend((0..self.lanes).step_by(ROW_LANES).map(|lane| offset.read_lane(lane)));
        let access = Access::host(self.texel_bytes() as u8, 1).invariant().at(displacement);
        [self.b().inst(Op::LoadRows(access), &address, &[Type::I32])[0].permute_row(window.picks)].into_iter().collect()
    }

    /// One texel for each lane, with anything above a narrow one.
    pub(super) fn load_texels(&self, level: &Level<'b>, offset: Val<'b>) -> Vals<'b> {
        let gather = || self.gather(level, offset, self.texel_bytes());
        let Some(window) = self.window(offset) else { return gather() };
        self.b().if_else(window.misses.differs(0).any(), gather, || self.load_window(level, window, offset, 0))
    }

    /// Each lane's texel, and the one after it in memory.
    pub(super) fn load_pairs(&self, level: &Level<'b>, offset: Val<'b>) -> [Vals<'b>; 2] {
        let bytes = self.texel_bytes();
        if bytes > 8 {
            return [offset, offset + bytes as i32].map(|offset| self.gather(level, offset, bytes));
        }
        let words = self.gather(level, offset, 2 * bytes);
        if bytes < 4 {
            return [words[0], words[0] >> (8 * bytes as i32)].map(|word| [word].into_iter().collect());
        }
        let (left, right) = words.split_at(bytes / 4);
        [left.into(), right.into()]
    }
}
