//! Scalars, vectors, matrices and samplers.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
}

impl Scalar {
    pub(crate) fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::Uint)
    }

    /// Its name, and the prefix of the vectors and samplers that are made of it.
    fn spellings(self) -> (&'static str, &'static str) {
        match self {
            Self::Float => ("float", ""),
            Self::Int => ("int", "i"),
            Self::Uint => ("uint", "u"),
            Self::Bool => ("bool", "b"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SamplerDim {
    D2,
    D2Array,
    Cube,
    D3,
    D1,
    D1Array,
    Rectangle,
    Buffer,
    Multisample,
    MultisampleArray,
}

impl SamplerDim {
    /// With their spellings, each after any that it is the start of.
    pub(crate) const ALL: [(Self, &str); 10] = [
        (Self::D1Array, "1DArray"),
        (Self::D1, "1D"),
        (Self::D2Array, "2DArray"),
        (Self::Rectangle, "2DRect"),
        (Self::MultisampleArray, "2DMSArray"),
        (Self::Multisample, "2DMS"),
        (Self::D2, "2D"),
        (Self::D3, "3D"),
        (Self::Cube, "Cube"),
        (Self::Buffer, "Buffer"),
    ];

    fn spelling(self) -> &'static str {
        Self::ALL.iter().find(|(dim, _)| *dim == self).map_or("", |(_, spelling)| spelling)
    }

    pub(crate) fn is_array(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::MultisampleArray)
    }

    /// Whether it can be filtered, and not only fetched from.
    pub(crate) fn is_filtered(self) -> bool {
        !matches!(self, Self::Buffer | Self::Multisample | Self::MultisampleArray)
    }

    /// How many coordinates name a point, counting the layer.
    pub(crate) fn coordinates(self) -> u8 {
        self.axes() + u8::from(self.is_array())
    }

    /// How many coordinates have a gradient or an offset.
    pub(crate) fn axes(self) -> u8 {
        match self {
            Self::D1 | Self::D1Array | Self::Buffer => 1,
            Self::D3 | Self::Cube => 3,
            _ => 2,
        }
    }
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
    /// The type that a word names in any version.
    pub(crate) fn named(text: &str) -> Option<Self> {
        let numeric = |scalar, columns, rows| Some(Self::Numeric { scalar, columns, rows });
        [Scalar::Float, Scalar::Int, Scalar::Uint, Scalar::Bool].into_iter().find_map(|scalar| {
            let (name, prefix) = scalar.spellings();
            if text == name {
                return numeric(scalar, 1, 1);
            }
            let rest = text.strip_prefix(prefix)?;
            let float = scalar == Scalar::Float;
            match *rest.as_bytes() {
                [b'v', b'e', b'c', rows @ b'2'..=b'4'] => numeric(scalar, 1, rows - b'0'),
                [b'm', b'a', b't', size @ b'2'..=b'4'] if float => numeric(scalar, size - b'0', size - b'0'),
                [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] if float => {
                    numeric(scalar, columns - b'0', rows - b'0')
                }
                _ => {
                    let rest = rest.strip_prefix("sampler").filter(|_| scalar != Scalar::Bool)?;
                    let (rest, shadow) = rest.strip_suffix("Shadow").map_or((rest, false), |rest| (rest, true));
                    let (dim, _) = SamplerDim::ALL.into_iter().find(|(_, spelling)| *spelling == rest)?;
                    let exists = !shadow || float && dim.is_filtered() && dim != SamplerDim::D3;
                    exists.then_some(Self::Sampler(SamplerType { dim, scalar, shadow }))
                }
            }
        })
    }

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
                    SamplerDim::D1 => [0x8B5D, 0x8B61, 0x8DC9, 0x8DD1],
                    SamplerDim::D1Array => [0x8DC0, 0x8DC3, 0x8DCE, 0x8DD6],
                    SamplerDim::Rectangle => [0x8B63, 0x8B64, 0x8DCD, 0x8DD5],
                    SamplerDim::Buffer => [0x8DC2, 0, 0x8DD0, 0x8DD8],
                    SamplerDim::Multisample => [0x9108, 0, 0x9109, 0x910A],
                    SamplerDim::MultisampleArray => [0x910B, 0, 0x910C, 0x910D],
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

impl fmt::Display for BasicType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Numeric { scalar, columns: 1, rows: 1 } => f.write_str(scalar.spellings().0),
            Self::Numeric { scalar, columns: 1, rows } => write!(f, "{}vec{rows}", scalar.spellings().1),
            Self::Numeric { columns, rows, .. } if columns == rows => write!(f, "mat{rows}"),
            Self::Numeric { columns, rows, .. } => write!(f, "mat{columns}x{rows}"),
            Self::Sampler(SamplerType { dim, scalar, shadow }) => {
                write!(f, "{}sampler{}{}", scalar.spellings().1, dim.spelling(), if shadow { "Shadow" } else { "" })
            }
        }
    }
}
