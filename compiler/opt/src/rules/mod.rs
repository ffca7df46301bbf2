//! Matches the algebraic rules against an instruction that is about to be emitted.

mod division;
mod masks;
mod table;

pub use table::RULES;
use tepui_ir::{Alu, Function, Op, Precision, Type, Value, Values};

use crate::simplify::Emitter;

/// Which rules apply. Contraction comes last and alone, because it hides products from the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Exact,
    Relaxed,
    Contract,
    /// The exact rules, and those that make code quicker but hide its meaning from analyses.
    Final,
}

/// One side of a rule.
#[derive(Clone, Copy, Debug)]
pub enum Term {
    /// Any value, by the number that the other side knows it by.
    Any(usize),
    Constant(usize),
    /// This number, in the type of the operand beside it; for `bool`, -1 is true.
    Number(f64),
    Apply(Alu, &'static [Term]),
}

/// An identity. It applies only where both sides have the same type.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    /// What every float instruction on the left must allow.
    pub needs: Precision,
    pub from: Term,
    pub to: Term,
}

/// For each operation its first rule, and for each rule the next one with the same root. A chain ends out of range.
static CHAINS: ([u16; Alu::ALL.len()], [u16; RULES.len()]) = {
    let (mut first, mut next) = ([u16::MAX; Alu::ALL.len()], [u16::MAX; RULES.len()]);
    let mut index = RULES.len();
    while index > 0 {
        index -= 1;
        if let Term::Apply(root, _) = RULES[index].from {
            next[index] = first[root as usize];
            first[root as usize] = index as u16;
        }
    }
    (first, next)
};

fn rules_for(root: Alu) -> impl Iterator<Item = &'static Rule> {
    let (first, next) = &CHAINS;
    let chain = std::iter::successors(Some(first[root as usize]), |&index| next.get(usize::from(index)).copied());
    chain.map_while(|index| RULES.get(usize::from(index)))
}

type Bindings = [Option<Value>; 3];

/// Emits something simpler than `op`, if a rule allows.
pub fn apply(emitter: &mut Emitter, op: Alu, precision: Precision, ty: Type, args: &[Value]) -> Option<Value> {
    for rule in rules_for(op) {
        let enabled = match rule.needs {
            Precision::Exact => true,
            Precision::Contract => emitter.phase == Phase::Contract,
            Precision::Relaxed => emitter.phase == Phase::Relaxed,
        };
        let Term::Apply(_, terms) = rule.from else { continue };
        if !enabled || precision < rule.needs {
            continue;
        }
        let function = &emitter.builder.function;
        let Some(bindings) = match_operands(function, rule.needs, op, terms, args, [None; 3]) else { continue };
        if !matches!(rule.to, Term::Any(name) if bindings[name].is_some_and(|value| function.ty(value) != ty)) {
            return Some(build(emitter, rule.to, &bindings, precision, ty));
        }
    }
    reduce_strength(emitter, op, precision, ty, args)
}

fn match_operands(
    function: &Function,
    needs: Precision,
    op: Alu,
    terms: &[Term],
    args: &[Value],
    bindings: Bindings,
) -> Option<Bindings> {
    let in_order = |order: [usize; 3]| {
        terms
            .iter()
            .zip(order)
            .try_fold(bindings, |bindings, (&term, at)| match_term(function, needs, term, args[at], bindings))
    };
    in_order([0, 1, 2]).or_else(|| op.commutes().then(|| in_order([1, 0, 2])).flatten())
}

fn match_term(
    function: &Function,
    needs: Precision,
    term: Term,
    value: Value,
    mut bindings: Bindings,
) -> Option<Bindings> {
    match term {
        Term::Constant(_) if function.constant_of(value).is_none() => None,
        Term::Any(name) | Term::Constant(name) => (*bindings[name].get_or_insert(value) == value).then_some(bindings),
        Term::Number(number) => (function.constant_of(value)? == function.ty(value).number(number)).then_some(bindings),
        Term::Apply(op, terms) => {
            let inst = function.inst_of(value).filter(|inst| inst.op == Op::Alu(op) && inst.precision >= needs)?;
            match_operands(function, needs, op, terms, &inst.args, bindings)
        }
    }
}

/// A number on its own gets the type `ty`.
fn build(emitter: &mut Emitter, term: Term, bindings: &Bindings, precision: Precision, ty: Type) -> Value {
    match term {
        Term::Any(name) | Term::Constant(name) => bindings[name].expect("the left side binds it"),
        Term::Number(number) => emitter.builder.function.constant(ty, ty.number(number)),
        Term::Apply(op, terms) => {
            let mut last = ty;
            let mut args = Values::new();
            for &term in terms {
                args.push(build(emitter, term, bindings, precision, last));
                last = emitter.builder.function.ty(args[args.len() - 1]);
            }
            emitter.alu(op, precision, op.signature().result(last).unwrap_or(ty), &args)
        }
    }
}

