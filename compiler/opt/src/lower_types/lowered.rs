//! What a value becomes, and the parts in which it passes through joins and memory.

use smallvec::{SmallVec, smallvec};
use tepui_ir::Type::{F16, I8, I16, I32, I64};
use tepui_ir::{Alu, Type, Val, Vals};

use super::narrow::Narrow;
use super::pair::Pair;

#[derive(Clone, Copy)]
pub(super) enum Lowered<'b> {
    Same(Val<'b>),
    Narrow(Narrow<'b>),
    /// With the `i64` itself, if something has made it.
    Wide(Pair<'b>, Option<Val<'b>>),
}

impl<'b> Lowered<'b> {
    /// Takes apart a value of the original type.
    pub fn of(val: Val<'b>) -> Self {
        match val.ty() {
            F16 => Self::Narrow(Narrow::exact(F16, val.bitcast(I16).convert(Alu::UResize, I32))),
            ty @ (I8 | I16) => Self::Narrow(Narrow::exact(ty, val.convert(Alu::UResize, I32))),
            I64 => {
                let [low, high] = [val, val >> 32].map(|word| word.convert(Alu::UResize, I32));
                Self::Wide(Pair { low, high }, Some(val))
            }
            _ => Self::Same(val),
        }
    }

    /// The reverse of [`Self::of`].
    pub fn whole(self) -> Val<'b> {
        match self {
            Self::Same(val) | Self::Wide(_, Some(val)) => val,
            Self::Narrow(Narrow { ty: F16, loose, .. }) => loose.convert(Alu::UResize, I16).bitcast(F16),
            Self::Narrow(Narrow { ty, loose, .. }) => loose.convert(Alu::UResize, ty),
            Self::Wide(Pair { low, high }, None) => {
                low.convert(Alu::UResize, I64) | high.convert(Alu::UResize, I64) << 32
            }
        }
    }

    pub fn ty(self) -> Type {
        match self {
            Self::Same(val) => val.ty(),
            Self::Narrow(narrow) => narrow.ty,
            Self::Wide(..) => I64,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Layout {
    Whole(Type),
    /// Zero-extended.
    Widened(Type),
    /// The low word, and then the high.
    Words,
}

impl Layout {
    /// `whole` keeps an `i64` in one piece.
    pub fn new(ty: Type, whole: bool) -> Self {
        match ty {
            I8 | I16 | F16 => Self::Widened(ty),
            I64 if !whole => Self::Words,
            _ => Self::Whole(ty),
        }
    }

    pub fn split(ty: Type) -> Self {
        Self::new(ty, false)
    }

    pub fn types(self) -> SmallVec<[Type; 2]> {
        match self {
            Self::Whole(ty) => smallvec![ty],
            Self::Widened(_) => smallvec![I32],
            Self::Words => smallvec![I32, I32],
        }
    }

    pub fn parts(self, value: Lowered<'_>) -> Vals<'_> {
        match (self, value) {
            (Self::Words, Lowered::Wide(pair, _)) => smallvec![pair.low, pair.high],
            (_, Lowered::Narrow(narrow)) => smallvec![narrow.unsigned],
            _ => smallvec![value.whole()],
        }
    }

    /// The reverse of [`Self::parts`].
    pub fn assemble<'b>(self, parts: &mut impl Iterator<Item = Val<'b>>) -> Lowered<'b> {
        let mut next = || parts.next().expect("there is a part for each type");
        match self {
            Self::Whole(_) => Lowered::of(next()),
            Self::Widened(ty) => Lowered::Narrow(Narrow::exact(ty, next())),
            Self::Words => Lowered::Wide(Pair { low: next(), high: next() }, None),
        }
    }
}
