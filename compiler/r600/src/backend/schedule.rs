//! List scheduling, from the top of each block, into groups and clauses. It chooses channels as it goes.

use smallvec::SmallVec;

use super::channels::Channels;
use super::graph::Tracker;
use super::group::Forwarded;
use super::inst::{Inst, Role};
use super::kcache::Lines;
use super::operand::Reg;
use super::ready::Ready;
use super::shader::Shader;
use super::slots::{Footprint, Seat};
use super::strategy::{self, Bystanders, Strategy};
use super::vectors::Constraints;

#[derive(Default)]
pub struct Packed {
    /// Indices into the block's instructions.
    pub members: SmallVec<[(u32, Seat); 5]>,
    /// What the group before it left.
    pub forwarded: Forwarded,
    /// A bit for each slot whose result goes to a GPR. The allocator sets them.
    pub stored: u8,
}

#[derive(Default)]
pub struct Clause {
    pub groups: Vec<Packed>,
    pub lines: Lines,
    pub size: usize,
}

pub enum Item {
    Clause(Clause),
    /// A fetch, an export or a store.
    Single(u32),
}

pub struct ScheduledBlock {
    pub insts: Vec<Inst>,
    pub items: Vec<Item>,
}

pub struct Schedule {
    pub blocks: Vec<ScheduledBlock>,
    pub chans: Vec<Option<u8>>,
}

pub fn schedule(shader: &Shader, constraints: &Constraints, live_out: &[Vec<Reg>], strategy: &Strategy) -> Schedule {
    let mut channels = Channels::new(constraints);
    let mut tracker = Tracker::new(shader);
    let mut choices = &strategy.choices[..];
    let inputs: Vec<_> = shader.inputs.iter().map(|input| input.reg).collect();
    let mut blocks = Vec::with_capacity(shader.blocks.len());
    for (block, live) in shader.blocks.iter().zip(live_out) {
        let (insts, mut priorities) = strategy::apply(&block.insts, choices, &mut channels);
        choices = &choices[block.insts.len()..];
        let live_before = block.predecessors.first().map_or(&inputs, |&before| &live_out[before]);
        channels.enter_block(&insts, live_before.iter().copied(), live);
        let nodes = tracker.graph(&insts, channels.chans.len());
        let footprints: Vec<_> = insts.iter().map(|inst| inst.footprint(shader.chip.generation())).collect();
        for ((priority, node), footprint) in priorities.iter_mut().zip(&nodes).zip(&footprints) {
            *priority += 4 * node.height as i32 + if footprint.width() > 2 { strategy.wide_bias.into() } else { 0 };
        }
        let scheduler = Scheduler {
            shader,
            bystanders: strategy.bystanders,
            first_copy: channels.chans.len(),
            channels: &mut channels,
            insts,
            footprints,
            priorities,
            ready: Ready::new(nodes, strategy.window),
            items: Vec::new(),
            open: OpenClause::default(),
        };
        blocks.push(scheduler.run());
    }
    Schedule { blocks, chans: channels.chans }
}

/// A clause with the state that ends with it.
#[derive(Default)]
pub(super) struct OpenClause {
    pub clause: Clause,
    pub forwarded: Forwarded,
    /// The register that AR is a copy of.
    pub address: Option<Reg>,
    /// The register that the predicate was set from.
    pub predicate: Option<Reg>,
    /// What the next group must hold: the user of a new address, or a pop.
    pub promised: Option<u32>,
}

pub(super) struct Scheduler<'a, 'c> {
    pub shader: &'a Shader,
    pub bystanders: Bystanders,
    pub channels: &'a mut Channels<'c>,
    /// Registers from this one on are copies that relieve the read ports.
    pub first_copy: usize,
    pub insts: Vec<Inst>,
    pub footprints: Vec<Footprint>,
    pub priorities: Vec<i32>,
    pub ready: Ready,
    items: Vec<Item>,
    pub open: OpenClause,
}

impl Scheduler<'_, '_> {
    pub fn inst(&self, node: u32) -> &Inst {
        &self.insts[node as usize]
    }

    fn run(mut self) -> ScheduledBlock {
        while self.ready.remaining > 0 {
            if self.open.clause.groups.is_empty() {
                self.issue_writes();
            }
            let alu = self.candidates().map(|node| self.deadline(node)).min();
            let fetch = self.ready_where(Inst::is_fetch).into_iter().map(|node| self.deadline(node)).min();
            let stays =
                alu.is_some_and(|alu| self.bystanders == Bystanders::First || fetch.is_none_or(|level| alu <= level));
            if stays || self.open.promised.is_some() {
                self.issue_group();
            } else {
                self.issue_writes();
                self.ready_where(Inst::is_fetch).into_iter().for_each(|node| self.issue_single(node));
            }
        }
        self.close_clause();
        ScheduledBlock { insts: self.insts, items: self.items }
    }

    pub fn deadline(&self, node: u32) -> u32 {
        self.ready.nodes[node as usize].deadline
    }

    /// The ALU instructions that may go in a group. A branch goes in its block's last.
    pub fn candidates(&self) -> impl Iterator<Item = u32> {
        self.ready.list.iter().copied().filter(|&node| {
            self.inst(node).is_alu() && (self.inst(node).role != Some(Role::Branch) || self.ready.remaining == 1)
        })
    }

    fn ready_where(&self, test: impl Fn(&Inst) -> bool) -> SmallVec<[u32; 16]> {
        let mut nodes: SmallVec<_> = self.ready.list.iter().copied().filter(|&node| test(self.inst(node))).collect();
        nodes.sort_unstable();
        nodes
    }

    fn issue_writes(&mut self) {
        while let nodes @ [_, ..] = &self.ready_where(|inst| !inst.is_alu() && !inst.is_fetch())[..] {
            nodes.iter().for_each(|&node| self.issue_single(node));
        }
    }

    fn issue_single(&mut self, node: u32) {
        self.close_clause();
        self.insts[node as usize].reads().for_each(|reg| self.channels.read(reg));
        for reg in self.insts[node as usize].writes() {
            let (open, costs) = (self.channels.open_to(reg), self.costs(node, reg));
            let chan = (0..4).filter(|chan| open >> chan & 1 != 0).min_by_key(|&chan| costs[usize::from(chan)]);
            self.channels.write(reg, chan, true);
        }
        self.items.push(Item::Single(node));
        self.ready.place(node);
        self.ready.complete(node);
    }

    pub fn costs(&self, node: u32, reg: Reg) -> [u32; 4] {
        self.channels.costs(reg, self.ready.nodes[node as usize].successors.iter().map(|edge| self.inst(edge.to)))
    }

    pub fn close_clause(&mut self) {
        if !self.open.clause.groups.is_empty() {
            self.items.push(Item::Clause(std::mem::take(&mut self.open).clause));
        }
    }
}
