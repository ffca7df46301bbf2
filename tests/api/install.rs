//! `tepui install`, `uninstall` and `env`, and what the library shows to the system.

use std::fs;
use std::path::Path;
use std::process::Command;

use tepui_tests::child;
use tepui_tests::command::{fails, library_path, succeeds};
use tepui_tests::loader::{MESA_MANIFEST, tepui};

const WFLINFO: [&str; 5] = ["wflinfo", "-p", "surfaceless_egl", "-a", "gles3"];

fn listing(folder: &Path) -> Vec<String> {
    let found = succeeds(Command::new("find").arg(folder).args(["-mindepth", "1", "-printf", "%P\n"]));
    let mut paths: Vec<String> = found.lines().map(str::to_owned).collect();
    paths.sort();
    paths
}

#[test]
fn an_installed_command_works_by_itself_and_uninstalls_without_a_trace() {
    let scratch = tempfile::tempdir().unwrap();
    let (prefix, cache) = (scratch.path().join("a prefix"), scratch.path().join("cache"));
    fs::create_dir_all(prefix.join("share/man")).unwrap();
    let before = listing(scratch.path());
    succeeds(tepui().args(["install", "--prefix"]).arg(&prefix));
    let installed = || {
        let mut command = Command::new(prefix.join("bin/tepui"));
        command.env("XDG_CACHE_HOME", &cache);
        command
    };
    succeeds(installed().args(["install", "--prefix"]).arg(&prefix));
    assert!(Path::new(&library_path(&mut installed())).starts_with(&prefix));
    assert!(succeeds(installed().arg("run").args(WFLINFO)).contains("renderer string: Tepui"));
    assert!(succeeds(installed().args(["run", "clinfo", "-l"])).contains("Tepui"));
    assert!(fs::read_to_string(prefix.join("share/man/man1/tepui-run.1")).unwrap().contains("TEPUI_DRIVER"));
    succeeds(Command::new("bash").arg(prefix.join("share/bash-completion/completions/tepui")));

    fs::write(prefix.join("bin/another"), "").unwrap();
    succeeds(installed().args(["uninstall", "--prefix"]).arg(&prefix));
    fs::remove_file(prefix.join("bin/another")).and_then(|()| fs::remove_dir(prefix.join("bin"))).unwrap();
    assert_eq!(listing(scratch.path()), before);
    fails(tepui().args(["uninstall", "--prefix"]).arg(&prefix), 1, "has left no");
}

#[test]
fn a_prefix_may_be_named_through_a_link() {
    let scratch = tempfile::tempdir().unwrap();
    let [real, link] = ["real", "link"].map(|name| scratch.path().join(name));
    fs::create_dir(&real).and_then(|()| std::os::unix::fs::symlink(&real, &link)).unwrap();
    succeeds(tepui().args(["install", "--prefix"]).arg(link.join("../link")));
    assert!(Path::new(&library_path(&mut Command::new(real.join("bin/tepui")))).starts_with(&link));
}

#[test]
fn a_file_of_anothers_is_not_replaced() {
    let prefix = tempfile::tempdir().unwrap();
    let other = prefix.path().join("bin/tepui");
    fs::create_dir(prefix.path().join("bin")).and_then(|()| fs::write(&other, "mine")).unwrap();
    fails(tepui().args(["install", "--prefix"]).arg(prefix.path()), 1, "is in the way");
    assert_eq!((fs::read_to_string(other).unwrap(), listing(prefix.path()).len()), ("mine".to_owned(), 2));
}

#[test]
fn a_staged_system_names_its_final_paths() {
    let stage = tempfile::tempdir().unwrap();
    succeeds(tepui().args(["install", "--prefix", "/usr"]).env("DESTDIR", stage.path()));
    let manifest = fs::read_to_string(stage.path().join("etc/OpenCL/vendors/tepui.icd")).unwrap();
    assert_eq!(manifest, "/usr/lib/tepui/libtepui.so\n");
    succeeds(tepui().args(["uninstall", "--prefix", "/usr"]).env("DESTDIR", stage.path()));
    assert_eq!(listing(stage.path()), [""; 0]);
}

