//! The instructions of a block that may be placed next.

use smallvec::SmallVec;

use super::graph::{Edge, Node};

/// Only instructions within `window` of the first unplaced one are ready. That keeps the work for each group
/// bounded, and the live registers near those of the written order.
pub struct Ready {
    pub nodes: Vec<Node>,
    pub list: Vec<u32>,
    /// How many of the block's own instructions are unplaced.
    pub remaining: usize,
    /// For the block's own instructions. Those that the scheduler adds come after them.
    is_placed: Vec<bool>,
    first_unplaced: usize,
    in_window: usize,
    window: usize,
}

impl Ready {
    pub fn new(nodes: Vec<Node>, window: usize) -> Self {
        let (remaining, is_placed) = (nodes.len(), vec![false; nodes.len()]);
        let mut ready = Self { nodes, list: Vec::new(), remaining, is_placed, first_unplaced: 0, in_window: 0, window };
        ready.slide();
        ready
    }

    fn slide(&mut self) {
        while self.is_placed.get(self.first_unplaced) == Some(&true) {
            self.first_unplaced += 1;
        }
        while self.in_window < self.is_placed.len().min(self.first_unplaced + self.window) {
            if self.nodes[self.in_window].waiting == 0 && !self.is_placed[self.in_window] {
                self.list.push(self.in_window as u32);
            }
            self.in_window += 1;
        }
    }

    /// A node for an instruction that is placed at once, and that `before` must wait for.
    pub fn add(&mut self, before: u32) -> u32 {
        self.list.retain(|&node| node != before);
        self.nodes[before as usize].waiting += 1;
        let mut node = Node::default();
        node.successors = SmallVec::from_slice(&[Edge { to: before, strict: true }]);
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    /// Frees what may follow in the same group.
    pub fn place(&mut self, node: u32) {
        if let Some(is_placed) = self.is_placed.get_mut(node as usize) {
            *is_placed = true;
            self.remaining -= 1;
            self.list.retain(|&other| other != node);
        }
        self.release(node, false);
        self.slide();
    }

    /// Frees what must follow in a later group.
    pub fn complete(&mut self, node: u32) {
        self.release(node, true);
    }

    fn release(&mut self, node: u32, strict: bool) {
        for index in 0..self.nodes[node as usize].successors.len() {
            let edge = self.nodes[node as usize].successors[index];
            if edge.strict == strict {
                let next = &mut self.nodes[edge.to as usize];
                next.waiting -= 1;
                if next.waiting == 0 && (edge.to as usize) < self.in_window {
                    self.list.push(edge.to);
                }
            }
        }
    }
}
