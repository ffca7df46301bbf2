//! Generated functions, compiled by whichever thread first needs each, and their bounded caches.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use bytemuck::{Pod, Zeroable};
use tepui_ir::Module;
use tepui_pipe::{Dump, complain, write_error_line};
use tepui_translators::{Kernel, Target};

use crate::abi::Address;
use crate::lock;
use crate::pool::{Pool, Watch};
use crate::timing::{Part, Timer};

/// For each cache.
pub const MAX_VARIANTS: usize = 64;

#[derive(Clone, Copy)]
pub struct Backend {
    pub target: Target,
    pub dump: Dump,
}

impl Backend {
    pub fn compile(self, name: &str, mut module: Module) -> Result<Kernel, String> {
        tepui_opt::finish(&mut module);
        if self.dump.contains(Dump::IR) {
            write_error_line(format_args!("; {name}\n{module}"));
        }
        // Where code pages are refused, running slowly beats not running.
        static IS_TOLD: AtomicBool = AtomicBool::new(false);
        let kernel = tepui_translators::compile(&module, self.target)
            .inspect_err(|error| {
                if !IS_TOLD.swap(true, Ordering::Relaxed) {
                    complain(format_args!("{error}; using the interpreter, which is far slower"));
                }
            })
            .or_else(|_| tepui_translators::interpret(&module, self.target.lanes()))
            .map_err(|error| error.to_string())?;
        if self.dump.contains(Dump::ASM) {
            write_error_line(format_args!(
                "; {name} at {:p}: {:?}\n{}",
                kernel.code().as_ptr(),
                kernel.stats(),
                kernel.listing()
            ));
        }
        if self.dump.contains(Dump::PERF)
            && let Err(error) = name_for_perf(name, &kernel)
        {
            log::warn!("cannot write the perf map: {error}");
        }
        Ok(kernel)
    }
}

pub struct Variant {
    name: &'static str,
    backend: Backend,
    /// Takes the number of lanes.
    build: Box<dyn Fn(usize) -> Module + Send + Sync>,
    requested: AtomicBool,
    kernel: OnceLock<Option<Kernel>>,
}

impl Variant {
    pub fn new(name: &'static str, backend: Backend, build: impl Fn(usize) -> Module + Send + Sync + 'static) -> Self {
        Self { name, backend, build: Box::new(build), requested: false.into(), kernel: OnceLock::new() }
    }

    pub fn kernel(&self) -> Option<&Kernel> {
        self.kernel.get_or_init(|| self.compile()).as_ref()
    }

    /// Has a worker compile it, unless one was asked before.
    pub fn compile_early(self: Arc<Self>, pool: &'static Pool) {
        if !self.requested.swap(true, Ordering::Relaxed) {
            pool.errand(move |_| _ = self.kernel());
        }
    }

    fn compile(&self) -> Option<Kernel> {
        let _timer = Timer::start(Part::Compiling);
        let module = (self.build)(self.backend.target.lanes());
        self.backend
            .compile(self.name, module)
            .inspect_err(|error| log::error!("cannot run `{}`: {error}", self.name))
            .ok()
    }

    /// Returns false if there is no code to run.
    ///
    /// # Safety
    /// `args` are what the stage's function takes, and all that they point to is valid for it.
    #[inline]
    pub unsafe fn call(&self, args: [u64; 4], arena: &mut KernelArena) -> bool {
        // SAFETY: the caller's promise.
        self.kernel().map(|kernel| unsafe { arena.call(kernel, args) }).is_some()
    }
}

/// The path and the format are perf's own.
fn name_for_perf(name: &str, kernel: &Kernel) -> io::Result<()> {
    let path = format!("/tmp/perf-{}.map", std::process::id());
    let (start, size) = (kernel.code().as_ptr().addr(), kernel.code().len());
    let line = format!("{start:x} {size:x} tepui {name}, {} instructions\n", kernel.stats().instructions);
    OpenOptions::new().append(true).create(true).custom_flags(libc::O_NOFOLLOW).open(path)?.write_all(line.as_bytes())
}

#[repr(C, align(128))]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Line([u8; 128]);

/// Where generated code keeps its arrays and spills.
#[derive(Default)]
pub struct KernelArena {
    lines: Vec<Line>,
    pub watch: Arc<Watch>,
}

impl KernelArena {
    /// As [`Self::reserve`], for a size that may be hundreds of megabytes.
    pub fn try_reserve(&mut self, size: usize) -> Option<Address> {
        self.lines.try_reserve_exact(size.div_ceil(size_of::<Line>()).saturating_sub(self.lines.len())).ok()?;
        Some(self.reserve(size))
    }

    /// At least `size` bytes, of any content.
    #[inline]
    fn reserve(&mut self, size: usize) -> Address {
        let lines = size.div_ceil(size_of::<Line>());
        if self.lines.len() < lines {
            self.lines.resize(lines, Line::zeroed());
        }
        Address::of_mut(&mut self.lines[..])
    }

    /// # Safety
    /// `args` are what `kernel` takes, and all that they point to is valid for it.
    #[inline]
    pub unsafe fn call(&mut self, kernel: &Kernel, args: [u64; 4]) {
        // SAFETY: the arena is aligned and large enough, and the caller vouches for the rest.
        unsafe { kernel.call(args, self.reserve(kernel.arena_size()).pointer()) };
    }
}

/// Most recently used first.
pub struct VariantCache<K>(Mutex<Vec<(K, Arc<Variant>)>>);

impl<K> Default for VariantCache<K> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + PartialEq> VariantCache<K> {
    /// Lends the variant for `key` to `take`, which spares a count of references on every draw.
    pub fn with<R>(&self, key: &K, create: impl FnOnce() -> Arc<Variant>, take: impl FnOnce(&Arc<Variant>) -> R) -> R {
        let mut entries = lock(&self.0);
        let index = entries.iter().position(|(known, _)| known == key).unwrap_or_else(|| {
            entries.truncate(MAX_VARIANTS - 1);
            entries.push((key.clone(), create()));
            entries.len() - 1
        });
        // The first few may take turns without any moving.
        if index < 4 {
            return take(&entries[index].1);
        }
        entries[..=index].rotate_right(1);
        take(&entries[0].1)
    }
}
