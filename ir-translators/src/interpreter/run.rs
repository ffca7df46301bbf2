//! Carries out a program's steps.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use tepui_ir::{Atomic, Exit, Lanes, ROW_LANES, Type};

use super::{Join, Place, Program, Slot, Step};

const MAX_LANES: usize = 16;

/// A bit for each lane.
type Mask = u32;

/// A join, and the lanes that have reached it so far.
struct Arrivals<'a> {
    join: &'a Join,
    lanes: Mask,
}

impl<'a> Arrivals<'a> {
    fn at(join: &'a Join) -> Self {
        Self { join, lanes: 0 }
    }
}

struct Trip<'a> {
    breaks: Arrivals<'a>,
    continues: Arrivals<'a>,
}

struct Machine<'a> {
    lanes: usize,
    words: &'a mut [u64],
    returned: u32,
}

impl Program {
    /// # Safety
    /// Every address that the program loads from or stores to must be valid for that.
    #[expect(unsafe_code)]
    pub unsafe fn run(&self, args: [u64; 4], words: &mut [u64]) -> u32 {
        words[..self.variable_slots * self.lanes].fill(0);
        let mut machine = Machine { lanes: self.lanes, words, returned: 0 };
        let params = self.params.iter().zip(args).map(|(&(slot, ty), arg)| (slot, arg & ty.mask()));
        for (slot, bits) in params.chain(self.constants.iter().copied()) {
            machine.fill(slot, |_, _| bits);
        }
        machine.steps(&self.steps, machine.all(), None, &mut None);
        machine.returned
    }
}

