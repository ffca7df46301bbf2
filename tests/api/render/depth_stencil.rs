//! The scissor, depth and stencil tests, and their clears.

use tepui_tests::*;

use super::scene::*;

const DEPTH_FORMATS: [(&str, u32); 5] =
    named![DEPTH_COMPONENT16, DEPTH_COMPONENT24, DEPTH_COMPONENT32F, DEPTH24_STENCIL8, DEPTH32F_STENCIL8];
const STENCIL_FORMATS: [(&str, u32); 3] = named![STENCIL_INDEX8, DEPTH24_STENCIL8, DEPTH32F_STENCIL8];
const OPERATIONS: [(&str, u32); 8] = named![KEEP, ZERO, REPLACE, INCR, DECR, INVERT, INCR_WRAP, DECR_WRAP];

fn target_with(size: [i32; 2], format: u32) -> u32 {
    let point = match format {
        gl::STENCIL_INDEX8 => gl::STENCIL_ATTACHMENT,
        gl::DEPTH24_STENCIL8 | gl::DEPTH32F_STENCIL8 => gl::DEPTH_STENCIL_ATTACHMENT,
        _ => gl::DEPTH_ATTACHMENT,
    };
    framebuffer(size, 0, &[(gl::COLOR_ATTACHMENT0, gl::RGBA8), (point, format)])
}

/// Binds a framebuffer whose depth is a new texture, which is left bound.
fn depth_texture_target(size: [i32; 2], format: u32) {
    target(size, gl::RGBA8);
    let name = texture(gl::TEXTURE_2D);
    unsafe {
        gl::TexStorage2D(gl::TEXTURE_2D, 1, format, size[0], size[1]);
        gl::FramebufferTexture2D(gl::FRAMEBUFFER, gl::DEPTH_ATTACHMENT, gl::TEXTURE_2D, name, 0);
    }
}

/// Columns of stencil values, with both ends of the range among them.
fn lay_stencil() {
    unsafe {
        gl::StencilMask(0xff);
        gl::Enable(gl::SCISSOR_TEST);
        for (column, value) in [0, 1, 2, 0x35, 0x36, 0x75, 0x80, 254, 255, 0x34].into_iter().enumerate() {
            gl::Scissor(4 * column as i32, 0, 4, SMALL[1]);
            gl::ClearBufferiv(gl::STENCIL, 0, &value);
        }
        gl::Disable(gl::SCISSOR_TEST);
    }
}

#[test]
fn every_depth_function_in_every_format() {
    compare_with_mesa(|gallery| unsafe {
        shade_vertices("flat");
        gl::Enable(gl::DEPTH_TEST);
        for (format_name, format) in DEPTH_FORMATS {
            target_with([100, 70], format);
            for (function_name, function) in COMPARISONS {
                gl::ClearDepthf(0.5);
                clear([0.0; 4]);
                gl::DepthFunc(gl::ALWAYS);
                draw_triangles(&mut rng(), 4, 1.0);
                // The first four come again, at just the same depths.
                gl::DepthFunc(function);
                draw_triangles(&mut rng(), 10, 1.0);
                gallery.add::<u8>(format!("{format_name} {function_name}"), EDGES);
            }
        }
    });
}

#[test]
fn hidden_surfaces_stay_hidden_as_the_state_changes() {
    compare_with_mesa(|gallery| unsafe {
        let mut rng = rng();
        target_with(LARGE, gl::DEPTH_COMPONENT24);
        let programs = [shade_vertices(""), shade("", "color = vec4(uv, 1, 1); gl_FragDepth = noise(1u).x;")];
        gl::Enable(gl::DEPTH_TEST);
        for frame in 0..4 {
            gl::DepthMask(gl::TRUE);
            gl::ClearDepthf([1.0, 0.0, 0.6, 1.0][frame]);
            clear([0.0; 4]);
            for _ in 0..25 {
                gl::DepthFunc([gl::LESS, gl::LESS, gl::LEQUAL, gl::GREATER, gl::ALWAYS][rng.usize(..5)]);
                gl::DepthMask((rng.u8(..4) > 0).into());
                gl::UseProgram(programs[usize::from(frame == 3 && rng.u8(..4) == 0)]);
                if integer(gl::CURRENT_PROGRAM) as u32 == programs[1] {
                    draw_quad();
                }
                gl::UseProgram(programs[0]);
                draw_triangles(&mut rng, 3, 1.4);
            }
            gallery.add::<u8>(frame, EDGES);
        }
    });
}

