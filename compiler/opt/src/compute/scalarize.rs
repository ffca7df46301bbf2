//! Turns a private object into a variable for each of its members, if every access to it has a constant
//! offset, and folds reads of constant objects likewise.
//!
//! ```text
//! memory write (address_of o + 4, x)    =>    set v1 (0, x)
//! ```

use std::collections::BTreeMap;

use cranelift_entity::{EntitySet, SecondaryMap};
use tepui_ir::{Action, Alu, Block, Builder, Function, Module, Node, Object, Op, Storage, Type, Val, Vals, Value};

use super::{Objects, little_endian, moved, moved_by};
use crate::edit::{operands, rewrite};

/// Returns whether it changed anything.
pub fn scalarize(module: &mut Module, objects: &Objects) -> bool {
    let (members, whole) = Default::default();
    let mut survey = Survey { function: module.main(), objects, members, whole, folds: false };
    survey.block(&module.main().body);
    let Survey { members, whole, folds, .. } = survey;
    let mut variables = BTreeMap::new();
    for (object, members) in members.iter().filter(|(object, members)| !whole.contains(*object) && are_apart(members)) {
        for (&offset, &ty) in members {
            variables.insert((object, offset), (module.variables.push(tepui_ir::VariableData { ty, len: 1 }), ty));
        }
    }
    if variables.is_empty() && !folds {
        return false;
    }
    rewrite(module, |b, op, args, types| {
        let Op::Memory(access) = op else { return None };
        let (object, start) = place_of(&b.raw().function, args[0].value)?;
        let (ty, count) = moved(access.action, args, types);
        let offsets = offsets_in(objects, object, start, ty, count)?;
        if access.action == Action::Read && matches!(objects[object].storage, Storage::Constant { .. }) {
            return offsets.map(|offset| read_constant(b, &objects[object].storage, offset, ty)).collect();
        }
        let mut results = Vals::new();
        for (index, offset) in offsets.enumerate() {
            let &(variable, held) = variables.get(&(object, offset))?;
            match access.action {
                Action::Write => b.set(variable, b.i32(0), args[1 + index].bitcast(held)),
                _ => results.push(b.get(variable, b.i32(0)).bitcast(ty)),
            }
        }
        Some(results)
    });
    true
}

fn place_of(function: &Function, pointer: Value) -> Option<(Object, u64)> {
    let (start, offset) = match function.operands_of(pointer, Alu::IAdd) {
        Some(&[start, offset]) => (start, function.constant_of(offset)?),
        _ => (pointer, 0),
    };
    if let Op::AddressOf(object) = function.inst_of(start)?.op { Some((object, offset)) } else { None }
}

/// Of each value, if they all lie inside the object.
fn offsets_in(
    objects: &Objects,
    object: Object,
    start: u64,
    ty: Type,
    count: u32,
) -> Option<impl Iterator<Item = u32> + use<>> {
    let end = start.checked_add(u64::from(ty.bytes() * count))?;
    (end <= objects[object].size.into()).then(|| (start as u32..end as u32).step_by(ty.bytes() as usize))
}

fn are_apart(members: &BTreeMap<u32, Type>) -> bool {
    members.iter().zip(members.keys().skip(1)).all(|((offset, ty), &next)| offset + ty.bytes() <= next)
}

/// `None` for part of a pointer.
fn read_constant<'b>(b: &'b Builder, storage: &Storage, offset: u32, ty: Type) -> Option<Val<'b>> {
    let Storage::Constant { bytes, pointers } = storage else { return None };
    let bytes = bytes.iter().skip(offset as usize).take(ty.bytes() as usize);
    let value = b.constant(ty, little_endian(bytes));
    match pointers.iter().find(|&&(at, _)| at < offset + ty.bytes() && offset < at + 8) {
        None => Some(value),
        Some(&(at, target)) if at == offset && ty == Type::I64 => {
            Some(b.inst(Op::AddressOf(target), &[], &[ty])[0] + value)
        }
        Some(_) => None,
    }
}

struct Survey<'a> {
    function: &'a Function,
    objects: &'a Objects,
    /// Of each private object, by offset.
    members: SecondaryMap<Object, BTreeMap<u32, Type>>,
    /// The objects that must stay in one piece.
    whole: EntitySet<Object>,
    folds: bool,
}

impl Survey<'_> {
    fn escape(&mut self, values: &[Value]) {
        self.whole.extend(values.iter().filter_map(|&value| Some(place_of(self.function, value)?.0)));
    }

    fn block(&mut self, block: &Block) {
        let function = self.function;
        for node in &block.nodes {
            let mut used = operands(function, node);
            if let Node::Inst(inst) = node {
                let inst = &function.insts[*inst];
                match inst.op {
                    Op::Alu(Alu::IAdd) if place_of(function, inst.result()).is_some() => continue,
                    Op::Memory(access)
                        if self.access(access.action, used[0], moved_by(function, access.action, inst)) =>
                    {
                        used = &used[1..];
                    }
                    _ => {}
                }
            }
            self.escape(used);
            node.blocks().iter().for_each(|inner| self.block(inner));
        }
        self.escape(&block.args);
    }

    /// Returns whether the access lets its object be split.
    fn access(&mut self, action: Action, pointer: Value, (ty, count): (Type, u32)) -> bool {
        let Some((object, start)) = place_of(self.function, pointer) else { return false };
        let Some(mut offsets) = offsets_in(self.objects, object, start, ty, count) else { return false };
        match (&self.objects[object].storage, action) {
            (Storage::Private, Action::Read | Action::Write) => {
                offsets.all(|offset| self.members[object].entry(offset).or_insert(ty).bits() == ty.bits())
            }
            (storage @ Storage::Constant { .. }, Action::Read) => {
                self.folds = self.folds || offsets.all(|at| read_constant(&Builder::new(), storage, at, ty).is_some());
                false
            }
            _ => false,
        }
    }
}
