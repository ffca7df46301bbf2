//! Lights and materials.

use super::MAX_LIGHTS;
use super::matrix::Vector;

const BLACK: Vector = [0.0, 0.0, 0.0, 1.0];
const DIM: Vector = [0.2, 0.2, 0.2, 1.0];

/// The cutoff of a light that is not a spotlight.
pub const NO_CUTOFF: f32 = 180.0;

/// Its position and direction are in eye coordinates.
#[derive(Clone, Copy)]
pub struct Light {
    pub enabled: bool,
    pub ambient: Vector,
    pub diffuse: Vector,
    pub specular: Vector,
    pub position: Vector,
    pub spot_direction: [f32; 3],
    pub spot_exponent: f32,
    pub spot_cutoff: f32,
    /// Constant, linear and quadratic.
    pub attenuation: [f32; 3],
}

#[derive(Clone, Copy)]
pub struct Material {
    pub ambient: Vector,
    pub diffuse: Vector,
    pub specular: Vector,
    pub emission: Vector,
    pub shininess: f32,
}

impl Material {
    /// As it is while it follows the current colour.
    pub fn tracking(self, color: Vector) -> Self {
        Self { ambient: color, diffuse: color, ..self }
    }
}

pub struct Lighting {
    pub enabled: bool,
    pub lights: [Light; MAX_LIGHTS],
    /// Front, then back.
    pub materials: [Material; 2],
    /// Ambient and diffuse come from the vertex's colour. `materials` takes the current one when this ends.
    pub tracks_color: bool,
    pub ambient: Vector,
    pub two_sided: bool,
}

impl Default for Lighting {
    fn default() -> Self {
        let light = |index| {
            let color = if index == 0 { [1.0; 4] } else { BLACK };
            Light {
                enabled: false,
                ambient: BLACK,
                diffuse: color,
                specular: color,
                position: [0.0, 0.0, 1.0, 0.0],
                spot_direction: [0.0, 0.0, -1.0],
                spot_exponent: 0.0,
                spot_cutoff: NO_CUTOFF,
                attenuation: [1.0, 0.0, 0.0],
            }
        };
        let diffuse = [0.8, 0.8, 0.8, 1.0];
        Self {
            enabled: false,
            lights: std::array::from_fn(light),
            materials: [Material { ambient: DIM, diffuse, specular: BLACK, emission: BLACK, shininess: 0.0 }; 2],
            tracks_color: false,
            ambient: DIM,
            two_sided: false,
        }
    }
}
