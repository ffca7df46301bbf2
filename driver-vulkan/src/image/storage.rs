//! A Vulkan image, which stays in the general layout, and its views.

use std::sync::{Arc, Mutex};

use ash::vk;
use gpu_alloc::UsageFlags;
use rustc_hash::FxHashMap;
use tepui_pipe::{Error, PixelLayout, Region, Result, Swizzle, TextureDesc, TextureKind};

use super::format::Stored;
use crate::batch::{Batch, Held, Use};
use crate::device::Shared;
use crate::gpu::Gpu;
use crate::memory::{Allocation, Memory};
use crate::{lock, pipe_error};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct View {
    pub kind: vk::ImageViewType,
    pub format: vk::Format,
    pub aspects: vk::ImageAspectFlags,
    /// The first, and how many.
    pub levels: [u32; 2],
    pub layers: [u32; 2],
    pub swizzle: [Swizzle; 4],
}

pub fn component_mapping(swizzle: [Swizzle; 4]) -> vk::ComponentMapping {
    use vk::ComponentSwizzle as From;
    let [r, g, b, a] = swizzle.map(|from| from.pick(&[From::R, From::G, From::B, From::A], From::ZERO, From::ONE));
    vk::ComponentMapping { r, g, b, a }
}

pub struct Storage {
    gpu: &'static Gpu,
    pub handle: vk::Image,
    pub stored: Stored,
    desc: TextureDesc,
    views: Mutex<FxHashMap<View, vk::ImageView>>,
    allocation: Option<Allocation>,
}

impl Held for Storage {}

impl Storage {
    /// It reads as zero in any later submission.
    pub fn new(shared: &Shared, desc: &TextureDesc, stored: Stored) -> Result<Arc<Self>> {
        let gpu = shared.gpu;
        let bytes = PixelLayout::packed(stored.held, desc.width, desc.height).layer_stride as u64;
        if bytes * u64::from(desc.layers * desc.samples) > gpu.max_allocation {
            return Err(Error::OutOfMemory);
        }
        let handle = create_image(gpu, desc, &stored)?;
        let mut storage = Self { gpu, handle, stored, desc: *desc, views: Mutex::default(), allocation: None };
        // SAFETY: the image is alive.
        let needs = unsafe { gpu.device.get_image_memory_requirements(handle) };
        let allocation = shared.patiently(|| Allocation::new(gpu, needs, UsageFlags::FAST_DEVICE_ACCESS))?;
        let (memory, offset) = storage.allocation.insert(allocation).place();
        // SAFETY: the memory meets its needs.
        unsafe { gpu.device.bind_image_memory(handle, memory, offset) }.map_err(pipe_error)?;
        let storage = Arc::new(storage);
        shared.queue.set_up(|batch| {
            batch.hold(&storage, Use::Write);
            batch.bytes += needs.size;
            storage.zero(batch, &shared.zeros);
        })?;
        Ok(storage)
    }

    fn zero(&self, batch: &Batch, zeros: &Memory) {
        let (device, general) = (&self.gpu.device, vk::ImageLayout::GENERAL);
        let all = [everything(self.stored.aspects)];
        change_layout(self.gpu, batch, self.handle, self.stored.aspects, [vk::ImageLayout::UNDEFINED, general]);
        // SAFETY: each command suits the format, and the bands lie in the image and in the zeros.
        unsafe {
            if self.stored.held.info().compressed {
                device.cmd_copy_buffer_to_image(
                    batch.commands,
                    zeros.handle,
                    self.handle,
                    general,
                    &self.bands(zeros.size()),
                );
            } else if self.stored.aspects == vk::ImageAspectFlags::COLOR {
                device.cmd_clear_color_image(batch.commands, self.handle, general, &Default::default(), &all);
            } else {
                device.cmd_clear_depth_stencil_image(batch.commands, self.handle, general, &Default::default(), &all);
            }
        }
    }

    /// Copies that cover a compressed image, each from at most so many bytes.
    fn bands(&self, bytes: usize) -> Vec<vk::BufferImageCopy> {
        let mut bands = Vec::new();
        for level in 0..self.desc.levels {
            let [width, height, layers] = self.desc.level_size(level);
            let rows = bytes / PixelLayout::packed(self.stored.held, width, 1).row_stride * 4;
            for (layer, row) in (0..layers).flat_map(|layer| (0..height).step_by(rows).map(move |row| (layer, row))) {
                let region =
                    Region { level, origin: [0, row, layer], size: [width, (height - row).min(rows as u32), 1] };
                bands.push(self.place(&region, self.stored.aspects).in_buffer(0));
            }
        }
        bands
    }

    pub fn place(&self, region: &Region, aspect_mask: vk::ImageAspectFlags) -> Place {
        let Region { level: mip_level, origin: [x, y, first], size: [width, height, count] } = *region;
        let ([z, depth], [base_array_layer, layer_count]) = match self.desc.kind {
            TextureKind::D3 => ([first, count], [0, 1]),
            _ => ([0, 1], [first, count]),
        };
        Place {
            layers: vk::ImageSubresourceLayers { aspect_mask, mip_level, base_array_layer, layer_count },
            offset: vk::Offset3D { x: x as i32, y: y as i32, z: z as i32 },
            extent: vk::Extent3D { width, height, depth },
        }
    }

