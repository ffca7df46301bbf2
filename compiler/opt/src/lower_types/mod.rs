//! Leaves only `bool`, `i32`, `f32` and `f64`, and those `i64`s that are the same in all lanes.
//!
//! ```text
//! x: i64 = uresize (i)
//! y: i64 = imul (x, i64 12)    =>    z: i32 = imul (i, i32 12)
//! z: i32 = uresize (y)
//! ```
//!
//! An `i8`, an `i16` or the bits of an `f16` become an `i32`, and an `i64` becomes two. Each value is
//! built in every form that a use might want, and the clean-up drops the forms that none does.

mod arithmetic;
mod floats;
mod lowered;
mod narrow;
mod pair;

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use tepui_ir::Type::{F16, I8, I16, I32, I64};
use tepui_ir::{
    Access, Alu, Block, Builder, Exit, Function, InstData, Loop, Module, Node, Op, Signature, Type, Vals, Value,
    Variable,
};

use crate::rules::Phase;
use crate::{Class, Uniformity, clean, run};
use lowered::{Layout, Lowered};

/// Keeps results the same to the bit. `params` classes the parameters of the inlined module. They keep
/// their types, as do its results and the operands of whatever a driver has yet to lower.
pub fn lower_types(module: &mut Module, params: &[Class]) {
    lower_if_needed(module, &Uniformity::analyze(module.main(), params));
}

/// As [`lower_types`], for a target with no scalar unit: no `i64` stays whole.
pub fn lower_all_types(module: &mut Module) {
    lower_if_needed(module, &Uniformity::all(Class::Varying));
}

/// As [`lower_types`], for a target that has every operation on `i64`s: they stay whole, except in variables.
pub fn lower_narrow_types(module: &mut Module) {
    lower_and_clean(module, &Uniformity::all(Class::Constant), true);
}

fn lower_if_needed(module: &mut Module, uniformity: &Uniformity) {
    if !types_are_lowered(module, module.main(), uniformity) {
        lower_and_clean(module, uniformity, false);
    }
}

fn lower_and_clean(module: &mut Module, uniformity: &Uniformity, has_wide_unit: bool) {
    run(module, "lowering types", |module| *module = lower(module, uniformity, has_wide_unit));
    clean(module, Phase::Final, None);
}

/// Whether [`lower_types`] has nothing to do, with `function` as the entry of `module`.
pub fn types_are_lowered(module: &Module, function: &Function, uniformity: &Uniformity) -> bool {
    let stays = |value: Value| match function.ty(value) {
        I8 | I16 | F16 => false,
        ty => ty != I64 || uniformity.is_uniform(value),
    };
    let mut lowered = module.variables.values().all(|data| !matches!(data.ty, I8 | I16 | F16 | I64));
    function.body.for_each_node(&mut |node| {
        lowered &= match node {
            Node::Inst(inst) => {
                let inst = &function.insts[*inst];
                let values = || inst.args[address_operands(inst).min(1)..].iter().copied().chain(inst.results());
                inst.args.iter().copied().chain(inst.results()).all(stays)
                    && (values().all(|value| function.ty(value) != I64) || keeps_whole(function, uniformity, inst))
            }
            Node::If(node) => node.results.iter().copied().all(stays),
            Node::Loop(node) => node.params.iter().chain(&node.results).copied().all(stays),
        }
    });
    lowered
}

/// How many of the first operands say where in memory an instruction acts.
fn address_operands(inst: &InstData) -> usize {
    match inst.op {
        Op::Load(_) | Op::LoadRows(_) => inst.args.len(),
        Op::Store(access) | Op::StoreRows(access) => inst.args.len() - usize::from(access.count),
        Op::Atomic { .. } | Op::Prefetch => 2,
        _ => 0,
    }
}

/// Whether a scalar unit can do the instruction on whole `i64`s.
fn keeps_whole(function: &Function, uniformity: &Uniformity, inst: &InstData) -> bool {
    let is_scalar = |value: Value| uniformity.is_uniform(value) && !function.ty(value).is_float();
    let suits = match inst.op {
        Op::Alu(Alu::LeadingZeros | Alu::CountOnes) => false,
        Op::Alu(op) => op.signature() != Signature::Bitcast,
        op => matches!(op, Op::Load(_) | Op::Store(_)),
    };
    suits && inst.args.iter().copied().chain(inst.results()).all(is_scalar)
}

fn lower(module: &Module, uniformity: &Uniformity, has_wide_unit: bool) -> Module {
    let (b, source) = (&Builder::new(), module.main());
    let mut lowerer =
        Lowerer { b, source, uniformity, has_wide_unit, values: SecondaryMap::new(), variables: SecondaryMap::new() };
    for (variable, data) in &module.variables {
        let parts = Layout::split(data.ty).types();
        lowerer.variables[variable] = parts.into_iter().map(|ty| b.variable(ty, data.len)).collect();
    }
    let params: Vals<'_> = source.params.iter().map(|&param| b.param(source.ty(param))).collect();
    source.params.iter().zip(params).for_each(|(&param, val)| lowerer.values[param] = Some(Lowered::of(val)));
    lowerer.block(&source.body, &[], None);
    let results: Vals<'_> = match source.body.exit {
        Exit::Return => source.body.args.iter().map(|&arg| lowerer.lowered(arg).whole()).collect(),
        _ => source.result_types.iter().map(|&ty| b.constant(ty, 0)).collect(),
    };
    b.finish(&results)
}

