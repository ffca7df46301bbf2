//! Makes IR of the tree: a module for each kernel, with only the functions and data that it reaches.

mod aggregate;
mod constant;
mod expression;
mod intrinsic;
mod jumps;
mod kernel;
mod operators;
mod place;
mod print;
mod statement;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use tepui_ir::{Builder, Function, Object, ObjectData, Op, Storage, Type, Val, Variable, WorkItem};
use tepui_syntax::Span;

use crate::link::{Exports, InUnit};
use crate::tree::{ExprId, FunctionId, Home, Tree, VariableId};
use crate::types::{Kind, Layout, Types};
pub use constant::{components, data};
use jumps::Jumps;
pub use kernel::kernel;
use place::Operand;

/// What all of a program's kernels refer to by number.
#[derive(Default)]
pub struct Tables {
    /// An offset in a unit's source.
    pub sites: Vec<InUnit<u32>>,
    pub prints: Vec<crate::print::Call>,
    operations: usize,
}

/// The values that stand for one of this kind. An aggregate is passed as its address.
pub fn registers(types: &Types, kind: Kind) -> SmallVec<[Type; 16]> {
    match kind {
        Kind::Void => SmallVec::new(),
        Kind::Bool => smallvec![Type::Bool],
        _ => smallvec![types.component(kind).ty(); kind.width().into()],
    }
}

struct Lowerer<'a, 'b> {
    b: &'b Builder,
    exports: &'a Exports<'a>,
    tables: &'a mut Tables,
    /// Of the function that is being lowered.
    unit: usize,
    tree: &'a Tree,
    address: Type,
    /// It is evaluating a constant expression, and makes no kernel.
    only_folds: bool,
    objects: PrimaryMap<Object, ObjectData>,
    homes: FxHashMap<InUnit<VariableId>, Object>,
    /// Constants whose pointers are still to be filled in.
    unfinished: Vec<(Object, InUnit<VariableId>)>,
    functions: FxHashMap<InUnit<FunctionId>, tepui_ir::FunctionId>,
    /// Those that are called and have no IR yet.
    wanted: Vec<InUnit<FunctionId>>,
    /// The entry function sets these, for any function to read.
    work_items: Vec<(WorkItem, Variable)>,
    /// Its binding is decided last.
    print_buffer: Option<Object>,
    // The rest belongs to one function.
    locals: FxHashMap<VariableId, Operand<'b>>,
    /// Where an aggregate is to be returned.
    result: Option<Val<'b>>,
    held: Vec<Operand<'b>>,
    /// Expressions that wait for their first operands.
    waiting: Vec<ExprId>,
    jumps: Jumps<'a>,
}

impl<'a, 'b> Lowerer<'a, 'b> {
    fn new(b: &'b Builder, exports: &'a Exports<'a>, unit: usize, tables: &'a mut Tables) -> Self {
        let tree = exports.trees[unit];
        Self {
            b,
            exports,
            tables,
            unit,
            tree,
            address: tree.types.size.ty(),
            only_folds: false,
            objects: PrimaryMap::new(),
            homes: FxHashMap::default(),
            unfinished: Vec::new(),
            functions: FxHashMap::default(),
            wanted: Vec::new(),
            work_items: Vec::new(),
            print_buffer: None,
            locals: FxHashMap::default(),
            result: None,
            held: Vec::new(),
            waiting: Vec::new(),
            jumps: Jumps::default(),
        }
    }

    /// The kernel will be refused, so what makes much IR of little text may stop.
    fn is_too_large(&self) -> bool {
        self.b.raw().function.insts.len() > crate::limits::OPERATIONS.most
    }

    fn site(&mut self, span: Span) -> u32 {
        if self.tables.sites.last() != Some(&(self.unit, span.start)) {
            self.tables.sites.push((self.unit, span.start));
        }
        self.tables.sites.len() as u32 - 1
    }

    /// A number of the address type.
    fn size(&self, value: impl Into<i64>) -> Val<'b> {
        self.b.constant(self.address, value.into() as u64)
    }

    fn address_of(&self, object: Object) -> Val<'b> {
        self.b.inst(Op::AddressOf(object), &[], &[self.address])[0]
    }

    fn add_object(&mut self, storage: Storage, layout: Option<Layout>, name: &str) -> Object {
        let Layout { size, align } = layout.unwrap_or(Layout { size: 0, align: 1 });
        self.objects.push(ObjectData { storage, size, align, name: name.into() })
    }

    /// The object that holds a variable.
    fn home(&mut self, variable: InUnit<VariableId>) -> Object {
        let key @ (unit, id) = self.exports.variable(variable);
        if let Some(&object) = self.homes.get(&key) {
            return object;
        }
        let (tree, variable) = (self.exports.trees[unit], &self.exports.trees[unit].variables[id]);
        let storage = match &variable.home {
            Home::Private => Storage::Private,
            Home::Local => Storage::Local,
            Home::Constant(data) => {
                self.unfinished.push((self.objects.next_key(), key));
                let bytes = data.as_ref().map(|data| data.bytes.clone()).unwrap_or_default();
                Storage::Constant { bytes, pointers: Vec::new() }
            }
        };
        let name = variable.name.map_or("a literal", |name| &tree.names[name.index()]);
        let object = self.add_object(storage, tree.types.layout(variable.ty), name);
        self.homes.insert(key, object);
        object
    }

    /// Its IR is made later.
    fn function(&mut self, function: InUnit<FunctionId>) -> tepui_ir::FunctionId {
        let defined = self.exports.function(function).expect("the linker has checked every call");
        *self.functions.entry(defined).or_insert_with(|| {
            self.wanted.push(defined);
            self.b.module().functions.push(Function::default())
        })
    }

    fn define(&mut self, key @ (unit, id): InUnit<FunctionId>) {
        (self.unit, self.tree) = (unit, self.exports.trees[unit]);
        let (b, tree, function) = (self.b, self.tree, &self.tree.functions[id]);
        let body = function.body.as_ref().expect("it is defined");
        b.begin_function();
        self.locals.clear();
        self.result = function.result.is_aggregate().then(|| b.param(self.address));
        for &param in &body.params {
            let (kind, span) = (tree.variables[param].ty.kind, tree.variables[param].span);
            let values: tepui_ir::Vals<'b> = registers(&tree.types, kind).iter().map(|&ty| b.param(ty)).collect();
            if kind.is_aggregate() {
                // The caller has made a copy.
                let site = self.site(span);
                self.locals.insert(param, Operand::Memory(values[0], site));
            } else {
                let place = self.variable(param, span);
                self.write(&place, kind, &values);
            }
        }
        self.jumps = Jumps::new(b, &body.labels);
        self.statement(&body.block);
        let results = if self.result.is_some() { SmallVec::new() } else { registers(&tree.types, function.result) };
        let built = b.end_function(&results);
        b.module().functions[self.functions[&key]] = built;
    }
}
