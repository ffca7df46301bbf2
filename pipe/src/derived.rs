//! What follows from the state in the same way for every GPU.

use crate::format::Numeric;
use crate::{
    BlendFactor, BlendFunction, BlendOp, Format, Framebuffer, LogicOp, Raster, Swizzle, TargetBlend, Viewport,
};

impl Viewport {
    /// The scale and the offset of each axis.
    pub fn transform(&self) -> [[f32; 2]; 3] {
        let Self { x, y, width, height, near, far, .. } = *self;
        [
            [width / 2.0, x + width / 2.0],
            [if self.flips_y { -height } else { height } / 2.0, y + height / 2.0],
            if self.has_positive_z { [far - near, near] } else { [(far - near) / 2.0, (far + near) / 2.0] },
        ]
    }
}

impl Framebuffer {
    /// Whether alpha to coverage and alpha to one apply.
    pub fn alpha_affects_samples(&self) -> bool {
        self.samples > 1 && !self.colors[0].as_ref().is_some_and(|image| image.format().is_integer())
    }
}

impl Raster {
    /// The width to rasterise lines at, on targets with so many samples.
    pub fn drawn_line_width(&self, samples: u32) -> f32 {
        match self.smooth_lines {
            // Enough for a slanted line to reach every pixel that it covers any of.
            true => (self.line_width + 1.0) * 1.42,
            false if samples > 1 && !self.single_sample => self.line_width,
            false => self.line_width.round().max(1.0),
        }
    }
}

impl TargetBlend {
    pub fn reads_second_color(&self) -> bool {
        use BlendFactor::*;
        let mut factors = self.functions.into_iter().flatten().flat_map(|function| [function.source, function.target]);
        factors.any(|factor| matches!(factor, SecondColor | OneMinusSecondColor | SecondAlpha | OneMinusSecondAlpha))
    }

    pub fn logic_op_for(&self, format: Format, ignores_srgb: bool) -> Option<LogicOp> {
        let numeric = format.info().numeric;
        self.logic_op.filter(|_| numeric != Numeric::Float && (numeric != Numeric::Srgb || ignores_srgb))
    }

    /// For a device that takes a target's alpha from the channel in its place, even if that is padding or there is none.
    pub fn functions_for(&self, format: Format) -> Option<[BlendFunction; 2]> {
        use BlendFactor::*;
        let [color, alpha] = self.functions.filter(|_| !format.is_integer())?;
        let swizzle = format.info().swizzle;
        let (is_opaque, is_intensity) = (swizzle[3] == Swizzle::One, swizzle[3] == swizzle[0]);
        Some([(color, false), (alpha, true)].map(|(BlendFunction { op, source, target }, is_for_alpha)| {
            let [source, target] = [source, target].map(|factor| match factor {
                _ if matches!(op, BlendOp::Min | BlendOp::Max) => One,
                SrcAlphaSaturate if is_for_alpha => One,
                DstAlpha if is_opaque => One,
                OneMinusDstAlpha | SrcAlphaSaturate if is_opaque => Zero,
                DstAlpha if is_intensity => DstColor,
                OneMinusDstAlpha if is_intensity => OneMinusDstColor,
                other => other,
            });
            BlendFunction { op, source, target }
        }))
    }
}
