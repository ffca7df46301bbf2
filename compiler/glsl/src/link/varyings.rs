//! Connects the vertex shader's outputs to the fragment shader's inputs.
//!
//! Varyings are numbered scalar by scalar, which packs them at least as well as the specification asks.

use rustc_hash::FxHashMap;
use tepui_ir::{Input, Interpolation, Output};
use tepui_syntax::{Result, bail};

use super::matching::Matcher;
use super::{Linked, check_limit};
use crate::builtins::variables::Special;
use crate::tree::{Storage, Variable, VariableId};
use crate::version::Feature;
use crate::{Limits, Unit};

/// The scalars of the vertex shader's outputs that something reads.
#[derive(Default)]
pub struct Varyings(FxHashMap<(VariableId, u32), u16>);

impl Varyings {
    /// Makes a scalar an output, if it is not yet one, and returns its number.
    pub fn slot(&mut self, vertex: &mut Linked, id: VariableId, scalar: u32) -> u16 {
        let next = self.0.len() as u16;
        *self.0.entry((id, scalar)).or_insert_with(|| {
            vertex.interface.outputs.push((Output::Varying(next), Some((id, scalar))));
            next
        })
    }

    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }
}

pub fn link(vertex: &mut Linked, fragment: &mut Linked, limits: &Limits) -> Result<Varyings> {
    let (producer, consumer) = (vertex.unit, fragment.unit);
    built_in_outputs(vertex);
    let outputs: FxHashMap<&str, _> =
        producer.tree.stored_in(Storage::Output).map(|(id, output)| (&*output.name, (id, output))).collect();
    let mut matcher = Matcher::new([&producer.tree.types, &consumer.tree.types], false);
    let mut varyings = Varyings::default();
    for (id, input) in consumer.tree.stored_in(Storage::Input) {
        if let Some(special) = input.special {
            check_built_in_invariance(input, producer)?;
            fragment.interface.inputs.extend(input.active.then(|| (id, built_in_inputs(special))));
            continue;
        }
        let Some(&(output_id, output)) = outputs.get(&*input.name) else {
            if input.used {
                bail!(None, "the fragment shader reads `{}`, which the vertex shader does not declare", input.name);
            }
            continue;
        };
        if !matcher.same(output.ty, input.ty) {
            bail!(None, "the varying `{}` has two types: {}", input.name, matcher.describe(output.ty, input.ty));
        }
        if (output.interpolation == Interpolation::Flat) != (input.interpolation == Interpolation::Flat) {
            bail!(None, "the varying `{}` is `flat` in one shader only", input.name);
        }
        let implied = input.invariant && producer.language.all_invariant;
        if consumer.language.version.has(Feature::INVARIANT_INPUTS) && output.invariant != input.invariant && !implied {
            bail!(None, "the varying `{}` is `invariant` in one shader only", input.name);
        }
        if input.active {
            let scalars = consumer.tree.types.scalars(input.ty);
            check_count(varyings.count(), scalars, limits)?;
            let slots = (0..scalars).map(|scalar| varyings.slot(vertex, output_id, scalar));
            let inputs = slots.map(|slot| Input::Varying { slot, interpolation: input.interpolation }).collect();
            fragment.interface.inputs.push((id, inputs));
        }
    }
    Ok(varyings)
}

/// For a vertex shader with no partner.
pub fn keep_outputs(vertex: &mut Linked, limits: &Limits) -> Result<()> {
    built_in_outputs(vertex);
    let (tree, mut varyings) = (&vertex.unit.tree, Varyings::default());
    for (id, output) in tree.stored_in(Storage::Output).filter(|(_, output)| output.active && output.special.is_none())
    {
        let scalars = tree.types.scalars(output.ty);
        check_count(varyings.count(), scalars, limits)?;
        for scalar in 0..scalars {
            varyings.slot(vertex, id, scalar);
        }
    }
    Ok(())
}

/// For a fragment shader with no partner.
pub fn assume_inputs(fragment: &mut Linked, limits: &Limits) -> Result<()> {
    let (tree, mut count) = (&fragment.unit.tree, 0);
    for (id, input) in tree.stored_in(Storage::Input).filter(|(_, input)| input.active) {
        let inputs = match input.special {
            Some(special) => built_in_inputs(special),
            None => {
                let (first, scalars) = (count, tree.types.scalars(input.ty));
                check_count(first.into(), scalars, limits)?;
                count += scalars as u16;
                (first..count).map(|slot| Input::Varying { slot, interpolation: input.interpolation }).collect()
            }
        };
        fragment.interface.inputs.push((id, inputs));
    }
    Ok(())
}

fn check_count(earlier: u64, more: u32, limits: &Limits) -> Result<()> {
    let most = 4 * limits.max_varying_vectors.min(limits.max_fragment_input_vectors);
    check_limit(earlier + u64::from(more), most, "components of varyings")
}

fn built_in_outputs(vertex: &mut Linked) {
    let tree = &vertex.unit.tree;
    let position = tree.special(Special::Position).map(|(id, _)| id);
    vertex.interface.outputs.extend((0..4).map(|at| (Output::Position(at), position.map(|id| (id, at.into())))));
    if let Some((id, _)) = tree.special(Special::PointSize).filter(|(_, size)| size.active) {
        vertex.interface.outputs.push((Output::PointSize, Some((id, 0))));
    }
    if let Some((id, distances)) = tree.special(Special::ClipDistance).filter(|(_, distances)| distances.active) {
        let planes = (0..tree.types.scalars(distances.ty)).filter(|&plane| distances.writes_element(plane));
        vertex.interface.outputs.extend(planes.map(|plane| (Output::ClipDistance(plane as u8), Some((id, plane)))));
    }
}

fn built_in_inputs(special: Special) -> Vec<Input> {
    match special {
        Special::FragCoord => (0..4).map(Input::FragCoord).collect(),
        Special::PointCoord => (0..2).map(Input::PointCoord).collect(),
        _ => vec![Input::FrontFacing],
    }
}

fn check_built_in_invariance(input: &Variable, producer: &Unit) -> Result<()> {
    let (source, source_name) = match input.special {
        Some(Special::FragCoord) => (Special::Position, "gl_Position"),
        Some(Special::PointCoord) => (Special::PointSize, "gl_PointSize"),
        _ => return Ok(()),
    };
    let source_is_invariant = producer.tree.special(source).is_some_and(|(_, source)| source.invariant);
    if input.invariant && !source_is_invariant && !producer.language.all_invariant {
        bail!(None, "`{}` can be invariant only if `{source_name}` is", input.name);
    }
    Ok(())
}
