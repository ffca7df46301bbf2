//! The hardware's shader stages, and where each finds its state.

use tepui_r600::Generation;
use tepui_r600::registers::*;

use crate::card::registers::SAMPLERS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageKind {
    /// A vertex shader that feeds a geometry shader.
    Export,
    Geometry,
    /// The last before the rasteriser: a vertex shader, or the copy shader of a geometry shader.
    Vertex,
    Pixel,
    Compute,
}

/// The registers of a stage's program.
pub struct ProgramRegisters {
    pub start: Register,
    pub resources: Register,
    pub scratch_dwords: Register,
    /// Its share of the GPRs, unless they are given out as needed.
    pub gpr_share: Field,
}

impl StageKind {
    pub const ALL: [Self; 5] = [Self::Export, Self::Geometry, Self::Vertex, Self::Pixel, Self::Compute];

    pub fn name(self) -> &'static str {
        ["export shader", "geometry shader", "vertex shader", "pixel shader", "compute shader"][self as usize]
    }

    /// Its place among the stages' samplers, loop constants and booleans.
    pub fn bank(self) -> u32 {
        match self {
            Self::Pixel => 0,
            Self::Export | Self::Vertex => 1,
            Self::Geometry => 2,
            Self::Compute => 5,
        }
    }

    pub fn first_sampler(self) -> u32 {
        self.bank() * SAMPLERS
    }

    pub fn first_resource(self, generation: Generation) -> u32 {
        match self {
            Self::Pixel => 0,
            Self::Export | Self::Vertex if generation < Generation::Evergreen => 160,
            Self::Export | Self::Vertex => 176,
            Self::Geometry => 336,
            Self::Compute => 816,
        }
    }

    /// The addresses and the sizes.
    pub fn constant_buffers(self) -> (Register, Register) {
        match self {
            Self::Pixel => (SQ_ALU_CONST_CACHE_PS, SQ_ALU_CONST_BUFFER_SIZE_PS),
            Self::Export | Self::Vertex => (SQ_ALU_CONST_CACHE_VS, SQ_ALU_CONST_BUFFER_SIZE_VS),
            Self::Geometry => (SQ_ALU_CONST_CACHE_GS, SQ_ALU_CONST_BUFFER_SIZE_GS),
            Self::Compute => (SQ_ALU_CONST_CACHE_LS, SQ_ALU_CONST_BUFFER_SIZE_LS),
        }
    }

    pub fn program(self) -> ProgramRegisters {
        use {SQ_GPR_RESOURCE_MGMT_1::*, SQ_GPR_RESOURCE_MGMT_2::*, SQ_GPR_RESOURCE_MGMT_3::*};
        let (start, resources, scratch_dwords, gpr_share) = match self {
            Self::Export => (SQ_PGM_START_ES, SQ_PGM_RESOURCES_ES, SQ_ESTMP_RING_ITEMSIZE, NUM_ES_GPRS),
            Self::Geometry => (SQ_PGM_START_GS, SQ_PGM_RESOURCES_GS, SQ_GSTMP_RING_ITEMSIZE, NUM_GS_GPRS),
            Self::Vertex => (SQ_PGM_START_VS, SQ_PGM_RESOURCES_VS, SQ_VSTMP_RING_ITEMSIZE, NUM_VS_GPRS),
            Self::Pixel => (SQ_PGM_START_PS, SQ_PGM_RESOURCES_PS, SQ_PSTMP_RING_ITEMSIZE, NUM_PS_GPRS),
            Self::Compute => (SQ_PGM_START_LS, SQ_PGM_RESOURCES_LS, SQ_LSTMP_RING_ITEMSIZE, NUM_LS_GPRS),
        };
        ProgramRegisters { start, resources, scratch_dwords, gpr_share }
    }
}
