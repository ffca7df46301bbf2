//! Random calls with wild arguments: none may panic, crash or hang.

use tepui_tests::child;
use tepui_tests::opencl::*;
use tepui_tests::wild::Choices;
use tepui_tests::wild::opencl::{CALLS, Wild};

use super::BUMP;

const ROUNDS: u64 = 40;
const CALLS_IN_EACH: u32 = 2500;

#[test]
fn wild_calls_do_no_harm() {
    child::isolated(&[], || {
        let mut successes = vec![0; CALLS.len()];
        for seed in 0..ROUNDS {
            let mut wild = Wild::new(Choices::seeded(seed));
            for _ in 0..CALLS_IN_EACH {
                let (index, code) = wild.call_any();
                successes[index] += u32::from(code == CL_SUCCESS);
            }
        }
        let never: Vec<_> =
            CALLS.iter().zip(successes).filter(|(_, count)| *count == 0).map(|(call, _)| call.0).collect();
        assert!(never.is_empty(), "these never got past their checks: {never:#?}");

        let rig = Rig::open();
        let buffer = rig.buffer(&[1u32]);
        rig.launch(rig.kernel(BUMP, &[buffer]), &[1], &[]).unwrap();
        assert_eq!(rig.read::<u32>(buffer), [2]);
    });
}
