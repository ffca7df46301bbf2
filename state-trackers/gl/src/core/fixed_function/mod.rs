//! The vertex and fragment processing that a context does without a program.
//!
//! Before a draw, the state here is reduced to a [`key::Key`], which holds what changes code, and a
//! program is generated for it. That program names the [`numbers::Number`]s that it reads, and they
//! fill its default uniform block. A command invalidates `Changed::PROGRAM` if it may change the key,
//! and `Changed::UNIFORMS` if it changes only numbers.

mod derive;
mod key;
pub mod lighting;
pub mod matrix;
mod numbers;
mod shaders;
pub mod texturing;

pub use key::Shape;
pub use tepui_glsl::conventional::location;
use tepui_pipe::{Caps, Compare};

use self::derive::Programs;
use self::lighting::Lighting;
use self::matrix::{Matrix, MatrixStack, Vector};
use self::texturing::Unit;
use crate::gl;

pub const MAX_LIGHTS: usize = 8;
pub const MAX_UNITS: usize = 8;
pub const MAX_CLIP_PLANES: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MatrixMode {
    Modelview,
    Projection,
    Texture,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FogMode {
    Linear,
    Exp,
    Exp2,
}

pub struct Fog {
    pub enabled: bool,
    pub mode: FogMode,
    pub density: f32,
    pub start: f32,
    pub end: f32,
    pub color: Vector,
}

pub struct Points {
    pub size: f32,
    pub min_size: f32,
    pub max_size: f32,
    pub fade_threshold: f32,
    /// Constant, linear and quadratic.
    pub attenuation: [f32; 3],
    pub smooth: bool,
}

pub struct AlphaTest {
    pub enabled: bool,
    pub compare: Compare,
    pub reference: f32,
}

/// Remembered for queries; every choice gets the best quality.
pub const HINTS: [u32; 4] =
    [gl::PERSPECTIVE_CORRECTION_HINT, gl::POINT_SMOOTH_HINT, gl::LINE_SMOOTH_HINT, gl::FOG_HINT];

pub struct FixedFunction {
    pub matrix_mode: MatrixMode,
    pub modelview: MatrixStack,
    pub projection: MatrixStack,
    pub normalize: bool,
    pub rescale_normal: bool,
    /// In eye coordinates.
    pub clip_planes: [Vector; MAX_CLIP_PLANES],
    pub lighting: Lighting,
    pub is_flat: bool,
    pub points: Points,
    pub units: [Unit; MAX_UNITS],

    pub fog: Fog,
    pub alpha_test: AlphaTest,
    pub hints: [u32; HINTS.len()],
    /// The left, bottom, right and top of the [`Shape::Rectangle`] being drawn, in clip coordinates.
    rectangle: Vector,
    programs: Programs,
}

impl FixedFunction {
    pub fn new(caps: &Caps) -> Self {
        Self {
            matrix_mode: MatrixMode::Modelview,
            modelview: MatrixStack::default(),
            projection: MatrixStack::default(),
            normalize: false,
            rescale_normal: false,
            clip_planes: Default::default(),
            lighting: Lighting::default(),
            is_flat: false,
            points: Points {
                size: 1.0,
                min_size: 0.0,
                max_size: caps.max_point_size,
                fade_threshold: 1.0,
                attenuation: [1.0, 0.0, 0.0],
                smooth: false,
            },
            units: Default::default(),

            fog: Fog { enabled: false, mode: FogMode::Exp, density: 1.0, start: 0.0, end: 1.0, color: [0.0; 4] },
            alpha_test: AlphaTest { enabled: false, compare: Compare::Always, reference: 0.0 },
            hints: [gl::DONT_CARE; HINTS.len()],
            rectangle: [0.0; 4],
            programs: Programs::default(),
        }
    }

    /// The stack that the matrix mode selects.
    pub fn current_stack(&mut self, active_unit: usize) -> &mut MatrixStack {
        match self.matrix_mode {
            MatrixMode::Modelview => &mut self.modelview,
            MatrixMode::Projection => &mut self.projection,
            MatrixMode::Texture => &mut self.units[active_unit].matrix,
        }
    }

    fn object_to_clip(&self) -> Matrix {
        self.projection.top * self.modelview.top
    }
}

/// A smooth point is drawn a pixel wider than its size.
pub fn max_smooth_point_size(caps: &Caps) -> f32 {
    caps.max_point_size - 1.0
}
