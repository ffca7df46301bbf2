//! A kernel as one function over a rectangle of its range, with a work-item in each lane.
//!
//! `item` builds what one work-item does, `barriers` cuts that into regions, and `sweep` wraps each region
//! in loops over vectors of work-items. A kernel whose work-items do not cooperate is one region, and its
//! vectors run along the whole range with no regard for groups.

mod barriers;
mod consecutive;
mod estimate;
mod extent;
mod frames;
mod gamble;
mod guards;
mod image;
mod item;
mod key;
mod memory;
mod one_lane;
mod prefetch;
pub mod roots;
mod sweep;
mod weave;

use std::cell::LazyCell;
use std::mem::offset_of;

pub use key::Key;
use key::Shape;
use tepui_ir::{Builder, Module, Vals};
use tepui_translators::Target;

use self::sweep::Area;
use super::record::Record;
use super::repeat;
use crate::compute::Prepared;
use crate::compute::abi::TaskData;

pub struct Built {
    pub module: Module,
    pub target: Target,
    /// Bytes that [`TaskData::frames`] must have.
    pub frames_size: u64,
    /// Tasks must start at multiples of it.
    pub unit: [u32; 2],
}

/// `unchecked` lists the accesses that are known to be safe.
pub fn build(kernel: &Prepared, key: &Key, unchecked: &[bool], best: Target) -> Built {
    // Rows of eight work-items fill a narrower vector exactly.
    let narrow = if best == Target::Avx512 { Target::Avx2 } else { best };
    let is_narrow = matches!(key.shape, Shape::Groups { width, .. } if width <= Target::Avx2.lanes() as u32);
    let target = if is_narrow { narrow } else { best };
    let lanes = target.lanes() as u32;
    let across = (key.breadth > 0).then(|| item::build(kernel, key, item::secured(kernel, unchecked, lanes), lanes));
    let alone = LazyCell::new(|| {
        let mut body = item::secured(kernel, unchecked, 1);
        let spreads =
            !kernel.cooperates && tepui_opt::spread_trips(&mut body, &kernel.shader.objects, best.lanes() as u32);
        (body, spreads)
    });
    let (item, target, lanes, breadth) = match across {
        Some(item) if kernel.cooperates || !one_lane::is_quicker(&item, lanes, || alone.1) => {
            (item, target, lanes, key.breadth)
        }
        _ => (item::build(kernel, key, alone.0.clone(), 1), if alone.1 { best } else { narrow }, 1, 1),
    };
    let b = Builder::new();
    let (launch, task) = (Record::param(&b), Record::param(&b));
    let [start, end] = [offset_of!(TaskData, start), offset_of!(TaskData, end)].map(|field| task.i32s::<2>(field));
    let outer = |x, y| [launch.base, task.base, x, y, task.i32(offset_of!(TaskData, plane))];
    let (mut frames_size, mut unit) = (0, [1; 2]);
    match key.shape {
        Shape::Range { ragged, has_rows, .. } => {
            let area = Area { start, end, ragged: ragged && lanes > 1, has_rows, target, lanes, breadth };
            unit = area.sweep(item, &outer(b.i32(0), b.i32(0)));
        }
        Shape::Groups { width, rows } => {
            let (start_of_group, end_of_group) = ([b.i32(0); 2], [width, rows].map(|side| b.i32(side as i32)));
            let ragged = !width.is_multiple_of(lanes);
            let area =
                Area { start: start_of_group, end: end_of_group, ragged, has_rows: rows > 1, target, lanes, breadth };
            repeat(start[1], end[1], 1, &[], |y, _| {
                repeat(start[0], end[0], 1, &[], |x, _| {
                    frames_size = barriers::run_group(item, &outer(x, y), &area);
                    Vals::new()
                })
            });
        }
    }
    // What was hoisted from different copies and branches can only now be merged.
    let mut module = b.finish(&[]);
    tepui_opt::finish(&mut module);
    tepui_opt::share_offsets(&mut module);
    tepui_opt::keep_records_whole(&mut module, target.lanes());
    Built { module, target, frames_size, unit }
}
