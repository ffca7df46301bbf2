//! Makes every access name its object. A pointer that comes from one object becomes an offset into it,
//! and gets its address back only where it is used as a number.
//!
//! ```text
//! memory read (address_of o + i)    =>    memory read in o (i)
//! ```
//!
//! An access through any other pointer tries each object whose address the kernel gave away.

use cranelift_entity::{EntitySet, SecondaryMap};
use tepui_ir::{
    Action, Alu, Block, Exit, Function, Inst, InstData, MemoryOp, Module, Node, Object, Op, Precision, Signature,
    Storage, Type, Vals, Value,
};

use super::{Objects, moved};
use crate::LimitError;
use crate::bounds::fits;
use crate::edit::{edit_body, push, rewrite};

/// Untraced accesses, times the objects that each must try.
const MAX_TRIES: usize = 50_000;

pub fn trace(module: &mut Module, objects: &Objects, address: Type) -> Result<(), LimitError> {
    let function = module.main_mut();
    let (origins, escaped) = Default::default();
    let mut tracer = Tracer { address, origins, escaped, changed: true, untraced: 0, reads_pointers: false };
    while std::mem::take(&mut tracer.changed) {
        tracer.classify(function, &function.body, Joins::default());
    }
    edit_body(function, |function, body| tracer.convert_block(function, objects, body, Joins::default()));
    if tracer.untraced == 0 {
        return Ok(());
    }
    for data in objects.values() {
        if let Storage::Constant { pointers, .. } = &data.storage {
            tracer.escaped.extend(pointers.iter().map(|&(_, target)| target));
        }
    }
    let mut candidates: Vec<Object> = tracer.escaped.iter().collect();
    // An earlier kernel may have left a buffer's address in a buffer.
    candidates.extend(
        objects
            .keys()
            .filter(|&object| tracer.reads_pointers && is_buffer(objects, object) && !tracer.escaped.contains(object)),
    );
    if tracer.untraced * candidates.len() > MAX_TRIES {
        return Err(LimitError(format!("pointers that cannot be traced pass the limit of {MAX_TRIES} checks")));
    }
    search(module, &candidates);
    Ok(())
}

fn is_buffer(objects: &Objects, object: Object) -> bool {
    matches!(objects[object].storage, Storage::Bound { local: false, .. })
}

fn search(module: &mut Module, candidates: &[Object]) {
    rewrite(module, |b, op, args, types| {
        let Op::Memory(access @ MemoryOp { object: None, .. }) = op else { return None };
        let (ty, count) = moved(access.action, args, types);
        let mut results: Vals<'_> = types.iter().map(|&ty| b.constant(ty, 0)).collect();
        let mut missing = b.bool(true);
        for &object in candidates {
            let offset = args[0] - b.inst(Op::AddressOf(object), &[], &[args[0].ty()])[0];
            let inside = fits(offset, b.inst(Op::SizeOf(object), &[], &[Type::I32])[0], ty.bytes() * count);
            let named = Op::Memory(MemoryOp { object: Some(object), ..access });
            results =
                b.if_else(missing & inside, || b.inst(named, &[&[offset], &args[1..]].concat(), types), || results);
            missing = missing & !inside;
        }
        b.if_then(missing, || b.inst(Op::Fault(access), &[], &[]));
        Some(results)
    });
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Origin {
    /// A constant, or a choice of them, which may be a null pointer to any object.
    #[default]
    Constant,
    Object(Object),
    Unknown,
}

impl Origin {
    fn merge(self, other: Self) -> Self {
        match (self, other) {
            (Self::Constant, any) | (any, Self::Constant) => any,
            _ if self == other => self,
            _ => Self::Unknown,
        }
    }

    fn object(self) -> Option<Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }
}

/// What receives the arguments of each kind of exit.
#[derive(Clone, Copy, Default)]
struct Joins<'a> {
    yields: &'a [Value],
    params: &'a [Value],
    results: &'a [Value],
}

impl<'a> Joins<'a> {
    fn of(self, exit: Exit) -> &'a [Value] {
        match exit {
            Exit::Yield => self.yields,
            Exit::Continue => self.params,
            Exit::Break => self.results,
            Exit::Return | Exit::Unreachable => &[],
        }
    }
}

struct Tracer {
    address: Type,
    origins: SecondaryMap<Value, Origin>,
    changed: bool,
    escaped: EntitySet<Object>,
    untraced: usize,
    reads_pointers: bool,
}

impl Tracer {
    fn object(&self, value: Value) -> Option<Object> {
        self.origins[value].object()
    }

    fn flow(&mut self, joins: &[Value], args: &[Value]) {
        for (&join, &arg) in joins.iter().zip(args) {
            let merged = self.origins[join].merge(self.origins[arg]);
            self.changed |= std::mem::replace(&mut self.origins[join], merged) != merged;
        }
    }

    fn classify(&mut self, function: &Function, block: &Block, joins: Joins<'_>) {
        for node in &block.nodes {
            match node {
                Node::Inst(inst) => {
                    let inst = &function.insts[*inst];
                    let origin = self.origin_of(function, inst);
                    inst.results().for_each(|result| self.origins[result] = origin);
                }
                Node::If(node) => {
                    let joins = Joins { yields: &node.results, ..joins };
                    node.branches.iter().for_each(|branch| self.classify(function, branch, joins));
                }
                Node::Loop(node) => {
                    self.flow(&node.params, &node.inits);
                    self.classify(
                        function,
                        &node.body,
                        Joins { yields: &[], params: &node.params, results: &node.results },
                    );
                }
            }
        }
        function.params.iter().for_each(|&param| self.origins[param] = Origin::Unknown);
        self.flow(joins.of(block.exit), &block.args);
    }

