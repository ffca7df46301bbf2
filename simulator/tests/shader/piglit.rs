//! Kernels that LLVM compiled give the results that piglit expects.

use tepui_r600::Chip;
use tepui_r600_llvm::{Module, compile_piglit, piglit_files};
use tepui_simulator::shader::{BufferView, Core, Declared, MAX_GROUP_SIZE, Shader, Tables, TargetView};

use tepui_r600_llvm::piglit_file::{self, Test};

/// Runs one test, with the arguments and resources where LLVM expects them.
fn run(chip: Chip, module: &Module, test: &Test) -> Result<(), String> {
    let kernel = module.kernels.iter().find(|kernel| Some(&*kernel.name) == test.setting("kernel_name")).unwrap();
    let global = test.triple("global_size", 1).unwrap_or([1; 3]);
    let widest = (1..=256).rev().find(|&width| global[0].is_multiple_of(width)).unwrap();
    let local = test.triple("local_size", 1).unwrap_or([widest, 1, 1]);
    let groups = [0, 1, 2].map(|axis| global[axis] / local[axis]);

    let mut tables = Tables::default();
    let mut lds_bytes = kernel.lds_bytes;
    let mut arguments = Vec::new();
    let mut results = Vec::new();
    for index in (0..).take_while(|index| test.inputs.contains_key(index) || test.outputs.contains_key(index)) {
        let (input, output) = (test.inputs.get(&index), test.outputs.get(&index));
        let argument = input.or(output).unwrap();
        let size = argument.stride * argument.length;
        let bytes = if !argument.is_buffer {
            argument.bytes()
        } else if argument.is_local() {
            let start = lds_bytes.next_multiple_of(argument.stride.max(4) as u32);
            lds_bytes = start + size as u32;
            start.to_le_bytes().into()
        } else {
            let buffer = tables.allocate(&input.map_or(vec![0xa5; size], |input| input.bytes()));
            results.extend(output.map(|output| (index, output, buffer.clone())));
            (buffer.start as u32).to_le_bytes().into()
        };
        arguments.resize(arguments.len().next_multiple_of(bytes.len()), 0);
        arguments.extend(bytes);
    }
    arguments.resize(arguments.len().next_multiple_of(4), 0);
    let mut constants = [groups, global, local].concat();
    constants.extend(arguments.as_chunks().0.iter().map(|&dword| u32::from_le_bytes(dword)));
    constants.push(test.dimensions() as u32);
    constants.extend(test.triple("global_offset", 0).unwrap_or_default());

    let memory = 0..tables.allocate(&[]).start;
    let text = tables.allocate(&module.text);
    let parameters = tables.allocate(&constants.iter().flat_map(|dword| dword.to_le_bytes()).collect::<Vec<_>>());
    tables.rats.insert(0, TargetView::dwords(memory.clone()));
    tables.buffers.extend((1..).zip([memory, text, parameters].map(|bytes| BufferView::new(bytes, 1))));
    tables.constants.insert(0, constants);

    let declared =
        Declared { gprs: kernel.gprs, stack_entries: kernel.stack_entries, lds_bytes, ..Declared::default() };
    let shader = Shader::load(chip, &kernel.code, declared).map_err(|error| error.to_string())?;
    let mut core = Core::new(1 << 28);
    // These store the padding of an int3, and that one loads two chars at once.
    core.allow_undefined_stores = module.name.starts_with("v3i32-");
    core.allow_unaligned_fetches = module.name == "gegl-rgb-gamma-u8-to-ragabaf.cl";
    core.dispatch(&shader, groups, local, &mut tables).map_err(|error| error.to_string())?;
    results.into_iter().try_for_each(|(index, output, buffer)| {
        output.compare(&tables.memory[buffer]).map_err(|difference| format!("argument {index}: {difference}"))
    })
}

/// Runs every test of those files in a folder that LLVM compiles, and counts the files.
fn check_folder(chip: Chip, folder: &str) -> usize {
    let mut files = piglit_files(folder);
    files.retain(|path| !piglit_file::read(path).is_empty());
    let mut modules = compile_piglit(chip.name(), &files);
    let mut failures = Vec::new();
    for (path, module) in &mut modules {
        if chip == Chip::Cayman && module.name == "switch-case.cl" {
            // The binary is at fault: its four pushes fill the one entry that it declares, and leave none spare.
            let error = run(chip, module, &piglit_file::read(path)[0]).unwrap_err();
            assert!(error.contains("the stack needs 2 entries"), "{error}");
            module.kernels[0].stack_entries += 1;
        }
        // One test asks for a group that no device has, to see it skipped.
        let fits = |test: &Test| test.triple("local_size", 1).is_none_or(|size| size[0] <= MAX_GROUP_SIZE);
        for test in piglit_file::read(path).into_iter().filter(fits) {
            if let Err(error) = run(chip, module, &test) {
                failures.push(format!("{} ({}): {error}", module.name, test.setting("name").unwrap_or_default()));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    modules.len()
}

const EXECUTE: &str = "tests/cl/program/execute";

#[test]
fn piglit_on_cypress() {
    assert_eq!(check_folder(Chip::Cypress, EXECUTE), 77);
}

#[test]
fn piglit_on_barts() {
    assert_eq!(check_folder(Chip::Barts, EXECUTE), 77);
}

#[test]
fn piglit_on_cayman() {
    assert_eq!(check_folder(Chip::Cayman, EXECUTE), 77);
}

/// LLVM gives global atomics a byte address where its stores have a dword's, so these pass only because they work on
/// the first dword of memory.
#[test]
fn piglits_atomics() {
    assert_eq!(check_folder(Chip::Barts, "tests/cl/program/execute/builtin/atomic"), 22);
}
