//! Modules, functions, and the tree of blocks that is a function's control flow.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Alu, Op, Precision, Type};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "%");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Inst(u32);
entity_impl!(Inst, "inst");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable(u32);
entity_impl!(Variable, "v");

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "f");

pub type Values = SmallVec<[Value; 4]>;

/// Functions and the variables that they share. No function calls itself, however indirectly.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub functions: PrimaryMap<FunctionId, Function>,
    pub variables: PrimaryMap<Variable, VariableData>,
    pub entry: FunctionId,
}

impl Module {
    pub fn main(&self) -> &Function {
        &self.functions[self.entry]
    }

    pub fn main_mut(&mut self) -> &mut Function {
        &mut self.functions[self.entry]
    }
}

/// An array of scalars that each invocation has to itself. It starts as zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VariableData {
    pub ty: Type,
    pub len: u32,
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Def {
    /// Constants belong to no block, and equal ones are one value.
    Constant(u64),
    Inst(Inst),
    /// A parameter of the function or of a loop, or a result of an `if` or a loop.
    Join,
}

#[derive(Clone, Copy, Debug)]
pub struct ValueData {
    pub ty: Type,
    pub def: Def,
}

#[derive(Clone, Debug)]
pub struct InstData {
    pub op: Op,
    pub precision: Precision,
    pub args: Values,
    first_result: Value,
    result_count: u32,
}

impl InstData {
    pub fn results(&self) -> impl ExactSizeIterator<Item = Value> + Clone + use<> {
        let first = self.first_result.index();
        (first..first + self.result_count as usize).map(Value::new)
    }

    /// The first result, which must exist.
    pub fn result(&self) -> Value {
        self.first_result
    }
}

crate::named_enum! {
    /// How control leaves a block, taking the block's `args` with it.
    Exit {
        /// To the results of the `if` that this block is a branch of.
        Yield = "yield",
        /// To the results of the innermost loop.
        Break = "break",
        /// To the parameters of the innermost loop.
        Continue = "continue",
        Return = "return",
        /// The last node never finishes.
        Unreachable = "unreachable",
    }
}

/// A value is in scope from its definition to the end of its block, nested blocks included.
#[derive(Clone, Debug)]
pub struct Block {
    pub nodes: Vec<Node>,
    pub exit: Exit,
    pub args: Values,
}

impl Default for Block {
    fn default() -> Self {
        Self { nodes: Vec::new(), exit: Exit::Yield, args: Values::new() }
    }
}

#[derive(Clone, Debug)]
pub enum Node {
    Inst(Inst),
    If(Box<If>),
    Loop(Box<Loop>),
}

#[derive(Clone, Debug)]
pub struct If {
    pub condition: Value,
    /// The one for true, then the one for false.
    pub branches: [Block; 2],
    pub results: Values,
}

#[derive(Clone, Debug)]
pub struct Loop {
    /// What `params` are on the first trip.
    pub inits: Values,
    pub params: Values,
    pub body: Block,
    pub results: Values,
}

impl Node {
    pub fn blocks(&self) -> &[Block] {
        match self {
            Self::Inst(_) => &[],
            Self::If(node) => &node.branches,
            Self::Loop(node) => std::slice::from_ref(&node.body),
        }
    }

    pub fn blocks_mut(&mut self) -> &mut [Block] {
        match self {
            Self::Inst(_) => &mut [],
            Self::If(node) => &mut node.branches,
            Self::Loop(node) => std::slice::from_mut(&mut node.body),
        }
    }

    /// Whether control can reach what follows this node.
    pub fn finishes(&self) -> bool {
        match self {
            Self::Inst(_) => true,
            Self::If(node) => node.branches.iter().any(|branch| branch.exit == Exit::Yield),
            Self::Loop(node) => node.body.leaves_by(Exit::Break),
        }
    }

    /// As [`Block::leaves_by`], for the blocks inside this node.
    pub fn leaves_by(&self, exit: Exit) -> bool {
        (exit == Exit::Return || matches!(self, Self::If(_))) && self.blocks().iter().any(|block| block.leaves_by(exit))
    }
}

