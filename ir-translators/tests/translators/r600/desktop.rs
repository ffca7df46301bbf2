//! The inputs, outputs and lookups that only desktop OpenGL's fragment shaders have.

use tepui_ir::{Input, Interpolation, Output, Place, Stage};
use tepui_r600::{Generation, TexOp};
use tepui_simulator::shader::TextureFetch;
use tepui_translators::r600::{self, Chip, Options, Program};

use super::CHIPS;
use super::graphics::{link_desktop, link_desktop_stages, shade};

const COLOR: fn(u8) -> Output = |component| Output::Color { target: 0, component };

fn compile(qualifiers: &str, declarations: &str, color: &str, options: Options) -> Result<Program, String> {
    let source = link_desktop(qualifiers, &format!("{declarations} out vec4 c; void main() {{ c = vec4({color}); }}"));
    let program = r600::compile_program(source.vertex.unwrap(), source.fragment.unwrap(), &[], options);
    program.map_err(|error| error.to_string())
}

fn is_evergreen(chip: Chip) -> bool {
    chip.generation() >= Generation::Evergreen
}

/// The colour of a pixel at which `v` is (1, 2, 3, 4).
fn look_up(chip: Chip, uniform: &str, color: &str, answer: impl Fn(&TextureFetch) -> [u32; 4]) -> [f32; 4] {
    let shader = compile("", &format!("uniform {uniform} s;"), color, Options::new(chip)).unwrap().fragment;
    let slots: Vec<_> = shader.interface.interpolants.iter().flat_map(|each| each.inputs.clone()).collect();
    let corners = |input| [1.0 + slots.iter().position(|&each| each == input).unwrap() as f32; 3];
    let pixel = shade(&shader, &[], corners, Some(Box::new(|fetch: &TextureFetch| Ok(answer(fetch))))).remove(0);
    [0, 1, 2, 3].map(|component| f32::from_bits(pixel[&COLOR(component)]))
}

fn operands(fetch: &TextureFetch) -> [u32; 4] {
    fetch.coordinates.map(|word| word.get().unwrap_or(0))
}

#[test]
fn a_varying_has_a_parameter_for_each_way_that_it_is_interpolated() {
    for chip in CHIPS {
        let program = compile("noperspective sample", "", "v + interpolateAtCentroid(v)", Options::new(chip)).unwrap();
        let (fragment, kinds) =
            (&program.fragment.interface, [Place::Sample, Place::Centroid].map(Interpolation::Linear));
        assert_eq!(Vec::from_iter(fragment.interpolants.iter().map(|each| each.interpolation)), kinds);
        assert_eq!(fragment.barycentrics, kinds[..2 * usize::from(is_evergreen(chip))]);
        assert!(fragment.shades_samples);
        let corners = |input| match input {
            Input::Varying { interpolation, .. } if interpolation == kinds[0] => [1.0; 3],
            _ => [10.0; 3],
        };
        assert_eq!(shade(&program.fragment, &[], corners, None)[3][&COLOR(2)], 11f32.to_bits());
    }
}

#[test]
fn the_primitives_number_passes_through_the_vertex_shader() {
    for chip in CHIPS {
        let program = compile("", "", "gl_PrimitiveID", Options::new(chip)).unwrap();
        assert!(program.vertex.interface.reads_primitive_id);
        assert!(program.vertex.binary.listing().contains("PARAM 0, R0.z"), "{}", program.vertex.binary.listing());
        assert_eq!(shade(&program.fragment, &[], |_| [f32::from_bits(9); 3], None)[0][&COLOR(0)], 9f32.to_bits());
    }
}

#[test]
fn the_second_colour_is_the_second_target_and_alpha_can_be_forced() {
    let second = "\n#extension GL_ARB_explicit_attrib_location : require\nlayout(location = 0, index = 1) out vec4 d;";
    for chip in CHIPS {
        let options = Options { alpha_to_one: true, ..Options::new(chip) };
        let fragment = compile("", second, "(d = v) * 2.0", options).unwrap().fragment;
        let interface = &fragment.interface;
        assert_eq!((interface.color_mask, interface.written_targets, interface.writes_second_color), (0xff, 1, true));
        let pixel = shade(&fragment, &[], |_| [3.0; 3], None).remove(0);
        let outputs = [COLOR(0), COLOR(3), Output::Color { target: 1, component: 0 }];
        assert_eq!(outputs.map(|output| f32::from_bits(pixel[&output])), [6.0, 1.0, 3.0]);
    }
}

#[test]
fn a_rectangle_counts_texels_and_a_sample_is_found_through_fmask() {
    for chip in CHIPS {
        let scaled = |fetch: &TextureFetch| fetch.instruction.normalized.map(|flag| f32::from(flag).to_bits());
        assert_eq!(look_up(chip, "sampler2DRect", "texture(s, v.xy)", scaled)[..2], [0.0; 2]);
        let stored = |fetch: &TextureFetch| match fetch.instruction.modifier {
            1 => [0x0500; 4],
            _ => operands(fetch).map(|operand| (operand as f32).to_bits()),
        };
        let sample = if is_evergreen(chip) { 5.0 } else { 2.0 };
        assert_eq!(look_up(chip, "sampler2DMSArray", "texelFetch(s, ivec3(v), 2)", stored), [1.0, 2.0, 3.0, sample]);
    }
}

#[test]
fn the_level_of_a_shadow_array_becomes_gradients() {
    let answer = |fetch: &TextureFetch| match fetch.instruction.op {
        TexOp::GetTextureResinfo => [64, 1, 5, 1],
        op => [fetch.gradients[0][0].get().unwrap() * u32::from(op == TexOp::SampleCG); 4],
    };
    for chip in CHIPS {
        assert_eq!(look_up(chip, "sampler1DArrayShadow", "textureLod(s, v.xyz, v.w)", answer), [0.25; 4]);
    }
}

#[test]
fn gathers_come_in_the_order_of_opengl_from_evergreen_on() {
    for chip in CHIPS.into_iter().filter(|&chip| is_evergreen(chip)) {
        let order = if chip == Chip::Cayman { [0.0, 1.0, 2.0, 3.0] } else { [2.0, 0.0, 1.0, 3.0] };
        let answer = |fetch: &TextureFetch| {
            assert_eq!((fetch.instruction.op, fetch.instruction.modifier), (TexOp::Gather4O, 2));
            assert_eq!([0, 1].map(|axis| fetch.offsets[axis].get().unwrap()), [3, 4]);
            order.map(f32::to_bits)
        };
        assert_eq!(
            look_up(chip, "sampler2D", "textureGatherOffset(s, v.xy, ivec2(v.zw), 2)", answer),
            [0.0, 1.0, 2.0, 3.0]
        );
    }
}

#[test]
fn a_stage_numbers_only_the_blocks_that_it_reads() {
    let vertex = "uniform A { vec4 a; } as[12]; void main() { gl_Position = as[0].a + as[11].a; }";
    let fragment = "uniform B { vec4 b; } bs[12]; out vec4 c; void main() { c = bs[11].b; }";
    let source = link_desktop_stages(&[(Stage::Vertex, vertex), (Stage::Fragment, fragment)]);
    let number = |name| source.reflection.blocks.iter().position(|block| block.name == name).unwrap() as u32;
    let Program { vertex, fragment, .. } = super::graphics::compile(&source, Options::new(Chip::Barts));
    assert_eq!(vertex.bindings.blocks, [number("A[0]"), number("A[11]")]);
    assert_eq!((fragment.bindings.blocks, fragment.bindings.uniform_sizes), (vec![number("B[11]")], vec![0, 16]));
}
