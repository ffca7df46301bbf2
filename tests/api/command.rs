//! The `tepui` command.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::BufReader;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

use tepui_tests::command::{fails, library_path, succeeds};
use tepui_tests::loader::tepui;
use tepui_tests::{XServer, child};

const WFLINFO: [&str; 7] = ["run", "--", "wflinfo", "-p", "surfaceless_egl", "-a", "gles3"];

#[test]
fn run_passes_on_arguments_untouched() {
    let words = ["", "two words", "--help", "--", "$HOME;*"].map(OsStr::new);
    for start in [&["run", "--"][..], &["run"]] {
        let output =
            child::finish(tepui().args(start).args(["printf", "[%s]"]).args(words).arg(OsStr::from_bytes(b"\xff")));
        assert_eq!(output.stdout, b"[][two words][--help][--][$HOME;*][\xff]");
    }
}

#[test]
fn run_becomes_the_program() {
    let shell = |script| child::finish(tepui().args(["run", "--", "sh", "-c", script]));
    assert_eq!(shell("exit 37").status.code(), Some(37));
    assert_eq!(shell("kill -TERM $$").status.signal(), Some(libc::SIGTERM));
    assert_eq!(shell("echo $PPID").stdout, format!("{}\n", std::process::id()).as_bytes());
}

#[test]
fn run_leaves_signals_as_it_found_them() {
    let show = "grep -E 'Sig(Ign|Blk)' /proc/self/status";
    for setup in ["true", "trap '' HUP PIPE"] {
        let script = format!("{setup}; {show}; \"$0\" run -- {show}");
        let built = tepui();
        let cache = built.get_envs().filter_map(|(name, value)| Some((name, value?)));
        let masks = succeeds(Command::new("sh").args(["-c", &script]).arg(built.get_program()).envs(cache));
        let (direct, through) = masks.split_at(masks.len() / 2);
        assert_eq!(direct, through, "{setup}");
    }
}

#[test]
fn run_has_its_own_statuses_for_its_own_failures() {
    fails(tepui().args(["run", "--", "tepui-no-such-program"]), 127, "cannot run tepui-no-such-program");
    fails(tepui().args(["run", "--", "/"]), 126, "cannot run /");
    fails(tepui().args(["run", "--driver", "nonesuch", "--", "true"]), 125, "this build has: cpu");
    for (name, value) in [("TEPUI_THREADS", "0"), ("TEPUI_ISA", "mmx"), ("TEPUI_DUMP", "all")] {
        fails(tepui().args(["run", "--", "true"]).env(name, value), 125, &format!("{name} is \"{value}\": expected"));
    }
    fails(tepui().arg("run"), 2, "PROGRAM");
}

#[test]
fn programs_reach_tepui_whatever_was_selected_before() {
    let report = succeeds(tepui().args(WFLINFO).envs(child::mesa()).env("TEPUI_THREADS", "3"));
    assert!(report.contains("renderer string: Tepui") && report.contains("3 threads"), "{report}");
    let nested = succeeds(tepui().arg("run").arg(tepui().get_program()).args(WFLINFO));
    assert!(nested.contains("renderer string: Tepui"), "{nested}");
}

#[test]
fn programs_do_not_fall_back_to_mesa() {
    let server = XServer::start(24, &[]);
    for platform in ["glx", "x11_egl"] {
        let words = ["-p", platform, "-a", "gl"];
        let on_mesa = succeeds(Command::new("wflinfo").args(words).envs(child::mesa()).env("DISPLAY", &server.name));
        assert!(on_mesa.contains("llvmpipe"), "{on_mesa}");
        let report = succeeds(tepui().args(["run", "wflinfo"]).args(words).env("DISPLAY", &server.name));
        assert!(report.contains("Tepui"), "{report}");
        // A setting that goes wrong after the command has checked it.
        fails(
            tepui().args(["run", "env", "TEPUI_ISA=mmx", "wflinfo"]).args(words).env("DISPLAY", &server.name),
            1,
            "TEPUI_ISA is",
        );
    }
}

#[test]
fn a_damaged_cache_is_mended_and_an_unsafe_one_avoided() {
    let scratch = tempfile::tempdir().unwrap();
    let cache = scratch.path().join("a \"cache\"");
    let command = || {
        let mut command = tepui();
        command.env("XDG_CACHE_HOME", &cache).env("TMPDIR", scratch.path());
        command
    };
    let library = library_path(&mut command());
    assert!(Path::new(&library).starts_with(&cache));
    fs::write(&library, "cut short").unwrap();
    assert!(succeeds(command().args(WFLINFO)).contains("Tepui"));

    fs::set_permissions(cache.join("tepui"), fs::Permissions::from_mode(0o777)).unwrap();
    let library = library_path(&mut command());
    assert!(Path::new(&library).starts_with(scratch.path()) && !Path::new(&library).starts_with(&cache));
}

