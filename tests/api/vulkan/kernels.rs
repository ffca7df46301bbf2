//! OpenCL on the Vulkan driver.

use std::fs;
use std::process::Command;

use tepui_tests::child;
use tepui_tests::command::succeeds;
use tepui_tests::loader::tepui;
use tepui_tests::opencl::*;

use super::{faulty, validated};

/// Those of `opencl` that need the processor's threads, roots or way with host memory, or a compiler quicker than lavapipe's.
const FOR_THE_CPU: &[&str] = &[
    "opencl::process",
    "iterated_reciprocal_roots",
    "a_monstrous_source",
    "an_access_out_of_bounds_is_contained",
    "destructors_run_last_first",
];

fn on_device(body: impl FnOnce(&Rig)) {
    child::isolated(&validated(), || body(&Rig::open()));
}

#[cfg(feature = "cpu")]
#[test]
fn the_tests_for_any_device_pass() {
    let (mut tests, skipped) = (
        Command::new(std::env::current_exe().unwrap()),
        FOR_THE_CPU.iter().chain(&["radeon_"]).flat_map(|name| ["--skip", name]),
    );
    let report = succeeds(tests.envs(validated()).arg("opencl::").args(skipped));
    assert!(report.contains("samplers_follow_the_specification ... ok"), "{report}");
}

#[test]
fn piglit_passes() {
    let score = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/piglit-score");
    let only = "atomic_int64_max|execute@image|half-float-local|local-memory|store-char4-global";
    succeeds(tepui().envs(validated()).args(["run", "--", score, "cl", "cl-wide", "--only", only]));
}

#[test]
fn a_range_may_have_more_groups_than_one_command() {
    on_device(|rig| {
        let source = "kernel void k(global uint *x) {
            size_t id = get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2));
            x[id] += id + 1;
        }";
        for range in [[70_000, 2, 1], [1, 140_000, 1], [2, 1, 70_000]] {
            let buffer = rig.buffer(&vec![0u32; 140_000]);
            rig.launch(rig.kernel(source, &[buffer]), &range, &[1; 3]).unwrap();
            assert!(rig.read::<u32>(buffer).into_iter().eq(1..=140_000), "{range:?}");
        }
    });
}

#[test]
fn arguments_may_be_more_than_push_constants_hold() {
    on_device(|rig| {
        let list = |item: fn(u32) -> String| (1..=40).map(item).collect::<String>();
        let (params, sum) =
            (list(|n| format!(", global uint *p{n}, uchar v{n}")), list(|n| format!(" + *p{n} * v{n}")));
        let out = rig.buffer(&[0u32]);
        let kernel = rig.kernel(&format!("kernel void k(global uint *out{params}) {{ *out = 0{sum}; }}"), &[out]);
        for n in 1..=40 {
            set_argument(kernel, 2 * n - 1, rig.buffer(&[n * n]));
            set_argument(kernel, 2 * n, n as u8);
        }
        rig.launch(kernel, &[1], &[]).unwrap();
        assert_eq!(rig.read::<u32>(out), [(1..=40).map(|n| n * n * n).sum::<u32>()]);
    });
}

#[test]
fn one_local_object_takes_atomics_of_both_widths_and_bytes() {
    on_device(|rig| {
        let source = "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
        kernel void k(global ulong *out) {
            local struct { ulong wide; uint sum, most; uchar bytes[40]; } s;
            uint id = get_local_id(0);
            if (id == 0) s.wide = s.sum = s.most = 0;
            s.bytes[id] = id;
            barrier(CLK_LOCAL_MEM_FENCE);
            atom_add(&s.wide, 1ul << 31); atomic_add(&s.sum, s.bytes[39 - id]); atomic_max(&s.most, id * 3);
            barrier(CLK_LOCAL_MEM_FENCE);
            out[0] = s.wide; out[1] = s.sum; out[2] = s.most;
        }";
        let out = rig.buffer(&[0u64; 3]);
        rig.launch(rig.kernel(source, &[out]), &[40], &[40]).unwrap();
        assert_eq!(rig.read::<u64>(out), [40 << 31, 780, 117]);
    });
}

#[test]
fn an_access_out_of_bounds_is_dropped_and_reported() {
    if child::is_child() {
        let rig = Rig::open();
        let whole = rig.buffer(&[7u32; 96]);
        let region = [128usize, 128];
        let part = unsafe { new!(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, input(&region))) }.unwrap();
        let source = "kernel void k(global uint *target) {\n target[(int)get_global_id(0) - 32] = 1; }";
        rig.launch(rig.kernel(source, &[part]), &[96], &[]).unwrap();
        return assert_eq!(rig.read::<u32>(whole), [[7; 32], [1; 32], [7; 32]].concat());
    }
    let output = child::finish(child::again().envs(validated()));
    let errors = String::from_utf8_lossy(&output.stderr);
    let message = ":2: kernel 'k': a write out of the bounds of argument 'target' was dropped";
    assert!(output.status.success() && errors.contains(message), "{errors}");
}

