//! What the colour targets mean for clamping and the alpha test.

use tepui_pipe::Framebuffer;
use tepui_pipe::format::Numeric;

use crate::core::Context;
use crate::core::fixed::saturate;
use crate::core::fixed_function::Clamp;
use crate::core::fixed_function::matrix::Vector;

#[derive(Clone, Copy, Default)]
pub struct Targets {
    pub has_any: bool,
    has_float: bool,
    /// Whether one can hold a value outside 0 to 1.
    pub has_wide: bool,
    pub first_is_integer: bool,
    /// Whether the first holds fixed-point numbers of up to eight bits.
    pub first_is_narrow: bool,
}

impl Targets {
    pub fn new(framebuffer: &Framebuffer) -> Self {
        let mut targets = Self::default();
        for (index, image) in framebuffer.colors.iter().enumerate() {
            let Some(info) = image.as_ref().map(|image| image.format().info()) else { continue };
            targets.has_any = true;
            match info.numeric {
                Numeric::Float | Numeric::SharedExponent => (targets.has_float, targets.has_wide) = (true, true),
                Numeric::Snorm => targets.has_wide = true,
                Numeric::Uint | Numeric::Sint => targets.first_is_integer |= index == 0,
                Numeric::Unorm | Numeric::Srgb => targets.first_is_narrow |= index == 0 && info.channels[0].bits <= 8,
            }
        }
        targets
    }

    pub fn clamp(self, clamp: Clamp) -> bool {
        clamp == Clamp::Always || (clamp == Clamp::FixedOnly && !self.has_float)
    }
}

impl Context {
    /// Brings the framebuffer up to date if it is complete. One that is not has no targets.
    pub fn prepare_targets(&mut self) {
        if self.prepare_framebuffer().is_err() {
            self.release_framebuffer();
        }
    }

    pub fn clamps_vertex_colors(&mut self) -> bool {
        if self.fixed_function.lighting.clamp == Clamp::FixedOnly {
            self.prepare_targets();
        }
        Targets::new(&self.derived.state.framebuffer).clamp(self.fixed_function.lighting.clamp)
    }

    /// The framebuffer is up to date.
    pub fn clamps_fragment_colors(&self) -> bool {
        self.has_fixed_function()
            && Targets::new(&self.derived.state.framebuffer).clamp(self.fixed_function.fragment_clamp)
    }

    /// A colour of the state as fragment processing sees it. The framebuffer is up to date.
    pub fn fragment_color(&self, color: Vector) -> Vector {
        let clamped = color.map(saturate);
        if clamped == color || self.clamps_fragment_colors() { clamped } else { color }
    }
}
