//! The calls to choose from. Each makes one command that may fail.

use std::ffi::c_void;
use std::ptr::null_mut;

use super::Kind::*;
use super::Random;
use crate::gl::*;
use crate::integer;

const BUFFERS: &[u32] = &[
    ARRAY_BUFFER,
    ELEMENT_ARRAY_BUFFER,
    PIXEL_PACK_BUFFER,
    PIXEL_UNPACK_BUFFER,
    UNIFORM_BUFFER,
    TRANSFORM_FEEDBACK_BUFFER,
];
const INDEXED: &[u32] = &[UNIFORM_BUFFER, TRANSFORM_FEEDBACK_BUFFER];
const TEXTURES: &[u32] = &[TEXTURE_2D, TEXTURE_CUBE_MAP, TEXTURE_3D, TEXTURE_2D_ARRAY];
const FLAT: &[u32] = &[TEXTURE_2D, TEXTURE_2D, TEXTURE_2D, TEXTURE_CUBE_MAP_NEGATIVE_Z];
const LAYERED: &[u32] = &[TEXTURE_3D, TEXTURE_2D_ARRAY];
const FRAMEBUFFERS: &[u32] = &[FRAMEBUFFER, DRAW_FRAMEBUFFER, READ_FRAMEBUFFER];
const ATTACHMENTS: &[u32] = &[COLOR_ATTACHMENT0, COLOR_ATTACHMENT0, COLOR_ATTACHMENT1, DEPTH_STENCIL_ATTACHMENT];
const COLOR_BUFFERS: &[u32] = &[BACK, BACK, COLOR_ATTACHMENT0, COLOR_ATTACHMENT15, NONE];
const ASPECTS: &[u32] = &[COLOR_BUFFER_BIT, DEPTH_BUFFER_BIT | STENCIL_BUFFER_BIT];
const MODES: &[u32] = &[POINTS, LINES, LINE_LOOP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN];
const INDICES: &[u32] = &[UNSIGNED_BYTE, UNSIGNED_SHORT, UNSIGNED_INT];
const COMPONENTS: &[u32] = &[BYTE, UNSIGNED_SHORT, INT, FLOAT, HALF_FLOAT, FIXED, INT_2_10_10_10_REV];
const QUERIES: &[u32] = &[ANY_SAMPLES_PASSED, TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, TIME_ELAPSED_EXT];
const SETTINGS: &[u32] = &[NEAREST, LINEAR, LINEAR_MIPMAP_LINEAR, MIRRORED_REPEAT, COMPARE_REF_TO_TEXTURE, ALPHA, 0, 2];
const SWITCHES: &[u32] = &[
    BLEND,
    DEPTH_TEST,
    STENCIL_TEST,
    SCISSOR_TEST,
    POLYGON_OFFSET_FILL,
    PRIMITIVE_RESTART_FIXED_INDEX,
    SAMPLE_COVERAGE,
    RASTERIZER_DISCARD,
];
const PACKING: &[u32] = &[PACK_ROW_LENGTH, PACK_SKIP_PIXELS, PACK_SKIP_ROWS];
const UNPACKING: &[u32] =
    &[UNPACK_ROW_LENGTH, UNPACK_IMAGE_HEIGHT, UNPACK_SKIP_PIXELS, UNPACK_SKIP_ROWS, UNPACK_SKIP_IMAGES];

#[rustfmt::skip]
pub const TEXTURE_PARAMETERS: &[u32] = &[
    TEXTURE_MIN_FILTER, TEXTURE_MAG_FILTER, TEXTURE_WRAP_S, TEXTURE_WRAP_T, TEXTURE_WRAP_R, TEXTURE_MIN_LOD,
    TEXTURE_MAX_LOD, TEXTURE_BASE_LEVEL, TEXTURE_MAX_LEVEL, TEXTURE_COMPARE_MODE, TEXTURE_COMPARE_FUNC,
    TEXTURE_SWIZZLE_R, TEXTURE_SWIZZLE_A, TEXTURE_IMMUTABLE_FORMAT, TEXTURE_IMMUTABLE_LEVELS,
    TEXTURE_MAX_ANISOTROPY_EXT, TEXTURE_SRGB_DECODE_EXT,
];

fn unpacked(r: &mut Random) -> *const c_void {
    r.pixels(PIXEL_UNPACK_BUFFER_BINDING, UNPACKING)
}

fn indices(r: &mut Random) -> *const c_void {
    let memory = r.memory();
    r.offset_or(ELEMENT_ARRAY_BUFFER_BINDING, memory)
}

/// Touches both ends of the mapping, and may leave it mapped.
unsafe fn map(r: &mut Random) {
    let (target, start, length) = (r.of(BUFFERS), r.bytes(), r.bytes().max(1));
    let flags = MAP_WRITE_BIT | r.of(&[MAP_READ_BIT, MAP_INVALIDATE_BUFFER_BIT, MAP_INVALIDATE_RANGE_BIT]);
    unsafe {
        let bytes = MapBufferRange(target, start, length, flags).cast::<u8>();
        if !bytes.is_null() {
            bytes.write(1);
            bytes.offset(length - 1).write(1);
            if r.choices.one_in(2) {
                UnmapBuffer(target);
            }
        }
    }
}

