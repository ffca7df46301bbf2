//! The textures of a fragment stage that is not GLSL's. Their slots follow those of the sampler uniforms.

use tepui_glsl::SamplerDim;
use tepui_pipe::Changed;
use tepui_pipe::format::Numeric;

use super::Shape;
use super::rectangle::Fill;
use crate::core::Context;
use crate::core::assembly::FRAGMENT;
use crate::core::fixed_function::MAX_UNITS;
use crate::core::fixed_function::texturing::Channels;
use crate::core::vertex_array::set_bits;
use crate::error::Result;

/// What a key has to know of a texture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Found {
    pub dim: SamplerDim,
    pub channels: Channels,
    pub compares: bool,
    /// Whether it can hold a value outside 0 to 1.
    pub is_wide: bool,
}

/// For each unit. One whose texture is incomplete is as if disabled.
pub type Textures = [Option<Found>; MAX_UNITS];

impl Context {
    /// The first slot after those of the stages in use.
    pub(super) fn image_slot(&self) -> Result<usize> {
        let units = self.active_assembly(FRAGMENT)?.map_or(MAX_UNITS, |code| code.program.textures.len());
        let (slots, has_fragment) =
            self.executable.as_ref().map_or((0, false), |glsl| (glsl.units.len(), glsl.stages.has_stages()[FRAGMENT]));
        let slot = if has_fragment { slots } else { slots + units };
        ensure!(
            slot < self.units.len().max(MAX_UNITS + 1),
            INVALID_OPERATION,
            "the stages in use take too many textures between them"
        );
        Ok(slot)
    }

    pub(super) fn derive_unit_textures(&mut self) -> Result {
        let is_new = self.derived.stale.contains(Changed::PROGRAM);
        let stale_units = if is_new { !0 } else { self.derived.stale_units };
        let first = self.executable.as_ref().map_or(0, |glsl| glsl.units.len());
        if is_new {
            self.image_slot()?;
            self.derived.slots.clear();
        }
        self.derive_textures()?;
        self.derived.stale_units = stale_units;
        if let Some(code) = self.active_assembly(FRAGMENT)?.cloned() {
            let textures = code.program.textures.iter().enumerate();
            for (slot, texture) in textures.filter(|(_, texture)| stale_units >> texture.unit & 1 != 0) {
                let sampled = self.sampled_texture(texture.unit, texture.dim.into(), texture.is_shadow)?;
                self.store_texture(first + slot, sampled.map(|sampled| sampled.texture));
            }
        } else {
            for unit in set_bits(stale_units as u32 & ((1 << MAX_UNITS) - 1)) {
                self.derive_enabled_texture(first + unit, unit)?;
            }
        }
        self.derived.stale_units = 0;
        self.derived.stale -= Changed::TEXTURES;
        Ok(())
    }

    fn derive_enabled_texture(&mut self, slot: usize, unit: usize) -> Result {
        let environment = &self.fixed_function.environments[unit];
        let dim = match self.derived.choice.shape {
            Shape::Rectangle(Fill::Crop) => Some(SamplerDim::D2).filter(|&dim| environment.enables(dim)),
            _ => environment.target(),
        };
        let sampled = dim.map(|dim| self.sampled_texture(unit, dim.into(), true)).transpose()?.flatten();
        let found = dim.zip(sampled.as_ref()).map(|(dim, sampled)| Found {
            dim,
            channels: Channels::of(sampled.base),
            compares: sampled.compares,
            is_wide: !matches!(sampled.texture.texture.desc().format.info().numeric, Numeric::Unorm | Numeric::Srgb),
        });
        self.store_texture(slot, sampled.map(|sampled| sampled.texture));
        if std::mem::replace(&mut self.derived.choice.textures[unit], found) != found {
            self.regenerate();
        }
        Ok(())
    }
}
