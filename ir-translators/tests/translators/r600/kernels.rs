//! What piglit's kernels leave out: many work-items at once, bad addresses and images.

use tepui_simulator::shader::TargetView;
use tepui_translators::r600::{self, Chip, CompiledKernel, SamplerSource};

use super::dispatch::{Dispatch, kernels};

fn compile(source: &str, chip: Chip) -> Result<CompiledKernel, String> {
    r600::compile_kernel(kernels(source.as_bytes(), "")?.remove(0).shader, chip).map_err(|error| error.to_string())
}

fn on_each_chip(source: &str, check: impl Fn(&CompiledKernel)) {
    [Chip::Cedar, Chip::Barts, Chip::Cayman].into_iter().for_each(|chip| check(&compile(source, chip).unwrap()));
}

#[test]
fn a_reduction_waits_at_its_barriers() {
    let source = "kernel void sum(global const int *in, global int *out, local int *part) {
        size_t id = get_local_id(0);
        part[id] = in[get_global_id(0)];
        for (size_t half_ = get_local_size(0) / 2; half_ > 0; half_ /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (id < half_) part[id] += part[id + half_];
        }
        if (id == 0) out[get_group_id(0)] = part[0];
    }";
    let input: Vec<u32> = (0..768).map(|index| index * index).collect();
    on_each_chip(source, |kernel| {
        let mut dispatch = Dispatch::new(kernel, [3, 1, 1], [256, 1, 1]);
        dispatch.bind(bytemuck::cast_slice(&input));
        let out = dispatch.bind(&[0; 12]);
        dispatch.bind_local(1024);
        dispatch.run().unwrap();
        assert_eq!(dispatch.words(out), input.chunks(256).map(|part| part.iter().sum()).collect::<Vec<u32>>());
    });
}

#[test]
fn each_work_item_gets_its_own_old_value_and_writes_its_own_byte() {
    let source = "kernel void queue(global uint *counter, global uchar *order) {
        order[atomic_inc(counter + 1)] = get_global_id(0) + 10 * get_global_id(1) + 100 * get_global_id(2);
    }";
    on_each_chip(source, |kernel| {
        let mut dispatch = Dispatch::new(kernel, [2, 2, 1], [5, 5, 2]);
        let (counter, order) = (dispatch.bind(&[0; 8]), dispatch.bind(&[0xff; 200]));
        dispatch.run().unwrap();
        assert_eq!(dispatch.words(counter), [0, 200]);
        dispatch.tables.memory[order.clone()].sort_unstable();
        assert_eq!(dispatch.tables.memory[order], (0..200).collect::<Vec<u8>>());
    });
}

#[test]
fn a_fence_waits_for_the_stores_before_it() {
    let source = "kernel void publish(global int *data, global int *ready) {
        data[0] = 7;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_inc(ready);
    }";
    on_each_chip(source, |kernel| {
        let listing = kernel.binary.listing();
        let (before, after) = listing.split_once("WAIT_ACK").expect(&listing);
        assert!(
            before.contains("STORE") && !before.contains("MEM_RAT ADD") && after.contains("MEM_RAT ADD"),
            "{listing}"
        );
        let mut dispatch = Dispatch::new(kernel, [1; 3], [3, 1, 1]);
        let (data, ready) = (dispatch.bind(&[0; 4]), dispatch.bind(&[0; 4]));
        dispatch.run().unwrap();
        assert_eq!([dispatch.words(data), dispatch.words(ready)], [[7], [3]]);
    });
}

#[test]
fn values_move_at_any_alignment() {
    let source = "typedef struct __attribute__((packed)) { uchar tag; ulong wide; ushort narrow; } record;
    kernel void bump(global record *records) {
        global record *own = records + get_global_id(0);
        own->wide += own->narrow;
        own->narrow = own->tag;
    }";
    let before: Vec<u8> = (0..77u8).map(|index| index.wrapping_mul(37)).collect();
    let bumped = |record: &[u8]| {
        let narrow = u16::from_le_bytes([record[9], record[10]]);
        let wide = u64::from_le_bytes(record[1..9].try_into().unwrap()).wrapping_add(narrow.into());
        [&record[..1], &wide.to_le_bytes(), &[record[0], 0]].concat()
    };
    on_each_chip(source, |kernel| {
        let mut dispatch = Dispatch::new(kernel, [1; 3], [7, 1, 1]);
        let records = dispatch.bind(&before);
        dispatch.run().unwrap();
        assert_eq!(dispatch.tables.memory[records], before.chunks(11).flat_map(bumped).collect::<Vec<_>>());
    });
}

#[test]
fn an_access_outside_its_buffer_is_dropped_and_reported() {
    on_each_chip("kernel void fill(global int *out, global int *other) { out[get_global_id(0)] = 7; }", |kernel| {
        for (items, is_reported) in [(64, false), (100, true)] {
            let mut dispatch = Dispatch::new(kernel, [1; 3], [items, 1, 1]);
            let (out, other) = (dispatch.bind(&[0; 256]), dispatch.bind(&[0; 256]));
            dispatch.run().unwrap();
            assert_eq!([dispatch.words(out), dispatch.words(other)], [[7; 64], [0; 64]]);
            assert_eq!(dispatch.fault_report()[1] & 1 == 1, is_reported);
        }
    });
}

#[test]
fn images_are_read_with_the_samplers_flags_and_written_inside_their_edges() {
    let source = "kernel void copy(read_only image2d_array_t in, write_only image2d_t out, sampler_t how) {
        int x = get_global_id(0);
        float4 color = read_imagef(in, how, (float4)(x, get_image_width(in), x * 0.75f, 0));
        write_imagef(out, (int2)(x, 1), color);
    }";
    on_each_chip(source, |kernel| {
        assert_eq!(kernel.samplers, [SamplerSource::Argument { offset: 0 }]);
        assert_eq!((&kernel.bindings.textures[..], &kernel.written_images[..]), (&[0][..], &[1][..]));
        for normalized in [0, 1] {
            let mut dispatch = Dispatch::new(kernel, [1; 3], [4, 1, 1]);
            (dispatch.values, dispatch.images) =
                (vec![normalized, 0, 0, 0], vec![([9, 9, 9, 0, 0], true), ([3, 2, 1, 0, 0], false)]);
            let bytes = dispatch.tables.allocate(&[0; 96]);
            let target = TargetView {
                bytes: bytes.clone(),
                format: tepui_pipe::Format::Rgba32Float,
                size: vec![3, 2, 1],
                returns: 0..0,
            };
            dispatch.tables.rats.insert(1, target);
            dispatch.tables.sampler = Some(Box::new(|fetch| {
                let ([x, y, z, _], [across, _, layers, _]) = (fetch.coordinates, fetch.instruction.normalized);
                Ok([x.get()?, y.get()?, z.get()?, (f32::from(across) + 2.0 * f32::from(layers)).to_bits()])
            }));
            dispatch.run().unwrap();
            let row = [0.0, 1.0, 2.0].map(|x: f32| [x, 9.0, x, normalized.into()].map(f32::to_bits));
            assert_eq!(dispatch.words(bytes), [[[0; 4]; 3], row].as_flattened().as_flattened());
        }
    });
}

#[test]
fn the_early_chips_refuse_kernels_by_name() {
    assert_eq!(compile("kernel void nothing() {}", Chip::Rv770).unwrap_err(), "rv770 has no compute kernels");
}
