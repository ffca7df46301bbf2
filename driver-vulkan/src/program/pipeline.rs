//! A graphics pipeline, from the state that Vulkan 1.3 cannot set dynamically.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ash::vk;
use smallvec::SmallVec;
use tepui_pipe::{BlendFactor, BlendOp, Result, TargetBlend};
use tepui_translators::spirv::{Key, Modules};

use super::Layout;
use crate::batch::Held;
use crate::gpu::Gpu;
use crate::pipe_error;

use vk::DynamicState as Dynamic;
const DYNAMIC: [Dynamic; 19] = [
    Dynamic::VIEWPORT,
    Dynamic::SCISSOR,
    Dynamic::LINE_WIDTH,
    Dynamic::DEPTH_BIAS,
    Dynamic::DEPTH_BIAS_ENABLE,
    Dynamic::BLEND_CONSTANTS,
    Dynamic::STENCIL_COMPARE_MASK,
    Dynamic::STENCIL_WRITE_MASK,
    Dynamic::STENCIL_REFERENCE,
    Dynamic::STENCIL_TEST_ENABLE,
    Dynamic::STENCIL_OP,
    Dynamic::CULL_MODE,
    Dynamic::FRONT_FACE,
    Dynamic::PRIMITIVE_TOPOLOGY,
    Dynamic::DEPTH_TEST_ENABLE,
    Dynamic::DEPTH_WRITE_ENABLE,
    Dynamic::DEPTH_COMPARE_OP,
    Dynamic::RASTERIZER_DISCARD_ENABLE,
    Dynamic::PRIMITIVE_RESTART_ENABLE,
];

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Lines {
    pub mode: vk::LineRasterizationModeEXT,
    pub is_stippled: bool,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct PipelineKey {
    pub shaders: Key,
    /// Each with its divisor. Attribute `n` is in binding `n`.
    pub attributes: SmallVec<[(vk::Format, u32); 8]>,
    /// Any of its class may be drawn.
    pub topology: vk::PrimitiveTopology,
    pub polygon_mode: vk::PolygonMode,
    pub lines: Lines,
    pub provoking_is_last: bool,
    pub clamps_depth: bool,
    pub samples: u32,
    pub masked_samples: u32,
    pub alpha_to_coverage: bool,
    pub shades_samples: bool,
    pub colors: SmallVec<[(vk::Format, TargetBlend); 8]>,
    /// Of depth and of stencil.
    pub others: [vk::Format; 2],
}

/// Of what most often tells one program's pipelines apart. The shaders' key is long, and seldom does.
impl Hash for PipelineKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.colors.first(), self.attributes.first(), self.topology, self.samples).hash(state);
    }
}

pub struct Pipeline {
    gpu: &'static Gpu,
    pub handle: vk::Pipeline,
    _layout: Arc<Layout>,
}

impl Held for Pipeline {}

/// Needed only until its pipeline is made.
pub struct ShaderModule(&'static Gpu, pub vk::ShaderModule);

impl ShaderModule {
    pub fn new(gpu: &'static Gpu, code: &[u32]) -> Result<Self> {
        // SAFETY: the translator's modules are valid.
        let module =
            unsafe { gpu.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None) };
        Ok(Self(gpu, module.map_err(pipe_error)?))
    }

    pub fn stage(&self, stage: vk::ShaderStageFlags) -> vk::PipelineShaderStageCreateInfo<'static> {
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(self.1).name(c"main")
    }
}

impl Drop for ShaderModule {
    fn drop(&mut self) {
        // SAFETY: no command uses a module.
        unsafe { self.0.device.destroy_shader_module(self.1, None) };
    }
}

