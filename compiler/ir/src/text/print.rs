//! Writes the text form, numbering values in the order of their definitions.

use std::fmt::{self, Display, Formatter};

use cranelift_entity::SecondaryMap;

use crate::{Access, Action, Block, Function, MemoryOp, Module, Node, Op, Precision, Type, Value};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (id, variable) in &self.variables {
            writeln!(f, "variable {id}: {} x {}", variable.ty, variable.len)?;
        }
        for (id, function) in &self.functions {
            let mut printer = Printer { function, numbers: SecondaryMap::new(), defined: 0 };
            let params = printer.define(function.params.iter().copied()).join(", ");
            let results: Vec<&str> = function.result_types.iter().map(|ty| ty.name()).collect();
            let keyword = if id == self.entry { "entry" } else { "function" };
            writeln!(f, "{keyword} {id}({params}) -> ({}) {{", results.join(", "))?;
            printer.block(f, &function.body, 1)?;
            writeln!(f, "}}")?;
        }
        Ok(())
    }
}

fn flag(set: bool, text: &str) -> &str {
    if set { text } else { "" }
}

impl Display for Access {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let invariant = flag(self.invariant, " invariant");
        write!(f, "{} {} x {} at {}{invariant}", self.space, self.bytes, self.count, self.displacement)
    }
}

impl Display for MemoryOp {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let action = match self.action {
            Action::Read => "read",
            Action::Write => "write",
            Action::Atomic(op) => op.name(),
        };
        write!(f, "{action} at {}", self.site)?;
        self.object.map_or(Ok(()), |object| write!(f, " in {object}"))
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Alu(op) => op.fmt(f),
            Self::Lanes(op) => op.fmt(f),
            Self::Get(variable) => write!(f, "get {variable}"),
            Self::Set(variable) => write!(f, "set {variable}"),
            Self::Load(access) => write!(f, "load {access}"),
            Self::Store(access) => write!(f, "store {access}"),
            Self::LoadRows(access) => write!(f, "load_rows {access}"),
            Self::StoreRows(access) => write!(f, "store_rows {access}"),
            Self::BufferSize(space) => write!(f, "buffer_size {space}"),
            Self::ReadLane(lane) => write!(f, "read_lane {lane}"),
            Self::Texture(op) => {
                let flags = [flag(op.array, " array"), flag(op.shadow, " shadow"), flag(op.offset, " offset")];
                write!(f, "texture {} {}{}", op.lookup, op.dimension, flags.concat())
            }
            Self::DerivativeX => f.write_str("ddx"),
            Self::DerivativeY => f.write_str("ddy"),
            Self::Discard => f.write_str("discard"),
            Self::Emit(stream) => write!(f, "emit {stream}"),
            Self::EndStrip(stream) => write!(f, "end_strip {stream}"),
            Self::Atomic { op, shared, once } => {
                write!(f, "atomic {op}{}{}", flag(*shared, " shared"), flag(*once, " once"))
            }
            Self::AddressOf(object) => write!(f, "address_of {object}"),
            Self::SizeOf(object) => write!(f, "size_of {object}"),
            Self::Memory(op) => write!(f, "memory {op}"),
            Self::Fault(op) => write!(f, "fault {op}"),
            Self::Image(op) => op.fmt(f),
            Self::Barrier => f.write_str("barrier"),
            Self::Fence => f.write_str("fence"),
            Self::Prefetch => f.write_str("prefetch"),
            Self::Call(function) => write!(f, "call {function}"),
        }
    }
}

struct Printer<'a> {
    function: &'a Function,
    numbers: SecondaryMap<Value, Option<u32>>,
    defined: u32,
}

impl Printer<'_> {
    fn define(&mut self, values: impl IntoIterator<Item = Value>) -> Vec<String> {
        let define = |value| {
            self.numbers[value] = Some(self.defined);
            self.defined += 1;
            format!("%{}: {}", self.defined - 1, self.function.ty(value))
        };
        values.into_iter().map(define).collect()
    }

    fn operand(&self, value: Value) -> String {
        if let Some(number) = self.numbers[value] {
            return format!("%{number}");
        }
        // Broken IR must print too, for the validator's sake.
        let Some(bits) = self.function.values.get(value).and_then(|_| self.function.constant_of(value)) else {
            return "%undefined".into();
        };
        match self.function.ty(value) {
            Type::F32 if Type::F32.float(bits).is_finite() => format!("f32 {:?}", f32::from_bits(bits as u32)),
            Type::F64 if Type::F64.float(bits).is_finite() => format!("f64 {:?}", f64::from_bits(bits)),
            Type::Bool => format!("bool {bits}"),
            ty if ty.is_int() && ty.signed(bits).unsigned_abs() < 1 << 16 => format!("{ty} {}", ty.signed(bits)),
            ty => format!("{ty} {bits:#x}"),
        }
    }

    fn operands(&self, values: &[Value]) -> String {
        let operands: Vec<String> = values.iter().map(|&value| self.operand(value)).collect();
        format!("({})", operands.join(", "))
    }

    fn assign(&mut self, results: impl IntoIterator<Item = Value>) -> String {
        let results = self.define(results);
        results.join(", ") + flag(!results.is_empty(), " = ")
    }

    fn block(&mut self, f: &mut Formatter<'_>, block: &Block, depth: usize) -> fmt::Result {
        let indent = "  ".repeat(depth);
        for node in &block.nodes {
            match node {
                Node::Inst(inst) => {
                    let inst = &self.function.insts[*inst];
                    write!(f, "{indent}{}", self.assign(inst.results()))?;
                    if inst.precision != Precision::Exact {
                        write!(f, "{} ", inst.precision)?;
                    }
                    writeln!(f, "{} {}", inst.op, self.operands(&inst.args))?;
                }
                Node::If(node) => {
                    let results = self.assign(node.results.iter().copied());
                    writeln!(f, "{indent}{results}if {} {{", self.operand(node.condition))?;
                    self.block(f, &node.branches[0], depth + 1)?;
                    writeln!(f, "{indent}}} else {{")?;
                    self.block(f, &node.branches[1], depth + 1)?;
                    writeln!(f, "{indent}}}")?;
                }
                Node::Loop(node) => {
                    let results = self.assign(node.results.iter().copied());
                    let params = self.define(node.params.iter().copied()).join(", ");
                    writeln!(f, "{indent}{results}loop ({params}) = {} {{", self.operands(&node.inits))?;
                    self.block(f, &node.body, depth + 1)?;
                    writeln!(f, "{indent}}}")?;
                }
            }
        }
        writeln!(f, "{indent}{} {}", block.exit, self.operands(&block.args))
    }
}
