//! Buffers, textures and programs.

use std::any::Any;
use std::sync::Arc;

use tepui_ir::{Capture, GeometryShader, Shader};

use crate::Format;

pub type BufferRef = Arc<dyn Buffer>;
pub type TextureRef = Arc<dyn Texture>;
pub type ProgramRef = Arc<dyn Program>;

/// Bytes for vertices, indices, uniforms or captured outputs.
pub trait Buffer: Any + Send + Sync {
    fn size(&self) -> usize;
}

/// Images to sample or to render to.
pub trait Texture: Any + Send + Sync {
    fn desc(&self) -> &TextureDesc;
}

/// Linked shaders, ready to draw with.
pub trait Program: Any + Send + Sync {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureKind {
    D2,
    D2Array,
    /// Six layers: +X, -X, +Y, -Y, +Z, -Z.
    Cube,
    D3,
    /// One row, from [`crate::Device::view_buffer`]. It can only be sampled.
    Buffer,
}

/// A texture's fixed shape. No size is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureDesc {
    pub kind: TextureKind,
    pub format: Format,
    pub width: u32,
    pub height: u32,
    /// Array layers, cube faces, or the depth of a 3D texture.
    pub layers: u32,
    pub levels: u32,
    /// 1, or one of [`crate::Caps::sample_counts`].
    pub samples: u32,
}

impl TextureDesc {
    /// One 2D image.
    pub fn image(format: Format, width: u32, height: u32, samples: u32) -> Self {
        Self { kind: TextureKind::D2, format, width, height, layers: 1, levels: 1, samples }
    }

    /// The width, height and layers of a mipmap level.
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        let shrink = |size: u32| (size >> level).max(1);
        let layers = if self.kind == TextureKind::D3 { shrink(self.layers) } else { self.layers };
        [shrink(self.width), shrink(self.height), layers]
    }
}

/// One 2D image of a texture.
#[derive(Clone)]
pub struct Image {
    pub texture: TextureRef,
    pub level: u32,
    pub layer: u32,
}

impl Image {
    pub fn size(&self) -> [u32; 2] {
        let [width, height, _] = self.texture.desc().level_size(self.level);
        [width, height]
    }

    pub fn format(&self) -> Format {
        self.texture.desc().format
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.texture, &other.texture) && self.level == other.level && self.layer == other.layer
    }
}

/// A box of texels in one mipmap level. The third coordinate counts layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub level: u32,
    pub origin: [u32; 3],
    pub size: [u32; 3],
}

/// How a box of pixels lies in host memory, from its first byte. Nothing need be aligned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelLayout {
    pub format: Format,
    /// Bytes from one row to the next; from one row of blocks, for a compressed format.
    pub row_stride: usize,
    pub layer_stride: usize,
    /// The rows of each layer are in reverse order, as window systems have them.
    pub flipped: bool,
}

/// Part of a buffer.
#[derive(Clone)]
pub struct BufferRange {
    pub buffer: BufferRef,
    pub offset: usize,
    pub size: usize,
}

/// What a [`Program`] is made from.
#[derive(Clone, Debug)]
pub struct ProgramDesc {
    pub vertex: Shader,
    pub geometry: Option<GeometryShader>,
    pub fragment: Shader,
    pub captures: Vec<Capture>,
    /// Bytes for each vertex in each transform feedback buffer.
    pub capture_strides: Vec<u32>,
}
