//! A linked program, and all that the API can ask about it.

use tepui_ir::{Output, Shader};

use crate::{BasicType, SamplerType};

/// The result of linking.
#[derive(Clone, Debug)]
pub struct Program {
    pub vertex: Shader,
    pub fragment: Shader,
    pub reflection: Reflection,
}

/// A program's active resources. A resource's index in the API is its index here.
#[derive(Clone, Debug, Default)]
pub struct Reflection {
    pub attributes: Vec<Attribute>,
    /// Those of the default block and of the named blocks.
    pub uniforms: Vec<Uniform>,
    /// Block `n` is uniform buffer `n + 1`.
    pub blocks: Vec<UniformBlock>,
    /// The size of uniform buffer 0, in 32-bit words. All start as zero.
    pub default_block_words: u32,
    /// The word of the default block where `gl_DepthRange` starts: near, far, and far - near, as `f32`.
    pub depth_range: Option<u32>,
    /// What each texture slot is sampled as.
    pub texture_slots: Vec<SamplerType>,
    /// Those that the shader declares; `gl_FragColor` and `gl_FragData` are not among them.
    pub fragment_outputs: Vec<FragmentOutput>,
    /// One for each of [`crate::LinkOptions::captured_varyings`].
    pub captured_varyings: Vec<CapturedVarying>,
    pub captures: Vec<Capture>,
    /// Bytes for each vertex in each transform feedback buffer.
    pub capture_strides: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    pub name: String,
    pub ty: BasicType,
    /// The first of one location for each column. `gl_VertexID` and `gl_InstanceID` have none.
    pub location: Option<u32>,
}

/// A uniform of basic type, or an array of them. Structures are listed member by member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Uniform {
    /// Such as `lights[1].color`, without the `[0]` that the API appends to an array's name.
    /// A name that starts with `gl_` has no location.
    pub name: String,
    pub ty: BasicType,
    /// `None` if it is not an array.
    pub array_size: Option<u32>,
    pub storage: UniformStorage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UniformStorage {
    /// In uniform buffer 0, from this 32-bit word, with no padding: an element takes
    /// [`BasicType::components`] words, matrices are column-major, and a `bool` is 0 or 1.
    Default { word: u32 },
    /// Element `i` is texture slot `slot + i`. It takes no room in the default block.
    Sampler { slot: u32 },
    /// In a named block, in bytes. A stride that does not apply is 0. For an array of blocks, `block` is the first.
    Block { block: u32, offset: u32, array_stride: u32, matrix_stride: u32, row_major: bool },
}

/// A named block, or one element of an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UniformBlock {
    /// With its subscript, for an element of an array.
    pub name: String,
    /// In bytes.
    pub size: u32,
    /// Indices into [`Reflection::uniforms`].
    pub uniforms: Vec<u32>,
    pub referenced_by_vertex: bool,
    pub referenced_by_fragment: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FragmentOutput {
    pub name: String,
    pub ty: BasicType,
    /// `None` if it is not an array. Element `i` is at `location + i`.
    pub array_size: Option<u32>,
    pub location: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CapturedVarying {
    pub name: String,
    pub ty: BasicType,
    /// The number of elements; 1 if it is not an array.
    pub size: u32,
}

/// One 32-bit vertex output that transform feedback records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capture {
    pub output: Output,
    pub buffer: u32,
    /// Bytes from the start of a vertex's record.
    pub offset: u32,
}
