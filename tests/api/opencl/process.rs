//! Being a good guest: threads, forking and exiting.

use std::fs;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use tepui_tests::child::{self, in_forked_child};
use tepui_tests::opencl::*;

use super::*;

const THREADS: &[(&str, &str)] = &[("TEPUI_THREADS", "3")];

/// The blocked signals of each of Tepui's threads.
fn own_threads() -> Vec<u64> {
    let tasks = fs::read_dir("/proc/self/task")
        .unwrap()
        .map(|task| fs::read_to_string(task.unwrap().path().join("status")).unwrap());
    let mask = |status: String| {
        u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigBlk:\t")).unwrap(), 16).unwrap()
    };
    tasks.filter(|status| status.starts_with("Name:\ttepui\n")).map(mask).collect()
}

/// Runs a kernel that needs both helper threads: it waits for a user event, and has a callback.
fn run_unattended(rig: &Rig, kernel: Handle) {
    extern "C" fn note(_: Handle, _: cl_int, calls: Handle) {
        unsafe { AtomicU32::from_ptr(calls.cast()) }.fetch_add(1, Ordering::Release);
    }
    let (gate, calls) = (rig.user_event(), AtomicU32::new(0));
    unsafe {
        let event = enqueue!(clEnqueueNDRangeKernel(rig.queue, kernel, 1, null(), &SLOW_RANGE, null()), gate).unwrap();
        ok!(clSetEventCallback(event, CL_COMPLETE, Some(note), calls.as_ptr().cast()));
        ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    }
    eventually(|| calls.load(Ordering::Acquire) == 1);
}

#[test]
fn threads_start_only_when_needed_and_take_no_signals() {
    child::isolated(&[("TEPUI_THREADS", "1")], || {
        let count = || fs::read_dir("/proc/self/task").unwrap().count();
        let (before, rig) = (count(), Rig::open());
        let buffer = rig.buffer(&vec![1u32; SLOW_RANGE]);
        let kernel = rig.kernel(SLOW, &[buffer]);
        rig.launch(kernel, &[SLOW_RANGE], &[]).unwrap();
        assert!(rig.read::<u32>(buffer) == after_slow(1, 1) && count() == before);
        run_unattended(&rig, kernel);
        let signals = [libc::SIGINT, libc::SIGTERM, libc::SIGALRM, libc::SIGCHLD];
        let is_deaf = |mask: &u64| signals.iter().all(|signal| mask >> (signal - 1) & 1 == 1);
        assert_eq!((count(), own_threads().into_iter().filter(is_deaf).count()), (before + 2, 2));
    });
}

#[test]
fn a_forked_child_goes_on_with_the_commands_under_way() {
    child::isolated(THREADS, || {
        let rig = Rig::open();
        let (buffer, copy) = (rig.buffer(&vec![1u32; SLOW_RANGE]), rig.buffer(&vec![0u32; SLOW_RANGE]));
        let kernel = rig.kernel(SLOW, &[buffer]);
        run_unattended(&rig, kernel);
        for _ in 0..3 {
            rig.launch(kernel, &[SLOW_RANGE], &[]).unwrap();
            unsafe { enqueue!(clEnqueueCopyBuffer(rig.queue, buffer, copy, 0, 0, 4 * SLOW_RANGE)) }.unwrap();
        }
        unsafe { ok!(clFlush(rig.queue)) };
        in_forked_child(|| {
            run_unattended(&rig, kernel);
            assert!(rig.read::<u32>(copy) == after_slow(1, 4) && rig.read::<u32>(buffer) == after_slow(1, 5));
        });
        assert!(rig.read::<u32>(buffer) == after_slow(1, 4));
    });
}

#[test]
fn a_child_computes_though_forked_while_another_thread_did() {
    static DONE: AtomicBool = AtomicBool::new(false);
    let compute = || {
        let rig = Rig::open();
        let buffer = rig.buffer(&vec![1u32; SLOW_RANGE]);
        run_unattended(&rig, rig.kernel(SLOW, &[buffer]));
        assert!(rig.read::<u32>(buffer) == after_slow(1, 1));
        unsafe { ok!(clReleaseMemObject(buffer)) };
    };
    child::isolated(THREADS, || {
        compute();
        let busy = std::thread::spawn(move || {
            while !DONE.load(Ordering::Relaxed) {
                compute();
            }
        });
        (0..20).for_each(|_| in_forked_child(compute));
        DONE.store(true, Ordering::Relaxed);
        busy.join().unwrap();
    });
}

#[test]
fn a_child_gets_only_the_forking_threads_callbacks() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    extern "C" fn note(_: Handle, _: cl_int, weight: Handle) {
        CALLS.fetch_add(weight as u32, Ordering::Release);
    }
    child::isolated(THREADS, || {
        let gate = Rig::open().user_event() as usize;
        let watch = move |weight: usize| unsafe {
            ok!(clSetEventCallback(gate as Handle, CL_COMPLETE, Some(note), weight as Handle))
        };
        std::thread::spawn(move || watch(10)).join().unwrap();
        watch(1);
        let open = |expected| {
            unsafe { ok!(clSetUserEventStatus(gate as Handle, CL_COMPLETE)) };
            eventually(|| CALLS.load(Ordering::Acquire) % 10 == 1);
            assert_eq!(CALLS.load(Ordering::Acquire), expected);
        };
        in_forked_child(|| open(1));
        open(11);
    });
}

#[test]
fn a_program_exits_while_a_kernel_loops() {
    if child::is_child() {
        let rig = Rig::open();
        let buffer = rig.buffer(&vec![0u32; SLOW_RANGE]);
        let kernel = rig
            .kernel("kernel void k(global volatile uint *x) { while (*x == 0) x[get_global_id(0)] *= 2; }", &[buffer]);
        rig.launch(kernel, &[SLOW_RANGE], &[]).unwrap();
        unsafe {
            enqueue!(clEnqueueFillBuffer(rig.queue, buffer, input(&0), 4, 0, 4)).unwrap();
            ok!(clReleaseCommandQueue(rig.queue));
            libc::exit(42);
        }
    }
    assert_eq!(child::finish(child::again().envs(THREADS.iter().copied())).status.code(), Some(42));
}
