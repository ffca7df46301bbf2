//! What a texture instruction is specialised on.

use tepui_ir::{Dimension, TextureOp};
use tepui_pipe::{Compare, Filter, Format, SampledTexture, Swizzle, TextureDesc, TextureKind, Wrap};

/// The state of a texture slot that changes code.
#[derive(Clone, Copy, PartialEq)]
pub struct SamplerKey {
    pub(super) format: Format,
    pub(super) kind: TextureKind,
    pub(super) swizzle: [Swizzle; 4],
    pub(super) decode_srgb: bool,
    pub(super) mag_filter: Filter,
    pub(super) min_filter: Filter,
    pub(super) mip_filter: Option<Filter>,
    pub(super) wrap: [Wrap; 3],
    pub(super) compare: Option<Compare>,
    pub(super) anisotropic: bool,
    pub(super) seamless: bool,
    /// Each image is one texel high, as a lookup table is.
    pub(super) is_one_row: bool,
    /// Coordinates count texels, and are clamped.
    pub(super) in_texels: bool,
}

impl SamplerKey {
    pub fn new(view: &SampledTexture) -> Self {
        let (sampler, &TextureDesc { kind, format, height, .. }) = (&view.sampler, view.texture.desc());
        let filter = |filter| if format.is_integer() { Filter::Nearest } else { filter };
        let flat = matches!(kind, TextureKind::D2 | TextureKind::D2Array);
        let mut wrap = sampler.wrap;
        if kind != TextureKind::D3 {
            wrap[2] = Wrap::ClampToEdge;
        }
        let seamless = kind == TextureKind::Cube && sampler.seamless;
        Self {
            format,
            kind,
            swizzle: view.swizzle,
            decode_srgb: view.decode_srgb,
            mag_filter: filter(sampler.mag_filter),
            min_filter: filter(sampler.min_filter),
            mip_filter: sampler.mip_filter.filter(|_| view.last_level > view.first_level).map(filter),
            wrap: if seamless { [Wrap::ClampToEdge; 3] } else { wrap },
            compare: sampler.compare.filter(|_| format.info().depth.is_some()),
            anisotropic: flat && sampler.max_anisotropy > 1.0 && filter(sampler.min_filter) == Filter::Linear,
            seamless,
            is_one_row: flat && height == 1,
            in_texels: false,
        }
    }

    /// For reading one image, or a 3D texture's level. A cube counts as an array.
    pub fn in_texels(format: Format, kind: TextureKind, filter: Filter) -> Self {
        let kind = if kind == TextureKind::Cube { TextureKind::D2Array } else { kind };
        Self { in_texels: true, ..Self::plain(format, kind, filter) }
    }

    /// One level, clamped.
    pub fn plain(format: Format, kind: TextureKind, filter: Filter) -> Self {
        Self {
            format,
            kind,
            swizzle: Swizzle::IDENTITY,
            decode_srgb: true,
            mag_filter: filter,
            min_filter: filter,
            mip_filter: None,
            wrap: [Wrap::ClampToEdge; 3],
            compare: None,
            anisotropic: false,
            seamless: false,
            is_one_row: false,
            in_texels: false,
        }
    }

    pub fn kind_for(op: TextureOp) -> TextureKind {
        match (op.dimension, op.array) {
            (Dimension::D3, _) => TextureKind::D3,
            (Dimension::Cube, _) => TextureKind::Cube,
            (Dimension::Buffer, _) => TextureKind::Buffer,
            (_, false) => TextureKind::D2,
            (_, true) => TextureKind::D2Array,
        }
    }

    pub fn for_op(self, op: TextureOp) -> Self {
        Self { in_texels: op.dimension == Dimension::Rectangle, ..self }
    }

    /// Whether indices along an axis stop at its ends.
    pub(super) fn clamps(&self, axis: usize) -> bool {
        !matches!(self.wrap[axis], Wrap::Repeat | Wrap::MirroredRepeat)
    }

    pub fn serves(&self, op: TextureOp) -> bool {
        let has_values = self.format.info().depth.is_some() || self.format.info().stencil.is_none();
        Self::kind_for(op) == self.kind && has_values
    }
}
