//! A checked shader: every name is resolved, every expression has a type, and constant ones are folded.

use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;
use tepui_ir::Interpolation;
use tepui_syntax::Span;

use crate::builtins::signature::Overload;
use crate::builtins::textures::Lookup;
use crate::builtins::variables::Special;
use crate::types::layout::Rules;
use crate::types::{Precision, Type, Types};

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
    /// The initialisers of global variables.
    pub prologue: Vec<Stmt>,
    /// `main` and all that it calls, each after its callees. Empty if there is no `main`.
    pub reachable: Vec<FunctionId>,
}

impl Tree {
    /// The scalars of a constant expression.
    pub fn constant(&self, expr: ExprId) -> Option<&[u32]> {
        let Expr { kind: ExprKind::Constant(start), ty, .. } = self.exprs[expr] else { return None };
        Some(&self.constants[start as usize..][..self.types.scalars(ty) as usize])
    }

    pub fn stored_in(&self, storage: Storage) -> impl Iterator<Item = (VariableId, &Variable)> {
        self.variables.iter().filter(move |(_, variable)| variable.storage == storage)
    }

    /// A built-in variable, if the shader names it.
    pub fn special(&self, special: Special) -> Option<(VariableId, &Variable)> {
        self.variables.iter().find(|(_, variable)| variable.special == Some(special))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// A local variable or a parameter.
    Local,
    Global,
    Input,
    Output,
    Uniform,
    /// A uniform block or an array of them. Its type is a structure with the block's name.
    Block,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Packing {
    #[default]
    Shared,
    Packed,
    Std140,
}

impl Packing {
    /// The other layouts are std430, as on llvmpipe.
    pub fn rules(self) -> Rules {
        Rules { std140: self == Self::Std140, row_major: false }
    }
}

#[derive(Debug)]
pub struct Variable {
    /// Empty for a parameter or a block without one.
    pub name: Box<str>,
    pub ty: Type,
    pub storage: Storage,
    pub special: Option<Special>,
    pub precision: Option<Precision>,
    pub interpolation: Interpolation,
    pub location: Option<u32>,
    pub packing: Packing,
    pub invariant: bool,
    pub read_only: bool,
    /// Some expression names it, whether or not that can run.
    pub used: bool,
    /// `main`, or a function that it reaches, names it. Not kept for local variables.
    pub active: bool,
    /// A bit for each element that something other than its initialiser writes, modulo 32.
    /// If it is no array, all or none.
    pub written: u32,
    /// The values of its initialiser cannot stand for it, even if it is never written.
    pub needs_memory: bool,
}

impl Variable {
    pub fn new(name: &str, ty: Type, storage: Storage) -> Self {
        Self {
            name: name.into(),
            ty,
            storage,
            special: None,
            precision: None,
            interpolation: Interpolation::SMOOTH,
            location: None,
            packing: Packing::default(),
            invariant: false,
            read_only: matches!(storage, Storage::Input | Storage::Uniform | Storage::Block),
            used: false,
            active: false,
            written: 0,
            needs_memory: false,
        }
    }

    pub fn is_written(&self) -> bool {
        self.written != 0
    }

    pub fn writes_element(&self, index: u32) -> bool {
        self.written.rotate_right(index) & 1 == 1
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
    /// With repeats.
    pub calls: Vec<(FunctionId, Span)>,
    /// The variables that it names, other than local ones. With repeats.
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
