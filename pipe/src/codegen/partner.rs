//! The other stage for a shader that is compiled alone.

use tepui_ir::{Builder, Capture, Input, Output, Shader, Stage, Type};

use crate::ProgramDesc;

impl ProgramDesc {
    /// A program in which none of the shader's varyings is optimised away.
    pub fn around(shader: Shader) -> Result<Self, String> {
        let b = Builder::new();
        let (vertex, fragment, captures): (_, _, Vec<_>) = match shader.stage {
            Stage::Vertex => {
                let varyings = shader.outputs.iter().filter(|output| matches!(output, Output::Varying(_)));
                let capture = |(&output, offset)| Capture { output, stream: 0, buffer: 0, offset };
                let captures = varyings.zip((0..).step_by(4)).map(capture).collect();
                let (inputs, outputs) = Default::default();
                (shader, Shader { stage: Stage::Fragment, inputs, outputs, module: b.finish(&[]) }, captures)
            }
            Stage::Fragment => {
                let id = b.param(Type::I32);
                let source = |input: &Input| match *input {
                    Input::Varying { slot, .. } => Some((Output::Varying(slot), id + i32::from(slot))),
                    _ => None,
                };
                let (outputs, values): (Vec<_>, Vec<_>) = shader.inputs.iter().filter_map(source).unzip();
                let inputs = vec![Input::VertexId];
                (Shader { stage: Stage::Vertex, inputs, outputs, module: b.finish(&values) }, shader, Vec::new())
            }
            other => return Err(format!("a {other:?} shader cannot be compiled alone")),
        };
        let capture_strides = captures.last().map(|last| last.offset + 4).into_iter().collect();
        Ok(Self { vertex, geometry: None, fragment, captures, capture_strides })
    }
}
