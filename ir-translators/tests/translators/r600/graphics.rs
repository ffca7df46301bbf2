//! Linked GLSL programs, from attributes to colours, against the interpreter on the front end's IR.

use std::collections::HashMap;

use fastrand::Rng;
use tepui_glsl::{CompileOptions, Extensions, LinkOptions, Profile};
use tepui_ir::{Input, Interpolation, Output, Shader, Stage};
use tepui_r600::{ExportKind, Generation};
use tepui_simulator::shader::{Sampler, Wavefront};
use tepui_translators::r600::{self, Chip, CompiledShader, FragmentShader, Options, Program};

use super::{CHIPS, card, reference};

/// The second and third vertices' weights at each pixel of a quad.
pub const WEIGHTS: [[f32; 2]; 4] = [[0.0, 0.0], [0.25, 0.0], [0.0, 0.5], [0.25, 0.5]];
const UNIFORM_WORDS: usize = 128;

pub fn link(vertex: &str, fragment: &str) -> tepui_glsl::Program {
    let compile = |stage, source: &str| tepui_glsl::compile(stage, &[source.as_bytes()], &Default::default()).unwrap();
    tepui_glsl::link(&[&compile(Stage::Vertex, vertex), &compile(Stage::Fragment, fragment)], &Default::default())
        .unwrap()
}

/// A program in GLSL 1.50 with `ARB_gpu_shader5`.
pub fn link_desktop_stages(stages: &[(Stage, &str)]) -> tepui_glsl::Program {
    let profile = Profile::Compatibility;
    let options = CompileOptions { profile, extensions: Extensions::all(), ..Default::default() };
    let compile = |&(stage, text): &(Stage, &str)| {
        let source = format!("#version 150\n#extension GL_ARB_gpu_shader5 : require\n{text}");
        tepui_glsl::compile(stage, &[source.as_bytes()], &options).unwrap_or_else(|failure| panic!("{failure}"))
    };
    let units: Vec<_> = stages.iter().map(compile).collect();
    tepui_glsl::link(&Vec::from_iter(&units), &LinkOptions { profile, ..Default::default() }).unwrap()
}

/// Such a program, whose vertex shader passes on the attribute `a` as `v`.
pub fn link_desktop(varying_qualifiers: &str, fragment: &str) -> tepui_glsl::Program {
    let vertex = format!("in vec4 a; {varying_qualifiers} out vec4 v; void main() {{ gl_Position = v = a; }}");
    let fragment = format!("{varying_qualifiers} in vec4 v; {fragment}");
    link_desktop_stages(&[(Stage::Vertex, &vertex), (Stage::Fragment, &fragment)])
}

pub fn compile(source: &tepui_glsl::Program, options: Options) -> Program {
    r600::compile_program(source.vertex.clone().unwrap(), source.fragment.clone().unwrap(), &[], options).unwrap()
}

