//! Initialisers, flattened to values at offsets.

use tepui_builtins::Scalar;
use tepui_syntax::{Punct, Result, bail};

use super::Parser;
use crate::limits;
use crate::tree::{ExprId, Initializer, Node, VariableId};
use crate::types::Kind;

#[derive(Default)]
struct State {
    found: Initializer,
    /// A value that was read before it was known to belong to a member of the current object.
    waiting: Option<ExprId>,
}

/// How a list of an aggregate's members begins.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Brace,
    /// Its braces are left out.
    Value,
    /// A chain of designators leads into it.
    Designator,
}

impl Parser<'_> {
    /// It also gives an array the length that it lacks.
    pub(super) fn initializer(&mut self, id: VariableId) -> Result<Initializer> {
        let (ty, start) = (self.tree.variables[id].ty, self.peek().span);
        if !matches!(ty.kind, Kind::Array(..)) {
            self.complete(ty, start)?;
        }
        let mut state = State::default();
        if ty.kind.is_aggregate() && !self.is(Punct::LeftBrace) {
            let value = self.assignment()?;
            if !self.fills(ty.kind, value) {
                return Err(self.mismatch(value, ty.kind));
            }
            state.waiting = Some(value);
        }
        let length = self.object(ty.kind, 0, &mut state)?;
        if let Kind::Array(element, None) = ty.kind {
            let element = ty.qualify(self.tree.types.get(element));
            self.tree.variables[id].ty = self.tree.types.array(element, Some(length.into()), start)?;
        }
        Ok(state.found)
    }

    /// Whether one value is all of an aggregate.
    fn fills(&self, kind: Kind, value: ExprId) -> bool {
        match kind {
            Kind::Array(element, _) if self.string_of(value).is_some() => {
                [Scalar::Char, Scalar::UChar].map(Kind::scalar).contains(&self.tree.types.get(element).kind)
            }
            Kind::Array(..) => false,
            _ => kind == self.tree.kind(value),
        }
    }

    /// Returns how many elements were given, if it is an array.
    fn object(&mut self, kind: Kind, offset: u32, state: &mut State) -> Result<u32> {
        if state.waiting.is_none() && self.eat(Punct::LeftBrace) {
            let length = self.nested(|this| this.braced(kind, offset, state))?;
            self.eat(Punct::Comma);
            self.expect(Punct::RightBrace)?;
            return Ok(length);
        }
        let mut value = state.waiting.take().map_or_else(|| self.assignment(), Ok)?;
        let mut length = 1;
        if !kind.is_aggregate() {
            value = self.assignable(value, kind)?;
        } else if !self.fills(kind, value) {
            state.waiting = Some(value);
            return self.nested(|this| this.list(kind, offset, Opening::Value, state));
        } else if let (Kind::Array(element, room), Kind::Array(_, Some(given))) = (kind, self.tree.kind(value)) {
            let span = self.tree.exprs[value].span;
            length = given.min(room.unwrap_or(given));
            state.found.has_gaps |= room > Some(given);
            if length + 1 < given {
                self.warn(span, "this string is longer than its array");
            }
            value = self.push(Node::Member(value, 0), Kind::Array(element, Some(length)), span)?;
        }
        state.found.parts.push((offset, value));
        Ok(length)
    }

    fn braced(&mut self, kind: Kind, offset: u32, state: &mut State) -> Result<u32> {
        let start = self.peek().span;
        if !kind.is_aggregate() && self.is(Punct::RightBrace) {
            state.found.parts.push((offset, self.push(Node::Constant(0), kind, start)?));
            return Ok(1);
        }
        if let Some(shape) = kind.shape().filter(|_| kind.is_vector()) {
            let mut parts = vec![self.assignment()?];
            while !self.ahead(1).is(Punct::RightBrace) && self.eat(Punct::Comma) {
                parts.push(self.assignment()?);
            }
            let given: usize = parts.iter().map(|&part| usize::from(self.tree.kind(part).width())).sum();
            parts.extend(vec![self.integer(0, start)?; usize::from(shape.width).saturating_sub(given)]);
            state.found.parts.push((offset, self.vector(shape, &parts, self.since(start))?));
            return Ok(1);
        }
        if matches!(kind, Kind::Array(..)) && self.is_string() {
            let value = self.assignment()?;
            state.waiting = Some(value);
            if self.fills(kind, value) {
                return self.object(kind, offset, state);
            }
        }
        self.list(kind, offset, Opening::Brace, state)
    }

    /// How many members are given in turn: a union takes one, as does a scalar in braces.
    fn capacity(&self, kind: Kind) -> Option<u32> {
        match kind {
            Kind::Array(_, length) => length,
            Kind::Record(id) => {
                let record = &self.tree.types.records[id];
                Some(record.members.len().min(if record.is_union { 1 } else { usize::MAX }) as u32)
            }
            _ => Some(1),
        }
    }

    /// The type and the offset of a member or an element.
    fn part(&self, kind: Kind, index: u32) -> Result<(Kind, u32)> {
        Ok(match kind {
            Kind::Array(element, _) => {
                let element = self.tree.types.get(element).kind;
                let size = self.tree.types.size_of(element);
                limits::TYPE_SIZE.check((index as usize + 1) * size.max(1) as usize, self.peek().span)?;
                (element, index * size)
            }
            Kind::Record(id) => {
                let member = self.tree.types.records[id].members[index as usize];
                (member.ty.kind, member.offset)
            }
            _ => (kind, 0),
        })
    }

    fn is_designator(&self, distance: usize) -> bool {
        self.ahead(distance).is(Punct::Dot) || self.ahead(distance).is(Punct::LeftBracket)
    }

    /// Stops before the comma or the brace that follows the last value that is this aggregate's.
    fn list(&mut self, kind: Kind, offset: u32, opening: Opening, state: &mut State) -> Result<u32> {
        let capacity = self.capacity(kind);
        let (mut index, mut length) = (0, 0);
        while state.waiting.is_some() || !self.is(Punct::RightBrace) {
            if state.waiting.is_none() && self.is_designator(0) {
                state.found.has_gaps = true;
                index = self.designated(kind, offset, state)?;
            } else if capacity.is_some_and(|capacity| index >= capacity) {
                self.warn(self.peek().span, "there are more values than the object holds");
                self.skip_initializer(state)?;
            } else {
                let (part, at) = self.part(kind, index)?;
                self.object(part, offset + at, state)?;
            }
            index += 1;
            length = length.max(index);
            let is_full = capacity.is_some_and(|capacity| index >= capacity);
            let yields = opening != Opening::Brace && (is_full || self.is_designator(1));
            if yields || self.ahead(1).is(Punct::RightBrace) || !self.eat(Punct::Comma) {
                break;
            }
        }
        state.found.has_gaps |=
            capacity > Some(length) || matches!(kind, Kind::Record(id) if self.tree.types.records[id].is_union);
        Ok(length)
    }

    fn skip_initializer(&mut self, state: &mut State) -> Result<()> {
        let mut dropped = State { waiting: state.waiting.take(), ..State::default() };
        self.object(Kind::Void, 0, &mut dropped).map(drop)
    }

    /// Reads a designator and what it is given, and returns the last index that it names.
    fn designated(&mut self, kind: Kind, offset: u32, state: &mut State) -> Result<u32> {
        let start = self.peek().span;
        let (first, last) = match kind {
            Kind::Array(_, length) if self.eat(Punct::LeftBracket) => {
                let first = self.count()?;
                let last = if self.eat(Punct::Ellipsis) { self.count()? } else { first };
                self.expect(Punct::RightBracket)?;
                if first > last || last >= length.unwrap_or(i32::MAX as u32).into() {
                    bail!(self.since(start), "this is outside the array");
                }
                (first as u32, last as u32)
            }
            Kind::Record(id) if self.eat(Punct::Dot) => {
                let name = self.expect_name()?;
                let index = self.member_index(id, name, self.since(start))?;
                if self.tree.types.records[id].members[index].name.is_none() {
                    // The anonymous member reads the designator again.
                    self.at -= 2;
                }
                (index as u32, index as u32)
            }
            _ => bail!(start, "this designator does not fit {}", self.describe(kind)),
        };
        let ((part, at), mark) = (self.part(kind, first)?, state.found.parts.len());
        if self.is_designator(0) && first == last {
            self.nested(|this| this.list(part, offset + at, Opening::Designator, state))?;
            return Ok(last);
        }
        self.expect(Punct::Assign)?;
        self.object(part, offset + at, state)?;
        let given = mark..state.found.parts.len();
        self.spend_constant_bytes(64 * (last - first) as usize * given.len().max(1), start)?;
        for index in first + 1..=last {
            let shift = self.part(kind, index)?.1 - at;
            state.found.parts.extend_from_within(given.clone());
            state.found.parts.iter_mut().rev().take(given.len()).for_each(|part| part.0 += shift);
        }
        Ok(last)
    }
}
