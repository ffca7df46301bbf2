//! A vertex shader and its inputs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tepui_ir::{Capture, Input, Shader};

use super::select::{Results, Selector};
use super::varyings::has_primitive_id;
use super::{CompiledShader, Options, Parameter, lower, not_built};
use crate::translator::Result;

/// The channels of R0 in which a vertex's and an instance's numbers arrive.
pub(super) const VERTEX_ID: u8 = 0;
pub(super) const INSTANCE_ID: u8 = 3;

#[derive(Clone, Debug, Default)]
pub struct VertexShader {
    /// What the fetch shader must load, in the order in which to do so.
    pub attributes: Vec<AttributePlace>,
    /// In the order of their exports. With none, one that is empty is exported.
    pub parameters: Vec<Parameter>,
    pub writes_point_size: bool,
    pub writes_edge_flag: bool,
    pub writes_layer: bool,
    /// A bit for each one that is written.
    pub clip_distances: u8,
    /// Four bits for each stream, one for each buffer that it writes: `VGT_STRMOUT_BUFFER_CONFIG`.
    pub stream_buffers: u16,
    /// Whether it passes the primitive's number on, which needs `VGT_PRIMITIVEID_EN` and scenario A of `VGT_GS_MODE`.
    pub reads_primitive_id: bool,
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
fn place_attributes(inputs: &[Input], passes_primitive_id: bool) -> Vec<AttributePlace> {
    let mut read = BTreeMap::<u8, Vec<u8>>::new();
    for input in inputs {
        if let &Input::Attribute { location, component } = input {
            read.entry(location).or_default().push(component);
        }
    }
    let mut read: Vec<_> = read.into_iter().collect();
    read.sort_by_key(|(_, components)| Reverse(components.len()));
    let reads_numbers = inputs.iter().any(|input| matches!(input, Input::VertexId | Input::InstanceId));
    let mut filled = vec![if reads_numbers || passes_primitive_id { 4 } else { 0 }];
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

/// For the hardware's vertex stage.
pub(super) fn compile(
    mut shader: Shader,
    parameters: &[Parameter],
    captures: &[Capture],
    options: Options,
) -> Result<CompiledShader<VertexShader>> {
    let (attributes, outputs) =
        (place_attributes(&shader.inputs, has_primitive_id(parameters)), shader.outputs.clone());
    let (mut selector, results) = translate(&mut shader, &attributes, false, options)?;
    let exports = VertexShader::export(&mut selector.b, &results.named(&outputs), parameters, captures, options.chip)?;
    let (binary, bindings) = selector.finish()?;
    Ok(CompiledShader { binary, bindings, interface: VertexShader { attributes, ..exports } })
}

/// For the hardware's export stage, which feeds a geometry shader.
pub(super) fn compile_for_ring(mut shader: Shader, options: Options) -> Result<CompiledShader<VertexShader>> {
    let attributes = place_attributes(&shader.inputs, false);
    let (mut selector, results) = translate(&mut shader, &attributes, true, options)?;
    selector.write_ring(0, None, &results.0);
    let (binary, bindings) = selector.finish()?;
    Ok(CompiledShader { binary, bindings, interface: VertexShader { attributes, ..VertexShader::default() } })
}

fn translate<'a>(
    shader: &'a mut Shader,
    attributes: &[AttributePlace],
    has_geometry: bool,
    options: Options,
) -> Result<(Selector<'a>, Results)> {
    let bindings = lower::shader(shader, options)?;
    let mut selector = Selector::for_shader(shader, bindings, options.chip, has_geometry);
    if !attributes.is_empty() {
        selector.b.call_fetch_shader();
    }
    let mut inputs = Vec::new();
    for &input in &shader.inputs {
        let unknown = || not_built(options.chip, &format!("a vertex shader that reads {input:?}"));
        let (gpr, chan) = register_of(input, attributes).ok_or_else(unknown)?;
        inputs.push(selector.b.input(gpr, chan).into());
    }
    let results = selector.translate(&inputs)?;
    Ok((selector, results))
}
