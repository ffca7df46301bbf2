//! When names and objects come and go.

use tepui_tests::gl::*;

use super::support::*;

#[test]
fn a_name_becomes_an_object_when_it_is_first_bound() {
    type Kind = (unsafe fn(i32, *mut u32), fn(u32), unsafe fn(u32) -> u8, unsafe fn(i32, *const u32), u32);
    conforms(|_| unsafe {
        let kinds: [Kind; 6] = [
            (GenBuffers, |name| BindBuffer(ARRAY_BUFFER, name), IsBuffer, DeleteBuffers, ARRAY_BUFFER_BINDING),
            (GenTextures, |name| BindTexture(TEXTURE_3D, name), IsTexture, DeleteTextures, TEXTURE_BINDING_3D),
            (
                GenRenderbuffers,
                |name| BindRenderbuffer(RENDERBUFFER, name),
                IsRenderbuffer,
                DeleteRenderbuffers,
                RENDERBUFFER_BINDING,
            ),
            (
                GenFramebuffers,
                |name| BindFramebuffer(FRAMEBUFFER, name),
                IsFramebuffer,
                DeleteFramebuffers,
                READ_FRAMEBUFFER_BINDING,
            ),
            (GenVertexArrays, |name| BindVertexArray(name), IsVertexArray, DeleteVertexArrays, VERTEX_ARRAY_BINDING),
            (
                GenTransformFeedbacks,
                |name| BindTransformFeedback(TRANSFORM_FEEDBACK, name),
                IsTransformFeedback,
                DeleteTransformFeedbacks,
                TRANSFORM_FEEDBACK_BINDING,
            ),
        ];
        for (index, (create, bind, exists, delete, binding)) in kinds.into_iter().enumerate() {
            let name = generate(create);
            assert_eq!(exists(name), FALSE);
            bind(name);
            assert_eq!((exists(name), integer(binding)), (TRUE, name));
            delete(3, [0, name, name].as_ptr());
            assert_eq!((exists(name), integer(binding)), (FALSE, 0));
            // The objects of OpenGL ES 2.0 may take any name.
            raises!(if index < 4 { NO_ERROR } else { INVALID_OPERATION }, bind(name));
        }
    });
}

#[test]
fn a_deleted_texture_stays_in_a_framebuffer_that_was_not_bound() {
    conforms(|_| unsafe {
        let name = texture(GREEN_PIXEL);
        let (unbound, _) = (framebuffer(name), framebuffer(name));
        DeleteTextures(1, &name);
        assert_eq!(attachment_parameter(COLOR_ATTACHMENT0, FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE), NONE);
        BindTexture(TEXTURE_2D, name);
        load_level(TEXTURE_2D, 0, 4, RED_PIXEL);
        BindFramebuffer(FRAMEBUFFER, unbound);
        assert_eq!(attachment_parameter(COLOR_ATTACHMENT0, FRAMEBUFFER_ATTACHMENT_OBJECT_NAME), name);
        assert_eq!(corner(), GREEN_PIXEL);
    });
}

#[test]
fn a_deleted_buffer_stays_in_a_vertex_array_that_was_not_bound() {
    conforms(|_| unsafe {
        program("layout(location = 0) in vec4 place; void main() { gl_Position = place; }", PAINT_GREEN);
        let name = buffer(ARRAY_BUFFER, &[-1f32, -1.0, 3.0, -1.0, -1.0, 3.0]);
        let [unbound, _] = [(); 2].map(|()| {
            BindVertexArray(generate(GenVertexArrays));
            VertexAttribPointer(0, 2, FLOAT, FALSE, 0, offset(0));
            EnableVertexAttribArray(0);
            integer(VERTEX_ARRAY_BINDING)
        });
        DeleteBuffers(1, &name);
        assert_eq!(parameter(GetVertexAttribiv, 0, VERTEX_ATTRIB_ARRAY_BUFFER_BINDING), 0);
        BindVertexArray(unbound);
        assert_eq!(painted(), GREEN_PIXEL);
    });
}

#[test]
fn deleting_a_texture_or_a_sampler_unbinds_it_from_every_unit() {
    conforms(|_| unsafe {
        sampling_program();
        let (name, sampler) = (texture(GREEN_PIXEL), generate(GenSamplers));
        ActiveTexture(TEXTURE1);
        // A new sampler asks for mipmaps, which the texture lacks.
        BindSampler(0, sampler);
        assert_eq!(painted(), BLACK_PIXEL);
        DeleteSamplers(1, &sampler);
        assert_eq!(painted(), GREEN_PIXEL);
        DeleteTextures(1, &name);
        assert_eq!(painted(), BLACK_PIXEL);
    });
}

#[test]
fn a_program_and_its_shaders_live_while_they_are_in_use() {
    conforms(|_| unsafe {
        let (program, mut shaders) = (program(COVER, PAINT_GREEN), [0; 2]);
        GetAttachedShaders(program, 2, std::ptr::null_mut(), shaders.as_mut_ptr());
        DeleteProgram(program);
        assert_eq!(parameter(GetShaderiv, shaders[0], DELETE_STATUS), 1);
        assert_eq!(parameter(GetProgramiv, program, DELETE_STATUS), 1);
        assert_eq!(painted(), GREEN_PIXEL);
        UseProgram(0);
        assert_eq!([IsProgram(program), IsShader(shaders[0]), IsShader(shaders[1])], [FALSE; 3]);
    });
}

#[test]
fn a_link_replaces_the_program_in_use_only_if_it_succeeds() {
    promises(|_| unsafe {
        let (program, mut shaders) = (program(COVER, PAINT_GREEN), [0; 2]);
        GetAttachedShaders(program, 2, std::ptr::null_mut(), shaders.as_mut_ptr());
        DetachShader(program, shaders[1]);
        LinkProgram(program);
        assert_eq!((parameter(GetProgramiv, program, LINK_STATUS), painted()), (0, GREEN_PIXEL));
        raises!(INVALID_OPERATION, UseProgram(program));
        AttachShader(program, compile(FRAGMENT_SHADER, es3("out vec4 o; void main() { o = vec4(1); }").as_bytes()));
        LinkProgram(program);
        assert_eq!(painted(), [255; 4]);
    });
}
