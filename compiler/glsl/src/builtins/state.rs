//! Built-in uniforms, which the API fills from its own state.

use tepui_syntax::{Result, Span};

use self::Count::{Many, One, Planes, Samples};
use crate::conventional::UNITS;
use crate::types::{Field, Precision, Type, Types};
use crate::version::{self, Availability};
use crate::{Limits, Scalar};

/// No shader can name these.
pub const FRAMEBUFFER_HEIGHT: &str = "gl_FramebufferHeight";
pub const SAMPLE_POSITION: &str = "gl_SamplePosition";

#[derive(Clone, Copy)]
pub enum Element {
    Basic(Type),
    /// With its name, and those of its members with how many floats each is.
    Struct(&'static str, &'static [(&'static str, u8)]),
}

#[derive(Clone, Copy)]
enum Count {
    One,
    /// One for each light or texture unit.
    Many,
    Planes,
    Samples,
}

const FLOAT: Element = Element::Basic(Type::FLOAT);
const VEC4: Element = Element::Basic(Type::VEC4);
const MAT4: Element = Element::Basic(Type::matrix(4, 4));
const DEPTH_RANGE: Element = Element::Struct("gl_DepthRangeParameters", &[("near", 1), ("far", 1), ("diff", 1)]);
#[rustfmt::skip]
const POINT: Element = Element::Struct("gl_PointParameters", &[
    ("size", 1), ("sizeMin", 1), ("sizeMax", 1), ("fadeThresholdSize", 1),
    ("distanceConstantAttenuation", 1), ("distanceLinearAttenuation", 1), ("distanceQuadraticAttenuation", 1),
]);
const MATERIAL: Element = Element::Struct(
    "gl_MaterialParameters",
    &[("emission", 4), ("ambient", 4), ("diffuse", 4), ("specular", 4), ("shininess", 1)],
);
#[rustfmt::skip]
const LIGHT: Element = Element::Struct("gl_LightSourceParameters", &[
    ("ambient", 4), ("diffuse", 4), ("specular", 4), ("position", 4), ("halfVector", 4),
    ("spotDirection", 3), ("spotExponent", 1), ("spotCutoff", 1), ("spotCosCutoff", 1),
    ("constantAttenuation", 1), ("linearAttenuation", 1), ("quadraticAttenuation", 1),
]);
const MODEL: Element = Element::Struct("gl_LightModelParameters", &[("ambient", 4)]);
const MODEL_PRODUCTS: Element = Element::Struct("gl_LightModelProducts", &[("sceneColor", 4)]);
const PRODUCTS: Element = Element::Struct("gl_LightProducts", &[("ambient", 4), ("diffuse", 4), ("specular", 4)]);
const FOG: Element =
    Element::Struct("gl_FogParameters", &[("color", 4), ("density", 1), ("start", 1), ("end", 1), ("scale", 1)]);

static UNIFORMS: &[(&str, Element, Count)] = &[
    ("gl_ModelViewMatrix", MAT4, One),
    ("gl_ModelViewMatrixInverse", MAT4, One),
    ("gl_ModelViewMatrixTranspose", MAT4, One),
    ("gl_ModelViewMatrixInverseTranspose", MAT4, One),
    ("gl_ProjectionMatrix", MAT4, One),
    ("gl_ProjectionMatrixInverse", MAT4, One),
    ("gl_ProjectionMatrixTranspose", MAT4, One),
    ("gl_ProjectionMatrixInverseTranspose", MAT4, One),
    ("gl_ModelViewProjectionMatrix", MAT4, One),
    ("gl_ModelViewProjectionMatrixInverse", MAT4, One),
    ("gl_ModelViewProjectionMatrixTranspose", MAT4, One),
    ("gl_ModelViewProjectionMatrixInverseTranspose", MAT4, One),
    ("gl_TextureMatrix", MAT4, Many),
    ("gl_TextureMatrixInverse", MAT4, Many),
    ("gl_TextureMatrixTranspose", MAT4, Many),
    ("gl_TextureMatrixInverseTranspose", MAT4, Many),
    ("gl_NormalMatrix", Element::Basic(Type::matrix(3, 3)), One),
    ("gl_NormalScale", FLOAT, One),
    ("gl_DepthRange", DEPTH_RANGE, One),
    ("gl_ClipPlane", VEC4, Planes),
    ("gl_Point", POINT, One),
    ("gl_FrontMaterial", MATERIAL, One),
    ("gl_BackMaterial", MATERIAL, One),
    ("gl_LightSource", LIGHT, Many),
    ("gl_LightModel", MODEL, One),
    ("gl_FrontLightModelProduct", MODEL_PRODUCTS, One),
    ("gl_BackLightModelProduct", MODEL_PRODUCTS, One),
    ("gl_FrontLightProduct", PRODUCTS, Many),
    ("gl_BackLightProduct", PRODUCTS, Many),
    ("gl_TextureEnvColor", VEC4, Many),
    ("gl_EyePlaneS", VEC4, Many),
    ("gl_EyePlaneT", VEC4, Many),
    ("gl_EyePlaneR", VEC4, Many),
    ("gl_EyePlaneQ", VEC4, Many),
    ("gl_ObjectPlaneS", VEC4, Many),
    ("gl_ObjectPlaneT", VEC4, Many),
    ("gl_ObjectPlaneR", VEC4, Many),
    ("gl_ObjectPlaneQ", VEC4, Many),
    ("gl_Fog", FOG, One),
    (FRAMEBUFFER_HEIGHT, FLOAT, One),
    (SAMPLE_POSITION, Element::Basic(Type::VEC2), Samples),
];

pub struct State {
    pub name: &'static str,
    pub element: Element,
    count: Count,
}

pub fn find(name: &str) -> Option<State> {
    UNIFORMS.iter().find(|(known, ..)| *known == name).map(|&(name, element, count)| State { name, element, count })
}

/// A uniform that is made of the structure with this name.
pub fn find_by_type(name: &str) -> Option<State> {
    let is_made_of = |element: &Element| matches!(element, Element::Struct(known, _) if *known == name);
    find(UNIFORMS.iter().find(|(_, element, _)| is_made_of(element))?.0)
}

impl State {
    pub fn is_hidden(&self) -> bool {
        matches!(self.name, FRAMEBUFFER_HEIGHT | SAMPLE_POSITION)
    }

    pub fn availability(&self) -> Availability {
        match self.name {
            "gl_DepthRange" => Availability::of(version::ALWAYS),
            _ if self.is_hidden() => Availability::of(version::NEVER),
            _ => version::COMPATIBILITY,
        }
    }

    pub fn element_type(&self, types: &mut Types) -> Result<Type> {
        let (name, members) = match self.element {
            Element::Basic(ty) => return Ok(ty),
            Element::Struct(name, members) => (name, members),
        };
        if let Some((id, _)) = types.structs.iter().find(|(_, known)| &*known.name == name) {
            return Ok(Type::Struct(id));
        }
        let field = |&(name, rows)| Field::new(name, Type::vector(Scalar::Float, rows), Some(Precision::High));
        types.add_struct(name, members.iter().map(field).collect(), Span::default()).map(Type::Struct)
    }

    pub fn ty(&self, types: &mut Types, limits: &Limits) -> Result<Type> {
        let element = self.element_type(types)?;
        let length = match self.count {
            One => return Ok(element),
            Many => UNITS,
            Planes => limits.max_clip_distances,
            Samples => limits.max_samples.max(1),
        };
        types.array_of(element, length, Span::default())
    }
}
