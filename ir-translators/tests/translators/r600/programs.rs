//! The files in `tests/programs`, and shaders that need more registers than there are.

use tepui_ir::{Access, Builder, Exit, Module, Type, Val};

use super::card::Function;
use super::{CHIPS, reference};
use crate::programs::{Listed, of_one_lane};

#[test]
fn each_file_without_operations_across_lanes_gives_the_results_that_it_lists() {
    for Listed { name, module, calls, expected } in of_one_lane() {
        for (chip, optimise) in CHIPS.into_iter().flat_map(|chip| [(chip, false), (chip, true)]) {
            let function = Function::new(&module, chip, optimise);
            assert_eq!(function.run(&calls, &[]), expected, "{name} on {chip}:\n{}", function.shader.binary.listing());
        }
    }
}

/// Each trip of a loop changes every value, so that none can be made later than it is needed.
fn crowded(vectors: usize) -> Module {
    let b = Builder::new();
    let (seed, trips) = (b.param(Type::F32), b.param(Type::I32));
    let uniform = |index: usize| b.load(Access::uniform(1), Type::F32, b.i32(0), b.i32(4 * index as i32))[0];
    let inits: Vec<Val<'_>> =
        [b.i32(0)].into_iter().chain((0..4 * vectors).map(|index| uniform(index) * seed)).collect();
    let carried = b.begin_loop(&inits);
    let values = &carried[1..];
    b.exit_if(carried[0].ge(trips), Exit::Break, values);
    let changed = (0..values.len()).map(|index| values[index] * 0.75 + values[(index + 5) % values.len()]);
    let next: Vec<_> = [carried[0] + 1].into_iter().chain(changed).collect();
    let results = b.end_loop(&next, &vec![Type::F32; values.len()]);
    let sums: Vec<_> =
        results.chunks(100).map(|part| part.iter().fold(seed, |sum, &value| sum * 0.99 + value)).collect();
    b.finish(&sums)
}

#[test]
fn four_hundred_live_vectors_spill_and_keep_their_values() {
    let module = crowded(400);
    let uniforms: Vec<u32> = (0..1600).map(|index| (index as f32).sin().to_bits()).collect();
    let calls: Vec<_> = (0..5).map(|lane| vec![(1.5 + lane as f32).to_bits(), lane % 3]).collect();
    let expected = reference::run(&module, &calls, &uniforms);
    for chip in CHIPS {
        let function = Function::new(&module, chip, true);
        assert!(function.shader.binary.scratch_vec4s > 0);
        assert_eq!(function.run(&calls, &uniforms), expected, "on {chip}");
    }
}
