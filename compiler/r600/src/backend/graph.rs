//! The order that a block's instructions must keep.

use smallvec::SmallVec;

use super::inst::{Inst, Role};
use super::shader::Shader;

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u32,
    /// Unless so, the two may share a group, since all its reads come before its writes.
    pub strict: bool,
}

#[derive(Clone, Default)]
pub struct Node {
    pub successors: SmallVec<[Edge; 4]>,
    /// Edges from instructions that are still to be placed.
    pub waiting: u32,
    /// The longest path from here to the end of the block, in groups.
    pub height: u32,
    /// The most fetches on a path from the start of the block, this one included.
    level: u32,
    /// The lowest level among the fetches that wait for this, or its own if it is one.
    pub deadline: u32,
}

#[derive(Clone, Default)]
struct Access {
    writer: Option<u32>,
    readers: SmallVec<[u32; 4]>,
}

/// The latest accesses to each space and then each register. It is empty between blocks.
pub struct Tracker {
    accesses: Vec<Access>,
    spaces: usize,
}

fn link(nodes: &mut [Node], from: u32, to: u32, strict: bool) {
    if from != to {
        nodes[from as usize].successors.push(Edge { to, strict });
        let level = nodes[from as usize].level;
        let node = &mut nodes[to as usize];
        node.waiting += 1;
        node.level = node.level.max(level);
    }
}

impl Tracker {
    pub fn new(shader: &Shader) -> Self {
        Self { accesses: Vec::new(), spaces: shader.spaces() }
    }

    pub fn graph(&mut self, insts: &[Inst], regs: usize) -> Vec<Node> {
        self.accesses.resize(self.spaces + regs, Access::default());
        let mut nodes = vec![Node::default(); insts.len()];
        let mut touched = Vec::with_capacity(4 * insts.len());
        for (at, inst) in (0..).zip(insts) {
            let regs = inst.reads().map(|reg| self.spaces + reg.index());
            for key in regs.chain(inst.space_read().map(|space| space.0)) {
                let access = &mut self.accesses[key];
                if access.readers.last() != Some(&at) {
                    access.writer.into_iter().for_each(|writer| link(&mut nodes, writer, at, true));
                    access.readers.push(at);
                    touched.push(key);
                }
            }
            // A pop must follow at once, so what it would wait for, its request waits for.
            let pop = insts.get(at as usize + 1).filter(|next| next.role == Some(Role::Pop));
            let regs = inst.writes().chain(pop.into_iter().flat_map(Inst::writes));
            let spaces = inst.spaces_written().into_iter().map(|space| space.0);
            for key in regs.map(|reg| self.spaces + reg.index()).chain(spaces) {
                let access = &mut self.accesses[key];
                access.writer.replace(at).into_iter().for_each(|writer| link(&mut nodes, writer, at, true));
                access.readers.drain(..).for_each(|reader| link(&mut nodes, reader, at, key < self.spaces));
                touched.push(key);
            }
            nodes[at as usize].level += u32::from(inst.is_fetch());
        }
        touched.into_iter().for_each(|key| self.accesses[key] = Access::default());
        for (at, inst) in insts.iter().enumerate().rev() {
            let (mut height, mut deadline) = (u32::from(inst.is_alu()), u32::MAX);
            let latency = inst.latency();
            for edge in &nodes[at].successors {
                let next = &nodes[edge.to as usize];
                height = height.max(next.height + if edge.strict { latency } else { 0 });
                deadline = deadline.min(next.deadline);
            }
            nodes[at].height = height;
            nodes[at].deadline = if inst.is_fetch() { nodes[at].level } else { deadline };
        }
        nodes
    }
}
