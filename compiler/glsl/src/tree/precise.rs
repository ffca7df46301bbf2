//! Makes `precise` every variable and result that can feed a `precise` one.
//!
//! Lowering then needs only to compute exactly whatever it stores in one. The order of statements is ignored,
//! which can only make more of a shader exact.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::{Direction, ExprId, ExprKind, FunctionId, Tree, VariableId};

#[derive(Clone, Copy)]
enum Source {
    Variable(VariableId),
    Result(FunctionId),
    Expr(ExprId),
}

impl Tree {
    /// What is stored in each variable, other than by its initialiser.
    fn sources(&self) -> FxHashMap<VariableId, Vec<Source>> {
        let mut sources = FxHashMap::<_, Vec<_>>::default();
        let mut feed =
            |variable: Option<VariableId>, source| variable.map(|id| sources.entry(id).or_default().push(source));
        for (id, expr) in &self.exprs {
            match expr.kind {
                ExprKind::Assign { target, value, .. } => _ = feed(self.root(target), Source::Expr(value)),
                ExprKind::BuiltIn(overload, ref arguments) => {
                    for &output in &arguments[overload.inputs()..] {
                        feed(self.root(output), Source::Expr(id));
                    }
                }
                ExprKind::Call(function, ref arguments) => {
                    for (parameter, &argument) in self.functions[function].parameters.iter().zip(arguments) {
                        if parameter.direction != Direction::Out {
                            feed(Some(parameter.variable), Source::Expr(argument));
                        }
                        if parameter.direction != Direction::In {
                            feed(self.root(argument), Source::Variable(parameter.variable));
                        }
                    }
                }
                _ => {}
            }
        }
        sources
    }

    pub(super) fn spread_precise(&mut self) {
        let variables =
            self.variables.iter().filter(|(_, variable)| variable.precise).map(|(id, _)| Source::Variable(id));
        let results = self.functions.iter().filter(|(_, function)| function.precise).map(|(id, _)| Source::Result(id));
        let mut pending: Vec<Source> = variables.chain(results).collect();
        if pending.is_empty() {
            return;
        }
        let (mut sources, mut seen) = (self.sources(), EntitySet::new());
        while let Some(source) = pending.pop() {
            match source {
                Source::Variable(id) => {
                    self.variables[id].precise = true;
                    pending.extend(self.variables[id].initialiser.map(Source::Expr));
                    pending.extend(sources.remove(&id).into_iter().flatten());
                }
                Source::Result(id) => {
                    self.functions[id].precise = true;
                    pending.extend(self.functions[id].returned.drain(..).map(Source::Expr));
                }
                Source::Expr(id) if seen.insert(id) => match self.exprs[id].kind {
                    ExprKind::Variable(variable) => pending.push(Source::Variable(variable)),
                    ExprKind::Call(function, _) => pending.push(Source::Result(function)),
                    ref kind => pending.extend(kind.operands().into_iter().map(Source::Expr)),
                },
                Source::Expr(_) => {}
            }
        }
    }
}
