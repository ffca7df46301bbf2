//! Runs a program one lane at a time, calls and all, with no masks and no analysis.

use std::collections::HashMap;

use tepui_ir::{Access, Block, Exit, Function, InstData, Lanes, Module, Node, Op, ROW_LANES, Value, Variable};

use super::Outcome;
use super::memory::OUTPUT_WORDS;

struct Lane<'a> {
    module: &'a Module,
    index: usize,
    /// The output, and then the input.
    memory: &'a mut [u8],
    elements: HashMap<(Variable, u64), u64>,
}

struct Frame<'a> {
    function: &'a Function,
    values: Vec<u64>,
}

impl Frame<'_> {
    fn read(&self, values: &[Value]) -> Vec<u64> {
        let read = |&value: &Value| self.function.constant_of(value).unwrap_or(self.values[value.as_u32() as usize]);
        values.iter().map(read).collect()
    }

    fn write(&mut self, values: impl IntoIterator<Item = Value>, bits: Vec<u64>) {
        for (value, bits) in values.into_iter().zip(bits) {
            self.values[value.as_u32() as usize] = bits & self.function.ty(value).mask();
        }
    }
}

pub fn run(module: &Module, lanes: usize, input: &[u32], [a, b]: [u64; 2]) -> Outcome {
    let mut memory = vec![0; 4 * OUTPUT_WORDS];
    memory.extend(input.iter().flat_map(|word| word.to_le_bytes()));
    let mut result = 0;
    for index in 0..lanes {
        let mut lane = Lane { module, index, memory: &mut memory, elements: HashMap::new() };
        result = lane.call(module.main(), vec![4 * OUTPUT_WORDS as u64, 0, a, b])[0] as u32;
    }
    memory.as_chunks().0[..OUTPUT_WORDS].iter().map(|&word| u32::from_le_bytes(word)).chain([result]).collect()
}

impl Lane<'_> {
    fn call(&mut self, function: &Function, args: Vec<u64>) -> Vec<u64> {
        let mut frame = Frame { function, values: vec![0; function.values.len()] };
        frame.write(function.params.iter().copied(), args);
        self.block(&mut frame, &function.body).1
    }

    fn block(&mut self, frame: &mut Frame<'_>, block: &Block) -> (Exit, Vec<u64>) {
        for node in &block.nodes {
            match node {
                Node::Inst(inst) => {
                    let inst = &frame.function.insts[*inst];
                    let results = self.inst(frame.function, inst, frame.read(&inst.args));
                    frame.write(inst.results(), results);
                }
                Node::If(node) => {
                    let branch = &node.branches[usize::from(frame.read(&[node.condition]) == [0])];
                    match self.block(frame, branch) {
                        (Exit::Yield, args) => frame.write(node.results.clone(), args),
                        left => return left,
                    }
                }
                Node::Loop(node) => {
                    let mut trip = (Exit::Continue, frame.read(&node.inits));
                    while trip.0 == Exit::Continue {
                        frame.write(node.params.clone(), trip.1);
                        trip = self.block(frame, &node.body);
                    }
                    if trip.0 == Exit::Return {
                        return trip;
                    }
                    frame.write(node.results.clone(), trip.1);
                }
            }
        }
        (block.exit, frame.read(&block.args))
    }

    fn words(&mut self, access: Access, address: u64) -> impl Iterator<Item = &mut [u8]> {
        let start = address as usize + access.displacement as usize;
        self.memory[start..][..access.size() as usize].chunks_mut(access.bytes.into())
    }

    fn load(&mut self, access: Access, address: u64) -> Vec<u64> {
        let number = |bytes: &mut [u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        self.words(access, address).map(number).collect()
    }

    fn store(&mut self, access: Access, address: u64, values: &[u64]) {
        for (bytes, word) in self.words(access, address).zip(values) {
            bytes.copy_from_slice(&word.to_le_bytes()[..bytes.len()]);
        }
    }

    fn inst(&mut self, function: &Function, inst: &InstData, args: Vec<u64>) -> Vec<u64> {
        match inst.op {
            Op::Alu(op) => {
                let (from, to) = (function.ty(*inst.args.last().unwrap()), function.ty(inst.result()));
                vec![op.evaluate(from, to, [0, 1, 2].map(|index| args.get(index).copied().unwrap_or(0)))]
            }
            Op::Get(variable) => vec![self.elements.get(&(variable, args[0])).copied().unwrap_or(0)],
            Op::Set(variable) => {
                self.elements.insert((variable, args[0]), args[1]);
                Vec::new()
            }
            Op::Load(access) => self.load(access, args[0] + args[1]),
            Op::LoadRows(access) => {
                let within = (self.index % ROW_LANES) as u64 * u64::from(access.size());
                self.load(access, args[0] + args[1 + self.index / ROW_LANES] + within)
            }
            Op::Store(access) => {
                self.store(access, args[0] + args[1], &args[2..]);
                Vec::new()
            }
            Op::Atomic { op, .. } => {
                let (ty, address) = (function.ty(inst.result()), args[0] + args[1]);
                let access = Access::host(ty.bits() as u8 / 8, 1);
                let old = self.load(access, address)[0];
                let new = match op.alu() {
                    Some(alu) => alu.evaluate(ty, ty, [old, args[2], 0]),
                    None if args.get(3).is_some_and(|&expected| expected != old) => old,
                    None => args[2],
                };
                self.store(access, address, &[new]);
                vec![old]
            }
            Op::Fence => Vec::new(),
            Op::Lanes(Lanes::Index) => vec![self.index as u64],
            Op::Lanes(Lanes::FromBits) => vec![args[0] >> self.index & 1],
            Op::Call(callee) => self.call(&self.module.functions[callee], args),
            op => unreachable!("{op} depends on other lanes"),
        }
    }
}
