//! OpenCL, through the system's loader.

mod arithmetic;
mod bad_kernels;
mod buffers;
mod command;
mod errors;
mod events;
mod images;
mod kernels;
mod loops;
mod pointers;
mod process;
mod programs;
mod random_calls;
mod sampling;

const BUMP: &str = "kernel void k(global uint *x) { x[get_global_id(0)] += 1; }";

/// Long enough, over `SLOW_RANGE`, to be still running when the next call is made.
const SLOW: &str = "kernel void k(global uint *x) {
    uint v = x[get_global_id(0)];
    for (int i = 0; i < 64; i++) v = v * 5 + 1;
    x[get_global_id(0)] = v;
}";
const SLOW_RANGE: usize = 1 << 17;

fn after_slow(value: u32, launches: usize) -> Vec<u32> {
    vec![(0..64 * launches).fold(value, |v, _| v.wrapping_mul(5).wrapping_add(1)); SLOW_RANGE]
}