/// A later lavapipe may run it to its end.
#[test]
fn a_long_loop_is_right_or_fails_its_event() {
    on_device(|rig| {
        let source = "kernel void k(global uint *x) {
            uint trips = x[0], sum = 1;
            for (uint i = 0; i < trips; i++) for (uint j = 0; j < trips; j++) sum = sum * 3 + 1;
            x[1] = sum;
        }";
        for trips in [250, 257, 1000] {
            let buffer = rig.buffer(&[trips, 0u32]);
            // The call itself fails if the kernel has by the time that it returns.
            let outcome = rig.launch(rig.kernel(source, &[buffer]), &[1], &[]).map(|event| {
                eventually(|| status(event) <= CL_COMPLETE);
                status(event)
            });
            let expected = (0..trips * trips).fold(1u32, |sum, _| sum.wrapping_mul(3).wrapping_add(1));
            match outcome.unwrap_or_else(|code| code) {
                CL_COMPLETE => assert_eq!(rig.read::<u32>(buffer)[1], expected),
                failure => assert!(failure == CL_OUT_OF_RESOURCES && trips > 250),
            }
        }
    });
}

#[test]
fn deep_branches_are_right_or_refused() {
    on_device(|rig| {
        for depth in [60, 120] {
            let opens: String = (0..depth).map(|level| format!("if (id > {level}) {{ atomic_inc(x + id); ")).collect();
            let source = format!(
                "kernel void k(global uint *x) {{ uint id = get_global_id(0); {opens}{} }}",
                "}".repeat(depth as usize)
            );
            let buffer = rig.buffer(&[0u32; 128]);
            match rig.launch(rig.kernel(&source, &[buffer]), &[128], &[]) {
                Ok(_) => assert!(rig.read::<u32>(buffer).into_iter().eq((0..128).map(|id| id.min(depth)))),
                Err(failure) => assert!(failure == CL_OUT_OF_RESOURCES && depth > 60),
            }
        }
    });
}

#[test]
fn a_transfer_beside_a_running_kernel_has_finished_when_its_event_has() {
    on_device(|rig| unsafe {
        let (other, whole) = (Rig { ..*rig }.with_queue(0), rig.buffer(&vec![0u32; 1 << 18]));
        let part = |origin: usize| {
            new!(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, input(&[origin, 1 << 19]))).unwrap()
        };
        let (first, second) = (part(0), part(1 << 19));
        let slow = "kernel void k(global uint *x) { for (int i = 0; i < 100; i++) atomic_inc(x + get_global_id(0)); }";
        rig.launch(rig.kernel(slow, &[first]), &[1 << 17], &[]).unwrap();
        enqueue!(clEnqueueWriteBuffer(other.queue, second, 1, 0, 4, input(&7u32))).unwrap();
        let mapped =
            new!(clEnqueueMapBuffer(other.queue, second, 1, CL_MAP_READ, 0, 4, 0, null(), null_mut())).unwrap();
        assert_eq!((*mapped.cast::<u32>(), rig.read::<u32>(first)[5]), (7, 100));
    });
}

#[test]
fn a_device_needs_neither_doubles_nor_narrow_integers() {
    child::isolated(&faulty("VULKAN_LACKS", "shaderFloat64,shaderInt16"), || {
        let rig = Rig::open();
        let source = "#ifndef cl_khr_fp64
        kernel void k(global float *x, global uchar *bytes) {
            size_t id = get_global_id(0);
            bytes[id + 1] += (long)fma(x[0], x[0], x[1]) + id;
        }
        #endif";
        let bytes = rig.buffer(&[10u8; 7]);
        rig.launch(rig.kernel(source, &[rig.buffer(&[4097f32, -16_785_408.0]), bytes]), &[5], &[]).unwrap();
        assert_eq!(rig.read::<u8>(bytes), [10, 11, 12, 13, 14, 15, 10]);
    });
}

#[test]
fn a_device_without_64_bit_integers_has_only_opengl() {
    let listed = succeeds(tepui().envs(faulty("VULKAN_LACKS", "shaderInt64")).args(["run", "--", "clinfo", "-l"]));
    assert!(listed.contains("Tepui") && !listed.contains("Device"), "{listed}");
}

#[test]
fn the_command_compiles_shaders_and_kernels_to_valid_modules() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a.vert", "attribute vec4 a; varying vec4 v; void main() { gl_Position = a; v = sqrt(a); }", "Vertex"),
        ("a.frag", "varying mediump vec4 v; void main() { gl_FragColor = sqrt(v); }", "Fragment"),
        ("a.cl", "kernel void k(image2d_t i, global float *x) { *x = sqrt(read_imagef(i, (int2)0).x); }", "GLCompute"),
    ];
    for (name, source, model) in files {
        let [path, binary] = [name, "a.spv"].map(|name| folder.path().join(name));
        fs::write(&path, source).unwrap();
        let compile =
            |form| child::finish(tepui().arg("compile").arg(&path).args(["--target", "spirv", "--emit", form])).stdout;
        let [ir, listing, stats] = ["ir", "asm", "stats"].map(|form| String::from_utf8(compile(form)).unwrap());
        assert!(ir.contains("sqrt") && listing.contains("Sqrt") && listing.contains(model), "{ir}{listing}");
        fs::write(&binary, compile("bin")).unwrap();
        assert!(stats.contains(&format!("words {}\n", binary.metadata().unwrap().len() / 4)), "{stats}");
        succeeds(Command::new("spirv-val").args(["--target-env", "vulkan1.3"]).arg(&binary));
    }
}
