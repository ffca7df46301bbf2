//! The key of a generated vertex stage.

use std::array::from_fn;

use tepui_glsl::conventional::slot;

use super::{Coverage, Shape, Survey, Variant, Varyings, coords_slot};
use crate::core::Context;
use crate::core::fixed_function::lighting::NO_CUTOFF;
use crate::core::fixed_function::matrix::Matrix;
use crate::core::fixed_function::texturing::TexGen;
use crate::core::fixed_function::{FogSource, MAX_LIGHTS, MAX_UNITS, NO_ATTENUATION, location};
use crate::core::vertex_array::set_bits;

/// What a stage assumes of the attributes. Each mask has a bit for a location.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Inputs {
    watched: u32,
    /// Those of them whose fourth component is 1 in every vertex; for the point size, that is no array.
    simple: u32,
    /// The material properties that vertices carry.
    pub materials: u16,
}

impl Inputs {
    #[inline]
    fn new(context: &Context, watched: u32) -> Self {
        let is_simple = |location| match context.attribute_format(location) {
            format if location == location::POINT_SIZE => format.is_none(),
            Some(format) => format.components < 4,
            None => context.current_values[location].floats()[3] == 1.0,
        };
        let simple = set_bits(watched).fold(0, |simple, location| simple | u32::from(is_simple(location)) << location);
        Self { watched, simple, materials: context.varying_materials() }
    }

    #[inline]
    pub fn has_changed(self, context: &Context) -> bool {
        Self::new(context, self.watched) != self
    }

    pub fn is_simple(self, location: usize) -> bool {
        self.simple >> location & 1 != 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LightKey {
    pub is_local: bool,
    pub is_attenuated: bool,
    pub is_spot: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LightingKey {
    pub lights: [Option<LightKey>; MAX_LIGHTS],
    /// The material properties that follow the colour.
    pub tracked: u16,
    pub local_viewer: bool,
    pub separate_specular: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PointStyle {
    /// Of a whole number of pixels.
    Aliased,
    Exact,
    /// At least as large as the threshold, and fainter instead.
    Fading,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PointKey {
    pub style: PointStyle,
    pub is_attenuated: bool,
    /// Whether the distance is that to the plane of the eye, as desktop programs have it on Mesa.
    pub goes_by_depth: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CoordsKey {
    /// An eye plane counts as an object plane, which the host makes of it.
    pub generated: [Option<TexGen>; 4],
    pub has_matrix: bool,
    pub is_affine: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct VertexKey {
    pub inputs: Inputs,
    /// Whether the modelview matrix leaves w alone, and whether the projection matrix then does too.
    pub is_affine: [bool; 2],
    pub normalize: bool,
    pub has_colors: bool,
    pub lighting: Option<LightingKey>,
    pub fog: Option<FogSource>,
    pub points: Option<PointKey>,
    pub coords: [Option<CoordsKey>; MAX_UNITS],
}

impl VertexKey {
    pub(super) fn new(survey: &Survey, variant: &Variant) -> Self {
        let (context, state) = (survey.context, &*survey.context.fixed_function);
        let reads = if survey.has_geometry { Varyings::ALL } else { survey.interface.reads };
        let (mut watched, mut reads_normal) = (1 << location::POSITION, false);
        let coords = from_fn(|unit| {
            if !reads.has(coords_slot(unit)) {
                return None;
            }
            let (given, matrix) = (&state.coordinates[unit], &state.matrices.texture[unit].top);
            let generated = from_fn(|coord| match given.generated[coord].then_some(given.modes[coord])? {
                TexGen::EyeLinear | TexGen::ObjectLinear => Some(TexGen::ObjectLinear),
                mode => {
                    reads_normal = true;
                    Some(mode)
                }
            });
            watched |= u32::from(!given.generated[3]) << (location::TEXTURE_COORDS + unit);
            Some(CoordsKey { generated, has_matrix: *matrix != Matrix::IDENTITY, is_affine: matrix.is_affine() })
        });
        let points = survey.faces.contains(&Shape::Points).then(|| {
            watched |= 1 << location::POINT_SIZE;
            let is_exact = context.fixed.enabled.point_sprite || variant.coverage == Some(Coverage::Point);
            let style = match survey.is_multisampled {
                _ if variant.fades => PointStyle::Fading,
                false if !is_exact => PointStyle::Aliased,
                _ => PointStyle::Exact,
            };
            PointKey {
                style,
                is_attenuated: state.points.attenuation != NO_ATTENUATION,
                goes_by_depth: context.is_desktop(),
            }
        });
        let lighting = (state.lighting.enabled && reads.has_colors()).then(|| LightingKey::new(context));
        let is_affine = state.matrices.modelview.top.is_affine();
        Self {
            inputs: Inputs::new(context, watched),
            is_affine: [is_affine, is_affine && state.matrices.projection.top.is_affine()],
            normalize: state.transform.normalize && (reads_normal || lighting.is_some()),
            has_colors: reads.has_colors(),
            lighting,
            fog: reads.has(slot::FOG_COORD).then_some(state.fog.source),
            points,
            coords,
        }
    }
}

impl LightingKey {
    fn new(context: &Context) -> Self {
        let lighting = &context.fixed_function.lighting;
        let lights = lighting.lights.each_ref().map(|light| {
            light.enabled.then(|| {
                let is_local = light.position[3] != 0.0;
                LightKey {
                    is_local,
                    is_attenuated: is_local && light.attenuation != NO_ATTENUATION,
                    is_spot: light.spot_cutoff != NO_CUTOFF,
                }
            })
        });
        Self {
            lights,
            tracked: lighting.tracked(),
            local_viewer: lighting.local_viewer,
            separate_specular: lighting.separate_specular,
        }
    }
}
