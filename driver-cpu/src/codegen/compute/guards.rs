//! What the fast version of a region assumes.

use cranelift_entity::{EntitySet, SecondaryMap};
use tepui_ir::{Alu, Block, Builder, Exit, Function, Lanes, Module, Node, Op, Type, Val, Value};
use tepui_opt::{Class, Uniformity, cost, operands};

use super::item::classes;

/// A region that costs more is built only once.
const MAX_GUARDED_COST: usize = 6000;

/// The conditions that follow from a work-item's position alone, and most likely lead to most of its work.
#[derive(Default)]
pub struct Guards {
    likely: SecondaryMap<Value, Option<bool>>,
    /// Takes the region's parameters, and says whether all the conditions are as is likely.
    test: Option<Module>,
}

impl Guards {
    pub fn find(region: &Module) -> Self {
        let (function, mut likely) = (region.main(), SecondaryMap::<Value, Option<bool>>::new());
        let uniformity = Uniformity::analyze(function, &classes(function, [Class::Varying; 3]));
        let (mut nodes, mut conditions) = (Vec::new(), Vec::new());
        let mut derived: EntitySet<Value> = EntitySet::new();
        derived.extend(function.params.iter().copied());
        let mut pending =
            Vec::from_iter((cost(function, &function.body) <= MAX_GUARDED_COST).then_some(&function.body));
        while let Some(block) = pending.pop() {
            for node in &block.nodes {
                let follows = operands(function, node)
                    .iter()
                    .all(|&arg| derived.contains(arg) || function.constant_of(arg).is_some());
                match node {
                    Node::Inst(inst) if follows && function.insts[*inst].op.is_pure() => {
                        derived.extend(function.insts[*inst].results());
                        nodes.push(node.clone());
                    }
                    Node::If(node) if node.branches.iter().all(|branch| branch.exit == Exit::Yield) => {
                        if let Some(wrong) =
                            wrong_guess(function, node.condition).filter(|&wrong| derived.contains(wrong))
                        {
                            likely[node.condition] = Some(false);
                            conditions.push((wrong, false));
                            continue;
                        }
                        let holds = function.operands_of(node.condition, Alu::Rare).is_none()
                            && cost(function, &node.branches[0]) >= cost(function, &node.branches[1]);
                        let is_guard = follows
                            && !uniformity.is_uniform(node.condition)
                            && is_common(function, node.condition, holds, 8);
                        if is_guard && likely[node.condition].is_none() {
                            likely[node.condition] = Some(holds);
                            conditions.push((node.condition, holds));
                        }
                        if is_guard || uniformity.is_uniform(node.condition) {
                            pending.push(&node.branches[usize::from(!holds)]);
                        }
                    }
                    _ => {}
                }
            }
        }
        let test = (!conditions.is_empty()).then(|| {
            let mut shell = function.clone();
            shell.body =
                Block { nodes, exit: Exit::Return, args: conditions.iter().map(|condition| condition.0).collect() };
            let b = Builder::new();
            let params: Vec<Val<'_>> = function.params.iter().map(|&param| b.param(function.ty(param))).collect();
            let values = b.splice_function(&shell, 0, &params, |_, _, _| None);
            let passes =
                values.into_iter().zip(&conditions).map(|(value, &(_, holds))| if holds { value } else { !value });
            let all = passes.fold(b.bool(true), |all, passes| all & passes);
            let mut test = b.finish(&[all]);
            tepui_opt::tidy(&mut test);
            test
        });
        Self { likely, test }
    }

    pub fn pass<'b>(&self, b: &'b Builder, args: &[Val<'b>]) -> Val<'b> {
        self.test.as_ref().map_or(b.bool(true), |test| b.splice(test, args, |_, _, _| None)[0])
    }

    /// The region, for work-items that pass.
    pub fn assumed(&self, region: &Module) -> Module {
        let mut region = region.clone();
        tepui_opt::edit_body(region.main_mut(), |function, body| self.assume(function, body));
        tepui_opt::tidy(&mut region);
        region
    }

    fn assume(&self, function: &mut Function, block: &mut Block) {
        for node in &mut block.nodes {
            if let Node::If(node) = node
                && let Some(holds) = self.likely[node.condition]
            {
                node.condition = function.constant(Type::Bool, holds.into());
            }
            node.blocks_mut().iter_mut().for_each(|inner| self.assume(function, inner));
        }
    }
}

/// The lanes that `super::consecutive` guessed wrongly, if that is what `condition` asks.
fn wrong_guess(function: &Function, condition: Value) -> Option<Value> {
    let any = function.operands_of(condition, Alu::Rare)?[0];
    let ballot = function.inst_of(function.operands_of(any, Alu::INe)?[0])?;
    (ballot.op == Op::Lanes(Lanes::Ballot)).then(|| ballot.args[0])
}

/// Whether a condition can be `holds` in a whole vector, as a test for one particular id cannot.
fn is_common(function: &Function, condition: Value, holds: bool, depth: usize) -> bool {
    let of = |value, holds| depth > 0 && is_common(function, value, holds, depth - 1);
    match function.inst_of(condition).map(|inst| (inst.op, &inst.args[..])) {
        Some((Op::Alu(Alu::Not), &[a])) => of(a, !holds),
        Some((Op::Alu(op @ (Alu::And | Alu::Or)), &[a, b])) if (op == Alu::And) == holds => {
            of(a, holds) && of(b, holds)
        }
        Some((Op::Alu(Alu::And | Alu::Or), &[a, b])) => of(a, holds) || of(b, holds),
        Some((Op::Alu(Alu::Select), &[a, b, c])) => of(a, true) && of(b, holds) || of(a, false) && of(c, holds),
        Some((Op::Alu(Alu::IEq), _)) => !holds,
        Some((Op::Alu(Alu::INe), _)) => holds,
        _ => function.constant_of(condition).is_none_or(|bits| (bits != 0) == holds),
    }
}
