//! Writes a program twice at once: for the back end, and as the steps that give its meaning.

use tepui_r600::backend::{Array, Builder, Compiled, Modifiers, Reg, Src, Store};
use tepui_r600::{AluOp, Chip, ExportKind, Fetch, FetchType, Format, NumFormat, Rat, RatOp, RatPath, Tex, TexOp, Vtx};

use crate::model::{CELLS, INPUT_GPRS, Lane, Step, compare, texel};

pub struct Twin {
    pub builder: Builder,
    pub steps: Vec<Step>,
    pub inputs: Vec<Reg>,
    arrays: Vec<Array>,
    exports: u16,
}

fn evaluate(op: AluOp, operands: &[u32]) -> u32 {
    let float = f32::from_bits;
    match (op, operands) {
        (AluOp::Mov, &[a]) => a,
        (AluOp::IntToFlt, &[a]) => (a as i32 as f32).to_bits(),
        (AluOp::AddInt, &[a, b]) => a.wrapping_add(b),
        (AluOp::SubInt, &[a, b]) => a.wrapping_sub(b),
        (AluOp::XorInt, &[a, b]) => a ^ b,
        (AluOp::AndInt, &[a, b]) => a & b,
        (AluOp::MinUint, &[a, b]) => a.min(b),
        (AluOp::MulloInt, &[a, b]) => a.wrapping_mul(b),
        (AluOp::CndgtInt, &[a, b, c]) => [c, b][usize::from(a as i32 > 0)],
        (AluOp::MuladdIeee, &[a, b, c]) => (float(a) * float(b) + float(c)).to_bits(),
        _ => panic!("no program uses {op:?}"),
    }
}

fn only(src: Src) -> [Src; 4] {
    [src, Src::UNDEFINED, Src::UNDEFINED, Src::UNDEFINED]
}

impl Twin {
    pub fn new(chip: Chip) -> Self {
        let mut builder = Builder::new(chip);
        let inputs = (0..4 * INPUT_GPRS).map(|index| builder.input(index / 4, index % 4)).collect();
        Self { builder, steps: Vec::new(), inputs, arrays: Vec::new(), exports: 0 }
    }

    pub fn step(&mut self, step: impl Fn(&mut Lane) + 'static) {
        self.steps.push(Box::new(move |lane| {
            step(lane);
            None
        }));
    }

    fn define(&mut self, reg: Reg, value: impl Fn(&Lane) -> u32 + 'static) -> Src {
        self.step(move |lane| lane.set(reg, value(lane)));
        reg.into()
    }

    pub fn alu<const N: usize>(&mut self, op: AluOp, srcs: [Src; N]) -> Src {
        let reg = self.builder.alu(op, &srcs);
        self.define(reg, move |lane| evaluate(op, &srcs.map(|src| lane.get(src))))
    }

    /// The terms must be small whole numbers, so that their order does not matter.
    pub fn dot(&mut self, terms: Vec<[Src; 2]>, may_split: bool) -> Src {
        let reg = self.builder.dot(AluOp::Dot4Ieee, &terms, Modifiers::default(), may_split);
        self.define(reg, move |lane| terms.iter().map(|&[a, b]| lane.float(a) * lane.float(b)).sum::<f32>().to_bits())
    }

    pub fn sample(&mut self, coordinates: [Src; 4]) -> [Src; 4] {
        let tex = Fetch::Tex(Tex { op: TexOp::SampleLz, ..Tex::default() });
        let results = self.builder.fetch(&[(tex, coordinates)], false);
        [0, 1, 2, 3]
            .map(|chan| self.define(results[chan], move |lane| texel(coordinates.map(|src| lane.get(src)))[chan]))
    }

    pub fn export(&mut self, lanes: [Src; 4]) {
        self.builder.export(ExportKind::Param, self.exports, lanes);
        self.exports += 1;
        self.step(move |lane| lane.exports.push(lanes.map(|src| lane.get(src))));
    }

    /// A new array of zeros, by its number.
    pub fn array(&mut self, len: u32) -> usize {
        let array = self.builder.array(len);
        (0..len).for_each(|index| self.builder.set(array, Src::literal(index), Src::ZERO));
        self.step(move |lane| lane.arrays.push(vec![0; len as usize]));
        self.arrays.push(array);
        self.arrays.len() - 1
    }

    pub fn get(&mut self, array: usize, index: Src) -> Src {
        let reg = self.builder.get(self.arrays[array], index);
        self.define(reg, move |lane| lane.arrays[array][lane.get(index) as usize])
    }

    pub fn set(&mut self, array: usize, index: Src, value: Src) {
        self.builder.set(self.arrays[array], index, value);
        self.step(move |lane| {
            let index = lane.get(index) as usize;
            lane.arrays[array][index] = lane.get(value);
        });
    }

    /// The address of one of the lane's own cells, in units of which a cell has `size`.
    fn address(&mut self, cell: u32, size: u32) -> Src {
        let first = self.alu(AluOp::MulloInt, [self.inputs[0].into(), Src::literal(CELLS * size)]);
        self.alu(AluOp::AddInt, [first, Src::literal(cell * size)])
    }

    pub fn store_global(&mut self, cell: u32, value: Src) {
        let address = self.address(cell, 1);
        let rat = Rat { path: RatPath::Cacheless, op: RatOp::StoreRaw, ..Rat::default() };
        self.builder.store(Store::Rat(rat), only(value), only(address));
        self.step(move |lane| lane.global[cell as usize] = lane.get(value));
    }

    pub fn load_global(&mut self, cell: u32) -> Src {
        let address = self.address(cell, 1);
        let format = Format { data: Format::DWORDS[0], number: NumFormat::Int, ..Format::default() };
        let vtx = Vtx { fetch_type: FetchType::NoIndexOffset, format, ..Vtx::default() };
        let [reg, ..] = self.builder.fetch(&[(Fetch::Vtx(vtx), only(address))], true);
        self.define(reg, move |lane| lane.global[cell as usize])
    }

    pub fn store_local(&mut self, cell: u32, value: Src) {
        let address = self.address(cell, 4);
        self.builder.lds(AluOp::LdsWrite, &[address, value]);
        self.step(move |lane| lane.local[cell as usize] = lane.get(value));
    }

    pub fn load_local(&mut self, cell: u32) -> Src {
        let address = self.address(cell, 4);
        let reg = self.builder.lds(AluOp::LdsReadRet, &[address]).expect("a read has an answer");
        self.define(reg, move |lane| lane.local[cell as usize])
    }

    /// Compiles the program, and holds what it exports on the shader core to its meaning.
    pub fn verify(self, name: &str) -> Compiled {
        let compiled = self.builder.finish().unwrap_or_else(|error| panic!("{name}: {error}"));
        if let Err(error) = compare(&compiled, &self.inputs, &self.steps) {
            panic!("{}\n{name} on {}: {error}", compiled.program, compiled.program.chip);
        }
        compiled
    }
}
