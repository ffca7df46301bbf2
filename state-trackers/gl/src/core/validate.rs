//! Keeps `pipe`'s draw state up to date.
//!
//! A command that changes state only marks part of the draw state *stale*. The next draw derives
//! that part again, and marks it *changed* for the driver if it came out different.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use tepui_glsl::SamplerType;
use tepui_pipe::{self as pipe, Attribute, BufferRange, BufferRef, Changed, DrawState, SampledTexture, Topology};

use super::Context;
use super::framebuffer::{DEPTH, STENCIL};
use super::render_mode::Diversion;
use super::shared::Epoch;
use super::stages::{Choice, NUMBERS, Shape};
use super::vertex_array::{POSITION_ARRAY, set_bits};
use super::vertices::Vertices;
use crate::error::Result;

/// Where indexed draws find their indices.
#[derive(Default)]
pub enum IndexSource {
    #[default]
    Stale,
    Client,
    Buffer(BufferRef, usize),
}

pub struct Derived {
    pub state: DrawState,
    pub stale: Changed,
    pub changed: Changed,
    epoch: Epoch,
    /// The attribute locations that are up to date; only those that a program reads ever are.
    fresh_attributes: u32,
    /// Of those, the ones in client memory, which each draw uploads.
    client_attributes: u32,
    /// Of those, the ones that the program reads.
    pub uploads: u32,
    pub indices: IndexSource,
    /// What takes the place of the arrays, while immediate mode or a display list draws.
    pub vertices: Option<Vertices>,
    /// The unit and type that each texture slot was derived for.
    pub(super) slots: Vec<Option<(u32, SamplerType)>>,
    pub(super) stale_units: u64,
    /// Whether a buffer texture has been used, so that news of buffers concerns textures too.
    pub samples_buffers: bool,
    pub choice: Box<Choice>,
}

impl Default for Derived {
    fn default() -> Self {
        Self {
            state: DrawState::default(),
            stale: Changed::all(),
            changed: Changed::all(),
            epoch: Epoch::default(),
            fresh_attributes: 0,
            client_attributes: 0,
            uploads: 0,
            indices: IndexSource::Stale,
            vertices: None,
            slots: Vec::new(),
            stale_units: 0,
            samples_buffers: false,
            choice: Box::default(),
        }
    }
}

/// Stores `value`, and gives `part` if that made a difference.
#[inline(always)]
fn store<T>(place: &mut T, value: T, same: impl FnOnce(&T, &T) -> bool, part: Changed) -> Changed {
    if same(place, &value) {
        return Changed::empty();
    }
    *place = value;
    part
}

fn both<T>(same: impl Fn(&T, &T) -> bool) -> impl Fn(&Option<T>, &Option<T>) -> bool {
    move |a, b| a.as_ref().zip(b.as_ref()).map_or(a.is_none() && b.is_none(), |(a, b)| same(a, b))
}

fn same_range(a: &BufferRange, b: &BufferRange) -> bool {
    Arc::ptr_eq(&a.buffer, &b.buffer) && (a.offset, a.size) == (b.offset, b.size)
}

fn same_texture(a: &SampledTexture, b: &SampledTexture) -> bool {
    let parameters = |t: &SampledTexture| (t.first_level, t.last_level, t.swizzle, t.decode_srgb, t.sampler);
    Arc::ptr_eq(&a.texture, &b.texture) && parameters(a) == parameters(b)
}

fn same_attribute(a: &Attribute, b: &Attribute) -> bool {
    let key = |attribute: &Attribute| match *attribute {
        Attribute::Constant(bits) => Err(bits),
        Attribute::Array { ref buffer, offset, stride, divisor, format } => {
            Ok((Arc::as_ptr(buffer).addr(), offset, stride, divisor, format))
        }
    };
    key(a) == key(b)
}

impl Context {
    #[inline]
    pub fn invalidate(&mut self, parts: Changed) {
        self.derived.stale |= parts;
    }

    #[inline]
    pub fn invalidate_attribute(&mut self, location: usize) {
        self.derived.fresh_attributes &= !(1 << if location == POSITION_ARRAY { 0 } else { location });
        self.invalidate(Changed::ATTRIBUTES);
    }

    pub fn invalidate_vertex_array(&mut self) {
        self.derived.fresh_attributes = 0;
        self.invalidate_indices();
        self.invalidate(Changed::ATTRIBUTES);
    }

    pub fn invalidate_indices(&mut self) {
        self.derived.indices = IndexSource::Stale;
    }

    #[inline]
    pub fn invalidate_unit(&mut self, unit: usize) {
        self.derived.stale_units |= 1 << unit;
        self.invalidate(Changed::TEXTURES);
    }

    // The next three keep the draw state from holding on to the memory of deleted objects.

    pub fn release_buffers(&mut self) {
        self.derived.state.attributes = Default::default();
        self.derived.state.uniform_buffers.clear();
        self.derived.changed |= Changed::ATTRIBUTES | Changed::UNIFORM_BUFFERS;
        self.invalidate_vertex_array();
        self.invalidate(Changed::UNIFORM_BUFFERS);
    }

