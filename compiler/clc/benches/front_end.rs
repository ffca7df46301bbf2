//! The time from text to IR, for a small kernel alone and behind a large header that it hardly uses.

use std::hint::black_box;
use std::time::Instant;

use tepui_clc::{Options, Target, compile, link};

const KERNEL: &str = "
kernel void attract(global const float4 *bodies, global float4 *forces, local float4 *tile, int count) {
    size_t me = get_global_id(0), size = get_local_size(0);
    float4 own = bodies[me];
    float3 sum = 0;
    for (int start = 0; start < count; start += size) {
        tile[get_local_id(0)] = bodies[start + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < size; i++) {
            float3 offset = tile[i].xyz - own.xyz;
            float inverse = rsqrt(dot(offset, offset) + FLT_EPSILON);
            sum += offset * tile[i].w * inverse * inverse * inverse;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    forces[me] = (float4)(sum * own.w, 0);
}";

fn header() -> String {
    let steps: String = (0..16).map(|at| format!("    MIX(state[{at}], state[{}], {at}u);\n", (at + 5) % 16)).collect();
    let functions: String = (0..2000).map(|at| format!("static void round{at}(uint *state) {{\n{steps}}}\n")).collect();
    format!("#define MIX(a, b, k) a = rotate(a ^ b, k) + b\n{functions}")
}

fn main() {
    let target = Target { address_bits: 64, features: Vec::new() };
    for (source, runs) in [(KERNEL.to_owned(), 2001), (header() + KERNEL, 21)] {
        let time = |_| {
            let start = Instant::now();
            let unit = compile(source.as_bytes(), &Options::default(), &target, &mut |_| None).unwrap();
            black_box(link(&[&unit]).unwrap());
            start.elapsed()
        };
        let mut times: Vec<_> = (0..runs).map(time).collect();
        times.sort();
        println!("{} bytes: median {:?}", source.len(), times[runs / 2]);
    }
}
