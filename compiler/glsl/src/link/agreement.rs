//! Checks that stages declare alike what they share, whether or not they use it.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use tepui_ir::{Interpolation, Place};
use tepui_syntax::{Result, bail};

use super::Linked;
use super::blocks::block_name;
use crate::builtins::variables::Special;
use crate::tree::{Block, ExprKind, Stmt, Storage, Tree, Variable, VariableId};
use crate::types::Type;
use crate::types::matching::Matcher;
use crate::version::Feature;

/// For each uniform, the declaration that says most: one with an initialiser, or else the longest.
pub type Declarations<'a> = FxHashMap<&'a str, (&'a Tree, &'a Variable)>;

fn pairs<'s, 'a>(stages: &'s [Linked<'a>]) -> impl Iterator<Item = [&'s Linked<'a>; 2]> {
    (1..stages.len()).flat_map(move |later| (0..later).map(move |earlier| [&stages[earlier], &stages[later]]))
}

/// The types to compare. An array that its subscripts sized can be shorter than the other.
fn comparable([first, second]: [&Tree; 2], [a, b]: [(&Variable, Type); 2]) -> (Type, Type) {
    match (first.types.split_array(a.1), second.types.split_array(b.1)) {
        ((x, Some(m)), (y, Some(n))) if a.0.sized_by_use && m <= n || b.0.sized_by_use && n <= m => (x, y),
        _ => (a.1, b.1),
    }
}

pub fn check_uniforms<'a>(stages: &[Linked<'a>]) -> Result<Declarations<'a>> {
    for both @ [first, second] in pairs(stages) {
        let loose = first.language.has(Feature::LOOSE_UNIFORM_PRECISION);
        let by_name: FxHashMap<&str, _> = first.tree.stored_in(Storage::Uniform).map(|(_, a)| (&*a.name, a)).collect();
        let [mut by_type, mut by_precision] =
            [false, true].map(|exact| Matcher::new(both.map(|stage| &stage.tree.types), exact));
        for (_, b) in second.tree.stored_in(Storage::Uniform) {
            let Some(a) = by_name.get(&*b.name) else { continue };
            let (x, y) = comparable(both.map(|stage| stage.tree), [(a, a.ty), (b, b.ty)]);
            if !by_type.same(x, y) {
                let difference = by_type.describe(a.ty, b.ty, both.map(|stage| stage.name));
                bail!(None, "the uniform `{}` has two types: {difference}", a.name);
            }
            let must_agree = !loose || a.used && b.used;
            if must_agree && (a.precision != b.precision || !by_precision.same(x, y)) {
                bail!(None, "the uniform `{}` has a different precision in each shader", a.name);
            }
            if a.initialiser.zip(b.initialiser).is_some_and(|(a, b)| first.tree.constant(a) != second.tree.constant(b))
            {
                bail!(None, "the uniform `{}` has a different initialiser in each shader", a.name);
            }
        }
    }
    let mut declarations = Declarations::default();
    let rank = |(tree, uniform): (&Tree, &Variable)| (uniform.initialiser.is_some(), tree.types.scalars(uniform.ty));
    for &Linked { tree, .. } in stages {
        for (_, uniform) in tree.stored_in(Storage::Uniform) {
            match declarations.entry(&uniform.name) {
                Entry::Occupied(best) if rank(*best.get()) >= rank((tree, uniform)) => {}
                entry => _ = entry.insert_entry((tree, uniform)),
            }
        }
    }
    Ok(declarations)
}

pub fn check_blocks(stages: &[Linked]) -> Result<()> {
    for [first, second] in pairs(stages).map(|both| both.map(|stage| stage.tree)) {
        let by_name: FxHashMap<&str, _> =
            first.stored_in(Storage::Block).map(|(_, a)| (block_name(first, a), a)).collect();
        let mut matcher = Matcher::new([&first.types, &second.types], false);
        for (_, b) in second.stored_in(Storage::Block) {
            let name = block_name(second, b);
            let Some(a) = by_name.get(name) else { continue };
            if !matcher.same(a.ty, b.ty) || (a.packing, a.name.is_empty()) != (b.packing, b.name.is_empty()) {
                bail!(None, "the two shaders declare the block `{name}` differently");
            }
        }
    }

    // The members of a block with no instance name share the names of the default block.
    let mut owners = FxHashMap::<&str, &str>::default();
    for &Linked { tree, .. } in stages {
        let unnamed = tree.stored_in(Storage::Block).filter(|(_, block)| block.name.is_empty());
        let members = unnamed.flat_map(|(_, block)| {
            tree.types.fields(block.ty).iter().map(|field| (&*field.name, block_name(tree, block)))
        });
        for (name, owner) in members.chain(tree.stored_in(Storage::Uniform).map(|(_, uniform)| (&*uniform.name, ""))) {
            if owners.insert(name, owner).is_some_and(|other| other != owner) {
                bail!(None, "the uniform `{name}` is in a different block in each shader");
            }
        }
    }
    Ok(())
}

