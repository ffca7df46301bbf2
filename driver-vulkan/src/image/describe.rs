//! The descriptor for what is bound to a texture slot.

use std::any::Any;
use std::sync::Arc;

use ash::vk;
use tepui_ir::Dimension;
use tepui_pipe::Swizzle::{One, Zero};
use tepui_pipe::{
    self as pipe, BufferRange, Compare, Filter, Format, Result, SampledTexture, Swizzle, TextureDesc, TextureKind, Wrap,
};
use tepui_translators::spirv::{Adjustment, Binding, Channel, Scalar};

use super::format::{aspect_flags, components, scalar};
use super::sampler::{self, Sampler};
use super::storage::View;
use super::texels::Texels;
use super::{Texture, create, view_buffer};
use crate::batch::{Batch, Use};
use crate::device::Shared;
use crate::lock;

pub enum Descriptor {
    Image(vk::DescriptorImageInfo),
    Texels(vk::BufferView),
}

#[derive(Clone, Copy, PartialEq)]
struct Request {
    lookup: (Dimension, bool, bool),
    levels: [u32; 2],
    swizzle: [Swizzle; 4],
    decode_srgb: bool,
    sampler: pipe::Sampler,
}

/// How a texture was last sampled, which is nearly always how it is sampled next.
pub struct Sampling {
    request: Request,
    view: vk::ImageView,
    sampler: Arc<Sampler>,
}

/// The batch holds what it names.
#[inline]
pub fn describe(
    shared: &Shared,
    batch: &mut Batch,
    sampled: Option<&SampledTexture>,
    binding: &Binding,
) -> Result<(Descriptor, Scalar)> {
    match sampled.filter(|sampled| suits(sampled.texture.desc(), binding)) {
        Some(sampled) => describe_present(shared, batch, sampled, binding),
        None => describe_present(shared, batch, &stand_in(shared, binding)?, binding),
    }
}

/// What is left for the shader to do, if anything.
#[inline]
pub fn adjustment(sampled: &SampledTexture, binding: &Binding) -> Option<Adjustment> {
    let sampler = &sampled.sampler;
    let axes = match binding.dimension {
        Dimension::D2 | Dimension::Rectangle => 2,
        Dimension::D3 => 3,
        _ => 0,
    };
    let clamps =
        [0, 1, 2].map(|axis| axis < axes && sampler.wrap[axis] == Wrap::Clamp && sampler::blends_border(sampler));
    let (clamps_any, swizzles) =
        (clamps != [false; 3], binding.swizzles_comparison || binding.dimension == Dimension::Buffer);
    (clamps_any || swizzles).then(|| {
        let stored = if binding.shadow { Format::D16Unorm } else { sampled.texture.desc().format };
        let texel =
            stored.info().swizzle.map(|from| from.pick(&[0, 1, 2, 3].map(Channel::Read), Channel::Zero, Channel::One));
        Adjustment {
            swizzle: swizzles.then(|| sampled.swizzle.map(|from| from.pick(&texel, Channel::Zero, Channel::One))),
            clamps,
            keeps_derivatives: clamps_any && (sampler.mip_filter.is_some() || sampler.max_anisotropy > 1.0),
        }
    })
}

/// Where it does not, the API leaves the result undefined, and Vulkan forbids the lookup.
fn suits(desc: &TextureDesc, binding: &Binding) -> bool {
    (binding.dimension == Dimension::Multisample) == (desc.samples > 1)
        && (!binding.shadow || desc.format.info().depth.is_some())
}

