//! Finds the program, textures and uniforms for a draw without a program of the application's.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tepui_pipe::{Changed, Raster, SampledTexture, Topology, Viewport, float_mode};

use super::key::{Key, Shape, Textures};
use super::shaders::{self, Generated};
use super::{MAX_UNITS, location};
use crate::core::Context;
use crate::core::fixed::saturate;
use crate::core::texture::Target;
use crate::error::Result;

const MAX_PROGRAMS: usize = 256;

#[derive(Default)]
pub struct Programs {
    /// Each with the number of the switch that last chose it.
    cache: FxHashMap<Key, (Arc<Generated>, u64)>,
    switches: u64,
    current: Option<(Key, Arc<Generated>)>,
    /// What the last draw drew, and with which textures.
    shape: Option<Shape>,
    textures: Textures,
}

impl Programs {
    fn choose(&mut self, key: Key, generate: impl FnOnce(&Key) -> Result<Generated>) -> Result<&Arc<Generated>> {
        if let Some(current) = self.current.take().filter(|(current, _)| *current == key) {
            return Ok(&self.current.insert(current).1);
        }
        self.switches += 1;
        let generated = if let Some((generated, used)) = self.cache.get_mut(&key) {
            *used = self.switches;
            generated.clone()
        } else {
            let generated = Arc::new(generate(&key)?);
            if self.cache.len() == MAX_PROGRAMS {
                let oldest = self.cache.values().map(|&(_, used)| used).min();
                self.cache.retain(|_, (_, used)| Some(*used) != oldest);
            }
            self.cache.insert(key.clone(), (generated.clone(), self.switches));
            generated
        };
        Ok(&self.current.insert((key, generated)).1)
    }
}

impl Context {
    /// Derives the textures, program and uniforms. Gives a bit for each attribute location that the
    /// program reads, or `None` if there are no vertices to draw.
    pub(in crate::core) fn derive_fixed_function(&mut self, shape: Shape) -> Result<Option<u32>> {
        if shape != Shape::Rectangle && self.attribute_format(location::POSITION).is_none() {
            return Ok(None);
        }
        if self.fixed_function.programs.shape.replace(shape) != Some(shape) {
            self.invalidate(Changed::TEXTURES);
        }
        if self.derived.stale.contains(Changed::TEXTURES) {
            self.derive_enabled_textures(shape)?;
        }
        let inputs = Changed::PROGRAM | Changed::TEXTURES | Changed::ATTRIBUTES | Changed::RASTER;
        if self.derived.stale.intersects(inputs) {
            self.derive_generated_program(shape)?;
        }
        let (_, generated) = self.fixed_function.programs.current.as_ref().expect("a program has been chosen");
        if self.derived.stale.contains(Changed::UNIFORMS) {
            let _mode = float_mode::Guard::new();
            let mut words = std::mem::take(&mut self.derived.state.uniforms);
            words.clear();
            generated.numbers.iter().for_each(|number| number.append_to(&mut words, self));
            self.derived.state.uniforms = words;
            self.derived.changed |= Changed::UNIFORMS;
        }
        self.derived.stale -= Changed::TEXTURES | Changed::UNIFORM_BUFFERS;
        Ok(Some(generated.attribute_mask))
    }

    /// Each unit has the slot of its own number. One whose texture is incomplete is as if disabled.
    fn derive_enabled_textures(&mut self, shape: Shape) -> Result {
        let mut sampled: [Option<SampledTexture>; MAX_UNITS] = Default::default();
        let mut found = Textures::default();
        for index in 0..self.fixed_function.units.len() {
            let unit = &self.fixed_function.units[index];
            let kind = match (unit.enables_cube && shape != Shape::Rectangle, unit.enables_2d) {
                (true, _) => Target::Cube,
                (false, true) => Target::D2,
                (false, false) => continue,
            };
            let Some(texture) = self.sampled_texture(index, kind, false)? else { continue };
            (sampled[index], found[index]) = (Some(texture.texture), Some((kind, texture.base)));
        }
        let count = found.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        self.store_textures(sampled.into_iter().take(count));
        self.fixed_function.programs.textures = found;
        Ok(())
    }

    fn derive_generated_program(&mut self, shape: Shape) -> Result {
        let key = Key::new(self, shape, &self.fixed_function.programs.textures);
        let generated = self.fixed_function.programs.choose(key, |key| shaders::generate(&*self.gpu.device, key))?;
        let derived = &mut self.derived;
        if !derived.state.program.as_ref().is_some_and(|program| Arc::ptr_eq(program, &generated.program)) {
            derived.state.program = Some(generated.program.clone());
            derived.changed |= Changed::PROGRAM;
            derived.stale |= Changed::UNIFORMS | Changed::ATTRIBUTES;
        }
        Ok(())
    }

    /// Draws the enabled units' crop rectangles at a place in the window.
    pub fn draw_rectangle(&mut self, [x, y, z]: [f32; 3], [width, height]: [f32; 2]) -> Result {
        self.prepare_framebuffer()?;
        let _mode = float_mode::Guard::new();
        let size = [self.derived.state.framebuffer.width, self.derived.state.framebuffer.height].map(|n| n as f32);
        let sides = [x, y, x + width, y + height];
        self.fixed_function.rectangle = std::array::from_fn(|side| 2.0 * sides[side] / size[side % 2] - 1.0);
        self.invalidate(Changed::UNIFORMS);
        self.derive_without_program(Shape::Rectangle)?;

        let (state, [near, far]) = (&mut self.derived.state, self.fixed.depth_range);
        let depth = near + saturate(z) * (far - near);
        state.viewport = Viewport {
            x: 0.0,
            y: 0.0,
            width: size[0],
            height: size[1],
            near: depth,
            far: depth,
            ..Viewport::default()
        };
        state.raster = Raster {
            front_is_clockwise: false,
            cull_front: false,
            cull_back: false,
            offsets: [false; 3],
            clip_planes: 0,
            ..state.raster
        };
        self.derived.changed |= Changed::VIEWPORT | Changed::RASTER;
        self.invalidate(Changed::VIEWPORT | Changed::RASTER);
        self.draw_arrays(Topology::TriangleStrip, 0, 4, 1)
    }
}
