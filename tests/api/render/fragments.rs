//! What a fragment shader is given, and what it can do besides colour.

use tepui_tests::*;

use super::scene::*;

/// Vertices are snapped, by up to 1/32 of a pixel, and values are interpolated between either kind.
const INTERPOLATED: Tolerance = Tolerance::within(1e-3).relative(1e-3).except(0.003);

#[test]
fn inputs_are_interpolated_in_perspective() {
    compare_with_mesa(|gallery| {
        target(LARGE, gl::RGBA32F);
        for value in ["vec4(uv, 0, 1)", "gl_FragCoord", "vec4(dFdx(gl_FragCoord.xy), dFdy(gl_FragCoord.xy))"] {
            shade("", &format!("color = {value};"));
            clear([0.0; 4]);
            draw_triangles(&mut rng(), 8, 1.2);
            gallery.add::<f32>(value, INTERPOLATED);
        }
    });
}

#[test]
fn many_varyings_arrive() {
    compare_with_mesa(|gallery| {
        target(LARGE, gl::RGBA32F);
        let list = "DIRECTION vec4 a[9]; DIRECTION mat3 m; flat DIRECTION ivec2 i; DIRECTION float f;";
        program(
            &format!(
                "in vec4 position; {} void main() {{
                    gl_Position = position;
                    for (int k = 0; k < 9; k++) a[k] = position * float(k) / 8.0;
                    m = mat3(position.xyz, position.yzw, position.wxy);
                    i = ivec2(gl_VertexID, -3);
                    f = position.z;
                }}",
                list.replace("DIRECTION", "out")
            ),
            &format!(
                "out vec4 color; {} void main() {{ int k = int(gl_FragCoord.x); color = a[k % 9] + vec4(m[k % 3], f) + vec4(i, i); }}",
                list.replace("DIRECTION", "in")
            ),
        );
        clear([0.0; 4]);
        draw_triangles(&mut rng(), 8, 1.2);
        gallery.add::<f32>("varyings", INTERPOLATED);
    });
}

#[test]
fn derivatives_hold_at_edges_and_beside_discarded_fragments() {
    compare_with_mesa(|gallery| unsafe {
        full_target(LARGE, 0);
        gl::Enable(gl::DEPTH_TEST);
        // With w at 1 the inputs are linear, so that either row or column of a quad gives the same difference.
        shade(
            "",
            "color = vec4(dFdx(uv.x), dFdy(uv.y), fwidth(uv.x - uv.y), dFdy(uv.x)) * 50.0; if (noise(1u).x < 0.3) discard;",
        );
        let mut positions = random_positions(&mut rng(), 60, 0.6);
        positions.iter_mut().for_each(|position| position[3] = 1.0);
        attribute(0, &positions);
        clear([0.0; 4]);
        gl::DrawArrays(gl::TRIANGLES, 0, 60);
        gallery.add::<u8>("derivatives", EDGES);
    });
}

#[test]
fn discarded_fragments_write_nothing() {
    compare_with_mesa(|gallery| unsafe {
        full_target(LARGE, 0);
        for (name, body) in [
            ("at once", "if (noise(1u).x < 0.5) discard; color = vec4(uv, 0, 1);"),
            (
                "in a loop",
                "for (float n = noise(2u).x; n < 0.9; n += 0.21) if (fract(n * 7.0) < 0.2) discard; color = uv.xxyy;",
            ),
            (
                "in whole blocks",
                "color = uv.yxyx; if (((int(gl_FragCoord.x) ^ int(gl_FragCoord.y)) & 16) == 0) discard;",
            ),
            ("always", "color = vec4(1); discard;"),
        ] {
            clear([0.0; 4]);
            gl::Enable(gl::DEPTH_TEST);
            gl::Enable(gl::STENCIL_TEST);
            gl::StencilFunc(gl::ALWAYS, 0, 0);
            gl::StencilOp(gl::KEEP, gl::INVERT, gl::INCR);
            let mut rng = rng();
            shade("", body);
            draw_triangles(&mut rng, 6, 1.0);
            shade_vertices("flat");
            draw_triangles(&mut rng, 6, 1.0);
            gallery.add::<u8>(name, EDGES);
            show_stencil();
            gallery.add::<u8>(format!("{name}, stencil"), Tolerance::EXACT.except(0.003));
        }
    });
}

#[test]
fn a_shader_chooses_its_depth() {
    compare_with_mesa(|gallery| unsafe {
        gl::Enable(gl::DEPTH_TEST);
        gl::DepthFunc(gl::LEQUAL);
        for (name, format) in named![DEPTH_COMPONENT16, DEPTH_COMPONENT24, DEPTH_COMPONENT32F] {
            framebuffer(LARGE, 0, &[(gl::COLOR_ATTACHMENT0, gl::RGBA8), (gl::DEPTH_ATTACHMENT, format)]);
            let mut rng = rng();
            clear([0.0; 4]);
            // Clamped at both ends, so that the second quad ties with the first there.
            for seed in 1..3 {
                paint("", &format!("color = noise({seed}u); gl_FragDepth = color.x * 1.5 - 0.25;"));
            }
            shade("", "color = vec4(uv, 1, 1); gl_FragDepth = 1.0 - gl_FragCoord.z;");
            draw_triangles(&mut rng, 4, 1.0);
            shade_vertices("flat");
            draw_triangles(&mut rng, 4, 1.0);
            gallery.add::<u8>(name, EDGES);
        }
    });
}
