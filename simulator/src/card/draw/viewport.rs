//! From clip space to the grid of subpixels, and the scissors.

use tepui_r600::Generation;
use tepui_r600::registers::*;

use super::clip::Point;
use super::planes::Corner;
use super::shape::{Area, SUBPIXELS};
use super::{not_modelled, require, try_array};
use crate::card::{Fault, Registers};

pub const VIEWPORTS: usize = 16;
/// In pixels. It is beyond any guard band, and keeps the products of coordinates within 64 bits.
const FARTHEST: f64 = 65536.0;
/// The one that OpenGL and Direct3D share: a shape owns its top and left edges.
const TOP_LEFT_RULE: u32 = 0xaaaa_aaaa;

#[derive(Clone, Debug)]
pub struct Viewport {
    scales: [f64; 3],
    offsets: [f64; 3],
    /// For each axis, whether the shader has divided it by w.
    divided: [bool; 3],
    /// Whether the shader gives 1/w in place of w.
    inverted_w: bool,
    linear_on_screen: bool,
    /// What brings pixel centres to halves.
    centring: i64,
    /// To a pixel.
    steps: i64,
    round: fn(f64) -> f64,
    /// What all the scissors leave.
    pub area: Area,
    pub depth_range: [f32; 2],
}

macro_rules! scissor {
    ($registers:expr, $top_left:ident, $bottom_right:ident, $index:expr) => {{
        let fields = [$top_left::TL_X, $bottom_right::BR_X, $top_left::TL_Y, $bottom_right::BR_Y];
        let [left, right, top, bottom] = try_array(|side| $registers.get(fields[side].at($index)).map(i64::from))?;
        Area([left..right, top..bottom])
    }};
}

impl Viewport {
    pub fn new(registers: &Registers, index: u32) -> Result<Self, Fault> {
        use PA_CL_VTE_CNTL::*;
        require(
            registers,
            &[
                (PA_SC_WINDOW_OFFSET.into(), 0),
                (PA_SC_CLIPRECT_RULE::CLIP_RULE, 0xffff),
                (PA_SC_EDGERULE.into(), TOP_LEFT_RULE),
                (PA_SU_SC_MODE_CNTL::PERSP_CORR_DIS, 0),
            ],
        )?;
        let terms = |enables: [Field; 3], values: [Register; 3], otherwise| {
            try_array(|axis| match registers.flag(enables[axis])? {
                true => registers.float(values[axis].at(index)).map(f64::from),
                false => Ok(otherwise),
            })
        };
        let mut area = scissor!(registers, PA_SC_SCREEN_SCISSOR_TL, PA_SC_SCREEN_SCISSOR_BR, 0)
            .within(&scissor!(registers, PA_SC_WINDOW_SCISSOR_TL, PA_SC_WINDOW_SCISSOR_BR, 0))
            .within(&scissor!(registers, PA_SC_GENERIC_SCISSOR_TL, PA_SC_GENERIC_SCISSOR_BR, 0));
        if registers.generation() == Generation::R600 || registers.flag(PA_SC_MODE_CNTL::VPORT_SCISSOR_ENABLE)? {
            area = area.within(&scissor!(registers, PA_SC_VPORT_SCISSOR_TL, PA_SC_VPORT_SCISSOR_BR, index));
        }
        Ok(Self {
            scales: terms(
                [VPORT_X_SCALE_ENA, VPORT_Y_SCALE_ENA, VPORT_Z_SCALE_ENA],
                [PA_CL_VPORT_XSCALE, PA_CL_VPORT_YSCALE, PA_CL_VPORT_ZSCALE],
                1.0,
            )?,
            offsets: terms(
                [VPORT_X_OFFSET_ENA, VPORT_Y_OFFSET_ENA, VPORT_Z_OFFSET_ENA],
                [PA_CL_VPORT_XOFFSET, PA_CL_VPORT_YOFFSET, PA_CL_VPORT_ZOFFSET],
                0.0,
            )?,
            divided: try_array(|axis| registers.flag(if axis < 2 { VTX_XY_FMT } else { VTX_Z_FMT }))?,
            inverted_w: !registers.flag(VTX_W0_FMT)?,
            linear_on_screen: registers.flag(PA_CL_CLIP_CNTL::DX_LINEAR_ATTR_CLIP_ENA)?,
            centring: if registers.flag(PA_SU_VTX_CNTL::PIX_CENTER)? { 0 } else { SUBPIXELS / 2 },
            steps: [16, 8, 4, 2, 1, 256, 1024, 4096][registers.get(PA_SU_VTX_CNTL::QUANT_MODE)? as usize],
            round: match registers.get(PA_SU_VTX_CNTL::ROUND_MODE)? {
                0 => f64::floor,
                1 => f64::round,
                2 => f64::round_ties_even,
                mode => return Err(not_modelled(PA_SU_VTX_CNTL::ROUND_MODE, mode)),
            },
            area,
            depth_range: [registers.float(PA_SC_VPORT_ZMIN.at(index))?, registers.float(PA_SC_VPORT_ZMAX.at(index))?],
        })
    }

    /// `ws` are those of the primitive's second and third vertex. `None` for a point at the eye.
    pub fn project(&self, point: &Point, ws: [f32; 2]) -> Option<Corner> {
        let w = point.position[3];
        let inverse_w = if self.inverted_w { w } else { w.recip() };
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let divided = point.position[axis] * if self.divided[axis] { 1.0 } else { inverse_w };
            f64::from((divided * self.scales[axis] + self.offsets[axis]) as f32)
        });
        let snap = |at: f64| {
            let steps = (self.round)(at.clamp(-FARTHEST, FARTHEST) * self.steps as f64);
            steps as i64 * (SUBPIXELS / self.steps) + self.centring
        };
        let linear = match self.linear_on_screen && point.vertex.is_none() {
            true => [0, 1].map(|index| point.shares[index] * f64::from(ws[index]) / w),
            false => point.shares,
        };
        let corner = Corner { spot: [snap(x), snap(y)], z, inverse_w, perspective: point.shares, linear };
        (inverse_w.is_finite() && !x.is_nan() && !y.is_nan()).then_some(corner)
    }
}
