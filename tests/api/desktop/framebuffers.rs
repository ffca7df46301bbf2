//! Framebuffer objects, clears and blits.

use tepui_tests::desktop as gl;
use tepui_tests::{Context, assert_error, assert_no_error, clear, framebuffer, generate, pixel};

const GREEN: [u8; 4] = [0, 255, 0, 255];
const RED: [u8; 4] = [255, 0, 0, 255];

unsafe fn layered(point: u32, layers: i32) -> u32 {
    unsafe {
        let name = generate(gl::GenTextures);
        gl::BindTexture(gl::TEXTURE_2D_ARRAY, name);
        gl::TexStorage3D(gl::TEXTURE_2D_ARRAY, 1, gl::RGBA8, 4, 4, layers);
        gl::FramebufferTexture(gl::FRAMEBUFFER, point, name, 0);
        name
    }
}

#[test]
fn a_clear_reaches_every_layer_of_every_attachment() {
    let _context = Context::core();
    unsafe {
        gl::BindFramebuffer(gl::FRAMEBUFFER, generate(gl::GenFramebuffers));
        let points = [gl::COLOR_ATTACHMENT0, gl::COLOR_ATTACHMENT1];
        let textures = [(layered(points[0], 2), 2), (layered(points[1], 5), 5)];
        gl::DrawBuffers(2, points.as_ptr());
        clear([0.0, 1.0, 0.0, 1.0]);
        gl::BindFramebuffer(gl::FRAMEBUFFER, generate(gl::GenFramebuffers));
        for (texture, layers) in textures {
            gl::FramebufferTextureLayer(gl::FRAMEBUFFER, points[0], texture, 0, layers - 1);
            assert_eq!(pixel(3, 3), GREEN);
        }
    }
}

#[test]
fn a_blit_onto_itself_reads_what_was_there() {
    let _context = Context::core();
    framebuffer([300, 300], 0, &[(gl::COLOR_ATTACHMENT0, gl::RGBA8)]);
    unsafe {
        clear([1.0, 0.0, 0.0, 1.0]);
        gl::Enable(gl::SCISSOR_TEST);
        gl::Scissor(0, 0, 300, 10);
        clear([0.0, 1.0, 0.0, 1.0]);
        gl::Disable(gl::SCISSOR_TEST);
        gl::BlitFramebuffer(0, 0, 300, 290, 0, 10, 300, 300, gl::COLOR_BUFFER_BIT, gl::NEAREST);
    }
    assert_eq!([19, 20, 299].map(|y| pixel(150, y)), [GREEN, RED, RED]);
}

#[test]
fn a_blit_between_multisampled_buffers_keeps_each_sample() {
    let _context = Context::compatibility();
    let [source, target] = [(); 2].map(|()| framebuffer([8, 8], 4, &[(gl::COLOR_ATTACHMENT0, gl::RGBA8)]));
    unsafe {
        let paint_first_sample = |[red, green, blue]: [f32; 3]| {
            gl::Enable(gl::SAMPLE_MASK);
            gl::SampleMaski(0, 1);
            gl::Color3f(red, green, blue);
            gl::Rectf(-1.0, -1.0, 1.0, 1.0);
        };
        let blit = |from, to| {
            gl::BindFramebuffer(gl::READ_FRAMEBUFFER, from);
            gl::BindFramebuffer(gl::DRAW_FRAMEBUFFER, to);
            gl::BlitFramebuffer(0, 0, 8, 8, 0, 0, 8, 8, gl::COLOR_BUFFER_BIT, gl::NEAREST);
            gl::BindFramebuffer(gl::FRAMEBUFFER, to);
        };
        gl::BindFramebuffer(gl::FRAMEBUFFER, source);
        clear([0.0, 1.0, 0.0, 1.0]);
        paint_first_sample([1.0, 0.0, 0.0]);
        blit(source, target);
        paint_first_sample([0.0, 1.0, 0.0]);
        blit(target, 0);
    }
    assert_eq!(pixel(4, 4), GREEN);
}

#[test]
fn a_pbuffer_answers_to_front_and_back() {
    let _context = Context::compatibility();
    unsafe {
        gl::DrawBuffer(gl::FRONT);
        clear([0.0, 1.0, 0.0, 1.0]);
        assert_eq!(pixel(0, 0), GREEN);
        assert_no_error();
        for absent in [gl::RIGHT, gl::AUX0, gl::COLOR_ATTACHMENT0] {
            gl::DrawBuffer(absent);
            assert_error(gl::INVALID_OPERATION);
        }
    }
}
