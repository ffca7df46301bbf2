//! Expressions.

use smallvec::SmallVec;
use tepui_ir::{Op, Vals};

use super::place::Operand;
use super::{Lowerer, registers};
use crate::tree::{Expr, ExprId, FunctionId, List, Node};
use crate::types::Kind;

impl<'b> Lowerer<'_, 'b> {
    /// It loops down the chain of first operands and back up, and recurses only into the others.
    pub(super) fn evaluate(&mut self, mut id: ExprId) -> Operand<'b> {
        let base = self.waiting.len();
        while let Some(first) = self.tree.exprs[id].node.first() {
            self.waiting.push(id);
            id = first;
        }
        let mut result = self.start(&self.tree.exprs[id]);
        while self.waiting.len() > base {
            let (from, next) = (self.tree.kind(id), self.waiting.pop().expect("one is waiting"));
            id = next;
            result = self.proceed(&self.tree.exprs[id], result, from);
        }
        result
    }

    pub(super) fn values(&mut self, id: ExprId) -> Vals<'b> {
        let operand = self.evaluate(id);
        self.read(operand, self.tree.kind(id))
    }

    /// The values of all of them, one after another.
    pub(super) fn joined(&mut self, list: List) -> Vals<'b> {
        let mut values = Vals::new();
        for &item in self.tree.list(list) {
            values.extend(self.values(item));
        }
        values
    }

    pub(super) fn constants(&self, kind: Kind, bits: u64) -> Vals<'b> {
        registers(&self.tree.types, kind).iter().map(|&ty| self.b.constant(ty, bits)).collect()
    }

    /// An expression that has no first operand.
    fn start(&mut self, expr: &Expr) -> Operand<'b> {
        let kind = expr.ty.kind;
        Operand::Values(match expr.node {
            Node::Constant(bits) => self.constants(kind, bits),
            Node::Variable(id) => return self.variable(id, expr.span),
            Node::Held(level) => return self.held[self.held.len() - 1 - usize::from(level)].clone(),
            Node::Vector(list) => self.joined(list),
            Node::Call(function, list) => return self.call(function, list, expr),
            Node::Builtin(index, list) => self.builtin(index, list, expr),
            Node::Intrinsic(intrinsic, list) => self.intrinsic(intrinsic, list, expr),
            Node::After(index, value) => {
                self.island(&self.tree.statements[index as usize]);
                return self.evaluate(value);
            }
            _ => unreachable!("it has a first operand"),
        })
    }

    /// The rest of an expression, given its first operand and that one's kind.
    fn proceed(&mut self, expr: &Expr, first: Operand<'b>, from: Kind) -> Operand<'b> {
        let kind = expr.ty.kind;
        match expr.node {
            Node::Element(_, index) => {
                let index = self.values(index)[0];
                self.element(first, from, index, kind)
            }
            Node::Binary(op, _, right) => {
                let (left, right) = (self.read(first, from), self.values(right));
                self.b.set_precision(expr.precision);
                Operand::Values(self.binary(op, &left, &right, from, kind))
            }
            Node::Offset(_, index, stride) => {
                let (address, index) = (self.read(first, from)[0], self.values(index)[0]);
                Operand::Values(Vals::from_elem(self.index(address, index, stride), 1))
            }
            Node::Choose(_, then, other) => {
                let condition = self.read(first, from);
                self.choose(&condition, [then, other], expr)
            }
            Node::Sequence(_, next) => self.evaluate(next),
            Node::Assign(_, place) => {
                let place = self.evaluate(place);
                self.assign(place, kind, first)
            }
            Node::Hold(_, body) => {
                self.held.push(first);
                let result = self.evaluate(body);
                self.held.pop();
                result
            }
            _ => self.transform(expr, first, from),
        }
    }

    /// An expression that has no other operand.
    #[inline(never)]
    fn transform(&mut self, expr: &Expr, operand: Operand<'b>, from: Kind) -> Operand<'b> {
        let kind = expr.ty.kind;
        match expr.node {
            Node::Convert(..) if kind == Kind::Void => Operand::Values(Vals::new()),
            Node::AddressOf(_) => Operand::Values(Vals::from_elem(operand.memory().0, 1)),
            Node::Member(_, offset) => {
                let (address, site) = operand.memory();
                Operand::Memory(self.displace(address, offset), site)
            }
            Node::Swizzle(_, packed) => {
                let lanes: SmallVec<[u8; 16]> =
                    (0..kind.width()).map(|index| (packed >> (4 * index)) as u8 & 15).collect();
                self.swizzle(operand, &lanes, kind)
            }
            Node::Deref(_) => Operand::Memory(self.read(operand, from)[0], self.site(expr.span)),
            node => {
                let values = self.read(operand, from);
                self.b.set_precision(expr.precision);
                Operand::Values(match node {
                    Node::Convert(_, rounding) => self.convert(&values, from, kind, rounding),
                    Node::Reinterpret(_) => self.reinterpret(&values, kind),
                    Node::Negate(_) => values.iter().map(|&value| -value).collect(),
                    Node::Not(_) => values.iter().map(|&value| !value).collect(),
                    _ => values,
                })
            }
        }
    }

    #[inline(never)]
    fn choose(&mut self, condition: &[tepui_ir::Val<'b>], [then, other]: [ExprId; 2], expr: &Expr) -> Operand<'b> {
        let (b, kind) = (self.b, expr.ty.kind);
        let &[holds] = condition else {
            let (then, other) = (self.values(then), self.values(other));
            let pick = |lane: usize| condition[lane].lt(0).select(then[lane], other[lane]);
            return Operand::Values((0..condition.len()).map(pick).collect());
        };
        if let Some(holds) = holds.constant() {
            return self.evaluate(if holds != 0 { then } else { other });
        }
        let result = kind.is_aggregate().then(|| self.temporary(kind, expr.span));
        let mut branch = |id: ExprId| {
            let value = self.evaluate(id);
            match &result {
                Some(result) => {
                    self.fill(result, kind, Some(&value));
                    Vals::new()
                }
                None => self.read(value, kind),
            }
        };
        b.begin_if(holds);
        b.begin_else(&branch(then));
        let values = b.end_if(&branch(other));
        result.unwrap_or(Operand::Values(values))
    }

    #[inline(never)]
    fn call(&mut self, function: FunctionId, list: List, expr: &Expr) -> Operand<'b> {
        let result = expr.ty.kind.is_aggregate().then(|| self.temporary(expr.ty.kind, expr.span));
        let mut args: Vals<'b> = result.iter().map(|result| result.memory().0).collect();
        for &arg in self.tree.list(list) {
            let value = self.evaluate(arg);
            args.extend(self.argument(value, self.tree.kind(arg), expr.span));
        }
        let types = registers(&self.tree.types, if result.is_some() { Kind::Void } else { expr.ty.kind });
        let values = self.b.inst(Op::Call(self.function((self.unit, function))), &args, &types);
        result.unwrap_or(Operand::Values(values))
    }

    #[inline(never)]
    fn builtin(&mut self, index: u32, list: List, expr: &Expr) -> Vals<'b> {
        if self.is_too_large() {
            return self.constants(expr.ty.kind, 0);
        }
        let (builtin, overload) = &self.tree.builtins[index as usize];
        let mut args = Vec::new();
        for &arg in self.tree.list(list) {
            args.push(self.values(arg));
        }
        let pointer = overload.output.and_then(|_| args.pop());
        self.b.set_precision(expr.precision);
        let mut results = builtin.emit(self.b, overload, &args);
        if let Some(pointer) = pointer {
            let (site, width) = (self.site(expr.span), usize::from(overload.result.width));
            self.store(pointer[0], site, &results[width..]);
            results.truncate(width);
        }
        results
    }
}