#[test]
fn depth_is_ranged_offset_and_stored() {
    compare_with_mesa(|gallery| unsafe {
        for (name, format) in DEPTH_FORMATS {
            // One unit is up to the driver, but must be resolvable: from one to two steps of the format.
            let step = if format == gl::DEPTH_COMPONENT16 { 1.0 / 65535.0 } else { 1.0 / f64::from(1 << 23) };
            for case @ (near, far, factor, units) in
                [(0.0, 1.0, 0.0, 0.0), (0.8, 0.3, 0.0, 0.0), (0.0, 1.0, 2.5, 0.0), (0.2, 0.7, -1.0, 100.0)]
            {
                depth_texture_target([100, 70], format);
                shade_vertices("");
                clear([0.0; 4]);
                gl::Enable(gl::DEPTH_TEST);
                gl::Enable(gl::POLYGON_OFFSET_FILL);
                gl::DepthRangef(near, far);
                gl::PolygonOffset(factor, units);
                draw_triangles(&mut rng(), 6, 1.0);
                super::formats::show_texels(super::format_table::Kind::Float, [100, 70]);
                // Snapping a vertex moves depth along its slope, and the slope itself may be taken in two ways.
                let allowed = 2e-4 + step * (1.0 + f64::from(units)) + f64::from(factor.abs()) * 0.01;
                gallery.add::<f32>(format!("{name} {case:?}"), Tolerance::within(allowed).except(0.01));
            }
        }
    });
}

#[test]
fn one_unit_of_offset_settles_a_tie() {
    compare_with_mesa(|gallery| unsafe {
        shade_vertices("flat");
        gl::Enable(gl::DEPTH_TEST);
        gl::Enable(gl::POLYGON_OFFSET_FILL);
        for (name, format) in DEPTH_FORMATS {
            target_with([100, 70], format);
            for (factor, units, function) in [(0.0, -1.0, gl::LESS), (0.0, 1.0, gl::LEQUAL), (-1.0, 0.0, gl::LESS)] {
                let mut rng = rng();
                let positions = [[-0.9, -0.8, -0.5, 1.0], [0.9, -0.7, 0.7, 1.0], [0.1, 0.9, 0.1, 1.0]];
                clear([0.0; 4]);
                gl::DepthFunc(function);
                for scale in [0.0, 1.0] {
                    gl::PolygonOffset(factor * scale, units * scale);
                    set_vertices(&mut rng, &positions);
                    gl::DrawArrays(gl::TRIANGLES, 0, 3);
                }
                gallery.add::<u8>(format!("{name} {factor} {units}"), EDGES);
            }
        }
    });
}

#[test]
fn every_stencil_function_in_every_format() {
    compare_with_mesa(|gallery| unsafe {
        shade("", "color = vec4(1);");
        gl::Enable(gl::STENCIL_TEST);
        for (format_name, format) in STENCIL_FORMATS {
            target_with(SMALL, format);
            lay_stencil();
            for (name, function) in COMPARISONS {
                for (reference, mask) in [(0x35, 0xff), (0x35, 0x3f), (300, !0), (-1, !0)] {
                    gl::Clear(gl::COLOR_BUFFER_BIT);
                    gl::StencilFunc(function, reference, mask);
                    draw_quad();
                    gallery.add::<u8>(format!("{format_name} {name} {reference} {mask:#x}"), Tolerance::EXACT);
                }
            }
        }
    });
}

