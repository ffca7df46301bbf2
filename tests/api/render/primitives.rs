//! Assembly, clipping, culling and rasterisation.

use std::ptr;

use tepui_tests::*;

use super::scene::*;

const MODES: [(&str, u32); 7] = named![POINTS, LINES, LINE_STRIP, LINE_LOOP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN];

/// A line may stray from the diamond-exit rule by a pixel, and be one fragment longer or shorter
/// (section 3.5.1). Its colours are taken at the nearest point of the line or at the major axis.
const LINES: Tolerance = Tolerance::within(4.0).except(0.001);

fn tolerance(mode: u32) -> Tolerance {
    match mode {
        gl::POINTS => ONE_STEP.except(0.0005),
        gl::LINES | gl::LINE_STRIP | gl::LINE_LOOP => LINES,
        _ => EDGES,
    }
}

#[test]
fn every_mode_smooth_and_flat_whole_and_clipped() {
    compare_with_mesa(|gallery| {
        target(LARGE, gl::RGBA8);
        for qualifier in ["smooth", "flat"] {
            shade_vertices(qualifier);
            for (name, mode) in MODES {
                for reach in [1.0, 1.7] {
                    let (mut rng, count) = (rng(), if mode == gl::POINTS { 3000 } else { 23 });
                    let positions = random_positions(&mut rng, count + 2, reach);
                    set_vertices(&mut rng, &positions);
                    clear([0.0; 4]);
                    unsafe { gl::DrawArrays(mode, 2, count as i32) };
                    gallery.add::<u8>(format!("{name} {qualifier} {reach}"), tolerance(mode));
                }
            }
        }
    });
}

#[test]
fn indices_of_each_size_restart_every_mode() {
    compare_with_mesa(|gallery| unsafe {
        target(LARGE, gl::RGBA8);
        shade_vertices("flat");
        let mut rng = rng();
        let positions = random_positions(&mut rng, 250, 1.0);
        set_vertices(&mut rng, &positions);
        gl::Enable(gl::PRIMITIVE_RESTART_FIXED_INDEX);
        let mut indices = Vec::new();
        for run in [0, 7, 1, 2, 0, 5, 3, 4] {
            indices.extend((0..run).map(|_| rng.u32(..250)).chain([u32::MAX]));
        }
        indices.extend([3, 100, 200, 17]);
        for (size, index_type) in [(1, gl::UNSIGNED_BYTE), (2, gl::UNSIGNED_SHORT), (4, gl::UNSIGNED_INT)] {
            let bytes: Vec<_> = indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size)).collect();
            buffer(gl::ELEMENT_ARRAY_BUFFER, &bytes);
            for (name, mode) in MODES {
                clear([0.0; 4]);
                gl::DrawElements(mode, indices.len() as i32 - 2, index_type, ptr::without_provenance(2 * size));
                gallery
                    .add::<u8>(format!("{name} {size}"), if mode == gl::POINTS { ONE_STEP } else { tolerance(mode) });
            }
        }
    });
}

#[test]
fn long_strips_fans_and_loops_hold_together() {
    compare_with_mesa(|gallery| unsafe {
        const COUNT: usize = 5001;
        target([256, 128], gl::RGBA8);
        shade_vertices("flat");
        gl::Enable(gl::CULL_FACE);
        for (name, mode) in &MODES[2..] {
            // A band that winds inwards, or for a fan a circle.
            let vertex = |index: usize| {
                let along = index as f32 / COUNT as f32;
                let (angle, radius) = match *mode {
                    gl::TRIANGLE_FAN => (along * 6.0, if index == 0 { 0.0 } else { 0.95 }),
                    gl::LINE_STRIP | gl::LINE_LOOP => (along * 6.0, 0.95 - along * 0.5),
                    _ => (along * 25.0, 0.8 - along * 0.7 + (index % 2) as f32 * 0.15),
                };
                [radius * angle.cos(), radius * angle.sin(), 0.0, 1.0]
            };
            attribute(0, &(0..COUNT).map(vertex).collect::<Vec<_>>());
            attribute(1, &(0..COUNT).map(|index| [index as f32 / COUNT as f32, 1.0]).collect::<Vec<_>>());
            buffer(gl::ELEMENT_ARRAY_BUFFER, &(0..COUNT as u16).collect::<Vec<_>>());
            for indexed in [false, true] {
                clear([0.0; 4]);
                // Mesa closes each part of a long indexed loop.
                if indexed && !(*mode == gl::LINE_LOOP && loader::is_mesa()) {
                    gl::DrawElements(*mode, COUNT as i32, gl::UNSIGNED_SHORT, ptr::null());
                } else {
                    gl::DrawArrays(*mode, 0, COUNT as i32);
                }
                gallery.add::<u8>(format!("{name} {indexed}"), tolerance(*mode));
            }
        }
    });
}

