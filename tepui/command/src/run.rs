//! `tepui run`: sets the environment and becomes the program.

use std::env;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Error, Result, ensure};

use crate::folder::EGL_MANIFEST;
use crate::library::{Library, egl_ignores_vendors};

// The statuses of `env` and `timeout`, which a program's own are unlikely to be taken for.
const OWN_FAILURE: u8 = 125;
const CANNOT_EXECUTE: u8 = 126;
const NOT_FOUND: u8 = 127;

/// Rust ignores `SIGPIPE` before `main` and resets it in `exec`, but the program should get what the caller set.
static INHERITED_SIGPIPE: AtomicUsize = AtomicUsize::new(libc::SIG_DFL);

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn note_sigpipe() {
        // SAFETY: this installs no handler.
        INHERITED_SIGPIPE.store(unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) }, Ordering::Relaxed);
    }
    note_sigpipe
};

#[derive(clap::Args)]
pub struct Arguments {
    /// The driver to use, as TEPUI_DRIVER would name it
    #[arg(long, value_name = "NAME")]
    driver: Option<String>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    words: Vec<OsString>,
}

pub fn run(arguments: &Arguments) -> ExitCode {
    exec(&arguments.words, |command| prepare(arguments, command))
}

/// Becomes the program, in the environment that `prepare` sets.
pub fn exec(words: &[OsString], prepare: impl FnOnce(&mut Command) -> Result<()>) -> ExitCode {
    let mut command = Command::new(&words[0]);
    if let Err(error) = prepare(command.args(&words[1..])) {
        return crate::fail(&error, OWN_FAILURE);
    }
    // SAFETY: a new process inherits only the default action or `SIG_IGN`, and `signal` is async-signal-safe.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGPIPE, INHERITED_SIGPIPE.load(Ordering::Relaxed));
            Ok(())
        });
    }
    let error = command.exec();
    let status = if error.kind() == ErrorKind::NotFound { NOT_FOUND } else { CANNOT_EXECUTE };
    crate::fail(&Error::new(error).context(format!("cannot run {}", words[0].display())), status)
}

fn prepare(arguments: &Arguments, command: &mut Command) -> Result<()> {
    if let Some(driver) = &arguments.driver {
        // SAFETY: there is no other thread.
        unsafe { env::set_var("TEPUI_DRIVER", driver) };
    }
    let library = Library::open()?;
    library.check()?;
    ensure!(!egl_ignores_vendors(), "this system's libEGL.so.1 is not libglvnd's, so programs would not reach Tepui");

    // libglvnd finds a GLX vendor by its name alone. An empty entry would mean the current folder.
    let inherited = env::var_os("LD_LIBRARY_PATH").filter(|paths| !paths.is_empty());
    let inherited = inherited.iter().flat_map(env::split_paths).filter(|path| *path != library.folder);
    let search_path = env::join_paths([library.folder.clone()].into_iter().chain(inherited))?;

    command
        .env("__EGL_VENDOR_LIBRARY_FILENAMES", library.folder.join(EGL_MANIFEST))
        .env("__GLX_VENDOR_LIBRARY_NAME", "tepui")
        .env("LD_LIBRARY_PATH", search_path)
        .env("OCL_ICD_VENDORS", &library.folder)
        // The first adds other drivers, and the second may count past the only one.
        .env_remove("OCL_ICD_FILENAMES")
        .env_remove("OCL_ICD_DEFAULT_PLATFORM");
    for (name, _) in env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"__GLX_FORCE_VENDOR_LIBRARY_") {
            command.env_remove(name);
        }
    }
    Ok(())
}
