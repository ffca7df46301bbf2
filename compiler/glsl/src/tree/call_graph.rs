//! Refuses recursion, and finds what `main` reaches.

use cranelift_entity::SecondaryMap;
use tepui_syntax::{Result, Span, bail};

use super::{FunctionId, Tree};
use crate::limits;

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Unseen,
    Open,
    /// With the length of the longest chain of calls that starts at it.
    Closed(usize),
}

struct Search<'a> {
    tree: &'a Tree,
    states: SecondaryMap<FunctionId, State>,
    /// Each function after its callees.
    order: Vec<FunctionId>,
}

impl Search<'_> {
    /// Returns the length of the longest chain of calls from `id`.
    fn visit(&mut self, id: FunctionId, depth: usize, call: Span) -> Result<usize> {
        let function = &self.tree.functions[id];
        let mut longest = 0;
        match self.states[id] {
            State::Open => bail!(call, "`{}` is recursive", function.name),
            State::Closed(length) => longest = length,
            State::Unseen => {
                limits::CALL_NESTING.check(depth, call)?;
                self.states[id] = State::Open;
                for &(callee, span) in &function.uses.calls {
                    longest = longest.max(1 + self.visit(callee, depth + 1, span)?);
                }
                self.states[id] = State::Closed(longest);
                self.order.push(id);
            }
        }
        limits::CALL_NESTING.check(depth + longest, call)?;
        Ok(longest)
    }
}

pub fn analyse(tree: &mut Tree) -> Result<()> {
    let mut search = Search { tree, states: SecondaryMap::new(), order: Vec::new() };
    if let Some((main, _)) =
        tree.functions.iter().find(|(_, function)| &*function.name == "main" && function.body.is_some())
    {
        // The initialisers run as the start of `main`.
        search.states[main] = State::Open;
        for &(callee, span) in &tree.prologue_uses.calls {
            search.visit(callee, 1, span)?;
        }
        search.states[main] = State::Unseen;
        search.visit(main, 0, Span::default())?;
    }
    let reachable = std::mem::take(&mut search.order);
    for id in tree.functions.keys() {
        search.visit(id, 0, Span::default())?;
    }
    for &global in &tree.prologue_uses.globals {
        tree.variables[global].active = true;
    }
    for &id in &reachable {
        for &global in &tree.functions[id].uses.globals {
            let variable = &mut tree.variables[global];
            variable.active = true;
            // Only `main` has the inputs as values.
            variable.needs_memory |= Some(&id) != reachable.last();
        }
    }
    tree.reachable = reachable;
    Ok(())
}
