//! A random kernel as IR, in the way of a front end.

use tepui_ir::*;

use super::program::{Expr, LOCALS, Statement, WORDS};
use super::{COUNTERS, SHARED_WORDS};

const NAMES: [&str; 7] = ["input", "first", "second", "counters", "values", "private", "shared"];

struct Emitter<'b> {
    b: &'b Builder,
    ids: Vec<(WorkItem, Val<'b>)>,
    locals: Variable,
}

pub fn emit(body: &[Statement], cooperates: bool) -> ComputeShader {
    use WorkItem::*;
    let b = &Builder::new();
    let kinds = [GlobalId, LocalId, GroupId, LocalSize, GroupCount];
    let inputs: Vec<WorkItem> = kinds.iter().flat_map(|kind| [0, 1, 2].map(kind)).collect();
    let ids = inputs.iter().map(|&input| (input, b.param(Type::I64).convert(Alu::UResize, Type::I32))).collect();
    let emitter = Emitter { b, ids, locals: b.variable(Type::I32, LOCALS as u32) };
    (0..WORDS).for_each(|word| emitter.write(emitter.element("private", 4, b.i32(word as i32)), b.i32(0)));
    if cooperates {
        emitter.write(emitter.element("shared", 4, emitter.local_index()), b.i32(0));
    }
    emitter.statements(body);
    let object = |(index, name): (u32, &str)| {
        let (storage, size) = match name {
            "values" => (Storage::Value { offset: 0 }, 8),
            "private" => (Storage::Private, 4 * WORDS),
            "shared" => (Storage::Bound { index: SHARED_WORDS, local: true }, 0),
            _ => (Storage::Bound { index, local: false }, 0),
        };
        ObjectData { storage, size, align: 4, name: name.into() }
    };
    let objects = (0..).zip(NAMES).map(object).collect();
    ComputeShader { name: "random".into(), address: Type::I64, inputs, objects, module: b.finish(&[]) }
}

impl<'b> Emitter<'b> {
    fn id(&self, wanted: WorkItem) -> Val<'b> {
        self.ids.iter().find(|(input, _)| *input == wanted).unwrap().1
    }

    fn local_index(&self) -> Val<'b> {
        let [id, size] = [WorkItem::LocalId, WorkItem::LocalSize].map(|kind| [0, 1, 2].map(|axis| self.id(kind(axis))));
        (id[2] * size[1] + id[1]) * size[0] + id[0]
    }

    fn element(&self, name: &str, bytes: u32, index: Val<'b>) -> Val<'b> {
        let object = Object::from_u32(NAMES.iter().position(|&each| each == name).unwrap() as u32);
        self.b.inst(Op::AddressOf(object), &[], &[Type::I64])[0] + index.convert(Alu::SResize, Type::I64) * bytes
    }

    fn access(&self, action: Action, args: &[Val<'b>], results: &[Type]) -> Vals<'b> {
        self.b.inst(Op::Memory(MemoryOp { action, object: None, site: 7 }), args, results)
    }

    fn read(&self, name: &str, bytes: u32, index: Val<'b>) -> Val<'b> {
        self.access(Action::Read, &[self.element(name, bytes, index)], &[Type::int(bytes)])[0]
            .convert(Alu::UResize, Type::I32)
    }

    fn write(&self, pointer: Val<'b>, value: Val<'b>) {
        self.access(Action::Write, &[pointer, value], &[]);
    }

    fn set(&self, local: usize, value: Val<'b>) {
        self.b.set(self.locals, self.b.i32(local as i32), value);
    }

    fn expr(&self, expr: &Expr) -> Val<'b> {
        let b = self.b;
        match expr {
            Expr::Constant(value) => b.i32(*value),
            Expr::Id(input) => self.id(*input),
            Expr::Argument(index) => self.read("values", 4, b.i32(*index as i32)),
            Expr::Local(local) => b.get(self.locals, b.i32(*local as i32)),
            Expr::Binary(op, operands) => self.expr(&operands[0]).apply(*op, self.expr(&operands[1])),
            Expr::Input(bytes, index) => self.read("input", *bytes, self.expr(index)),
            Expr::Private(bytes, index) => self.read("private", *bytes, self.expr(index)),
        }
    }

    fn statements(&self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&self, statement: &Statement) {
        let b = self.b;
        match statement {
            Statement::Assign(local, value) => self.set(*local, self.expr(value)),
            Statement::SetPrivate(bytes, index, value) => {
                let value = self.expr(value).convert(Alu::UResize, Type::int(*bytes));
                self.write(self.element("private", *bytes, self.expr(index)), value);
            }
            Statement::Output(choice, word, value) => {
                let side = |axis| self.id(WorkItem::LocalSize(axis)) * self.id(WorkItem::GroupCount(axis));
                let [x, y, z] = [0, 1, 2].map(|axis| self.id(WorkItem::GlobalId(axis)));
                let index = ((side(2) * *word + z) * side(1) + y) * side(0) + x;
                let [first, second] = ["first", "second"].map(|name| self.element(name, 4, index));
                self.write((self.expr(choice) & 1).equals(0).select(first, second), self.expr(value));
            }
            Statement::Count(index, value) => {
                let counter = self.element("counters", 4, self.expr(index) & (COUNTERS - 1));
                self.access(Action::Atomic(Atomic::Add), &[counter, self.expr(value)], &[Type::I32]);
            }
            Statement::Exchange(local, value, index) => {
                self.write(self.element("shared", 4, self.local_index()), self.expr(value));
                b.inst(Op::Barrier, &[], &[]);
                self.set(*local, self.read("shared", 4, self.expr(index)));
                b.inst(Op::Barrier, &[], &[]);
            }
            Statement::If([less, more], [then, other]) => {
                b.begin_if(self.expr(less).lt(self.expr(more)));
                self.statements(then);
                b.begin_else(&[]);
                self.statements(other);
                b.end_if(&[]);
            }
            Statement::Loop(local, count, body) => {
                let (count, counter) = (self.expr(count) & 7, b.variable(Type::I32, 1));
                b.set(counter, b.i32(0), b.i32(0));
                b.begin_loop(&[]);
                let index = b.get(counter, b.i32(0));
                b.exit_if(index.ge(count), Exit::Break, &[]);
                b.set(counter, b.i32(0), index + 1);
                self.set(*local, index);
                self.statements(body);
                b.end_loop(&[], &[]);
            }
            Statement::Break => b.exit(Exit::Break, &[]),
            Statement::Continue => b.exit(Exit::Continue, &[]),
            Statement::Return => b.exit(Exit::Return, &[]),
        }
    }
}
