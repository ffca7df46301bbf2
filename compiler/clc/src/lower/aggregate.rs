//! Copies, clears and initialises arrays, structures and unions.
//!
//! A small one is moved member by member in the members' own types, so that the optimiser can keep it in
//! registers. A large one is moved by a loop.

use tepui_ir::{Exit, Storage, Type, Val, Vals};
use tepui_syntax::Span;

use super::Lowerer;
use super::place::Operand;
use crate::tree::{Initializer, VariableId};
use crate::types::{Kind, Types};

const SMALL_BYTES: u32 = 512;

/// Consecutive values of one type, at an offset.
struct Leaf {
    offset: u32,
    ty: Type,
    count: u32,
}

/// The widest word, up to four bytes, that divides `size`.
fn word(size: u32) -> Type {
    Type::int(1 << size.trailing_zeros().min(2))
}

fn leaves(types: &Types, kind: Kind, offset: u32, found: &mut Vec<Leaf>) {
    let size = types.size_of(kind);
    match kind {
        _ if size == 0 => {}
        Kind::Array(element, length) => {
            let (element, length) = (types.get(element).kind, length.unwrap_or(0));
            (0..length).for_each(|index| leaves(types, element, offset + index * (size / length), found));
        }
        Kind::Record(id) if types.records[id].is_union => {
            let start = found.len();
            let members = types.records[id].members.iter();
            members.filter(|member| types.size_of(member.ty.kind) == size).take(1).for_each(|member| {
                leaves(types, member.ty.kind, offset, found);
            });
            // One member's padding may be another's value.
            if found[start..].iter().map(|leaf| leaf.count * leaf.ty.bytes()).sum::<u32>() != size {
                found.truncate(start);
                let (ty, step) = (word(size), word(size).bytes() as usize);
                found.extend((offset..offset + size).step_by(step).map(|offset| Leaf { offset, ty, count: 1 }));
            }
        }
        Kind::Record(id) => {
            types.records[id]
                .members
                .iter()
                .for_each(|member| leaves(types, member.ty.kind, offset + member.offset, found));
        }
        _ => found.push(Leaf { offset, ty: types.component(kind).ty(), count: kind.width().into() }),
    }
}

impl<'b> Lowerer<'_, 'b> {
    /// Runs `body` for `start`, and for each `step` after it that is below `end`.
    pub(super) fn repeat(&self, start: Val<'b>, end: Val<'b>, step: Val<'b>, body: impl FnOnce(Val<'b>)) {
        let index = self.b.begin_loop(&[start])[0];
        self.b.exit_if(end.apply(tepui_ir::Alu::ULe, index), Exit::Break, &[]);
        body(index);
        self.b.end_loop(&[index + step], &[]);
    }

    /// From `source`, or zeros if there is none.
    pub(super) fn fill(&self, target: &Operand<'b>, kind: Kind, source: Option<&Operand<'b>>) {
        if self.is_too_large() {
            return;
        }
        let (target, site) = target.memory();
        let mover = |at: &dyn Fn(Val<'b>) -> Val<'b>, ty: Type, count: usize| {
            let values = match source.map(Operand::memory) {
                Some((source, site)) => self.load(at(source), site, ty, count),
                None => Vals::from_elem(self.b.constant(ty, 0), count),
            };
            self.store(at(target), site, &values);
        };
        let size = self.tree.types.size_of(kind);
        if size > SMALL_BYTES {
            let ty = word(size);
            return self.repeat(self.size(0), self.size(size), self.size(ty.bytes()), |offset| {
                mover(&|start| start + offset, ty, 1);
            });
        }
        let mut found = Vec::new();
        leaves(&self.tree.types, kind, 0, &mut found);
        for Leaf { offset, ty, count } in found {
            mover(&|start| self.displace(start, offset), ty, count as usize);
        }
    }

    pub(super) fn temporary(&mut self, kind: Kind, span: Span) -> Operand<'b> {
        let object = self.add_object(Storage::Private, self.tree.types.layout(kind), "a temporary");
        Operand::Memory(self.address_of(object), self.site(span))
    }

    /// Stores a value of any kind, and returns what the place then holds.
    pub(super) fn assign(&mut self, place: Operand<'b>, kind: Kind, value: Operand<'b>) -> Operand<'b> {
        if kind.is_aggregate() {
            self.fill(&place, kind, Some(&value));
            return place;
        }
        let values = self.read(value, kind);
        self.write(&place, kind, &values);
        Operand::Values(values)
    }

    /// What a function is passed for a value.
    pub(super) fn argument(&mut self, value: Operand<'b>, kind: Kind, span: Span) -> Vals<'b> {
        if !kind.is_aggregate() {
            return self.read(value, kind);
        }
        let copy = self.temporary(kind, span);
        Vals::from_elem(self.assign(copy, kind, value).memory().0, 1)
    }

    pub(super) fn declare(&mut self, id: VariableId, initializer: Option<&Initializer>) {
        let variable = &self.tree.variables[id];
        let (kind, place) = (variable.ty.kind, self.variable(id, variable.span));
        let Some(initializer) = initializer else {
            // Otherwise a loop would have to carry the value that it had on the last trip.
            if let Operand::Registers(..) = place {
                self.write(&place, kind, &self.constants(kind, 0));
            }
            return;
        };
        if initializer.has_gaps && kind.is_aggregate() {
            self.fill(&place, kind, None);
        }
        for &(offset, part) in &initializer.parts {
            let value = self.evaluate(part);
            let target = match place {
                Operand::Memory(address, site) => Operand::Memory(self.displace(address, offset), site),
                ref whole => whole.clone(),
            };
            self.assign(target, self.tree.kind(part), value);
        }
    }
}

impl<'b> Operand<'b> {
    /// The address and the site of an aggregate, or of anything else whose address is taken.
    pub fn memory(&self) -> (Val<'b>, u32) {
        let &Self::Memory(address, site) = self else { unreachable!("it is in memory") };
        (address, site)
    }
}
