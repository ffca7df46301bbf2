//! One group as it is filled. Channels stay open until it closes, so a newcomer may move the others aside.

use smallvec::SmallVec;

use super::inst::{Inst, Kind, Role};
use super::legalize::CONSTANT_PAIRS;
use super::operand::{Array, Reg, Src, Value};
use super::slots::{Footprint, Seat};
use crate::{Generation, MAX_LITERALS, Sel, Special, TRANS, find_bank_swizzles};

/// The register that each of PV's channels, and PS, holds.
pub type Forwarded = [Option<Reg>; 5];
pub type Literals = SmallVec<[u32; MAX_LITERALS]>;

/// Where an operand lies that comes through a read port.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Reg(Reg),
    Element { array: Array, offset: u32, relative: bool },
    Constant { buffer: u8, index: u16, chan: u8 },
}

/// An instruction's operands as the hardware names them, with `locate` for those that need a port.
pub fn operands(
    inst: &Inst,
    forwarded: &Forwarded,
    literals: &mut Literals,
    mut locate: impl FnMut(Place) -> crate::Src,
) -> SmallVec<[crate::Src; 8]> {
    if let Kind::Get { array, offset } = inst.kind {
        return [locate(Place::Element { array, offset, relative: inst.address().is_some() })].into_iter().collect();
    }
    let operand = |&Src { value, neg, abs }| {
        let plain = match value {
            Value::Reg(reg) => match forwarded.iter().position(|&held| held == Some(reg)) {
                Some(TRANS) => crate::Src::new(Sel::Ps, 0),
                Some(slot) => crate::Src::new(Sel::Pv, slot as u8),
                None => locate(Place::Reg(reg)),
            },
            Value::Constant { buffer, index, chan } => locate(Place::Constant { buffer, index, chan }),
            Value::Literal(bits) if let Some(sel) = Sel::inline(bits) => crate::Src::new(sel, 0),
            Value::Literal(bits) => crate::Src::new(Sel::Literal, number(literals, bits)),
            Value::Parameter { index, chan } => crate::Src::new(Sel::Param(index), chan),
            Value::Queue => crate::Src::new(Sel::Special(Special::LdsOqAPop), 0),
            Value::Undefined => crate::Src::new(Sel::Zero, 0),
        };
        crate::Src { neg, abs, ..plain }
    };
    inst.operands().iter().map(operand).collect()
}

/// The index of an item, which is added if it is new.
fn number<A: smallvec::Array<Item: PartialEq>>(items: &mut SmallVec<A>, item: A::Item) -> u8 {
    items.iter().position(|other| *other == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    }) as u8
}

/// What an instruction asks of a group.
#[derive(Clone, Copy)]
pub struct Request {
    pub node: u32,
    pub footprint: Footprint,
    /// The channels that its result may have.
    pub chans: u8,
    pub bundle: Option<usize>,
}

pub struct Member {
    pub request: Request,
    pub seat: Seat,
    srcs: SmallVec<[crate::Src; 8]>,
}

pub struct OpenGroup {
    generation: Generation,
    pub members: SmallVec<[Member; 5]>,
    pub role: Option<Role>,
    uses_address: bool,
    uses_predicate: bool,
    /// A group reads one interpolation parameter.
    parameter: Option<u8>,
    literals: Literals,
    /// Until there are GPRs and locks, each place stands for one of its own.
    places: SmallVec<[Place; 24]>,
    /// The fewest slots that the members take.
    width: u32,
}

type Costs = [[u32; 4]; 5];

impl OpenGroup {
    pub fn new(generation: Generation) -> Self {
        let (members, literals, places) = Default::default();
        Self {
            generation,
            members,
            role: None,
            uses_address: false,
            uses_predicate: false,
            parameter: None,
            literals,
            places,
            width: 0,
        }
    }

    /// In words of a clause, at most.
    pub fn size(&self) -> usize {
        let spreads = self.members.iter().filter(|member| member.request.footprint == Footprint::Vector(0b0111));
        self.width as usize + spreads.count() + self.literals.len().div_ceil(2)
    }

    pub fn has_room_for(&self, footprint: Footprint) -> bool {
        self.width + footprint.width() <= 4 + u32::from(self.generation.has_trans_slot())
            && self.role != Some(Role::Barrier)
    }

