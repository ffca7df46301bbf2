use std::thread;

use super::*;

type Create = extern "C" fn(*mut Display, GLXFBConfig, GLXContext, i32, *const i32) -> GLXContext;

const ES_PROFILE: i32 = 4;

#[test]
fn a_version_that_is_not_supported_leaves_lower_ones_to_try() {
    with_glx(|session| unsafe {
        let config = session.choose(DOUBLE)[0];
        let window = session.window(config, [4, 4]);
        let create = |major, minor, profile| {
            let version = [GLX_CONTEXT_MAJOR_VERSION_ARB, major, GLX_CONTEXT_MINOR_VERSION_ARB, minor];
            let wanted = [&version[..], &[GLX_CONTEXT_PROFILE_MASK_ARB, profile, 0]].concat();
            session.function::<Create>("glXCreateContextAttribsARB")(
                session.display,
                config,
                null_mut(),
                1,
                wanted.as_ptr(),
            )
        };
        for (major, minor, profile) in [(4, 6, 1), (4, 0, 2), (3, 2, ES_PROFILE)] {
            assert!(create(major, minor, profile).is_null());
            session.assert_raised(session.glx_error(9));
        }
        for (major, minor, profile, version) in [
            (3, 2, 1, "3.3 (Core"),
            (3, 3, 2, "3.3 (Compat"),
            (2, 1, 1, "3.3 (Compat"),
            (2, 0, ES_PROFILE, "OpenGL ES 3"),
        ] {
            assert_eq!((session.glx.glXMakeCurrent)(session.display, window, create(major, minor, profile)), 1);
            assert!(string(gl::VERSION).starts_with(version));
        }
    });
}

#[test]
fn a_failed_binding_changes_nothing() {
    with_glx(|session| unsafe {
        let Session { glx, display, .. } = &*session;
        let window = session.scene(DOUBLE);
        let context = (glx.glXGetCurrentContext)();
        assert_eq!((glx.glXMakeCurrent)(*display, window + 999, context), 0);
        session.assert_raised(session.glx_error(2));
        assert_eq!((glx.glXMakeContextCurrent)(*display, window, 0, context), 0);
        session.assert_raised(xlib::BadMatch);

        let (make_current, addresses) = (glx.glXMakeCurrent, [*display as usize, context as usize]);
        assert_eq!(
            thread::spawn(move || make_current(addresses[0] as _, window, addresses[1] as _)).join().unwrap(),
            0
        );
        session.assert_raised(xlib::BadAccess);

        assert_eq!(tepui_tests::egl::ReleaseThread(), 1);
        clear(GREEN);
        assert_eq!(pixel(0, 0), [0, 255, 0, 255]);
    });
}

#[test]
fn the_swap_interval_belongs_to_the_drawable() {
    const GLX_SWAP_INTERVAL_EXT: i32 = 0x20F1;
    with_glx(|session| unsafe {
        let (first, second) = (session.scene(DOUBLE), session.scene(DOUBLE));
        let set: extern "C" fn(*mut Display, c_ulong, i32) = session.function("glXSwapIntervalEXT");
        let set_current: extern "C" fn(i32) -> i32 = session.function("glXSwapIntervalSGI");
        set(session.display, first, 3);
        assert_eq!([set_current(2), set_current(0)], [0, GLX_BAD_VALUE]);
        set(session.display, first, -1);
        session.assert_raised(xlib::BadValue);
        assert_eq!([first, second].map(|window| session.query(window, GLX_SWAP_INTERVAL_EXT)), [3, 2]);
        assert_eq!(session.function::<extern "C" fn() -> i32>("glXGetSwapIntervalMESA")(), 2);
        for color in [RED, GREEN] {
            clear(color);
            session.swap(second);
        }
        assert_eq!(session.shown(second, [0, 0]), 0x00_ff00);
    });
}

#[test]
fn only_the_named_attribute_groups_are_copied() {
    with_glx(|session| unsafe {
        let (Session { glx, display, .. }, config) = (&*session, session.choose(DOUBLE)[0]);
        let window = session.window(config, [4, 4]);
        let (target, source) = (session.context(config, window), session.context(config, window));
        gl::DepthFunc(gl::GREATER);
        gl::ClearStencil(7);
        (glx.glXCopyContext)(*display, target, source, !0);
        session.assert_raised(xlib::BadAccess);
        (glx.glXCopyContext)(*display, source, target, gl::DEPTH_BUFFER_BIT.into());
        (glx.glXMakeCurrent)(*display, window, target);
        assert_eq!([gl::DEPTH_FUNC, gl::STENCIL_CLEAR_VALUE].map(integer), [gl::GREATER as i32, 0]);
    });
}
