//! Atomic functions, both OpenCL 1's and C11's. All are as strong as the strongest order and the widest scope.

use tepui_builtins::{Scalar, Shape};
use tepui_ir::Atomic;
use tepui_syntax::{Punct, Result};

use super::{Call, Parser};
use crate::AddressSpace;
use crate::tree::{ExprId, Intrinsic, Node};
use crate::types::{Kind, with_sign};

#[derive(Clone, Copy)]
enum Action {
    Apply(Atomic),
    /// With a fixed operand.
    ApplyTo(Atomic, i32),
    Subtract,
    /// Takes the expected value first, and gives the old one.
    CompareValue,
    /// Takes a pointer to the expected value, and gives whether it was found.
    ComparePointer,
}

fn arithmetic(name: &str) -> Option<Action> {
    Some(Action::Apply(match name {
        "add" => Atomic::Add,
        "sub" => return Some(Action::Subtract),
        "and" => Atomic::And,
        "or" => Atomic::Or,
        "xor" => Atomic::Xor,
        "min" => Atomic::SMin,
        "max" => Atomic::SMax,
        _ => return None,
    }))
}

/// With the result's type, unless that is the object's.
fn action(name: &str) -> Option<(Action, Option<Kind>)> {
    Some(match name {
        "inc" => (Action::ApplyTo(Atomic::Add, 1), None),
        "dec" => (Action::ApplyTo(Atomic::Add, -1), None),
        "xchg" | "exchange" => (Action::Apply(Atomic::Exchange), None),
        "cmpxchg" => (Action::CompareValue, None),
        "load" => (Action::ApplyTo(Atomic::Or, 0), None),
        "store" | "init" => (Action::Apply(Atomic::Exchange), Some(Kind::Void)),
        "compare_exchange_strong" | "compare_exchange_weak" => (Action::ComparePointer, Some(Kind::Bool)),
        "flag_test_and_set" => (Action::ApplyTo(Atomic::Exchange, 1), Some(Kind::Bool)),
        "flag_clear" => (Action::ApplyTo(Atomic::Exchange, 0), Some(Kind::Void)),
        _ => (arithmetic(name.strip_prefix("fetch_").unwrap_or(name))?, None),
    })
}

impl Parser<'_> {
    pub(super) fn atomic_call(&mut self, call: Call) -> Result<Option<ExprId>> {
        let Some(name) = call.name.strip_prefix("atomic_").or(call.name.strip_prefix("atom_")) else { return Ok(None) };
        let plain = name.strip_suffix("_explicit").unwrap_or(name);
        let Some((action, result)) = action(plain) else { return Ok(None) };
        let (operands, orders) = match action {
            Action::ApplyTo(..) => (1, 1),
            Action::Apply(_) | Action::Subtract => (2, 1),
            Action::CompareValue | Action::ComparePointer => (3, 2),
        };
        let extras = if plain == name { 0..=0 } else { orders..=orders + 1 };
        let split = call.args.split_at_checked(operands).filter(|split| extras.contains(&split.1.len()));
        let Some((args, ignored)) = split else { return Err(self.misuse(call)) };
        let to = self.tree.types.pointee(self.tree.kind(args[0])).filter(|to| to.space() != AddressSpace::Constant);
        let only_moves =
            matches!(action, Action::Apply(Atomic::Exchange) | Action::ApplyTo(Atomic::Or, _) | Action::ComparePointer);
        let scalar = match to.map(|to| to.kind) {
            Some(Kind::Number(Shape { scalar, width: 1 }))
                if scalar.ty().bytes() >= 4 && (only_moves || !scalar.is_float()) =>
            {
                scalar
            }
            _ => return Err(self.misuse(call)),
        };
        let mut value = self.atomic(call, action, scalar, args)?;
        if let Some(result) = result {
            value = self.convert(value, result)?;
        }
        self.ignoring(ignored, value).map(Some)
    }

    /// The bits of a value, once it has the object's type.
    fn atomic_operand(&mut self, value: ExprId, scalar: Scalar) -> Result<ExprId> {
        let value = self.assignable(value, Kind::scalar(scalar))?;
        self.reinterpret(value, Kind::scalar(with_sign(scalar, true)), self.span(value))
    }

    fn atomic(&mut self, call: Call, action: Action, scalar: Scalar, args: &[ExprId]) -> Result<ExprId> {
        let (span, bits) = (call.span, Kind::scalar(with_sign(scalar, true)));
        let mut operands = vec![args[0]];
        if args.len() > 1 {
            operands.push(self.atomic_operand(args[args.len() - 1], scalar)?);
        }
        let op = match action {
            Action::Apply(Atomic::SMin) if scalar.is_unsigned() => Atomic::UMin,
            Action::Apply(Atomic::SMax) if scalar.is_unsigned() => Atomic::UMax,
            Action::Apply(op) => op,
            Action::ApplyTo(op, operand) => {
                let operand = self.integer(operand as u32, span)?;
                operands.push(self.convert(operand, bits)?);
                op
            }
            Action::Subtract => {
                operands[1] = self.unary_operator(Punct::Minus, operands[1], span)?;
                Atomic::Add
            }
            Action::CompareValue => {
                operands.push(self.atomic_operand(args[1], scalar)?);
                Atomic::CompareExchange
            }
            Action::ComparePointer => return self.compare_exchange(call, bits, [args[0], args[1], operands[1]]),
        };
        let old = self.intrinsic(Intrinsic::Atomic(op), &operands, bits, span)?;
        self.reinterpret(old, Kind::scalar(scalar), span)
    }

    /// `old = exchange(object, desired, *expected); old == *expected ? true : (*expected = old, false)`
    fn compare_exchange(&mut self, call: Call, bits: Kind, [object, expected, desired]: [ExprId; 3]) -> Result<ExprId> {
        let (span, types) = (call.span, &self.tree.types);
        let to = types.pointee(self.tree.kind(expected));
        if !to.is_some_and(|to| {
            to.kind.is_scalar() && types.size_of(to.kind) == types.size_of(bits) && !to.is_read_only()
        }) {
            return Err(self.misuse(call));
        }
        let place = self.lvalue(Node::Deref(expected), bits.into(), span)?;
        let wanted = self.held(place, 0)?;
        let wanted = self.value(wanted)?;
        let exchange =
            self.intrinsic(Intrinsic::Atomic(Atomic::CompareExchange), &[object, desired, wanted], bits, span)?;
        let (old, target) = (self.held(exchange, 0)?, self.held(place, 1)?);
        let found = self.binary_operator(Punct::Equal, old, target)?;
        let (store, no) = (self.assign(target, old)?, self.integer(0, span)?);
        let failed = self.sequence(store, no)?;
        let result = self.binary_operator(Punct::OrOr, found, failed)?;
        let inner = self.hold(exchange, result)?;
        self.hold(place, inner)
    }
}
