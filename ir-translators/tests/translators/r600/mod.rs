//! Runs translated code on the shader core, for each generation of Radeon.

mod arithmetic;
mod card;
mod desktop;
mod dispatch;
mod fetch;
mod geometry;
pub mod graphics;
mod kernels;
mod piglit;
mod programs;
mod random;
mod reference;
mod relaxed;
mod stream_out;
mod textures;

use tepui_translators::r600::Chip;

/// Every generation, with and without `FMA` and the errata of the stack and of relative writes.
pub const CHIPS: [Chip; 6] = [Chip::Rv630, Chip::Rv770, Chip::Cedar, Chip::Barts, Chip::Cypress, Chip::Cayman];
