//! The whole fragment stage of a draw that has nothing to shade: coverage and tests, a row at a time.

use std::mem::offset_of;

use tepui_ir::Val;

use super::listed::Listed;
use super::{List, Stage, count};
use crate::abi::{Strip, TILE_WIDTH, TargetData, TileCall};
use crate::codegen::record::Record;
use crate::codegen::{lane_index, repeat};

impl<'b> Stage<'_, 'b> {
    /// Returns how many samples passed in each lane.
    pub(super) fn test_strips(self, (strips, size): List<'b>) -> Val<'b> {
        let b = self.b();
        let passed = repeat(b.i32(0), size, size_of::<Strip>(), &[b.i32(0)], |offset, passed| {
            let strip = Record::at(strips, offset);
            let first = Listed::row(self, strip.part(offset_of!(Strip, first)));
            let edges = [0, 1, 2].map(|edge| strip.i32s::<3>(offset_of!(Strip, edges) + edge * size_of::<[i32; 3]>()));
            let [one, two, three] = edges.map(|[start, along_x, _]| lane_index(b) * along_x + start);
            let (top, rows) = (first.place.y, strip.i32(offset_of!(Strip, rows)));
            let results = repeat(top, top + rows, 1, &[passed[0], first.centres[1], one, two, three], |y, carried| {
                let (passed, centre, values) = (carried[0], carried[1], &carried[2..]);
                let row = first.moved_to(y, centre, first.covered[0] & (values[0] | values[1] | values[2]).ge(0));
                self.prefetch_next_tile(&row);
                let alive = row.test(&row.unclipped(), None, true);
                let values = values.iter().zip(edges).map(|(&value, [.., along_y])| value + along_y);
                [passed + count(&alive), centre + 1.0].into_iter().chain(values).collect()
            });
            results[..1].into()
        });
        passed[0]
    }

    /// Memory bounds a large depth buffer, and this thread most likely draws the tile to the right next.
    fn prefetch_next_tile(self, row: &Listed<'_, 'b>) {
        if let Some((target, format)) = self.key.depth_stencil.first_image() {
            let target = self.call.part(offset_of!(TileCall, targets) + target * size_of::<TargetData>());
            row.place.in_target(target, format, 0).prefetch(TILE_WIDTH as usize * format.info().bytes);
        }
    }
}
