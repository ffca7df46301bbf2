//! The state that a draw depends on, as plain data that the state tracker keeps up to date.

use crate::{BufferRange, BufferRef, Image, ProgramRef, RecorderRef, SampledTexture, VertexFormat};

pub const MAX_COLOR_TARGETS: usize = 8;
pub const MAX_ATTRIBUTES: usize = 32;

bitflags::bitflags! {
    /// The fields of [`DrawState`], one flag for each.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Changed: u32 {
        const PROGRAM = 1 << 0;
        const FRAMEBUFFER = 1 << 1;
        const ATTRIBUTES = 1 << 2;
        const UNIFORMS = 1 << 3;
        const UNIFORM_BUFFERS = 1 << 4;
        const TEXTURES = 1 << 5;
        const VIEWPORT = 1 << 6;
        const SCISSOR = 1 << 7;
        const RASTER = 1 << 8;
        const DEPTH_STENCIL = 1 << 9;
        const BLEND = 1 << 10;
        const CAPTURE = 1 << 11;
    }
}

#[derive(Clone, Default)]
pub struct DrawState {
    /// Always present in a draw.
    pub program: Option<ProgramRef>,
    pub framebuffer: Framebuffer,
    /// By location. A program reads at most 16. Those that the program does not read may hold anything.
    pub attributes: [Attribute; MAX_ATTRIBUTES],
    /// The default uniform block: the IR's uniform buffer 0.
    pub uniforms: Vec<u32>,
    /// The IR's uniform buffers from 1 on. An absent one reads as zero.
    pub uniform_buffers: Vec<Option<BufferRange>>,
    /// By the program's texture slots. An absent one samples as (0, 0, 0, 1); one that is present is
    /// of the kind that the shader declares.
    pub textures: Vec<Option<SampledTexture>>,
    pub viewport: Viewport,
    pub scissor: Option<Rect>,
    pub raster: Raster,
    pub depth_stencil: DepthStencil,
    pub blend: Blend,
    /// Where transform feedback goes. It has a buffer for each of the program's capture strides.
    pub recorder: Option<RecorderRef>,
}

/// Render targets. All have `samples` samples, and at least the framebuffer's size.
#[derive(Clone, Default, PartialEq)]
pub struct Framebuffer {
    pub width: u32,
    pub height: u32,
    pub samples: u32,
    /// With more than one, each image is the first of so many layers, among which a geometry shader
    /// chooses. A clear reaches them all.
    pub layers: u32,
    /// Treats sRGB images as linear ones.
    pub ignores_srgb: bool,
    /// By the fragment shader's colour outputs.
    pub colors: [Option<Image>; MAX_COLOR_TARGETS],
    pub depth: Option<Image>,
    /// The same image as `depth`, or with [`crate::Caps::has_separate_stencil`] another.
    pub stencil: Option<Image>,
}

/// The pixels with `x0 <= x < x1` and `y0 <= y < y1`. It may be empty, or reach outside an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub x0: i32,
    pub y0: i32,
    pub x1: i32,
    pub y1: i32,
}

impl Rect {
    pub fn of_size(width: u32, height: u32) -> Self {
        Self { x0: 0, y0: 0, x1: width as i32, y1: height as i32 }
    }

