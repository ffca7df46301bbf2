//! The demo's OpenCL program, which counts primes.

use std::ptr::{null, null_mut};
use std::time::Instant;

use anyhow::{Result, ensure};
use opencl_sys::*;

use crate::opencl::{OpenCl, call};

const SOURCE: &str = include_str!("primes.cl");
const NUMBERS: usize = 1 << 18;

/// Checks the kernel's count against a sieve's, and says how it went.
pub fn run(cl: &OpenCl) -> Result<String> {
    let start = Instant::now();
    let count = count_on_device(cl)?;
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    let expected = count_by_sieve();
    ensure!(count as usize == expected, "the kernel counted {count} primes, but there are {expected}");
    Ok(format!(
        "{milliseconds:.1} ms to build and run an OpenCL kernel: {count} primes below {NUMBERS}, which is right"
    ))
}

fn count_on_device(&OpenCl { table, device }: &OpenCl) -> Result<u32> {
    let mut count = 0u32;
    let (host, size) = ((&raw mut count).cast(), size_of::<u32>());
    // SAFETY: each pointer leads to as much as the count or size beside it says.
    unsafe {
        let context = call!(table, new clCreateContext(null(), 1, &device, None, null_mut()))?;
        let queue = call!(table, new clCreateCommandQueueWithProperties(context, device, null()))?;
        let program =
            call!(table, new clCreateProgramWithSource(context, 1, &mut SOURCE.as_ptr().cast(), &SOURCE.len()))?;
        call!(table, clBuildProgram(program, 0, null(), null(), None, null_mut()))?;
        let kernel = call!(table, new clCreateKernel(program, c"count_primes".as_ptr()))?;
        let total = call!(table, new clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, host))?;
        call!(table, clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const total).cast()))?;
        call!(table, clEnqueueNDRangeKernel(queue, kernel, 1, null(), &NUMBERS, null(), 0, null(), null_mut()))?;
        call!(table, clEnqueueReadBuffer(queue, total, CL_BLOCKING, 0, size, host, 0, null(), null_mut()))?;
        call!(table, clReleaseMemObject(total))?;
        call!(table, clReleaseKernel(kernel))?;
        call!(table, clReleaseProgram(program))?;
        call!(table, clReleaseCommandQueue(queue))?;
        call!(table, clReleaseContext(context))?;
    }
    Ok(count)
}

fn count_by_sieve() -> usize {
    let mut is_prime = vec![true; NUMBERS];
    for factor in 2..=NUMBERS.isqrt() {
        (factor * factor..NUMBERS).step_by(factor).for_each(|multiple| is_prime[multiple] = false);
    }
    is_prime[2..].iter().filter(|&&is_prime| is_prime).count()
}
