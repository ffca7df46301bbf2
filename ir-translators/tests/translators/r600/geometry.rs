//! Vertices on their way through the rings, the geometry shader and the copy shader.

use std::collections::BTreeMap;

use tepui_ir::{Capture, Output, Stage};
use tepui_r600::{ExportKind, FlowOp, Format, Generation, MemWriteOp};
use tepui_simulator::shader::{Buffer, Bus, Core, Fault, Lanes, Wavefront, Word};
use tepui_translators::r600::{self, Chip, DriverWord, Geometry, Options, Program};

use super::graphics::link_desktop_stages;
use super::{CHIPS, card};

/// The position is twice the vertex's number, and `n` has that number in its last element.
const VERTEX: &str = "out Block { float n[5]; };
    void main() { gl_Position = vec4(2 * gl_VertexID); n = float[](1., 2., 3., 4., float(gl_VertexID)); }";
const FRAGMENT: &str = "in float v; out vec4 c; void main() { c = vec4(v); }";
const PRIMITIVE_ID: u32 = 7;
const INVOCATION_ID: u32 = 2;

/// What one wavefront reads and writes.
#[derive(Default)]
struct Ports {
    ring: Vec<u32>,
    driver_words: Vec<u32>,
    /// By instruction, lane and word.
    written: BTreeMap<(&'static str, usize, u32), u32>,
    signals: Vec<(FlowOp, u32)>,
}

impl Bus for Ports {
    fn constant(&mut self, buffer: u32, dword: u32) -> Result<Option<u32>, Fault> {
        assert_eq!(buffer, r600::DRIVER_BUFFER.into());
        Ok(self.driver_words.get(dword as usize).copied())
    }

    fn buffer(&mut self, resource: u32, _: bool) -> Result<Buffer<'_>, Fault> {
        assert_eq!(resource, r600::RING_RESOURCE.into());
        Ok(Buffer {
            bytes: bytemuck::cast_slice(&self.ring),
            stride: 4,
            format: Format::default(),
            swizzle: [0, 1, 2, 3],
        })
    }

    fn stream(&mut self, op: MemWriteOp, lane: usize, dword: u32, value: Word) -> Result<(), Fault> {
        self.written.insert((op.name(), lane, dword), value.or_garbage());
        Ok(())
    }

    fn emit(&mut self, op: FlowOp, stream: u32, lanes: Lanes) -> Result<(), Fault> {
        self.signals.extend((lanes != 0).then_some((op, stream)));
        Ok(())
    }
}

fn compile(geometry: &str, chip: Chip, captures: &[Capture]) -> Result<Program, tepui_translators::Error> {
    let source =
        link_desktop_stages(&[(Stage::Vertex, VERTEX), (Stage::Geometry, geometry), (Stage::Fragment, FRAGMENT)]);
    let linked = r600::link(source.vertex.unwrap(), source.geometry, source.fragment.unwrap(), captures)?;
    linked.compile(Options { preamble: false, ..Options::new(chip) })
}

/// Gives vertices 10 to 15 to one invocation, and describes what comes of it: `|` where a strip ends, and for each
/// vertex its position's x and its varying, or the stream-out words of a stream other than the first.
fn run(program: &Program, is_strip: bool) -> String {
    let Geometry { shader, copy } = program.geometry.as_ref().unwrap();
    let layout = shader.interface;
    let run = |wave: &mut Wavefront, ports: &mut Ports| {
        Core::new(card::BUDGET).run(std::slice::from_mut(wave), ports).unwrap();
    };

    let (loaded, mut exported) = (card::load(&program.vertex.binary, 0), Ports::default());
    let mut wave = Wavefront::new(&loaded, 6);
    (0..6).for_each(|lane| wave.set(0, 0, lane, 10 + lane as u32).unwrap());
    run(&mut wave, &mut exported);

    let mut shaded = Ports { ring: vec![0; 6 * layout.input_dwords as usize], ..Ports::default() };
    for (&(_, lane, word), &bits) in &exported.written {
        assert!(word < layout.input_dwords);
        shaded.ring[lane * layout.input_dwords as usize + word as usize] = bits;
    }
    assert!(shader.bindings.driver_words.iter().all(|&word| word == DriverWord::IsAdjacentStrip));
    shaded.driver_words.push(is_strip.into());
    let loaded = card::load(&shader.binary, 0);
    let mut wave = Wavefront::new(&loaded, 1);
    let [a, b, c, d, e, f] = std::array::from_fn(|corner| corner as u32 * layout.input_dwords);
    for (word, bits) in (0..).zip([a, b, PRIMITIVE_ID, c, d, e, f, INVOCATION_ID]) {
        wave.set(word / 4, word % 4, 0, bits).unwrap();
    }
    run(&mut wave, &mut shaded);

    let mut ring = vec![0; layout.item_dwords as usize];
    for (&(name, _, word), &bits) in &shaded.written {
        let stream = name.chars().last().and_then(|digit| digit.to_digit(10)).unwrap_or(0) as usize;
        assert!(word < layout.max_vertices * layout.vertex_dwords[stream]);
        ring[(layout.stream_starts[stream] + word) as usize] = bits;
    }
    let (loaded, mut places) = (card::load(&copy.binary, 0), layout.stream_starts);
    let describe = |&(signal, stream): &(FlowOp, u32)| {
        if signal == FlowOp::CutVertex {
            return "|".to_owned();
        }
        let (mut wave, mut copied) = (Wavefront::new(&loaded, 1), Ports { ring: ring.clone(), ..Ports::default() });
        wave.set(0, 0, 0, places[stream as usize] | stream << 30).unwrap();
        places[stream as usize] += layout.vertex_dwords[stream as usize];
        run(&mut wave, &mut copied);
        let export = |kind, target| Some(wave.exported(kind, target, 0)?[0].get_float().ok()?.to_string());
        let exports = [export(ExportKind::Position, 60), export(ExportKind::Param, 0)].into_iter().flatten();
        let captured =
            copied.written.iter().map(|((name, _, word), &bits)| format!("{name}[{word}]={}", f32::from_bits(bits)));
        exports.chain(captured).collect::<Vec<_>>().join(",")
    };
    let is_first_generation = copy.binary.program.chip.generation() == Generation::R600;
    assert!(!is_first_generation || shaded.signals[0].0 == FlowOp::CutVertex);
    shaded.signals[is_first_generation.into()..].iter().map(describe).collect::<Vec<_>>().join(" ")
}

