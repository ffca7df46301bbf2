//! `vload`, `vstore` and the copies that a work-group makes together.

use tepui_builtins::{Rounding, Scalar, Shape};
use tepui_syntax::{Result, bail};

use super::{Call, Parser};
use crate::AddressSpace::{Constant, Global, Local};
use crate::keywords::width;
use crate::tree::{ExprId, Intrinsic, Node};
use crate::types::Kind;

/// What follows `vload` or `vstore` in a name.
struct Form {
    width: u8,
    is_half: bool,
    /// Three components take the room of four.
    is_aligned: bool,
    rounding: Option<Rounding>,
}

impl Form {
    fn of(suffix: &str) -> Option<Self> {
        let roundings = [
            ("_rte", Rounding::NearestEven),
            ("_rtz", Rounding::TowardZero),
            ("_rtp", Rounding::Up),
            ("_rtn", Rounding::Down),
        ];
        let rounded = roundings.iter().find_map(|&(name, rounding)| Some((suffix.strip_suffix(name)?, Some(rounding))));
        let (suffix, rounding) = rounded.unwrap_or((suffix, None));
        let (is_half, is_aligned, digits) = match suffix.split_once("_half") {
            Some((letter @ ("" | "a"), digits)) => (true, letter == "a", digits),
            _ => (false, false, suffix),
        };
        (is_half || rounding.is_none()).then_some(Self { width: width(digits)?, is_half, is_aligned, rounding })
    }
}

impl Parser<'_> {
    pub(super) fn transfer_call(&mut self, call: Call) -> Result<Option<ExprId>> {
        if let Some(form) = call.name.strip_prefix("vload").and_then(Form::of).filter(|form| form.rounding.is_none()) {
            return self.vector_load(call, &form).map(Some);
        }
        if let Some(form) = call.name.strip_prefix("vstore").and_then(Form::of) {
            return self.vector_store(call, &form).map(Some);
        }
        let result = match call.name {
            "async_work_group_copy" => {
                let ([to, from, count, event], one) = (self.exactly(call)?, self.integer(1, call.span)?);
                return self.group_copy(call, [to, from, count, one, event]).map(Some);
            }
            "async_work_group_strided_copy" => return self.group_copy(call, self.exactly(call)?).map(Some),
            "wait_group_events" => {
                let [count, events] = self.exactly(call)?;
                let listed = self.tree.types.pointee(self.tree.kind(events)).is_some_and(|to| to.kind == Kind::Event);
                (listed && self.tree.kind(count).is_integer())
                    .then(|| self.intrinsic(Intrinsic::Barrier, &[], Kind::Void, call.span))
            }
            "prefetch" => {
                let [pointer, count] = self.exactly(call)?.map(|arg| self.tree.kind(arg));
                (pointer.is_pointer() && count.is_integer())
                    .then(|| self.push(Node::Constant(0), Kind::Void, call.span))
            }
            _ => return Ok(None),
        };
        let result = result.ok_or_else(|| self.misuse(call))??;
        self.ignoring(call.args, result).map(Some)
    }

    /// The place that is read or written. `given` is the type of the components, if the pointer need not say.
    fn vector_place(
        &mut self,
        call: Call,
        form: &Form,
        [index, pointer]: [ExprId; 2],
        given: Option<Scalar>,
    ) -> Result<ExprId> {
        let Some(to) = self.tree.types.pointee(self.tree.kind(pointer)) else { return Err(self.misuse(call)) };
        let named = if let Kind::Number(Shape { scalar, width: 1 }) = to.kind { Some(scalar) } else { None };
        let Some(scalar) = given.or(named) else { return Err(self.misuse(call)) };
        if named != Some(scalar) && to.kind != Kind::Void {
            self.warn(
                self.span(pointer),
                format_args!("this is taken to point to {}", self.describe(Kind::scalar(scalar))),
            );
        }
        if call.name.starts_with("vstore") && to.space() == Constant {
            bail!(self.span(pointer), "this points to memory that is read-only");
        }
        let room = if form.is_aligned { form.width.next_power_of_two() } else { form.width };
        let index = self.assignable(index, self.size_kind())?;
        let address = self.offset(pointer, index, (u32::from(room) * scalar.ty().bytes()) as i32, call.span)?;
        self.lvalue(Node::Deref(address), Kind::vector(scalar, form.width).into(), call.span)
    }

    fn vector_load(&mut self, call: Call, form: &Form) -> Result<ExprId> {
        let place = self.vector_place(call, form, self.exactly(call)?, form.is_half.then_some(Scalar::Half))?;
        let value = self.value(place)?;
        if form.is_half { self.convert(value, Kind::vector(Scalar::Float, form.width)) } else { Ok(value) }
    }

    fn vector_store(&mut self, call: Call, form: &Form) -> Result<ExprId> {
        let [mut data, index, pointer] = self.exactly(call)?;
        let shape = self.tree.kind(data).shape().filter(|shape| shape.width == 1 || shape.width == form.width);
        let Some(shape) = shape else { return Err(self.misuse(call)) };
        let given = if form.is_half { Some(Scalar::Half) } else { (shape.width > 1).then_some(shape.scalar) };
        let place = self.vector_place(call, form, [index, pointer], given)?;
        if form.is_half {
            data = self.assignable(data, Kind::vector(shape.scalar.max(Scalar::Float), form.width))?;
            data = self.push(Node::Convert(data, form.rounding), self.tree.kind(place), call.span)?;
        }
        let store = self.assign(place, data)?;
        self.convert(store, Kind::Void)
    }

    fn group_copy(&mut self, call: Call, [to, from, count, stride, event]: [ExprId; 5]) -> Result<ExprId> {
        let [target, source] = [to, from].map(|pointer| self.tree.types.pointee(self.tree.kind(pointer)));
        let Some((target, source)) = target.zip(source) else { return Err(self.misuse(call)) };
        let one = self.push(Node::Constant(1), self.size_kind(), call.span)?;
        let (count, stride) = (self.assignable(count, self.size_kind())?, self.assignable(stride, self.size_kind())?);
        let [to_stride, from_stride] = match (target.space(), source.space()) {
            _ if !matches!(target.kind, Kind::Number(_)) || target.kind != source.kind => return Err(self.misuse(call)),
            (Local, Global) => [one, stride],
            (Global, Local) => [stride, one],
            _ => return Err(self.misuse(call)),
        };
        let copy =
            self.intrinsic(Intrinsic::GroupCopy, &[to, from, count, to_stride, from_stride], Kind::Void, call.span)?;
        let event = self.assignable(event, Kind::Event)?;
        self.sequence(copy, event)
    }
}
