//! Contexts that share objects, on one thread and on several.

use std::thread;

use tepui_tests::{Context, assert_no_error};

use tepui_tests::gl::*;

use super::support::*;

/// Runs `work` in a new context of the group.
fn in_peer<T>(context: &Context, work: impl FnOnce() -> T) -> T {
    let _peer = small_context(Some(context));
    let result = work();
    unsafe { Finish() };
    assert_no_error();
    result
}

fn on_other_thread<T: Send>(context: &Context, work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| scope.spawn(|| in_peer(context, work)).join().unwrap())
}

#[test]
fn data_is_shared_and_containers_are_not() {
    conforms(|context| unsafe {
        let (image, array) = (texture(GREEN_PIXEL), generate(GenVertexArrays));
        BindVertexArray(array);
        Finish();
        let program = on_other_thread(context, || {
            assert_eq!([IsTexture(image), IsVertexArray(array)], [TRUE, FALSE]);
            sampling_program()
        });
        UseProgram(program);
        assert_eq!(painted(), GREEN_PIXEL);
    });
}

#[test]
fn binding_again_brings_in_another_contexts_changes() {
    promises(|context| unsafe {
        let fragment =
            "uniform sampler2D s; uniform vec4 tint; out vec4 o; void main() { o = texture(s, vec2(0)) + tint; }";
        let (program, image) = (program(COVER, fragment), texture(BLACK_PIXEL));
        assert_eq!(painted(), BLACK_PIXEL);
        on_other_thread(context, || {
            BindTexture(TEXTURE_2D, image);
            load_level(TEXTURE_2D, 0, 2, RED_PIXEL);
            UseProgram(program);
            Uniform4f(GetUniformLocation(program, c"tint".as_ptr()), 0.0, 0.0, 1.0, 0.0);
        });
        BindTexture(TEXTURE_2D, image);
        UseProgram(0);
        UseProgram(program);
        assert_eq!(painted(), [255, 0, 255, 255]);
    });
}

#[test]
fn an_object_deleted_elsewhere_stays_while_it_is_bound() {
    conforms(|context| unsafe {
        let (program, image) = (sampling_program(), texture(GREEN_PIXEL));
        on_other_thread(context, || {
            DeleteProgram(program);
            DeleteTextures(1, &image);
            BindTexture(TEXTURE_2D, image);
            load_level(TEXTURE_2D, 0, 1, BLUE_PIXEL);
        });
        assert_eq!(painted(), GREEN_PIXEL);
        BindTexture(TEXTURE_2D, image);
        assert_eq!(painted(), BLUE_PIXEL);
    });
}

#[test]
fn a_fence_orders_one_threads_drawing_before_anothers() {
    conforms(|context| unsafe {
        let image = texture(RED_PIXEL);
        framebuffer(image);
        program(COVER, PAINT_GREEN);
        DrawArrays(TRIANGLES, 0, 3);
        let fence = FenceSync(SYNC_GPU_COMMANDS_COMPLETE, 0).expose_provenance();
        Flush();
        let seen = on_other_thread(context, || {
            WaitSync(std::ptr::with_exposed_provenance(fence), 0, TIMEOUT_IGNORED);
            BindTexture(TEXTURE_2D, image);
            sampling_program();
            painted()
        });
        assert_eq!(seen, GREEN_PIXEL);
    });
}

#[test]
fn threads_create_use_and_delete_objects_at_once() {
    promises(|context| unsafe {
        let fragment = "uniform sampler2D s; uniform Block { vec4 tint; }; out vec4 o; void main() { o = texture(s, vec2(0)) + tint; }";
        let shared = program(COVER, fragment);
        let work = |id: u8| {
            for round in 0..100 {
                UseProgram(if round % 50 == 0 { program(COVER, fragment) } else { shared });
                let image = texture([id, round, 0, 0]);
                GenerateMipmap(TEXTURE_2D);
                let block = buffer(UNIFORM_BUFFER, &[0.0, 0.0, f32::from(round) / 255.0, 1.0]);
                BindBufferBase(UNIFORM_BUFFER, 0, block);
                DrawArrays(TRIANGLES, 0, 3);
                DeleteTextures(1, &image);
                DeleteBuffers(1, &block);
                assert_eq!(corner(), [id, round, round, 255]);
            }
        };
        thread::scope(|scope| {
            for id in 0..4 {
                scope.spawn(move || in_peer(context, || work(id)));
            }
        });
    });
}
