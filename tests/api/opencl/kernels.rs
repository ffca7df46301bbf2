//! Running kernels: ranges, arguments, barriers, atomics and `printf`.

use tepui_tests::child;
use tepui_tests::opencl::*;

#[test]
fn each_work_item_of_any_range_runs_once() {
    let rig = Rig::open();
    let source = "kernel void k(global uint *x) {
        size_t index = 0;
        for (int axis = get_work_dim() - 1; axis >= 0; axis--) {
            size_t id = get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
            index = index * get_global_size(axis) + (id + get_global_offset(axis) == get_global_id(axis) ? id : 0);
        }
        atomic_inc(x + index);
    }";
    let (kernel, offset) = (rig.kernel(source, &[]), [5usize, 1 << 40, 7]);
    let ranges: [&[usize]; 9] =
        [&[1], &[17], &[4099], &[1000], &[1 << 14], &[3, 1001], &[640, 6], &[5, 7, 11], &[1, 1, 300]];
    for global in ranges {
        let count = global.iter().product();
        let buffer = rig.buffer(&vec![0u32; count]);
        set_argument(kernel, 0, buffer);
        let axes = global.len() as u32;
        unsafe { enqueue!(clEnqueueNDRangeKernel(rig.queue, kernel, axes, offset.as_ptr(), global.as_ptr(), null())) }
            .unwrap();
        rig.launch(kernel, &vec![0; global.len()], &[]).unwrap();
        assert!(rig.read::<u32>(buffer) == vec![1; count], "{global:?}");
    }
}

