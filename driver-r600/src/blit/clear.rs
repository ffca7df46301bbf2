//! Clears. One that covers a whole texture changes only its metadata, if it has any.

use tepui_pipe::{Clear, ClearColor, Framebuffer, Image, Rect, Result, float_mode};

use super::programs::Kind;
use super::{replacing_stencil, whole};
use crate::context::{Context, Special};
use crate::image::{self, Cmask, Metadata, Texture};

/// A texture has one clear value, so a fast clear must leave no pixel with the last.
fn covers(image: &Image, rect: Rect, layers: u32) -> bool {
    rect == whole(image) && layers == image.texture.desc().layers
}

impl Context {
    pub(crate) fn clear_targets(&mut self, framebuffer: &Framebuffer, clear: &Clear) -> Result<()> {
        let all = Rect::of_size(framebuffer.width, framebuffer.height);
        let rect = clear.scissor.map_or(all, |scissor| all.intersect(scissor));
        if rect.is_empty() {
            return Ok(());
        }
        let mut colors = clear.colors;
        for (color, image) in colors.iter_mut().zip(&framebuffer.colors) {
            let is_done = match (&color, image) {
                (Some(color), Some(image)) if color.write_mask != 0 => {
                    self.clear_in_cmask(framebuffer, image, rect, color)?
                }
                _ => true,
            };
            color.take_if(|_| is_done);
        }
        let targets = colors.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let depth = clear.depth.zip(framebuffer.depth.as_ref());
        let stencil = clear.stencil.filter(|&(_, mask)| mask != 0 && framebuffer.stencil.is_some());
        if targets == 0 && depth.is_none() && stencil.is_none() {
            return Ok(());
        }

        let one_layer = Framebuffer { layers: 1, ..framebuffer.clone() };
        let mut state = self.covering(one_layer, rect, Kind::Fill(targets.max(1) as u8))?;
        state.uniforms = colors.iter().flat_map(|color| color.map_or([0; 4], |color| color.value)).collect();
        for (blend, color) in state.blend.targets.iter_mut().zip(colors) {
            blend.write_mask = color.map_or(0, |color| color.write_mask);
        }
        state.depth_stencil.stencil = stencil.and_then(|(value, mask)| replacing_stencil(value, mask));
        let mut special = Special::default();
        if let Some((depth, image)) = depth {
            let (depth, texture) = (depth.clamp(0.0, 1.0), Texture::of(&image.texture));
            (state.viewport.near, state.viewport.far, state.depth_stencil.depth_write) = (depth, depth, true);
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
            let Framebuffer { colors, depth, stencil, .. } = &mut state.framebuffer;
            colors.iter_mut().chain([depth, stencil]).flatten().for_each(|image| image.layer += 1);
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
