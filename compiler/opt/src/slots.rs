//! Texture lookups in an array of samplers, for a GPU whose instructions name one texture.
//!
//! ```text
//! texture (4 + umin (i, 1), ..)    =>    select (4 + umin (i, 1) == 5, texture (5, ..), texture (4, ..))
//! ```

use tepui_ir::{Alu, Op, Type, Val, Vals};

/// The most that a program has.
pub const TEXTURE_SLOTS: usize = 64;

/// Builds a lookup for each number that `slot` can be, and picks one's results. All are made, because one inside a
/// branch would lose its derivatives.
pub fn for_each_slot<'b>(slot: Val<'b>, mut look_up: impl FnMut(u32) -> Vals<'b>) -> Vals<'b> {
    let mut slots = members(numbers(slot));
    let first = look_up(slots.next().unwrap_or(0));
    slots.fold(first, |others, each| {
        look_up(each).into_iter().zip(others).map(|(own, other)| slot.equals(each).select(own, other)).collect()
    })
}

fn members(set: u64) -> impl Iterator<Item = u32> + Clone {
    (0..u64::BITS).filter(move |number| set >> number & 1 != 0)
}

fn only(number: u64) -> u64 {
    if number < TEXTURE_SLOTS as u64 { 1 << number } else { 0 }
}

/// A bit for each. The front end clamps every index, and the slots between an array's may hold other kinds of texture.
fn numbers(slot: Val<'_>) -> u64 {
    let b = slot.builder();
    let inst = b.raw().function.inst_of(slot.value).cloned();
    match inst.as_ref().map(|inst| (inst.op, &inst.args[..])) {
        Some((Op::Alu(Alu::Select), &[_, x, y])) => numbers(b.val(x)) | numbers(b.val(y)),
        Some((Op::Alu(op @ (Alu::IAdd | Alu::IMul | Alu::Shl | Alu::UMin)), &[x, y])) => {
            let (xs, ys) = (if op == Alu::UMin { u64::MAX } else { numbers(b.val(x)) }, members(numbers(b.val(y))));
            let pairs = members(xs).flat_map(|x| ys.clone().map(move |y| [x.into(), y.into(), 0]));
            pairs.fold(0, |set, pair| set | only(op.evaluate(Type::I32, Type::I32, pair)))
        }
        _ => slot.constant().map_or(u64::MAX, only),
    }
}
