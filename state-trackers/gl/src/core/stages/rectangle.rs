//! Draws rectangles in window coordinates through the fragment stage: bitmaps, images and `glDrawTex`.

use std::array::from_fn;

use tepui_pipe::heap::zeroed;
use tepui_pipe::{
    self as pipe, Aspects, Blend, Changed, Clear, Compare, DepthStencil, Draw, Format, PixelLayout, PolygonMode,
    Raster, Rect, Region, SampledTexture, StencilFace, StencilOp, Swizzle, TextureDesc, Topology, Viewport,
};

use super::{Group, Shape};
use crate::core::Context;
use crate::core::fixed::saturate;
use crate::core::fixed_function::location;
use crate::core::fixed_function::matrix::Vector;
use crate::core::sampler::SamplerState;
use crate::error::Result;

/// Where a rectangle's fragments differ from the raster position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fill {
    /// The texture coordinates span the textures' crop rectangles.
    Crop,
    /// Those outside [`Rectangle::bitmap`] are dropped.
    Bitmap,
    Color,
    Depth,
    /// The depth is the image's, and nothing else is computed, tested or written.
    BareDepth,
    /// Likewise, one bit of the stencil buffer is set where the image has it.
    StencilBit,
}

impl Fill {
    pub fn is_bare(self) -> bool {
        matches!(self, Self::BareDepth | Self::StencilBit)
    }
}

/// The numbers of the one being drawn.
#[derive(Default)]
pub struct Rectangle {
    /// The left, bottom, right and top, in clip coordinates.
    pub sides: Vector,
    /// The window position of the image's corner, and the texels to a pixel.
    pub placement: Vector,
    /// The image's last column and row, and the stencil bit.
    pub limits: [f32; 3],
    /// As the polygon stipple would have it.
    pub bitmap: [u32; 32],
}

impl Context {
    fn window_size(&self) -> [f32; 2] {
        [self.derived.state.framebuffer.width, self.derived.state.framebuffer.height].map(|extent| extent as f32)
    }

    /// The framebuffer is up to date.
    fn fill(&mut self, fill: Fill, sides: [f32; 4], image: Option<&SampledTexture>) -> Result {
        let size = self.window_size();
        self.derived.choice.rectangle.sides = from_fn(|side| 2.0 * sides[side] / size[side % 2] - 1.0);
        self.renumber(Group::RECTANGLE);
        self.derive_for_shape(Shape::Rectangle(fill))?;
        let slot = self.image_slot()?;
        self.store_texture(slot, image.cloned());

        let (state, depth) = (&mut self.derived.state, self.raster_position.window[2]);
        let saved = (state.viewport, state.raster, state.depth_stencil, state.blend, state.recorder.take());
        state.viewport = Viewport { width: size[0], height: size[1], near: depth, far: depth, ..Viewport::default() };
        if matches!(fill, Fill::Depth | Fill::BareDepth) {
            (state.viewport.near, state.viewport.far) = (0.0, 1.0);
        }
        state.raster = Raster {
            front_is_clockwise: false,
            cull_front: false,
            cull_back: false,
            offsets: [false; 3],
            polygon_modes: [PolygonMode::Fill; 2],
            clip_planes: 0,
            ..state.raster
        };
        let mut overridden = Changed::VIEWPORT | Changed::RASTER;
        overridden.set(Changed::CAPTURE, saved.4.is_some());
        if fill.is_bare() {
            let write_mask = self.derived.choice.rectangle.limits[2] as u8;
            let face = StencilFace { pass: StencilOp::Replace, reference: !0, write_mask, ..StencilFace::default() };
            let stencil = (fill == Fill::StencilBit).then_some([face; 2]);
            state.depth_stencil =
                DepthStencil { depth_compare: Compare::Always, depth_write: stencil.is_none(), stencil };
            (state.raster.alpha_to_coverage, state.raster.masked_samples) = (false, 0);
            state.blend = Blend::default();
            overridden |= Changed::DEPTH_STENCIL | Changed::BLEND;
        }
        let draw = Draw { topology: Topology::TriangleStrip, indices: None, base_vertex: 0, count: 4, instances: 1 };
        let outcome = self.gpu.pipe.draw(state, self.derived.changed | overridden, &draw);
        (state.viewport, state.raster, state.depth_stencil, state.blend, state.recorder) = saved;
        self.derived.changed = if outcome.is_ok() { overridden } else { Changed::all() };
        self.store_texture(slot, None);
        Ok(outcome?)
    }

    /// Draws the enabled units' crop rectangles at a place in the window.
    pub fn draw_crops(&mut self, [x, y, z]: [f32; 3], [width, height]: [f32; 2]) -> Result {
        self.prepare_framebuffer()?;
        let [near, far] = self.fixed.depth_range;
        self.raster_position.window[2] = near + saturate(z) * (far - near);
        self.raster_position.colors[0] = self.current_values[location::COLOR].floats();
        self.fill(Fill::Crop, [x, y, x + width, y + height], None)
    }

