//! The internal formats of OpenGL ES, with those that desktop OpenGL shares.

use tepui_pipe::Format;

use super::{InternalFormat, R, Sizing, T, TR, TRB, internal_formats};
use crate::features::Features;
use crate::gl;

internal_formats! {
    VERSION_ES_CM_1_0 {
        RGBA8, RGBA, Rgba8Unorm, TR;
        RGB8, RGB, Rgb8Unorm, TR;
        RGBA4, RGBA, A4B4G4R4Unorm, TR;
        RGB5_A1, RGBA, A1B5G5R5Unorm, TR;
        RGB565, RGB, B5G6R5Unorm, TR;
        SRGB8_ALPHA8, RGBA, Rgba8Srgb, TR;
        SRGB8, RGB, Rgb8Srgb, T;
        DEPTH_COMPONENT16, DEPTH_COMPONENT, D16Unorm, R;
        DEPTH_COMPONENT24, DEPTH_COMPONENT, X8D24Unorm, R;
        DEPTH24_STENCIL8, DEPTH_STENCIL, S8D24Unorm, R;
        STENCIL_INDEX8, STENCIL_INDEX, S8Uint, R;
        COMPRESSED_RGB_S3TC_DXT1_EXT, RGB, Bc1Rgb, T;
        COMPRESSED_RGBA_S3TC_DXT1_EXT, RGBA, Bc1Rgba, T;
    }
    ES_VERSION_3_0 | VERSION_3_0 {
        RGBA8, RGBA, Rgba8Unorm, TRB;
        RGB8, RGB, Rgb8Unorm, TR;
        RG8, RG, Rg8Unorm, TRB;
        R8, RED, R8Unorm, TRB;
        RGBA4, RGBA, A4B4G4R4Unorm, TR;
        RGB5_A1, RGBA, A1B5G5R5Unorm, TR;
        RGB565, RGB, B5G6R5Unorm, TR;
        RGB10_A2, RGBA, Rgb10A2Unorm, TR;
        SRGB8_ALPHA8, RGBA, Rgba8Srgb, TR;
        SRGB8, RGB, Rgb8Srgb, T;
        RGBA8_SNORM, RGBA, Rgba8Snorm, TR;
        RGB8_SNORM, RGB, Rgb8Snorm, T;
        RG8_SNORM, RG, Rg8Snorm, TR;
        R8_SNORM, RED, R8Snorm, TR;
        RGBA16F, RGBA, Rgba16Float, TRB;
        RGB16F, RGB, Rgb16Float, TR;
        RG16F, RG, Rg16Float, TRB;
        R16F, RED, R16Float, TRB;
        RGBA32F, RGBA, Rgba32Float, TRB;
        RGB32F, RGB, Rgb32Float, T;
        RG32F, RG, Rg32Float, TRB;
        R32F, RED, R32Float, TRB;
        R11F_G11F_B10F, RGB, Rg11B10Float, TR;
        RGB9_E5, RGB, Rgb9E5, T;
        RGBA8UI, RGBA, Rgba8Uint, TRB;
        RGB8UI, RGB, Rgb8Uint, T;
        RG8UI, RG, Rg8Uint, TRB;
        R8UI, RED, R8Uint, TRB;
        RGBA8I, RGBA, Rgba8Sint, TRB;
        RGB8I, RGB, Rgb8Sint, T;
        RG8I, RG, Rg8Sint, TRB;
        R8I, RED, R8Sint, TRB;
        RGBA16UI, RGBA, Rgba16Uint, TRB;
        RGB16UI, RGB, Rgb16Uint, T;
        RG16UI, RG, Rg16Uint, TRB;
        R16UI, RED, R16Uint, TRB;
        RGBA16I, RGBA, Rgba16Sint, TRB;
        RGB16I, RGB, Rgb16Sint, T;
        RG16I, RG, Rg16Sint, TRB;
        R16I, RED, R16Sint, TRB;
        RGBA32UI, RGBA, Rgba32Uint, TRB;
        RGB32UI, RGB, Rgb32Uint, T;
        RG32UI, RG, Rg32Uint, TRB;
        R32UI, RED, R32Uint, TRB;
        RGBA32I, RGBA, Rgba32Sint, TRB;
        RGB32I, RGB, Rgb32Sint, T;
        RG32I, RG, Rg32Sint, TRB;
        R32I, RED, R32Sint, TRB;
        RGB10_A2UI, RGBA, Rgb10A2Uint, TR;
        DEPTH_COMPONENT16, DEPTH_COMPONENT, D16Unorm, TR;
        DEPTH_COMPONENT24, DEPTH_COMPONENT, X8D24Unorm, TR;
        DEPTH_COMPONENT32F, DEPTH_COMPONENT, D32Float, TR;
        DEPTH24_STENCIL8, DEPTH_STENCIL, S8D24Unorm, TR;
        DEPTH32F_STENCIL8, DEPTH_STENCIL, D32FloatS8, TR;
        STENCIL_INDEX8, STENCIL_INDEX, S8Uint, R;
        COMPRESSED_RGB8_ETC2, RGB, Etc2Rgb8, T;
        COMPRESSED_SRGB8_ETC2, RGB, Etc2Srgb8, T;
        COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, RGBA, Etc2Rgb8A1, T;
        COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, RGBA, Etc2Srgb8A1, T;
        COMPRESSED_RGBA8_ETC2_EAC, RGBA, Etc2Rgba8, T;
        COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, RGBA, Etc2Srgba8, T;
        COMPRESSED_R11_EAC, RED, EacR11Unorm, T;
        COMPRESSED_SIGNED_R11_EAC, RED, EacR11Snorm, T;
        COMPRESSED_RG11_EAC, RG, EacRg11Unorm, T;
        COMPRESSED_SIGNED_RG11_EAC, RG, EacRg11Snorm, T;
    }
    OES_required_internalformat {
        ALPHA8_OES, ALPHA, A8Unorm, T;
        LUMINANCE8_OES, LUMINANCE, L8Unorm, T;
        LUMINANCE8_ALPHA8_OES, LUMINANCE_ALPHA, La8Unorm, T;
        LUMINANCE4_ALPHA4_OES, LUMINANCE_ALPHA, La8Unorm, T;
        RGB10_EXT, RGB, Rgb10X2Unorm, T;
    }
    OES_texture_half_float {
        ALPHA16F_EXT, ALPHA, A16Float, T;
        LUMINANCE16F_EXT, LUMINANCE, L16Float, T;
        LUMINANCE_ALPHA16F_EXT, LUMINANCE_ALPHA, La16Float, T;
    }
    OES_texture_float {
        ALPHA32F_EXT, ALPHA, A32Float, T;
        LUMINANCE32F_EXT, LUMINANCE, L32Float, T;
        LUMINANCE_ALPHA32F_EXT, LUMINANCE_ALPHA, La32Float, T;
    }
    EXT_texture_format_BGRA8888 {
        BGRA8_EXT, RGBA, Bgra8Unorm, TR;
        BGRA_EXT, RGBA, Bgra8Unorm, TR;
    }
    EXT_texture_norm16 | VERSION_3_0 {
        RGBA16_EXT, RGBA, Rgba16Unorm, TRB;
        RGB16_EXT, RGB, Rgb16Unorm, T;
        RG16_EXT, RG, Rg16Unorm, TRB;
        R16_EXT, RED, R16Unorm, TRB;
        RGBA16_SNORM_EXT, RGBA, Rgba16Snorm, TR;
        RGB16_SNORM_EXT, RGB, Rgb16Snorm, T;
        RG16_SNORM_EXT, RG, Rg16Snorm, TR;
        R16_SNORM_EXT, RED, R16Snorm, TR;
    }
    OES_compressed_ETC1_RGB8_texture {
        ETC1_RGB8_OES, RGB, Etc2Rgb8, T;
    }
    EXT_texture_compression_s3tc {
        COMPRESSED_RGB_S3TC_DXT1_EXT, RGB, Bc1Rgb, T;
        COMPRESSED_RGBA_S3TC_DXT1_EXT, RGBA, Bc1Rgba, T;
        COMPRESSED_RGBA_S3TC_DXT3_EXT, RGBA, Bc2, T;
        COMPRESSED_RGBA_S3TC_DXT5_EXT, RGBA, Bc3, T;
    }
}
