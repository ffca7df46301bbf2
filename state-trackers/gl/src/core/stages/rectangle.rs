//! Draws a rectangle in window coordinates through the fragment stage.

use tepui_pipe::{Changed, PolygonMode, Raster, Topology, Viewport, float_mode};

use super::{Group, Shape};
use crate::core::Context;
use crate::core::fixed::saturate;
use crate::error::Result;

impl Context {
    /// Draws the enabled units' crop rectangles at a place in the window.
    pub fn draw_rectangle(&mut self, [x, y, z]: [f32; 3], [width, height]: [f32; 2]) -> Result {
        self.prepare_framebuffer()?;
        let _mode = float_mode::Guard::new();
        let size = [self.derived.state.framebuffer.width, self.derived.state.framebuffer.height].map(|n| n as f32);
        let sides = [x, y, x + width, y + height];
        self.derived.choice.rectangle = std::array::from_fn(|side| 2.0 * sides[side] / size[side % 2] - 1.0);
        self.renumber(Group::RECTANGLE);
        self.derive_for_shape(Shape::Rectangle)?;

        let (state, [near, far]) = (&mut self.derived.state, self.fixed.depth_range);
        let depth = near + saturate(z) * (far - near);
        state.viewport = Viewport {
            x: 0.0,
            y: 0.0,
            width: size[0],
            height: size[1],
            near: depth,
            far: depth,
            ..Viewport::default()
        };
        state.raster = Raster {
            front_is_clockwise: false,
            cull_front: false,
            cull_back: false,
            offsets: [false; 3],
            polygon_modes: [PolygonMode::Fill; 2],
            clip_planes: 0,
            ..state.raster
        };
        self.derived.changed |= Changed::VIEWPORT | Changed::RASTER;
        self.invalidate(Changed::VIEWPORT | Changed::RASTER);
        self.draw_arrays(Topology::TriangleStrip, 0, 4, 1)
    }
}