    /// It lasts as long as the image.
    pub fn view(&self, view: View) -> Result<vk::ImageView> {
        let views = &mut *lock(&self.views);
        if let Some(&handle) = views.get(&view) {
            return Ok(handle);
        }
        let View { levels: [base_mip_level, level_count], layers: [base_array_layer, layer_count], .. } = view;
        let range = vk::ImageSubresourceRange {
            aspect_mask: view.aspects,
            base_mip_level,
            level_count,
            base_array_layer,
            layer_count,
        };
        let info = vk::ImageViewCreateInfo::default()
            .image(self.handle)
            .view_type(view.kind)
            .format(view.format)
            .components(component_mapping(view.swizzle))
            .subresource_range(range);
        // SAFETY: the image was made for views of that kind and format, and has that range.
        let handle = unsafe { self.gpu.device.create_image_view(&info, None) }.map_err(pipe_error)?;
        views.insert(view, handle);
        Ok(handle)
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        // SAFETY: no batch holds it any more.
        unsafe {
            lock(&self.views).values().for_each(|&view| self.gpu.device.destroy_image_view(view, None));
            self.gpu.device.destroy_image(self.handle, None);
        }
    }
}

/// A [`Region`] in Vulkan's terms.
#[derive(Clone, Copy)]
pub struct Place {
    pub layers: vk::ImageSubresourceLayers,
    pub offset: vk::Offset3D,
    pub extent: vk::Extent3D,
}

impl Place {
    /// With its rows packed from that byte on.
    pub fn in_buffer(self, at: usize) -> vk::BufferImageCopy {
        let copy = vk::BufferImageCopy::default().buffer_offset(at as u64);
        copy.image_subresource(self.layers).image_offset(self.offset).image_extent(self.extent)
    }

    pub fn corners(self) -> [vk::Offset3D; 2] {
        let (vk::Offset3D { x, y, z }, vk::Extent3D { width, height, depth }) = (self.offset, self.extent);
        [self.offset, vk::Offset3D { x: x + width as i32, y: y + height as i32, z: z + depth as i32 }]
    }
}

fn create_image(gpu: &Gpu, desc: &TextureDesc, stored: &Stored) -> Result<vk::Image> {
    use vk::{ImageCreateFlags as Flags, ImageUsageFlags as For};
    let (kind, mut flags, depth, layers) = match desc.kind {
        TextureKind::D3 if stored.can_render => {
            (vk::ImageType::TYPE_3D, Flags::TYPE_2D_ARRAY_COMPATIBLE, desc.layers, 1)
        }
        TextureKind::D3 => (vk::ImageType::TYPE_3D, Flags::empty(), desc.layers, 1),
        TextureKind::Cube => (vk::ImageType::TYPE_2D, Flags::CUBE_COMPATIBLE, 1, desc.layers),
        _ => (vk::ImageType::TYPE_2D, Flags::empty(), 1, desc.layers),
    };
    let attachment = match stored.aspects {
        _ if !stored.can_render => For::empty(),
        vk::ImageAspectFlags::COLOR => For::COLOR_ATTACHMENT,
        _ => For::DEPTH_STENCIL_ATTACHMENT,
    };
    // A device that knows the two formats can keep the image compressed.
    let formats = [stored.format, stored.linear];
    let (mut list, mut info) =
        (vk::ImageFormatListCreateInfo::default().view_formats(&formats), vk::ImageCreateInfo::default());
    if stored.format != stored.linear {
        (flags, info) = (flags | Flags::MUTABLE_FORMAT, info.push_next(&mut list));
    }
    let info = info
        .flags(flags)
        .image_type(kind)
        .format(stored.format)
        .extent(vk::Extent3D { width: desc.width, height: desc.height, depth })
        .mip_levels(desc.levels)
        .array_layers(layers)
        .samples(vk::SampleCountFlags::from_raw(desc.samples))
        .usage(For::TRANSFER_SRC | For::TRANSFER_DST | For::SAMPLED | attachment);
    // SAFETY: the format has those uses, and the caps keep the shape within the limits.
    unsafe { gpu.device.create_image(&info, None) }.map_err(pipe_error)
}

fn everything(aspects: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
    let range = vk::ImageSubresourceRange::default().aspect_mask(aspects);
    range.level_count(vk::REMAINING_MIP_LEVELS).layer_count(vk::REMAINING_ARRAY_LAYERS)
}

/// Between transfers, or before or after them.
pub fn change_layout(
    gpu: &Gpu,
    batch: &Batch,
    image: vk::Image,
    aspects: vk::ImageAspectFlags,
    [old, new]: [vk::ImageLayout; 2],
) {
    use vk::{AccessFlags2 as Access, PipelineStageFlags2 as Stage};
    let barriers = [vk::ImageMemoryBarrier2::default()
        .src_stage_mask(Stage::ALL_TRANSFER)
        .src_access_mask(Access::TRANSFER_WRITE)
        .dst_stage_mask(Stage::ALL_TRANSFER)
        .dst_access_mask(Access::TRANSFER_WRITE)
        .old_layout(old)
        .new_layout(new)
        .image(image)
        .subresource_range(everything(aspects))];
    // SAFETY: the batch is being recorded, outside any pass.
    unsafe {
        gpu.device
            .cmd_pipeline_barrier2(batch.commands, &vk::DependencyInfo::default().image_memory_barriers(&barriers))
    };
}
