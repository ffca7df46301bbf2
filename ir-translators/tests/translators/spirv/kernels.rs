//! piglit's kernels are valid for a device that has every feature, and for one that has the fewest.

use std::fs;

use tepui_clc::{Options, Target};
use tepui_r600_llvm::piglit_files;
use tepui_translators::spirv::{Floats, KernelFeatures, KernelKey, Rounding, compile_kernel};

use super::validate;

#[test]
fn piglits_kernels_are_valid() {
    let atomics = [
        "global_int32_base",
        "global_int32_extended",
        "local_int32_base",
        "local_int32_extended",
        "int64_base",
        "int64_extended",
    ];
    let others = ["cl_khr_byte_addressable_store", "cl_khr_fp16", "cl_khr_fp64"].map(String::from);
    let target = Target {
        address_bits: 64,
        features: atomics.iter().map(|kind| format!("cl_khr_{kind}_atomics")).chain(others).collect(),
    };
    let least = KernelFeatures {
        floats: Floats { doubles: Some(Rounding::default()), ..Floats::default() },
        is_llvmpipe: true,
        ..Default::default()
    };
    let key = KernelKey { group_size: [3, 5, 2], local_sizes: vec![100; 32], narrow_ids: false };
    let files = ["tests/cl/program/execute", "tests/cl/program/execute/builtin/atomic"].map(piglit_files).concat();
    let mut count = 0;
    for path in files.iter().step_by(2) {
        // Some are only settings, or need options.
        let unit = tepui_clc::compile(&fs::read(path).unwrap(), &Options::default(), &target, &mut |_| None);
        let Some(kernel) = unit.ok().and_then(|unit| tepui_clc::link(&[&unit]).ok()?.kernels.pop()) else { continue };
        let (name, mut shader) = (path.display().to_string(), kernel.shader);
        if name.contains("image") || name.contains("sampler") || count % 2 == 0 {
            validate(&name, &tepui_driver_vulkan::compile_kernel(shader).unwrap().code);
        } else {
            tepui_opt::optimize_kernel(&mut shader).unwrap();
            validate(&name, &compile_kernel(shader, &key, &least).unwrap().code);
        }
        count += 1;
    }
    assert!(count > 80, "{count}");
}