    /// Adds the instruction if it fits. `chan_of` gives the channel of an operand.
    pub fn admit(
        &mut self,
        insts: &[Inst],
        request: Request,
        forwarded: &Forwarded,
        chan_of: impl Fn(Place) -> u8,
    ) -> bool {
        let inst = &insts[request.node as usize];
        let role = self.role.or(inst.role);
        let uses_address = self.uses_address || inst.address().is_some();
        let uses_predicate = self.uses_predicate || inst.guard().is_some();
        let parameter = inst.srcs.iter().find_map(|src| match src.value {
            Value::Parameter { index, .. } => Some(index),
            _ => None,
        });
        if !self.has_room_for(request.footprint)
            || (self.role.is_some() && inst.role.is_some())
            || (role == Some(Role::Address) && uses_address)
            || (matches!(role, Some(Role::Predicate | Role::Branch)) && uses_predicate)
            || (role == Some(Role::Barrier) && !self.members.is_empty())
            || self.parameter.zip(parameter).is_some_and(|(old, new)| old != new)
        {
            return false;
        }
        let before = (self.literals.len(), self.places.len());
        let srcs = operands(inst, forwarded, &mut self.literals, |place| match place {
            Place::Constant { buffer, index, chan } => {
                let index = number(&mut self.places, Place::Constant { buffer, index, chan: chan / 2 });
                crate::Src::new(Sel::Kcache { set: 0, index }, chan)
            }
            _ => crate::Src::gpr(number(&mut self.places, place), chan_of(place)),
        });
        self.members.push(Member { request, seat: Seat::default(), srcs });
        // The commonest reason to refuse, and far quicker to see than the ports.
        let pairs = self.places.iter().filter(|place| matches!(place, Place::Constant { .. })).count();
        let lacks_constants = self.generation > Generation::R600 && pairs > CONSTANT_PAIRS;
        if lacks_constants || self.literals.len() > MAX_LITERALS || !self.arrange(insts) {
            self.members.pop();
            self.literals.truncate(before.0);
            self.places.truncate(before.1);
            return false;
        }
        (self.role, self.uses_address, self.parameter) = (role, uses_address, self.parameter.or(parameter));
        self.uses_predicate = uses_predicate;
        self.width += request.footprint.width();
        true
    }

    /// Finds seats for all the members under which the read ports suffice. Only who has the trans slot bears on that.
    fn arrange(&mut self, insts: &[Inst]) -> bool {
        let having = |footprint| {
            let members = self.members.iter().enumerate().rev();
            members.filter(move |(_, member)| member.request.footprint == footprint).map(|(index, _)| Some(index))
        };
        let choices: SmallVec<[_; 6]> = match having(Footprint::Trans).count() {
            0 => [None].into_iter().chain(having(Footprint::Any)).collect(),
            1 => having(Footprint::Trans).collect(),
            _ => return false,
        };
        let width: u32 = self.members.iter().map(|member| member.request.footprint.width()).sum();
        for trans in choices.into_iter().filter(|trans| trans.is_some() || width <= 4) {
            let Some(seats) = self.cheapest(trans, &Costs::default()) else { continue };
            let mut slots = [None; 5];
            for (member, seat) in self.members.iter().zip(seats) {
                insts[member.request.node as usize].occupy(member.request.footprint, seat, &member.srcs, &mut slots);
            }
            if find_bank_swizzles(self.generation, &slots).is_some() {
                self.take(seats);
                return true;
            }
        }
        false
    }

    fn take(&mut self, seats: [Seat; 5]) {
        self.members.iter_mut().zip(seats).for_each(|(member, seat)| member.seat = seat);
    }

    /// Settles the channels, at the least sum of each member's cost for its own.
    pub fn settle(&mut self, costs: &Costs) {
        let trans = self.members.iter().position(|member| member.seat.trans);
        if let Some(seats) = self.cheapest(trans, costs) {
            self.take(seats);
        }
    }

    fn cheapest(&self, trans: Option<usize>, costs: &Costs) -> Option<[Seat; 5]> {
        let mut search = SeatSearch { members: &self.members, trans, costs, seats: Default::default(), best: None };
        search.visit(0, 0, 0);
        search.best.map(|(_, seats)| seats)
    }
}

struct SeatSearch<'a> {
    members: &'a [Member],
    trans: Option<usize>,
    costs: &'a Costs,
    seats: [Seat; 5],
    best: Option<(u32, [Seat; 5])>,
}

impl SeatSearch<'_> {
    fn visit(&mut self, index: usize, taken: u8, cost: u32) {
        let Some(Member { request, .. }) = self.members.get(index) else {
            // The encoding puts an instruction that suits either in the trans slot only if its vector slot is taken.
            let is_displaced = |index: usize| {
                self.members[index].request.footprint == Footprint::Trans || taken >> self.seats[index].chan & 1 != 0
            };
            if self.trans.is_none_or(is_displaced) {
                self.best = Some((cost, self.seats));
            }
            return;
        };
        let trans = self.trans == Some(index);
        for chan in (0..4).filter(|chan| request.chans >> chan & 1 != 0) {
            let slots = match request.footprint {
                _ if trans => 0,
                Footprint::Vector(mask) => mask | 1 << chan,
                _ => 1 << chan,
            };
            let cost = cost + self.costs[index][usize::from(chan)];
            let mut earlier = self.members[..index].iter().zip(self.seats);
            if taken & slots == 0
                && self.best.is_none_or(|(best, _)| cost < best)
                && !(request.bundle.is_some()
                    && earlier.any(|(other, seat)| other.request.bundle == request.bundle && seat.chan == chan))
            {
                self.seats[index] = Seat { chan, trans };
                self.visit(index + 1, taken | slots, cost);
            }
        }
    }
}