impl Pipeline {
    pub fn new(gpu: &'static Gpu, layout: &Arc<Layout>, code: &Modules, key: &PipelineKey) -> Result<Self> {
        use vk::ShaderStageFlags as Stage;
        let code = [
            (Stage::VERTEX, Some(&code.vertex)),
            (Stage::GEOMETRY, code.geometry.as_ref()),
            (Stage::FRAGMENT, Some(&code.fragment)),
        ];
        let modules = code
            .into_iter()
            .filter_map(|(stage, code)| Some(ShaderModule::new(gpu, code?).map(|module| (stage, module))));
        let modules = modules.collect::<Result<Vec<_>>>()?;
        let stages: Vec<_> = modules.iter().map(|(stage, module)| module.stage(*stage)).collect();

        let (mut bindings, mut attributes, mut divisors) = (Vec::new(), Vec::new(), Vec::new());
        for (binding, &(format, divisor)) in (0..).zip(&key.attributes) {
            let input_rate = if divisor == 0 { vk::VertexInputRate::VERTEX } else { vk::VertexInputRate::INSTANCE };
            bindings.push(vk::VertexInputBindingDescription { binding, stride: 0, input_rate });
            attributes.push(vk::VertexInputAttributeDescription { location: binding, binding, format, offset: 0 });
            divisors.extend((divisor > 1).then_some(vk::VertexInputBindingDivisorDescriptionEXT { binding, divisor }));
        }
        let mut divided =
            vk::PipelineVertexInputDivisorStateCreateInfoEXT::default().vertex_binding_divisors(&divisors);
        let mut vertices = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        if !divisors.is_empty() {
            vertices = vertices.push_next(&mut divided);
        }

        let mut raster = vk::PipelineRasterizationStateCreateInfo::default()
            .depth_clamp_enable(key.clamps_depth)
            .polygon_mode(key.polygon_mode);
        let mut provoking = vk::PipelineRasterizationProvokingVertexStateCreateInfoEXT::default()
            .provoking_vertex_mode(vk::ProvokingVertexModeEXT::LAST_VERTEX);
        let mut lines = vk::PipelineRasterizationLineStateCreateInfoEXT::default()
            .line_rasterization_mode(key.lines.mode)
            .stippled_line_enable(key.lines.is_stippled);
        if key.provoking_is_last {
            raster = raster.push_next(&mut provoking);
        }
        if key.lines != Lines::default() {
            raster = raster.push_next(&mut lines);
        }
        let mask = [!key.masked_samples];
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(key.samples))
            .sample_mask(&mask)
            .alpha_to_coverage_enable(key.alpha_to_coverage)
            .sample_shading_enable(key.shades_samples)
            .min_sample_shading(1.0);

        let targets: Vec<_> = key.colors.iter().map(|(_, blend)| blend_state(blend)).collect();
        let logic_op = key.colors.iter().find_map(|(_, blend)| blend.logic_op);
        // Vulkan numbers them by the same truth table.
        let blend = vk::PipelineColorBlendStateCreateInfo::default()
            .attachments(&targets)
            .logic_op_enable(logic_op.is_some())
            .logic_op(vk::LogicOp::from_raw(logic_op.map_or(0, |op| op.0.into())));
        let formats: Vec<_> = key.colors.iter().map(|color| color.0).collect();
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&formats)
            .depth_attachment_format(key.others[0])
            .stencil_attachment_format(key.others[1]);

        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(key.topology);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let tests = vk::PipelineDepthStencilStateCreateInfo::default();
        let mut states = Vec::from(DYNAMIC);
        states.extend((!key.attributes.is_empty()).then_some(Dynamic::VERTEX_INPUT_BINDING_STRIDE));
        states.extend(key.lines.is_stippled.then_some(Dynamic::LINE_STIPPLE_EXT));
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&states);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&vertices)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&tests)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout.handle)
            .push_next(&mut rendering);
        // SAFETY: the key asks only for what the device has, and the modules were made for it and for the layout.
        let made = unsafe { gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        Ok(Self { gpu, handle: made.map_err(|(_, result)| pipe_error(result))?[0], _layout: layout.clone() })
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: no batch holds it any more.
        unsafe { self.gpu.device.destroy_pipeline(self.handle, None) };
    }
}

fn blend_state(blend: &TargetBlend) -> vk::PipelineColorBlendAttachmentState {
    let masked = vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::from_raw(blend.write_mask.into()));
    let Some([color, alpha]) = blend.functions else { return masked };
    masked
        .blend_enable(true)
        .color_blend_op(operation(color.op))
        .src_color_blend_factor(factor(color.source))
        .dst_color_blend_factor(factor(color.target))
        .alpha_blend_op(operation(alpha.op))
        .src_alpha_blend_factor(factor(alpha.source))
        .dst_alpha_blend_factor(factor(alpha.target))
}

/// Vulkan numbers them as `pipe` does.
fn operation(op: BlendOp) -> vk::BlendOp {
    vk::BlendOp::from_raw(op as i32)
}

fn factor(factor: BlendFactor) -> vk::BlendFactor {
    use BlendFactor::*;
    match factor {
        SrcAlpha => vk::BlendFactor::SRC_ALPHA,
        OneMinusSrcAlpha => vk::BlendFactor::ONE_MINUS_SRC_ALPHA,
        DstAlpha => vk::BlendFactor::DST_ALPHA,
        OneMinusDstAlpha => vk::BlendFactor::ONE_MINUS_DST_ALPHA,
        DstColor => vk::BlendFactor::DST_COLOR,
        OneMinusDstColor => vk::BlendFactor::ONE_MINUS_DST_COLOR,
        // Vulkan numbers the rest as `pipe` does.
        _ => vk::BlendFactor::from_raw(factor as i32),
    }
}
