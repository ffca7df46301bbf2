//! The targets, and which of them this processor can run.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Interpreter,
    /// With FMA, F16C, BMI1, BMI2 and POPCNT.
    Avx2,
    /// F, BW, CD, DQ and VL, besides all that `Avx2` needs.
    Avx512,
}

impl Target {
    /// Slowest first.
    pub const ALL: [Self; 3] = [Self::Interpreter, Self::Avx2, Self::Avx512];

    /// The fastest that this processor runs.
    pub fn best() -> Self {
        Self::ALL.into_iter().rfind(|target| target.is_supported()).unwrap_or(Self::Interpreter)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Interpreter => "interp",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    pub fn lanes(self) -> usize {
        if self == Self::Avx2 { 8 } else { 16 }
    }

    #[cfg(target_arch = "x86_64")]
    pub fn is_supported(self) -> bool {
        macro_rules! has {
            ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
        }
        match self {
            Self::Interpreter => true,
            Self::Avx2 => has!("avx2", "fma", "f16c", "bmi1", "bmi2", "popcnt"),
            Self::Avx512 => {
                Self::Avx2.is_supported() && has!("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl")
            }
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn is_supported(self) -> bool {
        self == Self::Interpreter
    }
}

/// Whether code for [`Target::Avx512`] may also use VBMI2, which the first such processors lack.
pub(crate) fn has_funnel_shifts() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512vbmi2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}
