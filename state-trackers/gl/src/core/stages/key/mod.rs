//! The part of the state that changes a program's code.

mod fragment;
mod variant;
mod vertex;

use std::sync::Arc;

pub use fragment::{FragmentKey, UnitKey};
use tepui_glsl::conventional::slot;
use tepui_ir::Primitive;
use tepui_pipe::{PolygonMode, Topology};
pub use variant::{AlphaKey, Coverage, Variant};
pub use vertex::{CoordsKey, Inputs, LightKey, LightingKey, PointKey, PointStyle, VertexKey};

use super::given::Interface;
use super::targets::Targets;
use crate::core::Context;
use crate::core::fixed::FixedState;
use crate::error::Result;
use crate::gl;

/// What a draw draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    Points,
    Lines,
    Triangles,
    /// One rectangle in window coordinates, which reads no array.
    Rectangle,
}

impl From<Primitive> for Shape {
    #[inline]
    fn from(primitive: Primitive) -> Self {
        match primitive {
            Primitive::Point => Self::Points,
            Primitive::Line | Primitive::LineWithAdjacency => Self::Lines,
            Primitive::Triangle | Primitive::TriangleWithAdjacency => Self::Triangles,
        }
    }
}

impl From<Topology> for Shape {
    #[inline]
    fn from(topology: Topology) -> Self {
        topology.primitive().into()
    }
}

/// A set of conventional varyings, each named by any of its slots.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Varyings(u16);

impl Varyings {
    pub const ALL: Self = Self(!0);

    pub fn with(self, slot: u16) -> Self {
        Self(self.0 | 1u16.unbounded_shl(u32::from(slot / 4)))
    }

    pub fn has(self, slot: u16) -> bool {
        self.0 >> (slot / 4) & 1 != 0
    }

    pub fn has_colors(self) -> bool {
        slot::FRONT_COLORS.iter().any(|&slot| self.has(slot))
    }
}

pub fn coords_slot(unit: usize) -> u16 {
    slot::TEXTURE_COORDS + 4 * unit as u16
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum VertexStage {
    Glsl,
    Generated(VertexKey),
    Rectangle,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum FragmentStage {
    Glsl,
    Generated(FragmentKey),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    /// The address of the executable in use, or 0.
    glsl: usize,
    pub vertex: VertexStage,
    pub fragment: FragmentStage,
    pub variant: Variant,
}

/// What the parts of a key all go by.
struct Survey<'c> {
    context: &'c Context,
    /// Of the stages in use, whatever their source.
    interface: Interface,
    targets: Targets,
    /// What reaches the rasteriser.
    shape: Shape,
    /// What front and back faces become there.
    faces: [Shape; 2],
    is_multisampled: bool,
    generates_vertices: bool,
    has_geometry: bool,
}

/// A face that is culled counts as the other.
fn polygon_shapes(state: &FixedState) -> [Shape; 2] {
    let [front, back] = state.polygon_modes.map(|mode| match mode {
        PolygonMode::Point => Shape::Points,
        PolygonMode::Line => Shape::Lines,
        PolygonMode::Fill => Shape::Triangles,
    });
    match state.cull_face {
        _ if !state.enabled.cull_face => [front, back],
        gl::BACK => [front; 2],
        _ => [back; 2],
    }
}

impl Key {
    /// For a GLSL program by itself.
    pub fn plain() -> Self {
        Self { glsl: 0, vertex: VertexStage::Glsl, fragment: FragmentStage::Glsl, variant: Variant::default() }
    }

    pub fn is_plain(&self) -> bool {
        matches!((&self.vertex, &self.fragment), (VertexStage::Glsl, FragmentStage::Glsl))
            && self.variant == Variant::default()
    }

    /// The framebuffer and the units' textures are up to date.
    pub fn new(context: &Context, shape: Shape) -> Result<Self> {
        let glsl = context.executable.as_ref();
        let [has_vertex, has_fragment] = glsl.map_or([false; 2], |glsl| glsl.stages.has_stages());
        let geometry = glsl.and_then(|glsl| glsl.stages.source.geometry.as_ref());
        let shape = geometry.map_or(shape, |stage| stage.output.into());
        let framebuffer = &context.derived.state.framebuffer;
        let mut survey = Survey {
            context,
            interface: glsl.map_or_else(Interface::default, |glsl| glsl.stages.source.interface),
            targets: if context.has_fixed_function() { Targets::new(framebuffer) } else { Targets::default() },
            shape,
            faces: if shape == Shape::Triangles { polygon_shapes(&context.fixed) } else { [shape; 2] },
            is_multisampled: context.fixed.is_multisampled(framebuffer.samples),
            generates_vertices: !has_vertex,
            has_geometry: geometry.is_some(),
        };
        let (fragment, fog) = if has_fragment {
            (FragmentStage::Glsl, None)
        } else {
            let (key, fog) = (FragmentKey::new(&survey), &context.fixed_function.fog);
            survey.interface.reads = key.reads();
            let fog = (fog.enabled && key.has_color).then_some(fog.mode);
            (FragmentStage::Generated(key), fog)
        };
        if fog.is_some() {
            survey.interface.reads = survey.interface.reads.with(slot::FOG_COORD);
        }
        survey.interface.writes_colors |= !has_vertex;
        let variant = Variant::new(&survey, fog);
        let vertex = match shape {
            Shape::Rectangle => VertexStage::Rectangle,
            _ if has_vertex => VertexStage::Glsl,
            _ => VertexStage::Generated(VertexKey::new(&survey, &variant)),
        };
        Ok(Self { glsl: glsl.map_or(0, |glsl| Arc::as_ptr(glsl).addr()), vertex, fragment, variant })
    }
}
