//! Arithmetic and conversions, component by component.

use tepui_builtins::{Rounding, Scalar};
use tepui_ir::{Alu, Type, Val, Vals};
use tepui_syntax::Punct;

use super::Lowerer;
use crate::types::{Kind, with_sign};

/// `>` and `>=` are `<` and `<=`, with their operands exchanged.
fn operation(op: Punct, scalar: Scalar) -> Alu {
    let [signed, unsigned, float] = match op {
        Punct::Plus => [Alu::IAdd, Alu::IAdd, Alu::FAdd],
        Punct::Minus => [Alu::ISub, Alu::ISub, Alu::FSub],
        Punct::Star => [Alu::IMul, Alu::IMul, Alu::FMul],
        Punct::Slash => [Alu::SDiv, Alu::UDiv, Alu::FDiv],
        Punct::Percent => [Alu::SRem, Alu::URem, Alu::SRem],
        Punct::Shl => [Alu::Shl; 3],
        Punct::Shr => [Alu::SShr, Alu::UShr, Alu::SShr],
        Punct::And => [Alu::And; 3],
        Punct::Or => [Alu::Or; 3],
        Punct::Xor => [Alu::Xor; 3],
        Punct::Equal => [Alu::IEq, Alu::IEq, Alu::FEq],
        Punct::NotEqual => [Alu::INe, Alu::INe, Alu::FNe],
        Punct::Less | Punct::Greater => [Alu::SLt, Alu::ULt, Alu::FLt],
        Punct::LessEqual | Punct::GreaterEqual => [Alu::SLe, Alu::ULe, Alu::FLe],
        _ => unreachable!("`{}` is not a binary operator", op.text()),
    };
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_unsigned() => unsigned,
        _ => signed,
    }
}

fn integer(bits: u32) -> Type {
    Type::int(bits / 8)
}

impl<'b> Lowerer<'_, 'b> {
    /// `number` if a `bool` holds, and otherwise zero.
    pub(super) fn number_of(&self, truth: Val<'b>, ty: Type, number: i32) -> Val<'b> {
        truth.select(self.b.constant(ty, ty.number(number.into())), 0)
    }

    #[inline(never)]
    pub(super) fn binary(&self, op: Punct, left: &[Val<'b>], right: &[Val<'b>], from: Kind, to: Kind) -> Vals<'b> {
        let scalar = self.tree.types.component(from);
        let (left, right) =
            if matches!(op, Punct::Greater | Punct::GreaterEqual) { (right, left) } else { (left, right) };
        let results = left.iter().zip(right).map(|(&a, &b)| a.apply(operation(op, scalar), b));
        if op.gives_truth() && to != Kind::Bool {
            return results.map(|truth| self.number_of(truth, with_sign(scalar, true).ty(), -1)).collect();
        }
        results.collect()
    }

    pub(super) fn convert(&self, values: &[Val<'b>], from: Kind, to: Kind, rounding: Option<Rounding>) -> Vals<'b> {
        let (source, target) = (self.tree.types.component(from), self.tree.types.component(to));
        let one = |&value: &Val<'b>| match (from, to) {
            (Kind::Bool, _) => self.number_of(value, target.ty(), 1),
            (_, Kind::Bool) => value.differs(0),
            _ if source.ty() == target.ty() => value,
            _ => tepui_builtins::convert(value, source, target, rounding, false),
        };
        match values {
            [scalar] => Vals::from_elem(one(scalar), to.width().into()),
            _ => values.iter().map(one).collect(),
        }
    }

    /// The first component is the least significant, and a vector of three has a zero for its fourth.
    pub(super) fn reinterpret(&self, values: &[Val<'b>], to: Kind) -> Vals<'b> {
        let (from, into) = (values[0].ty().bits(), self.tree.types.component(to).ty());
        let part = |index: u32| values.get(index as usize).copied().unwrap_or_else(|| values[0].like(0));
        let resized = |value: Val<'b>| value.convert(Alu::UResize, integer(into.bits()));
        let component = |lane: u32| match into.bits() {
            bits if bits == from => part(lane),
            bits if bits < from => resized(part(lane * bits / from).bitcast(integer(from)) >> (lane * bits % from)),
            bits => {
                let piece = |index| resized(part(lane * bits / from + index).bitcast(integer(from)));
                (1..bits / from).fold(piece(0), |sum, index| sum | piece(index) << (index * from))
            }
        };
        (0..to.width()).map(|lane| component(lane.into()).bitcast(into)).collect()
    }
}
