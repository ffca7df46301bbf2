//! Runs one group: each stretch between barriers for all its work-items, and then the next.
//!
//! The method is that of Stratton, Stone and Hwu, "MCUDA: an efficient implementation of CUDA kernels for
//! multi-core CPUs". Control flow that has a barrier in it is first made the same for the whole group, so a
//! work-item that has returned still gets to every barrier, with nothing to do.

mod plan;

use std::cell::Cell;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use tepui_ir::{Block, Builder, Exit, Function, Lanes, Module, Op, Type, Val, Vals, Value, Variable};
use tepui_opt::{Class, Uniformity};

use self::plan::{Planner, Region, Spine, Step};
use super::frames::{Frames, Place, Slot};
use super::item::{classes, lane_classes};
use super::sweep::Area;

/// `outer` are the work-item's parameters but for its position. Returns the bytes of frames that it needs.
pub fn run_group<'b>(mut item: Module, outer: &[Val<'b>], area: &Area<'b>) -> u64 {
    let ([width, rows], lanes) = (area.end.map(|side| side.constant().unwrap_or(1) as u32), area.lanes);
    let frames = Frames { lanes, vectors: width.div_ceil(lanes), rows, size: Cell::new(0) };
    let classes = classes(item.main(), [Class::Varying; 3]);
    tepui_opt::converge_at_barriers(&mut item, &classes);
    let item = with_frames(&item, &frames);
    let (function, uniformity) = (item.main(), Uniformity::analyze(item.main(), &classes));
    let mut planner = Planner::new(function, &uniformity);
    let spine = planner.plan();
    let (shell, slots) = (function.clone(), FxHashMap::default());
    let shared = function.params.iter().copied().zip(outer.iter().copied()).collect();
    let lanes = Uniformity::analyze(function, &lane_classes(function));
    Emitter { function, shell, lanes, uniformity: &uniformity, planner, frames: &frames, area, shared, slots }
        .spine(&spine);
    frames.size.get()
}

/// Moves the variables into the frames, and takes votes through them.
fn with_frames(item: &Module, frames: &Frames) -> Module {
    let (b, function) = (Builder::new(), item.main());
    let params: Vals<'_> = function.params.iter().map(|&param| b.param(function.ty(param))).collect();
    let place = Place { task: params[1], position: *params.last_chunk().expect("it ends with a position") };
    let mut slots = SecondaryMap::<Variable, Option<Slot>>::new();
    let mut slot = |variable: Variable| {
        let data = item.variables[variable];
        *slots[variable].get_or_insert_with(|| frames.for_each_item(data.ty, data.len))
    };
    let (zero, barrier) = (b.i32(0), || b.inst(Op::Barrier, &[], &[]));
    b.splice_function(function, 0, &params, |op, args, _| match op {
        Op::Get(variable) => Some([place.load(slot(variable), args[0])][..].into()),
        Op::Set(variable) => {
            place.store(slot(variable), args[0], args[1]);
            Some(Vals::new())
        }
        Op::Lanes(Lanes::Ballot) => {
            let votes = frames.for_group(Type::I32);
            place.store(votes, zero, zero);
            barrier();
            b.if_then(args[0], || place.store(votes, zero, b.i32(1)));
            barrier();
            let result = place.load(votes, zero);
            Some([result][..].into())
        }
        _ => None,
    });
    let mut module = b.finish(&[]);
    tepui_opt::tidy(&mut module);
    module
}

struct Emitter<'a, 'b> {
    function: &'a Function,
    /// A copy, whose body is each region in turn.
    shell: Function,
    /// Across the group, and within a vector.
    uniformity: &'a Uniformity,
    lanes: Uniformity,
    planner: Planner<'a>,
    frames: &'a Frames,
    area: &'a Area<'b>,
    /// The values that the group has in common, unless they are repeated.
    shared: FxHashMap<Value, Val<'b>>,
    slots: FxHashMap<Value, Slot>,
}

