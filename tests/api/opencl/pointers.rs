//! Pointers that the compiler has to work to trace, and layouts of work-items that it has to choose.

use tepui_tests::opencl::*;

/// Runs kernel `k` on buffers with these contents, and returns what the first then holds.
fn run(source: &str, contents: &[&[u32]], range: &[usize], group: &[usize]) -> Vec<u32> {
    let rig = Rig::open();
    let buffers: Vec<_> = contents.iter().map(|words| rig.buffer(words)).collect();
    rig.launch(rig.kernel(source, &buffers), range, group).unwrap();
    rig.read(buffers[0])
}

#[test]
fn a_pointer_follows_the_buffer_that_it_was_given() {
    let source = "kernel void k(global uint *a, global uint *b) {
        size_t i = get_global_id(0);
        global uint *from = i & 1 ? b : a, *to = i & 1 ? a : b, *none = 0;
        for (uint step = b[4]; step > 0; step--) {
            to[i] = from[i] + 1;
            none = from; from = to; to = none;
        }
        a[i] = from[i] + 100 * (from == b) + 1000 * (none == 0);
    }";
    assert_eq!(run(source, &[&[10, 20, 30, 40], &[1, 2, 3, 4, 3]], &[4], &[]), [113, 5, 133, 7]);
    assert_eq!(run(source, &[&[10, 20, 30, 40], &[1, 2, 3, 4, 0]], &[4], &[]), [1010, 1102, 1030, 1104]);
}

#[test]
fn a_pointer_survives_being_aligned_and_being_stored() {
    let source = "kernel void k(global uint *out, global uint *in) {
        global uint *aligned = (global uint *)((size_t)(in + 1) + 15 & ~(size_t)15);
        global uint *table[3] = {aligned, out, in};
        out[0] = *aligned + *table[in[0]];
    }";
    assert_eq!(run(source, &[&[0], &[2, 0, 0, 0, 40]], &[1], &[]), [42]);
}

#[test]
fn packed_members_of_private_memory_need_no_alignment() {
    let source = "typedef struct __attribute__((packed)) { uint word; } loose;
    typedef struct __attribute__((packed, aligned(4))) { uint tag; ulong wide; } tight;
    kernel void k(global uint *x) {
        uint words[8];
        union { ulong all[6]; tight some[4]; } both;
        for (int i = 0; i < 8; i++) words[i] = 0x03020100 + i * 0x04040404;
        for (int i = 0; i < 6; i++) both.all[i] = 0x100000002ul * (i + 1);
        x[0] = ((loose *)((uchar *)words + x[0]))->word;
        x[1] = both.some[x[1]].wide >> 32;
    }";
    assert_eq!(run(source, &[&[1, 0]], &[1], &[]), [0x0403_0201, 4]);
}

#[test]
fn a_read_past_an_argument_gives_zero_and_proves_nothing() {
    let source = "typedef struct { int a[2]; } pair;
    kernel void k(global int *x, pair s, int next) {
        x[0] = s.a[x[0]];
        x[(1 - s.a[1L << 30]) * 400000000] = next;
    }";
    let rig = Rig::open();
    let buffer = rig.buffer(&[2u32]);
    let kernel = rig.kernel(source, &[buffer]);
    set_argument(kernel, 1, [1, 1]);
    set_argument(kernel, 2, 77);
    rig.launch(kernel, &[1], &[]).unwrap();
    assert_eq!(rig.read::<u32>(buffer), [0]);
}

#[test]
fn the_leaders_of_small_groups_can_share_a_lock() {
    let source = "kernel void k(volatile global uint *x) {
        if (get_local_id(0) != 0) return;
        while (atomic_cmpxchg(x, 0, 1));
        x[1]++;
        atomic_xchg(x, 0);
    }";
    for size in [1, 8, 64] {
        assert_eq!(run(source, &[&[0, 0]], &[2000 * size], &[size]), [0, 2000]);
    }
}

#[test]
fn rows_may_be_along_any_axis() {
    let source = "kernel void k(global uint *x) {
        uint row = get_global_id(0), column = get_global_id(1);
        x[row * 35 + column] = 1000 * (row * 35 + column) + 10 * get_local_id(0) + get_local_id(1);
    }";
    let expected: Vec<u32> = (0..18 * 35).map(|at| 1000 * at + 10 * (at / 35 % 3) + at % 35 % 7).collect();
    assert_eq!(run(source, &[&[0; 18 * 35]], &[18, 35], &[3, 7]), expected);
}

#[test]
fn rows_of_uneven_length_are_summed_and_counted() {
    let source = "kernel void k(global uint *sums, global uint *starts, global uint *columns) {
        size_t row = get_global_id(0);
        uint sum = 0;
        for (uint j = starts[row]; j < starts[row + 1]; j++) sum += starts[columns[j]];
        sums[row] = sum;
        atomic_inc(&sums[100]);
    }";
    let starts: Vec<u32> = (0..=100).map(|row| row * row / 30).collect();
    // Some columns do not exist, and nor do the last few entries.
    let columns: Vec<u32> = (0..330).map(|at| at * 7 % 110).collect();
    let element = |array: &[u32], index: u32| array.get(index as usize).copied().unwrap_or(0);
    let sum = |ends: &[u32]| (ends[0]..ends[1]).map(|at| element(&starts, element(&columns, at))).sum();
    let expected: Vec<u32> = starts.windows(2).map(sum).chain([100]).collect();
    assert_eq!(run(source, &[&[0; 101], &starts, &columns], &[100], &[]), expected);
}
