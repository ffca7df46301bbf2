//! Checks the IR's invariants:
//!
//! - A value is defined once, and used only while it is in scope.
//! - Every instruction has the operand and result types that its operation asks for.
//! - Only a branch of an `if` yields, and only a block inside a loop breaks or continues.
//! - An exit's arguments have the types of what receives them.
//! - A block is `unreachable` exactly if its last node never finishes, and no other node is like that.
//! - Variables have elements, and the variables and functions that are named exist.

use cranelift_entity::SecondaryMap;

use crate::Type::{Bool, F32, I32, I64};
use crate::{
    Access, Action, Atomic, Block, Exit, Function, ImageOp, InstData, Lanes, Lookup, Loop, Module, Node, Op, Space,
    TextureOp, Type, Value,
};

/// Says what is wrong with the first function that breaks an invariant.
pub fn validate(module: &Module) -> Result<(), String> {
    require(module.functions.is_valid(module.entry), || "the entry function does not exist".into())?;
    require(module.variables.values().all(|variable| variable.len > 0), || "a variable is empty".into())?;
    for (id, function) in &module.functions {
        let mut checker = Checker { module, function, states: SecondaryMap::new(), scope: Vec::new() };
        let params = checker.define(function.params.iter().copied());
        params.and_then(|()| checker.block(&function.body, None, None)).map_err(|error| format!("{id}: {error}"))?;
    }
    Ok(())
}

fn require(holds: bool, message: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(message()) }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Undefined,
    InScope,
    Ended,
}

struct Checker<'a> {
    module: &'a Module,
    function: &'a Function,
    states: SecondaryMap<Value, State>,
    scope: Vec<Value>,
}

impl Checker<'_> {
    fn define(&mut self, values: impl IntoIterator<Item = Value>) -> Result<(), String> {
        for value in values {
            require(self.states[value] == State::Undefined, || format!("{value} is defined twice"))?;
            self.states[value] = State::InScope;
            self.scope.push(value);
        }
        Ok(())
    }

    fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.function.ty(value)).collect()
    }

    fn used(&self, values: &[Value]) -> Result<Vec<Type>, String> {
        let visible = |value: Value| {
            self.states[value] == State::InScope
                || self.function.values.is_valid(value) && self.function.constant_of(value).is_some()
        };
        match values.iter().find(|&&value| !visible(value)) {
            Some(value) => Err(format!("{value} is used out of scope")),
            None => Ok(self.types(values)),
        }
    }

    fn end_scope(&mut self, start: usize) {
        self.scope.drain(start..).for_each(|value| self.states[value] = State::Ended);
    }

    fn block(&mut self, block: &Block, yields: Option<&[Value]>, around: Option<&Loop>) -> Result<(), String> {
        let start = self.scope.len();
        let mut reachable = true;
        for node in &block.nodes {
            require(reachable, || "a node follows one that never finishes".into())?;
            self.node(node, around)?;
            reachable = node.finishes();
        }
        require(reachable != (block.exit == Exit::Unreachable), || format!("a block wrongly ends in {}", block.exit))?;
        let expected = match block.exit {
            Exit::Yield => yields.map(|results| self.types(results)),
            Exit::Break => around.map(|node| self.types(&node.results)),
            Exit::Continue => around.map(|node| self.types(&node.params)),
            Exit::Return => Some(self.function.result_types.clone()),
            Exit::Unreachable => Some(Vec::new()),
        };
        let expected = expected.ok_or_else(|| format!("{} has nowhere to go", block.exit))?;
        let given = self.used(&block.args)?;
        require(given == expected, || format!("{} gives {given:?} for {expected:?}", block.exit))?;
        self.end_scope(start);
        Ok(())
    }

    fn node(&mut self, node: &Node, around: Option<&Loop>) -> Result<(), String> {
        match node {
            Node::Inst(inst) => {
                let inst = &self.function.insts[*inst];
                let (args, results) = (self.used(&inst.args)?, self.function.types_of(inst.results()));
                require(self.allows(inst, &args, &results), || {
                    format!("{} cannot make {results:?} from {args:?}", inst.op)
                })?;
                self.define(inst.results())
            }
            Node::If(node) => {
                require(self.used(&[node.condition])? == [Bool], || "a condition is not a bool".into())?;
                node.branches.iter().try_for_each(|branch| self.block(branch, Some(&node.results), around))?;
                self.define(node.results.iter().copied())
            }
            Node::Loop(node) => {
                require(self.used(&node.inits)? == self.types(&node.params), || {
                    "a loop starts with wrong types".into()
                })?;
                let start = self.scope.len();
                self.define(node.params.iter().copied())?;
                self.block(&node.body, None, Some(node))?;
                self.end_scope(start);
                self.define(node.results.iter().copied())
            }
        }
    }

    fn allows(&self, inst: &InstData, args: &[Type], results: &[Type]) -> bool {
        let is = |operands: &[Type], made: &[Type]| args == operands && results == made;
        let word = args.first().copied().filter(|ty| ty.bits() == 32).unwrap_or(I32);
        let element = |variable| self.module.variables.get(variable).map(|data| data.ty);
        let rows = matches!(inst.op, Op::LoadRows(_) | Op::StoreRows(_));
        match inst.op {
            Op::Alu(op) => results.len() == 1 && op.signature().allows(args, results[0]),
            Op::Get(variable) => element(variable).is_some_and(|ty| is(&[I32], &[ty])),
            Op::Set(variable) => element(variable).is_some_and(|ty| is(&[I32, ty], &[])),
            Op::Load(access) | Op::LoadRows(access) => access_allows(access, rows, args, results),
            Op::Store(access) | Op::StoreRows(access) => {
                let (address, values) = args.split_at(args.len().saturating_sub(access.count.into()));
                results.is_empty() && access.space != Space::Uniform && access_allows(access, rows, address, values)
            }
            Op::BufferSize(space) => space != Space::Host && is(&[I32], &[I32]),
            Op::Lanes(Lanes::Index) => is(&[], &[I32]),
            Op::Lanes(Lanes::Ballot) => is(&[Bool], &[I32]),
            Op::Lanes(Lanes::FromBits) => is(&[I32], &[Bool]),
            Op::Lanes(Lanes::PermuteRow | Lanes::Permute) => is(&[word, I32], &[word]),
            Op::Lanes(Lanes::SwapRows) | Op::ReadLane(_) => is(&[word], &[word]),
            Op::Texture(op) => texture_allows(op, args, results),
            Op::DerivativeX | Op::DerivativeY => is(&[F32], &[F32]),
            Op::Discard => is(&[Bool], &[]),
            Op::Atomic { op, .. } => {
                args.strip_prefix(&[I64, I32]).is_some_and(|args| atomic_allows(op, args, results))
            }
            Op::AddressOf(_) => is(&[], &[I32]) || is(&[], &[I64]),
            Op::SizeOf(_) => is(&[], &[I32]),
            Op::Memory(op) => memory_allows(op.action, args, results),
            Op::Image(op) => image_allows(op, args, results),
            Op::Emit(_) => results.is_empty() && args.iter().all(|ty| matches!(ty, F32 | I32)),
            Op::EndStrip(_) | Op::Fault(_) | Op::Barrier | Op::Fence => is(&[], &[]),
            Op::Prefetch => is(&[I64, I32], &[]),
            Op::Call(id) => self
                .module
                .functions
                .get(id)
                .is_some_and(|callee| is(&callee.types_of(callee.params.iter().copied()), &callee.result_types)),
        }
    }
}

