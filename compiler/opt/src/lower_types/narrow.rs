//! Integers of 8 and 16 bits, in `i32`s.

use tepui_ir::{Alu, Type, Val, Vals};

#[derive(Clone, Copy)]
pub(super) struct Narrow<'b> {
    pub ty: Type,
    /// With anything above its own bits, which spares a chain of sums a mask after each.
    pub loose: Val<'b>,
    pub unsigned: Val<'b>,
}

impl<'b> Narrow<'b> {
    /// From a word that is zero-extended already.
    pub fn exact(ty: Type, word: Val<'b>) -> Self {
        Self { ty, loose: word, unsigned: word }
    }

    pub fn truncated(ty: Type, word: Val<'b>) -> Self {
        Self { ty, loose: word, unsigned: word & ty.mask() as u32 }
    }

    pub fn extended(self, signed: bool) -> Val<'b> {
        let unused = 32 - self.ty.bits();
        if signed { (self.loose << unused).apply(Alu::SShr, unused) } else { self.unsigned }
    }

    pub fn compare(self, op: Alu, other: Self) -> Val<'b> {
        let signed = matches!(op, Alu::SLt | Alu::SLe);
        self.extended(signed).apply(op, other.extended(signed))
    }

    /// Any operation from integers of one type to another of that type.
    pub fn apply(op: Alu, args: &[Self]) -> Self {
        use Alu::*;
        let (a, b) = (args[0], args[args.len() - 1]);
        let (ty, bits) = (a.ty, a.ty.bits());
        let on = |word: fn(Self) -> Val<'b>| {
            a.loose.builder().alu(op, &args.iter().copied().map(word).collect::<Vals<'b>>())
        };
        let count = || b.loose & (bits - 1);
        match op {
            And | Or | Xor if a.is_exact() && b.is_exact() => Self::exact(ty, on(|arg| arg.unsigned)),
            IAdd | ISub | IMul | INeg | And | Or | Xor | Not => Self::truncated(ty, on(|arg| arg.loose)),
            UMin | UMax | URem | CountOnes => Self::exact(ty, on(|arg| arg.unsigned)),
            UDiv => Self::truncated(ty, on(|arg| arg.unsigned)),
            SDiv | SRem | IAbs | SMin | SMax => Self::truncated(ty, on(|arg| arg.extended(true))),
            UMulHigh => Self::exact(ty, (a.unsigned * b.unsigned) >> bits),
            SMulHigh => Self::truncated(ty, (a.extended(true) * b.extended(true)) >> bits),
            Shl => Self::truncated(ty, a.loose << count()),
            UShr => Self::exact(ty, a.unsigned >> count()),
            SShr => Self::truncated(ty, a.extended(true).apply(SShr, count())),
            RotateLeft => Self::truncated(ty, a.loose << count() | a.unsigned >> (bits as i32 - count())),
            LeadingZeros => Self::exact(ty, on(|arg| arg.unsigned) - (32 - bits)),
            _ => unreachable!("{op} does not keep an integer's type"),
        }
    }

    pub fn is_exact(self) -> bool {
        self.loose.value == self.unsigned.value
    }
}
