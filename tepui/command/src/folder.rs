//! Finds the folder that holds the libraries, or unpacks it.

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{cmp, env};

use anyhow::{Result, anyhow, ensure};

use crate::contents::{self, Content, Entry};

const CARRIED_HASH: &str = env!("TEPUI_LIBRARY_HASH");

/// A running program may yet start children, so other builds go only when both old and outnumbered.
const KEPT_BUILDS: usize = 4;
const KEPT_FOR: Duration = Duration::from_secs(24 * 60 * 60);

/// Gives `open` the installed folder, or else the carried library's in the first cache where that works.
pub fn find<T>(open: impl Fn(&Path) -> Result<T>) -> Result<T> {
    if let Some(folder) = installed() {
        return open(&folder);
    }
    find_in_cache(open)
}

/// As [`find`], for a folder that can be written.
pub fn find_in_cache<T>(open: impl Fn(&Path) -> Result<T>) -> Result<T> {
    // SAFETY: `geteuid` has no preconditions.
    let user = unsafe { libc::geteuid() };
    // Containers often have a home folder that cannot be written.
    let caches =
        [dirs::cache_dir().map(|cache| cache.join("tepui")), Some(env::temp_dir().join(format!("tepui-{user}")))];
    let mut failures = String::new();
    for cache in caches.into_iter().flatten() {
        match unpack(&cache, user).and_then(|folder| open(&folder)) {
            Ok(opened) => return Ok(opened),
            Err(error) => failures += &format!("\n  {}: {error:#}", cache.display()),
        }
    }
    Err(anyhow!("cannot unpack the library; set XDG_CACHE_HOME to a folder for it{failures}"))
}

fn installed() -> Option<PathBuf> {
    let folder = env::current_exe().ok()?.parent()?.parent()?.join(contents::INSTALLED_AT);
    // The prefix may have been named through a link. The manifests of one that was moved lead programs elsewhere.
    let library = fs::read_to_string(folder.join(contents::OPENCL_MANIFEST)).ok()?;
    let library = Path::new(library.strip_suffix('\n')?);
    let is_in_place = library.canonicalize().ok()? == folder.join(contents::LIBRARY).canonicalize().ok()?;
    library.parent().filter(|_| is_in_place).map(Path::to_owned)
}

fn unpack(cache: &Path, user: u32) -> Result<PathBuf> {
    let folder = std::path::absolute(cache)?.join(CARRIED_HASH);
    let mut entries = contents::library_folder(&folder)?;
    entries.push(Entry::new(folder.join(contents::CARD_LIBRARY), Content::Binary(contents::CARD.into())));
    DirBuilder::new().recursive(true).mode(0o700).create(cache)?;
    let (link, target) = (fs::symlink_metadata(cache)?, fs::metadata(cache)?);
    let private = link.uid() == user && target.uid() == user && target.mode() & 0o022 == 0;
    ensure!(private, "others can write to this folder");

    // A cache may have been cleaned in part, or restored under another path.
    if !entries.iter().all(Entry::is_present) {
        entries.iter().try_for_each(Entry::write)?;
        prune(cache);
    }
    // Only pruning reads this, and a cache that cannot be written is never pruned.
    let _ = File::open(&folder).and_then(|folder| folder.set_modified(SystemTime::now()));
    Ok(folder)
}

fn prune(cache: &Path) {
    let is_hash = |name: &str| name.len() == CARRIED_HASH.len() && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let mut builds: Vec<_> = (fs::read_dir(cache).into_iter().flatten().flatten())
        .filter(|entry| entry.file_name().to_str().is_some_and(is_hash))
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .collect();
    builds.sort_by_key(|&(used, _)| cmp::Reverse(used));
    for (used, folder) in builds.into_iter().skip(KEPT_BUILDS) {
        if used.elapsed().is_ok_and(|unused| unused > KEPT_FOR) {
            // Another command may have got there first.
            let _ = fs::remove_dir_all(folder);
        }
    }
}
