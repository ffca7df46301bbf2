//! Makes every access name its object. A pointer that has been traced becomes an offset, with the object's
//! number beside it if there is a choice, and gets its address back only where it is used as a number.
//!
//! ```text
//! memory read (address_of o + i)    =>    memory read in o (i)
//! ```
//!
//! An access through any other pointer tries each object whose address the kernel gave away.

use cranelift_entity::{EntitySet, SecondaryMap};
use tepui_ir::{
    Action, Alu, Block, Function, Inst, MemoryOp, Module, Node, Object, Op, Signature, Storage, Type, Vals, Value,
    Values,
};

use super::origins::Origins;
use super::{Objects, moved};
use crate::LimitError;
use crate::bounds::fits;
use crate::edit::{edit_body, push, push_select, rewrite};

/// Untraced accesses, times the objects that each must try.
const MAX_TRIES: usize = 50_000;
/// The object's number in a pointer that is a constant.
const NOWHERE: u32 = u32::MAX;

pub fn trace(module: &mut Module, objects: &Objects, address: Type) -> Result<(), LimitError> {
    let origins = &Origins::new(module.main());
    let (mut escaped, choices, reads_pointers) = edit_body(module.main_mut(), |function, body| {
        let (numbers, escaped, choices) = Default::default();
        let mut tracer =
            Tracer { function, objects, address, origins, numbers, escaped, choices, reads_pointers: false };
        tracer.block(body, [&[]; 3]);
        (tracer.escaped, tracer.choices, tracer.reads_pointers)
    });
    for (object, data) in objects {
        match &data.storage {
            Storage::Constant { pointers, .. } => escaped.extend(pointers.iter().map(|&(_, target)| target)),
            // An earlier kernel may have left a buffer's address in a buffer.
            Storage::Bound { local: false, .. } if reads_pointers => _ = escaped.insert(object),
            _ => {}
        }
    }
    let escaped: Vec<Object> = escaped.iter().collect();
    if choices.iter().filter(|choices| choices.is_empty()).count() * escaped.len() > MAX_TRIES {
        return Err(LimitError(format!("pointers that cannot be traced pass the limit of {MAX_TRIES} checks")));
    }
    if !choices.is_empty() {
        search(module, &choices, &escaped);
    }
    Ok(())
}

/// `choices` has an entry for each access that names no object. Unless that is empty, the access has the
/// object's number as a last operand.
fn search(module: &mut Module, choices: &[&[Object]], escaped: &[Object]) {
    let mut choices = choices.iter();
    rewrite(module, |b, op, args, types| {
        let Op::Memory(access @ MemoryOp { object: None, .. }) = op else { return None };
        let choices = *choices.next()?;
        let (args, number) = args.split_at(args.len() - usize::from(!choices.is_empty()));
        let (ty, count) = moved(access.action, args, types);
        let mut results: Vals<'_> = types.iter().map(|&ty| b.constant(ty, 0)).collect();
        let mut missing = b.bool(true);
        for &object in if choices.is_empty() { escaped } else { choices } {
            let (offset, is_it) = if let [number] = number {
                (args[0], number.equals(object.as_u32()))
            } else {
                let offset = args[0] - b.inst(Op::AddressOf(object), &[], &[args[0].ty()])[0];
                (offset, missing & fits(offset, b.inst(Op::SizeOf(object), &[], &[Type::I32])[0], ty.bytes() * count))
            };
            let named = Op::Memory(MemoryOp { object: Some(object), ..access });
            results = b.if_else(is_it, || b.inst(named, &[&[offset], &args[1..]].concat(), types), || results);
            missing = missing & !is_it;
        }
        b.if_then(b.alu(Alu::Rare, &[missing]), || b.inst(Op::Fault(access), &[], &[]));
        Some(results)
    });
}

/// What receives the arguments of a yield, a continue and a break.
type Joins<'a> = [&'a [Value]; 3];

struct Tracer<'a, 'o> {
    function: &'a mut Function,
    objects: &'a Objects,
    address: Type,
    origins: &'o Origins,
    /// Of the object, for a pointer that has a choice.
    numbers: SecondaryMap<Value, Option<Value>>,
    escaped: EntitySet<Object>,
    choices: Vec<&'o [Object]>,
    reads_pointers: bool,
}

impl Tracer<'_, '_> {
    fn number(&mut self, pointer: Value) -> Value {
        let only = self.origins.of(pointer).first().map_or(NOWHERE, |object| object.as_u32());
        self.numbers[pointer].unwrap_or_else(|| self.function.constant(Type::I32, only.into()))
    }

    fn start_of(&mut self, nodes: &mut Vec<Node>, object: Object) -> Value {
        push(self.function, nodes, Op::AddressOf(object), &[], self.address)
    }

    /// Any value, as the front end meant it.
    fn as_number(&mut self, nodes: &mut Vec<Node>, value: Value) -> Value {
        let start = match *self.origins.of(value) {
            [] => return value,
            [object] => self.start_of(nodes, object),
            ref objects => objects.iter().fold(self.function.constant(self.address, 0), |others, &object| {
                let numbers = [self.number(value), self.function.constant(Type::I32, object.as_u32().into())];
                let is_it = push(self.function, nodes, Op::Alu(Alu::IEq), &numbers, Type::Bool);
                let start = self.start_of(nodes, object);
                push_select(self.function, nodes, is_it, start, others)
            }),
        };
        push(self.function, nodes, Op::Alu(Alu::IAdd), &[value, start], self.address)
    }

