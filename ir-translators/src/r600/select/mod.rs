//! Chooses instructions, as the member of the translators' hierarchy for these chips.
//!
//! A `bool` is zero or all ones. Each instruction is emitted as it comes; one that can absorb its operand emits that
//! again within itself, and the back end drops what is left unused.

mod alu;
mod conditions;
mod functions;
mod gather;
mod memory;
mod rings;
mod sums;
mod textures;

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use tepui_ir::{
    Access, Alu, ComputeShader, Exit, Function, If, ImageOp, InstData, Loop, MemoryOp, Module, Object, ObjectData,
    Output, Shader, Stage, TextureOp, Type, Val, Value, Variable, VariableData,
};
use tepui_r600::backend::{Array, Builder, Src};
use tepui_r600::{AluOp, FlowOp};

use super::{Binary, Bindings, Chip, gpr_share, lower};
use crate::translator::{Error, Result, Translator, walk};
use alu::Form;

/// An array that is longer is cleared by a loop.
const MAX_UNROLLED_CLEAR: u32 = 32;

pub(super) struct Selector<'a> {
    pub b: Builder,
    pub written_images: Vec<u32>,
    pub returns_atomics: bool,
    chip: Chip,
    module: &'a Module,
    function: &'a Function,
    objects: Option<&'a PrimaryMap<Object, ObjectData>>,
    bindings: Bindings,
    sources: SecondaryMap<Value, Option<Src>>,
    /// How each float with one use was made, so that its user can make it again with a modifier.
    forms: SecondaryMap<Value, Option<Form>>,
    uses: SecondaryMap<Value, u32>,
    /// What must round the same in every shader.
    invariant: EntitySet<Value>,
    has_derivatives: bool,
    writes_pool: bool,
    arrays: SecondaryMap<Variable, Option<Array>>,
    returned: Vec<Src>,
}

/// What the function returns.
pub(super) struct Results(pub Vec<Src>);

pub(super) struct Outputs(FxHashMap<Output, Src>);

impl Results {
    pub fn named(self, outputs: &[Output]) -> Outputs {
        Outputs(outputs.iter().copied().zip(self.0).collect())
    }
}

impl Outputs {
    pub fn get(&self, output: Output) -> Option<Src> {
        self.0.get(&output).copied()
    }

    /// `None` if no channel's output is written.
    pub fn vector(&self, output: impl Fn(u8) -> Option<Output>) -> Option<[Src; 4]> {
        let lanes = [0, 1, 2, 3].map(|chan| self.get(output(chan)?));
        lanes.iter().any(Option::is_some).then(|| lanes.map(|lane| lane.unwrap_or(Src::UNDEFINED)))
    }
}

/// Pads with lanes that nothing reads.
fn vector(lanes: &[Src]) -> [Src; 4] {
    std::array::from_fn(|lane| lanes.get(lane).copied().unwrap_or(Src::UNDEFINED))
}

impl<'a> Selector<'a> {
    pub fn for_shader(shader: &'a Shader, bindings: Bindings, chip: Chip, has_geometry: bool) -> Self {
        let (invariant, has_derivatives) = (lower::position_sources(shader), shader.stage == Stage::Fragment);
        let mut selector = Self { invariant, has_derivatives, ..Self::new(&shader.module, bindings, chip) };
        selector.b.limit_gprs(gpr_share(chip, shader.stage, has_geometry));
        selector
    }

    pub fn for_kernel(shader: &'a ComputeShader, bindings: Bindings, chip: Chip) -> Self {
        let mut selector = Self { objects: Some(&shader.objects), ..Self::new(&shader.module, bindings, chip) };
        selector.writes_pool = selector.finds_pool_write();
        selector
    }

    fn new(module: &'a Module, bindings: Bindings, chip: Chip) -> Self {
        let (function, mut uses) = (module.main(), SecondaryMap::new());
        sums::count_uses(function, &function.body, 0, &mut SecondaryMap::new(), &mut uses);
        Self {
            b: Builder::new(chip),
            written_images: Vec::new(),
            returns_atomics: false,
            chip,
            module,
            function,
            objects: None,
            bindings,
            sources: SecondaryMap::new(),
            forms: SecondaryMap::new(),
            uses,
            invariant: EntitySet::new(),
            has_derivatives: false,
            writes_pool: false,
            arrays: SecondaryMap::new(),
            returned: Vec::new(),
        }
    }

    pub fn translate(&mut self, inputs: &[Src]) -> Result<Results> {
        let (module, function) = (self.module, self.function);
        self.define(function.params.iter().copied(), inputs.iter().copied());
        for variable in module.read_unwritten(function, |_| false).iter() {
            self.clear(variable, module.variables[variable]);
        }
        walk(self, function, &function.body)?;
        Ok(Results(std::mem::take(&mut self.returned)))
    }

    pub fn finish(self) -> Result<(Binary, Bindings)> {
        let compiled = self.b.finish().map_err(|error| Error(error.to_string()))?;
        Ok((
            Binary::new(
                compiled.program,
                compiled.resources.gprs,
                compiled.resources.stack_entries,
                compiled.scratch_vec4s,
            )?,
            self.bindings,
        ))
    }

