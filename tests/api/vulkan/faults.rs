//! When Vulkan is absent, lacks something or fails.

use std::fs;
use std::ptr::null_mut;

use tepui_tests::child;
use tepui_tests::command::{fails, succeeds};
use tepui_tests::loader::tepui;
use tepui_tests::opencl::*;

use super::{faulty, validated};
use crate::faults::*;

#[test]
fn what_is_missing_is_named_and_other_drivers_still_work() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("libvulkan.so.1"), "").unwrap();
    let cases = [
        (vec![("LD_LIBRARY_PATH", folder.path().to_str().unwrap())], "no Vulkan loader"),
        (vec![("VK_ICD_FILENAMES", "/dev/null")], "no Vulkan device"),
        (faulty("VULKAN_LACKS", "geometryShader"), "lacks geometryShader"),
        (faulty("VULKAN_LACKS", "VK_EXT_transform_feedback"), "lacks VK_EXT_transform_feedback"),
    ];
    for (setting, complaint) in cases {
        fails(tepui().envs(setting.clone()).args(["run", "--driver", "vulkan", "--", "true"]), 125, complaint);
        if cfg!(feature = "cpu") {
            let report = succeeds(tepui().envs(setting).env("TEPUI_DRIVER", "cpu").arg("info"));
            assert!(report.contains(complaint) && report.contains("Tepui CPU"), "{report}");
        }
    }
}

#[test]
fn a_device_is_chosen_by_its_number_or_its_name() {
    let report = succeeds(tepui().envs(validated()).arg("info"));
    let listed = report.lines().find_map(|line| line.strip_prefix("Vulkan devices:")).unwrap();
    let number = listed.split(';').find_map(|device| Some(device.split_once(": llvmpipe")?.0.trim())).unwrap();
    for choice in [number, "LLVMpipe"] {
        let report = succeeds(tepui().envs(validated()).env("TEPUI_VULKAN_DEVICE", choice).arg("info"));
        assert!(report.contains("Tepui Vulkan (llvmpipe"), "{report}");
    }
    fails(tepui().envs(validated()).env("TEPUI_VULKAN_DEVICE", "99").args(["run", "true"]), 125, "there are: 0: ");
}

#[test]
fn a_lost_device_loses_a_context() {
    for number in ["1", "2", "3", "4"] {
        child::isolated(&faulty("VULKAN_LOST_AT", number), loses_a_context);
    }
}

#[test]
fn a_lost_device_fails_a_kernel() {
    for number in ["1", "2", "3"] {
        child::isolated(&faulty("VULKAN_LOST_AT", number), || {
            let rig = Rig::open();
            assert_eq!((0..ROUNDS).try_for_each(|value| compute(&rig, value)), Err(CL_OUT_OF_RESOURCES));
            rig.finish();
        });
    }
}

#[test]
fn opengl_runs_out_of_memory_and_recovers() {
    child::isolated(&faulty("VULKAN_MEGABYTES", "64"), exhausts_opengl_and_recovers);
}

#[test]
fn opencl_runs_out_of_memory_and_recovers() {
    child::isolated(&faulty("VULKAN_MEGABYTES", "64"), || unsafe {
        let rig = Rig::open();
        assert_eq!(new!(clCreateBuffer(rig.context, 0, 5 * BIG, null_mut())), Err(CL_MEM_OBJECT_ALLOCATION_FAILURE));
        assert_eq!(compute(&rig, 7), Ok(()));
    });
}

#[test]
fn a_forked_child_finds_the_device_lost_and_its_parent_goes_on() {
    child::isolated(&validated(), || {
        let _context = robust_context();
        assert!(draw(1));
        child::in_forked_child(|| assert!(!draw(2)));
        assert!(draw(3));
    });
}
