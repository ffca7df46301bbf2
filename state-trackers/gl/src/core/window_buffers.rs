//! The default framebuffer: the drawables' images, and the names that draw and read buffers have for them.

use tepui_pipe::{Aspects, Changed, Image, TextureRef};

use super::Context;
use super::attachment::whole;
use super::framebuffer::{Binding, DEPTH, Images, STENCIL};
use crate::error::Result;
use crate::{Buffering, Drawable, Drawables, gl};

/// The attachment points of the two colour buffers. A drawable with one has it at both.
pub const BACK: usize = 0;
pub const FRONT: usize = 1;

#[derive(Default)]
pub struct WindowBuffers {
    drawables: Option<Drawables>,
    has_had_drawables: bool,
    /// By binding, once it has been needed.
    fronts: [Option<TextureRef>; 2],
    front_is_drawn: bool,
}

/// The points that a buffer's enum stands for. There are no right or auxiliary buffers.
pub fn points_of(buffer: u32) -> &'static [usize] {
    match buffer {
        gl::BACK | gl::BACK_LEFT => &[BACK],
        gl::FRONT | gl::FRONT_LEFT => &[FRONT],
        gl::LEFT | gl::FRONT_AND_BACK => &[BACK, FRONT],
        _ => &[],
    }
}

impl Context {
    pub fn drawable(&self, binding: Binding) -> Option<&Drawable> {
        self.window.drawables.as_ref().map(|both| if binding == Binding::Draw { &both.draw } else { &both.read })
    }

    pub fn set_drawables(&mut self, drawables: Option<Drawables>) {
        if let Some(Drawables { draw, .. }) = &drawables
            && !std::mem::replace(&mut self.window.has_had_drawables, true)
        {
            let desc = draw.color.desc();
            self.fixed.viewport = [0, 0, desc.width as i32, desc.height as i32];
            self.fixed.scissor = self.fixed.viewport;
            self.invalidate(Changed::VIEWPORT | Changed::SCISSOR);
            if draw.buffering == Buffering::Single && self.is_desktop() {
                let framebuffer = &mut self.framebuffers[0];
                (framebuffer.draw_buffers[0], framebuffer.read_buffer) = (gl::FRONT, gl::FRONT);
            }
        }
        (self.window.drawables, self.window.fronts) = (drawables, [None, None]);
        self.release_framebuffer();
        // Without memory for a front buffer, it is reading that fails.
        let _ = self.select_window_read_buffer(self.framebuffers[0].read_buffer);
    }

    /// The images of a drawable, without a front buffer that has not been needed yet.
    pub(super) fn window_images(&self, binding: Binding) -> Option<Images> {
        let drawable = self.drawable(binding)?;
        let with = |aspect| drawable.depth_stencil.as_ref().filter(|t| t.desc().format.aspects().contains(aspect));
        let front = self.window.fronts[binding as usize].as_ref();
        let mut images = Images::default();
        images[BACK] = Some(whole(&drawable.color));
        images[FRONT] = if drawable.buffering == Buffering::Double { front } else { Some(&drawable.color) }.map(whole);
        images[DEPTH] = with(Aspects::DEPTH).map(whole);
        images[STENCIL] = with(Aspects::STENCIL).map(whole);
        Some(images)
    }

    /// An image that has the format of one of a drawable's buffers, if there is that buffer.
    pub fn window_image_like(&self, binding: Binding, point: usize) -> Option<Image> {
        self.window_images(binding)?[if point == FRONT { BACK } else { point }].take()
    }

    fn fetch_front(&mut self, binding: Binding) -> Result {
        let Some(drawable) = self.drawable(binding) else { return Ok(()) };
        if drawable.buffering == Buffering::Double && self.window.fronts[binding as usize].is_none() {
            let front = drawable.rare_images.clone().front(&mut *self.gpu.pipe)?;
            self.window.fronts[binding as usize] = Some(front);
        }
        Ok(())
    }

    pub fn select_window_read_buffer(&mut self, buffer: u32) -> Result {
        if points_of(buffer).contains(&FRONT) {
            self.fetch_front(Binding::Read)?;
        }
        self.framebuffers[0].read_buffer = buffer;
        Ok(())
    }

    /// For before the draw framebuffer's images are written.
    pub(super) fn prepare_window_for_drawing(&mut self) -> Result {
        if self.draw_framebuffer != 0 {
            return Ok(());
        }
        let is_single = self.drawable(Binding::Draw).is_some_and(|draw| draw.buffering == Buffering::Single);
        if is_single || self.framebuffers[0].draw_buffers.iter().any(|&buffer| points_of(buffer).contains(&FRONT)) {
            self.fetch_front(Binding::Draw)?;
            self.window.front_is_drawn = true;
        }
        Ok(())
    }

    pub fn take_front_drawing(&mut self) -> bool {
        if self.window.front_is_drawn {
            // So that the next draw is noticed.
            self.invalidate(Changed::FRAMEBUFFER);
        }
        std::mem::take(&mut self.window.front_is_drawn)
    }

    pub fn has_accumulation_buffer(&self) -> bool {
        self.draw_framebuffer == 0 && self.drawable(Binding::Draw).is_some_and(|draw| draw.has_accumulation)
    }

    /// The draw framebuffer's, if it has one.
    pub fn accumulation_buffer(&self) -> Result<Option<Image>> {
        let drawable = self.drawable(Binding::Draw).filter(|_| self.has_accumulation_buffer());
        Ok(drawable.map(|draw| draw.rare_images.accumulation()).transpose()?.as_ref().map(whole))
    }
}
