//! The r600 driver's own passes leave the application's state alone.

use tepui_tests::loader::on_card;
use tepui_tests::*;

const VERTEX: &str = "#version 110\nattribute vec4 position; void main() { gl_Position = position; }";
const SAMPLES: &str = "#version 110\nuniform sampler2D t; void main() { gl_FragColor = texture2D(t, vec2(0.5)); }";
const GREEN: &str = "#version 110\nvoid main() { gl_FragColor = vec4(0, 1, 0, 1); }";

#[test]
fn a_color_reaches_every_target_after_a_texture_is_expanded() {
    on_card("barts", "", || unsafe {
        let _context = Context::compatibility();
        // Large enough for a fast clear.
        let cleared = texture(gl::TEXTURE_2D);
        gl::TexStorage2D(gl::TEXTURE_2D, 1, gl::RGBA8, 320, 320);
        gl::BindFramebuffer(gl::FRAMEBUFFER, generate(gl::GenFramebuffers));
        gl::FramebufferTexture2D(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, gl::TEXTURE_2D, cleared, 0);
        clear([1.0, 0.0, 0.0, 1.0]);

        let targets = [gl::COLOR_ATTACHMENT0, gl::COLOR_ATTACHMENT1];
        framebuffer([8; 2], 0, &targets.map(|target| (target, gl::RGBA8)));
        gl::DrawBuffers(2, targets.as_ptr());
        attribute(0, &[[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]]);
        for each in [SAMPLES, GREEN].map(|fragment| program(VERTEX, fragment)) {
            gl::UseProgram(each);
            gl::DrawArrays(gl::TRIANGLES, 0, 3);
        }
        for target in targets {
            gl::ReadBuffer(target);
            assert_eq!(pixel(3, 3), [0, 255, 0, 255]);
        }
    });
}
