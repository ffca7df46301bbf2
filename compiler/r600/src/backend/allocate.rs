//! Gives each register of a schedule a GPR in its channel: the lowest that is free for all its lifetime.
//!
//! A result that only the next group reads stays in PV or PS and gets none. One that dies within its clause goes to a
//! clause temporary, which wavefronts share.

use super::CLAUSE_TEMPORARIES;
use super::inst::{Inst, Kind};
use super::liveness::{Scan, Span};
use super::operand::Reg;
use super::schedule::{Item, Schedule};
use super::shader::{Exit, Shader};
use super::vectors::Constraints;
use crate::GPR_LIMIT;

pub const FIRST_TEMPORARY: u8 = GPR_LIMIT - CLAUSE_TEMPORARIES as u8;

pub struct Allocation {
    pub gprs: Vec<u8>,
    pub array_bases: Vec<u8>,
    pub gpr_count: u32,
    /// How many registers are in the highest GPR: the fewer, the nearer it is to being saved.
    pub highest_tenants: u32,
}

/// For each channel of each GPR, a bit for each position at which it is taken.
struct File {
    words: usize,
    rows: Vec<Vec<u64>>,
    tenants: Vec<u32>,
}

fn words_of(span: Span) -> impl Iterator<Item = (usize, u64)> {
    (span.first / 64..=span.last / 64).map(move |word| {
        let (low, high) = (span.first.saturating_sub(64 * word), (span.last - 64 * word).min(63));
        (word as usize, u64::MAX << low & u64::MAX >> (63 - high))
    })
}

impl File {
    fn is_free(&self, gpr: u8, chan: u8, spans: &[Span]) -> bool {
        let row = &self.rows[usize::from(gpr)];
        let start = usize::from(chan) * self.words;
        row.is_empty()
            || spans.iter().flat_map(|&span| words_of(span)).all(|(word, bits)| row[start + word] & bits == 0)
    }

    fn take(&mut self, gpr: u8, chan: u8, spans: &[Span]) {
        let row = &mut self.rows[usize::from(gpr)];
        row.resize(4 * self.words, 0);
        for (word, bits) in spans.iter().flat_map(|&span| words_of(span)) {
            row[usize::from(chan) * self.words + word] |= bits;
        }
        self.tenants[usize::from(gpr)] += 1;
    }
}

struct Lifetimes {
    scan: Scan,
    /// Whether each register is live outside one ALU clause.
    lasts: Vec<bool>,
    /// From an array's first access to its last, with the whole of any loop that they are in.
    arrays: Vec<Option<Span>>,
    positions: u32,
}

/// Also marks the results that need a GPR.
fn lifetimes(shader: &Shader, schedule: &mut Schedule, live_out: &[Vec<Reg>]) -> Lifetimes {
    let steps = |item: &Item| if let Item::Clause(clause) = item { clause.groups.len() } else { 1 };
    let positions =
        2 * schedule.blocks.iter().map(|block| 1 + block.items.iter().map(steps).sum::<usize>()).sum::<usize>() as u32;
    let (mut scan, mut lasts) = (Scan::new(schedule.chans.len()), vec![false; schedule.chans.len()]);
    let mut arrays = vec![None::<Span>; shader.arrays.len()];
    let (mut at, mut region_end, mut accessed) = (positions, positions, Vec::new());
    for ((block, source), live) in schedule.blocks.iter_mut().zip(&shader.blocks).zip(live_out).rev() {
        if source.loop_depth == 0 || (source.loop_depth == 1 && source.end == Exit::EndLoop) {
            region_end = at;
        }
        for &reg in live {
            scan.read(reg, at - 1);
            lasts[reg.index()] = true;
        }
        for item in block.items.iter_mut().rev() {
            let clause = match item {
                Item::Clause(clause) => clause,
                Item::Single(node) => {
                    let inst = &block.insts[*node as usize];
                    at -= 2;
                    inst.writes().for_each(|reg| scan.write(reg, at + 1));
                    inst.reads().for_each(|reg| scan.read(reg, at));
                    inst.writes().chain(inst.reads()).for_each(|reg| lasts[reg.index()] = true);
                    continue;
                }
            };
            let clause_end = at;
            for group in clause.groups.iter_mut().rev() {
                at -= 2;
                let members = group.members.iter().map(|&(node, seat)| (&block.insts[node as usize], seat));
                for (inst, seat) in members.clone() {
                    for result in inst.results(seat) {
                        let last_read = scan.last_read(result.reg);
                        if last_read.is_some() || inst.opcode().0.is_op3() {
                            lasts[result.reg.index()] |= last_read.is_some_and(|read| read >= clause_end);
                            scan.write(result.reg, at + 1);
                            group.stored |= 1 << result.slot;
                        }
                    }
                    if let Inst { kind: Kind::Get { array, .. } | Kind::Set { array, .. }, .. } = inst {
                        accessed.push(array.0);
                    }
                }
                let reads = members.flat_map(|(inst, _)| inst.operands()).filter_map(|src| src.reg());
                reads.filter(|&reg| !group.forwarded.contains(&Some(reg))).for_each(|reg| scan.read(reg, at));
            }
        }
        at -= 2;
        scan.reach_block_start(at);
        let is_loop_start = source.predecessors.first().is_some_and(|&before| shader.blocks[before].end == Exit::Loop);
        if source.loop_depth == 0 || (source.loop_depth == 1 && is_loop_start) {
            for array in accessed.drain(..) {
                arrays[array].get_or_insert(Span { first: at, last: region_end - 1 }).first = at;
            }
        }
    }
    Lifetimes { scan, lasts, arrays, positions }
}

