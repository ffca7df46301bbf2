//! Stands in for the Vulkan loader, and makes a sound device seem to lack something or to fail.
//!
//! `REAL_VULKAN` is the loader's path. `VULKAN_LACKS` names extensions, features and formats, with commas. The device is lost at
//! submission `VULKAN_LOST_AT`, and has `VULKAN_MEGABYTES` of memory.

#![allow(clippy::undocumented_unsafe_blocks, reason = "each passes on a call of Vulkan as it was made")]

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex, OnceLock};
use std::{env, ptr, slice};

use ash::vk;

static LOADER: LazyLock<ash::Entry> =
    LazyLock::new(|| unsafe { ash::Entry::load_from(env::var("REAL_VULKAN").unwrap()) }.unwrap());
static INSTANCE: OnceLock<ash::Instance> = OnceLock::new();
static DEVICE: OnceLock<ash::Device> = OnceLock::new();
static SUBMISSIONS: AtomicU64 = AtomicU64::new(0);
static ALLOCATIONS: Mutex<BTreeMap<vk::DeviceMemory, u64>> = Mutex::new(BTreeMap::new());

fn lacks(name: &str) -> bool {
    env::var("VULKAN_LACKS").is_ok_and(|names| names.split(',').any(|each| each == name))
}

fn limit(name: &str) -> u64 {
    env::var(name).map_or(u64::MAX, |number| number.parse().unwrap())
}

/// # Safety
/// As in Vulkan's specification.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn vkGetInstanceProcAddr(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    let ours = match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"vkEnumerateDeviceExtensionProperties" => extensions as *const (),
        b"vkGetPhysicalDeviceFeatures" => features as _,
        b"vkGetPhysicalDeviceFormatProperties" => format as _,
        b"vkGetDeviceProcAddr" => device_function as _,
        _ => return unsafe { LOADER.get_instance_proc_addr(instance, name) },
    };
    INSTANCE.get_or_init(|| unsafe { ash::Instance::load(LOADER.static_fn(), instance) });
    unsafe { transmute(ours) }
}

extern "system" fn device_function(device: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    let instance = INSTANCE.get().unwrap();
    DEVICE.get_or_init(|| unsafe { ash::Device::load(instance.fp_v1_0(), device) });
    let ours = match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"vkQueueSubmit2" => submit as *const (),
        b"vkAllocateMemory" => allocate as _,
        b"vkFreeMemory" => free as _,
        _ => return unsafe { instance.get_device_proc_addr(device, name) },
    };
    unsafe { transmute(ours) }
}

extern "system" fn extensions(
    adapter: vk::PhysicalDevice,
    _: *const c_char,
    count: &mut u32,
    out: *mut vk::ExtensionProperties,
) -> vk::Result {
    let mut all = unsafe { INSTANCE.get().unwrap().enumerate_device_extension_properties(adapter) }.unwrap();
    all.retain(|extension| !lacks(extension.extension_name_as_c_str().unwrap().to_str().unwrap()));
    if !out.is_null() {
        unsafe { slice::from_raw_parts_mut(out, *count as usize) }.copy_from_slice(&all);
    }
    *count = all.len() as u32;
    vk::Result::SUCCESS
}

extern "system" fn features(adapter: vk::PhysicalDevice, out: *mut vk::PhysicalDeviceFeatures) {
    let mut real = unsafe { INSTANCE.get().unwrap().get_physical_device_features(adapter) };
    let known = [
        ("geometryShader", &mut real.geometry_shader),
        ("shaderFloat64", &mut real.shader_float64),
        ("shaderInt16", &mut real.shader_int16),
        ("shaderInt64", &mut real.shader_int64),
        ("wideLines", &mut real.wide_lines),
        ("textureCompressionBC", &mut real.texture_compression_bc),
    ];
    known.into_iter().filter(|(name, _)| lacks(name)).for_each(|(_, feature)| *feature = vk::FALSE);
    unsafe { out.write(real) };
}

extern "system" fn format(adapter: vk::PhysicalDevice, format: vk::Format, out: *mut vk::FormatProperties) {
    let real = unsafe { INSTANCE.get().unwrap().get_physical_device_format_properties(adapter, format) };
    unsafe { out.write(if lacks(&format!("{format:?}")) { Default::default() } else { real }) };
}

extern "system" fn submit(
    queue: vk::Queue,
    count: u32,
    infos: *const vk::SubmitInfo2<'_>,
    fence: vk::Fence,
) -> vk::Result {
    if SUBMISSIONS.fetch_add(1, Ordering::Relaxed) + 1 >= limit("VULKAN_LOST_AT") {
        return vk::Result::ERROR_DEVICE_LOST;
    }
    unsafe { (DEVICE.get().unwrap().fp_v1_3().queue_submit2)(queue, count, infos, fence) }
}

extern "system" fn allocate(
    device: vk::Device,
    info: &vk::MemoryAllocateInfo<'_>,
    _: *const (),
    out: *mut vk::DeviceMemory,
) -> vk::Result {
    let mut allocations = ALLOCATIONS.lock().unwrap();
    if (allocations.values().sum::<u64>() + info.allocation_size) >> 20 >= limit("VULKAN_MEGABYTES") {
        return vk::Result::ERROR_OUT_OF_DEVICE_MEMORY;
    }
    let result = unsafe { (DEVICE.get().unwrap().fp_v1_0().allocate_memory)(device, info, ptr::null(), out) };
    allocations.extend((result == vk::Result::SUCCESS).then(|| (unsafe { *out }, info.allocation_size)));
    result
}

extern "system" fn free(_: vk::Device, memory: vk::DeviceMemory, _: *const ()) {
    ALLOCATIONS.lock().unwrap().remove(&memory);
    unsafe { DEVICE.get().unwrap().free_memory(memory, None) };
}
