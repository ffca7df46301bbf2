//! All that the SIMD targets share: one invocation in each lane, uniform integers in general
//! registers, and masks where control flow diverges. A [`Leaf`] supplies the rest.

mod avx2;
mod avx512;
mod control;
mod division;
mod doubles;
mod expand;
mod joins;
mod leaf;
mod masks;
mod memory;
mod offsets;
mod plan;
mod scalar;
mod values;
mod vector;

use std::marker::PhantomData;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use tepui_ir::{Access, Alu, Atomic, Exit, Function, If, InstData, Lanes, Loop, Module, Type, Val, Value, Variable};
use tepui_opt::{Class, Uniformity, lower_types, types_are_lowered};
use tepui_x86::{Address, Assembly, Inst, Program, Reg, View, forms};

use crate::legalize::legalize;
use crate::translator::{Error, Result, Translator, walk};
pub(crate) use avx2::Avx2;
pub(crate) use avx512::Avx512;
use control::Flow;
use leaf::{Leaf, Mask};
use plan::{Plan, SCALAR, VECTOR};
use values::Place;

struct SimdTranslator<'a, L> {
    function: &'a Function,
    plan: &'a Plan<'a>,
    asm: Assembly,
    places: SecondaryMap<Value, Place>,
    /// Each one's offset in the arena.
    variables: SecondaryMap<Variable, i32>,
    /// The mask that each ballot counted.
    ballots: FxHashMap<Value, Mask>,
    /// For each `PackHalf`, its results before they were spread into words.
    halves: FxHashMap<Value, Reg>,
    /// For each load with a mask, outside which it is zero.
    loaded_under: FxHashMap<Value, Reg>,
    flow: Flow,
    /// The vector that of offsets that is in the arena, on every path to here.
    stored_offsets: Option<Reg>,
    returned: Option<Reg>,
    leaf: PhantomData<L>,
}

pub(crate) fn translate<L: Leaf>(module: &Module) -> Result<Program> {
    const PARAMS: &[Class] = &[Class::Constant; 4];
    let prepare = |module: &Module| {
        let function = legalize::<SimdTranslator<'_, L>>(module, L::LANES)?;
        let uniformity = Uniformity::analyze(&function, PARAMS);
        Ok(types_are_lowered(module, &function, &uniformity).then_some((function, uniformity)))
    };
    if let Some((function, uniformity)) = prepare(module)? {
        return translate_lowered::<L>(module, &Plan::new(&function, uniformity));
    }
    let mut module = module.clone();
    lower_types(&mut module, PARAMS);
    let (function, uniformity) =
        prepare(&module)?.ok_or_else(|| Error::unsupported("a base address that differs between lanes"))?;
    translate_lowered::<L>(&module, &Plan::new(&function, uniformity))
}

fn translate_lowered<L: Leaf>(module: &Module, plan: &Plan<'_>) -> Result<Program> {
    let function = plan.function;
    let mut translator = SimdTranslator::<L> {
        function,
        plan,
        asm: Assembly::new(L::ISA, function.insts.len() * 3 / 2),
        places: SecondaryMap::with_capacity(function.values.len()),
        variables: SecondaryMap::new(),
        ballots: FxHashMap::default(),
        halves: FxHashMap::default(),
        loaded_under: FxHashMap::default(),
        flow: Flow::default(),
        stored_offsets: None,
        returned: None,
        leaf: PhantomData,
    };
    translator.asm.funnel_shifts = crate::target::has_funnel_shifts();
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

impl<L: Leaf> Translator for SimdTranslator<'_, L> {
    type Features = ();

    fn expand<'b>((): (), op: Alu, to: Type, args: &[Val<'b>]) -> Option<Val<'b>> {
        expand::expand::<L>(op, to, args)
    }

    fn wants(&self, inst: &InstData) -> bool {
        inst.op.has_effect() || inst.results().any(|result| self.plan.homes(inst.op, result) != 0)
    }

    fn alu(&mut self, op: Alu, inst: &InstData) -> Result {
        let (result, mut place) = (inst.result(), Place::default());
        if self.is_double(result) {
            let halves = self.double_alu(op, &inst.args, result);
            self.define_doubles(result, halves);
            return Ok(());
        }
        let homes = self.plan.homes(inst.op, result);
        if homes & SCALAR != 0 {
            place.scalar = Some(self.scalar_alu(op, &inst.args, result));
        }
        if homes & VECTOR != 0 && self.is_bool(result) {
            place.vector = Some(self.mask_alu(op, &inst.args));
        } else if homes & VECTOR != 0 {
            place.vector = Some(self.vector_alu(op, &inst.args, result)?.into());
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
        self.translate_load_rows(access, inst);
        Ok(())
    }

    fn store_rows(&mut self, access: Access, inst: &InstData) -> Result {
        self.translate_store_rows(access, inst);
        Ok(())
    }

    fn atomic(&mut self, op: Atomic, shared: bool, once: bool, inst: &InstData) -> Result {
        self.translate_atomic(op, shared, once, inst);
        Ok(())
    }

    fn prefetch(&mut self, base: Value, offset: Value) -> Result {
        let address = Address::at(self.scalar(base)).indexed(self.scalar(offset));
        self.asm.effect(Inst::new(forms::PREFETCH, &[]).memory(address));
        Ok(())
    }

    fn fence(&mut self) -> Result {
        self.translate_fence();
        Ok(())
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
            Lanes::Permute => {
                let sources = self.vectors(&[args[1], args[0]]);
                self.op(L::VECTOR, forms::VPERMD, &sources)
            }
            Lanes::SwapRows => {
                let value = self.vector(args[0]);
                self.op_with(L::VECTOR, forms::SHUFFLE_ROWS, &[value, value], L::SWAP_ROWS)
            }
        };
        self.define_vector(result, vector);
        Ok(())
    }

    fn read_lane(&mut self, lane: usize, inst: &InstData) -> Result {
        let result = inst.result();
        let (value, needs) = (self.vector(inst.args[0]), self.plan.needs(result));
        let scalar = (needs & SCALAR != 0).then(|| self.extract(value, lane));
        let vector = (needs & VECTOR != 0).then(|| self.spread(value, lane).into());
        self.define(result, Place { scalar, vector, ..Place::default() });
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