    #[inline]
    pub fn intersect(self, other: Self) -> Self {
        Self {
            x0: self.x0.max(other.x0),
            y0: self.y0.max(other.y0),
            x1: self.x1.min(other.x1),
            y1: self.y1.min(other.y1),
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.x0 >= self.x1 || self.y0 >= self.y1
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewport {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
    /// Both from 0 to 1.
    pub near: f32,
    pub far: f32,
    /// Clip-space y grows downwards.
    pub flips_y: bool,
    /// Clip-space z spans 0 to w.
    pub has_positive_z: bool,
    /// Clamps depths to the range, in place of clipping at the near and far planes.
    pub clamps_depth: bool,
}

#[derive(Clone)]
pub enum Attribute {
    /// The same bits for every vertex.
    Constant([u32; 4]),
    /// An element outside the buffer reads as zero or as some other element.
    Array {
        buffer: BufferRef,
        /// Of element 0: negative if the buffer starts at a later element.
        offset: i64,
        stride: u32,
        /// Instances for each element, or 0 for one element for each vertex.
        divisor: u32,
        format: VertexFormat,
    },
}

impl Default for Attribute {
    fn default() -> Self {
        Self::Constant([0, 0, 0, 1f32.to_bits()])
    }
}

/// A test of an incoming value, on the left, against a stored one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Compare {
    Never,
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    #[default]
    Always,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PolygonMode {
    Point,
    Line,
    #[default]
    Fill,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineStipple {
    /// From bit 0 on, whether to draw each stretch.
    pub pattern: u16,
    /// The pixels in a stretch, from 1 to 256.
    pub factor: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Raster {
    /// Drops every primitive after transform feedback.
    pub discard: bool,
    pub front_is_clockwise: bool,
    pub cull_front: bool,
    pub cull_back: bool,
    /// For front faces and for back faces.
    pub polygon_modes: [PolygonMode; 2],
    /// A primitive's first vertex provides its flat varyings, not its last.
    pub provoking_is_first: bool,
    /// By [`PolygonMode`], whether polygons that are drawn so are offset in depth.
    pub offsets: [bool; 3],
    pub offset_factor: f32,
    pub offset_units: f32,
    pub line_width: f32,
    pub line_stipple: Option<LineStipple>,
    /// For a shader that writes none, or if it is forced.
    pub point_size: f32,
    pub forces_point_size: bool,
    /// A point's t coordinate grows upwards.
    pub sprite_origin_is_lower: bool,
    /// A bit for each clip distance that counts.
    pub clip_planes: u8,
    pub alpha_to_coverage: bool,
    /// The samples that are never covered. Ignored with one sample.
    pub masked_samples: u32,
    /// Replaces alpha, after `alpha_to_coverage` has read it. Both are ignored with one sample, and if the
    /// first target holds integers.
    pub alpha_to_one: bool,
    /// Rasterises as if there were one sample: a pixel's centre decides for all of its samples.
    pub single_sample: bool,
    /// A point covers the samples in a disc, not a square. Ignored with one sample.
    pub round_points: bool,
    /// A line is a rectangle of its exact width, and has a fragment in each pixel that it reaches
    /// into. The shader learns how far from `Input::LineCoverage`.
    pub smooth_lines: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum StencilOp {
    #[default]
    Keep,
    Zero,
    Replace,
    Increment,
    Decrement,
    Invert,
    IncrementWrap,
    DecrementWrap,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StencilFace {
    pub compare: Compare,
    pub fail: StencilOp,
    pub depth_fail: StencilOp,
    pub pass: StencilOp,
    pub reference: u8,
    pub read_mask: u8,
    pub write_mask: u8,
}

/// A test whose attachment is absent passes. The default tests and writes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DepthStencil {
    pub depth_compare: Compare,
    pub depth_write: bool,
    /// Front, then back.
    pub stencil: Option<[StencilFace; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlendFactor {
    Zero,
    One,
    SrcColor,
    OneMinusSrcColor,
    SrcAlpha,
    OneMinusSrcAlpha,
    DstColor,
    OneMinusDstColor,
    DstAlpha,
    OneMinusDstAlpha,
    ConstantColor,
    OneMinusConstantColor,
    ConstantAlpha,
    OneMinusConstantAlpha,
    SrcAlphaSaturate,
    SecondColor,
    OneMinusSecondColor,
    SecondAlpha,
    OneMinusSecondAlpha,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlendOp {
    Add,
    Subtract,
    ReverseSubtract,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlendFunction {
    pub op: BlendOp,
    pub source: BlendFactor,
    pub target: BlendFactor,
}

/// A truth table. From bit 0, the results for source and target bits of 1 and 1, 1 and 0, 0 and 1, and 0 and 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LogicOp(pub u8);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TargetBlend {
    /// Never present with `functions`. Ignored for a floating-point or sRGB format.
    pub logic_op: Option<LogicOp>,
    /// For colour, then for alpha. Ignored for an integer format.
    pub functions: Option<[BlendFunction; 2]>,
    /// Bit 0 is red and bit 3 alpha.
    pub write_mask: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Blend {
    pub targets: [TargetBlend; MAX_COLOR_TARGETS],
    /// Not yet clamped.
    pub constant: [f32; 4],
}
