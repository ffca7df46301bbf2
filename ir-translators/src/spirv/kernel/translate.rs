//! The translator of a lowered kernel.

use cranelift_entity::SecondaryMap;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{AddressingModel, Capability, ExecutionMode, ExecutionModel, MemoryAccess, MemoryModel};
use rspirv::spirv::{MemorySemantics, Op, Scope, StorageClass, Word};
use tepui_ir::{Action, Atomic, ComputeShader, Function, InstData, MemoryOp, Object, Storage, Type, Value};

use super::lower::Lowered;
use super::{KernelFeatures, KernelKey, KernelWord};
use crate::spirv::core::{Core, core_methods};
use crate::spirv::writer::ids;
use crate::translator::{Result, Translator, walk};

/// Larger variables are private objects, whose first contents are unspecified.
const MOST_CLEARED: u32 = 64;
const ORDERS_ALL: MemorySemantics = MemorySemantics::ACQUIRE_RELEASE
    .union(MemorySemantics::UNIFORM_MEMORY)
    .union(MemorySemantics::WORKGROUP_MEMORY)
    .union(MemorySemantics::MAKE_AVAILABLE)
    .union(MemorySemantics::MAKE_VISIBLE);

/// When work-items must see what others have written. The IR has no mark for `volatile`, so this follows from the code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sharing {
    Never,
    AtBarriers,
    AtOnce,
}

impl Sharing {
    pub fn of(function: &Function) -> Self {
        let mut sharing = if tepui_opt::spins(function) { Self::AtOnce } else { Self::Never };
        function.body.for_each_inst(|inst| match function.insts[inst].op {
            tepui_ir::Op::Barrier => sharing = sharing.max(Self::AtBarriers),
            tepui_ir::Op::Fence => sharing = Self::AtOnce,
            _ => {}
        });
        sharing
    }
}

pub(super) struct KernelTranslator<'a> {
    pub core: Core<'a>,
    shader: &'a ComputeShader,
    pub lowered: &'a Lowered,
    sharing: Sharing,
    arrays: SecondaryMap<Object, Word>,
}

/// Gives the code, and the words that it reads.
pub(super) fn translate(
    shader: &ComputeShader,
    lowered: &Lowered,
    sharing: Sharing,
    key: &KernelKey,
    device: &KernelFeatures,
) -> Result<(Vec<u32>, Vec<KernelWord>)> {
    let (module, mut core) = (&lowered.module, Core::new(&lowered.module));
    module
        .variables
        .iter()
        .filter(|(_, data)| data.len > MOST_CLEARED)
        .for_each(|(variable, _)| _ = core.cleared.remove(variable));
    let w = &mut core.w;
    (w.addressing, w.memory_model) = (AddressingModel::PhysicalStorageBuffer64, MemoryModel::Vulkan);
    [
        Capability::PhysicalStorageBufferAddresses,
        Capability::VulkanMemoryModel,
        Capability::VulkanMemoryModelDeviceScope,
    ]
    .into_iter()
    .for_each(|capability| w.require(capability));
    w.mode(ExecutionMode::LocalSize, &[key.group_size.iter().product(), 1, 1]);
    for (mode, capability, widths) in [
        (ExecutionMode::DenormPreserve, Capability::DenormPreserve, device.keeps_denormals),
        (ExecutionMode::SignedZeroInfNanPreserve, Capability::SignedZeroInfNanPreserve, device.keeps_special_values),
        (ExecutionMode::RoundingModeRTE, Capability::RoundingModeRTE, device.rounds_to_even),
    ] {
        for (bits, _) in [16, 32, 64].into_iter().zip(widths).filter(|width| width.1) {
            w.require(capability);
            w.mode(mode, &[bits]);
        }
    }
    let mut this = KernelTranslator { core, shader, lowered, sharing, arrays: SecondaryMap::new() };
    let words = this.define_inputs(key, device);
    walk(&mut this, module.main(), &module.main().body)?;
    Ok((this.core.w.finish(ExecutionModel::GLCompute), words))
}

