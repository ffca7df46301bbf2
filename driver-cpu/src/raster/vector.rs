//! The few vector operations that coverage needs, for each target's number of lanes.
//!
//! A type's methods may only run where its instruction set is available, which `Rasterizer` sees to.

use crate::abi::MAX_LANES;

/// A signed 32-bit integer for each pixel of a block.
pub trait Vector: Copy {
    const LANES: usize;

    fn splat(value: i32) -> Self;
    fn load(values: &[i32; MAX_LANES]) -> Self;
    fn add(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    /// A bit for each lane that is zero or more.
    fn not_negative(self) -> u16;
}

#[derive(Clone, Copy)]
pub struct Portable([i32; MAX_LANES]);

impl Portable {
    fn zip(self, other: Self, f: impl Fn(i32, i32) -> i32) -> Self {
        Self(std::array::from_fn(|lane| f(self.0[lane], other.0[lane])))
    }
}

impl Vector for Portable {
    const LANES: usize = MAX_LANES;

    fn splat(value: i32) -> Self {
        Self([value; MAX_LANES])
    }

    fn load(values: &[i32; MAX_LANES]) -> Self {
        Self(*values)
    }

    fn add(self, other: Self) -> Self {
        self.zip(other, i32::wrapping_add)
    }

    fn mul(self, other: Self) -> Self {
        self.zip(other, i32::wrapping_mul)
    }

    fn or(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }

    fn not_negative(self) -> u16 {
        self.0.iter().rev().fold(0, |bits, &value| bits << 1 | u16::from(value >= 0))
    }
}

#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2, Avx512};

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{MAX_LANES, Vector};

    macro_rules! vector {
        ($name:ident($register:ty), $lanes:literal, $splat:ident, $add:ident, $mul:ident, $or:ident, |$value:ident| $not_negative:expr) => {
            #[derive(Clone, Copy)]
            pub struct $name($register);

            impl Vector for $name {
                const LANES: usize = $lanes;

                #[inline(always)]
                fn splat(value: i32) -> Self {
                    // SAFETY: see the module's note.
                    Self(unsafe { $splat(value) })
                }

                #[inline(always)]
                fn load(values: &[i32; MAX_LANES]) -> Self {
                    // SAFETY: the array has at least a register's worth.
                    Self(unsafe { values.as_ptr().cast::<$register>().read_unaligned() })
                }

                vector!(@binary add $add, mul $mul, or $or);

                #[inline(always)]
                fn not_negative(self) -> u16 {
                    let $value = self.0;
                    // SAFETY: see the module's note.
                    unsafe { $not_negative }
                }
            }
        };
        (@binary $($method:ident $intrinsic:ident),*) => {$(
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: see the module's note.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        )*};
    }

    vector!(Avx2(__m256i), 8, _mm256_set1_epi32, _mm256_add_epi32, _mm256_mullo_epi32, _mm256_or_si256, |value| {
        _mm256_movemask_ps(_mm256_castsi256_ps(value)) as u16 ^ 0xff
    });
    vector!(Avx512(__m512i), 16, _mm512_set1_epi32, _mm512_add_epi32, _mm512_mullo_epi32, _mm512_or_si512, |value| {
        !_mm512_movepi32_mask(value)
    });
}
