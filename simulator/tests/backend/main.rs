//! The R600 back end, through its builder, against the shader core. `R600_SEEDS` multiplies the random programs.

mod model;
mod program;
mod random;

use std::array;

use program::Twin;
use tepui_r600::backend::{Builder, CompileError, Src};
use tepui_r600::{AluOp, Chip, ExportKind};

/// Each generation, with and without its errata.
const CHIPS: [Chip; 7] = [Chip::Rv610, Chip::Rv670, Chip::Rv770, Chip::Cedar, Chip::Cypress, Chip::Barts, Chip::Cayman];

fn seeds(count: u64) -> impl Iterator<Item = (u64, Chip)> {
    let factor = std::env::var("R600_SEEDS").map_or(1, |text| text.parse().expect("R600_SEEDS is a number"));
    (0..count * factor).zip(CHIPS.into_iter().cycle())
}

#[test]
fn random_programs_keep_their_meaning() {
    for (seed, chip) in seeds(350) {
        random::generate(chip, seed, 4 + seed as usize % 100, seed % 3 == 0).verify(&format!("seed {seed}"));
    }
}

#[test]
fn random_programs_keep_their_meaning_when_they_spill() {
    let compiled =
        seeds(7).map(|(seed, chip)| random::generate(chip, seed, 1500, true).verify(&format!("seed {seed}")));
    assert!(compiled.filter(|compiled| compiled.statistics.spilled > 0).count() > 3);
}

/// Each vector comes from the one before, and then all are used in the opposite order.
fn chain_of_vectors(chip: Chip, count: usize) -> Twin {
    let mut twin = Twin::new(chip);
    let mut vectors: Vec<[Src; 4]> = vec![array::from_fn(|chan| twin.inputs[chan].into())];
    for index in 1..count {
        let last = vectors[index - 1];
        vectors.push(array::from_fn(|chan| twin.alu(AluOp::AddInt, [last[chan], Src::literal(index as u32)])));
    }
    let sum = vectors
        .into_iter()
        .rev()
        .reduce(|sum, next| array::from_fn(|chan| twin.alu(AluOp::SubInt, [next[chan], sum[chan]])));
    twin.export(sum.unwrap());
    twin
}

#[test]
fn four_hundred_live_vectors_spill() {
    for chip in CHIPS {
        let compiled = chain_of_vectors(chip, 400).verify("400 vectors");
        assert!((276..400).contains(&compiled.scratch_vec4s), "{chip}: {}", compiled.scratch_vec4s);
    }
}

#[test]
fn a_hundred_and_twenty_live_vectors_do_not() {
    assert_eq!(chain_of_vectors(Chip::Barts, 120).verify("120 vectors").scratch_vec4s, 0);
}

#[test]
fn five_independent_chains_share_their_groups_and_need_no_more_gprs() {
    let mut twin = Twin::new(Chip::Barts);
    let mut values: [Src; 5] = array::from_fn(|index| twin.inputs[index].into());
    for _ in 0..10 {
        values = values.map(|value| twin.alu(AluOp::AddInt, [value, value]));
    }
    twin.export([values[0], values[1], values[2], values[3]]);
    twin.export([values[4], Src::ZERO, values[4], Src::ONE]);
    let compiled = twin.verify("five chains");
    assert_eq!((compiled.statistics.groups, compiled.statistics.instructions), (10, 50));
    assert_eq!(compiled.resources.gprs, model::INPUT_GPRS.into());
}

#[test]
fn swizzles_spare_every_copy() {
    let mut twin = Twin::new(Chip::Rv770);
    let [x, y, z, w] = array::from_fn(|chan| Src::from(twin.inputs[4 + chan]));
    let [r, g, b, a] = twin.sample([w, Src::ONE, x, x]);
    twin.export([z, y, Src::ZERO, w]);
    let alpha = twin.alu(AluOp::XorInt, [a, Src::literal(5)]);
    twin.export([b, g, r, alpha]);
    assert_eq!(twin.verify("swizzles").statistics.instructions, 1);
}

