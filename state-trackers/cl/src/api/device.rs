//! What the device says about itself.

use std::fs::File;
use std::io::{BufRead, BufReader};

use opencl_sys::*;

use super::platform::{self, Device, Platform, versioned};
use super::queue::QUEUE_BITS;
use crate::core::{device, features};
use crate::error::{Result, UNKNOWN_QUERY, require};
use crate::ffi::{Out, Reply};

const ROUNDINGS: cl_device_fp_config = CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
const IEEE: cl_device_fp_config = ROUNDINGS | CL_FP_INF_NAN | CL_FP_DENORM | CL_FP_FMA;
const ATOMICS: cl_device_atomic_capabilities = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
/// For each kind of argument. Where the device sets no limit, the queries still need a number.
const MAX_ARGUMENTS: u32 = 128;

/// A root device has no count of references.
pub fn retain_or_release(_: Device) -> Result<()> {
    Ok(())
}

pub fn host_timer(Device(device): Device, host: Out<u64>) -> Result<()> {
    require!(!host.is_null(), CL_INVALID_VALUE, "the pointer is null");
    host.set(device.pipe.timestamp());
    Ok(())
}

pub fn timers(Device(device): Device, own: Out<u64>, host: Out<u64>) -> Result<()> {
    require!(!own.is_null() && !host.is_null(), CL_INVALID_VALUE, "a pointer is null");
    let now = device.pipe.timestamp();
    own.set(now);
    host.set(now);
    Ok(())
}

fn host_megahertz() -> Option<u32> {
    let mut lines = BufReader::new(File::open("/proc/cpuinfo").ok()?).lines().map_while(std::result::Result::ok);
    let line = lines.find(|line| line.starts_with("cpu MHz"))?;
    line.split([':', '.']).nth(1)?.trim().parse().ok()
}

fn host_cache_size() -> u64 {
    let levels = [libc::_SC_LEVEL1_DCACHE_SIZE, libc::_SC_LEVEL2_CACHE_SIZE, libc::_SC_LEVEL3_CACHE_SIZE];
    // SAFETY: it only asks.
    levels.map(|level| unsafe { libc::sysconf(level) }).into_iter().fold(0, libc::c_long::max) as u64
}

