//! The IR's text form. What is printed must parse, and print the same again.

#![no_main]

use tepui_ir::Module;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    if let Ok(module) = String::from_utf8_lossy(text).parse::<Module>() {
        let printed = module.to_string();
        assert_eq!(printed.parse::<Module>().unwrap().to_string(), printed);
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    tepui_fuzz::words::mutate(data, size, most, seed)
});
