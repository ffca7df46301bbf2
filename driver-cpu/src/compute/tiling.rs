//! Cuts a dispatch's range into boxes, one for each task.

use std::ops::Range;

pub struct Tiling {
    extent: [u32; 3],
    side: [u32; 3],
    counts: [usize; 3],
}

impl Tiling {
    /// Makes about `wanted` boxes, which start at multiples of `unit`. None is wider than `max_width`.
    pub fn new(extent: [u32; 3], unit: [u32; 2], wanted: u64, max_width: u32) -> Self {
        let unit = [unit[0], unit[1], 1];
        let units: [u32; 3] = std::array::from_fn(|axis| extent[axis].div_ceil(unit[axis]));
        let limits = [units[0].min(max_width.div_ceil(unit[0])), units[1], units[2]];
        let mut left = units.into_iter().map(u128::from).product::<u128>().div_ceil(wanted.into());
        let side: [u32; 3] = std::array::from_fn(|axis| {
            let taken = left.clamp(1, limits[axis].into());
            left /= taken;
            taken as u32 * unit[axis]
        });
        Self { extent, side, counts: std::array::from_fn(|axis| extent[axis].div_ceil(side[axis]) as usize) }
    }

    pub fn count(&self) -> usize {
        self.counts.iter().product()
    }

    pub fn tile(&self, mut index: usize) -> [Range<u32>; 3] {
        std::array::from_fn(|axis| {
            let start = (index % self.counts[axis]) as u32 * self.side[axis];
            index /= self.counts[axis];
            start..start.saturating_add(self.side[axis]).min(self.extent[axis])
        })
    }
}
