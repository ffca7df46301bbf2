use super::*;

fn create(wanted: &[(u32, i32)]) -> *const c_void {
    let display = Display::surfaceless();
    unsafe { egl::CreatePbufferSurface(display.0, display.config(PBUFFER), attributes(wanted).as_ptr()) }
}

fn context_on(wanted: &[(u32, i32)]) -> Context {
    let display = Display::surfaceless();
    Context::on(display, display.config(PBUFFER), create(wanted), ES3, None)
}

fn size(context: &Context) -> [i32; 2] {
    [egl::WIDTH, egl::HEIGHT].map(|name| query(egl::QuerySurface, context.display, context.surface, name))
}

#[test]
fn sizes_run_from_nothing_to_the_limit() {
    let empty = context_on(&[]);
    assert_eq!(size(&empty), [0, 0]);
    clear([1.0; 4]);
    assert_no_error();

    let limit = query(egl::GetConfigAttrib, empty.display, empty.display.config(PBUFFER), egl::MAX_PBUFFER_WIDTH);
    let largest = context_on(&[(egl::WIDTH, i32::MAX), (egl::HEIGHT, 2), (egl::LARGEST_PBUFFER, 1)]);
    assert_eq!(size(&largest), [limit, 2]);
    assert_draws();
    assert_eq!(pixel(limit - 1, 1), [255, 0, 255, 255]);
    unsafe {
        accepted!(egl::SwapBuffers(largest.display.0, largest.surface));
        refused!(BAD_SURFACE, egl::SwapBuffers(empty.display.0, empty.surface));
        refused!(BAD_ALLOC, create(&[(egl::WIDTH, limit + 1), (egl::HEIGHT, 1)]));
        refused!(BAD_PARAMETER, create(&[(egl::HEIGHT, -1)]));
        refused!(BAD_ATTRIBUTE, create(&[(egl::RED_SIZE, 8)]));
        refused!(BAD_MATCH, create(&[(egl::TEXTURE_FORMAT, egl::TEXTURE_RGBA as i32)]));
    }
}

#[test]
fn an_srgb_surface_encodes() {
    let _context =
        context_on(&[(egl::WIDTH, 1), (egl::HEIGHT, 1), (egl::GL_COLORSPACE, egl::GL_COLORSPACE_SRGB as i32)]);
    clear([0.5, 0.0, 1.0, 0.2]);
    assert_eq!(pixel(0, 0), [188, 0, 255, 51]);
}

#[test]
fn a_pbuffer_becomes_a_texture() {
    for (format, alpha) in [(egl::TEXTURE_RGBA, 51), (egl::TEXTURE_RGB, 255)] {
        let texture_attributes = [(egl::TEXTURE_FORMAT, format as i32), (egl::TEXTURE_TARGET, egl::TEXTURE_2D as i32)];
        let source = context_on(&[[(egl::WIDTH, 4), (egl::HEIGHT, 4)], texture_attributes].concat());
        clear([1.0, 0.0, 0.4, 0.2]);
        let (user, back) = (Context::es3(), egl::BACK_BUFFER as i32);
        let display = user.display.0;
        texture(gl::TEXTURE_2D);
        program(
            QUAD_SHADER,
            "uniform sampler2D image; in vec2 uv; out vec4 color; void main() { color = texture(image, uv); }",
        );
        unsafe {
            refused!(BAD_MATCH, egl::BindTexImage(display, user.surface, back));
            accepted!(egl::BindTexImage(display, source.surface, back));
            refused!(BAD_ACCESS, egl::BindTexImage(display, source.surface, back));
            draw_quad();
            assert_eq!(pixel(0, 0), [255, 0, 102, alpha]);
            accepted!(egl::ReleaseTexImage(display, source.surface, back));
        }
        draw_quad();
        assert_eq!(pixel(0, 0), [0, 0, 0, 255], "the texture is incomplete again");
    }
}
