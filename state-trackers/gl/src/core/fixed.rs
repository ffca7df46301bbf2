//! The state of rasterisation and of the per-fragment operations as the API holds it, and what it means to `pipe`.

use tepui_pipe::{
    Blend, BlendFactor, BlendFunction, BlendOp, Caps, Changed, Compare, DepthStencil, LogicOp, MAX_COLOR_TARGETS,
    Raster, Rect, StencilFace, StencilOp, TargetBlend, Viewport,
};

use super::limits::MAX_CLIP_DISTANCES;
use crate::gl;

#[derive(Clone, Copy)]
pub struct Stencil {
    pub compare: Compare,
    pub reference: i32,
    pub read_mask: u32,
    pub write_mask: u32,
    /// For a failed stencil test, a failed depth test, and a pass.
    pub ops: [StencilOp; 3],
}

#[derive(Default)]
pub struct Enables {
    pub blend: bool,
    pub clip_distances: [bool; MAX_CLIP_DISTANCES],
    pub cull_face: bool,
    pub depth_test: bool,
    /// Colours are always rounded to the nearest value, which the specification allows of dithering.
    pub dither: bool,
    pub line_smooth: bool,
    pub logic_op: bool,
    pub multisample: bool,
    /// Always on in an API that has no such switch.
    pub point_sprite: bool,
    pub polygon_offset: bool,
    pub primitive_restart: bool,
    pub rasterizer_discard: bool,
    pub alpha_to_coverage: bool,
    pub alpha_to_one: bool,
    pub sample_coverage: bool,
    pub scissor_test: bool,
    pub seamless_cubes: bool,
    pub stencil_test: bool,
}

impl Enables {
    /// A capability's switch, and the part of the draw state that it belongs to.
    #[inline]
    pub fn switch(&mut self, capability: u32) -> Option<(&mut bool, Changed)> {
        Some(match capability {
            gl::BLEND => (&mut self.blend, Changed::BLEND),
            gl::CLIP_DISTANCE0_APPLE..=gl::CLIP_DISTANCE7_APPLE => {
                (&mut self.clip_distances[(capability - gl::CLIP_DISTANCE0_APPLE) as usize], Changed::RASTER)
            }
            gl::CULL_FACE => (&mut self.cull_face, Changed::RASTER),
            gl::DEPTH_TEST => (&mut self.depth_test, Changed::DEPTH_STENCIL),
            gl::DITHER => (&mut self.dither, Changed::empty()),
            gl::POLYGON_OFFSET_FILL => (&mut self.polygon_offset, Changed::RASTER),
            gl::PRIMITIVE_RESTART_FIXED_INDEX => (&mut self.primitive_restart, Changed::empty()),
            gl::RASTERIZER_DISCARD => (&mut self.rasterizer_discard, Changed::RASTER),
            gl::SAMPLE_ALPHA_TO_COVERAGE => (&mut self.alpha_to_coverage, Changed::RASTER),
            gl::SAMPLE_COVERAGE => (&mut self.sample_coverage, Changed::RASTER),
            gl::SCISSOR_TEST => (&mut self.scissor_test, Changed::SCISSOR),
            gl::TEXTURE_CUBE_MAP_SEAMLESS => (&mut self.seamless_cubes, Changed::TEXTURES),
            gl::STENCIL_TEST => (&mut self.stencil_test, Changed::DEPTH_STENCIL),
            _ => return None,
        })
    }
}

pub struct FixedState {
    pub enabled: Enables,
    /// x, y, width and height.
    pub viewport: [i32; 4],
    pub scissor: [i32; 4],
    pub depth_range: [f32; 2],
    pub cull_face: u32,
    pub front_face: u32,
    pub line_width: f32,
    pub offset_factor: f32,
    pub offset_units: f32,
    pub coverage_value: f32,
    pub coverage_invert: bool,
    pub depth_compare: Compare,
    pub depth_write: bool,
    /// Front, then back.
    pub stencil: [Stencil; 2],
    /// For colour, then for alpha.
    pub blend: [BlendFunction; 2],
    pub blend_color: [f32; 4],
    pub logic_op: LogicOp,
    pub color_mask: u8,
    pub clear_color: [f32; 4],
    pub clear_accumulation: [f32; 4],
    pub clear_index: f32,
    pub clear_depth: f32,
    pub clear_stencil: i32,
    pub mipmap_hint: u32,
    pub derivative_hint: u32,
}

