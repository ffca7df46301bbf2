//! Hosts that are hard to live in: they share, unload, or change the rules.

use std::sync::Barrier;
use std::thread;

use tepui_tests::child::{self, complaints};
use tepui_tests::opencl::*;
use tepui_tests::*;

use crate::faults::{compute, draw, robust_context};

const THREADS: &[(&str, &str)] = &[("TEPUI_THREADS", "3")];
pub const LOOPING: &str = "in vec2 uv; uniform float end; out vec4 color;
    void main() { color = uv.xyxy; for (float x = 0.0; x < end; x += 1.0) color = sin(color); }";

#[test]
fn a_shader_that_never_ends_loses_its_context_and_no_other() {
    let body = || {
        let bystander = robust_context();
        let endless_vertex = "layout(location = 0) in vec4 p; out vec2 uv;
            void main() { uv = p.xy; while (uv.x < 2.0) uv = sin(uv); gl_Position = p; }";
        for (vertex, end) in [(QUAD_SHADER, f32::INFINITY), (endless_vertex, 1.0)] {
            let lost = robust_context();
            program(vertex, LOOPING);
            unsafe {
                gl::Uniform1f(uniform("end"), end);
                draw_quad();
                gl::Finish();
                assert_ne!(gl::GetGraphicsResetStatus(), gl::NO_ERROR);
                gl::ReadPixels(0, 0, 1, 1, gl::RGBA, gl::UNSIGNED_BYTE, [0u8; 4].as_mut_ptr().cast());
            }
            assert_error(gl::OUT_OF_MEMORY);
            unsafe {
                assert!(gl::MapBufferRange(gl::ARRAY_BUFFER, 0, 4, gl::MAP_READ_BIT).is_null());
                assert_eq!(egl::SwapBuffers(lost.display.0, lost.surface), egl::FALSE);
                assert_eq!(egl::GetError() as u32, egl::CONTEXT_LOST);
            }
        }
        bystander.make_current();
        assert!(draw(1));
        program(QUAD_SHADER, &LOOPING.replace("color = sin(color)", "color = vec4(x / 255.0)"));
        unsafe { gl::Uniform1f(uniform("end"), 8.0) };
        draw_quad();
        assert_eq!(pixel(1, 1), [7; 4]);
    };
    for (isa, threads) in [("", "1"), ("interp", "3")] {
        let errors = complaints(&[("TEPUI_SHADER_SECONDS", "1"), ("TEPUI_ISA", isa), ("TEPUI_THREADS", threads)], body);
        assert_eq!(errors.matches("a context is lost: a shader ran for over 1s").count(), 2, "{errors}");
    }
}

/// As systemd's `MemoryDenyWriteExecute` does.
#[cfg(target_arch = "x86_64")]
fn forbid_executable_memory() {
    use libc::*;
    let rule = |code: u32, k: u32, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    let mut rules = [
        rule(BPF_LD | BPF_W | BPF_ABS, std::mem::offset_of!(seccomp_data, nr) as u32, 0),
        rule(BPF_JMP | BPF_JEQ, SYS_mprotect as u32, 3),
        rule(BPF_LD | BPF_W | BPF_ABS, std::mem::offset_of!(seccomp_data, args) as u32 + 16, 0),
        rule(BPF_JMP | BPF_JSET, PROT_EXEC as u32, 1),
        rule(BPF_RET, SECCOMP_RET_ERRNO | EPERM as u32, 0),
        rule(BPF_RET, SECCOMP_RET_ALLOW, 0),
    ];
    let filter = sock_fprog { len: rules.len() as u16, filter: rules.as_mut_ptr() };
    unsafe {
        assert_eq!(
            [prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)],
            [0; 2]
        )
    };
}

