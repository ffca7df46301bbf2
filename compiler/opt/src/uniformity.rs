//! Classes each value by how it differs between the lanes that are active where it is defined.
//!
//! Classes start at their narrowest and only widen, so loops are revisited until nothing changes. A
//! value widens at most three times.

use cranelift_entity::SecondaryMap;
use tepui_ir::{Alu, Block, Exit, Function, InstData, Lanes, Loop, Node, Op, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Class {
    /// The same in all lanes, and whenever it is computed during one call.
    #[default]
    Constant,
    Uniform,
    /// An `i32` that is a uniform value plus this many times the lane's index.
    Affine(i32),
    Varying,
}

impl Class {
    pub fn is_uniform(self) -> bool {
        matches!(self, Self::Constant | Self::Uniform)
    }

    pub fn stride(self) -> Option<i32> {
        match self {
            Self::Constant | Self::Uniform => Some(0),
            Self::Affine(stride) => Some(stride),
            Self::Varying => None,
        }
    }

    /// What control flow picks is at best uniform.
    fn join_uniform(self) -> Self {
        if self == Self::Constant { Self::Uniform } else { self }
    }

    /// The class of a value that is one or the other, chosen alike in all lanes.
    fn join(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            _ if self.is_uniform() && other.is_uniform() => Self::Uniform,
            _ => Self::Varying,
        }
    }
}

pub struct Uniformity {
    classes: SecondaryMap<Value, Class>,
    /// The lanes of several calls count as one set.
    across_calls: bool,
}

/// The ways in which some lanes may leave a loop's trip while others stay.
#[derive(Clone, Copy, Default)]
struct Divergence {
    breaks: bool,
    continues: bool,
}

impl Uniformity {
    /// `function` calls nothing and returns only at its end; `params` classes its parameters.
    pub fn analyze(function: &Function, params: &[Class]) -> Self {
        Self::run(function, params, false)
    }

    /// As [`Self::analyze`], where what is uniform is also the same for calls that are interleaved.
    pub(crate) fn across_calls(function: &Function, params: &[Class]) -> Self {
        Self::run(function, params, true)
    }

    /// For a target that treats all values alike.
    pub(crate) fn all(class: Class) -> Self {
        Self { classes: SecondaryMap::with_default(class), across_calls: false }
    }

    fn run(function: &Function, params: &[Class], across_calls: bool) -> Self {
        let mut analysis = Self { classes: SecondaryMap::with_capacity(function.values.len()), across_calls };
        function.params.iter().zip(params).for_each(|(&param, &class)| analysis.classes[param] = class);
        let mut seeded = SecondaryMap::new();
        while analysis.block(function, &function.body, &mut seeded) {}
        analysis
    }

    pub fn class(&self, value: Value) -> Class {
        self.classes[value]
    }

    pub fn is_uniform(&self, value: Value) -> bool {
        self.classes[value].is_uniform()
    }

    /// Whether lanes that start a trip of this loop together may end it in different ways.
    pub fn is_divergent(&self, node: &Loop) -> bool {
        let divergence = self.divergence(&node.body);
        divergence.breaks || divergence.continues
    }

    fn divergence(&self, block: &Block) -> Divergence {
        let mut found = Divergence::default();
        for node in &block.nodes {
            let Node::If(branching) = node else { continue };
            if self.is_uniform(branching.condition) {
                for inner in branching.branches.iter().map(|branch| self.divergence(branch)) {
                    found.breaks |= inner.breaks;
                    found.continues |= inner.continues;
                }
            } else {
                found.breaks |= node.leaves_by(Exit::Break);
                found.continues |= node.leaves_by(Exit::Continue);
            }
        }
        found
    }

    /// The class of each of `count` values that several exits give, chosen alike in all lanes.
    fn merge(&self, count: usize, exits: &[&[Value]]) -> Vec<Class> {
        let merged = |index| exits.iter().map(|args| self.classes[args[index]]).reduce(Class::join);
        (0..count).map(|index| merged(index).unwrap_or_default().join_uniform()).collect()
    }