    fn origin_of(&self, function: &Function, inst: &InstData) -> Origin {
        // Taking a whole number from a pointer may be the difference of two pointers.
        let is_index = |value: Value| {
            function.constant_of(value).is_some()
                || matches!(
                    function.inst_of(value).map(|inst| inst.op),
                    Some(Op::Alu(Alu::SResize | Alu::UResize | Alu::Shl))
                )
        };
        let object = match (inst.op, &inst.args[..]) {
            (Op::AddressOf(object), _) => Some(object),
            (Op::Alu(Alu::IAdd), &[a, b]) => self.object(a).xor(self.object(b)),
            (Op::Alu(Alu::ISub), &[a, b]) if is_index(b) => self.object(a),
            (Op::Alu(Alu::Select), &[_, a, b]) => return self.origins[a].merge(self.origins[b]),
            _ => None,
        };
        object.map_or(Origin::Unknown, Origin::Object)
    }

    /// Makes `value` relative to `wanted`, or an address if that is `None`.
    fn convert(&self, function: &mut Function, nodes: &mut Vec<Node>, value: &mut Value, wanted: Option<Object>) {
        let held = self.object(*value);
        for (object, op) in [(held, Alu::IAdd), (wanted, Alu::ISub)] {
            if let Some(object) = object.filter(|_| held != wanted) {
                let start = push(function, nodes, Op::AddressOf(object), &[], self.address);
                *value = push(function, nodes, Op::Alu(op), &[*value, start], self.address);
            }
        }
    }

    /// As [`Self::convert`], where an address may later be used for an access.
    fn pass(&mut self, function: &mut Function, nodes: &mut Vec<Node>, value: &mut Value, wanted: Option<Object>) {
        self.escaped.extend(self.object(*value).filter(|_| wanted.is_none()));
        self.convert(function, nodes, value, wanted);
    }

    fn pass_all(&mut self, function: &mut Function, nodes: &mut Vec<Node>, args: &mut [Value], joins: &[Value]) {
        args.iter_mut().zip(joins).for_each(|(arg, &join)| self.pass(function, nodes, arg, self.object(join)));
    }

    fn convert_block(&mut self, function: &mut Function, objects: &Objects, block: &mut Block, joins: Joins<'_>) {
        for mut node in std::mem::take(&mut block.nodes) {
            match &mut node {
                Node::Inst(inst) => self.convert_inst(function, objects, &mut block.nodes, *inst),
                Node::If(node) => {
                    let joins = Joins { yields: &node.results, ..joins };
                    node.branches.iter_mut().for_each(|branch| self.convert_block(function, objects, branch, joins));
                }
                Node::Loop(node) => {
                    self.pass_all(function, &mut block.nodes, &mut node.inits, &node.params);
                    let joins = Joins { yields: &[], params: &node.params, results: &node.results };
                    self.convert_block(function, objects, &mut node.body, joins);
                }
            }
            block.nodes.push(node);
        }
        self.pass_all(function, &mut block.nodes, &mut block.args, joins.of(block.exit));
    }

    fn convert_inst(&mut self, function: &mut Function, objects: &Objects, nodes: &mut Vec<Node>, inst: Inst) {
        let data = function.insts[inst].clone();
        let (mut op, mut args) = (data.op, data.args.clone());
        let result = data.results().next().and_then(|result| self.object(result));
        let are_alike =
            args.len() == 2 && self.object(args[0]).is_some() && self.object(args[0]) == self.object(args[1]);
        match op {
            Op::AddressOf(_) => (op, args) = (Op::Alu(Alu::UResize), [function.constant(self.address, 0)][..].into()),
            Op::Alu(Alu::IAdd | Alu::ISub) if result.is_some() => {}
            Op::Alu(Alu::ISub | Alu::IEq | Alu::INe | Alu::SLt | Alu::SLe) if are_alike => {}
            Op::Alu(Alu::ULt) if are_alike => op = Op::Alu(Alu::SLt),
            Op::Alu(Alu::ULe) if are_alike => op = Op::Alu(Alu::SLe),
            Op::Alu(Alu::Select) => args[1..].iter_mut().for_each(|arg| self.pass(function, nodes, arg, result)),
            Op::Alu(alu) if alu.signature() == Signature::IntCompare => {
                args.iter_mut().for_each(|arg| self.convert(function, nodes, arg, None));
            }
            Op::Memory(access) => {
                let object = self.object(args[0]);
                op = Op::Memory(MemoryOp { object, ..access });
                self.untraced += usize::from(object.is_none());
                self.reads_pointers |= access.action == Action::Read
                    && function.ty(data.result()) == self.address
                    && object.is_some_and(|object| is_buffer(objects, object));
                args[1..].iter_mut().for_each(|arg| self.pass(function, nodes, arg, None));
            }
            _ => args.iter_mut().for_each(|arg| self.pass(function, nodes, arg, None)),
        }
        let data = &mut function.insts[inst];
        if op != data.op {
            data.precision = Precision::Exact;
        }
        (data.op, data.args) = (op, args);
    }
}
