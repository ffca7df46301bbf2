//! A translated module, ready to call.

use tepui_ir::Module;

use crate::interpreter::Program;
use crate::{Error, Target};

/// What translation made. All but the first are zero for the interpreter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub ir_instructions: usize,
    pub instructions: usize,
    pub code_bytes: usize,
    pub pool_bytes: usize,
    pub spills: usize,
    pub reloads: usize,
    pub moves: usize,
}

pub struct Kernel {
    program: Program,
    stats: Stats,
}

/// Translates the entry function of a valid module. Any target compiles on any host.
pub fn compile(module: &Module, target: Target) -> Result<Kernel, Error> {
    interpret(module, target.lanes())
}

/// As [`compile`] for the interpreter, with 8 or 16 lanes.
pub fn interpret(module: &Module, lanes: usize) -> Result<Kernel, Error> {
    if !matches!(lanes, 8 | 16) {
        return Err(Error::unsupported(format_args!("{lanes} lanes")));
    }
    let stats = Stats { ir_instructions: module.main().body.size(), ..Stats::default() };
    Ok(Kernel { program: Program::new(module, lanes)?, stats })
}

impl Kernel {
    /// In bytes.
    pub fn arena_size(&self) -> usize {
        self.program.arena_words() * 8
    }

    /// The machine code; none for the interpreter.
    pub fn code(&self) -> &[u8] {
        &[]
    }

    pub fn listing(&self) -> String {
        format!("{:#?}\n", self.program)
    }

    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// # Safety
    /// `arena` is aligned to 64 and has [`Self::arena_size`] bytes that nothing else uses meanwhile.
    #[expect(unsafe_code)]
    pub unsafe fn call(&self, args: [u64; 4], arena: *mut u8) -> u32 {
        // SAFETY: the caller vouches for the arena and the addresses.
        unsafe { self.program.run(args, std::slice::from_raw_parts_mut(arena.cast(), self.program.arena_words())) }
    }
}
