//! ARB program objects.

use tepui_tests::{generate, integer, string};

use super::*;

const GREEN_PROGRAM: &str = "!!ARBfp1.0\nMOV result.color, {0, 1, 0, 1};\nEND";

fn program_parameter(name: u32) -> i32 {
    let mut value = -1;
    unsafe { GetProgramivARB(FRAGMENT_PROGRAM_ARB, name, &mut value) };
    value
}

#[test]
fn a_wrong_text_leaves_the_program_as_it_was() {
    let _context = Context::compatibility();
    unsafe { Enable(FRAGMENT_PROGRAM_ARB) };
    unsafe { Begin(POINTS) };
    assert_error(INVALID_OPERATION);

    load_program(FRAGMENT_PROGRAM_ARB, GREEN_PROGRAM);
    load_program(FRAGMENT_PROGRAM_ARB, "!!ARBfp1.0\nMOV result.color, missing;\nEND");
    assert_error(INVALID_OPERATION);
    assert_eq!(integer(PROGRAM_ERROR_POSITION_ARB), 29);
    assert_eq!(string(PROGRAM_ERROR_STRING_ARB), "2:19: expected a register that can be read, and found `missing`");
    assert_eq!(program_parameter(PROGRAM_LENGTH_ARB), GREEN_PROGRAM.len() as i32);
    assert_eq!([PROGRAM_INSTRUCTIONS_ARB, PROGRAM_TEX_INSTRUCTIONS_ARB].map(program_parameter), [1, 0]);
    square();
    assert_eq!(pixel(16, 16), [0, 255, 0, 255]);
}

#[test]
fn a_program_keeps_its_target_and_outlives_its_name_elsewhere() {
    let first = Context::compatibility();
    let name = generate(GenProgramsARB);
    unsafe {
        BindProgramARB(FRAGMENT_PROGRAM_ARB, name);
        load_program(FRAGMENT_PROGRAM_ARB, GREEN_PROGRAM);
        BindProgramARB(VERTEX_PROGRAM_ARB, name);
        assert_error(INVALID_OPERATION);

        let _second = first.sharing();
        DeleteProgramsARB(1, &name);
        first.make_current();
        assert_eq!(IsProgramARB(name), FALSE);
        Enable(FRAGMENT_PROGRAM_ARB);
    }
    square();
    assert_eq!(pixel(16, 16), [0, 255, 0, 255]);
}

#[test]
fn parameters_past_the_limit_change_none() {
    let _context = Context::compatibility();
    let (last, mut value) = (program_parameter(MAX_PROGRAM_LOCAL_PARAMETERS_ARB) as u32 - 1, [9.0; 4]);
    unsafe {
        for first in [last, u32::MAX] {
            ProgramLocalParameters4fvEXT(FRAGMENT_PROGRAM_ARB, first, 2, [1.0; 8].as_ptr());
            assert_error(INVALID_VALUE);
        }
        GetProgramLocalParameterfvARB(FRAGMENT_PROGRAM_ARB, last, value.as_mut_ptr());
    }
    assert_no_error();
    assert_eq!(value, [0.0; 4]);
}
