//! The extensions and optional language features that a device has.

use tepui_clc::Target;
use tepui_pipe::ComputeCaps;

const EXTENSIONS: &[&str] = &[
    "cl_khr_3d_image_writes",
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_icd",
    "cl_khr_image2d_from_buffer",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
];
const WIDE_EXTENSIONS: &[&str] =
    &["cl_khr_fp16", "cl_khr_fp64", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"];

const FEATURES: &[&str] =
    &["__opencl_c_3d_image_writes", "__opencl_c_images", "__opencl_c_int64", "__opencl_c_read_write_images"];
const WIDE_FEATURES: &[&str] = &["__opencl_c_fp64"];

pub fn extensions(caps: &ComputeCaps) -> Vec<&'static str> {
    [EXTENSIONS, if caps.wide_types { WIDE_EXTENSIONS } else { &[] }].concat()
}

pub fn language_features(caps: &ComputeCaps) -> Vec<&'static str> {
    [FEATURES, if caps.wide_types { WIDE_FEATURES } else { &[] }].concat()
}

/// What the front end is told about a device.
pub fn compiler_target(caps: &ComputeCaps) -> Target {
    let features = extensions(caps).into_iter().chain(language_features(caps)).map(str::to_owned).collect();
    Target { address_bits: caps.address_bits, features }
}
