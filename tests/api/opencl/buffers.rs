//! Buffers: transfers against a plain model, mapping, sub-buffers and lifetimes.

use std::sync::Mutex;

use tepui_tests::opencl::*;

use super::*;

const SIZE: usize = 4096;

/// The offset of each byte of a box.
fn offsets(origin: [usize; 3], region: [usize; 3], [row, slice]: [usize; 2]) -> Vec<usize> {
    let axis = |axis: usize| origin[axis]..origin[axis] + region[axis];
    axis(2).flat_map(|z| axis(1).flat_map(move |y| axis(0).map(move |x| x + y * row + z * slice))).collect()
}

#[test]
fn a_large_box_is_copied_whole() {
    let (rig, [width, rows, slices]) = (Rig::open(), [1000usize, 700, 3]);
    let bytes = Vec::from_iter((0..2 * width * rows * slices).map(|index| (index % 251) as u8));
    let (from, to) = (rig.buffer(&bytes), rig.buffer(&vec![0u8; bytes.len() / 2]));
    let (corner, origin, size) = ([7usize, 0, 0], [0usize; 3], [width, rows, slices]);
    unsafe {
        enqueue!(clEnqueueCopyBufferRect(
            rig.queue,
            from,
            to,
            corner.as_ptr(),
            origin.as_ptr(),
            size.as_ptr(),
            2 * width,
            0,
            0,
            0
        ))
    }
    .unwrap();
    assert!(rig.read::<u8>(to).chunks(width).eq(bytes.chunks(2 * width).map(|row| &row[7..][..width])));
}

#[test]
fn rectangles_move_the_bytes_that_they_name_and_no_others() {
    let (rig, mut random) = (Rig::open(), fastrand::Rng::with_seed(1));
    let mut bytes = || -> Vec<u8> { (0..SIZE).map(|_| random.u8(..)).collect() };
    let (mut model, mut host) = (bytes(), bytes());
    let (buffer, queue, mut overlaps) = (rig.buffer(&model), rig.queue, 0);
    for turn in 0..900 {
        let region = [random.usize(1..9), random.usize(1..5), random.usize(1..4)];
        let [a, b] = [(); 2].map(|()| [random.usize(..12), random.usize(..4), random.usize(..3)]);
        let [p, q] = [(); 2].map(|()| {
            let row = region[0] + random.usize(..2) * random.usize(..16);
            [row, row * (region[1] + random.usize(..2))]
        });
        let (pa, pb, size) = (a.as_ptr(), b.as_ptr(), region.as_ptr());
        let moved = |from: &[u8], source: &[usize], to: &mut [u8], target: &[usize]| {
            source.iter().zip(target).for_each(|(&source, &target)| to[target] = from[source]);
        };
        let source = offsets(a, region, p);
        unsafe {
            match turn % 3 {
                0 => {
                    let from = input(&host[..]);
                    enqueue!(clEnqueueWriteBufferRect(queue, buffer, 1, pb, pa, size, q[0], q[1], p[0], p[1], from))
                        .unwrap();
                    moved(&host, &source, &mut model, &offsets(b, region, q));
                }
                1 => {
                    let mut expected = host.clone();
                    moved(&model, &source, &mut expected, &offsets(b, region, q));
                    let to = output(&mut host[..]);
                    enqueue!(clEnqueueReadBufferRect(queue, buffer, 1, pa, pb, size, p[0], p[1], q[0], q[1], to))
                        .unwrap();
                    assert_eq!(host, expected);
                }
                _ => {
                    let target = offsets(b, region, p);
                    let result =
                        enqueue!(clEnqueueCopyBufferRect(queue, buffer, buffer, pa, pb, size, p[0], p[1], p[0], p[1]));
                    if source.iter().any(|offset| target.contains(offset)) {
                        assert_eq!(result, Err(CL_MEM_COPY_OVERLAP));
                        overlaps += 1;
                    } else {
                        result.unwrap();
                        moved(&model.clone(), &source, &mut model, &target);
                    }
                }
            }
        }
        assert!(rig.read::<u8>(buffer) == model, "turn {turn}");
    }
    assert!(overlaps > 20);
}

