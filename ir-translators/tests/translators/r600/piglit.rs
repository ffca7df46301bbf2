//! piglit's kernels, through Tepui's front end, give the results that their files expect.
//!
//! `TEPUI_TEST_PIGLIT` names another of piglit's folders to run.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use tepui_clc::{AddressSpace, Kernel, Passing};
use tepui_r600_llvm::piglit_file::{self, Test};
use tepui_r600_llvm::piglit_files;
use tepui_simulator::shader::MAX_GROUP_SIZE;
use tepui_translators::r600::{Chip, CompiledKernel, compile_kernel};

use super::dispatch::{Dispatch, kernels};

fn run(kernel: &Kernel, compiled: &CompiledKernel, test: &Test) -> Result<(), String> {
    let global = test.triple("global_size", 1).unwrap_or([1; 3]);
    let widest = (1..=MAX_GROUP_SIZE).rev().find(|&width| global[0].is_multiple_of(width)).unwrap();
    let size = test.triple("local_size", 1).unwrap_or([widest, 1, 1]);
    let mut dispatch = Dispatch::new(compiled, [0, 1, 2].map(|axis| global[axis] / size[axis]), size);
    dispatch.offset = test.triple("global_offset", 0).unwrap_or_default();
    (dispatch.dimensions, dispatch.values) = (test.dimensions() as u32, vec![0; kernel.values_size as usize]);
    let mut results = Vec::new();
    for (index, param) in kernel.params.iter().enumerate() {
        let (input, output) = (test.inputs.get(&index), test.outputs.get(&index));
        let argument = input.or(output).unwrap();
        let size = argument.stride * argument.length;
        match param.passing {
            Passing::Value { offset, .. } => {
                dispatch.values[offset as usize..][..size].copy_from_slice(&argument.bytes())
            }
            Passing::Pointer { space: AddressSpace::Local, .. } => dispatch.bind_local(size),
            _ => {
                let buffer = dispatch.bind(&input.map_or(vec![0xa5; size], |input| input.bytes()));
                results.extend(output.map(|output| (output, buffer)));
            }
        }
    }
    dispatch.run()?;
    results.into_iter().try_for_each(|(output, buffer)| output.compare(&dispatch.tables.memory[buffer]))
}

/// How many tests ran, and those that failed.
fn run_file(chip: Chip, path: &Path) -> (usize, Vec<String>) {
    let mut tests = piglit_file::read(path);
    tests.retain(|test| test.triple("local_size", 1).is_none_or(|size| size[0] <= MAX_GROUP_SIZE));
    tests.retain(|test| test.setting("clc_version_min").is_none_or(|version| version < "20"));
    let Some(first) = tests.first() else { return (0, Vec::new()) };
    let source = fs::read(first.setting("program_source_file").map_or(path.into(), |file| path.with_file_name(file)));
    let kernels = match kernels(&source.unwrap(), first.setting("build_options").unwrap_or_default()) {
        Ok(kernels) => kernels,
        Err(log) => return (0, vec![format!("{}: {log}", path.display())]),
    };
    let mut compiled = HashMap::new();
    let failure = |test: &Test| {
        let kernel = kernels.iter().find(|kernel| Some(&*kernel.name) == test.setting("kernel_name")).unwrap();
        let binary = compiled.entry(&kernel.name).or_insert_with(|| compile_kernel(kernel.shader.clone(), chip));
        let error = binary.as_ref().map_err(ToString::to_string).and_then(|binary| run(kernel, binary, test)).err()?;
        Some(format!("{} ({}): {error}", path.display(), kernel.name))
    };
    (tests.len(), tests.iter().filter_map(failure).collect())
}

fn check(chip: Chip) {
    let usual = ["tests/cl/program/execute", "tests/cl/program/execute/builtin/atomic"].map(String::from);
    let folders = std::env::var("TEPUI_TEST_PIGLIT").map_or(usual.into(), |folder| vec![folder]);
    let files = folders.iter().flat_map(|folder| piglit_files(folder));
    let (counts, failures): (Vec<_>, Vec<_>) = files.map(|path| run_file(chip, &path)).unzip();
    let (count, failures) = (counts.iter().sum::<usize>(), failures.concat());
    assert!(count > 0 && failures.is_empty(), "{}\n{} of {count} failed", failures.join("\n"), failures.len());
    println!("{count} tests passed on {chip}");
}

#[test]
fn on_barts() {
    check(Chip::Barts);
}

#[test]
fn on_cayman() {
    check(Chip::Cayman);
}
