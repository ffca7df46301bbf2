//! Machine code for a chip of each generation: decoded, listed, checked, and encoded to the same bytes.

#![no_main]

use tepui_r600::{Chip, Generation, Resources, check, decode, encode};

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let (choice, bytes) = input;
    for generation in Generation::ALL {
        let chips: Vec<Chip> = Chip::ALL.iter().copied().filter(|chip| chip.generation() == generation).collect();
        match decode(chips[usize::from(choice) % chips.len()], bytes) {
            Ok(program) => {
                assert!(bytes.starts_with(&encode(&program).unwrap()), "{program}");
                assert!(program.to_string().lines().count() >= program.cf.len());
                let resources = Resources { gprs: 124, stack_entries: choice.into(), clause_temporaries: 4 };
                assert!(check(&program, &resources).err().is_none_or(|error| error.offset < bytes.len()));
            }
            Err(error) => assert!(error.offset <= bytes.len(), "{error}"),
        }
    }
});
