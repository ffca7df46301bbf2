//! A linked program, and all that the API can ask about it.

use tepui_ir::{Capture, GeometryShader, Primitive, Shader};

use crate::{BasicType, SamplerType};

/// The result of linking. A stage is absent if no unit was given for it, which only desktop GL allows.
#[derive(Clone, Debug)]
pub struct Program {
    pub vertex: Option<Shader>,
    pub geometry: Option<GeometryShader>,
    pub fragment: Option<Shader>,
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
    /// The size of uniform buffer 0, in 32-bit words.
    pub default_block_words: u32,
    /// The words that initialisers set, each with its value. The others start as zero.
    pub initial_words: Vec<(u32, u32)>,
    /// The parts of the default block that the API fills from its own state.
    pub state: Vec<StateUniform>,
    /// For the primary and the secondary colour, whether the fragment shader says how to interpolate it.
    pub qualified_colors: [bool; 2],
    pub geometry: Option<GeometryLayout>,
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

/// What the geometry shader declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GeometryLayout {
    pub input: Primitive,
    pub output: Primitive,
    pub max_vertices: u32,
    pub invocations: u32,
}

/// A member of an element of a built-in uniform that some stage may read.
///
/// Besides the specification's, there are two that no shader can name: the `float`
/// `gl_FramebufferHeight`, and `vec2 gl_SamplePosition[]`, from the pixel's lower left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateUniform {
    /// Such as `gl_LightSource`.
    pub name: &'static str,
    /// 0 if it is not an array.
    pub element: u32,
    /// Such as `diffuse`; empty if it is not a structure.
    pub member: &'static str,
    /// Where its `f32`s start, laid out as for [`UniformStorage::Default`].
    pub word: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    pub name: String,
    pub ty: BasicType,
    /// `None` if it is not an array.
    pub array_size: Option<u32>,
    /// The first of one location for each column. `gl_VertexID` and `gl_InstanceID` have none.
    pub location: Option<u32>,
}

impl Attribute {
    /// A bit for each location that it takes.
    pub fn location_mask(&self) -> u32 {
        let (BasicType::Numeric { columns, .. }, Some(first)) = (self.ty, self.location) else { return 0 };
        ((1 << (u32::from(columns) * self.array_size.unwrap_or(1))) - 1) << first
    }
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
    pub referenced_by_geometry: bool,
    pub referenced_by_fragment: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FragmentOutput {
    pub name: String,
    pub ty: BasicType,
    /// `None` if it is not an array. Element `i` is at `location + i`.
    pub array_size: Option<u32>,
    pub location: u32,
    /// 1 for the second source of blending.
    pub index: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CapturedVarying {
    pub name: String,
    pub ty: BasicType,
    /// The number of elements; 1 if it is not an array.
    pub size: u32,
}
