//! The built-in functions that do more than compute on values. Each call is checked, and written in terms
//! of plain expressions and a few [`Intrinsic`]s.

mod atomic;
mod extension;
mod image;
mod print;
mod transfer;

use tepui_builtins::Builtin;
use tepui_ir::WorkItem;
use tepui_syntax::{Diagnostic, Punct, Result, Span};

use super::Parser;
use crate::keywords::predeclared_type;
use crate::tree::{ExprId, Intrinsic, Node};
use crate::types::Kind;
pub use extension::is_extension;

/// A call whose arguments are values.
#[derive(Clone, Copy)]
struct Call<'c> {
    name: &'c str,
    args: &'c [ExprId],
    span: Span,
}

impl Parser<'_> {
    /// `None` if the library has no such name.
    pub(super) fn library_call(&mut self, name: &str, args: &[ExprId], span: Span) -> Result<Option<ExprId>> {
        let call = Call { name, args, span };
        let families = [
            Self::work_item_call,
            Self::order_call,
            Self::reinterpret_call,
            Self::transfer_call,
            Self::atomic_call,
            Self::image_call,
            Self::print_call,
            Self::extension_call,
        ];
        for family in families {
            if let Some(result) = family(self, call)? {
                return Ok(Some(result));
            }
        }
        Builtin::named(name).map(|builtin| self.builtin(name, builtin, args, span)).transpose()
    }

    fn misuse(&self, call: Call) -> Box<Diagnostic> {
        self.no_overload(call.name, call.args, call.span)
    }

    fn exactly<const N: usize>(&self, call: Call) -> Result<[ExprId; N]> {
        let wrong = |_| format!("`{}` takes {N} argument(s), not {}", call.name, call.args.len());
        call.args.try_into().map_err(wrong).map_err(|message| Diagnostic::error(call.span, message))
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[ExprId], result: Kind, span: Span) -> Result<ExprId> {
        let list = self.list_of(args);
        self.push(Node::Intrinsic(intrinsic, list), result, span)
    }

    /// Evaluates arguments that make no difference here, and then `result`.
    fn ignoring(&mut self, ignored: &[ExprId], result: ExprId) -> Result<ExprId> {
        ignored.iter().rev().try_fold(result, |result, &arg| self.sequence(arg, result))
    }

    fn work_item(&mut self, query: fn(u8) -> WorkItem, axis: ExprId, span: Span) -> Result<ExprId> {
        self.intrinsic(Intrinsic::WorkItem(query(0)), &[axis], self.size_kind(), span)
    }

    fn global_size(&mut self, axis: ExprId, span: Span) -> Result<ExprId> {
        let held = self.held(axis, 0)?;
        let size = self.work_item(WorkItem::LocalSize, held, span)?;
        let count = self.work_item(WorkItem::GroupCount, held, span)?;
        let product = self.binary_operator(Punct::Star, size, count)?;
        self.hold(axis, product)
    }

    fn linear_id(&mut self, is_global: bool, span: Span) -> Result<ExprId> {
        let mut sum = self.integer(0, span)?;
        for axis in (0..3).rev() {
            let axis = self.integer(axis, span)?;
            let (size, id) = if is_global {
                let id = self.work_item(WorkItem::GlobalId, axis, span)?;
                let offset = self.work_item(WorkItem::GlobalOffset, axis, span)?;
                (self.global_size(axis, span)?, self.binary_operator(Punct::Minus, id, offset)?)
            } else {
                (self.work_item(WorkItem::LocalSize, axis, span)?, self.work_item(WorkItem::LocalId, axis, span)?)
            };
            sum = self.binary_operator(Punct::Star, sum, size)?;
            sum = self.binary_operator(Punct::Plus, sum, id)?;
        }
        Ok(sum)
    }

    fn work_item_call(&mut self, call: Call) -> Result<Option<ExprId>> {
        let query: Option<fn(u8) -> WorkItem> = match call.name {
            "get_global_id" => Some(WorkItem::GlobalId),
            "get_local_id" => Some(WorkItem::LocalId),
            "get_group_id" => Some(WorkItem::GroupId),
            "get_local_size" | "get_enqueued_local_size" => Some(WorkItem::LocalSize),
            "get_num_groups" => Some(WorkItem::GroupCount),
            "get_global_offset" => Some(WorkItem::GlobalOffset),
            "get_global_size" => None,
            "get_global_linear_id" | "get_local_linear_id" => {
                let [] = self.exactly(call)?;
                return self.linear_id(call.name == "get_global_linear_id", call.span).map(Some);
            }
            "get_work_dim" => {
                let ([], zero) = (self.exactly(call)?, self.integer(0, call.span)?);
                let count = self.work_item(|_| WorkItem::Dimensions, zero, call.span)?;
                return self.convert(count, Kind::UINT).map(Some);
            }
            _ => return Ok(None),
        };
        let [axis] = self.exactly(call)?;
        let axis = self.assignable(axis, Kind::UINT)?;
        match query {
            Some(query) => self.work_item(query, axis, call.span).map(Some),
            None => self.global_size(axis, call.span).map(Some),
        }
    }

    /// Barriers and fences order every kind of access, whatever their flags say.
    fn order_call(&mut self, call: Call) -> Result<Option<ExprId>> {
        let (intrinsic, counts) = match call.name {
            "barrier" => (Intrinsic::Barrier, 1..=1),
            "work_group_barrier" => (Intrinsic::Barrier, 1..=2),
            "mem_fence" | "read_mem_fence" | "write_mem_fence" => (Intrinsic::Fence, 1..=1),
            "atomic_work_item_fence" => (Intrinsic::Fence, 3..=3),
            _ => return Ok(None),
        };
        if !counts.contains(&call.args.len()) || !call.args.iter().all(|&arg| self.tree.kind(arg).is_integer()) {
            return Err(self.misuse(call));
        }
        let result = self.intrinsic(intrinsic, &[], Kind::Void, call.span)?;
        self.ignoring(call.args, result).map(Some)
    }

    fn reinterpret_call(&mut self, call: Call) -> Result<Option<ExprId>> {
        let to = call.name.strip_prefix("as_").and_then(|name| predeclared_type(name, self.tree.types.size));
        let Some(to) = to else { return Ok(None) };
        let [value] = self.exactly(call)?;
        self.reinterpret(value, to.kind, call.span).map(Some)
    }
}
