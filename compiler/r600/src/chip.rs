//! The chips, and what sets them apart.

use std::fmt;
use std::str::FromStr;

/// An instruction set. Later ones compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    R600,
    R700,
    Evergreen,
    Cayman,
}

impl Generation {
    pub const ALL: [Self; 4] = [Self::R600, Self::R700, Self::Evergreen, Self::Cayman];

    pub fn has_trans_slot(self) -> bool {
        self != Self::Cayman
    }

    pub fn max_fetches_per_clause(self) -> usize {
        if self == Self::R600 { 8 } else { 16 }
    }

    pub fn kcache_sets(self) -> usize {
        if self >= Self::Evergreen { 4 } else { 2 }
    }
}

impl fmt::Display for Generation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

const VERTEX_CACHE: u8 = 1;
const DOUBLES: u8 = 2;
const RELATIVE_WRITE_BUG: u8 = 4;
const PUSH_BUG: u8 = 8;

macro_rules! chips {
    ($($chip:ident $name:literal $generation:ident $lanes:literal $traits:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Chip { $($chip),* }

        impl Chip {
            pub const ALL: &[Self] = &[$(Self::$chip),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$chip => $name),* }
            }

            pub fn generation(self) -> Generation {
                match self { $(Self::$chip => Generation::$generation),* }
            }

            /// Threads in a wavefront.
            pub fn wavefront_size(self) -> usize {
                match self { $(Self::$chip => $lanes),* }
            }

            fn has(self, wanted: u8) -> bool {
                let traits: u8 = match self { $(Self::$chip => $traits),* };
                traits & wanted != 0
            }
        }
    };
}

chips! {
    R600    "r600"    R600      64 VERTEX_CACHE | RELATIVE_WRITE_BUG;
    Rv610   "rv610"   R600      16 RELATIVE_WRITE_BUG;
    Rv620   "rv620"   R600      16 RELATIVE_WRITE_BUG;
    Rv630   "rv630"   R600      32 VERTEX_CACHE | RELATIVE_WRITE_BUG;
    Rv635   "rv635"   R600      32 VERTEX_CACHE | RELATIVE_WRITE_BUG;
    Rv670   "rv670"   R600      64 VERTEX_CACHE | DOUBLES;
    Rs780   "rs780"   R600      16 0;
    Rs880   "rs880"   R600      16 0;
    Rv710   "rv710"   R700      32 0;
    Rv730   "rv730"   R700      32 VERTEX_CACHE;
    Rv740   "rv740"   R700      64 VERTEX_CACHE | DOUBLES;
    Rv770   "rv770"   R700      64 VERTEX_CACHE | DOUBLES | RELATIVE_WRITE_BUG;
    Cedar   "cedar"   Evergreen 32 PUSH_BUG;
    Redwood "redwood" Evergreen 64 VERTEX_CACHE | PUSH_BUG;
    Juniper "juniper" Evergreen 64 VERTEX_CACHE;
    Cypress "cypress" Evergreen 64 VERTEX_CACHE | DOUBLES;
    Hemlock "hemlock" Evergreen 64 VERTEX_CACHE | DOUBLES;
    Palm    "palm"    Evergreen 32 PUSH_BUG;
    Sumo    "sumo"    Evergreen 64 PUSH_BUG;
    Sumo2   "sumo2"   Evergreen 64 PUSH_BUG;
    Barts   "barts"   Evergreen 64 VERTEX_CACHE | PUSH_BUG;
    Turks   "turks"   Evergreen 64 VERTEX_CACHE | PUSH_BUG;
    Caicos  "caicos"  Evergreen 64 PUSH_BUG;
    Cayman  "cayman"  Cayman    64 DOUBLES;
    Aruba   "aruba"   Cayman    64 DOUBLES;
}

impl Chip {
    /// Without one, vertex fetches go through the texture cache.
    pub fn has_vertex_cache(self) -> bool {
        self.has(VERTEX_CACHE)
    }

    /// How many GPRs the stages and their clause temporaries share.
    pub fn gprs(self) -> u32 {
        use Chip::*;
        match self {
            Rv610 | Rv620 | Rv630 | Rv635 | Rs780 | Rs880 | Rv730 | Rv740 => 128,
            Rv670 => 192,
            _ => 256,
        }
    }

    pub fn has_doubles(self) -> bool {
        self.has(DOUBLES)
    }

    /// `FMA` runs on the double-precision unit.
    pub fn has_fma(self) -> bool {
        self.has_doubles() && self.generation() >= Generation::Evergreen
    }

    /// Whether the group after a relative write must not read what it may have written.
    pub fn needs_nop_after_relative_write(self) -> bool {
        self.has(RELATIVE_WRITE_BUG)
    }

    /// Whether only `MOVA_GPR_INT` loads an index for GPRs.
    pub fn needs_mova_gpr(self) -> bool {
        self.generation() == Generation::R600 && self.has(RELATIVE_WRITE_BUG)
    }

    /// Whether `ALU_PUSH_BEFORE` fails at the edges of stack entries.
    pub fn has_push_bug(self) -> bool {
        self.has(PUSH_BUG)
    }

    /// How many pushes fit in the room of one loop.
    pub fn stack_entry_size(self) -> u32 {
        if self.wavefront_size() == 64 { 4 } else { 8 }
    }
}

impl fmt::Display for Chip {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Chip {
    type Err = UnknownChip;

    fn from_str(name: &str) -> Result<Self, UnknownChip> {
        let found = Self::ALL.iter().find(|chip| chip.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| UnknownChip(name.to_owned()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownChip(String);

impl fmt::Display for UnknownChip {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let known: Vec<_> = Chip::ALL.iter().map(|chip| chip.name()).collect();
        write!(f, "unknown chip `{}`; the chips are {}", self.0, known.join(", "))
    }
}

impl std::error::Error for UnknownChip {}