/// Shades a quad whose pixels' positions are their numbers, and of which the first two face front. `corners` gives
/// an input at each vertex. A pixel that is discarded has no outputs.
pub fn shade(
    shader: &CompiledShader<FragmentShader>,
    uniforms: &[u32],
    corners: impl Fn(Input) -> [f32; 3],
    sampler: Option<Sampler>,
) -> Vec<HashMap<Output, u32>> {
    let CompiledShader { binary, bindings, interface } = shader;
    let (loaded, mut tables) = (card::load(binary, 0), card::tables(bindings, uniforms));
    let mut wave = Wavefront::new(&loaded, 4);
    let mut set = |gpr, chan, value: &dyn Fn(usize) -> f32| {
        (0..4).for_each(|lane| wave.set(gpr, chan, lane, value(lane).to_bits()).unwrap())
    };
    for (index, interpolant) in (0..).zip(&interface.interpolants) {
        let mut parameter = [[0; 4]; 3];
        for (chan, &input) in (0..).zip(&interpolant.inputs) {
            let [a, b, c] = corners(input);
            parameter
                .iter_mut()
                .zip([a, b - a, c - a])
                .for_each(|(row, value)| row[usize::from(chan)] = value.to_bits());
            if binary.program.chip.generation() < Generation::Evergreen {
                set(index, chan, &|lane| at_pixel([a, b, c], interpolant.interpolation, lane));
            }
        }
        tables.parameters.push(parameter);
    }
    (0..2 * interface.barycentrics.len()).for_each(|chan| set(0, chan as u8, &|lane| WEIGHTS[lane][chan % 2]));
    interface
        .position_gpr
        .into_iter()
        .for_each(|gpr| (0..4).for_each(|chan| set(gpr, chan, &|lane| lane as f32 + 1.0)));
    interface.face_gpr.into_iter().for_each(|gpr| set(gpr, 0, &|lane| 1.5 - lane as f32));
    tables.sampler = sampler;
    card::run_wave(binary, &mut wave, &mut tables);
    let outputs = |lane: usize| {
        let targets = (0..8).filter(|target| interface.color_mask >> (4 * target) & 1 != 0);
        let colors = targets
            .flat_map(|target| (0..4).map(move |component| (Output::Color { target, component }, target, component)));
        let all = colors
            .chain(interface.writes_depth.then_some((Output::Depth, 61, 0)))
            .filter(|_| wave.valid() >> lane & 1 != 0);
        let word =
            |target: u8, chan: u8| wave.exported(ExportKind::Pixel, target.into(), lane).unwrap()[usize::from(chan)];
        all.filter_map(|(output, target, chan)| Some((output, word(target, chan).get().ok()?))).collect()
    };
    (0..4).map(outputs).collect()
}

fn at_pixel([a, b, c]: [f32; 3], interpolation: Interpolation, lane: usize) -> f32 {
    if interpolation == Interpolation::Flat { a } else { a + (b - a) * WEIGHTS[lane][0] + (c - a) * WEIGHTS[lane][1] }
}

/// No outputs for a lane that discards.
fn interpret(
    shader: &Shader,
    lanes: usize,
    input: impl Fn(Input, usize) -> u32,
    uniforms: &[u32],
) -> Vec<HashMap<Output, u32>> {
    let mut module = shader.module.clone();
    tepui_opt::inline(&mut module).unwrap();
    let discards = tepui_opt::lower_discard(&mut module);
    let calls: Vec<_> = (0..lanes).map(|lane| shader.inputs.iter().map(|&each| input(each, lane)).collect()).collect();
    let named = |results: Vec<u32>| {
        let is_kept = !discards || results.last() == Some(&0);
        shader.outputs.iter().copied().zip(results).filter(|_| is_kept).collect()
    };
    reference::run(&module, &calls, uniforms).into_iter().map(named).collect()
}

fn draw_vertices(program: &Program, attributes: &[f32], uniforms: &[u32]) -> Vec<HashMap<Output, u32>> {
    let CompiledShader { binary, bindings, interface } = &program.vertex;
    card::run_vertices(
        (binary, interface),
        card::tables(bindings, uniforms),
        (bytemuck::cast_slice(attributes), 64),
        card::vec4_at,
        3,
    )
}

/// Four attributes for each of three vertices, and the uniforms.
fn data(seed: u64) -> (Vec<f32>, Vec<u32>) {
    let mut rng = Rng::with_seed(seed);
    (
        (0..48).map(|_| rng.f32() * 2.0 - 1.0).collect(),
        (0..UNIFORM_WORDS).map(|_| (rng.f32() * 2.0 - 0.75).to_bits()).collect(),
    )
}

