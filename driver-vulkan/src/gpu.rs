//! The logical device, with its features and its timeline. It lives as long as the process.

use std::ffi::CStr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use ash::{ext, khr, vk};
use gpu_alloc::GpuAllocator;
use tepui_pipe::{Error, Result};

use crate::adapter::{Adapter, Loader, NEEDED};
use crate::pipe_error;
use crate::retire::{Functions, is_retired};

const WANTED: [&CStr; 6] = [
    khr::swapchain::NAME,
    ext::provoking_vertex::NAME,
    ext::line_rasterization::NAME,
    ext::custom_border_color::NAME,
    ext::border_color_swizzle::NAME,
    ext::non_seamless_cube_map::NAME,
];

/// All that is set is enabled. Those of an extension that the device lacks are clear.
#[derive(Default)]
pub struct Features {
    pub v11: vk::PhysicalDeviceVulkan11Features<'static>,
    pub v12: vk::PhysicalDeviceVulkan12Features<'static>,
    pub v13: vk::PhysicalDeviceVulkan13Features<'static>,
    pub feedback: vk::PhysicalDeviceTransformFeedbackFeaturesEXT<'static>,
    pub divisor: vk::PhysicalDeviceVertexAttributeDivisorFeaturesEXT<'static>,
    pub generated: vk::PhysicalDevicePrimitivesGeneratedQueryFeaturesEXT<'static>,
    pub provoking: vk::PhysicalDeviceProvokingVertexFeaturesEXT<'static>,
    pub lines: vk::PhysicalDeviceLineRasterizationFeaturesEXT<'static>,
    pub borders: vk::PhysicalDeviceCustomBorderColorFeaturesEXT<'static>,
    pub border_swizzles: vk::PhysicalDeviceBorderColorSwizzleFeaturesEXT<'static>,
    pub seams: vk::PhysicalDeviceNonSeamlessCubeMapFeaturesEXT<'static>,
}

impl Features {
    fn chain(&mut self, adapter: &Adapter) -> vk::PhysicalDeviceFeatures2<'_> {
        let mut chain = vk::PhysicalDeviceFeatures2::default().features(adapter.features);
        macro_rules! link {
            ($($field:ident $(if $extension:ident)?),*) => {$(
                self.$field.p_next = std::ptr::null_mut();
                if true $(&& adapter.has(ext::$extension::NAME))? {
                    chain = chain.push_next(&mut self.$field);
                }
            )*};
        }
        link!(v11, v12, v13, feedback, divisor, generated, provoking if provoking_vertex, lines if line_rasterization,
            borders if custom_border_color, border_swizzles if border_color_swizzle, seams if non_seamless_cube_map);
        chain
    }
}

pub struct Gpu {
    pub loader: Loader,
    pub adapter: Adapter,
    pub device: Functions<ash::Device>,
    pub features: Features,
    pub feedback: Functions<ext::transform_feedback::DeviceFn>,
    pub lines: Functions<ext::line_rasterization::DeviceFn>,
    pub allocator: Mutex<GpuAllocator<vk::DeviceMemory>>,
    /// A bit for each type of memory that the host sees with no flush.
    pub coherent_types: u32,
    /// In bytes.
    pub max_allocation: u64,

    /// Each submission raises it to its serial number.
    pub timeline: vk::Semaphore,
    clock: ext::calibrated_timestamps::Device,
    /// The bytes of every allocation so far, freed or not.
    pub allocated: AtomicU64,
    finished: AtomicU64,
    is_lost: AtomicBool,
}

