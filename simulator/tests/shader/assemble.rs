//! Small programs, written by hand.

use tepui_r600::*;
use tepui_simulator::shader::{Core, Declared, Error, Fault, Shader, Tables, Wavefront, Word};

/// One of each generation.
pub const CHIPS: [Chip; 4] = [Chip::Rv670, Chip::Rv730, Chip::Cypress, Chip::Cayman];
pub const DECLARED: Declared =
    Declared { gprs: 8, stack_entries: 8, clause_temporaries: 4, scratch_vec4s: 4, lds_bytes: 256 };
/// Holds the lane's number.
pub const LANE: Src = Src::gpr(0, 0);

pub fn r(gpr: u8, channel: u8) -> Src {
    Src::gpr(gpr, channel)
}

#[derive(Clone, Copy)]
pub enum Operand {
    Source(Src),
    Literal(u32),
}

pub use Operand::{Literal, Source};

/// A group of one operation, in the slots that the chip wants it in.
pub fn op(chip: Chip, op: AluOp, dst: Dst, operands: &[Operand]) -> Group {
    let mut group = Group::default();
    let sources = operands.iter().map(|operand| match *operand {
        Source(source) => source,
        Literal(bits) => {
            group.literals.push(bits);
            Src::new(Sel::Literal, group.literals.len() as u8 - 1)
        }
    });
    let alu = Alu::new(op, dst, &sources.collect::<Vec<_>>());
    match op.slots(chip.generation()).unwrap() {
        Slots::Any | Slots::Vector => group.slots[usize::from(dst.chan)] = Some(alu),
        Slots::Trans => group.slots[TRANS] = Some(alu),
        Slots::Three | Slots::Four => {
            for chan in 0..4 {
                let dst = if chan == dst.chan { dst } else { Dst::masked(chan) };
                group.slots[usize::from(chan)] = Some(Alu { dst, ..alu });
            }
        }
    }
    with_bank_swizzles(chip, group)
}

/// A group with an instruction in each vector slot.
pub fn vector(chip: Chip, instruction: impl Fn(u8) -> Alu) -> Group {
    with_bank_swizzles(
        chip,
        Group { slots: [0, 1, 2, 3, 4].map(|c| (c < 4).then(|| instruction(c))), ..Group::default() },
    )
}

fn with_bank_swizzles(chip: Chip, mut group: Group) -> Group {
    let swizzles = find_bank_swizzles(chip.generation(), &group.slots).unwrap();
    for (alu, swizzle) in group.slots.iter_mut().zip(swizzles) {
        alu.iter_mut().for_each(|alu| alu.bank_swizzle = swizzle);
    }
    group
}

pub fn edited(mut group: Group, edit: impl Fn(&mut Alu)) -> Group {
    group.slots.iter_mut().flatten().for_each(edit);
    group
}

pub fn mov(chip: Chip, gpr: u8, channel: u8, value: Operand) -> Group {
    op(chip, AluOp::Mov, Dst::gpr(gpr, channel), &[value])
}

/// Adds to R1.x.
pub fn count(chip: Chip, amount: u32) -> Group {
    op(chip, AluOp::AddInt, Dst::gpr(1, 0), &[Source(r(1, 0)), Literal(amount)])
}

/// Leaves active the lanes where the test holds.
pub fn test(chip: Chip, test: AluOp, a: Operand, b: Operand) -> Group {
    edited(op(chip, test, Dst::masked(0), &[a, b]), |alu| alu.update_exec_mask = true)
}

pub fn alu<const N: usize>(groups: [Group; N]) -> Cf {
    clause(AluClauseOp::Alu, groups)
}

pub fn clause<const N: usize>(op: AluClauseOp, groups: [Group; N]) -> Cf {
    AluClause::new(op, groups.into()).into()
}

pub fn flow(op: FlowOp, target: u32, pop_count: u8) -> Cf {
    Flow::to(op, target, pop_count).into()
}

pub fn fetch(chip: Chip, fetch: Fetch) -> Cf {
    let is_texture = matches!(fetch, Fetch::Tex(_)) || chip.generation() >= Generation::Evergreen;
    FetchClause { op: if is_texture { FetchClauseOp::Tex } else { FetchClauseOp::Vtx }, fetches: vec![fetch] }.into()
}

/// Fetches an integer from buffer 0 into R1.
pub fn load_dword(chip: Chip, index: Src) -> Cf {
    let Sel::Gpr(src_gpr) = index.sel else { panic!("{index:?} is no GPR") };
    let format = Format { data: Format::DWORDS[0], number: NumFormat::Int, ..Format::default() };
    let dst = Swizzled::new(1, Select::XYZW);
    fetch(chip, Fetch::Vtx(Vtx { dst, src_gpr, src_chan: index.chan, format, ..Vtx::default() }))
}

/// An operation on RAT 0, with the data in R1.
pub fn rat(op: RatOp, index_gpr: u8) -> Cf {
    let access = Access { gpr: 1, mask: 1, indexed: true, index_gpr, ack: true, ..Access::default() };
    Cf { mark: true, ..Rat { op, access, ..Rat::default() }.into() }
}

/// Ends a program with an export of R1.
pub fn assemble(chip: Chip, mut cf: Vec<Cf>) -> Vec<u8> {
    cf.push(Export { done: true, src: Swizzled::new(1, Select::XYZW), ..Export::default() }.into());
    let mut program = Program::new(chip, cf);
    program.end();
    encode(&program).unwrap()
}

/// A full wavefront, with the lanes' numbers in R0.x.
pub fn numbered(shader: &Shader) -> Wavefront<'_> {
    let lanes = shader.chip().wavefront_size();
    let mut wave = Wavefront::new(shader, lanes);
    (0..lanes).for_each(|lane| wave.set(0, 0, lane, lane as u32).unwrap());
    wave
}

/// Gives each lane's R1.
pub fn run_with(chip: Chip, cf: Vec<Cf>, tables: &mut Tables) -> Result<Vec<[Word; 4]>, Error> {
    let shader = Shader::load(chip, &assemble(chip, cf), DECLARED)?;
    let mut waves = [numbered(&shader)];
    Core::new(10_000).run(&mut waves, tables)?;
    Ok((0..chip.wavefront_size()).map(|lane| waves[0].exported(ExportKind::Pixel, 0, lane).unwrap()).collect())
}

/// Holds each lane's R1.x to a function of its number.
#[track_caller]
pub fn expect_with(chip: Chip, cf: Vec<Cf>, tables: &mut Tables, expected: impl Fn(u32) -> u32) {
    for (lane, result) in (0..).zip(run_with(chip, cf, tables).unwrap()) {
        assert_eq!(result[0].get(), Ok(expected(lane)), "lane {lane} of {chip}");
    }
}

#[track_caller]
pub fn expect(chip: Chip, cf: Vec<Cf>, expected: impl Fn(u32) -> u32) {
    expect_with(chip, cf, &mut Tables::default(), expected);
}

/// Why the program is refused, or else why the first lane's R1.x is.
#[track_caller]
pub fn refusal(chip: Chip, cf: Vec<Cf>, tables: &mut Tables) -> Fault {
    run_with(chip, cf, tables).map_or_else(|error| error.fault, |results| results[0][0].get().unwrap_err())
}
