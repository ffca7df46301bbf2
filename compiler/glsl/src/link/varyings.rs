//! Connects each stage's outputs to the next one's inputs.
//!
//! Varyings are numbered scalar by scalar, which packs them at least as well as the specification asks.

use rustc_hash::FxHashMap;
use tepui_ir::{Input, Interpolation, Output};
use tepui_syntax::{Result, bail};

use super::{Linked, agreement, check_limit};
use crate::builtins::variables::Special;
use crate::conventional::slot;
use crate::tree::{Storage, Tree, Variable, VariableId};
use crate::types::matching::Matcher;
use crate::version::Feature;
use crate::{Limits, Stage};

/// The slots of those scalars of a stage's outputs that something reads.
pub struct Varyings {
    slots: FxHashMap<(VariableId, u32), u16>,
    next: u16,
}

impl Varyings {
    pub fn from_slot(next: u16) -> Self {
        Self { slots: FxHashMap::default(), next }
    }

    pub fn count(&self) -> u64 {
        self.slots.len() as u64
    }
}

impl Linked<'_> {
    /// Makes a scalar a varying, if it is not yet one, and returns its number.
    pub(super) fn slot(&mut self, id: VariableId, scalar: u32) -> u16 {
        let Varyings { slots, next } = &mut self.varyings;
        *slots.entry((id, scalar)).or_insert_with(|| {
            let slot = match self.tree.variables[id].special {
                Some(Special::Varying(first)) => first + scalar as u16,
                _ => std::mem::replace(next, *next + 1),
            };
            self.interface.outputs.push((Output::Varying(slot), Some((id, scalar))));
            slot
        })
    }

    /// Where the next stage finds a scalar of an output, if anywhere.
    fn source(&mut self, id: VariableId, scalar: u32, consumer: Stage) -> Option<Output> {
        let variable = &self.tree.variables[id];
        let output = match variable.special {
            _ if scalar >= self.tree.types.scalars(variable.ty) => return None,
            Some(Special::Position) => Output::Position(scalar as u8),
            Some(Special::PointSize) => Output::PointSize,
            Some(Special::ClipDistance) if consumer == Stage::Geometry => Output::ClipDistance(scalar as u8),
            _ => return Some(Output::Varying(self.slot(id, scalar))),
        };
        self.interface.outputs.iter().any(|&(known, _)| known == output).then_some(output)
    }
}

/// Those that are not varyings.
pub fn add_built_in_outputs(stage: &mut Linked) -> Result<()> {
    let (tree, outputs) = (stage.tree, &mut stage.interface.outputs);
    let written = |special| tree.output(special).filter(|(_, output)| output.active && output.is_written());
    let position = tree.output(Special::Position).map(|(id, _)| id);
    outputs.extend((0..4).map(|at| (Output::Position(at), position.map(|id| (id, at.into())))));
    for (special, output) in [(Special::PointSize, Output::PointSize), (Special::Layer, Output::Layer)] {
        outputs.extend(written(special).map(|(id, _)| (output, Some((id, 0)))));
    }
    if let Some((id, distances)) = written(Special::ClipDistance) {
        let planes = (0..tree.types.scalars(distances.ty)).filter(|&plane| distances.writes_element(plane));
        outputs.extend(planes.map(|plane| (Output::ClipDistance(plane as u8), Some((id, plane)))));
        if written(Special::Varying(slot::CLIP_VERTEX)).is_some() {
            bail!(None, "the {} shader cannot write both `gl_ClipVertex` and `gl_ClipDistance`", stage.name);
        }
    }
    Ok(())
}

/// The API may want them even if the fragment shader does not.
pub fn keep_conventional_outputs(stage: &mut Linked) {
    let tree = stage.tree;
    for (id, output) in tree.stored_in(Storage::Output) {
        if output.active && matches!(output.special, Some(Special::Varying(_))) {
            for scalar in (0..tree.types.scalars(output.ty)).filter(|scalar| output.writes_element(scalar / 4)) {
                stage.slot(id, scalar);
            }
        }
    }
}

