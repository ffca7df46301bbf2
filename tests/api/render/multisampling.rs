//! Multisampling. Mesa has only four samples, so two and eight are held against geometry.

use tepui_tests::*;

use super::format_table::{Format, Kind};
use super::scene::*;

const SIZE: [i32; 2] = [150, 90];
/// Both drivers put four samples in the standard places. Each sample and the mean are rounded, and a
/// pixel has four chances to be on an edge.
const RESOLVED: Tolerance = Tolerance::within(2.0).except(0.01);

/// Draws with each number of samples, and leaves the resolved picture bound for `judge`.
fn for_each_count(gallery: &mut Gallery, name: &str, tolerance: Tolerance, draw: impl Fn(), judge: impl Fn(i32)) {
    // Every Vulkan device has four.
    let is_vulkan = std::env::var("TEPUI_DRIVER").is_ok_and(|driver| driver == "vulkan");
    for samples in [2, 4, 8].into_iter().filter(|&samples| samples == 4 || !is_vulkan) {
        let multisampled = full_target(SIZE, if loader::is_mesa() { 4 } else { samples });
        assert!(loader::is_mesa() || integer(gl::SAMPLES) == samples);
        clear([0.0; 4]);
        draw();
        copy(multisampled, target(SIZE, gl::RGBA8), SIZE, gl::COLOR_BUFFER_BIT);
        gallery.add::<u8>(format!("{name} {samples}x"), if samples == 4 { tolerance } else { Tolerance::NO_REFERENCE });
        if !loader::is_mesa() {
            judge(samples);
        }
    }
}

fn reds() -> Vec<u8> {
    read_pixels::<u8>([0, 0, SIZE[0], SIZE[1]]).iter().map(|pixel| pixel[0]).collect()
}

fn mean(values: &[u8]) -> f32 {
    values.iter().map(|&value| f32::from(value)).sum::<f32>() / (255 * values.len()) as f32
}

#[test]
fn edges_have_a_shade_for_each_sample() {
    compare_with_mesa(|gallery| {
        shade("", "color = vec4(1);");
        attribute(0, &[[-0.9, -0.8], [0.9, -0.7], [0.1, 0.9]]);
        let draw = || unsafe { gl::DrawArrays(gl::TRIANGLES, 0, 3) };
        for_each_count(gallery, "triangle", RESOLVED, draw, |samples| {
            let mut shades = reds();
            let area = (1.8 * 1.7 - 0.1 * 1.0) / 2.0 / 4.0;
            assert!((mean(&shades) - area).abs() < 0.001, "{samples} samples cover {}", mean(&shades));
            shades.sort_unstable();
            shades.dedup();
            assert_eq!(shades.len() as i32, samples + 1, "{shades:?}");
        });
    });
}

#[test]
fn depth_and_stencil_are_kept_for_each_sample() {
    compare_with_mesa(|gallery| unsafe {
        shade_vertices("flat");
        let draw = || {
            let mut rng = rng();
            gl::Enable(gl::DEPTH_TEST);
            gl::Enable(gl::STENCIL_TEST);
            gl::StencilFunc(gl::GREATER, 2, 0xff);
            gl::StencilOp(gl::KEEP, gl::KEEP, gl::INCR);
            draw_triangles(&mut rng, 20, 1.2);
            gl::Enable(gl::BLEND);
            gl::BlendFunc(gl::SRC_ALPHA, gl::ONE_MINUS_SRC_ALPHA);
            draw_triangles(&mut rng, 5, 1.2);
            gl::Disable(gl::BLEND);
        };
        let first = std::cell::OnceCell::new();
        for_each_count(gallery, "triangles", RESOLVED, draw, |_| {
            // Away from edges the counts agree, but for slivers that pass between the first count's samples.
            let (reds, first, row) = (reds(), first.get_or_init(reds), SIZE[0] as usize);
            let is_inside = |&at: &usize| {
                [at - row - 1, at - 1, at + row - 1].iter().all(|&left| first[left..][..3] == [first[at]; 3])
            };
            let inside: Vec<_> = (row + 1..reds.len() - row - 1).filter(is_inside).collect();
            let wrong = inside.iter().filter(|&&at| reds[at] != first[at]).count();
            assert!(inside.len() > reds.len() / 3 && wrong < inside.len() / 200, "{wrong} of {}", inside.len());
        });
    });
}

#[test]
fn a_mesh_leaves_no_seams() {
    compare_with_mesa(|gallery| unsafe {
        shade("", "color = vec4(0.4, uv, 1);");
        let rim = (0..=40).map(|step| (step % 40) as f32 * std::f32::consts::TAU / 40.0);
        let fan = [[0.13, -0.21]].into_iter().chain(rim.map(|angle| [2.0 * angle.cos(), 2.0 * angle.sin()]));
        attribute(0, &fan.collect::<Vec<_>>());
        gl::Enable(gl::BLEND);
        gl::BlendFunc(gl::ONE, gl::ONE);
        let draw = || gl::DrawArrays(gl::TRIANGLE_FAN, 0, 42);
        for_each_count(gallery, "fan", RESOLVED, draw, |_| assert!(reds().iter().all(|&red| red == 102)));
    });
}

