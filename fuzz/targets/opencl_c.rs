//! A line of build options, then OpenCL C and its headers: compiled, linked and optimised. The first byte picks
//! the device.

#![no_main]

use tepui_clc::Options;
use tepui_translators::r600;

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let is_wide = input.0.is_multiple_of(2);
    let target = tepui_cl::compiler_target(if is_wide { 64 } else { 32 }, is_wide);
    let (options, text) = input.1.split_at(input.1.iter().take_while(|&&byte| byte != b'\n').count());
    let options = Options::parse(&String::from_utf8_lossy(options)).unwrap_or_default();
    let (source, mut read) = tepui_fuzz::with_headers(text);
    match tepui_clc::compile(source, &options, &target, &mut read).and_then(|unit| tepui_clc::link(&[&unit])) {
        Ok(program) => {
            for mut kernel in program.kernels {
                tepui_ir::validate(&kernel.shader.module).unwrap();
                match (tepui_fuzz::wants_code(input.0), is_wide) {
                    (false, _) => _ = tepui_opt::optimize_kernel(&mut kernel.shader),
                    (true, true) => _ = tepui_driver_cpu::compile_kernel(kernel.shader, tepui_pipe::Isa::Avx512),
                    (true, false) => _ = r600::compile_kernel(kernel.shader, r600::Chip::Barts),
                }
            }
        }
        Err(failure) => tepui_fuzz::check_log(&failure.log),
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    tepui_fuzz::words::mutate(data, size, most, seed)
});
