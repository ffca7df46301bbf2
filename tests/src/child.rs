//! Runs the current test again in a process of its own.
//!
//! The child starts at the top of the test and ends in its first call of [`results`] or [`isolated`].

use std::io::{Read, Seek};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{self, Command, Output, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use serde::Serialize;
use serde::de::DeserializeOwned;
use wait_timeout::ChildExt;

use crate::loader::{MESA_MANIFEST, VENDOR_VARIABLE};

/// Where a child leaves its result.
const RESULT_VARIABLE: &str = "TEPUI_TEST_RESULT";
/// Tells a hang from a slow machine. It is no measure of speed.
const PATIENCE: Duration = Duration::from_secs(120);

/// Environment variables and their values.
pub type Setting = Vec<(&'static str, &'static str)>;

pub fn is_child() -> bool {
    env::var_os(RESULT_VARIABLE).is_some()
}

pub fn test_name() -> String {
    thread::current().name().expect("called from the test's own thread").to_owned()
}

/// Selects the system's Mesa, without its shortcuts in sampling.
pub fn mesa() -> Setting {
    vec![
        (VENDOR_VARIABLE, MESA_MANIFEST),
        ("LIBGL_ALWAYS_SOFTWARE", "1"),
        ("GALLIUM_DRIVER", "llvmpipe"),
        ("GALLIVM_PERF", "no_aos_sampling,no_rho_approx,no_quad_lod"),
    ]
}

/// Each instruction set that the processor has, and the best of them with 1, 2 and 7 threads. Other drivers have one.
pub fn variants() -> Vec<Setting> {
    if env::var("TEPUI_DRIVER").is_ok_and(|driver| driver != "cpu") {
        return vec![Vec::new()];
    }
    let mut isas = vec!["interp"];
    #[cfg(target_arch = "x86_64")]
    {
        use std::is_x86_feature_detected as has;
        isas.extend((has!("avx2") && has!("fma") && has!("bmi2")).then_some("avx2"));
        isas.extend((has!("avx512bw") && has!("avx512dq") && has!("avx512vl")).then_some("avx512"));
    }
    let best = isas.pop().unwrap();
    let pairs = [(best, "1"), (best, "2"), (best, "7")].into_iter().chain(isas.into_iter().map(|isa| (isa, "2")));
    pairs.map(|(isa, threads)| vec![("TEPUI_ISA", isa), ("TEPUI_THREADS", threads)]).collect()
}

/// As [`Command::output`], but a command that hangs is killed and fails the test.
pub fn finish(command: &mut Command) -> Output {
    let files = [(); 2].map(|()| tempfile::tempfile().unwrap());
    command.stdin(Stdio::null()).stdout(files[0].try_clone().unwrap()).stderr(files[1].try_clone().unwrap());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let Some(status) = child.wait_timeout(PATIENCE).unwrap() else {
        child.kill().and_then(|()| child.wait()).unwrap();
        panic!("{command:?} hangs");
    };
    let [stdout, stderr] = files.map(|mut file| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
        bytes
    });
    Output { status, stdout, stderr }
}

/// The command that runs this test again, for a test that judges how the child ends.
pub fn again() -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", &test_name(), "--nocapture", "--include-ignored"]).env(RESULT_VARIABLE, "/dev/null");
    command
}

/// What `body` returns under each setting, each time in a new process.
pub fn results<T: Serialize + DeserializeOwned>(settings: &[Setting], body: impl FnOnce() -> T) -> Vec<T> {
    if let Some(path) = env::var_os(RESULT_VARIABLE) {
        fs::write(path, postcard::to_allocvec(&body()).unwrap()).unwrap();
        process::exit(0);
    }
    settings.iter().map(|setting| result(setting)).collect()
}

/// Runs `body` in a new process, where it may change what other tests share.
pub fn isolated(setting: &[(&str, &str)], body: impl FnOnce()) {
    if is_child() {
        results(&[], || {
            body();
            true
        });
    }
    assert!(result::<bool>(setting));
}

/// Runs `body` in a new process, and gives what that wrote to standard error.
pub fn complaints(setting: &[(&str, &str)], body: impl FnOnce()) -> String {
    if is_child() {
        body();
        process::exit(0);
    }
    let output = finish(again().envs(setting.iter().copied()));
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "with {setting:?}: {}\n{errors}", output.status);
    errors
}

/// Fails unless `work` succeeds there.
#[track_caller]
pub fn in_forked_child(work: impl FnOnce()) {
    unsafe {
        let (process, mut status) = (libc::fork(), -1);
        if process == 0 {
            // Nobody else would end it if it hung.
            libc::alarm(60);
            libc::exit(catch_unwind(AssertUnwindSafe(work)).is_err().into());
        }
        assert_eq!((libc::waitpid(process, &mut status, 0), status), (process, 0));
    }
}

fn result<T: DeserializeOwned>(setting: &[(&str, &str)]) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    let output = finish(again().envs(setting.iter().copied()).env(RESULT_VARIABLE, file.path()));
    let errors = String::from_utf8_lossy(&output.stderr);
    // The library catches its panics, and may have no call to report one to.
    assert!(output.status.success() && !errors.contains("panicked"), "with {setting:?}: {}\n{errors}", output.status);
    postcard::from_bytes(&fs::read(file.path()).unwrap()).expect("the child ran the body")
}
