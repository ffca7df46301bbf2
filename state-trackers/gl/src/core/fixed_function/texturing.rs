//! A texture unit's coordinates and environment.

use tepui_glsl::SamplerDim;

use super::matrix::{Matrix, Vector};
use crate::gl;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EnvMode {
    Replace,
    Modulate,
    Decal,
    Blend,
    Add,
    Combine,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Function {
    Replace,
    Modulate,
    Add,
    AddSigned,
    Interpolate,
    Subtract,
    Dot3Rgb,
    Dot3Rgba,
    /// Those of `EXT_texture_env_dot3`.
    Dot3RgbUnscaled,
    Dot3RgbaUnscaled,
}

impl Function {
    pub fn is_dot(self) -> bool {
        matches!(self, Self::Dot3Rgb | Self::Dot3Rgba | Self::Dot3RgbUnscaled | Self::Dot3RgbaUnscaled)
    }

    pub fn arity(self) -> usize {
        match self {
            Self::Replace => 1,
            Self::Interpolate => 3,
            _ => 2,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    Texture,
    TextureOf(u8),
    Constant,
    Primary,
    Previous,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operand {
    Color,
    OneMinusColor,
    Alpha,
    OneMinusAlpha,
}

/// How a unit computes its colour, or its alpha.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Combiner {
    pub function: Function,
    pub arguments: [(Source, Operand); 3],
    /// 1, 2 or 4.
    pub scale: u8,
}

impl Combiner {
    /// Arguments that the function does not read are all alike, so that equal combiners compare equal.
    fn new(function: Function, given: &[(Source, Operand)], scale: u8) -> Self {
        let mut arguments = [(Source::Previous, Operand::Color); 3];
        arguments[..function.arity()].copy_from_slice(&given[..function.arity()]);
        Self { function, arguments, scale }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TexGen {
    ObjectLinear,
    EyeLinear,
    SphereMap,
    NormalMap,
    ReflectionMap,
}

/// The targets that a unit can enable, from the one that takes precedence.
pub const TARGETS: [(u32, SamplerDim); 5] = [
    (gl::TEXTURE_CUBE_MAP, SamplerDim::Cube),
    (gl::TEXTURE_3D, SamplerDim::D3),
    (gl::TEXTURE_RECTANGLE, SamplerDim::Rectangle),
    (gl::TEXTURE_2D, SamplerDim::D2),
    (gl::TEXTURE_1D, SamplerDim::D1),
];

/// Each array has s, t, r and q.
#[derive(Clone)]
pub struct Coordinates {
    pub generated: [bool; 4],
    pub modes: [TexGen; 4],
    pub object_planes: [Vector; 4],
    /// In eye coordinates.
    pub eye_planes: [Vector; 4],
}

impl Default for Coordinates {
    fn default() -> Self {
        let planes = [Matrix::IDENTITY.0[0], Matrix::IDENTITY.0[1], [0.0; 4], [0.0; 4]];
        Self { generated: [false; 4], modes: [TexGen::EyeLinear; 4], object_planes: planes, eye_planes: planes }
    }
}

#[derive(Clone)]
pub struct Environment {
    /// As [`TARGETS`] has them.
    pub enabled: [bool; TARGETS.len()],
    pub mode: EnvMode,
    /// Not yet clamped.
    pub color: Vector,
    /// For colour, then for alpha.
    pub combiners: [Combiner; 2],
}

impl Default for Environment {
    fn default() -> Self {
        let combiner = |operand| Combiner {
            function: Function::Modulate,
            arguments: [(Source::Texture, operand), (Source::Previous, operand), (Source::Constant, Operand::Alpha)],
            scale: 1,
        };
        Self {
            enabled: [false; TARGETS.len()],
            mode: EnvMode::Modulate,
            color: [0.0; 4],
            combiners: [Operand::Color, Operand::Alpha].map(combiner),
        }
    }
}

/// What a texture function has to know of a base format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channels {
    Alpha,
    Color,
    ColorAndAlpha,
    Intensity,
}

impl Channels {
    pub fn of(base: u32) -> Self {
        match base {
            gl::ALPHA => Self::Alpha,
            gl::LUMINANCE_ALPHA | gl::RGBA => Self::ColorAndAlpha,
            gl::INTENSITY => Self::Intensity,
            _ => Self::Color,
        }
    }
}

impl Environment {
    pub fn enables(&self, dim: SamplerDim) -> bool {
        TARGETS.iter().zip(self.enabled).any(|(target, is_on)| is_on && target.1 == dim)
    }

    pub fn target(&self) -> Option<SamplerDim> {
        self.enabled.iter().position(|&is_on| is_on).map(|index| TARGETS[index].1)
    }

    fn given_combiners(&self) -> [Combiner; 2] {
        let [color, alpha] = self.combiners.map(|given| Combiner::new(given.function, &given.arguments, given.scale));
        match color.function {
            Function::Dot3Rgba => [color, Combiner { scale: alpha.scale, ..color }],
            Function::Dot3RgbUnscaled => [Combiner { scale: 1, ..color }, alpha],
            Function::Dot3RgbaUnscaled => [Combiner { scale: 1, ..color }; 2],
            _ => [color, alpha],
        }
    }

    /// The combiners that do what the mode does to a texture with these channels.
    pub fn effective_combiners(&self, channels: Channels) -> [Combiner; 2] {
        let [texture, previous, constant] =
            [Source::Texture, Source::Previous, Source::Constant].map(|source| (source, Operand::Color));
        let plain = |function, arguments: &[_]| Combiner::new(function, arguments, 1);
        let (keep, modulate) = (plain(Function::Replace, &[previous]), plain(Function::Modulate, &[texture, previous]));
        let color = match self.mode {
            EnvMode::Combine => return self.given_combiners(),
            EnvMode::Replace => plain(Function::Replace, &[texture]),
            EnvMode::Modulate => modulate,
            EnvMode::Decal => plain(Function::Interpolate, &[texture, previous, (Source::Texture, Operand::Alpha)]),
            EnvMode::Blend => plain(Function::Interpolate, &[constant, previous, texture]),
            EnvMode::Add => plain(Function::Add, &[texture, previous]),
        };
        // An absent alpha samples as 1, so formats with and without one can share a program.
        let alpha = match (self.mode, channels) {
            (EnvMode::Decal, _) | (EnvMode::Replace, Channels::Color) => keep,
            (EnvMode::Replace, _) | (_, Channels::Intensity) => color,
            _ => modulate,
        };
        [if channels == Channels::Alpha { keep } else { color }, alpha]
    }
}
