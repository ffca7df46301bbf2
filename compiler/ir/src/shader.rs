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
    Smooth,
    /// Smooth, at a point inside both the pixel and the primitive.
    Centroid,
    Flat,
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
    /// `f32`: window x, y and z, and 1/w.
    FragCoord(u8),
    /// `bool`.
    FrontFacing,
    /// `f32`: s, or t, which grows downwards.
    PointCoord(u8),
    /// `f32`: the part of the pixel that a smooth line covers.
    LineCoverage,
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
    /// One scalar for the next stage or for transform feedback. The numbers need not be dense.
    Varying(u16),
    /// `f32`, or `i32` for an integer target.
    Color { target: u8, component: u8 },
    /// `f32`, written to every colour target.
    BroadcastColor(u8),
    /// `f32`.
    Depth,
}

/// One stage of a program. An output that is absent has an unspecified value.
#[derive(Clone, Debug)]
pub struct Shader {
    pub stage: Stage,
    /// One for each parameter of the entry function.
    pub inputs: Vec<Input>,
    /// One for each result of the entry function.
    pub outputs: Vec<Output>,
    pub module: Module,
}
