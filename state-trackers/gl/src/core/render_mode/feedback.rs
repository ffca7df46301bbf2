//! Feedback: OpenGL 3.3, section 5.3. A polygon is fed back as the triangles that it is drawn as.

use tepui_ir::Primitive;
use tepui_pipe::{Draw, PolygonMode, Topology};

use super::Tape;
use super::shaded::{Shaded, clip, face};
use crate::core::Context;
use crate::core::fixed_function::matrix::Vector;
use crate::gl;

pub struct FeedbackBuffer {
    pub tape: Tape<f32>,
    /// From `GL_2D` to `GL_4D_COLOR_TEXTURE`.
    pub kind: u32,
}

impl FeedbackBuffer {
    pub fn token(&mut self, token: u32) {
        self.value(token as f32);
    }

    pub fn value(&mut self, value: f32) {
        self.tape.extend([value]);
    }

    pub fn vertex(&mut self, window: Vector, color: Vector, coords: Vector) {
        let counts = [[2, 0, 0], [3, 0, 0], [3, 4, 0], [3, 4, 4], [4, 4, 4]][(self.kind - gl::_2D) as usize];
        for (vector, count) in [window, color, coords].into_iter().zip(counts) {
            self.tape.extend(vector.into_iter().take(count));
        }
    }

    /// Gives the number of values, unless they did not fit.
    pub fn finish(&mut self) -> Option<usize> {
        self.tape.rewind()
    }
}

impl Context {
    /// `draw` is absent if a geometry shader made the primitives.
    pub(super) fn feed_back(&mut self, primitive: Primitive, draw: Option<&Draw>, vertices: &[Shaded]) {
        let topology = draw.map(|draw| draw.topology);
        let (state, two_sided) = (&self.fixed, self.has_back_colors());
        let Some(buffer) = &mut self.feedback_buffer else { return };
        let mut write = |token: u32, corners: &[Shaded], face: usize| {
            buffer.token(token);
            if token == gl::POLYGON_TOKEN {
                buffer.value(corners.len() as f32);
            }
            let side = if two_sided { face } else { 0 };
            corners
                .iter()
                .for_each(|corner| buffer.vertex(corner.in_window(state), corner.colors[side], corner.coords[0]));
        };
        for (index, corners) in vertices.chunks_exact(primitive.corners()).enumerate() {
            let mut corners = corners.to_vec();
            if self.fixed_function.lighting.is_flat {
                let first = topology.map_or(0, |topology| topology.first_provoking_corner(index as u32));
                let colors = corners[if state.provoking_is_first { first } else { corners.len() - 1 }].colors;
                corners.iter_mut().for_each(|corner| corner.colors = colors);
            }
            if let Some(&Draw { topology, count, .. }) = draw {
                let outline = topology.outline(index as u32 % topology.primitive_count(count), count);
                for (corner, is_outline) in corners.iter_mut().zip(outline) {
                    corner.edge_flag = f32::from(is_outline && (corner.edge_flag != 0.0 || !topology.has_edge_flags()));
                }
            }
            let kept = clip(&corners, state);
            match primitive {
                _ if kept.is_empty() => {}
                Primitive::Point => write(gl::POINT_TOKEN, &kept, 0),
                Primitive::Line if index == 0 || topology == Some(Topology::Lines) => {
                    write(gl::LINE_RESET_TOKEN, &kept, 0)
                }
                Primitive::Line => write(gl::LINE_TOKEN, &kept, 0),
                _ => {
                    let Some(face) = face(&kept, state) else { continue };
                    let edges = (0..kept.len()).filter(|&edge| kept[edge].edge_flag != 0.0);
                    match state.polygon_modes[face] {
                        PolygonMode::Fill => write(gl::POLYGON_TOKEN, &kept, face),
                        PolygonMode::Point => edges.for_each(|edge| write(gl::POINT_TOKEN, &[kept[edge]], face)),
                        PolygonMode::Line => edges.enumerate().for_each(|(count, edge)| {
                            let token = if count == 0 { gl::LINE_RESET_TOKEN } else { gl::LINE_TOKEN };
                            write(token, &[kept[edge], kept[(edge + 1) % kept.len()]], face);
                        }),
                    }
                }
            }
        }
    }
}
