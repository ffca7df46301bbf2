//! The state of rasterisation and of the per-fragment operations as the API holds it, and what it means to `pipe`.

use tepui_pipe::{
    Blend, BlendFactor, BlendFunction, BlendOp, Caps, Changed, Compare, DepthStencil, LineStipple, LogicOp,
    MAX_COLOR_TARGETS, PolygonMode, Raster, Rect, StencilFace, StencilOp, TargetBlend, Viewport,
};

use super::fixed_function::Points;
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

#[derive(Clone, Copy, Default)]
pub struct Enables {
    /// By draw buffer.
    pub blend: [bool; MAX_COLOR_TARGETS],
    pub depth_clamp: bool,
    pub framebuffer_srgb: bool,
    /// There are no colour indices for it to act on.
    pub index_logic_op: bool,
    pub line_stipple: bool,
    /// Polygons are drawn as if it were off.
    pub polygon_smooth: bool,
    pub program_point_size: bool,
    pub sample_mask: bool,
    pub two_sided_stencil: bool,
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
    /// By polygon mode.
    pub polygon_offset: [bool; 3],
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
            gl::BLEND => (&mut self.blend[0], Changed::BLEND),
            gl::COLOR_LOGIC_OP => (&mut self.logic_op, Changed::BLEND),
            gl::DEPTH_CLAMP => (&mut self.depth_clamp, Changed::VIEWPORT),
            gl::FRAMEBUFFER_SRGB => (&mut self.framebuffer_srgb, Changed::FRAMEBUFFER),
            gl::INDEX_LOGIC_OP => (&mut self.index_logic_op, Changed::empty()),
            gl::LINE_SMOOTH => (&mut self.line_smooth, Changed::RASTER),
            gl::LINE_STIPPLE => (&mut self.line_stipple, Changed::RASTER),
            gl::MULTISAMPLE => (&mut self.multisample, Changed::RASTER),
            gl::POLYGON_OFFSET_LINE => (&mut self.polygon_offset[PolygonMode::Line as usize], Changed::RASTER),
            gl::POLYGON_OFFSET_POINT => (&mut self.polygon_offset[PolygonMode::Point as usize], Changed::RASTER),
            gl::POLYGON_SMOOTH => (&mut self.polygon_smooth, Changed::empty()),
            gl::PROGRAM_POINT_SIZE => (&mut self.program_point_size, Changed::RASTER),
            gl::SAMPLE_ALPHA_TO_ONE => (&mut self.alpha_to_one, Changed::RASTER),
            gl::SAMPLE_MASK => (&mut self.sample_mask, Changed::RASTER),
            gl::STENCIL_TEST_TWO_SIDE_EXT => (&mut self.two_sided_stencil, Changed::DEPTH_STENCIL),
            gl::CLIP_DISTANCE0_APPLE..=gl::CLIP_DISTANCE7_APPLE => {
                (&mut self.clip_distances[(capability - gl::CLIP_DISTANCE0_APPLE) as usize], Changed::RASTER)
            }
            gl::CULL_FACE => (&mut self.cull_face, Changed::RASTER),
            gl::DEPTH_TEST => (&mut self.depth_test, Changed::DEPTH_STENCIL),
            gl::DITHER => (&mut self.dither, Changed::empty()),
            gl::POLYGON_OFFSET_FILL => (&mut self.polygon_offset[PolygonMode::Fill as usize], Changed::RASTER),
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

/// Remembered for queries; every choice gets the best quality.
pub const HINTS: [u32; 5] = [
    gl::GENERATE_MIPMAP_HINT,
    gl::FRAGMENT_SHADER_DERIVATIVE_HINT,
    gl::LINE_SMOOTH_HINT,
    gl::POLYGON_SMOOTH_HINT,
    gl::TEXTURE_COMPRESSION_HINT,
];

#[derive(Clone)]
pub struct FixedState {
    pub enabled: Enables,
    /// x, y, width and height.
    pub viewport: [i32; 4],
    pub scissor: [i32; 4],
    pub depth_range: [f32; 2],
    /// From `glClipControl`.
    pub clip_origin_is_upper: bool,
    pub has_positive_z: bool,
    pub provoking_is_first: bool,
    /// Front, then back.
    pub polygon_modes: [PolygonMode; 2],
    pub line_stipple: LineStipple,
    pub sprite_origin_is_lower: bool,
    /// The tracker has generated the code that sizes points, so it counts whatever the program's would.
    pub generates_point_size: bool,
    pub sample_mask: u32,
    pub cull_face: u32,
    pub front_face: u32,
    pub line_width: f32,
    pub offset_factor: f32,
    pub offset_units: f32,
    pub coverage_value: f32,
    pub coverage_invert: bool,
    pub depth_compare: Compare,
    pub depth_write: bool,
    /// Front, back, and the back of `EXT_stencil_two_side`.
    pub stencil: [Stencil; 3],
    /// Which of those the commands without a face mean.
    pub active_stencil: usize,
    /// For colour, then for alpha.
    pub blend: [BlendFunction; 2],
    pub blend_color: [f32; 4],
    pub logic_op: LogicOp,
    /// By draw buffer.
    pub color_masks: [u8; MAX_COLOR_TARGETS],
    pub index_mask: u32,
    pub clear_color: [f32; 4],
    pub clear_accumulation: [f32; 4],
    pub clear_index: f32,
    pub clear_depth: f32,
    pub clear_stencil: i32,
    pub hints: [u32; HINTS.len()],
}

impl Default for FixedState {
    fn default() -> Self {
        let ops = [StencilOp::Keep; 3];
        Self {
            enabled: Enables { dither: true, multisample: true, point_sprite: true, ..Enables::default() },
            viewport: [0; 4],
            scissor: [0; 4],
            depth_range: [0.0, 1.0],
            clip_origin_is_upper: false,
            has_positive_z: false,
            provoking_is_first: false,
            polygon_modes: [PolygonMode::Fill; 2],
            line_stipple: LineStipple { pattern: !0, factor: 1 },
            sprite_origin_is_lower: false,
            generates_point_size: false,
            sample_mask: !0,
            cull_face: gl::BACK,
            front_face: gl::CCW,
            line_width: 1.0,
            offset_factor: 0.0,
            offset_units: 0.0,
            coverage_value: 1.0,
            coverage_invert: false,
            depth_compare: Compare::Less,
            depth_write: true,
            stencil: [Stencil { compare: Compare::Always, reference: 0, read_mask: !0, write_mask: !0, ops }; 3],
            active_stencil: 0,
            blend: [BlendFunction { op: BlendOp::Add, source: BlendFactor::One, target: BlendFactor::Zero }; 2],
            blend_color: [0.0; 4],
            logic_op: LogicOp((gl::COPY - gl::CLEAR) as u8),
            color_masks: [0xf; _],
            index_mask: !0,
            clear_color: [0.0; 4],
            clear_accumulation: [0.0; 4],
            clear_index: 0.0,
            clear_depth: 1.0,
            clear_stencil: 0,
            hints: [gl::DONT_CARE; _],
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
        let [near, far] = self.depth_range;
        Viewport {
            x,
            y,
            width,
            height,
            near,
            far,
            flips_y: self.clip_origin_is_upper,
            has_positive_z: self.has_positive_z,
            clamps_depth: self.enabled.depth_clamp,
        }
    }

    pub fn pipe_scissor(&self) -> Option<Rect> {
        self.enabled.scissor_test.then(|| rect(self.scissor))
    }

    pub fn is_multisampled(&self, samples: u32) -> bool {
        self.enabled.multisample && samples > 1
    }

    pub fn pipe_raster(&self, caps: &Caps, samples: u32, points: &Points) -> Raster {
        let enabled = &self.enabled;
        let covered = (1u64 << (self.coverage_value * samples as f32).round() as u32) - 1;
        let uncovered = if self.coverage_invert { covered } else { !covered } as u32;
        let masked = if enabled.sample_coverage { uncovered } else { 0 }
            | if enabled.sample_mask { !self.sample_mask } else { 0 };
        let is_aliased = !enabled.point_sprite && !self.is_multisampled(samples);
        let point_size = points.size.min(points.max_size).max(points.min_size);
        Raster {
            clip_planes: enabled.clip_distances.iter().rfold(0, |planes, &is_on| planes << 1 | u8::from(is_on)),
            discard: enabled.rasterizer_discard,
            front_is_clockwise: (self.front_face == gl::CW) != self.clip_origin_is_upper,
            cull_front: enabled.cull_face && self.cull_face != gl::BACK,
            cull_back: enabled.cull_face && self.cull_face != gl::FRONT,
            polygon_modes: self.polygon_modes,
            provoking_is_first: self.provoking_is_first,
            offsets: enabled.polygon_offset,
            offset_factor: self.offset_factor,
            offset_units: self.offset_units,
            line_stipple: enabled.line_stipple.then_some(self.line_stipple),
            point_size: if is_aliased { point_size.round() } else { point_size },
            forces_point_size: !enabled.program_point_size && !self.generates_point_size,
            sprite_origin_is_lower: self.sprite_origin_is_lower,
            line_width: self.line_width.clamp(1.0, caps.max_line_width),
            alpha_to_coverage: enabled.alpha_to_coverage && enabled.multisample,
            masked_samples: if enabled.multisample { masked & ((1 << samples) - 1) } else { 0 },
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
            stencil: self
                .enabled
                .stencil_test
                .then(|| [0, 1 + usize::from(self.enabled.two_sided_stencil)].map(|index| face(self.stencil[index]))),
        }
    }

    /// Brings `blend` up to date for its first `targets`, and tells whether that changed it.
    #[inline]
    pub fn update_blend(&self, blend: &mut Blend, targets: usize) -> bool {
        let (enabled, mut differs) = (&self.enabled, blend.constant != self.blend_color);
        blend.constant = self.blend_color;
        for ((place, is_on), write_mask) in
            blend.targets.iter_mut().zip(enabled.blend).zip(self.color_masks).take(targets)
        {
            let functions = (is_on && !enabled.logic_op).then_some(self.blend);
            let target = TargetBlend { functions, logic_op: enabled.logic_op.then_some(self.logic_op), write_mask };
            differs |= std::mem::replace(place, target) != target;
        }
        differs
    }

    pub fn blends_two_sources(&self) -> bool {
        let is_second = |factor| {
            matches!(
                factor,
                BlendFactor::SecondColor
                    | BlendFactor::OneMinusSecondColor
                    | BlendFactor::SecondAlpha
                    | BlendFactor::OneMinusSecondAlpha
            )
        };
        self.blend.iter().any(|function| is_second(function.source) || is_second(function.target))
    }
}
