//! One SPIR-V module with one function, as it is being written. Types, constants and capabilities are declared
//! at their first use.

use rspirv::binary::Assemble;
use rspirv::dr::{self, InsertPoint, Instruction, Operand};
use rspirv::spirv::{AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel};
use rspirv::spirv::{FunctionControl, GlslStd450Op as Glsl, MemoryModel, Op, StorageClass, Word};
use rustc_hash::FxHashMap;
use tepui_ir::Type;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Declared {
    Scalar(Type),
    Signed,
    Vector(Word, u32),
    Pointer(StorageClass, Word),
    Constant(Type, u64),
}

pub(super) struct Writer {
    /// For the declarations that have no method here.
    pub b: dr::Builder,
    pub addressing: AddressingModel,
    pub memory_model: MemoryModel,
    /// Of the block that is open.
    pub label: Word,
    entry: Word,
    glsl: Word,
    /// `rspirv` finds an equal type by searching all declarations, constants included.
    declared: FxHashMap<Declared, Word>,
    capabilities: Vec<Capability>,
    globals: Vec<Word>,
}

pub(super) fn ids(words: &[Word]) -> Vec<Operand> {
    words.iter().copied().map(Operand::IdRef).collect()
}

impl Writer {
    /// Starts in the first block of the entry point.
    pub fn new() -> Self {
        let mut b = dr::Builder::new();
        b.set_version(1, 6);
        let (glsl, void) = (b.ext_inst_import("GLSL.std.450"), b.type_void());
        let signature = b.type_function(void, []);
        let entry = b.begin_function(void, None, FunctionControl::NONE, signature).expect("no function is open");
        let label = b.begin_block(None).expect("a function is open");
        let (addressing, capabilities) = (AddressingModel::Logical, vec![Capability::Shader]);
        Self {
            b,
            addressing,
            memory_model: MemoryModel::GLSL450,
            label,
            entry,
            glsl,
            declared: FxHashMap::default(),
            capabilities,
            globals: Vec::new(),
        }
    }

    /// Returns from the entry point, which is called `main`.
    pub fn finish(mut self, model: ExecutionModel) -> Vec<u32> {
        self.end_block(Op::Return, &[]);
        self.b.end_function().expect("a function is open");
        self.capabilities.iter().for_each(|&capability| self.b.capability(capability));
        self.b.memory_model(self.addressing, self.memory_model);
        self.b.entry_point(model, self.entry, "main", &self.globals);
        self.b.module().assemble()
    }

