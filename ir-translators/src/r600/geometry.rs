//! A geometry shader, and the copy shader that exports what it emits.
//!
//! ```text
//! vertex shader ─► ESGS ring ─► geometry shader ─► GSVS ring ─► copy shader ─► stream-out, rasteriser
//! ```
//!
//! In either ring a vertex is its stage's outputs, in their order, padded to whole vectors.

use tepui_ir::{Builder, Capture, GeometryShader, Input, Output, Primitive, Shader, Stage, Type};
use tepui_r600::backend::Src;
use tepui_r600::{AluOp, FlowOp, Generation};

use super::lower::one_stream;
use super::lower::rings::{self, Rings, vertex_vectors};
use super::select::Selector;
use super::vertex::VERTEX_ID;
use super::{Bindings, Chip, CompiledShader, Options, Parameter, VertexShader};
use super::{check_limit, is_evergreen, lower, stream_out};
use crate::translator::Result;

/// Where the corners' places arrive, and then the primitive's number and the invocation's.
const INPUTS: [(u8, u8); 8] = [(0, 0), (0, 1), (0, 3), (1, 0), (1, 1), (1, 2), (0, 2), (1, 3)];
/// The copy shader finds the stream above this bit of its vertex's place.
const STREAM_SHIFT: u32 = 30;
const MAX_VERTICES: usize = 1024;
const MAX_INVOCATIONS: usize = 127;
const MAX_ITEM_DWORDS: usize = 0x7fff;
/// How far the index of a write to the ring reaches.
const MAX_INDEXED_VECTORS: u32 = 0x1000;

