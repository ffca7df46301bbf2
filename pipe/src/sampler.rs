//! How a shader reads a texture.

use crate::{Compare, TextureRef};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    Nearest,
    Linear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    MirroredRepeat,
    ClampToEdge,
    ClampToBorder,
    /// Clamps the coordinate to the edge itself, where a linear filter gives the border half of the weight.
    Clamp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampler {
    pub mag_filter: Filter,
    pub min_filter: Filter,
    /// `None` samples the first level only.
    pub mip_filter: Option<Filter>,
    pub wrap: [Wrap; 3],
    /// For shadow lookups in depth textures.
    pub compare: Option<Compare>,
    /// Added to every level of detail, before the limits below.
    pub lod_bias: f32,
    pub min_lod: f32,
    pub max_lod: f32,
    pub max_anisotropy: f32,
    /// Filters across the edges of cube faces.
    pub seamless: bool,
    /// The bits of four linear floats, or integers. It stands for a texel, so it has only the format's
    /// components, each clamped to the range of a normalised one. Depth takes the first.
    pub border: [u32; 4],
}

impl Sampler {
    /// For one level, with a border of zeros.
    pub fn plain(filter: Filter, wrap: Wrap) -> Self {
        Self {
            mag_filter: filter,
            min_filter: filter,
            mip_filter: None,
            wrap: [wrap; 3],
            compare: None,
            lod_bias: 0.0,
            min_lod: 0.0,
            max_lod: 0.0,
            max_anisotropy: 1.0,
            seamless: false,
            border: [0; 4],
        }
    }
}

/// Where one of red, green, blue and alpha comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Swizzle {
    X,
    Y,
    Z,
    W,
    Zero,
    One,
}

impl Swizzle {
    pub const IDENTITY: [Self; 4] = [Self::X, Self::Y, Self::Z, Self::W];

    pub fn pick<T: Copy>(self, values: &[T], zero: T, one: T) -> T {
        match self {
            Self::Zero => zero,
            Self::One => one,
            channel => values[channel as usize],
        }
    }
}

/// A texture as a shader sees it. Depth, or its comparison, reads as (depth, 0, 0, 1) before the swizzle.
///
/// A rectangle or multisample lookup takes a 2D texture or array, and for a rectangle no wrap mode repeats.
#[derive(Clone)]
pub struct SampledTexture {
    pub texture: TextureRef,
    pub first_level: u32,
    pub last_level: u32,
    pub swizzle: [Swizzle; 4],
    pub decode_srgb: bool,
    pub sampler: Sampler,
}

impl SampledTexture {
    /// The first level as it is, clamped to its edges.
    pub fn plain(texture: TextureRef, filter: Filter, decode_srgb: bool) -> Self {
        let sampler = Sampler::plain(filter, Wrap::ClampToEdge);
        Self { texture, first_level: 0, last_level: 0, swizzle: Swizzle::IDENTITY, decode_srgb, sampler }
    }
}