#[test]
fn a_copy_of_an_installation_neither_removes_nor_needs_the_original() {
    let scratch = tempfile::tempdir().unwrap();
    let [original, copy] = ["original", "copy"].map(|name| scratch.path().join(name));
    succeeds(tepui().args(["install", "--prefix"]).arg(&original));
    succeeds(Command::new("cp").arg("-a").args([&original, &copy]));
    let before = listing(scratch.path());
    for verb in ["install", "uninstall"] {
        fails(tepui().args([verb, "--prefix"]).arg(&copy), 1, "another prefix");
    }
    assert_eq!(listing(scratch.path()), before);

    fs::remove_dir_all(original).unwrap();
    let mut moved = Command::new(copy.join("bin/tepui"));
    assert!(
        succeeds(moved.env("XDG_CACHE_HOME", scratch.path()).arg("run").args(WFLINFO))
            .contains("renderer string: Tepui")
    );
}

#[test]
fn installing_takes_no_program_from_another_driver() {
    let prefix = tempfile::tempdir().unwrap();
    succeeds(tepui().args(["install", "--prefix"]).arg(prefix.path()));
    let vendors = prefix.path().join("share/glvnd/egl_vendor.d");
    let report = || {
        succeeds(Command::new(WFLINFO[0]).args(&WFLINFO[1..]).env_clear().env("__EGL_VENDOR_LIBRARY_DIRS", &vendors))
    };
    assert!(report().contains("renderer string: Tepui"));
    fs::copy(MESA_MANIFEST, vendors.join("50_mesa.json")).unwrap();
    assert!(!report().contains("Tepui"));
}

#[test]
fn env_prints_what_run_sets() {
    let scratch = tempfile::tempdir().unwrap();
    let awkward = scratch.path().join("it's \"a\" `cache`");
    let command = |words: &[&str]| {
        let settings = [("OCL_ICD_FILENAMES", "other.so"), ("LD_LIBRARY_PATH", "/$(false)/lib")];
        succeeds(tepui().args(words).env("XDG_CACHE_HOME", &awkward).envs(settings))
    };
    let shown = "printenv OCL_ICD_FILENAMES LD_LIBRARY_PATH OCL_ICD_VENDORS __EGL_VENDOR_LIBRARY_FILENAMES; true";
    let script = format!("{}{shown}", command(&["env"]));
    let expected = command(&["run", "sh", "-c", shown]);
    assert_eq!(succeeds(Command::new("sh").args(["-c", &script]).env("OCL_ICD_FILENAMES", "other.so")), expected);
    let search_path = expected.lines().next().unwrap();
    assert!(command(&["env", "--format", "plain"]).contains(&format!("\nLD_LIBRARY_PATH={search_path}\n")));
    let escaped = search_path.replace('"', "\\\"").replace('$', "\\$");
    assert!(command(&["env", "--format", "dockerfile"]).contains(&format!("\nENV LD_LIBRARY_PATH=\"{escaped}\"\n")));
}

#[test]
fn the_library_needs_only_the_c_runtime_and_exports_only_the_apis() {
    let library = library_path(&mut tepui());
    let symbols = succeeds(Command::new("nm").args(["--dynamic", "--defined-only", "--just-symbols", &library]));
    let is_of_an_api = |name: &&str| {
        ["gl", "egl", "cl", "OSMesa", "__egl_Main", "__glx_Main"].iter().any(|start| name.starts_with(start))
    };
    assert_eq!(symbols.lines().filter(|name| !is_of_an_api(name)).collect::<Vec<_>>(), [""; 0]);
    let headers = succeeds(Command::new("objdump").args(["-p", &library]));
    let needed: Vec<&str> =
        headers.lines().filter_map(|line| line.trim().strip_prefix("NEEDED")).map(str::trim).collect();
    let is_runtime =
        |name: &&str| ["libc.", "libm.", "libgcc_s.", "ld-linux"].iter().any(|start| name.starts_with(start));
    assert!(!needed.is_empty() && needed.iter().all(is_runtime), "{needed:?}");
}

#[test]
fn every_api_shows_the_commands_version() {
    let version = succeeds(tepui().arg("--version")).replace("tepui", "Tepui");
    assert_eq!(version.trim_end(), concat!("Tepui ", env!("CARGO_PKG_VERSION")));
    let has = |report: &str, start| {
        report.lines().any(|line| line.trim().starts_with(start) && line.ends_with(version.trim_end()))
    };
    assert!(has(&succeeds(tepui().arg("run").args(WFLINFO).envs(child::mesa())), "OpenGL version"));
    assert!(has(&succeeds(tepui().args(["run", "clinfo"])), "Platform Version"));
}
