//! What the pictures are made of.

use fastrand::Rng;
use tepui_tests::*;

/// Neither is a multiple of a vector's width.
pub const SMALL: [i32; 2] = [37, 23];
/// Several tiles each way.
pub const LARGE: [i32; 2] = [203, 147];

/// Conversion to fixed point may give either of the two nearest values (OpenGL ES 3.0, section 2.1.6.2).
pub const ONE_STEP: Tolerance = Tolerance::within(1.0);
/// Results of floating-point operations are good to about one part in 10^5 (section 2.1.1).
pub const FLOAT: Tolerance = Tolerance::within(1e-5).relative(1e-5);
/// Vertices may be snapped to any grid of 4 bits or more, and a sample on an edge may go to either side.
pub const EDGES: Tolerance = ONE_STEP.except(0.003);

pub const COMPARISONS: [(&str, u32); 8] = named![NEVER, LESS, EQUAL, LEQUAL, GREATER, NOTEQUAL, GEQUAL, ALWAYS];

/// Gives `noise(seed)`: four values from 0 to 1 that depend only on the pixel.
pub const NOISE: &str = "
    vec4 noise(uint seed) {
        uvec4 v = uvec4(gl_FragCoord.x) * 1973u + uint(gl_FragCoord.y) * 9277u + uvec4(1, 2, 3, 4) * 26699u + seed * 7919u;
        v = (v ^ v >> 7) * 2654435761u;
        v = (v ^ v >> 15) * 2246822519u;
        return vec4(v >> 20) / 4096.0;
    }";

pub fn rng() -> Rng {
    Rng::with_seed(0x7e9)
}

pub fn random_bytes(rng: &mut Rng, count: usize) -> Vec<u8> {
    (0..count).map(|_| rng.u8(..)).collect()
}

/// Binds a framebuffer with one colour buffer.
pub fn target(size: [i32; 2], format: u32) -> u32 {
    framebuffer(size, 0, &[(gl::COLOR_ATTACHMENT0, format)])
}

/// Binds a framebuffer with colour, depth and stencil.
pub fn full_target(size: [i32; 2], samples: i32) -> u32 {
    let attachments = [(gl::COLOR_ATTACHMENT0, gl::RGBA8), (gl::DEPTH_STENCIL_ATTACHMENT, gl::DEPTH24_STENCIL8)];
    framebuffer(size, samples, &attachments)
}

/// Uses a program for [`draw_quad`] whose `main` is `body`, with `uv`, `noise` and `color` to hand.
pub fn shade(declarations: &str, body: &str) -> u32 {
    program(QUAD_SHADER, &format!("in vec2 uv; out vec4 color; {NOISE} {declarations} void main() {{ {body} }}"))
}

pub fn paint(declarations: &str, body: &str) {
    shade(declarations, body);
    draw_quad();
}

/// Uses a program for [`set_vertices`] that draws the vertices' colours.
pub fn shade_vertices(qualifier: &str) -> u32 {
    program(
        &format!(
            "in vec4 position; layout(location = 1) in vec4 tint; {qualifier} out vec4 shade;
            void main() {{ gl_Position = position; shade = tint; gl_PointSize = 1.0; }}"
        ),
        &format!("{qualifier} in vec4 shade; out vec4 color; void main() {{ color = shade; }}"),
    )
}

/// Positions within `reach` times the view volume, with w from 1 to 2.
pub fn random_positions(rng: &mut Rng, count: usize, reach: f32) -> Vec<[f32; 4]> {
    let position = |_| {
        let w = 1.0 + rng.f32();
        let [x, y, z] = [(); 3].map(|()| (rng.f32() * 2.0 - 1.0) * reach * w);
        [x, y, z, w]
    };
    (0..count).map(position).collect()
}

/// Gives each vertex a random colour.
pub fn set_vertices(rng: &mut Rng, positions: &[[f32; 4]]) {
    attribute(0, positions);
    attribute(1, &positions.iter().map(|_| [(); 4].map(|()| rng.f32())).collect::<Vec<_>>());
}

pub fn draw_triangles(rng: &mut Rng, count: usize, reach: f32) {
    let positions = random_positions(rng, 3 * count, reach);
    set_vertices(rng, &positions);
    unsafe {
        gl::DrawArrays(gl::TRIANGLES, 0, positions.len() as i32);
        gl::DisableVertexAttribArray(1);
    }
}

/// Copies between whole framebuffers, and leaves `to` bound.
pub fn copy(from: u32, to: u32, [width, height]: [i32; 2], mask: u32) {
    unsafe {
        gl::BindFramebuffer(gl::READ_FRAMEBUFFER, from);
        gl::BindFramebuffer(gl::DRAW_FRAMEBUFFER, to);
        gl::BlitFramebuffer(0, 0, width, height, 0, 0, width, height, mask, gl::NEAREST);
        gl::BindFramebuffer(gl::FRAMEBUFFER, to);
    }
}

/// Writes the stencil buffer's bits into red, which reads as the stencil value. Resets the tests.
pub fn show_stencil() {
    shade("uniform float bit;", "color = vec4(bit / 255.0, 0, 0, 0);");
    unsafe {
        gl::Disable(gl::DEPTH_TEST);
        gl::ClearBufferfv(gl::COLOR, 0, [0.0; 4].as_ptr());
        gl::Enable(gl::STENCIL_TEST);
        gl::StencilOp(gl::KEEP, gl::KEEP, gl::KEEP);
        gl::Enable(gl::BLEND);
        gl::BlendFunc(gl::ONE, gl::ONE);
        for bit in (0..8).map(|shift| 1 << shift) {
            gl::StencilFunc(gl::EQUAL, 0xff, bit);
            gl::Uniform1f(uniform("bit"), bit as f32);
            draw_quad();
        }
        gl::Disable(gl::BLEND);
        gl::Disable(gl::STENCIL_TEST);
    }
}
