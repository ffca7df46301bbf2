//! Arbitrary bytes give an error with an offset, and never a panic or a hang.

use fastrand::Rng;
use tepui_r600::Chip;
use tepui_simulator::shader::{BufferView, Core, Declared, Error, Shader, Tables, Wavefront};

use crate::assemble::{CHIPS, DECLARED};
use crate::llvm;

fn run(chip: Chip, binary: &[u8], declared: Declared, rng: &mut Rng) -> Result<(), Error> {
    let shader = Shader::load(chip, binary, declared)?;
    let mut tables = Tables { parameters: vec![[[0; 4]; 3]], ..llvm::kernel_tables() };
    tables.buffers.insert(0, BufferView::new(0..800, 4));
    tables.sampler.replace(Box::new(|_| Ok([0; 4])));
    let threads = rng.usize(1..=chip.wavefront_size());
    let mut waves = [(); 2].map(|()| Wavefront::new(&shader, threads));
    for wave in &mut waves {
        for index in 0..declared.gprs as usize * 4 * threads {
            wave.set((index / threads / 4) as u8, (index / threads % 4) as u8, index % threads, rng.u32(..8)).unwrap();
        }
    }
    let mut core = Core::new(300);
    core.allow_out_of_bounds = rng.bool();
    core.run(&mut waves, &mut tables)
}

#[test]
fn random_bytes() {
    let mut rng = Rng::with_seed(1);
    for chip in CHIPS {
        for _ in 0..5000 {
            let binary: Vec<_> = (0..rng.usize(..200)).map(|_| rng.u8(..) & rng.u8(..) & rng.u8(..)).collect();
            if let Err(error) = run(chip, &binary, DECLARED, &mut rng) {
                assert!(error.offset <= binary.len(), "{error}");
            }
        }
    }
}

/// Unlike random bytes, many of these get past the checker.
#[test]
fn damaged_programs() {
    let mut rng = Rng::with_seed(2);
    let pixel_shaders = llvm::PIXEL_CHIPS.map(|chip| (chip, llvm::pixel_shader(chip)));
    let kernels = [Chip::Barts, Chip::Cayman].map(|chip| (chip, llvm::kernel(chip)));
    for (chip, module) in pixel_shaders.into_iter().chain(kernels) {
        let declared = Declared { gprs: 16, scratch_vec4s: 4, clause_temporaries: 4, ..llvm::declared(&module) };
        let mut loaded = 0;
        for _ in 0..3000 {
            let mut binary = module.kernels[0].code.clone();
            for _ in 0..rng.usize(1..4) {
                let byte = rng.usize(..binary.len());
                binary[byte] ^= if rng.bool() { 1 << rng.u8(..8) } else { rng.u8(..) };
            }
            loaded += usize::from(Shader::load(chip, &binary, declared).is_ok());
            if let Err(error) = run(chip, &binary, declared, &mut rng) {
                assert!(error.offset <= binary.len(), "{error}");
            }
        }
        assert!(loaded > 100, "only {loaded} programs reached the core on {chip}");
    }
}
