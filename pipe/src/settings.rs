//! The `TEPUI_*` environment variables.

use std::num::NonZero;
use std::str::FromStr;

/// What the CPU driver runs shaders on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Isa {
    Avx512,
    Avx2,
    Interp,
}

impl FromStr for Isa {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "avx512" => Ok(Self::Avx512),
            "avx2" => Ok(Self::Avx2),
            "interp" => Ok(Self::Interp),
            _ => Err("expected avx512, avx2 or interp"),
        }
    }
}

/// How the Vulkan driver gets frames into a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presentation {
    Swapchain,
    /// Through host memory.
    Copy,
}

bitflags::bitflags! {
    /// What to write out about each generated function, or each frame.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Dump: u8 {
        const IR = 1;
        const ASM = 2;
        /// Its name, where `perf` looks for it.
        const PERF = 4;
        /// Where the time went.
        const FRAMES = 8;
    }
}

/// The user's choices. A variable that is unset or empty leaves the default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub driver: Option<String>,
    /// From 1 to [`Self::MAX_THREADS`].
    pub threads: Option<usize>,
    pub isa: Option<Isa>,
    pub shader_seconds: Option<NonZero<u64>>,
    /// Its number, or part of its name.
    pub vulkan_device: Option<String>,
    /// A filter in `env_filter`'s syntax.
    pub log: Option<String>,
    pub dump: Dump,
    pub vulkan_presentation: Option<Presentation>,
}

impl Settings {
    pub const DRIVER_VARIABLE: &str = "TEPUI_DRIVER";
    pub const MAX_THREADS: usize = 1024;

    /// The error names the variable, its value and what it may be.
    pub fn from_env() -> Result<Self, String> {
        Ok(Self {
            driver: variable(Self::DRIVER_VARIABLE, |name| Ok(name.to_owned()))?,
            threads: variable("TEPUI_THREADS", parse_threads)?,
            isa: variable("TEPUI_ISA", |name| Ok(name.parse()?))?,
            shader_seconds: variable("TEPUI_SHADER_SECONDS", |count| {
                count.parse().or(Err("expected a whole number from 1".into()))
            })?,
            vulkan_device: variable("TEPUI_VULKAN_DEVICE", |name| Ok(name.to_owned()))?,
            log: variable("TEPUI_LOG", |filter| Ok(filter.to_owned()))?,
            dump: variable("TEPUI_DUMP", parse_dump)?.unwrap_or_default(),
            vulkan_presentation: variable("TEPUI_VULKAN_PRESENT", parse_presentation)?,
        })
    }
}

fn variable<T>(name: &str, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
    let value = std::env::var_os(name).unwrap_or_default();
    match value.to_string_lossy().trim() {
        "" => Ok(None),
        value => parse(value).map(Some).map_err(|reason| format!("{name} is {value:?}: {reason}")),
    }
}

fn parse_threads(count: &str) -> Result<usize, String> {
    let count = count.parse().ok().filter(|count| (1..=Settings::MAX_THREADS).contains(count));
    count.ok_or_else(|| format!("expected a number from 1 to {}", Settings::MAX_THREADS))
}

fn parse_presentation(name: &str) -> Result<Presentation, String> {
    match name {
        "swapchain" => Ok(Presentation::Swapchain),
        "copy" => Ok(Presentation::Copy),
        _ => Err("expected swapchain or copy".to_owned()),
    }
}

fn parse_dump(list: &str) -> Result<Dump, String> {
    let item = |name: &str| Dump::from_name(&name.trim().to_uppercase());
    list.split(',')
        .map(item)
        .collect::<Option<_>>()
        .ok_or_else(|| "expected a list of ir, asm, perf and frames".to_owned())
}
