//! Leaves a function with one `return`, at its end, by making its body a loop of one trip.
//!
//! ```text
//! if c { return (a) }          r = loop {
//! return (b)              =>     if c { break (a) }
//!                                break (b) }
//!                              return (r)
//! ```
//!
//! A return from an inner loop saves its values and a flag in variables, and breaks out loop by loop.

use cranelift_entity::PrimaryMap;
use tepui_ir::{Block, Exit, Function, If, Loop, Node, Type, Value, Values, Variable, VariableData};

use crate::edit::{edit_body, get, set, zeros};

pub fn merge_returns(function: &mut Function, variables: &mut PrimaryMap<Variable, VariableData>) {
    if !function.body.nodes.iter().any(|node| node.leaves_by(Exit::Return)) {
        return;
    }
    let mut variable = |ty| variables.push(VariableData { ty, len: 1 });
    let saved = function.result_types.iter().map(|&ty| variable(ty)).collect();
    let merger = Merger { returned: variable(Type::Bool), saved };
    edit_body(function, |function, body| {
        merger.block(function, body, None);
        let results: Values = function.result_types.clone().into_iter().map(|ty| function.join(ty)).collect();
        let mut nodes = Vec::new();
        let no = function.constant(Type::Bool, 0);
        set(function, &mut nodes, merger.returned, no);
        let once =
            Loop { inits: Values::new(), params: Values::new(), body: std::mem::take(body), results: results.clone() };
        nodes.push(Node::Loop(Box::new(once)));
        *body = Block { nodes, exit: Exit::Return, args: results };
    });
}

struct Merger {
    returned: Variable,
    saved: Vec<Variable>,
}

impl Merger {
    /// `inner` holds the results of the function's own loop around `block`, if there is one.
    fn block(&self, function: &mut Function, block: &mut Block, inner: Option<&[Value]>) {
        for mut node in std::mem::take(&mut block.nodes) {
            let mut escapes = None;
            match &mut node {
                Node::Inst(_) => {}
                Node::If(node) => node.branches.iter_mut().for_each(|branch| self.block(function, branch, inner)),
                Node::Loop(node) if node.body.leaves_by(Exit::Return) => {
                    escapes = Some(node.body.leaves_by(Exit::Break));
                    self.block(function, &mut node.body, Some(&node.results));
                }
                Node::Loop(_) => {}
            }
            block.nodes.push(node);
            match escapes {
                Some(true) => {
                    let condition = get(function, &mut block.nodes, self.returned, Type::Bool);
                    let mut leave = Block::default();
                    self.leave(function, &mut leave, inner);
                    let branches = [leave, Block::default()];
                    block.nodes.push(Node::If(Box::new(If { condition, branches, results: Values::new() })));
                }
                Some(false) => self.leave(function, block, inner),
                None => {}
            }
        }
        if block.exit != Exit::Return {
            return;
        }
        block.exit = Exit::Break;
        if let Some(results) = inner {
            let yes = function.constant(Type::Bool, 1);
            set(function, &mut block.nodes, self.returned, yes);
            for (&variable, &value) in self.saved.iter().zip(&block.args) {
                set(function, &mut block.nodes, variable, value);
            }
            block.args = zeros(function, results);
        }
    }

    /// Ends `block` by passing on a return that an inner loop began.
    fn leave(&self, function: &mut Function, block: &mut Block, inner: Option<&[Value]>) {
        block.exit = Exit::Break;
        block.args = match inner {
            Some(results) => zeros(function, results),
            None => {
                let saved = self.saved.iter().zip(function.result_types.clone());
                saved.map(|(&variable, ty)| get(function, &mut block.nodes, variable, ty)).collect()
            }
        };
    }
}