    /// `bits` has rows of `width`. The framebuffer is up to date.
    pub fn draw_bitmap(&mut self, corner: [f32; 2], width: usize, bits: &[bool]) -> Result {
        let size = self.window_size();
        for (band, rows) in bits.chunks(32 * width).enumerate() {
            for first in (0..width).step_by(32) {
                let [x, y] = [corner[0] + first as f32, corner[1] + (32 * band) as f32];
                let (columns, mut bitmap) = (first..width.min(first + 32), [0; 32]);
                for (index, row) in rows.chunks(width).enumerate() {
                    let word = row[columns.clone()].iter().rfold(0u32, |word, &bit| word << 1 | u32::from(bit));
                    bitmap[(y as i32 as usize).wrapping_add(index) % 32] = word.rotate_left(x as i32 as u32);
                }
                let sides = [x, y, x + columns.len() as f32, y + (rows.len() / width) as f32];
                if bitmap != [0; 32] && (0..2).all(|axis| sides[axis] < size[axis] && sides[axis + 2] > 0.0) {
                    self.derived.choice.rectangle.bitmap = bitmap;
                    self.fill(Fill::Bitmap, sides, None)?;
                }
            }
        }
        Ok(())
    }

    /// The window position of the corner of an image's part, and the pixels whose centres the part covers.
    /// The framebuffer is up to date.
    pub fn zoomed(&self, offset: [u32; 2], size: [u32; 2]) -> ([f32; 2], Rect) {
        let (zoom, window) = (self.pixel_zoom, self.window_size());
        let edge = |axis: usize, texels: u32| self.raster_position.window[axis] + zoom[axis] * texels as f32;
        let [[x0, x1], [y0, y1]] = [0, 1].map(|axis| {
            let ends = [offset[axis], offset[axis] + size[axis]].map(|texels| edge(axis, texels));
            [ends[0].min(ends[1]), ends[0].max(ends[1])].map(|end| (end - 0.5).ceil().clamp(0.0, window[axis]) as i32)
        });
        ([0, 1].map(|axis| edge(axis, offset[axis])), Rect { x0, y0, x1, y1 })
    }

    /// Draws some aspects of a whole texture, which is the part of an image from `offset`.
    /// The framebuffer is up to date.
    pub fn draw_image(&mut self, texture: pipe::TextureRef, aspects: Aspects, offset: [u32; 2]) -> Result {
        let TextureDesc { width, height, .. } = *texture.desc();
        let ([x, y], area) = self.zoomed(offset, [width, height]);
        let (sides, rectangle) =
            ([area.x0, area.y0, area.x1, area.y1].map(|side| side as f32), &mut self.derived.choice.rectangle);
        rectangle.placement = [x, y, self.pixel_zoom[0].recip(), self.pixel_zoom[1].recip()];
        rectangle.limits = [width as f32 - 1.0, height as f32 - 1.0, 0.0];
        let image = SampledTexture {
            texture,
            first_level: 0,
            last_level: 0,
            swizzle: Swizzle::IDENTITY,
            decode_srgb: self.fixed.enabled.framebuffer_srgb,
            sampler: SamplerState::default().to_pipe(false),
        };
        match aspects {
            _ if area.is_empty() => return Ok(()),
            Aspects::COLOR => return self.fill(Fill::Color, sides, Some(&image)),
            Aspects::DEPTH => return self.fill(Fill::Depth, sides, Some(&image)),
            _ if aspects.contains(Aspects::DEPTH) && self.fixed.depth_write => {
                self.fill(Fill::BareDepth, sides, Some(&image))?
            }
            _ => {}
        }

        // No shader can write a stencil value, so the bits are cleared and then set one at a time.
        let (indices, present) = self.stencil_as_color(&image.texture)?;
        let (image, mask) = (SampledTexture { texture: indices, ..image }, self.fixed.stencil[0].write_mask as u8);
        let scissor = Some(self.fixed.pipe_scissor().map_or(area, |scissor| scissor.intersect(area)));
        self.gpu
            .pipe
            .clear(&self.derived.state.framebuffer, &Clear { stencil: Some((0, mask)), scissor, ..Clear::default() })?;
        for bit in (0..8).map(|bit| 1u8 << bit).filter(|bit| bit & mask & present != 0) {
            self.derived.choice.rectangle.limits[2] = bit.into();
            self.fill(Fill::StencilBit, sides, Some(&image))?;
        }
        Ok(())
    }

    /// With the bits that any texel has.
    fn stencil_as_color(&mut self, texture: &pipe::TextureRef) -> Result<(pipe::TextureRef, u8)> {
        let TextureDesc { width, height, .. } = *texture.desc();
        let (region, layout) = (
            Region { level: 0, origin: [0; 3], size: [width, height, 1] },
            PixelLayout::packed(Format::S8Uint, width, height),
        );
        let mut indices = zeroed(layout.layer_stride)?;
        self.gpu.pipe.read_texture(texture, &region, &layout, &mut indices)?;
        let copy = self.gpu.scratch_image(Format::R8Uint, [width, height])?;
        self.gpu.pipe.write_texture(&copy, &region, &PixelLayout { format: Format::R8Uint, ..layout }, &indices)?;
        Ok((copy, indices.iter().fold(0, |bits, index| bits | index)))
    }
}
