//! The numbers that GLSL's built-in uniforms stand for.

use std::ops::Range;

use tepui_arb::state::{LightProperty, MaterialProperty, MatrixName, State};
use tepui_glsl::StateUniform;

use super::Number;

/// A number, and which of its floats.
type Part = (Number, Range<usize>);

fn vector(state: State) -> Part {
    (state.into(), 0..4)
}

/// The float that `member` names, among those of a vector.
fn scalar(state: State, members: &[&str], member: &str) -> Option<Part> {
    members.iter().position(|&each| each == member).map(|index| (state.into(), index..index + 1))
}

pub fn find(uniform: &StateUniform) -> Option<Part> {
    let (name, member, element) = (uniform.name.strip_prefix("gl_")?, uniform.member, uniform.element as u8);
    if let Some((face, name)) =
        [(0, "Front"), (1, "Back")].into_iter().find_map(|(i, side)| Some((i, name.strip_prefix(side)?)))
    {
        return of_face(face, name, element, member);
    }
    if let Some((space, coord)) = name.split_once("Plane").filter(|(_, coord)| !coord.is_empty()) {
        return Some(vector(State::TexGenPlane {
            unit: element,
            is_eye: space == "Eye",
            coord: "STRQ".find(coord)? as u8,
        }));
    }
    match name {
        "NormalMatrix" => Some((Number::NormalMatrix { may_rescale: false }, 0..9)),
        "NormalScale" => Some((Number::NormalScale, 0..1)),
        "DepthRange" => scalar(State::DepthRange, &["near", "far", "diff"], member),
        "ClipPlane" => Some(vector(State::ClipPlane(element))),
        "Point" => {
            let terms = ["distanceConstantAttenuation", "distanceLinearAttenuation", "distanceQuadraticAttenuation"];
            scalar(State::PointSize, &["size", "sizeMin", "sizeMax", "fadeThresholdSize"], member)
                .or_else(|| scalar(State::PointAttenuation, &terms, member))
        }
        "LightSource" => of_light(element, member),
        "LightModel" => Some(vector(State::SceneAmbient)),
        "TextureEnvColor" => Some(vector(State::EnvColor { unit: element })),
        "Fog" if member == "color" => Some(vector(State::FogColor)),
        "Fog" => scalar(State::FogParameters, &["density", "start", "end", "scale"], member),
        "FramebufferHeight" => Some((Number::FramebufferHeight, 0..1)),
        "SamplePosition" => Some((Number::SamplePosition(element), 0..2)),
        _ => matrix(name, element),
    }
}

fn matrix(name: &str, element: u8) -> Option<Part> {
    let (name, modifiers) = name.split_once("Matrix")?;
    let name = match name {
        "ModelView" => MatrixName::Modelview,
        "Projection" => MatrixName::Projection,
        "ModelViewProjection" => MatrixName::ModelviewProjection,
        "Texture" => MatrixName::Texture(element),
        _ => return None,
    };
    let (is_inverse, is_transposed) = (modifiers.starts_with("Inverse"), modifiers.ends_with("Transpose"));
    Some((State::Matrix { name, is_inverse, is_transposed }.into(), 0..16))
}

fn of_face(face: u8, name: &str, light: u8, member: &str) -> Option<Part> {
    let property = match member {
        "sceneColor" => return Some(vector(State::SceneColor { face })),
        "shininess" => return Some((State::Material { face, property: MaterialProperty::Shininess }.into(), 0..1)),
        "ambient" => MaterialProperty::Ambient,
        "diffuse" => MaterialProperty::Diffuse,
        "specular" => MaterialProperty::Specular,
        "emission" => MaterialProperty::Emission,
        _ => return None,
    };
    Some(vector(if name == "Material" {
        State::Material { face, property }
    } else {
        State::LightProduct { light, face, property }
    }))
}

fn of_light(light: u8, member: &str) -> Option<Part> {
    let (property, floats) = match member {
        "ambient" => (LightProperty::Ambient, 0..4),
        "diffuse" => (LightProperty::Diffuse, 0..4),
        "specular" => (LightProperty::Specular, 0..4),
        "position" => (LightProperty::Position, 0..4),
        "halfVector" => (LightProperty::Half, 0..4),
        "spotDirection" => (LightProperty::SpotDirection, 0..3),
        "spotCosCutoff" => (LightProperty::SpotDirection, 3..4),
        "spotCutoff" => return Some((Number::SpotCutoff(light), 0..1)),
        _ => {
            let members = ["constantAttenuation", "linearAttenuation", "quadraticAttenuation", "spotExponent"];
            return scalar(State::Light { light, property: LightProperty::Attenuation }, &members, member);
        }
    };
    Some((State::Light { light, property }.into(), floats))
}
