//! Control flow: jumps where lanes agree, and masks where they do not.
//!
//! Code runs only while some lane is active, apart from branches that are too small to be worth a test.

use tepui_ir::{Alu, Block, Exit, If, Loop, Node, Op, Value};
use tepui_x86::{Condition, Label, Reg};

use super::SimdTranslator;
use super::joins::Join;
use super::leaf::{Leaf, Mask};
use crate::divergence::{params_are_mixed, results_are_mixed};
use crate::translator::{Result, branch_order, walk};

/// The most instructions that a branch runs without first asking whether any lane takes it.
const MAX_UNTESTED: usize = 8;

struct OpenLoop {
    top: Label,
    end: Label,
    params: Join,
    results: Join,
    /// Where lanes that continue wait, if others may still have to finish the trip.
    waiting: Option<Join>,
}

#[derive(Default)]
pub(super) struct Flow {
    /// `None` while all lanes are active.
    pub active: Option<Reg>,
    /// Where to go when no lane is left: the end of the innermost divergent branch or trip.
    idle: Option<Label>,
    /// For each open `if`. A uniform one has a label to yield to.
    ifs: Vec<(Join, Option<Label>)>,
    loops: Vec<OpenLoop>,
}

fn leaves_loop(block: &Block) -> bool {
    block.leaves_by(Exit::Break) || block.leaves_by(Exit::Continue)
}

