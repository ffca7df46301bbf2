//! The language's types.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SamplerDim {
    D2,
    D2Array,
    Cube,
    D3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SamplerType {
    pub dim: SamplerDim,
    /// What a texel is made of.
    pub scalar: Scalar,
    pub shadow: bool,
}

/// A type that is neither a structure nor an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BasicType {
    /// A scalar is 1 by 1, and a vector is one column.
    Numeric {
        scalar: Scalar,
        columns: u8,
        rows: u8,
    },
    Sampler(SamplerType),
}

impl BasicType {
    /// How many scalars it has. A sampler counts as one.
    pub fn components(self) -> u32 {
        match self {
            Self::Numeric { columns, rows, .. } => u32::from(columns * rows),
            Self::Sampler(_) => 1,
        }
    }

    /// The `GLenum` that names it, such as `GL_FLOAT_VEC3`.
    pub fn gl_enum(self) -> u32 {
        match self {
            Self::Numeric { scalar, columns: 1, rows } => {
                let by_size = match scalar {
                    Scalar::Float => [0x1406, 0x8B50, 0x8B51, 0x8B52],
                    Scalar::Int => [0x1404, 0x8B53, 0x8B54, 0x8B55],
                    Scalar::Uint => [0x1405, 0x8DC6, 0x8DC7, 0x8DC8],
                    Scalar::Bool => [0x8B56, 0x8B57, 0x8B58, 0x8B59],
                };
                by_size[usize::from(rows) - 1]
            }
            Self::Numeric { columns, rows, .. } => {
                let by_shape = [[0x8B5A, 0x8B65, 0x8B66], [0x8B67, 0x8B5B, 0x8B68], [0x8B69, 0x8B6A, 0x8B5C]];
                by_shape[usize::from(columns) - 2][usize::from(rows) - 2]
            }
            Self::Sampler(SamplerType { dim, scalar, shadow }) => {
                let [float, depth, int, uint] = match dim {
                    SamplerDim::D2 => [0x8B5E, 0x8B62, 0x8DCA, 0x8DD2],
                    SamplerDim::D2Array => [0x8DC1, 0x8DC4, 0x8DCF, 0x8DD7],
                    SamplerDim::Cube => [0x8B60, 0x8DC5, 0x8DCC, 0x8DD4],
                    SamplerDim::D3 => [0x8B5F, 0, 0x8DCB, 0x8DD3],
                };
                match scalar {
                    Scalar::Int => int,
                    Scalar::Uint => uint,
                    _ if shadow => depth,
                    _ => float,
                }
            }
        }
    }
}
