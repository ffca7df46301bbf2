//! Opens libglvnd's libEGL with one vendor selected: the built library, or in a child perhaps Mesa.

use std::ffi::{CStr, CString, c_char, c_void};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Once;
use std::{env, mem};

use crate::{child, desktop, egl, gl, gl1, opencl};

pub(crate) const VENDOR_VARIABLE: &str = "__EGL_VENDOR_LIBRARY_FILENAMES";
pub const MESA_MANIFEST: &str = "/usr/share/glvnd/egl_vendor.d/50_mesa.json";

static LOADED: Once = Once::new();

/// Cargo's folder for the profile that this test was built in.
pub fn profile_folder() -> PathBuf {
    let test = env::current_exe().unwrap();
    test.ancestors().find(|folder| folder.join("tepui").is_file()).expect("the command is built").to_owned()
}

/// The built command, which unpacks its library under Cargo's folder and not the user's.
pub fn tepui() -> Command {
    let mut command = Command::new(profile_folder().join("tepui"));
    command.env("XDG_CACHE_HOME", profile_folder().join("cache"));
    command
}

/// Runs `body` in a new process, with the r600 driver on a simulated card into which `faults` are injected.
pub fn on_card(chip: &str, faults: &str, body: impl FnOnce()) {
    child::isolated(&if child::is_child() { Vec::new() } else { card_setting(chip, faults) }, body);
}

/// Selects that driver and that card.
pub fn card_setting(chip: &str, faults: &str) -> child::Setting {
    let output = child::finish(tepui().args(["simulate", chip, "--inject", faults, "--", "printenv", "--null"]));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let environment: &str = String::from_utf8_lossy(&output.stdout).into_owned().leak();
    let variables = environment.split('\0').filter_map(|entry| entry.split_once('='));
    let own = variables.filter(|(name, _)| name.starts_with("TEPUI_CARD") || name.starts_with("LD_"));
    own.chain([("TEPUI_DRIVER", "r600")]).collect()
}

/// True in a child that draws the reference pictures.
pub fn is_mesa() -> bool {
    child::is_child() && env::var_os(VENDOR_VARIABLE).is_some_and(|manifest| manifest == MESA_MANIFEST)
}

/// Points both loaders at the built library, as `tepui run` does.
pub(crate) fn select() {
    static SELECTED: Once = Once::new();
    SELECTED.call_once(|| {
        for (name, is_wanted) in [(VENDOR_VARIABLE, !is_mesa()), ("OCL_ICD_VENDORS", !opencl::is_peer())] {
            if is_wanted {
                let output = tepui().args(["run", "--", "printenv", name]).output().unwrap();
                assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
                // No C code reads the environment yet: every test comes here first.
                unsafe { env::set_var(name, str::from_utf8(&output.stdout).unwrap().trim_end()) };
            }
        }
    });
}

/// Fills in the functions of [`egl`], [`gl`], [`gl1`] and [`desktop`].
pub fn load() {
    LOADED.call_once(|| unsafe {
        select();
        let library = libloading::Library::new("libEGL.so.1").expect("libglvnd is installed");
        let find = *library.get::<extern "C" fn(*const c_char) -> *const c_void>("eglGetProcAddress").unwrap();
        mem::forget(library);
        fill_in(|name| find(name.as_ptr()));
    });
}

/// In place of [`load`], for a program that has the stack linked in.
pub fn load_linked(find: fn(&CStr) -> *const c_void) {
    LOADED.call_once(|| fill_in(find));
}

fn fill_in(find: impl Fn(&CStr) -> *const c_void) {
    let find = |name: &str| find(&CString::new(name).unwrap());
    egl::load_with(find);
    gl::load_with(find);
    gl1::load_with(find);
    desktop::load_with(find);
}
