//! Queues, events and callbacks.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use tepui_tests::opencl::*;

use super::*;

const OUT_OF_ORDER: u64 = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

fn set(event: Handle, status: cl_int) {
    unsafe { ok!(clSetUserEventStatus(event, status)) }
}

fn wait(event: Handle) -> cl_int {
    unsafe { cl!(clWaitForEvents(1, &event)) }
}

#[test]
fn an_in_order_queue_stands_behind_a_user_event_and_keeps_its_arguments() {
    let rig = Rig::open();
    let (buffer, gate) = (rig.buffer(&[1u32]), rig.user_event());
    let kernel = rig.kernel("kernel void k(global uint *x, uint n) { *x = *x * 3 + n; }", &[buffer]);
    unsafe { enqueue!(clEnqueueMarkerWithWaitList(rig.queue), gate) }.unwrap();
    let launch = |turn: u32| {
        set_argument(kernel, 1, turn);
        rig.launch(kernel, &[1], &[]).unwrap()
    };
    let events: Vec<_> = (0..20_000).map(launch).collect();
    assert!(status(gate) == CL_SUBMITTED && status(events[0]) > CL_RUNNING);
    set(gate, CL_COMPLETE);
    assert_eq!(rig.read::<u32>(buffer), [(0..20_000).fold(1u32, |x, turn| x.wrapping_mul(3).wrapping_add(turn))]);
    assert!(events.into_iter().all(|event| status(event) == CL_COMPLETE));
}

#[test]
fn an_out_of_order_queue_passes_what_waits_until_a_barrier() {
    let rig = Rig::open().with_queue(OUT_OF_ORDER);
    let (buffer, gate, queue) = (rig.buffer(&[0u32; 3]), rig.user_event(), rig.queue);
    unsafe {
        let held = enqueue!(clEnqueueFillBuffer(queue, buffer, input(&1u32), 4, 0, 4), gate).unwrap();
        let marker = enqueue!(clEnqueueMarkerWithWaitList(queue)).unwrap();
        let free = enqueue!(clEnqueueFillBuffer(queue, buffer, input(&2u32), 4, 4, 4)).unwrap();
        assert_eq!((wait(free), rig.read::<u32>(buffer)), (0, vec![0, 2, 0]));
        ok!(clEnqueueBarrier(queue));
        let last = enqueue!(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 8, 4)).unwrap();
        ok!(clFlush(queue));
        assert!([held, marker, last].into_iter().all(|event| status(event) > CL_RUNNING));
        set(gate, CL_COMPLETE);
        rig.finish();
        assert_eq!((status(marker), rig.read::<u32>(buffer)), (CL_COMPLETE, vec![1, 2, 1]));
    }
}

