//! The r600 driver when its kernel or its card fails. Whatever a program is not told of has the right result.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;

use tepui_tests::loader::{on_card, tepui};
use tepui_tests::opencl::*;
use tepui_tests::*;

use crate::command::{fails, succeeds};
use crate::simulate::simulate;

/// More than the submissions before any fault here.
const ROUNDS: u8 = 8;
const BIG: usize = 16 << 20;

fn robust_context() -> Context {
    let strategy = (egl::CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, egl::LOSE_CONTEXT_ON_RESET as i32);
    let context = Context::with([8; 2], &[(egl::CONTEXT_MAJOR_VERSION, 3), strategy], None);
    program(QUAD_SHADER, "uniform float red; out vec4 color; void main() { color = vec4(red / 255.0, 1, 0, 1); }");
    context
}

/// Whether the context survived.
fn draw(red: u8) -> bool {
    let mut pixel = [0u8; 4];
    unsafe {
        gl::Uniform1f(uniform("red"), red.into());
        draw_quad();
        gl::ReadPixels(3, 3, 1, 1, gl::RGBA, gl::UNSIGNED_BYTE, pixel.as_mut_ptr().cast());
        if gl::GetGraphicsResetStatus() != gl::NO_ERROR {
            return false;
        }
    }
    assert_no_error();
    assert_eq!(pixel, [red, 255, 0, 255]);
    true
}

fn compute(rig: &Rig, value: u8) -> Result<(), cl_int> {
    let buffer = rig.buffer(&[u32::from(value); 100]);
    let kernel = rig.kernel("kernel void k(global uint *x) { x[get_global_id(0)] += 1; }", &[buffer]);
    let event = rig.launch(kernel, &[100], &[])?;
    if unsafe { cl!(clWaitForEvents(1, &event)) } != CL_SUCCESS {
        return Err(status(event));
    }
    assert_eq!(rig.read::<u32>(buffer), [u32::from(value) + 1; 100]);
    Ok(())
}

/// Runs `body` with the fault at each of the first submissions.
fn at_first_submissions(fault: &str, body: impl Fn()) {
    (1..=3).for_each(|number| on_card("barts", &format!("{fault}={number}"), &body));
}

fn loses_a_context_and_draws_in_the_next() {
    let lost = robust_context();
    assert!(!(0..ROUNDS).all(draw));
    // Nothing waits for the work that was lost.
    draw_quad();
    unsafe {
        let fence = gl::FenceSync(gl::SYNC_GPU_COMMANDS_COMPLETE, 0);
        assert_ne!(gl::ClientWaitSync(fence, gl::SYNC_FLUSH_COMMANDS_BIT, u64::MAX), gl::TIMEOUT_EXPIRED);
        gl::Finish();
    }
    drop(lost);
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
fn a_refused_submission_fails_a_kernel() {
    at_first_submissions("refuse", fails_a_kernel_and_runs_it_in_the_next_context);
}

#[test]
fn a_reset_fails_a_kernel() {
    at_first_submissions("reset", fails_a_kernel_and_runs_it_in_the_next_context);
}

#[test]
fn opengl_runs_out_of_memory_and_recovers() {
    on_card("barts", "memory=64", || unsafe {
        let (_context, mut textures) = (robust_context(), Vec::new());
        while gl::GetError() != gl::OUT_OF_MEMORY {
            assert!(textures.len() <= 64 * (1 << 20) / BIG);
            textures.push(texture(gl::TEXTURE_2D));
            gl::TexStorage2D(gl::TEXTURE_2D, 1, gl::RGBA8, 2048, 2048);
        }
        gl::BindBuffer(gl::COPY_READ_BUFFER, generate(gl::GenBuffers));
        gl::BufferData(gl::COPY_READ_BUFFER, 2 * BIG as isize, null(), gl::STATIC_DRAW);
        assert_error(gl::OUT_OF_MEMORY);

        gl::DeleteTextures(textures.len() as i32, textures.as_ptr());
        gl::BufferData(gl::COPY_READ_BUFFER, 2 * BIG as isize, null(), gl::STATIC_DRAW);
        assert!(textures.len() > 1 && draw(5));
    });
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
