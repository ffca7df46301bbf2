//! What a driver tells the translator about a kernel's device and dispatch, and what it must then provide.

use bytemuck::{Pod, Zeroable};
use tepui_ir::{MemoryOp, Module, Object};

/// Every device has room for this many push constants.
pub const PUSHED_WORDS: usize = 32;

/// Which operations on one type of float a device rounds correctly. Vulkan promises none of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rounding {
    pub fuses: bool,
    pub divides: bool,
    pub takes_roots: bool,
}

impl Rounding {
    pub const EXACT: Self = Self { fuses: true, divides: true, takes_roots: true };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Floats {
    pub singles: Rounding,
    /// `None` if it has none.
    pub doubles: Option<Rounding>,
}

/// A device has 64-bit integers, device addresses and Vulkan's memory model, besides these.
#[derive(Clone, Copy, Debug, Default)]
pub struct KernelFeatures {
    pub floats: Floats,
    /// It has 8- and 16-bit integers, and stores them in buffers.
    pub has_narrow_writes: bool,
    /// For floats of 16, 32 and 64 bits, the execution modes that may be asked for.
    pub keeps_denormals: [bool; 3],
    pub keeps_special_values: [bool; 3],
    pub rounds_to_even: [bool; 3],
    /// Kernels then guard against its faults, which `docs/vulkan.md` lists.
    pub is_llvmpipe: bool,
}

/// What changes a kernel's code from one dispatch to another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KernelKey {
    pub group_size: [u32; 3],
    /// For each binding, its bytes if it is local memory.
    pub local_sizes: Vec<u32>,
    /// Every global id is below 2^31.
    pub narrow_ids: bool,
}

/// A 64-bit number that a kernel asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum KernelLong {
    GlobalOffset(u8),
    /// The address of a bound buffer or of a constant object. It is a multiple of 8.
    Start(Object),
    /// The address of the arguments that are passed by value.
    Values,
    /// The address of a zeroed [`Report`].
    Report,
    /// The address of the words that are not pushed.
    Rest,
}

/// Memory at any of these addresses is readable up to the next multiple of four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum KernelWord {
    /// What is added to Vulkan's id of the group. These come first, and so are always pushed.
    FirstGroup(u8),
    /// Its low word, or with `true` its high one.
    Long(KernelLong, bool),
    GroupCount(u8),
    Dimensions,
    /// Of the buffer that is bound at this index.
    Size(u32),
    /// The four bytes at this offset among the arguments.
    Value(u32),
    /// Zero, which the device's compiler cannot know.
    Zero,
}

/// What a kernel tells the driver.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Report {
    /// One more than an index in [`CompiledKernel::faults`], or zero.
    pub fault: u32,
    /// Not zero if the device ended a loop early.
    pub was_cut_short: u32,
}

#[derive(Clone, Debug)]
pub struct CompiledKernel {
    /// Its entry point is `main`. A group has all its work-items along x.
    pub code: Vec<u32>,
    /// The first [`PUSHED_WORDS`] are the push constants, and the others lie at [`KernelLong::Rest`].
    pub words: Vec<KernelWord>,
    pub faults: Vec<MemoryOp>,
    pub local_bytes: u64,
    /// Its groups must run one after another.
    pub takes_turns: bool,
    /// As it was translated.
    pub module: Module,
}
