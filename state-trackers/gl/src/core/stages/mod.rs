//! Chooses the program for a draw, and fills its uniforms.
//!
//! The vertex stage and the fragment stage each come from GLSL, from an ARB program or from fixed-function
//! state. They meet at [`tepui_glsl::conventional`]'s slots. The state is reduced to a [`key::Key`], which
//! holds only what changes code, and the program for a key is put together as IR. It names the
//! [`numbers::Number`]s that it reads, which follow GLSL's own words in the default uniform block.
//!
//! A command calls [`Context::regenerate`] if it may have changed the key, and [`Context::renumber`] for the
//! numbers that it changed.

mod assemble;
mod cache;
mod generate;
mod given;
mod key;
mod numbers;
mod rectangle;
mod targets;
mod textures;
mod variant;
mod writer;

use std::sync::Arc;

pub use given::{Code, Linked};
pub use key::Shape;
pub use numbers::Group;
use tepui_pipe::Changed;

use self::assemble::Assembled;
use self::cache::Cache;
use self::key::{Coverage, Inputs, Key, VertexStage};
use self::rectangle::{Fill, Rectangle};
use self::textures::Textures;
use super::Context;
use super::assembly::VERTEX;
use super::fixed_function::location;
use crate::error::Result;

// Parts of what can be stale, besides those of the draw state. `Changed::PROGRAM` means another source for a stage.

/// Stays stale while the key depends on what is drawn.
const SHAPE: Changed = Changed::from_bits_retain(1 << 31);
const KEY: Changed = Changed::from_bits_retain(1 << 30);
/// Some groups of numbers.
pub const NUMBERS: Changed = Changed::from_bits_retain(1 << 29);

/// What any key depends on.
const KEY_INPUTS: Changed = KEY.union(Changed::PROGRAM).union(Changed::RASTER);

/// The last draw's program, and what it was chosen by.
pub struct Choice {
    /// `None` for the GLSL program as it was linked.
    current: Option<(Key, Arc<Assembled>)>,
    attribute_mask: u32,
    /// What the choice depends on.
    watched: Changed,
    shape: Shape,
    inputs: Inputs,
    textures: Textures,
    stale_numbers: Group,
    rectangle: Rectangle,
    cache: Cache,
}

impl Default for Choice {
    fn default() -> Self {
        Self {
            current: None,
            attribute_mask: 0,
            watched: KEY_INPUTS,
            shape: Shape::Triangles,
            inputs: Inputs::default(),
            textures: Textures::default(),
            stale_numbers: Group::empty(),
            rectangle: Rectangle::default(),
            cache: Cache::default(),
        }
    }
}

impl Choice {
    #[inline]
    pub fn always_stale(&self) -> Changed {
        self.watched & SHAPE
    }
}

impl Context {
    #[inline]
    pub fn regenerate(&mut self) {
        self.invalidate(KEY);
    }

    #[inline]
    pub fn renumber(&mut self, groups: Group) {
        self.derived.choice.stale_numbers |= groups;
        self.invalidate(NUMBERS);
    }

    /// Whether the application's own program may see the current colour through a material.
    #[inline]
    pub fn reads_color_as_uniform(&self) -> bool {
        self.fixed_function.lighting.tracks_color
            && (self.executable.is_some() || self.fixed_function.programs_enabled != [false; 2])
    }

    /// Whether the vertex stage is the fixed-function one.
    #[inline]
    pub fn generates_vertices(&self) -> bool {
        self.has_fixed_function()
            && !self.fixed_function.programs_enabled[VERTEX]
            && self.executable.as_ref().is_none_or(|glsl| !glsl.stages.has_stages()[VERTEX])
    }

    /// The program that [`Self::choose_program`] chose.
    #[inline]
    fn chosen(&self) -> &Assembled {
        let linked = || self.executable.as_ref()?.stages.plain.as_ref();
        self.derived
            .choice
            .current
            .as_ref()
            .map(|(_, program)| &**program)
            .or_else(linked)
            .expect("a program was chosen")
    }

