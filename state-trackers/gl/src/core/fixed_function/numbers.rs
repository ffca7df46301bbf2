//! What a generated program reads from its default uniform block.

use std::f32::consts::LOG2_E;

use super::matrix::{Vector, dot, normalized, xyz};
use super::{FogMode, location, max_smooth_point_size};
use crate::core::Context;
use crate::core::texture::Target;

/// Each is some vectors of four floats, and a matrix is its columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Number {
    ObjectToClip,
    Modelview,
    /// With the factor that rescales normals.
    NormalMatrix,
    ClipPlane(usize),
    /// Ambient, diffuse and specular; the position, or the unit direction to the light; the spot's unit
    /// direction and the cosine of its cutoff; and the attenuation, with the spot's exponent.
    Light(usize),
    /// Ambient, diffuse, specular with the shininess, and emission.
    Material(usize),
    SceneAmbient,
    /// The size, its least and greatest value and the threshold for fading; then the attenuation, with
    /// the greatest size of a smooth point.
    Points,
    TextureMatrix(usize),
    EnvColor(usize),
    LodBias(usize),
    /// The colour; then what the distance is multiplied by, and what is added to that.
    Fog,
    AlphaReference,
    /// The sides of a rectangle, and then its colour.
    Rectangle,
    /// The texture coordinates of a rectangle's sides.
    Crop(usize),
}

fn with_w([x, y, z]: [f32; 3], w: f32) -> Vector {
    [x, y, z, w]
}

impl Number {
    pub fn vectors(self) -> usize {
        match self {
            Self::Light(_) => 6,
            Self::ObjectToClip | Self::Modelview | Self::TextureMatrix(_) | Self::Material(_) => 4,
            Self::NormalMatrix => 3,
            Self::Points | Self::Fog | Self::Rectangle => 2,
            _ => 1,
        }
    }

    pub fn append_to(self, words: &mut Vec<u32>, context: &Context) {
        let state = &*context.fixed_function;
        let mut append = |vectors: &[Vector]| {
            debug_assert_eq!(vectors.len(), self.vectors());
            words.extend(vectors.as_flattened().iter().map(|value| value.to_bits()));
        };
        match self {
            Self::ObjectToClip => append(&state.object_to_clip().0),
            Self::Modelview => append(&state.modelview.top.0),
            Self::NormalMatrix => {
                let [x, y, z, _] = state.modelview.top.linear_part().inverse_transpose().0;
                let scale = if state.rescale_normal { dot(z, z).sqrt().recip() } else { 1.0 };
                append(&[x, y, z].map(|column| column.map(|value| value * scale)));
            }
            Self::ClipPlane(plane) => append(&[state.clip_planes[plane]]),
            Self::Light(index) => {
                let light = &state.lighting.lights[index];
                let (place, w) = (xyz(light.position), light.position[3]);
                let place = if w == 0.0 { normalized(place) } else { place.map(|part| part / w) };
                let spot = with_w(normalized(light.spot_direction), light.spot_cutoff.to_radians().cos());
                let falloff = with_w(light.attenuation, light.spot_exponent);
                append(&[light.ambient, light.diffuse, light.specular, with_w(place, 0.0), spot, falloff]);
            }
            Self::Material(face) => {
                let material = &state.lighting.materials[face];
                let specular = with_w(xyz(material.specular), material.shininess);
                append(&[material.ambient, material.diffuse, specular, material.emission]);
            }
            Self::SceneAmbient => append(&[state.lighting.ambient]),
            Self::Points => {
                let points = &state.points;
                append(&[
                    [points.size, points.min_size, points.max_size, points.fade_threshold],
                    with_w(points.attenuation, max_smooth_point_size(&context.caps)),
                ]);
            }
            Self::TextureMatrix(unit) => append(&state.units[unit].matrix.top.0),
            Self::EnvColor(unit) => append(&[state.units[unit].color]),
            Self::LodBias(unit) => {
                let limit = context.caps.max_lod_bias;
                append(&[[state.units[unit].lod_bias.clamp(-limit, limit); 4]]);
            }
            Self::Fog => {
                let fog = &state.fog;
                let per_length = if fog.start == fog.end { 1.0 } else { (fog.end - fog.start).recip() };
                let (scale, bias) = match fog.mode {
                    FogMode::Linear => (-per_length, fog.end * per_length),
                    FogMode::Exp => (-fog.density * LOG2_E, 0.0),
                    FogMode::Exp2 => (fog.density * LOG2_E.sqrt(), 0.0),
                };
                append(&[fog.color, [scale, bias, 0.0, 0.0]]);
            }
            Self::AlphaReference => append(&[[state.alpha_test.reference; 4]]),
            Self::Rectangle => append(&[state.rectangle, context.current_values[location::COLOR].floats()]),
            Self::Crop(unit) => {
                let texture = context.texture_in(unit, Target::D2).lock();
                let size = texture.specified_base_image().map_or([1; 3], |image| image.shape.size);
                let [x, y, width, height] = texture.crop.map(|value| value as f32);
                let sides = [x, y, x + width, y + height];
                append(&[std::array::from_fn(|side| sides[side] / size[side % 2] as f32)]);
            }
        }
    }
}
