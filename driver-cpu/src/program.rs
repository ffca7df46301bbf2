//! A linked program: its optimised shaders, the layout of its varyings, and its variants.

use std::sync::Arc;

use tepui_ir::{Input, Interpolation, Node, Op, Output, Shader};
use tepui_pipe::{self as pipe, Error, ProgramDesc, Result};

use crate::abi::{Primitive, Vertex};
use crate::codegen::fragment::FragmentKey;
use crate::codegen::vertex::VertexKey;
use crate::variant::VariantCache;

pub const MAX_UNIFORM_BUFFER_SIZE: u32 = 1 << 16;
/// Each becomes hundreds of instructions, for each slot that it may use.
const MAX_LOOKUPS: u32 = 4096;

/// The words that follow a [`Vertex`]: the smooth varyings and clip distances, the flat varyings, and what
/// only Rust code reads. Each group is padded to a multiple of four.
pub struct VaryingLayout {
    pub outputs: Vec<Option<Output>>,
    pub smooth: usize,
    pub flat: usize,
}

impl VaryingLayout {
    fn new(vertex: &Shader, fragment: &Shader, others: impl Iterator<Item = Output>) -> Self {
        let mut outputs = Vec::new();
        let mut add_group = |group: &mut dyn Iterator<Item = Output>| {
            let start = outputs.len();
            outputs.extend(group.map(Some));
            outputs.resize(outputs.len().next_multiple_of(4), None);
            outputs.len() - start
        };
        let varyings = |flat: bool| {
            fragment.inputs.iter().filter_map(move |input| match *input {
                Input::Varying { slot, interpolation } if (interpolation == Interpolation::Flat) == flat => {
                    Some(Output::Varying(slot))
                }
                _ => None,
            })
        };
        let distances = vertex.outputs.iter().copied().filter(|output| matches!(output, Output::ClipDistance(_)));
        let (smooth, flat) = (add_group(&mut varyings(false).chain(distances)), add_group(&mut varyings(true)));
        add_group(&mut others.into_iter());
        Self { outputs, smooth, flat }
    }

    pub fn vertex_words(&self) -> usize {
        Vertex::WORDS + self.outputs.len()
    }

    pub fn primitive_words(&self) -> usize {
        Primitive::WORDS + 3 * self.smooth + self.flat
    }

    pub fn index(&self, output: Output) -> Option<usize> {
        self.outputs.iter().position(|&each| each == Some(output))
    }
}

/// One word that transform feedback copies.
pub struct CapturedWord {
    /// In the shaded vertex.
    pub word: usize,
    pub buffer: usize,
    pub offset: usize,
}

/// All of a program that does not depend on state. Both shaders take the address of a budget of loop
/// trips after their inputs.
pub struct Stages {
    pub vertex: Shader,
    pub vertex_loops: bool,
    /// Between its inputs and the budget it takes whether a lane is idle. If it `discards`, its last result
    /// says whether it did.
    pub fragment: Shader,
    pub discards: bool,
    pub writes_depth: bool,
    /// False if w is always 1.
    pub perspective: bool,
    pub layout: VaryingLayout,
    /// The attributes that are read.
    pub locations: Vec<u8>,
    /// A bit for each colour target that is written.
    pub color_targets: u32,
    /// The least size of each uniform buffer; zero if it is not read.
    pub uniform_sizes: Vec<u32>,
    /// For the vertex shader and the fragment shader, a bit for each texture slot that it may use.
    pub texture_slots: [u64; 2],
    pub captured: Vec<CapturedWord>,
    pub capture_strides: Vec<u32>,
}

impl Stages {
    pub fn new(desc: ProgramDesc) -> Result<Self> {
        let ProgramDesc { mut vertex, geometry: _, mut fragment, captures, capture_strides } = desc;
        let wanted: Vec<Output> = captures.iter().map(|capture| capture.output).collect();
        tepui_opt::link_stages(&mut vertex, &mut fragment, &wanted).map_err(|error| Error::Compile(error.0))?;
        let discards = tepui_opt::lower_discard(&mut fragment.module);
        let w = vertex
            .outputs
            .iter()
            .zip(&vertex.module.main().body.args)
            .find(|(output, _)| **output == Output::Position(3));
        let perspective = w.and_then(|(_, &w)| vertex.module.main().constant_of(w)) != Some(1f32.to_bits().into());
        let writes_depth = fragment.outputs.contains(&Output::Depth);
        tepui_opt::end_idle_loops(&mut fragment.module);
        let mut vertex_loops = false;
        vertex.module.main().body.for_each_node(&mut |node| vertex_loops |= matches!(node, Node::Loop(_)));
        let mut uniform_sizes = Vec::new();
        let texture_slots = [texture_slots(&vertex)?, texture_slots(&fragment)?];
        for shader in [&mut vertex, &mut fragment] {
            let sizes = tepui_opt::check_bounds(&mut shader.module, MAX_UNIFORM_BUFFER_SIZE);
            uniform_sizes.resize(uniform_sizes.len().max(sizes.len()), 0);
            uniform_sizes.iter_mut().zip(sizes).for_each(|(least, size)| *least = size.max(*least));
            tepui_opt::limit_trips(&mut shader.module);
        }

        let point_size = vertex.outputs.iter().copied().filter(|&output| output == Output::PointSize);
        let layout = VaryingLayout::new(&vertex, &fragment, point_size.chain(wanted));
        let captured = captures.iter().map(|capture| CapturedWord {
            word: Vertex::WORDS + layout.index(capture.output).expect("the layout has every capture"),
            buffer: capture.buffer as usize,
            offset: capture.offset as usize,
        });
        let captured = captured.collect();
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
            capture_strides,
        })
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
    pub fragment_variants: VariantCache<FragmentKey>,
}

impl Program {
    pub fn new(desc: ProgramDesc) -> Result<Self> {
        Ok(Self {
            stages: Arc::new(Stages::new(desc)?),
            vertex_variants: VariantCache::default(),
            fragment_variants: VariantCache::default(),
        })
    }
}

impl pipe::Program for Program {}
