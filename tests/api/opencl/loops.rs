//! Kernels with few work-items and long loops, which run one work-item at a time.

use std::cell::Cell;

use tepui_tests::child;
use tepui_tests::opencl::*;

const LENGTH: usize = 400;

type Words<'a> = &'a [Cell<u32>];
type Trip = fn(Words<'_>, Words<'_>, usize, usize);

fn words(seed: u64) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..LENGTH).map(|_| rng.u32(..)).collect()
}

fn cells(words: &mut [u32]) -> Words<'_> {
    Cell::from_mut(words).as_slice_of_cells()
}

/// What one trip does with `k` and a distance `d`. Outside a buffer, a read gives zero and a write does nothing.
const TRIPS: [(&str, Trip); 9] = [
    ("a[k] = a[k] * 3 + k;", |a, _, k, _| a[k].set(a[k].get().wrapping_mul(3).wrapping_add(k as u32))),
    ("a[k + d] = a[k] ^ b[k];", |a, b, k, d| a[k + d].set(a[k].get() ^ b[k].get())),
    ("a[k] = b[k + d] >> 1;", |a, b, k, d| a[k].set(b[k + d].get() >> 1)),
    ("a[k + d] = b[k] >> 1;", |a, b, k, d| a[k + d].set(b[k].get() >> 1)),
    ("a[3 * k] ^= a[3 * k + d];", |a, _, k, d| a[3 * k].set(a[3 * k].get() ^ a[3 * k + d].get())),
    ("a[200 - k] ^= a[200 - k + d] >> 1;", |a, _, k, d| a[200 - k].set(a[200 - k].get() ^ a[200 - k + d].get() >> 1)),
    ("if (b[k] & 1) a[k] = b[b[k] >> 24];", |a, b, k, _| {
        if b[k].get() & 1 == 1 {
            a[k].set(b[b[k].get() as usize >> 24].get());
        }
    }),
    ("((global uchar *) a)[4 * k + 1] = b[d];", |a, b, k, d| a[k].set(a[k].get() & !0xff00 | (b[d].get() & 255) << 8)),
    ("a[k + 350] = ~b[k + 360];", |a, b, k, _| {
        if let Some(word) = a.get(k + 350) {
            word.set(!b.get(k + 360).map_or(0, Cell::get));
        }
    }),
];

#[test]
fn trips_see_what_earlier_ones_wrote() {
    let rig = Rig::open();
    let heads = ["int k = 3; k < n; k++", "size_t k = 3; k != n; ++k", "uint k = 3; k < 300 && k < n; k += 1"];
    for ((body, trip), head) in TRIPS.into_iter().flat_map(|trip| heads.map(|head| (trip, head))) {
        let source = format!("kernel void k(global uint *a, global uint *b, int n, int d) {{ for ({head}) {body} }}");
        let kernel = rig.kernel(&source, &[]);
        let cases = [3, 18, 19, 20, 100].into_iter().flat_map(|end| [0, 1, 2, 3, 15, 16, 17, 49].map(|d| (end, d)));
        for ((end, distance), is_shared) in cases.flat_map(|case| [(case, false), (case, true)]) {
            let (mut first, mut second) = (words(1), words(2));
            let a = rig.buffer(&first);
            set_argument(kernel, 0, a);
            set_argument(kernel, 1, if is_shared { a } else { rig.buffer(&second) });
            set_argument(kernel, 2, end as i32);
            set_argument(kernel, 3, distance as i32);
            rig.launch(kernel, &[1], &[]).unwrap();
            let (x, y) = (cells(&mut first), cells(&mut second));
            (3..end).for_each(|k| trip(x, if is_shared { x } else { y }, k, distance));
            assert!(rig.read::<u32>(a) == first, "{source} to {end}, with {distance}, shared: {is_shared}");
        }
    }
}

#[test]
fn exchanges_are_retried_until_they_succeed() {
    let rig = Rig::open();
    let source = "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
        kernel void k(volatile global uint *x, volatile global ulong *y) {
            uint a; ulong b;
            do a = x[get_global_id(0) % 3]; while (atomic_cmpxchg(x + get_global_id(0) % 3, a, a + 5) != a);
            do b = *y; while (atom_cmpxchg(y, b, b + 0x1c0000001) != b);
        }";
    let (x, y) = (rig.buffer(&[0u32; 3]), rig.buffer(&[0u64]));
    let kernel = rig.kernel(source, &[x, y]);
    // Enough launches that some have one thread to themselves, and some share.
    for _ in 0..600 {
        rig.launch(kernel, &[3000], &[]).unwrap();
    }
    assert_eq!((rig.read::<u32>(x), rig.read::<u64>(y)), (vec![3_000_000; 3], vec![1_800_000 * 0x1_c000_0001]));
}

#[test]
fn a_private_array_of_any_type_can_give_an_index() {
    let errors = child::complaints(&[], || {
        let rig = Rig::open();
        for kind in ["uchar", "int", "long", "float", "double"] {
            let source = format!(
                "kernel void k(global int *x) {{
                {kind} places[100];
                for (int i = 0; i < x[0]; i++) places[i] = x[0] - i;
                for (int i = 0; i < x[0]; i++) atomic_add(x + (int) places[i], i);
            }}"
            );
            let x = rig.buffer(&[4, 0, 0, 0, 0]);
            rig.launch(rig.kernel(&source, &[x]), &[1], &[]).unwrap();
            assert_eq!(rig.read::<i32>(x), [4, 3, 2, 1, 0], "{kind}");
        }
    });
    assert!(!errors.contains("interpreter"), "{errors}");
}

#[test]
fn a_loop_sees_its_own_end_change() {
    let rig = Rig::open();
    let source = "kernel void k(global int *end, global int *same) {
        int sum = 0, trips = 0;
        for (int j = 0; j < end[1]; j++) sum += j;
        for (; trips < end[0]; trips++) same[0] = 5;
        end[2] = sum;
        end[3] = trips;
    }";
    let x = rig.buffer(&[100, 10, 0, 0]);
    rig.launch(rig.kernel(source, &[x, x]), &[1], &[]).unwrap();
    assert_eq!(rig.read::<i32>(x), [5, 10, 45, 5]);
}
