//! Tests of the built command and library, through the system's loader.

#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each is a call of EGL, GL or OpenCL as its specification describes"
)]
#![cfg_attr(
    not(all(feature = "cpu", feature = "r600", feature = "vulkan")),
    allow(unused, reason = "the drivers' tests share helpers")
)]

// Those that use the default driver.
#[cfg(feature = "cpu")]
mod command;
#[cfg(feature = "cpu")]
mod desktop;
#[cfg(feature = "cpu")]
mod egl_api;
#[cfg(feature = "cpu")]
mod es1;
#[cfg(feature = "cpu")]
mod forks;
#[cfg(feature = "cpu")]
mod glmark2;
#[cfg(feature = "cpu")]
mod glx;
#[cfg(feature = "cpu")]
mod guest;
#[cfg(feature = "cpu")]
mod install;
#[cfg(feature = "cpu")]
mod leaks;
#[cfg(feature = "cpu")]
mod opencl;
#[cfg(feature = "cpu")]
mod opengl;
#[cfg(feature = "cpu")]
mod osmesa;
#[cfg(feature = "cpu")]
mod out_of_memory;
#[cfg(feature = "cpu")]
mod process;
#[cfg(feature = "cpu")]
mod render;
#[cfg(feature = "cpu")]
mod saved_files;
#[cfg(feature = "cpu")]
mod stand_ins;

mod faults;
#[cfg(any(feature = "r600", feature = "vulkan"))]
mod gpu_images;
mod r600;
#[cfg(all(feature = "r600", feature = "cpu"))]
mod radeon_emulation;
#[cfg(feature = "r600")]
mod radeon_faults;
#[cfg(feature = "r600")]
mod radeon_opencl;
#[cfg(feature = "r600")]
mod radeon_shaders;
#[cfg(feature = "r600")]
mod radeon_state;
mod simulate;
#[cfg(feature = "vulkan")]
mod vulkan;
