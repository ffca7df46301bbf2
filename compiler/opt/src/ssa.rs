//! Turns variables whose indices are all constant into values.
//!
//! ```text
//! if c { set v (0, a) }    =>    x = if c { yield (a) } else { yield (old) }
//! x = get v (0)
//! ```
//!
//! Structured control flow needs no dominators: one walk carries each element's current value, as in
//! Brandis and Mössenböck, "Single-pass generation of static single-assignment form for structured
//! languages". Joins that turn out to be needless are left to later passes.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::{Alu, Block, Exit, Function, If, Inst, Loop, Module, Node, Op, Type, Value, Variable};

use crate::edit::{Aliases, edit_body, push, push_select};

/// The longest array for which a chain of selects beats indexed memory.
pub const SMALL_ARRAY: u32 = 4;
/// Each exit of a loop passes on every element that the loop writes. Past this many arguments for each of its
/// nodes, those elements stay in memory, so that the result is never the square of the source.
const MAX_GROWTH: usize = 64;

/// Arrays of up to `small` elements are promoted whatever their indices. Returns whether any variable was.
pub fn promote(module: &mut Module, small: u32) -> bool {
    if module.variables.is_empty() {
        return false;
    }
    let function = &mut module.functions[module.entry];
    let mut promoted: SecondaryMap<Variable, Option<bool>> = SecondaryMap::new();
    function.body.for_each_inst(|inst| {
        let inst = &function.insts[inst];
        if let Op::Get(variable) | Op::Set(variable) = inst.op {
            let known = module.variables[variable].len <= small.max(1) || function.constant_of(inst.args[0]).is_some();
            promoted[variable] = Some(promoted[variable].unwrap_or(true) && known);
        }
    });
    function.body.for_each_node(&mut |node| {
        if let Node::Loop(node) = node {
            crowding_variables(function, node).into_iter().for_each(|variable| promoted[variable] = Some(false));
        }
    });
    let mut shapes = SecondaryMap::new();
    for (variable, data) in module.variables.iter().filter(|&(variable, _)| promoted[variable] == Some(true)) {
        shapes[variable] = Some((data.ty, data.len));
    }
    if shapes.is_empty() {
        return false;
    }
    let mut promoter = Promoter { shapes, current: FxHashMap::default(), log: Vec::new(), aliases: Aliases::default() };
    edit_body(function, |function, body| promoter.block(function, body, &[]));
    promoter.aliases.apply(function);
    true
}

/// Those that a loop writes, if it would pass [`MAX_GROWTH`].
fn crowding_variables(function: &Function, node: &Loop) -> Vec<Variable> {
    let (mut exits, mut written) = (0, FxHashSet::default());
    node.body.for_each_loop_exit(&mut |_| exits += 1);
    if exits <= MAX_GROWTH {
        return Vec::new();
    }
    node.body.for_each_inst(|inst| {
        if let Op::Set(variable) = function.insts[inst].op {
            written.insert((variable, function.constant_of(function.insts[inst].args[0])));
        }
    });
    let is_crowded = exits * written.len() > MAX_GROWTH * node.body.size();
    written.into_iter().filter(|_| is_crowded).map(|(variable, _)| variable).collect()
}

type Element = (Variable, u32);

struct Promoter {
    /// The type and length of each variable that is being promoted.
    shapes: SecondaryMap<Variable, Option<(Type, u32)>>,
    current: FxHashMap<Element, Value>,
    /// What each write replaced, so that a branch can be undone.
    log: Vec<(Element, Value)>,
    aliases: Aliases,
}

impl Promoter {
    fn read(&self, function: &mut Function, element: Element) -> Value {
        let (ty, _) = self.shapes[element.0].expect("the variable is promoted");
        self.current.get(&element).copied().unwrap_or_else(|| function.constant(ty, 0))
    }

    fn write(&mut self, function: &mut Function, element: Element, value: Value) {
        self.log.push((element, self.read(function, element)));
        self.current.insert(element, value);
    }

    /// Undoes the writes since `mark`, and returns the last value of each element that they wrote.
    fn undo(&mut self, mark: usize) -> FxHashMap<Element, Value> {
        let mut written = FxHashMap::default();
        for (element, old) in self.log.drain(mark..).rev() {
            let newer = self.current.insert(element, old).expect("the element was written");
            written.entry(element).or_insert(newer);
        }
        written
    }

