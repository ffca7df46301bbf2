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
    /// The type of all the accesses, if they are aligned to it.
    common: Option<Type>,
    /// Of the largest element that no access straddles.
    bytes: u32,
}

/// The offsets are `i32`s, and in range in the lanes that are active.
pub fn make_variables(module: &mut Module, objects: &Objects) {
    let (function, mut uses) = (module.main(), SecondaryMap::<Object, Option<Uses>>::new());
    let alignment = std::cell::LazyCell::new(|| alignments(function));
    function.body.for_each_inst(|inst| {
        let inst = &function.insts[inst];
        if let Op::Memory(MemoryOp { action, object: Some(object), .. }) = inst.op
            && matches!(objects[object].storage, Storage::Private)
        {
            let (ty, _) = moved_by(function, action, inst);
            let known = uses[object].get_or_insert(Uses { common: Some(ty), bytes: 4 });
            let shortfall = Some(alignment(inst.args[0])).filter(|&alignment| alignment < ty.bytes());
            known.common = known.common.filter(|&common| common == ty && shortfall.is_none());
            known.bytes = known.bytes.min(shortfall.unwrap_or(4));
        }
    });
    drop(alignment);
    let mut arrays = SecondaryMap::new();
    for (object, uses) in uses.iter().filter_map(|(object, uses)| Some((object, (*uses)?))) {
        let ty = uses.common.unwrap_or(Type::int(uses.bytes));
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
                array.write(args[0], atomic_update(op, old, operands));
                [old][..].into()
            }
        })
    });
}

/// What an atomic operation leaves in memory.
pub fn atomic_update<'b>(op: Atomic, old: Val<'b>, operands: &[Val<'b>]) -> Val<'b> {
    match op {
        Atomic::CompareExchange => old.equals(operands[1]).select(operands[0], old),
        _ => op.alu().map_or(operands[0], |op| old.apply(op, operands[0])),
    }
}

/// The largest power of two, up to 8, that divides a value for certain.
pub fn alignments(function: &Function) -> impl Fn(Value) -> u32 {
    let zeros = |known: &SecondaryMap<Value, Option<u32>>, value| {
        function.constant_of(value).map(u64::trailing_zeros).or(known[value]).unwrap_or(u32::MAX).min(3)
    };
    let (mut known, flows) = (SecondaryMap::new(), function.flows());
    function.params.iter().for_each(|&param| known[param] = Some(0));
    function.settle(&flows, |value| {
        let of = |value| zeros(&known, value);
        let found = match function.inst_of(value).map(|inst| (inst.op, &inst.args[..])) {
            None => flows[value].iter().map(|&arg| of(arg)).min().unwrap_or(0),
            Some((Op::Alu(Alu::IAdd | Alu::ISub | Alu::Or | Alu::Xor | Alu::Select), &[.., a, b])) => of(a).min(of(b)),
            Some((Op::Alu(Alu::IMul), &[a, b])) => of(a) + of(b),
            Some((Op::Alu(Alu::And), &[a, b])) => of(a).max(of(b)),
            Some((Op::Alu(Alu::Shl), &[a, b])) => {
                of(a) + function.constant_of(b).map_or(0, |count| count as u32 % function.ty(a).bits())
            }
            Some((Op::Alu(Alu::UResize | Alu::SResize | Alu::INeg), &[a])) => of(a),
            _ => 0,
        };
        known[value].replace(found.min(3)) != Some(found.min(3))
    });
    move |value| 1 << zeros(&known, value)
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