fn access_allows(access: Access, rows: bool, address: &[Type], values: &[Type]) -> bool {
    let resource = if access.space == Space::Host { I64 } else { I32 };
    let offsets = if rows { access.space == Space::Host && address.len() > 1 } else { address.len() == 2 };
    let fits = |&ty: &Type| ty.bits() == 8 * u32::from(access.bytes) || ty == I32 && matches!(access.bytes, 1 | 2);
    offsets
        && address[0] == resource
        && address[1..].iter().all(|&ty| ty == I32)
        && (access.count == 1 || access.bytes == 4 && matches!(access.count, 2..=4))
        && values.len() == usize::from(access.count)
        && values.iter().all(fits)
}

fn atomic_allows(op: Atomic, operands: &[Type], results: &[Type]) -> bool {
    matches!(results, [I32 | I64] | [I32, I32]) && operands == results.repeat(op.operand_count())
}

fn memory_allows(action: Action, args: &[Type], results: &[Type]) -> bool {
    let [I32 | I64, operands @ ..] = args else { return false };
    let run =
        |values: &[Type]| matches!(values.len(), 1..=16) && values.iter().all(|&ty| ty == values[0] && ty != Bool);
    match action {
        Action::Read => operands.is_empty() && run(results),
        Action::Write => results.is_empty() && run(operands),
        Action::Atomic(op) => atomic_allows(op, operands, results),
    }
}

fn image_allows(op: ImageOp, args: &[Type], results: &[Type]) -> bool {
    let words = |types: &[Type], count: usize| [I32, F32].iter().any(|&ty| types == [ty].repeat(count));
    match op {
        ImageOp::Read => args.strip_prefix(&[I32; 2]).is_some_and(|coords| words(coords, 3)) && words(results, 4),
        ImageOp::Write => args.strip_prefix(&[I32; 4]).is_some_and(|color| words(color, 4)) && results.is_empty(),
        ImageOp::Query => args == [I32] && results == [I32; 5],
    }
}

fn texture_allows(op: TextureOp, args: &[Type], results: &[Type]) -> bool {
    let all = |types: &[Type], ty: Type| types.iter().all(|&each| each == ty);
    let number = if matches!(op.lookup, Lookup::Fetch | Lookup::Size) { I32 } else { F32 };
    let operands = op.split(args).is_some_and(|args| {
        args.slot == I32
            && all(args.coords, number)
            && all(args.reference.as_slice(), F32)
            && all(args.detail, if op.lookup == Lookup::Gather { I32 } else { number })
            && all(args.offsets, I32)
    });
    let made = if op.lookup == Lookup::Size {
        all(results, I32)
    } else {
        all(results, F32) || !op.shadow && all(results, I32)
    };
    let is_swizzled_shadow = op.shadow && op.lookup != Lookup::Size && results.len() == 4;
    operands && made && (results.len() == op.result_count() || is_swizzled_shadow)
}
