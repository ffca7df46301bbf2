//! Builds programs, runs kernels, and runs C for comparison.

use std::ops::Range;
use std::process::Command;

use tepui_clc::{Failure, Kernel, Options, Program, Target, Unit, compile, link};
use tepui_pipe::{Access, Binding, BufferRange, Dispatch, Settings};

pub fn target(address_bits: u32) -> Target {
    Target { address_bits, features: ["cl_khr_fp64", "cl_khr_fp16", "__opencl_c_images"].map(String::from).into() }
}

pub fn unit(source: &str, options: &str, headers: &[(&str, &str)]) -> Result<Unit, Failure> {
    let mut read = |path: &str| headers.iter().find(|header| header.0 == path).map(|header| header.1.into());
    compile(source.as_bytes(), &Options::parse(options).unwrap(), &target(64), &mut read)
}

/// The error is the log. All the IR is validated.
pub fn build(source: &str, options: &str) -> Result<Program, String> {
    let program = unit(source, options, &[]).and_then(|unit| link(&[&unit])).map_err(|failure| failure.log)?;
    for kernel in &program.kernels {
        tepui_ir::validate(&kernel.shader.module).unwrap_or_else(|error| panic!("{error} in:\n{source}"));
    }
    Ok(program)
}

pub fn built(source: &str, options: &str) -> Program {
    build(source, options).unwrap_or_else(|log| panic!("{log}"))
}

/// Runs one work-group with one buffer of `size` bytes, which starts as zeros, and returns that buffer.
pub fn run(kernel: &Kernel, items: u32, values: &[u8], size: usize) -> Vec<u8> {
    let device = tepui_driver_cpu::create_device(&Settings { threads: Some(1), ..Settings::default() }).unwrap();
    let (mut context, buffer) = (device.create_context().unwrap(), device.create_buffer(size).unwrap());
    let mut bytes = vec![0; size];
    context.write_buffer(&buffer, 0, &bytes, Access::Write).unwrap();
    let dispatch = Dispatch {
        kernel: &device.create_kernel(kernel.shader.clone()).unwrap(),
        dimensions: 1,
        offset: [0; 3],
        groups: [1; 3],
        group_size: [items, 1, 1],
        values,
        bindings: &[Binding::Buffer(Some(BufferRange { buffer: buffer.clone(), offset: 0, size }))],
        images: &[],
        is_timed: false,
    };
    context.dispatch(&dispatch).unwrap();
    context.read_buffer(&buffer, 0, &mut bytes).unwrap();
    bytes
}

pub fn words(kernel: &Kernel, items: u32, count: usize) -> Vec<u32> {
    run(kernel, items, &[], 4 * count).as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// What a C program prints.
pub fn run_c(source: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let (text, program) = (folder.path().join("main.c"), folder.path().join("main"));
    std::fs::write(&text, source).unwrap();
    assert!(Command::new("gcc").args(["-w", "-fwrapv", "-o"]).args([&program, &text]).status().unwrap().success());
    String::from_utf8(Command::new(program).output().unwrap().stdout).unwrap()
}

/// `TEPUI_TEST_SEEDS=FIRST..END` picks others.
pub fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(seeds) = std::env::var("TEPUI_TEST_SEEDS") else { return usual };
    let (first, end) = seeds.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}
