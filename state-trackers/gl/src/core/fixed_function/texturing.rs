//! A texture unit's coordinates and environment.

use super::matrix::{MatrixStack, Vector};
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
}

impl Function {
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
    NormalMap,
    ReflectionMap,
}

pub struct Unit {
    pub enables_2d: bool,
    pub enables_cube: bool,
    pub matrix: MatrixStack,
    pub generates_coords: bool,
    pub tex_gen: TexGen,
    pub replaces_coords: bool,
    pub lod_bias: f32,
    pub mode: EnvMode,
    pub color: Vector,
    /// For colour, then for alpha.
    pub combiners: [Combiner; 2],
}

impl Default for Unit {
    fn default() -> Self {
        let combiner = |operand| Combiner {
            function: Function::Modulate,
            arguments: [(Source::Texture, operand), (Source::Previous, operand), (Source::Constant, Operand::Alpha)],
            scale: 1,
        };
        Self {
            enables_2d: false,
            enables_cube: false,
            matrix: MatrixStack::default(),
            generates_coords: false,
            tex_gen: TexGen::ReflectionMap,
            replaces_coords: false,
            lod_bias: 0.0,
            mode: EnvMode::Modulate,
            color: [0.0; 4],
            combiners: [Operand::Color, Operand::Alpha].map(combiner),
        }
    }
}

impl Unit {
    /// The combiners that do what the mode does to a texture of this base format.
    pub fn effective_combiners(&self, base: u32) -> [Combiner; 2] {
        let [texture, previous, constant] =
            [Source::Texture, Source::Previous, Source::Constant].map(|source| (source, Operand::Color));
        let plain = |function, arguments: &[_]| Combiner::new(function, arguments, 1);
        let (keep, modulate) = (plain(Function::Replace, &[previous]), plain(Function::Modulate, &[texture, previous]));
        let [color, alpha] = match self.mode {
            EnvMode::Combine => return self.combiners.map(|c| Combiner::new(c.function, &c.arguments, c.scale)),
            EnvMode::Replace => [plain(Function::Replace, &[texture]); 2],
            EnvMode::Modulate => [modulate; 2],
            EnvMode::Decal => {
                [plain(Function::Interpolate, &[texture, previous, (Source::Texture, Operand::Alpha)]), keep]
            }
            EnvMode::Blend => [plain(Function::Interpolate, &[constant, previous, texture]), modulate],
            EnvMode::Add => [plain(Function::Add, &[texture, previous]), modulate],
        };
        let has_alpha = matches!(base, gl::ALPHA | gl::LUMINANCE_ALPHA | gl::RGBA);
        [if base == gl::ALPHA { keep } else { color }, if has_alpha { alpha } else { keep }]
    }
}
