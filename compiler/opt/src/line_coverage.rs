//! Works out how much of a pixel a smooth line covers, for a GPU that does not tell.
//!
//! A varying does not change across a line. So the clip-space position, passed as one, gives a point on the line's
//! axis, and its derivatives give the direction. The ends are not smoothed.

use tepui_ir::Type::F32;
use tepui_ir::{Builder, Input, Interpolation, Op, Shader, Val};

use crate::edit::replace_input;

/// Slots that no program has. The stage before must put x, y and w in clip space there.
pub const CLIP_POSITION_SLOTS: [u16; 3] = [u16::MAX - 3, u16::MAX - 2, u16::MAX - 1];

/// An `f32` from the draw's state. The viewport's are for x or y.
#[derive(Clone, Copy, Debug)]
pub enum LineSetting {
    Width,
    ViewportScale(u8),
    ViewportOffset(u8),
}

pub fn lower_line_coverage(shader: &mut Shader, mut setting: impl FnMut(&Builder, LineSetting) -> Val<'_>) {
    if !shader.inputs.contains(&Input::LineCoverage) {
        return;
    }
    let [x, y, w] = CLIP_POSITION_SLOTS.map(|slot| Input::Varying { slot, interpolation: Interpolation::SMOOTH });
    let sources = [x, y, w, Input::FragCoord(0), Input::FragCoord(1)].map(|input| (input, F32));
    replace_input(shader, Input::LineCoverage, sources, |[x, y, w, centre_x, centre_y]| {
        let b = w.builder();
        let on_axis = [(0, x), (1, y)].map(|(axis, at)| {
            at / w * setting(b, LineSetting::ViewportScale(axis)) + setting(b, LineSetting::ViewportOffset(axis))
        });
        // Either derivative lies along the line, unless it is nothing.
        let [across, down] =
            [Op::DerivativeX, Op::DerivativeY].map(|op| on_axis.map(|at| b.inst(op, &[at], &[F32])[0]));
        let is_across = across[0].abs().ge(down[1].abs());
        let [dx, dy] = [0, 1].map(|axis| is_across.select(across[axis], down[axis]));
        let distance = ((centre_x - on_axis[0]) * dy - (centre_y - on_axis[1]) * dx) * (dx * dx + dy * dy).rsqrt();
        let half_width = setting(b, LineSetting::Width) * 0.5;
        ((distance + 0.5).min(half_width) - (distance - 0.5).max(-half_width)).saturate()
    });
}
