//! What only real memory shows: that accesses stay inside their lanes' bytes, and that atomics are atomic.

use memmap2::MmapMut;
use tepui_ir::Type::{F64, I32, I64};
use tepui_ir::{Access, Alu, Atomic, Builder, Exit, Module, Op, Type};

use crate::machine::{LANE_COUNTS, Machine, lane_index};

/// Pages with one before them and one after that may not be touched.
struct Fenced(MmapMut);

const PAGE: usize = 1 << 16;

impl Fenced {
    fn new() -> Self {
        let mut pages = MmapMut::map_anon(3 * PAGE).unwrap();
        for fence in [0, 2 * PAGE] {
            // SAFETY: the range is part of this mapping, and nothing refers to it.
            assert_eq!(unsafe { libc::mprotect(pages.as_mut_ptr().add(fence).cast(), PAGE, libc::PROT_NONE) }, 0);
        }
        Self(pages)
    }

    fn bytes(&mut self) -> &mut [u8] {
        &mut self.0[PAGE..2 * PAGE]
    }
}

/// The lanes whose bytes are inside the page copy them. `disguise` hides the stride from the translator.
fn copier(access: Access, ty: Type, stride: i32, disguise: bool, masked: bool) -> Module {
    let b = Builder::new();
    let [input, output, first] = [I64, I64, I32].map(|ty| b.param(ty));
    let offset = lane_index(&b) * stride + first;
    let inside = if masked { offset.apply(Alu::ULe, PAGE as u32 - access.size()) } else { b.bool(true) };
    let offset = if disguise { offset ^ 0 } else { offset };
    let copy = || {
        b.store(access, output, offset, &b.load(access, ty, input, offset));
        Default::default()
    };
    b.if_else(inside, copy, Default::default);
    b.finish(&[])
}

#[test]
fn accesses_touch_only_their_lanes_bytes() {
    let (mut input, mut output) = (Fenced::new(), Fenced::new());
    input.bytes().iter_mut().enumerate().for_each(|(at, byte)| *byte = (at % 251 + 1) as u8);
    let shapes =
        [(1, 1, I32), (2, 1, I32), (4, 1, I32), (4, 2, I32), (4, 3, I32), (4, 4, I32), (8, 1, I64), (8, 1, F64)];
    for ((bytes, count, ty), lanes) in shapes.into_iter().flat_map(|shape| LANE_COUNTS.map(|lanes| (shape, lanes))) {
        let access = Access::host(bytes, count);
        let size = access.size() as i32;
        let disguises = [false, true];
        for (stride, disguise) in [size, size + 1, size + 2, size + 3, size + 4, 16, 32, -size]
            .into_iter()
            .flat_map(|stride| disguises.map(|each| (stride, each)))
        {
            // How many lanes hang over the edge.
            for outside in [0, 1, 5, lanes as i32] {
                let reach = stride * (lanes as i32 - 1);
                let firsts = [
                    -reach.min(0) - outside * stride.abs(),
                    PAGE as i32 - size - reach.max(0) + outside * stride.abs(),
                ];
                for (mut machine, first) in firsts.into_iter().flat_map(|first| {
                    let machines = Machine::all(&copier(access, ty, stride, disguise, outside > 0), lanes);
                    machines.into_iter().map(move |machine| (machine, first))
                }) {
                    let mut expected = vec![0; PAGE];
                    for start in (0..lanes as i32).filter_map(|lane| usize::try_from(first + lane * stride).ok()) {
                        let range = start..start + size as usize;
                        input.bytes().get(range.clone()).inspect(|bytes| expected[range].copy_from_slice(bytes));
                    }
                    output.bytes().fill(0);
                    machine.run(
                        bytemuck::cast_slice(input.bytes()),
                        bytemuck::cast_slice_mut(output.bytes()),
                        [first as u64, 0],
                    );
                    assert!(
                        output.bytes() == expected,
                        "{:?}: {access:?} by {stride} from {first}, disguised: {disguise}",
                        machine.target
                    );
                }
            }
        }
    }
}

#[test]
fn no_shared_update_is_lost() {
    const TRIPS: i32 = 20_000;
    const THREADS: usize = 3;
    let b = Builder::new();
    let (_, output, lane) = (b.param(I64), b.param(I64), lane_index(&b));
    let trip = b.begin_loop(&[b.i32(0)])[0];
    let update = |op, offset, operand: tepui_ir::Val<'_>| {
        b.inst(Op::Atomic { op, shared: true, once: false }, &[output, offset, b.val(operand.value)], &[operand.ty()])
            [0]
    };
    update(Atomic::Add, b.i32(0), b.i32(1));
    update(Atomic::Add, (lane & 1) * 8 + 8, b.constant(I64, 1 << 30));
    // Each flip of a bit that was set takes one away again, so the count ends as the bit does.
    let flipped = update(Atomic::Xor, (lane & 1) * 4 + 24, b.i32(1));
    update(Atomic::Add, b.i32(4), 1 - flipped * 2);
    b.exit_if(trip.equals(TRIPS - 1), Exit::Break, &[]);
    b.end_loop(&[trip + 1], &[]);
    let module = b.finish(&[]);
    for lanes in LANE_COUNTS {
        for index in 0..Machine::all(&module, lanes).len() {
            let mut words = [0u64; 4];
            let address = words.as_mut_ptr().expose_provenance() as u64;
            std::thread::scope(|scope| {
                for _ in 0..THREADS {
                    scope.spawn(|| Machine::all(&module, lanes)[index].call([0, address, 0, 0]));
                }
            });
            let total = (THREADS * lanes) as u64 * TRIPS as u64;
            assert_eq!(words, [total, total << 29, total << 29, 0]);
        }
    }
}