#[test]
fn a_fill_repeats_a_pattern_of_each_size() {
    let (rig, pattern) = (Rig::open(), (1..=128).collect::<Vec<u8>>());
    for length in (0..8).map(|power| 1 << power) {
        let buffer = rig.buffer(&[0u8; SIZE]);
        unsafe {
            enqueue!(clEnqueueFillBuffer(rig.queue, buffer, input(&pattern[..]), length, 3 * length, 5 * length))
        }
        .unwrap();
        let mut expected = [vec![0; 3 * length], pattern[..length].repeat(5)].concat();
        expected.resize(SIZE, 0);
        assert_eq!(rig.read::<u8>(buffer), expected);
    }
}

fn part(buffer: Handle, flags: u64, origin: usize, size: usize) -> Result<Handle, cl_int> {
    unsafe {
        new!(clCreateSubBuffer(buffer, flags, CL_BUFFER_CREATE_TYPE_REGION, input(&cl_buffer_region { origin, size })))
    }
}

#[test]
fn a_sub_buffer_is_a_window_on_its_parent() {
    let rig = Rig::open();
    let whole = rig.buffer(&[0u32; 128]);
    let (first, second) = (part(whole, 0, 128, 256).unwrap(), part(whole, 0, 256, 256).unwrap());
    for window in [first, second] {
        rig.launch(rig.kernel(BUMP, &[window]), &[64], &[]).unwrap();
    }
    assert_eq!(rig.read::<u32>(whole), [[0; 32], [1; 32], [2; 32], [1; 32]].concat());
    unsafe {
        assert_eq!(enqueue!(clEnqueueCopyBuffer(rig.queue, first, second, 128, 0, 4)), Err(CL_MEM_COPY_OVERLAP));
        assert_eq!(query!(clGetMemObjectInfo(second, CL_MEM_OFFSET)).unwrap().value::<usize>(), 256);
        assert_eq!(query!(clGetMemObjectInfo(second, CL_MEM_ASSOCIATED_MEMOBJECT)).unwrap().handle(), whole);
        ok!(clReleaseMemObject(whole));
    }
    assert_eq!(rig.read::<u32>(first), [[1; 32], [2; 32]].concat());
}

#[test]
fn a_sub_buffer_inherits_flags_and_cannot_widen_them() {
    let (rig, flags) = (Rig::open(), CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_ALLOC_HOST_PTR);
    let whole = unsafe { new!(clCreateBuffer(rig.context, flags, 512, null_mut())) }.unwrap();
    let child = part(whole, 0, 0, 128).unwrap();
    assert_eq!(unsafe { query!(clGetMemObjectInfo(child, CL_MEM_FLAGS)) }.unwrap().value::<u64>(), flags);
    part(whole, CL_MEM_HOST_NO_ACCESS, 0, 128).unwrap();
    for wider in [CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY, CL_MEM_HOST_READ_ONLY, CL_MEM_ALLOC_HOST_PTR] {
        assert_eq!(part(whole, wider, 0, 128), Err(CL_INVALID_VALUE));
    }
    assert_eq!(part(whole, 0, 4, 128), Err(CL_MISALIGNED_SUB_BUFFER_OFFSET));
    assert_eq!(part(whole, 0, 512, 1), Err(CL_INVALID_VALUE));
    assert_eq!(part(whole, 0, 0, 0), Err(CL_INVALID_BUFFER_SIZE));
    assert_eq!(part(child, 0, 0, 4), Err(CL_INVALID_MEM_OBJECT));
}

