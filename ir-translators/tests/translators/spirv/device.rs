//! The tests that all targets share, as kernels on lavapipe.

use std::sync::LazyLock;

use cranelift_entity::PrimaryMap;
use fastrand::Rng;
use tepui_ir::Type::{F16, I32, I64};
use tepui_ir::{Action, Alu, Builder, ComputeShader, MemoryOp, Module, ObjectData, Op, Signature, Storage, WorkItem};
use tepui_pipe::{Access, Binding, BufferRange, DeviceRef, Dispatch, Settings};

use super::validate;
use crate::arithmetic::typings;
use crate::functions::{cases, evaluate, interpret, operation};
use crate::machine::alike;
use crate::programs::{Listed, of_one_lane};
use crate::random::function::Sample;
use crate::random::seeds;

static DEVICE: LazyLock<DeviceRef> = LazyLock::new(|| {
    tepui_driver_vulkan::create_device(&Settings { vulkan_device: Some("llvmpipe".into()), ..Settings::default() })
        .unwrap()
});

/// Its buffers hold the uniforms, the arguments and the results.
fn kernel(function: &Module) -> ComputeShader {
    let (b, main, mut objects) = (Builder::new(), function.main(), PrimaryMap::new());
    let [uniforms, arguments, results] = [0, 1, 2].map(|index| {
        let storage = Storage::Bound { index, local: false };
        b.inst(Op::AddressOf(objects.push(ObjectData { storage, size: 0, align: 4, name: String::new() })), &[], &[I64])
            [0]
    });
    let (id, access) = (b.param(I64), |action| Op::Memory(MemoryOp { action, object: None, site: 0 }));
    let place = |count: usize, index: u32| (id * count as u32 + index) * 4;
    let read = |(index, &param)| {
        b.inst(access(Action::Read), &[arguments + place(main.params.len(), index)], &[main.ty(param)])[0]
    };
    let args: Vec<_> = (0..).zip(&main.params).map(read).collect();
    let returned = b.splice(function, &args, |op, args, types| {
        let address = || uniforms + args[1].convert(Alu::UResize, I64);
        matches!(op, Op::Load(_)).then(|| b.inst(access(Action::Read), &[address()], types))
    });
    for (index, result) in (0..).zip(&returned) {
        b.inst(access(Action::Write), &[results + place(returned.len(), index), result.bitcast(I32)], &[]);
    }
    ComputeShader {
        name: String::new(),
        address: I64,
        inputs: vec![WorkItem::GlobalId(0)],
        objects,
        module: b.finish(&[]),
    }
}

pub fn run(function: &Module, calls: &[Vec<u32>], uniforms: &[u32]) -> Vec<Vec<u32>> {
    let (mut context, count) = (DEVICE.create_context().unwrap(), function.main().result_types.len());
    let mut results = vec![0; calls.len() * count];
    let buffers = [uniforms, &calls.concat(), &results].map(|words| {
        let buffer = DEVICE.create_buffer(size_of_val(words)).unwrap();
        context.write_buffer(&buffer, 0, bytemuck::cast_slice(words), Access::Write).unwrap();
        BufferRange { size: buffer.size(), offset: 0, buffer }
    });
    let width = calls.len().min(64) as u32;
    let dispatch = Dispatch {
        kernel: &DEVICE.create_kernel(kernel(function)).unwrap(),
        dimensions: 1,
        offset: [0; 3],
        groups: [calls.len() as u32 / width, 1, 1],
        group_size: [width, 1, 1],
        values: &[],
        bindings: &buffers.clone().map(|range| Binding::Buffer(Some(range))),
        images: &[],
        is_timed: false,
    };
    let launch = context.dispatch(&dispatch).unwrap();
    context.read_buffer(&buffers[2].buffer, 0, bytemuck::cast_slice_mut(&mut results)).unwrap();
    assert_eq!(launch.outcome().unwrap().unwrap().fault, None);
    results.chunks(count).map(Vec::from).collect()
}

#[test]
fn each_file_without_operations_across_lanes_gives_the_results_that_it_lists() {
    for Listed { name, module, calls, expected } in of_one_lane() {
        assert_eq!(run(&module, &calls, &[]), expected, "{name}");
    }
}

#[test]
fn random_programs_are_valid_and_give_the_interpreters_results() {
    for seed in seeds().step_by(3) {
        let Sample { module, calls, uniforms } = Sample::new(&mut Rng::with_seed(seed));
        validate(&format!("seed {seed}"), &tepui_driver_vulkan::compile_kernel(kernel(&module)).unwrap().code);
        assert_eq!(run(&module, &calls, &uniforms), interpret(&module, &calls, &uniforms), "{module}seed {seed}");
    }
}

/// The others are the device's own.
#[test]
fn exact_operations_give_the_tables_bits() {
    let (mut rng, mut failures) = (Rng::with_seed(1), Vec::new());
    for &op in Alu::ALL.iter().filter(|&&op| op != Alu::Mad && !matches!(op.signature(), Signature::Single(_))) {
        for (types, result) in typings(op) {
            let (cases, from) = (cases(&types, &mut rng), types[types.len() - 1]);
            let found = evaluate(&operation(op, &types, result), &cases, |module, calls| run(module, calls, &[]));
            let wrong = cases.iter().zip(found).find_map(|(&case, got)| {
                let (expected, ty) = (op.evaluate(from, result, case), if op == Alu::PackHalf { F16 } else { result });
                (!alike(ty, got, expected))
                    .then(|| format!("{op} {types:?} of {case:x?} is {got:#x}, not {expected:#x}"))
            });
            failures.extend(wrong);
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