    /// The variable and the elements that an instruction may touch, if they are promoted.
    fn touched(&self, function: &Function, inst: Inst) -> Option<(Variable, std::ops::Range<u32>)> {
        let inst = &function.insts[inst];
        let (Op::Get(variable) | Op::Set(variable)) = inst.op else { return None };
        let (_, len) = self.shapes[variable]?;
        let index = function.constant_of(inst.args[0]).map(|index| (index as u32).min(len - 1));
        Some((variable, index.map_or(0..len, |index| index..index + 1)))
    }

    /// `carried` are the elements that the loop around `block` writes.
    fn block(&mut self, function: &mut Function, block: &mut Block, carried: &[Element]) {
        for mut node in std::mem::take(&mut block.nodes) {
            match &mut node {
                Node::Inst(inst) => {
                    if let Some((variable, indices)) = self.touched(function, *inst) {
                        self.access(function, &mut block.nodes, *inst, variable, indices);
                        continue;
                    }
                }
                Node::If(node) => self.branch(function, node, carried),
                Node::Loop(node) => self.repeat(function, node),
            }
            block.nodes.push(node);
        }
        if matches!(block.exit, Exit::Break | Exit::Continue) {
            block.args.extend(carried.iter().map(|&element| self.read(function, element)));
        }
    }

    fn access(
        &mut self,
        function: &mut Function,
        nodes: &mut Vec<Node>,
        inst: Inst,
        variable: Variable,
        indices: std::ops::Range<u32>,
    ) {
        let inst = function.insts[inst].clone();
        // An index past the end means the last element, as it does after the bounds pass.
        let choose = |function: &mut Function, nodes: &mut Vec<Node>, index: u32, chosen, other| {
            let constant = function.constant(Type::I32, index.into());
            let test = if index + 1 == indices.end { Alu::ULe } else { Alu::IEq };
            let condition = push(function, nodes, Op::Alu(test), &[constant, inst.args[0]], Type::Bool);
            push_select(function, nodes, condition, chosen, other)
        };
        if let Some(&value) = inst.args.get(1) {
            for index in indices.clone() {
                let old = self.read(function, (variable, index));
                let new = if indices.len() == 1 { value } else { choose(function, nodes, index, value, old) };
                self.write(function, (variable, index), new);
            }
        } else {
            let mut result = self.read(function, (variable, indices.start));
            for index in indices.clone().skip(1) {
                let element = self.read(function, (variable, index));
                result = choose(function, nodes, index, element, result);
            }
            self.aliases.add(&[inst.result()], &[result]);
        }
    }

    fn branch(&mut self, function: &mut Function, node: &mut If, carried: &[Element]) {
        let written = node.branches.each_mut().map(|branch| {
            let mark = self.log.len();
            self.block(function, branch, carried);
            let written = self.undo(mark);
            if branch.exit == Exit::Yield { written } else { FxHashMap::default() }
        });
        let mut elements: Vec<Element> = written.iter().flat_map(|map| map.keys().copied()).collect();
        elements.sort_unstable();
        elements.dedup();
        for element in elements {
            let old = self.read(function, element);
            for (branch, written) in node.branches.iter_mut().zip(&written).filter(|each| each.0.exit == Exit::Yield) {
                branch.args.push(written.get(&element).copied().unwrap_or(old));
            }
            let result = function.join(function.ty(old));
            node.results.push(result);
            self.write(function, element, result);
        }
    }

    fn repeat(&mut self, function: &mut Function, node: &mut Loop) {
        let mut carried = Vec::new();
        node.body.for_each_inst(|inst| {
            if let (Op::Set(_), Some((variable, indices))) = (function.insts[inst].op, self.touched(function, inst)) {
                carried.extend(indices.map(|index| (variable, index)));
            }
        });
        carried.sort_unstable();
        carried.dedup();
        node.inits.extend(carried.iter().map(|&element| self.read(function, element)));
        let mark = self.log.len();
        node.params.extend(self.renew(function, &carried));
        self.block(function, &mut node.body, &carried);
        self.undo(mark);
        node.results.extend(self.renew(function, &carried));
    }

    /// Gives each element a new value, for a loop to define.
    fn renew(&mut self, function: &mut Function, elements: &[Element]) -> Vec<Value> {
        let renew = |&element: &Element| {
            let old = self.read(function, element);
            let value = function.join(function.ty(old));
            self.write(function, element, value);
            value
        };
        elements.iter().map(renew).collect()
    }
}