/// The rewrites that depend on a constant's value, which the table cannot express.
fn reduce_strength(emitter: &mut Emitter, op: Alu, precision: Precision, ty: Type, args: &[Value]) -> Option<Value> {
    if let (Alu::Select, Type::Bool, &[condition, then, other]) = (op, ty, args) {
        return select_as_logic(emitter, condition, then, other);
    }
    let &[a, b] = args else { return None };
    if let Some((value, count)) = rotation(&emitter.builder.function, op, a, b) {
        return Some(emitter.alu(Alu::RotateLeft, precision, ty, &[value, count]));
    }
    let bits = emitter.builder.function.constant_of(b)?;
    let shift = u64::from(bits.trailing_zeros());
    let (op, operand) = match op {
        Alu::Shl | Alu::UShr | Alu::SShr if bits >= ty.bits().into() => (op, bits % u64::from(ty.bits())),
        Alu::IMul if bits.is_power_of_two() => (Alu::Shl, shift),
        Alu::UDiv if bits.is_power_of_two() => (Alu::UShr, shift),
        Alu::URem if bits.is_power_of_two() => (Alu::And, bits - 1),
        Alu::And if masks::clears_nothing(&emitter.builder.function, a, bits) => return Some(a),
        Alu::Shl if let Some(unmasked) = masks::before_lost_mask(&emitter.builder.function, a, bits) => {
            return Some(emitter.alu(op, precision, ty, &[unmasked, b]));
        }
        Alu::UMulHigh if bits.is_power_of_two() => (Alu::UShr, u64::from(ty.bits()) - shift),
        Alu::UDiv | Alu::SDiv | Alu::URem | Alu::SRem if bits != 0 && emitter.phase == Phase::Final => {
            return Some(division::by_constant(emitter, op, ty, a, bits));
        }
        Alu::FDiv if ty == Type::F32 && bits & 0x7f_ffff == 0 && (ty.float(bits).recip() as f32).is_normal() => {
            (Alu::FMul, ty.round(ty.float(bits).recip()))
        }
        Alu::Pow if emitter.phase == Phase::Relaxed && precision == Precision::Relaxed => {
            return whole_power(emitter, a, ty.float(bits));
        }
        _ => return None,
    };
    let operand = emitter.builder.function.constant(ty, operand);
    Some(emitter.alu(op, precision, ty, &[a, operand]))
}

/// What `&&` and `||` leave, once their branches are gone.
fn select_as_logic(emitter: &mut Emitter, condition: Value, then: Value, other: Value) -> Option<Value> {
    let function = &emitter.builder.function;
    let truth = |arm: Value, chosen_by: u64| if arm == condition { Some(chosen_by) } else { function.constant_of(arm) };
    let (op, negated, rest) = match (truth(then, 1), truth(other, 0)) {
        (Some(1), _) => (Alu::Or, false, other),
        (_, Some(0)) => (Alu::And, false, then),
        (Some(_), _) => (Alu::And, true, other),
        (_, Some(_)) => (Alu::Or, true, then),
        _ => return None,
    };
    let mut emit = |op, args: &[Value]| emitter.alu(op, Precision::Exact, Type::Bool, args);
    let condition = if negated { emit(Alu::Not, &[condition]) } else { condition };
    Some(emit(op, &[condition, rest]))
}

/// The value and the count, if `op` joins two shifts of one value into a rotation to the left.
fn rotation(function: &Function, op: Alu, a: Value, b: Value) -> Option<(Value, Value)> {
    let rotates = |(left, right)| {
        let (left, right) = (function.operands_of(left, Alu::Shl)?, function.operands_of(right, Alu::UShr)?);
        let width = u64::from(function.ty(a).bits());
        let counts = function.constant_of(left[1])? % width + function.constant_of(right[1])? % width;
        (left[0] == right[0] && counts == width).then_some((left[0], left[1]))
    };
    matches!(op, Alu::Or | Alu::Xor | Alu::IAdd).then(|| [(a, b), (b, a)].into_iter().find_map(rotates))?
}

/// By repeated squaring.
fn whole_power(emitter: &mut Emitter, base: Value, exponent: f64) -> Option<Value> {
    if exponent.fract() != 0.0 || !(1.0..=256.0).contains(&exponent) {
        return None;
    }
    let exponent = exponent as u32;
    let mut emit = |op, a, b: Option<Value>| {
        let b = b.unwrap_or_else(|| emitter.builder.function.constant(Type::F32, 0));
        emitter.alu(op, Precision::Relaxed, Type::F32, &[a, b])
    };
    // Shaders square and cube negative numbers, but rely on no highlight from a negative cosine.
    let base = if exponent > 4 { emit(Alu::FMax, base, None) } else { base };
    let mut power = base;
    for bit in (0..exponent.ilog2()).rev() {
        power = emit(Alu::FMul, power, Some(power));
        if exponent >> bit & 1 != 0 {
            power = emit(Alu::FMul, power, Some(base));
        }
    }
    Some(power)
}
