//! The compatibility profile's vertex and fragment processing.

mod assembly;
mod pixels;
mod render_modes;
mod scenes;

use tepui_tests::desktop::*;
use tepui_tests::{Context, Gallery, Tolerance, assert_error, assert_no_error, clear, compare_in, pixel};

const CLOSE: Tolerance = Tolerance::within(3.0).except(0.02);

fn compare(draw: impl FnOnce(&mut Gallery)) {
    compare_in(Context::compatibility, draw);
}

fn picture(gallery: &mut Gallery, name: &str, draw: impl FnOnce()) {
    clear([0.1, 0.2, 0.3, 1.0]);
    draw();
    gallery.add::<u8>(name, CLOSE);
}

/// A square whose normals, colours and coordinates all vary.
fn square() {
    unsafe {
        Begin(TRIANGLE_FAN);
        for [x, y] in [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]] {
            Normal3f(0.4 * x, 0.3 * y, 0.8);
            Color4f(0.6 + 0.4 * x, 0.5 + 0.3 * y, 0.7, 0.5 + 0.4 * y);
            TexCoord2f(0.5 + 0.5 * x, 0.5 + 0.5 * y);
            Vertex3f(0.75 * x, 0.75 * y, 0.25 * x - 0.5);
        }
        End();
    }
}

fn load_program(target: u32, text: &str) {
    unsafe { ProgramStringARB(target, PROGRAM_FORMAT_ASCII_ARB, text.len() as i32, text.as_ptr().cast()) };
}
