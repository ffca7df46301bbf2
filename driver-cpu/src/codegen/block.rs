//! One block of pixels in an image, a pixel for each lane.

use std::mem::offset_of;

use tepui_ir::{Access, Builder, Op, ROW_LANES, Type, Val, Vals};
use tepui_pipe::Format;

use super::lane_index;
use super::record::Record;
use crate::abi::TargetData;

/// Each lane's x and y within its block.
pub fn lane_position(b: &Builder) -> [Val<'_>; 2] {
    let lane = lane_index(b);
    [lane & (ROW_LANES as i32 - 1), lane >> ROW_LANES.ilog2()]
}

/// A pixel as one narrow word, or as whole words.
pub fn pixel_access(bytes: usize) -> Access {
    Access::host(bytes.min(4) as u8, bytes.div_ceil(4) as u8)
}

/// How a vector's lanes lie in an image.
#[derive(Clone, Copy)]
pub enum Shape {
    /// With a row of pixels for each row of lanes.
    Block { lanes: usize },
    /// All in one row of pixels.
    Row,
}

#[derive(Clone, Copy)]
pub struct BlockPlace<'b> {
    pub x: Val<'b>,
    pub y: Val<'b>,
    pub shape: Shape,
}

impl<'b> BlockPlace<'b> {
    pub fn in_target(self, target: Record<'b>, format: Format, sample: usize) -> Pixels<'b> {
        let plane = target.i32(offset_of!(TargetData, sample_stride)) * sample as i32;
        let (base, pitch) = (target.address(offset_of!(TargetData, base)), target.i32(offset_of!(TargetData, pitch)));
        self.in_image(base, plane, pitch, format.info().bytes)
    }

    /// `start` is the byte offset of the image's first pixel.
    pub fn in_image(self, base: Val<'b>, start: Val<'b>, pitch: Val<'b>, bytes: usize) -> Pixels<'b> {
        let first = self.y * pitch + self.x * bytes as i32 + start;
        let access = pixel_access(bytes);
        let Shape::Block { lanes } = self.shape else {
            let address = [base, first + lane_index(base.builder()) * bytes as i32].into_iter().collect();
            return Pixels { address, load: Op::Load(access), store: Op::Store(access), words: access.count };
        };
        let rows = std::iter::successors(Some(first), |&row| Some(row + pitch)).take(lanes / ROW_LANES);
        let address = [base].into_iter().chain(rows).collect();
        Pixels { address, load: Op::LoadRows(access), store: Op::StoreRows(access), words: access.count }
    }
}

pub struct Pixels<'b> {
    address: Vals<'b>,
    load: Op,
    store: Op,
    words: u8,
}

impl<'b> Pixels<'b> {
    pub fn load(&self) -> Vals<'b> {
        let types = &[Type::I32; 4][..self.words.into()];
        self.address[0].builder().inst(self.load, &self.address, types)
    }

    pub fn store(&self, words: &[Val<'b>]) {
        self.address[0].builder().inst(self.store, &[&self.address[..], words].concat(), &[]);
    }

    /// Asks for the cache line that is `bytes` after the first lane's pixel.
    pub fn prefetch(&self, bytes: usize) {
        self.address[0].builder().inst(Op::Prefetch, &[self.address[0], self.address[1] + bytes as i32], &[]);
    }

    /// Stores `new` in the lanes that are `chosen`, and `old` in the others.
    pub fn merge(&self, chosen: Val<'b>, new: &[Val<'b>], old: &[Val<'b>]) {
        self.store(&new.iter().zip(old).map(|(&new, &old)| chosen.select(new, old)).collect::<Vals<'b>>());
    }
}