    pub fn release_textures(&mut self) {
        self.derived.state.textures.clear();
        self.derived.slots.clear();
        self.derived.stale_units = !0;
        self.derived.changed |= Changed::TEXTURES;
        self.invalidate(Changed::TEXTURES);
    }

    pub fn release_framebuffer(&mut self) {
        self.derived.state.framebuffer = pipe::Framebuffer::default();
        self.derived.changed |= Changed::FRAMEBUFFER;
        self.invalidate(Changed::FRAMEBUFFER);
    }

    pub fn forget_draw_state(&mut self) {
        self.derived = Derived::default();
        self.lists.stop_running();
        self.diversion.take_if(|diversion| *diversion == Diversion::RasterPosition);
        self.update_recording(|_| {});
    }

    #[inline]
    fn notice_shared_changes(&mut self) {
        let now = self.shared.epoch();
        let before = std::mem::replace(&mut self.derived.epoch, now);
        if now.buffers != before.buffers {
            self.invalidate_vertex_array();
            self.invalidate(Changed::UNIFORM_BUFFERS);
        }
        if now.images != before.images || (now.buffers != before.buffers && self.derived.samples_buffers) {
            self.derived.stale_units = !0;
            self.invalidate(Changed::TEXTURES | Changed::FRAMEBUFFER);
        }
    }

    /// Derives one part if it is stale. It stays stale if that fails, so the error repeats.
    #[inline(always)]
    fn refresh(&mut self, part: Changed, derive: impl FnOnce(&mut Self) -> Result) -> Result {
        if self.derived.stale.intersects(part) {
            derive(self)?;
            self.derived.stale -= part;
        }
        Ok(())
    }

    /// Brings the whole draw state up to date. False if there is nothing to draw with.
    #[inline(always)]
    pub fn prepare_draw(&mut self, topology: Topology) -> Result<bool> {
        if self.derived.stale.is_empty() && self.derived.epoch == self.shared.epoch() {
            return Ok(true);
        }
        self.derive_draw_state(topology)
    }

    /// Brings the draw state's framebuffer up to date.
    #[inline]
    pub fn prepare_framebuffer(&mut self) -> Result {
        self.notice_shared_changes();
        self.refresh(Changed::FRAMEBUFFER, Self::derive_framebuffer)
    }

    #[inline(never)]
    fn derive_draw_state(&mut self, topology: Topology) -> Result<bool> {
        self.prepare_framebuffer()?;
        self.derive_for_shape(topology.into())
    }

    /// The framebuffer is up to date.
    #[inline(always)]
    pub(super) fn derive_for_shape(&mut self, shape: Shape) -> Result<bool> {
        let Some(read) = self.choose_program(shape)? else { return Ok(false) };
        self.refresh(Changed::UNIFORMS | NUMBERS, Self::derive_uniforms)?;
        self.refresh(Changed::ATTRIBUTES, |context| context.derive_attributes(read))?;
        self.refresh(Changed::UNIFORM_BUFFERS, Self::derive_uniform_buffers)?;
        self.refresh(Changed::TEXTURES, Self::derive_textures)?;
        self.derive_operations()?;
        self.invalidate(self.derived.choice.always_stale());
        Ok(true)
    }

    /// Derives what does not depend on the program.
    #[inline(always)]
    fn derive_operations(&mut self) -> Result {
        // Gathering a texture's images may have moved one that is attached.
        self.prepare_framebuffer()?;

        let (fixed, Derived { state, stale, changed, .. }) = (&self.fixed, &mut self.derived);
        if stale.contains(Changed::VIEWPORT) {
            *changed |= store(&mut state.viewport, fixed.pipe_viewport(), PartialEq::eq, Changed::VIEWPORT);
        }
        if stale.contains(Changed::SCISSOR) {
            *changed |= store(&mut state.scissor, fixed.pipe_scissor(), PartialEq::eq, Changed::SCISSOR);
        }
        if stale.contains(Changed::RASTER) {
            let raster = fixed.pipe_raster(&self.caps, state.framebuffer.samples, &self.fixed_function.points);
            *changed |= store(&mut state.raster, raster, PartialEq::eq, Changed::RASTER);
        }
        if stale.contains(Changed::DEPTH_STENCIL) {
            let tests = fixed.pipe_depth_stencil();
            *changed |= store(&mut state.depth_stencil, tests, PartialEq::eq, Changed::DEPTH_STENCIL);
        }
        if stale.contains(Changed::BLEND) {
            let targets = state.framebuffer.colors.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
            let is_dual = targets > 1 && fixed.blends_two_sources() && fixed.enabled.blend.contains(&true);
            ensure!(!is_dual, INVALID_OPERATION, "blending from two sources allows only one draw buffer");
            if fixed.update_blend(&mut state.blend, targets) {
                *changed |= Changed::BLEND;
            }
        }
        // Only news from the share group can have made these stale again.
        *stale &= Changed::ATTRIBUTES | Changed::UNIFORM_BUFFERS | Changed::TEXTURES;
        Ok(())
    }

