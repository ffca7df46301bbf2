//! The lighting equation: OpenGL 3.3, section 2.13.1.

use std::array::from_fn;

use tepui_arb::math::{Vec3, Vec4, dot, power, xyz};
use tepui_arb::state::State;
use tepui_ir::Val;

use super::vertex::Eye;
use super::{attenuation, normalized};
use crate::core::fixed_function::lighting::{MaterialProperty, material_index};
use crate::core::fixed_function::location;
use crate::core::stages::key::{LightKey, LightingKey};
use crate::core::stages::numbers::Number;

/// One light as it reaches a vertex.
struct Incident<'b> {
    /// Ambient, diffuse and specular.
    colors: [Vec4<'b>; 3],
    /// Towards the light.
    direction: Vec3<'b>,
    /// Between that and the viewer, where the host can tell.
    halfway: Option<Vec3<'b>>,
    strength: Val<'b>,
}

fn add_scaled<'b>(sum: Vec3<'b>, color: Vec4<'b>, weight: Val<'b>) -> Vec3<'b> {
    from_fn(|i| sum[i] + color[i] * weight)
}

fn incident<'b>(eye: Eye<'b>, index: usize, key: LightKey, local_viewer: bool) -> Incident<'b> {
    let [ambient, diffuse, specular, place, spot, falloff, half] = eye.writer.vectors(Number::Light(index as u8));
    let (mut direction, mut strength) = (xyz(place), eye.writer.b.f32(1.0));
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
    let halfway = (!key.is_local && !local_viewer).then(|| xyz(half));
    Incident { colors: [ambient, diffuse, specular], direction, halfway, strength }
}

/// The primary and the secondary colour of the front face, and of the back one if there are two sides.
pub fn colors<'b>(eye: Eye<'b>, key: &LightingKey, two_sided: bool) -> Vec<[Vec4<'b>; 2]> {
    let lights = key.lights.iter().enumerate();
    let lights: Vec<_> = lights.filter_map(|(i, &light)| Some(incident(eye, i, light?, key.local_viewer))).collect();
    (0..=usize::from(two_sided)).map(|face| face_colors(eye, key, &lights, face)).collect()
}

fn face_colors<'b>(eye: Eye<'b>, key: &LightingKey, lights: &[Incident<'b>], face: usize) -> [Vec4<'b>; 2] {
    let (writer, zero) = (eye.writer, eye.writer.b.f32(0.0));
    let stored: [_; 5] = writer.vectors(Number::Material(face as u8));
    let material = |property| match material_index(face, property) {
        index if key.tracked >> index & 1 != 0 => writer.attribute(location::COLOR),
        index if eye.key.inputs.materials >> index & 1 != 0 => writer.attribute(1 + index),
        _ => stored[property as usize],
    };
    let normal = eye.normal().map(|part| if face == 0 { part } else { -part });
    let facing = |light: &Incident<'b>| dot(normal, light.direction);

    let (mut ambient_light, mut diffuse_light) = (writer.number(State::SceneAmbient), [zero; 3]);
    for light in lights {
        ambient_light = add_scaled(ambient_light, light.colors[0], light.strength);
        diffuse_light = add_scaled(diffuse_light, light.colors[1], facing(light).max(0.0) * light.strength);
    }

    let (specular, [shininess, ..]) = (material(MaterialProperty::Specular), material(MaterialProperty::Shininess));
    let highlights = || {
        let viewer =
            if key.local_viewer { normalized(eye.position()).map(|part| -part) } else { [zero, zero, zero + 1.0] };
        let sum = lights.iter().fold([zero; 3], |sum, light| {
            let halfway = light.halfway.unwrap_or_else(|| normalized(from_fn(|i| light.direction[i] + viewer[i])));
            let weight = facing(light).gt(0.0).select(power(dot(normal, halfway), shininess), 0.0);
            add_scaled(sum, light.colors[2], weight * light.strength)
        });
        (0..3).map(|i| sum[i] * specular[i]).collect()
    };
    // A branch, so that a material gains or loses its highlight without a new program.
    let is_shiny = (specular[0].abs() + specular[1].abs() + specular[2].abs()).differs(0.0);
    let highlight = writer.b.if_else(is_shiny, highlights, || [zero; 3].into_iter().collect());

    let [ambient, diffuse, emission] =
        [MaterialProperty::Ambient, MaterialProperty::Diffuse, MaterialProperty::Emission].map(material);
    let primary = |i: usize| {
        let matte = emission[i] + ambient[i] * ambient_light[i] + diffuse[i] * diffuse_light[i];
        if key.separate_specular { matte } else { matte + highlight[i] }
    };
    let secondary = |i: usize| if key.separate_specular { highlight[i] } else { zero };
    [
        from_fn(|i| if i < 3 { primary(i) } else { diffuse[3] }),
        from_fn(|i| if i < 3 { secondary(i) } else { zero + 1.0 }),
    ]
}
