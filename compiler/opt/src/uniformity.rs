//! Classes each value by how it differs between the lanes that are active where it is defined.
//!
//! One walk classes each value as if loops kept their parameters' first classes. All that can change after that
//! is that a value turns out to be varying, which then spreads along the links that the walk left.

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;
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
        Self { classes: SecondaryMap::with_default(class) }
    }

    fn run(function: &Function, params: &[Class], across_calls: bool) -> Self {
        let mut classes = SecondaryMap::with_capacity(function.values.len());
        function.params.iter().zip(params).for_each(|(&param, &class)| classes[param] = class);
        let (last_link, links, varying) = Default::default();
        let mut walk = Walk { function, across_calls, classes, last_link, links, varying, flags: 0 };
        walk.block(&function.body, None);
        walk.spread();
        walk.classes.resize(function.values.len());
        Self { classes: walk.classes }
    }

    pub fn class(&self, value: Value) -> Class {
        self.classes[value]
    }

    pub fn is_uniform(&self, value: Value) -> bool {
        self.classes[value].is_uniform()
    }

    /// Whether lanes that start a trip of this loop together may end it in different ways.
    pub fn is_divergent(&self, node: &Loop) -> bool {
        self.parts_lanes(&node.body)
    }

    fn parts_lanes(&self, block: &Block) -> bool {
        block.nodes.iter().any(|node| match node {
            Node::If(branching) if self.is_uniform(branching.condition) => {
                branching.branches.iter().any(|branch| self.parts_lanes(branch))
            }
            _ => node.leaves_by(Exit::Break) || node.leaves_by(Exit::Continue),
        })
    }
}

/// Stand-ins for values, which are varying if some lanes may leave a loop's trip that way while others stay.
#[derive(Clone, Copy)]
struct Divergence {
    breaks: Value,
    continues: Value,
}

struct Walk<'a> {
    function: &'a Function,
    /// The lanes of several calls count as one set.
    across_calls: bool,
    classes: SecondaryMap<Value, Class>,
    /// For each value, a list in `links` of those that are varying if it is.
    last_link: SecondaryMap<Value, Option<u32>>,
    links: Vec<(Value, Option<u32>)>,
    /// Those whose links have yet to be followed.
    varying: Vec<Value>,
    /// How many stand-ins are numbered after the function's values.
    flags: usize,
}

