//! `tepui simulate`: preloads the simulated card, and becomes the program.

use std::ffi::{CStr, OsString, c_char};
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf, absolute};
use std::process::{Command, ExitCode};
use std::{env, io};

use anyhow::{Context, Result, bail, ensure};

use crate::contents::CARD_LIBRARY;
use crate::folder;

#[derive(clap::Args)]
pub struct Arguments {
    /// rv670, rv770, cedar, barts, cypress or cayman
    chip: String,
    /// Add a line to FILE for each draw, with its instruction groups and fetches
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Save each submission in FOLDER, for `tepui disasm`
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// Faults to cause, with commas between: eintr=N, eagain=N, refuse=N, reset=N, memory=MIB
    #[arg(long, value_name = "FAULTS")]
    inject: Option<String>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    words: Vec<OsString>,
}

pub fn run(arguments: &Arguments) -> ExitCode {
    crate::run::exec(&arguments.words, |command| prepare(arguments, command))
}

fn prepare(arguments: &Arguments, command: &mut Command) -> Result<()> {
    let folder = folder::find_in_cache(|folder| Ok(folder.to_owned()))?;
    let library = folder.join(CARD_LIBRARY);
    // An outer `simulate` has loaded a library with its own settings, which would hide what is wrong with these.
    ensure!(env::var_os("TEPUI_CARD").is_none(), "there is a simulated card already; unset TEPUI_CARD and LD_PRELOAD");
    let settings = [("TEPUI_CARD", Some(&arguments.chip)), ("TEPUI_CARD_INJECT", arguments.inject.as_ref())];
    // SAFETY: there is no other thread.
    unsafe {
        env::set_var("TEPUI_CARD_FOLDER", folder.join("cards"));
        settings
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .for_each(|(name, value)| env::set_var(name, value));
    }
    check(&library)?;

    let mut output = |name, path: &Option<PathBuf>, create: fn(&Path) -> io::Result<()>| {
        let Some(path) = path else { return Ok(()) };
        create(path).with_context(|| format!("cannot write {}", path.display()))?;
        command.env(name, absolute(path)?);
        anyhow::Ok(())
    };
    output("TEPUI_CARD_REPORT", &arguments.report, |path| {
        File::options().create(true).append(true).open(path).map(drop)
    })?;
    output("TEPUI_CARD_SAVE", &arguments.save, |path| fs::create_dir_all(path))?;

    // LD_PRELOAD ends a path at a space, so such a library is found by its name.
    let mut preload = library.clone().into_os_string();
    if preload.as_bytes().contains(&b' ') {
        preload = CARD_LIBRARY.into();
        command.env("LD_LIBRARY_PATH", after_inherited("LD_LIBRARY_PATH", folder.into()));
    }
    command.env("LD_PRELOAD", after_inherited("LD_PRELOAD", preload));
    Ok(())
}

fn after_inherited(name: &str, entry: OsString) -> OsString {
    let inherited = env::var_os(name).filter(|entries| !entries.is_empty());
    inherited.into_iter().chain([entry]).collect::<Vec<_>>().join(":".as_ref())
}

/// The library reads its settings when it is loaded.
fn check(library: &Path) -> Result<()> {
    // SAFETY: the function has this signature, and gives null or a C string that lives as long as the library.
    unsafe {
        let library = libloading::Library::new(library)?;
        let error = library.get::<extern "C" fn() -> *const c_char>("tepui_card_error")?();
        if !error.is_null() {
            bail!("{}", CStr::from_ptr(error).to_string_lossy());
        }
    }
    Ok(())
}
