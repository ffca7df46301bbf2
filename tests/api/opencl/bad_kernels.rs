//! Kernels that are wrong, or too large, do the host no harm.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Mutex;

use tepui_tests::child;
use tepui_tests::opencl::*;

use super::*;

#[test]
fn an_access_out_of_bounds_is_contained_and_reported_once() {
    static MESSAGES: Mutex<Vec<String>> = Mutex::new(Vec::new());
    extern "C" fn note(text: *const c_char, _: *const c_void, _: usize, _: Handle) {
        MESSAGES.lock().unwrap().push(unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned());
    }
    let expected = [
        ":2: kernel 'k': a write out of the bounds of argument 'target' was dropped",
        ":3: kernel 'k': a read out of the bounds of argument 'source' gave zero",
        ":1: kernel 'k': a read out of the bounds of variable 'table' gave zero",
    ];
    if !child::is_child() {
        let output = child::finish(&mut child::again());
        let errors = String::from_utf8_lossy(&output.stderr);
        let is_told =
            errors.lines().count() == 3 && errors.lines().zip(expected).all(|(line, end)| line.ends_with(end));
        return assert!(output.status.success() && is_told, "{errors}");
    }
    let mut rig = Rig::open();
    rig.context = unsafe { new!(clCreateContext(null(), 1, &rig.device, Some(note), null_mut())) }.unwrap();
    let (rig, mut host) = (rig.with_queue(0), [7u32; 96]);
    let inner =
        unsafe { new!(clCreateBuffer(rig.context, CL_MEM_USE_HOST_PTR, 128, output(&mut host[32..]))) }.unwrap();
    let out = rig.buffer(&[9u32; 96]);
    let cases = [
        ("kernel void k(global uint *target, global uint *out) {\n target[(int)get_global_id(0) - 32] = 1; }", [9; 3]),
        (
            "kernel void k(global uint *source, global uint *out) {\n int i = get_global_id(0);\n out[i] = source[i - 32]; }",
            [0, 1, 0],
        ),
        (
            "kernel void k(global uint *x, global uint *out) { uint table[2] = {*x, *x}; int i = get_global_id(0); out[i] = table[i / 32]; }",
            [1, 1, 0],
        ),
    ];
    for (index, (source, thirds)) in cases.into_iter().enumerate() {
        let kernel = rig.kernel(source, &[inner, out]);
        let events = [(); 2].map(|()| rig.launch(kernel, &[96], &[]).unwrap());
        assert_eq!(rig.read::<u32>(out), thirds.map(|value| [value; 32]).concat());
        let messages = MESSAGES.lock().unwrap();
        assert!(messages.len() == index + 1 && messages[index].ends_with(expected[index]), "{messages:?}");
        assert_eq!(events.map(status), [CL_COMPLETE; 2]);
    }
    assert_eq!(host[..], [[7; 32], [1; 32], [7; 32]].concat());
}

#[test]
fn a_vector_that_hangs_over_the_end_keeps_the_part_that_does_not() {
    let rig = Rig::open();
    let source = "kernel void k(global int *in, global int *out) {
        vstore4(vload4(get_global_id(0), in) + 100, get_global_id(0), out);
    }";
    let (input, out) = (rig.buffer(&[1, 2, 3, 4, 5, 6]), rig.buffer(&[0; 7]));
    rig.launch(rig.kernel(source, &[input, out]), &[2], &[]).unwrap();
    assert_eq!(rig.read::<i32>(out), [101, 102, 103, 104, 105, 106, 100]);
}

#[test]
fn wild_pointers_and_division_by_zero_do_not_trap() {
    let rig = Rig::open();
    let source = "kernel void k(global int *x, global int *none) {
        x[2] = x[0] / x[1] + x[0] % x[1] + x[0] / (x[1] - 1);
        x[3] = *none + *(global int *)(size_t)(x[1] + 4096) + x[1L << 40];
        *none = *(global int *)(size_t)(x[1] + 8192) = 1;
    }";
    let buffer = rig.buffer(&[i32::MIN, 0, 5, 5]);
    rig.launch(rig.kernel(source, &[buffer, null_mut()]), &[1], &[]).unwrap();
    assert_eq!(rig.read::<i32>(buffer)[3], 0);
}

