//! Reads and writes the records of `abi.rs` from generated code.

use tepui_ir::{Access, Builder, Op, ROW_LANES, Type, Val, Vals};

use super::lane_index;

/// A record that does not change during a call. Fields are named by their `offset_of!`.
#[derive(Clone, Copy)]
pub struct Record<'b> {
    pub base: Val<'b>,
    offset: Val<'b>,
    displacement: usize,
}

impl<'b> Record<'b> {
    pub fn at(base: Val<'b>, offset: Val<'b>) -> Self {
        Self { base, offset, displacement: 0 }
    }

    pub fn new(base: Val<'b>) -> Self {
        Self::at(base, base.builder().i32(0))
    }

    /// The record that the function's next parameter points to.
    pub fn param(b: &'b Builder) -> Self {
        Self::new(b.param(Type::I64))
    }

    /// The record inside this one that starts at `field`.
    pub fn part(self, field: usize) -> Self {
        Self { displacement: self.displacement + field, ..self }
    }

    /// The record that `field` points to.
    pub fn follow(self, field: usize) -> Self {
        Self::new(self.address(field))
    }

    /// Consecutive values in one access, which pays if each lane has its own record.
    pub fn load(self, field: usize, ty: Type, bytes: usize, count: usize) -> Vals<'b> {
        let access = Access::host(bytes as u8, count as u8).invariant().at(self.displacement + field);
        self.base.builder().load(access, ty, self.base, self.offset)
    }

    pub fn address(self, field: usize) -> Val<'b> {
        self.load(field, Type::I64, 8, 1)[0]
    }

    pub fn word(self, field: usize, ty: Type) -> Val<'b> {
        self.load(field, ty, 4, 1)[0]
    }

    pub fn i32(self, field: usize) -> Val<'b> {
        self.word(field, Type::I32)
    }

    pub fn f32(self, field: usize) -> Val<'b> {
        self.word(field, Type::F32)
    }

    pub fn i32s<const N: usize>(self, field: usize) -> [Val<'b>; N] {
        std::array::from_fn(|index| self.i32(field + 4 * index))
    }

    pub fn f32s<const N: usize>(self, field: usize) -> [Val<'b>; N] {
        std::array::from_fn(|index| self.f32(field + 4 * index))
    }
}

/// The words of an array from `first` on, one for each lane.
pub fn load_lanes<'b>(array: Val<'b>, first: Val<'b>, lanes: usize) -> Val<'b> {
    let mut args = vec![array];
    args.extend((0..lanes).step_by(ROW_LANES).map(|lane| first * 4 + 4 * lane as i32));
    array.builder().inst(Op::LoadRows(Access::host(4, 1).invariant()), &args, &[Type::I32])[0]
}

/// Writes `words` at `field` of the records of an array from `first` on, one for each lane.
pub fn store_lanes<'b>(array: Val<'b>, first: Val<'b>, stride: usize, field: usize, words: &[Val<'b>]) {
    let b = array.builder();
    let offset = first * stride as i32 + lane_index(b) * stride as i32;
    for (index, four) in words.chunks(4).enumerate() {
        let four: Vals<'b> = four.iter().map(|word| word.bits()).collect();
        b.store(Access::host(4, four.len() as u8).at(field + 16 * index), array, offset, &four);
    }
}
