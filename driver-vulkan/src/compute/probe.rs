//! Finds out which operations a device rounds correctly by running them, since Vulkan has no query for it.

use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use tepui_ir::{
    Action, Alu, Builder, ComputeShader, Function, MemoryOp, ObjectData, Op, Precision, Storage, Type, WorkItem,
};
use tepui_pipe::{Binding, BufferRange, Dispatch, KernelRef, Result};
use tepui_translators::spirv::{Floats, KernelFeatures, Rounding};

use super::pipeline::Pipeline;
use super::{Kernel, Key};
use crate::buffer::Buffer;
use crate::context::Context;

const OPERATIONS: [Alu; 3] = [Alu::Fma, Alu::FDiv, Alu::Sqrt];
const GROUP: u32 = 64;
const TRIALS: u32 = 32 * GROUP;
/// Three operands, which the results replace. Each has eight bytes, whatever its type.
type Trial = [u64; 3];

pub fn matters_to(function: &Function) -> bool {
    let mut matters = false;
    function.body.for_each_inst(|inst| {
        let inst = &function.insts[inst];
        let is_tried = matches!(inst.op, Op::Alu(op) if OPERATIONS.contains(&op) || op == Alu::Rsqrt);
        matters |= is_tried && inst.precision != Precision::Relaxed;
    });
    matters
}

pub fn floats(context: &mut Context, mut features: KernelFeatures) -> Result<Floats> {
    if let Some(&known) = context.shared.kernels.floats.get() {
        return Ok(known);
    }
    features.floats = Floats { singles: Rounding::EXACT, doubles: features.floats.doubles.and(Some(Rounding::EXACT)) };
    let types = &[Type::F32, Type::F64][..1 + usize::from(features.floats.doubles.is_some())];
    let trials: Vec<Trial> = (0..TRIALS).flat_map(|index| types.iter().map(move |&ty| operands(ty, index))).collect();
    let results = run(context, &features, kernel(types), &trials)?;
    let rounding = |column: usize| {
        let (ty, pairs) = (types[column], trials.iter().zip(&results).skip(column).step_by(types.len()));
        let is_right =
            |op: usize| pairs.clone().all(|(&trial, found)| OPERATIONS[op].evaluate(ty, ty, trial) == found[op]);
        Rounding { fuses: is_right(0), divides: is_right(1), takes_roots: is_right(2) }
    };
    let found = Floats { singles: rounding(0), doubles: (types.len() > 1).then(|| rounding(1)) };
    Ok(*context.shared.kernels.floats.get_or_init(|| found))
}

/// With digits all over. Half of the divisors are so large that their reciprocals are denormal.
fn operands(ty: Type, index: u32) -> Trial {
    let digits = |salt: f64| 1.0 + (f64::from(index + 1) * salt).sin().abs();
    let huge = 2f64.powi(if ty == Type::F32 { 127 } else { 1023 });
    match index % 2 {
        0 => [digits(1.1), digits(2.3), -digits(1.1) * digits(2.3)],
        _ => [digits(3.7) * huge.sqrt(), digits(4.1) * huge, 0.0],
    }
    .map(|value| ty.round(value))
}

fn kernel(types: &[Type]) -> ComputeShader {
    let (b, mut objects) = (Builder::new(), PrimaryMap::new());
    let storage = Storage::Bound { index: 0, local: false };
    let object = Some(objects.push(ObjectData { storage, size: 0, align: 8, name: String::new() }));
    let access = |action| Op::Memory(MemoryOp { action, object, site: 0 });
    let first = b.param(Type::I64) * (types.len() * size_of::<Trial>()) as u32;
    for (column, &ty) in (0u32..).zip(types) {
        let offsets = [0, 8, 16].map(|offset| first + (column * size_of::<Trial>() as u32 + offset));
        let args = offsets.map(|offset| b.inst(access(Action::Read), &[offset], &[ty])[0]);
        for (op, offset) in OPERATIONS.into_iter().zip(offsets) {
            b.inst(access(Action::Write), &[offset, b.alu(op, &args[..op.signature().arity()])], &[]);
        }
    }
    let inputs = vec![WorkItem::GlobalId(0)];
    ComputeShader { name: String::new(), address: Type::I64, inputs, objects, module: b.finish(&[]) }
}

fn run(
    context: &mut Context,
    features: &KernelFeatures,
    shader: ComputeShader,
    trials: &[Trial],
) -> Result<Vec<Trial>> {
    let size = size_of_val(trials);
    let buffer = context.shared.create_buffer(size)?;
    Buffer::of(&buffer).memory().write(0, bytemuck::cast_slice(trials));
    let kernel: KernelRef = Arc::new(Kernel::new(&context.shared, shader.clone())?);
    let dispatch = Dispatch {
        kernel: &kernel,
        dimensions: 1,
        offset: [0; 3],
        groups: [TRIALS / GROUP, 1, 1],
        group_size: [GROUP, 1, 1],
        values: &[],
        bindings: &[Binding::Buffer(Some(BufferRange { buffer: buffer.clone(), offset: 0, size }))],
        images: &[],
        is_timed: false,
    };
    let pipeline = Pipeline::new(context, &shader, &Key::new(&dispatch), features)?;
    context.run(pipeline, None, &dispatch)?;
    let mut results = trials.to_vec();
    tepui_pipe::Context::read_buffer(context, &buffer, 0, bytemuck::cast_slice_mut(&mut results))?;
    Ok(results)
}