#[test]
fn a_failure_ends_all_that_waits_for_it() {
    let rig = Rig::open();
    let (buffer, gate, other) = (rig.buffer(&[0u32]), rig.user_event(), rig.with_queue(0));
    let kernel = rig.kernel(BUMP, &[buffer]);
    unsafe {
        let first = enqueue!(clEnqueueTask(rig.queue, kernel), gate).unwrap();
        let second = enqueue!(clEnqueueTask(rig.queue, kernel), first).unwrap();
        let third = enqueue!(clEnqueueFillBuffer(other.queue, buffer, input(&7u32), 4, 0, 4), second).unwrap();
        set(gate, -1000);
        assert_eq!(wait(third), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        assert!(status(gate) == -1000 && [first, second, third].into_iter().all(|event| status(event) < 0));
        let read = enqueue!(clEnqueueReadBuffer(rig.queue, buffer, 1, 0, 4, output(&mut 0u32)), first);
        assert_eq!(read, Err(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST));
        assert_eq!(cl!(clSetUserEventStatus(gate, CL_COMPLETE)), CL_INVALID_OPERATION);

        let abandoned = rig.user_event();
        let orphan = enqueue!(clEnqueueTask(rig.queue, kernel), abandoned).unwrap();
        ok!(clReleaseEvent(abandoned));
        assert_eq!(wait(orphan), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    }
    assert_eq!(rig.read::<u32>(buffer), [0]);
}

#[test]
fn flushed_commands_finish_with_no_further_call() {
    let rig = Rig::open();
    let (buffer, other, result) = (rig.buffer(&vec![1u32; SLOW_RANGE]), rig.with_queue(0), AtomicU32::new(0));
    let kernel = rig.kernel(SLOW, &[buffer]);
    let first = rig.launch(kernel, &[SLOW_RANGE], &[]).unwrap();
    unsafe {
        enqueue!(clEnqueueNDRangeKernel(other.queue, kernel, 1, null(), &SLOW_RANGE, null()), first).unwrap();
        enqueue!(clEnqueueReadBuffer(other.queue, buffer, 0, 4 * SLOW_RANGE - 4, 4, result.as_ptr().cast())).unwrap();
        ok!(clFlush(rig.queue));
        ok!(clFlush(other.queue));
    }
    eventually(|| result.load(Ordering::Acquire) == after_slow(1, 2)[0]);
    other.finish();
}

#[test]
fn polling_sees_progress() {
    let rig = Rig::open();
    let (buffer, copy) = (rig.buffer(&vec![1u32; SLOW_RANGE]), rig.buffer(&vec![0u32; SLOW_RANGE]));
    rig.launch(rig.kernel(SLOW, &[buffer]), &[SLOW_RANGE], &[]).unwrap();
    unsafe { enqueue!(clEnqueueCopyBuffer(rig.queue, buffer, copy, 0, 0, 4 * SLOW_RANGE)) }.unwrap();
    let last = rig.launch(rig.kernel(SLOW, &[copy]), &[SLOW_RANGE], &[]).unwrap();
    eventually(|| status(last) == CL_COMPLETE);
    assert!(rig.read::<u32>(copy) == after_slow(1, 2));
}

#[test]
fn callbacks_come_once_for_each_status() {
    static CALLS: Mutex<Vec<(usize, cl_int)>> = Mutex::new(Vec::new());
    extern "C" fn note(_: Handle, status: cl_int, tag: Handle) {
        CALLS.lock().unwrap().push((tag as usize, status));
    }
    let rig = Rig::open();
    let (kernel, gate, failing) = (rig.kernel(BUMP, &[rig.buffer(&[0u32])]), rig.user_event(), rig.user_event());
    unsafe {
        let event = enqueue!(clEnqueueTask(rig.queue, kernel), gate).unwrap();
        for status in [CL_COMPLETE, CL_SUBMITTED, CL_RUNNING] {
            ok!(clSetEventCallback(event, status, Some(note), 10 as _));
        }
        ok!(clSetEventCallback(failing, CL_COMPLETE, Some(note), 20 as _));
        set(gate, CL_COMPLETE);
        eventually(|| CALLS.lock().unwrap().len() == 3);
        set(failing, -7);
        eventually(|| CALLS.lock().unwrap().len() == 4);
        ok!(clSetEventCallback(event, CL_COMPLETE, Some(note), 30 as _));
    }
    eventually(|| CALLS.lock().unwrap().len() == 5);
    assert_eq!(*CALLS.lock().unwrap(), [(10, CL_SUBMITTED), (10, CL_RUNNING), (10, CL_COMPLETE), (20, -7), (30, 0)]);
}

#[test]
fn a_callback_may_enqueue_and_wait() {
    struct Chain(Rig, Handle, Handle);
    extern "C" fn go_on(event: Handle, _: cl_int, chain: Handle) {
        let &Chain(rig, kernel, done) = unsafe { &*chain.cast() };
        unsafe { ok!(clReleaseEvent(event)) };
        rig.launch(kernel, &[SLOW_RANGE], &[]).unwrap();
        rig.finish();
        set(done, CL_COMPLETE);
    }
    let rig = Rig::open();
    let buffer = rig.buffer(&vec![1u32; SLOW_RANGE]);
    let mut chain = Chain(rig, rig.kernel(SLOW, &[buffer]), rig.user_event());
    let (first, done) = (rig.launch(chain.1, &[SLOW_RANGE], &[]).unwrap(), chain.2);
    unsafe { ok!(clSetEventCallback(first, CL_COMPLETE, Some(go_on), output(&mut chain))) };
    assert!(wait(done) == 0 && rig.read::<u32>(buffer) == after_slow(1, 2));
}

#[test]
fn profiles_are_in_order_and_on_the_devices_clock() {
    let plain = Rig::open();
    let (rig, buffer) = (plain.with_queue(CL_QUEUE_PROFILING_ENABLE), plain.buffer(&vec![1u32; SLOW_RANGE]));
    let kernel = rig.kernel(SLOW, &[buffer]);
    let time = |event, name| unsafe { query!(clGetEventProfilingInfo(event, name)) }.map(|time| time.value::<u64>());
    let now = || {
        let mut now = 0;
        unsafe { ok!(clGetDeviceAndHostTimer(rig.device, &mut now, &mut 0)) };
        now
    };
    let before = now();
    let launch = rig.launch(kernel, &[SLOW_RANGE], &[]).unwrap();
    let fill = unsafe { enqueue!(clEnqueueFillBuffer(rig.queue, buffer, input(&0u32), 4, 0, 4)) }.unwrap();
    rig.finish();
    let names = CL_PROFILING_COMMAND_QUEUED..=CL_PROFILING_COMMAND_COMPLETE;
    let [first, second] =
        [launch, fill].map(|event| names.clone().map(|name| time(event, name).unwrap()).collect::<Vec<_>>());
    assert!(first[2] < first[3] && second.is_sorted(), "{first:?} {second:?}");
    assert!([&[before], &first[..], &second[2..], &[now()]].concat().is_sorted(), "{first:?} {second:?}");

    let unprofiled = plain.launch(kernel, &[1], &[]).unwrap();
    plain.finish();
    let unfinished = unsafe { enqueue!(clEnqueueMarkerWithWaitList(rig.queue), rig.user_event()) }.unwrap();
    for event in [unprofiled, unfinished] {
        assert_eq!(time(event, CL_PROFILING_COMMAND_END), Err(CL_PROFILING_INFO_NOT_AVAILABLE));
    }
}

/// Each step reads the last one's result, from any queue, so any slip in the order shows.
#[test]
fn threads_keep_their_chains_in_order_across_shared_queues() {
    const RANGE: usize = 1 << 13;
    let rig = Rig::open();
    let queues = [rig, rig.with_queue(OUT_OF_ORDER), rig.with_queue(CL_QUEUE_PROFILING_ENABLE)];
    let chain = |seed| unsafe {
        let (mut random, buffers) =
            (fastrand::Rng::with_seed(seed), [(); 2].map(|()| queues[0].buffer(&[0u32; RANGE])));
        let kernel = queues[0].kernel(
            "kernel void k(global uint *x, uint n) { x[get_global_id(0)] = x[get_global_id(0)] * 3 + n; }",
            &[],
        );
        let (mut last, mut expected, mut current) = (queues[0].user_event(), 0u32, 0);
        set(last, CL_COMPLETE);
        for turn in 0..600u32 {
            let queue = queues[random.usize(..3)].queue;
            last = match random.u8(..8) {
                0 => {
                    current ^= 1;
                    enqueue!(clEnqueueCopyBuffer(queue, buffers[current ^ 1], buffers[current], 0, 0, 4 * RANGE), last)
                }
                1 => {
                    let gate = queues[0].user_event();
                    let marker = enqueue!(clEnqueueBarrierWithWaitList(queue), last, gate);
                    set(gate, CL_COMPLETE);
                    marker
                }
                2 => {
                    let mut seen = 0u32;
                    let read = enqueue!(
                        clEnqueueReadBuffer(
                            queue,
                            buffers[current],
                            1,
                            4 * random.usize(..RANGE),
                            4,
                            output(&mut seen)
                        ),
                        last
                    );
                    assert_eq!(seen, expected, "seed {seed}, turn {turn}");
                    read
                }
                _ => {
                    expected = expected.wrapping_mul(3).wrapping_add(turn);
                    set_argument(kernel, 0, buffers[current]);
                    set_argument(kernel, 1, turn);
                    enqueue!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &RANGE, null()), last)
                }
            }
            .unwrap();
        }
        assert!(wait(last) == 0 && queues[0].read::<u32>(buffers[current]) == [expected; RANGE]);
    };
    std::thread::scope(|scope| (0..4).for_each(|seed| drop(scope.spawn(move || chain(seed)))));
}
