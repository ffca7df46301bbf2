//! Turns accesses to objects into those that Vulkan has.
//!
//! Afterwards an access to local memory takes the `i32` index of one element of its object's array. Any other takes an
//! `i64` device address, and moves one narrow integer or one, two or four `i32`s.

use cranelift_entity::SecondaryMap;
use tepui_ir::Type::{I32, I64};
use tepui_ir::{
    Action, Alu, Atomic, ComputeShader, Exit, MemoryOp, Object, Op, Storage, Type, Val, Vals, VariableData,
};

use super::lower::{Lowerer, fixed_size, wide};
use super::{KernelKey, KernelLong, KernelWord};
use crate::words::Place;

/// Vulkan has no two views of the same local memory. So an object is an array of words, unless it needs 64-bit atomics.
pub(super) fn local_arrays(shader: &ComputeShader, key: &KernelKey) -> SecondaryMap<Object, Option<VariableData>> {
    let (function, mut arrays) = (shader.module.main(), SecondaryMap::<_, Option<VariableData>>::new());
    function.body.for_each_inst(|inst| {
        let inst = &function.insts[inst];
        if let Op::Memory(MemoryOp { action, object: Some(object), .. }) = inst.op
            && matches!(shader.objects[object].storage, Storage::Local | Storage::Bound { local: true, .. })
            && arrays[object].is_none_or(|array| array.ty == I32)
        {
            let ty = if matches!(action, Action::Atomic(_)) { function.ty(inst.result()) } else { I32 };
            arrays[object] =
                Some(VariableData { ty, len: fixed_size(shader, key, object).div_ceil(ty.bytes()).max(1) });
        }
    });
    arrays
}

impl<'b> Lowerer<'_, 'b> {
    pub fn has_wide_array(&self) -> bool {
        self.arrays.values().flatten().any(|array| array.ty == I64)
    }

    /// `alignment` is that of the offset.
    pub fn access(&self, access: MemoryOp, alignment: u32, args: &[Val<'b>], types: &[Type]) -> Vals<'b> {
        let object = access.object.expect("the optimiser has traced it");
        let start = if let Storage::Value { offset } = self.shader.objects[object].storage { offset } else { 0 };
        let act = |action, offset, operands: &[_], count: usize| {
            self.aligned(MemoryOp { action, ..access }, object, offset, operands, &[I32; 4][..count])
        };
        let place = Place {
            address: args[0] + start,
            alignment: alignment.min(1 << (start | 4).trailing_zeros()),
            has_narrow_writes: self.device.has_narrow_writes && self.arrays[object].is_none(),
            act: &act,
        };
        match access.action {
            Action::Read => place.read(types),
            Action::Write => place.write(&args[1..]),
            Action::Atomic(_) => self.aligned(access, object, args[0] & -(types[0].bytes() as i32), &args[1..], types),
        }
    }

    fn aligned(
        &self,
        access: MemoryOp,
        object: Object,
        offset: Val<'b>,
        operands: &[Val<'b>],
        types: &[Type],
    ) -> Vals<'b> {
        if let Some(array) = self.arrays[object] {
            let one = |at: u32, operands, types| self.in_array(access, array.ty, offset + 4 * at, operands, types);
            return match access.action {
                Action::Read => (0..types.len() as u32).flat_map(|at| one(at, &[], &[I32])).collect(),
                Action::Write => (0..).zip(operands.chunks(1)).flat_map(|(at, word)| one(at, word, &[])).collect(),
                Action::Atomic(_) => one(0, operands, types),
            };
        }
        let start = match (&self.shader.objects[object].storage, offset.constant()) {
            (Storage::Value { .. }, Some(offset)) if access.action == Action::Read => {
                return (0..types.len() as u64)
                    .map(|at| self.word(KernelWord::Value((offset + 4 * at) as u32)))
                    .collect();
            }
            (Storage::Value { .. }, _) => KernelLong::Values,
            _ => KernelLong::Start(object),
        };
        self.b.inst(Op::Memory(access), &[&[self.long(start) + wide(offset)], operands].concat(), types)
    }

    /// Moves one value, which may be a half of an `element`.
    fn in_array(
        &self,
        access: MemoryOp,
        element: Type,
        offset: Val<'b>,
        operands: &[Val<'b>],
        types: &[Type],
    ) -> Vals<'b> {
        let (b, index) = (self.b, offset >> element.bytes().ilog2());
        let act = |action, operands: &[Val<'b>], types: &[Type]| {
            b.inst(Op::Memory(MemoryOp { action, ..access }), &[&[index], operands].concat(), types)
        };
        if element == I32 || types == [I64] {
            return act(access.action, operands, types);
        }
        let shift = wide((offset & 4) << 3);
        let (half_of, placed) =
            (|long: Val<'b>| (long >> shift).convert(Alu::UResize, I32), |word| wide(word) << shift);
        let others = !placed(b.i32(-1));
        match access.action {
            Action::Read => [half_of(act(Action::Read, &[], &[I64])[0])][..].into(),
            Action::Write => {
                act(Action::Atomic(Atomic::And), &[others], &[I64]);
                act(Action::Atomic(Atomic::Or), &[placed(operands[0])], &[I64]);
                Vals::new()
            }
            Action::Atomic(op) => {
                let expected = b.begin_loop(&[b.constant(I64, 0)])[0];
                let old = half_of(expected);
                let new = (expected & others) | placed(tepui_opt::atomic_update(op, old, operands));
                let found = act(Action::Atomic(Atomic::CompareExchange), &[new, expected], &[I64])[0];
                b.exit_if(found.equals(expected), Exit::Break, &[old]);
                b.end_loop(&[found], &[I32])
            }
        }
    }
}
