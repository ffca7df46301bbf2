//! Framebuffer objects and their completeness.

use tepui_pipe::{Aspects, Changed, Image, MAX_COLOR_TARGETS, Usage};

use super::Context;
use super::attachment::{Attached, Attachment};
use super::texture::Target;
use super::window_buffers::points_of;
use crate::error::Result;
use crate::features::Features;
use crate::gl;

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
    /// Each image is the first of so many.
    pub layers: u32,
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

/// The number of layers that attachments have in common, or the status that says why they do not go together.
fn common_layers(attached: &[Option<Attached>; POINTS]) -> std::result::Result<u32, u32> {
    let all = || attached.iter().flatten();
    let Some(first) = all().next() else { return Ok(1) };
    let samples = |each: &Attached| (each.image.texture.desc().samples, each.has_fixed_sample_locations);
    if all().any(|each| samples(each) != samples(first)) {
        return Err(gl::FRAMEBUFFER_INCOMPLETE_MULTISAMPLE);
    }
    let target = |each: &Attached| each.layers.map(|(target, _)| target);
    if all().any(|each| each.layers.is_some() != first.layers.is_some())
        || attached[..DEPTH].iter().flatten().any(|each| target(each) != target(first))
    {
        return Err(gl::FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS);
    }
    Ok(all().filter_map(|each| each.layers).map(|(_, count)| count).min().unwrap_or(1))
}

impl Context {
    pub fn framebuffer_name(&self, binding: Binding) -> u32 {
        if binding == Binding::Draw { self.draw_framebuffer } else { self.read_framebuffer }
    }

    fn attached_images(&self, framebuffer: &Framebuffer) -> std::result::Result<(Images, u32), u32> {
        let mut attached = <[Option<Attached>; POINTS]>::default();
        for (point, attachment) in framebuffer.attachments.iter().enumerate() {
            let Some(attachment) = attachment else { continue };
            let aspect = match point {
                DEPTH => Aspects::DEPTH,
                STENCIL => Aspects::STENCIL,
                _ => Aspects::COLOR,
            };
            let suits = |found: &Attached| found.is_renderable && found.image.format().aspects().contains(aspect);
            let found = attachment.attached(self.is_desktop()).filter(suits);
            attached[point] = Some(found.ok_or(gl::FRAMEBUFFER_INCOMPLETE_ATTACHMENT)?);
        }
        let layers = common_layers(&attached)?;
        Ok((attached.map(|each| Some(each?.image)), layers))
    }

    /// A bound framebuffer's images, or the status that says why it is incomplete.
    pub fn targets(&self, binding: Binding) -> std::result::Result<Targets, u32> {
        let name = self.framebuffer_name(binding);
        let (images, layers) = match name {
            0 => (self.window_images(binding).ok_or(gl::FRAMEBUFFER_UNDEFINED)?, 1),
            _ => self.attached_images(&self.framebuffers[name])?,
        };
        let all = || images.iter().flatten();
        let samples = all().next().ok_or(gl::FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT)?.texture.desc().samples;
        let are_apart = matches!((&images[DEPTH], &images[STENCIL]), (Some(depth), Some(stencil)) if depth != stencil);
        if are_apart && !(self.is_desktop() && self.gpu.device.caps().has_separate_stencil)
            || all().any(|image| !self.gpu.device.supports(image.format(), Usage::Render))
        {
            return Err(gl::FRAMEBUFFER_UNSUPPORTED);
        }
        let size = all().map(Image::size).fold([u32::MAX; 2], |a, b| [a[0].min(b[0]), a[1].min(b[1])]);
        if self.features.any_of(Features::OES_framebuffer_object) && all().any(|image| image.size() != size) {
            return Err(gl::FRAMEBUFFER_INCOMPLETE_DIMENSIONS);
        }
        Ok(Targets { images, size, samples, layers })
    }

    /// As [`Self::targets`], for a command that needs a complete framebuffer.
    pub fn complete_targets(&self, binding: Binding) -> Result<Targets> {
        self.targets(binding).map_err(|status| {
            let role = if binding == Binding::Draw { "draw" } else { "read" };
            error!(INVALID_FRAMEBUFFER_OPERATION, "the {role} framebuffer's status is {}", gl::Named(status))
        })
    }

    /// As [`Self::complete_targets`], for a command that writes to them.
    pub fn draw_targets(&mut self) -> Result<Targets> {
        self.prepare_window_for_drawing()?;
        for attachment in self.framebuffers[self.draw_framebuffer].attachments.iter().flatten() {
            if let Attachment::Texture { texture, level, layer: None } = attachment
                && texture.kind == Target::Cube
            {
                // Faces that were defined one by one may be in different resources.
                texture.lock().layers(&mut self.gpu, &self.shared, *level)?;
            }
        }
        self.complete_targets(Binding::Draw)
    }

    /// The draw framebuffer's images that have more than `layers` layers, and how many.
    pub fn deeper_attachments(&self, layers: u32) -> Vec<(Image, u32)> {
        let attachments = self.framebuffers[self.draw_framebuffer].attachments.iter().flatten();
        let layered = attachments.filter(|attachment| matches!(attachment, Attachment::Texture { layer: None, .. }));
        let counted = layered
            .filter_map(|attachment| attachment.attached(true))
            .filter_map(|each| Some((each.image, each.layers?.1)));
        counted.filter(|&(_, count)| count > layers).collect()
    }

    /// The image of the read buffer.
    pub fn read_image(&self) -> Result<Image> {
        self.read_image_of(&self.complete_targets(Binding::Read)?)
    }

    /// For a caller that has the targets, which another context may have changed since.
    pub fn read_image_of(&self, targets: &Targets) -> Result<Image> {
        let image = targets.color(self.framebuffers[self.read_framebuffer].read_buffer);
        image.cloned().ok_or_else(|| error!(INVALID_OPERATION, "the read buffer has no image"))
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
