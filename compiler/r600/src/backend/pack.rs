//! Fills the scheduler's next group from the instructions that are ready.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::group::{Forwarded, OpenGroup, Place, Request};
use super::inst::{Inst, Kind, Role};
use super::operand::{Reg, Src, Value};
use super::schedule::{Packed, Scheduler};
use super::slots::ALL_CHANS;
use super::strategy::Bystanders;
use crate::{AluOp, MAX_ALU_SLOTS};

/// Five instructions and four literals.
const LARGEST_GROUP: usize = 7;
/// How many instructions a group turns away before it closes.
const PATIENCE: usize = 16;

impl Scheduler<'_, '_> {
    /// Whether the clause has room for this many groups, and for a `NOP` after them.
    fn has_room(&self, groups: usize) -> bool {
        self.open.clause.size + groups * LARGEST_GROUP < MAX_ALU_SLOTS
    }

    pub fn issue_group(&mut self) {
        let mut group = OpenGroup::new(self.shader.chip.generation());
        if let Some(node) = self.open.promised.take() {
            assert!(self.try_place(&mut group, node), "a move fits an empty group");
        }
        let waits = self.bystanders == Bystanders::Wait;
        let latest = self.candidates().map(|node| self.deadline(node)).min().filter(|_| waits).unwrap_or(u32::MAX);
        let mut refused = SmallVec::<[u32; PATIENCE]>::new();
        while refused.len() < PATIENCE && self.has_room(1) {
            let open = self.candidates().filter(|&node| {
                group.has_room_for(self.footprints[node as usize])
                    && self.deadline(node) <= latest
                    && !refused.contains(&node)
            });
            let urgency = |node| if self.bystanders == Bystanders::First { 0 } else { self.deadline(node) };
            let Some(node) = open.min_by_key(|&node| (urgency(node), Reverse(self.priorities[node as usize]), node))
            else {
                break;
            };
            if !self.offer(&mut group, node) {
                refused.push(node);
            }
        }
        if group.members.is_empty() { self.close_clause() } else { self.close_group(group) }
    }

    /// Places the instruction, or what must come before it.
    fn offer(&mut self, group: &mut OpenGroup, node: u32) -> bool {
        let inst = self.inst(node);
        if let Some(guard) = inst.guard().filter(|&guard| self.open.predicate != Some(guard)) {
            return self.load_predicate(group, node, guard);
        }
        if let Some(index) = inst.address().filter(|&index| self.open.address != Some(index)) {
            return self.load_address(group, node, index);
        }
        let is_request = inst.opcode().0.lds_results() > 0;
        // A barrier starts a clause, so that a wait for stores can come before it.
        if (is_request && !self.has_room(2))
            || (inst.role == Some(Role::Barrier) && !self.open.clause.groups.is_empty())
        {
            return false;
        }
        let Some(lines) = self.open.clause.lines.with(self.shader.chip.generation(), &inst.srcs) else { return false };
        if !self.try_place(group, node) {
            return group.members.is_empty() && self.relieve_ports(group, node);
        }
        self.open.clause.lines = lines;
        if is_request {
            self.open.promised = Some(node + 1);
        }
        true
    }

    /// Whether a ready instruction still needs what the address register or the predicate holds.
    fn is_wanted(&self, held: Option<Reg>, needs: fn(&Inst) -> Option<Reg>) -> bool {
        held.is_some() && self.candidates().any(|node| needs(self.inst(node)) == held)
    }

    fn load_predicate(&mut self, group: &mut OpenGroup, user: u32, guard: Reg) -> bool {
        let load = Inst::alu(AluOp::PredSetneInt, None, &[guard.into(), Src::ZERO]).with_role(Role::Predicate);
        let is_placed =
            !self.is_wanted(self.open.predicate, Inst::guard) && self.has_room(3) && self.try_before(group, load, user);
        if is_placed {
            self.open.predicate = Some(guard);
        }
        is_placed
    }

    fn load_address(&mut self, group: &mut OpenGroup, user: u32, index: Reg) -> bool {
        let is_wanted = self.is_wanted(self.open.address, Inst::address);
        let op = if self.shader.chip.needs_mova_gpr() { AluOp::MovaGprInt } else { AluOp::MovaInt };
        let load = Inst::alu(op, None, &[index.into()]).with_role(Role::Address);
        let is_placed = !is_wanted && self.has_room(2) && self.try_before(group, load, user);
        if is_placed {
            (self.open.address, self.open.promised) = (Some(index), Some(user));
        }
        is_placed
    }

