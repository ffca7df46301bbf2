//! SPIR-V: `spirv-val` must accept each module, and lavapipe runs them.

mod device;
mod floats;
mod kernels;
mod shaders;

use std::io::Write;
use std::process::{Command, Stdio};

use tepui_translators::spirv::listing;

fn validate(name: &str, code: &[u32]) {
    let mut command = Command::new("spirv-val");
    command.args(["--target-env", "vulkan1.3", "-"]).stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("spirv-tools is installed");
    child.stdin.take().unwrap().write_all(bytemuck::cast_slice(code)).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}{name}: {}", listing(code), String::from_utf8_lossy(&output.stderr));
}