#[test]
fn info_names_the_versions() {
    let report = succeeds(tepui().arg("info").env("TEPUI_ISA", "interp"));
    for expected in [
        "cpu",
        "Tepui CPU (interp",
        "OpenCL 3.0",
        "cl_khr_fp64",
        "3.3 (Compatibility Profile)",
        "GL_ARB_vertex_program",
        "OpenGL ES 3.0",
        "GLSL ES 3.00",
        "GL_KHR_debug",
        "Stands in for:  nothing",
        "Missing:        nothing",
    ] {
        assert!(report.contains(expected), "{expected}: {report}");
    }
}

#[test]
fn compile_emits_each_form_for_each_target() {
    let folder = tempfile::tempdir().unwrap();
    let compile = |name: &str, source: &str, options: &[&str]| {
        fs::write(folder.path().join(name), source).unwrap();
        let mut command = tepui();
        command.current_dir(folder.path()).args(["compile", name]).args(options);
        command
    };
    let plain = "precision highp float;\nvarying vec4 v;\nvoid main() { gl_FragColor = sqrt(v); }\n";
    let emit = |source, target, form| succeeds(&mut compile("a.frag", source, &["--target", target, "--emit", form]));
    assert!(emit(plain, "interp", "ir").contains("sqrt"));
    for (target, register) in [("avx2", "ymm"), ("avx512", "zmm")] {
        let listing = emit(plain, target, "asm");
        assert!(listing.contains("vsqrtps") && listing.contains(register), "{listing}");
        assert!(!emit(plain, target, "bin").is_empty() && emit(plain, target, "stats").contains(char::is_numeric));
    }

    let vertex = "attribute vec4 p; void main() { gl_Position = p; }";
    succeeds(&mut compile("b.vert", vertex, &["--target", "avx2"]));
    succeeds(&mut compile("b.txt", vertex, &["--target", "avx2", "--stage", "vertex"]));
    fails(&mut compile("b.txt", vertex, &["--target", "avx2"]), 1, "give --stage");
    fails(&mut compile("b.vert", vertex, &["--target", "interp", "--emit", "asm"]), 1, "no machine code");
    fails(&mut compile("c.vert", "void main() {\n  nonesuch = 1;\n}", &["--target", "avx2"]), 1, "  nonesuch = 1;");
    fails(tepui().args(["compile", "missing.frag", "--target", "avx2"]), 1, "cannot read missing.frag");
}

#[test]
fn disasm_lists_a_binary_or_says_where_it_is_broken() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("shader.bin");
    let disasm = |chip| {
        let mut command = tepui();
        command.arg("disasm").arg(&file).args(["--chip", chip]);
        command
    };
    fails(&mut disasm("barts"), 1, "cannot read");
    fs::write(&file, 0x9520_0688_0000_8000_u64.to_le_bytes()).unwrap();
    assert_eq!(succeeds(&mut disasm("barts")), "0000 EXPORT_DONE PIXEL 0, R1.xyzw END_OF_PROGRAM\n");
    fails(&mut disasm("cayman"), 1, "at offset 0x8: the binary ends before the program does");
    fails(&mut disasm("tahiti"), 1, "unknown chip `tahiti`; the chips are r600, rv610,");
}

#[test]
fn demo_writes_a_picture_and_prints_its_rate() {
    let folder = tempfile::tempdir().unwrap();
    let report = succeeds(tepui().arg("demo").current_dir(folder.path()));
    assert!(report.starts_with("Tepui") && report.contains("frames per second"), "{report}");
    assert!(report.contains("23000 primes below 262144"), "{report}");
    let mut png =
        png::Decoder::new(BufReader::new(File::open(folder.path().join("tepui.png")).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; png.output_buffer_size().unwrap()];
    png.next_frame(&mut pixels).unwrap();
    let colours: std::collections::HashSet<_> = pixels.chunks(3).collect();
    assert!(colours.len() > 5000, "only {} colours", colours.len());
}

#[test]
fn each_frames_time_is_told_when_asked() {
    let folder = tempfile::tempdir().unwrap();
    for (dump, is_told) in [("frames", true), ("", false)] {
        let output = child::finish(tepui().env("TEPUI_DUMP", dump).current_dir(&folder).arg("demo"));
        let errors = String::from_utf8_lossy(&output.stderr);
        let told = errors.lines().any(|line| line.starts_with("tepui: frame ") && line.contains(", tiles "));
        assert!(output.status.success() && told == is_told, "{errors}");
        let locked =
            errors.split(", locked ").skip(1).map(|rest| rest.split_once(',').unwrap().0.parse::<f64>().unwrap());
        assert_eq!(locked.sum::<f64>() > 0.0, is_told, "{errors}");
    }
}
