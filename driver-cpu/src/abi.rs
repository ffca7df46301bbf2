//! The records that Rust code and generated code share.

use bytemuck::{Pod, Zeroable};
use tepui_ir::ROW_LANES;
use tepui_pipe::{MAX_COLOR_TARGETS, Raster, Rect, Viewport};

/// Vertices are snapped to 1/256 of a pixel.
pub const SUBPIXEL_BITS: u32 = 8;
pub const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;
pub const TILE_WIDTH: u32 = 128;
pub const TILE_HEIGHT: u32 = 32;
pub const MAX_SIZE: u32 = 16384;
/// Triangles are clipped only where they leave this band of window coordinates. It is narrow enough
/// for an edge function to change by less than 2^30 across a tile.
pub const GUARD_BAND: [f32; 2] = [-4096.0, MAX_SIZE as f32 + 4096.0];
pub const MAX_LANES: usize = 16;
/// One vector of lanes shades a block of pixels this wide, with a row of pixels for each row of lanes.
pub const BLOCK_WIDTH: u32 = ROW_LANES as u32;

const _: () = assert!(tepui_pipe::SAMPLE_GRID == 1 << SUBPIXEL_BITS, "sample positions are used as subpixels");

/// A sample's place in pixels, from the centre of its pixel.
pub fn sample_offset(samples: u32, sample: usize) -> [f32; 2] {
    tepui_pipe::sample_positions(samples)[sample].map(|coordinate| coordinate as f32 / SUBPIXELS as f32 - 0.5)
}

/// A pointer as generated code holds it.
#[repr(transparent)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Address(pub u64);

impl Address {
    pub fn of<T: ?Sized>(pointer: *const T) -> Self {
        Self(pointer.cast::<u8>().expose_provenance() as u64)
    }

    /// For memory that generated code writes.
    pub fn of_mut<T: ?Sized>(pointer: &mut T) -> Self {
        Self::of(std::ptr::from_mut(pointer))
    }

    pub fn pointer(self) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.0 as usize)
    }

    pub fn plus(self, bytes: usize) -> Self {
        Self(self.0 + bytes as u64)
    }
}

/// What the shaders of one draw can reach. Draws share the parts that did not change.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct DrawData {
    pub uniforms: BufferData,
    /// A [`BufferData`] for each further uniform buffer.
    pub buffers: Address,
    /// A [`TextureData`] for each slot.
    pub textures: Address,
    /// An [`AttributeData`] for each location that the program reads.
    pub attributes: Address,
    /// A [`FixedData`].
    pub fixed: Address,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct BufferData {
    pub base: Address,
    pub size: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct AttributeData {
    /// Of element `first`.
    pub base: Address,
    pub stride: u32,
    /// The elements from `first` to `first + span` lie inside the buffer.
    pub first: u32,
    pub span: u32,
    pub divisor: u32,
    pub constant: [u32; 4],
}

/// One mipmap level. The strides and `offset` are in bytes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct LevelData {
    pub offset: u32,
    pub pitch: u32,
    pub width: u32,
    pub height: u32,
    pub layers: u32,
    pub layer_stride: u32,
    pub sample_stride: u32,
    pub samples: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct TextureData {
    pub base: Address,
    /// A [`LevelData`] for each level that may be sampled.
    pub levels: Address,
    /// Counted from the first of `levels`.
    pub last_level: u32,
    pub lod_bias: f32,
    pub min_lod: f32,
    pub max_lod: f32,
    pub max_anisotropy: f32,
    pub border: [u32; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct StencilData {
    pub reference: u32,
    pub read_mask: u32,
    pub write_mask: u32,
}

/// The numbers of the fixed-function stages.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FixedData {
    /// From normalised device coordinates to subpixels and to depth.
    pub scale: [f32; 3],
    pub translate: [f32; 3],
    /// The least and the greatest x and y of the pixels that a triangle may touch.
    pub bounds: [i32; 4],
    /// The pixels that a point or a line may touch.
    pub wide_bounds: Rect,
    /// The least and the greatest coordinate of a sample within its pixel.
    pub sample_range: [i32; 2],
    /// Non-zero to keep the triangles that wind anticlockwise, and those that wind clockwise.
    pub keeps: [u32; 2],
    pub front_is_clockwise: u32,
    pub offset_factor: f32,
    /// In depth; for a float buffer, at a depth of 1.
    pub offset_units: f32,
    pub depth_is_float: u32,
    pub line_width: f32,
    pub masked_samples: u32,
    /// The samples that rasterisation tells apart: the framebuffer's, or one.
    pub raster_samples: u32,

    pub blend_constant: [f32; 4],
    pub stencil: [StencilData; 2],
    /// The least and the greatest depth of a fragment, if they are clamped.
    pub depth_bounds: [f32; 2],
    /// For Rust code only. Its offset units are in depth too.
    pub raster: Raster,
    pub depth_clip: DepthClip,
}

/// The planes at which clip-space z is cut off.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum DepthClip {
    #[default]
    Symmetric,
    Positive,
    None,
}

impl DepthClip {
    pub fn of(viewport: &Viewport) -> Self {
        match viewport {
            Viewport { clamps_depth: true, .. } => Self::None,
            Viewport { has_positive_z: true, .. } => Self::Positive,
            _ => Self::Symmetric,
        }
    }

    /// In normalised z.
    pub fn limits(self) -> [f64; 2] {
        match self {
            Self::Symmetric => [-1.0, 1.0],
            Self::Positive => [0.0, 1.0],
            Self::None => [f64::NEG_INFINITY, f64::INFINITY],
        }
    }
}

/// The start of a shaded vertex. Its other outputs follow, padded to a multiple of four words.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    /// In subpixels; or [`Vertex::OUTSIDE`], and a bit for each side of the view volume that it is beyond.
    pub x: i32,
    pub y: i32,
    /// Normalised.
    pub z: f32,
    pub inverse_w: f32,
    /// Only for a vertex that is outside.
    pub clip: [f32; 4],
}

