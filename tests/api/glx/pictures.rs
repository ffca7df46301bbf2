use super::*;

#[test]
fn the_front_buffer_is_what_the_window_shows() {
    with_glx(|session| unsafe {
        for samples in [0, 4] {
            let window = session.scene(&[DOUBLE, &[GLX_SAMPLES, samples]].concat());
            clear([1.0, 0.0, 0.0, 0.2]);
            session.swap(window);
            clear(BLUE);
            gl::Flush();
            gl::ReadBuffer(gl::FRONT);
            assert_eq!((pixel(0, 0), session.shown(window, [0, 29])), ([255, 0, 0, 51], 0xff_0000));

            gl::DrawBuffer(gl::FRONT);
            gl::Enable(gl::SCISSOR_TEST);
            gl::Scissor(0, 0, 5, 5);
            clear(GREEN);
            gl::Flush();
            assert_eq!([[0, 29], [0, 0]].map(|at| session.shown(window, at)), [0x00_ff00, 0xff_0000]);
            session.swap(window);
            assert_eq!((pixel(0, 0), session.shown(window, [0, 29])), ([0, 0, 255, 255], 0x00_00ff));

            gl::DrawBuffer(gl::FRONT_AND_BACK);
            gl::ClearBufferfv(gl::COLOR, 0, RED.as_ptr());
            gl::Finish();
            gl::ReadBuffer(gl::BACK);
            assert_eq!((pixel(0, 0), session.shown(window, [0, 29])), ([255, 0, 0, 255], 0xff_0000));
            assert_no_error();
        }
    });
}

#[test]
fn a_single_buffer_is_shown_by_each_flush_and_follows_its_window() {
    with_glx(|session| unsafe {
        let window = session.scene(SINGLE);
        gl::DrawBuffer(gl::BACK);
        assert_error(gl::INVALID_OPERATION);
        assert_eq!(integer(gl::DRAW_BUFFER) as u32, gl::FRONT);
        for (color, shown, size) in [(RED, 0xff_0000, 40), (GREEN, 0x00_ff00, 40), (BLUE, 0x00_00ff, 90)] {
            (session.x.XResizeWindow)(session.display, window, size as u32, size as u32);
            gl::Viewport(0, 0, size, size);
            clear(color);
            gl::Flush();
            assert_eq!(session.shown(window, [size - 1; 2]), shown);
        }
    });
}

#[test]
fn the_back_buffer_has_an_age_until_it_is_resized() {
    const GLX_BACK_BUFFER_AGE_EXT: i32 = 0x20F4;
    with_glx(|session| unsafe {
        let window = session.scene(DOUBLE);
        assert_eq!(session.query(window, GLX_BACK_BUFFER_AGE_EXT), 0);
        clear(RED);
        session.swap(window);
        assert_eq!((session.query(window, GLX_BACK_BUFFER_AGE_EXT), pixel(0, 0)), (1, [255, 0, 0, 255]));
        (session.x.XResizeWindow)(session.display, window, 50, 50);
        assert_eq!(session.query(window, GLX_BACK_BUFFER_AGE_EXT), 0);
    });
}

#[test]
fn gl_and_x_both_draw_in_a_pixmap() {
    with_glx(|session| unsafe {
        let (Session { x, glx, display, .. }, config) = (&*session, session.choose(SINGLE)[0]);
        let pixmap = (x.XCreatePixmap)(*display, (x.XDefaultRootWindow)(*display), 8, 8, 24);
        session.context(config, (glx.glXCreatePixmap)(*display, config, pixmap, null()));
        clear(GREEN);
        (glx.glXWaitGL)();
        assert_eq!(session.shown(pixmap, [7, 7]), 0x00_ff00);
        let pen = (x.XCreateGC)(*display, pixmap, 0, null_mut());
        (x.XSetForeground)(*display, pen, 0xff_0000);
        (x.XDrawPoint)(*display, pixmap, pen, 0, 0);
        (glx.glXWaitX)();
        assert_eq!([pixel(0, 7), pixel(0, 0)], [[255, 0, 0, 255], [0, 255, 0, 255]]);
    });
}

#[test]
fn a_font_is_drawn_as_the_server_draws_it() {
    with_glx(|session| unsafe {
        let (Session { x, glx, display, .. }, text) = (&*session, c"Tg |j");
        let (window, font) = (session.scene(DOUBLE), (x.XLoadFont)(*display, c"fixed".as_ptr()));
        (glx.glXUseXFont)(window, 0, 1, 1);
        session.assert_raised(xlib::BadFont);
        gl::PixelStorei(gl::UNPACK_SKIP_ROWS, 3);
        (glx.glXUseXFont)(font, 32, 300, 1032);
        assert_eq!((integer(gl::UNPACK_SKIP_ROWS), gl::IsList(1331)), (3, gl::TRUE));
        clear([0.0; 4]);
        gl::WindowPos2i(2, 10);
        gl::ListBase(1000);
        gl::CallLists(5, gl::UNSIGNED_BYTE, text.as_ptr().cast());
        session.swap(window);

        let reference = (x.XCreatePixmap)(*display, window, 40, 30, 24);
        let pen = (x.XCreateGC)(*display, reference, 0, null_mut());
        (x.XFillRectangle)(*display, reference, pen, 0, 0, 40, 30);
        (x.XSetForeground)(*display, pen, 0xff_ffff);
        (x.XSetFont)(*display, pen, font);
        (x.XDrawString)(*display, reference, pen, 2, 20, text.as_ptr(), 5);
        let picture = |drawable| (0..40 * 30).map(|at| session.shown(drawable, [at % 40, at / 40])).collect::<Vec<_>>();
        assert!(picture(window) == picture(reference) && picture(window).contains(&0xff_ffff));
    });
}
