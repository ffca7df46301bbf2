//! The instructions that insist on `rax` and `rdx`.

use iced_x86::Code;

use super::Allocator;
use super::operands::Uses;
use super::output::Operand;
use super::state::{Physical, RAX, RDX};
use crate::{Form, Inst, View, forms};

impl Allocator<'_> {
    /// Returns the register that it wrote.
    pub(super) fn accumulate(&mut self, form: Form, inst: &Inst, uses: &Uses) -> Physical {
        let [Some(first), Some(second), ..] = *uses else { unreachable!("it has two sources") };
        self.pinned |= 1 << RAX | 1 << RDX;
        [RAX, RDX].into_iter().for_each(|physical| self.vacate(physical));
        uses[1..].iter().flatten().for_each(|used| self.fetch(used.reg.index()));
        match self.register_of(first.reg.index()) {
            Some(held) => self.output.copy(RAX, held, first.reg.index()),
            None => self.output.load(RAX, first.reg.index()),
        }
        let wide = first.reg.view == View::R64;
        match form {
            forms::DIV => {
                self.output.emit(forms::MOV_IMMEDIATE, &[Operand::Register(RDX, View::R32), Operand::Immediate(0)]);
            }
            forms::IDIV => self.output.bare(if wide { Code::Cqo } else { Code::Cdq }),
            _ => {}
        }
        let second = Operand::Register(self.register_of(second.reg.index()).expect("it was fetched"), second.reg.view);
        let operands: Vec<Operand> = self.address(inst).into_iter().chain([second]).collect();
        self.output.emit_as(form, wide, &operands).set_has_lock_prefix(inst.locked);
        if form == forms::MUL { RDX } else { RAX }
    }

    fn vacate(&mut self, physical: Physical) {
        if self.state.used >> physical & 1 != 0 {
            let (value, dirty) = (self.state.value(physical), self.state.is_dirty(physical));
            let elsewhere = self.take(value);
            self.output.copy(elsewhere, physical, value);
            self.forget(value);
            self.assign(elsewhere, value, dirty);
            self.pinned |= 1 << elsewhere;
        }
    }
}
