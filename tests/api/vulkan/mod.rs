//! The Vulkan driver, on lavapipe.

#[cfg(feature = "cpu")]
mod again;
mod faults;
mod images;
mod kernels;
mod pictures;

use std::os::unix::fs::symlink;
use std::process::Command;
use std::sync::LazyLock;

use tepui_tests::child::Setting;
use tepui_tests::command::succeeds;
use tepui_tests::loader::profile_folder;

/// The driver on lavapipe. An error that the validation layers find ends the process.
fn validated() -> Setting {
    vec![
        ("TEPUI_DRIVER", "vulkan"),
        ("TEPUI_VULKAN_DEVICE", "llvmpipe"),
        ("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"),
        ("VK_LAYER_SETTINGS_PATH", concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/vk_layer_settings.txt")),
    ]
}

/// The same behind `tests/faulty_vulkan.rs`, with one of its variables set.
fn faulty(variable: &'static str, value: &'static str) -> Setting {
    static PLACES: LazyLock<[String; 2]> = LazyLock::new(|| {
        let folder = profile_folder().join("examples");
        assert!(folder.join("libfaulty_vulkan.so").exists(), "run `cargo build --examples` first");
        // An earlier run may have left it.
        let _ = symlink("libfaulty_vulkan.so", folder.join("libvulkan.so.1"));
        let files = succeeds(Command::new("dpkg").args(["-L", "libvulkan1"]));
        [folder.to_str().unwrap(), files.lines().find(|file| file.ends_with("/libvulkan.so.1")).unwrap()]
            .map(str::to_owned)
    });
    [validated(), vec![("LD_LIBRARY_PATH", &PLACES[0]), ("REAL_VULKAN", &PLACES[1]), (variable, value)]].concat()
}
