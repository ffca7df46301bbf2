//! Lays out the default uniform block and the texture slots, and lists uniforms as the API names them.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use tepui_syntax::Result;

use super::agreement::Declarations;
use super::{Linked, check_limit};
use crate::lower::UniformBinding;
use crate::tree::Storage;
use crate::types::layout::Rules;
use crate::types::{Type, Types};
use crate::version::Feature;
use crate::{BasicType, Limits, Reflection, Uniform, UniformStorage, limits};

/// Appends the uniforms that make up a value to a program's reflection.
#[derive(Default)]
pub struct Lister {
    pub reflection: Reflection,
    name_bytes: usize,
}

/// Where a value is in a named block.
#[derive(Clone, Copy)]
pub struct InBlock {
    pub block: u32,
    pub offset: u32,
    pub rules: Rules,
}

impl Lister {
    /// A value that is in no named block takes the next words and texture slots.
    pub fn list(&mut self, types: &Types, name: &mut String, ty: Type, place: Option<InBlock>) -> Result<()> {
        let (element, array_size) = types.split_array(ty);
        let length = name.len();
        let stride = |place: InBlock| types.stride(element).bytes(place.rules);
        if let Type::Basic(ty) = element {
            let storage = place.map(|place @ InBlock { block, offset, rules }| {
                let matrix = element.shape().filter(|shape| shape.is_matrix());
                let array_stride = array_size.map_or(0, |_| stride(place));
                let matrix_stride = matrix.map_or(0, |shape| rules.alignment(shape));
                let row_major = rules.row_major && matrix.is_some();
                UniformStorage::Block { block, offset, array_stride, matrix_stride, row_major }
            });
            self.add(name, ty, array_size, storage)?;
        } else if let Some(count) = array_size {
            for index in 0..count {
                write!(name, "[{index}]").expect("a string takes any text");
                let place = place.map(|place| InBlock { offset: place.offset + index * stride(place), ..place });
                self.list(types, name, element, place)?;
                name.truncate(length);
            }
        } else {
            for field in types.fields(ty) {
                name.extend([if length > 0 { "." } else { "" }, &field.name]);
                let place = place.map(|place| InBlock {
                    offset: place.offset + field.offset.bytes(place.rules),
                    rules: place.rules.within(field),
                    ..place
                });
                self.list(types, name, field.ty, place)?;
                name.truncate(length);
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        name: &str,
        ty: BasicType,
        array_size: Option<u32>,
        in_block: Option<UniformStorage>,
    ) -> Result<()> {
        let storage = in_block.unwrap_or_else(|| self.allocate(ty, array_size.unwrap_or(1)));
        self.name_bytes += name.len();
        self.reflection.uniforms.push(Uniform { name: name.into(), ty, array_size, storage });
        limits::REFLECTED_NAMES.check_anywhere(self.name_bytes)
    }

    fn allocate(&mut self, ty: BasicType, count: u32) -> UniformStorage {
        let Reflection { texture_slots, default_block_words, .. } = &mut self.reflection;
        if let BasicType::Sampler(sampler) = ty {
            let slot = texture_slots.len() as u32;
            texture_slots.extend(std::iter::repeat_n(sampler, count as usize));
            return UniformStorage::Sampler { slot };
        }
        let word = *default_block_words;
        *default_block_words += count * ty.components();
        UniformStorage::Default { word }
    }
}

/// For each array of uniforms that can be cut short, how many elements the stages need.
fn named_lengths<'a>(stages: &[Linked<'a>]) -> FxHashMap<&'a str, u32> {
    let mut lengths = FxHashMap::default();
    for &Linked { tree, .. } in stages.iter().filter(|stage| stage.language.has(Feature::TRIMMED_UNIFORMS)) {
        for (_, uniform) in tree.stored_in(Storage::Uniform).filter(|(_, uniform)| uniform.ty.is_array()) {
            let length = lengths.entry(&*uniform.name).or_insert(1);
            *length = uniform.named_length.max(*length);
        }
    }
    lengths
}

pub fn link(stages: &mut [Linked], declarations: &Declarations, limits: &Limits, lister: &mut Lister) -> Result<()> {
    check_limits(stages, limits)?;
    let mut placed = FxHashMap::<&str, UniformBinding>::default();
    let named_lengths = named_lengths(stages);
    for Linked { tree, interface, .. } in stages {
        for (id, variable) in tree.stored_in(Storage::Uniform).filter(|(_, variable)| variable.active) {
            if let Some(&binding) = placed.get(&*variable.name) {
                interface.uniforms[id] = binding;
                continue;
            }
            let (word, slots) = (lister.reflection.default_block_words, lister.reflection.texture_slots.len());
            interface.uniforms[id] = UniformBinding { buffer: 0, word, texture_slot: slots as u32 };
            placed.insert(&variable.name, interface.uniforms[id]);
            let (tree, variable) = declarations[&*variable.name];
            if variable.special.is_some() {
                // It is listed once it is known which parts are read.
                lister.reflection.default_block_words += tree.types.scalars(variable.ty);
                continue;
            }
            match (tree.types.split_array(variable.ty), named_lengths.get(&*variable.name)) {
                ((Type::Basic(ty), Some(length)), Some(&named)) => {
                    lister.add(&variable.name, ty, Some(length.min(named)), None)?
                }
                _ => lister.list(&tree.types, &mut variable.name.to_string(), variable.ty, None)?,
            }
            let initial = variable.initialiser.and_then(|value| tree.constant(value)).unwrap_or_default();
            lister.reflection.initial_words.extend((word..).zip(initial.iter().copied()));
        }
    }
    Ok(())
}

/// Nothing is padded, which packs uniforms at least as well as the specification asks.
fn check_limits(stages: &[Linked], limits: &Limits) -> Result<()> {
    let mut all_samplers = 0;
    for stage @ Linked { tree, name, .. } in stages {
        let vectors = stage.limit(
            limits.max_vertex_uniform_vectors,
            limits.max_geometry_uniform_vectors,
            limits.max_fragment_uniform_vectors,
        );
        let units = stage.limit(
            limits.max_vertex_texture_image_units,
            limits.max_geometry_texture_image_units,
            limits.max_texture_image_units,
        );
        let (mut words, mut samplers) = (0, 0);
        for (_, variable) in tree.stored_in(Storage::Uniform).filter(|(_, variable)| variable.active) {
            let size = tree.types.size(variable.ty);
            words += u64::from(size.words());
            samplers += u64::from(size.samplers);
        }
        check_limit(words, 4 * vectors, format_args!("components of uniforms in its {name} shader"))?;
        check_limit(samplers, units, format_args!("samplers in its {name} shader"))?;
        all_samplers += samplers;
    }
    check_limit(all_samplers, limits.max_combined_texture_image_units, "samplers")
}
