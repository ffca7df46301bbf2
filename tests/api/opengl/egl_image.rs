//! `OES_EGL_image`.

use std::ptr;

use tepui_tests::{Context, egl};

use tepui_tests::gl::*;

use super::support::*;

fn export(context: &Context, target: u32, name: u32) -> egl::types::EGLImage {
    let image =
        unsafe { egl::CreateImage(context.display.0, context.handle, target, offset(name as usize), ptr::null()) };
    assert!(!image.is_null());
    image
}

#[test]
fn siblings_share_their_pixels_until_one_is_specified_again() {
    promises(|context| unsafe {
        // Levels that come after the filter has been set start out in resources of their own.
        let source = texture(RED_PIXEL);
        load_level(TEXTURE_2D, 1, 2, RED_PIXEL);
        load_level(TEXTURE_2D, 2, 1, RED_PIXEL);
        let image = export(context, egl::GL_TEXTURE_2D, source);
        let sibling = empty_texture(TEXTURE_2D);
        EGLImageTargetTexture2DOES(TEXTURE_2D, image);
        let target = renderbuffer(R8, 0);
        EGLImageTargetRenderbufferStorageOES(RENDERBUFFER, image);
        assert_eq!(parameter(GetRenderbufferParameteriv, RENDERBUFFER, RENDERBUFFER_INTERNAL_FORMAT), RGBA8);
        egl::DestroyImage(context.display.0, image);
        raises!(INVALID_VALUE, EGLImageTargetTexture2DOES(TEXTURE_2D, image));

        sampling_program();
        let colors = || {
            [sibling, source].map(|name| {
                BindTexture(TEXTURE_2D, name);
                painted()
            })
        };
        assert_eq!(colors(), [RED_PIXEL; 2]);
        framebuffer(0);
        FramebufferRenderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, target);
        clear_to(GREEN_PIXEL);
        BindFramebuffer(FRAMEBUFFER, 0);
        assert_eq!(colors(), [GREEN_PIXEL; 2]);
        load_level(TEXTURE_2D, 0, 4, BLUE_PIXEL);
        assert_eq!(colors(), [GREEN_PIXEL, BLUE_PIXEL]);
    });
}

#[test]
fn an_image_passes_between_contexts_that_share_nothing() {
    conforms(|context| unsafe {
        let source = renderbuffer(RGBA8, 0);
        framebuffer(0);
        FramebufferRenderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, source);
        let image = export(context, egl::GL_RENDERBUFFER, source);
        clear_to(GREEN_PIXEL);
        Finish();

        let _stranger = small_context(None);
        empty_texture(TEXTURE_2D);
        EGLImageTargetTexture2DOES(TEXTURE_2D, image);
        sampling_program();
        assert_eq!(painted(), GREEN_PIXEL);
    });
}
