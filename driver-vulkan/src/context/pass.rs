//! Render passes. One stays open for as long as the targets stay the same.

use ash::vk;
use smallvec::SmallVec;
use tepui_pipe::{Changed, Framebuffer, Image, Result};
use tepui_translators::spirv::Scalar;

use super::Context;
use crate::batch::{Batch, Use};
use crate::blit::ClearValues;
use crate::image;

pub struct Pass {
    pub framebuffer: Framebuffer,
    /// Up to the last that is present.
    pub colors: SmallVec<[Option<(vk::Format, Scalar)>; 8]>,
    /// Of depth and of stencil.
    pub others: [vk::Format; 2],
}

impl Context {
    /// The batch, in a render pass on those targets.
    pub fn inside_pass(&mut self, framebuffer: &Framebuffer) -> Result<&mut Batch> {
        if self.bound.pass.as_ref().is_none_or(|pass| pass.framebuffer != *framebuffer) {
            self.begin_pass(framebuffer, &ClearValues::default())?;
        }
        self.batch()
    }

    pub fn begin_pass(&mut self, framebuffer: &Framebuffer, clears: &ClearValues) -> Result<()> {
        let (gpu, layers) = (self.gpu, framebuffer.layers.max(1));
        let batch = self.outside_pass()?;
        let mut attach = |(image, clear): (&Option<Image>, Option<vk::ClearValue>)| -> Result<_> {
            let Some(image) = image else { return Ok((vk::RenderingAttachmentInfo::default(), None)) };
            let image::Attachment { view, format, scalar, owner } =
                image::attachment(image, layers, framebuffer.ignores_srgb)?;
            batch.hold_any(owner, Use::Write);
            let info = vk::RenderingAttachmentInfo::default().image_view(view).image_layout(vk::ImageLayout::GENERAL);
            let load = if clear.is_some() { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD };
            let info = info.load_op(load).clear_value(clear.unwrap_or_default()).store_op(vk::AttachmentStoreOp::STORE);
            Ok((info, Some((format, scalar))))
        };
        let count = framebuffer.colors.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let (targets, colors): (SmallVec<[_; 8]>, _) =
            framebuffer.colors[..count].iter().zip(clears.colors).map(&mut attach).collect::<Result<_>>()?;
        let (depth, stencil) =
            (attach((&framebuffer.depth, clears.depth))?, attach((&framebuffer.stencil, clears.stencil))?);
        let extent = vk::Extent2D { width: framebuffer.width.max(1), height: framebuffer.height.max(1) };
        let info =
            vk::RenderingInfo::default().render_area(extent.into()).layer_count(layers).color_attachments(&targets);
        // SAFETY: the views are as large as the area, and no pass is open.
        unsafe {
            gpu.device
                .cmd_begin_rendering(batch.commands, &info.depth_attachment(&depth.0).stencil_attachment(&stencil.0))
        };
        let others = [depth.1, stencil.1].map(|target| target.map_or(vk::Format::UNDEFINED, |(format, _)| format));
        self.bound.pass = Some(Pass { framebuffer: framebuffer.clone(), colors, others });
        self.stale |= Changed::FRAMEBUFFER;
        Ok(())
    }

    pub(super) fn end_pass(&mut self) {
        if self.bound.pass.take().is_none() {
            return;
        }
        self.stop_recording();
        self.suspend_queries();
        let batch = self.batch.as_ref().expect("a pass is part of a batch");
        // SAFETY: nothing is active in the pass any more.
        unsafe { self.gpu.device.cmd_end_rendering(batch.commands) };
        self.stale |= Changed::FRAMEBUFFER;
    }
}
