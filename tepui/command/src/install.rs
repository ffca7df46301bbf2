//! `tepui install` and `tepui uninstall`.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::CommandFactory;
use clap_complete::Shell;

use crate::contents::{self, Content, Entry, INSTALLED_AT};

/// Lists the files that were installed, and the folders that were made for them.
const RECORD: &str = "installed.json";
/// libglvnd gives a display to the first vendor that takes it, so this sorts after every real driver's.
const EGL_MANIFEST: &str = "share/glvnd/egl_vendor.d/99_tepui.json";
const OPENCL_MANIFEST: &str = "etc/OpenCL/vendors/tepui.icd";
const COMPLETIONS: [(Shell, &str); 3] = [
    (Shell::Bash, "share/bash-completion/completions/tepui"),
    (Shell::Fish, "share/fish/vendor_completions.d/tepui.fish"),
    (Shell::Zsh, "share/zsh/vendor-completions/_tepui"),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that holds bin, lib and share
    #[arg(long, value_name = "DIR")]
    prefix: PathBuf,
}

/// Where a path of the finished system is now.
fn staged(path: &Path) -> PathBuf {
    let mut staged = env::var_os("DESTDIR").unwrap_or_default();
    staged.push(path);
    staged.into()
}

fn entries(prefix: &Path) -> Result<Vec<Entry>> {
    let (folder, mut command) = (prefix.join(INSTALLED_AT), crate::Command::command());
    let mut entries = contents::library_folder(&folder)?;
    let own = env::current_exe().and_then(fs::read).context("cannot read the command itself")?;
    entries.push(Entry::new(prefix.join("bin/tepui"), Content::Binary(own.into())));

    let settings = if prefix == Path::new("/usr") { Path::new("/") } else { prefix };
    let manifests =
        [prefix.join(EGL_MANIFEST), settings.join(OPENCL_MANIFEST)].into_iter().zip(contents::manifests(&folder)?);
    entries.extend(manifests.map(|(path, content)| Entry::new(path, content)));

    for (shell, path) in COMPLETIONS {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, "tepui", &mut script);
        entries.push(Entry::new(prefix.join(path), Content::Text(script)));
    }
    let mut command = crate::Command::command().disable_help_subcommand(true);
    command.build();
    for command in [&command].into_iter().chain(command.get_subcommands()) {
        let (manual, mut page) = (clap_mangen::Man::new(command.clone()), Vec::new());
        manual.render(&mut page)?;
        entries.push(Entry::new(prefix.join("share/man/man1").join(manual.get_filename()), Content::Text(page)));
    }
    Ok(entries)
}

fn read_record(record: &Path) -> Result<Option<BTreeSet<PathBuf>>> {
    let context = || format!("cannot read {}", staged(record).display());
    let paths: BTreeSet<PathBuf> = match fs::read(staged(record)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => serde_json::from_slice(&read.with_context(context)?).with_context(context)?,
    };
    // Its paths would be those of another installation.
    ensure!(paths.contains(record), "{} was made for another prefix, or with DESTDIR", staged(record).display());
    Ok(Some(paths))
}

/// Each folder goes after what it holds, and stays if it holds anything else.
fn remove<'a>(paths: impl DoubleEndedIterator<Item = &'a PathBuf>) -> Result<()> {
    for path in paths.rev().map(|path| staged(path)) {
        match if path.is_dir() { fs::remove_dir(&path) } else { fs::remove_file(&path) } {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::DirectoryNotEmpty) => {}
            removed => removed.with_context(|| format!("cannot remove {}", path.display()))?,
        }
    }
    Ok(())
}

pub fn install(arguments: &Arguments) -> Result<()> {
    let prefix = std::path::absolute(&arguments.prefix)?;
    let (entries, record) = (entries(&prefix)?, prefix.join(INSTALLED_AT).join(RECORD));
    let files: BTreeSet<PathBuf> = entries.iter().map(|entry| entry.path.clone()).chain([record.clone()]).collect();
    let earlier = read_record(&record)?.unwrap_or_default();
    for entry in entries.iter().filter(|entry| !earlier.contains(&entry.path)) {
        let path = staged(&entry.path);
        let is_free = fs::symlink_metadata(&path).is_err() || entry.is_at(&path);
        ensure!(is_free, "{} is in the way, and `tepui install` did not put it there", path.display());
    }
    let new_folders =
        files.iter().flat_map(|file| file.ancestors()).filter(|path| path.parent().is_some() && !staged(path).exists());
    let all: BTreeSet<&Path> = files.iter().chain(&earlier).map(PathBuf::as_path).chain(new_folders).collect();

    // SAFETY: it has no preconditions. Every user must be able to enter the folders.
    unsafe { libc::umask(0o022) };
    // First, so that whatever a failure leaves can be uninstalled.
    Entry::new(staged(&record), Content::Text(serde_json::to_vec_pretty(&all)?)).write()?;
    for mut entry in entries {
        entry.path = staged(&entry.path);
        entry.write()?;
    }
    remove(earlier.iter().filter(|path| !files.contains(*path)))
}

pub fn uninstall(arguments: &Arguments) -> Result<()> {
    let record = std::path::absolute(&arguments.prefix)?.join(INSTALLED_AT).join(RECORD);
    let paths =
        read_record(&record)?.with_context(|| format!("`tepui install` has left no {}", staged(&record).display()))?;
    // The record goes last, so that a failure can be tried again.
    remove(paths.iter().filter(|path| !path.ends_with(RECORD)))?;
    remove(paths.iter())
}