#[test]
fn host_memory_is_used_where_it_lies() {
    let (rig, mut host) = (Rig::open(), [5u32; 65]);
    unsafe {
        // Nothing aligns it to more than its type.
        let start = output(&mut host[1..]);
        let buffer = new!(clCreateBuffer(rig.context, CL_MEM_USE_HOST_PTR, 256, start)).unwrap();
        rig.launch(rig.kernel(BUMP, &[buffer]), &[64], &[]).unwrap();
        let mapped = new!(clEnqueueMapBuffer(rig.queue, buffer, 1, CL_MAP_READ, 8, 16, 0, null(), null_mut())).unwrap();
        assert_eq!((mapped, *mapped.cast::<[u32; 4]>()), (start.byte_add(8), [6; 4]));
        enqueue!(clEnqueueUnmapMemObject(rig.queue, buffer, mapped)).unwrap();
        enqueue!(clEnqueueReadBuffer(rig.queue, buffer, 1, 0, 256, start)).unwrap();
    }
    assert_eq!((host[0], &host[1..]), (5, &[6; 64][..]));
}

#[test]
fn a_mapping_shows_what_kernels_wrote_and_gives_them_what_the_host_wrote() {
    let rig = Rig::open();
    let buffer = rig.buffer(&vec![1u32; SLOW_RANGE]);
    let kernel = rig.kernel(SLOW, &[buffer]);
    rig.launch(kernel, &[SLOW_RANGE], &[]).unwrap();
    unsafe {
        let (flags, mut event) = (CL_MAP_READ | CL_MAP_WRITE, null_mut());
        let mapped =
            new!(clEnqueueMapBuffer(rig.queue, buffer, 0, flags, 0, 4 * SLOW_RANGE, 0, null(), &mut event)).unwrap();
        ok!(clWaitForEvents(1, &event));
        let count = || query!(clGetMemObjectInfo(buffer, CL_MEM_MAP_COUNT)).unwrap().value::<u32>();
        let words = std::slice::from_raw_parts_mut(mapped.cast::<u32>(), SLOW_RANGE);
        assert!(words == after_slow(1, 1) && count() == 1);
        words.fill(9);
        enqueue!(clEnqueueUnmapMemObject(rig.queue, buffer, mapped)).unwrap();
        rig.finish();
        assert_eq!(enqueue!(clEnqueueUnmapMemObject(rig.queue, buffer, mapped)), Err(CL_INVALID_VALUE));
        assert_eq!(count(), 0);
    }
    rig.launch(kernel, &[SLOW_RANGE], &[]).unwrap();
    assert!(rig.read::<u32>(buffer) == after_slow(9, 1));
}

#[test]
fn destructors_run_last_first_once_the_commands_are_done() {
    static CALLS: Mutex<Vec<usize>> = Mutex::new(Vec::new());
    extern "C" fn note(_: Handle, number: Handle) {
        CALLS.lock().unwrap().push(number as usize);
    }
    let (rig, mut host) = (Rig::open(), vec![1u32; SLOW_RANGE]);
    unsafe {
        let buffer =
            new!(clCreateBuffer(rig.context, CL_MEM_USE_HOST_PTR, 4 * SLOW_RANGE, output(&mut host[..]))).unwrap();
        let (kernel, gate) = (rig.kernel(SLOW, &[buffer]), rig.user_event());
        ok!(clSetContextDestructorCallback(rig.context, Some(note), 30 as _));
        ok!(clSetMemObjectDestructorCallback(buffer, Some(note), 10 as _));
        ok!(clSetMemObjectDestructorCallback(buffer, Some(note), 20 as _));
        ok!(clEnqueueNDRangeKernel(rig.queue, kernel, 1, null(), &SLOW_RANGE, null(), 1, &gate, null_mut()));
        ok!(clReleaseMemObject(buffer));
        ok!(clReleaseKernel(kernel));
        ok!(clReleaseCommandQueue(rig.queue));
        ok!(clReleaseContext(rig.context));
        assert!(CALLS.lock().unwrap().is_empty());
        ok!(clSetUserEventStatus(gate, CL_COMPLETE));
        ok!(clReleaseEvent(gate));
    }
    eventually(|| CALLS.lock().unwrap().len() == 3);
    assert!(*CALLS.lock().unwrap() == [20, 10, 30] && host == after_slow(1, 1));
}
