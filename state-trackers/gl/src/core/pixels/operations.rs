//! The pixel transfer operations: scale and bias, index arithmetic, and the maps.

use tepui_pipe::{Aspects, Format};

use crate::core::fixed::saturate;
use crate::gl;

pub const MAX_MAP_SIZE: usize = 256;

/// What `glPixelTransfer` sets.
#[derive(Clone, Copy, PartialEq)]
pub struct Operations {
    pub scale: [f32; 4],
    pub bias: [f32; 4],
    pub maps_color: bool,
    pub depth_scale: f32,
    pub depth_bias: f32,
    pub index_shift: i32,
    pub index_offset: i32,
    pub maps_stencil: bool,
}

const IDENTITY: Operations = Operations {
    scale: [1.0; 4],
    bias: [0.0; 4],
    maps_color: false,
    depth_scale: 1.0,
    depth_bias: 0.0,
    index_shift: 0,
    index_offset: 0,
    maps_stencil: false,
};

pub struct PixelTransfer {
    pub operations: Operations,
    /// In the order of their enums. None is empty, and those that take an index are a power of two long.
    pub maps: [Vec<f32>; 10],
}

impl Default for PixelTransfer {
    fn default() -> Self {
        Self { operations: IDENTITY, maps: std::array::from_fn(|_| vec![0.0]) }
    }
}

impl PixelTransfer {
    fn map(&self, name: u32) -> &[f32] {
        &self.maps[(name - gl::PIXEL_MAP_I_TO_I) as usize]
    }

    fn look_up(&self, name: u32, index: i32) -> f32 {
        let map = self.map(name);
        map[index as usize & (map.len() - 1)]
    }

    fn shifted(&self, index: i32) -> i32 {
        let (shift, distance) = (self.operations.index_shift, self.operations.index_shift.unsigned_abs());
        let shifted = if shift < 0 { index.unbounded_shr(distance) } else { index.unbounded_shl(distance) };
        shifted.wrapping_add(self.operations.index_offset)
    }

    /// Whether [`Self::apply`] does more to such pixels than clamp their depth.
    pub fn changes(&self, format: Format) -> bool {
        let (now, aspects) = (&self.operations, format.aspects());
        let color = now.maps_color || (now.scale, now.bias) != (IDENTITY.scale, IDENTITY.bias);
        let depth = (now.depth_scale, now.depth_bias) != (1.0, 0.0);
        let stencil = now.maps_stencil || (now.index_shift, now.index_offset) != (0, 0);
        (color && aspects == Aspects::COLOR && !format.is_integer())
            || (depth && aspects.contains(Aspects::DEPTH))
            || (stencil && aspects.contains(Aspects::STENCIL))
    }

    /// To a pixel as [`Format::decode`] gives it.
    pub(super) fn apply(&self, format: Format, value: [u32; 4]) -> [u32; 4] {
        let now = &self.operations;
        if format.aspects() != Aspects::COLOR {
            let depth = saturate(f32::from_bits(value[0]) * now.depth_scale + now.depth_bias);
            let mut stencil = self.shifted(value[1] as i32);
            if now.maps_stencil {
                stencil = self.look_up(gl::PIXEL_MAP_S_TO_S, stencil).round() as i32;
            }
            return [depth.to_bits(), stencil as u32, 0, 0];
        }
        if !self.changes(format) {
            return value;
        }
        std::array::from_fn(|component| {
            let scaled = f32::from_bits(value[component]) * now.scale[component] + now.bias[component];
            let map = self.map(gl::PIXEL_MAP_R_TO_R + component as u32);
            let mapped = || map[(saturate(scaled) * (map.len() - 1) as f32).round() as usize];
            if now.maps_color { mapped() } else { scaled }.to_bits()
        })
    }

    pub(super) fn color_of_index(&self, index: i32) -> [u32; 4] {
        let index = self.shifted(index);
        std::array::from_fn(|component| self.look_up(gl::PIXEL_MAP_I_TO_R + component as u32, index).to_bits())
    }
}
