//! How values reach one another, for analyses that need nothing else of the control flow.

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;

use crate::{Block, Exit, Function, Node, Value, Values};

/// For each join, the arguments that it receives.
pub type Flows = SecondaryMap<Value, Values>;

impl Function {
    pub fn flows(&self) -> Flows {
        fn visit(block: &Block, [yields, continues, breaks]: [&[Value]; 3], flows: &mut Flows) {
            for node in &block.nodes {
                match node {
                    Node::Inst(_) => {}
                    Node::If(node) => {
                        node.branches.iter().for_each(|branch| visit(branch, [&node.results, continues, breaks], flows))
                    }
                    Node::Loop(node) => {
                        node.params.iter().zip(&node.inits).for_each(|(&param, &init)| flows[param].push(init));
                        visit(&node.body, [&[], &node.params, &node.results], flows);
                    }
                }
            }
            let joins = block.exit.pick(yields, continues, breaks);
            joins.iter().zip(&block.args).for_each(|(&join, &arg)| flows[join].push(arg));
        }
        let mut flows = Flows::new();
        visit(&self.body, [&[]; 3], &mut flows);
        flows
    }

    /// Calls `update` for each value in the order of the text, and again whenever it returns true for one that
    /// the value is made from. The earliest such value always goes first.
    pub fn settle(&self, flows: &Flows, mut update: impl FnMut(Value) -> bool) {
        fn list(function: &Function, block: &Block, order: &mut Vec<Value>) {
            for node in &block.nodes {
                if let Node::Loop(node) = node {
                    order.extend(&node.params);
                }
                node.blocks().iter().for_each(|inner| list(function, inner, order));
                order.extend(function.results_of(node));
            }
        }
        let (mut order, mut users) = (Vec::new(), SecondaryMap::<Value, smallvec::SmallVec<[u32; 4]>>::new());
        list(self, &self.body, &mut order);
        for (position, &value) in (0..).zip(&order) {
            let sources = self.inst_of(value).map_or(&flows[value], |inst| &inst.args);
            sources.iter().for_each(|&source| users[source].push(position));
        }
        let mut stale = BTreeSet::new();
        for reached in 0..order.len() as u32 {
            stale.insert(reached);
            while let Some(position) = stale.pop_first() {
                let value = order[position as usize];
                if update(value) {
                    stale.extend(users[value].iter().filter(|&&user| user <= reached));
                }
            }
        }
    }
}

impl Exit {
    /// Those of the three that receive this exit's arguments.
    pub fn pick<'a>(self, yields: &'a [Value], continues: &'a [Value], breaks: &'a [Value]) -> &'a [Value] {
        match self {
            Self::Yield => yields,
            Self::Continue => continues,
            Self::Break => breaks,
            Self::Return | Self::Unreachable => &[],
        }
    }
}
