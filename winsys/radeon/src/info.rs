//! What the kernel says of its card.

use crate::kernel::{GemInfo, Node};

pub const DEVICE_ID: u32 = 0x00;
pub const ACCELERATION_WORKS: u32 = 0x05;
const TILING_CONFIG: u32 = 0x06;
const CRYSTAL_KHZ: u32 = 0x09;
const BACKENDS: u32 = 0x0a;
const TILE_PIPES: u32 = 0x0b;
const QUAD_PIPES: u32 = 0x10;
pub const TIMESTAMP: u32 = 0x11;
const SHADER_ENGINES: u32 = 0x12;
const COMPUTE_UNITS: u32 = 0x20;
pub const RESETS: u32 = 0x26;

#[derive(Clone, Copy, Debug)]
pub struct Info {
    pub pci_id: u16,
    /// Its fields differ from Evergreen on.
    pub tiling_config: u32,
    pub tile_pipes: u32,
    pub render_backends: u32,
    pub quad_pipes: u32,
    pub shader_engines: u32,
    pub compute_units: u32,
    /// The rate of timestamps.
    pub crystal_khz: u32,
    pub vram_bytes: u64,
    pub gtt_bytes: u64,
}

impl Info {
    pub(crate) fn read(node: &Node) -> nix::Result<Self> {
        let ask = |request| node.ask(request).map(|answer| answer as u32);
        let GemInfo { vram_bytes, gtt_bytes, .. } = node.call(GemInfo::default())?;
        Ok(Self {
            pci_id: ask(DEVICE_ID)? as u16,
            tiling_config: ask(TILING_CONFIG)?,
            tile_pipes: ask(TILE_PIPES)?,
            render_backends: ask(BACKENDS)?,
            quad_pipes: ask(QUAD_PIPES)?,
            shader_engines: ask(SHADER_ENGINES)?,
            compute_units: ask(COMPUTE_UNITS)?,
            crystal_khz: ask(CRYSTAL_KHZ)?.max(1),
            vram_bytes,
            gtt_bytes,
        })
    }
}
