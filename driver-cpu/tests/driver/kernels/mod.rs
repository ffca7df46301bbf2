//! Seeded random kernels with barriers, divergence and accesses out of bounds, against a plain model.
//! `TEPUI_TEST_SEEDS=FIRST..END` picks other seeds.

mod emit;
mod model;
mod program;

use tepui_pipe::*;

use self::program::{Expr, LOCALS, Scope, Statement, WORDS};
use crate::rig::{Random, devices};

const COUNTERS: i32 = 4;
/// The index of the binding.
const SHARED_WORDS: u32 = 4;
/// Around each buffer, to show an access that strays.
const MARGIN: usize = 256;

const GROUP_SIZES: [[u32; 3]; 10] = [
    [1, 1, 1],
    [16, 1, 1],
    [64, 1, 1],
    [128, 1, 1],
    [16, 8, 1],
    [8, 8, 1],
    [3, 5, 2],
    [21, 2, 1],
    [1, 32, 1],
    [32, 2, 2],
];

fn check(seed: u64, device: &DeviceRef) {
    let random = &mut Random(seed);
    let cooperates = !seed.is_multiple_of(3);
    let mut body = program::statements(random, Scope { depth: 0, in_loop: false, cooperates });
    body.extend((0..LOCALS).map(|local| Statement::Output(Expr::Constant(0), local as u32, Expr::Local(local))));
    let kernel = device.create_kernel(emit::emit(&body, cooperates)).unwrap();
    let mut context = device.create_context().unwrap();
    let size = GROUP_SIZES[random.below(GROUP_SIZES.len() as i32) as usize];
    // Later dispatches must not trust what was proven for earlier ones.
    for input_size in [4096, 4096, random.below(200) as usize] {
        let groups = [5, 4, 2].map(|most| 1 + random.below(most) as u32);
        let input: Vec<u8> = (0..input_size).map(|at| if at % 4 == 0 { random.below(40) as u8 } else { 0 }).collect();
        let arguments = [(); 2].map(|()| random.below(70) - 3);
        let words = (groups.iter().chain(&size).product::<u32>() * WORDS) as usize;
        let results = [words, words, COUNTERS as usize].map(|words| vec![0; words]);
        let padded = |bytes: &[u8]| [&[0x55; MARGIN], bytes, &[0x55; MARGIN]].concat();
        let contents = [&input[..]].into_iter().chain(results.iter().map(|words| bytemuck::cast_slice(words)));
        let buffer = |bytes: &[u8]| {
            let buffer = device.create_buffer(bytes.len() + 2 * MARGIN).unwrap();
            context.write_buffer(&buffer, 0, &padded(bytes), Access::Write).unwrap();
            BufferRange { buffer, offset: MARGIN, size: bytes.len() }
        };
        let ranges: Vec<BufferRange> = contents.map(buffer).collect();
        let mut bindings: Vec<Binding> = ranges.iter().map(|range| Binding::Buffer(Some(range.clone()))).collect();
        bindings.push(Binding::Local(4 * size.iter().product::<u32>()));
        let values = bytemuck::bytes_of(&arguments);
        let dispatch = Dispatch {
            kernel: &kernel,
            dimensions: 3,
            offset: [0; 3],
            groups,
            group_size: size,
            values,
            bindings: &bindings,
            images: &[],
            is_timed: false,
        };
        context.dispatch(&dispatch).unwrap();

        let mut model = model::Model { groups, size, arguments, input: &input, results };
        model.run(&body);
        for (range, expected) in ranges[1..].iter().zip(&model.results) {
            let mut found = vec![0; range.buffer.size()];
            context.read_buffer(&range.buffer, 0, &mut found).unwrap();
            let wrong = found
                .iter()
                .zip(padded(bytemuck::cast_slice(expected)))
                .position(|(&found, expected)| found != expected);
            assert_eq!(wrong, None, "seed {seed} on {}, {groups:?} groups of {size:?}: {body:?}", device.caps().name);
        }
    }
}

#[test]
fn random_kernels_agree_with_the_model() {
    let seeds = std::env::var("TEPUI_TEST_SEEDS").unwrap_or("0..120".into());
    let (first, end) = seeds.split_once("..").unwrap();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        devices().for_each(|device| check(seed, &device));
    }
}
