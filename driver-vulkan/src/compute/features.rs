//! What a device can do for kernels.

use ash::vk;
use tepui_pipe::ComputeCaps;
use tepui_translators::spirv::{Floats, KernelFeatures};

use crate::gpu::Gpu;

const MAX_PRIVATE_BYTES: u32 = 64 << 10;
/// Vulkan does not count a GPU's units. The number only guides the choice of a group's size.
const GPU_UNITS: u32 = 16;

fn properties(
    gpu: &Gpu,
) -> (vk::PhysicalDeviceVulkan11Properties<'static>, vk::PhysicalDeviceVulkan12Properties<'static>) {
    let (mut v11, mut v12): (vk::PhysicalDeviceVulkan11Properties<'_>, vk::PhysicalDeviceVulkan12Properties<'_>) =
        Default::default();
    let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut v11).push_next(&mut v12);
    // SAFETY: the device has Vulkan 1.3.
    unsafe { gpu.loader.instance.get_physical_device_properties2(gpu.adapter.handle, &mut chain) };
    (v11, v12)
}

fn all(features: &[vk::Bool32]) -> bool {
    !features.contains(&vk::FALSE)
}

/// `None` if it has no 64-bit integers, which pointers are.
pub fn caps(gpu: &Gpu) -> Option<ComputeCaps> {
    let (limits, base, v12) = (gpu.limits(), &gpu.adapter.features, &gpu.features.v12);
    let is_cpu = gpu.adapter.properties.device_type == vk::PhysicalDeviceType::CPU;
    // SAFETY: the handle is of this instance.
    let memory = unsafe { gpu.loader.instance.get_physical_device_memory_properties(gpu.adapter.handle) };
    let usable = (0..).zip(memory.memory_types_as_slice()).filter(|(index, _)| gpu.coherent_types >> index & 1 != 0);
    let global_memory = usable.map(|(_, kind)| memory.memory_heaps[kind.heap_index as usize].size).max()?;
    let max_buffer_size = (gpu.max_allocation - crate::buffer::SLACK as u64).min(global_memory / 2) & !0xfffff;
    all(&[base.shader_int64]).then(|| ComputeCaps {
        is_cpu,
        units: if is_cpu {
            std::thread::available_parallelism().map_or(1, |count| count.get() as u32)
        } else {
            GPU_UNITS
        },
        lanes: properties(gpu).0.subgroup_size,
        address_bits: 64,
        max_group_size: limits.max_compute_work_group_invocations.min(limits.max_compute_work_group_size[0]),
        max_range: u32::MAX.into(),
        local_memory: limits.max_compute_shared_memory_size,
        private_memory: MAX_PRIVATE_BYTES,
        global_memory,
        max_buffer_size,
        // The widest pixel has 16 bytes.
        max_buffer_image_width: (max_buffer_size / 16) as usize,
        max_samplers: u32::MAX,
        max_written_images: u32::MAX,
        wide_types: all(&[base.shader_float64, v12.shader_buffer_int64_atomics, v12.shader_shared_int64_atomics]),
        exact_singles: false,
    })
}

/// The widths for which a mode can be set, given that some must be set together.
fn settable(
    independence: vk::ShaderFloatControlsIndependence,
    widths @ [halves, singles, doubles]: [vk::Bool32; 3],
) -> [bool; 3] {
    match independence {
        vk::ShaderFloatControlsIndependence::ALL => widths.map(|width| all(&[width])),
        vk::ShaderFloatControlsIndependence::TYPE_32_ONLY => {
            [all(&[halves, doubles]), all(&[singles]), all(&[halves, doubles])]
        }
        _ => [all(&widths); 3],
    }
}

/// With no operation taken to be correctly rounded.
pub fn reported(gpu: &Gpu) -> KernelFeatures {
    let (base, features, has) = (&gpu.adapter.features, &gpu.features, properties(gpu).1);
    KernelFeatures {
        floats: Floats { doubles: all(&[base.shader_float64]).then(Default::default), ..Default::default() },
        has_narrow_writes: all(&[
            features.v12.shader_int8,
            features.v12.storage_buffer8_bit_access,
            base.shader_int16,
            features.v11.storage_buffer16_bit_access,
        ]),
        keeps_denormals: settable(
            has.denorm_behavior_independence,
            [
                has.shader_denorm_preserve_float16,
                has.shader_denorm_preserve_float32,
                has.shader_denorm_preserve_float64,
            ],
        ),
        keeps_special_values: [
            has.shader_signed_zero_inf_nan_preserve_float16,
            has.shader_signed_zero_inf_nan_preserve_float32,
            has.shader_signed_zero_inf_nan_preserve_float64,
        ]
        .map(|width| all(&[width])),
        rounds_to_even: settable(
            has.rounding_mode_independence,
            [
                has.shader_rounding_mode_rte_float16,
                has.shader_rounding_mode_rte_float32,
                has.shader_rounding_mode_rte_float64,
            ],
        ),
        is_llvmpipe: has.driver_id == vk::DriverId::MESA_LLVMPIPE,
    }
}
