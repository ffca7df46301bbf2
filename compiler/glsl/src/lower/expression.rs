//! Expressions. Operands are evaluated from left to right.

use tepui_ir::{Op, Val};
use tepui_syntax::Result;

use super::Lowerer;
use super::place::Place;
use crate::math::{self, Operand, Scalars};
use crate::tree::{BinaryOp, Direction, Expr, ExprId, ExprKind, FunctionId};
use crate::types::Type;

impl<'b> Lowerer<'b> {
    pub(super) fn value(&mut self, id: ExprId) -> Result<Scalars<'b>> {
        let expr = &self.tree.exprs[id];
        self.charge(self.tree.types.scalars(expr.ty).max(1) as usize)?;
        match expr.kind {
            ExprKind::Constant(_) => Ok(math::constant(self.builder, self.tree, id).scalars),
            ExprKind::Variable(_) | ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Swizzle(..) => {
                match self.place(id)? {
                    Place::Values(values) => Ok(values),
                    place => self.load(&place, expr.ty),
                }
            }
            ExprKind::Binary(..) => self.chain(id),
            ExprKind::Conditional(condition, if_true, if_false) => self.conditional(condition, if_true, if_false),
            ExprKind::Assign { target, op, value } => {
                self.precisely(self.is_precise(target), |this| this.assign(target, op, value))
            }
            ExprKind::Step { target, op, yields_old } => {
                self.precisely(self.is_precise(target), |this| this.step(target, op, yields_old))
            }
            ExprKind::Call(function, ref arguments) => self.call(function, arguments),
            ExprKind::Unary(_, operand) => self.compute(expr, &[operand], &[]),
            ExprKind::Construct(ref arguments) | ExprKind::Texture(_, ref arguments) => {
                self.compute(expr, arguments, &[])
            }
            ExprKind::BuiltIn(overload, ref arguments) => {
                let (inputs, outputs) = arguments.split_at(overload.inputs());
                let is_precise = outputs.iter().any(|&output| self.is_precise(output));
                self.precisely(is_precise, |this| this.compute(expr, inputs, outputs))
            }
            ExprKind::Interpolate(input, offset) => self.interpolate(input, offset),
            ExprKind::Emit { stream, ends_strip } => self.emit(stream as u8, ends_strip),
        }
    }

    fn is_precise(&self, target: ExprId) -> bool {
        self.tree.root(target).is_some_and(|id| self.tree.variables[id].precise)
    }

    #[inline(never)]
    fn emit(&mut self, stream: u8, ends_strip: bool) -> Result<Scalars<'b>> {
        let (op, operands) =
            if ends_strip { (Op::EndStrip(stream), Vec::new()) } else { (Op::Emit(stream), self.outputs()?) };
        Ok(self.builder.inst(op, &operands, &[]).to_vec())
    }

    fn operand(&mut self, id: ExprId) -> Result<Operand<'b>> {
        Ok(Operand { ty: self.tree.exprs[id].ty, scalars: self.value(id)? })
    }

    pub(super) fn condition(&mut self, id: ExprId) -> Result<Val<'b>> {
        Ok(self.value(id)?[0])
    }

    #[inline(never)]
    fn compute(&mut self, expr: &Expr, inputs: &[ExprId], outputs: &[ExprId]) -> Result<Scalars<'b>> {
        let mut operands = Vec::with_capacity(inputs.len());
        for &input in inputs {
            operands.push(self.operand(input)?);
        }
        let mut places = Vec::new();
        for &output in outputs {
            places.push((self.place(output)?, [self.tree.exprs[output].ty; 2]));
        }
        let instructions = || self.builder.raw().function.insts.len();
        let before = instructions();
        let results = math::apply(&expr.kind, expr.ty, &operands);
        // A built-in function can take many instructions for each scalar.
        self.charge((instructions() - before).saturating_sub(results.len()))?;
        self.copy_out(results, expr.ty, &places)
    }

    /// Stores the scalars that follow a call's own result, of type `ty`, in its `out` arguments. Each of
    /// those comes with the parameter's type and its own.
    fn copy_out(
        &mut self,
        mut results: Scalars<'b>,
        ty: Type,
        outputs: &[(Place<'b>, [Type; 2])],
    ) -> Result<Scalars<'b>> {
        let size = |ty| self.tree.types.scalars(ty) as usize;
        let mut rest = &results[size(ty)..];
        for &(ref place, [from, to]) in outputs {
            let scalars = rest.split_off(..size(from)).expect("each output has its scalars").to_vec();
            self.store(
                place,
                &if from == to { scalars } else { math::construct(to, &[Operand { ty: from, scalars }]) },
            )?;
        }
        results.truncate(size(ty));
        Ok(results)
    }

    /// A binary operator, and those down its left side, without recursion.
    #[inline(never)]
    fn chain(&mut self, mut first: ExprId) -> Result<Scalars<'b>> {
        let mut links = Vec::new();
        while let Expr { kind: ExprKind::Binary(op, left, right), ty, .. } = self.tree.exprs[first] {
            links.push((op, right, ty));
            first = left;
        }
        let mut left = self.operand(first)?;
        for (op, right, ty) in links.into_iter().rev() {
            self.charge(left.len())?;
            let scalars = match op {
                BinaryOp::And => math::one(self.and_then(left[0], right)?),
                BinaryOp::Or => {
                    self.begin_if(left[0])?;
                    self.builder.begin_else(&[self.builder.bool(true)]);
                    let right = self.value(right)?;
                    self.end_if(&right)
                }
                _ => math::binary(op, &left, &self.operand(right)?),
            };
            left = Operand { ty, scalars };
        }
        Ok(left.scalars)
    }

    /// `left && right`.
    pub(super) fn and_then(&mut self, left: Val<'b>, right: ExprId) -> Result<Val<'b>> {
        self.begin_if(left)?;
        self.builder.begin_else(&self.value(right)?);
        Ok(self.end_if(&[self.builder.bool(false)])[0])
    }

    #[inline(never)]
    pub(super) fn begin_if(&mut self, condition: Val<'b>) -> Result<()> {
        self.builder.begin_if(condition);
        self.reach(0)
    }

    #[inline(never)]
    pub(super) fn end_if(&self, yielded: &[Val<'b>]) -> Scalars<'b> {
        self.builder.end_if(yielded).to_vec()
    }

    #[inline(never)]
    fn conditional(&mut self, condition: ExprId, if_true: ExprId, if_false: ExprId) -> Result<Scalars<'b>> {
        let condition = self.condition(condition)?;
        self.begin_if(condition)?;
        self.builder.begin_else(&self.value(if_true)?);
        let otherwise = self.value(if_false)?;
        Ok(self.end_if(&otherwise))
    }

    #[inline(never)]
    fn assign(&mut self, target: ExprId, op: Option<BinaryOp>, value: ExprId) -> Result<Scalars<'b>> {
        let (place, value) = (self.place(target)?, self.operand(value)?);
        let ty = self.tree.exprs[target].ty;
        let new = match op {
            Some(op) => math::binary(op, &Operand { ty, scalars: self.load(&place, ty)? }, &value),
            None => value.scalars,
        };
        self.store(&place, &new)?;
        Ok(new)
    }

    #[inline(never)]
    fn step(&mut self, target: ExprId, op: BinaryOp, yields_old: bool) -> Result<Scalars<'b>> {
        let place = self.place(target)?;
        let old = self.load(&place, self.tree.exprs[target].ty)?;
        let new: Scalars = old.iter().map(|&value| if op == BinaryOp::Add { value + 1 } else { value - 1 }).collect();
        self.store(&place, &new)?;
        Ok(if yields_old { old } else { new })
    }

    #[inline(never)]
    fn call(&mut self, id: FunctionId, arguments: &[ExprId]) -> Result<Scalars<'b>> {
        let (mut inputs, mut outputs) = (Scalars::new(), Vec::new());
        for (parameter, &argument) in self.tree.functions[id].parameters.iter().zip(arguments) {
            let (variable, ty) = (&self.tree.variables[parameter.variable], self.tree.exprs[argument].ty);
            let place = self.precisely(variable.precise, |this| this.place(argument))?;
            if parameter.direction != Direction::Out {
                inputs.extend(self.load(&place, ty)?);
            }
            if parameter.direction != Direction::In {
                outputs.push((place, [variable.ty, ty]));
            }
        }
        let results = self.emit_call(id, &inputs)?;
        self.copy_out(results, self.tree.functions[id].result, &outputs)
    }

    #[inline(never)]
    fn emit_call(&mut self, id: FunctionId, inputs: &[Val<'b>]) -> Result<Scalars<'b>> {
        self.body(id)?;
        let (callee, cost) = self.lowered[id];
        self.inlined_operations += cost.operations;
        self.charge(cost.operations)?;
        // An early return becomes a loop when the call is inlined.
        self.reach(cost.nesting + 1)?;
        let types = self.builder.module().functions[callee].result_types.clone();
        Ok(self.builder.inst(Op::Call(callee), inputs, &types).to_vec())
    }
}
