//! Allocates registers in one pass over the listing.
//!
//! Within a block it evicts the value whose next use is furthest away (Belady), and reads values that
//! have no register as memory operands. Blocks agree on their registers as in Braun and Hack,
//! "Register Spilling and Live-Range Splitting for SSA-Form Programs": a join keeps what its
//! predecessors have, and a loop's header keeps what the loop uses and has room for.

mod accumulator;
mod edges;
mod liveness;
mod operands;
mod order;
mod output;
mod sets;
mod state;

use iced_x86::Code;

use crate::assembly::{Assembly, End};
use crate::encode::{Counts, Item};
use crate::{Condition, Reg};
use liveness::Liveness;
use output::Output;
use state::{Physical, Set, State};

pub(crate) struct Allocated {
    pub items: Vec<Item>,
    pub labels: usize,
    pub pool: Vec<u8>,
    pub arena_size: usize,
    pub counts: Counts,
}

/// A way from one block to another.
struct Edge {
    /// Where it belongs among the output's items.
    at: usize,
    condition: Option<Condition>,
    target: usize,
    /// It leaves a block that seldom runs.
    cold: bool,
    state: State,
    /// What brings `state` to the one that the target starts with.
    repairs: Vec<Item>,
}

#[derive(Clone, Copy, Default)]
struct Value {
    register: Option<u8>,
    /// The register that it has at the top of the loop that carries it.
    preferred: Option<u8>,
    /// That loop's header, for any value that has a register there.
    kept_by: Option<u32>,
    next_read: u32,
}

struct OpenLoop {
    header: usize,
    last_block: usize,
    /// The position after its last instruction.
    end: u32,
    state: State,
}

struct Allocator<'a> {
    assembly: &'a Assembly,
    liveness: &'a Liveness,
    output: Output<'a>,
    values: Vec<Value>,
    state: State,
    /// The registers that the current instruction needs.
    pinned: Set,
    position: u32,
    loops: Vec<OpenLoop>,
    edges: Vec<Edge>,
    /// For each block, the edges to it from earlier ones.
    arrivals: Vec<Vec<usize>>,
}

pub(crate) fn allocate(mut assembly: Assembly, reserved: usize) -> Allocated {
    let (liveness, pool) = (Liveness::new(&assembly), std::mem::take(&mut assembly.pool));
    let mut allocator = Allocator {
        assembly: &assembly,
        liveness: &liveness,
        output: Output::new(assembly.isa, &assembly.regs, pool, reserved, assembly.insts.len() * 5 / 4),
        values: vec![Value::default(); assembly.regs.len()],
        state: State::EMPTY,
        pinned: 0,
        position: 0,
        loops: Vec::new(),
        edges: Vec::new(),
        arrivals: vec![Vec::new(); assembly.blocks.len()],
    };
    allocator.values[Reg::ARENA.index()].register = Some(state::ARENA as u8);
    for (argument, physical) in Reg::ARGUMENTS.into_iter().zip(state::ARGUMENTS) {
        if liveness.is_live_in(0, argument.index()) {
            allocator.assign(physical, argument.index(), true);
        }
    }
    (0..assembly.blocks.len()).for_each(|block| allocator.block(block));
    allocator.finish()
}

impl Allocator<'_> {
    fn register_of(&self, value: usize) -> Option<Physical> {
        self.values[value].register.map(Physical::from)
    }

    fn assign(&mut self, physical: Physical, value: usize, dirty: bool) {
        self.state.put(physical, value, dirty);
        self.values[value].register = Some(physical as u8);
    }

    fn forget(&mut self, value: usize) {
        if let Some(physical) = self.values[value].register.take() {
            self.state.clear(physical.into());
        }
    }

    fn block(&mut self, index: usize) {
        while self.loops.pop_if(|open| open.last_block < index).is_some() {}
        if index > 0 && self.arrivals[index].is_empty() {
            return;
        }
        let block = &self.assembly.blocks[index];
        self.position = block.insts.start as u32;
        self.enter(index);
        self.output.items.push(Item::Label(index));
        for position in block.insts.clone() {
            self.position = position as u32;
            self.inst(self.assembly.insts[position], self.liveness.notes[position]);
        }
        match block.end {
            End::FallThrough => self.leave(index, None, index + 1),
            End::Jump(label) => self.leave(index, None, self.assembly.block_of(label)),
            End::Branch(condition, label) => {
                self.leave(index, Some(condition), self.assembly.block_of(label));
                self.leave(index, None, index + 1);
            }
            End::Return(result) => match self.register_of(result.index()) {
                Some(state::RESULT) => {}
                Some(physical) => self.output.copy(state::RESULT, physical, result.index()),
                None => self.output.load(state::RESULT, result.index()),
            },
        }
    }

    /// Adds the prologue, the edges and the epilogue. Cold blocks and a branch's repairs go after the epilogue.
    fn finish(self) -> Allocated {
        let Self { mut output, edges, assembly, .. } = self;
        let body = std::mem::take(&mut output.items);
        output.items.reserve(body.len() + 2 * edges.len() + 16);
        let saved: Vec<Physical> = state::bits(output.touched & state::CALLEE_SAVED).collect();
        saved.iter().for_each(|&physical| output.stack(Code::Push_r64, physical));
        let (mut labels, mut cold, mut detours, mut copied) = (assembly.blocks.len(), Vec::new(), Vec::new(), 0);
        for edge in edges {
            let items = if edge.cold { &mut cold } else { &mut output.items };
            items.extend_from_slice(&body[copied..edge.at]);
            copied = edge.at;
            if edge.condition.is_none() || edge.repairs.is_empty() {
                items.extend(edge.repairs);
                items.push(Item::Jump(edge.condition, edge.target));
            } else {
                items.push(Item::Jump(edge.condition, labels));
                detours.push(Item::Label(labels));
                detours.extend(edge.repairs);
                detours.push(Item::Jump(None, edge.target));
                labels += 1;
            }
        }
        output.items.extend_from_slice(&body[copied..]);
        saved.iter().rev().for_each(|&physical| output.stack(Code::Pop_r64, physical));
        output.bare(Code::VEX_Vzeroupper);
        output.bare(Code::Retnq);
        output.items.extend(detours.into_iter().chain(cold));
        let Output { items, pool, arena_size, counts, .. } = output;
        Allocated { items, labels, pool: pool.bytes, arena_size, counts }
    }
}
