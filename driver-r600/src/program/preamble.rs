//! Runs the arithmetic that a shader does on its uniforms alone, once for each change of them.

use rustc_hash::FxHashMap;
use tepui_ir::{Alu, Module, Op, Type, Value};
use tepui_pipe::float_mode;

enum Step {
    /// A word of the default block.
    Load { word: usize },
    Alu {
        op: Alu,
        from: Type,
        to: Type,
        operands: [u32; 3],
        /// Whether the card would turn a denormal result into zero.
        flushes: bool,
    },
}

/// Values are numbered: the constants, and then each step's result.
pub struct Preamble {
    constants: Vec<u64>,
    steps: Vec<Step>,
    results: Vec<u32>,
}

impl Preamble {
    pub fn new(module: &Module) -> Self {
        let (function, mut insts) = (module.main(), Vec::new());
        function.body.for_each_inst(|inst| insts.push(&function.insts[inst]));
        let (mut numbers, mut constants) = (FxHashMap::<Value, u32>::default(), Vec::new());
        for &value in insts.iter().flat_map(|inst| &inst.args).chain(&function.body.args) {
            if let Some(bits) = function.constant_of(value) {
                numbers.insert(value, constants.len() as u32);
                constants.push(bits);
            }
        }
        let mut steps = Vec::new();
        for (inst, (index, result)) in
            insts.iter().flat_map(|inst| inst.results().enumerate().map(move |each| (inst, each)))
        {
            let last = inst.args[inst.args.len() - 1];
            let step = match inst.op {
                Op::Alu(op) => {
                    let operands = [0, 1, 2].map(|at| numbers[inst.args.get(at).unwrap_or(&last)]);
                    let to = function.ty(result);
                    let flushes = to == Type::F32 && !matches!(op, Alu::Bitcast | Alu::Select);
                    Step::Alu { op, from: function.ty(last), to, operands, flushes }
                }
                Op::Load(access) => {
                    let offset = function.constant_of(last).expect("a preamble's addresses are fixed");
                    Step::Load { word: (offset as i32 + access.displacement) as usize / 4 + index }
                }
                op => unreachable!("a preamble has no {op:?}"),
            };
            numbers.insert(result, (constants.len() + steps.len()) as u32);
            steps.push(step);
        }
        Self { constants, steps, results: function.body.args.iter().map(|result| numbers[result]).collect() }
    }

    pub fn result_bytes(&self) -> usize {
        4 * self.results.len()
    }

    /// `values` is room to work in.
    pub fn run(&self, uniforms: &[u32], values: &mut Vec<u64>, results: &mut [u8]) {
        let _mode = float_mode::Guard::new();
        values.clone_from(&self.constants);
        for step in &self.steps {
            values.push(match *step {
                Step::Load { word } => uniforms.get(word).copied().unwrap_or(0).into(),
                Step::Alu { op, from, to, operands, flushes } => {
                    let bits = op.evaluate(from, to, operands.map(|at| values[at as usize]));
                    if flushes && f32::from_bits(bits as u32).is_subnormal() { bits & 1 << 31 } else { bits }
                }
            });
        }
        for (bytes, &result) in results.chunks_exact_mut(4).zip(&self.results) {
            bytes.copy_from_slice(&(values[result as usize] as u32).to_le_bytes());
        }
    }
}
