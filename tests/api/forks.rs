//! `fork` at awkward moments.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::thread;

use tepui_tests::child::in_forked_child;
use tepui_tests::opencl::*;
use tepui_tests::*;

use crate::faults::{compute, draw, robust_context};

const THREADS: &[(&str, &str)] = &[("TEPUI_THREADS", "3")];

/// Forks again and again, while another thread repeats `busy`.
fn while_busy(busy: impl Fn() + Sync, in_child: impl Fn()) {
    let (is_done, rounds) = (AtomicBool::new(false), AtomicU32::new(0));
    thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(SeqCst) {
                busy();
                rounds.fetch_add(1, SeqCst);
            }
        });
        eventually(|| rounds.load(SeqCst) > 0);
        let forks = std::panic::AssertUnwindSafe(|| (0..30).for_each(|_| in_forked_child(&in_child)));
        let outcome = std::panic::catch_unwind(forks);
        is_done.store(true, SeqCst);
        outcome.unwrap();
    });
}

#[test]
fn a_child_uses_the_kernel_that_another_thread_was_using() {
    child::isolated(THREADS, || {
        let rig = Rig::open();
        let buffer = rig.buffer(&[0u32; 64]);
        let kernel = rig.kernel("kernel void k(global uint *x) { x[get_global_id(0)] = 7; }", &[buffer]);
        let [queue, kernel, buffer] = [rig.queue, kernel, buffer].map(|handle| handle as usize);
        let run = || unsafe {
            let (queue, kernel, buffer, mut values) = (queue as Handle, kernel as Handle, buffer as Handle, [0u32; 64]);
            (0..100).for_each(|_| set_argument(kernel, 0, buffer));
            ok!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &64, null(), 0, null(), null_mut()));
            ok!(clEnqueueReadBuffer(queue, buffer, 1, 0, 256, output(&mut values), 0, null(), null_mut()));
            assert_eq!(values, [7; 64]);
        };
        while_busy(run, run);
    });
}

#[test]
fn a_child_uses_the_texture_that_another_context_was_changing() {
    child::isolated(THREADS, || {
        let context = Context::es3();
        let image = texture(gl::TEXTURE_2D);
        let change = || unsafe {
            gl::BindTexture(gl::TEXTURE_2D, image);
            let texels = [9u8; 4 * 64 * 64];
            gl::TexImage2D(gl::TEXTURE_2D, 0, gl::RGBA as i32, 64, 64, 0, gl::RGBA, gl::UNSIGNED_BYTE, input(&texels));
            gl::GenerateMipmap(gl::TEXTURE_2D);
            assert_no_error();
        };
        let other = context.sharing();
        context.make_current();
        let busy = || {
            other.make_current();
            (0..1000).for_each(|_| change());
            other.release();
        };
        while_busy(busy, || {
            context.make_current();
            change();
        });
    });
}

#[test]
fn a_child_logs_though_another_thread_was_logging() {
    let log = child::complaints(&[("TEPUI_LOG", "warn")], || {
        let context = Rig::open().context as usize;
        let refused = || unsafe { assert!(new!(clCreateBuffer(context as Handle, 0, 0, null_mut())).is_err()) };
        while_busy(refused, refused);
    });
    assert!(log.contains("[WARN  tepui_cl::error] clCreateBuffer: error -61"));
}

#[test]
fn a_child_computes_though_another_thread_was_opening_the_device() {
    child::isolated(THREADS, || {
        // The loader has locks of its own, so it starts first.
        unsafe { ok!(clGetPlatformIDs(0, null_mut(), &mut 0)) };
        for _ in 0..10 {
            in_forked_child(|| {
                let first = thread::spawn(|| compute(&Rig::open(), 1));
                (0..3).for_each(|_| in_forked_child(|| compute(&Rig::open(), 2).unwrap()));
                first.join().unwrap().unwrap();
            });
        }
    });
}

#[test]
fn an_exit_handler_forks() {
    extern "C" fn handler() {
        in_forked_child(|| unsafe { libc::_exit((!draw_anew() || compute(&Rig::open(), 2).is_err()).into()) });
        unsafe { libc::_exit(42) };
    }
    fn draw_anew() -> bool {
        let _context = robust_context();
        draw(2)
    }
    if child::is_child() {
        unsafe { libc::atexit(handler) };
        assert!(draw_anew() && compute(&Rig::open(), 1).is_ok());
        in_forked_child(|| unsafe { libc::_exit(0) });
        unsafe { libc::exit(0) };
    }
    assert_eq!(child::finish(&mut child::again()).status.code(), Some(42));
}

/// Has `callback` called in the middle of a command, which holds the last reference to a buffer.
fn destroy_during_a_command(rig: &Rig, callback: unsafe extern "C" fn(Handle, Handle)) {
    let (buffer, gate) = (rig.buffer(&[0u32; 4]), rig.user_event());
    unsafe {
        ok!(clSetMemObjectDestructorCallback(buffer, Some(callback), null_mut()));
        enqueue!(clEnqueueFillBuffer(rig.queue, buffer, input(&0), 4, 0, 4), gate).unwrap();
        ok!(clReleaseMemObject(buffer));
        ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    }
}

#[test]
fn a_destructor_callback_forks() {
    static HAS_FORKED: AtomicBool = AtomicBool::new(false);
    extern "C" fn forks(_: Handle, _: Handle) {
        in_forked_child(|| unsafe { libc::_exit(compute(&Rig::open(), 2).is_err().into()) });
        HAS_FORKED.store(true, SeqCst);
    }
    child::isolated(THREADS, || {
        destroy_during_a_command(&Rig::open(), forks);
        eventually(|| HAS_FORKED.load(SeqCst));
    });
}

#[test]
fn fork_does_not_wait_for_a_callback_that_waits_for_it() {
    static STEP: AtomicU32 = AtomicU32::new(0);
    extern "C" fn waits(_: Handle, _: Handle) {
        STEP.store(1, SeqCst);
        eventually(|| STEP.load(SeqCst) == 2);
    }
    child::isolated(THREADS, || {
        let rig = Rig::open();
        destroy_during_a_command(&rig, waits);
        eventually(|| STEP.load(SeqCst) == 1);
        in_forked_child(|| compute(&rig, 1).unwrap());
        STEP.store(2, SeqCst);
        compute(&rig, 2).unwrap();
    });
}
