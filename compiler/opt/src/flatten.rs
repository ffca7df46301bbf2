//! Takes all invocations through a divergent `if` or loop together, with a flag for those that really run.
//!
//! ```text
//! r = loop { if c { break (a) }  ... }    =>    loop { r = select (active & c, a, r)  active &= !c  ...
//!                                                      if !any (active) { break } }
//! ```
//!
//! Arithmetic and barriers run regardless. Whatever else is inside goes under `if active`.

use cranelift_entity::PrimaryMap;
use tepui_ir::{
    Alu, Block, Exit, Function, If, Lanes, Loop, Module, Node, Op, Type, Value, Values, Variable, VariableData,
};

use crate::edit::{Aliases, edit_body, get, push, push_select, set, zeros};
use crate::{Class, Uniformity};

/// Flattens the divergent control flow that has a barrier in it, so that a whole group reaches each barrier.
/// A vote, whether a `bool` is true anywhere in the group, is left as a ballot that is not zero.
pub fn converge_at_barriers(module: &mut Module, params: &[Class]) {
    while flatten(module, params, has_barrier) {}
}

/// Flattens the divergent loops that touch no memory, so that [`crate::interleave`] can weave them.
pub fn converge_loops(module: &mut Module, params: &[Class]) {
    flatten(module, params, |function, node| {
        let mut is_pure = matches!(node, Node::Loop(_));
        node.blocks().iter().for_each(|body| body.for_each_inst(|inst| is_pure &= function.insts[inst].op.is_pure()));
        is_pure
    });
}

pub fn has_barrier(function: &Function, node: &Node) -> bool {
    matches!(node, Node::Inst(inst) if function.insts[*inst].op == Op::Barrier)
        || node.blocks().iter().flat_map(|block| &block.nodes).any(|node| has_barrier(function, node))
}

fn flatten(module: &mut Module, params: &[Class], wanted: fn(&Function, &Node) -> bool) -> bool {
    let function = &mut module.functions[module.entry];
    let uniformity = Uniformity::analyze(function, params);
    let is_chosen = |function: &Function, node: &Node| match node {
        Node::Inst(_) => false,
        Node::If(inner) => !uniformity.is_uniform(inner.condition) && wanted(function, node),
        Node::Loop(inner) => uniformity.is_divergent(inner) && wanted(function, node),
    };
    let mut aliases = Aliases::default();
    let progress = edit_body(function, |function, body| {
        let active = module.variables.push(VariableData { ty: Type::Bool, len: 1 });
        Flattener { function, variables: &mut module.variables, aliases: &mut aliases, active }.search(body, &is_chosen)
    });
    if progress {
        aliases.apply(function);
        crate::tidy(module);
    }
    progress
}

/// Where the exits of one kind leave their arguments.
struct Join {
    variables: Vec<Variable>,
    /// An exit must leave alone the lanes that it does not have.
    mixed: bool,
}

struct Trip {
    params: Join,
    results: Join,
    continuing: Variable,
    /// The lanes that a break gives its results to. If there is only one, all that began the trip may have
    /// them, since those that go on will be given them again.
    breaking: Variable,
}

struct Flattener<'a> {
    function: &'a mut Function,
    variables: &'a mut PrimaryMap<Variable, VariableData>,
    aliases: &'a mut Aliases,
    active: Variable,
}

