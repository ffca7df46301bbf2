//! Clears. One that covers a whole texture changes only its metadata, if it has any.

use tepui_pipe::blit::{Fill, next_layer, whole};
use tepui_pipe::{Clear, ClearColor, Framebuffer, Image, Rect, Result, float_mode};

use crate::context::{Context, Special};
use crate::image::{self, Cmask, Metadata, Texture};

/// A texture has one clear value, so a fast clear must leave no pixel with the last.
fn covers(image: &Image, rect: Rect, layers: u32) -> bool {
    rect == whole(image) && layers == image.texture.desc().layers
}

impl Context {
    pub(crate) fn clear_targets(&mut self, framebuffer: &Framebuffer, clear: &Clear) -> Result<()> {
        let mut fill = Fill::new(framebuffer, clear);
        let rect = fill.rect;
        for (color, image) in fill.colors.iter_mut().zip(&framebuffer.colors) {
            if let (Some(value), Some(image)) = (&color, image)
                && self.clear_in_cmask(framebuffer, image, rect, value)?
            {
                *color = None;
            }
        }
        if fill.is_empty() {
            return Ok(());
        }

        let mut state = self.covering(Framebuffer { layers: 1, ..framebuffer.clone() }, rect, fill.kind())?;
        fill.complete(&mut state);
        let mut special = Special::default();
        if let Some((depth, image)) = fill.depth.zip(framebuffer.depth.as_ref()) {
            let texture = Texture::of(&image.texture);
            if texture.metadata().htile.is_some() && covers(image, rect, framebuffer.layers) {
                texture.mark_cleared(depth.to_bits().into());
                self.retarget();
                let generation = self.shared.hardware.generation;
                special.render_control = fields!(generation, DB_RENDER_CONTROL { DEPTH_CLEAR_ENABLE: true });
            }
        }
        image::mark_drawn(framebuffer);
        for _ in 0..framebuffer.layers {
            self.draw_rectangle(&state, special)?;
            next_layer(&mut state.framebuffer);
        }
        Ok(())
    }

    /// False if the clear has to be drawn.
    fn clear_in_cmask(
        &mut self,
        framebuffer: &Framebuffer,
        image: &Image,
        rect: Rect,
        color: &ClearColor,
    ) -> Result<bool> {
        let texture = Texture::of(&image.texture);
        let Some(Cmask { range, .. }) = &texture.metadata().cmask else { return Ok(false) };
        let can_clear = Metadata::can_clear(&self.shared.hardware, image.texture.desc());
        if !can_clear || color.write_mask != 0xf || !covers(image, rect, framebuffer.layers) {
            return Ok(false);
        }
        let (format, _mode) = (image::stored(image.format()), float_mode::Guard::new());
        let element = if framebuffer.ignores_srgb { format.without_srgb() } else { format }.encode(color.value);
        self.fill(texture.memory(), range.start as usize..range.end as usize, Cmask::CLEARED)?;
        texture.mark_cleared(u128::from_le_bytes(element) as u64);
        self.retarget();
        Ok(true)
    }
}