pub fn qualified_colors(fragment: &Tree) -> [bool; 2] {
    let is_qualified = |first, input: &Variable| input.special == Some(Special::Varying(first)) && input.qualified;
    slot::FRONT_COLORS.map(|first| fragment.stored_in(Storage::Input).any(|(_, input)| is_qualified(first, input)))
}

/// What the scalars of an input receive if no earlier stage has a say in it.
fn own_inputs(tree: &Tree, input: &Variable, is_after_geometry: bool) -> Option<Vec<Option<Input>>> {
    let varying = |slot| Input::Varying { slot, interpolation: input.interpolation };
    let scalars = 0..tree.types.scalars(input.ty);
    Some(match input.special? {
        Special::FragCoord => (0..4).map(Input::FragCoord).map(Some).collect(),
        Special::PointCoord => (0..2).map(Input::PointCoord).map(Some).collect(),
        Special::FrontFacing => vec![Some(Input::FrontFacing)],
        Special::SampleMask => vec![Some(Input::SampleMask)],
        Special::InvocationId => vec![Some(Input::InvocationId)],
        Special::PrimitiveId if !is_after_geometry => vec![Some(Input::PrimitiveId)],
        Special::Varying(first) if input.block.is_none() => {
            scalars.map(|scalar| input.names_element(scalar / 4).then(|| varying(first + scalar as u16))).collect()
        }
        _ => return None,
    })
}

/// Gives a geometry or fragment shader its inputs.
pub fn connect(mut producer: Option<&mut Linked>, consumer: &mut Linked, limits: &Limits) -> Result<()> {
    let (tree, stage) = (consumer.tree, consumer.language.stage);
    let is_after_geometry = producer.as_ref().is_some_and(|producer| producer.language.stage == Stage::Geometry);
    let matches = producer.as_ref().map(|producer| match_inputs(producer, consumer)).transpose()?.unwrap_or_default();
    let most = 4 * match stage {
        Stage::Geometry => limits.max_geometry_input_vectors,
        _ => limits.max_varying_vectors.min(limits.max_fragment_input_vectors),
    };
    let mut count = 0;
    for (id, input) in tree.stored_in(Storage::Input).filter(|(_, input)| input.active) {
        if let Some(inputs) = own_inputs(tree, input, is_after_geometry) {
            consumer.interface.inputs.push((id, inputs));
            continue;
        }
        let corners = if stage == Stage::Geometry { tree.types.split_array(input.ty).1.unwrap_or(1) } else { 1 };
        let scalars = tree.types.scalars(input.ty) / corners;
        count += if input.special.is_none() { u64::from(scalars) } else { 0 };
        check_limit(count, most, "components of varyings")?;
        let sources: Vec<_> =
            (0..scalars).map(|scalar| producer.as_mut()?.source(*matches.get(&id)?, scalar, stage)).collect();
        let interpolation =
            if input.special == Some(Special::PrimitiveId) { Interpolation::Flat } else { input.interpolation };
        let receive = |corner: u32, output| match (stage, output) {
            (Stage::Fragment, Output::Varying(slot)) => Input::Varying { slot, interpolation },
            _ => Input::Corner { corner: corner as u8, output },
        };
        let inputs = (0..corners)
            .flat_map(|corner| sources.iter().map(move |source| source.map(|output| receive(corner, output))));
        consumer.interface.inputs.push((id, inputs.collect()));
    }
    add_resampled_inputs(consumer);
    Ok(())
}