    fn source(&self, value: Value) -> Src {
        match self.function.constant_of(value) {
            Some(1) if self.function.ty(value) == Type::Bool => Src::literal(u32::MAX),
            Some(bits) => Src::literal(bits as u32),
            None => self.sources[value].expect("it is in scope"),
        }
    }

    fn sources(&self, values: &[Value]) -> Vec<Src> {
        values.iter().map(|&value| self.source(value)).collect()
    }

    fn define(&mut self, values: impl IntoIterator<Item = Value>, sources: impl IntoIterator<Item: Into<Src>>) {
        values.into_iter().zip(sources).for_each(|(value, source)| self.sources[value] = Some(source.into()));
    }

    fn op(&mut self, op: AluOp, sources: &[Src]) -> Src {
        self.b.alu(op, sources).into()
    }

    fn array(&mut self, variable: Variable) -> Array {
        *self.arrays[variable].get_or_insert_with(|| self.b.array(self.module.variables[variable].len))
    }

    fn clear(&mut self, variable: Variable, VariableData { len, .. }: VariableData) {
        let array = self.array(variable);
        if len <= MAX_UNROLLED_CLEAR {
            return (0..len).for_each(|index| self.b.set(array, Src::literal(index), Src::ZERO));
        }
        let index = self.b.begin_loop(&[Src::ZERO], 0).0[0].into();
        self.b.set(array, index, Src::ZERO);
        let next = self.op(AluOp::AddInt, &[index, Src::literal(1)]);
        self.b.begin_if(AluOp::PredSeteInt, next, Src::literal(len), 0);
        self.b.break_(&[]);
        self.b.end_if();
        self.b.continue_(&[next]);
        self.b.end_loop();
    }
}

impl Translator for Selector<'_> {
    type Features = Chip;

    fn expand<'b>(chip: Chip, op: Alu, to: Type, args: &[Val<'b>]) -> Option<Val<'b>> {
        lower::arithmetic::expand(chip, op, to, args)
    }

    fn alu(&mut self, op: Alu, inst: &InstData) -> Result {
        self.arithmetic(op, inst)
    }

    fn get(&mut self, variable: Variable, index: Value, result: Value) -> Result {
        let (array, index) = (self.array(variable), self.source(index));
        self.sources[result] = Some(self.b.get(array, index).into());
        Ok(())
    }

    fn set(&mut self, variable: Variable, index: Value, value: Value) -> Result {
        let (array, index, value) = (self.array(variable), self.source(index), self.source(value));
        self.b.set(array, index, value);
        Ok(())
    }

    fn fence(&mut self) -> Result {
        self.b.fence();
        Ok(())
    }

    fn load_uniform_buffer(&mut self, access: Access, inst: &InstData) -> Result {
        self.read_constants(access, inst)
    }

    fn texture(&mut self, op: TextureOp, inst: &InstData) -> Result {
        self.look_up(op, inst)
    }

    fn derivative(&mut self, inst: &InstData) -> Result {
        self.differentiate(inst);
        Ok(())
    }

    fn discard(&mut self, inst: &InstData) -> Result {
        let (comparison, [a, b]) = self.test(inst.args[0]);
        self.b.kill(comparison.kill, a, b);
        Ok(())
    }

    fn emit(&mut self, stream: u8, inst: &InstData) -> Result {
        self.emit_vertex(stream, inst);
        Ok(())
    }

    fn end_strip(&mut self, stream: u8, _: &InstData) -> Result {
        self.b.signal(FlowOp::CutVertex, stream);
        Ok(())
    }

    fn memory(&mut self, op: MemoryOp, inst: &InstData) -> Result {
        self.access(op, inst);
        Ok(())
    }

    fn image(&mut self, op: ImageOp, inst: &InstData) -> Result {
        if op == ImageOp::Read { self.read_image(inst) } else { self.write_image(inst) }
    }

    fn barrier(&mut self, _: &InstData) -> Result {
        self.b.barrier();
        Ok(())
    }

    fn branch(&mut self, node: &If) -> Result {
        let (comparison, [a, b]) = self.test(node.condition);
        let results = self.b.begin_if(comparison.predicate, a, b, node.results.len());
        walk(self, self.function, &node.branches[0])?;
        let other = &node.branches[1];
        if !other.nodes.is_empty() || other.exit != Exit::Yield || !results.is_empty() {
            self.b.begin_else();
            walk(self, self.function, other)?;
        }
        self.b.end_if();
        self.define(node.results.iter().copied(), results);
        Ok(())
    }

    fn repeat(&mut self, node: &Loop) -> Result {
        let (params, results) = self.b.begin_loop(&self.sources(&node.inits), node.results.len());
        self.define(node.params.iter().copied(), params);
        walk(self, self.function, &node.body)?;
        self.b.end_loop();
        self.define(node.results.iter().copied(), results);
        Ok(())
    }

    fn exit(&mut self, exit: Exit, args: &[Value]) -> Result {
        let args = self.sources(args);
        match exit {
            Exit::Yield => self.b.yield_(&args),
            Exit::Break => self.b.break_(&args),
            Exit::Continue => self.b.continue_(&args),
            Exit::Return => self.returned = args,
            Exit::Unreachable => {}
        }
        Ok(())
    }
}
