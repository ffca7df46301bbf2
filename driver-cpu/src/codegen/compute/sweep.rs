//! Runs a region for every work-item of a rectangle.
//!
//! Where it pays, several vectors are interleaved, on the assumption that all their lanes pass the tests of
//! ids that guard most of the work. That code has no masks. The vectors that break the assumption, as at the
//! edge of the range, go one by one through the region as it is.

use tepui_ir::{Builder, Module, Type, Val, Vals};
use tepui_translators::Target;

use super::consecutive::speculate;
use super::extent::busy_part;
use super::gamble::gamble;
use super::guards::Guards;
use super::weave::Weave;
use crate::codegen::{lane_index, repeat};

pub struct Area<'b> {
    /// The x, which is that of a vector's first lane, and the row.
    pub start: [Val<'b>; 2],
    pub end: [Val<'b>; 2],
    /// The last vector of a row may not be full.
    pub ragged: bool,
    /// There are enough rows to interleave.
    pub has_rows: bool,
    pub target: Target,
    /// Work-items in a vector: the target's lanes, or one.
    pub lanes: u32,
    /// The most vectors to interleave.
    pub breadth: u32,
}

impl<'b> Area<'b> {
    pub fn b(&self) -> &'b Builder {
        self.start[0].builder()
    }

    /// As [`Self::sweep`], for an area of constant size from zero.
    pub fn sweep_group(&self, mut region: Module, outer: &[Val<'b>]) {
        let (lanes, size) = (self.lanes, self.end.map(|side| side.constant().unwrap_or(1) as u32));
        tepui_opt::tidy(&mut region);
        let [first, last] = busy_part(region.main(), size, lanes);
        if first[1] < last[1] {
            let [start, end] = [first, last].map(|corner| corner.map(|side| self.b().i32(side as i32)));
            let (ragged, has_rows) = (!last[0].is_multiple_of(lanes), last[1] - first[1] > 1);
            Self { start, end, ragged, has_rows, ..*self }.sweep(region, outer);
        }
    }

    /// The region takes `outer`, the lane's index, x and the row. Returns how far a step goes along each.
    pub fn sweep(&self, region: Module, outer: &[Val<'b>]) -> [u32; 2] {
        let b = self.b();
        if self.ragged && self.end[0].constant().is_some_and(|width| width < self.lanes.into()) {
            return b.if_then(lane_index(b).lt(self.end[0]), || Self { ragged: false, ..*self }.sweep(region, outer));
        }
        let (mut region, lanes) = (self.within_width(region), self.lanes);
        let outer = [outer, &[self.end[0], if lanes == 1 { b.i32(0) } else { lane_index(b) }]].concat();
        let length = |axis: usize| Some((self.end[axis].constant()? - self.start[axis].constant()?) as u32);
        let vectors = [length(0).map(|width| width.div_ceil(lanes)), length(1)];
        let weave = Weave::choose(&region, vectors, self);
        let (along, across) = (weave.axis, 1 - weave.axis);
        let mut steps = [lanes, 1];
        let single = steps[along];
        steps[along] *= weave.count;

        if lanes > 1 {
            speculate(&mut region, lanes);
        }
        let region = with_position(region, [across, along]);
        let guards = if vectors == [Some(1); 2] || lanes == 1 { Guards::default() } else { Guards::find(&region) };
        let mut assumed = guards.assumed(&region);
        if weave.count > 1 {
            gamble(&mut assumed);
        }
        let woven = weave.apply(assumed);
        let run = |position: [Val<'b>; 2]| {
            let (first, common) = (position[along], [&outer[..], &[position[across]]].concat());
            let each: Vec<Val<'b>> = (0..weave.count).map(|index| first + index * single).collect();
            let with = |own: &[Val<'b>]| [&common, own].concat();
            let passes = each.iter().fold(b.bool(true), |all, &own| all & guards.pass(b, &with(&[own])));
            let is_whole = vectors[along].is_some() || weave.count == 1;
            let fails = if passes.constant().is_some() { !passes } else { (!passes).any() };
            let fails = if is_whole { fails } else { fails | each[each.len() - 1].ge(self.end[along]) };
            let one_by_one = || {
                let end = (first + steps[along]).min(self.end[along]);
                count(first, end, single, |own| _ = call(b, &region, &with(&[own])));
                Vals::new()
            };
            let together = || call(b, &woven, &with(&each));
            if woven.main().result_types.is_empty() {
                b.if_else(fails, one_by_one, together);
            } else {
                let gave_up = b.if_else(fails, || [fails][..].into(), || together()[..1].into());
                b.if_then(gave_up[0], one_by_one);
            }
        };
        count(self.start[1], self.end[1], steps[1], |row| {
            count(self.start[0], self.end[0], steps[0], |x| run([x, row]))
        });
        steps
    }

    /// Adds the end of the row as a parameter, before the lane's index.
    fn within_width(&self, region: Module) -> Module {
        let (b, function) = (Builder::new(), region.main());
        let (outer, _) = function.params.split_at(function.params.len() - 3);
        let mut args: Vals<'_> = outer.iter().map(|&param| b.param(function.ty(param))).collect();
        let [end, lane, x, row] = [(); 4].map(|()| b.param(Type::I32));
        args.extend([lane, x, row]);
        b.if_then(if self.ragged { (x + lane).lt(end) } else { b.bool(true) }, || call(&b, &region, &args));
        let mut module = b.finish(&[]);
        tepui_opt::tidy(&mut module);
        module
    }
}

/// Puts the last two parameters in this order.
fn with_position(mut region: Module, order: [usize; 2]) -> Module {
    let position = region.main_mut().params.last_chunk_mut::<2>().expect("it ends with a position");
    *position = order.map(|axis| position[axis]);
    region
}

/// A work-item's arrays start with whatever the last one left.
fn call<'b>(b: &'b Builder, module: &Module, args: &[Val<'b>]) -> Vals<'b> {
    let first = b.module().variables.len();
    module.variables.values().for_each(|variable| _ = b.variable(variable.ty, variable.len));
    b.splice_function(module.main(), first, args, |_, _, _| None)
}

/// From `start`, which is below `end`.
fn count<'b>(start: Val<'b>, end: Val<'b>, step: u32, body: impl FnOnce(Val<'b>)) {
    if (end - start).constant().is_some_and(|length| length <= step.into()) {
        return body(start);
    }
    repeat(start, end, step as usize, &[], |index, _| {
        body(index);
        Vals::new()
    });
}
