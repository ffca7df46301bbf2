//! What `GL_TEXTURE_BIT` saves: the units, and the parameters of the textures that are bound to them.

use std::sync::Arc;

use crate::core::Context;
use crate::core::context::TextureUnit;
use crate::core::fixed_function::MAX_UNITS;
use crate::core::fixed_function::texturing::{Coordinates, Environment};
use crate::core::sampler::SamplerState;
use crate::core::texture::{Texture, TextureRef, ViewParameters};

type Parameters = (SamplerState, ViewParameters, f32, bool);

fn parameters(texture: &Texture) -> Parameters {
    (texture.sampler, texture.parameters(), texture.priority, texture.generates_mipmaps)
}

pub struct Textures {
    active_unit: usize,
    units: Vec<TextureUnit>,
    coordinates: [Coordinates; MAX_UNITS],
    environments: Vec<Environment>,
    objects: Vec<(TextureRef, Parameters)>,
}

impl Context {
    pub(super) fn save_textures(&self) -> Box<Textures> {
        let bound = self.units.iter().flat_map(|unit| unit.textures.iter().flatten()).chain(&self.default_textures);
        Box::new(Textures {
            active_unit: self.active_unit,
            units: self.units.clone(),
            coordinates: self.fixed_function.coordinates.clone(),
            environments: self.fixed_function.environments.clone(),
            objects: bound.map(|texture| (texture.clone(), parameters(&texture.lock()))).collect(),
        })
    }

    /// A texture that has been deleted meanwhile gives way to the default one.
    pub(super) fn restore_textures(&mut self, saved: Textures) {
        for (texture, wanted) in saved.objects {
            let mut texture = texture.lock();
            if parameters(&texture) != wanted {
                (texture.sampler, _, texture.priority, texture.generates_mipmaps) = wanted;
                texture.set_parameters(wanted.1);
                self.shared.image_changed();
            }
        }
        for (index, mut unit) in saved.units.into_iter().enumerate() {
            for binding in &mut unit.textures {
                let is_named = |texture: &TextureRef| {
                    self.shared.textures.lock().get(texture.name).is_some_and(|named| Arc::ptr_eq(named, texture))
                };
                binding.take_if(|texture| !is_named(texture));
            }
            self.units[index] = TextureUnit { sampler: self.units[index].sampler.take(), ..unit };
            self.invalidate_unit(index);
        }
        self.active_unit = saved.active_unit;
        (self.fixed_function.coordinates, self.fixed_function.environments) = (saved.coordinates, saved.environments);
    }
}
