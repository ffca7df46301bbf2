//! Built-in inputs, outputs and constants.

use crate::conventional::{UNITS, location, slot};
use crate::tree::Storage::{self, Input, Output};
use crate::types::Type;
use crate::version::{self, Availability, COMPATIBILITY, GPU_SHADER5};
use crate::{Extensions, Limits, Scalar, Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    VertexId,
    InstanceId,
    /// At this conventional location.
    Attribute(u8),
    Position,
    PointSize,
    ClipDistance,
    /// From this conventional slot.
    Varying(u16),
    PrimitiveId,
    InvocationId,
    Layer,
    FragCoord,
    FrontFacing,
    PointCoord,
    SampleMask,
    FragColor,
    FragData,
    FragDepth,
    /// A uniform.
    State,
}

impl Special {
    /// Whether it is a member of `gl_PerVertex`, outside a fragment shader.
    pub fn is_per_vertex(self) -> bool {
        matches!(self, Self::Position | Self::PointSize | Self::ClipDistance | Self::Varying(_))
    }

    pub fn is_color(self) -> bool {
        matches!(self, Self::Varying(first) if first < slot::FOG_COORD)
    }

    /// For the arrays whose size a shader chooses, the greatest.
    pub fn most_elements(self, limits: &Limits) -> Option<u32> {
        match self {
            Self::ClipDistance => Some(limits.max_clip_distances),
            Self::Varying(slot::TEXTURE_COORDS) => Some(UNITS),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct BuiltIn {
    pub availability: Availability,
    pub special: Special,
    pub storage: Storage,
    /// Of an element, if it is an array.
    pub ty: Type,
    /// 0 if it has no size.
    pub length: Option<u32>,
}

const fn entry(availability: Availability, special: Special, storage: Storage, ty: Type) -> BuiltIn {
    BuiltIn { availability, special, storage, ty, length: None }
}

const fn of(versions: version::Versions) -> Availability {
    Availability::of(versions)
}

const CLIP_DISTANCES: Availability = of(version::FROM_130).or(Extensions::APPLE_clip_distance);

pub fn find(name: &str, stage: Stage, limits: &Limits) -> Option<BuiltIn> {
    let name = name.strip_prefix("gl_")?;
    match stage {
        Stage::Vertex => vertex_input(name).or_else(|| per_vertex(name)),
        Stage::Geometry => geometry(name).or_else(|| per_vertex(name)),
        _ => fragment(name, limits),
    }
}

fn vertex_input(name: &str) -> Option<BuiltIn> {
    let attribute = |location: usize, ty| entry(COMPATIBILITY, Special::Attribute(location as u8), Input, ty);
    let instance = |availability| entry(availability, Special::InstanceId, Input, Type::INT);
    Some(match name {
        "VertexID" => entry(of(version::MODERN), Special::VertexId, Input, Type::INT),
        "InstanceID" => instance(of(version::ES300 | version::FROM_140).or(Extensions::ARB_draw_instanced)),
        "InstanceIDARB" => instance(of(version::DESKTOP).with(Extensions::ARB_draw_instanced)),
        "InstanceIDEXT" => instance(of(version::ES100).with(Extensions::EXT_draw_instanced)),
        "Vertex" => attribute(location::POSITION, Type::VEC4),
        "Normal" => attribute(location::NORMAL, Type::vector(Scalar::Float, 3)),
        "Color" => attribute(location::COLOR, Type::VEC4),
        "SecondaryColor" => attribute(location::SECONDARY_COLOR, Type::VEC4),
        "FogCoord" => attribute(location::FOG_COORD, Type::FLOAT),
        _ => match *name.strip_prefix("MultiTexCoord")?.as_bytes() {
            [unit @ b'0'..=b'7'] => attribute(location::TEXTURE_COORDS + usize::from(unit - b'0'), Type::VEC4),
            _ => return None,
        },
    })
}

fn per_vertex(name: &str) -> Option<BuiltIn> {
    let varying = |slot, ty| entry(COMPATIBILITY, Special::Varying(slot), Output, ty);
    Some(match name {
        "Position" => entry(of(version::ALWAYS), Special::Position, Output, Type::VEC4),
        "PointSize" => entry(of(version::ALWAYS), Special::PointSize, Output, Type::FLOAT),
        "ClipDistance" => {
            BuiltIn { length: Some(0), ..entry(CLIP_DISTANCES, Special::ClipDistance, Output, Type::FLOAT) }
        }
        "ClipVertex" => varying(slot::CLIP_VERTEX, Type::VEC4),
        "FrontColor" => varying(slot::FRONT_COLORS[0], Type::VEC4),
        "FrontSecondaryColor" => varying(slot::FRONT_COLORS[1], Type::VEC4),
        "BackColor" => varying(slot::BACK_COLORS[0], Type::VEC4),
        "BackSecondaryColor" => varying(slot::BACK_COLORS[1], Type::VEC4),
        "FogFragCoord" => varying(slot::FOG_COORD, Type::FLOAT),
        "TexCoord" => BuiltIn { length: Some(0), ..varying(slot::TEXTURE_COORDS, Type::VEC4) },
        _ => return None,
    })
}

fn geometry(name: &str) -> Option<BuiltIn> {
    Some(match name {
        "PrimitiveIDIn" => entry(of(version::ALWAYS), Special::PrimitiveId, Input, Type::INT),
        "InvocationID" => entry(GPU_SHADER5, Special::InvocationId, Input, Type::INT),
        "PrimitiveID" => entry(of(version::ALWAYS), Special::PrimitiveId, Output, Type::INT),
        "Layer" => entry(of(version::ALWAYS), Special::Layer, Output, Type::INT),
        _ => return None,
    })
}

fn fragment(name: &str, limits: &Limits) -> Option<BuiltIn> {
    let received = |name| per_vertex(name).map(|output| BuiltIn { storage: Input, ..output });
    let depth = |availability| entry(availability, Special::FragDepth, Output, Type::FLOAT);
    Some(match name {
        "FragCoord" => entry(of(version::ALWAYS), Special::FragCoord, Input, Type::VEC4),
        "FrontFacing" => entry(of(version::ALWAYS), Special::FrontFacing, Input, Type::BOOL),
        "PointCoord" => entry(of(version::ALWAYS), Special::PointCoord, Input, Type::VEC2),
        "PrimitiveID" => entry(of(version::FROM_150), Special::PrimitiveId, Input, Type::INT),
        "SampleMaskIn" => BuiltIn { length: Some(1), ..entry(GPU_SHADER5, Special::SampleMask, Input, Type::INT) },
        "Color" => received("FrontColor")?,
        "SecondaryColor" => received("FrontSecondaryColor")?,
        "FogFragCoord" | "TexCoord" => received(name)?,
        "ClipDistance" => BuiltIn { availability: of(version::FROM_130), ..received(name)? },
        "FragColor" => entry(of(version::LEGACY), Special::FragColor, Output, Type::VEC4),
        "FragData" => {
            let element = entry(of(version::LEGACY), Special::FragData, Output, Type::VEC4);
            BuiltIn { length: Some(limits.max_draw_buffers), ..element }
        }
        "FragDepth" => depth(of(version::ES300 | version::DESKTOP)),
        "FragDepthEXT" => depth(of(version::ES100).with(Extensions::EXT_frag_depth)),
        _ => return None,
    })
}

/// With the bits of its value, an `int`.
pub fn constant(name: &str, limits: &Limits) -> Option<(Availability, u32)> {
    let [all, es, desktop, modern, geometry] =
        [version::ALWAYS, version::ES, version::DESKTOP, version::MODERN, version::FROM_150].map(of);
    Some(match name.strip_prefix("gl_")? {
        "MaxVertexAttribs" => (all, limits.max_vertex_attribs),
        "MaxVertexUniformVectors" => (es, limits.max_vertex_uniform_vectors),
        "MaxFragmentUniformVectors" => (es, limits.max_fragment_uniform_vectors),
        "MaxVaryingVectors" => (of(version::ES100), limits.max_varying_vectors),
        "MaxVertexOutputVectors" => (of(version::ES300), limits.max_vertex_output_vectors),
        "MaxFragmentInputVectors" => (of(version::ES300), limits.max_fragment_input_vectors),
        "MaxVertexTextureImageUnits" => (all, limits.max_vertex_texture_image_units),
        "MaxTextureImageUnits" => (all, limits.max_texture_image_units),
        "MaxCombinedTextureImageUnits" => (all, limits.max_combined_texture_image_units),
        "MaxDrawBuffers" => (all, limits.max_draw_buffers),
        "MaxClipDistances" => (CLIP_DISTANCES, limits.max_clip_distances),
        "MinProgramTexelOffset" => (modern, limits.min_program_texel_offset.cast_unsigned()),
        "MaxProgramTexelOffset" => (modern, limits.max_program_texel_offset.cast_unsigned()),
        "MaxLights" | "MaxTextureUnits" | "MaxTextureCoords" => (COMPATIBILITY, UNITS),
        "MaxClipPlanes" => (COMPATIBILITY, limits.max_clip_distances),
        "MaxVertexUniformComponents" => (desktop, 4 * limits.max_vertex_uniform_vectors),
        "MaxFragmentUniformComponents" => (desktop, 4 * limits.max_fragment_uniform_vectors),
        "MaxVaryingFloats" => (desktop, 4 * limits.max_varying_vectors),
        "MaxVaryingComponents" => (of(version::FROM_130), 4 * limits.max_varying_vectors),
        "MaxVertexOutputComponents" => (geometry, 4 * limits.max_vertex_output_vectors),
        "MaxFragmentInputComponents" => (geometry, 4 * limits.max_fragment_input_vectors),
        "MaxGeometryInputComponents" => (geometry, 4 * limits.max_geometry_input_vectors),
        "MaxGeometryOutputComponents" | "MaxGeometryVaryingComponents" => {
            (geometry, 4 * limits.max_geometry_output_vectors)
        }
        "MaxGeometryTextureImageUnits" => (geometry, limits.max_geometry_texture_image_units),
        "MaxGeometryOutputVertices" => (geometry, limits.max_geometry_output_vertices),
        "MaxGeometryTotalOutputComponents" => (geometry, limits.max_geometry_total_output_components),
        "MaxGeometryUniformComponents" => (geometry, 4 * limits.max_geometry_uniform_vectors),
        _ => return None,
    })
}
