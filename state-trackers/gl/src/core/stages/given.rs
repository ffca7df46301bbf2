//! The stages that the application wrote, kept so that they can be put together with others.

use tepui_glsl::conventional::slot;
use tepui_glsl::{self as glsl, Reflection};
use tepui_ir::{Builder, Capture, GeometryShader, Input, Output, Shader, Stage};
use tepui_pipe::{self as pipe, ProgramDesc};

use super::assemble::Assembled;
use super::key::{Key, Varyings};
use super::numbers::Layout;
use crate::core::Context;

/// What a key has to know of the stages that a program has.
#[derive(Clone, Copy, Default)]
pub struct Interface {
    pub writes_colors: bool,
    pub writes_distances: bool,
    pub reads: Varyings,
    /// For the primary and the secondary colour, whether the shade model does not apply.
    pub qualified_colors: [bool; 2],
}

impl Interface {
    /// `last` is the last stage before rasterisation.
    pub fn new(last: Option<&Shader>, fragment: Option<&Shader>) -> Self {
        let writes = |test: fn(&Output) -> bool| last.is_some_and(|shader| shader.outputs.iter().any(test));
        let inputs = fragment.iter().flat_map(|shader| &shader.inputs);
        Self {
            writes_colors: writes(|output| matches!(output, Output::Varying(..slot::FOG_COORD))),
            writes_distances: writes(|output| matches!(output, Output::ClipDistance(_))),
            reads: inputs.fold(Varyings::default(), |reads, input| match *input {
                Input::Varying { slot, .. } => reads.with(slot),
                _ => reads,
            }),
            qualified_colors: [false; 2],
        }
    }
}

/// An ARB program's text, assembled.
pub struct Code {
    pub program: tepui_arb::Program,
    pub(super) interface: Interface,
}

impl Code {
    pub fn new(program: tepui_arb::Program) -> Self {
        // Each stage lacks what would matter of the other.
        Self { interface: Interface::new(Some(&program.shader), Some(&program.shader)), program }
    }
}

/// Each shader has been inlined.
#[derive(Default)]
pub struct Source {
    pub vertex: Option<Shader>,
    pub geometry: Option<GeometryShader>,
    pub fragment: Option<Shader>,
    pub interface: Interface,
    pub layout: Layout,
    pub texture_slots: usize,
    pub captures: Vec<Capture>,
    pub capture_strides: Vec<u32>,
}

/// The stages of a GLSL program.
pub struct Linked {
    /// What draws use while the state adds nothing; `None` if a stage has to come from elsewhere.
    pub(super) plain: Option<Assembled>,
    /// Empty in OpenGL ES, where no state adds anything.
    pub(super) source: Source,
}

impl Linked {
    pub fn new(context: &Context, program: glsl::Program) -> pipe::Result<(Self, Reflection)> {
        let glsl::Program { mut vertex, mut geometry, mut fragment, reflection } = program;
        if !context.has_fixed_function() {
            let empty = |stage| Shader { stage, inputs: vec![], outputs: vec![], module: Builder::new().finish(&[]) };
            vertex.get_or_insert_with(|| empty(Stage::Vertex));
            fragment.get_or_insert_with(|| empty(Stage::Fragment));
        }
        let (device, layout) = (&*context.gpu.device, Layout::of_glsl(&reflection));
        let (captures, capture_strides) = (reflection.captures.clone(), reflection.capture_strides.clone());
        if !context.is_desktop()
            && let Some((vertex, fragment)) = vertex.take().zip(fragment.take())
        {
            let desc = ProgramDesc { vertex, geometry, fragment, captures, capture_strides };
            let plain = Some(Assembled::create(device, desc, layout)?);
            return Ok((Self { plain, source: Source::default() }, reflection));
        }

        for shader in vertex.iter_mut().chain(geometry.as_mut().map(|stage| &mut stage.shader)).chain(&mut fragment) {
            tepui_opt::inline(&mut shader.module).map_err(|error| pipe::Error::Compile(error.0))?;
        }
        let last = geometry.as_ref().map(|stage| &stage.shader).or(vertex.as_ref());
        let interface =
            Interface { qualified_colors: reflection.qualified_colors, ..Interface::new(last, fragment.as_ref()) };
        let texture_slots = reflection.texture_slots.len();
        let source = Source { vertex, geometry, fragment, interface, layout, texture_slots, captures, capture_strides };
        let is_whole = source.vertex.is_some() && source.fragment.is_some();
        let plain = is_whole.then(|| Assembled::new(device, &Key::plain(), Some(&source), [None; 2])).transpose()?;
        Ok((Self { plain, source }, reflection))
    }

    pub fn geometry(&self) -> Option<&GeometryShader> {
        self.source.geometry.as_ref()
    }

    /// Whether there is a vertex shader, and whether there is a fragment shader.
    #[inline]
    pub fn has_stages(&self) -> [bool; 2] {
        [&self.source.vertex, &self.source.fragment].map(Option::is_some)
    }
}
