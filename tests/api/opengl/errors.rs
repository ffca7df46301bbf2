//! The error that each kind of wrong call raises. `random_calls` checks that none changes the state.

use std::ptr;

use tepui_tests::gl::*;

use super::support::*;

#[test]
fn the_first_error_is_kept_until_it_is_read() {
    conforms(|_| unsafe {
        Enable(0);
        LineWidth(0.0);
        assert_eq!(GetError(), INVALID_ENUM);
    });
}

#[test]
fn wrong_buffer_calls_leave_the_contents() {
    conforms(|_| unsafe {
        let data = address(&[9u8; 16]);
        raises!(INVALID_OPERATION, BufferData(ARRAY_BUFFER, 4, data, STATIC_DRAW));
        let name = buffer(ARRAY_BUFFER, &[1u8; 8]);
        raises!(INVALID_ENUM, BufferData(ARRAY_BUFFER, 4, data, RGBA));
        raises!(INVALID_VALUE, BufferData(ARRAY_BUFFER, -1, data, STATIC_DRAW));
        raises!(INVALID_VALUE, BufferSubData(ARRAY_BUFFER, 4, 5, data));
        raises!(INVALID_VALUE, CopyBufferSubData(ARRAY_BUFFER, ARRAY_BUFFER, 0, 3, 4));
        raises!(INVALID_VALUE, MapBufferRange(ARRAY_BUFFER, 8, 1, MAP_READ_BIT));
        raises!(INVALID_OPERATION, MapBufferRange(ARRAY_BUFFER, 0, 0, MAP_READ_BIT));
        raises!(INVALID_OPERATION, MapBufferRange(ARRAY_BUFFER, 0, 8, MAP_READ_BIT | MAP_INVALIDATE_BUFFER_BIT));
        raises!(INVALID_OPERATION, UnmapBuffer(ARRAY_BUFFER));
        raises!(INVALID_VALUE, BindBufferRange(UNIFORM_BUFFER, 0, name, 1, 4));
        raises!(INVALID_VALUE, BindBufferRange(TRANSFORM_FEEDBACK_BUFFER, 0, name, 0, 6));
        raises!(INVALID_VALUE, BindBufferBase(UNIFORM_BUFFER, integer(MAX_UNIFORM_BUFFER_BINDINGS), name));
        MapBufferRange(ARRAY_BUFFER, 0, 4, MAP_WRITE_BIT);
        raises!(INVALID_OPERATION, MapBufferRange(ARRAY_BUFFER, 4, 4, MAP_READ_BIT));
        raises!(INVALID_OPERATION, FlushMappedBufferRange(ARRAY_BUFFER, 0, 4));
        raises!(INVALID_OPERATION, BufferSubData(ARRAY_BUFFER, 0, 4, data));
        UnmapBuffer(ARRAY_BUFFER);
        assert_eq!(contents::<u8>(ARRAY_BUFFER), [1; 8]);
    });
}

