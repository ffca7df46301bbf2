//! The folder that holds the libraries, under the names that the loaders look for.

use std::fs::{self, DirBuilder, File};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{cmp, env};

use anyhow::{Context, Result, anyhow, ensure};

pub const LIBRARY: &str = "libtepui.so";
pub const CARD_LIBRARY: &str = "libtepui_card.so";
pub const EGL_MANIFEST: &str = "egl.json";
/// OpenCL's loaders read every file of this kind in the folder.
const OPENCL_MANIFEST: &str = "tepui.icd";
const GLX_VENDOR: &str = "libGLX_tepui.so.0";

const CARRIED: [(&str, &[u8]); 2] = [
    (LIBRARY, include_bytes!(concat!(env!("OUT_DIR"), "/libtepui.so"))),
    (CARD_LIBRARY, include_bytes!(concat!(env!("OUT_DIR"), "/libtepui_card.so"))),
];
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
    let folder = env::current_exe().ok()?.parent()?.parent()?.join("lib/tepui");
    is_complete(&folder).then_some(folder)
}

fn is_complete(folder: &Path) -> bool {
    [LIBRARY, EGL_MANIFEST, OPENCL_MANIFEST, GLX_VENDOR].iter().all(|name| folder.join(name).is_file())
}

fn unpack(cache: &Path, user: u32) -> Result<PathBuf> {
    let folder = std::path::absolute(cache)?.join(CARRIED_HASH);
    let text = folder.to_str().filter(|text| !text.contains([':', ';', '$', '\n']));
    let text =
        text.context("the loaders cannot take a path with ':', ';', '$', a newline or bytes that are not UTF-8")?;
    DirBuilder::new().recursive(true).mode(0o700).create(cache)?;
    let (link, target) = (fs::symlink_metadata(cache)?, fs::metadata(cache)?);
    let private = link.uid() == user && target.uid() == user && target.mode() & 0o022 == 0;
    ensure!(private, "others can write to this folder");

    let manifest = serde_json::json!({
        "file_format_version": "1.0.0",
        "ICD": { "library_path": format!("{text}/{LIBRARY}") },
    });
    let (manifest, icd) = (format!("{manifest:#}\n"), format!("{text}/{LIBRARY}\n"));
    // A cache may have been cleaned in part, or restored under another path.
    let intact = is_complete(&folder)
        && CARRIED
            .iter()
            .all(|(name, bytes)| fs::metadata(folder.join(name)).is_ok_and(|file| file.len() == bytes.len() as u64))
        && fs::read(folder.join(EGL_MANIFEST))? == manifest.as_bytes()
        && fs::read(folder.join(OPENCL_MANIFEST))? == icd.as_bytes();
    if !intact {
        fs::create_dir_all(&folder)?;
        CARRIED.iter().try_for_each(|(name, bytes)| replace(&folder, name, bytes))?;
        replace(&folder, EGL_MANIFEST, manifest.as_bytes())?;
        replace(&folder, OPENCL_MANIFEST, icd.as_bytes())?;
        let link = tempfile::Builder::new().make_in(&folder, |path| symlink(LIBRARY, path))?;
        link.persist(folder.join(GLX_VENDOR))?;
        prune(cache);
    }
    // Only pruning reads this, and a cache that cannot be written is never pruned.
    let _ = File::open(&folder).and_then(|folder| folder.set_modified(SystemTime::now()));
    Ok(folder)
}

/// Other commands, doing the same meanwhile, see a whole file or none.
fn replace(folder: &Path, name: &str, contents: &[u8]) -> Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(contents)?;
    file.as_file().sync_data()?;
    file.persist(folder.join(name))?;
    Ok(())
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
