//! An image's format and shape. Its coordinates are always x, y, and z or the layer.

use opencl_sys::*;
use tepui_clc::ImageKind;
use tepui_pipe::Format::{self, *};
use tepui_pipe::{BufferRange, ImageBinding};

/// A channel order and a channel type.
pub type Tags = [u32; 2];

const CHANNEL_TYPES: [(cl_channel_type, [Format; 3]); 12] = [
    (CL_UNORM_INT8, [R8Unorm, Rg8Unorm, Rgba8Unorm]),
    (CL_UNORM_INT16, [R16Unorm, Rg16Unorm, Rgba16Unorm]),
    (CL_SNORM_INT8, [R8Snorm, Rg8Snorm, Rgba8Snorm]),
    (CL_SNORM_INT16, [R16Snorm, Rg16Snorm, Rgba16Snorm]),
    (CL_UNSIGNED_INT8, [R8Uint, Rg8Uint, Rgba8Uint]),
    (CL_UNSIGNED_INT16, [R16Uint, Rg16Uint, Rgba16Uint]),
    (CL_UNSIGNED_INT32, [R32Uint, Rg32Uint, Rgba32Uint]),
    (CL_SIGNED_INT8, [R8Sint, Rg8Sint, Rgba8Sint]),
    (CL_SIGNED_INT16, [R16Sint, Rg16Sint, Rgba16Sint]),
    (CL_SIGNED_INT32, [R32Sint, Rg32Sint, Rgba32Sint]),
    (CL_HALF_FLOAT, [R16Float, Rg16Float, Rgba16Float]),
    (CL_FLOAT, [R32Float, Rg32Float, Rgba32Float]),
];

const OTHER_FORMATS: [(Tags, Format); 10] = [
    ([CL_BGRA, CL_UNORM_INT8], Bgra8Unorm),
    ([CL_A, CL_UNORM_INT8], A8Unorm),
    ([CL_A, CL_HALF_FLOAT], A16Float),
    ([CL_A, CL_FLOAT], A32Float),
    ([CL_LUMINANCE, CL_UNORM_INT8], L8Unorm),
    ([CL_LUMINANCE, CL_HALF_FLOAT], L16Float),
    ([CL_LUMINANCE, CL_FLOAT], L32Float),
    ([CL_RGB, CL_UNORM_SHORT_565], B5G6R5Unorm),
    ([CL_sRGBA, CL_UNORM_INT8], Rgba8Srgb),
    ([CL_sBGRA, CL_UNORM_INT8], Bgra8Srgb),
];

/// Every format that OpenCL and `pipe` both have a name for.
pub fn formats() -> impl Iterator<Item = (Tags, Format)> {
    let with_each_order =
        |(kind, formats): (_, [_; 3])| [[CL_R, kind], [CL_RG, kind], [CL_RGBA, kind]].into_iter().zip(formats);
    CHANNEL_TYPES.into_iter().flat_map(with_each_order).chain(OTHER_FORMATS)
}

pub const KINDS: [(cl_mem_object_type, ImageKind); 6] = [
    (CL_MEM_OBJECT_IMAGE1D, ImageKind::D1),
    (CL_MEM_OBJECT_IMAGE1D_BUFFER, ImageKind::D1Buffer),
    (CL_MEM_OBJECT_IMAGE1D_ARRAY, ImageKind::D1Array),
    (CL_MEM_OBJECT_IMAGE2D, ImageKind::D2),
    (CL_MEM_OBJECT_IMAGE2D_ARRAY, ImageKind::D2Array),
    (CL_MEM_OBJECT_IMAGE3D, ImageKind::D3),
];

#[derive(Clone, Copy)]
pub struct Image {
    pub kind: ImageKind,
    pub tags: Tags,
    pub format: Format,
    /// 1 along a coordinate that it lacks.
    pub size: [usize; 3],
    /// Bytes from one row to the next, and from one slice or layer to the next.
    pub pitches: [usize; 2],
}

impl Image {
    pub fn pixel_size(&self) -> usize {
        self.format.info().bytes
    }

    /// The coordinates that are not the layer.
    pub fn axes(&self) -> u8 {
        match self.kind {
            ImageKind::D1 | ImageKind::D1Buffer | ImageKind::D1Array => 1,
            ImageKind::D2 | ImageKind::D2Array => 2,
            ImageKind::D3 => 3,
        }
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind, ImageKind::D1Array | ImageKind::D2Array)
    }

    pub fn has_slices(&self) -> bool {
        self.is_array() || self.kind == ImageKind::D3
    }

    /// As the application is told it.
    pub fn slice_pitch(&self) -> usize {
        if self.has_slices() { self.pitches[1] } else { 0 }
    }

    pub fn binding(&self, range: BufferRange) -> ImageBinding {
        let (size, pitches) = (self.size.map(|size| size as u32), self.pitches.map(|pitch| pitch as u32));
        ImageBinding { range, format: self.format, axes: self.axes(), size, pitches, tags: self.tags }
    }
}
