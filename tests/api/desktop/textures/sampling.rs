//! What shaders read from borders, buffers and the edges of cubes.

use tepui_tests::desktop::*;
use tepui_tests::{buffer, draw_quad, parameters, pixel, program, texture};

use super::conforms;

fn paint(sampler: &str, color: &str) {
    let vertex = "#version 140\nin vec4 position; void main() { gl_Position = position; }";
    program(vertex, &format!("#version 140\nuniform {sampler} s; out vec4 color; void main() {{ color = {color}; }}"));
}

#[track_caller]
fn assert_paints(expected: [u8; 4]) {
    draw_quad();
    let found = pixel(0, 0);
    assert!(found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 2), "{found:?}");
}

#[test]
fn each_level_gives_the_border_its_own_share() {
    conforms(|| unsafe {
        // Filtered in integers, and in floats.
        for format in [RGBA8, RGBA16] {
            texture(TEXTURE_2D);
            for (level, size) in [(0, 2), (1, 1)] {
                let white = [255u8; 16].as_ptr().cast();
                TexImage2D(TEXTURE_2D, level, format as i32, size, size, 0, RGBA, UNSIGNED_BYTE, white);
            }
            TexParameterfv(TEXTURE_2D, TEXTURE_BORDER_COLOR, [0.0, 0.5, 2.0, -1.0].as_ptr());
            parameters(TEXTURE_2D, &[(TEXTURE_MIN_FILTER, LINEAR_MIPMAP_LINEAR), (TEXTURE_MAG_FILTER, LINEAR)]);
            parameters(TEXTURE_2D, &[(TEXTURE_WRAP_S, CLAMP_TO_BORDER)]);
            // Level 0 has a quarter of its weight inside, and level 1 three eighths.
            paint("sampler2D", "textureLod(s, vec2(-0.125, 0.5), 0.5)");
            assert_paints([80, 167, 255, 80]);
            parameters(TEXTURE_2D, &[(TEXTURE_WRAP_S, CLAMP)]);
            assert_paints([128, 191, 255, 128]);
        }
    });
}

#[test]
fn the_level_is_chosen_before_coordinates_are_clamped() {
    conforms(|| unsafe {
        texture(TEXTURE_2D);
        for (level, color) in (0..).zip([[255u8, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]]) {
            let (size, texels) = (4 >> level, [color; 16]);
            TexImage2D(TEXTURE_2D, level, RGBA8 as i32, size, size, 0, RGBA, UNSIGNED_BYTE, texels.as_ptr().cast());
        }
        parameters(TEXTURE_2D, &[(TEXTURE_MIN_FILTER, LINEAR_MIPMAP_NEAREST), (TEXTURE_MAG_FILTER, LINEAR)]);
        parameters(TEXTURE_2D, &[(TEXTURE_WRAP_S, CLAMP)]);
        // Two texels to a pixel, and beyond the edge, where the border has half of the weight.
        for (bias, expected) in [("", [0, 128, 0, 128]), (", 1.0", [0, 0, 128, 128])] {
            paint("sampler2D", &format!("texture(s, vec2(2.0 + gl_FragCoord.x / 2.0, 0.5){bias})"));
            assert_paints(expected);
        }
    });
}

#[test]
fn a_buffer_texture_follows_its_buffer() {
    conforms(|| unsafe {
        let name = buffer(TEXTURE_BUFFER, &[[0u8; 4], [10, 20, 30, 40]]);
        BindTexture(TEXTURE_BUFFER, 1);
        TexBuffer(TEXTURE_BUFFER, RGBA8, name);
        paint("samplerBuffer", "texelFetch(s, textureSize(s) - 1)");
        // A draw that is still pending keeps the old texel.
        draw_quad();
        BufferSubData(TEXTURE_BUFFER, 4, 4, [50u8; 4].as_ptr().cast());
        Viewport(0, 0, 1, 1);
        assert_paints([50; 4]);
        assert_eq!(pixel(1, 1), [10, 20, 30, 40]);
        BufferData(TEXTURE_BUFFER, 12, [[0u8; 4], [0; 4], [90; 4]].as_ptr().cast(), STATIC_DRAW);
        assert_paints([90; 4]);
        DeleteBuffers(1, &name);
        assert_paints([90; 4]);
    });
}

#[test]
fn cube_maps_become_seamless_at_once() {
    conforms(|| unsafe {
        texture(TEXTURE_CUBE_MAP);
        for face in TEXTURE_CUBE_MAP_POSITIVE_X..=TEXTURE_CUBE_MAP_NEGATIVE_Z {
            let color = [if face == TEXTURE_CUBE_MAP_POSITIVE_X { 200u8 } else { 0 }; 4];
            TexImage2D(face, 0, RGBA8 as i32, 1, 1, 0, RGBA, UNSIGNED_BYTE, color.as_ptr().cast());
        }
        parameters(TEXTURE_CUBE_MAP, &[(TEXTURE_MIN_FILTER, LINEAR), (TEXTURE_MAG_FILTER, LINEAR)]);
        paint("samplerCube", "texture(s, vec3(1, 0.5, 0))");
        assert_paints([200; 4]);
        Enable(TEXTURE_CUBE_MAP_SEAMLESS);
        assert_paints([150; 4]);
    });
}