#[test]
fn what_cannot_be_compiled_is_an_error() {
    let mut builder = Builder::new(Chip::Rv770);
    let flat = builder.flat(0, 0);
    builder.export(ExportKind::Pixel, 0, [flat.into(); 4]);
    assert_eq!(builder.finish().unwrap_err().to_string(), "rv770 has no INTERP_LOAD_P0 instruction");

    let mut builder = Builder::new(Chip::Barts);
    let (array, index) = (builder.array(u32::MAX), builder.input(0, 0));
    let element = builder.get(array, index.into());
    builder.export(ExportKind::Pixel, 0, [element.into(); 4]);
    assert_eq!(builder.finish().unwrap_err(), CompileError::OutOfScratch);
}

#[test]
fn a_program_too_large_for_exact_liveness_keeps_its_meaning() {
    random::generate(Chip::Barts, 5, 8000, true).verify("a large program");
}

#[test]
fn a_flat_input_is_loaded_in_the_slot_of_its_channel() {
    let mut builder = Builder::new(Chip::Barts);
    let lanes = [(0, 2), (1, 2), (1, 3), (2, 1)].map(|(index, chan)| builder.flat(index, chan).into());
    builder.export(ExportKind::Pixel, 0, lanes);
    let program = builder.finish().unwrap().program;
    let slots = program.alu_clauses().flat_map(|clause| &clause.groups).flat_map(|group| group.instructions());
    let loads: Vec<_> = slots.filter(|(_, alu)| alu.op == AluOp::InterpLoadP0).collect();
    assert_eq!(loads.len(), 4);
    assert!(loads.iter().all(|(slot, alu)| *slot == alu.src[0].chan.into()), "{program}");
}

#[test]
fn a_small_branch_that_writes_an_array_is_predicated() {
    for (chip, len) in CHIPS.into_iter().flat_map(|chip| [(chip, 8), (chip, 200)]) {
        let mut twin = Twin::new(chip);
        let [lane, value] = [0, 1].map(|index| Src::from(twin.inputs[index]));
        let array = twin.array(len);
        // The index is out of range in the lanes that do not write.
        let index = twin.alu(AluOp::SubInt, [lane, Src::literal(4)]);
        twin.builder.begin_if(AluOp::PredSetgeInt, index, Src::ZERO, 0);
        twin.set(array, index, value);
        twin.builder.end_if();
        let write = twin.steps.pop().unwrap();
        twin.steps.push(Box::new(move |lane| (lane.get(index) as i32 >= 0).then(|| write(lane)).flatten()));
        let elements = array::from_fn(|index| twin.get(array, Src::literal(index as u32)));
        twin.export(elements);
        assert_eq!(twin.verify("a guarded write").resources.stack_entries, 0);
    }
}

#[test]
fn vectors_spill_around_arrays_that_take_all_the_gprs_they_may() {
    for chip in [Chip::Rv610, Chip::Barts, Chip::Cayman] {
        let mut twin = Twin::new(chip);
        let [lane, x, y, z] = array::from_fn(|chan| Src::from(twin.inputs[chan]));
        let arrays = [(); 4].map(|()| twin.array(93));
        let mut texels = vec![[lane, x, y, z]];
        for index in 0..100 {
            twin.set(arrays[index % 4], lane, texels[index][1]);
            texels.push(twin.sample(texels[index]));
        }
        let mut sum = arrays.map(|array| twin.get(array, lane));
        for [x, y, ..] in texels.into_iter().rev() {
            sum = twin.sample([sum[0], y, sum[3], x]);
        }
        twin.export(sum);
        let compiled = twin.verify("arrays and vectors");
        assert!(compiled.resources.gprs > 96 && compiled.statistics.spilled > 0);
    }
}
