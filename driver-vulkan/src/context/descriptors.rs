//! Uniforms, textures, and the words that the translator asks of the driver.

use ash::vk::{self, Handle};
use smallvec::SmallVec;
use tepui_pipe::{Changed, Result, Topology};
use tepui_translators::spirv::{DriverWords, FIRST_TEXTURE_BINDING, MAX_UNIFORM_BUFFER_SIZE, Scalar};

use super::Context;
use super::draw::Call;
use crate::batch::Use;
use crate::buffer::Buffer;

use crate::image::{self, Descriptor};
use crate::program::descriptor_type;

const VECTOR: usize = 16;

/// A set's layout, and all that its descriptors name.
pub type Contents = SmallVec<[u64; 9]>;

fn write<'a>(set: vk::DescriptorSet, binding: u32, kind: vk::DescriptorType) -> vk::WriteDescriptorSet<'a> {
    vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).descriptor_type(kind)
}

impl Context {
    pub(super) fn bind_descriptors(&mut self, call: &Call<'_>, stale: Changed) -> Result<()> {
        let (mut block, mut resources) = (None, None);
        if stale.intersects(Changed::PROGRAM | Changed::UNIFORMS) {
            block = self.upload_default_block(call)?;
        }
        if stale.intersects(Changed::PROGRAM | Changed::UNIFORM_BUFFERS | Changed::TEXTURES) {
            resources = self.describe_resources(call)?;
        }
        let sets: SmallVec<[_; 2]> = block.map(|(set, _)| set).into_iter().chain(resources).collect();
        if !sets.is_empty() {
            let (device, commands, layout) = (&self.gpu.device, self.batch()?.commands, call.program.layout.handle);
            let (first, offset) = (u32::from(block.is_none()), block.map(|(_, offset)| offset));
            // SAFETY: they are of this layout, and the block fits in its chunk at that offset.
            unsafe {
                device.cmd_bind_descriptor_sets(
                    commands,
                    vk::PipelineBindPoint::GRAPHICS,
                    layout,
                    first,
                    &sets,
                    offset.as_slice(),
                )
            };
        }
        Ok(())
    }

    /// Each change is a copy in the ring, and a new offset for a set that is seldom new.
    fn upload_default_block(&mut self, call: &Call<'_>) -> Result<Option<(vk::DescriptorSet, u32)>> {
        let (gpu, interface, layout) = (self.gpu, call.program.interface(), &call.program.layout);
        let Some(&least) = interface.uniform_sizes.first().filter(|&&least| least != 0) else { return Ok(None) };
        let uniforms: &[u8] = bytemuck::cast_slice(&call.state.uniforms);
        let size = (least as usize)
            .max(if interface.indexes_default_block { uniforms.len() } else { 0 })
            .next_multiple_of(VECTOR);
        let (memory, at) =
            self.uploads.add(size, gpu.limits().min_uniform_buffer_offset_alignment.max(16) as usize, |bytes| {
                let (given, rest) = bytes.split_at_mut(size.min(uniforms.len()));
                given.copy_from_slice(&uniforms[..given.len()]);
                rest.fill(0);
            })?;
        let batch = self.batch.as_mut().expect("a pass is open");
        let set = match self.bound.default_blocks.get(&(layout.default_block, memory.handle, size)) {
            Some(&set) => set,
            None => {
                let (set, range) = (
                    batch.allocate_set(layout.default_block)?,
                    [vk::DescriptorBufferInfo { buffer: memory.handle, offset: 0, range: size as u64 }],
                );
                // SAFETY: the set is new.
                unsafe {
                    gpu.device.update_descriptor_sets(
                        &[write(set, 0, vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC).buffer_info(&range)],
                        &[],
                    )
                };
                batch.hold(memory, Use::Read);
                self.bound.default_blocks.insert((layout.default_block, memory.handle, size), set);
                set
            }
        };
        Ok(Some((set, at as u32)))
    }

