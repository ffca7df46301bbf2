//! Polygon offset.

use tepui_r600::registers::*;

use super::planes::Corner;
use crate::card::{Fault, Registers};

/// The scale's register counts slopes in sixteenths of a pixel.
const SLOPE_UNIT: f64 = 1.0 / 16.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct DepthOffset {
    scale: f64,
    constant: f64,
    /// Whether the constant grows with the exponent of the depth.
    floating: bool,
    limit: f64,
}

impl DepthOffset {
    /// None unless `enable` is set.
    pub fn new(registers: &Registers, enable: Field, front: bool) -> Result<Self, Fault> {
        use PA_SU_POLY_OFFSET_DB_FMT_CNTL::*;
        if !registers.flag(enable)? {
            return Ok(Self::default());
        }
        let (scale, constant) = match front {
            true => (PA_SU_POLY_OFFSET_FRONT_SCALE, PA_SU_POLY_OFFSET_FRONT_OFFSET),
            false => (PA_SU_POLY_OFFSET_BACK_SCALE, PA_SU_POLY_OFFSET_BACK_OFFSET),
        };
        Ok(Self {
            scale: f64::from(registers.float(scale)?) * SLOPE_UNIT,
            constant: f64::from(registers.float(constant)?) * 2f64.powi(registers.signed(POLY_OFFSET_NEG_NUM_DB_BITS)?),
            floating: registers.flag(POLY_OFFSET_DB_IS_FLOAT_FMT)?,
            limit: registers.float(PA_SU_POLY_OFFSET_CLAMP)?.into(),
        })
    }

    pub fn of(&self, slope: f64, corners: &[Corner]) -> f64 {
        let farthest = || corners.iter().map(|corner| corner.z.abs()).fold(0.0, f64::max);
        let unit = if self.floating { farthest().log2().floor().exp2() } else { 1.0 };
        let offset = self.constant * unit + if self.scale == 0.0 { 0.0 } else { self.scale * slope };
        match self.limit {
            limit if limit > 0.0 => offset.min(limit),
            limit if limit < 0.0 => offset.max(limit),
            _ => offset,
        }
    }
}
