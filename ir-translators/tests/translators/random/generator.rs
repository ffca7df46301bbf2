//! Makes a program: its functions, its values and its arithmetic.

use fastrand::Rng;
use tepui_ir::Type::{Bool, F16, F32, F64, I8, I16, I32, I64};
use tepui_ir::{Alu, Builder, Exit, FunctionId, Lanes, Module, Op, Signature, Type, Val, Variable, VariableData};

use super::control::Context;
use crate::arithmetic::typings;
use crate::machine::lane_index;

#[derive(Clone, Copy, PartialEq)]
pub enum Coupling {
    /// No lane can tell that there are others.
    None,
    /// Operations across lanes, and stores that overlap.
    Any,
    /// As `None`, with only the floats and the operations that a GPU has exactly.
    Shader,
}

/// The operations that a GPU only approximates.
pub fn is_approximate(op: Alu) -> bool {
    matches!(op, Alu::FDiv | Alu::Sqrt | Alu::Rsqrt) || matches!(op.signature(), Signature::Single(_))
}

#[derive(Clone, Copy)]
pub struct Entry<'b> {
    pub val: Val<'b>,
    /// For certain, so that it may go where a uniform value must.
    pub uniform: bool,
}

pub struct Generator<'a, 'b> {
    pub b: &'b Builder,
    pub rng: &'a mut Rng,
    pub lanes: usize,
    pub coupling: Coupling,
    /// Any type may be used anywhere, as in a kernel. Otherwise nothing needs lowering, as in a shader.
    pub all_types: bool,
    /// The values in scope.
    pub pool: Vec<Entry<'b>>,
    pub input: Val<'b>,
    pub output: Val<'b>,
    /// Statements that are yet to be made.
    pub fuel: usize,
    pub next_slot: usize,
    variables: Vec<Variable>,
    functions: Vec<FunctionId>,
}

/// A small integer, a modest float or any bits.
pub fn word(rng: &mut Rng) -> u32 {
    match rng.u8(..4) {
        0 => rng.i32(-2..34) as u32,
        1 => (rng.i32(-8..9) as f32 / 4.0).to_bits(),
        2 => (rng.f32() * 20.0 - 10.0).to_bits(),
        _ => rng.u32(..),
    }
}

/// The kernel takes its input, its output, an `i32` and an `i64`, and returns an `i32`.
pub fn generate(rng: &mut Rng, lanes: usize, coupling: Coupling) -> Module {
    let b = &Builder::new();
    let [input, output, narrow, wide] = [I64, I64, I32, I64].map(|ty| b.param(ty));
    let (size, all_types) = (4 << rng.u8(..7), rng.bool());
    let (pool, variables, functions) = Default::default();
    let mut generator = Generator {
        b,
        rng,
        lanes,
        coupling,
        all_types,
        pool,
        input,
        output,
        fuel: 0,
        next_slot: 0,
        variables,
        functions,
    };
    for _ in 0..generator.rng.u8(..4) {
        let (ty, len) = (generator.ty(false), generator.one_of(&[1, 2, 4, 7, 33]));
        generator.variables.push(b.variable(ty, len));
    }
    (0..generator.rng.u8(..3)).for_each(|_| generator.function(size / 4));
    (generator.input, generator.output, generator.fuel) = (input, output, size);
    generator.pool = [narrow, wide].map(|val| Entry { val, uniform: true }).into();
    generator.begin();
    while generator.fuel > 0 {
        generator.statement(&Context::default());
    }
    generator.observe(0);
    let result = generator.pick(I32, true).val;
    b.finish(&[result])
}

