//! A checked shader: every name is resolved, every expression has a type, and constant ones are folded.

mod call_graph;
mod merge;
mod precise;
mod sizes;
mod variable;

use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::{SmallVec, smallvec};
use tepui_ir::Primitive;
use tepui_syntax::{Result, Span};

use crate::builtins::signature::Overload;
use crate::builtins::textures::Lookup;
use crate::builtins::variables::Special;
use crate::types::{Precision, Type, Types};
pub use variable::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExprId(u32);
entity_impl!(ExprId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId(u32);
entity_impl!(VariableId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(u32);
entity_impl!(FunctionId);

pub type ExprList = SmallVec<[ExprId; 4]>;

#[derive(Debug, Default)]
pub struct Tree {
    pub types: Types,
    pub variables: PrimaryMap<VariableId, Variable>,
    pub functions: PrimaryMap<FunctionId, Function>,
    pub exprs: PrimaryMap<ExprId, Expr>,
    /// The scalars of constants, as bits.
    pub constants: Vec<u32>,
    /// The global variables that have initialisers, in order.
    pub prologue: Vec<VariableId>,
    /// What their initialisers name.
    pub prologue_uses: Uses,
    /// Those of inputs and outputs.
    pub blocks: PrimaryMap<BlockId, Block>,
    pub geometry: Geometry,
    /// `main` and all that it calls, each after its callees. Empty if there is no `main`.
    pub reachable: Vec<FunctionId>,
}

/// What a geometry shader declares of itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Geometry {
    pub input: Option<Primitive>,
    pub output: Option<Primitive>,
    pub max_vertices: Option<u32>,
    pub invocations: Option<u32>,
    /// Of those that it emits to, seen as unsigned.
    pub last_stream: u32,
}

impl Tree {
    /// Works out what follows from all of a stage's text, once that is parsed.
    pub fn finish(&mut self) -> Result<()> {
        self.settle_sizes()?;
        self.spread_precise();
        call_graph::analyse(self)
    }

    /// The variable that `expr` is all or part of.
    pub fn root(&self, expr: ExprId) -> Option<VariableId> {
        let ExprKind::Variable(id) = self.exprs[self.innermost(expr)].kind else { return None };
        Some(id)
    }

    /// What is left of `expr` without the members, elements and components that it picks.
    pub fn innermost(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Field(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) =
            self.exprs[expr].kind
        {
            expr = base;
        }
        expr
    }

    /// The name of the block of inputs or outputs that a variable is in, unless it is built in or in none.
    pub fn block_name(&self, variable: &Variable) -> &str {
        variable.block.filter(|_| variable.special.is_none()).map_or("", |id| &self.blocks[id].name)
    }

    /// The scalars of a constant expression.
    pub fn constant(&self, expr: ExprId) -> Option<&[u32]> {
        let Expr { kind: ExprKind::Constant(start), ty, .. } = self.exprs[expr] else { return None };
        Some(&self.constants[start as usize..][..self.types.scalars(ty) as usize])
    }

    pub fn stored_in(&self, storage: Storage) -> impl Iterator<Item = (VariableId, &Variable)> {
        self.variables.iter().filter(move |(_, variable)| variable.storage == storage)
    }

    /// A built-in output, if the shader names it.
    pub fn output(&self, special: Special) -> Option<(VariableId, &Variable)> {
        self.stored_in(Storage::Output).find(|(_, variable)| variable.special == Some(special))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub variable: VariableId,
    pub direction: Direction,
}

#[derive(Debug)]
pub struct Function {
    pub name: Box<str>,
    pub result: Type,
    pub result_precision: Option<Precision>,
    pub parameters: Vec<Parameter>,
    /// `None` if it is only declared.
    pub body: Option<Vec<Stmt>>,
    pub has_prototype: bool,
    /// Its result is.
    pub precise: bool,
    /// The values of its `return` statements.
    pub returned: ExprList,
    pub uses: Uses,
}

/// What some code names, with repeats.
#[derive(Debug, Default)]
pub struct Uses {
    pub calls: Vec<(FunctionId, Span)>,
    /// All but the local variables.
    pub globals: Vec<VariableId>,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    /// How far a walk recurses, given that it loops over the left operands of a chain of binary operators.
    pub depth: u8,
}

#[derive(Debug)]
pub enum ExprKind {
    /// From this index of [`Tree::constants`].
    Constant(u32),
    Variable(VariableId),
    Field(ExprId, u32),
    Index(ExprId, ExprId),
    Swizzle(ExprId, Components),
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    Assign {
        target: ExprId,
        op: Option<BinaryOp>,
        value: ExprId,
    },
    /// `++` or `--`.
    Step {
        target: ExprId,
        op: BinaryOp,
        yields_old: bool,
    },
    Construct(ExprList),
    Call(FunctionId, ExprList),
    BuiltIn(&'static Overload, ExprList),
    Texture(Lookup, ExprList),
    /// The whole of an input, at an offset from the pixel's centre.
    Interpolate(VariableId, ExprId),
    /// A geometry shader's `EmitVertex` or `EndPrimitive`.
    Emit {
        stream: u32,
        ends_strip: bool,
    },
}

impl ExprKind {
    pub fn operands(&self) -> ExprList {
        match *self {
            Self::Constant(_) | Self::Variable(_) | Self::Emit { .. } => ExprList::new(),
            Self::Field(a, _) | Self::Swizzle(a, _) | Self::Unary(_, a) => smallvec![a],
            Self::Step { target: a, .. } | Self::Interpolate(_, a) => smallvec![a],
            Self::Index(a, b) | Self::Binary(_, a, b) | Self::Assign { target: a, value: b, .. } => smallvec![a, b],
            Self::Conditional(a, b, c) => smallvec![a, b, c],
            Self::Construct(ref list) | Self::Call(_, ref list) => list.clone(),
            Self::BuiltIn(_, ref list) | Self::Texture(_, ref list) => list.clone(),
        }
    }
}

/// Those that a swizzle picks.
#[derive(Clone, Copy, Debug)]
pub struct Components {
    pub numbers: [u8; 4],
    pub count: u8,
}

impl Components {
    pub fn as_slice(&self) -> &[u8] {
        &self.numbers[..self.count.into()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Negate,
    /// `!` or `~`.
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Xor,
    Sequence,
}

/// Scopes are resolved, so the statements of a nested `{ }` join the list around it.
#[derive(Debug)]
pub enum Stmt {
    Evaluate(ExprId),
    Initialise(VariableId, ExprId),
    /// A whole chain of `else if`.
    If {
        arms: Vec<(ExprId, Vec<Stmt>)>,
        otherwise: Vec<Stmt>,
    },
    Loop(Loop),
    Switch(ExprId, Vec<Case>),
    Break,
    Continue,
    Return(Option<ExprId>),
    Discard,
}

#[derive(Debug, Default)]
pub struct Loop {
    /// Tested before each trip.
    pub before: Option<ExprId>,
    pub body: Vec<Stmt>,
    /// Evaluated after each trip.
    pub step: Option<ExprId>,
    /// Tested after each trip.
    pub after: Option<ExprId>,
}

/// Adjacent labels, and the statements up to the next.
#[derive(Debug, Default)]
pub struct Case {
    pub labels: Vec<u32>,
    pub is_default: bool,
    pub body: Vec<Stmt>,
}
