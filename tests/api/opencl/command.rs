//! The command's OpenCL parts, and clinfo.

use std::fs;

use tepui_tests::command::{fails, succeeds};
use tepui_tests::loader::tepui;

#[test]
fn clinfo_finds_only_tepui_and_no_error() {
    let others = [
        ("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"),
        ("OCL_ICD_FILENAMES", "libpocl.so.2"),
        ("OCL_ICD_DEFAULT_PLATFORM", "1"),
    ];
    let report = succeeds(tepui().args(["run", "--", "clinfo"]).envs(others));
    let value = |name| report.lines().find_map(|line| line.trim().strip_prefix(name)).unwrap().trim();
    assert_eq!([value("Number of platforms"), value("Platform Name")], ["1", "Tepui"]);
    assert!(!report.contains('<') && !report.to_lowercase().contains("mesa"), "{report}");
    let inherited = succeeds(tepui().args(["run", "--", "env"]).envs(others));
    assert!(!inherited.contains("libpocl"), "the Khronos loader would add it");
}

#[test]
fn compile_takes_kernels_with_their_options() {
    let folder = tempfile::tempdir().unwrap();
    let source = "#include \"beside.h\"\n#include <far.h>
        kernel void root(global T *x) { x[get_global_id(0)] = F(x[get_global_id(0)]); }
        kernel void other(global int *x) { *x = sizeof(TEXT) == 6 ? 1 : -1; int check[sizeof(TEXT) == 6 ? 1 : -1]; }";
    for (name, text) in
        [("in here/a.cl", source), ("in here/beside.h", "#define T float"), ("far \"away\"/far.h", "#define F G")]
    {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    let compile = |options: &[&str]| {
        let mut command = tepui();
        command.current_dir(folder.path()).args(["compile", "in here/a.cl", "--target", "avx2", "-I", "far \"away\""]);
        command.args(["-D", r#"TEXT="a \"\\b""#]).args(options);
        command
    };
    let both = succeeds(&mut compile(&["-DG=sqrt", "--", "-cl-std=CL3.0"]));
    assert!(both.contains("; kernel root") && both.contains("; kernel other"), "{both}");
    assert!(succeeds(&mut compile(&["-DG=sqrt", "--kernel", "root", "--emit", "asm"])).contains("vsqrtps"));
    fails(&mut compile(&["-DG=sqrt", "--emit", "bin"]), 1, "choose one with --kernel");
    fails(&mut compile(&["-DG=sqrt", "--kernel", "nonesuch"]), 1, "there are: root, other");
    fails(&mut compile(&[]), 1, "x[get_global_id(0)] = F(");
}
