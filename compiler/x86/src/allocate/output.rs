//! Writes machine instructions, and finds each value a home in the arena or the pool.

use iced_x86::{Code, Instruction, OpKind, Register};

use super::state::{self, Physical, Set};
use crate::assembly::RegData;
use crate::encode::{Counts, Item};
use crate::forms::{self, BROADCASTS, GENERAL, LONG_IMMEDIATE};
use crate::inst::Class;
use crate::pool::{Constant, Pool};
use crate::{Form, Isa, View};

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Register(Physical, View),
    /// Where a value is when it has no register.
    Home(usize),
    Address {
        base: Physical,
        index: Option<(Physical, View)>,
        scale: u8,
        displacement: i32,
    },
    Immediate(i32),
}

pub(super) struct Output<'a> {
    pub items: Vec<Item>,
    pub pool: Pool,
    pub counts: Counts,
    pub arena_size: usize,
    /// Every register that an instruction names.
    pub touched: Set,
    isa: Isa,
    values: &'a [RegData],
    slots: Vec<Option<u32>>,
    /// For general registers and masks, then for vectors.
    free_slots: [Vec<u32>; 2],
}

impl<'a> Output<'a> {
    pub fn new(isa: Isa, values: &'a [RegData], pool: Pool, reserved: usize, capacity: usize) -> Self {
        Self {
            items: Vec::with_capacity(capacity),
            pool,
            counts: Counts::default(),
            arena_size: reserved.next_multiple_of(64),
            touched: 0,
            isa,
            values,
            slots: vec![None; values.len()],
            free_slots: Default::default(),
        }
    }

    fn is_vector(&self, value: usize) -> bool {
        self.values[value].class == Class::Vector
    }

    fn slot(&mut self, value: usize) -> u32 {
        let (vector, chunk) = (self.is_vector(value), self.isa.vector_bytes());
        *self.slots[value].get_or_insert_with(|| {
            let free = &mut self.free_slots[usize::from(vector)];
            if free.is_empty() {
                let start = self.arena_size as u32;
                self.arena_size += chunk;
                free.extend((start..start + chunk as u32).step_by(if vector { chunk } else { 8 }));
            }
            free.pop().expect("a slot is free")
        })
    }

    /// Lets other values have this one's slot.
    pub fn release_slot(&mut self, value: usize) {
        if let Some(slot) = self.slots[value].take() {
            self.free_slots[usize::from(self.is_vector(value))].push(slot);
        }
    }

    /// Appends an instruction, which the caller may then give a mask.
    pub fn emit(&mut self, form: Form, operands: &[Operand]) -> &mut Instruction {
        let first_view = operands.iter().find_map(|operand| match *operand {
            Operand::Register(_, view) => Some(view),
            _ => None,
        });
        self.emit_as(form, first_view == Some(View::R64), operands)
    }

    /// `wide` picks the 64-bit encoding of a form for general registers.
    pub fn emit_as(&mut self, form: Form, wide: bool, operands: &[Operand]) -> &mut Instruction {
        let mut inst = Instruction::default();
        inst.set_code(form.codes[usize::from(if form.is(GENERAL) { wide } else { self.isa == Isa::Avx512 })]);
        for (at, &operand) in (0..).zip(operands) {
            let kind = match operand {
                Operand::Register(physical, view) => {
                    self.touched |= 1 << physical;
                    inst.set_op_register(at, state::register(physical, view));
                    OpKind::Register
                }
                Operand::Home(value) => self.home(&mut inst, form, value),
                Operand::Address { base, index, scale, displacement } => {
                    inst.set_memory_index(index.map_or(Register::None, |(index, view)| state::register(index, view)));
                    inst.set_memory_index_scale(scale.into());
                    address(&mut inst, base, displacement)
                }
                Operand::Immediate(value) => {
                    inst.set_immediate32(value as u32);
                    match (form.is(LONG_IMMEDIATE), wide) {
                        (false, _) => OpKind::Immediate8,
                        (true, false) => OpKind::Immediate32,
                        (true, true) => OpKind::Immediate32to64,
                    }
                }
            };
            inst.set_op_kind(at, kind);
        }
        self.items.push(Item::Inst(inst));
        let Some(Item::Inst(inst)) = self.items.last_mut() else { unreachable!("it was just pushed") };
        inst
    }

    fn home(&mut self, inst: &mut Instruction, form: Form, value: usize) -> OpKind {
        let Some(constant) = self.values[value].constant else {
            return address(inst, state::ARENA, self.slot(value) as i32);
        };
        let size = match constant {
            Constant::Scalar(_) => 8,
            Constant::Splat(_) if form == forms::VPBROADCASTD => 4,
            Constant::Splat(_) if self.isa == Isa::Avx512 && form.is(BROADCASTS) => {
                inst.set_is_broadcast(true);
                4
            }
            _ => self.isa.vector_bytes(),
        };
        inst.set_memory_base(Register::RIP);
        inst.set_memory_displ_size(8);
        inst.set_memory_displacement64(self.pool.offset(constant, size, self.isa.vector_bytes()).into());
        OpKind::Memory
    }

    /// The whole of a register that holds `value`, and the forms that load and store it.
    fn whole(&self, physical: Physical, value: usize) -> (Operand, Form, Form) {
        let (view, load, store) = match self.values[value].class {
            Class::General => (View::R64, forms::MOV, forms::STORE),
            Class::Vector => (self.isa.vector(), forms::LOAD_VECTOR, forms::STORE_VECTOR),
            Class::Mask => (View::K, forms::LOAD_MASK, forms::STORE_MASK),
        };
        (Operand::Register(physical, view), load, store)
    }

    pub fn spill(&mut self, physical: Physical, value: usize) {
        let (register, _, store) = self.whole(physical, value);
        self.counts.spills += 1;
        self.emit(store, &[Operand::Home(value), register]);
    }

    pub fn load(&mut self, physical: Physical, value: usize) {
        let (register, load, _) = self.whole(physical, value);
        let RegData { class, constant } = self.values[value];
        self.counts.reloads += usize::from(constant.is_none());
        match constant {
            Some(Constant::Splat(0)) => self.emit(forms::VPXOR_ROW, &[Operand::Register(physical, View::Xmm); 3]),
            Some(Constant::Splat(_)) => self.emit(forms::VPBROADCASTD, &[register, Operand::Home(value)]),
            Some(Constant::Scalar(bits)) if class == Class::General && bits >> 32 == 0 => self
                .emit(forms::MOV_IMMEDIATE, &[Operand::Register(physical, View::R32), Operand::Immediate(bits as i32)]),
            _ => self.emit(load, &[register, Operand::Home(value)]),
        };
    }

    pub fn copy(&mut self, to: Physical, from: Physical, value: usize) {
        let ((to, load, _), (from, ..)) = (self.whole(to, value), self.whole(from, value));
        self.counts.moves += 1;
        self.emit(load, &[to, from]);
    }

    pub fn bare(&mut self, code: Code) {
        self.items.push(Item::Inst(Instruction::with(code)));
    }

    pub fn stack(&mut self, code: Code, physical: Physical) {
        let inst = Instruction::with1(code, state::register(physical, View::R64)).expect("it takes a register");
        self.items.push(Item::Inst(inst));
    }
}

fn address(inst: &mut Instruction, base: Physical, displacement: i32) -> OpKind {
    inst.set_memory_base(state::register(base, View::R64));
    // The encoder widens a displacement that does not fit in a byte.
    inst.set_memory_displ_size(u32::from(displacement != 0));
    inst.set_memory_displacement64(i64::from(displacement) as u64);
    OpKind::Memory
}