/// The output that each input is declared to receive.
fn match_inputs(producer: &Linked, consumer: &Linked) -> Result<FxHashMap<VariableId, VariableId>> {
    agreement::check_interface_blocks(producer, consumer)?;
    let (given, taken) = (producer.tree, consumer.tree);
    let outputs: FxHashMap<_, _> = given
        .stored_in(Storage::Output)
        .map(|(id, output)| ((given.block_name(output), &*output.name), (id, output)))
        .collect();
    let (mut matcher, mut matches) = (Matcher::new([&given.types, &taken.types], false), FxHashMap::default());
    for (id, input) in taken.stored_in(Storage::Input) {
        agreement::check_built_in_invariance(input, producer)?;
        let is_geometry = consumer.language.stage == Stage::Geometry;
        let ty = if is_geometry { taken.types.split_array(input.ty).0 } else { input.ty };
        let found = match input.special {
            Some(special) => given.output(special),
            None => outputs.get(&(taken.block_name(input), &*input.name)).copied(),
        };
        let back = slot::FRONT_COLORS
            .iter()
            .zip(slot::BACK_COLORS)
            .find(|&(&front, _)| input.special == Some(Special::Varying(front)));
        let back = back.filter(|_| !is_geometry).and_then(|(_, back)| given.output(Special::Varying(back)));
        for (_, output) in found.into_iter().chain(back) {
            if input.special.is_none() || input.used && output.is_written() && !is_geometry {
                agreement::check_varying([producer, consumer], &mut matcher, output, input, ty)?;
            }
        }
        match found {
            Some((_, output))
                if !output.used
                    && input.special.is_none()
                    && !consumer.language.has(Feature::UNWRITTEN_VARYINGS)
                    && agreement::is_surely_read(taken, id) =>
            {
                bail!(None, "the fragment shader reads `{}`, which the vertex shader never writes", input.name);
            }
            Some((output, _)) => _ = matches.insert(id, output),
            None if input.used && input.special.is_none() => {
                bail!(
                    None,
                    "the {} shader reads `{}`, which the {} shader does not declare",
                    consumer.name,
                    input.name,
                    producer.name
                );
            }
            None => {}
        }
    }
    Ok(matches)
}

fn add_resampled_inputs(fragment: &mut Linked) {
    for (id, copy) in fragment.tree.variables.iter().filter(|(_, copy)| copy.active) {
        let Storage::Resampled(original) = copy.storage else { continue };
        let (_, inputs) =
            fragment.interface.inputs.iter().find(|(id, _)| *id == original).expect("both are named together");
        let moved = inputs.iter().map(|input| match *input {
            Some(Input::Varying { slot, .. }) => Some(Input::Varying { slot, interpolation: copy.interpolation }),
            _ => None,
        });
        fragment.interface.inputs.push((id, moved.collect()));
    }
}

/// For a vertex shader with no partner.
pub fn keep_outputs(vertex: &mut Linked, limits: &Limits) -> Result<()> {
    add_built_in_outputs(vertex)?;
    keep_conventional_outputs(vertex);
    let tree = vertex.tree;
    for (id, output) in tree.stored_in(Storage::Output).filter(|(_, output)| output.active && output.special.is_none())
    {
        let scalars = tree.types.scalars(output.ty);
        check_limit(
            vertex.varyings.count() + u64::from(scalars),
            4 * limits.max_varying_vectors,
            "components of varyings",
        )?;
        (0..scalars).for_each(|scalar| _ = vertex.slot(id, scalar));
    }
    Ok(())
}

/// For a fragment shader with no partner.
pub fn assume_inputs(fragment: &mut Linked, limits: &Limits) -> Result<()> {
    connect(None, fragment, limits)?;
    let variables = &fragment.tree.variables;
    fragment.interface.inputs.retain(|&(id, _)| variables[id].storage == Storage::Input);
    for (id, inputs) in fragment.interface.inputs.iter_mut().filter(|(id, _)| variables[*id].special.is_none()) {
        for (input, slot) in inputs.iter_mut().zip(fragment.varyings.next..) {
            *input = Some(Input::Varying { slot, interpolation: variables[*id].interpolation });
        }
        fragment.varyings.next += inputs.len() as u16;
    }
    add_resampled_inputs(fragment);
    Ok(())
}
