//! The files of the library's folder, under the names that loaders and programs look for.

use std::borrow::Cow;
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// From the prefix.
pub const INSTALLED_AT: &str = "lib/tepui";
pub const LIBRARY: &str = "libtepui.so";
pub const CARD_LIBRARY: &str = "libtepui_card.so";
pub const EGL_MANIFEST: &str = "egl.json";
const STAND_IN: &str = "libtepui_stand_in.so.0";
/// OpenCL's loaders read every file of this kind in the folder.
pub const OPENCL_MANIFEST: &str = "tepui.icd";
/// OSMesa has no loader, and brings its own OpenGL functions.
const OTHER_NAMES: [&str; 4] = ["libGLX_tepui.so.0", "libOSMesa.so", "libOSMesa.so.6", "libOSMesa.so.8"];

pub const CARD: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libtepui_card.so"));
const CARRIED: [(&str, &[u8]); 2] = [
    (STAND_IN, include_bytes!(concat!(env!("OUT_DIR"), "/libtepui_stand_in.so.0"))),
    (LIBRARY, include_bytes!(concat!(env!("OUT_DIR"), "/libtepui.so"))),
];

/// Loaders' libraries that Tepui can stand in for, all at once, by having their folder in the search path.
pub struct StandIns {
    pub folder: &'static str,
    pub libraries: &'static [&'static str],
}

pub const CONTEXTS: StandIns =
    StandIns { folder: "contexts", libraries: &["libEGL.so.1", "libGL.so.1", "libGLX.so.0"] };
pub const OPENGL: StandIns =
    StandIns { folder: "opengl", libraries: &["libOpenGL.so.0", "libGLESv2.so.2", "libGLESv1_CM.so.1"] };
pub const OPENCL: StandIns = StandIns { folder: "opencl", libraries: &["libOpenCL.so.1"] };

pub enum Content {
    Binary(Cow<'static, [u8]>),
    Text(Vec<u8>),
    Link(PathBuf),
}

pub struct Entry {
    pub path: PathBuf,
    content: Content,
}

impl Entry {
    pub fn new(path: PathBuf, content: Content) -> Self {
        Self { path, content }
    }

    pub fn is_present(&self) -> bool {
        self.is_at(&self.path)
    }

    /// A binary is taken to be right if its length is.
    pub fn is_at(&self, path: &Path) -> bool {
        match &self.content {
            Content::Binary(bytes) => fs::metadata(path).is_ok_and(|file| file.len() == bytes.len() as u64),
            Content::Text(text) => fs::read(path).is_ok_and(|present| present == *text),
            Content::Link(target) => fs::read_link(path).is_ok_and(|present| present == *target),
        }
    }

    /// Other processes see a whole file or none, and those that have the old one open keep it.
    pub fn write(&self) -> Result<()> {
        let folder = self.path.parent().context("a file is in a folder")?;
        let write_file = |bytes: &[u8], mode| {
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(bytes)?;
            file.as_file().set_permissions(Permissions::from_mode(mode))?;
            file.as_file().sync_data()?;
            Ok::<_, std::io::Error>(file.into_temp_path())
        };
        let written = fs::create_dir_all(folder).and_then(|()| match &self.content {
            Content::Binary(bytes) => write_file(bytes, 0o755),
            Content::Text(text) => write_file(text, 0o644),
            Content::Link(target) => {
                Ok(tempfile::Builder::new().make_in(folder, |path| symlink(target, path))?.into_temp_path())
            }
        });
        written
            .and_then(|file| Ok(file.persist(&self.path)?))
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// For libglvnd and for OpenCL's loaders, to the library in `folder`.
pub fn manifests(folder: &Path) -> Result<[Content; 2]> {
    let library = folder.join(LIBRARY);
    let library = library.to_str().filter(|text| !text.contains([':', ';', '$', '\n']));
    let library =
        library.context("the loaders cannot take a path with ':', ';', '$', a newline or bytes that are not UTF-8")?;
    let egl = serde_json::json!({ "file_format_version": "1.0.0", "ICD": { "library_path": library } });
    Ok([format!("{egl:#}\n"), format!("{library}\n")].map(|text| Content::Text(text.into())))
}

/// The library comes last, so a folder that has it is complete.
pub fn library_folder(folder: &Path) -> Result<Vec<Entry>> {
    let manifests = [EGL_MANIFEST, OPENCL_MANIFEST].into_iter().zip(manifests(folder)?);
    let links = OTHER_NAMES.map(|name| (name, Content::Link(LIBRARY.into())));
    let mut entries: Vec<Entry> =
        manifests.chain(links).map(|(name, content)| Entry::new(folder.join(name), content)).collect();
    for group in [CONTEXTS, OPENGL, OPENCL] {
        // Programs that open a library by themselves may leave out its version.
        let names = group
            .libraries
            .iter()
            .flat_map(|name| [name, name.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit())]);
        let link =
            |name| Entry::new(folder.join(group.folder).join(name), Content::Link(Path::new("..").join(STAND_IN)));
        entries.extend(names.map(link));
    }
    entries.extend(CARRIED.map(|(name, bytes)| Entry::new(folder.join(name), Content::Binary(bytes.into()))));
    Ok(entries)
}
