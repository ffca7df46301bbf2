//! Comparisons and logic whose result is a mask.

use tepui_ir::{Alu, Signature, Value};
use tepui_x86::{Inst, Reg, View, forms};

use super::SimdTranslator;
use super::leaf::{Leaf, Mask};

impl<L: Leaf> SimdTranslator<'_, L> {
    pub(super) fn mask_alu(&mut self, op: Alu, args: &[Value]) -> Mask {
        let (a, b) = (args[0], args[args.len() - 1]);
        match op.signature() {
            Signature::FloatCompare => return self.compare_floats(op, a, b),
            Signature::IntCompare => {
                let (a, b) = (self.vector(a), self.vector(b));
                return L::compare_integers(&mut self.asm, op, a, b);
            }
            _ => {}
        }
        let (a, b) = (self.mask(a), self.mask(b));
        match op {
            Alu::And => self.both(a, b),
            Alu::Or => self.either(a, b),
            Alu::Xor => {
                Mask { reg: self.op(L::MASK, L::MASK_XOR, &[a.reg, b.reg]), inverted: a.inverted != b.inverted }
            }
            Alu::Not => !a,
            Alu::Bitcast | Alu::Rare => a,
            Alu::Select => {
                let then = self.mask(args[1]);
                let (then, other) = (self.both(a, then), self.both(!a, b));
                self.either(then, other)
            }
            _ => unreachable!("{op} gives no bool"),
        }
    }

    fn compare_floats(&mut self, op: Alu, a: Value, b: Value) -> Mask {
        // The quiet predicates, and their mirror images for when the constant must come second.
        let predicates = match op {
            Alu::FEq => [0x00, 0x00],
            Alu::FNe => [0x04, 0x04],
            Alu::FLt => [0x11, 0x1e],
            _ => [0x12, 0x1d],
        };
        let mirrored = self.plan.is_known(a);
        let (operands, predicate) = (if mirrored { [b, a] } else { [a, b] }, predicates[usize::from(mirrored)]);
        if self.is_double(a) {
            let sources = operands.map(|value| self.doubles(value));
            let halves =
                self.on_halves(sources, |this, sources| this.op_with(L::MASK, forms::VCMPPD, &sources, predicate));
            return L::whole_mask(&mut self.asm, halves).into();
        }
        let sources = operands.map(|value| self.vector(value));
        self.op_with(L::MASK, forms::VCMPPS, &sources, predicate).into()
    }

    pub(super) fn both(&mut self, a: Mask, b: Mask) -> Mask {
        match (a.inverted, b.inverted) {
            (false, false) => self.op(L::MASK, L::MASK_AND, &[a.reg, b.reg]).into(),
            (true, false) => self.op(L::MASK, L::MASK_AND_NOT, &[a.reg, b.reg]).into(),
            (false, true) => self.both(b, a),
            (true, true) => !Mask::from(self.op(L::MASK, L::MASK_OR, &[a.reg, b.reg])),
        }
    }

    pub(super) fn either(&mut self, a: Mask, b: Mask) -> Mask {
        !self.both(!a, !b)
    }

    /// A register that holds the mask as it is, not inverted.
    pub(super) fn upright(&mut self, mask: Mask) -> Reg {
        if !mask.inverted {
            return mask.reg;
        }
        let all = L::constant_mask(&mut self.asm, u32::MAX);
        self.op(L::MASK, L::MASK_XOR, &[mask.reg, all])
    }

    pub(super) fn mask_or_all(&mut self, mask: Option<Reg>) -> Reg {
        mask.unwrap_or_else(|| L::constant_mask(&mut self.asm, u32::MAX))
    }

    pub(super) fn among_active(&mut self, mask: Mask) -> Mask {
        self.flow.active.map_or(mask, |active| self.both(active.into(), mask))
    }

    /// A general register with a bit for each lane.
    pub(super) fn bits(&mut self, mask: Mask) -> Reg {
        let bits = self.op(View::R32, L::MASK_BITS, &[mask.reg]);
        if mask.inverted { self.op_with(View::R32, forms::XOR_IMMEDIATE, &[bits], (1 << L::LANES) - 1) } else { bits }
    }

    /// Sets the zero flag if no lane is true.
    pub(super) fn test_mask(&mut self, mask: Reg) {
        self.asm.effect(Inst::new(L::MASK_TEST, &[mask, mask]));
    }
}
