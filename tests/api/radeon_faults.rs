//! The r600 driver when its kernel or its card fails.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;

use std::ptr::null_mut;
use tepui_tests::command::{fails, succeeds};
use tepui_tests::loader::{on_card, tepui};
use tepui_tests::opencl::*;

use crate::faults::*;
use crate::simulate::simulate;

/// Runs `body` with the fault at each of the first submissions.
fn at_first_submissions(fault: &str, body: impl Fn()) {
    (1..=3).for_each(|number| on_card("barts", &format!("{fault}={number}"), &body));
}

fn loses_a_context_and_draws_in_the_next() {
    loses_a_context();
    let _context = robust_context();
    assert!((0..ROUNDS).all(draw));
}

fn fails_a_kernel_and_runs_it_in_the_next_context() {
    let rig = Rig::open();
    assert_eq!((0..ROUNDS).try_for_each(|value| compute(&rig, value)), Err(CL_OUT_OF_RESOURCES));
    rig.finish();
    assert_eq!(compute(&Rig::open(), 7), Ok(()));
}

#[test]
fn without_a_card_the_simulator_is_mentioned() {
    // A machine with a render node may have a Radeon.
    if !Path::new("/dev/dri").exists() {
        fails(tepui().args(["run", "--driver", "r600", "--", "true"]), 125, "tepui simulate");
    }
}

#[test]
fn without_permission_the_node_and_the_simulator_are_mentioned() {
    const CAP_DAC_OVERRIDE: libc::c_ulong = 1;
    let (cache, mut command) = (tempfile::tempdir().unwrap(), simulate("barts", &[]));
    command.env("XDG_CACHE_HOME", cache.path()).arg(tepui().get_program());
    command.args(["run", "--driver", "r600", "--", "printenv", "TEPUI_CARD_FOLDER"]);
    // Root could open any file. Others have nothing to drop.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
            Ok(())
        })
    };
    let node = Path::new(succeeds(&mut command).trim_end()).join("barts/dev/dri/renderD128");
    assert!(node.starts_with(cache.path()));
    fs::set_permissions(node, Permissions::from_mode(0o000)).unwrap();
    fails(&mut command, 125, "cannot open /dev/dri/renderD128: Permission denied (os error 13); `tepui simulate");
}

#[test]
fn interrupted_calls_are_made_again() {
    for faults in ["eintr=2", "eagain=2", "eintr=3,eagain=2"] {
        on_card("barts", faults, || {
            let (_context, rig) = (robust_context(), Rig::open());
            assert!((0..3).all(|round| draw(round) && compute(&rig, round).is_ok()));
        });
    }
}

#[test]
fn a_refused_submission_loses_a_context() {
    at_first_submissions("refuse", loses_a_context_and_draws_in_the_next);
}

#[test]
fn a_reset_loses_a_context() {
    at_first_submissions("reset", loses_a_context_and_draws_in_the_next);
}

#[test]
fn pixels_that_a_reset_spoilt_come_with_an_error() {
    use tepui_tests::*;
    at_first_submissions("reset", || unsafe {
        let _context = robust_context();
        let is_refused = (0..ROUNDS).any(|red| {
            let mut pixel = [0u8; 4];
            gl::Uniform1f(uniform("red"), red.into());
            draw_quad();
            gl::Finish();
            gl::ReadPixels(3, 3, 1, 1, gl::RGBA, gl::UNSIGNED_BYTE, pixel.as_mut_ptr().cast());
            let is_refused = gl::GetError() != gl::NO_ERROR;
            assert!(is_refused || pixel == [red, 255, 0, 255]);
            is_refused
        });
        assert!(is_refused);
    });
}

#[test]
fn a_card_that_runs_no_kernels_is_described() {
    let report = succeeds(simulate("rv770", &[]).arg(tepui().get_program()).args(["info", "--driver", "r600"]));
    assert!(report.contains("RV770") && report.contains("OpenCL:         none"), "{report}");
}

#[test]
fn a_refused_submission_fails_a_kernel() {
    at_first_submissions("refuse", fails_a_kernel_and_runs_it_in_the_next_context);
}

#[test]
fn a_reset_fails_a_kernel() {
    at_first_submissions("reset", fails_a_kernel_and_runs_it_in_the_next_context);
}

#[test]
fn opengl_runs_out_of_memory_and_recovers() {
    on_card("barts", "memory=64", exhausts_opengl_and_recovers);
}

#[test]
fn opencl_runs_out_of_memory_and_recovers() {
    on_card("barts", "memory=64", || unsafe {
        let rig = Rig::open();
        let create = |size: usize| new!(clCreateBuffer(rig.context, 0, size, null_mut()));
        assert_eq!(create(5 * BIG), Err(CL_MEM_OBJECT_ALLOCATION_FAILURE));
        // It fits, but the kernel's copy of it does not.
        let buffer = create(3 * BIG).unwrap();
        let kernel = rig.kernel("kernel void k(global uint *x) { *x = 1; }", &[buffer]);
        assert_eq!((rig.launch(kernel, &[1], &[]), rig.read::<u32>(buffer)[0]), (Err(CL_OUT_OF_RESOURCES), 0));
        ok!(clReleaseMemObject(buffer));
        assert_eq!(compute(&rig, 7), Ok(()));
    });
}
