//! The GL enums that stand for `pipe`'s and the tracker's own.

use tepui_pipe::{
    BlendFactor, BlendOp, Compare, IndexType, PolygonMode, StencilOp, Swizzle, Topology, VertexType, Wrap,
};

use super::fixed_function::texturing::{EnvMode, Function, Operand, TexGen};
use super::fixed_function::{Clamp, FogMode, FogSource};
use crate::core::texture::Target;
use crate::error::Result;
use crate::gl;

pub trait GlEnum: Sized {
    /// Fails with `GL_INVALID_ENUM`.
    fn from_gl(value: u32) -> Result<Self>;
    fn to_gl(self) -> u32;
}

macro_rules! gl_enums {
    ($($type:ty, $role:literal { $($name:ident $(| $alias:ident)* => $variant:ident,)* })*) => {$(
        impl GlEnum for $type {
            #[inline]
            fn from_gl(value: u32) -> Result<Self> {
                match value {
                    $(gl::$name $(| gl::$alias)* => Ok(Self::$variant),)*
                    _ => bad_enum!(value, $role),
                }
            }

            fn to_gl(self) -> u32 {
                match self {
                    $(Self::$variant => gl::$name,)*
                }
            }
        }
    )*};
}

gl_enums! {
    Topology, "a primitive mode" {
        POINTS => Points,
        LINES => Lines,
        LINE_LOOP => LineLoop,
        LINE_STRIP => LineStrip,
        TRIANGLES => Triangles,
        TRIANGLE_STRIP => TriangleStrip,
        TRIANGLE_FAN => TriangleFan,
        QUADS => Quads,
        QUAD_STRIP => QuadStrip,
        POLYGON => Polygon,
        LINES_ADJACENCY => LinesWithAdjacency,
        LINE_STRIP_ADJACENCY => LineStripWithAdjacency,
        TRIANGLES_ADJACENCY => TrianglesWithAdjacency,
        TRIANGLE_STRIP_ADJACENCY => TriangleStripWithAdjacency,
    }
    PolygonMode, "a polygon mode" {
        POINT => Point,
        LINE => Line,
        FILL => Fill,
    }
    IndexType, "an index type" {
        UNSIGNED_BYTE => U8,
        UNSIGNED_SHORT => U16,
        UNSIGNED_INT => U32,
    }
    VertexType, "a vertex attribute type" {
        BYTE => I8,
        UNSIGNED_BYTE => U8,
        SHORT => I16,
        UNSIGNED_SHORT => U16,
        INT => I32,
        UNSIGNED_INT => U32,
        HALF_FLOAT | HALF_FLOAT_OES => F16,
        FLOAT => F32,
        DOUBLE => F64,
        FIXED => Fixed,
        INT_2_10_10_10_REV => I2_10_10_10,
        UNSIGNED_INT_2_10_10_10_REV => U2_10_10_10,
    }
    Target, "a texture target" {
        TEXTURE_2D => D2,
        TEXTURE_2D_ARRAY => D2Array,
        TEXTURE_CUBE_MAP => Cube,
        TEXTURE_3D => D3,
        TEXTURE_1D => D1,
        TEXTURE_1D_ARRAY => D1Array,
        TEXTURE_RECTANGLE => Rectangle,
        TEXTURE_BUFFER => Buffer,
        TEXTURE_2D_MULTISAMPLE => Multisample,
        TEXTURE_2D_MULTISAMPLE_ARRAY => MultisampleArray,
    }
    Wrap, "a wrap mode" {
        REPEAT => Repeat,
        MIRRORED_REPEAT => MirroredRepeat,
        CLAMP_TO_EDGE => ClampToEdge,
        CLAMP_TO_BORDER => ClampToBorder,
        CLAMP => Clamp,
    }
    Swizzle, "a swizzle" {
        RED => X,
        GREEN => Y,
        BLUE => Z,
        ALPHA => W,
        ZERO => Zero,
        ONE => One,
    }
    Compare, "a comparison function" {
        NEVER => Never,
        LESS => Less,
        EQUAL => Equal,
        LEQUAL => LessEqual,
        GREATER => Greater,
        NOTEQUAL => NotEqual,
        GEQUAL => GreaterEqual,
        ALWAYS => Always,
    }
    StencilOp, "a stencil operation" {
        KEEP => Keep,
        ZERO => Zero,
        REPLACE => Replace,
        INCR => Increment,
        DECR => Decrement,
        INVERT => Invert,
        INCR_WRAP => IncrementWrap,
        DECR_WRAP => DecrementWrap,
    }
    BlendOp, "a blend equation" {
        FUNC_ADD => Add,
        FUNC_SUBTRACT => Subtract,
        FUNC_REVERSE_SUBTRACT => ReverseSubtract,
        MIN => Min,
        MAX => Max,
    }
    BlendFactor, "a blend factor" {
        ZERO => Zero,
        ONE => One,
        SRC_COLOR => SrcColor,
        ONE_MINUS_SRC_COLOR => OneMinusSrcColor,
        SRC_ALPHA => SrcAlpha,
        ONE_MINUS_SRC_ALPHA => OneMinusSrcAlpha,
        DST_COLOR => DstColor,
        ONE_MINUS_DST_COLOR => OneMinusDstColor,
        DST_ALPHA => DstAlpha,
        ONE_MINUS_DST_ALPHA => OneMinusDstAlpha,
        CONSTANT_COLOR => ConstantColor,
        ONE_MINUS_CONSTANT_COLOR => OneMinusConstantColor,
        CONSTANT_ALPHA => ConstantAlpha,
        ONE_MINUS_CONSTANT_ALPHA => OneMinusConstantAlpha,
        SRC_ALPHA_SATURATE => SrcAlphaSaturate,
        SRC1_COLOR => SecondColor,
        ONE_MINUS_SRC1_COLOR => OneMinusSecondColor,
        SRC1_ALPHA => SecondAlpha,
        ONE_MINUS_SRC1_ALPHA => OneMinusSecondAlpha,
    }
    Clamp, "a way to clamp" {
        FALSE => Never,
        TRUE => Always,
        FIXED_ONLY => FixedOnly,
    }
    FogSource, "a source of fog coordinates" {
        FRAGMENT_DEPTH => Depth,
        FOG_COORD => Coordinate,
    }
    FogMode, "a fog mode" {
        LINEAR => Linear,
        EXP => Exp,
        EXP2 => Exp2,
    }
    EnvMode, "a texture function" {
        REPLACE => Replace,
        MODULATE => Modulate,
        DECAL => Decal,
        BLEND => Blend,
        ADD => Add,
        COMBINE => Combine,
    }
    Function, "a combiner's function" {
        REPLACE => Replace,
        MODULATE => Modulate,
        ADD => Add,
        ADD_SIGNED => AddSigned,
        INTERPOLATE => Interpolate,
        SUBTRACT => Subtract,
        DOT3_RGB => Dot3Rgb,
        DOT3_RGBA => Dot3Rgba,
        DOT3_RGB_EXT => Dot3RgbUnscaled,
        DOT3_RGBA_EXT => Dot3RgbaUnscaled,
    }
    Operand, "a combiner's operand" {
        SRC_COLOR => Color,
        ONE_MINUS_SRC_COLOR => OneMinusColor,
        SRC_ALPHA => Alpha,
        ONE_MINUS_SRC_ALPHA => OneMinusAlpha,
    }
    TexGen, "a way to generate coordinates" {
        OBJECT_LINEAR => ObjectLinear,
        EYE_LINEAR => EyeLinear,
        SPHERE_MAP => SphereMap,
        NORMAL_MAP => NormalMap,
        REFLECTION_MAP => ReflectionMap,
    }
}
