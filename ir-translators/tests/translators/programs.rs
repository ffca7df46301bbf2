//! Runs the files in `tests/programs`.
//!
//! A file's entry function is one invocation, over `i32`s and `f32`s. Each `; run: ARGUMENTS => RESULTS`
//! line is one lane, and the lines repeat until the lanes are full.

use std::fs;

use tepui_ir::{Access, Builder, Exit, Module, Op, Type, Val};

use crate::machine::{LANE_COUNTS, Machine, lane_index};

fn words(text: &str, types: &[Type]) -> Vec<u32> {
    assert_eq!(text.split(',').count(), types.len(), "`{text}` is not {types:?}");
    let word = |(text, &ty): (&str, &Type)| match ty {
        Type::F32 => text.trim().parse::<f32>().unwrap().to_bits(),
        _ => text.trim().parse::<i64>().unwrap() as u32,
    };
    text.split(',').zip(types).map(word).collect()
}

fn kernel(invocation: &Module, params: &[Type]) -> Module {
    let b = Builder::new();
    let (input, output, lane) = (b.param(Type::I64), b.param(Type::I64), lane_index(&b));
    let word = |index: usize| Access::host(4, 1).at(4 * index);
    let load = |(index, &ty)| b.load(word(index), ty, input, lane * (4 * params.len() as i32))[0];
    let args: Vec<Val<'_>> = params.iter().enumerate().map(load).collect();
    // The second invocation must find nothing left of the first.
    let trip = b.begin_loop(&[b.i32(0)])[0];
    let results = b.splice(invocation, &args, |_, _, _| None);
    for (index, &result) in results.iter().enumerate() {
        b.store(word(index), output, lane * (4 * results.len() as i32), &[result]);
    }
    b.exit_if(trip.equals(1), Exit::Break, &[]);
    b.end_loop(&[trip + 1], &[]);
    b.finish(&[])
}

/// Printing what was printed and parsed changes nothing. Returns the parsed module.
pub fn round_trip(module: &Module) -> Module {
    let text = module.to_string();
    let parsed: Module = text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(parsed.to_string(), text);
    parsed
}

/// The arguments and the results of each.
fn runs(text: &str) -> Vec<(&str, &str)> {
    text.lines().filter_map(|line| line.strip_prefix("; run:")?.split_once("=>")).collect()
}

/// Each one's name and text.
fn files() -> Vec<(String, String)> {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs")).unwrap();
    let paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert!(!paths.is_empty());
    paths.iter().map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect()
}

pub struct Listed {
    pub name: String,
    pub module: Module,
    pub calls: Vec<Vec<u32>>,
    pub expected: Vec<Vec<u32>>,
}

/// The files that have no operation across lanes, inlined.
pub fn of_one_lane() -> Vec<Listed> {
    let read = |(name, text): (String, String)| {
        let mut module: Module = text.parse().unwrap();
        tepui_opt::inline(&mut module).unwrap();
        let (main, mut crosses_lanes) = (module.main(), false);
        main.body.for_each_inst(|inst| crosses_lanes |= matches!(main.insts[inst].op, Op::Lanes(_) | Op::ReadLane(_)));
        let params = main.types_of(main.params.iter().copied());
        let (calls, expected) =
            runs(&text).iter().map(|run| (words(run.0, &params), words(run.1, &main.result_types))).unzip();
        (!crosses_lanes).then_some(Listed { name, module, calls, expected })
    };
    let listed: Vec<_> = files().into_iter().filter_map(read).collect();
    assert!(!listed.is_empty());
    listed
}

fn check(name: &str, text: &str) {
    let mut invocation = round_trip(&text.parse().unwrap_or_else(|error| panic!("{name}: {error}")));
    tepui_opt::inline(&mut invocation).unwrap();
    let main = invocation.main();
    let params = main.types_of(main.params.iter().copied());
    let runs = runs(text);
    assert!((1..=8).contains(&runs.len()), "{name} needs one to eight runs");
    let plain = kernel(&invocation, &params);
    let mut optimised = plain.clone();
    tepui_opt::optimize(&mut optimised);
    for (module, lanes) in [&plain, &optimised].into_iter().flat_map(|module| LANE_COUNTS.map(|lanes| (module, lanes)))
    {
        let runs = runs.iter().cycle().take(lanes);
        let input: Vec<u32> = runs.clone().flat_map(|run| words(run.0, &params)).collect();
        let expected: Vec<u32> = runs.flat_map(|run| words(run.1, &main.result_types)).collect();
        for mut machine in Machine::all(module, lanes) {
            let mut output = vec![0; expected.len()];
            machine.run(&input, &mut output, [0; 2]);
            assert_eq!(output, expected, "{name} on {:?} with {lanes} lanes:\n{module}", machine.target);
        }
    }
}

#[test]
fn each_file_gives_the_results_that_it_lists() {
    files().iter().for_each(|(name, text)| check(name, text));
}

#[test]
fn a_damaged_file_is_refused_at_a_line_or_prints_what_parses() {
    let mut outcomes = [0; 2];
    for (_, text) in files() {
        let mut random = fastrand::Rng::with_seed(text.len() as u64);
        let words: Vec<&str> = text.split_inclusive([' ', '(', ')', '\n']).collect();
        for _ in 0..1000 {
            let mut damaged = words.clone();
            damaged[random.usize(..words.len())] = random.choice(&words).filter(|_| random.u8(..8) > 0).unwrap_or(&"");
            let damaged = damaged.concat();
            let parsed = damaged.parse::<Module>();
            outcomes[usize::from(parsed.is_ok())] += 1;
            match parsed {
                Ok(module) => drop(round_trip(&module)),
                Err(error) => assert!((1..=damaged.lines().count()).contains(&error.line), "{error}\n{damaged}"),
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 500), "{outcomes:?}");
}

/// By itself, since Bochs 2.7 rounds such ties away from zero.
#[test]
fn a_tie_between_halves_rounds_down_to_even() {
    check("tie", "entry f0(%x: f32) -> (i32) { %half: i32 = pack_half (%x) return (%half) }\n; run: 2049 => 26624");
}