#[test]
fn a_work_item_that_has_returned_holds_up_no_barrier() {
    let rig = Rig::open();
    let source = "kernel void k(global uint *x) {
        local uint shared[64];
        uint id = get_local_id(0);
        if (id >= 37) return;
        shared[id] = id;
        barrier(CLK_LOCAL_MEM_FENCE);
        x[id] = shared[36 - id];
    }";
    let buffer = rig.buffer(&[0u32; 37]);
    rig.launch(rig.kernel(source, &[buffer]), &[64], &[64]).unwrap();
    assert_eq!(rig.read::<u32>(buffer), (0..37).rev().collect::<Vec<_>>());
}

#[test]
fn too_much_private_or_local_memory_is_out_of_resources() {
    let rig = Rig::open();
    let buffer = rig.buffer(&[0u32]);
    for space in ["private", "local"] {
        let source =
            format!("kernel void k(global uint *x) {{ {space} uint big[1 << 24]; big[*x] = 1; *x = big[*x + 1]; }}");
        assert_eq!(rig.launch(rig.kernel(&source, &[buffer]), &[1], &[]), Err(CL_OUT_OF_RESOURCES), "{space}");
    }
    let kernel = rig.kernel("kernel void k(local int *x) { *x = 1; }", &[]);
    for size in [1 << 30, 1 << 32, usize::MAX] {
        unsafe { ok!(clSetKernelArg(kernel, 0, size, null())) };
        assert_eq!(rig.launch(kernel, &[1], &[]), Err(CL_OUT_OF_RESOURCES));
    }
    rig.launch(rig.kernel(BUMP, &[buffer]), &[1], &[]).unwrap();
    assert_eq!(rig.read::<u32>(buffer), [1]);
}

#[test]
fn a_wrong_kernel_gets_a_log_that_shows_the_place() {
    let rig = Rig::open();
    let (code, log) = rig.build(rig.source("kernel void k(global int *x) {\n  *x = nonesuch;\n}"), "").unwrap_err();
    assert!(code == CL_BUILD_PROGRAM_FAILURE && log.contains(":2:8") && log.contains("*x = nonesuch;"), "{log}");
    let recursive = "int f(int n) { return n ? f(n - 1) * n : 1; } kernel void k(global int *x) { *x = f(*x); }";
    let (code, log) = rig.build(rig.source(recursive), "").unwrap_err();
    assert!(code == CL_BUILD_PROGRAM_FAILURE && log.contains("recurs"), "{log}");
}

#[test]
fn a_monstrous_source_runs_or_is_told_the_limit() {
    let kernel = |body: String| format!("kernel void k(global int *x) {{ int n = *x; {body} }}");
    let calls: String =
        (1..40).map(|n| format!("int f{n}(int n) {{ return f{0}(n) + f{0}(n + 1); }}\n", n - 1)).collect();
    let cases = [
        (kernel(format!("*x = {}n + 1{};", "(".repeat(5000), ")".repeat(5000))), Some(4)),
        (
            kernel((0..10_000).map(|n| format!("if (n == {n}) *x = {}; else ", 2 * n)).collect::<String>() + ";"),
            Some(6),
        ),
        (kernel(format!("*x = n{};", " + n".repeat(49_999))), Some(150_000)),
        (format!("int f0(int n) {{ return n * n; }}\n{calls}{}", kernel("*x = f39(n);".into())), None),
    ];
    child::isolated(&[], || {
        let rig = Rig::open();
        for (source, result) in cases {
            match rig.build(rig.source(&source), "") {
                Ok(program) => {
                    let buffer = rig.buffer(&[3]);
                    rig.launch(rig.kernel_of(program, &[buffer]), &[1], &[]).unwrap();
                    assert_eq!(Some(rig.read::<i32>(buffer)[0]), result);
                }
                Err((code, log)) => {
                    let names_a_limit = ["limit", "more than"].iter().any(|words| log.contains(words));
                    assert!(code == CL_BUILD_PROGRAM_FAILURE && names_a_limit && log.len() < 4000, "{log}");
                }
            }
        }
    });
}
