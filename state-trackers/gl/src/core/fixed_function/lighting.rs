//! Lights and materials.

pub use tepui_arb::state::MaterialProperty;

use super::matrix::Vector;
use super::{Clamp, MAX_LIGHTS, NO_ATTENUATION, location};
use crate::core::Context;
use crate::core::stages::Group;
use crate::core::vertex_array::set_bits;
use crate::error::Result;
use crate::gl;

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

/// How many [`MaterialProperty`]s a face has.
const PROPERTIES: usize = 5;
pub const MATERIALS: usize = 2 * PROPERTIES;

/// A property's place in [`Lighting::materials`], and its bit in a set of them.
pub const fn material_index(face: usize, property: MaterialProperty) -> usize {
    PROPERTIES * face + property as usize
}

/// The set of properties that a face and a name select; empty if either means nothing.
pub fn material_set(face: u32, name: u32) -> u16 {
    let bit = |property| 1 << material_index(0, property);
    let front = match name {
        gl::AMBIENT => bit(MaterialProperty::Ambient),
        gl::DIFFUSE => bit(MaterialProperty::Diffuse),
        gl::AMBIENT_AND_DIFFUSE => bit(MaterialProperty::Ambient) | bit(MaterialProperty::Diffuse),
        gl::SPECULAR => bit(MaterialProperty::Specular),
        gl::EMISSION => bit(MaterialProperty::Emission),
        gl::SHININESS => bit(MaterialProperty::Shininess),
        _ => 0,
    };
    match face {
        gl::FRONT => front,
        gl::BACK => front << PROPERTIES,
        gl::FRONT_AND_BACK => front | front << PROPERTIES,
        _ => 0,
    }
}

#[derive(Clone)]
pub struct Lighting {
    pub enabled: bool,
    pub lights: [Light; MAX_LIGHTS],
    /// Those that follow the colour are out of date until [`Context::settle_materials`].
    pub materials: [Vector; MATERIALS],
    /// For each face. No framebuffer holds indices.
    pub color_indices: [[f32; 3]; 2],
    pub tracks_color: bool,
    /// The face and the name of the properties that then follow the colour.
    pub color_material: [u32; 2],
    pub ambient: Vector,
    pub two_sided: bool,
    pub local_viewer: bool,
    pub separate_specular: bool,
    pub is_flat: bool,
    pub clamp: Clamp,
}

impl Lighting {
    /// The set of properties that follow the colour.
    pub fn tracked(&self) -> u16 {
        if self.tracks_color { material_set(self.color_material[0], self.color_material[1]) } else { 0 }
    }
}

impl Context {
    pub fn material(&self, index: usize) -> Vector {
        let lighting = &self.fixed_function.lighting;
        let is_tracked = lighting.tracked() >> index & 1 != 0;
        if is_tracked { self.current_values[location::COLOR].floats() } else { lighting.materials[index] }
    }

    #[inline]
    pub fn set_material(&mut self, index: usize, value: Vector) -> Result {
        if self.is_in_primitive() {
            if !self.generates_vertices() {
                self.fixed_function.deferred_materials[index] = Some(value);
                return Ok(());
            }
            self.vary_material(index, self.material(index), value)?;
        }
        self.fixed_function.lighting.materials[index] = value;
        self.renumber(Group::MATERIALS);
        Ok(())
    }

    /// After `glEnd`. The application's own stages see materials as uniforms, so the primitive is drawn first.
    #[inline]
    pub fn end_materials(&mut self) {
        if self.executable.is_none() && self.fixed_function.programs_enabled == [false; 2] {
            return;
        }
        let state = &mut *self.fixed_function;
        let deferred = std::mem::take(&mut state.deferred_materials);
        if state.lighting.tracks_color || deferred.iter().any(Option::is_some) {
            self.flush_vertices();
            let materials = self.fixed_function.lighting.materials.iter_mut();
            materials.zip(deferred).for_each(|(place, value)| *place = value.unwrap_or(*place));
            self.renumber(Group::MATERIALS);
        }
    }

    /// Stores the current colour in the properties that follow it.
    pub fn settle_materials(&mut self) {
        for index in set_bits(self.fixed_function.lighting.tracked().into()) {
            self.fixed_function.lighting.materials[index] = self.material(index);
        }
    }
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
                attenuation: NO_ATTENUATION,
            }
        };
        let material = [DIM, [0.8, 0.8, 0.8, 1.0], BLACK, BLACK, BLACK];
        Self {
            enabled: false,
            lights: std::array::from_fn(light),
            materials: std::array::from_fn(|index| material[index % PROPERTIES]),
            color_indices: [[0.0, 1.0, 1.0]; 2],
            tracks_color: false,
            color_material: [gl::FRONT_AND_BACK, gl::AMBIENT_AND_DIFFUSE],
            ambient: DIM,
            two_sided: false,
            local_viewer: false,
            separate_specular: false,
            is_flat: false,
            clamp: Clamp::Always,
        }
    }
}
