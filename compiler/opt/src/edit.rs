//! Ways of changing a function that several passes share.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, SecondaryMap};
use tepui_ir::{Alu, Block, Builder, Function, Module, Node, Op, Precision, Type, Val, Vals, Value, Values, Variable};
use tepui_ir::{Input, Shader};

/// Values that stand for other values.
#[derive(Default)]
pub struct Aliases(SecondaryMap<Value, PackedOption<Value>>);

impl Aliases {
    pub fn add(&mut self, values: &[Value], replacements: &[Value]) {
        for (&value, &replacement) in values.iter().zip(replacements) {
            self.0[value] = self.resolve(replacement).into();
        }
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(replacement) = self.0[value].expand() {
            value = replacement;
        }
        value
    }

    /// Replaces every use in the function.
    pub fn apply(&self, function: &mut Function) {
        edit_body(function, |function, body| self.block(function, body));
    }

    fn block(&self, function: &mut Function, block: &mut Block) {
        let resolve = |values: &mut [Value]| values.iter_mut().for_each(|value| *value = self.resolve(*value));
        for node in &mut block.nodes {
            match node {
                Node::Inst(inst) => resolve(&mut function.insts[*inst].args),
                Node::If(node) => node.condition = self.resolve(node.condition),
                Node::Loop(node) => resolve(&mut node.inits),
            }
            node.blocks_mut().iter_mut().for_each(|inner| self.block(function, inner));
        }
        resolve(&mut block.args);
    }
}

/// Lends out the body apart from the arenas, so that both can change.
pub fn edit_body<R>(function: &mut Function, edit: impl FnOnce(&mut Function, &mut Block) -> R) -> R {
    let mut body = std::mem::take(&mut function.body);
    let result = edit(function, &mut body);
    function.body = body;
    result
}

/// Appends an instruction with one result.
pub fn push(function: &mut Function, nodes: &mut Vec<Node>, op: Op, args: &[Value], ty: Type) -> Value {
    let inst = function.create(op, Precision::Exact, args, &[ty]);
    nodes.push(Node::Inst(inst));
    function.insts[inst].result()
}

pub fn push_select(
    function: &mut Function,
    nodes: &mut Vec<Node>,
    condition: Value,
    then: Value,
    other: Value,
) -> Value {
    let ty = function.ty(then);
    push(function, nodes, Op::Alu(Alu::Select), &[condition, then, other], ty)
}

pub fn set(function: &mut Function, nodes: &mut Vec<Node>, variable: Variable, value: Value) {
    let first = function.constant(Type::I32, 0);
    nodes.push(Node::Inst(function.create(Op::Set(variable), Precision::Exact, &[first, value], &[])));
}

pub fn get(function: &mut Function, nodes: &mut Vec<Node>, variable: Variable, ty: Type) -> Value {
    let first = function.constant(Type::I32, 0);
    push(function, nodes, Op::Get(variable), &[first], ty)
}

pub fn zeros(function: &mut Function, like: &[Value]) -> Values {
    like.iter().map(|&value| function.constant(function.ty(value), 0)).collect()
}

/// The values that a node itself uses, apart from those in its blocks.
pub fn operands<'a>(function: &'a Function, node: &'a Node) -> &'a [Value] {
    match node {
        Node::Inst(inst) => &function.insts[*inst].args,
        Node::If(node) => std::slice::from_ref(&node.condition),
        Node::Loop(node) => &node.inits,
    }
}

/// The values that some node uses, or that an inner block passes on.
pub fn used_values(function: &Function) -> EntitySet<Value> {
    let mut used = EntitySet::new();
    function.body.for_each_node(&mut |node| {
        used.extend(operands(function, node).iter().copied());
        node.blocks().iter().for_each(|block| used.extend(block.args.iter().copied()));
    });
    used
}

/// Rebuilds an inlined module, letting `replace` build something else in place of each instruction.
pub fn rewrite(
    module: &mut Module,
    mut replace: impl for<'b> FnMut(&'b Builder, Op, &[Val<'b>], &[Type]) -> Option<Vals<'b>>,
) {
    let b = Builder::new();
    let params: Vals<'_> = module.main().params.iter().map(|&param| b.param(module.main().ty(param))).collect();
    b.module().variables = std::mem::take(&mut module.variables);
    *module = b.finish(&b.splice_function(module.main(), 0, &params, |op, args, types| replace(&b, op, args, types)));
}

/// Makes an inlined shader compute one of its inputs from `sources`, which become its first.
pub fn replace_input<const N: usize>(
    shader: &mut Shader,
    replaced: Input,
    sources: [(Input, Type); N],
    compute: impl for<'b> FnOnce([Val<'b>; N]) -> Val<'b>,
) {
    let (b, function, mut inputs) = (&Builder::new(), shader.module.main(), Vec::new());
    let mut receive = |(input, ty)| {
        inputs.push(input);
        b.param(ty)
    };
    let computed = compute(sources.map(&mut receive));
    let value =
        |(&input, &param): (&Input, _)| if input == replaced { computed } else { receive((input, function.ty(param))) };
    let values: Vals<'_> = shader.inputs.iter().zip(&function.params).map(value).collect();
    b.module().variables = shader.module.variables.clone();
    shader.module = b.finish(&b.splice_function(function, 0, &values, |_, _, _| None));
    shader.inputs = inputs;
}
