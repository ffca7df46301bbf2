//! Wayland windows. Each test has a process and a compositor of its own.

use std::ptr::null;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::{wl_callback::WlCallback, wl_compositor::WlCompositor};
use wayland_client::protocol::{wl_registry::WlRegistry, wl_surface::WlSurface};
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, delegate_noop};
use wayland_egl::WlEglSurface;
use wayland_protocols::wp::fullscreen_shell::zv1::client::zwp_fullscreen_shell_v1::{
    PresentMethod, ZwpFullscreenShellV1,
};

use super::*;

const PLATFORM_WAYLAND: u32 = 0x31D8;

struct Client;

delegate_noop!(Client: WlCompositor);
delegate_noop!(Client: ignore WlSurface);
delegate_noop!(Client: ignore ZwpFullscreenShellV1);

macro_rules! on_event {
    ($interface:ty, $data:ty, $handler:expr) => {
        impl Dispatch<$interface, $data> for Client {
            fn event(
                _: &mut Self,
                object: &$interface,
                event: <$interface as Proxy>::Event,
                data: &$data,
                _: &Connection,
                _: &QueueHandle<Self>,
            ) {
                let handler: fn(&$interface, <$interface as Proxy>::Event, &$data) = $handler;
                handler(object, event, data);
            }
        }
    };
}

on_event!(WlRegistry, GlobalListContents, |_, _, _| {});
on_event!(WlCallback, Arc<AtomicU32>, |_, _, count| _ = count.fetch_add(1, Relaxed));

/// A window with a context current on it.
struct Scene {
    context: Context,
    window: Option<WlEglSurface>,
    surface: WlSurface,
    queue: EventQueue<Client>,
    compositor: Option<Compositor>,
}

impl Scene {
    fn new([width, height]: [i32; 2]) -> Self {
        loader::load();
        let compositor = Compositor::start();
        let connection = Connection::from_socket(compositor.connect()).unwrap();
        let (globals, queue) = registry_queue_init(&connection).unwrap();
        let handle = queue.handle();
        let surface = globals.bind::<WlCompositor, _, _>(&handle, 1..=4, ()).unwrap().create_surface(&handle, ());
        let shell: ZwpFullscreenShellV1 = globals.bind(&handle, 1..=1, ()).unwrap();
        shell.present_surface(Some(&surface), PresentMethod::Center, None);
        let window = WlEglSurface::new(surface.id(), width, height).unwrap();
        unsafe {
            let native = connection.backend().display_ptr().cast();
            let display = Display::initialize(egl::GetPlatformDisplay(PLATFORM_WAYLAND, native, null()));
            let config = display.config(egl::WINDOW_BIT);
            let create =
                |window: *const c_void| egl::CreatePlatformWindowSurface(display.0, config, window.cast_mut(), null());
            let drawable = accepted!(create(window.ptr()));
            refused!(BAD_ALLOC, create(window.ptr()));
            refused!(BAD_NATIVE_WINDOW, create(null()));
            let context = Context::on(display, config, drawable, ES3, None);
            Self { context, window: Some(window), surface, queue, compositor: Some(compositor) }
        }
    }

    fn swap(&self) -> u32 {
        unsafe { egl::SwapBuffers(self.context.display.0, self.context.surface) }
    }

    /// Draws a pattern that any shift or flip would spoil, and checks each of the screen's pixels.
    #[track_caller]
    fn assert_shows(&mut self, [width, height]: [usize; 2]) {
        program(
            QUAD_SHADER,
            "out vec4 color; void main() { ivec2 at = ivec2(gl_FragCoord); color = vec4(1, at.y % 5 == 0, at.x > at.y, 1); }",
        );
        unsafe {
            gl::Viewport(0, 0, 999, 999);
            draw_quad();
            accepted!(self.swap());
        }
        self.queue.roundtrip(&mut Client).unwrap();
        let screen = self.compositor.as_ref().unwrap().screenshot();
        let window: Vec<_> = screen.into_iter().filter(|pixel| pixel[0] == 255).collect();
        let expected = |x, y: usize| [true, y.is_multiple_of(5), x > y].map(|is_lit| 255 * u8::from(is_lit));
        let pattern: Vec<_> = (0..height).rev().flat_map(|y| (0..width).map(move |x| expected(x, y))).collect();
        assert!(window == pattern, "{} pixels of the window are shown", window.len());
    }
}

#[test]
fn the_first_frame_after_a_resize_has_the_new_size() {
    child::isolated(&[], || {
        let mut scene = Scene::new([50, 40]);
        scene.assert_shows([50, 40]);
        for size @ [width, height] in [[200, 130], [18, 200], Compositor::SIZE] {
            scene.window.as_ref().unwrap().resize(width as i32, height as i32, 0, 0);
            scene.assert_shows(size);
            assert_eq!(scene.window.as_ref().unwrap().get_size(), (width as i32, height as i32));
        }
    });
}

#[test]
fn an_interval_of_one_has_every_frame_repainted() {
    child::isolated(&[], || unsafe {
        let (mut scene, repainted) = (Scene::new([50, 40]), Arc::new(AtomicU32::new(0)));
        for frame in 0..8 {
            scene.surface.frame(&scene.queue.handle(), repainted.clone());
            accepted!(scene.swap());
            scene.queue.roundtrip(&mut Client).unwrap();
            assert!(repainted.load(Relaxed) >= frame, "frame {frame} did not wait for the one before");
        }
        // Far more frames than buffers, with the application reading no events.
        accepted!(egl::SwapInterval(scene.context.display.0, 0));
        for _ in 0..100 {
            accepted!(scene.swap());
        }
        scene.assert_shows([50, 40]);
    });
}

#[test]
fn a_destroyed_window_or_a_lost_compositor_is_an_error() {
    child::isolated(&[], || unsafe {
        let losses: [fn(&mut Scene); 2] = [|scene| scene.window = None, |scene| scene.compositor = None];
        for lose in losses {
            let mut scene = Scene::new([50, 40]);
            scene.assert_shows([50, 40]);
            lose(&mut scene);
            refused!(BAD_NATIVE_WINDOW, scene.swap());
            assert_draws();
            accepted!(egl::Terminate(scene.context.display.0));
        }
    });
}
