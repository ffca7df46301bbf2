//! The implementation's limits: the device's, and those that the tracker sets.

use tepui_pipe::{Caps, MAX_COLOR_TARGETS};

/// One bit of a `u64` stands for each.
pub const MAX_TEXTURE_UNITS: usize = 64;
pub const MAX_CLIP_DISTANCES: usize = 8;
pub const MAX_FEEDBACK_BUFFERS: usize = 4;
pub const MAX_LABEL_LENGTH: usize = 256;
pub const MAX_DEBUG_MESSAGE_LENGTH: usize = 4096;
pub const MAX_DEBUG_LOGGED_MESSAGES: usize = 64;
pub const MAX_DEBUG_GROUP_STACK_DEPTH: usize = 64;

const MAX_UNIFORM_VECTORS: u32 = 4096;

pub fn shader_limits(caps: &Caps, has_geometry_shaders: bool) -> tepui_glsl::Limits {
    let textures = caps.max_textures.min(MAX_TEXTURE_UNITS as u32 / 2);
    let stages = 2 + u32::from(has_geometry_shaders);
    let uniform_vectors = MAX_UNIFORM_VECTORS.min(caps.max_uniform_buffer_size / 16);
    let varying_vectors = caps.max_varying_components / 4;
    tepui_glsl::Limits {
        max_vertex_attribs: tepui_glsl::conventional::location::GENERIC_COUNT as u32,
        max_vertex_uniform_vectors: uniform_vectors,
        max_fragment_uniform_vectors: uniform_vectors,
        max_varying_vectors: varying_vectors,
        max_vertex_output_vectors: varying_vectors,
        max_fragment_input_vectors: varying_vectors,
        max_vertex_texture_image_units: textures,
        max_texture_image_units: textures,
        max_combined_texture_image_units: (stages * textures).min(MAX_TEXTURE_UNITS as u32),
        max_draw_buffers: MAX_COLOR_TARGETS as u32,
        max_clip_distances: MAX_CLIP_DISTANCES as u32,
        max_vertex_uniform_blocks: caps.max_uniform_buffers,
        max_fragment_uniform_blocks: caps.max_uniform_buffers,
        max_combined_uniform_blocks: stages * caps.max_uniform_buffers,
        max_uniform_block_size: caps.max_uniform_buffer_size,
        max_transform_feedback_separate_attribs: MAX_FEEDBACK_BUFFERS as u32,
        max_geometry_uniform_vectors: uniform_vectors,
        max_geometry_texture_image_units: textures,
        max_geometry_uniform_blocks: caps.max_uniform_buffers,
        max_geometry_input_vectors: varying_vectors,
        max_geometry_output_vectors: varying_vectors,
        min_program_texture_gather_offset: -32,
        max_program_texture_gather_offset: 31,
        max_samples: caps.sample_counts.last().copied().unwrap_or(1),
        ..Default::default()
    }
}