/// `None` if the GPRs do not suffice.
pub fn allocate(
    shader: &Shader,
    constraints: &Constraints,
    live_out: &[Vec<Reg>],
    schedule: &mut Schedule,
) -> Option<Allocation> {
    let Lifetimes { scan, lasts, arrays, positions } = lifetimes(shader, schedule, live_out);
    let limit = usize::from(GPR_LIMIT);
    let mut file =
        File { words: positions.div_ceil(64) as usize, rows: vec![Vec::new(); limit], tenants: vec![0; limit] };
    let mut gprs = vec![0; schedule.chans.len()];
    let needs = |reg: &Reg| (schedule.chans[reg.index()].unwrap_or(0), &scan.lifetimes[reg.index()].0[..]);
    let mut place = |file: &mut File, regs: &[Reg], mut choices: &mut dyn Iterator<Item = u8>| {
        let gpr =
            (&mut choices).find(|&gpr| regs.iter().map(needs).all(|(chan, spans)| file.is_free(gpr, chan, spans)))?;
        regs.iter().map(needs).for_each(|(chan, spans)| file.take(gpr, chan, spans));
        regs.iter().for_each(|reg| gprs[reg.index()] = gpr);
        Some(())
    };
    let mut bundles = Vec::new();
    for bundle in constraints.bundles.iter().filter(|bundle| !bundle.members.is_empty()) {
        match bundle.gpr {
            Some(gpr) => place(&mut file, &bundle.members, &mut (gpr..=gpr))?,
            None => bundles.push(&bundle.members[..]),
        }
    }
    let mut array_bases = vec![0; arrays.len()];
    for ((span, array), base) in arrays.iter().zip(&shader.arrays).zip(&mut array_bases) {
        let (spans, len) = (span.as_slice(), array.len as u8);
        *base = (0..=shader.gpr_limit - len)
            .find(|&base| (base..base + len).all(|gpr| file.is_free(gpr, array.chan, spans)))?;
        spans.iter().for_each(|&span| (*base..*base + len).for_each(|gpr| file.take(gpr, array.chan, &[span])));
    }
    let birth = |reg: &Reg| scan.lifetimes[reg.index()].hull().map(|hull| hull.first);
    bundles.sort_by_cached_key(|members| members.iter().filter_map(birth).min());
    for members in bundles {
        place(&mut file, members, &mut (0..shader.gpr_limit))?;
    }
    let is_single = |reg: &Reg| constraints.bundle_of.get(reg.index()).is_none_or(Option::is_none);
    let singles = (0..lasts.len()).map(Reg::new).filter(is_single);
    let mut singles: Vec<_> = singles.filter_map(|reg| Some((!lasts[reg.index()], birth(&reg)?, reg))).collect();
    singles.sort_unstable();
    for (is_brief, _, reg) in singles {
        let temporaries = if is_brief { FIRST_TEMPORARY..GPR_LIMIT } else { 0..0 };
        place(&mut file, &[reg], &mut temporaries.chain(0..shader.gpr_limit))?;
    }
    let used =
        file.tenants[..usize::from(FIRST_TEMPORARY)].iter().rposition(|&tenants| tenants > 0).map_or(0, |gpr| gpr + 1);
    let floor = shader.input_gprs.max(1);
    let highest_tenants = if used as u32 > floor { file.tenants[used - 1] } else { 0 };
    Some(Allocation { gprs, array_bases, gpr_count: floor.max(used as u32), highest_tenants })
}
