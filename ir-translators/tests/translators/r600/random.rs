//! The seeded random programs, made into shaders. `TEPUI_TEST_SEEDS=FIRST..END` chooses them.

use fastrand::Rng;

use super::card::Function;
use super::{CHIPS, reference};
use crate::random::function::Sample;
use crate::random::seeds;

#[test]
fn programs_give_the_interpreters_results() {
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let Sample { module, calls, uniforms } = Sample::new(&mut rng);
        let expected = reference::run(&module, &calls, &uniforms);
        // One chip of each generation.
        for chip in [CHIPS[0], CHIPS[1], CHIPS[rng.usize(2..5)], CHIPS[5]] {
            let function = Function::new(&module, chip, rng.bool());
            let results = function.run(&calls, &uniforms);
            assert!(
                results == expected,
                "{module}{}seed {seed} on {chip}: {results:x?}, not {expected:x?}",
                function.shader.binary.listing()
            );
        }
    }
}