impl Flattener<'_> {
    fn search(&mut self, block: &mut Block, is_chosen: &impl Fn(&Function, &Node) -> bool) -> bool {
        let mut progress = false;
        for mut node in std::mem::take(&mut block.nodes) {
            if is_chosen(self.function, &node) && node.finishes() {
                self.set_flag(&mut block.nodes, self.active, true);
                self.node(node, &mut block.nodes, None);
                progress = true;
            } else {
                node.blocks_mut().iter_mut().for_each(|inner| progress |= self.search(inner, is_chosen));
                block.nodes.push(node);
            }
        }
        progress
    }

    fn set_flag(&mut self, out: &mut Vec<Node>, flag: Variable, to: bool) {
        let value = self.function.constant(Type::Bool, to.into());
        set(self.function, out, flag, value);
    }

    fn flag(&mut self, out: &mut Vec<Node>, flag: Variable) -> Value {
        get(self.function, out, flag, Type::Bool)
    }

    fn logic(&mut self, out: &mut Vec<Node>, op: Alu, args: &[Value]) -> Value {
        push(self.function, out, Op::Alu(op), args, Type::Bool)
    }

    fn join(&mut self, values: &[Value], mixed: bool) -> Join {
        let variable = |&value: &Value| self.variables.push(VariableData { ty: self.function.ty(value), len: 1 });
        Join { variables: values.iter().map(variable).collect(), mixed }
    }

    fn arrive(&mut self, out: &mut Vec<Node>, join: &Join, args: &[Value], lanes: Option<Variable>) {
        let lanes = lanes.map(|lanes| self.flag(out, lanes));
        for (&variable, &arg) in join.variables.iter().zip(args) {
            let old = get(self.function, out, variable, self.variables[variable].ty);
            let value = lanes.map_or(arg, |lanes| push_select(self.function, out, lanes, arg, old));
            set(self.function, out, variable, value);
        }
    }

    fn define(&mut self, out: &mut Vec<Node>, values: &[Value], join: &Join) {
        for (&value, &variable) in values.iter().zip(&join.variables) {
            self.aliases.add(&[value], &[get(self.function, out, variable, self.variables[variable].ty)]);
        }
    }

    fn block(&mut self, block: Block, out: &mut Vec<Node>, yields: Option<&Join>, trip: Option<&Trip>) {
        for node in block.nodes {
            let runs_regardless = match &node {
                Node::Inst(inst) => self.function.insts[*inst].op.is_pure(),
                _ => node.leaves_by(Exit::Break) || node.leaves_by(Exit::Continue) || !node.finishes(),
            };
            if runs_regardless || has_barrier(self.function, &node) {
                self.node(node, out, trip);
            } else {
                self.guard(node, out);
            }
        }
        match (block.exit, yields, trip) {
            (Exit::Yield, Some(yields), _) => {
                return self.arrive(out, yields, &block.args, yields.mixed.then_some(self.active));
            }
            (Exit::Break, _, Some(trip)) => self.arrive(out, &trip.results, &block.args, Some(trip.breaking)),
            (Exit::Continue, _, Some(trip)) => {
                self.arrive(out, &trip.params, &block.args, trip.params.mixed.then_some(self.active));
                let flags = [self.active, trip.continuing].map(|flag| self.flag(out, flag));
                let either = self.logic(out, Alu::Or, &flags);
                set(self.function, out, trip.continuing, either);
            }
            _ => {}
        }
        self.set_flag(out, self.active, false);
    }

    fn guard(&mut self, mut node: Node, out: &mut Vec<Node>) {
        let function = &mut *self.function;
        let (old, inner): (Values, Values) = match &mut node {
            Node::Inst(inst) => {
                let data = function.insts[*inst].clone();
                *inst = function.create(data.op, data.precision, &data.args, &function.types_of(data.results()));
                (data.results().collect(), function.insts[*inst].results().collect())
            }
            Node::If(node) => renew(function, &mut node.results),
            Node::Loop(node) => renew(function, &mut node.results),
        };
        let mut results = old.clone();
        renew(function, &mut results);
        self.aliases.add(&old, &results);
        let skipped = Block { args: zeros(function, &old), ..Block::default() };
        let branches = [Block { nodes: vec![node], exit: Exit::Yield, args: inner }, skipped];
        let condition = self.flag(out, self.active);
        out.push(Node::If(Box::new(If { condition, branches, results })));
    }

    fn node(&mut self, node: Node, out: &mut Vec<Node>, trip: Option<&Trip>) {
        match node {
            Node::Inst(_) => out.push(node),
            Node::If(node) => self.branch(*node, out, trip),
            Node::Loop(node) => self.repeat(*node, out),
        }
    }

    fn branch(&mut self, node: If, out: &mut Vec<Node>, trip: Option<&Trip>) {
        let (entering, mut results) = (self.flag(out, self.active), self.join(&node.results, false));
        let conditions = [node.condition, self.logic(out, Alu::Not, &[node.condition])];
        let mut yielded = Values::new();
        for (branch, condition) in node.branches.into_iter().zip(conditions) {
            let (taking, yields) = (self.logic(out, Alu::And, &[entering, condition]), branch.exit == Exit::Yield);
            set(self.function, out, self.active, taking);
            self.block(branch, out, Some(&results), trip);
            results.mixed = yields;
            yielded.push(self.flag(out, self.active));
        }
        let either = self.logic(out, Alu::Or, &yielded);
        set(self.function, out, self.active, either);
        self.define(out, &node.results, &results);
    }

    fn repeat(&mut self, node: Loop, out: &mut Vec<Node>) {
        let (mut breaks, mut continues) = (0, 0);
        node.body.for_each_loop_exit(&mut |block| {
            *if block.exit == Exit::Break { &mut breaks } else { &mut continues } += 1
        });
        let [continuing, starting] = [(); 2].map(|()| self.variables.push(VariableData { ty: Type::Bool, len: 1 }));
        let breaking = if breaks == 1 { starting } else { self.active };
        let trip = Trip {
            params: self.join(&node.params, continues > 1),
            results: self.join(&node.results, true),
            continuing,
            breaking,
        };
        let (entering, nothing) = (self.flag(out, self.active), zeros(self.function, &node.results));
        self.arrive(out, &trip.params, &node.inits, None);
        self.arrive(out, &trip.results, &nothing, None);

        let mut nodes = Vec::new();
        self.define(&mut nodes, &node.params, &trip.params);
        self.set_flag(&mut nodes, continuing, false);
        let active = self.flag(&mut nodes, self.active);
        set(self.function, &mut nodes, starting, active);
        self.block(node.body, &mut nodes, None, Some(&trip));
        let next = self.flag(&mut nodes, continuing);
        set(self.function, &mut nodes, self.active, next);
        let (votes, none) = (
            push(self.function, &mut nodes, Op::Lanes(Lanes::Ballot), &[next], Type::I32),
            self.function.constant(Type::I32, 0),
        );
        let condition = self.logic(&mut nodes, Alu::IEq, &[votes, none]);
        let branches = [Block { exit: Exit::Break, ..Block::default() }, Block::default()];
        nodes.push(Node::If(Box::new(If { condition, branches, results: Values::new() })));
        let (body, [inits, params, results]) =
            (Block { nodes, exit: Exit::Continue, args: Values::new() }, Default::default());
        out.push(Node::Loop(Box::new(Loop { inits, params, body, results })));
        set(self.function, out, self.active, entering);
        self.define(out, &node.results, &trip.results);
    }
}

/// Replaces joins by new ones, and gives the old and the new.
fn renew(function: &mut Function, joins: &mut Values) -> (Values, Values) {
    let new: Values = joins.iter().map(|&value| function.join(function.ty(value))).collect();
    (std::mem::replace(joins, new.clone()), new)
}
