//! The parts of a dispatch that change a kernel's code.

use std::cmp::Reverse;

use smallvec::SmallVec;
use tepui_pipe::{Dispatch, Format};

use crate::compute::Prepared;

const MAX_BREADTH: u32 = 8;
/// Work-items for each thread, of a program that gives each a long stretch of its own.
const FEW: u32 = 4;

/// How work-items are laid out, as rows of vectors.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Over the whole range. `axes` are those of the lanes, the rows and the planes.
    Range { axes: [usize; 3], ragged: bool, has_rows: bool },
    /// Over one group at a time. Its rows are run together as one if each would leave most lanes idle.
    Groups { width: u32, rows: u32 },
}

#[derive(Clone, PartialEq)]
pub struct Key {
    pub shape: Shape,
    /// The most vectors to interleave, or zero to run work-items one at a time.
    pub breadth: u32,
    /// `None` if the kernel hardly depends on it.
    pub group_size: Option<[u32; 3]>,
    /// Global ids are below 2^31.
    pub narrow_ids: bool,
    /// One thread runs it all, so atomics need no lock.
    pub is_solo: bool,
    /// Each one's format and filtered axes.
    pub images: SmallVec<[(Format, u8); 4]>,
}

fn range(dispatch: &Dispatch<'_>) -> [u32; 3] {
    std::array::from_fn(|axis| dispatch.groups[axis] * dispatch.group_size[axis])
}

impl Key {
    pub fn new(kernel: &Prepared, dispatch: &Dispatch<'_>, lanes: usize, threads: usize) -> Self {
        let range = range(dispatch);
        Self {
            narrow_ids: dispatch
                .offset
                .iter()
                .zip(range)
                .all(|(offset, side)| offset.saturating_add(side.into()) <= 1 << 31),
            images: dispatch.images.iter().map(|image| (image.format, image.axes)).collect(),
            ..Self::of_range(kernel, range, dispatch.group_size, lanes, threads)
        }
    }

    /// With no offset and no images.
    pub fn of_range(kernel: &Prepared, range: [u32; 3], group_size: [u32; 3], lanes: usize, threads: usize) -> Self {
        let ([x, y, z], lanes) = (group_size, lanes as u32);
        let shape = if kernel.cooperates {
            let (width, rows) = if 2 * x >= lanes { (x, y * z) } else { (x * y * z, 1) };
            Shape::Groups { width, rows }
        } else {
            let cost = |axis| if range[1..] == [1; 2] { 0 } else { kernel.access_cost(axis, lanes) };
            let mut axes = [0, 1, 2];
            axes.sort_by_key(|&axis| (Reverse(range[axis].min(lanes / 2)), cost(axis)));
            Shape::Range { axes, ragged: !range[axes[0]].is_multiple_of(lanes), has_rows: range[axes[1]] >= 8 }
        };
        let group_size = (kernel.cooperates || kernel.knows_groups).then_some(group_size);
        let share = range.into_iter().fold(1, u32::saturating_mul) / threads as u32;
        let breadth = match shape {
            Shape::Groups { width: 1, rows: 1 } => 0,
            Shape::Range { .. } if kernel.spins => 0,
            // Every thread is to have work, even if that leaves its vectors idle.
            Shape::Range { .. } if kernel.has_loops && share <= FEW => 0,
            Shape::Range { .. } if kernel.has_loops => 1 << (share / lanes).clamp(1, MAX_BREADTH).ilog2(),
            _ => MAX_BREADTH,
        };
        Self { shape, breadth, group_size, narrow_ids: true, is_solo: false, images: SmallVec::new() }
    }

    /// Of all that tasks cover together.
    pub fn extent(&self, dispatch: &Dispatch<'_>) -> [u32; 3] {
        match self.shape {
            Shape::Range { axes, .. } => axes.map(|axis| range(dispatch)[axis]),
            Shape::Groups { .. } => dispatch.groups,
        }
    }
}
