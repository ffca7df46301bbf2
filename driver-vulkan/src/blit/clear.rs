//! Clears. Vulkan's own know no write masks, so masked ones are drawn.

use ash::vk;
use smallvec::SmallVec;
use tepui_pipe::blit::{Fill, extent, next_layer};
use tepui_pipe::{Clear, Framebuffer, MAX_COLOR_TARGETS, Rect, Result};

use crate::context::Context;
use crate::image::own_components;

/// What attachments are cleared to.
#[derive(Default)]
pub struct ClearValues {
    pub colors: [Option<vk::ClearValue>; MAX_COLOR_TARGETS],
    pub depth: Option<vk::ClearValue>,
    pub stencil: Option<vk::ClearValue>,
}

impl ClearValues {
    /// Takes out the parts that have no mask.
    fn take(fill: &mut Fill, framebuffer: &Framebuffer) -> Self {
        let color = |index: usize| {
            let format = framebuffer.colors[index].as_ref()?.format();
            let value = fill.colors[index].take_if(|color| own_components(format) & !color.write_mask == 0)?.value;
            // Vulkan does not clamp integers.
            let uint32 = if format.is_integer() { format.decode(&format.encode(value)) } else { value };
            Some(vk::ClearValue { color: vk::ClearColorValue { uint32 } })
        };
        let other = |depth, stencil| vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil } };
        Self {
            colors: std::array::from_fn(color),
            depth: fill.depth.take().map(|depth| other(depth, 0)),
            stencil: fill.stencil.take_if(|&mut (_, mask)| mask == u8::MAX).map(|(value, _)| other(0.0, value.into())),
        }
    }

    fn attachments(&self) -> SmallVec<[vk::ClearAttachment; 4]> {
        use vk::ImageAspectFlags as Aspect;
        let colors = (0..).zip(self.colors).map(|(index, value)| (Aspect::COLOR, index, value));
        let all = colors.chain([(Aspect::DEPTH, 0, self.depth), (Aspect::STENCIL, 0, self.stencil)]);
        all.filter_map(|(aspect_mask, color_attachment, value)| {
            Some(vk::ClearAttachment { aspect_mask, color_attachment, clear_value: value? })
        })
        .collect()
    }
}

impl Context {
    pub(crate) fn clear_targets(&mut self, framebuffer: &Framebuffer, clear: &Clear) -> Result<()> {
        let mut fill = Fill::new(framebuffer, clear);
        let values = ClearValues::take(&mut fill, framebuffer);
        self.clear_unmasked(framebuffer, fill.rect, &values)?;
        if fill.is_empty() {
            return Ok(());
        }
        let mut state = self.covering(Framebuffer { layers: 1, ..framebuffer.clone() }, fill.rect, fill.kind())?;
        fill.complete(&mut state);
        for _ in 0..framebuffer.layers.max(1) {
            self.draw_own(&state)?;
            next_layer(&mut state.framebuffer);
        }
        Ok(())
    }

    fn clear_unmasked(&mut self, framebuffer: &Framebuffer, rect: Rect, values: &ClearValues) -> Result<()> {
        let attachments = values.attachments();
        if attachments.is_empty() {
            return Ok(());
        }
        if rect == Rect::of_size(framebuffer.width, framebuffer.height) {
            return self.begin_pass(framebuffer, values);
        }
        let (device, [width, height, _]) = (&self.gpu.device, extent(rect));
        let rect =
            vk::Rect2D { offset: vk::Offset2D { x: rect.x0, y: rect.y0 }, extent: vk::Extent2D { width, height } };
        let rects = [vk::ClearRect { rect, base_array_layer: 0, layer_count: framebuffer.layers.max(1) }];
        let commands = self.inside_pass(framebuffer)?.commands;
        // SAFETY: the pass has those attachments, and its area holds the rectangle.
        unsafe { device.cmd_clear_attachments(commands, &attachments, &rects) };
        Ok(())
    }
}
