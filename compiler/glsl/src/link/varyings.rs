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
    let position = producer.tree.special(Special::Position).map(|(id, _)| id);
    vertex.interface.outputs.extend((0..4).map(|at| (Output::Position(at), position.map(|id| (id, at.into())))));
    if let Some((id, _)) = producer.tree.special(Special::PointSize).filter(|(_, size)| size.active) {
        vertex.interface.outputs.push((Output::PointSize, Some((id, 0))));
    }

    let outputs: FxHashMap<&str, _> =
        producer.tree.stored_in(Storage::Output).map(|(id, output)| (&*output.name, (id, output))).collect();
    let mut matcher = Matcher::new([&producer.tree.types, &consumer.tree.types], false);
    let mut varyings = Varyings::default();
    for (id, input) in consumer.tree.stored_in(Storage::Input) {
        if let Some(special) = input.special {
            let inputs = built_in(special, input, producer)?;
            fragment.interface.inputs.extend(input.active.then_some((id, inputs)));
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
            let most = 4 * limits.max_varying_vectors.min(limits.max_fragment_input_vectors);
            check_limit(varyings.count() + u64::from(scalars), most, "components of varyings")?;
            let slots = (0..scalars).map(|scalar| varyings.slot(vertex, output_id, scalar));
            let inputs = slots.map(|slot| Input::Varying { slot, interpolation: input.interpolation }).collect();
            fragment.interface.inputs.push((id, inputs));
        }
    }
    Ok(varyings)
}

fn built_in(special: Special, input: &Variable, producer: &Unit) -> Result<Vec<Input>> {
    let (inputs, source, source_name) = match special {
        Special::FragCoord => ((0..4).map(Input::FragCoord).collect(), Special::Position, "gl_Position"),
        Special::PointCoord => ((0..2).map(Input::PointCoord).collect(), Special::PointSize, "gl_PointSize"),
        _ => return Ok(vec![Input::FrontFacing]),
    };
    let source_is_invariant = producer.tree.special(source).is_some_and(|(_, source)| source.invariant);
    if input.invariant && !source_is_invariant && !producer.language.all_invariant {
        bail!(None, "`{}` can be invariant only if `{source_name}` is", input.name);
    }
    Ok(inputs)
}
