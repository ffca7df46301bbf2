//! Turns a kernel's objects into the hardware's memories, which move only aligned words.
//!
//! Arguments and constant data become uniform buffers. Any other access afterwards takes a byte address in the pool
//! or the local data share, whichever its object lies in, and moves one, two or four `i32`s.

use cranelift_entity::EntityRef;
use tepui_ir::Type::I32;
use tepui_ir::{
    Access, Action, Builder, ComputeShader, MemoryOp, Object, ObjectData, Op, Storage, Val, Vals, WorkItem,
};

use super::{driver_word, images, operations};
use crate::r600::kernel::{ARGUMENT_BUFFER, DATA_BUFFER, Layout};
use crate::r600::{Bindings, Chip, DriverWord, SamplerSource, not_built};
use crate::translator::Result;
use crate::words::{Place, access_alignments};

/// Afterwards the kernel takes the three local ids and then the three ids of the group.
pub(in crate::r600) fn kernel(
    shader: &mut ComputeShader,
    layout: &Layout,
    chip: Chip,
) -> Result<(Bindings, Vec<SamplerSource>)> {
    let (mut bindings, mut samplers, mut outcome) = (Bindings::default(), Vec::new(), Ok(()));
    let (b, function) = (&Builder::new(), shader.module.main());
    let mut alignments = access_alignments(function).into_iter();
    let ids = [(); 6].map(|()| b.param(I32));
    let inputs: Vals<'_> = shader.inputs.iter().map(|&input| work_item(input, &ids, &mut bindings)).collect();
    b.module().variables = shader.module.variables.clone();
    // Faults are reported through an object of their own, which lies in the pool.
    let report = Object::new(shader.objects.len());
    b.splice_function(function, 0, &inputs, |op, args, types| {
        let one = |val| Some(Vals::from_elem(val, 1));
        let mut start = |object| start_of(b, &shader.objects[object], layout.starts[object], &mut bindings);
        match op {
            Op::AddressOf(object) => one(start(object) + layout.space_of(&shader.objects, object)),
            Op::SizeOf(object) => one(match shader.objects[object].storage {
                Storage::Bound { index, .. } => driver_word(b, &mut bindings, DriverWord::BindingSize(index)),
                _ => b.i32(shader.objects[object].size as i32),
            }),
            Op::Memory(access @ MemoryOp { object: Some(object), action, .. }) => {
                let start = start(object);
                let base_alignment = start.constant().map_or(4, |start| 1 << (start | 4).trailing_zeros());
                let alignment = alignments.next()?.min(base_alignment);
                let buffer = match shader.objects[object].storage {
                    Storage::Value { .. } => Some(ARGUMENT_BUFFER),
                    Storage::Constant { .. } => Some(DATA_BUFFER),
                    _ => None,
                };
                let act = |action, address, operands: &[_], count: usize| match buffer {
                    Some(buffer) if action == Action::Read => {
                        b.load(Access::uniform(count as u8), I32, b.i32(buffer.into()), address)
                    }
                    _ => b.inst(
                        Op::Memory(MemoryOp { action, ..access }),
                        &[&[address], operands].concat(),
                        &[I32; 4][..count],
                    ),
                };
                let place = Place { address: args[0] + start, alignment, has_narrow_writes: false, act: &act };
                Some(match action {
                    Action::Read => place.read(types),
                    Action::Write => place.write(&args[1..]),
                    Action::Atomic(_) => {
                        if types != [I32] {
                            outcome = Err(crate::r600::lacks(chip, "64-bit atomics"));
                        }
                        b.inst(op, &[&[place.address], &args[1..]].concat(), types)
                    }
                })
            }
            Op::Fault(access @ MemoryOp { object, site, action }) => {
                let code = object.map_or(u32::MAX - 1, |object| (object.as_u32() + 1) << 1)
                    | u32::from(action != Action::Read);
                let words =
                    [driver_word(b, &mut bindings, DriverWord::FaultReport), b.i32(site as i32), b.i32(code as i32)];
                Some(b.inst(
                    Op::Memory(MemoryOp { action: Action::Write, object: Some(report), ..access }),
                    &words,
                    &[],
                ))
            }
            Op::Image(op) => images::lower(op, args, types, &mut bindings, &mut samplers).or_else(|| {
                outcome = Err(not_built(chip, "an image or a sampler that is chosen as the kernel runs"));
                None
            }),
            _ => None,
        }
    });
    outcome?;
    shader.module = b.finish(&[]);
    tepui_opt::specialize_kernel(&mut shader.module);
    operations(&mut shader.module, chip)?;
    Ok((bindings, samplers))
}

fn work_item<'b>(input: WorkItem, ids: &[Val<'b>], bindings: &mut Bindings) -> Val<'b> {
    let mut word = |word| driver_word(ids[0].builder(), bindings, word);
    let (local, group) = (|axis: u8| ids[usize::from(axis)], |axis: u8| ids[3 + usize::from(axis)]);
    match input {
        WorkItem::GlobalId(axis) => {
            group(axis) * word(DriverWord::LocalSize(axis)) + (local(axis) + word(DriverWord::GlobalOffset(axis)))
        }
        WorkItem::LocalId(axis) => local(axis),
        WorkItem::GroupId(axis) => group(axis),
        WorkItem::LocalSize(axis) => word(DriverWord::LocalSize(axis)),
        WorkItem::GroupCount(axis) => word(DriverWord::GroupCount(axis)),
        WorkItem::GlobalOffset(axis) => word(DriverWord::GlobalOffset(axis)),
        WorkItem::Dimensions => word(DriverWord::Dimensions),
    }
}

fn start_of<'b>(b: &'b Builder, object: &ObjectData, fixed: u32, bindings: &mut Bindings) -> Val<'b> {
    match object.storage {
        Storage::Bound { index, .. } => driver_word(b, bindings, DriverWord::BindingStart(index)),
        _ => b.i32(fixed as i32),
    }
}
