//! What the kernel tells a driver about the card.

use tepui_r600::{Chip, Generation};
use tepui_simulator::card::{Board, CLOCK_KHZ};

use crate::device::Device;
use crate::submit::RING_DMA;
use crate::uapi::{self, Info, Outcome};

const DEVICE_ID: u32 = 0x00;
const ACCEL_WORKING2: u32 = 0x05;
const TILING_CONFIG: u32 = 0x06;
const CLOCK_CRYSTAL_FREQ: u32 = 0x09;
const NUM_BACKENDS: u32 = 0x0a;
const NUM_TILE_PIPES: u32 = 0x0b;
const BACKEND_MAP: u32 = 0x0d;
const MAX_PIPES: u32 = 0x10;
const TIMESTAMP: u32 = 0x11;
const MAX_SE: u32 = 0x12;
const RING_WORKING: u32 = 0x15;
const MAX_SCLK: u32 = 0x1a;
const NUM_BYTES_MOVED: u32 = 0x1d;
const VRAM_USAGE: u32 = 0x1e;
const GTT_USAGE: u32 = 0x1f;
const ACTIVE_CU_COUNT: u32 = 0x20;
const GPU_RESET_COUNTER: u32 = 0x26;

const SHADER_CLOCK_KHZ: u32 = 850_000;

impl Device {
    /// Requests about virtual memory fail, as on the chips before Cayman.
    ///
    /// # Safety
    ///
    /// `info.value` is null, or has room for the answer.
    pub unsafe fn info(&self, info: &Info) -> Outcome {
        let board = &self.settings.board;
        let (value, bytes) = match info.request {
            TIMESTAMP => (self.card.timestamp(), 8),
            NUM_BYTES_MOVED => (0, 8),
            GTT_USAGE => (self.buffers.used[0], 8),
            VRAM_USAGE => (self.buffers.used[1], 8),
            GPU_RESET_COUNTER => (self.resets.into(), 4),
            // SAFETY: the caller's promise.
            RING_WORKING => ((unsafe { uapi::read::<u32>(info.value, 1) }?[0] <= RING_DMA).into(), 4),
            request => (fact(board, request).ok_or(libc::EINVAL)?.into(), 4),
        };
        // SAFETY: the caller's promise.
        unsafe { uapi::write(info.value, &value.to_le_bytes()[..bytes]) }
    }
}

fn fact(board: &Board, request: u32) -> Option<u32> {
    let old = board.generation() < Generation::Evergreen;
    let [pipes, banks, group, row] =
        [board.pipes, board.banks / 4, board.group_bytes / 256, board.row_bytes / 1024].map(u32::ilog2);
    Some(match request {
        DEVICE_ID => board.pci_id.into(),
        ACCEL_WORKING2 => 1,
        TILING_CONFIG if old => pipes << 1 | banks << 4 | group << 6,
        TILING_CONFIG => pipes | banks << 4 | group << 8 | row << 12,
        CLOCK_CRYSTAL_FREQ => CLOCK_KHZ,
        NUM_BACKENDS => board.render_backends,
        NUM_TILE_PIPES => board.pipes,
        BACKEND_MAP => {
            (0..board.pipes).map(|pipe| (pipe % board.render_backends) << (pipe * if old { 2 } else { 4 })).sum()
        }
        MAX_PIPES if board.chip == Chip::Cedar => 2,
        MAX_PIPES => 4,
        MAX_SE => board.shader_engines,
        MAX_SCLK => SHADER_CLOCK_KHZ,
        ACTIVE_CU_COUNT => board.simds,
        _ => return None,
    })
}