fn check(vertex: &str, fragment: &str) {
    let header = "#version 300 es\nprecision highp float;\n";
    let source = link(&format!("{header}{vertex}"), &format!("{header}{fragment}"));
    for (chip, preamble) in CHIPS.into_iter().flat_map(|chip| [(chip, false), (chip, true)]) {
        let program = compile(&source, Options { preamble, ..Options::new(chip) });
        for (attributes, uniforms) in (0..8).map(data) {
            let attribute = |input, lane: usize| match input {
                Input::Attribute { location, component } => {
                    attributes[16 * lane + usize::from(4 * location + component)].to_bits()
                }
                _ => lane as u32,
            };
            let corners = |vertices: &[HashMap<Output, u32>], input| match input {
                Input::Varying { slot, .. } => {
                    [0, 1, 2].map(|corner| f32::from_bits(vertices[corner][&Output::Varying(slot)]))
                }
                _ => [0.0, 1.0, 2.0],
            };
            let expected_vertices = interpret(source.vertex.as_ref().unwrap(), 3, attribute, &uniforms);
            let pixel_input = |input, lane: usize| match input {
                Input::Varying { interpolation, .. } => {
                    at_pixel(corners(&expected_vertices, input), interpolation, lane).to_bits()
                }
                Input::FragCoord(3) => (lane as f32 + 1.0).recip().to_bits(),
                Input::FragCoord(_) => (lane as f32 + 1.0).to_bits(),
                Input::FrontFacing => u32::from(lane < 2),
                _ => at_pixel(corners(&[], input), Interpolation::SMOOTH, lane).to_bits(),
            };
            let expected_pixels = interpret(source.fragment.as_ref().unwrap(), 4, pixel_input, &uniforms);
            let vertices = draw_vertices(&program, &attributes, &uniforms);
            let pixels = shade(&program.fragment, &uniforms, |input| corners(&vertices, input), None);
            for (got, expected) in vertices.iter().chain(&pixels).zip(expected_vertices.iter().chain(&expected_pixels))
            {
                assert_eq!(got.is_empty(), expected.is_empty(), "on {chip}");
                for (output, &bits) in expected.iter().filter(|(output, _)| !matches!(output, Output::Varying(_))) {
                    let [got, expected] = [got[output], bits].map(f32::from_bits);
                    assert!(
                        (got - expected).abs() <= 1e-4 * expected.abs().max(1.0),
                        "{output:?} on {chip} is {got}, not {expected}"
                    );
                }
            }
        }
    }
}

#[test]
fn lighting_survives_reordering_and_the_preamble() {
    check(
        "in vec3 position, normal; in vec2 uv; uniform float scale; uniform mat4 view, model; uniform mat3 turn;
        out vec3 n, eye; out vec2 st;
        void main() {
            gl_Position = view * model * vec4(position, 1.0);
            n = turn * normal * scale; eye = -(model * vec4(position, 1.0)).xyz; st = uv;
        }",
        "in vec3 n, eye; in vec2 st; uniform vec3 light; uniform float shine; out vec4 color;
        void main() {
            vec3 unit = normalize(n), l = normalize(light), r = reflect(-l, unit);
            float d = max(dot(unit, l), 0.0), s = max(0.0, dot(r, normalize(eye)));
            color = vec4(clamp(d * 2.0 + st.x, 0.0, 1.0), pow(s, 20.0) + pow(d, abs(shine)), step(st.y, d) - 1.0 + 0.25,
                sin(st.x * 9.0) / length(st + 3.0) * shine * 0.5 + sqrt(st.y * st.y) + mod(st.x, 0.3));
        }",
    );
}

#[test]
fn every_kind_of_input_and_output_is_connected() {
    check(
        "in vec4 a; flat out float id; centroid out vec3 inside; out float one, plain;
        void main() {
            gl_Position = a; gl_PointSize = 1.0; id = float(gl_VertexID + 2 * gl_InstanceID + 5);
            inside = a.zyx * 2.0; one = 1.0; plain = a.w;
        }",
        "flat in float id; centroid in vec3 inside; in float one, plain;
        layout(location = 0) out vec4 first; layout(location = 2) out vec4 third;
        void main() {
            if (plain < -0.25) discard;
            first = vec4(inside, gl_FrontFacing ? id : one); third = vec4(gl_FragCoord.xw, gl_PointCoord);
            gl_FragDepth = plain;
        }",
    );
}

#[test]
fn loops_index_uniforms_and_arrays() {
    check(
        "in vec4 a; uniform vec3 bones[9]; out vec3 v;
        void main() { gl_Position = a; v = bones[int(abs(a.x) * 9.0)]; }",
        "in vec3 v; uniform float limit; layout(std140) uniform Block { vec4 rows[6]; }; out vec4 color;
        void main() {
            float seen[20];
            for (int i = 0; i < 20; i++) seen[i] = 0.5;
            color = vec4(0.0);
            for (int i = 0; float(i) < 4.0 * abs(limit) + gl_FragCoord.x; i++) {
                if (rows[i % 6].x < v.x) continue;
                if (rows[i % 6].y < v.y - 1.25) discard;
                color += rows[i % 6] * seen[i / 2];
                seen[i] = v.z;
            }
        }",
    );
}

