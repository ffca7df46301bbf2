//! Sends each arithmetic operation to the code for its types.

use smallvec::SmallVec;
use tepui_ir::Type::{F16, F32, F64, I8, I16, I32, I64};
use tepui_ir::{Alu, Precision, Signature, Type, Val, Vals};

use super::floats;
use super::lowered::Lowered;
use super::narrow::Narrow;
use super::pair::Pair;

/// `whole` says that `i64`s may stay in one piece.
pub(super) fn lower<'b>(op: Alu, precision: Precision, to: Type, args: &[Lowered<'b>], whole: bool) -> Lowered<'b> {
    let from = args[args.len() - 1].ty();
    let among = |types: &[Type]| types.contains(&from) || types.contains(&to);
    if !among(&[I8, I16, F16, I64]) {
        return Lowered::Same(unchanged(op, precision, to, args));
    }
    if op.signature() == Signature::IntToInt {
        let signed = op == Alu::SResize;
        return match args[0] {
            same if from == to => same,
            Lowered::Narrow(narrow) if !signed && to == I16 => Lowered::Narrow(Narrow::exact(to, narrow.unsigned)),
            narrower if to == I64 => {
                let pair = integer(narrower, signed);
                Lowered::Wide(pair, whole.then(|| pair.low.convert(op, I64)))
            }
            other => from_integer(integer(other, signed), to),
        };
    }
    if !whole || !among(&[I64]) {
        return in_parts(op, to, args);
    }
    // A low word that needs no high ones is made from low words, so that an index ends as `i32` arithmetic.
    use Alu::{And, IAdd, IMul, INeg, ISub, Not, Or, Shl, Xor};
    let by_constant = matches!(args, [_, Lowered::Wide(count, _)] if count.low.constant().is_some());
    let stays_low = matches!(op, IAdd | ISub | IMul | INeg | And | Or | Xor | Not) || op == Shl && by_constant;
    let result = Lowered::of(unchanged(op, precision, to, args));
    match (result, stays_low.then(|| in_parts(op, to, args))) {
        (Lowered::Wide(Pair { high, .. }, val), Some(Lowered::Wide(parts, _))) => {
            Lowered::Wide(if parts.high.constant().is_some() { parts } else { Pair { high, ..parts } }, val)
        }
        _ => result,
    }
}

fn unchanged<'b>(op: Alu, precision: Precision, to: Type, args: &[Lowered<'b>]) -> Val<'b> {
    let args: Vals<'b> = args.iter().map(|arg| arg.whole()).collect();
    let b = args[0].builder();
    let outer = b.set_precision(precision);
    let result = b.typed_alu(op, to, &args);
    b.set_precision(outer);
    result
}

fn integer(value: Lowered<'_>, signed: bool) -> Pair<'_> {
    match value {
        Lowered::Same(word) => Pair::extend(word, signed),
        Lowered::Narrow(narrow) => Pair::extend(narrow.extended(signed), signed),
        Lowered::Wide(pair, _) => pair,
    }
}

fn from_integer(pair: Pair<'_>, to: Type) -> Lowered<'_> {
    match to {
        I64 => Lowered::Wide(pair, None),
        I32 => Lowered::Same(pair.low),
        _ => Lowered::Narrow(Narrow::truncated(to, pair.low)),
    }
}

/// As an `f32` or an `f64`.
fn float(value: Lowered<'_>) -> Val<'_> {
    match value {
        Lowered::Narrow(half) => half.loose.unpack_half(),
        _ => value.whole(),
    }
}

fn from_float(float: Val<'_>, to: Type) -> Lowered<'_> {
    match to {
        F16 => Lowered::Narrow(Narrow::exact(to, floats::to_half(float))),
        _ => Lowered::Same(floats::resize(float, to)),
    }
}

fn in_parts<'b>(op: Alu, to: Type, args: &[Lowered<'b>]) -> Lowered<'b> {
    use Lowered::{Same, Wide};
    let narrows = || -> SmallVec<[Narrow<'b>; 3]> {
        args.iter().filter_map(|&arg| if let Lowered::Narrow(narrow) = arg { Some(narrow) } else { None }).collect()
    };
    match (op.signature(), args[0], args[args.len() - 1]) {
        (Signature::Select, Same(condition), Wide(other, _)) => {
            Wide(Pair::select(condition, integer(args[1], false), other), None)
        }
        (Signature::Select, Same(condition), Lowered::Narrow(other)) => {
            let then = narrows()[0];
            let wrap = if then.is_exact() && other.is_exact() { Narrow::exact } else { Narrow::truncated };
            Lowered::Narrow(wrap(to, condition.select(then.loose, other.loose)))
        }
        (Signature::Bitcast, Lowered::Narrow(narrow), _) => Lowered::Narrow(Narrow { ty: to, ..narrow }),
        (Signature::Bitcast, Wide(Pair { low, high }, _), _) if to == F64 => Same(low.apply(Alu::JoinWords, high)),
        (Signature::Bitcast, Same(double), _) => {
            Wide(Pair { low: double.convert(Alu::LowWord, I32), high: double.convert(Alu::HighWord, I32) }, None)
        }
        (Signature::Bitcast, same, _) => same,
        (Signature::IntToFloat, value, _) => {
            // An integer that an `f32` must round is beyond the largest half.
            let (signed, wide) = (op == Alu::SToF, if to == F16 { F32 } else { to });
            let pair = integer(value, signed);
            let small = value.ty().bits() < 32;
            from_float(
                if small { pair.low.convert(Alu::SToF, wide) } else { floats::pair_to_float(pair, signed, wide) },
                to,
            )
        }
        (Signature::FloatToInt, value, _) if to == I32 => Same(float(value).convert(op, to)),
        (Signature::FloatToInt, value, _) => from_integer(floats::float_to_int(op, float(value), to), to),
        (Signature::FloatToFloat, value, _) => from_float(float(value), to),
        (Signature::FloatCompare, a, b) => Same(float(a).apply(op, float(b))),
        (Signature::Float(_), ..) => {
            let halves: Vals<'b> = narrows().iter().map(|half| half.unsigned).collect();
            Lowered::Narrow(Narrow::exact(to, floats::on_halves(op, &halves)))
        }
        (Signature::IntCompare, Wide(a, _), Wide(b, _)) => Same(a.compare(op, b)),
        (Signature::IntCompare, Lowered::Narrow(a), Lowered::Narrow(b)) => Same(a.compare(op, b)),
        (_, Wide(a, _), Wide(b, _)) => Wide(Pair::apply(op, a, b), None),
        _ => Lowered::Narrow(Narrow::apply(op, &narrows())),
    }
}
