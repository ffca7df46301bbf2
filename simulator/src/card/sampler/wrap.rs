//! From a coordinate to the texels along one axis.

/// Filters place a lookup to this fraction of a texel.
const STEPS: i32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Beyond {
    Repeat,
    Edge,
    /// The coordinate stops at the edge, where a linear filter takes half of the border.
    HalfBorder,
    Border,
}

#[derive(Clone, Copy, Debug)]
pub struct Wrap {
    beyond: Beyond,
    /// Every other repeat, or else once about zero.
    mirrors: bool,
}

/// The first texel that a filter reads along an axis, and the weight of the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Taps {
    pub first: i32,
    pub weight: f32,
}

impl Wrap {
    pub const EDGE: Self = Self::new(tepui_r600::registers::tex_clamp::LAST_TEXEL);

    pub const fn new(code: u32) -> Self {
        let beyond = [Beyond::Repeat, Beyond::Edge, Beyond::HalfBorder, Beyond::Border][code as usize >> 1 & 3];
        Self { beyond, mirrors: code & 1 != 0 }
    }

    /// `position` is in texels.
    #[inline]
    pub fn taps(self, mut position: f32, size: u32, linear: bool, truncates: bool) -> Taps {
        let size = size as i32;
        let lowest = if self.mirrors { -size } else { 0 };
        if self.beyond == Beyond::HalfBorder {
            position = position.clamp(lowest as f32, size as f32);
        }
        let rounding = if truncates && !linear { 0.0 } else { 0.5 };
        const FAR: f64 = (1u64 << 38) as f64;
        let scaled = (f64::from(position) * f64::from(STEPS)).clamp(-FAR, FAR) + rounding;
        let fixed = scaled as i64 - i64::from(scaled < (scaled as i64) as f64) - if linear { 128 } else { 0 };
        let first = (fixed >> STEPS.ilog2()) as i32;
        match self.beyond {
            _ if linear => Taps { first, weight: (fixed as i32 & (STEPS - 1)) as f32 / STEPS as f32 },
            Beyond::HalfBorder => Taps { first: first.clamp(lowest, size - 1), weight: 0.0 },
            _ => Taps { first, weight: 0.0 },
        }
    }

    /// `None` stands for the border.
    #[inline]
    pub fn texel(self, index: i32, size: u32) -> Option<u32> {
        if (index as u32) < size {
            return Some(index as u32);
        }
        let index = if self.mirrors && index < 0 { !index } else { index };
        match self.beyond {
            Beyond::Repeat if self.mirrors => Some(index as u32 % (2 * size)).map(|at| at.min(2 * size - 1 - at)),
            Beyond::Repeat => Some(index.rem_euclid(size as i32) as u32),
            Beyond::Edge => Some(index.clamp(0, size as i32 - 1) as u32),
            Beyond::HalfBorder | Beyond::Border => Some(index as u32).filter(|&index| index < size),
        }
    }
}
