//! The lighting equation: OpenGL ES 1.1, section 2.12.1.

use std::array::from_fn;

use tepui_ir::{Alu, Val};

use super::vertex::Eye;
use super::{Vec3, Vec4, Writer, attenuation, dot, normalized, xyz};
use crate::core::fixed_function::key::{LightKey, LightingKey};
use crate::core::fixed_function::location;
use crate::core::fixed_function::numbers::Number;

/// One light as it reaches a vertex.
struct Incident<'b> {
    /// Ambient, diffuse and specular.
    colors: [Vec4<'b>; 3],
    /// Towards the light.
    direction: Vec3<'b>,
    /// Between that and the eye, if there is a highlight.
    halfway: Option<Vec3<'b>>,
    strength: Val<'b>,
}

/// Zero to the power of zero is one.
fn power<'b>(base: Val<'b>, exponent: Val<'b>) -> Val<'b> {
    exponent.equals(0.0).select(base.like(1.0), base.max(0.0).apply(Alu::Pow, exponent))
}

fn incident<'b>(writer: &'b Writer<'_>, index: usize, key: LightKey, eye: Eye<'b>) -> Incident<'b> {
    let [ambient, diffuse, specular, place, spot, falloff] = writer.number(Number::Light(index));
    let (mut direction, mut strength) = (xyz(place), writer.b.f32(1.0));
    if key.is_local {
        let position = eye.position();
        let offset = from_fn(|axis| place[axis] - position[axis]);
        direction = normalized(offset);
        if key.is_attenuated {
            strength = 1.0 / attenuation(xyz(falloff), dot(offset, offset));
        }
    }
    if key.is_spot {
        let cosine = -dot(direction, xyz(spot));
        strength = cosine.ge(spot[3]).select(strength * power(cosine, falloff[3]), 0.0);
    }
    let [x, y, z] = direction;
    let halfway = key.has_highlight.then(|| normalized([x, y, z + 1.0]));
    Incident { colors: [ambient, diffuse, specular], direction, halfway, strength }
}

/// The front colour, and the back one if there are two sides.
pub fn colors<'b>(writer: &'b Writer<'_>, key: &LightingKey, eye: Eye<'b>) -> Vec<Vec4<'b>> {
    let lights = key.lights.iter().enumerate();
    let lights: Vec<_> = lights.filter_map(|(index, &light)| Some(incident(writer, index, light?, eye))).collect();
    let color = |face: usize| {
        let normal = eye.normal().map(|part| if face == 0 { part } else { -part });
        let [mut ambient, mut diffuse, specular, emission] = writer.number(Number::Material(face));
        if key.tracks_color {
            [ambient, diffuse] = [writer.attribute(location::COLOR); 2];
        }
        // The ambient, diffuse and specular light that arrives.
        let [scene] = writer.number(Number::SceneAmbient);
        let mut sums = [xyz(scene), [writer.b.f32(0.0); 3], [writer.b.f32(0.0); 3]];
        for light in &lights {
            let facing = dot(normal, light.direction);
            let highlight = |halfway| facing.gt(0.0).select(power(dot(normal, halfway), specular[3]), 0.0);
            let weights = [Some(facing.like(1.0)), Some(facing.max(0.0)), light.halfway.map(highlight)];
            for ((sum, color), weight) in sums.iter_mut().zip(light.colors).zip(weights) {
                if let Some(weight) = weight {
                    *sum = from_fn(|i| sum[i] + color[i] * (weight * light.strength));
                }
            }
        }
        let reflected = |i: usize| dot([ambient[i], diffuse[i], specular[i]], sums.map(|sum| sum[i]));
        from_fn(|i| if i < 3 { emission[i] + reflected(i) } else { diffuse[3] })
    };
    (0..=usize::from(key.two_sided)).map(color).collect()
}