impl Default for FixedState {
    fn default() -> Self {
        let ops = [StencilOp::Keep; 3];
        Self {
            enabled: Enables { dither: true, multisample: true, point_sprite: true, ..Enables::default() },
            viewport: [0; 4],
            scissor: [0; 4],
            depth_range: [0.0, 1.0],
            cull_face: gl::BACK,
            front_face: gl::CCW,
            line_width: 1.0,
            offset_factor: 0.0,
            offset_units: 0.0,
            coverage_value: 1.0,
            coverage_invert: false,
            depth_compare: Compare::Less,
            depth_write: true,
            stencil: [Stencil { compare: Compare::Always, reference: 0, read_mask: !0, write_mask: !0, ops }; 2],
            blend: [BlendFunction { op: BlendOp::Add, source: BlendFactor::One, target: BlendFactor::Zero }; 2],
            blend_color: [0.0; 4],
            logic_op: LogicOp((gl::COPY - gl::CLEAR) as u8),
            color_mask: 0xf,
            clear_color: [0.0; 4],
            clear_accumulation: [0.0; 4],
            clear_index: 0.0,
            clear_depth: 1.0,
            clear_stencil: 0,
            mipmap_hint: gl::DONT_CARE,
            derivative_hint: gl::DONT_CARE,
        }
    }
}

/// The rectangle with this x, y, width and height, cut off where coordinates end.
pub fn rect([x, y, width, height]: [i32; 4]) -> Rect {
    Rect { x0: x, y0: y, x1: x.saturating_add(width), y1: y.saturating_add(height) }
}

/// Clamps to the range from 0 to 1, and makes NaN 0.
pub fn saturate(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

impl FixedState {
    pub fn pipe_viewport(&self) -> Viewport {
        let [x, y, width, height] = self.viewport.map(|value| value as f32);
        Viewport { x, y, width, height, near: self.depth_range[0], far: self.depth_range[1] }
    }

    pub fn pipe_scissor(&self) -> Option<Rect> {
        self.enabled.scissor_test.then(|| rect(self.scissor))
    }

    pub fn is_multisampled(&self, samples: u32) -> bool {
        self.enabled.multisample && samples > 1
    }

    pub fn pipe_raster(&self, caps: &Caps, samples: u32) -> Raster {
        let enabled = &self.enabled;
        let covered = (1u64 << (self.coverage_value * samples as f32).round() as u32) - 1;
        let masked = (if self.coverage_invert { covered } else { !covered }) & ((1 << samples) - 1);
        Raster {
            clip_planes: enabled.clip_distances.iter().rfold(0, |planes, &is_on| planes << 1 | u8::from(is_on)),
            discard: enabled.rasterizer_discard,
            front_is_clockwise: self.front_face == gl::CW,
            cull_front: enabled.cull_face && self.cull_face != gl::BACK,
            cull_back: enabled.cull_face && self.cull_face != gl::FRONT,
            offset_factor: if enabled.polygon_offset { self.offset_factor } else { 0.0 },
            offset_units: if enabled.polygon_offset { self.offset_units } else { 0.0 },
            line_width: self.line_width.clamp(1.0, caps.max_line_width),
            alpha_to_coverage: enabled.alpha_to_coverage && enabled.multisample,
            masked_samples: if enabled.sample_coverage && enabled.multisample { masked as u32 } else { 0 },
            alpha_to_one: enabled.alpha_to_one && enabled.multisample,
            single_sample: !enabled.multisample,
            round_points: !enabled.point_sprite,
            smooth_lines: enabled.line_smooth && !self.is_multisampled(samples),
        }
    }

    pub fn pipe_depth_stencil(&self) -> DepthStencil {
        let face = |Stencil { compare, reference, read_mask, write_mask, ops: [fail, depth_fail, pass] }| StencilFace {
            compare,
            fail,
            depth_fail,
            pass,
            reference: reference.clamp(0, 255) as u8,
            read_mask: read_mask as u8,
            write_mask: write_mask as u8,
        };
        DepthStencil {
            depth_compare: if self.enabled.depth_test { self.depth_compare } else { Compare::Always },
            depth_write: self.enabled.depth_test && self.depth_write,
            stencil: self.enabled.stencil_test.then(|| self.stencil.map(face)),
        }
    }

    /// Brings `blend` up to date, and tells whether that changed it.
    #[inline]
    pub fn update_blend(&self, blend: &mut Blend) -> bool {
        let target = TargetBlend {
            functions: (self.enabled.blend && !self.enabled.logic_op).then_some(self.blend),
            logic_op: self.enabled.logic_op.then_some(self.logic_op),
            write_mask: self.color_mask,
        };
        let differs = blend.targets[0] != target || blend.constant != self.blend_color;
        if differs {
            *blend = Blend { targets: [target; MAX_COLOR_TARGETS], constant: self.blend_color };
        }
        differs
    }
}
