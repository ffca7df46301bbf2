//! Turns a checked shader into IR, once the linker has said where its inputs, outputs and uniforms are.
//!
//! A variable that is never written after its initialiser is just that initialiser's values. Any other is an
//! IR variable, which the optimiser promotes.

mod expression;
mod inputs;
mod place;
mod statement;
mod uniform;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use tepui_ir::{self as ir, Builder, Exit, Input, Output, Precision, Shader, Stage};
use tepui_syntax::{Result, bail};

use crate::limits;
use crate::math::{Scalars, scalar};
use crate::tree::{Direction, ExprId, FunctionId, Stmt, Storage, Tree, VariableId};
use crate::types::{Holds, Type};
use crate::version::{Feature, Language};
use place::Place;
use statement::Breakable;
pub use uniform::StateReads;

/// Larger values go to memory, so that naming a variable takes constant time.
const MOST_BOUND_SCALARS: usize = 16;

/// Where a uniform or a block starts.
#[derive(Clone, Copy, Default)]
pub struct UniformBinding {
    pub buffer: u32,
    pub word: u32,
    pub texture_slot: u32,
}

/// How one stage connects to the rest of its program.
#[derive(Default)]
pub struct Interface {
    /// For each active uniform and block.
    pub uniforms: SecondaryMap<VariableId, UniformBinding>,
    /// For each active input, what its scalars receive. Without one, a scalar is zero.
    pub inputs: Vec<(VariableId, Vec<Option<Input>>)>,
    /// Each with the variable and the scalar that it is. Without them, it is zero.
    pub outputs: Vec<(Output, Option<(VariableId, u32)>)>,
}

/// What a function adds to its caller when it is inlined.
#[derive(Clone, Copy, Default)]
struct Cost {
    operations: usize,
    nesting: usize,
}

#[derive(Clone, Default)]
enum Home<'b> {
    #[default]
    Undecided,
    /// Even a constant belongs to one IR function, so only a variable that one function names can be here.
    Values(Scalars<'b>),
    /// With the type of its elements.
    Memory(ir::Variable, ir::Type),
}

struct Lowerer<'b> {
    builder: &'b Builder,
    tree: &'b Tree,
    interface: &'b Interface,
    stage: Stage,
    /// Those of `main`'s parameters.
    inputs: Vec<Input>,
    /// For each input that is read at an offset, how it changes across the pixel.
    slopes: FxHashMap<VariableId, ir::Variable>,
    state_reads: &'b mut StateReads,
    homes: SecondaryMap<VariableId, Home<'b>>,
    lowered: SecondaryMap<FunctionId, (ir::FunctionId, Cost)>,
    variable_scalars: usize,
    /// Of the functions that are finished.
    earlier_operations: usize,
    /// The function being lowered, or `None` for `main`.
    function: Option<FunctionId>,
    cost: Cost,
    /// The part of `cost` that its callees make up.
    inlined_operations: usize,
    breakables: Vec<Breakable<'b>>,
}

pub fn lower(tree: &Tree, language: &Language, interface: &Interface, state_reads: &mut StateReads) -> Result<Shader> {
    let builder = &Builder::new();
    let Some((&main, helpers)) = tree.reachable.split_last() else { bail!(None, "there is no `main`") };
    // Exact arithmetic gives an expression the same value in every shader that has it.
    let invariant = language.all_invariant || tree.stored_in(Storage::Output).any(|(_, output)| output.invariant);
    builder.set_precision(if invariant { Precision::Exact } else { Precision::Relaxed });
    let mut lowerer = Lowerer {
        builder,
        tree,
        interface,
        stage: language.stage,
        inputs: Vec::new(),
        slopes: FxHashMap::default(),
        state_reads,
        homes: SecondaryMap::with_capacity(tree.variables.len()),
        lowered: SecondaryMap::new(),
        variable_scalars: 0,
        earlier_operations: 0,
        function: None,
        cost: Cost::default(),
        inlined_operations: 0,
        breakables: Vec::new(),
    };
    // Where a function is never defined, it is a call of it that fails.
    for &helper in helpers.iter().filter(|&&id| tree.functions[id].body.is_some() || !language.has(Feature::DEAD_CALLS))
    {
        lowerer.helper(helper)?;
    }
    let results = lowerer.main(main)?;
    Ok(Shader {
        stage: language.stage,
        inputs: std::mem::take(&mut lowerer.inputs),
        outputs: interface.outputs.iter().map(|&(output, _)| output).collect(),
        module: builder.finish(&results),
    })
}

impl<'b> Lowerer<'b> {
    fn charge(&mut self, operations: usize) -> Result<()> {
        self.cost.operations += operations;
        limits::OPERATIONS.check_anywhere(self.cost.operations)?;
        limits::OPERATIONS.check_anywhere(self.earlier_operations + self.cost.operations - self.inlined_operations)
    }

    /// Records that control flow goes `beyond` the blocks that are open.
    fn reach(&mut self, beyond: usize) -> Result<()> {
        self.cost.nesting = self.cost.nesting.max(self.builder.raw().depth() + beyond);
        limits::CONTROL_NESTING.check_anywhere(self.cost.nesting)
    }

    fn append_types(&mut self, ty: Type, into: &mut Vec<ir::Type>) -> Result<()> {
        self.charge(self.tree.types.scalars(ty) as usize)?;
        self.tree.types.for_each_scalar(ty, &mut |scalar| into.push(scalar::ir_type(scalar)));
        Ok(())
    }

    /// Adds parameters to the IR function for a variable's scalars.
    fn receive(&mut self, id: VariableId) -> Result<()> {
        let mut types = Vec::new();
        self.append_types(self.tree.variables[id].ty, &mut types)?;
        self.initialise(id, types.into_iter().map(|ty| self.builder.param(ty)).collect())
    }