struct Lowerer<'a, 'b> {
    b: &'b Builder,
    source: &'a Function,
    uniformity: &'a Uniformity,
    /// The target also counts the bits of `i64`s, and converts them to and from singles and doubles.
    has_wide_unit: bool,
    values: SecondaryMap<Value, Option<Lowered<'b>>>,
    /// One for each part.
    variables: SecondaryMap<Variable, SmallVec<[Variable; 2]>>,
}

impl<'b> Lowerer<'_, 'b> {
    fn lowered(&self, value: Value) -> Lowered<'b> {
        match self.source.constant_of(value) {
            Some(bits) => Lowered::of(self.b.constant(self.source.ty(value), bits)),
            None => self.values[value].expect("it is in scope"),
        }
    }

    fn join_layout(&self, join: Value) -> Layout {
        Layout::new(self.source.ty(join), self.uniformity.is_uniform(join))
    }

    fn join_types(&self, joins: &[Value]) -> Vec<Type> {
        joins.iter().flat_map(|&join| self.join_layout(join).types()).collect()
    }

    fn arguments(&self, args: &[Value], joins: &[Value]) -> Vals<'b> {
        args.iter().zip(joins).flat_map(|(&arg, &join)| self.join_layout(join).parts(self.lowered(arg))).collect()
    }

    fn define_joins(&mut self, joins: &[Value], parts: Vals<'b>) {
        let mut parts = parts.into_iter();
        joins.iter().for_each(|&join| self.values[join] = Some(self.join_layout(join).assemble(&mut parts)));
    }

    /// Returns what it yields.
    fn block(&mut self, block: &Block, yields: &[Value], around: Option<&Loop>) -> Vals<'b> {
        let b = self.b;
        for node in &block.nodes {
            match node {
                Node::Inst(inst) => self.inst(&self.source.insts[*inst]),
                Node::If(node) => {
                    b.begin_if(self.lowered(node.condition).whole());
                    b.begin_else(&self.block(&node.branches[0], &node.results, around));
                    let other: Vec<Value> =
                        self.block(&node.branches[1], &node.results, around).iter().map(|val| val.value).collect();
                    let results = b.raw().end_if(&other, &self.join_types(&node.results));
                    self.define_joins(&node.results, results.into_iter().map(|result| b.val(result)).collect());
                }
                Node::Loop(node) => {
                    self.define_joins(&node.params, b.begin_loop(&self.arguments(&node.inits, &node.params)));
                    self.block(&node.body, &[], Some(node));
                    self.define_joins(&node.results, b.end_loop(&[], &self.join_types(&node.results)));
                }
            }
        }
        match (block.exit, around) {
            (Exit::Break, Some(node)) => b.exit(block.exit, &self.arguments(&block.args, &node.results)),
            (Exit::Continue, Some(node)) => b.exit(block.exit, &self.arguments(&block.args, &node.params)),
            _ => return self.arguments(&block.args, yields),
        }
        Vals::new()
    }

    fn inst(&mut self, inst: &InstData) {
        let (b, types) = (self.b, self.source.types_of(inst.results()));
        let args: SmallVec<[Lowered<'b>; 4]> = inst.args.iter().map(|&arg| self.lowered(arg)).collect();
        let whole = match self.has_wide_unit {
            true => !types.contains(&F16) && args.iter().all(|arg| arg.ty() != F16),
            false => keeps_whole(self.source, self.uniformity, inst),
        };
        match inst.op {
            Op::Alu(op) => {
                self.values[inst.result()] = Some(arithmetic::lower(op, inst.precision, types[0], &args, whole));
            }
            Op::Get(variable) => {
                let mut parts = self.variables[variable].iter().map(|&part| b.get(part, args[0].whole()));
                self.values[inst.result()] = Some(Layout::split(types[0]).assemble(&mut parts));
            }
            Op::Set(variable) => {
                let parts = self.variables[variable].iter().zip(Layout::split(args[1].ty()).parts(args[1]));
                parts.for_each(|(&variable, part)| b.set(variable, args[0].whole(), part));
            }
            _ if address_operands(inst) > 0 => self.access(inst, &args, &types, whole),
            op => {
                let results = b.inst(op, &args.iter().map(|arg| arg.whole()).collect::<Vals<'b>>(), &types);
                inst.results().zip(results).for_each(|(result, val)| self.values[result] = Some(Lowered::of(val)));
            }
        }
    }

    fn access(&mut self, inst: &InstData, args: &[Lowered<'b>], types: &[Type], whole: bool) {
        let (address, values) = args.split_at(address_operands(inst));
        let mut operands: Vals<'b> = address.iter().map(|part| part.whole()).collect();
        for &value in values {
            match value {
                Lowered::Narrow(narrow) => operands.push(narrow.loose),
                _ => operands.extend(Layout::new(value.ty(), whole).parts(value)),
            }
        }
        let mut op = inst.op;
        if let Op::Load(access) | Op::LoadRows(access) | Op::Store(access) | Op::StoreRows(access) = &mut op
            && !whole
            && (types == [I64] || values.iter().any(|value| value.ty() == I64))
        {
            *access = Access { bytes: I32.bits() as u8 / 8, count: 2, ..*access };
        }
        let part_types: Vec<Type> = types.iter().flat_map(|&ty| Layout::new(ty, whole).types()).collect();
        let mut parts = self.b.inst(op, &operands, &part_types).into_iter();
        for (result, &ty) in inst.results().zip(types) {
            self.values[result] = Some(Layout::new(ty, whole).assemble(&mut parts));
        }
    }
}