    pub fn require(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    pub fn mode(&mut self, mode: ExecutionMode, operands: &[u32]) {
        self.b.execution_mode(self.entry, mode, operands);
    }

    pub fn decorate(&mut self, id: Word, decoration: Decoration, operands: &[u32]) {
        self.b.decorate(id, decoration, operands.iter().copied().map(Operand::LiteralBit32));
    }

    fn declare(&mut self, key: Declared, make: impl FnOnce(&mut Self) -> Word) -> Word {
        self.declared.get(&key).copied().unwrap_or_else(|| {
            let id = make(self);
            self.declared.insert(key, id);
            id
        })
    }

    /// Integers are unsigned.
    pub fn ty(&mut self, ty: Type) -> Word {
        self.declare(Declared::Scalar(ty), |w| {
            match ty {
                Type::I8 => w.require(Capability::Int8),
                Type::I16 => w.require(Capability::Int16),
                Type::I64 => w.require(Capability::Int64),
                Type::F16 => w.require(Capability::Float16),
                Type::F64 => w.require(Capability::Float64),
                Type::Bool | Type::I32 | Type::F32 => {}
            }
            match ty {
                Type::Bool => w.b.type_bool(),
                _ if ty.is_float() => w.b.type_float(ty.bits(), None),
                _ => w.b.type_int(ty.bits(), 0),
            }
        })
    }

    /// The signed 32-bit integer, which only has to match a Vulkan format.
    pub fn signed(&mut self) -> Word {
        self.declare(Declared::Signed, |w| w.b.type_int(32, 1))
    }

    /// With a count of one, the scalar itself.
    pub fn vector(&mut self, scalar: Word, count: usize) -> Word {
        match count as u32 {
            1 => scalar,
            count => self.declare(Declared::Vector(scalar, count), |w| w.b.type_vector(scalar, count)),
        }
    }

    /// A new type each time, so that it can have a stride of its own.
    pub fn array(&mut self, element: Word, len: u32) -> Word {
        let (len, id) = (self.uint(len), self.b.id());
        self.b.type_array_id(Some(id), element, len)
    }

    /// A new `Block` of these members, each with its offset.
    pub fn block_type(&mut self, members: &[(Word, u32)]) -> Word {
        let id = self.b.id();
        self.b.type_struct_id(Some(id), members.iter().map(|member| member.0));
        self.decorate(id, Decoration::Block, &[]);
        for (index, &(_, offset)) in (0..).zip(members) {
            self.b.member_decorate(id, index, Decoration::Offset, [Operand::LiteralBit32(offset)]);
        }
        id
    }

    pub fn pointer(&mut self, class: StorageClass, pointee: Word) -> Word {
        self.declare(Declared::Pointer(class, pointee), |w| {
            let id = w.b.id();
            w.b.type_pointer(Some(id), class, pointee)
        })
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Word {
        self.declare(Declared::Constant(ty, bits), |w| match (w.ty(ty), ty.bits()) {
            (id, 1) if bits == 0 => w.b.constant_false(id),
            (id, 1) => w.b.constant_true(id),
            (id, 64) => w.b.constant_bit64(id, bits),
            (id, _) => w.b.constant_bit32(id, bits as u32),
        })
    }

    /// From now on `id`, which every later block can see, stands for that constant.
    pub fn substitute(&mut self, ty: Type, bits: u64, id: Word) {
        self.declared.insert(Declared::Constant(ty, bits), id);
    }

    pub fn uint(&mut self, value: u32) -> Word {
        self.constant(Type::I32, value.into())
    }

    pub fn float(&mut self, value: f32) -> Word {
        self.constant(Type::F32, value.to_bits().into())
    }

    /// A variable outside the function, which joins the entry point's interface.
    pub fn global(&mut self, class: StorageClass, ty: Word, initializer: Option<Word>) -> Word {
        let (pointer, id) = (self.pointer(class, ty), self.b.id());
        let operands = [Operand::StorageClass(class)].into_iter().chain(initializer.map(Operand::IdRef)).collect();
        let variable = Instruction::new(Op::Variable, Some(pointer), Some(id), operands);
        self.b.insert_types_global_values(InsertPoint::End, variable);
        self.globals.push(id);
        id
    }

    pub fn built_in(&mut self, class: StorageClass, ty: Word, meaning: BuiltIn) -> Word {
        let variable = self.global(class, ty, None);
        self.b.decorate(variable, Decoration::BuiltIn, [Operand::BuiltIn(meaning)]);
        variable
    }

    pub fn descriptor(&mut self, class: StorageClass, ty: Word, set: u32, binding: u32) -> Word {
        let variable = self.global(class, ty, None);
        self.decorate(variable, Decoration::DescriptorSet, &[set]);
        self.decorate(variable, Decoration::Binding, &[binding]);
        variable
    }

    pub fn push(&mut self, inst: Instruction) {
        self.b.insert_into_block(InsertPoint::End, inst).expect("a block is open");
    }

    /// An instruction with a result.
    pub fn inst(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let id = self.b.id();
        self.push(Instruction::new(op, Some(ty), Some(id), operands));
        id
    }

    /// As [`Self::inst`], where every operand is an id.
    pub fn op(&mut self, op: Op, ty: Word, args: &[Word]) -> Word {
        self.inst(op, ty, ids(args))
    }

    /// As [`Self::op`], with a result of one of the IR's types.
    pub fn scalar(&mut self, op: Op, ty: Type, args: &[Word]) -> Word {
        let ty = self.ty(ty);
        self.op(op, ty, args)
    }

    pub fn glsl(&mut self, op: Glsl, ty: Word, args: &[Word]) -> Word {
        let head = [Operand::IdRef(self.glsl), Operand::LiteralExtInstInteger(op as u32)];
        self.inst(Op::ExtInst, ty, head.into_iter().chain(ids(args)).collect())
    }

    /// An instruction with no result.
    pub fn effect(&mut self, op: Op, args: &[Word]) {
        self.push(Instruction::new(op, None, None, ids(args)));
    }

    /// A pointer to a part of a variable.
    pub fn element(&mut self, class: StorageClass, ty: Word, variable: Word, path: &[Word]) -> Word {
        let pointer = self.pointer(class, ty);
        self.op(Op::AccessChain, pointer, &[&[variable], path].concat())
    }

    /// A vector of `parts`, or the only one.
    pub fn compose(&mut self, scalar: Word, parts: &[Word]) -> Word {
        match (parts, self.vector(scalar, parts.len())) {
            (&[part], _) => part,
            (_, vector) => self.op(Op::CompositeConstruct, vector, parts),
        }
    }

    pub fn extract(&mut self, ty: Word, composite: Word, index: usize) -> Word {
        self.inst(Op::CompositeExtract, ty, vec![Operand::IdRef(composite), Operand::LiteralBit32(index as u32)])
    }

    pub fn cast(&mut self, value: Word, from: Word, to: Word) -> Word {
        if from == to { value } else { self.op(Op::Bitcast, to, &[value]) }
    }

    pub fn begin_block(&mut self, label: Word) {
        self.label = self.b.begin_block(Some(label)).expect("no block is open");
    }

    pub fn end_block(&mut self, terminator: Op, args: &[Word]) {
        self.effect(terminator, args);
        self.b.select_block(None).expect("no block needs finding");
    }
}
