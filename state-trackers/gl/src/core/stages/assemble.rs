//! Puts the program for a key together.

use std::cell::RefCell;

use tepui_arb::Program;
use tepui_ir::{Capture, GeometryShader, Input, Op, Output, Shader, Stage, Type, Val};
use tepui_pipe::{self as pipe, Device, ProgramDesc, ProgramRef, float_mode};

use super::given::Source;
use super::key::{FragmentStage, Key, Variant, VertexStage};
use super::numbers::Layout;
use super::variant::RECORD;
use super::writer::{Outputs, Writer};
use super::{generate, variant};
use crate::core::assembly::{FRAGMENT, VERTEX};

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

    /// `arb` has the ARB program in use for each target.
    pub fn new(
        device: &dyn Device,
        key: &Key,
        glsl: Option<&Source>,
        arb: [Option<&Program>; 2],
    ) -> pipe::Result<Self> {
        let (_mode, nothing) = (float_mode::Guard::new(), Source::default());
        let glsl = glsl.unwrap_or(&nothing);
        let (layout, has_vertices) =
            (RefCell::new(glsl.layout.clone()), !matches!(key.vertex, VertexStage::Rectangle(..)));
        let (vertex, geometry, fragment) = match (&glsl.vertex, &glsl.fragment) {
            (Some(vertex), Some(fragment)) if key.is_plain() && !glsl.interface.writes_colors => {
                (vertex.clone(), glsl.geometry.clone(), fragment.clone())
            }
            _ => {
                let (writer, stage) = (Writer::new(&layout), glsl.geometry.as_ref().filter(|_| has_vertices));
                let geometry = stage.map(|stage| geometry(&writer, &key.variant, stage));
                (
                    vertex(&writer, key, glsl, arb[VERTEX], stage.is_none()),
                    geometry,
                    fragment(&writer, key, glsl, arb[FRAGMENT]),
                )
            }
        };
        let (captures, capture_strides) = match key.variant.diversion.map(|diversion| diversion.floats() as u16) {
            Some(floats) => {
                let capture =
                    |i| Capture { output: Output::Varying(RECORD + i), stream: 0, buffer: 0, offset: 4 * u32::from(i) };
                ((0..floats).map(capture).collect(), vec![4 * u32::from(floats)])
            }
            None if has_vertices => (glsl.captures.clone(), glsl.capture_strides.clone()),
            None => Default::default(),
        };
        Self::create(device, ProgramDesc { vertex, geometry, fragment, captures, capture_strides }, layout.take())
    }
}

/// Its parameters and textures follow those that the program has so far.
fn splice_assembly<'b>(
    writer: &'b Writer,
    program: &Program,
    target: usize,
    first_slot: usize,
    input: impl Fn(Input, Type) -> Val<'b>,
) -> Outputs<'b> {
    let first_word = writer.layout.borrow_mut().append(target, &program.parameters);
    writer.splice(&program.shader, input, |op, args, types| {
        let (operand, first) = match op {
            Op::Load(_) => (1, 4 * first_word),
            Op::Texture(_) => (0, first_slot),
            _ => return None,
        };
        let mut args = args.to_vec();
        args[operand] = args[operand] + first as i32;
        Some(writer.b.inst(op, &args, types))
    })
}

fn vertex(writer: &Writer, key: &Key, glsl: &Source, arb: Option<&Program>, is_last: bool) -> Shader {
    let input = |input, ty| writer.input(input, ty);
    let mut outputs = match (&key.vertex, arb) {
        (VertexStage::Generated(vertex), _) => generate::vertex(writer, vertex, &key.variant),
        (&VertexStage::Rectangle(fill, reads), _) => generate::rectangle(writer, fill, reads),
        (VertexStage::Given, Some(program)) => {
            let mut outputs = splice_assembly(writer, program, VERTEX, 0, input);
            if program.is_position_invariant {
                generate::invariant_position(writer, &key.variant, &mut outputs);
            }
            outputs
        }
        (VertexStage::Given, None) => {
            writer.splice(glsl.vertex.as_ref().expect("a stage is given"), input, |_, _, _| None)
        }
    };
    if is_last {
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

fn fragment(writer: &Writer, key: &Key, glsl: &Source, arb: Option<&Program>) -> Shader {
    let input = |input, ty| variant::fragment_input(writer, &key.variant, input, ty);
    let mut outputs = match (&key.fragment, arb) {
        (FragmentStage::Generated(fragment), _) => {
            generate::fragment(writer, fragment, &key.variant, glsl.texture_slots)
        }
        (FragmentStage::Given, Some(program)) => splice_assembly(writer, program, FRAGMENT, glsl.texture_slots, input),
        (FragmentStage::Given, None) => {
            writer.splice(glsl.fragment.as_ref().expect("a stage is given"), input, |_, _, _| None)
        }
    };
    variant::finish_fragment(writer, &key.variant, &mut outputs);
    writer.finish(Stage::Fragment, outputs)
}
