//! All that the SIMD targets share: one invocation in each lane, uniform integers in general
//! registers, and masks where control flow diverges. A [`Leaf`] supplies the rest.

mod avx2;
mod avx512;
mod control;
mod leaf;
mod masks;
mod memory;
mod plan;
mod rows;
mod scalar;
mod variables;
mod vector;

use std::marker::PhantomData;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use tepui_ir::{Access, Alu, Exit, Function, If, InstData, Lanes, Loop, Module, Type, Val, Value, Variable, expand};
use tepui_x86::{Assembly, Form, Inst, Program, Reg, View, forms};

use crate::legalize::legalize;
use crate::translator::{Result, Translator, walk};
pub(crate) use avx2::Avx2;
pub(crate) use avx512::Avx512;
use control::Flow;
use leaf::{Leaf, Mask};
use plan::{Plan, SCALAR, VECTOR};

/// The arena starts with a place for inactive lanes to read and write, and one where a vector of
/// offsets is taken apart. The variables follow.
const OFFSETS_AT: i32 = 64;
const VARIABLES_AT: usize = 128;

/// The forms that a value has. A scalar `bool` is 0 or 1, and a scalar `i32` is zero-extended.
#[derive(Clone, Copy, Default)]
struct Place {
    scalar: Option<Reg>,
    /// Only a `bool` is ever inverted.
    vector: Option<Mask>,
}

struct SimdTranslator<'a, L> {
    function: &'a Function,
    plan: &'a Plan<'a>,
    asm: Assembly,
    places: SecondaryMap<Value, Place>,
    /// Each one's offset in the arena.
    variables: SecondaryMap<Variable, i32>,
    /// The mask that each ballot counted.
    ballots: FxHashMap<Value, Mask>,
    flow: Flow,
    /// The vector that is at `OFFSETS_AT`, on every path to here.
    stored_offsets: Option<Reg>,
    returned: Option<Reg>,
    leaf: PhantomData<L>,
}

pub(crate) fn translate<L: Leaf>(module: &Module) -> Result<Program> {
    let function = &legalize::<SimdTranslator<'_, L>>(module, L::LANES)?;
    let mut translator = SimdTranslator::<L> {
        function,
        plan: &Plan::new(function)?,
        asm: Assembly::new(L::ISA, function.insts.len() * 3 / 2),
        places: SecondaryMap::with_capacity(function.values.len()),
        variables: SecondaryMap::new(),
        ballots: FxHashMap::default(),
        flow: Flow::default(),
        stored_offsets: None,
        returned: None,
        leaf: PhantomData,
    };
    for (&param, argument) in function.params.iter().zip(Reg::ARGUMENTS) {
        let view = translator.view(param);
        let scalar =
            if view == View::R64 { argument } else { translator.op(view, forms::MOV, &[argument.viewed(view)]) };
        translator.define_scalar(param, scalar);
    }
    let reserved = translator.lay_out_variables(module);
    walk(&mut translator, function, &function.body)?;
    let result = translator.returned.unwrap_or_else(|| translator.asm.constant(View::R32, 0));
    Ok(translator.asm.finish(result, reserved))
}

impl<L: Leaf> SimdTranslator<'_, L> {
    fn op(&mut self, view: View, form: Form, sources: &[Reg]) -> Reg {
        self.asm.define(view, Inst::new(form, sources))
    }

    fn op_with(&mut self, view: View, form: Form, sources: &[Reg], immediate: i32) -> Reg {
        self.asm.define(view, Inst::new(form, sources).immediate(immediate))
    }

    /// Of the value's scalar form.
    fn view(&self, value: Value) -> View {
        if self.function.ty(value) == Type::I64 { View::R64 } else { View::R32 }
    }

    fn is_bool(&self, value: Value) -> bool {
        self.function.ty(value) == Type::Bool
    }

    fn scalar(&mut self, value: Value) -> Reg {
        match self.plan.first_lane(value) {
            Some(bits) => self.asm.constant(self.view(value), bits),
            None => self.places[value].scalar.expect("the plan asked for a scalar"),
        }
    }

    fn vector(&mut self, value: Value) -> Reg {
        match (self.places[value].vector, self.function.constant_of(value)) {
            (Some(place), _) => place.reg,
            (None, Some(bits)) => self.asm.splat(bits as u32),
            (None, None) => {
                let lanes = self.plan.known(value).expect("the plan asked for a vector");
                self.asm.vector(|lane| lanes[lane] as u32)
            }
        }
    }

    fn mask(&mut self, value: Value) -> Mask {
        self.places[value].vector.unwrap_or_else(|| {
            let lanes = self.plan.known(value).expect("the plan asked for a mask");
            L::constant_mask(&mut self.asm, (0..L::LANES).map(|lane| (lanes[lane] as u32) << lane).sum()).into()
        })
    }

    fn define_scalar(&mut self, value: Value, scalar: Reg) {
        self.define(value, Place { scalar: Some(scalar), vector: None });
    }

    fn define_vector(&mut self, value: Value, vector: impl Into<Mask>) {
        self.define(value, Place { scalar: None, vector: Some(vector.into()) });
    }

    /// Makes, here and once, whichever needed form `place` lacks.
    fn define(&mut self, value: Value, mut place: Place) {
        let needs = self.plan.needs(value);
        match (place.scalar, place.vector) {
            (Some(scalar), None) if needs & VECTOR != 0 && self.is_bool(value) => {
                let truth = self.op(View::R32, forms::NEG, &[scalar]);
                place.vector = Some(L::uniform_mask(&mut self.asm, truth).into());
            }
            (Some(scalar), None) if needs & VECTOR != 0 => {
                place.vector = Some(L::broadcast(&mut self.asm, scalar).into())
            }
            (None, Some(mask)) if needs & SCALAR != 0 && self.is_bool(value) => {
                let bits = self.bits(mask);
                place.scalar = Some(self.op_with(View::R32, forms::AND_IMMEDIATE, &[bits], 1));
            }
            (None, Some(vector)) if needs & SCALAR != 0 => place.scalar = Some(self.extract(vector.reg, 0)),
            _ => {}
        }
        self.places[value] = place;
    }
}

