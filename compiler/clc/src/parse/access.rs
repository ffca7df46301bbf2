//! The parts of things: members, elements, components and what pointers point to.

use smallvec::SmallVec;
use tepui_builtins::Shape;
use tepui_syntax::{Punct, Result, Span, Symbol, bail};

use super::Parser;
use crate::tree::{Expr, ExprId, Node, VariableId};
use crate::types::{Kind, RecordId, Type};

/// The components that a name selects. A vector of three has a fourth for `hi` and `odd`.
fn lanes(name: &str, width: u8) -> Option<SmallVec<[u8; 16]>> {
    let half = width.div_ceil(2);
    let lanes: Option<SmallVec<[u8; 16]>> = match name {
        "lo" => return Some((0..half).collect()),
        "hi" => return Some((half..2 * half).collect()),
        "even" => return Some((0..half).map(|index| 2 * index).collect()),
        "odd" => return Some((0..half).map(|index| 2 * index + 1).collect()),
        _ if name.starts_with(['s', 'S']) => name[1..].chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect(),
        _ => ["xyzw", "rgba"].iter().find_map(|set| name.chars().map(|letter| Some(set.find(letter)? as u8)).collect()),
    };
    lanes.filter(|lanes| matches!(lanes.len(), 1..=4 | 8 | 16) && lanes.iter().all(|&lane| lane < width))
}

impl Parser<'_> {
    /// The variable that a place is all or part of.
    pub(super) fn root(&self, mut place: ExprId) -> Option<VariableId> {
        loop {
            match self.tree.exprs[place].node {
                Node::Variable(id) => return Some(id),
                Node::Member(whole, _) | Node::Element(whole, _) | Node::Swizzle(whole, _) => place = whole,
                Node::After(_, value) => place = value,
                _ => return None,
            }
        }
    }

    pub(super) fn address_of(&mut self, place: ExprId, span: Span) -> Result<ExprId> {
        let Expr { node, ty, is_lvalue, .. } = self.tree.exprs[place];
        if !is_lvalue {
            bail!(span, "this has no address");
        }
        if matches!(node, Node::Swizzle(whole, _) | Node::Element(whole, _) if self.tree.kind(whole).is_vector()) {
            bail!(span, "a vector's components have no address");
        }
        self.address(place, ty, span)
    }

    pub(super) fn deref(&mut self, pointer: ExprId, span: Span) -> Result<ExprId> {
        let pointer = self.value(pointer)?;
        let Some(to) = self.tree.types.pointee(self.tree.kind(pointer)) else {
            bail!(span, "expected a pointer, not {}", self.describe(self.tree.kind(pointer)));
        };
        self.lvalue(Node::Deref(pointer), to, span)
    }

    /// A part of `whole`, which is an lvalue if that is.
    fn part_of(&mut self, whole: ExprId, node: Node, part: Type, span: Span) -> Result<ExprId> {
        let Expr { ty, is_lvalue, .. } = self.tree.exprs[whole];
        let id = self.push(node, ty.qualify(part), span)?;
        self.tree.exprs[id].is_lvalue = is_lvalue;
        if is_lvalue || part.kind.is_aggregate() { Ok(id) } else { self.push(Node::Load(id), part.kind, span) }
    }

    /// A vector that is known counts as its value, so that its components are constants too.
    fn known_or(&mut self, vector: ExprId) -> Result<ExprId> {
        match self.tree.exprs[vector].node {
            Node::Variable(id) if self.tree.variables[id].known.is_some() => self.value(vector),
            _ => Ok(vector),
        }
    }

    pub(super) fn subscript(&mut self, whole: ExprId, index: ExprId, span: Span) -> Result<ExprId> {
        let element = match self.tree.kind(whole) {
            Kind::Array(element, _) => self.tree.types.get(element),
            Kind::Number(Shape { scalar, width: 2.. }) => Kind::scalar(scalar).into(),
            _ => {
                let pointer = self.binary_operator(Punct::Plus, whole, index)?;
                return self.deref(pointer, span);
            }
        };
        let index = self.promoted_integer(index)?;
        let index = self.convert(index, self.size_kind())?;
        self.part_of(whole, Node::Element(whole, index), element, span)
    }

    pub(super) fn member_index(&self, id: RecordId, name: Symbol, span: Span) -> Result<usize> {
        let Some(&index) = self.members.get(&(id, name)) else {
            bail!(span, "{} has no member `{}`", self.describe(Kind::Record(id)), self.text(name));
        };
        Ok(index)
    }

    pub(super) fn member(&mut self, mut whole: ExprId, name: Symbol, span: Span) -> Result<ExprId> {
        while let Kind::Record(id) = self.tree.kind(whole) {
            let member = self.tree.types.records[id].members[self.member_index(id, name, span)?];
            whole = self.part_of(whole, Node::Member(whole, member.offset), member.ty, span)?;
            if member.name.is_some() {
                return Ok(whole);
            }
        }
        let (kind, name) = (self.tree.kind(whole), self.text(name));
        let Some(lanes) = lanes(name, kind.width()).filter(|_| kind.is_vector()) else {
            bail!(span, "{} has no member `{name}`", self.describe(kind));
        };
        let whole = self.known_or(whole)?;
        let node = Node::Swizzle(whole, lanes.iter().rev().fold(0, |packed, &lane| packed << 4 | u64::from(lane)));
        let part = Kind::vector(self.tree.types.component(kind), lanes.len() as u8);
        if !self.tree.exprs[whole].is_lvalue {
            return self.push(node, part, span);
        }
        let place = self.part_of(whole, node, part.into(), span)?;
        let repeats = lanes.iter().fold(0u32, |set, lane| set | 1 << lane).count_ones() as usize != lanes.len();
        if repeats { self.value(place) } else { Ok(place) }
    }
}
