//! Arithmetic that the CPU driver rearranges gives what it would give as written.

use fastrand::Rng;
use tepui_tests::child;
use tepui_tests::opencl::*;

/// Not a whole number of vectors, so that the masked code runs too.
const ITEMS: usize = 16 * 9 + 5;

fn on_every_variant(test: impl Fn(&Rig) + Copy) {
    child::variants().iter().for_each(|setting| child::isolated(setting, || test(&Rig::open())));
}

/// Runs `body`, which makes `r` from `x` and `y`, on random bytes. `T` is their type, and `s` is a scalar from memory.
fn run(rig: &Rig, scalar: &str, width: usize, size: usize, body: &str) -> Vec<u8> {
    let source = format!(
        "typedef {scalar}{width} T; typedef {scalar} S;
        #define PASTE(a, b) a##b
        #define CONVERT(to) PASTE(convert_##to, {width})
        #define BACK convert_{scalar}{width}
        kernel void k(global const T *xs, global T *ys) {{
            size_t i = get_global_id(0);
            T x = xs[i], y = ys[i], r;
            S s = ((global const S *)xs)[i];
            {body};
            ys[i] = r;
        }}"
    );
    let mut rng = Rng::with_seed(1);
    // Few values, so that some are equal, and none makes a NaN.
    let bytes = [0, 1, 2, 0x3f, 0x40, 0x41, 0x7e, 0x80, 0xc0, if scalar == "float" { 0xbf } else { 0xff }];
    let mut input = || (0..ITEMS * width * size).map(|_| bytes[rng.usize(..bytes.len())]).collect::<Vec<u8>>();
    let buffers = [rig.buffer(&input()), rig.buffer(&input())];
    rig.launch(rig.kernel(&source, &buffers), &[ITEMS], &[]).unwrap();
    rig.read(buffers[1])
}

/// The reference passes each component through an array at places that the compiler cannot foresee.
fn check(rig: &Rig, scalar: &str, width: usize, size: usize, expression: &str) {
    let apart = format!(
        "union {{ T whole; S parts[{width}]; }} a = {{ {expression} }}, b;
        for (uint c = 0; c < {width}; c++) b.parts[(c + i) % {width}] = a.parts[(c + i) % {width}];
        r = b.whole"
    );
    let [got, wanted] = [format!("r = {expression}"), apart].map(|body| run(rig, scalar, width, size, &body));
    assert!(got == wanted, "{expression} of {scalar}{width}");
}

#[test]
fn bytes_and_shorts_are_computed_in_whole_words() {
    const EXPRESSIONS: &[&str] = &[
        "add_sat(x, y >> (S)1) ^ sub_sat(y, x << (S)3)",
        "hadd(x, y) - rhadd(~x, -y) + x * y + mul_hi(x, y) * (S)(sizeof(S) - 1)",
        "clamp(x, min(y, s), max(y, (S)70)) | BACK(abs_diff(x, y)) & BACK(abs(y))",
        "BACK(x < y) & (S)1 | BACK(x >= s) & (S)2 | BACK(x == y) & (S)4 | BACK(x != (S)2) & (S)8",
        "s > 9 ? select(x, y, x > y) : (T)(x.odd, y.even) + x",
        "BACK(CONVERT(short)(x + y) * (short)77 + CONVERT(short)(y) * (short)3 >> (short)5)",
        "x / (y | (S)1) + y % (S)7",
    ];
    on_every_variant(|rig| {
        for (scalar, width, size) in [("uchar", 16, 1), ("char", 4, 1), ("ushort", 4, 2), ("short", 8, 2)] {
            EXPRESSIONS.iter().for_each(|expression| check(rig, scalar, width, size, expression));
        }
    });
}

#[test]
fn records_are_computed_as_they_lie_in_memory() {
    const EXPRESSIONS: &[&str] = &[
        "max(x, y) + (S)3",
        "(T)(x.hi, x.lo) - (T)(y.odd, y.even)",
        "x < y ? x - s : y + x.s1",
        "x + xs[0] + (T)(((T)1).lo, ((T)2).hi)",
        "(T)(x.lo, y.hi) + (T)(xs[i / 2].lo, y.lo)",
    ];
    on_every_variant(|rig| {
        for (scalar, width) in [("float", 2), ("float", 4), ("int", 8), ("float", 16)] {
            EXPRESSIONS.iter().for_each(|expression| check(rig, scalar, width, 4, expression));
        }
    });
}

#[test]
fn iterated_reciprocal_roots_are_within_an_ulp() {
    let special = [0.0, -0.0, -1.0, 1.0, 4.0, 0.25, 1e-45, f32::MIN_POSITIVE, f32::MAX, f32::INFINITY, f32::NAN];
    let input: Vec<f32> = special.into_iter().chain((0..0x7f80_0000).step_by(20_011).map(f32::from_bits)).collect();
    on_every_variant(|rig| {
        let buffer = rig.buffer(&input);
        let source = "kernel void k(global float *x) { x += get_global_id(0); *x = rsqrt(*x); }";
        rig.launch(rig.kernel(source, &[buffer]), &[input.len()], &[]).unwrap();
        for (&x, got) in input.iter().zip(rig.read::<f32>(buffer)) {
            let (wanted, got) = (f64::from(x).sqrt().recip(), f64::from(got));
            let is_exact = f64::from(wanted as f32) == wanted;
            // A denormal takes the divider, and has only OpenCL's bound.
            let ulps = if x.is_normal() { 1.0 } else { 2.0 };
            let bound = if is_exact { 0.0 } else { ulps * (wanted.log2().floor() - 23.0).exp2() };
            assert!(got == wanted || (got - wanted).abs() <= bound || got.is_nan() && wanted.is_nan(), "{x}: {got}");
        }
    });
}
