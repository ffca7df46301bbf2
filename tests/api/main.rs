//! Tests of the built command and library, through the system's loader.

#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each is a call of EGL, GL or OpenCL as its specification describes"
)]

mod command;
mod desktop;
mod egl_api;
mod es1;
#[cfg(any(feature = "r600", feature = "vulkan"))]
mod faults;
mod glmark2;
mod glx;
mod gpu_images;
mod install;
mod opencl;
mod opengl;
mod osmesa;
mod process;
mod r600;
#[cfg(feature = "r600")]
mod radeon_emulation;
#[cfg(feature = "r600")]
mod radeon_faults;
#[cfg(feature = "r600")]
mod radeon_opencl;
#[cfg(feature = "r600")]
mod radeon_shaders;
#[cfg(feature = "r600")]
mod radeon_state;
mod render;
mod simulate;
mod stand_ins;
#[cfg(feature = "vulkan")]
mod vulkan;