#[test]
fn instances_advance_their_attributes() {
    compare_with_mesa(|gallery| unsafe {
        target(LARGE, gl::RGBA8);
        program(
            "in vec4 position; layout(location = 1) in vec4 tint; layout(location = 2) in vec2 shift; flat out vec4 shade;
            void main() {
                gl_Position = vec4(position.xy * 0.1 + shift, 0, 1);
                gl_PointSize = 1.0;
                shade = vec4(tint.xy, float(gl_InstanceID) / 40.0, float(gl_VertexID) / 8.0);
            }",
            "flat in vec4 shade; out vec4 color; void main() { color = shade; }",
        );
        let mut rng = rng();
        let positions = random_positions(&mut rng, 20, 1.0);
        set_vertices(&mut rng, &positions);
        attribute(2, &random_positions(&mut rng, 40, 0.5));
        gl::VertexAttribDivisor(1, 3);
        gl::VertexAttribDivisor(2, 1);
        buffer(gl::ELEMENT_ARRAY_BUFFER, &[5u8, 0, 7, 2, 4, 1]);
        for (name, mode) in MODES {
            let count = if mode == gl::POINTS || mode >= gl::TRIANGLES { 40 } else { 7 };
            clear([0.0; 4]);
            gl::DrawArraysInstanced(mode, 1, 4, count);
            gallery.add::<u8>(name, tolerance(mode));
            clear([0.0; 4]);
            gl::DrawElementsInstanced(mode, 6, gl::UNSIGNED_BYTE, ptr::null(), count);
            gallery.add::<u8>(format!("{name} indexed"), tolerance(mode));
        }
    });
}

#[test]
fn faces_are_told_apart_and_culled() {
    compare_with_mesa(|gallery| unsafe {
        target(LARGE, gl::RGBA8);
        shade("", "color = vec4(gl_FrontFacing, !gl_FrontFacing, 0, 1);");
        attribute(0, &random_positions(&mut rng(), 9, 1.5));
        for (winding_name, winding) in named![CW, CCW] {
            gl::FrontFace(winding);
            for (name, culled) in named![NONE, FRONT, BACK, FRONT_AND_BACK] {
                if culled == gl::NONE {
                    gl::Disable(gl::CULL_FACE);
                } else {
                    gl::Enable(gl::CULL_FACE);
                    gl::CullFace(culled);
                }
                clear([0.0; 4]);
                gl::DrawArrays(gl::TRIANGLE_STRIP, 0, 9);
                gl::DrawArrays(gl::LINE_STRIP, 0, 4);
                gallery.add::<u8>(format!("{winding_name} {name}"), EDGES);
            }
        }
    });
}

#[test]
fn triangles_are_clipped_behind_the_eye_and_to_the_viewport() {
    compare_with_mesa(|gallery| unsafe {
        target(LARGE, gl::RGBA8);
        shade_vertices("");
        let mut rng = rng();
        for viewport @ [x, y, width, height] in [[0, 0, 203, 147], [31, 17, 100, 90], [-70, -40, 400, 150]] {
            for reach in [1.5, 8.0, 3000.0] {
                let mut positions = random_positions(&mut rng, 24, reach);
                for (index, position) in positions.iter_mut().enumerate() {
                    position[2] *= 1.2 / reach;
                    position[3] *= if index % 5 == 0 { -1.0 } else { 1.0 };
                }
                set_vertices(&mut rng, &positions);
                clear([0.0; 4]);
                gl::Viewport(x, y, width, height);
                gl::DrawArrays(gl::TRIANGLES, 0, 24);
                gl::Viewport(0, 0, LARGE[0], LARGE[1]);
                gallery.add::<u8>(format!("{viewport:?} {reach}"), EDGES);
            }
        }
    });
}

#[test]
fn wide_points_have_coordinates() {
    compare_with_mesa(|gallery| {
        target(LARGE, gl::RGBA8);
        program(
            "in vec4 position; void main() { gl_Position = position; gl_PointSize = 1.0 + float(gl_VertexID) * 1.3; }",
            "out vec4 color; void main() { color = vec4(gl_PointCoord, gl_FragCoord.z, 1); }",
        );
        attribute(0, &random_positions(&mut rng(), 40, 0.97));
        clear([0.0; 4]);
        unsafe { gl::DrawArrays(gl::POINTS, 0, 40) };
        // The centre may be snapped, which shows in the coordinates of the smallest.
        gallery.add::<u8>("points", EDGES);
    });
}

#[test]
fn lines_are_wide() {
    compare_with_mesa(|gallery| {
        target(LARGE, gl::RGBA8);
        shade_vertices("flat");
        for width in [0.3, 2.0, 3.4, 5.0, 12.0] {
            let mut rng = rng();
            let positions = random_positions(&mut rng, 16, 0.9);
            set_vertices(&mut rng, &positions);
            clear([0.0; 4]);
            unsafe {
                gl::LineWidth(width);
                gl::DrawArrays(gl::LINES, 0, 16);
            }
            // Each of the eight may be a column longer or shorter at each end.
            gallery
                .add::<u8>(width, ONE_STEP.except(16.0 * f64::from(width.max(1.0)) / f64::from(LARGE[0] * LARGE[1])));
        }
    });
}
