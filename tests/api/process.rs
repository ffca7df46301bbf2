//! Forking and exiting.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use tepui_tests::child::in_forked_child;
use tepui_tests::*;

const THREADS: &[(&str, &str)] = &[("TEPUI_THREADS", "4")];
const SIZE: i32 = 400;
const STATUS: i32 = 42;

/// Large enough to be shared among the workers.
fn large_context() -> Context {
    Context::with([SIZE; 2], &[(egl::CONTEXT_MAJOR_VERSION, 3)], None)
}

/// Each shade needs new code.
fn draw(shade: u8) {
    program(
        QUAD_SHADER,
        &format!("in vec2 uv; out vec4 color; void main() {{ color = vec4({shade}.0 / 255.0, uv, 1); }}"),
    );
    draw_quad();
    unsafe { gl::Flush() };
}

#[track_caller]
fn assert_shade(shade: u8) {
    assert!(read_pixels::<u8>([0, 0, SIZE, SIZE]).iter().all(|pixel| pixel[0] == shade));
}

#[test]
fn a_forked_child_draws_in_the_inherited_context_and_in_a_new_one() {
    child::isolated(THREADS, || {
        let context = large_context();
        draw(1);
        in_forked_child(|| {
            // libglvnd forgets what is current at the child's first EGL call.
            context.make_current();
            assert_shade(1);
            draw(2);
            assert_shade(2);
            let _new = large_context();
            draw(3);
            in_forked_child(|| {
                let _newer = large_context();
                draw(4);
                assert_shade(4);
            });
            assert_shade(3);
        });
        assert_shade(1);
        // The children's code went where the parent's next code goes.
        draw(5);
        assert_shade(5);
    });
}

#[test]
fn a_child_draws_though_forked_while_another_thread_drew() {
    static DONE: AtomicBool = AtomicBool::new(false);
    child::isolated(THREADS, || {
        drop(large_context());
        let (ready, started) = std::sync::mpsc::channel();
        let busy = thread::spawn(move || {
            let _context = large_context();
            ready.send(()).unwrap();
            for shade in (0..=255).cycle().take_while(|_| !DONE.load(Ordering::Relaxed)) {
                draw(shade);
                assert_shade(shade);
            }
        });
        started.recv().unwrap();
        for shade in 0..20 {
            in_forked_child(|| {
                let _context = large_context();
                draw(shade);
                assert_shade(shade);
            });
        }
        DONE.store(true, Ordering::Relaxed);
        busy.join().unwrap();
    });
}

fn draw_for_ever() {
    program(
        QUAD_SHADER,
        "in vec2 uv; out vec4 color; void main() { color = uv.xyxy; while (color.x < 2.0) color = sin(color); }",
    );
    draw_quad();
    unsafe { gl::Flush() };
}

/// `end` runs in a child, and must exit with [`STATUS`].
fn assert_exits(end: fn()) {
    if child::is_child() {
        return end();
    }
    for threads in ["1", "4"] {
        let output = child::finish(child::again().env("TEPUI_THREADS", threads));
        assert_eq!(output.status.code(), Some(STATUS), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn the_drawing_thread_exits_with_work_under_way() {
    assert_exits(|| {
        let _context = large_context();
        draw_for_ever();
        unsafe { libc::exit(STATUS) };
    });
}

#[test]
fn another_thread_exits_while_a_shader_loops() {
    assert_exits(|| {
        let _context = large_context();
        thread::spawn(|| {
            thread::sleep(Duration::from_millis(200));
            unsafe { libc::exit(STATUS) };
        });
        loop {
            draw_for_ever();
            unsafe { gl::Finish() };
        }
    });
}

#[test]
fn an_exit_handler_still_draws() {
    extern "C" fn handler() {
        draw(9);
        assert_shade(9);
        unsafe { libc::_exit(STATUS) };
    }
    assert_exits(|| unsafe {
        libc::atexit(handler);
        let _context = large_context();
        draw(1);
        libc::exit(0);
    });
}