impl Block {
    /// Whether this block or one inside it returns, or breaks or continues the loop around it.
    pub fn leaves_by(&self, exit: Exit) -> bool {
        self.exit == exit || self.nodes.iter().any(|node| node.leaves_by(exit))
    }

    /// Visits this block and those inside it that break or continue the loop around it.
    pub fn for_each_loop_exit<'a>(&'a self, visit: &mut impl FnMut(&'a Block)) {
        for node in &self.nodes {
            if let Node::If(node) = node {
                node.branches.iter().for_each(|branch| branch.for_each_loop_exit(visit));
            }
        }
        if matches!(self.exit, Exit::Break | Exit::Continue) {
            visit(self);
        }
    }

    /// Visits every node at any depth, each before those inside it.
    pub fn for_each_node<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        for node in &self.nodes {
            visit(node);
            node.blocks().iter().for_each(|block| block.for_each_node(visit));
        }
    }

    pub fn for_each_inst(&self, mut visit: impl FnMut(Inst)) {
        self.for_each_node(&mut |node| {
            if let Node::Inst(inst) = node {
                visit(*inst);
            }
        });
    }

    /// The loops at any depth that have none inside them.
    pub fn innermost_loops(&self) -> Vec<&Loop> {
        let mut loops = Vec::new();
        for node in &self.nodes {
            let before = loops.len();
            loops.extend(node.blocks().iter().flat_map(Self::innermost_loops));
            if let (Node::Loop(node), true) = (node, loops.len() == before) {
                loops.push(&**node);
            }
        }
        loops
    }

    /// Nodes at any depth.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.for_each_node(&mut |_| size += 1);
        size
    }
}

/// The arenas may hold instructions and values that `body` no longer uses.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub params: Vec<Value>,
    pub result_types: Vec<Type>,
    pub body: Block,
    pub insts: PrimaryMap<Inst, InstData>,
    pub values: PrimaryMap<Value, ValueData>,
    constants: FxHashMap<(Type, u64), Value>,
}

impl Function {
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    pub fn constant_of(&self, value: Value) -> Option<u64> {
        match self.values[value].def {
            Def::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn inst_of(&self, value: Value) -> Option<&InstData> {
        match self.values[value].def {
            Def::Inst(inst) => Some(&self.insts[inst]),
            _ => None,
        }
    }

    /// The values that a node leaves for the rest of its block.
    pub fn results_of(&self, node: &Node) -> Values {
        match node {
            Node::Inst(inst) => self.insts[*inst].results().collect(),
            Node::If(node) => node.results.clone(),
            Node::Loop(node) => node.results.clone(),
        }
    }

    /// The operands of `value`, if `op` computes it.
    pub fn operands_of(&self, value: Value, op: Alu) -> Option<&[Value]> {
        self.inst_of(value).filter(|inst| inst.op == Op::Alu(op)).map(|inst| &inst.args[..])
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        let bits = bits & ty.mask();
        *self
            .constants
            .entry((ty, bits))
            .or_insert_with(|| self.values.push(ValueData { ty, def: Def::Constant(bits) }))
    }

    /// A new value to be a parameter, or a result of an `if` or a loop.
    pub fn join(&mut self, ty: Type) -> Value {
        self.values.push(ValueData { ty, def: Def::Join })
    }

    /// A new instruction that is in no block yet.
    pub fn create(&mut self, op: Op, precision: Precision, args: &[Value], results: &[Type]) -> Inst {
        let (first_result, result_count) = (self.values.next_key(), results.len() as u32);
        let inst =
            self.insts.push(InstData { op, precision, args: Values::from_slice(args), first_result, result_count });
        for &ty in results {
            self.values.push(ValueData { ty, def: Def::Inst(inst) });
        }
        inst
    }

    pub fn types_of(&self, values: impl IntoIterator<Item = Value>) -> SmallVec<[Type; 8]> {
        values.into_iter().map(|value| self.ty(value)).collect()
    }
}
