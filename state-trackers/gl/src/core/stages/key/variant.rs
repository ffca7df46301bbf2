//! The key of what the state adds to stages of any source.

use tepui_glsl::conventional::slot;
use tepui_pipe::{Compare, PolygonMode};

use super::{Shape, Survey, coords_slot};
use crate::core::Context;
use crate::core::assembly::VERTEX;
use crate::core::fixed_function::{FogMode, FogSource, MAX_UNITS};
use crate::core::render_mode::Diversion;
use crate::core::stages::rectangle::Fill;
use crate::error::Result;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Coverage {
    Point,
    Line,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AlphaKey {
    pub compare: Compare,
    pub clamps: bool,
    /// Whether both sides are rounded to eight bits.
    pub rounds: bool,
}

/// The default is that of a new context.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    /// A bit for each user clip plane.
    pub clip_planes: u8,
    /// Whether they are taken to clip coordinates, if the stage gives only the position.
    pub projects_planes: bool,
    pub unclamped_vertex_colors: bool,
    pub edge_flags: bool,
    /// Whether smooth points take `glPointSize`'s size in place of the stage's own.
    pub overrides_point_size: bool,
    pub two_sided: bool,
    /// For the primary and the secondary colour.
    pub flat_colors: [bool; 2],
    /// A bit for each unit whose coordinates a sprite replaces.
    pub replaced_coords: u8,
    /// For front and back faces.
    pub stipples: [bool; 2],
    pub fog: Option<FogMode>,
    /// Whether the fog coordinate is eye z, whose magnitude the fragment stage takes.
    pub has_signed_fog: bool,
    pub clamps_outputs: bool,
    pub fades: bool,
    pub coverage: Option<Coverage>,
    pub alpha_test: Option<AlphaKey>,
    /// For a rectangle with an image, its texture slot.
    pub image: Option<(Fill, u8)>,
    pub clamps_image: bool,
    pub diversion: Option<Diversion>,
}

impl Variant {
    pub(super) fn new(survey: &Survey, fog: Option<FogMode>, is_fragment_given: bool) -> Self {
        let Survey { context, interface, targets, shape, faces, .. } = *survey;
        let (state, enabled) = (&*context.fixed_function, &context.fixed.enabled);
        let coverage = match faces {
            _ if survey.is_multisampled => None,
            [Shape::Points, Shape::Points] if state.points.smooth && !enabled.point_sprite => Some(Coverage::Point),
            [Shape::Lines, Shape::Lines] if enabled.line_smooth => Some(Coverage::Line),
            _ => None,
        };
        if !context.has_fixed_function() {
            return Self { coverage, ..Self::default() };
        }
        let (lighting, generates_vertices) = (&state.lighting, survey.generates_vertices);
        let is_flat = lighting.is_flat || (shape == Shape::Points && generates_vertices);
        let planes = enabled.clip_distances.iter().rfold(0, |planes, &is_on| planes << 1 | u8::from(is_on));
        let read_coords = || (0..MAX_UNITS).filter(|&unit| interface.reads.has(coords_slot(unit)));
        let is_sprite = faces == [Shape::Points; 2] && enabled.point_sprite;
        let clamps = targets.clamp(state.fragment_clamp);
        let has_colors = interface.reads.has_colors();
        let test = &state.alpha_test;
        Self {
            clip_planes: if interface.writes_distances { 0 } else { planes },
            projects_planes: planes != 0 && matches!(context.active_assembly(VERTEX), Ok(Some(_))),
            unclamped_vertex_colors: interface.writes_colors && !targets.clamp(lighting.clamp),
            edge_flags: shape == Shape::Triangles && faces != [shape; 2] && !survey.has_geometry,
            overrides_point_size: coverage == Some(Coverage::Point)
                && !generates_vertices
                && !enabled.program_point_size,
            two_sided: context.has_back_colors() && shape == Shape::Triangles && has_colors,
            flat_colors: interface.qualified_colors.map(|is_qualified| is_flat && has_colors && !is_qualified),
            replaced_coords: match is_sprite {
                true => read_coords().fold(0, |units, unit| units | 1 << unit) & state.points.replaced_coords,
                false => 0,
            },
            stipples: faces.map(|face| face == Shape::Triangles && state.stipples_polygons),
            fog,
            has_signed_fog: fog.is_some()
                && generates_vertices
                && state.fog.source == FogSource::Depth
                && !interface.reads.has(slot::FOG_COORD),
            clamps_outputs: clamps && is_fragment_given && (targets.has_wide || fog.is_some()),
            fades: faces == [Shape::Points; 2] && generates_vertices && survey.is_multisampled && !survey.has_geometry,
            coverage,
            alpha_test: (test.enabled && test.compare != Compare::Always && !targets.first_is_integer)
                .then_some(AlphaKey { compare: test.compare, clamps, rounds: targets.first_is_narrow }),
            image: None,
            clamps_image: false,
            diversion: context.diversion,
        }
    }

    pub(super) fn for_rectangle(self, survey: &Survey, fill: Fill) -> Result<Self> {
        let image = (!matches!(fill, Fill::Crop | Fill::Bitmap)).then_some((fill, survey.context.image_slot()? as u8));
        if fill.is_bare() {
            return Ok(Self { image, ..Self::default() });
        }
        Ok(Self {
            clip_planes: 0,
            flat_colors: [true; 2],
            stipples: [fill == Fill::Bitmap; 2],
            image,
            clamps_image: fill == Fill::Color && survey.targets.clamp(survey.context.fixed_function.fragment_clamp),
            ..self
        })
    }
}

impl Context {
    /// Whether back faces take colours of their own.
    pub fn has_back_colors(&self) -> bool {
        let (state, lighting) = (&*self.fixed_function, &self.fixed_function.lighting);
        if self.generates_vertices() { lighting.enabled && lighting.two_sided } else { state.program_two_sided }
    }

    /// False if points, lines and triangles all get the same variant of a GLSL program.
    pub(in crate::core::stages) fn variant_depends_on_shape(&self) -> bool {
        let (state, enabled) = (&*self.fixed_function, &self.fixed.enabled);
        enabled.line_smooth
            || state.points.smooth
            || state.points.replaced_coords != 0
            || state.program_two_sided
            || state.stipples_polygons
            || self.fixed.polygon_modes != [PolygonMode::Fill; 2]
    }
}
