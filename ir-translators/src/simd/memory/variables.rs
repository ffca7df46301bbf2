//! Variables live in the arena, with a vector for each element, or two for a double. A `bool` is kept as 0 or 1.

use smallvec::smallvec;
use tepui_ir::{Alu, Module, Node, Type, Value, Variable};
use tepui_x86::{Address, Condition, Inst, Reg, View, forms};

use super::{Scatter, Shape, VARIABLES_AT};
use crate::simd::SimdTranslator;
use crate::simd::leaf::Leaf;

/// Vectors that one trip of the loop clears.
const CLEARED_AT_ONCE: usize = 8;

fn shape_of(ty: Type) -> Shape {
    if ty == Type::F64 { Shape::DOUBLE } else { Shape::WORD }
}

impl<L: Leaf> SimdTranslator<'_, L> {
    /// Also clears those whose zeros may be read, which come first. Returns where they end.
    pub(in crate::simd) fn lay_out_variables(&mut self, module: &Module) -> usize {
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
                size += data.len as usize * shape_of(data.ty).bytes * L::LANES;
            }
            if cleared && size > 0 {
                size = self.clear_variables(size);
            }
        }
        VARIABLES_AT + size
    }

    /// Returns `size`, rounded up to what it cleared.
    fn clear_variables(&mut self, size: usize) -> usize {
        let step = size.min(CLEARED_AT_ONCE * L::ISA.vector_bytes());
        let size = size.next_multiple_of(step);
        let (offset, first, zero) = (self.asm.register(View::R32), self.asm.constant(View::R32, 0), self.asm.splat(0));
        self.asm.copy(offset, first);
        let top = self.asm.begin_loop();
        for at in (VARIABLES_AT..VARIABLES_AT + step).step_by(L::ISA.vector_bytes()) {
            let element = Address::at(Reg::ARENA).indexed(offset).plus(at as i32);
            self.asm.effect(Inst::new(forms::STORE_VECTOR, &[zero]).memory(element));
        }
        let next = self.asm.define(View::R32, Inst::new(forms::LEA, &[]).memory(Address::at(offset).plus(step as i32)));
        self.asm.copy(offset, next);
        self.asm.effect(Inst::new(forms::CMP_IMMEDIATE, &[offset]).immediate(size as i32));
        self.asm.branch(Condition::Below, top);
        size
    }

    /// The element's lanes, which are consecutive unless they have offsets.
    fn element(&mut self, variable: Variable, index: Value, shape: Shape) -> Scatter {
        let (mut start, mut offsets) = (Address::at(Reg::ARENA).plus(self.variables[variable]), None);
        let shift = (shape.bytes * L::LANES).ilog2() as i32;
        if !self.plan.uniformity.is_uniform(index) {
            let indices = self.vector(index);
            offsets = Some(self.op_with(L::VECTOR, forms::VPSLLD, &[indices], shift));
        } else if let Some(index) = self.immediate(index) {
            start = start.plus(index << shift);
        } else {
            let index = self.scalar(index);
            start = start.indexed(self.op_with(View::R32, forms::SHL, &[index], shift));
        }
        Scatter { start, stride: shape.bytes as i32, offsets }
    }

    pub(in crate::simd) fn read_variable(&mut self, variable: Variable, index: Value, result: Value) {
        let shape = shape_of(self.function.ty(result));
        let element = self.element(variable, index, shape);
        let regs = self.read(element, shape, None, false);
        if !self.is_bool(result) {
            return self.define_loaded([result].into_iter(), &regs);
        }
        let zero = self.asm.splat(0);
        let truth = L::compare_integers(&mut self.asm, Alu::INe, regs[0], zero);
        self.define_vector(result, truth);
    }

    pub(in crate::simd) fn write_variable(&mut self, variable: Variable, index: Value, value: Value) {
        let mut regs = if self.is_bool(value) {
            let (truth, one) = (self.mask(value), self.asm.splat(1));
            smallvec![L::keep(&mut self.asm, truth, one)]
        } else {
            self.stored(&[value])
        };
        let shape = shape_of(self.function.ty(value));
        let element = self.element(variable, index, shape);
        if element.offsets.is_some() {
            return self.write(element, shape, self.flow.active, &regs);
        }
        // No other thread sees the arena, and a later load gets a whole store's data sooner than a masked one's.
        if let Some(active) = self.flow.active {
            regs = match (&*regs, &*self.read(element, shape, None, false)) {
                (&[a, b], &[c, d]) => self.select_doubles(active.into(), [a, b], [c, d]).into_iter().collect(),
                (new, old) => smallvec![L::select(&mut self.asm, active, new[0], old[0])],
            };
        }
        self.store_vectors(element.start, &regs);
    }
}