    fn describe_resources(&mut self, call: &Call<'_>) -> Result<Option<vk::DescriptorSet>> {
        let (gpu, interface, layout) = (self.gpu, call.program.interface(), &call.program.layout);
        self.key.shaders.textures.fill(Scalar::Float);
        self.key.shaders.adjustments.clear();
        if !layout.has_resources {
            return Ok(None);
        }
        let batch = self.batch.as_mut().expect("a pass is open");
        let mut blocks = SmallVec::<[_; 8]>::new();
        for (number, &least) in (0..).zip(&interface.uniform_sizes).skip(1).filter(|&(_, &least)| least != 0) {
            // One that is too small gives way to zeros.
            let given = call
                .state
                .uniform_buffers
                .get(number as usize - 1)
                .and_then(Option::as_ref)
                .filter(|range| range.size >= least as usize);
            let (memory, offset, size) = match given {
                Some(range) => (Buffer::of(&range.buffer).memory(), range.offset, range.size),
                None => (self.shared.zeros.clone(), 0, least as usize),
            };
            let most = gpu.limits().max_uniform_buffer_range.min(MAX_UNIFORM_BUFFER_SIZE);
            let range = size.next_multiple_of(VECTOR).min(most as usize) as u64;
            blocks.push((number, [vk::DescriptorBufferInfo { buffer: memory.handle, offset: offset as u64, range }]));
            batch.hold(&memory, Use::Read);
        }
        let mut textures = SmallVec::<[_; 8]>::new();
        for binding in &interface.textures {
            let sampled = call.state.textures.get(binding.slot as usize).and_then(Option::as_ref);
            let (descriptor, scalar) = image::describe(&self.shared, batch, sampled, binding)?;
            self.key.shaders.textures[binding.slot as usize] = scalar;
            let adjustment = sampled.and_then(|sampled| image::adjustment(sampled, binding));
            self.key.shaders.adjustments.extend(adjustment.map(|adjustment| (binding.slot, adjustment)));
            textures.push((binding, descriptor));
        }
        let mut contents = Contents::from_elem(layout.resources.as_raw(), 1);
        for (_, [range]) in &blocks {
            contents.extend([range.buffer.as_raw(), range.offset, range.range]);
        }
        for (_, descriptor) in &textures {
            contents.extend(match descriptor {
                Descriptor::Image(image) => [image.image_view.as_raw(), image.sampler.as_raw()],
                Descriptor::Texels(view) => [view.as_raw(), 0],
            });
        }
        if let Some(&set) = self.bound.resources.get(&contents) {
            return Ok(Some(set));
        }
        let set = batch.allocate_set(layout.resources)?;
        // Its handle must not come to mean another layout.
        batch.hold(layout, Use::Read);
        self.bound.resources.insert(contents, set);
        let blocks = blocks
            .iter()
            .map(|(number, range)| write(set, *number, vk::DescriptorType::UNIFORM_BUFFER).buffer_info(range));
        let textures = textures.iter().map(|(binding, descriptor)| {
            let write = write(set, FIRST_TEXTURE_BINDING + binding.slot, descriptor_type(binding.dimension));
            match descriptor {
                Descriptor::Image(image) => write.image_info(std::slice::from_ref(image)),
                Descriptor::Texels(view) => write.texel_buffer_view(std::slice::from_ref(view)),
            }
        });
        // SAFETY: the set is new, each binding gets its own kind, and the batch holds what they name.
        unsafe { gpu.device.update_descriptor_sets(&blocks.chain(textures).collect::<SmallVec<[_; 8]>>(), &[]) };
        Ok(Some(set))
    }

    pub(super) fn push_words(&mut self, call: &Call<'_>) -> Result<()> {
        let (raster, [x, y, _]) = (&call.state.raster, call.state.viewport.transform());
        let words = DriverWords {
            point_size: raster.point_size,
            line_width: raster.line_width,
            viewport_scale: [x[0], y[0]],
            viewport_offset: [x[1], y[1]],
            skipped_vertices: self.skipped_vertices,
            primitive_shift: match call.given {
                Topology::Quads | Topology::QuadStrip => 1,
                Topology::Polygon => 31,
                _ => 0,
            },
            ..call.manner.redraw.map_or_else(DriverWords::default, |(_, words)| words)
        };
        let bytes = bytemuck::bytes_of(&words);
        let are_read = call.program.interface().reads_driver_words
            || self.key.shaders.draws_points
            || call.manner.redraw.is_some();
        if are_read && self.bound.words.replace(words).is_none_or(|last| bytemuck::bytes_of(&last) != bytes) {
            let (device, commands) = (&self.gpu.device, self.batch()?.commands);
            // SAFETY: every layout has this range.
            unsafe {
                device.cmd_push_constants(
                    commands,
                    call.program.layout.handle,
                    vk::ShaderStageFlags::ALL_GRAPHICS,
                    0,
                    bytes,
                )
            };
        }
        Ok(())
    }
}
