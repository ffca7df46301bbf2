//! OpenCL on the r600 driver.

use std::process::Command;

use tepui_tests::child;
use tepui_tests::command::succeeds;
use tepui_tests::loader::{on_card, tepui};
use tepui_tests::opencl::*;

const CHIPS: [&str; 3] = ["cedar", "barts", "cayman"];

/// Those of `opencl` that need the processor's threads, its roots, its 64-bit types and addresses, or its way with host memory.
const FOR_THE_CPU: &[&str] = &[
    "opencl::command",
    "opencl::process",
    "iterated_reciprocal_roots",
    "a_read_past_an_argument_gives_zero",
    "an_access_out_of_bounds_is_contained",
    "arguments_of_every_kind_arrive",
    "barriers_and_atomics_give_one_result",
    "destructors_run_last_first",
    "each_work_item_of_any_range",
    "errors::of_kernels_and_events",
    "errors::of_platforms",
    "loops::a_private_array_of_any_type",
    "loops::exchanges_are_retried",
    "too_much_private_or_local_memory",
    "wild_pointers",
];

fn on_driver(chip: &str) -> Command {
    let mut command = tepui();
    command.args(["simulate", chip, "--"]).arg(tepui().get_program()).args(["run", "--driver", "r600", "--"]);
    command
}

fn on_each_chip(body: impl Fn(&Rig)) {
    CHIPS.into_iter().for_each(|chip| on_card(chip, "", || body(&Rig::open())));
}

#[cfg(feature = "cpu")]
#[test]
fn the_tests_for_any_device_pass() {
    for chip in ["barts", "cayman"] {
        let skipped = FOR_THE_CPU.iter().chain(&["radeon_"]).flat_map(|name| ["--skip", name]);
        let report = succeeds(on_driver(chip).arg(std::env::current_exe().unwrap()).arg("opencl::").args(skipped));
        assert!(report.contains("samplers_follow_the_specification ... ok"), "{report}");
    }
}

#[test]
fn piglit_passes() {
    let score = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/piglit-score");
    for chip in CHIPS {
        succeeds(on_driver(chip).args([score, "cl", "--only", "atomic_cmpxchg|image|half-float-local|local-memory"]));
    }
}

#[test]
fn earlier_chips_have_no_device() {
    let listed = String::from_utf8(child::finish(on_driver("rv770").args(["clinfo", "-l"])).stdout).unwrap();
    assert!(listed.contains("Tepui") && !listed.contains("Device"), "{listed}");
}

#[test]
fn arguments_that_overlap_are_the_same_bytes() {
    on_each_chip(|rig| {
        let whole = rig.buffer(&[1u32; 128]);
        let part = |origin: usize, size: usize| unsafe {
            new!(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, input(&[origin, size]))).unwrap()
        };
        let source = "kernel void k(global uint *a, global uint *b, global uint *apart, global uint *out) {
            a[32] = 5; out[0] = b[0]; out[1] = a + 32 == b; out[2] = apart[0]; ((global uchar *)apart)[4] = 9;
        }";
        let out = rig.buffer(&[0u32; 3]);
        rig.launch(rig.kernel(source, &[part(0, 256), part(128, 256), part(384, 5), out]), &[1], &[]).unwrap();
        let mut expected = [1; 128];
        (expected[32], expected[97]) = (5, 9);
        assert_eq!((rig.read::<u32>(out), rig.read::<u32>(whole)), (vec![5, 1, 1], expected.to_vec()));
    });
}

#[test]
fn a_scan_in_local_memory_takes_tickets_from_an_atomic() {
    const COUNT: usize = 96 * 5;
    let source = "kernel void k(global uint *x, global uint *tickets, local uint *sums) {
        size_t id = get_local_id(0), at = get_global_id(0) - 7;
        sums[id] = x[at];
        for (size_t step = 1; step < get_local_size(0); step *= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint other = id >= step ? sums[id - step] : 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            sums[id] += other;
        }
        x[at] = sums[id];
        tickets[atomic_inc(tickets) + 1] += 1;
    }";
    on_each_chip(|rig| {
        let (values, tickets) = (rig.buffer(&[3u32; COUNT]), rig.buffer(&[0u32; COUNT + 1]));
        let kernel = rig.kernel(source, &[values, tickets]);
        unsafe {
            ok!(clSetKernelArg(kernel, 2, 4 * 96, null()));
            enqueue!(clEnqueueNDRangeKernel(rig.queue, kernel, 1, &7, &COUNT, &96)).unwrap();
        }
        assert_eq!(rig.read::<u32>(values), (0..COUNT as u32).map(|at| 3 * (at % 96 + 1)).collect::<Vec<_>>());
        assert_eq!(rig.read::<u32>(tickets), [&[COUNT as u32][..], &[1; COUNT]].concat());
    });
}

