//! Blending, write masks and multiple render targets.

use tepui_tests::*;

use super::format_table::{Format, Kind};
use super::scene::*;

const EQUATIONS: [(&str, u32); 5] = named![FUNC_ADD, FUNC_SUBTRACT, FUNC_REVERSE_SUBTRACT, MIN, MAX];
#[rustfmt::skip]
const FACTORS: [(&str, u32); 15] = named![
    ZERO, ONE, SRC_COLOR, ONE_MINUS_SRC_COLOR, DST_COLOR, ONE_MINUS_DST_COLOR, SRC_ALPHA, ONE_MINUS_SRC_ALPHA,
    DST_ALPHA, ONE_MINUS_DST_ALPHA, CONSTANT_COLOR, ONE_MINUS_CONSTANT_COLOR, CONSTANT_ALPHA, ONE_MINUS_CONSTANT_ALPHA,
    SRC_ALPHA_SATURATE,
];

/// Blending need only be as precise as the buffer (section 4.1.7), so each of two products may be rounded as well.
const BLEND_STEPS: f64 = 2.0;

/// Draws noise and blends other noise over it. The source goes beyond 0 and 1.
struct Layers {
    seed: i32,
}

impl Layers {
    fn new() -> Self {
        shade(
            "uniform uint seed;",
            "color = seed == 0u ? step(0.5, noise(7u)) * 0.6 + step(0.5, noise(8u)) * 0.4 : noise(seed) * 1.25 - 0.125;",
        );
        unsafe { gl::BlendColor(0.2, 0.4, 0.9, 0.7) };
        Self { seed: uniform("seed") }
    }

    fn draw(&self) {
        unsafe {
            gl::Disable(gl::BLEND);
            gl::Uniform1ui(self.seed, 0);
            draw_quad();
            gl::Enable(gl::BLEND);
            gl::Uniform1ui(self.seed, 1);
            draw_quad();
        }
    }
}

#[test]
fn every_pair_of_factors() {
    compare_with_mesa(|gallery| {
        target(SMALL, gl::RGBA8);
        let layers = Layers::new();
        for (first, source) in FACTORS.iter().enumerate() {
            for (second, destination) in FACTORS.iter().enumerate() {
                let alpha = [FACTORS[(first + 4) % 15], FACTORS[(second + 7) % 15]];
                unsafe { gl::BlendFuncSeparate(source.1, destination.1, alpha[0].1, alpha[1].1) };
                layers.draw();
                let name = [source.0, destination.0, alpha[0].0, alpha[1].0].join(" ");
                gallery.add::<u8>(name, Tolerance::within(BLEND_STEPS));
            }
        }
    });
}

#[test]
fn every_equation_and_factor_in_fixed_and_floating_point() {
    compare_with_mesa(|gallery| {
        let layers = Layers::new();
        for format in [gl::RGBA8, gl::RGB8, gl::RGBA32F].map(Format::of) {
            target(SMALL, format.internal);
            for case in 0..25 {
                let [color, alpha] = [EQUATIONS[case / 5], EQUATIONS[case % 5]];
                let [source, destination] = [FACTORS[case % 15], FACTORS[(case * 4 + 7) % 15]];
                unsafe {
                    gl::BlendEquationSeparate(color.1, alpha.1);
                    gl::BlendFunc(source.1, destination.1);
                }
                layers.draw();
                format.add(gallery, [format.name, color.0, alpha.0, source.0, destination.0].join(" "), BLEND_STEPS);
            }
        }
    });
}

#[test]
fn every_format_is_blended() {
    compare_with_mesa(|gallery| {
        let layers = Layers::new();
        for format in Format::renderable().filter(|format| !format.kind.is_integer()) {
            target(SMALL, format.internal);
            for [source, destination] in [[6, 7], [1, 1], [10, 9]].map(|pair| pair.map(|index| FACTORS[index])) {
                // Alpha is kept, since one or two bits of it would round too coarsely to compare.
                unsafe { gl::BlendFuncSeparate(source.1, destination.1, gl::ZERO, gl::ONE) };
                layers.draw();
                let name = [format.name, source.0, destination.0].join(" ");
                if format.kind == Kind::Float {
                    // Terms of up to 2 may cancel, so the error is not relative to the result.
                    gallery.add::<f32>(name, Tolerance::within(2.0 * BLEND_STEPS / 2f64.powi(format.bits)));
                } else {
                    format.add(gallery, name, BLEND_STEPS);
                }
            }
        }
    });
}