pub fn query(Device(device): Device, name: u32, reply: Reply) -> Result<()> {
    let (graphics, caps) = (device.pipe.caps(), device.caps);
    let group_size = caps.max_group_size as usize;
    let each_at = |names: Vec<_>, version| versioned(names.into_iter().map(|name| (name, version)));
    match name {
        CL_DEVICE_TYPE => reply.value(device.kind()),
        CL_DEVICE_NAME => reply.text(format!("{} {}", platform::NAME, graphics.name)),
        CL_DEVICE_VENDOR => reply.text(platform::NAME),
        CL_DEVICE_PLATFORM => reply.handle(Platform::handle()),
        CL_DEVICE_PROFILE => reply.text(platform::PROFILE),
        CL_DEVICE_VERSION => reply.text(platform::VERSION),
        CL_DEVICE_NUMERIC_VERSION => reply.value(platform::NUMERIC_VERSION),
        CL_DRIVER_VERSION => reply.text(env!("CARGO_PKG_VERSION")),
        // The form of a version, for a device that has passed none.
        CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED => reply.text("v0000-01-01-00"),
        // The newest that has every feature of those before it.
        CL_DEVICE_OPENCL_C_VERSION => reply.text("OpenCL C 1.2 Tepui"),
        CL_DEVICE_OPENCL_C_ALL_VERSIONS => {
            let versions = [(1, 0), (1, 1), (1, 2), (3, 0)];
            reply.list(&versioned(versions.map(|(major, minor)| ("OpenCL C", make_version(major, minor, 0)))))
        }
        CL_DEVICE_OPENCL_C_FEATURES => {
            reply.list(&each_at(features::language_features(caps.wide_types), platform::NUMERIC_VERSION))
        }
        CL_DEVICE_EXTENSIONS => reply.text(features::extensions(caps.wide_types).join(" ")),
        CL_DEVICE_EXTENSIONS_WITH_VERSION => {
            reply.list(&each_at(features::extensions(caps.wide_types), platform::EXTENSION_VERSION))
        }

        CL_DEVICE_MAX_COMPUTE_UNITS => reply.value(caps.units),
        CL_DEVICE_MAX_CLOCK_FREQUENCY => reply.value(caps.is_cpu.then(host_megahertz).flatten().unwrap_or(0)),
        CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS => reply.value(3u32),
        CL_DEVICE_MAX_WORK_ITEM_SIZES => reply.value([group_size; 3]),
        CL_DEVICE_MAX_WORK_GROUP_SIZE => reply.value(group_size),
        CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => reply.value(caps.lanes as usize),
        // Work-items fill the lanes, so a kernel gains nothing by vectors of its own.
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR..=CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT
        | CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR..=CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT => reply.value(1u32),
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE
        | CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF
        | CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
        | CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF => reply.value(u32::from(caps.wide_types)),
        CL_DEVICE_SINGLE_FP_CONFIG if caps.exact_singles => reply.value(IEEE | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
        CL_DEVICE_SINGLE_FP_CONFIG => reply.value(CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN),
        CL_DEVICE_DOUBLE_FP_CONFIG | CL_DEVICE_HALF_FP_CONFIG => reply.value(if caps.wide_types { IEEE } else { 0 }),
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES => reply.value(ATOMICS),
        CL_DEVICE_ATOMIC_FENCE_CAPABILITIES => reply.value(ATOMICS | CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
        CL_DEVICE_EXECUTION_CAPABILITIES => reply.value(CL_EXEC_KERNEL),
        CL_DEVICE_QUEUE_ON_HOST_PROPERTIES => reply.value(QUEUE_BITS),
        CL_DEVICE_PROFILING_TIMER_RESOLUTION => reply.value(1usize),

        CL_DEVICE_ADDRESS_BITS => reply.value(caps.address_bits),
        CL_DEVICE_GLOBAL_MEM_SIZE => reply.value(caps.global_memory),
        CL_DEVICE_MAX_MEM_ALLOC_SIZE | CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE => reply.value(caps.max_buffer_size),
        CL_DEVICE_MEM_BASE_ADDR_ALIGN => reply.value(8 * device::Device::ALIGNMENT as u32),
        CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE => reply.value(device::Device::ALIGNMENT as u32),
        CL_DEVICE_GLOBAL_MEM_CACHE_TYPE => reply.value(if caps.is_cpu { CL_READ_WRITE_CACHE } else { CL_NONE }),
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE => reply.value(if caps.is_cpu { host_cache_size() } else { 0 }),
        CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE => reply.value(64u32),
        CL_DEVICE_LOCAL_MEM_TYPE => reply.value(if caps.is_cpu { CL_GLOBAL } else { CL_LOCAL }),
        CL_DEVICE_LOCAL_MEM_SIZE => reply.value(u64::from(caps.local_memory)),
        CL_DEVICE_HOST_UNIFIED_MEMORY => reply.flag(caps.is_cpu),
        CL_DEVICE_PRINTF_BUFFER_SIZE => reply.value(device::Device::PRINT_BUFFER_SIZE),
        CL_DEVICE_MAX_PARAMETER_SIZE => reply.value(4096usize),
        CL_DEVICE_MAX_CONSTANT_ARGS | CL_DEVICE_MAX_READ_IMAGE_ARGS => reply.value(MAX_ARGUMENTS),
        CL_DEVICE_MAX_SAMPLERS => reply.value(caps.max_samplers.min(MAX_ARGUMENTS)),
        CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS if !caps.wide_types => reply.value(0u32),
        CL_DEVICE_MAX_WRITE_IMAGE_ARGS | CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS => {
            reply.value(caps.max_written_images.min(MAX_ARGUMENTS))
        }

        CL_DEVICE_IMAGE2D_MAX_WIDTH | CL_DEVICE_IMAGE2D_MAX_HEIGHT => reply.value(graphics.max_texture_size as usize),
        CL_DEVICE_IMAGE3D_MAX_WIDTH..=CL_DEVICE_IMAGE3D_MAX_DEPTH => reply.value(graphics.max_3d_texture_size as usize),
        CL_DEVICE_IMAGE_MAX_ARRAY_SIZE => reply.value(graphics.max_array_layers as usize),
        CL_DEVICE_IMAGE_MAX_BUFFER_SIZE => reply.value(caps.max_buffer_image_width),
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT | CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT => reply.value(1u32),

        CL_DEVICE_AVAILABLE
        | CL_DEVICE_COMPILER_AVAILABLE
        | CL_DEVICE_LINKER_AVAILABLE
        | CL_DEVICE_ENDIAN_LITTLE
        | CL_DEVICE_IMAGE_SUPPORT
        | CL_DEVICE_PREFERRED_INTEROP_USER_SYNC => reply.flag(true),
        CL_DEVICE_REFERENCE_COUNT => reply.value(1u32),
        _ => query_absent(name, reply),
    }
}

/// What the device lacks, by the type of the answer.
fn query_absent(name: u32, reply: Reply) -> Result<()> {
    match name {
        CL_DEVICE_ERROR_CORRECTION_SUPPORT
        | CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT
        | CL_DEVICE_MAX_NUM_SUB_GROUPS
        | CL_DEVICE_MAX_ON_DEVICE_EVENTS
        | CL_DEVICE_MAX_ON_DEVICE_QUEUES
        | CL_DEVICE_MAX_PIPE_ARGS
        | CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT
        | CL_DEVICE_PARTITION_MAX_SUB_DEVICES
        | CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS
        | CL_DEVICE_PIPE_MAX_PACKET_SIZE
        | CL_DEVICE_PIPE_SUPPORT
        | CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT
        | CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT
        | CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT
        | CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE
        | CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE
        | CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS
        | CL_DEVICE_VENDOR_ID
        | CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT => reply.value(0u32),
        CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES
        | CL_DEVICE_PARTITION_AFFINITY_DOMAIN
        | CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES
        | CL_DEVICE_SVM_CAPABILITIES => reply.value(0u64),
        CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE
        | CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE
        | CL_DEVICE_PARENT_DEVICE
        | CL_DEVICE_PARTITION_PROPERTIES => reply.value(0usize),
        CL_DEVICE_BUILT_IN_KERNELS | CL_DEVICE_IL_VERSION => reply.text(""),
        CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION | CL_DEVICE_ILS_WITH_VERSION | CL_DEVICE_PARTITION_TYPE => {
            reply.list::<u8>(&[])
        }
        _ => Err(UNKNOWN_QUERY),
    }
}
