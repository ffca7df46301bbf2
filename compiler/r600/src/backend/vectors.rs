//! Puts the lanes of each vector operand in one *bundle*: up to four registers that will share a GPR, each in a
//! channel of its own. Swizzles leave the channels free, so a lane is copied only when its register cannot join.

use std::collections::{HashMap, HashSet};

use smallvec::{SmallVec, smallvec};

use super::coalesce::Webs;
use super::inst::{Inst, Kind, Lanes};
use super::liveness::{Lifetime, Span};
use super::operand::{Reg, Src};
use super::shader::Shader;

/// How many positions longer a copy may be made to live, to save another.
const STAND_IN_REACH: u32 = 128;

#[derive(Clone, Debug, Default)]
pub struct Bundle {
    pub members: SmallVec<[Reg; 4]>,
    /// Where the hardware puts it, if it holds inputs.
    pub gpr: Option<u8>,
}

/// What the hardware demands of each register.
#[derive(Clone, Debug, Default)]
pub struct Constraints {
    pub bundles: Vec<Bundle>,
    pub bundle_of: Vec<Option<usize>>,
    pub chans: Vec<Option<u8>>,
}

/// How a lane gets into the bundle.
#[derive(Clone, Copy)]
struct Entry {
    lane: usize,
    seat: usize,
    copied: bool,
}

#[derive(Clone, Copy)]
struct Seat {
    /// None for a copy that is still to be made.
    reg: Option<Reg>,
    chan: Option<u8>,
}

#[derive(Default)]
struct Plan {
    seats: SmallVec<[Seat; 8]>,
    gpr: Option<u8>,
    entries: SmallVec<[Entry; 4]>,
}

impl Plan {
    fn copies(&self) -> usize {
        self.entries.iter().filter(|entry| entry.copied).count()
    }

    fn has_chan(&self, chan: Option<u8>) -> bool {
        chan.is_some() && self.seats.iter().any(|seat| seat.chan == chan)
    }

    /// Gives the seat this channel, if one is wanted and it can have it.
    fn fix(&mut self, seat: usize, chan: Option<u8>) -> bool {
        if self.seats[seat].chan.is_none() && !self.has_chan(chan) {
            self.seats[seat].chan = chan;
        }
        chan.is_none() || self.seats[seat].chan == chan
    }
}

struct Binder {
    constraints: Constraints,
    webs: Webs,
    /// Whether a fetch reads each register. To write it again would take another clause.
    fetched: HashSet<Reg>,
    /// For a register, a copy that a fetch of this block has read, and its position. The taps of a filter share them.
    stand_ins: HashMap<Reg, (Reg, u32)>,
}

impl Binder {
    fn bundle_with(&self, reg: Reg) -> Bundle {
        match self.constraints.bundle_of[reg.index()] {
            Some(bundle) => self.constraints.bundles[bundle].clone(),
            None => Bundle { members: smallvec![reg], gpr: None },
        }
    }

    fn form(&mut self, bundle: Bundle) {
        let Constraints { bundles, bundle_of, .. } = &mut self.constraints;
        for member in &bundle.members {
            if let Some(old) = bundle_of[member.index()].replace(bundles.len()) {
                bundles[old].members.clear();
            }
        }
        bundles.push(bundle);
    }

    /// Adds a whole bundle to the plan, if it fits.
    fn admit(&self, plan: &mut Plan, bundle: &Bundle) -> bool {
        let seats =
            bundle.members.iter().map(|&reg| Seat { reg: Some(reg), chan: self.constraints.chans[reg.index()] });
        let fits = plan.seats.len() + bundle.members.len() <= 4
            && (plan.gpr.is_none() || bundle.gpr.is_none())
            && !seats.clone().any(|seat| plan.has_chan(seat.chan));
        if fits {
            plan.seats.extend(seats);
            plan.gpr = plan.gpr.or(bundle.gpr);
        }
        fits
    }

