//! The part of the state that changes a generated program's code.

use tepui_pipe::{Compare, Topology};

use super::lighting::NO_CUTOFF;
use super::matrix::{Form, xyz};
use super::texturing::{Combiner, TexGen};
use super::{FogMode, MAX_CLIP_PLANES, MAX_LIGHTS, MAX_UNITS, location};
use crate::core::Context;
use crate::core::texture::Target;

/// What a draw draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    Points,
    Lines,
    Triangles,
    /// One rectangle in window coordinates, which reads no array.
    Rectangle,
}

impl From<Topology> for Shape {
    fn from(topology: Topology) -> Self {
        match topology.separated() {
            Topology::Points => Self::Points,
            Topology::Lines => Self::Lines,
            _ => Self::Triangles,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LightKey {
    pub is_local: bool,
    pub is_attenuated: bool,
    pub is_spot: bool,
    pub has_highlight: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LightingKey {
    pub lights: [Option<LightKey>; MAX_LIGHTS],
    pub two_sided: bool,
    pub tracks_color: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PointStyle {
    /// Of a whole number of pixels.
    Aliased,
    Smooth,
    /// A sprite or a multisampled point, which the rasteriser takes at its exact size.
    Exact,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PointKey {
    pub style: PointStyle,
    pub has_size_array: bool,
    pub is_attenuated: bool,
    pub fades: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Coords {
    Attribute,
    Generated(TexGen),
    Sprite,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct UnitKey {
    pub is_cube: bool,
    pub coords: Coords,
    pub has_matrix: bool,
    /// Whether q can be other than 1, and matters.
    pub is_projective: bool,
    pub has_bias: bool,
    pub combiners: [Combiner; 2],
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub is_rectangle: bool,
    /// Whether w is 1 in eye coordinates, and whether it is in clip coordinates.
    pub has_unit_w: [bool; 2],
    pub normalize: bool,
    pub clip_planes: [bool; MAX_CLIP_PLANES],
    pub lighting: Option<LightingKey>,
    pub is_flat: bool,
    pub points: Option<PointKey>,
    pub smooth_lines: bool,
    pub units: [Option<UnitKey>; MAX_UNITS],
    pub fog: Option<FogMode>,
    pub alpha_test: Compare,
}

/// The kind and the base format of each unit's texture, if it is enabled and complete.
pub type Textures = [Option<(Target, u32)>; MAX_UNITS];

impl Key {
    pub fn new(context: &Context, shape: Shape, textures: &Textures) -> Self {
        let (state, enabled) = (&*context.fixed_function, &context.fixed.enabled);
        let has_unit_w = |location: usize| match context.attribute_format(location) {
            Some(format) => format.components < 4,
            None => context.current_values[location].floats()[3] == 1.0,
        };
        let is_multisampled = context.fixed.is_multisampled(context.derived.state.framebuffer.samples);
        let has_vertices = shape != Shape::Rectangle;
        let eye_has_unit_w = has_unit_w(location::POSITION) && state.modelview.top.form() <= Form::Affine;

        let unit = |index: usize| {
            let ((kind, base), unit) = (textures[index]?, &state.units[index]);
            let coords = if shape == Shape::Points && enabled.point_sprite && unit.replaces_coords {
                Coords::Sprite
            } else if unit.generates_coords && has_vertices {
                Coords::Generated(unit.tex_gen)
            } else {
                Coords::Attribute
            };
            let (is_cube, is_transformed) = (kind == Target::Cube, has_vertices && coords != Coords::Sprite);
            let form = unit.matrix.top.form();
            let has_q = form == Form::Projective || !has_unit_w(location::TEXTURE_COORDS + index);
            Some(UnitKey {
                is_cube,
                coords,
                has_matrix: is_transformed && form != Form::Identity,
                is_projective: is_transformed && has_q && !is_cube,
                has_bias: unit.lod_bias != 0.0,
                combiners: unit.effective_combiners(base),
            })
        };
        let points = (shape == Shape::Points).then(|| PointKey {
            style: match state.points.smooth {
                _ if is_multisampled || enabled.point_sprite => PointStyle::Exact,
                true => PointStyle::Smooth,
                false => PointStyle::Aliased,
            },
            has_size_array: context.attribute_format(location::POINT_SIZE).is_some(),
            is_attenuated: state.points.attenuation != [1.0, 0.0, 0.0],
            fades: is_multisampled,
        });
        Self {
            is_rectangle: !has_vertices,
            has_unit_w: [eye_has_unit_w, eye_has_unit_w && state.projection.top.form() <= Form::Affine],
            normalize: state.normalize,
            clip_planes: std::array::from_fn(|plane| has_vertices && enabled.clip_distances[plane]),
            lighting: (state.lighting.enabled && has_vertices).then(|| LightingKey::new(context, shape)),
            is_flat: state.is_flat,
            points,
            smooth_lines: shape == Shape::Lines && enabled.line_smooth && !is_multisampled,
            units: std::array::from_fn(unit),
            fog: state.fog.enabled.then_some(state.fog.mode),
            alpha_test: if state.alpha_test.enabled { state.alpha_test.compare } else { Compare::Always },
        }
    }
}

impl LightingKey {
    fn new(context: &Context, shape: Shape) -> Self {
        let lighting = &context.fixed_function.lighting;
        let is_shiny = lighting.materials.iter().any(|material| xyz(material.specular) != [0.0; 3]);
        let lights = lighting.lights.each_ref().map(|light| {
            let is_local = light.position[3] != 0.0;
            light.enabled.then(|| LightKey {
                is_local,
                is_attenuated: is_local && light.attenuation != [1.0, 0.0, 0.0],
                is_spot: light.spot_cutoff != NO_CUTOFF,
                has_highlight: is_shiny && xyz(light.specular) != [0.0; 3],
            })
        });
        Self { lights, two_sided: lighting.two_sided && shape == Shape::Triangles, tracks_color: lighting.tracks_color }
    }
}
