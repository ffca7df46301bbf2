//! The stages that have resources of their own. An export shader uses the vertex stage's.

use tepui_r600::Generation;
use tepui_r600::registers::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Pixel,
    Vertex,
    Geometry,
    Compute,
}

impl Stage {
    #[inline]
    pub fn first_resource(self, generation: Generation) -> u32 {
        [0, if generation >= Generation::Evergreen { 176 } else { 160 }, 336, 816][self as usize]
    }

    #[inline]
    pub fn first_sampler(self) -> u32 {
        [0, 18, 36, 90][self as usize]
    }

    /// The arrays of the constant buffers' sizes and addresses.
    #[inline]
    pub fn constant_registers(self) -> [Register; 2] {
        match self {
            Self::Pixel => [SQ_ALU_CONST_BUFFER_SIZE_PS, SQ_ALU_CONST_CACHE_PS],
            Self::Vertex => [SQ_ALU_CONST_BUFFER_SIZE_VS, SQ_ALU_CONST_CACHE_VS],
            Self::Geometry => [SQ_ALU_CONST_BUFFER_SIZE_GS, SQ_ALU_CONST_CACHE_GS],
            Self::Compute => [SQ_ALU_CONST_BUFFER_SIZE_LS, SQ_ALU_CONST_CACHE_LS],
        }
    }
}

/// The resource of the fetch shader's first vertex buffer.
pub fn first_vertex_buffer(generation: Generation) -> u32 {
    if generation >= Generation::Evergreen { 992 } else { 320 }
}
