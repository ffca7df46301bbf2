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

use super::given::{Code, Interface};
use super::rectangle::Fill;
use super::targets::Targets;
use crate::core::Context;
use crate::core::assembly::FRAGMENT;
use crate::core::fixed::FixedState;
use crate::core::render_mode::Diversion;
use crate::error::Result;
use crate::gl;

/// What a draw draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    Points,
    Lines,
    Triangles,
    /// One rectangle in window coordinates, which reads no array.
    Rectangle(Fill),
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
    /// In GLSL, or as an ARB program.
    Given,
    Generated(VertexKey),
    /// With what the fragment stage reads.
    Rectangle(Fill, Varyings),
}

#[derive(Clone, PartialEq, Eq, Hash)]
#[allow(clippy::large_enum_variant, reason = "making a key must not allocate")]
pub enum FragmentStage {
    Given,
    Generated(FragmentKey),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    /// The addresses of the GLSL executable and of the two ARB programs' code that are in use, or zeros.
    sources: [usize; 3],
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

impl<'c> Survey<'c> {
    fn new(context: &'c Context, shape: Shape, [vertex, fragment]: [Option<&Arc<Code>>; 2]) -> Self {
        let glsl = context.executable.as_ref().map(|glsl| &glsl.stages.source);
        let has_vertices = !matches!(shape, Shape::Rectangle(_));
        let geometry = glsl.and_then(|glsl| glsl.geometry.as_ref()).filter(|_| has_vertices);
        let (shape, framebuffer) =
            (geometry.map_or(shape, |stage| stage.output.into()), &context.derived.state.framebuffer);
        let generates_vertices = context.generates_vertices();
        let mut interface = glsl.map_or_else(Interface::default, |glsl| glsl.interface);
        interface.writes_colors |= generates_vertices || !has_vertices || vertex.is_some();
        interface.reads = fragment.map_or(interface.reads, |code| code.interface.reads);
        Self {
            context,
            interface,
            targets: if context.has_fixed_function() { Targets::new(framebuffer) } else { Targets::default() },
            shape,
            faces: if shape == Shape::Triangles { polygon_shapes(&context.fixed) } else { [shape; 2] },
            is_multisampled: context.fixed.is_multisampled(framebuffer.samples),
            generates_vertices: generates_vertices && has_vertices,
            has_geometry: geometry.is_some(),
        }
    }
}

impl Key {
    /// For a GLSL program by itself.
    pub fn plain() -> Self {
        Self {
            sources: [0; 3],
            vertex: VertexStage::Given,
            fragment: FragmentStage::Given,
            variant: Variant::default(),
        }
    }

    pub fn is_plain(&self) -> bool {
        matches!((&self.vertex, &self.fragment, self.sources), (VertexStage::Given, FragmentStage::Given, [_, 0, 0]))
            && self.variant == Variant::default()
    }

    /// The framebuffer and the units' textures are up to date.
    pub fn new(context: &Context, shape: Shape) -> Result<Self> {
        let (glsl, assemblies) = (context.executable.as_ref(), context.active_assemblies()?);
        let mut survey = Survey::new(context, shape, assemblies);
        let fill = if let Shape::Rectangle(fill) = shape { Some(fill) } else { None };
        let (fragment, fog) = match assemblies[FRAGMENT] {
            _ if context.diversion.is_some() || fill.is_some_and(Fill::is_bare) => {
                let has_colors = context.diversion.is_some_and(|diversion| diversion != Diversion::Select);
                survey.interface.reads = if has_colors { Varyings::ALL } else { Varyings::default() };
                (FragmentStage::Generated(FragmentKey::default()), None)
            }
            Some(code) => (FragmentStage::Given, code.program.fog),
            None if glsl.is_some_and(|glsl| glsl.stages.source.fragment.is_some()) => (FragmentStage::Given, None),
            None => {
                let (key, fog) = (FragmentKey::new(&survey), &context.fixed_function.fog);
                survey.interface.reads = key.reads();
                let fog = (fog.enabled && key.has_color).then_some(fog.mode);
                (FragmentStage::Generated(key), fog)
            }
        };
        let mut variant = Variant::new(&survey, fog, matches!(fragment, FragmentStage::Given));
        if fog.is_some() {
            survey.interface.reads = survey.interface.reads.with(slot::FOG_COORD);
        }
        let vertex = match fill {
            Some(fill) => {
                variant = variant.for_rectangle(&survey, fill)?;
                VertexStage::Rectangle(fill, survey.interface.reads)
            }
            None if survey.generates_vertices => VertexStage::Generated(VertexKey::new(&survey, &variant)),
            None => VertexStage::Given,
        };
        let [first, second] = assemblies.map(|code| code.map_or(0, |code| Arc::as_ptr(code).addr()));
        Ok(Self {
            sources: [glsl.map_or(0, |glsl| Arc::as_ptr(glsl).addr()), first, second],
            vertex,
            fragment,
            variant,
        })
    }
}
