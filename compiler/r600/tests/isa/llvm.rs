//! What LLVM compiles must decode to what llc lists, keep the rules, and encode to the same bytes.

use tepui_r600::*;
use tepui_r600_llvm::{Module, piglit_modules};

use crate::llc_syntax;

/// The kernels that break a rule, each with the rule.
fn faults(chip: Chip, module: &Module) -> Vec<(String, Rule)> {
    let listing = module.listing();
    let mut faults = Vec::new();
    for kernel in &module.kernels {
        let name = format!("{} in {} for {chip}", kernel.name, module.name);
        let program = match decode(chip, &kernel.code) {
            Ok(program) => program,
            Err(error) => {
                println!("{name}: {error}");
                faults.push((kernel.name.clone(), error.rule));
                continue;
            }
        };

        let (listed, decoded) = (llc_syntax::listed(&listing, &kernel.name), llc_syntax::decoded(&program));
        for (listed, decoded) in listed.iter().zip(&decoded) {
            // The linker fills in the literals that name symbols.
            let agree = |(theirs, ours): (&str, &str)| theirs == ours || theirs.starts_with('@');
            let is_linked = listed.contains('@') && !listed.starts_with(char::is_alphabetic);
            let same = listed == decoded || is_linked && listed.split(' ').zip(decoded.split(' ')).all(agree);
            assert!(same, "{name}: llc lists `{listed}`, but it decodes to `{decoded}`");
        }
        assert_eq!(listed.len(), decoded.len(), "{name}");

        // Where no clause follows the CF instructions, llc's padding lies outside the program.
        let mut encoded = encode(&program).unwrap();
        encoded.resize(encoded.len().max(kernel.code.len()), 0);
        assert!(encoded == kernel.code, "{name} encodes to other bytes");

        let resources = Resources { gprs: kernel.gprs, stack_entries: kernel.stack_entries, clause_temporaries: 0 };
        if let Err(error) = check(&program, &resources) {
            println!("{name}: {error}");
            faults.push((kernel.name.clone(), error.rule));
            check(&program, &Resources { stack_entries: stack_entries(&program), ..resources }).expect(&name);
        }
    }
    faults
}

fn piglit_faults(chip: Chip) -> Vec<(String, Rule)> {
    let modules = piglit_modules(chip.name());
    let kernels: usize = modules.iter().map(|module| module.kernels.len()).sum();
    println!("{chip}: {kernels} kernels in {} files", modules.len());
    assert!(modules.len() >= 65 && kernels >= 300);
    modules.iter().flat_map(|module| faults(chip, module)).collect()
}

#[test]
fn piglit_s_kernels() {
    assert_eq!(piglit_faults(Chip::Cypress), []);
    assert_eq!(piglit_faults(Chip::Barts), []);
    // LLVM leaves out Cayman's spare stack elements, and this kernel's four pushes fill its one entry.
    assert_eq!(piglit_faults(Chip::Cayman), [("switch_case".into(), Rule::Stack)]);
}

#[test]
fn graphics_shaders_for_each_generation() {
    let faults = |chip: Chip| {
        let module = Module::from_ir(chip.name(), include_str!("graphics.ll")).unwrap();
        assert_eq!(module.kernels.len(), 6);
        faults(chip, &module)
    };
    assert_eq!([Chip::Rv770, Chip::Barts, Chip::Cayman].map(faults), [[], [], []]);
    // LLVM packs shifts side by side on R600 too, where only the trans slot has them.
    assert_eq!(faults(Chip::R600), [("shifts".into(), Rule::Slot)]);
    // It also takes no notice of the larger stack entries of narrow wavefronts.
    assert_eq!(faults(Chip::Cedar), [("branches".into(), Rule::Stack)]);
}
