//! Constant buffers: uniforms, what the preamble makes of them, and the words that the compiler asks of the driver.

use std::sync::Arc;

use tepui_pipe::{BufferRange, Changed, DrawState, Result, Topology, Wrap};
use tepui_radeon::{Memory, Use};
use tepui_translators::r600::{DRIVER_BUFFER, DriverWord, MAX_CONSTANT_BUFFER_SIZE, PREAMBLE_BUFFER};

use super::Context;
use super::draw::Call;

use crate::buffer::{Buffer, BufferView, CONSTANT_LINE};
use crate::commands::Commands;
use crate::emit::{Emit, FetchBuffer};
use crate::program::Needs;
use crate::stage::Stage;

/// `offset` is a multiple of [`CONSTANT_LINE`].
#[inline]
pub fn set_constants(out: &mut Commands, stage: Stage, number: u32, memory: &Arc<Memory>, offset: usize, size: usize) {
    let [sizes, addresses] = stage.constant_registers();
    out.update(sizes.at(number), size.min(MAX_CONSTANT_BUFFER_SIZE as usize).div_ceil(CONSTANT_LINE) as u32);
    out.set_address(addresses.at(number), memory, offset as u64, Use::Read);
}

fn set_uniforms(out: &mut Commands, needs: &Needs, number: u32, memory: &Arc<Memory>, offset: usize, size: usize) {
    set_constants(out, needs.stage, number, memory, offset, size);
    if needs.bindings.fetched_buffers >> number & 1 != 0 {
        let resource = needs.stage.first_resource(out.generation()) + number;
        out.set_buffer(resource, &FetchBuffer::new(memory, offset, size, 1));
    }
}

fn block_range<'a>(state: &'a DrawState, needs: &Needs, index: usize) -> Option<&'a BufferRange> {
    state.uniform_buffers.get(needs.bindings.blocks[index] as usize)?.as_ref()
}

/// How many bytes a stage is given of a uniform buffer that it reads. One that is too small gives way to zeros.
fn bound_size(state: &DrawState, needs: &Needs, number: usize) -> usize {
    let given = match number.checked_sub(1) {
        // It holds all the stages' uniforms, so it may be larger than a constant buffer. The rest is fetched.
        None => 4 * state.uniforms.len(),
        Some(index) => {
            block_range(state, needs, index).map_or(0, |range| range.size.min(MAX_CONSTANT_BUFFER_SIZE as usize))
        }
    };
    given.max(needs.bindings.uniform_sizes[number] as usize)
}

impl Context {
    #[inline]
    pub(super) fn bind_constants(&mut self, call: &Call<'_>, stale: Changed) -> Result<()> {
        for needs in call.stages() {
            if stale.intersects(Changed::PROGRAM | Changed::UNIFORMS) {
                self.bind_default_block(call.state, needs)?;
            }
            if stale.intersects(Changed::PROGRAM | Changed::UNIFORM_BUFFERS) {
                self.bind_uniform_buffers(call.state, needs)?;
            }
            if !needs.bindings.driver_words.is_empty() && stale != Changed::UNIFORMS {
                self.bind_driver_words(call, needs)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn bind_default_block(&mut self, state: &DrawState, needs: &Needs) -> Result<()> {
        if let Some(&least) = needs.bindings.uniform_sizes.first().filter(|&&least| least != 0) {
            let is_indexed = needs.bindings.fetched_buffers & 1 != 0;
            let size = if is_indexed { bound_size(state, needs, 0) } else { least as usize };
            let (memory, at) = self.uploads.add(&self.shared, size, |bytes| {
                let uniforms: &[u8] = bytemuck::cast_slice(&state.uniforms);
                let (given, rest) = bytes.split_at_mut(size.min(uniforms.len()));
                given.copy_from_slice(&uniforms[..given.len()]);
                rest.fill(0);
            })?;
            set_uniforms(&mut self.commands, needs, 0, memory, at, size);
        }
        if let Some(preamble) = &needs.preamble {
            let (size, values) = (preamble.result_bytes(), &mut self.preamble_values);
            let (memory, at) =
                self.uploads.add(&self.shared, size, |bytes| preamble.run(&state.uniforms, values, bytes))?;
            set_constants(&mut self.commands, needs.stage, PREAMBLE_BUFFER.into(), memory, at, size);
        }
        Ok(())
    }

    fn bind_uniform_buffers(&mut self, state: &DrawState, needs: &Needs) -> Result<()> {
        for (number, _) in needs.bindings.uniform_sizes.iter().enumerate().skip(1).filter(|(_, least)| **least != 0) {
            let size = bound_size(state, needs, number);
            let (memory, offset) = match block_range(state, needs, number - 1) {
                Some(range) if range.size >= size => (Buffer::of(&range.buffer).memory(), range.offset),
                _ => (self.shared.pattern(0)?, 0),
            };
            set_uniforms(&mut self.commands, needs, number as u32, &memory, offset, size);
        }
        Ok(())
    }

    fn bind_driver_words(&mut self, call: &Call<'_>, needs: &Needs) -> Result<()> {
        let (words, size) = (&needs.bindings.driver_words, 4 * needs.bindings.driver_words.len());
        let (memory, at) = self.uploads.add(&self.shared, size, |bytes| {
            for (bytes, &word) in bytes.as_chunks_mut().0.iter_mut().zip(words) {
                *bytes = driver_word(call, needs, word).to_le_bytes();
            }
        })?;
        set_constants(&mut self.commands, needs.stage, DRIVER_BUFFER.into(), memory, at, size);
        Ok(())
    }
}

fn driver_word(call: &Call<'_>, needs: &Needs, word: DriverWord) -> u32 {
    let sampled = |slot: u32| call.state.textures.get(slot as usize).and_then(Option::as_ref);
    match word {
        DriverWord::UniformSize(number) => bound_size(call.state, needs, number.into()) as u32,
        DriverWord::BufferTexels(slot) => {
            sampled(slot).and_then(|sampled| BufferView::of(&sampled.texture)).map_or(0, |view| view.desc.width)
        }
        DriverWord::BufferSwizzle { slot, channel } => {
            super::textures::stored_swizzle(sampled(slot))[usize::from(channel)]
        }
        DriverWord::TextureSize { slot, axis } => {
            let size = sampled(slot).map_or([1; 3], |sampled| sampled.texture.desc().level_size(sampled.first_level));
            (size[usize::from(axis)] as f32).to_bits()
        }
        DriverWord::StopsAtEdge { slot, axis } => {
            sampled(slot).is_some_and(|sampled| sampled.sampler.wrap[usize::from(axis)] == Wrap::Clamp).into()
        }
        DriverWord::IsSeamless(slot) => sampled(slot).is_some_and(|sampled| sampled.sampler.seamless).into(),
        DriverWord::Stream => call.vertex_stream,
        DriverWord::IsAdjacentStrip => (call.topology == Topology::TriangleStripWithAdjacency).into(),
        DriverWord::LineWidth => call.state.raster.line_width.to_bits(),
        DriverWord::ViewportScale(axis) => call.state.viewport.transform()[usize::from(axis)][0].to_bits(),
        DriverWord::ViewportOffset(axis) => call.state.viewport.transform()[usize::from(axis)][1].to_bits(),
        _ => unreachable!("only kernels ask for {word:?}"),
    }
}
