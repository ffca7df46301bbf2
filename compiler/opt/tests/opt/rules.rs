//! Evaluates both sides of every rule, in every typing that it has, on awkward operands.

use tepui_ir::{Precision, Type};
use tepui_opt::{RULES, Term};

type Typed = (Type, u64);

/// `ty` is for a number on its own, and `converted` for a conversion's result. `None` if it is ill typed.
fn evaluate(term: Term, bindings: &[Typed; 3], ty: Type, converted: &[Type]) -> Option<Typed> {
    match term {
        Term::Any(name) | Term::Constant(name) => Some(bindings[name]),
        Term::Number(number) => Some((ty, ty.number(number))),
        Term::Apply(op, terms) => {
            let beside = terms.iter().find(|term| !matches!(term, Term::Number(_)));
            let beside = evaluate(*beside?, bindings, ty, &converted[1..])?.0;
            let literal = if terms.len() == 3 && beside == Type::Bool { ty } else { beside };
            let args: Vec<Typed> =
                terms.iter().map(|&term| evaluate(term, bindings, literal, &converted[1..])).collect::<Option<_>>()?;
            let types: Vec<Type> = args.iter().map(|arg| arg.0).collect();
            let last = *types.last()?;
            let result = op.signature().result(last).unwrap_or(converted[0]);
            let operands = std::array::from_fn(|index| args.get(index).map_or(0, |arg| arg.1));
            op.signature().allows(&types, result).then(|| (result, op.evaluate(last, result, operands)))
        }
    }
}

fn operands(ty: Type, needs: Precision) -> Vec<u64> {
    let floats: &[f64] = match needs {
        Precision::Exact => &[0.0, -0.0, 1.0, -1.0, 0.3, -2.5, 3.5, 1e-40, 3e38, f64::INFINITY, f64::NAN],
        _ => &[0.25, 1.0, 1.7, 3.0, 11.5],
    };
    match ty {
        Type::Bool => vec![0, 1],
        _ if ty.is_float() => floats.iter().map(|&value| ty.round(value)).collect(),
        _ => [0, 1, 2, 37, u64::MAX, ty.mask() / 2, ty.mask() / 2 + 1, 0x9e37_79b9_7f4a_7c15]
            .map(|bits| bits & ty.mask())
            .into(),
    }
}

fn agree(needs: Precision, (ty, left): Typed, right: u64) -> bool {
    let (a, b) = (ty.float(left), ty.float(right));
    left == right
        || ty.is_float()
            && (a.is_nan() && b.is_nan() || needs != Precision::Exact && (a - b).abs() <= 1e-5 * a.abs().max(1.0))
}

#[test]
fn every_rule_holds() {
    let types = [Type::Bool, Type::I8, Type::I32, Type::I64, Type::F32, Type::F64];
    let triples = || types.iter().flat_map(|&a| types.iter().flat_map(move |&b| types.map(|c| [a, b, c])));
    for rule in RULES {
        let mut checked = 0;
        let converts = matches!(rule.from, Term::Apply(op, _) if op.signature().result(Type::I32).is_none());
        for [first, others, outer] in triples().filter(|[_, others, outer]| converts || others == outer) {
            let sides = |values: [u64; 3]| {
                let bindings = [(first, values[0]), (others, values[1]), (others, values[2])];
                let left = evaluate(rule.from, &bindings, others, &[outer, others, others, others])?;
                let right = evaluate(rule.to, &bindings, left.0, &[left.0; 4])?;
                (left.0 == right.0).then_some((left, right.1))
            };
            if sides([0; 3]).is_none() {
                continue;
            }
            let rest = operands(others, rule.needs);
            for a in operands(first, rule.needs) {
                for values in rest.iter().flat_map(|&b| rest.iter().map(move |&c| [a, b, c])) {
                    let (left, right) = sides(values).unwrap();
                    assert!(
                        agree(rule.needs, left, right),
                        "{rule:?} on {first} and {others} {values:x?}: {left:x?} but {right:x}"
                    );
                    checked += 1;
                }
            }
        }
        assert!(checked > 0, "{rule:?} has no typing");
    }
}
