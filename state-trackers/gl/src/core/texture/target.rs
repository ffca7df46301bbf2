//! What a texture can be bound as.

use tepui_glsl::SamplerDim;
use tepui_pipe::TextureKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    D1,
    D2,
    D3,
    Cube,
    Rectangle,
    D1Array,
    D2Array,
    Buffer,
    Multisample,
    MultisampleArray,
}

impl Target {
    /// In the order of their discriminants.
    pub const ALL: [Self; 10] = [
        Self::D1,
        Self::D2,
        Self::D3,
        Self::Cube,
        Self::Rectangle,
        Self::D1Array,
        Self::D2Array,
        Self::Buffer,
        Self::Multisample,
        Self::MultisampleArray,
    ];

    /// What `pipe` stores it as.
    pub fn kind(self) -> TextureKind {
        match self {
            Self::D1 | Self::D2 | Self::Rectangle | Self::Multisample => TextureKind::D2,
            Self::D1Array | Self::D2Array | Self::MultisampleArray => TextureKind::D2Array,
            Self::Cube => TextureKind::Cube,
            Self::D3 => TextureKind::D3,
            Self::Buffer => TextureKind::Buffer,
        }
    }

    pub fn is_multisample(self) -> bool {
        matches!(self, Self::Multisample | Self::MultisampleArray)
    }

    pub fn has_mipmaps(self) -> bool {
        !self.is_multisample() && !matches!(self, Self::Rectangle | Self::Buffer)
    }

    /// How many of the width, height and depth shrink from level to level, and can have a border.
    pub fn axes(self) -> usize {
        match self {
            Self::D1 | Self::D1Array | Self::Buffer => 1,
            Self::D3 => 3,
            _ => 2,
        }
    }

    /// Between the API's width, height and depth and `pipe`'s, in either direction. They differ for a
    /// 1D array, whose rows are layers.
    pub fn swap_axes<T>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        if self == Self::D1Array { [x, z, y] } else { [x, y, z] }
    }

    /// The length of a full mipmap chain.
    pub fn level_count(self, size: [u32; 3]) -> u32 {
        let largest = size[..self.axes()].iter().fold(1, |largest, &extent| extent.max(largest));
        if self.has_mipmaps() { largest.ilog2() + 1 } else { 1 }
    }
}

impl From<SamplerDim> for Target {
    fn from(dim: SamplerDim) -> Self {
        match dim {
            SamplerDim::D1 => Self::D1,
            SamplerDim::D2 => Self::D2,
            SamplerDim::D3 => Self::D3,
            SamplerDim::Cube => Self::Cube,
            SamplerDim::Rectangle => Self::Rectangle,
            SamplerDim::D1Array => Self::D1Array,
            SamplerDim::D2Array => Self::D2Array,
            SamplerDim::Buffer => Self::Buffer,
            SamplerDim::Multisample => Self::Multisample,
            SamplerDim::MultisampleArray => Self::MultisampleArray,
        }
    }
}
