//! What the API tells the compiler and the linker.

/// The implementation's limits, named as in the state tables.
///
/// The default is the least that OpenGL ES 3.0 allows; for what that lacks, the least for `ARB_gpu_shader5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub max_vertex_attribs: u32,
    pub max_vertex_uniform_vectors: u32,
    pub max_fragment_uniform_vectors: u32,
    pub max_varying_vectors: u32,
    pub max_vertex_output_vectors: u32,
    pub max_fragment_input_vectors: u32,
    pub max_vertex_texture_image_units: u32,
    pub max_texture_image_units: u32,
    pub max_combined_texture_image_units: u32,
    pub max_draw_buffers: u32,
    pub max_clip_distances: u32,
    pub min_program_texel_offset: i32,
    pub max_program_texel_offset: i32,
    pub max_vertex_uniform_blocks: u32,
    pub max_fragment_uniform_blocks: u32,
    pub max_combined_uniform_blocks: u32,
    /// In bytes.
    pub max_uniform_block_size: u32,
    pub max_transform_feedback_interleaved_components: u32,
    pub max_transform_feedback_separate_attribs: u32,
    pub max_transform_feedback_separate_components: u32,
    pub max_geometry_uniform_vectors: u32,
    pub max_geometry_texture_image_units: u32,
    pub max_geometry_uniform_blocks: u32,
    pub max_geometry_input_vectors: u32,
    pub max_geometry_output_vectors: u32,
    pub max_geometry_output_vertices: u32,
    pub max_geometry_total_output_components: u32,
    pub max_geometry_shader_invocations: u32,
    pub max_vertex_streams: u32,
    pub min_program_texture_gather_offset: i32,
    pub max_program_texture_gather_offset: i32,
    pub max_samples: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_vertex_attribs: 16,
            max_vertex_uniform_vectors: 256,
            max_fragment_uniform_vectors: 224,
            max_varying_vectors: 15,
            max_vertex_output_vectors: 16,
            max_fragment_input_vectors: 15,
            max_vertex_texture_image_units: 16,
            max_texture_image_units: 16,
            max_combined_texture_image_units: 32,
            max_draw_buffers: 4,
            max_clip_distances: 8,
            min_program_texel_offset: -8,
            max_program_texel_offset: 7,
            max_vertex_uniform_blocks: 12,
            max_fragment_uniform_blocks: 12,
            max_combined_uniform_blocks: 24,
            max_uniform_block_size: 16384,
            max_transform_feedback_interleaved_components: 64,
            max_transform_feedback_separate_attribs: 4,
            max_transform_feedback_separate_components: 4,
            max_geometry_uniform_vectors: 256,
            max_geometry_texture_image_units: 16,
            max_geometry_uniform_blocks: 12,
            max_geometry_input_vectors: 16,
            max_geometry_output_vectors: 32,
            max_geometry_output_vertices: 256,
            max_geometry_total_output_components: 1024,
            max_geometry_shader_invocations: 32,
            max_vertex_streams: 4,
            min_program_texture_gather_offset: -8,
            max_program_texture_gather_offset: 7,
            max_samples: 4,
        }
    }
}

bitflags::bitflags! {
    /// Extensions of the shading language. Each flag is the extension's name without `GL_`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Extensions: u32 {
        const OES_standard_derivatives = 1 << 0;
        const OES_texture_3D = 1 << 1;
        const EXT_frag_depth = 1 << 2;
        const EXT_draw_buffers = 1 << 3;
        const EXT_draw_instanced = 1 << 4;
        const EXT_shader_texture_lod = 1 << 5;
        const EXT_shadow_samplers = 1 << 6;
        const APPLE_clip_distance = 1 << 7;
        const ARB_compatibility = 1 << 8;
        const ARB_draw_buffers = 1 << 9;
        const ARB_draw_instanced = 1 << 10;
        const ARB_explicit_attrib_location = 1 << 11;
        const ARB_fragment_coord_conventions = 1 << 12;
        const ARB_gpu_shader5 = 1 << 13;
        const ARB_shader_bit_encoding = 1 << 14;
        const ARB_shader_texture_lod = 1 << 15;
        const ARB_texture_gather = 1 << 16;
        const ARB_texture_multisample = 1 << 17;
        const ARB_texture_rectangle = 1 << 18;
        const ARB_uniform_buffer_object = 1 << 19;
        const EXT_texture_array = 1 << 20;
    }
}

impl Extensions {
    /// Those of GLSL ES.
    pub(crate) const ES: Self = Self::from_bits_retain(Self::ARB_compatibility.bits() - 1);
    /// Those that GLSL ES 3.00 did not absorb.
    pub(crate) const LASTING: Self = Self::APPLE_clip_distance;

    /// Those among an API's extension names, such as `GL_OES_texture_3D`, that touch the shading language.
    pub fn from_gl_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        names.into_iter().filter_map(|name| Self::from_name(name.strip_prefix("GL_")?)).collect()
    }
}

/// The kind of context that a shader is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    #[default]
    Es,
    Core,
    Compatibility,
}

/// The context that a shader is compiled for.
#[derive(Clone, Copy, Debug, Default)]
pub struct CompileOptions {
    pub profile: Profile,
    pub limits: Limits,
    /// Those that the context reports. A shader still has to enable them.
    pub extensions: Extensions,
}

/// How captured varyings are spread over transform feedback buffers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CaptureMode {
    #[default]
    Interleaved,
    Separate,
}

/// From `glBindFragDataLocationIndexed`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputBinding {
    pub name: String,
    pub location: u32,
    pub index: u32,
}

/// The state of a program object that linking reads.
#[derive(Clone, Copy, Debug, Default)]
pub struct LinkOptions<'a> {
    pub profile: Profile,
    pub limits: Limits,
    /// From `glBindAttribLocation`. The last binding of a name counts.
    pub attribute_bindings: &'a [(String, u32)],
    pub output_bindings: &'a [OutputBinding],
    /// From `glTransformFeedbackVaryings`.
    pub captured_varyings: &'a [String],
    pub capture_mode: CaptureMode,
}
