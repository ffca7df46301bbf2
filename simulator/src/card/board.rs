//! The cards that are modelled, as the kernel configures them.

use tepui_r600::{Chip, Generation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    pub chip: Chip,
    pub pci_id: u16,
    /// Of the tiling, as are the banks, the group and the row.
    pub pipes: u32,
    pub banks: u32,
    /// How many bytes lie in one pipe before the next begins.
    pub group_bytes: u32,
    pub row_bytes: u32,
    pub render_backends: u32,
    pub shader_engines: u32,
    pub simds: u32,
}

const fn board(chip: Chip, pci_id: u16, [pipes, banks]: [u32; 2], units: [u32; 3]) -> Board {
    let [render_backends, shader_engines, simds] = units;
    Board { chip, pci_id, pipes, banks, group_bytes: 256, row_bytes: 2048, render_backends, shader_engines, simds }
}

impl Board {
    pub const ALL: [Self; 6] = [
        board(Chip::Rv670, 0x9501, [4, 4], [4, 1, 4]),
        board(Chip::Rv770, 0x9440, [8, 8], [4, 1, 10]),
        board(Chip::Cedar, 0x68f9, [2, 8], [1, 1, 2]),
        board(Chip::Barts, 0x6738, [8, 8], [8, 2, 14]),
        board(Chip::Cypress, 0x6898, [8, 8], [8, 2, 20]),
        board(Chip::Cayman, 0x6718, [8, 8], [8, 2, 24]),
    ];

    pub fn of(chip: Chip) -> Option<Self> {
        Self::ALL.into_iter().find(|board| board.chip == chip)
    }

    pub fn generation(&self) -> Generation {
        self.chip.generation()
    }
}