    /// Takes over the seat of a member that is dead for all of `lifetime`.
    fn inherit(&self, plan: &mut Plan, lifetime: &Lifetime, chan: Option<u8>) -> Option<usize> {
        (0..plan.seats.len()).find(|&seat| {
            plan.entries.iter().all(|entry| entry.seat != seat)
                && plan.seats[seat]
                    .reg
                    .is_some_and(|reg| !self.fetched.contains(&reg) && !self.webs.lifetime(reg).overlaps(lifetime))
                && plan.fix(seat, chan)
        })
    }

    /// A seat where the register can be without a copy.
    fn seat(&self, plan: &mut Plan, reg: Reg, chan: Option<u8>, largest_guest: usize) -> Option<usize> {
        let fixed = self.constraints.chans[reg.index()];
        if chan.is_some() && fixed.is_some() && chan != fixed {
            return None;
        }
        let find = |plan: &Plan| plan.seats.iter().position(|seat| seat.reg == Some(reg));
        let bundle = self.bundle_with(reg);
        if find(plan).is_some()
            || (bundle.members.len() <= largest_guest && !plan.has_chan(chan) && self.admit(plan, &bundle))
        {
            return find(plan).filter(|&seat| plan.fix(seat, chan));
        }
        let is_free = self.constraints.bundle_of[reg.index()].is_none() && chan.is_none();
        is_free.then(|| self.inherit(plan, self.webs.lifetime(reg), fixed)).flatten()
    }

    fn plan(&self, vector: &[Src], lanes: Lanes, host: &Bundle, largest_guest: usize, copy: &Lifetime) -> Option<Plan> {
        let mut plan = Plan::default();
        self.admit(&mut plan, host);
        for (lane, &src) in vector.iter().enumerate().filter(|&(_, &src)| lanes.needs_register(src)) {
            let chan = (lanes == Lanes::InPlace).then_some(lane as u8);
            if let Some(&twin) = plan.entries.iter().find(|entry| chan.is_none() && vector[entry.lane] == src) {
                plan.entries.push(Entry { lane, ..twin });
                continue;
            }
            let kept = src.plain_reg().and_then(|reg| self.seat(&mut plan, reg, chan, largest_guest));
            let seat = match kept {
                Some(seat) => seat,
                None if plan.seats.len() < 4 && !plan.has_chan(chan) => {
                    plan.seats.push(Seat { reg: None, chan });
                    plan.seats.len() - 1
                }
                None => self.inherit(&mut plan, copy, chan)?,
            };
            plan.entries.push(Entry { lane, seat, copied: kept.is_none() });
        }
        Some(plan)
    }

    fn best_plan(&self, vector: &[Src], lanes: Lanes, copy: &Lifetime) -> Plan {
        let hosts = vector.iter().filter_map(|src| src.plain_reg()).map(|reg| (self.bundle_with(reg), 4));
        let hosts = [(Bundle::default(), 1)].into_iter().chain(hosts);
        let plans = hosts.filter_map(|(host, largest_guest)| self.plan(vector, lanes, &host, largest_guest, copy));
        plans.min_by_key(Plan::copies).expect("an empty bundle has room for any vector")
    }

