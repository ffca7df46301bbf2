//! Puts a kernel in terms of Vulkan's ids and the driver's words.

use std::cell::RefCell;
use std::mem::offset_of;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use tepui_ir::Type::{I32, I64};
use tepui_ir::{Action, Alu, Builder, ComputeShader, Exit, MemoryOp, Module, Object, Op, Storage, Val, Vals};
use tepui_ir::{VariableData, WorkItem};

use super::memory::local_arrays;
use super::{KernelFeatures, KernelKey, KernelLong, KernelWord, Report};
use crate::words::access_alignments;

/// No device address is like these, so pointers to objects that have none can be told from all others.
const PRETENDED_ADDRESSES: u64 = 1 << 62;
const TEST_TRIPS: u32 = 5;

pub(super) struct Lowered {
    /// It takes a work-item's index in its group, the group's three ids, and then the words.
    /// For llvmpipe it is later given one more, a `bool` that is true in lanes past the end of the group.
    pub module: Module,
    pub words: Vec<KernelWord>,
    pub faults: Vec<MemoryOp>,
    /// One for each local object that is accessed.
    pub arrays: SecondaryMap<Object, Option<VariableData>>,
}

pub(super) struct Lowerer<'a, 'b> {
    pub b: &'b Builder,
    pub shader: &'a ComputeShader,
    pub device: &'a KernelFeatures,
    pub arrays: SecondaryMap<Object, Option<VariableData>>,
    key: &'a KernelKey,
    /// Each with its parameter, and in the order of those.
    words: RefCell<(FxHashMap<KernelWord, Val<'b>>, Vec<KernelWord>)>,
}

/// The kernel's accesses have been checked.
pub(super) fn lower(shader: &ComputeShader, key: &KernelKey, device: &KernelFeatures) -> Lowered {
    let (b, function) = (&Builder::new(), shader.module.main());
    let [index, group @ ..] = [(); 4].map(|()| b.param(I32));
    let this = Lowerer { b, shader, device, arrays: local_arrays(shader, key), key, words: RefCell::default() };
    let inputs: Vals<'_> = shader.inputs.iter().map(|&input| this.work_item(input, index, group)).collect();
    b.module().variables = shader.module.variables.clone();
    let (fault, first, mut faults) = (b.variable(I32, 1), b.i32(0), Vec::new());
    let mut alignments = access_alignments(function).into_iter();
    b.splice_function(function, 0, &inputs, |op, args, types| {
        Some(match op {
            Op::AddressOf(object) => [this.address_of(object)][..].into(),
            Op::SizeOf(object) => [this.size_of(object)][..].into(),
            Op::Memory(access) => this.access(access, alignments.next()?, args, types),
            Op::Fault(access) => {
                if faults.last() != Some(&access) {
                    faults.push(access);
                }
                b.set(fault, first, b.i32(faults.len() as i32));
                Vals::new()
            }
            _ => return None,
        })
    });
    this.report(offset_of!(Report, fault), b.get(fault, first));
    if device.is_llvmpipe && (!function.body.innermost_loops().is_empty() || this.has_wide_array()) {
        this.report(offset_of!(Report, was_cut_short), this.test_loop());
    }
    Lowered { module: b.finish(&[]), words: this.words.into_inner().1, faults, arrays: this.arrays }
}

/// Of an object that is not a bound buffer.
pub(super) fn fixed_size(shader: &ComputeShader, key: &KernelKey, object: Object) -> u32 {
    match shader.objects[object].storage {
        Storage::Bound { index, .. } => key.local_sizes[index as usize],
        _ => shader.objects[object].size,
    }
}

pub(super) fn wide(word: Val<'_>) -> Val<'_> {
    word.convert(Alu::UResize, I64)
}

impl<'b> Lowerer<'_, 'b> {
    pub fn word(&self, word: KernelWord) -> Val<'b> {
        let (params, order) = &mut *self.words.borrow_mut();
        *params.entry(word).or_insert_with(|| {
            order.push(word);
            self.b.param(I32)
        })
    }

    pub fn long(&self, long: KernelLong) -> Val<'b> {
        let [low, high] = [false, true].map(|is_high| wide(self.word(KernelWord::Long(long, is_high))));
        low | (high << 32)
    }

    fn work_item(&self, input: WorkItem, index: Val<'b>, groups: [Val<'b>; 3]) -> Val<'b> {
        let (b, sizes) = (self.b, self.key.group_size);
        let size = |axis: u8| sizes[usize::from(axis)];
        let group = |axis: u8| groups[usize::from(axis)] + self.word(KernelWord::FirstGroup(axis));
        let local = |axis: u8| {
            let (inner, outer) = sizes.split_at(axis.into());
            let steps = index.apply(Alu::UDiv, inner.iter().product::<u32>());
            match outer {
                [1, ..] => b.i32(0),
                [_] | [_, 1] | [_, 1, 1] => steps,
                _ => steps.apply(Alu::URem, size(axis)),
            }
        };
        match input {
            WorkItem::GlobalId(axis) => {
                let (offset, id) = (KernelLong::GlobalOffset(axis), group(axis) * size(axis) + local(axis));
                match self.key.narrow_ids {
                    true => wide(id + self.word(KernelWord::Long(offset, false))),
                    false => wide(id) + self.long(offset),
                }
            }
            WorkItem::LocalId(axis) => wide(local(axis)),
            WorkItem::GroupId(axis) => wide(group(axis)),
            WorkItem::LocalSize(axis) => b.constant(I64, size(axis).into()),
            WorkItem::GroupCount(axis) => wide(self.word(KernelWord::GroupCount(axis))),
            WorkItem::GlobalOffset(axis) => self.long(KernelLong::GlobalOffset(axis)),
            WorkItem::Dimensions => wide(self.word(KernelWord::Dimensions)),
        }
    }

    fn address_of(&self, object: Object) -> Val<'b> {
        match self.shader.objects[object].storage {
            Storage::Bound { local: false, .. } | Storage::Constant { .. } => self.long(KernelLong::Start(object)),
            Storage::Value { offset } => self.long(KernelLong::Values) + offset,
            _ => self.b.constant(I64, PRETENDED_ADDRESSES + (u64::from(object.as_u32()) << 32)),
        }
    }

    fn size_of(&self, object: Object) -> Val<'b> {
        match self.shader.objects[object].storage {
            Storage::Bound { index, local: false } => self.word(KernelWord::Size(index)),
            _ => self.b.i32(fixed_size(self.shader, self.key, object) as i32),
        }
    }

    /// Unless the value is zero.
    fn report(&self, field: usize, value: Val<'b>) {
        let write = Op::Memory(MemoryOp { action: Action::Write, object: None, site: 0 });
        self.b.if_then(self.b.alu(Alu::Rare, &[value.differs(0)]), || {
            self.b.inst(write, &[self.long(KernelLong::Report) + field as u32, value], &[]);
        });
    }

    /// Zero if a short loop runs to its end. All of an invocation's loops share one allowance, so then the others did.
    fn test_loop(&self) -> Val<'b> {
        let (b, trips) = (self.b, self.word(KernelWord::Zero) + TEST_TRIPS);
        let carried = b.begin_loop(&[b.i32(0), b.i32(1)]);
        let (trip, power) = (carried[0] + 1, carried[1] * 3);
        b.exit_if(trip.ge(trips), Exit::Break, &[power]);
        b.end_loop(&[trip, power], &[I32])[0] ^ 3u32.pow(TEST_TRIPS)
    }
}
