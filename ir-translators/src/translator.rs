//! The trait that every target implements, and the walk over the IR that drives it.

use std::fmt;

use tepui_ir::{Access, Alu, Block, Exit, Function, If, InstData, Lanes, Loop, Node, Op, Space, Type, Val, Value};
use tepui_ir::{Atomic, ImageOp, MemoryOp, TextureOp, Variable, expand};

/// Why a module cannot be translated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl Error {
    pub(crate) fn unsupported(what: impl fmt::Display) -> Self {
        Self(format!("the target does not support {what}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

fn refuse(inst: &InstData) -> Result {
    Err(Error::unsupported(format_args!("`{}`, which a driver must lower", inst.op)))
}

/// Methods that take these arguments and then the instruction.
macro_rules! refused_by_default {
    ($($method:ident($($argument:ty),*);)*) => {$(
        fn $method(&mut self, $(_: $argument,)* inst: &InstData) -> Result {
            refuse(inst)
        }
    )*};
}

/// A target sees the function that [`crate::legalize`] made with its [`Self::expand`], in program order. It
/// refuses the operations whose methods it does not override, so its driver must lower those.
pub(crate) trait Translator {
    /// What differs between the machines that it serves.
    type Features: Copy;

    /// Builds `op` from simpler operations, or gives `None` to receive it in [`Self::alu`].
    fn expand<'b>(_features: Self::Features, op: Alu, to: Type, args: &[Val<'b>]) -> Option<Val<'b>> {
        expand::expand(op, to, args)
    }

    fn alu(&mut self, op: Alu, inst: &InstData) -> Result;
    fn get(&mut self, variable: Variable, index: Value, result: Value) -> Result;
    fn set(&mut self, variable: Variable, index: Value, value: Value) -> Result;
    fn fence(&mut self) -> Result;

    refused_by_default! {
        load(Access);
        store(Access);
        load_rows(Access);
        store_rows(Access);
        atomic(Atomic, bool, bool);
        lanes(Lanes);
        read_lane(usize);
        load_uniform_buffer(Access);
        texture(TextureOp);
        derivative();
        discard();
        emit(u8);
        end_strip(u8);
        memory(MemoryOp);
        image(ImageOp);
        barrier();
    }

    /// It is only a hint.
    fn prefetch(&mut self, _base: Value, _offset: Value) -> Result {
        Ok(())
    }

    /// Calls [`walk`] for each branch.
    fn branch(&mut self, node: &If) -> Result;
    /// Calls [`walk`] for the body.
    fn repeat(&mut self, node: &Loop) -> Result;
    fn exit(&mut self, exit: Exit, args: &[Value]) -> Result;

    /// Lets a target leave out an instruction that it has no use for.
    fn wants(&self, _inst: &InstData) -> bool {
        true
    }
}

/// Hands each node of `block` to `translator`, and then its exit.
pub(crate) fn walk(translator: &mut impl Translator, function: &Function, block: &Block) -> Result {
    for node in &block.nodes {
        match node {
            Node::Inst(inst) if !translator.wants(&function.insts[*inst]) => {}
            Node::Inst(inst) => dispatch(translator, &function.insts[*inst])?,
            Node::If(node) => translator.branch(node)?,
            Node::Loop(node) => translator.repeat(node)?,
        }
    }
    translator.exit(block.exit, &block.args)
}

fn dispatch(translator: &mut impl Translator, inst: &InstData) -> Result {
    match inst.op {
        Op::Alu(op) => translator.alu(op, inst),
        Op::Get(variable) => translator.get(variable, inst.args[0], inst.result()),
        Op::Set(variable) => translator.set(variable, inst.args[0], inst.args[1]),
        Op::Load(access) if access.space == Space::Host => translator.load(access, inst),
        Op::Store(access) => translator.store(access, inst),
        Op::LoadRows(access) => translator.load_rows(access, inst),
        Op::StoreRows(access) => translator.store_rows(access, inst),
        Op::Atomic { op, shared, once } => translator.atomic(op, shared, once, inst),
        Op::Fence => translator.fence(),
        Op::Prefetch => translator.prefetch(inst.args[0], inst.args[1]),
        Op::Lanes(op) => translator.lanes(op, inst),
        Op::ReadLane(lane) => translator.read_lane(lane.into(), inst),
        Op::Load(access) => translator.load_uniform_buffer(access, inst),
        Op::Texture(op) => translator.texture(op, inst),
        Op::DerivativeX | Op::DerivativeY => translator.derivative(inst),
        Op::Discard => translator.discard(inst),
        Op::Emit(stream) => translator.emit(stream, inst),
        Op::EndStrip(stream) => translator.end_strip(stream, inst),
        Op::Memory(op) => translator.memory(op, inst),
        Op::Image(op) => translator.image(op, inst),
        Op::Barrier => translator.barrier(inst),
        _ => refuse(inst),
    }
}

/// The order in which lanes that disagree run the branches: those that get furthest go last.
pub(crate) fn branch_order(node: &If) -> [usize; 2] {
    let [then, other] =
        node.branches.each_ref().map(|branch| (branch.exit == Exit::Yield, branch.exit == Exit::Continue));
    if then > other { [1, 0] } else { [0, 1] }
}
