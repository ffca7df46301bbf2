//! A checked program. Every conversion is explicit, and every jump is a `goto`.

use std::ops::Range;
use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use tepui_builtins::{Builtin, Overload, Rounding};
use tepui_ir::{Atomic, ImageOp, Precision, WorkItem};
use tepui_syntax::{Punct, Span, Symbol};

use crate::types::{Kind, Type, Types};
use crate::{Param, print};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ExprId(u32);
entity_impl!(ExprId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VariableId(u32);
entity_impl!(VariableId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FunctionId(u32);
entity_impl!(FunctionId);

pub struct Tree {
    pub types: Types,
    pub exprs: PrimaryMap<ExprId, Expr>,
    pub lists: Vec<ExprId>,
    /// Those inside expressions.
    pub statements: Vec<Stmt>,
    pub variables: PrimaryMap<VariableId, Variable>,
    pub functions: PrimaryMap<FunctionId, Function>,
    pub builtins: Vec<(Builtin, Overload)>,
    pub prints: Vec<print::Call>,
    /// By symbol.
    pub names: Vec<Box<str>>,
}

impl Tree {
    pub fn list(&self, list: List) -> &[ExprId] {
        &self.lists[list.start as usize..list.end as usize]
    }

    pub fn kind(&self, id: ExprId) -> Kind {
        self.exprs[id].ty.kind
    }
}

/// A range of [`Tree::lists`].
#[derive(Clone, Copy)]
pub struct List {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy)]
pub struct Expr {
    pub node: Node,
    pub ty: Type,
    pub span: Span,
    pub is_lvalue: bool,
    /// It writes nothing, and reads only constants.
    pub is_constant: bool,
    pub precision: Precision,
    /// How deep lowering recurses, which it does not for [`Node::first`].
    pub depth: u16,
}

/// An aggregate's value is the memory that holds it, so none is ever loaded.
#[derive(Clone, Copy)]
pub enum Node {
    /// The bits of every component.
    Constant(u64),
    Variable(VariableId),
    Load(ExprId),
    Deref(ExprId),
    AddressOf(ExprId),
    /// At an offset in bytes.
    Member(ExprId, u32),
    /// Of an array or a vector.
    Element(ExprId, ExprId),
    /// With four bits for each component, from the lowest.
    Swizzle(ExprId, u64),
    Convert(ExprId, Option<Rounding>),
    Reinterpret(ExprId),
    Negate(ExprId),
    /// Of every bit, or of a `bool`.
    Not(ExprId),
    /// On operands of one type. A comparison gives a `bool` or a vector.
    Binary(Punct, ExprId, ExprId),
    /// A pointer, plus an index times a number of bytes.
    Offset(ExprId, ExprId, i32),
    /// A `bool` condition evaluates one branch. A vector evaluates both, and chooses by its signs.
    Choose(ExprId, ExprId, ExprId),
    Sequence(ExprId, ExprId),
    /// The value, and then the place.
    Assign(ExprId, ExprId),
    /// Evaluates the second with the first as `Held(0)`, and what was held before as `Held(1)`.
    Hold(ExprId, ExprId),
    Held(u8),
    /// The components of all its parts.
    Vector(List),
    Call(FunctionId, List),
    Builtin(u32, List),
    Intrinsic(Intrinsic, List),
    /// One of [`Tree::statements`], and then a value.
    After(u32, ExprId),
}

impl Node {
    /// The operand that is evaluated before anything else. Chains of these may be of any length.
    pub fn first(self) -> Option<ExprId> {
        self.operands()[0]
    }

    /// Those that are not in a list.
    pub fn operands(self) -> [Option<ExprId>; 3] {
        match self {
            Self::Load(a) | Self::Deref(a) | Self::AddressOf(a) | Self::Member(a, _) | Self::Swizzle(a, _) => {
                [Some(a), None, None]
            }
            Self::Convert(a, _) | Self::Reinterpret(a) | Self::Negate(a) | Self::Not(a) => [Some(a), None, None],
            Self::Element(a, b) | Self::Binary(_, a, b) | Self::Offset(a, b, _) => [Some(a), Some(b), None],
            Self::Sequence(a, b) | Self::Assign(a, b) | Self::Hold(a, b) => [Some(a), Some(b), None],
            Self::Choose(a, b, c) => [Some(a), Some(b), Some(c)],
            Self::After(_, b) => [None, Some(b), None],
            _ => [None; 3],
        }
    }
}

/// What the library is built from, besides arithmetic and plain accesses.
#[derive(Clone, Copy)]
pub enum Intrinsic {
    /// Takes an axis, which replaces the one given here.
    WorkItem(WorkItem),
    Barrier,
    Fence,
    /// Takes a pointer and the operands.
    Atomic(Atomic),
    /// Takes two pointers, a count of elements, and the stride of each pointer in elements.
    GroupCopy,
    /// Takes a pointer, which it gives back, then another pointer or a byte, and a count of bytes.
    Fill {
        copies: bool,
    },
    /// Takes the IR's operands. A query gives a vector of eight.
    Image(ImageOp),
    /// One of [`Tree::prints`].
    Print(u32),
}

pub struct Variable {
    pub name: Option<Symbol>,
    pub ty: Type,
    pub span: Span,
    pub home: Home,
    pub is_external: bool,
    pub is_addressed: bool,
    pub is_assigned: bool,
    /// The constant that it always equals.
    pub known: Option<ExprId>,
}

pub enum Home {
    Private,
    Local,
    /// With no data until it is defined.
    Constant(Option<Data>),
}

#[derive(Clone)]
pub struct Data {
    pub bytes: Arc<[u8]>,
    /// Where a variable's address is to be added.
    pub pointers: Vec<(u32, VariableId)>,
}

#[derive(Default)]
pub struct Initializer {
    /// Each with its offset. Later ones win.
    pub parts: Vec<(u32, ExprId)>,
    /// Some of the object is left to be zero.
    pub has_gaps: bool,
}

pub struct Function {
    /// By which other units know it. That of an overloadable function spells its parameters too.
    pub name: String,
    pub span: Span,
    pub result: Kind,
    pub params: Vec<Kind>,
    pub linkage: Linkage,
    pub is_kernel: bool,
    pub hints: Hints,
    /// The previous overload of its name.
    pub sibling: Option<FunctionId>,
    pub is_overloadable: bool,
    pub body: Option<Body>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Linkage {
    Internal,
    /// Any number of units may define it.
    Weak,
    External,
}

/// A kernel's attributes.
#[derive(Clone, Default)]
pub struct Hints {
    pub spellings: Vec<String>,
    pub required_group_size: Option<[u32; 3]>,
}

pub struct Body {
    pub params: Vec<VariableId>,
    pub block: Stmt,
    /// Where each name that a `goto` uses is.
    pub labels: Vec<Label>,
    pub calls: Vec<(FunctionId, Span)>,
    /// A kernel's parameters, and the size of its values.
    pub interface: Option<(Vec<Param>, u32)>,
}

/// A function's labels are numbered in the order of the text, so those in a statement form a range.
pub type Label = u32;

/// An index into [`Body::labels`].
pub type LabelName = usize;

pub struct Stmt {
    pub kind: StmtKind,
    pub labels: Range<Label>,
}

pub enum StmtKind {
    Expr(ExprId),
    Declare(VariableId, Option<Box<Initializer>>),
    Block(Vec<Stmt>),
    /// A chain of `else if`, and the last `else`.
    If {
        arms: Vec<(ExprId, Stmt)>,
        other: Option<Box<Stmt>>,
        has_written_labels: bool,
    },
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    /// Statements among which a `goto` leads back to these labels.
    Cycle(Vec<Stmt>, Vec<Label>),
    Label,
    Goto(LabelName),
    Return(Option<ExprId>),
}

/// The label of its `break`s is the statement after it.
pub struct Loop {
    pub test_before: Option<ExprId>,
    pub body: Stmt,
    pub step: Option<ExprId>,
    pub test_after: Option<ExprId>,
    pub end: Label,
}

/// As with a loop, `end` follows it.
pub struct Switch {
    pub selector: ExprId,
    /// In order, with the least and the greatest value of each, or none for `default`.
    pub cases: Vec<(Label, Option<(u64, u64)>)>,
    pub body: Stmt,
    pub has_written_labels: bool,
    pub end: Label,
}