#[cfg(target_arch = "x86_64")]
#[test]
fn without_executable_memory_the_interpreter_is_used() {
    let errors = complaints(THREADS, || {
        forbid_executable_memory();
        let _context = robust_context();
        assert!(draw(1) && compute(&Rig::open(), 2).is_ok());
    });
    let has_code = child::variants().len() > 3;
    assert_eq!(errors.matches("gives no executable memory").count(), usize::from(has_code), "{errors}");
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_floating_point_mode_neither_matters_nor_changes() {
    /// Denormals are zero, results round up, and all but inexact ones trap.
    const HOSTILE: u32 = 0xd040;
    const EXCEPTION_FLAGS: u32 = 0x3f;
    fn swap_mode(mode: u32) -> u32 {
        let mut old = 0u32;
        unsafe { std::arch::asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &mut old, in(reg) &mode) };
        old
    }
    let results = child::results(&[vec![("MODE", "8064")], vec![("MODE", HOSTILE.to_string().leak())]], || unsafe {
        use tepui_tests::desktop::*;
        let mode = std::env::var("MODE").unwrap().parse().unwrap();
        loader::load();
        let usual = swap_mode(mode);
        let _context = Context::compatibility();
        framebuffer([64; 2], 0, &[(COLOR_ATTACHMENT0, RGBA32F)]);
        Viewport(1, 2, 61, 59);
        DepthRange(0.1, 0.7);
        clear([0.1, 0.2, 0.3, 1e-40]);
        Frustum(-0.7, 1.1, -0.9, 1.3, 0.3, 7.0);
        Translatef(0.1, 0.1, -1.1);
        Rotatef(33.3, 0.0, 0.0, 0.0);
        Rotatef(33.3, 0.1, 0.2, 0.3);
        [LIGHTING, LIGHT0, FOG].into_iter().for_each(|feature| Enable(feature));
        Fogf(FOG_END, 0.0);
        Normal3s(1000, 2000, 30000);
        Rectf(-1.0, -1.0, 0.1, 1.0);
        Disable(LIGHTING);
        Color3ub(1, 2, 3);
        Rectd(0.3, -1.0, 1.1, 1.0);
        let mut pixels = read_pixels::<f32>([0, 0, 64, 64]);
        let shader = "in vec2 uv; out vec4 color; void main() { color = vec4(uv / 3.0, uv.x * 1e-39, 1.0 / (uv.y - uv.y) + 0.1 / 0.7); }";
        program(QUAD_SHADER, shader);
        draw_quad();
        pixels.extend(read_pixels::<f32>([0, 0, 64, 64]));
        program(QUAD_SHADER, "uniform bool b; out vec4 color; void main() { color = vec4(b); }");
        Uniform1f(uniform("b"), 1e-40);
        draw_quad();
        pixels.extend(read_pixels::<f32>([9, 9, 1, 1]));

        let rig = Rig::open();
        let out = rig.buffer(&[0f32; 64]);
        let source = "kernel void k(global float *x) { int i = get_global_id(0); x[i] = (i & 1 ? 1e-39f : 0.1f / 0.7f) / (i & 60); }";
        rig.launch(rig.kernel(source, &[out]), &[64], &[]).unwrap();
        let computed = rig.read::<u32>(out);
        assert_eq!(swap_mode(usual) & !EXCEPTION_FLAGS, mode);
        (Vec::from_iter(pixels.as_flattened().iter().map(|value| value.to_bits())), computed)
    });
    assert!(results[0].0 == results[1].0, "the pictures differ");
    assert_eq!(results[0].1, results[1].1);
}

#[test]
fn threads_draw_and_compute_at_once_in_shared_and_separate_contexts() {
    child::isolated(THREADS, || {
        let (first, rig, start) = (Context::es3(), Rig::open(), Barrier::new(12));
        let first = &first as *const Context as usize;
        let work = |id: u8| {
            let _context =
                if id.is_multiple_of(2) { Context::es3() } else { unsafe { &*(first as *const Context) }.sharing() };
            let rig = if id.is_multiple_of(3) { Rig::open() } else { rig.with_queue(0) };
            start.wait();
            for round in 0..20 {
                let shader = format!("out vec4 color; void main() {{ color = vec4({id}, {round}, 0, 0) / 255.0; }}");
                let program = program(QUAD_SHADER, &shader);
                draw_quad();
                unsafe { (gl::Flush(), gl::DeleteProgram(program)) };
                compute(&rig, id + round).unwrap();
                assert_eq!(pixel(1, 1), [id, round, 0, 0]);
            }
        };
        thread::scope(|scope| (0..12).for_each(|id| _ = scope.spawn(move || work(id))));
    });
}

#[test]
fn the_loaders_are_closed_with_work_in_flight() {
    child::isolated(THREADS, || unsafe {
        std::mem::forget(Context::with([400; 2], &[(egl::CONTEXT_MAJOR_VERSION, 3)], None));
        program(QUAD_SHADER, LOOPING);
        gl::Uniform1f(uniform("end"), 1000.0);
        let (rig, mut word) = (Rig::open(), Box::new(0u32));
        let buffer = new!(clCreateBuffer(rig.context, CL_MEM_USE_HOST_PTR, 4, output(&mut *word))).unwrap();
        let kernel = rig.kernel("kernel void k(global uint *x) { *x = 1; }", &[buffer]);
        draw_quad();
        gl::Flush();
        rig.launch(kernel, &[1], &[]).unwrap();
        ok!(clFlush(rig.queue));
        for name in [c"libEGL.so.1", c"libOpenCL.so.1"] {
            // Once for this handle, and once for the tests' own.
            let handle = libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
            assert_eq!([libc::dlclose(handle), libc::dlclose(handle)], [0; 2]);
            assert!(libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD).is_null());
        }
        eventually(|| (&raw const *word).read_volatile() == 1);
    });
}