#[test]
fn every_stencil_operation_on_each_face_and_outcome() {
    compare_with_mesa(|gallery| unsafe {
        let white = shade("", "color = vec4(1);");
        for (format_name, format) in STENCIL_FORMATS {
            target_with(SMALL, format);
            for case in 0..16 {
                gl::ClearBufferfv(gl::DEPTH, 0, &0.5);
                lay_stencil();
                gl::UseProgram(white);
                gl::Enable(gl::STENCIL_TEST);
                gl::Enable(gl::DEPTH_TEST);
                for (shift, face, function) in [(0, gl::FRONT, gl::EQUAL), (3, gl::BACK, gl::NOTEQUAL)] {
                    let [fail, hidden, pass] = [0, 1, 2].map(|outcome| OPERATIONS[(case + shift + outcome) % 8].1);
                    gl::StencilOpSeparate(face, fail, hidden, pass);
                    gl::StencilFuncSeparate(face, function, 0xa1 + 2 * shift as i32, 1);
                    gl::StencilMaskSeparate(face, if case < 8 { 0xff } else { 0x3d << shift });
                }
                // Four bands: each face, in front of the cleared depth and behind it.
                for (band, (front, depth)) in
                    [(gl::CCW, 0.2), (gl::CCW, 0.8), (gl::CW, 0.2), (gl::CW, 0.8)].into_iter().enumerate()
                {
                    gl::Viewport(0, 5 * band as i32, SMALL[0], 5);
                    gl::FrontFace(front);
                    gl::DepthRangef(depth, depth);
                    draw_quad();
                }
                gl::Viewport(0, 0, SMALL[0], SMALL[1]);
                show_stencil();
                gallery.add::<u8>(format!("{format_name} {case}"), Tolerance::EXACT);
            }
        }
    });
}

#[test]
fn clears_and_draws_obey_the_scissor_and_masks() {
    compare_with_mesa(|gallery| unsafe {
        let mut rng = rng();
        let triangles = shade_vertices("flat");
        for (name, format) in &STENCIL_FORMATS[1..] {
            target_with(LARGE, *format);
            gl::UseProgram(triangles);
            gl::StencilMask(0xff);
            gl::DepthMask(gl::TRUE);
            gl::ColorMask(1, 1, 1, 1);
            clear([0.0; 4]);
            for capability in [gl::SCISSOR_TEST, gl::DEPTH_TEST, gl::STENCIL_TEST] {
                gl::Enable(capability);
            }
            gl::StencilFunc(gl::ALWAYS, 0, 0);
            gl::StencilOp(gl::KEEP, gl::INVERT, gl::INCR);
            for step in 0..60 {
                let [x, y, width, height] = [rng.i32(-30..180), rng.i32(-30..130), rng.i32(0..200), rng.i32(0..150)];
                if step % 16 == 5 {
                    gl::Scissor(0, 0, 300, 300)
                } else {
                    gl::Scissor(x, y, width, height)
                }
                let [red, green, blue, depth] = [(); 4].map(|()| u8::from(rng.u8(..4) > 0));
                gl::ColorMask(red, green, blue, 1);
                gl::DepthMask(depth);
                gl::StencilMask(if rng.bool() { 0xff } else { rng.u32(..256) });
                gl::ClearColor(rng.f32(), rng.f32(), rng.f32(), rng.f32());
                gl::ClearDepthf(rng.f32());
                gl::ClearStencil(rng.i32(0..512));
                let buffers = [gl::COLOR_BUFFER_BIT, gl::DEPTH_BUFFER_BIT, gl::STENCIL_BUFFER_BIT];
                gl::Clear(buffers.into_iter().filter(|_| rng.bool()).sum());
                draw_triangles(&mut rng, 1, 1.0);
                if step % 20 == 19 {
                    gallery.add::<u8>(format!("{name} at step {step}"), EDGES);
                }
            }
            gl::Disable(gl::SCISSOR_TEST);
            gl::ColorMask(1, 1, 1, 1);
            show_stencil();
            gallery.add::<u8>(format!("{name} stencil"), Tolerance::EXACT.except(0.003));
        }
    });
}
