//! What a program does while its GPU fails. Whatever it is not told of has the right result.

use tepui_tests::opencl::*;
use tepui_tests::*;

/// More than the submissions before any fault here.
pub const ROUNDS: u8 = 8;
pub const BIG: usize = 16 << 20;

pub fn robust_context() -> Context {
    let strategy = (egl::CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, egl::LOSE_CONTEXT_ON_RESET as i32);
    let context = Context::with([8; 2], &[(egl::CONTEXT_MAJOR_VERSION, 3), strategy], None);
    program(QUAD_SHADER, "uniform float red; out vec4 color; void main() { color = vec4(red / 255.0, 1, 0, 1); }");
    context
}

/// Whether the context survived.
pub fn draw(red: u8) -> bool {
    let mut pixel = [0u8; 4];
    unsafe {
        gl::Uniform1f(uniform("red"), red.into());
        draw_quad();
        gl::ReadPixels(3, 3, 1, 1, gl::RGBA, gl::UNSIGNED_BYTE, pixel.as_mut_ptr().cast());
        if gl::GetGraphicsResetStatus() != gl::NO_ERROR {
            return false;
        }
    }
    assert_no_error();
    assert_eq!(pixel, [red, 255, 0, 255]);
    true
}

pub fn compute(rig: &Rig, value: u8) -> Result<(), cl_int> {
    let buffer = rig.buffer(&[u32::from(value); 100]);
    let kernel = rig.kernel("kernel void k(global uint *x) { x[get_global_id(0)] += 1; }", &[buffer]);
    let event = rig.launch(kernel, &[100], &[])?;
    if unsafe { cl!(clWaitForEvents(1, &event)) } != CL_SUCCESS {
        return Err(status(event));
    }
    assert_eq!(rig.read::<u32>(buffer), [u32::from(value) + 1; 100]);
    Ok(())
}

pub fn loses_a_context() {
    let lost = robust_context();
    assert!(!(0..ROUNDS).all(draw));
    // Nothing waits for the work that was lost.
    draw_quad();
    unsafe {
        let fence = gl::FenceSync(gl::SYNC_GPU_COMMANDS_COMPLETE, 0);
        assert_ne!(gl::ClientWaitSync(fence, gl::SYNC_FLUSH_COMMANDS_BIT, u64::MAX), gl::TIMEOUT_EXPIRED);
        gl::Finish();
    }
    drop(lost);
}

/// On a device with 64 MiB.
pub fn exhausts_opengl_and_recovers() {
    unsafe {
        let (_context, mut textures) = (robust_context(), Vec::new());
        while gl::GetError() != gl::OUT_OF_MEMORY {
            assert!(textures.len() <= 64 * (1 << 20) / BIG);
            textures.push(texture(gl::TEXTURE_2D));
            gl::TexStorage2D(gl::TEXTURE_2D, 1, gl::RGBA8, 2048, 2048);
        }
        gl::BindBuffer(gl::COPY_READ_BUFFER, generate(gl::GenBuffers));
        gl::BufferData(gl::COPY_READ_BUFFER, 2 * BIG as isize, null(), gl::STATIC_DRAW);
        assert_error(gl::OUT_OF_MEMORY);

        gl::DeleteTextures(textures.len() as i32, textures.as_ptr());
        gl::BufferData(gl::COPY_READ_BUFFER, 2 * BIG as isize, null(), gl::STATIC_DRAW);
        assert!(textures.len() > 1 && draw(5));
    }
}