#[test]
fn every_write_mask() {
    compare_with_mesa(|gallery| unsafe {
        target(SMALL, gl::RGBA8);
        shade("", "color = noise(1u);");
        for mask in 0..32 {
            gl::ColorMask(1, 1, 1, 1);
            clear([0.2, 0.4, 0.6, 0.8]);
            gl::ColorMask(mask & 1, mask >> 1 & 1, mask >> 2 & 1, mask >> 3 & 1);
            if mask == 16 {
                gl::Enable(gl::BLEND);
                gl::BlendFunc(gl::SRC_ALPHA, gl::ONE_MINUS_SRC_ALPHA);
            }
            draw_quad();
            gallery.add::<u8>(mask, Tolerance::within(BLEND_STEPS));
        }
    });
}

#[test]
fn overlapping_triangles_blend_in_order() {
    compare_with_mesa(|gallery| unsafe {
        target(LARGE, gl::RGBA32F);
        clear([0.0; 4]);
        shade_vertices("flat");
        gl::Enable(gl::BLEND);
        gl::BlendFunc(gl::SRC_ALPHA, gl::ONE_MINUS_SRC_ALPHA);
        let mut rng = rng();
        let mut positions = Vec::new();
        for _ in 0..6000 {
            // On a grid of sixteenths of a pixel, which every driver keeps.
            let centre = LARGE.map(|extent| rng.i32(0..extent * 16));
            positions.extend([(); 3].map(|()| {
                let [x, y] =
                    [0, 1].map(|axis| (centre[axis] + rng.i32(-200..200)) as f32 / (8 * LARGE[axis]) as f32 - 1.0);
                [x, y, 0.0, 1.0]
            }));
        }
        set_vertices(&mut rng, &positions);
        gl::DrawArrays(gl::TRIANGLES, 0, positions.len() as i32);
        // Which side takes a sample that is exactly on an edge is open.
        gallery.add::<f32>("triangles", FLOAT.except(0.03));
    });
}

#[test]
fn several_targets_of_different_formats() {
    compare_with_mesa(|gallery| unsafe {
        let formats = [gl::RGBA8, gl::RG16F, gl::RGBA16UI, gl::RGB565].map(Format::of);
        let points = [0, 1, 2, 3].map(|index| gl::COLOR_ATTACHMENT0 + index);
        framebuffer(LARGE, 0, &[0, 1, 2, 3].map(|index| (points[index], formats[index].internal)));
        program(
            QUAD_SHADER,
            &format!(
                "layout(location = 0) out vec4 a[2]; layout(location = 2) out uvec4 b; layout(location = 3) out vec3 c;
                uniform uint seed; {NOISE}
                void main() {{ a[0] = noise(seed); a[1] = noise(seed + 1u); b = uvec4(noise(seed) * 60000.0); c = a[1].wzy; }}"
            ),
        );
        gl::BlendFunc(gl::CONSTANT_COLOR, gl::ONE_MINUS_CONSTANT_COLOR);
        gl::BlendColor(0.5, 0.25, 0.75, 0.5);
        for (pass, enabled) in [0b1111, 0b1010, 0b0101, 0b1011].into_iter().enumerate() {
            gl::DrawBuffers(4, [0, 1, 2, 3].map(|index| points[index] * (enabled >> index & 1)).as_ptr());
            if pass == 3 {
                gl::Enable(gl::BLEND);
            }
            gl::Uniform1ui(uniform("seed"), 2 * pass as u32);
            draw_quad();
            for (format, point) in formats.iter().zip(points) {
                gl::ReadBuffer(point);
                format.add(gallery, format!("{} after pass {pass}", format.name), BLEND_STEPS);
            }
        }
    });
}