#[test]
fn points_and_lines_cover_their_area() {
    compare_with_mesa(|gallery| unsafe {
        program(
            "in vec4 position; void main() { gl_Position = position; gl_PointSize = 10.5; }",
            "out vec4 color; void main() { color = vec4(1); }",
        );
        // A segment of 60 by 45 pixels, which is 75 long.
        attribute(0, &[[-0.41, -0.52], [0.39, 0.48]]);
        gl::LineWidth(3.0);
        for (name, mode, area) in [("line", gl::LINES, 75.0 * 3.0), ("points", gl::POINTS, 2.0 * 10.5 * 10.5)] {
            let draw = || gl::DrawArrays(mode, 0, 2);
            for_each_count(gallery, name, RESOLVED, draw, |samples| {
                let covered = mean(&reds()) * (SIZE[0] * SIZE[1]) as f32;
                assert!((covered / area - 1.0).abs() < 0.06, "{name}: {samples} samples cover {covered}");
            });
        }
    });
}

/// Which samples a fraction selects is open (section 4.1.3), so only their number is checked.
#[test]
fn alpha_and_the_coverage_value_select_samples() {
    compare_with_mesa(|gallery| unsafe {
        shade("", "color = vec4(1, 1, 1, uv.x * 1.2 - 0.1);");
        gl::Enable(gl::SAMPLE_ALPHA_TO_COVERAGE);
        for_each_count(gallery, "alpha", Tolerance::NO_REFERENCE, draw_quad, |samples| {
            let reds = reds();
            for x in 0..SIZE[0] as usize {
                let column: Vec<_> = reds.iter().copied().skip(x).step_by(SIZE[0] as usize).collect();
                let alpha = ((x as f32 + 0.5) / SIZE[0] as f32 * 1.2 - 0.1).clamp(0.0, 1.0);
                let allowed = if alpha.fract() == 0.0 { 0.0 } else { 1.0 / samples as f32 };
                assert!((mean(&column) - alpha).abs() <= allowed, "alpha {alpha} with {samples} samples");
            }
        });
        gl::Disable(gl::SAMPLE_ALPHA_TO_COVERAGE);
        gl::Enable(gl::SAMPLE_COVERAGE);
        for (value, inversions, expected) in
            [(0.0, &[0][..], 0.0), (0.5, &[0], 0.5), (1.0, &[0], 1.0), (1.0, &[1], 0.0), (0.3, &[0, 1], 1.0)]
        {
            let draw = || {
                for &invert in inversions {
                    gl::SampleCoverage(value, invert);
                    draw_quad();
                }
            };
            let name = format!("{value} {inversions:?}");
            for_each_count(gallery, &name, RESOLVED, draw, |_| {
                assert!((mean(&reds()) - expected).abs() < 0.01, "{name}")
            });
        }
    });
}

#[test]
fn centroid_inputs_stay_inside_the_triangle() {
    compare_with_mesa(|gallery| {
        attribute(0, &[[-0.9, -0.8], [0.9, -0.7], [0.1, 0.9]]);
        for qualifier in ["", "centroid"] {
            program(
                &format!(
                    "in vec4 position; {qualifier} out vec3 weights;
                    void main() {{ gl_Position = position; weights = vec3(equal(ivec3(gl_VertexID), ivec3(0, 1, 2))); }}"
                ),
                &format!(
                    "{qualifier} in vec3 weights; out vec4 color;
                    void main() {{ color = vec4(any(lessThan(weights, vec3(-0.0005))), 1, 0, 1); }}"
                ),
            );
            let draw = || unsafe { gl::DrawArrays(gl::TRIANGLES, 0, 3) };
            let judge = |_| assert_eq!(reds().iter().any(|&red| red > 0), qualifier.is_empty());
            for_each_count(gallery, qualifier, RESOLVED, draw, judge);
        }
    });
}

#[test]
fn discard_and_shader_depth_apply_to_all_samples() {
    compare_with_mesa(|gallery| {
        let draw = || {
            let mut rng = rng();
            unsafe { gl::Enable(gl::DEPTH_TEST) };
            shade("", "color = noise(1u); gl_FragDepth = color.y; if (color.x < 0.3) discard;");
            draw_triangles(&mut rng, 5, 1.0);
            shade_vertices("flat");
            draw_triangles(&mut rng, 5, 1.0);
        };
        for_each_count(gallery, "triangles", RESOLVED, draw, |_| ());
    });
}

#[test]
fn every_format_resolves() {
    compare_with_mesa(|gallery| {
        // Whether sRGB is averaged before or after decoding is open, and integers are not multisampled.
        for format in Format::renderable().filter(|format| !format.kind.is_integer() && format.kind != Kind::Srgb) {
            let multisampled = framebuffer(SMALL, 4, &[(gl::COLOR_ATTACHMENT0, format.internal)]);
            clear([0.2, 0.4, 0.6, 1.0]);
            shade("", "color = vec4(1, 0, 0.8, 1);");
            attribute(0, &[[-0.9, -0.8], [0.9, -0.7], [0.1, 0.9]]);
            unsafe { gl::DrawArrays(gl::TRIANGLES, 0, 3) };
            copy(multisampled, target(SMALL, format.internal), SMALL, gl::COLOR_BUFFER_BIT);
            format.add(gallery, format.name, 2.0);
        }
    });
}
