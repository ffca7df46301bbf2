//! A clear as a draw.

use super::{Kind, replacing_stencil};
use crate::{Clear, ClearColor, DrawState, Framebuffer, MAX_COLOR_TARGETS, Rect};

/// The parts of a [`Clear`] that write something. A driver takes out those that it has a better way to do.
#[derive(Clone, Copy, Default)]
pub struct Fill {
    pub rect: Rect,
    pub colors: [Option<ClearColor>; MAX_COLOR_TARGETS],
    /// From 0 to 1.
    pub depth: Option<f32>,
    pub stencil: Option<(u8, u8)>,
}

impl Fill {
    pub fn new(framebuffer: &Framebuffer, clear: &Clear) -> Self {
        let all = Rect::of_size(framebuffer.width, framebuffer.height);
        let rect = clear.scissor.map_or(all, |scissor| all.intersect(scissor));
        if rect.is_empty() {
            return Self::default();
        }
        let color = |index: usize| {
            clear.colors[index].filter(|color| color.write_mask != 0 && framebuffer.colors[index].is_some())
        };
        Self {
            rect,
            colors: std::array::from_fn(color),
            depth: clear.depth.filter(|_| framebuffer.depth.is_some()).map(|depth| depth.clamp(0.0, 1.0)),
            stencil: clear.stencil.filter(|&(_, mask)| mask != 0 && framebuffer.stencil.is_some()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.colors.iter().all(Option::is_none) && self.depth.is_none() && self.stencil.is_none()
    }

    pub fn kind(&self) -> Kind {
        Kind::Fill(self.colors.iter().rposition(Option::is_some).map_or(1, |last| last as u8 + 1))
    }

    /// Makes a state from [`super::covering`] write it.
    pub fn complete(&self, state: &mut DrawState) {
        state.uniforms = self.colors.iter().flat_map(|color| color.map_or([0; 4], |color| color.value)).collect();
        for (blend, color) in state.blend.targets.iter_mut().zip(self.colors) {
            blend.write_mask = color.map_or(0, |color| color.write_mask);
        }
        state.depth_stencil.stencil = self.stencil.and_then(|(value, mask)| replacing_stencil(value, mask));
        if let Some(depth) = self.depth {
            (state.viewport.near, state.viewport.far, state.depth_stencil.depth_write) = (depth, depth, true);
        }
    }
}
