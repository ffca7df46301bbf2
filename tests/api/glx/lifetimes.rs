use super::*;

#[track_caller]
fn assert_draws() {
    clear(BLUE);
    assert_eq!(pixel(0, 0), [0, 0, 255, 255]);
}

#[test]
fn a_destroyed_window_is_an_error() {
    with_glx(|session| unsafe {
        let window = session.scene(DOUBLE);
        (session.x.XDestroyWindow)(session.display, window);
        session.swap(window);
        session.assert_raised(session.glx_error(12));
        assert_draws();
    });
}

#[test]
fn a_lost_server_does_not_end_the_program() {
    with_glx(|session| unsafe {
        let window = session.scene(DOUBLE);
        session.swap(window);
        (session.glx.glXWaitGL)();
        session.server = None;
        session.swap(window);
        (session.glx.glXWaitGL)();
        assert_draws();
    });
}

#[test]
fn a_display_may_be_closed_with_a_context_current_and_its_configs_used_again() {
    with_glx(|session| unsafe {
        let config = session.choose(DOUBLE)[0];
        for _ in 0..3 {
            let window = session.window(config, [8, 8]);
            session.context(config, window);
            assert_draws();
            session.swap(window);
            (session.x.XCloseDisplay)(session.display);
            session.display = session.connect();
        }
    });
}

#[test]
fn the_buffers_of_destroyed_windows_are_freed() {
    with_glx(|session| unsafe {
        let config = session.choose(DOUBLE)[0];
        let context = session.context(config, session.window(config, [8, 8]));
        for _ in 0..50 {
            let window = session.window(config, [8, 8]);
            (session.glx.glXMakeCurrent)(session.display, window, context);
            session.swap(window);
            (session.x.XDestroyWindow)(session.display, window);
        }
        let frames = std::fs::read_to_string("/proc/self/maps").unwrap().matches("tepui-frame").count();
        assert!((1..5).contains(&frames), "{frames} frames are mapped");
    });
}

#[test]
fn a_pbuffer_is_checked_and_serves_any_connection() {
    with_glx(|session| unsafe {
        let (glx, config) = (&session.glx, session.choose(DOUBLE)[0]);
        let create = |wanted: &[i32]| (glx.glXCreatePbuffer)(session.display, config, terminated(wanted).as_ptr());
        let too_wide = [GLX_PBUFFER_WIDTH, 1 << 20, GLX_PBUFFER_HEIGHT, 2];
        assert_eq!(create(&too_wide), 0);
        session.assert_raised(xlib::BadAlloc);
        let pbuffer = create(&[&too_wide[..], &[GLX_LARGEST_PBUFFER, 1]].concat());
        assert_eq!(session.query(pbuffer, GLX_WIDTH) as i32, session.attribute(config, GLX_MAX_PBUFFER_WIDTH));
        assert_eq!((glx.glXCreateWindow)(session.display, config, pbuffer, null()), 0);
        session.assert_raised(xlib::BadWindow);

        let (context, other) = (session.context(config, pbuffer), session.connect());
        assert_eq!((glx.glXMakeCurrent)(other, pbuffer, context), 1);
        clear(RED);
        (glx.glXSwapBuffers)(other, pbuffer);
        (glx.glXDestroyPbuffer)(session.display, pbuffer);
        assert_draws();
        gl::ReadBuffer(gl::FRONT);
        assert_eq!(pixel(0, 0), [255, 0, 0, 255]);
        (glx.glXDestroyPbuffer)(session.display, pbuffer);
        session.assert_raised(session.glx_error(10));
    });
}
