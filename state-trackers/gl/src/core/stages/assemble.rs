//! Puts the program for a key together.

use std::cell::RefCell;

use tepui_ir::{GeometryShader, Input, Op, Shader, Stage};
use tepui_pipe::{self as pipe, Device, ProgramDesc, ProgramRef, float_mode};

use super::given::Source;
use super::key::{FragmentStage, Key, Variant, VertexStage};
use super::numbers::Layout;
use super::writer::{Outputs, Writer};
use super::{generate, variant};

pub struct Assembled {
    pub program: ProgramRef,
    pub layout: Layout,
    pub attribute_mask: u32,
}

impl Assembled {
    pub fn create(device: &dyn Device, desc: ProgramDesc, layout: Layout) -> pipe::Result<Self> {
        let attribute_mask = desc.vertex.inputs.iter().fold(0, |mask, input| match input {
            Input::Attribute { location, .. } => mask | 1 << location,
            _ => mask,
        });
        Ok(Self { program: device.create_program(desc)?, layout, attribute_mask })
    }

    pub fn new(device: &dyn Device, key: &Key, glsl: Option<&Source>) -> pipe::Result<Self> {
        let (_mode, nothing) = (float_mode::Guard::new(), Source::default());
        let glsl = glsl.unwrap_or(&nothing);
        let layout = RefCell::new(glsl.layout.clone());
        let desc = if key.is_plain() && !glsl.interface.writes_colors {
            let given = |shader: &Option<Shader>| shader.clone().expect("a plain program has both stages");
            (given(&glsl.vertex), glsl.geometry.clone(), given(&glsl.fragment))
        } else {
            let geometry = glsl.geometry.as_ref().map(|stage| geometry(&Writer::new(&layout), &key.variant, stage));
            (vertex(&Writer::new(&layout), key, glsl), geometry, fragment(&Writer::new(&layout), key, glsl))
        };
        let ((vertex, geometry, fragment), captures) = (desc, glsl.captures.clone());
        let desc = ProgramDesc { vertex, geometry, fragment, captures, capture_strides: glsl.capture_strides.clone() };
        Self::create(device, desc, layout.take())
    }
}

fn vertex(writer: &Writer, key: &Key, glsl: &Source) -> Shader {
    let mut outputs = match (&key.vertex, &glsl.vertex) {
        (VertexStage::Generated(vertex), _) => generate::vertex(writer, vertex, &key.variant),
        (VertexStage::Glsl, Some(shader)) => writer.splice(shader, |input, ty| writer.input(input, ty), |_, _, _| None),
        _ => generate::rectangle(writer, key),
    };
    if glsl.geometry.is_none() {
        if let FragmentStage::Generated(fragment) = &key.fragment {
            generate::pass_unwritten(writer, fragment.reads(), &mut outputs);
        }
        variant::finish_vertex(writer, &key.variant, &mut outputs);
    }
    writer.finish(Stage::Vertex, outputs)
}

fn geometry(writer: &Writer, key: &Variant, stage: &GeometryShader) -> GeometryShader {
    let mut emitted = stage.shader.outputs.clone();
    writer.splice(
        &stage.shader,
        |input, ty| writer.input(input, ty),
        |op, args, _| {
            let Op::Emit(_) = op else { return None };
            let mut outputs = Outputs(stage.shader.outputs.iter().copied().zip(args.iter().copied()).collect());
            variant::finish_vertex(writer, key, &mut outputs);
            let args: Vec<_>;
            (emitted, args) = outputs.0.into_iter().unzip();
            Some(writer.b.inst(op, &args, &[]))
        },
    );
    GeometryShader {
        shader: Shader { outputs: emitted, ..writer.finish(Stage::Geometry, Outputs::default()) },
        ..*stage
    }
}

fn fragment(writer: &Writer, key: &Key, glsl: &Source) -> Shader {
    let input = |input, ty| variant::fragment_input(writer, &key.variant, input, ty);
    let mut outputs = match (&key.fragment, &glsl.fragment) {
        (FragmentStage::Generated(fragment), _) => {
            generate::fragment(writer, fragment, &key.variant, glsl.texture_slots)
        }
        (FragmentStage::Glsl, shader) => {
            writer.splice(shader.as_ref().expect("the key names a shader"), input, |_, _, _| None)
        }
    };
    variant::finish_fragment(writer, &key.variant, &mut outputs);
    writer.finish(Stage::Fragment, outputs)
}
