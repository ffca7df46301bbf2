//! X11 windows. Each test has a process and a server of its own.

use std::ffi::CString;
use std::ptr::null;

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, CreateWindowAux, ImageFormat, WindowClass};
use x11rb::xcb_ffi::XCBConnection;

use super::*;

/// A window with a context current on it.
struct Scene {
    context: Context,
    window: u32,
    xcb: XCBConnection,
    server: Option<XServer>,
}

impl Scene {
    /// Through the application's connection, or else through the default display's own.
    fn new(server: XServer, share_connection: bool, samples: i32, [width, height]: [u16; 2]) -> Self {
        loader::load();
        let (xcb, _) = XCBConnection::connect(Some(&CString::new(&*server.name).unwrap())).unwrap();
        let (window, root) = (xcb.generate_id().unwrap(), xcb.setup().roots[0].root);
        let (class, values) = (WindowClass::INPUT_OUTPUT, CreateWindowAux::new());
        xcb.create_window(0, window, root, 0, 0, width, height, 0, class, 0, &values).unwrap().check().unwrap();
        xcb.map_window(window).unwrap().check().unwrap();
        unsafe {
            std::env::set_var("DISPLAY", &server.name);
            let display = Display::initialize(if share_connection {
                egl::GetPlatformDisplay(PLATFORM_XCB, xcb.get_raw_xcb_connection(), null())
            } else {
                egl::GetDisplay(egl::DEFAULT_DISPLAY)
            });
            let wanted =
                [(egl::RENDERABLE_TYPE, egl::OPENGL_ES3_BIT as i32), (egl::RED_SIZE, 1), (egl::SAMPLES, samples)];
            let config = display.choose(&wanted)[0];
            let surface = accepted!(egl::CreateWindowSurface(display.0, config, window.into(), null()));
            refused!(BAD_ALLOC, egl::CreateWindowSurface(display.0, config, window.into(), null()));
            refused!(BAD_NATIVE_WINDOW, egl::CreateWindowSurface(display.0, config, (window + 99).into(), null()));
            Self { context: Context::on(display, config, surface, ES3, None), window, xcb, server: Some(server) }
        }
    }

    fn swap(&self) -> u32 {
        unsafe { egl::SwapBuffers(self.context.display.0, self.context.surface) }
    }

    /// Draws a pattern that any shift or flip would spoil, and checks each of the window's pixels.
    #[track_caller]
    fn assert_shows(&self, [width, height]: [u16; 2]) {
        program(
            QUAD_SHADER,
            "out vec4 color; void main() { ivec2 at = ivec2(gl_FragCoord); color = vec4(at.x % 3 == 0, at.y % 5 == 0, at.x > at.y, 1); }",
        );
        unsafe {
            gl::Viewport(0, 0, width.into(), height.into());
            draw_quad();
            accepted!(self.swap());
            accepted!(egl::WaitClient());
        }
        let image =
            self.xcb.get_image(ImageFormat::Z_PIXMAP, self.window, 0, 0, width, height, !0).unwrap().reply().unwrap();
        let (bytes, masks) =
            if image.depth == 16 { (2, [0xf800, 0x7e0, 0x1f]) } else { (4, [0xff_0000, 0xff00, 0xff]) };
        for (y, row) in image.data.chunks(image.data.len() / usize::from(height)).rev().enumerate() {
            for (x, pixel) in row.chunks(bytes).take(width.into()).enumerate() {
                let expected =
                    masks[0] * u32::from(x % 3 == 0) + masks[1] * u32::from(y % 5 == 0) + masks[2] * u32::from(x > y);
                assert!(pixel[..bytes.min(3)] == expected.to_le_bytes()[..bytes.min(3)], "{pixel:?} at {x},{y}");
            }
        }
    }

    fn resize(&self, [width, height]: [u16; 2]) {
        let size = ConfigureWindowAux::new().width(u32::from(width)).height(u32::from(height));
        self.xcb.configure_window(self.window, &size).unwrap().check().unwrap();
    }
}

/// Runs `body` in a child, and checks the way that its frames took.
fn assert_logs(expected: &str, body: impl FnOnce()) {
    if child::is_child() {
        return body();
    }
    let output = child::finish(child::again().env("TEPUI_LOG", "info"));
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && log.contains(expected), "{log}");
}

#[test]
fn frames_go_through_shared_memory() {
    assert_logs("frames go through MIT-SHM", || {
        for (share_connection, samples) in [(true, 0), (false, 4)] {
            Scene::new(XServer::plain(), share_connection, samples, [131, 77]).assert_shows([131, 77]);
        }
    });
}

#[test]
fn frames_larger_than_a_request_go_through_the_connection() {
    assert_logs("without MIT-SHM", || {
        let server = XServer::start(24, &["-extension", "GLX", "-extension", "MIT-SHM"]);
        Scene::new(server, true, 0, [2301, 1900]).assert_shows([2301, 1900]);
    });
}

#[test]
fn a_screen_may_have_16_bits() {
    child::isolated(&[], || {
        Scene::new(XServer::start(16, &["-extension", "GLX"]), true, 0, [131, 77]).assert_shows([131, 77])
    });
}

#[test]
fn the_surface_follows_the_window() {
    child::isolated(&[], || {
        let scene = Scene::new(XServer::plain(), true, 0, [50, 40]);
        for size in [[200, 130], [17, 300], [1, 1], [200, 130]] {
            scene.resize(size);
            scene.assert_shows(size);
            let Context { display, surface, .. } = scene.context;
            assert_eq!(
                [egl::WIDTH, egl::HEIGHT].map(|name| query(egl::QuerySurface, display, surface, name) as u16),
                size
            );
        }
        // With no new viewport to hint at it, the next swap finds the size.
        scene.resize([300, 300]);
        scene.swap();
        clear([1.0; 4]);
        assert_eq!(pixel(299, 299), [255; 4]);
    });
}

#[test]
fn a_destroyed_window_is_an_error() {
    child::isolated(&[], || unsafe {
        let scene = Scene::new(XServer::plain(), true, 0, [50, 40]);
        scene.assert_shows([50, 40]);
        scene.xcb.destroy_window(scene.window).unwrap().check().unwrap();
        refused!(BAD_NATIVE_WINDOW, scene.swap());
        assert_draws();
        assert!(scene.xcb.poll_for_event().unwrap().is_none(), "the application sees no X error");
    });
}

#[test]
fn a_lost_server_is_an_error() {
    child::isolated(&[], || unsafe {
        let mut scene = Scene::new(XServer::plain(), false, 0, [50, 40]);
        scene.assert_shows([50, 40]);
        // As in a C program, which Rust's start-up code has not shielded.
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        scene.server = None;
        refused!(BAD_NATIVE_WINDOW, scene.swap());
        assert_draws();
    });
}
