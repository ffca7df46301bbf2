//! What a program for the back end means to one lane, and the comparison of that with the shader core.

use tepui_r600::backend::{Compiled, Reg, Src, Value};
use tepui_r600::{ExportKind, Resources, encode};
use tepui_simulator::shader::{BufferView, Core, Declared, Shader, Tables, TargetView, Wavefront};

pub const LANES: u32 = 8;
pub const INPUT_GPRS: u8 = 3;
pub const CONSTANT_BUFFERS: u8 = 3;
pub const CONSTANT_VECTORS: u16 = 128;
/// The dwords of global and of local memory that each lane has to itself.
pub const CELLS: u32 = 4;

#[derive(Default)]
pub struct Lane {
    regs: Vec<u32>,
    pub arrays: Vec<Vec<u32>>,
    pub global: [u32; CELLS as usize],
    pub local: [u32; CELLS as usize],
    pub exports: Vec<[u32; 4]>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Leave {
    Break,
    Continue,
}

pub type Step = Box<dyn Fn(&mut Lane) -> Option<Leave>>;

pub fn run(steps: &[Step], lane: &mut Lane) -> Option<Leave> {
    steps.iter().find_map(|step| step(lane))
}

fn scramble(a: u32, b: u32) -> u32 {
    (a ^ b.rotate_left(13)).wrapping_add(1).wrapping_mul(0x9e37_79b9).rotate_left(11)
}

fn constant(buffer: u8, dword: u32) -> u32 {
    scramble(buffer.into(), dword)
}

pub fn texel(coordinates: [u32; 4]) -> [u32; 4] {
    [0, 1, 2, 3].map(|chan| coordinates.into_iter().fold(chan, scramble))
}

/// R0.x is the lane's number.
fn input(lane: u32, index: u32) -> u32 {
    if index == 0 { lane } else { scramble(lane, index) }
}

impl Lane {
    pub fn get(&self, src: Src) -> u32 {
        let bits = match src.value {
            Value::Reg(reg) => self.regs[reg.index()],
            Value::Literal(bits) => bits,
            Value::Constant { buffer, index, chan } => constant(buffer, 4 * u32::from(index) + u32::from(chan)),
            other => panic!("no program reads {other:?}"),
        };
        bits & !(u32::from(src.abs) << 31) ^ u32::from(src.neg) << 31
    }

    pub fn float(&self, src: Src) -> f32 {
        f32::from_bits(self.get(src))
    }

    pub fn set(&mut self, reg: Reg, bits: u32) {
        self.regs.resize(self.regs.len().max(reg.index() + 1), 0);
        self.regs[reg.index()] = bits;
    }

    pub fn assign(&mut self, dsts: &[Reg], srcs: &[Src]) {
        let values: Vec<_> = srcs.iter().map(|&src| self.get(src)).collect();
        dsts.iter().zip(values).for_each(|(&dst, bits)| self.set(dst, bits));
    }
}

/// `inputs` are the channels of the first GPRs.
pub fn compare(compiled: &Compiled, inputs: &[Reg], steps: &[Step]) -> Result<(), Box<dyn std::error::Error>> {
    let Resources { gprs, stack_entries, clause_temporaries } = compiled.resources;
    let (scratch_vec4s, lds_bytes) = (compiled.scratch_vec4s, 4 * CELLS * LANES);
    let declared = Declared { gprs, stack_entries, clause_temporaries, scratch_vec4s, lds_bytes };
    let binary = encode(&compiled.program)?;
    let shader = Shader::load(compiled.program.chip, &binary, declared)?;
    let mut tables = Tables::default();
    for buffer in 0..CONSTANT_BUFFERS {
        let dwords = (0..4 * u32::from(CONSTANT_VECTORS)).map(|dword| constant(buffer, dword));
        tables.constants.insert(buffer.into(), dwords.collect());
    }
    let global = tables.allocate(&[0; (4 * CELLS * LANES) as usize]);
    tables.buffers.insert(0, BufferView::new(global.clone(), 4));
    tables.rats.insert(0, TargetView::dwords(global));
    tables.sampler = Some(Box::new(|fetch| {
        let [x, y, z, w] = fetch.coordinates.map(|word| word.get());
        Ok(texel([x?, y?, z?, w?]))
    }));
    let mut waves = [Wavefront::new(&shader, LANES as usize)];
    for (lane, index) in (0..LANES).flat_map(|lane| (0..inputs.len() as u8).map(move |index| (lane, index))) {
        waves[0].set(index / 4, index % 4, lane as usize, input(lane, index.into()))?;
    }
    Core::new(100_000_000).run(&mut waves, &mut tables)?;
    for number in 0..LANES {
        let mut lane = Lane::default();
        (0..).zip(inputs).for_each(|(index, &reg)| lane.set(reg, input(number, index)));
        run(steps, &mut lane);
        for (target, expected) in (0..).zip(lane.exports) {
            let exported =
                waves[0].exported(ExportKind::Param, target, number as usize).ok_or("an export is missing")?;
            let [x, y, z, w] = exported.map(|word| word.get());
            let actual = [x?, y?, z?, w?];
            if actual != expected {
                return Err(format!("lane {number} exports {actual:x?} to {target}, not {expected:x?}").into());
            }
        }
    }
    Ok(())
}
