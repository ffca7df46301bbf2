//! Decides, before any code is made, which values are constants and in what form the others are needed.
//!
//! A value's scalar form is its first lane, in a general register. Needs flow backwards from the
//! instructions that have effects, so an integer that only vectors use is computed in vectors, and
//! one that nothing uses is not computed.

use cranelift_entity::SecondaryMap;
use tepui_ir::{Access, Alu, Block, Exit, Function, InstData, Lanes, Loop, Node, Op, Signature, Type, Value};
use tepui_opt::{Class, Uniformity};

/// A set of forms.
pub(super) type Forms = u8;
pub(super) const SCALAR: Forms = 1;
pub(super) const VECTOR: Forms = 2;
/// The scalar form of an offset, extended with its sign. It is made from the scalar form.
const EXTENDED: Forms = 4;

pub(super) type LaneValues = [u64; 16];

/// How to get a uniform `bool` into the flags.
pub(super) enum Test {
    Compare(Alu, Value, Value),
    NonZero(Value),
}

pub(super) struct Plan<'a> {
    pub function: &'a Function,
    pub uniformity: Uniformity,
    /// Results that depend only on constants and the lane's index.
    folded: SecondaryMap<Value, Option<u32>>,
    lane_values: Vec<LaneValues>,
    needs: SecondaryMap<Value, Forms>,
}

impl<'a> Plan<'a> {
    pub fn new(function: &'a Function, uniformity: Uniformity) -> Self {
        let mut plan = Self {
            function,
            uniformity,
            folded: SecondaryMap::with_capacity(function.values.len()),
            lane_values: Vec::new(),
            needs: SecondaryMap::with_capacity(function.values.len()),
        };
        function.body.for_each_inst(|inst| plan.fold(&function.insts[inst]));
        plan.block(&function.body, &[], None);
        plan
    }

    pub fn needs(&self, value: Value) -> Forms {
        self.needs[value] & !EXTENDED
    }

    pub fn needs_extended(&self, value: Value) -> bool {
        self.needs[value] & EXTENDED != 0
    }

    pub fn is_known(&self, value: Value) -> bool {
        self.function.constant_of(value).is_some() || self.folded[value].is_some()
    }

    pub fn known(&self, value: Value) -> Option<LaneValues> {
        let folded = || Some(self.lane_values[self.folded[value]? as usize]);
        self.function.constant_of(value).map(|bits| [bits; 16]).or_else(folded)
    }

    pub fn first_lane(&self, value: Value) -> Option<u64> {
        self.function.constant_of(value).or_else(|| Some(self.lane_values[self.folded[value]? as usize][0]))
    }

    /// The value under any number of `op`s, and whether that number is odd.
    pub fn beneath(&self, mut value: Value, op: Alu) -> (Value, bool) {
        let mut odd = false;
        while let Some(&[inner]) = self.function.operands_of(value, op).filter(|_| !self.is_known(value)) {
            (value, odd) = (inner, !odd);
        }
        (value, odd)
    }

    /// Also says whether the test is the opposite of `condition`.
    pub fn test(&self, condition: Value) -> (Test, bool) {
        let (value, negated) = self.beneath(self.beneath(condition, Alu::Rare).0, Alu::Not);
        match self.function.inst_of(value).map(|inst| (inst.op, &inst.args[..])) {
            Some((Op::Alu(op), &[a, b])) if op.signature() == Signature::IntCompare => {
                (Test::Compare(op, a, b), negated)
            }
            _ => (Test::NonZero(value), negated),
        }
    }

    /// For a vector `and` of integers: an operand to be complemented, and the other.
    pub fn and_not(&self, a: Value, b: Value) -> Option<(Value, Value)> {
        let complemented =
            |(one, other)| Some(self.beneath(one, Alu::Not)).filter(|found| found.1).map(|found| (found.0, other));
        [(a, b), (b, a)].into_iter().find_map(complemented).filter(|_| self.function.ty(a) == Type::I32)
    }

    /// The double that `word` is the low word of.
    pub fn low_word_of(&self, word: Value) -> Option<Value> {
        Some(self.function.operands_of(word, Alu::LowWord)?[0])
    }

