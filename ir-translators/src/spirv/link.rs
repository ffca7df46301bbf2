//! A program whose stages have been optimised together and lowered. All that is left for each key is one walk.

use std::collections::BTreeMap;

use tepui_ir::{Capture, GeometryShader, Input, Interpolation, Output, Place, Shader};

use super::shader::translate;
use super::varyings::{Vector, lay_out};
use super::{Interface, Key, Modules, Scalar, lower, redraw};
use crate::translator::{Error, Result};

/// It depends on no device and no state.
#[derive(Clone, Debug)]
pub struct Linked {
    pub(super) vertex: Shader,
    pub(super) geometry: Option<GeometryShader>,
    pub(super) fragment: Shader,
    /// What the geometry shader receives.
    pub(super) corners: Vec<Vector>,
    /// What goes to the fragment shader and to transform feedback.
    pub(super) varyings: Vec<Vector>,
    pub(super) capture_strides: Vec<u32>,
    pub(super) indexed_buffers: Vec<u32>,
    pub(super) interface: Interface,
}

/// Takes the shaders as the front end leaves them.
pub fn link(
    mut vertex: Shader,
    mut geometry: Option<GeometryShader>,
    mut fragment: Shader,
    captures: &[Capture],
    capture_strides: &[u32],
) -> Result<Linked> {
    let captured: Vec<_> = captures.iter().map(|capture| capture.output).collect();
    let too_large = |error: tepui_opt::LimitError| Error(error.0);
    match &mut geometry {
        None => tepui_opt::link_stages(&mut vertex, &mut fragment, &captured).map_err(too_large)?,
        Some(GeometryShader { shader, max_vertices, .. }) => {
            tepui_opt::link_stages(shader, &mut fragment, &captured).map_err(too_large)?;
            tepui_opt::link_to_geometry(&mut vertex, shader).map_err(too_large)?;
            lower::limit_vertices(&mut shader.module, *max_vertices);
        }
    }
    let mut interface = describe(&vertex, geometry.as_ref(), &fragment);
    let stages = [Some(&mut vertex), geometry.as_mut().map(|geometry| &mut geometry.shader), Some(&mut fragment)];
    let indexed_buffers: Vec<_> =
        stages.into_iter().flatten().flat_map(|it| lower::lower(it, &mut interface)).collect();
    let corners = geometry.as_ref().map_or(Vec::new(), |geometry| lay_out(&geometry.shader, &[]));
    let varyings = lay_out(&fragment, captures);
    interface.indexes_default_block = indexed_buffers.contains(&0);
    interface.locations = corners.len().max(varyings.len()) as u32;
    let capture_strides = capture_strides.into();
    Ok(Linked { vertex, geometry, fragment, corners, varyings, capture_strides, indexed_buffers, interface })
}

fn describe(vertex: &Shader, geometry: Option<&GeometryShader>, fragment: &Shader) -> Interface {
    let (function, mut attributes) = (vertex.module.main(), BTreeMap::new());
    for (input, &param) in vertex.inputs.iter().zip(&function.params) {
        if let &Input::Attribute { location, .. } = input {
            attributes.insert(location, if function.ty(param).is_float() { Scalar::Float } else { Scalar::Uint });
        }
    }
    let targets = fragment.outputs.iter().map(|output| match output {
        Output::Color { target, .. } => 1 << target,
        Output::BroadcastColor(_) => u8::MAX,
        _ => 0,
    });
    let is_at_sample = |input: &Input| {
        use Interpolation::{Linear, Perspective};
        matches!(input, Input::Varying { interpolation: Perspective(Place::Sample) | Linear(Place::Sample), .. })
    };
    let reads_line_coverage = fragment.inputs.contains(&Input::LineCoverage);
    Interface {
        attributes: attributes.into_iter().collect(),
        uniform_sizes: vec![0],
        uniform_stages: vec![0],
        written_targets: targets.fold(0, |all, bits| all | bits),
        broadcasts: fragment.outputs.iter().any(|output| matches!(output, Output::BroadcastColor(_))),
        writes_second_color: fragment.outputs.iter().any(|output| matches!(output, Output::SecondColor(_))),
        shades_samples: fragment.inputs.iter().any(is_at_sample),
        writes_edge_flag: vertex.outputs.contains(&Output::EdgeFlag),
        amplifies_to: geometry.map(|geometry| geometry.output),
        reads_driver_words: reads_line_coverage
            || vertex.inputs.contains(&Input::VertexId)
            || [Some(fragment), geometry.map(|it| &it.shader)]
                .into_iter()
                .flatten()
                .any(|it| it.inputs.contains(&Input::PrimitiveId)),
        reads_line_coverage,
        ..Interface::default()
    }
}

impl Linked {
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// As they are translated, in the order of the pipeline.
    pub fn shaders(&self) -> impl Iterator<Item = &Shader> {
        let geometry = self.geometry.as_ref().map(|geometry| &geometry.shader);
        [Some(&self.vertex), geometry, Some(&self.fragment)].into_iter().flatten()
    }

    pub fn compile(&self, key: &Key) -> Result<Modules> {
        let redrawn = key.redraw.map(|redraw| redraw::insert(self, redraw));
        let program = redrawn.as_ref().unwrap_or(self);
        Ok(Modules {
            vertex: translate(program, &program.vertex, key)?,
            geometry: program.geometry.as_ref().map(|it| translate(program, &it.shader, key)).transpose()?,
            fragment: translate(program, &program.fragment, key)?,
        })
    }
}