#[derive(Clone, Debug)]
pub struct Geometry {
    pub shader: CompiledShader<GeometryLayout>,
    /// It reads nothing but [`super::RING_RESOURCE`].
    pub copy: CompiledShader<VertexShader>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GeometryLayout {
    /// `SQ_ESGS_RING_ITEMSIZE`.
    pub input_dwords: u32,
    /// For each stream, `SQ_GS_VERT_ITEMSIZE`.
    pub vertex_dwords: [u32; 4],
    /// Where each stream starts in an item. Those after the first are `SQ_GSVS_RING_OFFSET`.
    pub stream_starts: [u32; 4],
    /// `SQ_GSVS_RING_ITEMSIZE`.
    pub item_dwords: u32,
    /// At least 1.
    pub max_vertices: u32,
    pub invocations: u32,
    /// How many times in a row each primitive must be drawn. It is 1 from Evergreen on.
    pub repeats: u32,
    pub output: Primitive,
    pub reads_primitive_id: bool,
}

impl GeometryLayout {
    fn new(geometry: &GeometryShader, rings: &Rings, repeats: u32, chip: Chip) -> Result<Self> {
        check_limit(geometry.max_vertices as usize, MAX_VERTICES, "vertices from one invocation")?;
        let (max_vertices, dwords) = (geometry.max_vertices.max(1), 4 * vertex_vectors(&geometry.shader.outputs));
        let vertex_dwords = [0, 1, 2, 3].map(|stream| dwords * u32::from(rings.streams >> stream & 1));
        let start = |stream: usize| vertex_dwords[..stream].iter().sum::<u32>() * max_vertices;
        let item_dwords = start(4).next_multiple_of(item_alignment(chip));
        check_limit(item_dwords as usize, MAX_ITEM_DWORDS, "words of output from one invocation")?;
        Ok(Self {
            input_dwords: 4 * vertex_vectors(rings.received),
            vertex_dwords,
            stream_starts: [0, 1, 2, 3].map(start),
            item_dwords,
            max_vertices,
            invocations: geometry.invocations,
            repeats,
            output: geometry.output,
            reads_primitive_id: geometry.shader.inputs.contains(&Input::PrimitiveId)
                || geometry.input == Primitive::TriangleWithAdjacency,
        })
    }
}

/// The first chips need each item of the GSVS ring to fill its cache lines.
fn item_alignment(chip: Chip) -> u32 {
    match chip {
        Chip::Rv610 => 32,
        Chip::R600 | Chip::Rv620 | Chip::Rv630 | Chip::Rv635 | Chip::Rv670 => 16,
        _ => 1,
    }
}

/// `received` has the vertex shader's outputs.
pub(super) fn compile(
    mut geometry: GeometryShader,
    received: &[Output],
    parameters: &[Parameter],
    captures: &[Capture],
    options: Options,
) -> Result<Geometry> {
    let chip = options.chip;
    check_limit(geometry.invocations as usize, MAX_INVOCATIONS, "invocations")?;
    let mut repeats = 1;
    if !is_evergreen(chip) && geometry.invocations > 1 {
        let room = (MAX_INDEXED_VECTORS / vertex_vectors(&geometry.shader.outputs)).min(MAX_VERTICES as u32);
        let trips = room / geometry.max_vertices.max(1);
        repeats = one_stream::loop_invocations(&mut geometry, trips.max(1));
    }
    let shares_stream = !is_evergreen(chip) && captures.iter().any(|capture| capture.stream != 0);
    let carried = |&capture: &Capture| if shares_stream { Capture { stream: 0, ..capture } } else { capture };
    let carried: Vec<_> = captures.iter().map(carried).collect();
    let streams = carried.iter().fold(1, |streams, capture| streams | 1 << capture.stream);
    let rings = Rings { received, input: geometry.input, streams, max_vertices: geometry.max_vertices };
    let interface = GeometryLayout::new(&geometry, &rings, repeats, chip)?;
    let shader = &mut geometry.shader;
    let bindings = lower::shader_with(shader, options, |shader, bindings| {
        if shares_stream {
            one_stream::choose_stream(shader, bindings);
        }
        rings.connect(shader, bindings, chip)
    })?;
    let mut selector = Selector::for_shader(shader, bindings, chip, true);
    let inputs = INPUTS.map(|(gpr, chan)| selector.b.input(gpr, chan).into());
    // R600 hangs on a thread that signals nothing.
    if chip.generation() == Generation::R600 {
        selector.b.signal(FlowOp::CutVertex, 0);
    }
    selector.translate(&inputs)?;
    let (binary, bindings) = selector.finish()?;
    let mut copy = compile_copy(&shader.outputs, streams, parameters, &carried, chip)?;
    copy.interface.stream_buffers = stream_out::buffers(captures)?;
    Ok(Geometry { shader: CompiledShader { binary, bindings, interface }, copy })
}

fn compile_copy(
    emitted: &[Output],
    streams: u8,
    parameters: &[Parameter],
    captures: &[Capture],
    chip: Chip,
) -> Result<CompiledShader<VertexShader>> {
    let b = &Builder::new();
    let place = b.param(Type::I32) & ((1u32 << STREAM_SHIFT) - 1);
    let words: Vec<_> = (0..vertex_vectors(emitted) as usize).flat_map(|vector| rings::read(place, vector)).collect();
    let module = b.finish(&words[..emitted.len()]);
    let shader = Shader { stage: Stage::Vertex, inputs: vec![Input::VertexId], outputs: emitted.into(), module };

    let mut selector = Selector::for_shader(&shader, Bindings::default(), chip, true);
    let place = selector.b.input(0, VERTEX_ID).into();
    let outputs = selector.translate(&[place])?.named(emitted);
    let b = &mut selector.b;
    // A wavefront has vertices of one stream, and only the first stream's are exported.
    let own = b.alu(AluOp::LshrInt, &[place, Src::literal(STREAM_SHIFT)]).into();
    for stream in (1..4).filter(|stream| streams >> stream & 1 != 0) {
        b.begin_if(AluOp::PredSeteInt, own, Src::literal(stream.into()), 0);
        stream_out::write(b, &outputs, captures, stream, chip)?;
        b.end_if();
    }
    if streams != 1 {
        b.begin_if(AluOp::PredSeteInt, own, Src::ZERO, 0);
    }
    let interface = VertexShader::export(b, &outputs, parameters, captures, chip)?;
    if streams != 1 {
        b.end_if();
    }
    let (binary, bindings) = selector.finish()?;
    Ok(CompiledShader { binary, bindings, interface })
}