    /// For an instruction that cannot read its operands even alone: copies one from the fullest channel to the emptiest.
    fn relieve_ports(&mut self, group: &mut OpenGroup, node: u32) -> bool {
        let mut load = [0; 4];
        self.inst(node).reads().for_each(|reg| load[usize::from(self.channels.of(reg))] += 1);
        let operands =
            self.inst(node).operands().iter().enumerate().filter_map(|(index, src)| Some((index, src.reg()?)));
        let (index, reg) = operands
            .filter(|(_, reg)| reg.index() < self.first_copy)
            .max_by_key(|&(_, reg)| {
                (!self.open.forwarded.contains(&Some(reg)), load[usize::from(self.channels.of(reg))])
            })
            .expect("operands that are spread over the channels can be read");
        let copy = self.channels.new_reg((0..4).min_by_key(|&chan| load[usize::from(chan)]));
        self.insts[node as usize].srcs[index].value = Value::Reg(copy);
        self.try_before(group, Inst::copy(copy, reg.into()), node)
    }

    /// Adds a new instruction to the group, for the sake of one that will come in a later group.
    fn try_before(&mut self, group: &mut OpenGroup, inst: Inst, later: u32) -> bool {
        self.footprints.push(inst.footprint(self.shader.chip.generation()));
        self.insts.push(inst);
        let fits = self.admit(group, self.insts.len() as u32 - 1);
        if fits {
            let node = self.ready.add(later);
            self.ready.place(node);
        } else {
            self.footprints.pop();
            self.insts.pop();
        }
        fits
    }

    fn try_place(&mut self, group: &mut OpenGroup, node: u32) -> bool {
        let fits = self.admit(group, node);
        if fits {
            self.ready.place(node);
        }
        fits
    }

    fn admit(&self, group: &mut OpenGroup, node: u32) -> bool {
        let inst = self.inst(node);
        let (chans, bundle) = match (&inst.kind, inst.writes().next()) {
            (Kind::Slots { first, .. }, _) => (1 << first, None),
            (Kind::Set { array, .. }, _) => (1 << self.shader.arrays[array.0].chan, None),
            (_, Some(reg)) => (self.channels.open_to(reg), self.channels.bundle_of(reg)),
            _ if matches!(inst.role, Some(Role::Kill | Role::Branch | Role::Predicate)) => (ALL_CHANS, None),
            _ => (1, None),
        };
        let request = Request { node, footprint: self.footprints[node as usize], chans, bundle };
        group.admit(&self.insts, request, &self.open.forwarded, |place| match place {
            Place::Reg(reg) => self.channels.of(reg),
            Place::Element { array, .. } => self.shader.arrays[array.0].chan,
            Place::Constant { chan, .. } => chan,
        })
    }

    fn close_group(&mut self, mut group: OpenGroup) {
        let nodes: SmallVec<[u32; 5]> = group.members.iter().map(|member| member.request.node).collect();
        nodes.iter().flat_map(|&node| self.insts[node as usize].reads()).for_each(|reg| self.channels.read(reg));
        let mut costs = [[0; 4]; 5];
        for (costs, &node) in costs.iter_mut().zip(&nodes) {
            self.inst(node).writes().take(1).for_each(|reg| *costs = self.costs(node, reg));
        }
        group.settle(&costs);
        let members = group.members.iter().map(|member| (member.request.node, member.seat)).collect();
        let packed = Packed { members, forwarded: std::mem::take(&mut self.open.forwarded), stored: 0 };
        for &(node, seat) in &packed.members {
            for result in self.insts[node as usize].results(seat) {
                self.channels.write(result.reg, Some(seat.chan), false);
                self.open.forwarded[result.forwarded_in] = Some(result.reg);
                self.open.predicate.take_if(|guard| *guard == result.reg);
                self.open.address.take_if(|index| *index == result.reg);
            }
            self.ready.complete(node);
        }
        self.open.clause.size += group.size();
        self.open.clause.groups.push(packed);
        let writes_relative = |inst: &Inst| matches!(inst.kind, Kind::Set { .. }) && inst.address().is_some();
        if self.shader.chip.needs_nop_after_relative_write()
            && nodes.iter().any(|&node| writes_relative(self.inst(node)))
        {
            self.open.clause.size += 1;
            self.open.clause.groups.push(Packed::default());
            self.open.forwarded = Forwarded::default();
        }
        // A kill takes effect at the end of its clause.
        if group.role == Some(Role::Kill) {
            self.close_clause();
        }
    }
}