impl Machine<'_> {
    fn all(&self) -> Mask {
        (1 << self.lanes) - 1
    }

    fn each(&self, mask: Mask) -> impl Iterator<Item = usize> + use<> {
        (0..self.lanes).filter(move |lane| mask >> lane & 1 != 0)
    }

    fn slot(&self, slot: Slot) -> &[u64] {
        &self.words[slot * self.lanes..][..self.lanes]
    }

    fn lane(&self, slot: Slot, lane: usize) -> u64 {
        self.words[slot * self.lanes + lane]
    }

    fn fill(&mut self, slot: Slot, value: impl Fn(&Self, usize) -> u64) {
        for lane in 0..self.lanes {
            self.words[slot * self.lanes + lane] = value(self, lane);
        }
    }

    fn copy(&mut self, to: &[Slot], from: &[Slot]) {
        to.iter().zip(from).for_each(|(&to, &from)| self.fill(to, |machine, lane| machine.lane(from, lane)));
    }

    fn ballot(&self, slot: Slot) -> Mask {
        self.slot(slot).iter().enumerate().map(|(lane, &bit)| (bit as Mask) << lane).sum()
    }

    fn arrive(&mut self, arrivals: &mut Arrivals<'_>, args: &[Slot], mask: Mask) {
        for (&slot, &arg) in arrivals.join.slots.iter().zip(args) {
            self.fill(slot, |machine, lane| match (arrivals.lanes >> lane & 1, mask >> lane & 1) {
                (1, _) => machine.lane(slot, lane),
                (_, 0) if arrivals.join.mixed => 0,
                _ => machine.lane(arg, lane),
            });
        }
        arrivals.lanes |= mask;
    }

    fn steps<'p>(
        &mut self,
        steps: &'p [Step],
        mut mask: Mask,
        mut yields: Option<&mut Arrivals<'p>>,
        trip: &mut Option<Trip<'p>>,
    ) {
        for step in steps {
            if mask == 0 {
                return;
            }
            match step {
                Step::If { condition, branches, results } => {
                    let (mut yielded, truth) = (Arrivals::at(results), self.ballot(*condition));
                    for (when, steps) in branches {
                        self.steps(steps, mask & if *when { truth } else { !truth }, Some(&mut yielded), trip);
                    }
                    mask = yielded.lanes;
                }
                Step::Loop { inits, params, next, body, results } => {
                    self.copy(params, inits);
                    let mut inner = Some(Trip { breaks: Arrivals::at(results), continues: Arrivals::at(next) });
                    let mut looping = mask;
                    while looping != 0 {
                        self.steps(body, looping, None, &mut inner);
                        looping = inner.as_mut().map_or(0, |trip| std::mem::take(&mut trip.continues.lanes));
                        self.copy(params, &next.slots);
                    }
                }
                Step::Exit { exit, args } => match (exit, &mut yields, &mut *trip) {
                    (Exit::Yield, Some(yields), _) => self.arrive(yields, args, mask),
                    (Exit::Break, _, Some(trip)) => self.arrive(&mut trip.breaks, args, mask),
                    (Exit::Continue, _, Some(trip)) => self.arrive(&mut trip.continues, args, mask),
                    _ => self.returned = args.first().map_or(0, |&arg| self.lane(arg, 0) as u32),
                },
                _ => self.inst(step, mask),
            }
        }
    }

    fn inst(&mut self, step: &Step, mask: Mask) {
        let lanes = self.lanes;
        match *step {
            Step::Alu { op, from, to, args, result } => {
                let results = &mut [0; MAX_LANES][..lanes];
                op.evaluate_lanes(from, to, args.map(|arg| self.slot(arg)), results);
                self.words[result * lanes..][..lanes].copy_from_slice(results);
            }
            Step::Get { elements, last, index, result } => {
                self.fill(result, |m, lane| m.lane(elements + last.min(m.lane(index, lane) as usize), lane));
            }
            Step::Set { elements, last, index, value } => {
                for lane in self.each(mask) {
                    let element = elements + last.min(self.lane(index, lane) as usize);
                    self.words[element * lanes + lane] = self.lane(value, lane);
                }
            }
            Step::Load { ref place, ref results } => self.load(place, results, mask),
            Step::Store { ref place, ref values } => self.store(place, values, mask),
            Step::Atomic { op, once, ref place, ref operands, ref results } => {
                let common = once.then(|| self.update(op, place, operands, 0));
                for lane in 0..lanes {
                    let own = || if mask >> lane & 1 == 0 { 0 } else { self.update(op, place, operands, lane) };
                    let old = common.unwrap_or_else(own);
                    let bits = 8 * u32::from(place.access.bytes);
                    for (part, &result) in (0..).zip(results) {
                        self.words[result * lanes + lane] = old >> (part * bits) & u64::MAX >> (64 - bits);
                    }
                }
            }
            Step::Fence => fence(SeqCst),
            Step::Lanes { op: Lanes::Ballot, ref args, result } => {
                let bits = self.ballot(args[0]) & mask;
                self.fill(result, |_, _| bits.into());
            }
            Step::Lanes { op, ref args, result } => self.fill(result, |m, lane| match op {
                Lanes::FromBits => m.lane(args[0], lane) >> lane & 1,
                Lanes::PermuteRow => {
                    m.lane(args[0], lane - lane % ROW_LANES + m.lane(args[1], lane) as usize % ROW_LANES)
                }
                Lanes::Permute => m.lane(args[0], m.lane(args[1], lane) as usize % m.lanes),
                Lanes::SwapRows => m.lane(args[0], lane ^ ROW_LANES),
                Lanes::Index | Lanes::Ballot => lane as u64,
            }),
            Step::ReadLane { lane, value, result } => self.fill(result, |m, _| m.lane(value, lane)),
            Step::If { .. } | Step::Loop { .. } | Step::Exit { .. } => unreachable!("control flow is no instruction"),
        }
    }

    fn address(&self, place: &Place, lane: usize, word: usize) -> *mut u8 {
        let offset = match place.offsets[..] {
            [offsets] => self.lane(offsets, lane),
            ref rows => {
                self.lane(rows[lane / ROW_LANES], lane) + (lane % ROW_LANES) as u64 * place.access.size() as u64
            }
        };
        let start = self.lane(place.base, lane).wrapping_add(offset).wrapping_add(place.access.displacement as u64);
        std::ptr::with_exposed_provenance_mut(start as usize + word * usize::from(place.access.bytes))
    }

    /// Gives the old value.
    #[expect(unsafe_code)]
    fn update(&self, op: Atomic, place: &Place, operands: &[Slot], lane: usize) -> u64 {
        let whole = |parts: &[Slot]| parts.iter().rfold(0, |high, &part| high << 32 | self.lane(part, lane));
        let mut operands = operands.chunks(place.access.count.into()).map(whole);
        let (operand, expected) = (operands.next().unwrap_or(0), operands.next());
        let (at, ty) = (self.address(place, lane, 0), if place.access.size() == 8 { Type::I64 } else { Type::I32 });
        let new = |old: u64| match op.alu() {
            Some(alu) => alu.evaluate(ty, ty, [old, operand, 0]),
            None if expected.is_some_and(|expected| expected != old) => old,
            None => operand,
        };
        // SAFETY: the caller of `run` vouches for the address, which the IR says is aligned.
        unsafe {
            match ty {
                Type::I64 => AtomicU64::from_ptr(at.cast()).update(SeqCst, SeqCst, new),
                _ => AtomicU32::from_ptr(at.cast()).update(SeqCst, SeqCst, |old| new(old.into()) as u32).into(),
            }
        }
    }

    #[expect(unsafe_code)]
    fn load(&mut self, place: &Place, results: &[Slot], mask: Mask) {
        for (word, &result) in results.iter().enumerate() {
            self.fill(result, |machine, lane| {
                let mut bytes = [0; 8];
                if !place.masked || mask >> lane & 1 != 0 {
                    let from = machine.address(place, lane, word);
                    // SAFETY: the caller of `run` vouches for the address, and a value has at most 8 bytes.
                    unsafe { from.copy_to_nonoverlapping(bytes.as_mut_ptr(), place.access.bytes.into()) };
                }
                u64::from_le_bytes(bytes)
            });
        }
    }

    #[expect(unsafe_code)]
    fn store(&mut self, place: &Place, values: &[Slot], mask: Mask) {
        for lane in self.each(if place.masked { mask } else { self.all() }) {
            for (word, &value) in values.iter().enumerate() {
                let (to, bytes) = (self.address(place, lane, word), self.lane(value, lane).to_le_bytes());
                // SAFETY: as in `load`.
                unsafe { to.copy_from_nonoverlapping(bytes.as_ptr(), place.access.bytes.into()) };
            }
        }
    }
}
