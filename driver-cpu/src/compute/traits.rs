//! What a kernel's code says about how to lay its work-items out.

use tepui_ir::{Action, Block, ComputeShader, Function, ImageOp, MemoryOp, Node, Op, Storage, WorkItem};
use tepui_opt::{Class, Steps};

/// What a gather costs, and a trip of a loop counts for, beside one plain access.
const WEIGHT: u64 = 8;
const CACHE_LINE: u32 = 64;
/// Instructions that take about as long as one contended atomic in each lane.
const CONTENDED_SIZE: usize = 1000;

pub fn may_contend(shader: &ComputeShader) -> bool {
    let (function, mut updates) = (shader.module.main(), false);
    function.body.for_each_inst(|inst| {
        if let Op::Memory(MemoryOp { action: Action::Atomic(_), object: Some(object), .. }) = function.insts[inst].op {
            updates |= matches!(shader.objects[object].storage, Storage::Bound { local: false, .. });
        }
    });
    updates && function.body.size() <= CONTENDED_SIZE
}

/// For each axis, a price for the kernel's accesses if neighbouring lanes differ along it.
pub fn access_costs(shader: &ComputeShader, lanes: u32) -> [u64; 3] {
    fn price(function: &Function, steps: &Steps, block: &Block) -> u64 {
        let of_node = |node: &Node| match node {
            Node::Inst(inst) => {
                let inst = &function.insts[*inst];
                let is_near = |index: usize, most: u32| {
                    steps.of(inst.args[index]).is_some_and(|step| step.unsigned_abs() <= most)
                };
                let is_plain = match inst.op {
                    Op::Memory(_) => is_near(0, CACHE_LINE),
                    Op::Image(ImageOp::Write) => is_near(2, 0),
                    _ => return 0,
                };
                if is_plain { 1 } else { WEIGHT }
            }
            Node::If(node) => {
                node.branches.iter().map(|branch| price(function, steps, branch)).fold(0, u64::saturating_add)
            }
            Node::Loop(node) => price(function, steps, &node.body).saturating_mul(WEIGHT),
        };
        block.nodes.iter().map(of_node).fold(0, u64::saturating_add)
    }
    let function = shader.module.main();
    [0, 1, 2].map(|axis| {
        let class = |input: &WorkItem| match *input {
            WorkItem::GlobalId(of) | WorkItem::LocalId(of) if of == axis => Class::Affine(1),
            _ => Class::Constant,
        };
        let classes: Vec<Class> = shader.inputs.iter().map(class).collect();
        price(function, &Steps::guess(function, &classes, lanes), &function.body)
    })
}
