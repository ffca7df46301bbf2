use std::ptr::{null, null_mut};

use super::*;

#[test]
fn the_default_display_needs_no_x_server() {
    child::isolated(&[("DISPLAY", "")], || unsafe {
        loader::load();
        let display = Display::initialize(egl::GetDisplay(egl::DEFAULT_DISPLAY));
        assert_eq!(display.0, egl::GetDisplay(egl::DEFAULT_DISPLAY));
        assert_draws_on(display);
        assert!(display.choose(&[(egl::RENDERABLE_TYPE, egl::OPENGL_ES2_BIT as i32)]).is_empty(), "no windows");
        refused!(BAD_NATIVE_WINDOW, egl::CreateWindowSurface(display.0, display.config(PBUFFER), 1, null()));

        let x11 = accepted!(egl::GetPlatformDisplay(egl::PLATFORM_X11_KHR, null_mut(), null()));
        refused!(NOT_INITIALIZED, egl::Initialize(x11, null_mut(), null_mut()));
    });
}

#[test]
fn the_one_device_has_a_display() {
    loader::load();
    unsafe {
        let (mut devices, mut count) = ([null(); 4], 0);
        accepted!(egl::QueryDevicesEXT(4, devices.as_mut_ptr(), &mut count));
        assert_eq!(count, 1);
        assert!(
            text(egl::QueryDeviceStringEXT(devices[0], egl::EXTENSIONS as i32)).contains("EGL_MESA_device_software")
        );
        let display =
            Display::initialize(egl::GetPlatformDisplayEXT(egl::PLATFORM_DEVICE_EXT, devices[0].cast_mut(), null()));
        let mut device = 0;
        accepted!(egl::QueryDisplayAttribEXT(display.0, egl::DEVICE_EXT as i32, &mut device));
        assert_eq!(device as usize, devices[0].addr());
        assert_draws_on(display);

        let foreign = Context::es3();
        refused!(BAD_CONTEXT, egl::DestroyContext(display.0, foreign.handle));
        refused!(BAD_SURFACE, egl::DestroySurface(display.0, foreign.surface));
    }
}

#[test]
fn strings_name_the_version_and_the_platforms() {
    let display = Display::surfaceless();
    unsafe {
        let (mut major, mut minor) = (0, 0);
        accepted!(egl::Initialize(display.0, &mut major, &mut minor));
        assert_eq!((major, minor), (1, 5));
        let strings =
            [egl::VENDOR, egl::VERSION, egl::CLIENT_APIS].map(|name| text(egl::QueryString(display.0, name as i32)));
        assert_eq!(strings, ["Tepui", "1.5", "OpenGL OpenGL_ES"]);
        let client = text(egl::QueryString(egl::NO_DISPLAY, egl::EXTENSIONS as i32));
        for platform in ["EGL_MESA_platform_surfaceless", "EGL_EXT_platform_device", "EGL_KHR_platform_x11"] {
            assert!(client.split(' ').any(|name| name == platform), "{client}");
        }
        refused!(BAD_PARAMETER, egl::QueryString(display.0, egl::WIDTH as i32));
        refused!(BAD_DISPLAY, egl::QueryString(BOGUS, egl::VENDOR as i32));
        refused!(BAD_PARAMETER, egl::GetPlatformDisplay(0x1234, null_mut(), null()));
        refused!(BAD_PARAMETER, egl::BindAPI(egl::OPENVG_API));
    }
}

#[test]
fn terminating_ends_the_handles_but_not_what_is_current() {
    child::isolated(&[], || unsafe {
        let context = Context::es3();
        let display = context.display.0;
        accepted!(egl::Terminate(display));
        accepted!(egl::Terminate(display));
        refused!(NOT_INITIALIZED, egl::QueryString(display, egl::VENDOR as i32));
        assert_draws();
        accepted!(egl::MakeCurrent(display, egl::NO_SURFACE, egl::NO_SURFACE, egl::NO_CONTEXT));

        assert_draws_on(Display::initialize(display));
        refused!(BAD_CONTEXT, egl::DestroyContext(display, context.handle));
        refused!(BAD_SURFACE, egl::DestroySurface(display, context.surface));
    });
}

#[test]
fn errors_explain_themselves() {
    type Callback = extern "C" fn(u32, *const c_char, i32, usize, usize, *const c_char);
    static HEARD: std::sync::Mutex<Vec<(u32, String, String)>> = std::sync::Mutex::new(Vec::new());
    extern "C" fn listen(error: u32, command: *const c_char, _: i32, _: usize, _: usize, message: *const c_char) {
        HEARD.lock().unwrap().push((error, text(command).to_owned(), text(message).to_owned()));
    }
    child::isolated(&[], || unsafe {
        let display = Display::surfaceless();
        let control: extern "C" fn(Callback, *const isize) -> i32 =
            std::mem::transmute(egl::GetProcAddress(c"eglDebugMessageControlKHR".as_ptr()));
        assert_eq!(control(listen, null()) as u32, egl::SUCCESS);
        refused!(BAD_PARAMETER, display.pbuffer(display.config(PBUFFER), [-5, 1]));
        let expected = (egl::BAD_PARAMETER, "eglCreatePbufferSurface".into(), "the size -5 is negative".into());
        assert_eq!(*HEARD.lock().unwrap(), [expected]);
    });
}
