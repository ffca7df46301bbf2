//! A kernel's pipelines, and the layout that all of them have.

use std::sync::{Arc, OnceLock};

use ash::vk;
use cranelift_entity::PrimaryMap;
use tepui_ir::{ComputeShader, MemoryOp, Object, ObjectData};
use tepui_pipe::{Error, Result};
use tepui_translators::spirv::{Floats, KernelFeatures, KernelWord, PUSHED_WORDS};

use super::{Key, MOST_PIPELINES, Prepared, features, probe};
use crate::batch::Held;
use crate::context::Context;
use crate::gpu::Gpu;
use crate::program::ShaderModule;
use crate::{lock, pipe_error};

pub struct Common {
    pub(super) layout: vk::PipelineLayout,
    /// Measured when a kernel first depends on it.
    pub(super) floats: OnceLock<Floats>,
}

impl Common {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let words =
            [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::COMPUTE).size(4 * PUSHED_WORDS as u32)];
        let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&words);
        // SAFETY: every device has room for those words.
        let layout = unsafe { gpu.device.create_pipeline_layout(&info, None) }.map_err(pipe_error)?;
        Ok(Self { layout, floats: OnceLock::new() })
    }
}

pub struct Pipeline {
    gpu: &'static Gpu,
    pub handle: vk::Pipeline,
    pub objects: PrimaryMap<Object, ObjectData>,
    pub words: Vec<KernelWord>,
    pub faults: Vec<MemoryOp>,
    /// Each group is a command of its own.
    pub takes_turns: bool,
}

impl Pipeline {
    pub(super) fn new(
        context: &Context,
        shader: &ComputeShader,
        key: &Key,
        features: &KernelFeatures,
    ) -> Result<Arc<Self>> {
        let (gpu, (shader, compiled)) = (context.gpu, key.compile(shader, features)?);
        if compiled.local_bytes > gpu.limits().max_compute_shared_memory_size.into() {
            return Err(Error::OutOfMemory);
        }
        let module = ShaderModule::new(gpu, &compiled.code)?;
        let stage = module.stage(vk::ShaderStageFlags::COMPUTE);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(context.shared.kernels.layout);
        // SAFETY: the module uses only the device's features, and keeps within its limits.
        let made = unsafe { gpu.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        let handle = made.map_err(|(_, result)| pipe_error(result))?[0];
        Ok(Arc::new(Self {
            gpu,
            handle,
            objects: shader.objects,
            words: compiled.words,
            faults: compiled.faults,
            takes_turns: compiled.takes_turns,
        }))
    }
}

impl Held for Pipeline {}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: no batch holds it any more.
        unsafe { self.gpu.device.destroy_pipeline(self.handle, None) };
    }
}

impl Prepared {
    pub(super) fn pipeline(&self, context: &mut Context, key: Key) -> Result<Arc<Pipeline>> {
        let pipelines = &mut *lock(&self.pipelines);
        if let Some(pipeline) = pipelines.get(&key) {
            return Ok(pipeline.clone());
        }
        if pipelines.len() == MOST_PIPELINES {
            pipelines.clear();
        }
        let mut features = features::reported(context.gpu);
        if probe::matters_to(self.shader.module.main()) {
            features.floats = probe::floats(context, features)?;
        }
        let pipeline = Pipeline::new(context, &self.shader, &key, &features)?;
        pipelines.insert(key, pipeline.clone());
        Ok(pipeline)
    }
}
