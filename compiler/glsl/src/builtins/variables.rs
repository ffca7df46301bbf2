//! Built-in variables and constants.

use tepui_syntax::{Result, Span};

use crate::tree::{Storage, Variable};
use crate::types::{Field, Precision, Type, Types};
use crate::version::{self, Availability};
use crate::{Extensions, Limits, Scalar, Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    VertexId,
    InstanceId,
    Position,
    PointSize,
    ClipDistance,
    FragCoord,
    FrontFacing,
    PointCoord,
    FragColor,
    FragData,
    FragDepth,
    DepthRange,
}

pub enum Meaning {
    /// The bits of an `int`.
    Constant(u32),
    Variable(Special),
}

pub fn find(name: &str, limits: &Limits) -> Option<(Availability, Meaning)> {
    use Meaning::{Constant, Variable};
    let [all, legacy, modern] = [version::ALWAYS, version::LEGACY, version::MODERN].map(Availability::of);
    let vertex = |availability: Availability, special| (availability.only_in(Stage::Vertex), Variable(special));
    let fragment = |availability: Availability, special| (availability.only_in(Stage::Fragment), Variable(special));
    Some(match name.strip_prefix("gl_")? {
        "VertexID" => vertex(modern, Special::VertexId),
        "InstanceID" => vertex(modern, Special::InstanceId),
        "InstanceIDEXT" => vertex(legacy.with(Extensions::EXT_draw_instanced), Special::InstanceId),
        "Position" => vertex(all, Special::Position),
        "PointSize" => vertex(all, Special::PointSize),
        "ClipDistance" => vertex(all.with(Extensions::APPLE_clip_distance), Special::ClipDistance),
        "FragCoord" => fragment(all, Special::FragCoord),
        "FrontFacing" => fragment(all, Special::FrontFacing),
        "PointCoord" => fragment(all, Special::PointCoord),
        "FragColor" => fragment(legacy, Special::FragColor),
        "FragData" => fragment(legacy, Special::FragData),
        "FragDepth" => fragment(modern, Special::FragDepth),
        "FragDepthEXT" => fragment(legacy.with(Extensions::EXT_frag_depth), Special::FragDepth),
        "DepthRange" => (all, Variable(Special::DepthRange)),
        "MaxVertexAttribs" => (all, Constant(limits.max_vertex_attribs)),
        "MaxVertexUniformVectors" => (all, Constant(limits.max_vertex_uniform_vectors)),
        "MaxFragmentUniformVectors" => (all, Constant(limits.max_fragment_uniform_vectors)),
        "MaxVaryingVectors" => (legacy, Constant(limits.max_varying_vectors)),
        "MaxVertexOutputVectors" => (modern, Constant(limits.max_vertex_output_vectors)),
        "MaxFragmentInputVectors" => (modern, Constant(limits.max_fragment_input_vectors)),
        "MaxVertexTextureImageUnits" => (all, Constant(limits.max_vertex_texture_image_units)),
        "MaxTextureImageUnits" => (all, Constant(limits.max_texture_image_units)),
        "MaxCombinedTextureImageUnits" => (all, Constant(limits.max_combined_texture_image_units)),
        "MaxDrawBuffers" => (all, Constant(limits.max_draw_buffers)),
        "MaxClipDistances" => (all.with(Extensions::APPLE_clip_distance), Constant(limits.max_clip_distances)),
        "MinProgramTexelOffset" => (modern, Constant(limits.min_program_texel_offset.cast_unsigned())),
        "MaxProgramTexelOffset" => (modern, Constant(limits.max_program_texel_offset.cast_unsigned())),
        _ => return None,
    })
}

impl Special {
    pub fn declare(self, name: &str, types: &mut Types, limits: &Limits, span: Span) -> Result<Variable> {
        let vec4 = Type::vector(Scalar::Float, 4);
        let (storage, ty) = match self {
            Self::VertexId | Self::InstanceId => (Storage::Input, Type::INT),
            Self::FragCoord => (Storage::Input, vec4),
            Self::FrontFacing => (Storage::Input, Type::BOOL),
            Self::PointCoord => (Storage::Input, Type::vector(Scalar::Float, 2)),
            Self::Position | Self::FragColor => (Storage::Output, vec4),
            Self::PointSize | Self::FragDepth => (Storage::Output, Type::FLOAT),
            Self::ClipDistance => (Storage::Output, types.array_of(Type::FLOAT, limits.max_clip_distances, span)?),
            Self::FragData => (Storage::Output, types.array_of(vec4, limits.max_draw_buffers, span)?),
            Self::DepthRange => {
                let fields = ["near", "far", "diff"].map(|name| Field::new(name, Type::FLOAT, Some(Precision::High)));
                (Storage::Uniform, Type::Struct(types.add_struct("gl_DepthRangeParameters", fields.into(), span)?))
            }
        };
        Ok(Variable { special: Some(self), ..Variable::new(name, ty, storage) })
    }
}