#[test]
fn wrong_texture_calls_leave_the_image() {
    promises(|_| unsafe {
        let (name, data) = (texture(GREEN_PIXEL), address(&[9u8; 256]));
        let load = |target, level, internal: u32, width, border, format, kind| {
            TexImage2D(target, level, internal as i32, width, 4, border, format, kind, data)
        };
        raises!(INVALID_ENUM, load(TEXTURE_3D, 0, RGBA, 4, 0, RGBA, UNSIGNED_BYTE));
        raises!(INVALID_VALUE, load(TEXTURE_2D, -1, RGBA, 4, 0, RGBA, UNSIGNED_BYTE));
        raises!(INVALID_VALUE, load(TEXTURE_2D, 0, 0, 4, 0, RGBA, UNSIGNED_BYTE));
        raises!(INVALID_VALUE, load(TEXTURE_2D, 0, RGBA, i32::MAX, 0, RGBA, UNSIGNED_BYTE));
        raises!(INVALID_VALUE, load(TEXTURE_2D, 0, RGBA, 4, 1, RGBA, UNSIGNED_BYTE));
        raises!(INVALID_VALUE, load(TEXTURE_CUBE_MAP_POSITIVE_X, 0, RGBA, 2, 0, RGBA, UNSIGNED_BYTE));
        raises!(INVALID_ENUM, load(TEXTURE_2D, 0, RGBA, 4, 0, RGBA, 0));
        raises!(INVALID_OPERATION, load(TEXTURE_2D, 0, RGB, 4, 0, RGBA, UNSIGNED_BYTE));
        raises!(INVALID_OPERATION, load(TEXTURE_2D, 0, RGBA8UI, 4, 0, RGBA, UNSIGNED_BYTE));
        raises!(INVALID_VALUE, TexSubImage2D(TEXTURE_2D, 0, 1, 0, 4, 4, RGBA, UNSIGNED_BYTE, data));
        raises!(INVALID_OPERATION, TexSubImage2D(TEXTURE_2D, 1, 0, 0, 1, 1, RGBA, UNSIGNED_BYTE, data));
        raises!(INVALID_OPERATION, TexSubImage2D(TEXTURE_2D, 0, 0, 0, 4, 4, RGBA, FLOAT, data));
        raises!(INVALID_VALUE, CompressedTexImage2D(TEXTURE_2D, 0, COMPRESSED_RGB8_ETC2, 4, 4, 0, 16, data));
        raises!(INVALID_OPERATION, CompressedTexSubImage2D(TEXTURE_2D, 0, 0, 0, 4, 4, COMPRESSED_RGB8_ETC2, 8, data));
        raises!(INVALID_OPERATION, CopyTexImage2D(TEXTURE_2D, 0, RGBA8UI, 0, 0, 4, 4, 0));
        raises!(INVALID_OPERATION, CopyTexImage2D(TEXTURE_2D, 0, RGB565, 0, 0, 4, 4, 0));
        raises!(INVALID_ENUM, TexStorage2D(TEXTURE_2D, 1, RGBA, 4, 4));
        raises!(INVALID_OPERATION, TexStorage2D(TEXTURE_2D, 4, RGBA8, 4, 4));
        raises!(INVALID_ENUM, TexParameteri(TEXTURE_2D, TEXTURE_MAG_FILTER, LINEAR_MIPMAP_LINEAR as i32));
        raises!(INVALID_VALUE, TexParameteri(TEXTURE_2D, TEXTURE_BASE_LEVEL, -1));
        raises!(INVALID_OPERATION, BindTexture(TEXTURE_3D, name));
        sampling_program();
        assert_eq!(painted(), GREEN_PIXEL);

        TexStorage2D(TEXTURE_2D, 1, RGBA8, 4, 4);
        raises!(INVALID_OPERATION, load(TEXTURE_2D, 0, RGBA8, 4, 0, RGBA, UNSIGNED_BYTE));
    });
}

#[test]
fn mipmaps_need_a_suitable_format_even_of_an_empty_image() {
    promises(|_| unsafe {
        let formats = [
            (RGB8_SNORM, RGB, BYTE),
            (R8I, RED_INTEGER, BYTE),
            (DEPTH_COMPONENT, DEPTH_COMPONENT, UNSIGNED_SHORT),
            (SRGB_ALPHA_EXT, SRGB_ALPHA_EXT, UNSIGNED_BYTE),
        ];
        for size in [0, 4] {
            for (internal, format, kind) in formats {
                TexImage2D(TEXTURE_2D, 0, internal as i32, size, size, 0, format, kind, ptr::null());
                raises!(INVALID_OPERATION, GenerateMipmap(TEXTURE_2D));
            }
            CompressedTexImage2D(TEXTURE_2D, 0, COMPRESSED_RGB8_ETC2, size, size, 0, 2 * size, ptr::null());
            raises!(INVALID_OPERATION, GenerateMipmap(TEXTURE_2D));
            load_level(TEXTURE_CUBE_MAP_POSITIVE_X, 0, size, RED_PIXEL);
            raises!(INVALID_OPERATION, GenerateMipmap(TEXTURE_CUBE_MAP));
            load_level(TEXTURE_2D, 0, size, RED_PIXEL);
            raises!(NO_ERROR, GenerateMipmap(TEXTURE_2D));
        }
    });
}

