//! What the implementation allows of shaders, as `glGet*` returns it.

use super::value::{Values, many, one};
use crate::core::{Context, binary};
use crate::gl;

pub(super) fn shader_limit(context: &Context, name: u32) -> Option<Values> {
    let (caps, shader) = (&context.caps, &context.limits);
    let with_blocks = |vectors: u32, blocks: u32| {
        4 * i64::from(vectors) + i64::from(blocks) * i64::from(shader.max_uniform_block_size / 4)
    };
    Some(match name {
        gl::MAX_VERTEX_ATTRIBS => one(shader.max_vertex_attribs),
        gl::MAX_VERTEX_UNIFORM_VECTORS => one(shader.max_vertex_uniform_vectors),
        gl::MAX_VERTEX_UNIFORM_COMPONENTS => one(4 * shader.max_vertex_uniform_vectors),
        gl::MAX_FRAGMENT_UNIFORM_VECTORS => one(shader.max_fragment_uniform_vectors),
        gl::MAX_FRAGMENT_UNIFORM_COMPONENTS => one(4 * shader.max_fragment_uniform_vectors),
        gl::MAX_VARYING_VECTORS => one(shader.max_varying_vectors),
        gl::MAX_VARYING_COMPONENTS => one(4 * shader.max_varying_vectors),
        gl::MAX_VERTEX_OUTPUT_COMPONENTS => one(4 * shader.max_vertex_output_vectors),
        gl::MAX_FRAGMENT_INPUT_COMPONENTS => one(4 * shader.max_fragment_input_vectors),
        gl::MAX_VERTEX_TEXTURE_IMAGE_UNITS => one(shader.max_vertex_texture_image_units),
        gl::MAX_TEXTURE_IMAGE_UNITS => one(shader.max_texture_image_units),
        gl::MAX_COMBINED_TEXTURE_IMAGE_UNITS => one(shader.max_combined_texture_image_units),
        gl::MIN_PROGRAM_TEXEL_OFFSET => one(shader.min_program_texel_offset),
        gl::MAX_PROGRAM_TEXEL_OFFSET => one(shader.max_program_texel_offset),
        gl::MAX_VERTEX_UNIFORM_BLOCKS => one(shader.max_vertex_uniform_blocks),
        gl::MAX_FRAGMENT_UNIFORM_BLOCKS => one(shader.max_fragment_uniform_blocks),
        gl::MAX_COMBINED_UNIFORM_BLOCKS => one(shader.max_combined_uniform_blocks),
        gl::MAX_UNIFORM_BUFFER_BINDINGS => one(context.buffers.uniform_blocks.len()),
        gl::MAX_UNIFORM_BLOCK_SIZE => one(shader.max_uniform_block_size),
        gl::UNIFORM_BUFFER_OFFSET_ALIGNMENT => one(caps.uniform_buffer_alignment),
        gl::MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS => {
            one(with_blocks(shader.max_vertex_uniform_vectors, shader.max_vertex_uniform_blocks))
        }
        gl::MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS => {
            one(with_blocks(shader.max_fragment_uniform_vectors, shader.max_fragment_uniform_blocks))
        }
        gl::MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS => one(shader.max_transform_feedback_interleaved_components),
        gl::MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS => one(shader.max_transform_feedback_separate_attribs),
        gl::MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS => one(shader.max_transform_feedback_separate_components),
        gl::MAX_GEOMETRY_UNIFORM_COMPONENTS => one(4 * shader.max_geometry_uniform_vectors),
        gl::MAX_GEOMETRY_TEXTURE_IMAGE_UNITS => one(shader.max_geometry_texture_image_units),
        gl::MAX_GEOMETRY_UNIFORM_BLOCKS => one(shader.max_geometry_uniform_blocks),
        gl::MAX_COMBINED_GEOMETRY_UNIFORM_COMPONENTS => {
            one(with_blocks(shader.max_geometry_uniform_vectors, shader.max_geometry_uniform_blocks))
        }
        gl::MAX_GEOMETRY_INPUT_COMPONENTS => one(4 * shader.max_geometry_input_vectors),
        gl::MAX_GEOMETRY_OUTPUT_COMPONENTS => one(4 * shader.max_geometry_output_vectors),
        gl::MAX_GEOMETRY_OUTPUT_VERTICES => one(shader.max_geometry_output_vertices),
        gl::MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS => one(shader.max_geometry_total_output_components),
        gl::MAX_GEOMETRY_SHADER_INVOCATIONS => one(shader.max_geometry_shader_invocations),
        gl::MAX_VERTEX_STREAMS => one(shader.max_vertex_streams),
        gl::MIN_PROGRAM_TEXTURE_GATHER_OFFSET_ARB => one(shader.min_program_texture_gather_offset),
        gl::MAX_PROGRAM_TEXTURE_GATHER_OFFSET_ARB => one(shader.max_program_texture_gather_offset),
        // Any offset is interpolated at, with no rounding, so these are only what a program can count on.
        gl::MIN_FRAGMENT_INTERPOLATION_OFFSET => one(-0.5f32),
        gl::MAX_FRAGMENT_INTERPOLATION_OFFSET => one(0.5f32),
        gl::FRAGMENT_INTERPOLATION_OFFSET_BITS => one(caps.subpixel_bits),
        gl::SHADER_COMPILER => one(true),
        gl::SHADER_BINARY_FORMATS => many([0; 0]),
        gl::NUM_SHADER_BINARY_FORMATS => one(0),
        gl::PROGRAM_BINARY_FORMATS => many(context.is_desktop().then_some(binary::FORMAT)),
        gl::NUM_PROGRAM_BINARY_FORMATS => one(context.is_desktop()),
        _ => return None,
    })
}