#[inline]
fn describe_present(
    shared: &Shared,
    batch: &mut Batch,
    sampled: &SampledTexture,
    binding: &Binding,
) -> Result<(Descriptor, Scalar)> {
    if binding.dimension == Dimension::Buffer {
        let texels: &Texels = (&*sampled.texture as &dyn Any).downcast_ref().expect("it is a buffer texture");
        return Ok((Descriptor::Texels(texels.view(shared.gpu, batch)?), scalar(sampled.texture.desc().format)));
    }
    let SampledTexture { first_level, last_level, swizzle, decode_srgb, sampler, .. } = *sampled;
    let (lookup, levels) =
        ((binding.dimension, binding.array, binding.shadow), [first_level, last_level + 1 - first_level]);
    let (request, texture) = (Request { lookup, levels, swizzle, decode_srgb, sampler }, Texture::of(&sampled.texture));
    let last = &mut *lock(&texture.sampling);
    let sampling = match last {
        Some(sampling) if sampling.request == request => sampling,
        _ => last.insert(Sampling::new(shared, texture, request)?),
    };
    batch.hold(&texture.storage, Use::Read);
    batch.hold(&sampling.sampler, Use::Read);
    let image = vk::DescriptorImageInfo {
        sampler: sampling.sampler.handle,
        image_view: sampling.view,
        image_layout: vk::ImageLayout::GENERAL,
    };
    Ok((Descriptor::Image(image), scalar(texture.desc.format)))
}

impl Sampling {
    #[inline(never)]
    fn new(shared: &Shared, texture: &Texture, request: Request) -> Result<Self> {
        let ((dimension, array, shadow), desc, stored) = (request.lookup, &texture.desc, &texture.storage.stored);
        let (kind, layers) = match dimension {
            Dimension::D3 => (vk::ImageViewType::TYPE_3D, 1),
            Dimension::Cube => (vk::ImageViewType::CUBE, 6),
            _ if array => (vk::ImageViewType::TYPE_2D_ARRAY, desc.layers),
            _ => (vk::ImageViewType::TYPE_2D, 1),
        };
        let aspect = desc.format.aspects().iter().next().expect("every format has one");
        let texel = components(desc.format);
        let view = View {
            kind,
            format: stored.viewed(request.decode_srgb),
            aspects: aspect_flags(aspect),
            levels: request.levels,
            layers: [0, layers],
            // The shader swizzles a comparison.
            swizzle: if shadow { Swizzle::IDENTITY } else { request.swizzle.map(|from| from.pick(&texel, Zero, One)) },
        };
        let sampler = pipe::Sampler {
            compare: shadow.then(|| request.sampler.compare.unwrap_or(Compare::LessEqual)),
            ..request.sampler
        };
        let can_filter = stored.features.contains(vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR)
            && scalar(desc.format) == Scalar::Float;
        let key = sampler::Key::new(shared.gpu, &sampler, desc.format, &view, can_filter);
        Ok(Self { request, view: texture.storage.view(view)?, sampler: shared.images.samplers.get(shared.gpu, key)? })
    }
}

/// It samples as (0, 0, 0, 1).
#[cold]
fn stand_in(shared: &Shared, binding: &Binding) -> Result<SampledTexture> {
    let (kind, layers, samples) = match binding.dimension {
        Dimension::D2 | Dimension::Rectangle => (TextureKind::D2, 1, 1),
        // Every device has four.
        Dimension::Multisample => (TextureKind::D2, 1, 4),
        Dimension::D3 => (TextureKind::D3, 1, 1),
        Dimension::Cube => (TextureKind::Cube, 6, 1),
        Dimension::Buffer => (TextureKind::Buffer, 1, 1),
    };
    let format = if binding.shadow { Format::D16Unorm } else { Format::R8Unorm };
    let desc = TextureDesc { kind, layers, ..TextureDesc::image(format, 1, 1, samples) };
    let known = &mut *lock(&shared.images.stand_ins);
    let texture = match known.iter().find(|texture| *texture.desc() == desc) {
        Some(texture) => texture,
        None if kind == TextureKind::Buffer => {
            let range = BufferRange { buffer: shared.create_buffer(1)?, offset: 0, size: 1 };
            known.push_mut(view_buffer(shared, range, format)?)
        }
        None => known.push_mut(create(shared, &desc)?),
    };
    let mut sampled = SampledTexture::plain(texture.clone(), Filter::Nearest, false);
    sampled.sampler.compare = Some(Compare::Never);
    Ok(sampled)
}
