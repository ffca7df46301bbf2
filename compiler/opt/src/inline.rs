//! Leaves a module with one function, which calls nothing and returns only at its end.
//!
//! The result is measured before it is built, so a call tree that would explode is refused at once.

use std::fmt;

use cranelift_entity::SecondaryMap;
use tepui_ir::{Block, Builder, Exit, FunctionId, Module, Node, Op, Val, Vals};

use crate::returns::merge_returns;

const MAX_NODES: usize = 1_000_000;
/// Calls count as levels too. It bounds the stack that every later pass needs.
const MAX_DEPTH: usize = 192;
const MAX_VARIABLE_ELEMENTS: u64 = 1 << 16;

/// A program is larger than the compiler takes. The text names the limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LimitError(pub String);

impl fmt::Display for LimitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LimitError {}

/// Fails where [`inline`] would, in time that is linear in the module as it is.
pub fn check_inlining(module: &mut Module) -> Result<(), LimitError> {
    for function in module.functions.values_mut() {
        merge_returns(function, &mut module.variables);
    }
    Measurer { module, extents: SecondaryMap::new() }.function(module.entry, 0).map(drop)
}

pub fn inline(module: &mut Module) -> Result<(), LimitError> {
    check_inlining(module)?;
    if module.functions.len() > 1 {
        let b = Builder::new();
        b.module().variables = std::mem::take(&mut module.variables);
        let params: Vals<'_> = module.main().params.iter().map(|&param| b.param(module.main().ty(param))).collect();
        *module = b.finish(&expand(&b, module, module.entry, &params));
    }
    debug_assert!(module.main().body.nodes.iter().all(|node| !node.leaves_by(Exit::Return)));
    Ok(())
}

fn expand<'b>(b: &'b Builder, module: &Module, id: FunctionId, args: &[Val<'b>]) -> Vals<'b> {
    b.splice_function(&module.functions[id], 0, args, |op, args, _| match op {
        Op::Call(callee) => Some(expand(b, module, callee, args)),
        _ => None,
    })
}

/// Refuses more array elements than every lane of every worker can be given.
pub fn check_variables(module: &Module) -> Result<(), LimitError> {
    if module.variables.values().map(|variable| u64::from(variable.len)).sum::<u64>() > MAX_VARIABLE_ELEMENTS {
        return Err(LimitError(format!("indexed arrays pass the limit of {MAX_VARIABLE_ELEMENTS} scalars")));
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct Extent {
    nodes: usize,
    depth: usize,
}

struct Measurer<'a> {
    module: &'a Module,
    extents: SecondaryMap<FunctionId, Option<Extent>>,
}

impl Measurer<'_> {
    fn function(&mut self, id: FunctionId, depth: usize) -> Result<Extent, LimitError> {
        let extent = match self.extents[id] {
            Some(extent) => extent,
            None => self.block(id, &self.module.functions[id].body, depth)?,
        };
        self.extents[id] = Some(extent);
        Ok(extent)
    }

    fn block(&mut self, id: FunctionId, block: &Block, depth: usize) -> Result<Extent, LimitError> {
        let too_deep = || LimitError(format!("calls and control flow nest past the limit of {MAX_DEPTH} levels"));
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let mut total = Extent { nodes: block.nodes.len() + block.args.len(), depth: 0 };
        let mut add = |inner: Extent| {
            total = Extent { nodes: total.nodes + inner.nodes, depth: total.depth.max(inner.depth + 1) };
        };
        for node in &block.nodes {
            if let Node::Inst(inst) = node
                && let Op::Call(callee) = self.module.functions[id].insts[*inst].op
            {
                add(self.function(callee, depth + 1)?);
            }
            for inner in node.blocks() {
                add(self.block(id, inner, depth + 1)?);
            }
        }
        if total.nodes > MAX_NODES {
            return Err(LimitError(format!("inlining passes the limit of {MAX_NODES} instructions")));
        }
        if depth + total.depth > MAX_DEPTH { Err(too_deep()) } else { Ok(total) }
    }
}
