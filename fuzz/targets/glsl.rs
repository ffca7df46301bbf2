//! A `.shader_test` file, compiled, linked and optimised. The first byte picks the kind of context.

#![no_main]

#[path = "../../tepui/library/src/compile/shader_test.rs"]
mod shader_test;

use tepui_fuzz::{check_log, optimize, wants_code};
use tepui_glsl::{CompileOptions, Extensions, LinkOptions, Profile};

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let profile = [Profile::Compatibility, Profile::Es, Profile::Core][usize::from(input.0) % 3];
    let options = CompileOptions { profile, extensions: Extensions::all(), ..CompileOptions::default() };
    let mut units = Vec::new();
    for (stage, source) in shader_test::sources(input.1).unwrap_or_default() {
        match tepui_glsl::compile(stage, &[&source], &options) {
            Ok(unit) => units.push(unit),
            Err(failure) => check_log(&failure.log),
        }
    }
    match tepui_glsl::link(&Vec::from_iter(&units), &LinkOptions { profile, ..LinkOptions::default() }) {
        Ok(program) => {
            for shader in [&program.vertex, &program.fragment].into_iter().flatten().filter(|_| wants_code(input.0)) {
                _ = tepui_driver_cpu::compile(shader.clone(), tepui_pipe::Isa::Avx2);
            }
            let geometry = program.geometry.map(|geometry| geometry.shader);
            [program.vertex, geometry, program.fragment].into_iter().flatten().for_each(optimize);
        }
        Err(failure) => {
            check_log(&failure.log);
            units.iter().flat_map(|unit| tepui_glsl::lower(unit, &options.limits)).for_each(optimize);
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    tepui_fuzz::words::mutate(data, size, most, seed)
});