    fn body(&self, id: FunctionId) -> Result<&'b [Stmt]> {
        let function = &self.tree.functions[id];
        let Some(body) = &function.body else { bail!(None, "`{}` is called, but never defined", function.name) };
        Ok(body)
    }

    /// In the IR, a function's results are its own and then its `out` parameters.
    fn helper(&mut self, id: FunctionId) -> Result<()> {
        let function = &self.tree.functions[id];
        self.function = Some(id);
        self.builder.begin_function();
        let mut result_types = Vec::new();
        self.append_types(function.result, &mut result_types)?;
        for parameter in &function.parameters {
            if parameter.direction != Direction::Out {
                self.receive(parameter.variable)?;
            }
            if parameter.direction != Direction::In {
                self.append_types(self.tree.variables[parameter.variable].ty, &mut result_types)?;
            }
        }
        self.statements(self.body(id)?)?;
        let result = &result_types[..self.tree.types.scalars(function.result) as usize];
        self.leave(result.iter().map(|&ty| self.builder.constant(ty, 0)).collect())?;

        let function = self.builder.end_function(&result_types);
        let cost = std::mem::take(&mut self.cost);
        self.earlier_operations += cost.operations - std::mem::take(&mut self.inlined_operations);
        self.lowered[id] = (self.builder.module().functions.push(function), cost);
        Ok(())
    }

    fn main(&mut self, id: FunctionId) -> Result<Scalars<'b>> {
        self.function = None;
        self.receive_inputs()?;
        // Constants first, because the tables among them are declared where they are first used.
        for constants in [true, false] {
            for &global in &self.tree.prologue {
                let variable = &self.tree.variables[global];
                let value = variable.initialiser.expect("the prologue has initialisers");
                if self.tree.constant(value).is_some() == constants && (variable.active || !constants) {
                    self.compute_initial(global, value)?;
                }
            }
        }
        self.statements(self.body(id)?)?;
        self.results()
    }

    /// What `main` returns.
    fn results(&mut self) -> Result<Scalars<'b>> {
        if self.stage == Stage::Geometry { Ok(Scalars::new()) } else { self.outputs() }
    }

    /// Runs `compute`, with exact arithmetic if `is_precise`.
    fn precisely<T>(&mut self, is_precise: bool, compute: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.builder.precision();
        self.builder.set_precision(if is_precise { Precision::Exact } else { outer });
        let result = compute(self);
        self.builder.set_precision(outer);
        result
    }

    fn compute_initial(&mut self, id: VariableId, value: ExprId) -> Result<()> {
        let value = self.precisely(self.tree.variables[id].precise, |this| this.value(value))?;
        self.initialise(id, value)
    }

    fn outputs(&mut self) -> Result<Scalars<'b>> {
        self.charge(self.interface.outputs.len())?;
        let mut values = Scalars::with_capacity(self.interface.outputs.len());
        let mut whole = (None, Scalars::new());
        for &(_, source) in &self.interface.outputs {
            let Some((id, scalar)) = source else {
                values.push(self.builder.f32(0.0));
                continue;
            };
            if whole.0 != Some(id) {
                whole = (Some(id), self.read(id)?);
            }
            values.push(whole.1[scalar as usize]);
        }
        Ok(values)
    }

    /// Returns from the function being lowered.
    fn leave(&mut self, mut results: Scalars<'b>) -> Result<()> {
        match self.function {
            None => results = self.results()?,
            Some(id) => {
                for parameter in self.tree.functions[id].parameters.iter().filter(|p| p.direction != Direction::In) {
                    results.extend(self.read(parameter.variable)?);
                }
            }
        }
        self.builder.exit(Exit::Return, &results);
        Ok(())
    }

    fn read(&mut self, id: VariableId) -> Result<Scalars<'b>> {
        let place = self.variable(id)?;
        self.load(&place, self.tree.variables[id].ty)
    }

    fn initialise(&mut self, id: VariableId, values: Scalars<'b>) -> Result<()> {
        let variable = &self.tree.variables[id];
        if !variable.is_written() && !variable.needs_memory && values.len() <= MOST_BOUND_SCALARS {
            self.homes[id] = Home::Values(values);
            return Ok(());
        }
        let place = self.variable(id)?;
        self.store(&place, &values)
    }

    fn variable(&mut self, id: VariableId) -> Result<Place<'b>> {
        let (variable, ty) = match (&self.homes[id], self.tree.variables[id].storage) {
            (_, Storage::Uniform | Storage::Block) => return Ok(Place::Uniform(self.uniform(id))),
            (Home::Values(values), _) => return Ok(Place::Values(values.clone())),
            (&Home::Memory(variable, ty), _) => (variable, ty),
            (Home::Undecided, _) => self.allocate(id)?,
        };
        Ok(Place::Memory { variable, ty, at: self.builder.i32(0) })
    }

    fn allocate(&mut self, id: VariableId) -> Result<(ir::Variable, ir::Type)> {
        let summary = self.tree.types.summary(self.tree.variables[id].ty);
        self.variable_scalars += summary.scalars as usize;
        limits::VARIABLE_SCALARS.check_anywhere(self.variable_scalars)?;
        let ty = match summary.holds - Holds::ARRAY - Holds::STRUCT - Holds::MATRIX {
            Holds::FLOAT => ir::Type::F32,
            Holds::BOOL => ir::Type::Bool,
            _ => ir::Type::I32,
        };
        let variable = self.builder.variable(ty, summary.scalars);
        self.homes[id] = Home::Memory(variable, ty);
        Ok((variable, ty))
    }
}
