//! Clears, blits and mipmaps as draws, and transfers in bands, for the drivers of GPUs.

mod band;
mod copy;
mod fill;
mod mipmaps;
mod programs;

pub use band::{Band, copy_through_host, extent};
pub use copy::Copy;
pub use fill::Fill;
pub use mipmaps::{for_each_mipmap, make_plain_mipmaps};
pub use programs::{Kind, Programs, Read, Shape, Uniforms, Write};

use crate::{Aspects, DrawState, Framebuffer, Image, ProgramRef, Rect, StencilFace, StencilOp, Viewport};

/// The framebuffer that is one image.
pub fn framebuffer_of(image: &Image) -> Framebuffer {
    let ([width, height], desc) = (image.size(), image.texture.desc());
    let mut framebuffer = Framebuffer { width, height, samples: desc.samples, layers: 1, ..Framebuffer::default() };
    let with = |aspect| desc.format.aspects().contains(aspect).then(|| image.clone());
    (framebuffer.colors[0], framebuffer.depth) = (with(Aspects::COLOR), with(Aspects::DEPTH));
    framebuffer.stencil = with(Aspects::STENCIL);
    framebuffer
}

pub fn next_layer(Framebuffer { colors, depth, stencil, .. }: &mut Framebuffer) {
    colors.iter_mut().chain([depth, stencil]).flatten().for_each(|image| image.layer += 1);
}

pub fn whole(image: &Image) -> Rect {
    let [width, height] = image.size();
    Rect::of_size(width, height)
}

/// The state for a draw that covers `rect` and, as yet, writes nothing.
pub fn covering(framebuffer: Framebuffer, rect: Rect, program: ProgramRef) -> DrawState {
    let [x, y, width, height] = [rect.x0, rect.y0, rect.x1 - rect.x0, rect.y1 - rect.y0].map(|side| side as f32);
    DrawState {
        program: Some(program),
        framebuffer,
        viewport: Viewport { x, y, width, height, near: 0.0, far: 1.0, ..Viewport::default() },
        scissor: Some(rect),
        ..DrawState::default()
    }
}

fn replacing_stencil(reference: u8, write_mask: u8) -> Option<[StencilFace; 2]> {
    Some([StencilFace { pass: StencilOp::Replace, reference, write_mask, ..StencilFace::default() }; 2])
}
