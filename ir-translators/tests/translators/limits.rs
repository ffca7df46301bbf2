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
fn only_the_interpreter_takes_other_types() {
    for (body, reason) in [
        ("%x: i16 = uresize (%n)", "the type i16"),
        ("%x: f64 = stof (%n)", "the type f64"),
        ("%lane: i32 = lane_index () %x: i64 = uresize (%lane)", "an i64 that differs between lanes"),
        ("%x: i64 = sdiv (%wide, %wide)", "`sdiv` of i64"),
    ] {
        let refusal = |target| refusal("(%n: i32, %wide: i64) -> ()", &format!("{body} return ()"), target);
        assert_eq!(refusal(Target::Interpreter), None);
        for target in [Target::Avx2, Target::Avx512] {
            assert_eq!(refusal(target), Some(format!("the target does not support {reason}")));
        }
    }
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
