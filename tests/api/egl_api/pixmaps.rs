//! X11 pixmaps.

use std::ffi::CString;
use std::ptr::null;

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, CreateGCAux, ImageFormat, Rectangle};
use x11rb::xcb_ffi::XCBConnection;

use super::*;

const SIZE: u16 = 21;

fn draw_in_turns(screen_depth: u8, depth: u8, [red, green, blue]: [u32; 3]) {
    let server = XServer::start(screen_depth, &["-extension", "GLX"]);
    let (xcb, _) = XCBConnection::connect(Some(&CString::new(&*server.name).unwrap())).unwrap();
    let new_pixmap = || {
        let id = xcb.generate_id().unwrap();
        xcb.create_pixmap(depth, id, xcb.setup().roots[0].root, SIZE, SIZE).unwrap().check().unwrap();
        id
    };
    let mut pixmap = new_pixmap();
    let id = pixmap;
    // X11 counts rows from the top.
    let fill_top = |rows, colour| {
        let gc = xcb.generate_id().unwrap();
        xcb.create_gc(gc, id, &CreateGCAux::new().foreground(colour)).unwrap();
        xcb.poly_fill_rectangle(id, gc, &[Rectangle { x: 0, y: 0, width: SIZE, height: rows }])
            .unwrap()
            .check()
            .unwrap();
    };
    let native_row = |id, row| {
        let image = xcb.get_image(ImageFormat::Z_PIXMAP, id, 20, row, 1, 1, !0).unwrap().reply().unwrap();
        u32::from_le_bytes(image.data[..4].try_into().unwrap()) & (red | green | blue)
    };
    unsafe {
        let display = Display::initialize(egl::GetPlatformDisplay(PLATFORM_XCB, xcb.get_raw_xcb_connection(), null()));
        let es3 = (egl::RENDERABLE_TYPE, egl::OPENGL_ES3_BIT as i32);
        let config = display.choose(&[es3, (egl::MATCH_NATIVE_PIXMAP, id as i32)])[0];
        assert_eq!(query(egl::GetConfigAttrib, display, config, egl::BUFFER_SIZE), i32::from(depth));
        let multisampled = display.choose(&[es3, (egl::SAMPLES, 4)])[0];
        refused!(BAD_MATCH, egl::CreatePixmapSurface(display.0, multisampled, id.into(), null()));
        refused!(BAD_NATIVE_PIXMAP, egl::CreatePixmapSurface(display.0, config, (id + 99).into(), null()));

        fill_top(SIZE, red);
        let surface = accepted!(egl::CreatePlatformPixmapSurface(display.0, config, (&raw mut pixmap).cast(), null()));
        refused!(BAD_ALLOC, egl::CreatePixmapSurface(display.0, config, id.into(), null()));
        let context = Context::on(display, config, surface, ES3, None);
        assert_eq!(query(egl::QueryContext, display, context.handle, egl::RENDER_BUFFER) as u32, egl::SINGLE_BUFFER);
        assert_eq!(pixel(20, 0)[..3], [255, 0, 0], "the surface starts as the pixmap was");

        // Each side draws in its own part, and neither undoes the other.
        gl::Enable(gl::SCISSOR_TEST);
        gl::Scissor(0, 0, SIZE.into(), 5);
        clear([0.0, 1.0, 0.0, 1.0]);
        fill_top(3, blue);
        accepted!(egl::WaitNative(egl::CORE_NATIVE_ENGINE as i32));
        assert_eq!([0, 10, 20].map(|row| pixel(20, row)[..3].to_vec()), [[0, 255, 0], [255, 0, 0], [0, 0, 255]]);
        accepted!(egl::WaitClient());
        assert_eq!([0, 10, 20].map(|row| native_row(id, row)), [blue, red, green]);

        clear([1.0; 4]);
        gl::Finish();
        assert_eq!(native_row(id, 20), red | green | blue);
        let copy = new_pixmap();
        accepted!(egl::CopyBuffers(display.0, surface, copy.into()));
        assert_eq!([0, 10].map(|row| native_row(copy, row)), [blue, red]);

        clear([0.0, 1.0, 1.0, 1.0]);
        drop(context);
        assert_eq!(native_row(id, 20), green | blue, "releasing the context flushes it");
        accepted!(egl::Terminate(display.0));
    }
}

#[test]
fn gl_and_x11_draw_in_one_pixmap() {
    child::isolated(&[], || {
        loader::load();
        draw_in_turns(24, 24, [0xff_0000, 0xff00, 0xff]);
        draw_in_turns(24, 32, [0xff_0000, 0xff00, 0xff]);
        draw_in_turns(16, 16, [0xf800, 0x7e0, 0x1f]);
    });
}
