use super::*;

const GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB: i32 = 0x20B2;

#[test]
fn configs_are_sorted_as_the_specification_says() {
    with_glx(|session| {
        let names =
            [GLX_BUFFER_SIZE, GLX_DOUBLEBUFFER, GLX_SAMPLES, GLX_DEPTH_SIZE, GLX_STENCIL_SIZE, GLX_ACCUM_RED_SIZE];
        let first = |wanted: &[i32]| names.map(|name| session.attribute(session.choose(wanted)[0], name));
        assert_eq!(first(&[]), [24, 0, 0, 0, 0, 0]);
        assert_eq!(first(&[GLX_DEPTH_SIZE, 1, GLX_DOUBLEBUFFER, 1]), [24, 1, 0, 24, 0, 0]);
        assert_eq!(first(&[GLX_ALPHA_SIZE, 1, GLX_STENCIL_SIZE, 1, GLX_SAMPLES, 3]), [32, 0, 4, 24, 8, 0]);
        assert_eq!(first(&[GLX_ACCUM_GREEN_SIZE, 1]), [24, 0, 0, 0, 0, 16]);
        for impossible in [[GLX_STEREO, 1], [GLX_LEVEL, 1], [GLX_RENDER_TYPE, GLX_COLOR_INDEX_BIT], [0x7777, 1]] {
            assert_eq!(session.choose(&impossible), []);
        }
        let last = *session.choose(&[]).last().unwrap();
        assert_eq!(unsafe { (*(session.glx.glXGetVisualFromFBConfig)(session.display, last)).depth }, 32);
        assert_eq!(
            session.choose(&[GLX_RED_SIZE, 99, GLX_FBCONFIG_ID, session.attribute(last, GLX_FBCONFIG_ID)]),
            [last]
        );
    });
}

#[test]
fn a_context_made_for_a_visual_has_the_buffers_of_its_config() {
    with_glx(|session| unsafe {
        let Session { x, glx, display, .. } = &*session;
        for config in session.choose(&[GLX_STENCIL_SIZE, 1]) {
            let window = session.window(config, [4, 4]);
            let context =
                (glx.glXCreateContext)(*display, (glx.glXGetVisualFromFBConfig)(*display, config), null_mut(), 1);
            assert_eq!((glx.glXMakeCurrent)(*display, window, context), 1);
            for (in_gl, in_glx) in [
                (gl::DOUBLEBUFFER, GLX_DOUBLEBUFFER),
                (gl::ALPHA_BITS, GLX_ALPHA_SIZE),
                (gl::DEPTH_BITS, GLX_DEPTH_SIZE),
                (gl::SAMPLES, GLX_SAMPLES),
                (gl::ACCUM_RED_BITS, GLX_ACCUM_RED_SIZE),
                (gl::FRAMEBUFFER_SRGB_CAPABLE_EXT, GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB),
            ] {
                assert_eq!(integer(in_gl), session.attribute(config, in_glx), "{in_gl:#x}");
            }
            clear(GREEN);
            session.swap(window);
            assert_eq!(session.shown(window, [3, 3]), 0x00_ff00);
            (glx.glXDestroyContext)(*display, context);
            (x.XDestroyWindow)(*display, window);
        }
    });
}
