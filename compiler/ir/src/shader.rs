//! A module with the meaning of its entry function's parameters and results.
//!
//! Resources are numbered for a whole linked program, so all its stages agree:
//! uniform buffer 0 is the default block and block `n` is buffer `n + 1`, and each
//! element of a sampler uniform has one texture slot.

use crate::Module;

/// A programmable stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Stage {
    Vertex,
    TessControl,
    TessEval,
    Geometry,
    Fragment,
    Compute,
}

/// How a varying changes across a primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interpolation {
    Perspective(Place),
    /// Linearly in the window.
    Linear(Place),
    Flat,
}

impl Interpolation {
    pub const SMOOTH: Self = Self::Perspective(Place::Center);
}

/// Where in a pixel a varying is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Center,
    /// A point inside both the pixel and the primitive.
    Centroid,
    /// Each sample, for which the shader then runs.
    Sample,
}

/// What one scalar parameter of the entry function receives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// `f32`, or `i32` for an integer attribute.
    Attribute { location: u8, component: u8 },
    /// `i32`, including the draw's first vertex.
    VertexId,
    /// `i32`.
    InstanceId,
    /// The previous stage's [`Output::Varying`] with this number: `f32`, or `i32` if flat.
    Varying { slot: u16, interpolation: Interpolation },
    /// In a geometry shader, an output of the previous stage for one corner of the primitive.
    Corner { corner: u8, output: Output },
    /// `i32`: the primitives before this one in the draw's instance. After a geometry shader it is a varying instead.
    PrimitiveId,
    /// `i32`: which of a geometry shader's runs on a primitive this is.
    InvocationId,
    /// `f32`: window x, y and z, and 1/w.
    FragCoord(u8),
    /// `bool`.
    FrontFacing,
    /// `f32`: s, or t, which grows downwards.
    PointCoord(u8),
    /// `f32`: the part of the pixel that a smooth line covers.
    LineCoverage,
    /// `i32`: a bit for each covered sample that this run of the shader is for.
    SampleMask,
}

/// Where one scalar result of the entry function goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    /// `f32`, in clip space.
    Position(u8),
    /// `f32`.
    PointSize,
    /// `f32`. Where it is negative, and its plane is enabled, nothing is drawn.
    ClipDistance(u8),
    /// `f32`: zero if the edge of a polygon that starts at this vertex is not on its boundary.
    EdgeFlag,
    /// `i32`, from a geometry shader: the layer of the framebuffer to draw in.
    Layer,
    /// One scalar for the next stage or for transform feedback. The numbers need not be dense.
    Varying(u16),
    /// `f32`, or `i32` for an integer target.
    Color { target: u8, component: u8 },
    /// `f32`, written to every colour target.
    BroadcastColor(u8),
    /// `f32`: the second source of blending.
    SecondColor(u8),
    /// `f32`.
    Depth,
}

/// One stage of a program. An output that is absent has an unspecified value.
#[derive(Clone, Debug)]
pub struct Shader {
    pub stage: Stage,
    /// One for each parameter of the entry function.
    pub inputs: Vec<Input>,
    /// One for each result of the entry function; in a geometry shader, for each operand of [`crate::Op::Emit`].
    pub outputs: Vec<Output>,
    pub module: Module,
}

/// What a geometry shader takes or makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Point,
    Line,
    Triangle,
    LineWithAdjacency,
    TriangleWithAdjacency,
}

impl Primitive {
    pub fn corners(self) -> usize {
        match self {
            Self::Point => 1,
            Self::Line => 2,
            Self::Triangle => 3,
            Self::LineWithAdjacency => 4,
            Self::TriangleWithAdjacency => 6,
        }
    }
}

#[derive(Clone, Debug)]
pub struct GeometryShader {
    /// Its entry function has no results.
    pub shader: Shader,
    pub input: Primitive,
    /// Made in strips, and never with adjacency.
    pub output: Primitive,
    /// What one invocation emits past this, over all streams, is dropped.
    pub max_vertices: u32,
    pub invocations: u32,
}

/// One 32-bit output of the last stage before rasterisation that transform feedback records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capture {
    pub output: Output,
    /// The same for all of a buffer's captures.
    pub stream: u8,
    pub buffer: u32,
    /// Bytes from the start of a vertex's record.
    pub offset: u32,
}
