use std::thread;

use super::*;

#[test]
fn versions_and_attributes_are_checked() {
    let display = Display::surfaceless();
    let config = display.config(PBUFFER);
    let create = |wanted: &[(u32, i32)]| unsafe {
        egl::CreateContext(display.0, config, egl::NO_CONTEXT, attributes(wanted).as_ptr())
    };
    let version = |major, minor| create(&[(egl::CONTEXT_MAJOR_VERSION, major), (egl::CONTEXT_MINOR_VERSION, minor)]);
    unsafe {
        accepted!(egl::DestroyContext(display.0, version(2, 0)));
        accepted!(egl::DestroyContext(display.0, create(&[])));
        for (major, minor) in [(1, 2), (2, 1), (3, 1), (4, 0), (0, 0), (-1, 0)] {
            refused!(BAD_MATCH, version(major, minor));
        }
        for wrong in [(egl::CONTEXT_OPENGL_PROFILE_MASK, 1), (egl::CONTEXT_FLAGS_KHR, 0x80), (egl::WIDTH, 1)] {
            refused!(BAD_ATTRIBUTE, create(&[ES3[0], wrong]));
        }
        refused!(BAD_CONFIG, egl::CreateContext(display.0, BOGUS, egl::NO_CONTEXT, attributes(ES3).as_ptr()));
        refused!(BAD_CONTEXT, egl::CreateContext(display.0, config, BOGUS, attributes(ES3).as_ptr()));
    }
}

#[test]
fn the_bound_api_decides_the_kind_of_context() {
    let display = Display::surfaceless();
    let version = |major, minor| [(egl::CONTEXT_MAJOR_VERSION, major), (egl::CONTEXT_MINOR_VERSION, minor)];
    unsafe {
        refused!(BAD_PARAMETER, egl::BindAPI(egl::OPENVG_API));
        accepted!(egl::BindAPI(egl::OPENGL_API));
        for wanted in [version(4, 0), version(3, 4), [version(2, 0)[0], (egl::CONTEXT_OPENGL_FORWARD_COMPATIBLE, 1)]] {
            refused!(
                BAD_MATCH,
                egl::CreateContext(display.0, std::ptr::null(), egl::NO_CONTEXT, attributes(&wanted).as_ptr())
            );
        }
    }
    for (wanted, name) in [(version(2, 1), "3.3 (Compatibility"), (version(3, 2), "3.3 (Core")] {
        let context = Context::with([4, 4], &wanted, None);
        assert!(string(gl::VERSION).starts_with(name));
        assert_eq!(query(egl::QueryContext, display, context.handle, egl::CONTEXT_CLIENT_TYPE), egl::OPENGL_API as i32);
    }
    unsafe { accepted!(egl::ReleaseThread()) };
    assert_draws_on(display);
}

#[test]
fn a_context_needs_no_surface_and_no_config() {
    let context = Context::on(Display::surfaceless(), std::ptr::null(), egl::NO_SURFACE, ES3, None);
    assert_eq!(query(egl::QueryContext, context.display, context.handle, egl::RENDER_BUFFER), egl::NONE as i32);
    assert_eq!(unsafe { gl::CheckFramebufferStatus(gl::FRAMEBUFFER) }, gl::FRAMEBUFFER_UNDEFINED);
    framebuffer([4, 4], 0, &[(gl::COLOR_ATTACHMENT0, gl::RGBA8)]);
    assert_draws();
}

#[test]
fn a_failed_binding_changes_nothing() {
    let context = Context::es3();
    let Context { display, surface, handle } = context;
    let shallow =
        display.choose(&[(egl::SURFACE_TYPE, PBUFFER as i32), (egl::RENDERABLE_TYPE, egl::OPENGL_ES2_BIT as i32)])[0];
    let other = display.pbuffer(shallow, [4, 4]);
    unsafe {
        refused!(BAD_MATCH, egl::MakeCurrent(display.0, other, other, handle));
        refused!(BAD_MATCH, egl::MakeCurrent(display.0, surface, egl::NO_SURFACE, handle));
        refused!(BAD_SURFACE, egl::MakeCurrent(display.0, BOGUS, BOGUS, handle));
        refused!(BAD_CONTEXT, egl::MakeCurrent(display.0, surface, surface, BOGUS));
        assert_eq!((egl::GetCurrentContext(), egl::GetCurrentSurface(egl::DRAW as i32)), (handle, surface));
    }
    assert_draws();
}

#[test]
fn a_context_or_surface_is_current_on_one_thread() {
    let context = &Context::es3();
    clear([0.0, 1.0, 0.0, 1.0]);
    let on_another_thread = |work: &(dyn Fn() + Sync)| thread::scope(|scope| scope.spawn(work).join().unwrap());
    on_another_thread(&|| unsafe {
        let own = Context::es3();
        let (display, taken) = (own.display.0, context);
        refused!(BAD_ACCESS, egl::MakeCurrent(display, own.surface, own.surface, taken.handle));
        refused!(BAD_ACCESS, egl::MakeCurrent(display, taken.surface, taken.surface, own.handle));
    });
    context.release();
    on_another_thread(&|| {
        context.make_current();
        assert_eq!(pixel(0, 0), [0, 255, 0, 255]);
        unsafe { accepted!(egl::ReleaseThread()) };
    });
    // This thread ends with the context current.
    on_another_thread(&|| context.make_current());
    context.make_current();
    assert_draws();
}

#[test]
fn what_is_destroyed_while_current_lasts_until_released() {
    let context = Context::es3();
    unsafe {
        accepted!(egl::DestroySurface(context.display.0, context.surface));
        accepted!(egl::DestroyContext(context.display.0, context.handle));
        assert_draws();
        context.release();
        refused!(BAD_CONTEXT, egl::MakeCurrent(context.display.0, egl::NO_SURFACE, egl::NO_SURFACE, context.handle));
    }
}

#[test]
fn the_read_surface_may_be_another() {
    let first = Context::es3();
    clear([0.0, 1.0, 0.0, 1.0]);
    let second = Context::es3();
    unsafe { accepted!(egl::MakeCurrent(first.display.0, second.surface, first.surface, first.handle)) };
    clear([1.0; 4]);
    assert_eq!(pixel(0, 0), [0, 255, 0, 255]);
    second.make_current();
    assert_eq!(pixel(0, 0), [255; 4]);
}