impl Gpu {
    pub fn new(loader: Loader, adapter: Adapter) -> Result<&'static Self> {
        let (instance, mut features) = (&loader.instance, Features::default());
        // SAFETY: the device has Vulkan 1.3, and each extension in the chain.
        unsafe { instance.get_physical_device_features2(adapter.handle, &mut features.chain(&adapter)) };
        let (mut provoking, mut feedback) = Default::default();
        let mut chain = vk::PhysicalDeviceProperties2::default()
            .push_next::<vk::PhysicalDeviceTransformFeedbackPropertiesEXT>(&mut feedback);
        if adapter.has(ext::provoking_vertex::NAME) {
            chain = chain.push_next::<vk::PhysicalDeviceProvokingVertexPropertiesEXT>(&mut provoking);
        }
        // SAFETY: as above.
        unsafe { instance.get_physical_device_properties2(adapter.handle, &mut chain) };
        // The mode changes within a pass.
        features.provoking.provoking_vertex_last &= provoking.provoking_vertex_mode_per_pipeline;
        let needs = [
            ("transformFeedback", features.feedback.transform_feedback),
            ("transformFeedbackQueries", feedback.transform_feedback_queries),
            ("geometryStreams", features.feedback.geometry_streams),
            ("vertexAttributeInstanceRateDivisor", features.divisor.vertex_attribute_instance_rate_divisor),
            ("primitivesGeneratedQuery", features.generated.primitives_generated_query),
        ];
        if let Some((name, _)) = needs.into_iter().find(|&(_, is_met)| is_met == vk::FALSE) {
            return Err(Error::Compile(format!("it lacks {name}")));
        }
        // These would cost time, and are not used.
        features.v12.buffer_device_address_capture_replay = vk::FALSE;
        features.v12.buffer_device_address_multi_device = vk::FALSE;
        features.v11.protected_memory = vk::FALSE;
        // Some devices cannot have these together with robust buffer access.
        features.v12.descriptor_binding_uniform_buffer_update_after_bind = vk::FALSE;
        features.v12.descriptor_binding_storage_buffer_update_after_bind = vk::FALSE;
        features.v12.descriptor_binding_uniform_texel_buffer_update_after_bind = vk::FALSE;
        features.v12.descriptor_binding_storage_texel_buffer_update_after_bind = vk::FALSE;
        let is_usable =
            |name: &&CStr| adapter.has(name) && (*name != khr::swapchain::NAME || !loader.surfaces.is_empty());
        let extensions: Vec<_> = NEEDED.into_iter().chain(WANTED).filter(is_usable).map(CStr::as_ptr).collect();
        let family = adapter.queue_family.expect("the choice saw to it");
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let mut chain = features.chain(&adapter);
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        // SAFETY: only what the device reported is enabled, and Vulkan 1.3 has timelines.
        let (device, timeline, mut memory) = unsafe {
            let device =
                instance.create_device(adapter.handle, &info.push_next(&mut chain), None).map_err(pipe_error)?;
            let timeline = device.create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut kind), None);

            let memory = gpu_alloc_ash::device_properties(instance, vk::API_VERSION_1_3, adapter.handle);
            (device, timeline.map_err(pipe_error)?, memory.map_err(pipe_error)?)
        };
        memory.buffer_device_address = true;
        let coherent = gpu_alloc::MemoryPropertyFlags::HOST_VISIBLE | gpu_alloc::MemoryPropertyFlags::HOST_COHERENT;
        let types = (0..).zip(memory.memory_types.iter());
        let coherent_types = types.map(|(index, kind)| u32::from(kind.props.contains(coherent)) << index).sum();
        Ok(Box::leak(Box::new(Self {
            feedback: Functions::load(instance, &device, |find| ext::transform_feedback::DeviceFn::load(find)),
            lines: Functions::load(instance, &device, |find| ext::line_rasterization::DeviceFn::load(find)),
            clock: ext::calibrated_timestamps::Device::new(instance, &device),
            max_allocation: memory.max_memory_allocation_size.min(i32::MAX as u64),
            allocator: Mutex::new(GpuAllocator::new(crate::memory::ALLOCATOR, memory)),
            allocated: AtomicU64::new(0),
            finished: AtomicU64::new(0),
            is_lost: AtomicBool::new(false),
            loader,
            adapter,
            device: Functions::new(device),
            features,
            coherent_types,
            timeline,
        })))
    }

    pub fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.adapter.properties.limits
    }

    pub fn format_properties(&self, format: vk::Format) -> vk::FormatProperties {
        // SAFETY: any format of Vulkan 1.3 may be asked about.
        unsafe { self.loader.instance.get_physical_device_format_properties(self.adapter.handle, format) }
    }

    /// Whether that submission is over in time. On a lost device, all are.
    pub fn wait(&self, serial: u64, timeout: Option<Duration>) -> bool {
        if serial <= self.finished.load(Ordering::Acquire) {
            return true;
        }
        let (semaphores, values) = ([self.timeline], [serial]);
        let nanoseconds = timeout.and_then(|timeout| timeout.as_nanos().try_into().ok()).unwrap_or(u64::MAX);
        // SAFETY: that value has been submitted.
        match unsafe {
            self.device
                .wait_semaphores(&vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values), nanoseconds)
        } {
            Err(vk::Result::TIMEOUT) => return false,
            Err(_) => self.lose(),
            Ok(()) => {}
        }
        self.finished.fetch_max(serial, Ordering::Release);
        true
    }

    pub fn lose(&self) {
        self.is_lost.store(true, Ordering::Relaxed);
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed) || is_retired()
    }

    pub fn nanoseconds(&self, ticks: u64) -> u64 {
        (ticks as f64 * f64::from(self.limits().timestamp_period)) as u64
    }

    pub fn timestamp(&self) -> u64 {
        if self.is_lost() {
            return 0;
        }
        let domains = [vk::CalibratedTimestampInfoEXT::default().time_domain(vk::TimeDomainEXT::DEVICE)];
        // SAFETY: every device has its own domain.
        unsafe { self.clock.get_calibrated_timestamps(&domains) }.map_or(0, |(ticks, _)| self.nanoseconds(ticks[0]))
    }
}

// SAFETY: the only pointers are the links of the features' chain, which nothing follows any more.
unsafe impl Send for Gpu {}
// SAFETY: as above.
unsafe impl Sync for Gpu {}
