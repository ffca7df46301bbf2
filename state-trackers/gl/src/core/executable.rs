//! A linked program, with the values of its uniforms.
//!
//! Contexts on several threads may share one. The values are relaxed atomics, which cost what plain
//! memory does, so neither setting a uniform nor drawing takes a lock.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use tepui_glsl::{self as glsl, BasicType, CaptureMode, Reflection, UniformStorage};
use tepui_ir::{Input, Primitive};
use tepui_pipe::{self as pipe, Changed};

use super::Context;
use super::limits::MAX_TEXTURE_UNITS;
use super::stages::Linked;

/// What a uniform location stands for: one element of a uniform in the default block.
#[derive(Clone, Copy)]
pub struct Location {
    pub ty: BasicType,
    pub is_array: bool,
    /// The elements from this one to the end of the array.
    pub remaining: u32,
    /// The first word, or for a sampler the texture slot.
    pub start: u32,
}

pub struct Executable {
    pub stages: Linked,
    pub reflection: Reflection,
    pub capture_mode: CaptureMode,
    /// What the geometry shader takes and makes.
    pub geometry: Option<[Primitive; 2]>,
    pub reads_primitive_id: bool,
    pub locations: Vec<Location>,
    /// The location of each uniform's first element.
    first_locations: Vec<Option<u32>>,
    pub words: Box<[AtomicU32]>,
    /// The texture unit of each slot.
    pub units: Box<[AtomicU32]>,
    /// The binding point of each uniform block.
    pub block_bindings: Box<[AtomicU32]>,
    has_sampler_conflict: AtomicBool,
}

/// Splits `lights[2]` into `lights` and 2.
fn split_subscript(name: &str) -> Option<(&str, u32)> {
    let (array, digits) = name.strip_suffix(']')?.rsplit_once('[')?;
    let is_canonical =
        digits.bytes().all(|digit| digit.is_ascii_digit()) && (digits == "0" || !digits.starts_with('0'));
    Some((array, digits.parse().ok().filter(|_| is_canonical)?))
}

/// Finds `name` among variables given as name and array size: the variable's index, and the element's.
pub fn find_element<'a>(variables: impl Iterator<Item = (&'a str, Option<u32>)>, name: &str) -> Option<(usize, u32)> {
    let subscripted = split_subscript(name);
    variables.enumerate().find_map(|(index, (candidate, size))| match subscripted {
        _ if candidate == name => Some((index, 0)),
        Some((array, element)) if candidate == array && element < size? => Some((index, element)),
        _ => None,
    })
}

impl Executable {
    pub fn new(context: &Context, program: glsl::Program, capture_mode: CaptureMode) -> pipe::Result<Self> {
        let geometry = program.geometry.as_ref().map(|stage| [stage.input, stage.output]);
        let reads_primitive_id = program.fragment.iter().any(|shader| shader.inputs.contains(&Input::PrimitiveId));
        let (stages, reflection) = Linked::new(context, program)?;
        let zeros = |count: usize| (0..count).map(|_| AtomicU32::new(0)).collect();
        let mut locations = Vec::new();
        let first_locations = reflection.uniforms.iter().map(|uniform| {
            let start = match uniform.storage {
                _ if uniform.name.starts_with("gl_") => return None,
                UniformStorage::Default { word: start } | UniformStorage::Sampler { slot: start } => start,
                UniformStorage::Block { .. } => return None,
            };
            let (first, count) = (locations.len() as u32, uniform.array_size.unwrap_or(1));
            locations.extend((0..count).map(|element| Location {
                ty: uniform.ty,
                is_array: uniform.array_size.is_some(),
                remaining: count - element,
                start: start + element * uniform.ty.components(),
            }));
            Some(first)
        });
        let first_locations = first_locations.collect();
        let executable = Self {
            stages,
            capture_mode,
            geometry,
            reads_primitive_id,
            locations,
            first_locations,
            words: zeros(reflection.default_block_words as usize),
            units: zeros(reflection.texture_slots.len()),
            block_bindings: zeros(reflection.blocks.len()),
            has_sampler_conflict: AtomicBool::new(false),
            reflection,
        };
        for &(word, value) in &executable.reflection.initial_words {
            executable.words[word as usize].store(value, Relaxed);
        }
        executable.check_samplers();
        Ok(executable)
    }

    /// The index of the uniform with this name, and of the element that the name picks.
    pub fn find_uniform(&self, name: &str) -> Option<(usize, u32)> {
        find_element(self.reflection.uniforms.iter().map(|uniform| (&*uniform.name, uniform.array_size)), name)
    }

    pub fn uniform_location(&self, name: &str) -> Option<u32> {
        let (uniform, element) = self.find_uniform(name)?;
        Some(self.first_locations[uniform]? + element)
    }

    /// The bits of one element's components.
    pub fn read(&self, location: Location) -> impl ExactSizeIterator<Item = u32> {
        let values = if matches!(location.ty, BasicType::Sampler(_)) { &self.units } else { &self.words };
        values[location.start as usize..][..location.ty.components() as usize].iter().map(|value| value.load(Relaxed))
    }

    /// Why the program cannot be drawn with as it stands.
    #[inline]
    pub fn draw_obstacle(&self) -> Option<&'static str> {
        self.has_sampler_conflict.load(Relaxed).then_some("samplers of different types use the same texture unit")
    }

    fn check_samplers(&self) {
        let mut types = [None; MAX_TEXTURE_UNITS];
        let mut slots = self.reflection.texture_slots.iter().zip(&self.units);
        let conflict =
            slots.any(|(ty, unit)| types[unit.load(Relaxed) as usize].replace(*ty).is_some_and(|t| t != *ty));
        self.has_sampler_conflict.store(conflict, Relaxed);
    }
}

impl Context {
    /// Sets words of the current program's default block.
    #[inline(always)]
    pub fn write_uniform(&mut self, start: u32, values: impl ExactSizeIterator<Item = u32>) {
        let Some(executable) = &self.executable else { return };
        let range = start as usize..start as usize + values.len();
        let words = &executable.words[range.clone()];
        if self.derived.stale.contains(Changed::UNIFORMS) {
            words.iter().zip(values).for_each(|(word, value)| word.store(value, Relaxed));
            return;
        }
        let mut difference = 0;
        for ((word, copy), value) in words.iter().zip(&mut self.derived.state.uniforms[range]).zip(values) {
            word.store(value, Relaxed);
            difference |= std::mem::replace(copy, value) ^ value;
        }
        if difference != 0 {
            self.derived.changed |= Changed::UNIFORMS;
        }
    }

    /// Points texture slots of the current program at units that exist.
    pub fn write_sampler_units(&mut self, start: u32, units: impl Iterator<Item = u32>) {
        let Some(executable) = &self.executable else { return };
        let mut differs = false;
        for (slot, unit) in executable.units[start as usize..].iter().zip(units) {
            differs |= slot.load(Relaxed) != unit;
            slot.store(unit, Relaxed);
        }
        if differs {
            executable.check_samplers();
            self.invalidate(Changed::TEXTURES);
        }
    }
}
