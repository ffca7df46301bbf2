//! The loader, and the choice among its devices.

use std::ffi::CStr;

use ash::{Entry, Instance, ext, khr, vk};
use tepui_pipe::Settings;

const SURFACES: [&CStr; 3] = [khr::surface::NAME, khr::xcb_surface::NAME, khr::wayland_surface::NAME];

/// What OpenGL 3.3 cannot do without.
pub const NEEDED: [&CStr; 4] = [
    ext::transform_feedback::NAME,
    ext::vertex_attribute_divisor::NAME,
    ext::primitives_generated_query::NAME,
    ext::calibrated_timestamps::NAME,
];

/// It is never closed: a Vulkan driver's threads may outlive it.
pub struct Loader {
    pub entry: Entry,
    pub instance: Instance,
    pub surfaces: Vec<&'static CStr>,
}

pub struct Adapter {
    pub handle: vk::PhysicalDevice,
    pub name: String,
    pub properties: vk::PhysicalDeviceProperties,
    pub features: vk::PhysicalDeviceFeatures,
    extensions: Vec<vk::ExtensionProperties>,
    /// The first that draws and computes.
    pub queue_family: Option<u32>,
}

fn lists(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

impl Loader {
    pub fn open() -> Result<Self, String> {
        // SAFETY: the system's loader is trusted as any library is.
        let entry = unsafe { Entry::load() }.map_err(|error| format!("there is no Vulkan loader: {error}"))?;
        // SAFETY: no layer is named.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }.unwrap_or_default();
        // Otherwise Mesa's layers look for a compositor, and libwayland complains on standard error.
        let has_wayland = std::env::var_os("XDG_RUNTIME_DIR").is_some();
        let is_usable = |name: &&CStr| lists(&offered, name) && (has_wayland || *name != khr::wayland_surface::NAME);
        let surfaces: Vec<_> = SURFACES.into_iter().filter(is_usable).collect();
        let names: Vec<_> = surfaces.iter().map(|name| name.as_ptr()).collect();
        let application = vk::ApplicationInfo::default().engine_name(c"Tepui").api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&names);
        // SAFETY: it offers those extensions.
        let instance = unsafe { entry.create_instance(&info, None) };
        let instance = instance.map_err(|result| format!("there is no Vulkan device: the loader gave {result:?}"))?;
        Ok(Self { entry, instance, surfaces })
    }

    /// Real GPUs first.
    fn adapters(&self) -> Vec<Adapter> {
        // SAFETY: the instance is alive.
        let handles = unsafe { self.instance.enumerate_physical_devices() }.unwrap_or_default();
        let mut adapters: Vec<_> = handles.into_iter().map(|handle| Adapter::new(&self.instance, handle)).collect();
        use vk::PhysicalDeviceType as Kind;
        let order = [Kind::DISCRETE_GPU, Kind::INTEGRATED_GPU, Kind::VIRTUAL_GPU, Kind::OTHER, Kind::CPU];
        adapters.sort_by_key(|adapter| order.iter().position(|&kind| kind == adapter.properties.device_type));
        adapters
    }

    pub fn choose(&self, settings: &Settings) -> Result<Adapter, String> {
        let wanted = settings.vulkan_device.as_deref();
        let is_wanted = |(number, adapter): &(usize, Adapter)| match wanted.map(|wanted| (wanted, wanted.parse())) {
            None => true,
            Some((_, Ok(wanted))) => *number == wanted,
            Some((wanted, Err(_))) => adapter.name.to_lowercase().contains(&wanted.to_lowercase()),
        };
        let mut refusals = Vec::new();
        for (_, adapter) in self.adapters().into_iter().enumerate().filter(is_wanted) {
            match adapter.lack() {
                None => return Ok(adapter),
                Some(lack) => refusals.push(format!("{} lacks {lack}", adapter.name)),
            }
        }
        Err(match wanted {
            _ if !refusals.is_empty() => refusals.join("; "),
            Some(wanted) => format!("no Vulkan device is {wanted:?}; there are: {}", self.names().join("; ")),
            None => "there is no Vulkan device".into(),
        })
    }

    fn names(&self) -> Vec<String> {
        let describe = |(number, adapter): (usize, Adapter)| {
            format!(
                "{number}: {}{}",
                adapter.name,
                adapter.lack().map_or(String::new(), |lack| format!(" (lacks {lack})"))
            )
        };
        self.adapters().into_iter().enumerate().map(describe).collect()
    }
}

/// Each with its number and with what it lacks, or else why there are none.
pub fn device_names() -> Result<Vec<String>, String> {
    Ok(Loader::open()?.names())
}

impl Adapter {
    fn new(instance: &Instance, handle: vk::PhysicalDevice) -> Self {
        // SAFETY: the handle is of this instance.
        let (properties, features, extensions, families) = unsafe {
            (
                instance.get_physical_device_properties(handle),
                instance.get_physical_device_features(handle),
                instance.enumerate_device_extension_properties(handle).unwrap_or_default(),
                instance.get_physical_device_queue_family_properties(handle),
            )
        };
        let work = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let queue_family =
            families.iter().position(|family| family.queue_flags.contains(work)).map(|index| index as u32);
        let name = properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned();
        Self { handle, name, properties, features, extensions, queue_family }
    }

    pub fn has(&self, extension: &CStr) -> bool {
        lists(&self.extensions, extension)
    }

    /// The first thing that it would need.
    fn lack(&self) -> Option<String> {
        let features = &self.features;
        let needs = [
            ("Vulkan 1.3", (self.properties.api_version >= vk::API_VERSION_1_3).into()),
            ("a queue that draws", self.queue_family.is_some().into()),
            ("robustBufferAccess", features.robust_buffer_access),
            ("fullDrawIndexUint32", features.full_draw_index_uint32),
            ("independentBlend", features.independent_blend),
            ("geometryShader", features.geometry_shader),
            ("sampleRateShading", features.sample_rate_shading),
            ("dualSrcBlend", features.dual_src_blend),
            ("logicOp", features.logic_op),
            ("depthClamp", features.depth_clamp),
            ("fillModeNonSolid", features.fill_mode_non_solid),
            ("occlusionQueryPrecise", features.occlusion_query_precise),
            ("shaderClipDistance", features.shader_clip_distance),
            ("shaderImageGatherExtended", features.shader_image_gather_extended),
            ("shaderTessellationAndGeometryPointSize", features.shader_tessellation_and_geometry_point_size),
        ];
        let feature = needs.into_iter().find(|&(_, is_met)| is_met == vk::FALSE).map(|(name, _)| name.to_owned());
        feature
            .or_else(|| NEEDED.into_iter().find(|name| !self.has(name)).map(|name| name.to_string_lossy().into_owned()))
    }
}
