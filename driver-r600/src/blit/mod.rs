//! Clears, blits, mipmaps and transfers. The card does them all, by drawing rectangles.

mod clear;
mod copy;
mod expand;
mod programs;
mod transfer;

pub use copy::sampled;
pub use programs::Programs;

use programs::Kind;
use tepui_pipe::{Aspects, DrawState, Framebuffer, Image, Rect, Result, StencilFace, StencilOp, Viewport};

use crate::commands::COPY_DWORDS;
use crate::context::Context;

/// The framebuffer that is one image.
fn framebuffer_of(image: &Image) -> Framebuffer {
    let ([width, height], desc) = (image.size(), image.texture.desc());
    let mut framebuffer = Framebuffer { width, height, samples: desc.samples, layers: 1, ..Framebuffer::default() };
    let with = |aspect| desc.format.aspects().contains(aspect).then(|| image.clone());
    (framebuffer.colors[0], framebuffer.depth) = (with(Aspects::COLOR), with(Aspects::DEPTH));
    framebuffer.stencil = with(Aspects::STENCIL);
    framebuffer
}

fn whole(image: &Image) -> Rect {
    let [width, height] = image.size();
    Rect::of_size(width, height)
}

fn replacing_stencil(reference: u8, write_mask: u8) -> Option<[StencilFace; 2]> {
    Some([StencilFace { pass: StencilOp::Replace, reference, write_mask, ..StencilFace::default() }; 2])
}

impl Context {
    /// A barrier, for when the next draw may have the targets of the last.
    fn settle(&mut self) -> Result<()> {
        self.reserve(COPY_DWORDS)?;
        self.barrier();
        Ok(())
    }

    /// The state for a draw that covers `rect` and, as yet, writes nothing.
    fn covering(&self, framebuffer: Framebuffer, rect: Rect, kind: Kind) -> Result<DrawState> {
        let [x, y, width, height] = [rect.x0, rect.y0, rect.x1 - rect.x0, rect.y1 - rect.y0].map(|side| side as f32);
        Ok(DrawState {
            program: Some(self.shared.blit_programs.get(&self.shared, kind)?),
            framebuffer,
            viewport: Viewport { x, y, width, height, near: 0.0, far: 1.0, ..Viewport::default() },
            scissor: Some(rect),
            ..DrawState::default()
        })
    }
}
