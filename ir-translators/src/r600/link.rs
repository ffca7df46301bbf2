//! A program whose stages have been optimised together.

use tepui_ir::{Capture, GeometryShader, Shader};

use super::{CompiledShader, FragmentShader, Geometry, Options, Parameter, VertexShader};
use super::{fragment, geometry, lower, too_large, varyings, vertex};
use crate::translator::Result;

/// It depends on no chip and no state.
#[derive(Clone, Debug)]
pub struct Linked {
    vertex: Shader,
    geometry: Option<GeometryShader>,
    fragment: Shader,
    captures: Vec<Capture>,
    parameters: Vec<Parameter>,
}

#[derive(Clone, Debug)]
pub struct Program {
    /// Before a geometry shader it runs in the hardware's export stage, and writes only to a ring.
    pub vertex: CompiledShader<VertexShader>,
    pub geometry: Option<Geometry>,
    pub fragment: CompiledShader<FragmentShader>,
}

impl Program {
    /// What runs in the hardware's vertex stage, which feeds stream-out and the rasteriser.
    pub fn exporter(&self) -> &CompiledShader<VertexShader> {
        self.geometry.as_ref().map_or(&self.vertex, |geometry| &geometry.copy)
    }
}

/// Takes the shaders as the front end leaves them.
pub fn link(
    mut vertex: Shader,
    mut geometry: Option<GeometryShader>,
    mut fragment: Shader,
    captures: &[Capture],
) -> Result<Linked> {
    let captured: Vec<_> = captures.iter().map(|capture| capture.output).collect();
    lower::reorder(&mut vertex)?;
    lower::reorder(&mut fragment)?;
    match &mut geometry {
        None => tepui_opt::link_stages(&mut vertex, &mut fragment, &captured).map_err(too_large)?,
        Some(GeometryShader { shader, .. }) => {
            lower::reorder(shader)?;
            tepui_opt::link_stages(shader, &mut fragment, &captured).map_err(too_large)?;
            tepui_opt::link_to_geometry(&mut vertex, shader).map_err(too_large)?;
        }
    }
    let parameters = varyings::lay_out(geometry.is_none().then_some(&vertex), Some(&fragment))?;
    Ok(Linked { vertex, geometry, fragment, captures: captures.into(), parameters })
}

impl Linked {
    pub fn compile(&self, options: Options) -> Result<Program> {
        let (fragment, vertex, parameters) = (self.compile_fragment(options)?, self.vertex.clone(), &self.parameters);
        let Some(shader) = &self.geometry else {
            let vertex = vertex::compile(vertex, parameters, &self.captures, options)?;
            return Ok(Program { vertex, geometry: None, fragment });
        };
        let geometry = geometry::compile(shader.clone(), &vertex.outputs, parameters, &self.captures, options)?;
        Ok(Program { vertex: vertex::compile_for_ring(vertex, options)?, geometry: Some(geometry), fragment })
    }

    /// The one stage that depends on state. It suits the other stages from any call of [`Self::compile`].
    pub fn compile_fragment(&self, options: Options) -> Result<CompiledShader<FragmentShader>> {
        fragment::compile(self.fragment.clone(), &self.parameters, self.geometry.is_some(), options)
    }
}
