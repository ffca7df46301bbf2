//! Passes over the IR, and the orders in which drivers run them.
//!
//! Every pass after [`inline`] works on a module of one function that returns only at its end.

#![forbid(unsafe_code)]

mod bounds;
mod compute;
mod cost;
mod dead_code;
mod edit;
mod flatten;
mod hoist;
mod if_convert;
mod inline;
mod interleave;
mod line_coverage;
mod loop_exits;
mod lower_types;
mod offsets;
mod one_trip;
mod packing;
mod records;
mod returns;
mod rules;
mod simplify;
mod sink;
mod slots;
mod ssa;
mod steps;
mod uniformity;
mod unroll;
mod varyings;

pub use bounds::check_bounds;

pub use compute::{
    Facts, Interval, Prover, alignments, atomic_update, moved, optimize_kernel, secure_kernel, specialize_kernel,
    spins, spread_trips, write_constant,
};
pub use cost::{cost, op_cost};
pub use edit::{edit_body, operands, push, replace_input, rewrite, used_values};
pub use flatten::{converge_at_barriers, converge_loops, has_barrier};
pub use inline::{LimitError, check_inlining, inline};
pub use interleave::interleave;
pub use line_coverage::{CLIP_POSITION_SLOTS, LineSetting, lower_line_coverage};
pub use loop_exits::{end_discarded_loops, end_idle_loops, lower_discard, poll_in_loops};
pub use lower_types::{lower_all_types, lower_narrow_types, lower_types, types_are_lowered};
pub use offsets::share_offsets;
pub use packing::join_parts;
pub use records::keep_records_whole;
pub use rules::{RULES, Rule, Term};
pub use slots::{TEXTURE_SLOTS, for_each_slot};
pub use steps::Steps;
pub use uniformity::{Class, Uniformity};
pub use varyings::{link_stages, link_to_geometry};

use rules::Phase;
use tepui_ir::{Module, Shader, Stage};
use unroll::Unrolling;

/// Runs a pass. Debug builds then check the IR.
fn run<R>(module: &mut Module, name: &str, pass: impl FnOnce(&mut Module) -> R) -> R {
    let result = pass(module);
    if cfg!(debug_assertions)
        && let Err(error) = tepui_ir::validate(module)
    {
        panic!("after {name}: {error}\n{module}");
    }
    result
}

fn clean(module: &mut Module, phase: Phase, unroll: Option<Unrolling<'_>>) -> bool {
    let unrolled = run(module, "simplify", |module| simplify::simplify(module.main_mut(), phase, unroll));
    run(module, "dead code", dead_code::remove_dead_code);
    unrolled
}

fn restructure(module: &mut Module, phase: Phase) {
    restructure_with(module, phase, Unrolling::SHADERS, |_| false);
}

/// Turns variables into values and control flow into straight lines, while that or `also` opens up more.
fn restructure_with(module: &mut Module, phase: Phase, unrolling: Unrolling<'_>, also: impl Fn(&mut Module) -> bool) {
    const ROUNDS: usize = 12;
    for _ in 0..ROUNDS {
        let mut progress = run(module, "ssa", |module| ssa::promote(module, 0));
        progress |= run(module, "one-trip loops", |module| one_trip::dissolve(module.main_mut()));
        progress |= clean(module, phase, Some(unrolling));
        progress |= also(module);
        progress |=
            run(module, "if-conversion", |module| if_convert::convert(module.main_mut(), if_convert::MISPREDICTION));
        if !progress {
            break;
        }
    }
    if run(module, "small arrays", |module| ssa::promote(module, ssa::SMALL_ARRAY)) {
        clean(module, phase, None);
    }
}

fn rewrite_expressions(module: &mut Module, phase: Phase) {
    run(module, "ssa", |module| ssa::promote(module, 0));
    run(module, "one-trip loops", |module| one_trip::dissolve(module.main_mut()));
    clean(module, phase, None);
}

/// The start of [`optimize_shader`], for a target with inexact rewrites of its own. Each expression is then as
/// the source has it, whatever else the shader holds, so a rewrite that looks only at it keeps position invariant.
pub fn expose_expressions(module: &mut Module) -> Result<(), LimitError> {
    run(module, "inlining", inline)?;
    rewrite_expressions(module, Phase::Relaxed);
    Ok(())
}

/// All that can be done to a shader before it meets any state. Only here do results change, and
/// only as each instruction's precision allows.
pub fn optimize_shader(shader: &mut Shader) -> Result<(), LimitError> {
    let module = &mut shader.module;
    run(module, "inlining", inline)?;
    if shader.stage == Stage::Fragment {
        restructure(module, Phase::Relaxed);
        clean(module, Phase::Contract, None);
    } else {
        // What is unrolled or converted depends on the size of the whole shader, and position must not.
        rewrite_expressions(module, Phase::Relaxed);
        rewrite_expressions(module, Phase::Contract);
        restructure(module, Phase::Exact);
    }
    inline::check_variables(module)
}

/// Every pass that keeps results the same to the bit.
pub fn optimize(module: &mut Module) {
    restructure(module, Phase::Exact);
    finish(module);
}

/// The few passes that pay for a function put together from optimised parts. They keep results the
/// same to the bit.
pub fn tidy(module: &mut Module) {
    run(module, "ssa", |module| ssa::promote(module, 0));
    clean(module, Phase::Exact, None);
}

/// Turns into selects each `if` whose branches are harmless, and together have at most this [`cost`].
pub fn convert_branches(module: &mut Module, max_cost: usize) {
    run(module, "if-conversion", |module| if_convert::convert(module.main_mut(), max_cost));
}

/// As [`tidy`], and leaves the instructions in the order in which to emit them.
pub fn finish(module: &mut Module) {
    run(module, "ssa", |module| ssa::promote(module, 0));
    clean(module, Phase::Final, None);
    run(module, "hoisting", |module| hoist::hoist(module.main_mut()));
    run(module, "sinking", |module| sink::sink(module.main_mut()));
}
