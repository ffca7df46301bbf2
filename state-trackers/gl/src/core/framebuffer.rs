//! Renderbuffers, framebuffer objects and their completeness.

use std::sync::Arc;

use tepui_pipe::{self as pipe, Aspects, Changed, Image, MAX_COLOR_TARGETS};
use tepui_pipe::{TextureDesc, Usage};

use super::formats::InternalFormat;
use super::texture::{Slot, Target, TextureRef};
use super::window_buffers::points_of;
use super::{Context, Gpu, Ref};
use crate::error::Result;
use crate::features::Features;
use crate::gl;

#[derive(Default)]
pub struct Renderbuffer {
    /// `None` until it is given storage.
    pub format: Option<&'static InternalFormat>,
    pub size: [u32; 2],
    /// 0 unless it is multisampled.
    pub samples: u32,
    /// `None` while it is empty.
    pub image: Option<Image>,
}

impl Renderbuffer {
    /// `samples` is 0 or one of the device's counts.
    pub fn new(gpu: &Gpu, format: &'static InternalFormat, size: [u32; 2], samples: u32) -> Result<Self> {
        let texture = match gpu.storage_format(format.storage, Usage::Render) {
            Some(storage) if !size.contains(&0) => {
                Some(gpu.device.create_texture(&TextureDesc::image(storage, size[0], size[1], samples.max(1)))?)
            }
            _ => None,
        };
        Ok(Self { format: Some(format), size, samples, image: texture.as_ref().map(whole) })
    }
}

pub fn whole(texture: &pipe::TextureRef) -> Image {
    Image { texture: texture.clone(), level: 0, layer: 0 }
}

#[derive(Clone)]
pub enum Attachment {
    Renderbuffer(Ref<Renderbuffer>),
    /// `layer` is the face, for a cube map.
    Texture {
        texture: TextureRef,
        level: u32,
        layer: u32,
    },
}

impl PartialEq for Attachment {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Renderbuffer(a), Self::Renderbuffer(b)) => Arc::ptr_eq(a, b),
            (Self::Texture { texture, level, layer }, Self::Texture { level: l, layer: z, .. }) => {
                other.is_texture(texture) && (level, layer) == (l, z)
            }
            _ => false,
        }
    }
}

impl Attachment {
    pub fn is_texture(&self, other: &TextureRef) -> bool {
        matches!(self, Self::Texture { texture, .. } if Arc::ptr_eq(texture, other))
    }

    /// The attached image, if there is one, and whether it may be rendered to.
    pub fn image(&self) -> Option<(Image, bool)> {
        match *self {
            Self::Renderbuffer(ref renderbuffer) => Some((renderbuffer.lock().image.clone()?, true)),
            Self::Texture { ref texture, level, layer } => {
                let (face, layer) = if texture.kind == Target::Cube { (layer, 0) } else { (0, layer) };
                let texture = texture.lock();
                let image = texture.image(Slot { level, face }).filter(|image| layer < image.shape.size[2])?;
                let place = image.place.clone()?;
                let is_renderable = image.is_renderable() && texture.can_attach(level);
                Some((Image { layer: place.layer + layer, ..place }, is_renderable))
            }
        }
    }
}

/// Attachment points after the colour ones.
pub const DEPTH: usize = MAX_COLOR_TARGETS;
pub const STENCIL: usize = DEPTH + 1;
const POINTS: usize = STENCIL + 1;

pub type Images = [Option<Image>; POINTS];

/// The default framebuffer is one of these too, but takes its images from the drawables.
pub struct Framebuffer {
    pub attachments: [Option<Attachment>; POINTS],
    pub draw_buffers: [u32; MAX_COLOR_TARGETS],
    pub read_buffer: u32,
}

impl Framebuffer {
    pub fn new(buffer: u32) -> Self {
        let draw_buffers = std::array::from_fn(|i| if i == 0 { buffer } else { gl::NONE });
        Self { attachments: Default::default(), draw_buffers, read_buffer: buffer }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Draw,
    Read,
}

/// The images of a complete framebuffer.
pub struct Targets {
    pub images: Images,
    pub size: [u32; 2],
    pub samples: u32,
}

impl Targets {
    /// The image that a read buffer selects. Of two, it is the front one.
    pub fn color(&self, buffer: u32) -> Option<&Image> {
        match buffer {
            gl::COLOR_ATTACHMENT0.. => self.images[(buffer - gl::COLOR_ATTACHMENT0) as usize].as_ref(),
            _ => self.images[*points_of(buffer).last()?].as_ref(),
        }
    }