#[test]
fn a_required_work_group_is_used_and_enforced() {
    let rig = Rig::open();
    let out = rig.buffer(&[0u32]);
    let source = "__attribute__((reqd_work_group_size(3, 2, 1)))
        kernel void k(global uint *x) { *x = get_local_size(0) * 10 + get_local_size(1); }";
    let kernel = rig.kernel(source, &[out]);
    assert_eq!(rig.launch(kernel, &[6, 4], &[6, 1]), Err(CL_INVALID_WORK_GROUP_SIZE));
    assert_eq!(rig.launch(kernel, &[7, 4], &[]), Err(CL_INVALID_WORK_GROUP_SIZE));
    rig.launch(kernel, &[6, 4], &[]).unwrap();
    assert_eq!(rig.read::<u32>(out), [32]);
    let size = unsafe { query!(clGetKernelWorkGroupInfo(kernel, null_mut(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE)) };
    assert_eq!(size.unwrap().value::<[usize; 3]>(), [3, 2, 1]);
}

#[test]
fn arguments_of_every_kind_arrive_and_a_clone_has_its_own() {
    let rig = Rig::open();
    let source = "typedef struct { char c; double d; short s[3]; } S;
        kernel void k(global double *out, constant int *table, global int *none, char a, float3 b, S s, ulong c) {
            *out = table[1] + (none == 0) + a + b.z + s.c + s.d + s.s[2] + (c >> 40);
        }";
    #[repr(C)]
    struct Record(i8, f64, [i16; 3]);
    let [first, second] = [(); 2].map(|()| rig.buffer(&[0f64]));
    let kernel = rig.kernel(source, &[first, rig.buffer(&[0, 2]), null_mut()]);
    set_argument(kernel, 3, -4i8);
    set_argument(kernel, 4, [0.0, 0.0, 8.0, 0f32]);
    set_argument(kernel, 5, Record(16, 0.5, [0, 0, 32]));
    assert_eq!(rig.launch(kernel, &[1], &[]), Err(CL_INVALID_KERNEL_ARGS));
    set_argument(kernel, 6, 64u64 << 40);
    let clone = unsafe { new!(clCloneKernel(kernel)) }.unwrap();
    set_argument(clone, 0, second);
    set_argument(clone, 3, 4i8);
    for kernel in [kernel, clone] {
        rig.launch(kernel, &[1], &[]).unwrap();
    }
    assert_eq!([first, second].map(|out| rig.read::<f64>(out)[0]), [119.5, 127.5]);
}

#[test]
fn barriers_and_atomics_give_one_result_on_every_target() {
    const COUNT: usize = 96 * 40;
    let source = "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
        kernel void k(global uint *x, global ulong *total, local uint *sums) {
            size_t id = get_local_id(0);
            sums[id] = x[get_global_id(0)];
            for (size_t step = 1; step < get_local_size(0); step *= 2) {
                barrier(CLK_LOCAL_MEM_FENCE);
                uint other = id >= step ? sums[id - step] : 0;
                barrier(CLK_LOCAL_MEM_FENCE);
                sums[id] += other;
            }
            x[get_global_id(0)] = sums[id];
            atom_add(total, (ulong)sums[id] << 16);
        }";
    let values: Vec<_> = (0..COUNT as u32).map(|n| n * 7 % 100).collect();
    let results = child::results(&child::variants(), || {
        let rig = Rig::open();
        let (buffer, total) = (rig.buffer(&values), rig.buffer(&[0u64]));
        let kernel = rig.kernel(source, &[buffer, total]);
        unsafe { ok!(clSetKernelArg(kernel, 2, 4 * 96, null())) };
        rig.launch(kernel, &[COUNT], &[96]).unwrap();
        (rig.read::<u32>(buffer), rig.read::<u64>(total)[0])
    });
    let sums: Vec<u32> = (0..COUNT).map(|index| values[index / 96 * 96..=index].iter().sum()).collect();
    let expected = (sums.clone(), sums.into_iter().map(|sum| u64::from(sum) << 16).sum());
    assert!(results.into_iter().all(|result| result == expected));
}

#[test]
fn printf_has_written_by_the_time_its_event_completes() {
    if child::is_child() {
        let rig = Rig::open();
        let kernel = rig.kernel(
            r#"kernel void k(int n) { printf("<%d %5.2f %v2hlx %s>", n, n / 4.0f, (uint2)(n, 255), "it"); }"#,
            &[],
        );
        for turn in 1..=3 {
            set_argument(kernel, 0, turn);
            let event = rig.launch(kernel, &[turn as usize], &[]).unwrap();
            eventually(|| status(event) == CL_COMPLETE);
            unsafe { libc::write(1, input(b"|"), 1) };
        }
        unsafe { libc::_exit(0) };
    }
    let printed = String::from_utf8(child::finish(&mut child::again()).stdout).unwrap();
    let line = |n: usize, quarter| format!("<{n}  {quarter} {n},ff it>").repeat(n) + "|";
    assert!(printed.ends_with(&(line(1, "0.25") + &line(2, "0.50") + &line(3, "0.75"))), "{printed}");
}

#[test]
fn a_loop_under_a_test_of_memory_runs_once_where_it_passes() {
    const COUNT: u32 = 4096;
    let rig = Rig::open();
    let source = "kernel void k(global const uint *limits, global uint *x) {
        uint i = get_global_id(0);
        if (i >= limits[0] || i == limits[1]) return;
        uint value = x[i];
        for (uint trip = 0; trip < limits[2]; trip++) value = value * 3 + trip;
        x[i] = value;
    }";
    for limits in [[COUNT, COUNT, 5], [COUNT, 1234, 5], [1000, 17, 2], [0, 0, 5]] {
        let (before, given) = (Vec::from_iter(1..=COUNT), rig.buffer(&limits));
        let buffer = rig.buffer(&before);
        rig.launch(rig.kernel(source, &[given, buffer]), &[COUNT as usize], &[]).unwrap();
        let trips = |index: u32| if index >= limits[0] || index == limits[1] { 0 } else { limits[2] };
        let after = (0..COUNT).map(|index| (0..trips(index)).fold(index + 1, |value, trip| value * 3 + trip));
        assert!(rig.read::<u32>(buffer).into_iter().eq(after), "{limits:?}");
    }
}
