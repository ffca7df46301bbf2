//! Passes that give loops one more way out, at the top of each trip.

use tepui_ir::{
    Access, Alu, Block, Exit, Function, If, Loop, Module, Node, Op, Precision, Type, Value, Values, VariableData,
};

use crate::edit::{edit_body, get, push, rewrite, set, zeros};
use crate::{Class, Uniformity};

/// Replaces `discard` by one more result, which says whether the fragment is dropped. A dropped fragment
/// leaves the loop around its `discard`, and any that it alone might keep going. Returns false, and
/// changes nothing, if there is no `discard`.
pub fn lower_discard(module: &mut Module) -> bool {
    flag_discards(module, false)
}

/// For a GPU, where a dropped fragment stays active and could keep a loop going for ever. A shader with loops keeps a
/// flag that ends them, and discards at its end. If all lanes may be dropped for one reason, they also leave the loops
/// that they go round together.
pub fn end_discarded_loops(module: &mut Module) {
    if module.main().body.innermost_loops().is_empty() || !flag_discards(module, true) {
        return;
    }
    let function = module.main_mut();
    function.result_types.pop();
    if let Some(discarded) = function.body.args.pop() {
        let discard = function.create(Op::Discard, Precision::Exact, &[discarded], &[]);
        function.body.nodes.push(Node::Inst(discard));
    }
}

fn flag_discards(module: &mut Module, ends_uniform_loops: bool) -> bool {
    if !discards(module.main(), &module.main().body) {
        return false;
    }
    let dropped = module.variables.push(VariableData { ty: Type::Bool, len: 1 });
    let function = module.main_mut();
    let uniformity = of_varying_inputs(function);
    let mut drops_all = false;
    function.body.for_each_inst(|inst| {
        let inst = &function.insts[inst];
        drops_all |= ends_uniform_loops && inst.op == Op::Discard && uniformity.is_uniform(inst.args[0]);
    });
    add_exits(function, |function, node, nodes| {
        (drops_all || uniformity.is_divergent(node) || discards(function, &node.body))
            .then(|| get(function, nodes, dropped, Type::Bool))
    });
    edit_body(function, |function, body| {
        let (mut start, no) = (Vec::new(), function.constant(Type::Bool, 0));
        set(function, &mut start, dropped, no);
        body.nodes.splice(..0, start);
        function.result_types.push(Type::Bool);
        if body.exit == Exit::Return {
            body.args.push(get(function, &mut body.nodes, dropped, Type::Bool));
        }
    });
    rewrite(module, |b, op, args, _| {
        (op == Op::Discard).then(|| b.inst(Op::Set(dropped), &[b.i32(0), b.get(dropped, b.i32(0)) | args[0]], &[]))
    });
    true
}

/// Adds a last parameter, a `bool` that is true in lanes whose results nothing needs. Those leave
/// any loop that they alone might keep going: their inputs may be far from any that the shader expects.
pub fn end_idle_loops(module: &mut Module) {
    let function = module.main_mut();
    let (uniformity, idle) = (of_varying_inputs(function), function.join(Type::Bool));
    function.params.push(idle);
    add_exits(function, |_, node, _| uniformity.is_divergent(node).then_some(idle));
}

fn of_varying_inputs(function: &Function) -> Uniformity {
    Uniformity::analyze(function, &vec![Class::Varying; function.params.len()])
}

fn discards(function: &Function, block: &Block) -> bool {
    let mut found = false;
    block.for_each_inst(|inst| found |= function.insts[inst].op == Op::Discard);
    found
}

/// Adds a last parameter: the host address of an `i32`, which every trip of every loop reads. Once that
/// is not zero, all loops end.
pub fn poll_in_loops(module: &mut Module) {
    let function = module.main_mut();
    let (address, zero) = (function.join(Type::I64), function.constant(Type::I32, 0));
    function.params.push(address);
    add_exits(function, |function, _, nodes| {
        let stop = push(function, nodes, Op::Load(Access::host(4, 1)), &[address, zero], Type::I32);
        Some(push(function, nodes, Op::Alu(Alu::INe), &[stop, zero], Type::Bool))
    });
}

/// `test` may append the condition on which a loop is to break, with zeros for its results.
fn add_exits(function: &mut Function, mut test: impl FnMut(&mut Function, &Loop, &mut Vec<Node>) -> Option<Value>) {
    let results: Values = function.result_types.clone().into_iter().map(|ty| function.constant(ty, 0)).collect();
    edit_body(function, |function, body| block(function, body, (Exit::Return, &results), &mut test));
}

/// `way_out` is how `outer` is to end if that becomes reachable, and what receives its arguments.
fn block(
    function: &mut Function,
    outer: &mut Block,
    way_out: (Exit, &[Value]),
    test: &mut impl FnMut(&mut Function, &Loop, &mut Vec<Node>) -> Option<Value>,
) {
    for node in &mut outer.nodes {
        match node {
            Node::Inst(_) => {}
            Node::If(node) => {
                node.branches.iter_mut().for_each(|branch| block(function, branch, (Exit::Yield, &node.results), test))
            }
            Node::Loop(node) => {
                block(function, &mut node.body, (Exit::Break, &node.results), test);
                let mut start = Vec::new();
                if let Some(condition) = test(function, node, &mut start) {
                    let leave = Block { nodes: Vec::new(), exit: Exit::Break, args: zeros(function, &node.results) };
                    start.push(Node::If(Box::new(If {
                        condition,
                        branches: [leave, Block::default()],
                        results: Values::new(),
                    })));
                    node.body.nodes.splice(..0, start);
                }
            }
        }
    }
    if outer.exit == Exit::Unreachable && outer.nodes.last().is_some_and(Node::finishes) {
        (outer.exit, outer.args) = (way_out.0, zeros(function, way_out.1));
    }
}