    fn assign(&mut self, values: &[Value], classes: Vec<Class>, divergent: bool) {
        for (&value, class) in values.iter().zip(classes) {
            self.classes[value] = if divergent { Class::Varying } else { class };
        }
    }

    /// Returns whether a loop's parameter widened after its uses were classed.
    fn block(&mut self, function: &Function, block: &Block, seeded: &mut SecondaryMap<Value, bool>) -> bool {
        let mut widened = false;
        for node in &block.nodes {
            match node {
                Node::Inst(inst) => {
                    let inst = &function.insts[*inst];
                    let class = self.inst(function, inst);
                    inst.results().for_each(|result| self.classes[result] = class);
                }
                Node::If(node) => {
                    node.branches.iter().for_each(|branch| widened |= self.block(function, branch, seeded));
                    let yielding = node.branches.iter().filter(|branch| branch.exit == Exit::Yield);
                    let exits: Vec<&[Value]> = yielding.map(|branch| &branch.args[..]).collect();
                    let divergent = exits.len() > 1 && !self.is_uniform(node.condition);
                    self.assign(&node.results, self.merge(node.results.len(), &exits), divergent);
                }
                Node::Loop(node) => widened |= self.repeat(function, node, seeded),
            }
        }
        widened
    }

    fn repeat(&mut self, function: &Function, node: &Loop, seeded: &mut SecondaryMap<Value, bool>) -> bool {
        for (&param, &init) in node.params.iter().zip(&node.inits) {
            let start = self.classes[init].join_uniform();
            let known = std::mem::replace(&mut seeded[param], true);
            self.classes[param] = if known { self.classes[param].join(start) } else { start };
        }
        let mut widened = self.block(function, &node.body, seeded);
        let (mut breaks, mut continues) = (Vec::new(), vec![&node.params[..]]);
        node.body.for_each_loop_exit(&mut |block| {
            if block.exit == Exit::Break { &mut breaks } else { &mut continues }.push(&block.args[..]);
        });
        let divergence = self.divergence(&node.body);
        let before: Vec<Class> = node.params.iter().map(|&param| self.classes[param]).collect();
        // With a single `continue`, all the lanes that go round again arrive from the same place.
        let mixed = divergence.continues && continues.len() > 2;
        self.assign(&node.params, self.merge(node.params.len(), &continues), mixed);
        widened |= node.params.iter().map(|&param| self.classes[param]).ne(before);
        self.assign(&node.results, self.merge(node.results.len(), &breaks), divergence.breaks || divergence.continues);
        widened
    }

    fn inst(&self, function: &Function, inst: &InstData) -> Class {
        match inst.op {
            Op::Lanes(Lanes::Index) => return Class::Affine(1),
            Op::ReadLane(_) if self.across_calls => {}
            Op::Lanes(Lanes::Ballot) | Op::ReadLane(_) => return Class::Uniform,
            Op::Atomic { once: true, .. } if !self.across_calls => return Class::Uniform,
            Op::Lanes(_) | Op::LoadRows(_) | Op::Get(_) => return Class::Varying,
            op if op.has_effect() => return Class::Varying,
            _ => {}
        }
        let start = if inst.op.is_pure() { Class::Constant } else { Class::Uniform };
        let class = inst.args.iter().fold(start, |class, &arg| class.join(self.classes[arg]));
        match self.stride(function, inst) {
            _ if class.is_uniform() => class,
            Some(0) => Class::Uniform,
            stride => stride.map_or(Class::Varying, Class::Affine),
        }
    }

    fn stride(&self, function: &Function, inst: &InstData) -> Option<i32> {
        let (Op::Alu(op), &[a, b]) = (inst.op, &inst.args[..]) else { return None };
        let (first, second) = (self.classes[a].stride()?, self.classes[b].stride()?);
        match op {
            Alu::IAdd => Some(first.wrapping_add(second)),
            Alu::ISub => Some(first.wrapping_sub(second)),
            Alu::IMul => Some(first.wrapping_mul(function.constant_of(b)? as i32)),
            Alu::Shl => Some(first.wrapping_shl(function.constant_of(b)? as u32)),
            _ => None,
        }
    }
}
