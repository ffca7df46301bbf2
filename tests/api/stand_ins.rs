//! Programs on a system whose loaders are missing, or are another driver's own.

use std::fs;
use std::process::Command;

use tempfile::TempDir;
use tepui_tests::command::{library_path, succeeds};
use tepui_tests::loader::tepui;
use tepui_tests::{XServer, child};

const LOADERS: [&str; 7] = [
    "libEGL.so.1",
    "libGL.so.1",
    "libGLX.so.0",
    "libOpenGL.so.0",
    "libGLESv2.so.2",
    "libGLESv1_CM.so.1",
    "libOpenCL.so.1",
];

/// A folder that hides these libraries behind files that cannot be loaded.
fn hide(names: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    names.iter().for_each(|name| fs::write(folder.path().join(name), "").unwrap());
    folder
}

/// What the program printed, and whether libglvnd was loaded in it.
fn run(hidden: &TempDir, display: &str, words: &[&str]) -> (String, bool) {
    let mut command = tepui();
    command.env("LD_LIBRARY_PATH", hidden.path()).env("DISPLAY", display);
    let output = child::finish(command.args(["run", "env", "LD_DEBUG=files"]).args(words));
    let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(output.status.success() && !errors.contains("no version information"), "{words:?}: {out}{errors}");
    (out, errors.contains("libGLdispatch"))
}

#[test]
fn programs_run_with_no_loader() {
    let (hidden, server) = (hide(&LOADERS), XServer::start(24, &[]));
    for platform in ["surfaceless_egl", "x11_egl", "glx"] {
        for api in ["gl", "gles1", "gles3"] {
            let (report, has_glvnd) = run(&hidden, &server.name, &["wflinfo", "-p", platform, "-a", api]);
            assert!(report.contains("renderer string: Tepui") && !has_glvnd, "{platform} {api}: {report}");
        }
    }
    let (report, has_glvnd) = run(&hidden, &server.name, &["glmark2-es2", "--validate", "-b", "texture"]);
    assert!(report.contains("Validation: Success") && !has_glvnd, "{report}");
    let (report, _) = run(&hidden, "", &["clinfo"]);
    assert!(report.contains("Tepui CPU") && !report.contains("ICD loader Name"), "{report}");
    let nested = run(&hidden, "", &[tepui().get_program().to_str().unwrap(), "run", "clinfo", "-l"]);
    assert!(nested.0.contains("Tepui CPU"), "{}", nested.0);
}

#[test]
fn a_display_of_no_known_kind_is_refused() {
    let script = "import ctypes
egl = ctypes.CDLL('libEGL.so.1')
print([egl.eglGetDisplay(native) for native in (ctypes.c_void_p(8), ctypes.c_void_p(7), ctypes.create_string_buffer(256))])";
    assert_eq!(run(&hide(&LOADERS), "", &["python3", "-c", script]), ("[0, 0, 0]\n".to_owned(), false));
}

#[test]
fn libglvnds_contexts_are_kept_where_only_a_library_of_functions_is_missing() {
    let (report, has_glvnd) = run(&hide(&["libGLESv2.so.2"]), "", &["wflinfo", "-p", "surfaceless_egl", "-a", "gles2"]);
    assert!(report.contains("renderer string: Tepui") && has_glvnd, "{report}");
}

#[test]
fn a_stand_in_does_not_hide_a_real_loader() {
    let script = "import ctypes, sys
ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL)
address = lambda library, name: ctypes.cast(ctypes.CDLL(library)[name], ctypes.c_void_p).value
for library, name in ('libEGL.so.1', 'eglMakeCurrent'), ('libGL.so.1', 'glXMakeCurrent'), ('libGL.so.1', 'glClear'):
    assert address(None, name) == address(library, name), name";
    for missing in ["libGLESv1_CM.so.1", "libOpenCL.so.1"] {
        assert!(run(&hide(&[missing]), "", &["python3", "-c", script, missing]).1);
    }
}

#[test]
fn the_tests_of_the_window_systems_pass_with_no_loader() {
    let hidden = hide(&LOADERS);
    let mut command = tepui();
    command.env("LD_LIBRARY_PATH", hidden.path()).arg("run").arg(std::env::current_exe().unwrap());
    let report = succeeds(command.args(["egl_api::", "glx::", "opencl::errors"]));
    assert!(!report.contains(" 0 passed"), "{report}");
}

#[test]
fn every_function_of_the_loaders_is_there() {
    let exports = |library: &str| {
        let symbols = succeeds(Command::new("nm").args(["--dynamic", "--defined-only", "--just-symbols", library]));
        symbols.lines().map(|name| name.split('@').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let own = exports(&library_path(&mut tepui()));
    // libGL has every extension besides, and programs ask for those by `glXGetProcAddress`.
    for name in LOADERS.into_iter().filter(|&name| name != "libGL.so.1") {
        let mut missing = exports(succeeds(Command::new("gcc").arg(format!("-print-file-name={name}"))).trim_end());
        missing.retain(|name| name.starts_with(|first: char| first.is_ascii_lowercase()) && !own.contains(name));
        assert_eq!(missing, [""; 0], "{name}");
    }
}
