//! Builds a module through shared references, so that [`Val`]s can carry their builder.

use std::cell::{Cell, RefCell, RefMut};

use crate::{
    Access, Alu, Exit, Function, FunctionBuilder, Module, Op, Precision, Type, Val, Vals, Value, Values, Variable,
    VariableData,
};

/// Starts inside the entry function. Arithmetic on constants is folded as it is built.
pub struct Builder {
    module: RefCell<Module>,
    current: RefCell<FunctionBuilder>,
    suspended: RefCell<Vec<FunctionBuilder>>,
    precision: Cell<Precision>,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

fn values(vals: &[Val<'_>]) -> Values {
    vals.iter().map(|val| val.value).collect()
}

impl Builder {
    pub fn new() -> Self {
        Self {
            module: RefCell::default(),
            current: RefCell::default(),
            suspended: RefCell::default(),
            precision: Cell::new(Precision::Exact),
        }
    }

    /// Ends the entry function, returning `results`, and leaves the builder empty.
    pub fn finish(&self, results: &[Val<'_>]) -> Module {
        let types: Vec<Type> = results.iter().map(|result| result.ty()).collect();
        self.exit(Exit::Return, results);
        let mut module = self.module.take();
        module.entry = module.functions.push(self.current.take().finish(&types));
        module
    }

    /// Sets the current function aside and starts another. Values belong to one function only.
    pub fn begin_function(&self) {
        self.suspended.borrow_mut().push(self.current.take());
    }

    /// Ends the function that [`Self::begin_function`] started, and resumes the one before.
    pub fn end_function(&self, result_types: &[Type]) -> Function {
        let resumed = self.suspended.borrow_mut().pop().expect("a function was begun");
        self.current.replace(resumed).finish(result_types)
    }

    /// For adding functions. Drop it before building anything more.
    pub fn module(&self) -> RefMut<'_, Module> {
        self.module.borrow_mut()
    }

    /// The current function's builder. Drop it before building anything more.
    pub fn raw(&self) -> RefMut<'_, FunctionBuilder> {
        self.current.borrow_mut()
    }

    /// Sets the precision of the instructions that follow, and returns what it was.
    pub fn set_precision(&self, precision: Precision) -> Precision {
        self.precision.replace(precision)
    }

    pub fn precision(&self) -> Precision {
        self.precision.get()
    }

    pub fn val(&self, value: Value) -> Val<'_> {
        Val { builder: self, value }
    }

    fn vals(&self, values: Values) -> Vals<'_> {
        values.into_iter().map(|value| self.val(value)).collect()
    }

    pub fn param(&self, ty: Type) -> Val<'_> {
        self.val(self.raw().param(ty))
    }

    pub fn constant(&self, ty: Type, bits: u64) -> Val<'_> {
        self.val(self.raw().function.constant(ty, bits))
    }

    pub fn f32(&self, value: f32) -> Val<'_> {
        self.constant(Type::F32, value.to_bits().into())
    }

    pub fn i32(&self, value: i32) -> Val<'_> {
        self.constant(Type::I32, value as u64)
    }

    pub fn bool(&self, value: bool) -> Val<'_> {
        self.constant(Type::Bool, value.into())
    }

    pub fn inst(&self, op: Op, args: &[Val<'_>], results: &[Type]) -> Vals<'_> {
        self.vals(self.raw().inst(op, self.precision.get(), &values(args), results))
    }

    /// Any arithmetic but a conversion.
    pub fn alu(&self, op: Alu, args: &[Val<'_>]) -> Val<'_> {
        let ty = op.signature().result(args[args.len() - 1].ty()).expect("a conversion names its type");
        self.typed_alu(op, ty, args)
    }

    pub fn typed_alu(&self, op: Alu, ty: Type, args: &[Val<'_>]) -> Val<'_> {
        let (mut raw, args) = (self.raw(), values(args));
        debug_assert!(
            op.signature().allows(&raw.function.types_of(args.iter().copied()), ty),
            "{op} cannot make {ty} from {:?}",
            raw.function.types_of(args.iter().copied())
        );
        let folded = raw.fold(op, ty, &args);
        self.val(folded.unwrap_or_else(|| raw.inst(Op::Alu(op), self.precision.get(), &args, &[ty])[0]))
    }

    pub fn variable(&self, ty: Type, len: u32) -> Variable {
        self.module().variables.push(VariableData { ty, len })
    }

    pub fn get(&self, variable: Variable, index: Val<'_>) -> Val<'_> {
        let ty = self.module().variables[variable].ty;
        self.inst(Op::Get(variable), &[index], &[ty])[0]
    }

    pub fn set(&self, variable: Variable, index: Val<'_>, value: Val<'_>) {
        self.inst(Op::Set(variable), &[index, value], &[]);
    }

    pub fn load(&self, access: Access, ty: Type, resource: Val<'_>, offset: Val<'_>) -> Vals<'_> {
        self.inst(Op::Load(access), &[resource, offset], &[ty; 4][..access.count.into()])
    }

    pub fn store(&self, access: Access, resource: Val<'_>, offset: Val<'_>, values: &[Val<'_>]) {
        let args: Vals<'_> = [resource.value, offset.value]
            .into_iter()
            .chain(values.iter().map(|val| val.value))
            .map(|value| self.val(value))
            .collect();
        self.inst(Op::Store(access), &args, &[]);
    }

    /// Ends the current block; what follows in it is dropped.
    pub fn exit(&self, exit: Exit, args: &[Val<'_>]) {
        self.raw().exit(exit, &values(args));
    }

    pub fn begin_if(&self, condition: Val<'_>) {
        self.raw().begin_if(condition.value);
    }

    pub fn begin_else(&self, yielded: &[Val<'_>]) {
        self.raw().begin_else(&values(yielded));
    }

    /// `yielded` gives the results their types, even if this branch has another exit.
    pub fn end_if(&self, yielded: &[Val<'_>]) -> Vals<'_> {
        let (mut raw, yielded) = (self.raw(), values(yielded));
        let types = raw.function.types_of(yielded.iter().copied());
        self.vals(raw.end_if(&yielded, &types))
    }

    pub fn if_then<R>(&self, condition: Val<'_>, then: impl FnOnce() -> R) -> R {
        self.begin_if(condition);
        let result = then();
        self.begin_else(&[]);
        self.end_if(&[]);
        result
    }

    /// Builds only the branch that a constant condition takes.
    pub fn if_else<'b>(
        &'b self,
        condition: Val<'b>,
        then: impl FnOnce() -> Vals<'b>,
        other: impl FnOnce() -> Vals<'b>,
    ) -> Vals<'b> {
        if let Some(taken) = condition.constant() {
            return if taken != 0 { then() } else { other() };
        }
        self.begin_if(condition);
        self.begin_else(&then());
        self.end_if(&other())
    }

    pub fn exit_if(&self, condition: Val<'_>, exit: Exit, args: &[Val<'_>]) {
        self.if_then(condition, || self.exit(exit, args));
    }

    /// Returns the loop's parameters.
    pub fn begin_loop(&self, inits: &[Val<'_>]) -> Vals<'_> {
        self.vals(self.raw().begin_loop(&values(inits)))
    }

    /// Continues with `next` if the end of the body is reachable, and returns the loop's results.
    pub fn end_loop(&self, next: &[Val<'_>], result_types: &[Type]) -> Vals<'_> {
        self.vals(self.raw().end_loop(&values(next), result_types))
    }
}
