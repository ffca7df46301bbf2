//! Works out how much of a pixel a smooth line covers, which the hardware does not tell.
//!
//! A varying does not change across a line. So the clip-space position, passed as one, gives a point on the line's
//! axis, and its derivatives give the direction. The ends are not smoothed.

use tepui_ir::Type::F32;
use tepui_ir::{Builder, Input, Interpolation, Op, Shader, Val, Vals};

use super::driver_word;
use crate::r600::varyings::CLIP_POSITION_SLOTS;
use crate::r600::{Bindings, DriverWord};

pub(in crate::r600) fn line_coverage(shader: &mut Shader, bindings: &mut Bindings) {
    if !shader.inputs.contains(&Input::LineCoverage) {
        return;
    }
    let (b, function, mut inputs) = (&Builder::new(), shader.module.main(), Vec::new());
    let mut receive = |input, ty| {
        inputs.push(input);
        b.param(ty)
    };
    let position = CLIP_POSITION_SLOTS.map(|slot| Input::Varying { slot, interpolation: Interpolation::SMOOTH });
    let (position, centre) = (position.map(|input| receive(input, F32)), [0, 1].map(Input::FragCoord));
    let coverage = coverage(position, centre.map(|input| receive(input, F32)), bindings);
    let value = |(&input, &param): (&Input, _)| match input {
        Input::LineCoverage => coverage,
        _ => receive(input, function.ty(param)),
    };
    let values: Vals<'_> = shader.inputs.iter().zip(&function.params).map(value).collect();
    b.module().variables = shader.module.variables.clone();
    shader.module = b.finish(&b.splice_function(function, 0, &values, |_, _, _| None));
    shader.inputs = inputs;
}

fn coverage<'b>([x, y, w]: [Val<'b>; 3], centre: [Val<'b>; 2], bindings: &mut Bindings) -> Val<'b> {
    let b = w.builder();
    let mut number = |word| driver_word(b, bindings, word).float_from_bits();
    let on_axis = [(0, x), (1, y)]
        .map(|(axis, at)| at / w * number(DriverWord::ViewportScale(axis)) + number(DriverWord::ViewportOffset(axis)));
    // Along the minor axis nothing changes.
    let slope = |op, at| b.inst(op, &[at], &[F32])[0];
    let [dx, dy] = on_axis.map(|at| slope(Op::DerivativeX, at) + slope(Op::DerivativeY, at));
    let distance = ((centre[0] - on_axis[0]) * dy - (centre[1] - on_axis[1]) * dx) * (dx * dx + dy * dy).rsqrt();
    let half_width = number(DriverWord::LineWidth) * 0.5;
    ((distance + 0.5).min(half_width) - (distance - 0.5).max(-half_width)).saturate()
}