    /// Gives a value the form of a pointer into `wanted`, or of a number that may be used as an address.
    fn pass(&mut self, nodes: &mut Vec<Node>, value: &mut Value, wanted: &[Object]) {
        match (self.origins.of(*value), wanted) {
            (held, []) => {
                self.escaped.extend(held.iter().copied());
                *value = self.as_number(nodes, *value);
            }
            ([], &[object]) => {
                let start = self.start_of(nodes, object);
                *value = push(self.function, nodes, Op::Alu(Alu::ISub), &[*value, start], self.address);
            }
            _ => {}
        }
    }

    /// Adds a join for the number of each pointer that has a choice, and returns those that there were.
    fn extend(&mut self, joins: &mut Values) -> Values {
        let before = joins.clone();
        for &join in before.iter().filter(|&&join| self.origins.of(join).len() > 1) {
            joins.push(*self.numbers[join].insert(self.function.join(Type::I32)));
        }
        before
    }

    fn pass_all(&mut self, nodes: &mut Vec<Node>, args: &mut Values, joins: &[Value]) {
        for (index, &join) in joins.iter().enumerate() {
            if self.origins.of(join).len() > 1 {
                args.push(self.number(args[index]));
            }
            self.pass(nodes, &mut args[index], self.origins.of(join));
        }
    }

    fn block(&mut self, block: &mut Block, [yields, continues, breaks]: Joins<'_>) {
        for mut node in std::mem::take(&mut block.nodes) {
            match &mut node {
                Node::Inst(inst) => self.inst(&mut block.nodes, *inst),
                Node::If(node) => {
                    let results = self.extend(&mut node.results);
                    node.branches.iter_mut().for_each(|branch| self.block(branch, [&results, continues, breaks]));
                }
                Node::Loop(node) => {
                    let [params, results] = [&mut node.params, &mut node.results].map(|joins| self.extend(joins));
                    self.pass_all(&mut block.nodes, &mut node.inits, &params);
                    self.block(&mut node.body, [&[], &params, &results]);
                }
            }
            block.nodes.push(node);
        }
        let joins = block.exit.pick(yields, continues, breaks);
        self.pass_all(&mut block.nodes, &mut block.args, joins);
    }

    fn inst(&mut self, nodes: &mut Vec<Node>, inst: Inst) {
        let (data, origins) = (self.function.insts[inst].clone(), self.origins);
        let (mut op, mut args) = (data.op, data.args.clone());
        let result = data.results().next().map_or(&[][..], |result| origins.of(result));
        let are_alike = matches!(args[..], [a, b] if origins.of(a).len() == 1 && origins.of(a) == origins.of(b));
        match op {
            Op::AddressOf(_) => {
                (op, args) = (Op::Alu(Alu::UResize), [self.function.constant(self.address, 0)][..].into())
            }
            Op::Alu(Alu::IAdd | Alu::ISub) if !result.is_empty() => {
                self.numbers[data.result()] = self.numbers[args[0]].or(self.numbers[args[1]]);
            }
            Op::Alu(Alu::And) if let &[object] = result => {
                args[0] = self.as_number(nodes, args[0]);
                let aligned = push(self.function, nodes, op, &args, self.address);
                (op, args) = (Op::Alu(Alu::ISub), [aligned, self.start_of(nodes, object)][..].into());
            }
            Op::Alu(Alu::ISub | Alu::IEq | Alu::INe | Alu::SLt | Alu::SLe) if are_alike => {}
            Op::Alu(Alu::ULt) if are_alike => op = Op::Alu(Alu::SLt),
            Op::Alu(Alu::ULe) if are_alike => op = Op::Alu(Alu::SLe),
            Op::Alu(Alu::Select) => {
                if result.len() > 1 {
                    let [then, other] = [args[1], args[2]].map(|arm| self.number(arm));
                    self.numbers[data.result()] = Some(push_select(self.function, nodes, args[0], then, other));
                }
                args[1..].iter_mut().for_each(|arm| self.pass(nodes, arm, result));
            }
            Op::Alu(alu) if alu.signature() == Signature::IntCompare => {
                args.iter_mut().for_each(|arg| *arg = self.as_number(nodes, *arg));
            }
            Op::Memory(access) => {
                let choices = origins.of(args[0]);
                let is_buffer =
                    |&object: &Object| matches!(self.objects[object].storage, Storage::Bound { local: false, .. });
                self.reads_pointers |= access.action == Action::Read
                    && self.function.ty(data.result()) == self.address
                    && choices.iter().any(is_buffer);
                args[1..].iter_mut().for_each(|arg| self.pass(nodes, arg, &[]));
                if let &[object] = choices {
                    op = Op::Memory(MemoryOp { object: Some(object), ..access });
                } else {
                    self.choices.push(choices);
                    args.extend(self.numbers[args[0]]);
                }
            }
            _ => args.iter_mut().for_each(|arg| self.pass(nodes, arg, &[])),
        }
        let data = &mut self.function.insts[inst];
        (data.op, data.args) = (op, args);
    }
}
