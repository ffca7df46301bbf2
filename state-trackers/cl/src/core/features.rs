//! The extensions and optional language features that a device has.

use tepui_clc::Target;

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

const FEATURES: &[&str] = &["__opencl_c_3d_image_writes", "__opencl_c_images", "__opencl_c_int64"];
const WIDE_FEATURES: &[&str] = &["__opencl_c_read_write_images", "__opencl_c_fp64"];

pub fn extensions(wide_types: bool) -> Vec<&'static str> {
    [EXTENSIONS, if wide_types { WIDE_EXTENSIONS } else { &[] }].concat()
}

pub fn language_features(wide_types: bool) -> Vec<&'static str> {
    [FEATURES, if wide_types { WIDE_FEATURES } else { &[] }].concat()
}

/// What the front end is told about a device.
pub fn compiler_target(address_bits: u32, wide_types: bool) -> Target {
    let features = extensions(wide_types).into_iter().chain(language_features(wide_types)).map(str::to_owned).collect();
    Target { address_bits, features }
}
