//! The variables that lead a program to Tepui, and `tepui env`, which prints them.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};

use anyhow::{Context, Result};

use crate::contents::EGL_MANIFEST;
use crate::library::Library;
use crate::system;

#[derive(clap::Args)]
pub struct Choice {
    /// cpu, r600 or vulkan, if this build has it [default: TEPUI_DRIVER, or the first of them]
    #[arg(long, value_name = "NAME")]
    driver: Option<String>,
}

impl Choice {
    fn variable(&self) -> Option<(&'static str, OsString)> {
        self.driver.as_ref().map(|driver| ("TEPUI_DRIVER", driver.into()))
    }

    /// The library, with that driver's device open.
    pub fn open(&self) -> Result<Library> {
        if let Some((name, driver)) = self.variable() {
            // SAFETY: there is no other thread.
            unsafe { env::set_var(name, driver) };
        }
        let library = Library::open()?;
        library.check()?;
        Ok(library)
    }

    /// One with no value is to be removed.
    pub fn variables(&self) -> Result<Vec<(OsString, Option<OsString>)>> {
        let (driver, folder) = (self.variable(), self.open()?.folder);

        // libglvnd finds a GLX vendor by its name alone. An empty entry would mean the current folder.
        let own = [folder.clone()].into_iter().chain(system::needed_stand_ins().map(|group| folder.join(group.folder)));
        let inherited = env::var_os("LD_LIBRARY_PATH").filter(|paths| !paths.is_empty());
        let inherited = inherited.iter().flat_map(env::split_paths).filter(|path| !path.starts_with(&folder));
        let set = [
            ("__EGL_VENDOR_LIBRARY_FILENAMES", folder.join(EGL_MANIFEST).into()),
            ("__GLX_VENDOR_LIBRARY_NAME", "tepui".into()),
            ("LD_LIBRARY_PATH", env::join_paths(own.chain(inherited))?),
            // Older releases of Khronos's loader put nothing between the folder and a file's name.
            ("OCL_ICD_VENDORS", folder.join("").into()),
        ];
        // These add other drivers, or may count past the only one.
        let is_harmful = |name: &OsString| {
            name == "OCL_ICD_FILENAMES"
                || name == "OCL_ICD_DEFAULT_PLATFORM"
                || name.as_encoded_bytes().starts_with(b"__GLX_FORCE_VENDOR_LIBRARY_")
        };
        let removed = env::vars_os().map(|(name, _)| name).filter(is_harmful).map(|name| (name, None));
        Ok(set.into_iter().chain(driver).map(|(name, value)| (name.into(), Some(value))).chain(removed).collect())
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Commands for `eval`
    Sh,
    /// ENV instructions
    Dockerfile,
    /// NAME=VALUE, for $GITHUB_ENV or --env-file
    Plain,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// How to write them
    #[arg(long, value_enum, default_value = "sh")]
    format: Format,
}

pub fn print(arguments: &Arguments) -> Result<()> {
    let mut lines = String::new();
    for (name, value) in arguments.choice.variables()? {
        let name = name.to_str().filter(|name| name.bytes().all(|byte| byte == b'_' || byte.is_ascii_alphanumeric()));
        // No loader reads a variable of any other name.
        let Some(name) = name else { continue };
        let text = value.as_deref().unwrap_or_default().to_str().filter(|text| !text.contains(char::is_control));
        let text = text.with_context(|| format!("{name} holds a control character, or bytes that are not UTF-8"))?;
        lines += &match arguments.format {
            Format::Sh if value.is_none() => format!("unset {name}\n"),
            Format::Sh => format!("export {name}={}\n", shlex::try_quote(text)?),
            Format::Dockerfile => format!("ENV {name}={}\n", serde_json::to_string(text)?.replace('$', "\\$")),
            Format::Plain => format!("{name}={text}\n"),
        };
    }
    Ok(io::stdout().write_all(lines.as_bytes())?)
}
