//! A vertex shader's inputs and exports.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tepui_ir::{Input, Output, Shader};
use tepui_r600::ExportKind;

use super::select::Selector;
use super::{Capture, CompiledShader, Options, Parameter, lower, not_built, stream_out};
use crate::translator::Result;

const FIRST_POSITION: u16 = 60;
/// The channels of R0 in which a vertex's and an instance's numbers arrive.
pub(super) const VERTEX_ID: u8 = 0;
pub(super) const INSTANCE_ID: u8 = 3;

#[derive(Clone, Debug)]
pub struct VertexShader {
    /// What the fetch shader must load, in the order in which to do so.
    pub attributes: Vec<AttributePlace>,
    /// In the order of their exports. With none, one that is empty is exported.
    pub parameters: Vec<Parameter>,
    pub writes_point_size: bool,
    /// A bit for each one that is written.
    pub clip_distances: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttributePlace {
    pub location: u8,
    pub gpr: u8,
    /// The attribute's component that each channel gets.
    pub components: [Option<u8>; 4],
}

/// Attributes share registers where their channels allow. Unless the shader reads the numbers in R0, the widest
/// attribute replaces them, and so is fetched last.
fn place_attributes(inputs: &[Input]) -> Vec<AttributePlace> {
    let mut read = BTreeMap::<u8, Vec<u8>>::new();
    for input in inputs {
        if let &Input::Attribute { location, component } = input {
            read.entry(location).or_default().push(component);
        }
    }
    let mut read: Vec<_> = read.into_iter().collect();
    read.sort_by_key(|(_, components)| Reverse(components.len()));
    let reads_numbers = inputs.iter().any(|input| matches!(input, Input::VertexId | Input::InstanceId));
    let mut filled = vec![if reads_numbers { 4 } else { 0 }];
    let place = |(location, wanted): (u8, Vec<u8>)| {
        let gpr = filled.iter().position(|used| used + wanted.len() <= 4).unwrap_or(filled.len());
        filled.resize(filled.len().max(gpr + 1), 0);
        let first = filled[gpr];
        filled[gpr] = if gpr == 0 { 4 } else { first + wanted.len() };
        let components = std::array::from_fn(|chan| wanted.get(chan.checked_sub(first)?).copied());
        AttributePlace { location, gpr: gpr as u8, components }
    };
    let mut places: Vec<_> = read.into_iter().map(place).collect();
    places.sort_by_key(|place| place.gpr == 0);
    places
}

fn register_of(input: Input, attributes: &[AttributePlace]) -> Option<(u8, u8)> {
    match input {
        Input::VertexId => Some((0, VERTEX_ID)),
        Input::InstanceId => Some((0, INSTANCE_ID)),
        Input::Attribute { location, component } => {
            let place = attributes.iter().find(|place| place.location == location)?;
            Some((place.gpr, place.components.iter().position(|&each| each == Some(component))? as u8))
        }
        _ => None,
    }
}

pub(super) fn compile(
    mut shader: Shader,
    parameters: Vec<Parameter>,
    captures: &[Capture],
    options: Options,
) -> Result<CompiledShader<VertexShader>> {
    let bindings = lower::shader(&mut shader, options)?;
    let attributes = place_attributes(&shader.inputs);
    let mut selector = Selector::for_shader(&shader, bindings, options.chip);
    if !attributes.is_empty() {
        selector.b.call_fetch_shader();
    }
    let mut inputs = Vec::new();
    for &input in &shader.inputs {
        let unknown = || not_built(options.chip, &format!("a vertex shader that reads {input:?}"));
        let (gpr, chan) = register_of(input, &attributes).ok_or_else(unknown)?;
        inputs.push(selector.b.input(gpr, chan).into());
    }
    let outputs = selector.translate(&inputs)?.named(&shader.outputs);

    stream_out::write(&mut selector.b, &outputs, captures, options.chip)?;
    let vectors = [
        outputs.vector(|chan| Some(Output::PointSize).filter(|_| chan == 0)),
        outputs.vector(|chan| Some(Output::ClipDistance(chan))),
        outputs.vector(|chan| Some(Output::ClipDistance(4 + chan))),
    ];
    let position = outputs.vector(|chan| Some(Output::Position(chan)));
    selector.export(ExportKind::Position, FIRST_POSITION, position);
    for (base, vector) in (FIRST_POSITION + 1..).zip(vectors.into_iter().flatten()) {
        selector.export(ExportKind::Position, base, Some(vector));
    }
    for index in 0..parameters.len().max(1) {
        let varying = |chan: u8| parameters.get(index)?.slots.get(usize::from(chan)).copied().map(Output::Varying);
        selector.export(ExportKind::Param, index as u16, outputs.vector(varying));
    }

    let (binary, bindings) = selector.finish()?;
    let written = (0..8).filter(|&plane| shader.outputs.contains(&Output::ClipDistance(plane)));
    let interface = VertexShader {
        attributes,
        parameters,
        writes_point_size: shader.outputs.contains(&Output::PointSize),
        clip_distances: written.map(|plane| 1 << plane).sum(),
    };
    Ok(CompiledShader { binary, bindings, interface })
}