impl Vertex {
    /// Beyond the guard band, or the near or the far plane.
    pub const OUTSIDE: i32 = i32::MIN;
    pub const WORDS: usize = size_of::<Self>() / 4;
}

/// The start of a triangle that is ready to rasterise. For each four smooth varyings there follow their
/// values at the first corner and their differences to the second and to the third; then the flat ones.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Primitive {
    /// In subpixels, anticlockwise.
    pub corners: [[i32; 2]; 3],
    /// The least x and y, and the greatest, of the pixels to consider.
    pub bounds: [[u16; 2]; 2],
    /// The point from which the planes below are measured, in pixels.
    pub origin: [f32; 2],
    /// The value at `origin`, and its slopes along x and y.
    pub depth: [f32; 3],
    pub inverse_w: [f32; 3],
    /// The slopes of the second and third corners' weights over w, which are zero at `origin`.
    pub weights: [[f32; 2]; 2],
}

impl Primitive {
    pub const WORDS: usize = size_of::<Self>() / 4;
    /// Set in the greatest x of `bounds` if they cut off part of the triangle.
    pub const CROPPED: u16 = 0x8000;
    /// Set in the greatest y of `bounds`.
    pub const BACK_FACING: u16 = 0x8000;
    /// Set in the least x of `bounds` if the last edge runs parallel to the first, and only the bounds close the band.
    pub const BAND: u16 = 0x8000;
    /// Set in the least y of `bounds` if it covers them whole.
    pub const RECTANGLE: u16 = 0x8000;

    pub fn rect(&self) -> Rect {
        let [[x0, y0], [x1, y1]] = self.bounds.map(|point| point.map(|coordinate| i32::from(coordinate & 0x7fff)));
        Rect { x0, y0, x1: x1 + 1, y1: y1 + 1 }
    }
}

/// A block of pixels that a primitive touches. With several samples, a mask of lanes for each follows.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Block {
    /// A byte offset into [`TileCall::primitives`].
    pub primitive: u32,
    /// Pixels from the tile's corner.
    pub x: u8,
    pub y: u8,
    /// The lanes that have some sample covered.
    pub lanes: u16,
}

impl Block {
    /// With its sample masks, in units of its own size.
    pub fn stride(samples: u32) -> usize {
        if samples == 1 { 1 } else { 1 + (samples as usize).div_ceil(4) }
    }
}

/// Rows of pixels, each as wide as a vector and aligned to that, which a primitive may touch.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Strip {
    /// Its first row, with the lanes that are within the primitive's bounds.
    pub first: Block,
    /// At least one.
    pub rows: u32,
    /// Each edge function's value at the first pixel, and its steps along x and y. None is negative inside.
    pub edges: [[i32; 3]; 3],
}

#[repr(C)]
pub struct VertexCall {
    /// A vertex number for each lane of each vector.
    pub ids: Address,
    pub vertices: Address,
    pub instance: u32,
    /// Of a word that ends all loops once it is not zero.
    pub stop: Address,
}

/// A geometry shader's runs, one for each lane. The arrays have a word for each.
#[repr(C)]
pub struct GeometryCall {
    /// What the vertex shader made, and for each corner the arrays of byte offsets into that.
    pub inputs: Address,
    pub corners: [Address; 6],
    pub primitive_ids: Address,
    pub invocation_ids: Address,
    /// Room for the most vertices that each run may emit, and the array of how many it did.
    pub vertices: Address,
    pub counts: Address,
    pub stop: Address,
}

/// The last word of an emitted vertex is its stream, plus this for each vertex before it in its strip.
pub const STREAMS: usize = 4;

#[repr(C)]
pub struct SetupCall {
    pub vertices: Address,
    /// For each corner, each triangle's byte offset into `vertices`.
    pub corners: [Address; 3],
    /// A [`Primitive`] for each triangle, valid if it is visible.
    pub primitives: Address,
    /// A bit for each triangle.
    pub visible: Address,
    pub needs_clipping: Address,
}

/// An image, from the corner of the tile or the rectangle that is being drawn.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct TargetData {
    pub base: Address,
    pub pitch: u32,
    pub sample_stride: u32,
}

pub const DEPTH_TARGET: usize = MAX_COLOR_TARGETS;
/// Unused if the depth target holds the stencil too.
pub const STENCIL_TARGET: usize = MAX_COLOR_TARGETS + 1;
pub const TARGETS: usize = MAX_COLOR_TARGETS + 2;

#[repr(C)]
#[derive(Default)]
pub struct TileCall {
    pub targets: [TargetData; TARGETS],
    /// The centre of the tile's first pixel.
    pub origin: [f32; 2],
    /// An array of the addresses of [`Primitive`]s.
    pub primitives: Address,
    /// Room for as many blocks as the call is given.
    pub survivors: Address,
    pub stop: Address,
    /// For a variant that shades each sample apart: which one, and its place from the pixel's centre.
    pub sample: u32,
    pub sample_offset: [f32; 2],
    /// The samples that passed in each lane, if the variant counts them.
    pub passed: [u32; MAX_LANES],
}

#[repr(C)]
pub struct BlitData {
    pub source: TextureData,
    /// Of the whole image.
    pub target: TargetData,
    /// From the centre of a target pixel to source texels.
    pub scale: [f32; 2],
    pub translate: [f32; 2],
    /// The source's layer, or its z in texels.
    pub layer: f32,
    pub rect: [i32; 4],
}
