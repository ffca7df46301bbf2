//! How to compute a record's words side by side.
//!
//! A *group* is the words of one record that share a vector: all of them, unless there are more than lanes.

use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::{Alu, Function, Lanes, Op, Type, Value, Values};

use super::{Emitter, Records};

/// The most operations that are looked through for one group.
const MAX_STEPS: usize = 250;

enum Step {
    /// Each member is uniform.
    Uniform(Values),
    /// Each member is the word at this place in one group of a record that was read.
    Loaded { record: usize, group: usize, places: Vec<usize> },
    /// All members are one value of the record's own lane.
    Spread(Value),
    /// With the steps that give its operands.
    Apply(Op, Type, Vec<usize>),
}

pub(super) struct Recipe {
    size: usize,
    /// The last step of each gives the group.
    groups: Vec<Vec<Step>>,
}

impl Recipe {
    /// `None` if the words differ in kind, or too many of the separate values would still be needed.
    pub fn find(records: &Records, function: &Function, words: &[Value]) -> Option<Self> {
        let (size, mut covered, mut groups) = (words.len(), FxHashSet::default(), Vec::new());
        for members in words.chunks(records.lanes) {
            let mut finder = Finder { records, function, size, steps: vec![], known: FxHashMap::default(), visits: 0 };
            finder.step(members)?;
            let replaces =
                |(_, at): &(Values, usize)| matches!(finder.steps[*at], Step::Apply(..) | Step::Loaded { .. });
            covered.extend(finder.known.drain().filter(replaces).flat_map(|(members, _)| members));
            groups.push(finder.steps);
        }
        let work = groups.iter().flatten().filter(|step| !matches!(step, Step::Uniform(_))).count();
        let saved = 2 * size + unneeded(records, function, words, &covered);
        (work * size / groups.len() <= saved).then_some(Self { size, groups })
    }

    /// The vector with this `index` among those that hold the lanes' records.
    pub fn emit(&self, records: &Records, emitter: &mut Emitter<'_>, index: usize) -> Value {
        let own = index % self.groups.len();
        let mut values: Vec<Value> = Vec::new();
        for step in &self.groups[own] {
            let value = match step {
                Step::Uniform(members) => by_member(emitter, members),
                Step::Loaded { record, group, places } => {
                    rearranged(emitter, records.loaded[*record][index - own + group], places)
                }
                Step::Spread(value) => {
                    let lane = emitter.lane();
                    let word = emitter.with_constant(Alu::IAdd, lane, (index * records.lanes) as i32);
                    let owner = emitter.with_constant(Alu::UShr, word, self.size.ilog2() as i32);
                    emitter.push(Op::Lanes(Lanes::Permute), &[*value, owner], emitter.function.ty(*value))
                }
                Step::Apply(op, ty, args) => {
                    emitter.push(*op, &args.iter().map(|&arg| values[arg]).collect::<Values>(), *ty)
                }
            };
            values.push(value);
        }
        values[values.len() - 1]
    }
}

/// How many of the `covered` values have no use once `words` are not stored.
fn unneeded(records: &Records, function: &Function, words: &[Value], covered: &FxHashSet<Value>) -> usize {
    let (mut pending, mut lost, mut count) = (words.to_vec(), FxHashMap::<Value, u32>::default(), 0);
    while let Some(value) = pending.pop() {
        let lost = lost.entry(value).or_default();
        *lost += 1;
        if *lost == records.uses[value] && covered.contains(&value) {
            count += 1;
            pending.extend(function.inst_of(value).into_iter().flat_map(|inst| &inst.args));
        }
    }
    count
}

/// Gives each lane the value for its place in its group.
fn by_member(emitter: &mut Emitter<'_>, members: &[Value]) -> Value {
    let (lane, ty) = (emitter.lane(), emitter.function.ty(members[0]));
    let place = emitter.with_constant(Alu::And, lane, members.len() as i32 - 1);
    (0..).zip(members).filter(|&(_, &member)| member != members[0]).fold(members[0], |others, (at, &member)| {
        let is_here = emitter.with_constant(Alu::IEq, place, at);
        emitter.push(Op::Alu(Alu::Select), &[is_here, member, others], ty)
    })
}

fn rearranged(emitter: &mut Emitter<'_>, vector: Value, places: &[usize]) -> Value {
    if places.iter().copied().eq(0..places.len()) {
        return vector;
    }
    let moves = (0i64..).zip(places).map(|(at, &from)| emitter.function.constant(Type::I32, (from as i64 - at) as u64));
    let moves: Values = moves.collect();
    let (lane, distance) = (emitter.lane(), by_member(emitter, &moves));
    let picks = emitter.push(Op::Alu(Alu::IAdd), &[lane, distance], Type::I32);
    emitter.push(Op::Lanes(Lanes::Permute), &[vector, picks], emitter.function.ty(vector))
}

struct Finder<'a> {
    records: &'a Records,
    function: &'a Function,
    size: usize,
    steps: Vec<Step>,
    known: FxHashMap<Values, usize>,
    visits: usize,
}

impl Finder<'_> {
    fn step(&mut self, members: &[Value]) -> Option<usize> {
        if let Some(&at) = self.known.get(members) {
            return Some(at);
        }
        self.visits += 1;
        let ty = self.function.ty(members[0]);
        let are_same = members.iter().all(|&member| member == members[0]);
        let are_uniform = members.iter().all(|&member| self.records.uniformity.is_uniform(member));
        let step = match ty.bits() {
            _ if self.visits > MAX_STEPS || members.iter().any(|&member| self.function.ty(member) != ty) => {
                return None;
            }
            _ if are_uniform && (are_same || ty != Type::I64) => Step::Uniform(members.into()),
            _ if let Some(loaded) = self.loaded(members) => loaded,
            32 if are_same => Step::Spread(members[0]),
            _ => self.applied(members, ty)?,
        };
        self.steps.push(step);
        self.known.insert(members.into(), self.steps.len() - 1);
        Some(self.steps.len() - 1)
    }

    fn loaded(&self, members: &[Value]) -> Option<Step> {
        let (words, width) = (&self.records.words, members.len());
        let (record, group) = words.get(&members[0]).map(|&(record, at)| (record, at / width))?;
        let place = |member| words.get(member).filter(|word| (word.0, word.1 / width) == (record, group));
        let places = members.iter().map(|member| Some(place(member)?.1 % width)).collect::<Option<_>>()?;
        (self.records.loaded[record].len() == self.size).then_some(Step::Loaded { record, group, places })
    }

    fn applied(&mut self, members: &[Value], ty: Type) -> Option<Step> {
        let function = self.function;
        let Op::Alu(op) = function.inst_of(members[0]).filter(|_| ty != Type::I64)?.op else { return None };
        let each: Vec<&[Value]> =
            members.iter().map(|&member| function.operands_of(member, op)).collect::<Option<_>>()?;
        let args = (0..each[0].len()).map(|at| self.step(&each.iter().map(|args| args[at]).collect::<Values>()));
        Some(Step::Apply(Op::Alu(op), ty, args.collect::<Option<_>>()?))
    }
}
