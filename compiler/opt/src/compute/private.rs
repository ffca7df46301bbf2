//! Turns each private object that is left into one variable.
//!
//! Its elements have the type of the accesses, if they agree. Otherwise they are words, or smaller where
//! some access might straddle two.

use cranelift_entity::SecondaryMap;
use tepui_ir::{
    Action, Alu, Atomic, Function, MemoryOp, Module, Object, Op, Storage, Type, Val, Vals, Value, Variable,
};

use super::{Objects, moved, moved_by};
use crate::edit::rewrite;

#[derive(Clone, Copy)]
struct Uses {
    common: Option<Type>,
    least_bytes: u32,
    aligned: bool,
}

/// The offsets are `i32`s, and in range in the lanes that are active.
pub fn make_variables(module: &mut Module, objects: &Objects) {
    let (function, mut uses) = (module.main(), SecondaryMap::<Object, Option<Uses>>::new());
    function.body.for_each_inst(|inst| {
        let inst = &function.insts[inst];
        if let Op::Memory(MemoryOp { action, object: Some(object), .. }) = inst.op
            && matches!(objects[object].storage, Storage::Private)
        {
            let (ty, _) = moved_by(function, action, inst);
            let known = uses[object].get_or_insert(Uses { common: Some(ty), least_bytes: 4, aligned: true });
            known.common = known.common.filter(|&common| common == ty);
            known.least_bytes = known.least_bytes.min(ty.bytes());
            known.aligned &= low_zeros(function, inst.args[0], 6) >= ty.bytes().min(4).ilog2();
        }
    });
    let mut arrays = SecondaryMap::new();
    for (object, uses) in uses.iter().filter_map(|(object, uses)| Some((object, (*uses)?))) {
        let ty = uses.common.unwrap_or(Type::int(if uses.aligned { 4 } else { uses.least_bytes }));
        let len = objects[object].size.div_ceil(ty.bytes()).max(1);
        arrays[object] = Some(Array { variable: module.variables.push(tepui_ir::VariableData { ty, len }), ty, len });
    }
    if arrays.is_empty() {
        return;
    }
    rewrite(module, |_, op, args, types| {
        let Op::Memory(MemoryOp { action, object: Some(object), .. }) = op else { return None };
        let (array, operands) = (arrays[object]?, &args[1..]);
        let (ty, count) = moved(action, args, types);
        let offsets = (0..count).map(|index| args[0] + index * ty.bytes());
        Some(match action {
            Action::Read => offsets.map(|offset| array.read(offset, ty)).collect(),
            Action::Write => {
                offsets.zip(operands).for_each(|(offset, &value)| array.write(offset, value));
                Vals::new()
            }
            Action::Atomic(op) => {
                let old = array.read(args[0], ty);
                let new = match op {
                    Atomic::CompareExchange => old.equals(operands[1]).select(operands[0], old),
                    _ => op.alu().map_or(operands[0], |op| old.apply(op, operands[0])),
                };
                array.write(args[0], new);
                [old][..].into()
            }
        })
    });
}

/// How many of a value's low bits are zero for certain.
fn low_zeros(function: &Function, value: Value, depth: usize) -> u32 {
    let of = |value| low_zeros(function, value, depth - 1);
    match function.inst_of(value).filter(|_| depth > 0).map(|inst| (inst.op, &inst.args[..])) {
        Some((Op::Alu(Alu::IAdd | Alu::ISub), &[a, b])) => of(a).min(of(b)),
        Some((Op::Alu(Alu::IMul), &[a, b])) => of(a).max(of(b)),
        Some((Op::Alu(Alu::Shl), &[a, b])) => of(a).max(function.constant_of(b).unwrap_or(0) as u32 % 32),
        Some((Op::Alu(Alu::UResize | Alu::SResize), &[a])) => of(a),
        _ => function.constant_of(value).map_or(0, u64::trailing_zeros),
    }
}

#[derive(Clone, Copy)]
struct Array {
    variable: Variable,
    ty: Type,
    len: u32,
}

impl Array {
    /// Clamped, since inactive lanes read too.
    fn index<'b>(self, offset: Val<'b>, part: u32) -> Val<'b> {
        ((offset >> self.ty.bytes().ilog2()) + part).apply(Alu::UMin, self.len - 1)
    }

    /// Of a value within a larger element.
    fn shift<'b>(self, offset: Val<'b>) -> Val<'b> {
        ((offset & (self.ty.bytes() - 1)) << 3).convert(Alu::UResize, self.ty)
    }

    fn read<'b>(self, offset: Val<'b>, ty: Type) -> Val<'b> {
        let (b, bits) = (offset.builder(), Type::int(ty.bytes()));
        let get = |part| b.get(self.variable, self.index(offset, part));
        if ty.bytes() < self.ty.bytes() {
            return (get(0) >> self.shift(offset)).convert(Alu::UResize, bits).bitcast(ty);
        }
        if ty == self.ty {
            return get(0);
        }
        let place = |part| get(part).convert(Alu::UResize, bits) << (part * self.ty.bits());
        (1..ty.bytes() / self.ty.bytes()).fold(place(0), |value, part| value | place(part)).bitcast(ty)
    }

    fn write<'b>(self, offset: Val<'b>, value: Val<'b>) {
        let (b, ty) = (offset.builder(), value.ty());
        let set = |part, element| b.set(self.variable, self.index(offset, part), element);
        if ty == self.ty {
            return set(0, value);
        }
        let bits = value.bitcast(Type::int(ty.bytes()));
        if ty.bytes() < self.ty.bytes() {
            let (old, shift) = (b.get(self.variable, self.index(offset, 0)), self.shift(offset));
            let kept = old & !(b.constant(self.ty, ty.mask()) << shift);
            return set(0, kept | (bits.convert(Alu::UResize, self.ty) << shift));
        }
        for part in 0..ty.bytes() / self.ty.bytes() {
            set(part, (bits >> (part * self.ty.bits())).convert(Alu::UResize, self.ty));
        }
    }
}
