//! `tepui run`: sets the environment and becomes the program.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Error, Result};

use crate::environment::Choice;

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
    #[command(flatten)]
    choice: Choice,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    words: Vec<OsString>,
}

pub fn run(arguments: &Arguments) -> ExitCode {
    exec(&arguments.words, |command| {
        for (name, value) in arguments.choice.variables()? {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        Ok(())
    })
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