    #[inline(never)]
    fn derive_framebuffer(&mut self) -> Result {
        let targets = self.draw_targets()?;
        let framebuffer = pipe::Framebuffer {
            width: targets.size[0],
            height: targets.size[1],
            samples: targets.samples,
            layers: targets.layers,
            ignores_srgb: !self.fixed.enabled.framebuffer_srgb,
            colors: targets.colors(&self.framebuffers[self.draw_framebuffer].draw_buffers),
            depth: targets.images[DEPTH].clone(),
            stencil: targets.images[STENCIL].clone(),
        };
        let Derived { state, stale, changed, .. } = &mut self.derived;
        *changed |= store(&mut state.framebuffer, framebuffer, PartialEq::eq, Changed::FRAMEBUFFER);
        *stale |= Changed::RASTER | Changed::BLEND;
        Ok(())
    }

    #[inline]
    fn derive_attributes(&mut self, read: u32) -> Result {
        self.check_vertex_array()?;
        let (derived, arrays) = (&mut self.derived, &self.vertex_arrays[self.vertex_array]);
        for location in set_bits(read & !derived.fresh_attributes) {
            let array = arrays.feeding(location);
            let is_enabled = array.enabled && derived.vertices.is_none();
            let attribute = match &array.buffer {
                _ if let Some(attribute) = derived.vertices.as_ref().and_then(|each| each.attribute(location)) => {
                    attribute
                }
                Some(buffer) if is_enabled => Attribute::Array {
                    buffer: buffer.lock().unmapped()?.clone(),
                    offset: i64::try_from(array.pointer.address()).unwrap_or(i64::MAX),
                    stride: array.effective_stride(),
                    divisor: array.divisor,
                    format: array.format,
                },
                _ => Attribute::Constant(self.current_values[location].bits()),
            };
            let place = &mut derived.state.attributes[location];
            derived.changed |= store(place, attribute, same_attribute, Changed::ATTRIBUTES);
            derived.fresh_attributes |= 1 << location;
            derived.client_attributes &= !(1 << location);
            derived.client_attributes |= u32::from(is_enabled && array.is_client) << location;
        }
        derived.uploads = derived.client_attributes & read;
        Ok(())
    }

    #[inline]
    fn derive_uniform_buffers(&mut self) -> Result {
        let (Some(executable), Derived { state, changed, .. }) = (&self.executable, &mut self.derived) else {
            return Ok(());
        };
        if state.uniform_buffers.len() != executable.block_bindings.len() {
            state.uniform_buffers.resize(executable.block_bindings.len(), None);
            *changed |= Changed::UNIFORM_BUFFERS;
        }
        for (place, binding) in state.uniform_buffers.iter_mut().zip(&executable.block_bindings) {
            let range = self.buffers.uniform_blocks[binding.load(Relaxed) as usize].range()?;
            *changed |= store(place, range, both(same_range), Changed::UNIFORM_BUFFERS);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn derive_textures(&mut self) -> Result {
        let (Some(executable), derived) = (&self.executable, &mut self.derived) else { return Ok(()) };
        if let Some(obstacle) = executable.draw_obstacle() {
            bail!(INVALID_OPERATION, "{obstacle}");
        }
        let types = &executable.reflection.texture_slots;
        if derived.slots.len() != types.len() {
            derived.slots.resize(types.len(), None);
            derived.state.textures.resize(types.len(), None);
            derived.changed |= Changed::TEXTURES;
        }
        for slot in 0..types.len() {
            let Some(executable) = &self.executable else { break };
            let (ty, index) = (executable.reflection.texture_slots[slot], executable.units[slot].load(Relaxed));
            if self.derived.slots[slot] == Some((index, ty)) && self.derived.stale_units & 1 << index == 0 {
                continue;
            }
            let sampled = self.sampled_texture(index as usize, ty.dim.into(), ty.shadow)?.map(|found| found.texture);
            let derived = &mut self.derived;
            derived.changed |= store(&mut derived.state.textures[slot], sampled, both(same_texture), Changed::TEXTURES);
            derived.slots[slot] = Some((index, ty));
        }
        self.derived.stale_units = 0;
        Ok(())
    }

    /// Fills a texture slot that no sampler uniform has.
    pub(super) fn store_texture(&mut self, slot: usize, texture: Option<SampledTexture>) {
        let Derived { state, changed, .. } = &mut self.derived;
        if slot >= state.textures.len() {
            if texture.is_none() {
                return;
            }
            state.textures.resize(slot + 1, None);
        }
        *changed |= store(&mut state.textures[slot], texture, both(same_texture), Changed::TEXTURES);
    }

    #[inline(never)]
    pub fn derive_indices(&mut self) -> Result {
        self.derived.indices = match &self.vertex_arrays[self.vertex_array].elements {
            None => IndexSource::Client,
            Some(buffer) => {
                let storage = buffer.lock().unmapped()?.clone();
                let size = storage.size();
                IndexSource::Buffer(storage, size)
            }
        };
        Ok(())
    }
}
