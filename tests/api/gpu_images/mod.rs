//! Checks of a GPU driver's textures and targets, and their runs on simulated Radeons.

pub mod levels;
pub mod model;

use tepui_tests::desktop::*;
use tepui_tests::loader::on_card;
use tepui_tests::{compile, link};

/// With `glDrawArrays(GL_TRIANGLES, 0, 3)` it gives the viewport the `color` that `fragment` sets.
fn covering_program(fragment: &str) -> u32 {
    let vertex = "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }";
    let program = unsafe { CreateProgram() };
    for (stage, body) in [(VERTEX_SHADER, vertex), (FRAGMENT_SHADER, &format!("out vec4 color; {fragment}"))] {
        unsafe { AttachShader(program, compile(stage, &format!("#version 330\n{body}")).unwrap()) };
    }
    link(program).unwrap()
}

macro_rules! chips {
    ($($chip:ident: $depth_formats:expr,)*) => {$(
        #[test]
        fn $chip() {
            on_card(stringify!($chip), "", || {
                (0..).zip($depth_formats).for_each(|(seed, format)| model::follow(seed, format));
                levels::find_each(0);
            });
        }
    )*};
}

#[cfg(feature = "r600")]
chips! {
    rv670: [DEPTH24_STENCIL8, DEPTH_COMPONENT32F],
    rv770: [DEPTH_COMPONENT16, DEPTH32F_STENCIL8],
    cedar: [DEPTH32F_STENCIL8],
    barts: [DEPTH_COMPONENT16, DEPTH24_STENCIL8],
    cayman: [DEPTH24_STENCIL8],
}
