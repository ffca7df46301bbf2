//! Shaders whose loops, rounding or texels would show how the driver runs them.

use tepui_tests::gl::*;
use tepui_tests::{framebuffer as attach_renderbuffers, parameters, pixel, program, read_pixels, uniform};

use super::support::*;

/// Paints green if a loop takes four steps of `stride`, which `prologue` sets.
fn marching_program(prologue: &str) {
    let march =
        "float steps = 0.0; for (float t = 0.0; t < 1.0; t += stride) steps += 0.25; color = vec4(0, steps, 0, 1);";
    program(COVER, &format!("out vec4 color; void main() {{ {prologue} {march} }}"));
}

#[test]
fn a_discarded_fragment_keeps_no_loop_going() {
    promises(|_| unsafe {
        attach_renderbuffers([16; 2], 0, &[(COLOR_ATTACHMENT0, RGBA8)]);
        marching_program("float stride = gl_FragCoord.x < 1.0 ? 0.0 : 0.25; if (stride <= 0.0) discard;");
        DrawArrays(TRIANGLES, 0, 3);
        assert_eq!([pixel(0, 15), pixel(1, 0), pixel(15, 15)], [[0; 4], GREEN_PIXEL, GREEN_PIXEL]);
    });
}

#[test]
fn a_quad_outside_the_primitive_keeps_no_loop_going() {
    promises(|_| unsafe {
        attach_renderbuffers([64; 2], 0, &[(COLOR_ATTACHMENT0, RGBA8)]);
        marching_program("float stride = max(gl_FragCoord.x, gl_FragCoord.y) > 30.0 ? 0.0 : 0.25;");
        Enable(SCISSOR_TEST);
        Scissor(0, 0, 30, 30);
        DrawArrays(TRIANGLES, 0, 3);
        assert!(read_pixels::<u8>([0, 0, 30, 30]).iter().all(|&pixel| pixel == GREEN_PIXEL));
    });
}

#[test]
fn position_does_not_depend_on_what_else_a_loop_computes() {
    promises(|_| unsafe {
        Enable(RASTERIZER_DISCARD);
        let [alone, accompanied] = ["", "other = sin(other) + cos(other) + exp2(other);"].map(|extra| {
            let vertex = format!(
                "out float other; void main() {{ float x = float(gl_VertexID) + 0.3; other = x;
                   for (int i = 0; i < 60; i++) {{ x *= 1.01; {extra} }} gl_Position = vec4(x, 0, 0, 1); }}"
            );
            let fragment = "in float other; out vec4 color; void main() { color = vec4(other); }";
            capturing_program(&vertex, fragment, INTERLEAVED_ATTRIBS, &[c"gl_Position"]);
            captured::<u32>(16, || DrawArrays(POINTS, 0, 4))
        });
        assert_eq!(alone, accompanied);
        assert!((f32::from_bits(alone[0]) - 0.3 * 1.01f32.powi(60)).abs() < 1e-5);
    });
}

#[test]
fn a_capture_too_large_for_one_pass_is_whole() {
    const COUNT: i32 = 140_000;
    promises(|_| unsafe {
        let vertex = "flat out int id; void main() { id = gl_VertexID; gl_Position = vec4(0); }";
        capturing_program(vertex, PAINT_GREEN, INTERLEAVED_ATTRIBS, &[c"id"]);
        Enable(RASTERIZER_DISCARD);
        assert!(captured::<i32>(COUNT as usize, || DrawArrays(POINTS, 0, COUNT)).into_iter().eq(0..COUNT));
    });
}