    /// For a sum in general registers: its operands as an address's base, index and scale.
    pub fn scaled_sum(&self, a: Value, b: Value) -> Option<(Value, Value, usize)> {
        let scaled = |(base, other)| {
            let shift = self.function.operands_of(other, Alu::Shl)?;
            let count = self.function.constant_of(shift[1]).filter(|&count| count <= 3)?;
            (!self.is_known(base) && !self.is_known(other)).then_some((base, shift[0], 1 << count))
        };
        [(a, b), (b, a)].into_iter().find_map(scaled)
    }

    fn is_scalar(&self, value: Value) -> bool {
        self.uniformity.is_uniform(value) && !self.function.ty(value).is_float()
    }

    /// The forms in which an instruction computes `result`. Others that are needed are made from them.
    pub fn homes(&self, op: Op, result: Value) -> Forms {
        let needs = self.needs(result);
        match op {
            _ if needs == 0 || self.is_known(result) => 0,
            Op::Alu(Alu::SDiv | Alu::UDiv) if self.is_scalar(result) => SCALAR,
            Op::Alu(op) if needs & SCALAR != 0 && has_scalar_form(op) => match self.uniformity.class(result) {
                Class::Affine(_) => needs,
                _ if self.is_scalar(result) => SCALAR,
                _ => VECTOR,
            },
            Op::Alu(_) if self.reads_i64(result) => SCALAR,
            Op::Load(access) if self.is_scalar(result) => [SCALAR, needs][usize::from(access.bytes == 4)],
            Op::Lanes(Lanes::Ballot) => SCALAR,
            Op::ReadLane(_) => needs,
            _ => VECTOR,
        }
    }

    fn reads_i64(&self, result: Value) -> bool {
        self.function.inst_of(result).is_some_and(|inst| self.function.ty(inst.args[0]) == Type::I64)
    }

    /// The one form of a loop's parameter.
    pub fn param_home(&self, param: Value) -> Forms {
        if self.is_scalar(param) || matches!(self.uniformity.class(param), Class::Affine(_)) { SCALAR } else { VECTOR }
    }

    /// The one form of a result of an `if` or a loop, or none if nothing uses it.
    pub fn result_home(&self, result: Value) -> Forms {
        match self.needs(result) {
            0 => 0,
            VECTOR => VECTOR,
            _ => self.param_home(result),
        }
    }

    /// Whether a store writes its values from general registers.
    pub fn stores_scalar(&self, offset: Value, value: Value) -> bool {
        self.uniformity.is_uniform(offset) && self.is_scalar(value)
    }

    /// Whether an atomic takes an operand from a general register.
    pub fn updates_with_scalar(&self, inst: &InstData, operand: Value) -> bool {
        matches!(inst.op, Op::Atomic { once: true, .. }) || inst.results().len() == 1 && self.is_scalar(operand)
    }

    fn fold(&mut self, inst: &InstData) {
        let mut lanes: LaneValues = std::array::from_fn(|lane| lane as u64);
        match inst.op {
            Op::Alu(op) if inst.args.iter().all(|&arg| self.is_known(arg)) => {
                let last = inst.args.len() - 1;
                let args = [0, 1, 2].map(|index| self.known(inst.args[last.min(index)]).unwrap_or_default());
                let (from, to) = (self.function.ty(inst.args[last]), self.function.ty(inst.result()));
                op.evaluate_lanes(from, to, args.each_ref().map(|arg| &arg[..]), &mut lanes);
            }
            Op::Lanes(Lanes::Index) => {}
            _ => return,
        }
        self.folded[inst.result()] = Some(self.lane_values.len() as u32);
        self.lane_values.push(lanes);
    }

    /// An address with no offset, as a base, an index and its scale.
    pub fn scaled_address(&self, address: &[Value]) -> Option<(Value, Value, usize)> {
        let sum = self.function.operands_of(address[0], Alu::IAdd)?;
        self.scaled_sum(sum[0], sum[1]).filter(|_| self.function.constant_of(address[1]) == Some(0))
    }

    fn need(&mut self, values: &[Value], forms: Forms) {
        values.iter().for_each(|&value| self.needs[value] |= forms);
    }

    fn need_test(&mut self, condition: Value) {
        match self.test(condition).0 {
            Test::Compare(_, a, b) => self.need(&[a, b], SCALAR),
            Test::NonZero(value) => self.need(&[value], SCALAR),
        }
    }

