//! Memory, threads and descriptors stay flat however long a host runs.

use std::time::Duration;
use std::{fs, thread};

use tepui_tests::child::complaints;
use tepui_tests::opencl::*;
use tepui_tests::*;

use crate::faults::{draw, robust_context};

/// Bytes on the heap, mapped pages, threads and open files.
fn usage() -> [usize; 4] {
    // The watchdog leaves when there has been nothing to watch.
    thread::sleep(Duration::from_millis(800));
    let (heap, count) = (unsafe { libc::mallinfo2() }, |folder| fs::read_dir(folder).unwrap().count());
    let pages = fs::read_to_string("/proc/self/statm").unwrap().split(' ').next().unwrap().parse().unwrap();
    [heap.uordblks + heap.hblkhd, pages, count("/proc/self/task"), count("/proc/self/fd")]
}

/// `TEPUI_TEST_ROUNDS` multiplies `rounds`. Any leak shows each time that their count is quadrupled, even that of a
/// table that doubles. A buffer that happens to grow late shows only once.
fn stays_flat(rounds: usize, mut round: impl FnMut(u8)) {
    let rounds = rounds * std::env::var("TEPUI_TEST_ROUNDS").map_or(1, |factor| factor.parse().unwrap());
    let mut done = 0;
    let mut usage_after = |count: usize| {
        (std::mem::replace(&mut done, count)..count).for_each(|index| round(index as u8 % 200));
        usage()
    };
    let (mut earlier, mut has_settled) = (usage_after(rounds / 4), [false; 4]);
    let is_flat = [rounds, 4 * rounds, 16 * rounds].into_iter().any(|count| {
        let (later, slack) = (usage_after(count), [count, 0, 0, 0]);
        eprintln!("after {} rounds {earlier:?}, and after {count} {later:?}", count / 4);
        (0..4).for_each(|kind| has_settled[kind] |= later[kind] <= earlier[kind] + slack[kind]);
        earlier = later;
        has_settled == [true; 4]
    });
    assert!(is_flat);
}

/// With one arena and no caches, the C library counts just what is in use.
const COUNTED: &[(&str, &str)] =
    &[("TEPUI_THREADS", "3"), ("MALLOC_ARENA_MAX", "1"), ("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0")];

#[test]
fn contexts_leave_nothing_behind() {
    let report = complaints(COUNTED, || {
        stays_flat(100, |round| {
            let _context = robust_context();
            assert!(draw(round));
        });
    });
    print!("{report}");
}

#[test]
fn frames_leave_nothing_behind() {
    let report = complaints(COUNTED, || {
        let context = Context::with([300, 200], &[(egl::CONTEXT_MAJOR_VERSION, 3)], None);
        let shader = "in vec2 uv; uniform sampler2D s; uniform int n; out vec4 color;
            void main() { color = vec4(0); for (int i = 0; i < n; i++) color += texture(s, uv); }";
        program(QUAD_SHADER, shader);
        let vertices = attribute(0, &[[0f32; 2]; 3]);
        stays_flat(1000, |round| unsafe {
            let (image, query) = (texture(gl::TEXTURE_2D), generate(gl::GenQueries));
            gl::TexImage2D(
                gl::TEXTURE_2D,
                0,
                gl::RGBA as i32,
                2,
                2,
                0,
                gl::RGBA,
                gl::UNSIGNED_BYTE,
                input(&[round; 16]),
            );
            gl::GenerateMipmap(gl::TEXTURE_2D);
            gl::BindBuffer(gl::ARRAY_BUFFER, vertices);
            gl::BufferData(gl::ARRAY_BUFFER, 24, input(&[-1f32, -1.0, 3.0, -1.0, -1.0, 3.0]), gl::STREAM_DRAW);
            gl::Uniform1i(uniform("n"), 1);
            clear([0.0; 4]);
            gl::BeginQuery(gl::ANY_SAMPLES_PASSED, query);
            gl::DrawArrays(gl::TRIANGLES, 0, 3);
            gl::EndQuery(gl::ANY_SAMPLES_PASSED);
            gl::DeleteSync(gl::FenceSync(gl::SYNC_GPU_COMMANDS_COMPLETE, 0));
            gl::DeleteTextures(1, &image);
            gl::DeleteQueries(1, &query);
            egl::SwapBuffers(context.display.0, context.surface);
            assert_eq!(pixel(150, 100), [round; 4]);
        });
    });
    print!("{report}");
}

#[test]
fn opencl_objects_leave_nothing_behind() {
    let report = complaints(COUNTED, || {
        stays_flat(100, |_| unsafe {
            let rig = Rig::open();
            let (buffer, gate) = (rig.buffer(&[0u32; 256]), rig.user_event());
            let kernel = rig.kernel("kernel void k(global uint *x) { x[get_global_id(0)] += 1; }", &[buffer]);
            for _ in 0..200 {
                ok!(clReleaseEvent(rig.launch(kernel, &[256], &[]).unwrap()));
            }
            new!(clEnqueueMapBuffer(rig.queue, buffer, 1, CL_MAP_READ, 0, 4, 0, null(), null_mut())).unwrap();
            ok!(clEnqueueTask(rig.queue, kernel, 1, &gate, null_mut()));
            ok!(clReleaseEvent(gate));
            rig.finish();
            ok!(clReleaseMemObject(buffer));
            ok!(clReleaseKernel(kernel));
            ok!(clReleaseCommandQueue(rig.queue));
            ok!(clReleaseContext(rig.context));
        });
    });
    print!("{report}");
}
