//! The state of fixed-function vertex and fragment processing, grouped as `glPushAttrib` groups it.
//!
//! [`super::stages`] turns it into programs and uniforms, and has to be told of each change.

pub mod lighting;
pub mod matrix;
pub mod texturing;

pub use tepui_arb::{FogMode, MAX_MATRICES as MAX_PROGRAM_MATRICES};
pub use tepui_glsl::conventional::location;
use tepui_pipe::{Caps, Compare};

use self::lighting::{Lighting, MATERIALS};
use self::matrix::{MatrixStack, Vector};
use self::texturing::{Coordinates, Environment};
use super::limits::MAX_CLIP_DISTANCES;
use super::stages::Group;
use crate::gl;

pub const MAX_LIGHTS: usize = 8;
/// Those with coordinates, and that fixed-function processing can use.
pub const MAX_UNITS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MatrixMode {
    Modelview,
    Projection,
    Texture,
    Program(u8),
}

#[derive(Default)]
pub struct Matrices {
    pub modelview: MatrixStack,
    pub projection: MatrixStack,
    pub texture: [MatrixStack; MAX_UNITS],
    pub program: [MatrixStack; MAX_PROGRAM_MATRICES],
}

impl Matrices {
    /// `None` for a unit that has no coordinates.
    #[inline]
    pub fn stack(&mut self, mode: MatrixMode, active_unit: usize) -> Option<(&mut MatrixStack, Group)> {
        Some(match mode {
            MatrixMode::Modelview => (&mut self.modelview, Group::MODELVIEW),
            MatrixMode::Projection => (&mut self.projection, Group::PROJECTION),
            MatrixMode::Texture => (self.texture.get_mut(active_unit)?, Group::TEXTURING),
            MatrixMode::Program(index) => (&mut self.program[usize::from(index)], Group::PARAMETERS),
        })
    }
}

#[derive(Clone)]
pub struct Transform {
    pub matrix_mode: MatrixMode,
    pub normalize: bool,
    pub rescale_normal: bool,
    /// In eye coordinates.
    pub clip_planes: [Vector; MAX_CLIP_DISTANCES],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FogSource {
    Depth,
    Coordinate,
}

#[derive(Clone)]
pub struct Fog {
    pub enabled: bool,
    pub mode: FogMode,
    pub source: FogSource,
    pub density: f32,
    pub start: f32,
    pub end: f32,
    /// Not yet clamped.
    pub color: Vector,
    pub index: f32,
    pub sums_colors: bool,
}

impl Fog {
    pub fn scale(&self) -> f32 {
        if self.start == self.end { 1.0 } else { (self.end - self.start).recip() }
    }
}

pub const NO_ATTENUATION: [f32; 3] = [1.0, 0.0, 0.0];

#[derive(Clone)]
pub struct Points {
    pub size: f32,
    pub min_size: f32,
    pub max_size: f32,
    pub fade_threshold: f32,
    /// Constant, linear and quadratic.
    pub attenuation: [f32; 3],
    pub smooth: bool,
    /// A bit for each unit whose coordinates a sprite replaces.
    pub replaced_coords: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clamp {
    Never,
    Always,
    /// Unless a colour target holds floats.
    FixedOnly,
}

#[derive(Clone)]
pub struct AlphaTest {
    pub enabled: bool,
    pub compare: Compare,
    /// Not yet clamped.
    pub reference: f32,
}

/// Remembered for queries; every choice gets the best quality.
pub const HINTS: [u32; 3] = [gl::PERSPECTIVE_CORRECTION_HINT, gl::POINT_SMOOTH_HINT, gl::FOG_HINT];

pub struct FixedFunction {
    pub matrices: Matrices,
    pub transform: Transform,
    pub lighting: Lighting,
    /// Changes to materials that wait for `glEnd`, since the application's own vertex stage is drawing.
    pub deferred_materials: [Option<Vector>; MATERIALS],
    pub points: Points,
    pub coordinates: [Coordinates; MAX_UNITS],
    /// One for each of the context's texture units.
    pub environments: Vec<Environment>,
    pub fog: Fog,
    pub alpha_test: AlphaTest,
    pub fragment_clamp: Clamp,
    pub stipples_polygons: bool,
    /// From the bottom row, each with its leftmost pixel in bit 0.
    pub stipple: [u32; 32],
    /// For each target of ARB programs.
    pub programs_enabled: [bool; 2],
    /// `GL_VERTEX_PROGRAM_TWO_SIDE`.
    pub program_two_sided: bool,
    pub hints: [u32; HINTS.len()],
}

impl FixedFunction {
    pub fn new(caps: &Caps, units: usize) -> Self {
        Self {
            matrices: Matrices::default(),
            transform: Transform {
                matrix_mode: MatrixMode::Modelview,
                normalize: false,
                rescale_normal: false,
                clip_planes: Default::default(),
            },
            lighting: Lighting::default(),
            deferred_materials: [None; MATERIALS],
            points: Points {
                size: 1.0,
                min_size: 0.0,
                max_size: caps.max_point_size,
                fade_threshold: 1.0,
                attenuation: NO_ATTENUATION,
                smooth: false,
                replaced_coords: 0,
            },
            coordinates: Default::default(),
            environments: vec![Environment::default(); units],
            fog: Fog {
                enabled: false,
                mode: FogMode::Exp,
                source: FogSource::Depth,
                density: 1.0,
                start: 0.0,
                end: 1.0,
                color: [0.0; 4],
                index: 0.0,
                sums_colors: false,
            },
            alpha_test: AlphaTest { enabled: false, compare: Compare::Always, reference: 0.0 },
            fragment_clamp: Clamp::FixedOnly,
            stipples_polygons: false,
            stipple: [!0; 32],
            programs_enabled: [false; 2],
            program_two_sided: false,
            hints: [gl::DONT_CARE; HINTS.len()],
        }
    }
}

/// A smooth point is drawn a pixel wider than its size.
pub fn max_smooth_point_size(caps: &Caps) -> f32 {
    caps.max_point_size - 1.0
}
