//! Each kind of lookup hands the sampler the operands that the hardware expects.

use tepui_ir::{Input, Output};
use tepui_r600::TexOp;
use tepui_simulator::shader::TextureFetch;
use tepui_translators::r600::{FIRST_TEXTURE_RESOURCE, Options};

use super::CHIPS;
use super::graphics::{compile, link, shade};

/// `v` is this at the first pixel. It grows by a quarter to the right, and by one downwards.
const FIRST: [f32; 4] = [0.5, -2.0, 1.5, 3.0];

/// The first pixel's colour, where the sampler answers with what `answer` makes of its request and its slot.
fn check(uniform: &str, expression: &str, answer: impl Fn(&TextureFetch, u32) -> [f32; 4], expected: [f32; 4]) {
    let vertex = "#version 300 es\nin vec4 a; out vec4 v; void main() { gl_Position = a; v = a; }";
    let fragment = format!(
        "#version 300 es\nprecision highp float; uniform highp {uniform}; in vec4 v; out vec4 color;
        void main() {{ color = vec4({expression}); }}"
    );
    let corners = |input| match input {
        Input::Varying { slot, .. } => [0.0, 1.0, 2.0].map(|step| FIRST[usize::from(slot)] + step),
        _ => unreachable!("it reads only `v`"),
    };
    for chip in CHIPS {
        let shader = compile(&link(vertex, &fragment), Options::new(chip)).fragment;
        let sampler = Box::new(|fetch: &TextureFetch| {
            assert_eq!(fetch.resource, fetch.sampler + u32::from(FIRST_TEXTURE_RESOURCE));
            Ok(answer(fetch, shader.bindings.textures[fetch.sampler as usize]).map(f32::to_bits))
        });
        let pixel = shade(&shader, &[], corners, Some(sampler)).remove(0);
        let color = [0, 1, 2, 3].map(|component| f32::from_bits(pixel[&Output::Color { target: 0, component }]));
        assert_eq!(color, expected, "{expression} on {chip}");
    }
}

/// Answers with the first `count` coordinates, if the instruction is `op`.
fn echo(op: TexOp, count: usize) -> impl Fn(&TextureFetch, u32) -> [f32; 4] {
    move |fetch, _| {
        assert_eq!(fetch.instruction.op, op);
        std::array::from_fn(
            |lane| if lane < count { fetch.coordinates[lane].get_float().unwrap_or(f32::NAN) } else { 0.0 },
        )
    }
}

#[test]
fn coordinates_layers_and_levels_take_their_lanes() {
    check("sampler2D s", "texture(s, v.wx)", echo(TexOp::Sample, 2), [3.0, 0.5, 0.0, 0.0]);
    check("sampler2D s", "textureLod(s, v.xy, 0.0)", echo(TexOp::SampleLz, 2), [0.5, -2.0, 0.0, 0.0]);
    check("sampler3D s", "textureLod(s, v.xyz, v.x)", echo(TexOp::SampleL, 4), [0.5, -2.0, 1.5, 0.5]);
    check("sampler2DArray s", "texture(s, v.xyz, v.w)", echo(TexOp::SampleLb, 4), [0.5, -2.0, 2.0, 3.0]);
    // The face is -y, on which s follows x and t follows -z.
    check("samplerCube s", "texture(s, v.xyz)", echo(TexOp::Sample, 3), [1.625, 1.125, 3.0, 0.0]);
}

#[test]
fn a_reference_takes_the_last_free_lane() {
    let lane = |op, at: usize| move |fetch: &TextureFetch, slot| [echo(op, 4)(fetch, slot)[at]; 4];
    check("sampler2DShadow s", "texture(s, v.xyz)", lane(TexOp::SampleC, 3), [1.5; 4]);
    check("sampler2DShadow s", "textureLod(s, v.xyz, v.w)", lane(TexOp::SampleCL, 2), [1.5; 4]);
    check("samplerCubeShadow s", "texture(s, v, 1.0)", lane(TexOp::SampleCG, 3), [3.0; 4]);
}

#[test]
fn offsets_are_half_texels_but_are_added_to_a_fetch() {
    let offsets = |fetch: &TextureFetch, _| [0, 1, 2, 2].map(|axis| fetch.instruction.offset[axis].into());
    check("sampler2D s", "textureOffset(s, v.xy, ivec2(-8, 7))", offsets, [-16.0, 14.0, 0.0, 0.0]);
    let texel = |fetch: &TextureFetch, _| [0, 1, 3, 3].map(|lane| fetch.coordinates[lane].get().unwrap() as i32 as f32);
    check("sampler2D s", "texelFetchOffset(s, ivec2(v.yz), 2, ivec2(5, 1))", texel, [3.0, 2.0, 2.0, 2.0]);
    let size =
        |fetch: &TextureFetch, _| [8, 4, 2, 1].map(|size| f32::from_bits(size << fetch.coordinates[0].get().unwrap()));
    check("sampler3D s", "textureSize(s, 1), 0", size, [16.0, 8.0, 4.0, 0.0]);
}

#[test]
fn gradients_are_set_first_and_follow_a_cubes_face() {
    let gradients =
        |fetch: &TextureFetch, _| [0, 1, 2, 3].map(|at| fetch.gradients[at / 2][at % 2].get_float().unwrap());
    check("sampler2D s", "textureGrad(s, v.xy, v.zw, v.yx)", gradients, [1.5, 3.0, -2.0, 0.5]);
    check(
        "samplerCube s",
        "textureGrad(s, v.xyz, vec3(1, 0, 2), vec3(0, -4, 0))",
        gradients,
        [0.25, -0.5, -0.25, 0.75],
    );
    check("sampler2D s", "dFdx(v.x), dFdy(v.y * 3.0), fwidth(v.z), 0", gradients, [0.25, 3.0, 1.25, 0.0]);
}

#[test]
fn each_slot_gets_its_own_sampler() {
    check(
        "sampler2D s[3]",
        "texture(s[2], v.xy).xy, texture(s[1], v.xy).xy",
        |_, slot| [slot as f32; 4],
        [2.0, 2.0, 1.0, 1.0],
    );
}

#[test]
fn a_sampler_may_be_indexed_by_a_loop_that_is_not_unrolled() {
    let source = link(
        "void main() { gl_Position = vec4(0.0); }",
        "precision highp float; uniform sampler2D other, s[3];
        void main() {
            gl_FragColor = texture2D(other, vec2(0.0)) * 0.0;
            for (int i = 0; i < 100000; i++) {
                if (float(i) >= min(gl_FragCoord.x, 3.0)) break;
                gl_FragColor += texture2D(s[i], vec2(0.0));
            }
        }",
    );
    for chip in CHIPS {
        let shader = compile(&source, Options::new(chip)).fragment;
        assert_eq!(shader.bindings.textures, [1, 2, 3]);
        let sampler = Box::new(|fetch: &TextureFetch| Ok([10f32.powi(fetch.sampler as i32).to_bits(); 4]));
        let pixels = shade(&shader, &[], |_| [0.0; 3], Some(sampler));
        let reds: Vec<_> =
            pixels.iter().map(|pixel| f32::from_bits(pixel[&Output::Color { target: 0, component: 0 }])).collect();
        assert_eq!(reds, [1.0, 11.0, 111.0, 111.0], "on {chip}");
    }
}