impl KernelTranslator<'_> {
    pub(super) fn physical(&mut self, pointee: Word, address: Word) -> Word {
        let ty = self.core.w.pointer(StorageClass::PhysicalStorageBuffer, pointee);
        self.core.w.op(Op::ConvertUToPtr, ty, &[address])
    }

    /// Also gives who may write there, if any work-item does.
    fn pointer(&mut self, object: Option<Object>, pointee: Word, place: Value) -> (Word, Option<Scope>) {
        let place = self.core.id(place);
        let Some((object, array)) = object.and_then(|object| Some((object, self.lowered.arrays[object]?))) else {
            let is_bound =
                object.is_some_and(|object| matches!(self.shader.objects[object].storage, Storage::Bound { .. }));
            return (self.physical(pointee, place), is_bound.then_some(Scope::Device));
        };
        let w = &mut self.core.w;
        if self.arrays[object] == 0 {
            let ty = w.array(pointee, array.len);
            self.arrays[object] = w.global(StorageClass::Workgroup, ty, None);
        }
        (w.element(StorageClass::Workgroup, pointee, self.arrays[object], &[place]), Some(Scope::Workgroup))
    }

    /// The last operands of a load or a store.
    pub(super) fn qualifiers(&mut self, action: Action, writers: Option<Scope>, alignment: u32) -> Vec<Operand> {
        let (flags, scope) = match (writers, self.sharing) {
            (None, _) | (_, Sharing::Never) => (MemoryAccess::NONE, None),
            (_, Sharing::AtBarriers) => (MemoryAccess::NON_PRIVATE_POINTER, None),
            (_, Sharing::AtOnce) => {
                let passes = match action {
                    Action::Read => MemoryAccess::MAKE_POINTER_VISIBLE,
                    _ => MemoryAccess::MAKE_POINTER_AVAILABLE,
                };
                (MemoryAccess::NON_PRIVATE_POINTER | MemoryAccess::VOLATILE | passes, writers)
            }
        };
        let scope = scope.map(|scope| Operand::IdScope(self.core.w.uint(scope as u32)));
        [Operand::MemoryAccess(flags | MemoryAccess::ALIGNED), Operand::LiteralBit32(alignment)]
            .into_iter()
            .chain(scope)
            .collect()
    }

    fn update(&mut self, op: Atomic, pointer: Word, scope: Scope, operands: &[Word], ty: Type) -> Word {
        let w = &mut self.core.w;
        if ty == Type::I64 {
            w.require(Capability::Int64Atomics);
        }
        let instruction = match op {
            Atomic::Add => Op::AtomicIAdd,
            Atomic::And => Op::AtomicAnd,
            Atomic::Or => Op::AtomicOr,
            Atomic::Xor => Op::AtomicXor,
            Atomic::SMin => Op::AtomicSMin,
            Atomic::SMax => Op::AtomicSMax,
            Atomic::UMin => Op::AtomicUMin,
            Atomic::UMax => Op::AtomicUMax,
            Atomic::Exchange => Op::AtomicExchange,
            Atomic::CompareExchange => Op::AtomicCompareExchange,
        };
        // A lock is often taken with no fence beside it. A comparison that fails orders nothing.
        let order = if self.sharing == Sharing::AtOnce { ORDERS_ALL.bits() } else { 0 };
        let head = [pointer, w.uint(scope as u32), w.uint(order), w.uint(0)];
        w.scalar(instruction, ty, &[&head[..2 + op.operand_count()], operands].concat())
    }

    fn synchronize(&mut self, op: Op, scopes: &[Scope]) -> Result {
        let numbers = scopes.iter().map(|&scope| scope as u32).chain([ORDERS_ALL.bits()]);
        let args: Vec<_> = numbers.map(|number| self.core.w.uint(number)).collect();
        self.core.w.effect(op, &args);
        Ok(())
    }
}

impl Translator for KernelTranslator<'_> {
    type Features = ();

    core_methods!();

    fn fence(&mut self) -> Result {
        self.synchronize(Op::MemoryBarrier, &[Scope::Device])
    }

    fn barrier(&mut self, _: &InstData) -> Result {
        self.synchronize(Op::ControlBarrier, &[Scope::Workgroup; 2])
    }

    fn memory(&mut self, MemoryOp { action, object, .. }: MemoryOp, inst: &InstData) -> Result {
        let moved: Vec<Value> = if action == Action::Write { inst.args[1..].into() } else { inst.results().collect() };
        let (ty, operands) = (self.core.function.ty(moved[0]), self.core.ids(&inst.args[1..]));
        let scalar = self.core.w.ty(ty);
        let pointee = self.core.w.vector(scalar, moved.len());
        let (pointer, writers) = self.pointer(object, pointee, inst.args[0]);
        let qualifiers = self.qualifiers(action, writers, ty.bytes());
        let w = &mut self.core.w;
        match ty {
            Type::I8 => w.require(Capability::StorageBuffer8BitAccess),
            Type::I16 => w.require(Capability::StorageBuffer16BitAccess),
            _ => {}
        }
        let result = match action {
            Action::Read => w.inst(Op::Load, pointee, [ids(&[pointer]), qualifiers].concat()),
            Action::Write => {
                let value = w.compose(scalar, &operands);
                w.push(Instruction::new(Op::Store, None, None, [ids(&[pointer, value]), qualifiers].concat()));
                return Ok(());
            }
            Action::Atomic(op) => self.update(op, pointer, writers.unwrap_or(Scope::Device), &operands, ty),
        };
        for (index, &value) in moved.iter().enumerate() {
            let part = if moved.len() == 1 { result } else { self.core.w.extract(scalar, result, index) };
            self.core.define(value, part);
        }
        Ok(())
    }
}