    /// Binds a vector that is read at position `at`, and appends the copies that this takes.
    fn bind(&mut self, vector: &mut [Src], lanes: Lanes, at: u32, copies: &mut Vec<Inst>) {
        for src in vector.iter_mut() {
            src.reg_mut().into_iter().for_each(|reg| *reg = self.webs.find(*reg));
        }
        let copy = Lifetime(smallvec![Span { first: at - 1, last: at }]);
        let mut plan = self.best_plan(vector, lanes, &copy);
        for lane in 0..vector.len() {
            let stand_in = vector[lane].plain_reg().and_then(|reg| self.stand_ins.get(&reg));
            let Some(&(stand_in, _)) = stand_in.filter(|(_, made)| made + STAND_IN_REACH > at) else { continue };
            let original = std::mem::replace(&mut vector[lane], stand_in.into());
            match self.best_plan(vector, lanes, &copy) {
                better if better.copies() < plan.copies() => plan = better,
                _ => vector[lane] = original,
            }
        }
        let mut filled = [false; 4];
        for &Entry { lane, seat, copied } in &plan.entries {
            if !std::mem::replace(&mut filled[seat], true) {
                let reg = vector[lane].plain_reg().filter(|_| !copied).unwrap_or_else(|| {
                    let reg = self.webs.add(copy.clone());
                    self.constraints.bundle_of.push(None);
                    self.constraints.chans.push(None);
                    copies.push(Inst::copy(reg, vector[lane]));
                    reg
                });
                let member = *plan.seats[seat].reg.get_or_insert(reg);
                if member != reg {
                    self.stand_ins.remove(&member);
                    self.webs.merge(member, reg);
                }
            }
            vector[lane] = plan.seats[seat].reg.expect("the seat was just filled").into();
        }
        let members = plan.seats.iter().filter_map(|seat| {
            self.constraints.chans[seat.reg?.index()] = seat.chan;
            seat.reg
        });
        let bundle = Bundle { members: members.collect(), gpr: plan.gpr };
        self.form(bundle);
    }
}

pub fn bind_vectors(shader: &mut Shader) -> Constraints {
    let constraints =
        Constraints { bundles: Vec::new(), bundle_of: vec![None; shader.regs], chans: vec![None; shader.regs] };
    let mut binder =
        Binder { constraints, webs: Webs::new(shader), fetched: HashSet::new(), stand_ins: HashMap::new() };
    shader.inputs.sort_by_key(|input| input.gpr);
    for inputs in shader.inputs.chunk_by(|a, b| a.gpr == b.gpr) {
        inputs.iter().for_each(|input| binder.constraints.chans[input.reg.index()] = Some(input.chan));
        binder.form(Bundle { members: inputs.iter().map(|input| input.reg).collect(), gpr: Some(inputs[0].gpr) });
    }
    for inst in shader.blocks.iter().flat_map(|block| &block.insts) {
        if let Kind::Slots { first, .. } = inst.kind {
            for (chan, dst) in (first..).zip(&inst.dsts) {
                dst.iter().for_each(|reg| binder.constraints.chans[reg.index()] = Some(chan));
            }
        } else if inst.kind.lanes().is_some() {
            if inst.kind.writes_in_place() {
                for (chan, dst) in (0..).zip(&inst.dsts) {
                    dst.iter().for_each(|reg| binder.constraints.chans[reg.index()] = Some(chan));
                }
            }
            binder.form(Bundle { members: inst.writes().collect(), gpr: None });
        }
    }
    let mut at = 0;
    for block in &mut shader.blocks {
        at += 2;
        binder.stand_ins = HashMap::new();
        for mut inst in std::mem::take(&mut block.insts) {
            let first_copy = block.insts.len();
            if let Some(lanes) = inst.kind.lanes() {
                inst.srcs.chunks_mut(4).for_each(|vector| binder.bind(vector, lanes, at, &mut block.insts));
            }
            if inst.is_fetch() {
                binder.fetched.extend(inst.reads());
                let copies = block.insts[first_copy..].iter().filter_map(Inst::as_copy);
                // One that took over a seat is not read under its own name, and may be overwritten later.
                binder.stand_ins.extend(
                    copies.map(|(copy, reg)| (reg, (copy, at))).filter(|(_, (copy, _))| binder.fetched.contains(copy)),
                );
            }
            inst.writes().for_each(|reg| _ = binder.stand_ins.remove(&binder.webs.find(reg)));
            block.insts.push(inst);
            at += 2;
        }
    }
    binder.webs.rename(shader);
    binder.constraints
}
