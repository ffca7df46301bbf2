//! Selection between values and among components.

use tepui_ir::{Type, Val, Vals};

use crate::Scalar;
use crate::bits::{Float, pick};
use crate::integer::Signedness;

/// Whether the top bit is set once all components are combined.
pub fn top_bit<'b>(components: &[Val<'b>], combine: impl Fn(Val<'b>, Val<'b>) -> Val<'b>) -> Val<'b> {
    components.iter().copied().reduce(combine).expect("a vector has components").lt(0)
}

/// A scalar condition is tested against zero, and a vector by its top bits.
pub fn select<'b>(unset: &[Val<'b>], set: &[Val<'b>], conditions: &[Val<'b>]) -> Vals<'b> {
    let holds = |condition: Val<'b>| if conditions.len() == 1 { condition.differs(0) } else { condition.lt(0) };
    (0..conditions.len()).map(|i| holds(conditions[i]).select(set[i], unset[i])).collect()
}

pub fn bitselect<'b>(unset: Val<'b>, set: Val<'b>, mask: Val<'b>) -> Val<'b> {
    let ty = mask.ty();
    let [unset, set, mask] = [unset, set, mask].map(|x| if ty.is_float() { x.to_bits() } else { x });
    (unset ^ ((unset ^ set) & mask)).bitcast(ty)
}

pub fn shuffle<'b>(components: &[Val<'b>], indices: &[Val<'b>]) -> Vals<'b> {
    indices.iter().map(|&index| pick(components, Scalar::UInt.resize(index, Type::I32), 1)[0]).collect()
}
