//! What the translators refuse, and the largest functions that they must take.

use tepui_ir::Module;
use tepui_translators::{Target, compile};

use crate::machine::{LANE_COUNTS, Machine};

fn refusal(signature: &str, body: &str, target: Target) -> Option<String> {
    let module: Module = format!("entry f0{signature} {{ {body} }}").parse().unwrap();
    compile(&module, target).err().map(|error| error.to_string())
}

#[test]
fn what_is_not_a_kernel_is_refused() {
    for (signature, body, reason) in [
        ("(%x: f32) -> ()", "return ()", "up to four i32 or i64 parameters"),
        ("() -> (f32)", "return (f32 0.0)", "returns an i32 or nothing"),
        ("() -> ()", "if bool 1 { return () } else { yield () } return ()", "only at its end"),
        ("() -> (i32)", "%x: i32 = read_lane 16 (i32 0) return (%x)", "as many lanes"),
        ("() -> ()", "discard (bool 1) return ()", "`discard`, which a driver must lower"),
    ] {
        for target in Target::ALL {
            let error = refusal(signature, body, target).unwrap_or_default();
            assert!(error.contains(reason), "{target:?} says `{error}` of `{body}`");
        }
    }
}

#[test]
fn a_base_address_must_be_the_same_in_all_lanes() {
    let body =
        "%lane: i32 = lane_index () %base: i64 = uresize (%lane) store host 4 x 1 at 0 (%base, %lane, %lane) return ()";
    for target in [Target::Avx2, Target::Avx512] {
        assert!(refusal("() -> ()", body, target).unwrap().contains("a base address that differs"));
    }
}

#[test]
fn a_wide_index_costs_no_more_than_a_narrow_one() {
    let instructions = |ty: &str| {
        let text = format!(
            "entry f0(%out: i64, %first: i32) -> () {{
              %lane: i32 = lane_index ()
              %id: i32 = iadd (%first, %lane)
              %index: {ty} = uresize (%id)
              %scaled: {ty} = imul (%index, {ty} 4)
              %moved: {ty} = iadd (%scaled, {ty} 40)
              %offset: i32 = uresize (%moved)
              store host 4 x 1 at 0 (%out, %offset, %id)
              return ()
            }}"
        );
        let mut module = text.parse().unwrap();
        tepui_opt::tidy(&mut module);
        compile(&module, Target::Avx512).unwrap().stats().instructions
    };
    assert_eq!(instructions("i64"), instructions("i32"));
}

#[test]
fn an_array_that_is_filled_first_is_not_cleared() {
    let instructions = |filled: u32| {
        let text = format!(
            "variable v0: i32 x 1000
            entry f0(%out: i64, %n: i32) -> () {{
              loop (%i: i32) = (i32 0) {{
                %done: bool = sle (i32 {filled}, %i)
                if %done {{ break () }} else {{ yield () }}
                set v0 (%i, %n)
                %next: i32 = iadd (%i, i32 1)
                continue (%next)
              }}
              %x: i32 = get v0 (%n)
              store host 4 x 1 at 0 (%out, i32 0, %x)
              return ()
            }}"
        );
        compile(&text.parse().unwrap(), Target::Avx2).unwrap().stats().instructions
    };
    assert!(instructions(1000) < instructions(999));
}

#[test]
fn very_large_functions_match_the_interpreter() {
    for (name, build, size) in crate::large::SHAPES {
        let module = build(size);
        for lanes in LANE_COUNTS {
            let input: Vec<u32> = (0..16).map(|lane| lane * 13).collect();
            let run = |mut machine: Machine| {
                let mut output = [0; 16];
                machine.run(&input, &mut output, [0; 2]);
                output
            };
            let outputs: Vec<[u32; 16]> = Machine::all(&module, lanes).into_iter().map(run).collect();
            assert!(outputs[0] != [0; 16] && outputs.iter().all(|output| *output == outputs[0]), "{name}");
        }
    }
}
