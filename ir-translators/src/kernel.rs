//! A translated module, ready to call.

use memmap2::{Mmap, MmapMut};
use tepui_ir::Module;
use tepui_x86::Counts;

use crate::simd::{Avx2, Avx512, translate};
use crate::{Error, Target, interpreter};

/// What translation made. All but the first are zero for the interpreter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub ir_instructions: usize,
    pub instructions: usize,
    pub code_bytes: usize,
    pub pool_bytes: usize,
    pub spills: usize,
    /// Loads of spilled values into registers; memory operands are not counted.
    pub reloads: usize,
    pub moves: usize,
}

pub struct Kernel {
    body: Body,
    arena_size: usize,
    stats: Stats,
}

enum Body {
    Steps(Box<interpreter::Program>),
    /// The constant pool, and from `entry` on the code.
    Machine {
        pages: Mmap,
        entry: usize,
        runs_here: bool,
    },
}

/// Translates the entry function of a valid module. Any target compiles on any host.
///
/// The function is inlined and returns only at its end. It has up to four `i32` or `i64` parameters
/// and at most one `i32` result, all uniform, and starts with every lane active. It uses only
/// arithmetic, variables with indices in range, the host's memory and the operations across lanes.
pub fn compile(module: &Module, target: Target) -> Result<Kernel, Error> {
    let program = match target {
        Target::Interpreter => return interpret(module, target.lanes()),
        Target::Avx2 => translate::<Avx2>(module)?,
        Target::Avx512 => translate::<Avx512>(module)?,
    };
    let (entry, runs_here) = (program.entry, target.is_supported());
    let pages = map(&program.bytes, runs_here)
        .map_err(|error| Error(format!("the system gives no executable memory: {error}")))?;
    let Counts { instructions, spills, reloads, moves } = program.counts;
    let (ir_instructions, code_bytes) = (module.main().body.size(), program.bytes.len() - entry);
    Ok(Kernel {
        body: Body::Machine { pages, entry, runs_here },
        arena_size: program.arena_size,
        stats: Stats { ir_instructions, instructions, code_bytes, pool_bytes: entry, spills, reloads, moves },
    })
}

/// As [`compile`] for the interpreter, with 8 or 16 lanes.
pub fn interpret(module: &Module, lanes: usize) -> Result<Kernel, Error> {
    if !matches!(lanes, 8 | 16) {
        return Err(Error::unsupported(format_args!("{lanes} lanes")));
    }
    let program = Box::new(interpreter::Program::new(module, lanes)?);
    let stats = Stats { ir_instructions: module.main().body.size(), ..Stats::default() };
    Ok(Kernel { arena_size: program.arena_words() * size_of::<u64>(), body: Body::Steps(program), stats })
}

/// Private pages, which stop being writable as they become executable.
fn map(bytes: &[u8], executable: bool) -> std::io::Result<Mmap> {
    let mut pages = MmapMut::map_anon(bytes.len())?;
    pages.copy_from_slice(bytes);
    if executable { pages.make_exec() } else { pages.make_read_only() }
}

impl Kernel {
    /// In bytes.
    pub fn arena_size(&self) -> usize {
        self.arena_size
    }

    /// The machine code, without its constants; none for the interpreter.
    pub fn code(&self) -> &[u8] {
        match &self.body {
            Body::Steps(_) => &[],
            Body::Machine { pages, entry, .. } => &pages[*entry..],
        }
    }

    pub fn listing(&self) -> String {
        match &self.body {
            Body::Steps(program) => format!("{program:#?}\n"),
            Body::Machine { pages, entry, .. } => tepui_x86::listing(pages, *entry),
        }
    }

    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Runs the function, and gives its result or zero. The floating-point mode must be the default.
    ///
    /// # Safety
    /// `arena` is aligned to 64 and has [`Self::arena_size`] bytes, of any content, that nothing else
    /// uses meanwhile. Every address that the function touches is valid, and every index in range.
    ///
    /// # Panics
    /// If this processor does not support the target.
    #[inline]
    #[expect(unsafe_code)]
    pub unsafe fn call(&self, args: [u64; 4], arena: *mut u8) -> u32 {
        match &self.body {
            // SAFETY: the caller vouches for the arena and the addresses.
            Body::Steps(program) => unsafe {
                program.run(args, std::slice::from_raw_parts_mut(arena.cast(), program.arena_words()))
            },
            Body::Machine { pages, entry, runs_here } => {
                type Entry = unsafe extern "C" fn(*mut u8, u64, u64, u64, u64) -> u32;
                assert!(runs_here, "this processor cannot run the kernel's target");
                // SAFETY: the pages hold such a function at `entry`, and the caller vouches for the rest.
                unsafe {
                    let function = std::mem::transmute::<*const u8, Entry>(pages.as_ptr().add(*entry));
                    function(arena, args[0], args[1], args[2], args[3])
                }
            }
        }
    }
}