#[test]
fn loops_emit_until_the_declared_limit() {
    let geometry = "layout(lines_adjacency) in; layout(line_strip, max_vertices = 5) out;
        in Block { float n[5]; } at[]; out float v;
        void main() {
            for (int i = 0; i < gl_PrimitiveIDIn; i++) {
                gl_Position = gl_in[i % 4].gl_Position; v = at[3 - i % 4].n[4] + at[0].n[2];
                EmitVertex();
                if (i == 2) EndPrimitive();
            }
        }";
    for chip in CHIPS {
        assert_eq!(run(&compile(geometry, chip, &[]).unwrap(), false), "20,16 22,15 24,14 | 26,13 20,16", "on {chip}");
    }
}

#[test]
fn the_odd_triangles_of_a_strip_with_adjacency_are_turned() {
    let geometry = "layout(triangles_adjacency) in; layout(points, max_vertices = 3) out; out float v;
        void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[2 * i].gl_Position; v = i; EmitVertex(); } }";
    for chip in CHIPS {
        let program = compile(geometry, chip, &[]).unwrap();
        assert_eq!(run(&program, false), "20,0 24,1 28,2", "on {chip}");
        assert_eq!(run(&program, true), "28,0 20,1 24,2", "on {chip}");
    }
}

#[test]
fn each_stream_reaches_its_own_buffers_and_only_the_first_is_exported() {
    let geometry = "layout(points, invocations = 3) in; layout(points, max_vertices = 4) out; out float v;
        void main() {
            gl_Position = vec4(gl_InvocationID); v = 1; EmitStreamVertex(2);
            gl_Position = vec4(3); v = 4; EmitStreamVertex(0);
            gl_Position = vec4(5); EmitStreamVertex(1);
            gl_Position = vec4(6); EmitStreamVertex(2);
        }";
    let capture = |stream, buffer, offset| Capture { output: Output::Position(1), stream, buffer, offset };
    for chip in CHIPS.into_iter().filter(|chip| chip.generation() >= Generation::Evergreen) {
        let program = compile(geometry, chip, &[capture(0, 0, 0), capture(2, 3, 8)]).unwrap();
        assert_eq!(program.exporter().interface.stream_buffers, 0x801);
        assert_eq!(run(&program, false), "MEM_STREAM2_BUF3[2]=2 3,4,MEM_STREAM0_BUF0[0]=3 MEM_STREAM2_BUF3[2]=6");
    }
}

#[test]
fn four_stages_fit_the_gprs_of_a_small_chip() {
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out; out float v;
        void main() {
            float seen[90];
            for (int i = 0; i < 13 * gl_PrimitiveIDIn - 1; i++) seen[i] = i;
            gl_Position = gl_in[0].gl_Position; v = seen[gl_PrimitiveIDIn * 12];
            EmitVertex();
        }";
    for chip in CHIPS {
        let program = compile(geometry, chip, &[]).unwrap();
        let binary = &program.geometry.as_ref().unwrap().shader.binary;
        assert!(binary.gprs <= chip.gprs() / 4 || chip == Chip::Cayman, "{} GPRs on {chip}", binary.gprs);
        assert_eq!(run(&program, false), "20,84", "on {chip}");
    }
}
