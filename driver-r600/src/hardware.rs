//! The card that was found, and how its chip is shared among the stages.

use tepui_r600::stream::bits;
use tepui_r600::{Chip, Generation};
use tepui_radeon::Info;

#[derive(Clone, Copy, Debug)]
pub struct Hardware {
    pub chip: Chip,
    pub generation: Generation,
    /// Of the tiling, as are the banks, the group and the row.
    pub pipes: u32,
    pub banks: u32,
    /// How many bytes lie in one pipe before the next begins.
    pub group_bytes: u32,
    /// Of the memory chips. It matters from Evergreen on.
    pub row_bytes: u32,
}

/// What the pixel, vertex, geometry and export stages each get.
pub struct Shares {
    /// Before Evergreen, which hands them out as they are needed.
    pub gprs: [u32; 4],
    pub threads: [u32; 4],
    pub stack_entries: [u32; 4],
}

impl Hardware {
    pub fn new(chip: Chip, info: &Info) -> Self {
        let (generation, config) = (chip.generation(), info.tiling_config);
        let [pipes, banks, group, row] = match generation >= Generation::Evergreen {
            true => [0, 4, 8, 12].map(|lowest| bits(config, lowest, lowest + 3)),
            false => [bits(config, 1, 3), bits(config, 4, 5), bits(config, 6, 7), 0],
        };
        Self {
            chip,
            generation,
            pipes: 1 << pipes,
            banks: 4 << banks,
            group_bytes: 256 << group,
            row_bytes: 1024 << row,
        }
    }

    pub fn is_evergreen(&self) -> bool {
        self.generation >= Generation::Evergreen
    }

    /// Of a texture, a target or a scissor.
    pub fn max_size(&self) -> u32 {
        if self.is_evergreen() { 16384 } else { 8192 }
    }

    /// Whether it needs `SURFACE_BASE_UPDATE` to notice a new address.
    pub fn latches_bases(&self) -> bool {
        self.generation == Generation::R600 && self.chip != Chip::R600
    }

    /// The shares that have run on cards. Cayman needs none.
    pub fn shares(&self) -> Shares {
        use Chip::*;
        const SMALL_STACKS: [u32; 4] = [40, 40, 32, 16];
        const NO_GEOMETRY_STACKS: [u32; 4] = [128, 128, 0, 0];
        let early = |[pixel, vertex]: [u32; 2], threads, stacks| ([pixel, vertex, 0, 0], threads, stacks);
        let late = |pixel, others, stack| ([0; 4], [pixel, others, others, others], [stack; 4]);
        let (gprs, threads, stack_entries) = match self.chip {
            R600 | Rv710 => early([192, 56], [136, 48, 4, 4], NO_GEOMETRY_STACKS),
            Rv610 | Rv620 | Rs780 | Rs880 => early([84, 36], [120, 40, 16, 16], SMALL_STACKS),
            Rv630 | Rv635 => early([84, 36], [144, 40, 4, 4], SMALL_STACKS),
            Rv670 => early([144, 40], [136, 48, 4, 4], SMALL_STACKS),
            Rv730 | Rv740 => early([84, 36], [180, 60, 4, 4], NO_GEOMETRY_STACKS),
            Rv770 => ([130, 56, 31, 31], [180, 60, 4, 4], [128; 4]),
            Cedar | Palm => late(96, 16, 42),
            Caicos => late(96, 10, 42),
            Sumo => late(96, 25, 42),
            Sumo2 => late(96, 25, 85),
            Redwood | Turks => late(128, 20, 42),
            Juniper | Cypress | Hemlock | Barts | Cayman | Aruba => late(128, 20, 85),
        };
        Shares { gprs, threads, stack_entries }
    }
}
