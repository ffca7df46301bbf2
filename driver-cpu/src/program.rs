//! A linked program: its optimised shaders, the layout of its varyings, and its variants.

use std::sync::Arc;

use tepui_ir::{GeometryShader, Input, Interpolation, Op, Output, Place, Shader};
use tepui_pipe::{self as pipe, Error, ProgramDesc, Result};

use crate::abi::Vertex;
use crate::codegen::fragment::FragmentKey;
use crate::codegen::vertex::VertexKey;
use crate::layout::VaryingLayout;
use crate::variant::VariantCache;

pub const MAX_UNIFORM_BUFFER_SIZE: u32 = 1 << 16;
/// Each becomes hundreds of instructions, for each slot that it may use.
const MAX_LOOKUPS: u32 = 4096;

/// One word that transform feedback copies.
pub struct CapturedWord {
    /// In the shaded vertex.
    pub word: usize,
    pub stream: usize,
    pub buffer: usize,
    pub stride: usize,
    pub offset: usize,
}

/// All of a program that does not depend on state. The shaders take the address of the word that
/// ends their loops after their inputs.
pub struct Stages {
    pub vertex: Shader,
    pub vertex_loops: bool,
    pub geometry_loops: bool,
    pub fragment_loops: bool,
    pub geometry: Option<GeometryShader>,
    /// What the geometry shader adds to [`crate::command::Command::weight`].
    pub weight: u32,
    /// Between its inputs and that address it takes whether a lane is idle. If it `discards`, its last result
    /// says whether it did.
    pub fragment: Shader,
    pub discards: bool,
    pub writes_depth: bool,
    pub reads_samples: bool,
    /// False if w is always 1.
    pub perspective: bool,
    pub layout: VaryingLayout,
    /// The attributes that are read.
    pub locations: Vec<u8>,
    /// A bit for each colour target that is written.
    pub color_targets: u32,
    /// The least size of each uniform buffer; zero if it is not read.
    pub uniform_sizes: Vec<u32>,
    /// For the shaders before rasterisation and for the fragment shader, a bit for each texture slot that it may use.
    pub texture_slots: [u64; 2],
    pub captured: Vec<CapturedWord>,
}

