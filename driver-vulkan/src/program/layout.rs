//! Where a program finds its resources: the default block in set 0, and the rest in set 1.

use ash::vk;
use tepui_ir::Dimension;
use tepui_pipe::Result;
use tepui_translators::spirv::{DriverWords, FIRST_TEXTURE_BINDING, Interface, Stages};

use crate::batch::Held;
use crate::device::Shared;
use crate::gpu::Gpu;
use crate::pipe_error;

pub fn descriptor_type(dimension: Dimension) -> vk::DescriptorType {
    match dimension {
        Dimension::Buffer => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        _ => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
    }
}

fn binding(number: u32, kind: vk::DescriptorType, stages: Stages) -> vk::DescriptorSetLayoutBinding<'static> {
    let flags = [vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::GEOMETRY, vk::ShaderStageFlags::FRAGMENT];
    let used = (0..3)
        .filter(|stage| stages >> stage & 1 != 0)
        .fold(vk::ShaderStageFlags::empty(), |used, stage| used | flags[stage]);
    vk::DescriptorSetLayoutBinding::default()
        .binding(number)
        .descriptor_type(kind)
        .descriptor_count(1)
        .stage_flags(used)
}

fn set_layout(gpu: &Gpu, bindings: &[vk::DescriptorSetLayoutBinding<'_>]) -> Result<vk::DescriptorSetLayout> {
    // SAFETY: the bindings' numbers differ, and the caps keep their counts within the limits.
    unsafe {
        gpu.device.create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings), None)
    }
    .map_err(pipe_error)
}

/// By the stages that read the block.
pub struct DefaultBlockLayouts(Vec<vk::DescriptorSetLayout>);

impl DefaultBlockLayouts {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let layout = |stages| set_layout(gpu, &[binding(0, vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC, stages)]);
        (0..8).map(layout).collect::<Result<_>>().map(Self)
    }
}

pub struct Layout {
    gpu: &'static Gpu,
    pub handle: vk::PipelineLayout,
    pub default_block: vk::DescriptorSetLayout,
    pub resources: vk::DescriptorSetLayout,
    pub has_resources: bool,
}

impl Layout {
    pub fn new(shared: &Shared, interface: &Interface) -> Result<Self> {
        let blocks = (0..).zip(&interface.uniform_stages).skip(1).filter(|&(_, &stages)| stages != 0);
        let blocks = blocks.map(|(number, &stages)| binding(number, vk::DescriptorType::UNIFORM_BUFFER, stages));
        let textures = interface.textures.iter();
        let textures = textures
            .map(|each| binding(FIRST_TEXTURE_BINDING + each.slot, descriptor_type(each.dimension), each.stages));
        let (gpu, bindings) = (shared.gpu, blocks.chain(textures).collect::<Vec<_>>());
        let mut layout = Self {
            gpu,
            handle: vk::PipelineLayout::null(),
            default_block: shared.default_block_layouts.0[usize::from(interface.uniform_stages[0])],
            resources: set_layout(gpu, &bindings)?,
            has_resources: !bindings.is_empty(),
        };
        let sets = [layout.default_block, layout.resources];
        let words = [vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::ALL_GRAPHICS)
            .size(size_of::<DriverWords>() as u32)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&words);
        // SAFETY: the words are fewer than any device's limit.
        layout.handle = unsafe { gpu.device.create_pipeline_layout(&info, None) }.map_err(pipe_error)?;
        Ok(layout)
    }
}

impl Held for Layout {}

impl Drop for Layout {
    fn drop(&mut self) {
        // SAFETY: each pipeline holds its layout.
        unsafe {
            self.gpu.device.destroy_pipeline_layout(self.handle, None);
            self.gpu.device.destroy_descriptor_set_layout(self.resources, None);
        }
    }
}