#[test]
fn filtering_keeps_infinities() {
    promises(|_| unsafe {
        attach_renderbuffers([1; 2], 0, &[(COLOR_ATTACHMENT0, RGBA32F)]);
        tepui_tests::texture(TEXTURE_2D);
        let texels = [[f32::INFINITY, 2.0, f32::INFINITY, 1.0], [f32::INFINITY, f32::INFINITY, 3.0, 1.0]];
        TexImage2D(TEXTURE_2D, 0, RGBA32F as i32, 2, 1, 0, RGBA, FLOAT, address(&texels));
        parameters(TEXTURE_2D, &[(TEXTURE_MAG_FILTER, LINEAR)]);
        program(
            COVER,
            "uniform highp sampler2D image; uniform float s; out vec4 color; void main() { color = texture(image, vec2(s, 0.5)); }",
        );
        for (s, expected) in [(0.25, texels[0]), (0.5, [f32::INFINITY, f32::INFINITY, f32::INFINITY, 1.0])] {
            Uniform1f(uniform("s"), s);
            DrawArrays(TRIANGLES, 0, 3);
            assert_eq!(read_pixels::<f32>([0, 0, 1, 1]), [expected]);
        }
    });
}

#[test]
fn a_cubes_corner_is_the_mean_of_its_three_faces() {
    promises(|_| unsafe {
        program(
            COVER,
            "uniform highp samplerCube cube; out vec4 color; void main() { color = texture(cube, vec3(1)); }",
        );
        for format in [RGBA8, SRGB8_ALPHA8] {
            tepui_tests::texture(TEXTURE_CUBE_MAP);
            parameters(TEXTURE_CUBE_MAP, &[(TEXTURE_MAG_FILTER, LINEAR)]);
            for (face, color) in
                [RED_PIXEL, GREEN_PIXEL, BLUE_PIXEL].into_iter().flat_map(|color| [color, BLACK_PIXEL]).enumerate()
            {
                TexImage2D(
                    TEXTURE_CUBE_MAP_POSITIVE_X + face as u32,
                    0,
                    format as i32,
                    1,
                    1,
                    0,
                    RGBA,
                    UNSIGNED_BYTE,
                    address(&color),
                );
            }
            DrawArrays(TRIANGLES, 0, 3);
            assert_eq!(corner(), [85, 85, 85, 255]);
        }
    });
}

#[test]
fn a_depth_buffer_can_be_sampled_while_it_is_attached_and_not_written() {
    promises(|_| unsafe {
        attach_renderbuffers([300; 2], 0, &[(COLOR_ATTACHMENT0, RGBA8)]);
        let depth = tepui_tests::texture(TEXTURE_2D);
        TexStorage2D(TEXTURE_2D, 1, DEPTH_COMPONENT24, 300, 300);
        parameters(TEXTURE_2D, &[(TEXTURE_MIN_FILTER, NEAREST), (TEXTURE_MAG_FILTER, NEAREST)]);
        FramebufferTexture2D(FRAMEBUFFER, DEPTH_ATTACHMENT, TEXTURE_2D, depth, 0);
        Clear(DEPTH_BUFFER_BIT);
        sampling_program();
        DrawArrays(TRIANGLES, 0, 3);
        assert_eq!(corner(), RED_PIXEL);
    });
}

#[test]
fn hundreds_of_values_stay_live_across_branches_and_a_loop() {
    const VALUES: u32 = 700;
    let each = |line: &dyn Fn(u32) -> String| String::from_iter((0..VALUES).map(line));
    let made = each(&|i| format!("uint a{i} = x + {i}u; if (x == {}u) {{ a{i} /= y; }}\n", i % 7));
    let used = each(&|i| format!("if (x > {}u) sum = sum / y + a{i};\n", i % 5));
    let vertex = format!(
        "uniform uint y; flat out uint sum; void main() {{ uint x = uint(gl_VertexID); sum = 0u; {made}
           for (uint trip = 0u; trip < y; trip++) {{ {used} }} gl_Position = vec4(0); }}"
    );
    let expected = Vec::from_iter((0..20).map(|x| {
        let steps = (0..VALUES).chain(0..VALUES).filter(|i| x > i % 5);
        steps.fold(0, |sum, i| sum / 2 + if x == i % 7 { (x + i) / 2 } else { x + i })
    }));
    promises(|_| unsafe {
        capturing_program(&vertex, PAINT_GREEN, INTERLEAVED_ATTRIBS, &[c"sum"]);
        Uniform1ui(uniform("y"), 2);
        Enable(RASTERIZER_DISCARD);
        assert_eq!(captured::<u32>(20, || DrawArrays(POINTS, 0, 20)), expected);
    });
}
