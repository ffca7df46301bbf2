//! Variables live in the arena, with a vector for each element. A `bool` is kept as 0 or 1.

use tepui_ir::{Alu, Module, Node, Value, Variable};
use tepui_x86::{Address, Condition, Inst, Reg, View, forms};

use super::leaf::Leaf;
use super::memory::Scatter;
use super::{SimdTranslator, VARIABLES_AT};

/// Vectors that one trip of the loop clears.
const CLEARED_AT_ONCE: usize = 8;

impl<L: Leaf> SimdTranslator<'_, L> {
    const ELEMENT_BYTES: usize = L::ISA.vector_bytes();
    const ELEMENT_SHIFT: i32 = Self::ELEMENT_BYTES.ilog2() as i32;

    /// Also clears those whose zeros may be read, which come first. Returns where they end.
    pub(super) fn lay_out_variables(&mut self, module: &Module) -> usize {
        let uniformity = &self.plan.uniformity;
        let unwritten = module.read_unwritten(self.function, |node| match node {
            Node::If(node) => uniformity.is_uniform(node.condition),
            Node::Loop(node) => !uniformity.is_divergent(node),
            Node::Inst(_) => true,
        });
        let mut size = 0;
        for cleared in [true, false] {
            for (variable, data) in module.variables.iter().filter(|each| unwritten.contains(each.0) == cleared) {
                self.variables[variable] = (VARIABLES_AT + size) as i32;
                size += data.len as usize * Self::ELEMENT_BYTES;
            }
            if cleared && size > 0 {
                size = self.clear_variables(size);
            }
        }
        VARIABLES_AT + size
    }

    /// Returns `size`, rounded up to what it cleared.
    fn clear_variables(&mut self, size: usize) -> usize {
        let step = size.min(CLEARED_AT_ONCE * Self::ELEMENT_BYTES);
        let size = size.next_multiple_of(step);
        let (offset, first, zero) = (self.asm.register(View::R32), self.asm.constant(View::R32, 0), self.asm.splat(0));
        self.asm.copy(offset, first);
        let top = self.asm.begin_loop();
        for at in (VARIABLES_AT..VARIABLES_AT + step).step_by(Self::ELEMENT_BYTES) {
            let element = Address::at(Reg::ARENA).indexed(offset).plus(at as i32);
            self.asm.effect(Inst::new(forms::STORE_VECTOR, &[zero]).memory(element));
        }
        let next = self.asm.define(View::R32, Inst::new(forms::LEA, &[]).memory(Address::at(offset).plus(step as i32)));
        self.asm.copy(offset, next);
        self.asm.effect(Inst::new(forms::CMP_IMMEDIATE, &[offset]).immediate(size as i32));
        self.asm.branch(Condition::Below, top);
        size
    }

    /// The element's lanes, which are one vector unless they have offsets.
    fn element(&mut self, variable: Variable, index: Value) -> Scatter {
        let mut start = Address::at(Reg::ARENA).plus(self.variables[variable]);
        let has_offsets = !self.plan.uniformity.is_uniform(index);
        if has_offsets {
            let indices = self.vector(index);
            let offsets = self.op_with(L::VECTOR, forms::VPSLLD, &[indices], Self::ELEMENT_SHIFT);
            self.store_offsets(offsets);
        } else if let Some(index) = self.immediate(index) {
            start = start.plus(index << Self::ELEMENT_SHIFT);
        } else {
            let index = self.scalar(index);
            start = start.indexed(self.op_with(View::R32, forms::SHL, &[index], Self::ELEMENT_SHIFT));
        }
        Scatter { start, stride: 4, has_offsets, allowed: None }
    }

    fn read_element(&mut self, element: Scatter) -> Reg {
        if element.has_offsets {
            return self.gather(element, 4, 1)[0];
        }
        self.asm.define(L::VECTOR, Inst::new(forms::LOAD_VECTOR, &[]).memory(element.start))
    }

    pub(super) fn read_variable(&mut self, variable: Variable, index: Value, result: Value) {
        let element = self.element(variable, index);
        let words = self.read_element(element);
        if !self.is_bool(result) {
            return self.define_vector(result, words);
        }
        let zero = self.asm.splat(0);
        let truth = L::compare_integers(&mut self.asm, Alu::INe, words, zero);
        self.define_vector(result, truth);
    }

    pub(super) fn write_variable(&mut self, variable: Variable, index: Value, value: Value) {
        let mut words = if self.is_bool(value) {
            let (truth, one) = (self.mask(value), self.asm.splat(1));
            L::keep(&mut self.asm, truth, one)
        } else {
            self.vector(value)
        };
        let element = self.element(variable, index);
        if element.has_offsets {
            let allowed = self.flow.active.map(|mask| self.bits(mask.into()));
            return self.write_lanes(Scatter { allowed, ..element }, 4, &[words]);
        }
        // AVX2's masked store is slow on AMD's processors, and no other thread sees the arena.
        if let Some(active) = self.flow.active {
            let old = self.read_element(element);
            words = L::select(&mut self.asm, active, words, old);
        }
        self.asm.effect(Inst::new(forms::STORE_VECTOR, &[words]).memory(element.start));
    }
}
