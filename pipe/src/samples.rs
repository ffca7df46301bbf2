//! Where every driver puts a pixel's samples.

/// The steps across a pixel.
pub const SAMPLE_GRID: i32 = 256;

/// In steps from a pixel's lower left corner: the standard patterns of Vulkan and Direct3D.
pub fn sample_positions(samples: u32) -> &'static [[i32; 2]] {
    match samples {
        2 => &[[192, 192], [64, 64]],
        4 => &[[96, 32], [224, 96], [32, 160], [160, 224]],
        8 => &[[144, 80], [112, 176], [208, 144], [80, 48], [48, 208], [16, 112], [176, 240], [240, 16]],
        _ => &[[128, 128]],
    }
}