impl<'b> Generator<'_, 'b> {
    pub fn one_in(&mut self, odds: usize) -> bool {
        self.rng.usize(..odds) == 0
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn ty(&mut self, uniform: bool) -> Type {
        if self.all_types && self.rng.bool() {
            return self.unusual_type(&[I8, I16, I64, I64, F16, F64, F64]);
        }
        self.one_of(&[Bool, I32, I32, F32, F32, I64][..5 + usize::from(uniform)])
    }

    pub fn unusual_type(&mut self, choices: &[Type]) -> Type {
        Some(self.one_of(choices)).filter(|&ty| self.allows(ty)).unwrap_or(I64)
    }

    fn allows(&self, ty: Type) -> bool {
        self.coupling != Coupling::Shader || !matches!(ty, F16 | F64)
    }

    pub fn add(&mut self, val: Val<'b>, uniform: bool) {
        self.pool.push(Entry { val, uniform });
    }

    /// Mostly a recent value, which makes long chains; otherwise any, which makes long lives.
    pub fn pick(&mut self, ty: Type, uniform: bool) -> Entry<'b> {
        let fits = |entry: &&Entry<'b>| entry.val.ty() == ty && (entry.uniform || !uniform);
        let reach = if self.rng.bool() { 3 } else { usize::MAX };
        let found: Vec<Entry<'b>> = self.pool.iter().rev().filter(fits).take(reach).copied().collect();
        if !found.is_empty() && !self.one_in(8) {
            return self.one_of(&found);
        }
        let bits = match self.rng.u8(..4) {
            0 => ty.number(self.one_of(&[0.0, 1.0, -1.0])),
            _ if ty.bits() == 64 && self.rng.bool() => self.rng.u64(..),
            _ if matches!(ty, F16 | F64) || ty == F32 && self.coupling == Coupling::Shader => {
                ty.round(self.rng.f64() * 20.0 - 10.0)
            }
            _ => word(self.rng).into(),
        };
        Entry { val: self.b.constant(ty, bits), uniform: true }
    }

    /// Which NaN an operation gives is unspecified, so none may be seen as bits.
    pub fn definite(&mut self, val: Val<'b>) -> Val<'b> {
        if val.ty().is_float() { val.equals(val).select(val, 0.75) } else { val }
    }

    /// Gives a function something to work on.
    fn begin(&mut self) {
        self.add(lane_index(self.b), false);
        (0..3).for_each(|_| self.load());
    }

    fn function(&mut self, fuel: usize) {
        self.b.begin_function();
        (self.input, self.output, self.fuel) = (self.b.param(I64), self.b.param(I64), fuel);
        self.pool.clear();
        for _ in 0..self.rng.u8(..4) {
            let ty = self.ty(false);
            self.add(self.b.param(ty), false);
        }
        let results: Vec<Type> = (0..self.rng.u8(..3)).map(|_| self.ty(false)).collect();
        self.begin();
        while self.fuel > 0 {
            self.statement(&Context::returning(&results));
        }
        let values = self.picks(&results, false);
        self.b.exit(Exit::Return, &values);
        let function = self.b.end_function(&results);
        self.functions.push(self.b.module().functions.push(function));
    }

    pub fn picks(&mut self, types: &[Type], uniform: bool) -> Vec<Val<'b>> {
        types.iter().map(|&ty| self.pick(ty, uniform).val).collect()
    }

    pub fn call(&mut self) {
        let Some(&id) = self.rng.choice(&self.functions) else { return };
        let callee = self.b.module().functions[id].clone();
        let mut args = vec![self.input, self.output];
        args.extend(self.picks(&callee.types_of(callee.params[2..].iter().copied()), false));
        self.b.inst(Op::Call(id), &args, &callee.result_types).into_iter().for_each(|val| self.add(val, false));
    }

    pub fn arithmetic(&mut self) {
        use Alu::{And, FAdd, FLt, FMul, FNeg, Fma, IAdd, IMul, ISub, Not, SLt, Select, Shl, Xor};
        let common = [IAdd, ISub, IMul, Shl, Xor, And, Not, Select, SLt, FLt, FAdd, FMul, FNeg, Fma];
        if self.one_in(16) {
            return self.logic_tree();
        }
        if self.one_in(16) {
            return self.bit_field();
        }
        let op = if self.rng.bool() { self.one_of(Alu::ALL) } else { self.one_of(&common) };
        let mut choices = typings(op);
        choices.retain(|(types, result)| types.iter().chain([result]).all(|&ty| self.allows(ty)));
        choices.retain(|_| self.coupling != Coupling::Shader || !is_approximate(op));
        let on_integers = matches!(op.signature(), Signature::Int(_) | Signature::Logic(_) | Signature::IntToInt);
        let is_basic = |ty: &Type| matches!(ty, Bool | I32 | F32) || *ty == I64 && on_integers;
        if !self.all_types || self.one_in(3) {
            choices.retain(|(types, result)| types.iter().chain([result]).all(is_basic));
        }
        let Some((types, result)) = self.rng.choice(choices) else { return };
        let only_uniform = !self.all_types && (result == I64 || types.contains(&I64)) || self.one_in(4);
        let args: Vec<Entry<'b>> = types.iter().map(|&ty| self.pick(ty, only_uniform)).collect();
        let sees_bits = matches!(op.signature(), Signature::Single(_) | Signature::Bitcast | Signature::Fixed(..));
        let vals: Vec<Val<'b>> =
            args.iter().map(|arg| if sees_bits { self.definite(arg.val) } else { arg.val }).collect();
        let mut val = self.b.typed_alu(op, result, &vals);
        // Out of their domains, these make a NaN on the way and take its sign.
        if matches!(op, Alu::Asin | Alu::Acos | Alu::Atan2) {
            val = val.abs();
        }
        self.add(val, args.iter().all(|arg| arg.uniform));
    }

    /// Masks that may clear nothing, and shifts that may make a rotation.
    fn bit_field(&mut self) {
        let Entry { val, uniform } = self.pick(I32, false);
        let [first, second] = [(); 2].map(|()| self.one_of(&[7, 8, 16, 24, 25]));
        let mask = self.one_of(&[0x7f, 0xff, 0xffff, 0xff00]);
        let field =
            self.one_of(&[(val >> first) & mask, (val & mask) << first, (val << first) | (val >> second), val & mask]);
        self.add(field, uniform);
    }

    /// Few leaves and results that are used once, which AVX-512 does in few instructions.
    fn logic_tree(&mut self) {
        let leaves = self.picks(&[I32; 4], false);
        let mut tree = leaves[0];
        for _ in 0..self.rng.u8(1..6) {
            let (op, leaf) = (self.one_of(&[Alu::And, Alu::Or, Alu::Xor]), self.one_of(&leaves));
            tree = if self.one_in(4) { !tree } else { tree }.apply(op, if self.one_in(4) { !leaf } else { leaf });
        }
        let chosen = self.pick(Bool, false).val.select(tree, leaves[1]);
        let kept = self.one_of(&[tree, chosen]);
        self.add(kept, false);
    }

    pub fn variable(&mut self) {
        let Some(&variable) = self.rng.choice(&self.variables) else { return };
        let data = self.b.module().variables[variable];
        if self.one_in(4) {
            return self.fill(variable, data);
        }
        // Some variables have only constant indices, so that they become values.
        let index = if variable.as_u32() % 2 == 0 || self.one_in(3) {
            self.b.i32(self.rng.u32(..data.len) as i32)
        } else {
            let uniform = self.rng.bool();
            (self.pick(I32, uniform).val & (data.len.next_power_of_two() - 1)).apply(Alu::UMin, data.len - 1)
        };
        if self.rng.bool() {
            self.add(self.b.get(variable, index), false);
        } else {
            let value = self.pick(data.ty, false).val;
            self.b.set(variable, index, value);
        }
    }

    /// Writes every element, or all but the first or the last.
    fn fill(&mut self, variable: Variable, VariableData { ty, len }: VariableData) {
        let (b, value) = (self.b, self.pick(ty, false).val);
        let (first, end) = (i32::from(self.one_in(4)), len as i32 - i32::from(self.one_in(4)));
        if self.rng.bool() {
            return (first..end).for_each(|index| b.set(variable, b.i32(index), value));
        }
        let index = b.begin_loop(&[b.i32(first)])[0];
        b.exit_if(index.ge(end), Exit::Break, &[]);
        b.set(variable, index, value);
        b.end_loop(&[index + 1], &[]);
    }

    pub fn across_lanes(&mut self) {
        let ty = self.one_of(&[I32, F32]);
        let value = self.pick(ty, false).val;
        match if self.coupling != Coupling::Any { 0 } else { self.rng.u8(..7) } {
            0 => {
                let bits = self.pick(I32, true).val;
                self.add(self.b.inst(Op::Lanes(Lanes::FromBits), &[bits], &[Bool])[0], false);
            }
            1 => {
                let votes = self.pick(Bool, false).val.ballot();
                self.add(votes, true);
            }
            2 => {
                let lane = self.rng.usize(..self.lanes);
                self.add(value.read_lane(lane), true);
            }
            3 => self.add(value.swap_rows(), false),
            6 => {
                let picks = self.pick(I32, false).val;
                self.add(self.b.inst(Op::Lanes(Lanes::Permute), &[value, picks], &[ty])[0], false);
            }
            kind => {
                let picks = if kind == 4 { self.pick(I32, false).val } else { lane_index(self.b) ^ self.rng.i32(..4) };
                self.add(value.permute_row(picks), false);
            }
        }
    }

    /// Folds the values from `start` on into a hash that goes to the output.
    pub fn observe(&mut self, start: usize) {
        let mut hash = self.b.i32(0);
        // Leaving some out leaves the optimiser and the translators something to drop.
        let skips = self.one_of(&[2, 1000]);
        for Entry { val, .. } in self.pool.split_at(start).1.to_vec() {
            let word = match val.ty().bits() {
                _ if self.one_in(skips) => continue,
                1 => val.select(self.b.i32(5), 9),
                8 => val.convert(Alu::UResize, I32),
                16 => self.definite(val).bitcast(I16).convert(Alu::UResize, I32),
                32 => self.definite(val).bits(),
                _ => {
                    let bits = self.definite(val).bitcast(I64);
                    (bits ^ (bits >> 32)).convert(Alu::UResize, I32)
                }
            };
            hash = hash * 31 + word;
        }
        self.accumulate(hash);
    }
}
