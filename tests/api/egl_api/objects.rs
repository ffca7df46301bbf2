//! Syncs and images.

use std::ptr::{null, without_provenance};
use std::thread;

use super::*;

#[test]
fn a_fence_orders_work_between_threads() {
    let context = Context::es3();
    let display = context.display;
    let image = texture(gl::TEXTURE_2D);
    let attach = move || unsafe {
        framebuffer([300, 300], 0, &[(gl::COLOR_ATTACHMENT0, gl::RGBA8)]);
        gl::FramebufferTexture2D(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, gl::TEXTURE_2D, image, 0);
    };
    unsafe {
        gl::TexStorage2D(gl::TEXTURE_2D, 1, gl::RGBA8, 300, 300);
        attach();
        program(QUAD_SHADER, "out vec4 color; void main() { color = vec4(1); }");
        draw_quad();
        let sync = accepted!(egl::CreateSync(display.0, egl::SYNC_FENCE, null())).addr();
        let wait = || {
            let reader = context.sharing();
            accepted!(egl::WaitSync(reader.display.0, without_provenance(sync), 0));
            attach();
            pixel(299, 299)
        };
        assert_eq!(thread::scope(|scope| scope.spawn(wait).join().unwrap()), [255; 4]);

        let (sync, mut status) = (without_provenance(sync), 0);
        assert_eq!(egl::ClientWaitSync(display.0, sync, 0, egl::FOREVER) as u32, egl::CONDITION_SATISFIED);
        accepted!(egl::GetSyncAttrib(display.0, sync, egl::SYNC_STATUS as i32, &mut status));
        assert_eq!(status as u32, egl::SIGNALED);
        refused!(BAD_ATTRIBUTE, egl::GetSyncAttrib(display.0, sync, egl::WIDTH as i32, &mut status));
        refused!(BAD_PARAMETER, egl::WaitSync(display.0, sync, 1));
        accepted!(egl::DestroySync(display.0, sync));
        refused!(BAD_PARAMETER, egl::ClientWaitSync(display.0, sync, 0, 0));

        let sync = accepted!(egl::CreateSyncKHR(display.0, egl::SYNC_FENCE, null()));
        assert_eq!(egl::ClientWaitSyncKHR(display.0, sync, 0, egl::FOREVER) as u32, egl::CONDITION_SATISFIED);
        accepted!(egl::DestroySyncKHR(display.0, sync));
        refused!(BAD_PARAMETER, egl::CreateSync(display.0, 0x1234, null()));
        context.release();
        refused!(BAD_MATCH, egl::CreateSync(display.0, egl::SYNC_FENCE, null()));
    }
}

#[test]
fn images_are_made_of_complete_objects() {
    let context = Context::es3();
    let display = context.display.0;
    let create = |target, name: u32, level: isize| unsafe {
        let list = [egl::GL_TEXTURE_LEVEL as isize, level, egl::NONE as isize];
        egl::CreateImage(display, context.handle, target, without_provenance(name as usize), list.as_ptr())
    };
    unsafe {
        let name = texture(gl::TEXTURE_2D);
        refused!(BAD_PARAMETER, create(egl::GL_TEXTURE_2D, name, 0));
        gl::TexStorage2D(gl::TEXTURE_2D, 2, gl::RGBA8, 2, 2);
        let image = accepted!(create(egl::GL_TEXTURE_2D, name, 1));
        refused!(BAD_ACCESS, create(egl::GL_TEXTURE_2D, name, 1));
        refused!(BAD_MATCH, create(egl::GL_TEXTURE_2D, name, 5));
        refused!(BAD_PARAMETER, create(egl::GL_TEXTURE_3D, name, 0));
        refused!(BAD_PARAMETER, create(egl::GL_TEXTURE_2D, 0, 0));
        gl::DeleteTextures(1, &name);
        accepted!(egl::DestroyImage(display, image));
        refused!(BAD_PARAMETER, egl::DestroyImage(display, image));

        for samples in [4, 0] {
            framebuffer([2, 2], samples, &[(gl::COLOR_ATTACHMENT0, gl::RGBA8)]);
            let name = without_provenance(integer(gl::RENDERBUFFER_BINDING) as usize);
            let image = egl::CreateImageKHR(display, context.handle, egl::GL_RENDERBUFFER, name, null());
            if samples == 0 {
                accepted!(egl::DestroyImageKHR(display, image));
            } else {
                refused!(BAD_PARAMETER, image);
            }
        }
    }
}