impl<L: Leaf> Translator for SimdTranslator<'_, L> {
    fn expand<'b>(op: Alu, to: Type, args: &[Val<'b>]) -> Option<Val<'b>> {
        match op {
            Alu::Mad => None,
            Alu::UDiv if to == Type::I32 => Some(vector::unsigned_quotient(args[0], args[1])),
            _ => expand::expand(op, to, args),
        }
    }

    fn wants(&self, inst: &InstData) -> bool {
        inst.op.has_effect() || inst.results().any(|result| self.plan.homes(inst.op, result) != 0)
    }

    fn alu(&mut self, op: Alu, inst: &InstData) -> Result {
        let (result, mut place) = (inst.result(), Place::default());
        let homes = self.plan.homes(inst.op, result);
        if homes & SCALAR != 0 {
            place.scalar = Some(self.scalar_alu(op, &inst.args, result));
        }
        if homes & VECTOR != 0 && self.is_bool(result) {
            place.vector = Some(self.mask_alu(op, &inst.args));
        } else if homes & VECTOR != 0 {
            place.vector = Some(self.vector_alu(op, &inst.args)?.into());
        }
        self.define(result, place);
        Ok(())
    }

    fn get(&mut self, variable: Variable, index: Value, result: Value) -> Result {
        self.read_variable(variable, index, result);
        Ok(())
    }

    fn set(&mut self, variable: Variable, index: Value, value: Value) -> Result {
        self.write_variable(variable, index, value);
        Ok(())
    }

    fn load(&mut self, access: Access, inst: &InstData) -> Result {
        if self.plan.uniformity.is_uniform(inst.args[1]) {
            self.load_uniform(access, inst);
        } else {
            self.load_varying(access, inst);
        }
        Ok(())
    }

    fn store(&mut self, access: Access, inst: &InstData) -> Result {
        if self.plan.uniformity.is_uniform(inst.args[1]) {
            self.store_uniform(access, inst);
        } else {
            self.store_varying(access, inst);
        }
        Ok(())
    }

    fn load_rows(&mut self, access: Access, inst: &InstData) -> Result {
        let rows = self.row_addresses(access, &inst.args);
        let words = self.read_rows(access, &rows);
        inst.results().zip(words).for_each(|(result, word)| self.define_vector(result, word));
        Ok(())
    }

    fn store_rows(&mut self, access: Access, inst: &InstData) -> Result {
        let (address, values) = inst.args.split_at(inst.args.len() - usize::from(access.count));
        let (rows, words) = (self.row_addresses(access, address), self.vectors(values));
        self.write_rows(access, &rows, &words);
        Ok(())
    }

    fn atomic(&mut self, _: tepui_ir::Atomic, _: bool, _: &InstData) -> Result {
        Err(crate::Error::unsupported("atomics"))
    }

    fn fence(&mut self) -> Result {
        Err(crate::Error::unsupported("fences"))
    }

    fn lanes(&mut self, op: Lanes, inst: &InstData) -> Result {
        let (args, result) = (&inst.args, inst.result());
        let vector = match op {
            Lanes::Index => unreachable!("the plan folds it"),
            Lanes::Ballot => {
                let mask = self.mask(args[0]);
                let active = self.among_active(mask);
                let bits = self.bits(active);
                self.define_scalar(result, bits);
                self.ballots.insert(result, active);
                return Ok(());
            }
            Lanes::FromBits => {
                let bits = self.scalar(args[0]);
                L::mask_from_bits(&mut self.asm, bits)
            }
            Lanes::PermuteRow => self.permute_row(args[0], args[1]),
            Lanes::SwapRows => {
                let value = self.vector(args[0]);
                self.op_with(L::VECTOR, forms::SHUFFLE_ROWS, &[value, value], L::SWAP_ROWS)
            }
        };
        self.define_vector(result, vector);
        Ok(())
    }

    fn read_lane(&mut self, lane: usize, value: Value, result: Value) -> Result {
        let (value, needs) = (self.vector(value), self.plan.needs(result));
        let scalar = (needs & SCALAR != 0).then(|| self.extract(value, lane));
        let vector = (needs & VECTOR != 0).then(|| self.spread(value, lane).into());
        self.define(result, Place { scalar, vector });
        Ok(())
    }

    fn branch(&mut self, node: &If) -> Result {
        self.translate_if(node)
    }

    fn repeat(&mut self, node: &Loop) -> Result {
        self.translate_loop(node)
    }

    fn exit(&mut self, exit: Exit, args: &[Value]) -> Result {
        match exit {
            Exit::Yield => self.yield_to_if(args),
            Exit::Break => self.break_loop(args),
            Exit::Continue => self.continue_loop(args),
            Exit::Return => self.returned = args.first().map(|&result| self.scalar(result)),
            Exit::Unreachable => {}
        }
        Ok(())
    }
}