impl<L: Leaf> SimdTranslator<'_, L> {
    fn leave_if_idle(&mut self, to: Option<Label>) {
        if let Some((active, to)) = self.flow.active.zip(to) {
            self.test_mask(active);
            self.asm.branch(Condition::Equal, to);
        }
    }

    fn nested(&mut self, block: &Block) -> Result {
        self.stored_offsets = None;
        walk(self, self.function, block)?;
        self.stored_offsets = None;
        Ok(())
    }

    /// Whether a branch seldom runs: its condition says so, or it only raises a flag in memory.
    fn is_cold(&self, node: &If, index: usize) -> bool {
        let function = self.function;
        let raises_flag = matches!(node.branches[index].nodes[..], [Node::Inst(inst)] if {
            let inst = &function.insts[inst];
            matches!(inst.op, Op::Store(_)) && inst.args[1..].iter().all(|&arg| function.constant_of(arg).is_some())
        });
        raises_flag || index == 0 && function.operands_of(node.condition, Alu::Rare).is_some()
    }

    /// Translates a branch, and places the label that follows it.
    fn branch_until(&mut self, node: &If, index: usize, next: Label) -> Result {
        let outer = self.asm.set_cold(true);
        self.asm.set_cold(outer || self.is_cold(node, index));
        self.nested(&node.branches[index])?;
        self.asm.bind(next);
        self.asm.set_cold(outer);
        Ok(())
    }

    pub(super) fn translate_if(&mut self, node: &If) -> Result {
        let plan = self.plan;
        let mixed = results_are_mixed(&plan.uniformity, node);
        let mut results = self.new_join(&node.results, |result| plan.result_home(result), mixed);
        let uniform = plan.uniformity.is_uniform(node.condition);
        let in_divergent_loop = self.flow.loops.last().is_some_and(|open| open.results.mixed);
        let loses_lanes = |branch: &Block| branch.exit == Exit::Yield && leaves_loop(branch);
        if (uniform || mixed) && in_divergent_loop && node.branches.iter().any(loses_lanes) {
            results.lanes = Some(self.asm.register(L::MASK));
        }
        let end = uniform.then(|| self.asm.label());
        self.flow.ifs.push((results.clone(), end));
        match end {
            Some(end) => self.uniform_if(node, end)?,
            None => self.divergent_if(node, &results)?,
        }
        self.flow.ifs.pop();
        if results.lanes.is_some() {
            self.flow.active = results.lanes;
            self.leave_if_idle(self.flow.idle.filter(|_| mixed));
        }
        self.define_join(&node.results, &results);
        Ok(())
    }

    fn uniform_if(&mut self, node: &If, end: Label) -> Result {
        let (active, other) = (self.flow.active, self.asm.label());
        let [first, second] = branch_order(node);
        let holds = self.test(node.condition);
        self.asm.branch(if first == 0 { !holds } else { holds }, other);
        self.branch_until(node, first, other)?;
        self.flow.active = active;
        self.branch_until(node, second, end)?;
        self.flow.active = active;
        Ok(())
    }

    /// Starts a mixed join as what one branch yields in all lanes, if that is known before it runs, for the
    /// other to replace. Returns that branch.
    fn start_join(&mut self, node: &If, results: &Join) -> Option<usize> {
        let function = self.function;
        let is_ready = |branch: &Block| {
            branch.nodes.is_empty() || branch.args.iter().all(|&arg| function.constant_of(arg).is_some())
        };
        let default = node.branches.iter().rposition(is_ready).filter(|_| results.lanes.is_none());
        match default.map(|default| &node.branches[default].args) {
            Some(args) if args.iter().any(|&arg| function.constant_of(arg) != Some(0)) => {
                self.yield_to_if(args);
                self.flow.ifs.last_mut().expect("this `if` is open").0.prefilled = true;
            }
            _ => self.clear(results),
        }
        default
    }

    /// Unless both branches yield, the first leaves the loop, and the second is all that remains of
    /// the block around them.
    fn divergent_if(&mut self, node: &If, results: &Join) -> Result {
        let (active, idle, condition) = (self.flow.active, self.flow.idle, self.mask(node.condition));
        let default = results.mixed.then(|| self.start_join(node, results)).flatten();
        let mut first_taken: Option<Mask> = None;
        for (turn, index) in branch_order(node).into_iter().enumerate() {
            let (branch, is_default) = (&node.branches[index], Some(index) == default);
            if is_default && branch.nodes.is_empty() {
                continue;
            }
            self.flow.active = active;
            // With one reader, a comparison can take the active lanes as its mask.
            let wanted = first_taken.map_or(if index == 0 { condition } else { !condition }, |first| !first);
            let taken = *first_taken.insert(self.among_active(wanted));
            self.flow.active = Some(self.upright(taken));
            if turn == 1 && !results.mixed {
                self.leave_if_idle(idle);
                return self.nested(branch);
            }
            let end = self.asm.label();
            self.leave_if_idle(Some(end).filter(|_| !self.is_tiny(branch) || self.is_cold(node, index)));
            self.flow.idle = Some(end);
            // What the default branch yields has been taken already.
            self.flow.ifs.extend(is_default.then(Default::default));
            self.branch_until(node, index, end)?;
            self.flow.ifs.pop_if(|_| is_default);
            self.flow.idle = idle;
        }
        self.flow.active = active;
        Ok(())
    }

    fn is_tiny(&self, block: &Block) -> bool {
        let is_cheap = |node: &Node| {
            let Node::Inst(inst) = node else { return false };
            let inst = &self.function.insts[*inst];
            match inst.op {
                Op::Load(access) | Op::Store(access) => self.is_masked_vector(access, inst.args[1]),
                op => matches!(op, Op::Alu(_)),
            }
        };
        block.nodes.len() <= MAX_UNTESTED && block.nodes.iter().all(is_cheap)
    }

    pub(super) fn yield_to_if(&mut self, args: &[Value]) {
        let (mut results, end) = self.flow.ifs.pop().expect("an `if` is open");
        self.arrive(&results, args, results.mixed);
        results.reached = true;
        self.flow.ifs.push((results, end));
        end.inspect(|&end| self.asm.jump(end));
    }

    /// Whether some lanes may continue while others have yet to run the second branch of an `if`,
    /// or what follows it.
    fn continues_early(&self, block: &Block) -> bool {
        block.nodes.iter().any(|node| {
            let Node::If(node) = node else { return false };
            let [first, second] = branch_order(node).map(|index| &node.branches[index]);
            if self.plan.uniformity.is_uniform(node.condition) {
                return self.continues_early(first) || self.continues_early(second);
            }
            let mixed = results_are_mixed(&self.plan.uniformity, node);
            first.leaves_by(Exit::Continue)
                || if mixed { second.leaves_by(Exit::Continue) } else { self.continues_early(second) }
        })
    }

    pub(super) fn translate_loop(&mut self, node: &Loop) -> Result {
        let (plan, active, idle) = (self.plan, self.flow.active, self.flow.idle);
        let (divergent, mixed) = (plan.uniformity.is_divergent(node), params_are_mixed(&plan.uniformity, node));
        let mut results = self.new_join(&node.results, |result| plan.result_home(result), divergent);
        results.reached = true;
        let mut params = self.new_join(&node.params, |param| plan.param_home(param), false);
        params.lanes = divergent.then(|| self.asm.register(L::MASK));
        let waiting = (mixed || self.continues_early(&node.body)).then(|| {
            let mut waiting = self.new_join(&node.params, |param| plan.param_home(param), mixed);
            (waiting.reached, waiting.lanes) = (true, Some(self.asm.register(L::MASK)));
            waiting
        });
        if divergent {
            self.clear(&results);
        }
        self.arrive(&params, &node.inits, false);
        let (top, tail, end) = (self.asm.begin_loop(), self.asm.label(), self.asm.label());
        waiting.as_ref().inspect(|waiting| self.clear(waiting));
        self.define_join(&node.params, &params);
        (self.flow.active, self.flow.idle) = (params.lanes.or(active), Some(tail));
        self.flow.loops.push(OpenLoop { top, end, params, results, waiting });
        self.nested(&node.body)?;
        let OpenLoop { params, results, waiting, .. } = self.flow.loops.pop().expect("it was pushed");
        self.asm.bind(tail);
        if let Some(waiting) = waiting {
            self.flow.active = waiting.lanes;
            self.leave_if_idle(Some(end));
            params.registers().zip(waiting.registers()).for_each(|(to, from)| self.asm.copy(to, from));
            self.asm.jump(top);
        }
        self.asm.bind(end);
        (self.flow.active, self.flow.idle) = (active, idle);
        self.define_join(&node.results, &results);
        Ok(())
    }

    pub(super) fn break_loop(&mut self, args: &[Value]) {
        let open = self.flow.loops.pop().expect("a loop is open");
        self.arrive(&open.results, args, false);
        self.asm.jump(self.flow.idle.filter(|_| open.results.mixed).unwrap_or(open.end));
        self.flow.loops.push(open);
    }

    pub(super) fn continue_loop(&mut self, args: &[Value]) {
        let open = self.flow.loops.pop().expect("a loop is open");
        self.arrive(open.waiting.as_ref().unwrap_or(&open.params), args, open.waiting.is_some());
        self.asm.jump(self.flow.idle.filter(|_| open.waiting.is_some()).unwrap_or(open.top));
        self.flow.loops.push(open);
    }
}