    /// Gives a bit for each attribute location that the program reads, or `None` if there is nothing to draw.
    #[inline(always)]
    pub(super) fn choose_program(&mut self, shape: Shape) -> Result<Option<u32>> {
        let is_drawn = !self.derived.stale.intersects(self.derived.choice.watched) || self.choose_again(shape)?;
        Ok(is_drawn.then_some(self.derived.choice.attribute_mask))
    }

    fn choose_again(&mut self, shape: Shape) -> Result<bool> {
        if self.is_desktop() || self.is_es1() {
            return self.choose_by_state(shape);
        }
        if self.executable.is_some() {
            self.install_program();
        }
        Ok(self.executable.is_some())
    }

    fn choose_by_state(&mut self, shape: Shape) -> Result<bool> {
        if self.executable.is_none() && !self.has_fixed_function() {
            return Ok(false);
        }
        let before = std::mem::replace(&mut self.derived.choice.shape, shape);
        if before != shape {
            self.invalidate(if [before, shape].contains(&Shape::Rectangle(Fill::Crop)) {
                Changed::PROGRAM
            } else {
                KEY
            });
        }
        let stale = self.derived.stale;
        let [has_vertex, has_fragment] = self.executable.as_ref().map_or([false; 2], |glsl| glsl.stages.has_stages());
        let generates_vertices = self.generates_vertices();
        if generates_vertices && stale.intersects(Changed::ATTRIBUTES | KEY_INPUTS) {
            if !matches!(shape, Shape::Rectangle(_)) && self.attribute_format(location::POSITION).is_none() {
                return Ok(false);
            }
            if self.derived.choice.inputs.has_changed(self) {
                self.regenerate();
            }
        }
        if !has_fragment && stale.intersects(Changed::TEXTURES | Changed::PROGRAM) {
            self.derive_unit_textures()?;
        }
        if stale.contains(Changed::ATTRIBUTES) && self.reads_color_as_uniform() {
            self.renumber(Group::MATERIALS);
        }
        if !self.derived.stale.intersects(KEY_INPUTS) {
            return Ok(true);
        }
        if stale.contains(Changed::RASTER) {
            self.renumber(Group::FRAMEBUFFER);
        }

        let key = Key::new(self, shape)?;
        let mut watched = KEY_INPUTS;
        watched.set(
            SHAPE,
            !has_vertex || !has_fragment || matches!(shape, Shape::Rectangle(_)) || self.variant_depends_on_shape(),
        );
        watched.set(Changed::ATTRIBUTES, generates_vertices || self.reads_color_as_uniform());
        watched.set(Changed::TEXTURES, !has_fragment);
        let inputs = if let VertexStage::Generated(vertex) = &key.vertex { vertex.inputs } else { Inputs::default() };
        let sizes_points = generates_vertices || key.variant.coverage == Some(Coverage::Point);
        if std::mem::replace(&mut self.fixed.generates_point_size, sizes_points) != sizes_points {
            self.invalidate(Changed::RASTER);
        }
        if key.is_plain() {
            self.derived.choice.current = None;
        } else if self.derived.choice.current.as_ref().is_none_or(|(current, _)| *current != key) {
            let program = self.program_for(&key)?;
            self.derived.choice.current = Some((key, program));
        }
        (self.derived.choice.watched, self.derived.choice.inputs) = (watched, inputs);
        self.install_program();
        Ok(true)
    }

    #[inline]
    fn install_program(&mut self) {
        let Assembled { ref program, attribute_mask, .. } = *self.chosen();
        if !self.derived.state.program.as_ref().is_some_and(|current| Arc::ptr_eq(current, program)) {
            self.derived.state.program = Some(program.clone());
            self.derived.choice.attribute_mask = attribute_mask;
            self.derived.changed |= Changed::PROGRAM;
            self.invalidate(Changed::UNIFORMS | Changed::ATTRIBUTES);
        }
    }
}
