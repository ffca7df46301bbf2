//! Cuts a dispatch's range into boxes, one for each task.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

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

/// Gives each thread the same stretch of boxes from one dispatch to the next, so that it finds their data in
/// its own caches. A thread that has finished its stretch helps with the others.
pub struct Shares(Box<[Share]>);

#[repr(align(64))]
struct Share {
    next: AtomicUsize,
    end: usize,
}

impl Shares {
    pub fn new(boxes: usize, threads: usize) -> Self {
        let count = threads.min(boxes);
        Self(
            (0..count)
                .map(|seat| Share { next: (seat * boxes / count).into(), end: (seat + 1) * boxes / count })
                .collect(),
        )
    }

    /// To be called once for each box.
    pub fn take(&self, seat: usize) -> usize {
        let (before, from) = self.0.split_at(seat % self.0.len());
        let take = |share: &Share| {
            share.next.fetch_update(Relaxed, Relaxed, |next| (next < share.end).then_some(next + 1)).ok()
        };
        from.iter().chain(before).find_map(take).expect("a box is left")
    }
}
