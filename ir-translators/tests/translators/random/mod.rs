//! Seeded random programs give the same results on every target, optimised or not.
//!
//! `TEPUI_TEST_SEEDS=FIRST..END` chooses the programs.

mod control;
pub mod function;
pub mod generator;
mod memory;
mod reference;

use std::ops::Range;

use fastrand::Rng;
use tepui_ir::Module;
use tepui_opt::Class;

use crate::machine::{LANE_COUNTS, Machine};
use crate::programs::round_trip;
use generator::{Coupling, generate};
use memory::{INPUT_WORDS, OUTPUT_WORDS};

pub fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("TEPUI_TEST_SEEDS") else { return 0..150 };
    let (first, end) = text.split_once("..").expect("TEPUI_TEST_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

/// The output, and then the kernel's result.
type Outcome = Vec<u32>;

fn compare(seed: u64, what: &str, module: &Module, got: &Outcome, expected: &Outcome) {
    if let Some(at) = got.iter().zip(expected).position(|(got, expected)| got != expected) {
        panic!("{module}seed {seed}, {what}: byte {} has {:#x}, not {:#x}", 4 * at, got[at], expected[at]);
    }
}

fn check(seed: u64, lanes: usize, coupling: Coupling) {
    let mut rng = Rng::with_seed(seed);
    let source = generate(&mut rng, lanes, coupling);
    let input: Vec<u32> = (0..INPUT_WORDS).map(|_| generator::word(&mut rng)).collect();
    // The high halves of `i32` arguments mean nothing.
    let args = [rng.u64(..), rng.u64(..)];
    let reference = (coupling == Coupling::None).then(|| reference::run(&source, lanes, &input, args));
    let mut plain = round_trip(&source);
    tepui_opt::inline(&mut plain).unwrap();
    let mut optimised = plain.clone();
    if rng.bool() {
        tepui_opt::share_offsets(&mut optimised);
    }
    tepui_opt::optimize(&mut optimised);
    for (form, mut module) in [("plain", plain), ("optimised", optimised)] {
        // Like any pass, this may change what inactive lanes hold.
        if coupling == Coupling::Any {
            tepui_opt::lower_types(&mut module, &[Class::Constant; 4]);
        }
        let mut expected = reference.clone();
        for mut machine in Machine::all(&module, lanes) {
            let mut outcome = vec![0; OUTPUT_WORDS];
            let result = machine.run(&input, &mut outcome, args);
            outcome.push(result);
            let what = format!("{form}, {:?}, {lanes} lanes", machine.target);
            compare(seed, &what, &module, &outcome, expected.get_or_insert_with(|| outcome.clone()));
        }
    }
}

#[test]
fn independent_lanes_match_running_each_alone() {
    seeds().for_each(|seed| LANE_COUNTS.into_iter().for_each(|lanes| check(seed, lanes, Coupling::None)));
}

/// The optimiser may change what inactive lanes hold, so each form is compared only with itself.
#[test]
fn lanes_that_watch_each_other_match_the_interpreter() {
    seeds().for_each(|seed| LANE_COUNTS.into_iter().for_each(|lanes| check(seed, lanes, Coupling::Any)));
}
