//! Every join is a set of registers that its exits assign.

use smallvec::SmallVec;
use tepui_ir::Value;
use tepui_x86::{Reg, View};

use super::SimdTranslator;
use super::leaf::{Leaf, Mask};
use super::plan::{Forms, SCALAR};

/// Where one of a join's values is.
#[derive(Clone, Copy)]
struct Home {
    reg: Reg,
    /// Of a double that is not uniform.
    upper: Option<Reg>,
}

#[derive(Clone, Default)]
pub(super) struct Join {
    /// None for a value that nothing uses.
    homes: SmallVec<[Option<Home>; 4]>,
    /// See [`crate::divergence`].
    pub mixed: bool,
    /// Some exit has already added its lanes to the zeros that a mixed join starts as.
    pub reached: bool,
    /// The lanes that are yet to arrive hold other values than zeros.
    pub prefilled: bool,
    /// The lanes that arrive, where they may not be all that set out.
    pub lanes: Option<Reg>,
}

impl Join {
    pub fn registers(&self) -> impl Iterator<Item = Reg> + '_ {
        self.homes.iter().flatten().flat_map(|home| [Some(home.reg), home.upper]).chain([self.lanes]).flatten()
    }
}

fn is_general(reg: Reg) -> bool {
    matches!(reg.view, View::R32 | View::R64)
}

impl<L: Leaf> SimdTranslator<'_, L> {
    pub(super) fn new_join(&mut self, values: &[Value], form: impl Fn(Value) -> Forms, mixed: bool) -> Join {
        let mut home = |value| {
            let view = match form(value) {
                0 => return None,
                SCALAR => self.view(value),
                _ if self.is_bool(value) => L::MASK,
                _ => L::VECTOR,
            };
            let has_upper = self.is_double(value) && !self.plan.uniformity.is_uniform(value);
            Some(Home { reg: self.asm.register(view), upper: has_upper.then(|| self.asm.register(view)) })
        };
        Join { homes: values.iter().map(|&value| home(value)).collect(), mixed, ..Join::default() }
    }

    pub(super) fn clear(&mut self, join: &Join) {
        for reg in join.registers() {
            let zero = if reg.view == L::VECTOR { self.asm.splat(0) } else { self.asm.constant(reg.view, 0) };
            self.asm.copy(reg, zero);
        }
    }

    pub(super) fn define_join(&mut self, values: &[Value], join: &Join) {
        for (&value, &home) in values.iter().zip(&join.homes) {
            match home {
                Some(Home { reg, upper: Some(upper) }) => self.define_doubles(value, [reg, upper]),
                Some(Home { reg, .. }) if is_general(reg) => self.define_scalar(value, reg),
                Some(Home { reg, .. }) => self.define_vector(value, reg),
                None => {}
            }
        }
    }

    /// What `home` becomes when the active lanes bring `arg`.
    fn arriving(&mut self, join: &Join, home: Home, arg: Value) -> Home {
        let needs_zeros = |active: &Reg| join.reached || self.loaded_under.get(&arg) != Some(active);
        let (Home { reg, upper }, active) = (home, self.flow.active.filter(|_| join.mixed).filter(needs_zeros));
        let reg = if is_general(reg) {
            self.scalar(arg)
        } else if self.is_double(arg) {
            let old = if join.reached { [reg, upper.unwrap_or(reg)] } else { [self.asm.splat(0); 2] };
            let value = self.doubles(arg);
            let [lower, higher] = active.map_or(value, |active| self.select_doubles(active.into(), value, old));
            return Home { reg: lower, upper: Some(higher) };
        } else if self.is_bool(arg) {
            let mut truth = self.mask(arg);
            if join.mixed {
                truth = self.among_active(truth);
                let others = match active.filter(|_| join.prefilled) {
                    Some(active) => self.both(!Mask::from(active), reg.into()),
                    None => reg.into(),
                };
                truth = if join.reached { self.either(truth, others) } else { truth };
            }
            self.upright(truth)
        } else {
            let value = self.vector(arg);
            match active {
                Some(active) if join.reached => L::select(&mut self.asm, active, value, reg),
                Some(active) => L::keep(&mut self.asm, active.into(), value),
                None => value,
            }
        };
        Home { reg, upper }
    }

    /// Assigns all of a join's registers at once, since a loop's arguments may be its parameters.
    /// `gathers` says that other lanes may have arrived before these.
    pub(super) fn arrive(&mut self, join: &Join, args: &[Value], gathers: bool) {
        let mut copies: SmallVec<[(Reg, Reg); 8]> = SmallVec::new();
        for (home, &arg) in join.homes.iter().zip(args).filter_map(|(home, arg)| Some(((*home)?, arg))) {
            let new = self.arriving(join, home, arg);
            copies.push((home.reg, new.reg));
            copies.extend(home.upper.zip(new.upper));
        }
        if let Some(lanes) = join.lanes {
            let active = self.mask_or_all(self.flow.active);
            copies.push((lanes, if gathers { self.either(active.into(), lanes.into()).reg } else { active }));
        }
        copies.retain(|(to, from)| *to != *from);
        copies.iter_mut().for_each(|(_, from)| *from = self.copy_of(*from));
        copies.into_iter().for_each(|(to, from)| self.asm.copy(to, from));
    }
}