#[test]
fn all_the_memory_that_is_promised_can_be_used() {
    on_each_chip(|rig| {
        let local: u64 = unsafe { query!(clGetDeviceInfo(rig.device, CL_DEVICE_LOCAL_MEM_SIZE)) }.unwrap().value();
        // A table of constants is longer than a constant buffer.
        let source = "constant uint table[20000] = {[19999] = 40};
        kernel void k(global uint *x, local uint *shared) {
            uint own[4096];
            own[x[0]] = table[x[1]];
            shared[x[2]] = own[x[3]] + 2;
            barrier(CLK_LOCAL_MEM_FENCE);
            x[0] = shared[x[4]];
        }";
        let last = local as u32 / 4 - 1;
        let buffer = rig.buffer(&[4095, 19999, last, 4095, last]);
        let kernel = rig.kernel(source, &[buffer]);
        unsafe { ok!(clSetKernelArg(kernel, 1, local as usize, null())) };
        rig.launch(kernel, &[1], &[]).unwrap();
        assert_eq!(rig.read::<u32>(buffer)[0], 42);
    });
}

#[test]
fn a_kernel_with_many_registers_has_smaller_groups() {
    // Every vector is live at the barrier.
    let loads: String = (0..70).map(|n| format!("uint4 v{n} = vload4({n}, x);")).collect();
    let stores: String = (0..70).map(|n| format!("vstore4(v{n} + 1, {n}, x + 280);")).collect();
    let source = format!("kernel void k(global uint *x) {{ {loads} barrier(CLK_GLOBAL_MEM_FENCE); {stores} }}");
    on_each_chip(|rig| {
        let buffer = rig.buffer(&(0..560).collect::<Vec<u32>>());
        let kernel = rig.kernel(&source, &[buffer]);
        let most = unsafe { query!(clGetKernelWorkGroupInfo(kernel, null_mut(), CL_KERNEL_WORK_GROUP_SIZE)) };
        assert!(most.unwrap().value::<usize>() < 256);
        assert_eq!(rig.launch(kernel, &[256], &[256]), Err(CL_INVALID_WORK_GROUP_SIZE));
        rig.launch(kernel, &[256], &[]).unwrap();
        assert_eq!(rig.read::<u32>(buffer)[280..], (1..=280).collect::<Vec<_>>());
    });
}

#[test]
fn an_image_with_more_rows_than_a_stream_can_copy_is_whole() {
    const SIZE: [usize; 3] = [3, 4000, 1];
    on_card("barts", "", || unsafe {
        let (rig, mut pixels) = (Rig::open(), (0..3 * 4000).collect::<Vec<u32>>());
        let format = cl_image_format { image_channel_order: CL_R, image_channel_data_type: CL_UNSIGNED_INT32 };
        let [from, to] = [(); 2].map(|()| {
            let host = output(&mut pixels[..]);
            new!(clCreateImage2D(rig.context, CL_MEM_COPY_HOST_PTR, &format, SIZE[0], SIZE[1], 0, host)).unwrap()
        });
        let source = "kernel void k(read_only image2d_t from, write_only image2d_t to) {
            int2 at = (int2)(1, get_global_id(0));
            write_imageui(to, at, 2 * read_imageui(from, at));
        }";
        rig.launch(rig.kernel(source, &[from, to]), &[SIZE[1]], &[]).unwrap();
        let host = output(&mut pixels[..]);
        enqueue!(clEnqueueReadImage(rig.queue, to, 1, [0; 3].as_ptr(), SIZE.as_ptr(), 0, 0, host)).unwrap();
        assert!((0..).zip(pixels).all(|(at, pixel)| pixel == if at % 3 == 1 { 2 * at } else { at }));
    });
}

#[test]
fn an_access_out_of_bounds_is_reported_and_reaches_no_neighbour() {
    if !child::is_child() {
        let again = child::again();
        let mut command = on_driver("barts");
        command.arg(again.get_program()).args(again.get_args());
        let output = child::finish(command.envs(again.get_envs().filter_map(|(name, value)| Some((name, value?)))));
        let errors = String::from_utf8_lossy(&output.stderr);
        let is_told = errors.ends_with("a write out of the bounds of argument 'a' was dropped\n");
        return assert!(output.status.success() && is_told, "{errors}");
    }
    let rig = Rig::open();
    let buffers = [(); 2].map(|()| rig.buffer(&[0u32; 32]));
    let source = "kernel void k(global uint *a, global uint *b) { a[(int)get_global_id(0) - 64] = 1; b[get_global_id(0) % 32] *= 2; }";
    rig.launch(rig.kernel(source, &buffers), &[160], &[]).unwrap();
    assert_eq!(buffers.map(|buffer| rig.read::<u32>(buffer)), [[1; 32], [0; 32]]);
}
