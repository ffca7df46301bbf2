//! Pictures, compared with Mesa's and among Tepui's instruction sets and thread counts.

use tepui_tests::*;

#[test]
fn a_gradient() {
    compare_with_mesa(|gallery| {
        program(QUAD_SHADER, "in vec2 uv; out vec4 color; void main() { color = vec4(uv, 0, 1); }");
        draw_quad();
        gallery.add::<u8>("gradient", Tolerance::within(1.0));
    });
}