#[test]
fn wrong_uniform_calls_leave_the_values() {
    conforms(|_| unsafe {
        raises!(INVALID_OPERATION, Uniform1f(0, 1.0));
        let fragment = "uniform vec4 tint; uniform sampler2D images[2]; out vec4 color;
            void main() { color = tint + texture(images[0], vec2(0)) * texture(images[1], vec2(0)); }";
        let program = program(COVER, fragment);
        let [tint, images] = [c"tint", c"images"].map(|name| GetUniformLocation(program, name.as_ptr()));
        Uniform4f(tint, 0.0, 1.0, 0.0, 0.0);
        raises!(INVALID_OPERATION, Uniform3f(tint, 1.0, 1.0, 1.0));
        raises!(INVALID_OPERATION, Uniform4i(tint, 1, 1, 1, 1));
        raises!(INVALID_OPERATION, Uniform4fv(tint, 2, [1.0; 8].as_ptr()));
        raises!(INVALID_VALUE, Uniform4fv(tint, -1, [1.0; 8].as_ptr()));
        raises!(INVALID_OPERATION, UniformMatrix2fv(tint, 1, FALSE, [1.0; 4].as_ptr()));
        raises!(INVALID_OPERATION, Uniform1f(-2, 1.0));
        raises!(NO_ERROR, Uniform1f(-1, 1.0));
        raises!(INVALID_OPERATION, Uniform1f(images, 1.0));
        raises!(INVALID_VALUE, Uniform1iv(images, 2, [1, 1000].as_ptr()));
        let mut unit = -1;
        GetUniformiv(program, images, &mut unit);
        assert_eq!((unit, painted()), (0, GREEN_PIXEL));
    });
}

#[test]
fn wrong_draws_and_clears_leave_the_picture() {
    conforms(|_| unsafe {
        clear_to(BLUE_PIXEL);
        let fragment = "uniform sampler2D plane; uniform samplerCube cube; out vec4 color;
            void main() { color = texture(plane, vec2(0)) + texture(cube, vec3(1)); }";
        let program = program(COVER, fragment);
        Uniform1i(GetUniformLocation(program, c"cube".as_ptr()), 0);
        raises!(INVALID_OPERATION, DrawArrays(TRIANGLES, 0, 3));
        Uniform1i(GetUniformLocation(program, c"cube".as_ptr()), 1);
        raises!(INVALID_ENUM, DrawArrays(RGBA, 0, 3));
        raises!(INVALID_VALUE, DrawArrays(TRIANGLES, 0, -3));
        raises!(INVALID_VALUE, DrawArraysInstanced(TRIANGLES, 0, 3, -1));
        raises!(INVALID_VALUE, MultiDrawArraysEXT(TRIANGLES, [0, 0].as_ptr(), [3, -3].as_ptr(), 2));
        raises!(INVALID_ENUM, DrawElements(TRIANGLES, 3, FLOAT, address(&[0, 1, 2])));
        raises!(INVALID_VALUE, DrawRangeElements(TRIANGLES, 2, 0, 3, UNSIGNED_INT, address(&[0, 1, 2])));
        raises!(INVALID_VALUE, Clear(COLOR_BUFFER_BIT | 1));
        raises!(INVALID_VALUE, ClearBufferfv(COLOR, integer(MAX_DRAW_BUFFERS) as i32, [1.0; 4].as_ptr()));
        raises!(INVALID_ENUM, ClearBufferuiv(DEPTH, 0, &1));
        assert_eq!(corner(), BLUE_PIXEL);
    });
}

#[test]
fn a_draw_cannot_use_a_mapped_buffer() {
    promises(|_| unsafe {
        program("layout(location = 0) in vec4 place; void main() { gl_Position = place; }", PAINT_GREEN);
        buffer(ARRAY_BUFFER, &[0f32; 4]);
        buffer(ELEMENT_ARRAY_BUFFER, &[0u32]);
        VertexAttribPointer(0, 4, FLOAT, FALSE, 0, ptr::null());
        EnableVertexAttribArray(0);
        for target in [ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER] {
            raises!(NO_ERROR, DrawElements(POINTS, 1, UNSIGNED_INT, ptr::null()));
            MapBufferOES(target, WRITE_ONLY_OES);
            raises!(INVALID_OPERATION, DrawElements(POINTS, 1, UNSIGNED_INT, ptr::null()));
            UnmapBufferOES(target);
        }
    });
}

#[test]
fn a_function_of_a_later_version_is_refused() {
    promises(|_| unsafe {
        let dispatch: extern "C" fn(u32, u32, u32) =
            std::mem::transmute(tepui_tests::egl::GetProcAddress(c"glDispatchCompute".as_ptr()));
        raises!(INVALID_OPERATION, dispatch(1, 1, 1));
    });
}
