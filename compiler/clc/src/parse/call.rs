//! Calls, and the choice among a program's functions and the library's.

use smallvec::SmallVec;
use tepui_builtins::{Builtin, Shape};
use tepui_syntax::{Diagnostic, Result, Span, Symbol, bail};

use super::Parser;
use super::convert::Fit;
use crate::tree::{ExprId, FunctionId, Linkage, Node};
use crate::types::Kind;

impl Parser<'_> {
    /// At the `(`. `declared` is the newest of the program's own functions of this name.
    pub(super) fn call(&mut self, name: Symbol, declared: Option<FunctionId>, start: Span) -> Result<ExprId> {
        let name = self.text(name);
        if let Some(result) = self.call_with_types(name, start)? {
            return Ok(result);
        }
        let arguments = self.arguments()?;
        self.resolve(name, declared, arguments, self.since(start))
    }

    #[inline(never)]
    fn resolve(
        &mut self,
        name: &str,
        declared: Option<FunctionId>,
        mut args: Vec<ExprId>,
        span: Span,
    ) -> Result<ExprId> {
        for arg in &mut args {
            *arg = self.value(*arg)?;
        }
        let Some(newest) = declared else {
            return self
                .library_call(name, &args, span)?
                .ok_or_else(|| Diagnostic::error(span, format_args!("`{name}` is not declared as a function")));
        };
        let best = self.best_overload(newest, &args, span)?;
        // The library's function yields to one that hides it, and to an overload that fits exactly.
        let wins = best.is_some_and(|(id, fit)| {
            let function = &self.tree.functions[id];
            let is_own = function.body.is_some() || function.linkage != Linkage::External;
            is_own && (fit == Fit::Exact || !function.is_overloadable)
        });
        if !wins && let Ok(Some(result)) = self.library_call(name, &args, span) {
            return Ok(result);
        }
        let id = match best {
            Some((id, _)) => id,
            None if self.tree.functions[newest].sibling.is_none() => newest,
            None => bail!(span, "no overload of `{name}` takes {}", self.describe_all(&args)),
        };
        let wanted = self.tree.functions[id].params.len();
        if wanted != args.len() {
            bail!(span, "`{name}` takes {wanted} argument(s), not {}", args.len());
        }
        for (index, arg) in args.iter_mut().enumerate() {
            *arg = self.assignable(*arg, self.tree.functions[id].params[index])?;
        }
        let result = self.tree.functions[id].result;
        if result != Kind::Void {
            self.complete(result.into(), span)?;
        }
        self.calls.push((id, span));
        let list = self.list_of(&args);
        self.push(Node::Call(id, list), result, span)
    }

    pub(super) fn describe_all(&self, args: &[ExprId]) -> String {
        format!("({})", args.iter().map(|&arg| self.describe(self.tree.kind(arg))).collect::<Vec<_>>().join(", "))
    }

    /// With the worst fit among its arguments.
    fn best_overload(&self, newest: FunctionId, args: &[ExprId], span: Span) -> Result<Option<(FunctionId, Fit)>> {
        let fits = |id: FunctionId| {
            let params = Some(&self.tree.functions[id].params).filter(|params| params.len() == args.len())?;
            let fits: Option<SmallVec<[Fit; 16]>> =
                args.iter().zip(params).map(|(&arg, &to)| self.fit(arg, to)).collect();
            Some((id, fits?))
        };
        let viable: SmallVec<[_; 1]> = self.overloads(Some(newest)).filter_map(fits).collect();
        let Some((id, best)) = viable.iter().min_by_key(|each| &each.1) else { return Ok(None) };
        let beats = |other: &[Fit]| best[..] != *other && best.iter().zip(other).all(|(a, b)| a <= b);
        if viable.iter().any(|(other, fits)| other != id && !beats(fits)) {
            bail!(span, "more than one overload takes {}", self.describe_all(args));
        }
        Ok(Some((*id, best.iter().copied().max().unwrap_or(Fit::Exact))))
    }

    /// A function that only computes on values.
    pub(super) fn builtin(&mut self, name: &str, builtin: Builtin, args: &[ExprId], span: Span) -> Result<ExprId> {
        let inputs = &args[..args.len().saturating_sub(builtin.has_output().into())];
        let shapes: Option<SmallVec<[Shape; 4]>> = inputs.iter().map(|&arg| self.tree.kind(arg).shape()).collect();
        let Some(mut shapes) = shapes else { return Err(self.no_overload(name, args, span)) };
        // A scalar takes the type of a pointer to a float, which chooses the overload.
        let output = args.get(inputs.len()).and_then(|&arg| self.tree.types.pointee(self.tree.kind(arg))?.kind.shape());
        if let (Some(output), [input @ Shape { width: 1, .. }]) =
            (output.filter(|to| to.scalar.is_float()), &mut shapes[..])
        {
            *input = output;
        }
        let overload =
            builtin.resolve(&shapes).map_err(|reason| Diagnostic::error(span, format_args!("`{name}`: {reason}")))?;
        let mut converted = SmallVec::<[ExprId; 4]>::new();
        for (&arg, &shape) in inputs.iter().zip(&overload.params) {
            converted.push(self.convert(arg, Kind::Number(shape))?);
        }
        if let (Some(shape), Some(&pointer)) = (overload.output, args.last()) {
            let to = self.tree.types.pointee(self.tree.kind(pointer));
            let holds = |kind: Kind| {
                kind.shape().is_some_and(|to| (to.scalar.ty(), to.width) == (shape.scalar.ty(), shape.width))
            };
            if !to.is_some_and(|to| holds(to.kind) && !to.is_read_only()) {
                bail!(self.span(pointer), "`{name}` needs a pointer to {} here", self.describe(Kind::Number(shape)));
            }
            converted.push(pointer);
        }
        let (list, result) = (self.list_of(&converted), Kind::Number(overload.result));
        self.tree.builtins.push((builtin, overload));
        self.push(Node::Builtin(self.tree.builtins.len() as u32 - 1, list), result, span)
    }

    #[cold]
    pub(super) fn no_overload(&self, name: &str, args: &[ExprId], span: Span) -> Box<Diagnostic> {
        Diagnostic::error(span, format_args!("`{name}` cannot take {}", self.describe_all(args)))
    }
}