impl Stages {
    pub fn new(desc: ProgramDesc) -> Result<Self> {
        let ProgramDesc { mut vertex, mut geometry, mut fragment, captures, capture_strides } = desc;
        let wanted: Vec<Output> = captures.iter().map(|capture| capture.output).collect();
        let linked = match &mut geometry {
            None => tepui_opt::link_stages(&mut vertex, &mut fragment, &wanted),
            Some(GeometryShader { shader, .. }) => tepui_opt::link_stages(shader, &mut fragment, &wanted)
                .and_then(|()| tepui_opt::link_to_geometry(&mut vertex, shader)),
        };
        linked.map_err(|error| Error::Compile(error.0))?;
        let discards = tepui_opt::lower_discard(&mut fragment.module);
        let w = vertex
            .outputs
            .iter()
            .zip(&vertex.module.main().body.args)
            .find(|(output, _)| **output == Output::Position(3));
        let perspective = geometry.is_some()
            || w.and_then(|(_, &w)| vertex.module.main().constant_of(w)) != Some(1f32.to_bits().into());
        let writes_depth = fragment.outputs.contains(&Output::Depth);
        tepui_opt::end_idle_loops(&mut fragment.module);
        let loops = |shader: &Shader| !shader.module.main().body.innermost_loops().is_empty();
        let (vertex_loops, fragment_loops) = (loops(&vertex), loops(&fragment));
        let geometry_loops = geometry.as_ref().is_some_and(|geometry| loops(&geometry.shader));
        let mut uniform_sizes = Vec::new();
        let geometry_slots = geometry.as_ref().map_or(Ok(0), |geometry| texture_slots(&geometry.shader))?;
        let texture_slots = [texture_slots(&vertex)? | geometry_slots, texture_slots(&fragment)?];
        for shader in
            [&mut vertex, &mut fragment].into_iter().chain(geometry.as_mut().map(|geometry| &mut geometry.shader))
        {
            let sizes = tepui_opt::check_bounds(&mut shader.module, MAX_UNIFORM_BUFFER_SIZE);
            uniform_sizes.resize(uniform_sizes.len().max(sizes.len()), 0);
            uniform_sizes.iter_mut().zip(sizes).for_each(|(least, size)| *least = size.max(*least));
            tepui_opt::poll_in_loops(&mut shader.module);
        }

        let layout =
            VaryingLayout::new(geometry.as_ref().map_or(&vertex, |geometry| &geometry.shader), &fragment, &wanted);
        let captured = captures.iter().map(|capture| CapturedWord {
            word: Vertex::WORDS
                + layout
                    .outputs
                    .iter()
                    .rposition(|&each| each == Some(capture.output))
                    .expect("the layout has every capture"),
            stream: capture.stream.into(),
            buffer: capture.buffer as usize,
            stride: capture_strides[capture.buffer as usize] as usize,
            offset: capture.offset as usize,
        });
        let captured = captured.collect();
        // At least 1, since a primitive with adjacency is assembled as two.
        let weight =
            geometry.as_ref().map_or(0, |geometry| (geometry.invocations * geometry.max_vertices / 3).max(2).ilog2());
        let reads_samples = fragment.inputs.iter().any(|input| {
            matches!(
                input,
                Input::Varying {
                    interpolation: Interpolation::Perspective(Place::Sample) | Interpolation::Linear(Place::Sample),
                    ..
                }
            )
        });
        let mut locations: Vec<u8> = vertex
            .inputs
            .iter()
            .filter_map(|input| if let Input::Attribute { location, .. } = input { Some(*location) } else { None })
            .collect();
        locations.sort_unstable();
        locations.dedup();
        let color_targets = fragment.outputs.iter().fold(0, |targets, output| match output {
            Output::Color { target, .. } => targets | 1 << target,
            Output::BroadcastColor(_) => u32::MAX,
            _ => targets,
        });
        Ok(Self {
            vertex,
            vertex_loops,
            geometry_loops,
            fragment_loops,
            geometry,
            weight,
            reads_samples,
            fragment,
            discards,
            writes_depth,
            perspective,
            layout,
            locations,
            color_targets,
            uniform_sizes,
            texture_slots,
            captured,
        })
    }

    /// For each vertex that the vertex shader makes. For a geometry shader, that is only its outputs in order.
    pub fn shaded_words(&self) -> usize {
        match self.geometry {
            Some(_) => self.vertex.outputs.len().max(1).next_multiple_of(4),
            None => self.layout.vertex_words(),
        }
    }
}

fn texture_slots(shader: &Shader) -> Result<u64> {
    let (function, mut slots, mut lookups) = (shader.module.main(), 0, 0);
    function.body.for_each_inst(|inst| {
        let inst = &function.insts[inst];
        if let Op::Texture(_) = inst.op {
            let possible = function.constant_of(inst.args[0]).map_or(u64::MAX, |slot| 1u64.unbounded_shl(slot as u32));
            (slots, lookups) = (slots | possible, lookups + possible.count_ones());
        }
    });
    if lookups > MAX_LOOKUPS {
        return Err(Error::Compile(format!("a shader passes the limit of {MAX_LOOKUPS} texture lookups")));
    }
    Ok(slots)
}

pub struct Program {
    pub stages: Arc<Stages>,
    pub vertex_variants: VariantCache<VertexKey>,
    pub geometry_variants: VariantCache<VertexKey>,
    pub fragment_variants: VariantCache<FragmentKey>,
}

impl Program {
    pub fn new(desc: ProgramDesc) -> Result<Self> {
        Ok(Self {
            stages: Arc::new(Stages::new(desc)?),
            vertex_variants: VariantCache::default(),
            geometry_variants: VariantCache::default(),
            fragment_variants: VariantCache::default(),
        })
    }
}

impl pipe::Program for Program {}