impl<'b> Emitter<'_, 'b> {
    fn slot(&mut self, value: Value) -> Slot {
        let (ty, frames, is_shared) = (self.function.ty(value), self.frames, self.uniformity.is_uniform(value));
        *self.slots.entry(value).or_insert_with(|| match self.lanes.class(value).stride() {
            _ if is_shared => frames.for_group(ty),
            Some(step) => frames.for_each_vector(ty, step),
            None => frames.for_each_item(ty, 1),
        })
    }

    /// The values from which `values` are computed again.
    fn roots(&self, values: &[Value], seen: &mut rustc_hash::FxHashSet<Value>, roots: &mut Vec<Value>) {
        for &value in values.iter().filter(|&&value| self.function.constant_of(value).is_none()) {
            match self.function.inst_of(value).filter(|_| self.planner.is_repeated(value)) {
                _ if !seen.insert(value) => {}
                Some(inst) => self.roots(&inst.args, seen, roots),
                None => roots.push(value),
            }
        }
    }

    /// `built` has the roots.
    fn compute<'r>(&self, b: &'r Builder, value: Value, built: &mut FxHashMap<Value, Val<'r>>) -> Val<'r> {
        if let Some(&known) = built.get(&value) {
            return known;
        }
        let Some(inst) = self.function.inst_of(value).filter(|_| self.planner.is_repeated(value)) else {
            return b.constant(self.function.ty(value), self.function.constant_of(value).unwrap_or(0));
        };
        let args: Vals<'r> = inst.args.iter().map(|&arg| self.compute(b, arg, built)).collect();
        built.extend(inst.results().zip(b.inst(inst.op, &args, &self.function.types_of(inst.results()))));
        built[&value]
    }

    fn in_common(&self, values: &[Value]) -> Vals<'b> {
        let mut roots = Vec::new();
        self.roots(values, &mut Default::default(), &mut roots);
        let mut built = roots.into_iter().filter_map(|root| Some((root, *self.shared.get(&root)?))).collect();
        values.iter().map(|&value| self.compute(self.area.b(), value, &mut built)).collect()
    }

    fn define(&mut self, values: &[Value], vals: Vals<'b>) {
        self.shared.extend(values.iter().copied().zip(vals));
    }

    /// Returns what it yields.
    fn spine(&mut self, spine: &Spine) -> Vals<'b> {
        let b = self.area.b();
        for step in &spine.steps {
            match step {
                Step::Region(region) => self.region(region),
                Step::If { condition, branches: [then, other], results } => {
                    b.begin_if(self.in_common(&[*condition])[0]);
                    b.begin_else(&self.spine(then));
                    let yielded: Vec<Value> = self.spine(other).iter().map(|val| val.value).collect();
                    let joined = b.raw().end_if(&yielded, &self.function.types_of(results.iter().copied()));
                    self.define(results, joined.into_iter().map(|value| b.val(value)).collect());
                }
                Step::Loop { inits, params, body, results } => {
                    self.define(params, b.begin_loop(&self.in_common(inits)));
                    self.spine(body);
                    self.define(results, b.end_loop(&[], &self.function.types_of(results.iter().copied())));
                }
            }
        }
        let args = self.in_common(&spine.args);
        if matches!(spine.exit, Exit::Break | Exit::Continue) {
            b.exit(spine.exit, &args);
        }
        args
    }

    fn region(&mut self, region: &Region) {
        let (r, task, mut roots) = (Builder::new(), self.function.params[1], Vec::new());
        self.roots(&[&[task], &region.inputs[..]].concat(), &mut Default::default(), &mut roots);
        let (shared, own): (Vec<Value>, Vec<Value>) =
            roots.into_iter().partition(|root| self.shared.contains_key(root));
        let position: &[Value; 3] = self.function.params.last_chunk().expect("it ends with a position");
        let mut built: FxHashMap<Value, Val<'_>> =
            shared.iter().chain(position).map(|&value| (value, r.param(self.function.ty(value)))).collect();
        let place = Place { task: built[&task], position: position.map(|value| built[&value]) };
        for value in own.into_iter().filter(|value| !position.contains(value)) {
            built.insert(value, place.load(self.slot(value), r.i32(0)));
        }
        let inputs: Vals<'_> = region.inputs.iter().map(|&input| self.compute(&r, input, &mut built)).collect();

        let outputs = self.planner.outputs(region);
        let saved: Vec<(Value, Value)> =
            outputs.iter().map(|&value| (value, value)).chain(region.passes.iter().copied()).collect();
        self.shell.params.clone_from(&region.inputs);
        self.shell.body =
            Block { nodes: region.nodes.clone(), exit: Exit::Return, args: saved.iter().map(|pair| pair.1).collect() };
        for (&(home, _), result) in saved.iter().zip(r.splice_function(&self.shell, 0, &inputs, |_, _, _| None)) {
            place.store(self.slot(home), r.i32(0), result);
        }
        self.area.sweep_group(r.finish(&[]), &shared.iter().map(|value| self.shared[value]).collect::<Vec<_>>());

        let zero = self.area.b().i32(0);
        let place = Place { task: self.shared[&task], position: [zero; 3] };
        for output in outputs.into_iter().filter(|&output| self.uniformity.is_uniform(output)) {
            let loaded = place.load(self.slot(output), zero);
            self.shared.insert(output, loaded);
        }
    }
}