impl Walk<'_> {
    fn make_varying(&mut self, value: Value) {
        if std::mem::replace(&mut self.classes[value], Class::Varying) != Class::Varying {
            self.varying.push(value);
        }
    }

    fn link(&mut self, source: Value, user: Value) {
        match self.classes[source] {
            // No join feeds it.
            Class::Constant => {}
            Class::Varying => self.make_varying(user),
            _ => {
                let earlier = self.last_link[source].replace(self.links.len() as u32);
                self.links.push((user, earlier));
            }
        }
    }

    fn spread(&mut self) {
        while let Some(value) = self.varying.pop() {
            let mut next = self.last_link.get(value).copied().flatten();
            while let Some((user, earlier)) = next.map(|index| self.links[index as usize]) {
                self.make_varying(user);
                next = earlier;
            }
        }
    }

    fn flag(&mut self) -> Value {
        self.flags += 1;
        let flag = Value::new(self.function.values.len() + self.flags);
        self.classes[flag] = Class::Uniform;
        flag
    }

    /// Classes joins by the first arguments that they receive.
    fn start(&mut self, joins: &[Value], args: Option<&[Value]>) {
        for (index, &join) in joins.iter().enumerate() {
            self.classes[join] = args.map_or(Class::Uniform, |args| self.classes[args[index]].join_uniform());
        }
    }

    fn feed(&mut self, joins: &[Value], args: &[Value]) {
        for (&join, &arg) in joins.iter().zip(args) {
            match self.classes[join].join(self.classes[arg]) {
                Class::Varying => self.make_varying(join),
                _ => self.link(arg, join),
            }
        }
    }

    /// For results that receive the arguments of `exits`, as `choosers` decide.
    fn merge(&mut self, results: &[Value], exits: &[&[Value]], choosers: &[Value]) {
        self.start(results, exits.first().copied());
        exits.iter().for_each(|args| self.feed(results, args));
        choosers.iter().for_each(|&chooser| results.iter().for_each(|&result| self.link(chooser, result)));
    }

    fn block(&mut self, block: &Block, around: Option<Divergence>) {
        for node in &block.nodes {
            match node {
                Node::Inst(inst) => self.inst(&self.function.insts[*inst]),
                Node::If(branching) => {
                    branching.branches.iter().for_each(|branch| self.block(branch, around));
                    let yielding = branching.branches.iter().filter(|branch| branch.exit == Exit::Yield);
                    let exits: SmallVec<[&[Value]; 2]> = yielding.map(|branch| &branch.args[..]).collect();
                    self.merge(&branching.results, &exits, (exits.len() > 1).then_some(branching.condition).as_slice());
                    let Some(Divergence { breaks, continues }) = around else { continue };
                    for (exit, flag) in [(Exit::Break, breaks), (Exit::Continue, continues)] {
                        if node.leaves_by(exit) {
                            self.link(branching.condition, flag);
                        }
                    }
                }
                Node::Loop(node) => self.repeat(node),
            }
        }
    }

    fn repeat(&mut self, node: &Loop) {
        let divergence = Divergence { breaks: self.flag(), continues: self.flag() };
        self.merge(&node.params, &[&node.inits], &[]);
        self.block(&node.body, Some(divergence));
        let (mut breaks, mut continues) = (Vec::new(), Vec::new());
        node.body.for_each_loop_exit(&mut |block| {
            if block.exit == Exit::Break { &mut breaks } else { &mut continues }.push(&block.args[..]);
        });
        continues.iter().for_each(|args| self.feed(&node.params, args));
        // With a single `continue`, all the lanes that go round again arrive from the same place.
        if continues.len() > 1 {
            node.params.iter().for_each(|&param| self.link(divergence.continues, param));
        }
        self.merge(&node.results, &breaks, &[divergence.breaks, divergence.continues]);
    }

    fn inst(&mut self, inst: &InstData) {
        let fixed = self.fixed_class(inst.op);
        let class = fixed.unwrap_or_else(|| self.class_by_operands(inst));
        for result in inst.results() {
            self.classes[result] = class;
            if fixed.is_none() && class != Class::Varying {
                inst.args.iter().for_each(|&arg| self.link(arg, result));
            }
        }
    }

    fn fixed_class(&self, op: Op) -> Option<Class> {
        match op {
            Op::Lanes(Lanes::Index) => Some(Class::Affine(1)),
            Op::ReadLane(_) if self.across_calls => None,
            Op::Lanes(Lanes::Ballot) | Op::ReadLane(_) => Some(Class::Uniform),
            Op::Atomic { once: true, .. } if !self.across_calls => Some(Class::Uniform),
            Op::Lanes(_) | Op::LoadRows(_) | Op::Get(_) => Some(Class::Varying),
            op => op.has_effect().then_some(Class::Varying),
        }
    }

    fn class_by_operands(&self, inst: &InstData) -> Class {
        let start = if inst.op.is_pure() { Class::Constant } else { Class::Uniform };
        let class = inst.args.iter().fold(start, |class, &arg| class.join(self.classes[arg]));
        match self.stride(inst) {
            _ if class.is_uniform() => class,
            Some(0) => Class::Uniform,
            stride => stride.map_or(Class::Varying, Class::Affine),
        }
    }

    fn stride(&self, inst: &InstData) -> Option<i32> {
        let (Op::Alu(op), &[a, b]) = (inst.op, &inst.args[..]) else { return None };
        let (first, second) = (self.classes[a].stride()?, self.classes[b].stride()?);
        match op {
            Alu::IAdd => Some(first.wrapping_add(second)),
            Alu::ISub => Some(first.wrapping_sub(second)),
            Alu::IMul => Some(first.wrapping_mul(self.function.constant_of(b)? as i32)),
            Alu::Shl => Some(first.wrapping_shl(self.function.constant_of(b)? as u32)),
            _ => None,
        }
    }
}