    fn need_address(&mut self, access: Access, args: &[Value]) {
        if let Some((base, index, _)) = self.scaled_address(args) {
            return self.need(&[base, index], SCALAR);
        }
        let offset = self.offset(access, args[1]);
        let extension = if offset.signed { EXTENDED } else { 0 };
        self.need(&args[..1], SCALAR);
        self.need(&[offset.rest], if offset.stride.is_some() { SCALAR | extension } else { VECTOR });
    }

    fn need_for(&mut self, joins: &[Value], args: &[Value], home: fn(&Self, Value) -> Forms) {
        joins.iter().zip(args).for_each(|(&join, &arg)| self.need(&[arg], home(self, join)));
    }

    fn block(&mut self, block: &Block, yields: &[Value], around: Option<&Loop>) {
        match (block.exit, around) {
            (Exit::Yield, _) => self.need_for(yields, &block.args, Self::result_home),
            (Exit::Break, Some(node)) => self.need_for(&node.results, &block.args, Self::result_home),
            (Exit::Continue, Some(node)) => self.need_for(&node.params, &block.args, Self::param_home),
            _ => self.need(&block.args, SCALAR),
        }
        for node in block.nodes.iter().rev() {
            match node {
                Node::Inst(inst) => self.inst(&self.function.insts[*inst]),
                Node::If(node) => {
                    node.branches.iter().for_each(|branch| self.block(branch, &node.results, around));
                    if self.uniformity.is_uniform(node.condition) {
                        self.need_test(node.condition);
                    } else {
                        self.need(&[node.condition], VECTOR);
                    }
                }
                Node::Loop(node) => {
                    self.block(&node.body, &[], Some(node));
                    self.need_for(&node.params, &node.inits, Self::param_home);
                }
            }
        }
    }

    fn inst(&mut self, inst: &InstData) {
        let homes = inst.results().fold(0, |homes, result| homes | self.homes(inst.op, result));
        if homes == 0 && !inst.op.has_effect() {
            return;
        }
        let args = &inst.args[..];
        let form = |scalar| if scalar { SCALAR } else { VECTOR };
        match inst.op {
            Op::Alu(Alu::Select) if homes == SCALAR => {
                self.need_test(args[0]);
                self.need(&args[1..], SCALAR);
            }
            Op::Alu(Alu::Fma | Alu::Mad) => {
                args.iter().for_each(|&arg| self.need(&[self.beneath(arg, Alu::FNeg).0], VECTOR))
            }
            Op::Alu(Alu::And) if homes == VECTOR => {
                let (a, b) = self.and_not(args[0], args[1]).unwrap_or((args[0], args[1]));
                self.need(&[a, b], VECTOR);
            }
            Op::Alu(Alu::IAdd) if let Some((base, index, _)) = self.scaled_sum(args[0], args[1]) => {
                self.need(&[base, index], homes & SCALAR);
                self.need(args, homes & VECTOR);
            }
            Op::Alu(Alu::JoinWords) => self.need(&[self.low_word_of(args[0]).unwrap_or(args[0]), args[1]], VECTOR),
            Op::Alu(_) => self.need(args, homes),
            Op::Get(_) | Op::Set(_) => {
                self.need(&args[..1], form(self.uniformity.is_uniform(args[0])));
                self.need(&args[1..], VECTOR);
            }
            Op::Atomic { .. } => {
                self.need_address(Access::host(4, 1), args);
                args[2..].iter().for_each(|&value| self.need(&[value], form(self.updates_with_scalar(inst, value))));
            }
            Op::Load(access) | Op::Store(access) => {
                self.need_address(access, args);
                args[2..].iter().for_each(|&value| self.need(&[value], form(self.stores_scalar(args[1], value))));
            }
            Op::StoreRows(access) => {
                let (address, values) = args.split_at(args.len() - usize::from(access.count));
                self.need(address, SCALAR);
                self.need(values, VECTOR);
            }
            Op::LoadRows(_) | Op::Lanes(Lanes::FromBits) | Op::Prefetch => self.need(args, SCALAR),
            _ => self.need(args, VECTOR),
        }
    }
}

fn has_scalar_form(op: Alu) -> bool {
    use Signature::{Int, IntCompare, IntToInt, Logic, Select};
    op == Alu::Rare
        || op != Alu::LeadingZeros && matches!(op.signature(), Int(_) | Logic(_) | IntCompare | Select | IntToInt)
}