/// The blocks of outputs and of inputs must have the same members. Those are compared as varyings.
pub fn check_interface_blocks(producer: &Linked, consumer: &Linked) -> Result<()> {
    let outputs = producer.tree.blocks.values().filter(|block| block.storage == Storage::Output);
    let outputs: FxHashMap<&str, &Block> = outputs.map(|block| (&*block.name, block)).collect();
    for input in
        consumer.tree.blocks.values().filter(|block| block.storage == Storage::Input && !block.members.is_empty())
    {
        let Some(output) = outputs.get(&*input.name) else { continue };
        let [given, taken] =
            [(producer.tree, *output), (consumer.tree, input)].map(|(tree, block)| match block.implicit {
                true => vec!["gl_Position", "gl_PointSize", "gl_ClipDistance"],
                false => block.members.iter().map(|&id| &*tree.variables[id].name).collect(),
            });
        let is_alike = match (output.implicit, input.implicit) {
            (true, _) => given.iter().all(|name| taken.contains(name)),
            (_, true) => taken.iter().all(|name| given.contains(name)),
            _ => given == taken && output.length == input.length.filter(|_| consumer.tree.geometry.input.is_none()),
        };
        if !is_alike {
            bail!(
                None,
                "the {} shader and the {} shader declare the block `{}` differently",
                producer.name,
                consumer.name,
                input.name
            );
        }
    }
    Ok(())
}

/// What two stages must agree on: how a varying is interpolated, and whether that is for each sample.
fn mode(interpolation: Interpolation) -> Interpolation {
    match interpolation {
        Interpolation::Perspective(Place::Centroid) => Interpolation::SMOOTH,
        Interpolation::Linear(Place::Centroid) => Interpolation::Linear(Place::Center),
        other => other,
    }
}

/// Whether an input is sure to be read. The specification leaves that to each optimiser, and shaders rely on it,
/// so this looks only for one that `main` copies straight to an output.
pub fn is_surely_read(tree: &Tree, input: VariableId) -> bool {
    let main = tree.reachable.last().and_then(|&main| tree.functions[main].body.as_deref());
    let Some(&[Stmt::Evaluate(last)]) = main.and_then(<[_]>::last_chunk) else { return false };
    let ExprKind::Assign { target, value, .. } = tree.exprs[last].kind else { return false };
    tree.root(value) == Some(input) && tree.root(target).is_some_and(|id| tree.variables[id].storage == Storage::Output)
}

/// `ty` is the input's, for one corner.
pub fn check_varying(
    both @ [producer, consumer]: [&Linked; 2],
    matcher: &mut Matcher,
    output: &Variable,
    input: &Variable,
    ty: Type,
) -> Result<()> {
    let name = &input.name;
    if output.stream != 0 && input.active {
        bail!(None, "the varying `{name}` is in a stream that is not drawn");
    }
    let is_color = input.special.is_some_and(Special::is_color);
    if mode(output.interpolation) != mode(input.interpolation) && (input.special.is_none() || is_color)
        || is_color && output.qualified != input.qualified
    {
        let is_flat = [output, input].iter().any(|each| each.interpolation == Interpolation::Flat);
        let what = if is_flat { "`flat` in one shader only" } else { "interpolated differently in each shader" };
        bail!(None, "the varying `{name}` is {what}");
    }
    if input.special.is_some() {
        return Ok(());
    }
    let (given, taken) = match input.block {
        Some(_) => (output.ty, ty),
        None => comparable([producer.tree, consumer.tree], [(output, output.ty), (input, ty)]),
    };
    if !matcher.same(given, taken) {
        bail!(
            None,
            "the varying `{name}` has two types: {}",
            matcher.describe(output.ty, ty, both.map(|stage| stage.name))
        );
    }
    let implied = input.invariant && producer.language.all_invariant;
    if consumer.language.has(Feature::INVARIANT_INPUTS) && output.invariant != input.invariant && !implied {
        bail!(None, "the varying `{name}` is `invariant` in one shader only");
    }
    Ok(())
}

pub fn check_built_in_invariance(input: &Variable, producer: &Linked) -> Result<()> {
    let (source, source_name) = match input.special {
        Some(Special::FragCoord) => (Special::Position, "gl_Position"),
        Some(Special::PointCoord) => (Special::PointSize, "gl_PointSize"),
        _ => return Ok(()),
    };
    let source_is_invariant = producer.tree.output(source).is_some_and(|(_, source)| source.invariant);
    if input.invariant
        && !source_is_invariant
        && !producer.language.all_invariant
        && producer.language.has(Feature::PRECISIONS)
    {
        bail!(None, "`{}` can be invariant only if `{source_name}` is", input.name);
    }
    Ok(())
}