macro_rules! calls {
    ($r:ident; $($call:expr;)*) => {
        #[allow(unused_variables, unused_unsafe, clippy::type_complexity)]
        pub const CALLS: &[(&str, fn(&mut Random))] = &[$((stringify!($call), |$r| unsafe { _ = $call })),*];
    };
}

calls! {
    r;
    BindBuffer(r.of(BUFFERS), r.name());
    BindBuffer(r.of(&[PIXEL_PACK_BUFFER, PIXEL_UNPACK_BUFFER]), 0);
    BindBufferRange(r.of(INDEXED), r.index(), r.name(), r.bytes(), r.bytes());
    BindBufferBase(r.of(INDEXED), 0, r.name());
    BufferData(r.of(BUFFERS), r.bytes(), null_mut(), r.of(&[STATIC_DRAW]));
    BufferData(r.of(BUFFERS), 4096, r.memory(), r.of(&[STREAM_COPY]));
    BufferSubData(r.of(BUFFERS), r.bytes(), r.bytes(), r.memory());
    CopyBufferSubData(r.of(BUFFERS), r.of(BUFFERS), r.bytes(), r.bytes(), r.bytes());
    map(r);
    UnmapBuffer(r.of(BUFFERS));
    DeleteBuffers(1, &r.name());

    BindTexture(r.of(TEXTURES), r.name());
    DeleteTextures(1, &r.name());
    PixelStorei(r.of(PACKING), r.int());
    PixelStorei(r.of(UNPACKING), r.int());
    PixelStorei(r.of(&[PACK_ALIGNMENT, UNPACK_ALIGNMENT]), r.count());
    { let [i, f, t] = r.format(); TexImage2D(r.of(FLAT), r.int(), i as i32, r.extent(), r.extent(), 0, f, t, unpacked(r)) };
    { let [i, f, t] = r.format(); TexImage3D(r.of(LAYERED), r.int(), i as i32, r.extent(), r.extent(), r.extent(), 0, f, t, unpacked(r)) };
    { let ([i, f, t], level, size) = (r.format(), r.int(), r.extent()); for face in 0..6 { TexImage2D(TEXTURE_CUBE_MAP_POSITIVE_X + face, level, i as i32, size, size, 0, f, t, null_mut()) } };
    { let [_, f, t] = r.format(); TexSubImage2D(r.of(FLAT), 0, r.int(), r.int(), r.extent(), r.extent(), f, t, unpacked(r)) };
    { let [_, f, t] = r.format(); TexSubImage3D(r.of(LAYERED), 0, 0, r.int(), r.int(), r.extent(), 1, 1, f, t, unpacked(r)) };
    CompressedTexImage2D(r.of(FLAT), r.int(), r.of(&[COMPRESSED_RGB8_ETC2]), r.extent(), r.extent(), 0, 8, unpacked(r));
    CompressedTexSubImage2D(TEXTURE_2D, 0, r.int() & !1, 0, r.extent(), 4, COMPRESSED_RGB8_ETC2, 8, unpacked(r));
    TexStorage2D(r.of(TEXTURES), r.count(), r.format()[0], r.extent(), r.extent());
    TexStorage3D(r.of(TEXTURES), r.count(), r.format()[0], r.extent(), r.extent(), r.extent());
    CopyTexImage2D(r.of(FLAT), r.int(), r.format()[0], r.int(), r.int(), r.extent(), r.extent(), 0);
    CopyTexSubImage2D(r.of(FLAT), 0, r.int(), r.int(), r.int(), r.int(), r.extent(), r.extent());
    CopyTexSubImage3D(r.of(LAYERED), 0, 0, r.int(), r.int(), r.int(), r.int(), r.extent(), 1);
    GenerateMipmap(r.of(TEXTURES));
    TexParameteri(r.of(TEXTURES), r.of(TEXTURE_PARAMETERS), r.of(SETTINGS) as i32);
    TexParameteri(r.of(TEXTURES), TEXTURE_MIN_FILTER, r.of(SETTINGS) as i32);
    TexParameterf(r.of(TEXTURES), r.of(TEXTURE_PARAMETERS), r.float());
    BindSampler(r.index(), r.object(Sampler));
    SamplerParameteri(r.object(Sampler), r.of(TEXTURE_PARAMETERS), r.of(SETTINGS) as i32);
    { DeleteSamplers(1, &r.object(Sampler)); GenSamplers(1, r.slot(Sampler)) };

    BindFramebuffer(r.of(FRAMEBUFFERS), r.name());
    BindFramebuffer(FRAMEBUFFER, 0);
    DeleteFramebuffers(1, &r.name());
    BindRenderbuffer(r.of(&[RENDERBUFFER]), r.name());
    DeleteRenderbuffers(1, &r.name());
    RenderbufferStorageMultisample(RENDERBUFFER, r.int(), r.format()[0], r.extent(), r.extent());
    FramebufferRenderbuffer(r.of(FRAMEBUFFERS), r.of(ATTACHMENTS), RENDERBUFFER, r.name());
    FramebufferTexture2D(r.of(FRAMEBUFFERS), r.of(ATTACHMENTS), r.of(FLAT), r.name(), r.int());
    FramebufferTexture2D(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, integer(TEXTURE_BINDING_2D) as u32, 0);
    FramebufferTextureLayer(r.of(FRAMEBUFFERS), r.of(ATTACHMENTS), r.name(), r.int(), r.int());
    GetFramebufferAttachmentParameteriv(r.of(FRAMEBUFFERS), r.of(ATTACHMENTS), FRAMEBUFFER_ATTACHMENT_RED_SIZE, r.memory());
    DrawBuffers(r.int().min(2), [r.of(COLOR_BUFFERS), r.of(&[COLOR_ATTACHMENT1])].as_ptr());
    ReadBuffer(r.of(COLOR_BUFFERS));
    { let [_, f, t] = r.format(); ReadPixels(r.int(), r.int(), r.count(), r.count(), f, t, r.pixels(PIXEL_PACK_BUFFER_BINDING, PACKING)) };
    ReadnPixelsEXT(r.int(), r.int(), r.int(), r.int(), RGBA, UNSIGNED_BYTE, 4096, { let memory = r.memory(); r.offset_or(PIXEL_PACK_BUFFER_BINDING, memory) });
    BlitFramebuffer(r.int(), r.int(), r.int(), r.int(), r.int(), r.int(), r.int(), r.int(), r.of(ASPECTS), r.of(&[NEAREST, LINEAR]));
    Clear(r.of(ASPECTS));
    ClearBufferfv(r.of(&[COLOR, DEPTH]), r.int(), [r.float(); 4].as_ptr());
    ClearBufferiv(r.of(&[COLOR, STENCIL]), r.int(), [r.int(); 4].as_ptr());

    Enable(r.of(SWITCHES));
    Disable(r.of(SWITCHES));
    Viewport(r.int(), r.int(), r.extent(), r.extent());
    Scissor(r.int(), r.int(), r.extent(), r.extent());
    DepthRangef(r.float(), r.float());
    LineWidth(r.float());
    PolygonOffset(r.float(), r.float());
    SampleCoverage(r.float(), r.flag());
    BlendFuncSeparate(r.of(&[ONE]), r.of(&[CONSTANT_COLOR]), r.of(&[DST_ALPHA]), r.of(&[ZERO]));
    StencilFuncSeparate(r.of(&[FRONT, BACK]), r.of(&[ALWAYS, LESS]), r.int(), r.index());

    UseProgram(r.object(Program));
    GetProgramiv(r.object(Program), r.of(&[ACTIVE_UNIFORM_MAX_LENGTH]), &mut 0);
    Uniform1i(r.int(), r.int());
    UniformMatrix2fv(r.int(), r.int(), r.flag(), r.memory());
    GetUniformfv(r.object(Program), r.int(), r.memory());
    UniformBlockBinding(r.object(Program), r.index(), r.index());
    GetActiveUniform(r.object(Program), r.index(), r.int(), null_mut(), null_mut(), null_mut(), r.memory());

    BindVertexArray(r.object(VertexArray));
    { DeleteVertexArrays(1, &r.object(VertexArray)); GenVertexArrays(1, r.slot(VertexArray)) };
    EnableVertexAttribArray(r.index());
    VertexAttribDivisor(r.index(), r.index());
    VertexAttrib4f(r.index(), r.float(), r.float(), r.float(), r.float());
    VertexAttribPointer(r.index(), r.count(), r.of(COMPONENTS), r.flag(), r.int(), r.offset_or(ARRAY_BUFFER_BINDING, null_mut()));
    VertexAttribIPointer(1, r.count(), r.of(COMPONENTS), r.int(), r.offset_or(ARRAY_BUFFER_BINDING, null_mut()));
    DrawArrays(r.of(MODES), r.int(), r.count());
    DrawArraysInstanced(r.of(MODES), r.int(), r.count(), r.count());
    DrawElements(r.of(MODES), r.count(), r.of(INDICES), indices(r));
    DrawElementsInstancedBaseVertexOES(r.of(MODES), r.count(), r.of(INDICES), indices(r), r.count(), r.int());

    BindTransformFeedback(TRANSFORM_FEEDBACK, r.object(Feedback));
    { DeleteTransformFeedbacks(1, &r.object(Feedback)); GenTransformFeedbacks(1, r.slot(Feedback)) };
    BeginTransformFeedback(r.of(MODES));
    PauseTransformFeedback();
    ResumeTransformFeedback();
    EndTransformFeedback();
    BeginQuery(r.of(QUERIES), r.object(Query));
    EndQuery(r.of(QUERIES));
    GetQueryObjectuiv(r.object(Query), r.of(&[QUERY_RESULT, QUERY_RESULT_AVAILABLE]), r.memory());
    { DeleteQueries(1, &r.object(Query)); GenQueries(1, r.slot(Query)) };
    Flush();
}