    /// The images that draw buffers select. A buffer that stands for two is the only one, and fills two places.
    pub fn colors(&self, buffers: &[u32; MAX_COLOR_TARGETS]) -> [Option<Image>; MAX_COLOR_TARGETS] {
        let mut colors = buffers.map(|buffer| self.color(buffer).cloned());
        if let &[back, _] = points_of(buffers[0]) {
            colors[1] = self.images[back].clone().filter(|back| Some(back) != colors[0].as_ref());
        }
        colors
    }
}

/// The read buffer of a complete framebuffer.
pub struct ReadSurface {
    pub image: Image,
}

impl Context {
    pub fn framebuffer_name(&self, binding: Binding) -> u32 {
        if binding == Binding::Draw { self.draw_framebuffer } else { self.read_framebuffer }
    }

    /// A bound framebuffer's images, or the status that says why it is incomplete.
    pub fn targets(&self, binding: Binding) -> std::result::Result<Targets, u32> {
        let name = self.framebuffer_name(binding);
        let mut images = Images::default();
        if name == 0 {
            images = self.window_images(binding).ok_or(gl::FRAMEBUFFER_UNDEFINED)?;
        }
        for (point, attachment) in self.framebuffers[name].attachments.iter().enumerate() {
            let Some(attachment) = attachment else { continue };
            let aspect = match point {
                DEPTH => Aspects::DEPTH,
                STENCIL => Aspects::STENCIL,
                _ => Aspects::COLOR,
            };
            match attachment.image() {
                Some((image, true)) if image.format().aspects().contains(aspect) => images[point] = Some(image),
                _ => return Err(gl::FRAMEBUFFER_INCOMPLETE_ATTACHMENT),
            }
        }
        let all = || images.iter().flatten();
        let samples = all().next().ok_or(gl::FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT)?.texture.desc().samples;
        if all().any(|image| image.texture.desc().samples != samples) {
            return Err(gl::FRAMEBUFFER_INCOMPLETE_MULTISAMPLE);
        }
        let are_apart = matches!((&images[DEPTH], &images[STENCIL]), (Some(depth), Some(stencil)) if depth != stencil);
        if are_apart && !self.is_desktop()
            || all().any(|image| !self.gpu.device.supports(image.format(), Usage::Render))
        {
            return Err(gl::FRAMEBUFFER_UNSUPPORTED);
        }
        let size = all().map(Image::size).fold([u32::MAX; 2], |a, b| [a[0].min(b[0]), a[1].min(b[1])]);
        if self.features.any_of(Features::OES_framebuffer_object) && all().any(|image| image.size() != size) {
            return Err(gl::FRAMEBUFFER_INCOMPLETE_DIMENSIONS);
        }
        Ok(Targets { images, size, samples })
    }

    /// As [`Self::targets`], for a command that needs a complete framebuffer.
    pub fn complete_targets(&self, binding: Binding) -> Result<Targets> {
        self.targets(binding).map_err(|status| {
            let role = if binding == Binding::Draw { "draw" } else { "read" };
            error!(INVALID_FRAMEBUFFER_OPERATION, "the {role} framebuffer's status is {}", gl::Named(status))
        })
    }

    pub fn read_surface(&self) -> Result<ReadSurface> {
        let targets = self.complete_targets(Binding::Read)?;
        let image = targets.color(self.framebuffers[self.read_framebuffer].read_buffer);
        let image = image.ok_or_else(|| error!(INVALID_OPERATION, "the read buffer has no image"))?;
        Ok(ReadSurface { image: image.clone() })
    }

    pub fn detach_from_bound_framebuffers(&mut self, is_deleted: impl Fn(&Attachment) -> bool) {
        for name in [self.draw_framebuffer, self.read_framebuffer] {
            for attachment in &mut self.framebuffers[name].attachments {
                attachment.take_if(|attachment| is_deleted(attachment));
            }
        }
        self.release_framebuffer();
    }

    pub fn delete_renderbuffer(&mut self, name: u32) {
        let Some(renderbuffer) = self.shared.renderbuffers.lock().remove(name) else { return };
        renderbuffer.unbind_from(&mut self.renderbuffer);
        let deleted = Attachment::Renderbuffer(renderbuffer);
        self.detach_from_bound_framebuffers(|attachment| *attachment == deleted);
    }

    pub fn delete_framebuffer(&mut self, name: u32) {
        self.framebuffers.remove(name);
        if self.draw_framebuffer == name {
            self.draw_framebuffer = 0;
            self.invalidate(Changed::FRAMEBUFFER);
        }
        if self.read_framebuffer == name {
            self.read_framebuffer = 0;
        }
    }
}