#[test]
fn a_discarded_pixel_keeps_no_loop_going() {
    check(
        "in vec4 a; void main() { gl_Position = a; }",
        "out vec4 color;
        void main() {
            int left = int(gl_FragCoord.x) - 2;
            if (left < 0) discard;
            color = vec4(0.0);
            while (left != 0) { left--; color += 1.0; }
            for (float x = gl_FragCoord.y; x != 3.0; x += 1.0) if (x > 3.0) discard;
        }",
    );
}

#[test]
fn exports_of_colour_start_at_the_first_target_and_leave_no_gap() {
    let masks = |body: &str| {
        let fragment = format!("#version 300 es\nlayout(location = 2) out highp vec4 third; void main() {{ {body} }}");
        let source = link("#version 300 es\nvoid main() { gl_Position = vec4(0.0); }", &fragment);
        let fragment = compile(&source, Options::new(Chip::Rv770)).fragment;
        shade(&fragment, &[], |_| [0.0; 3], None);
        (fragment.interface.color_mask, fragment.interface.written_targets)
    };
    assert_eq!(masks("third = vec4(1.0);"), (0xfff, 0b100));
    assert_eq!(masks("gl_FragDepth = 0.5;").0 & 0xf, 0xf);
}

#[test]
fn a_position_has_the_same_bits_whatever_else_its_shader_does() {
    let with = |more: &str| {
        let vertex = format!(
            "attribute vec3 p; uniform mat4 m; uniform vec3 u; varying float v;
            void main() {{
                float part = p.x * u.x + p.y * u.y, d = (part + p.z * u.z) / length(u);
                gl_Position = m * vec4(normalize(p) * d * 2.0, 1.0); v = {more};
            }}"
        );
        link(&vertex, "precision highp float; varying float v; void main() { gl_FragColor = vec4(v); }")
    };
    let sources = [with("0.0"), with("part * d + dot(normalize(p), u) + length(u)")];
    for (chip, (attributes, uniforms)) in CHIPS.into_iter().zip((0..).map(data)) {
        let positions = |source, preamble| {
            let vertices =
                draw_vertices(&compile(source, Options { preamble, ..Options::new(chip) }), &attributes, &uniforms);
            vertices.iter().map(|vertex| [0, 1, 2, 3].map(|chan| vertex[&Output::Position(chan)])).collect::<Vec<_>>()
        };
        let plain = positions(&sources[0], false);
        [(0, true), (1, false), (1, true)]
            .into_iter()
            .for_each(|(at, preamble)| assert_eq!(positions(&sources[at], preamble), plain));
    }
}

#[test]
fn a_broadcast_colour_goes_to_as_many_targets_as_are_asked_for() {
    let source = link("void main() { gl_Position = vec4(0.0); }", "void main() { gl_FragColor = vec4(0.25); }");
    let fragment = compile(&source, Options { color_targets: 3, ..Options::new(Chip::Barts) }).fragment;
    assert_eq!(fragment.interface.color_mask, 0xfff);
    let pixel = shade(&fragment, &[], |_| [0.0; 3], None).remove(0);
    assert_eq!(pixel.into_values().collect::<Vec<_>>(), [0.25f32.to_bits(); 12]);
}

#[test]
fn pixels_that_are_all_discarded_leave_a_loop_that_they_share() {
    let source = link(
        "void main() { gl_Position = vec4(0.0); }",
        "uniform int step;
        void main() {
            if (step == 0) discard;
            gl_FragColor = vec4(0.0);
            for (int i = 0; i < 10; i += step) gl_FragColor += 0.125;
        }",
    );
    for chip in CHIPS {
        let fragment = compile(&source, Options::new(chip)).fragment;
        assert!(shade(&fragment, &[0], |_| [0.0; 3], None).iter().all(HashMap::is_empty));
        assert_eq!(shade(&fragment, &[5], |_| [0.0; 3], None)[0].values().next(), Some(&0.25f32.to_bits()));
    }
}
