//! The current raster position: OpenGL 3.3, section 2.25.

use std::array::from_fn;

use tepui_pipe::Topology;

use super::Context;
use super::fixed::saturate;
use super::fixed_function::matrix::{Vector, dot};
use super::fixed_function::{FogSource, MAX_UNITS, location};
use super::render_mode::Diversion;
use super::render_mode::shaded::Shaded;
use super::vertex_array::CurrentValue;
use crate::error::Result;

#[derive(Clone)]
pub struct RasterPosition {
    /// Window x, y and z, and clip w.
    pub window: Vector,
    pub is_valid: bool,
    /// For fog.
    pub distance: f32,
    /// Primary, then secondary.
    pub colors: [Vector; 2],
    pub coords: [Vector; MAX_UNITS],
}

impl Default for RasterPosition {
    fn default() -> Self {
        let origin = [0.0, 0.0, 0.0, 1.0];
        Self { window: origin, is_valid: true, distance: 0.0, colors: [[1.0; 4], origin], coords: [origin; MAX_UNITS] }
    }
}

impl Context {
    /// With the current values as they are, but for clamping.
    fn untransformed(&mut self, window: Vector, depth: f32) -> RasterPosition {
        let clamps = self.clamps_vertex_colors();
        let current = |location: usize| self.current_values[location].floats();
        let colors = [location::COLOR, location::SECONDARY_COLOR].map(current);
        RasterPosition {
            window,
            is_valid: true,
            distance: if self.fixed_function.fog.source == FogSource::Depth {
                depth
            } else {
                current(location::FOG_COORD)[0]
            },
            colors: if clamps { colors.map(|color| color.map(saturate)) } else { colors },
            coords: from_fn(|unit| current(location::TEXTURE_COORDS + unit)),
        }
    }

    pub fn set_window_position(&mut self, [x, y, z]: [f32; 3]) {
        let [near, far] = self.fixed.depth_range;
        self.raster_position = self.untransformed([x, y, near + saturate(z) * (far - near), 1.0], 0.0);
        self.note_raster_hit();
    }

    pub fn set_raster_position(&mut self, position: Vector) -> Result {
        self.active_assemblies()?;
        self.raster_position.is_valid = false;
        let state = &self.fixed_function;
        let generates_coords = state.coordinates.iter().any(|unit| unit.generated.contains(&true));
        if self.generates_vertices() && !state.lighting.enabled && !generates_coords {
            self.transform_raster_position(position);
        } else {
            let mode = self.set_diversion(Some(Diversion::RasterPosition));
            let outcome = self.unrecorded(|context| {
                context.begin(Topology::Points)?;
                context.set_attribute(location::POSITION, CurrentValue::Float(position), 4).and(context.end())
            });
            self.flush_vertices();
            self.set_diversion(mode);
            outcome?;
        }
        self.note_raster_hit();
        Ok(())
    }

    /// What takes only matrices is done here, so that text does not wait for the device.
    fn transform_raster_position(&mut self, object: Vector) {
        let eye = self.fixed_function.matrices.modelview.top * object;
        let given = self.untransformed(eye, (eye[2] / eye[3]).abs());
        let (matrices, planes) = (&self.fixed_function.matrices, &self.fixed_function.transform.clip_planes);
        self.place_raster(&Shaded {
            position: matrices.projection.top * eye,
            distances: planes.map(|plane| dot(plane, eye)),
            edge_flag: 1.0,
            colors: [given.colors[0]; 2],
            coords: from_fn(|unit| matrices.texture[unit].top * given.coords[unit]),
            secondary_color: given.colors[1],
            fog: given.distance,
        });
    }

    pub(super) fn place_raster(&mut self, vertex: &Shaded) {
        if vertex.is_inside(&self.fixed) {
            self.raster_position = RasterPosition {
                window: vertex.in_window(&self.fixed),
                is_valid: true,
                distance: vertex.fog,
                colors: [vertex.colors[0], vertex.secondary_color],
                coords: vertex.coords,
            };
        }
    }

    fn note_raster_hit(&mut self) {
        if self.raster_position.is_valid && self.diversion == Some(Diversion::Select) {
            self.selection.hit(self.raster_position.window[2]);
        }
    }

    /// Whether a command that draws at the raster position is to be rendered. In feedback it leaves `token` instead.
    pub fn renders_at_raster_position(&mut self, token: u32) -> bool {
        let at = &self.raster_position;
        if let Some(buffer) =
            self.feedback_buffer.as_mut().filter(|_| at.is_valid && self.diversion == Some(Diversion::Feedback))
        {
            buffer.token(token);
            buffer.vertex(at.window, at.colors[0], at.coords[0]);
        }
        at.is_valid && !self.skips_rendering() && !self.fixed.enabled.rasterizer_discard
    }
}
