//! Between directions and the faces of a cube.

use tepui_ir::{Alu, Val};

use super::detail::Gradients;

type Vector<'b> = [Val<'b>; 3];

/// The face that a direction points at.
struct Face<'b> {
    is_x: Val<'b>,
    is_y: Val<'b>,
    /// 1 or -1.
    sign: Val<'b>,
}

impl<'b> Face<'b> {
    fn of([x, y, z]: Vector<'b>) -> Self {
        let is_x = x.abs().ge(y.abs().max(z.abs()));
        let is_y = !is_x & y.abs().ge(z.abs());
        let major = is_x.select(x, is_y.select(y, z));
        Self { is_x, is_y, sign: major.lt(0.0).select(major.like(-1.0), 1.0) }
    }

    fn number(&self) -> Val<'b> {
        let Self { is_x, is_y, sign } = *self;
        sign.fma(-0.5, is_x.select(sign.like(0.5), is_y.select(sign.like(2.5), 4.5)))
    }

    /// A vector's parts along the face's s, along its t, and towards it.
    fn turn(&self, [x, y, z]: Vector<'b>) -> Vector<'b> {
        let Self { is_x, is_y, sign } = *self;
        let towards = is_x.select(x, is_y.select(y, z)) * sign;
        [is_y.select(x, is_x.select(-z, x) * sign), is_y.select(z * sign, -y), towards]
    }
}

/// Gives s, t and the face's number, and the gradients of s and t.
pub fn project<'b>(direction: Vector<'b>, gradients: Gradients<'b>) -> (Vector<'b>, Gradients<'b>) {
    let face = Face::of(direction);
    let [s, t, towards] = face.turn(direction);
    let scale = 0.5 / towards;
    let (s, t) = (s * scale, t * scale);
    let project = |gradient| {
        let [ds, dt, closer] = face.turn(gradient);
        let shrink = closer * -2.0;
        [s.fma(shrink, ds) * scale, t.fma(shrink, dt) * scale, scale.like(0.0)]
    };
    ([s + 0.5, t + 0.5, face.number()], gradients.map(|gradients| gradients.map(project)))
}

/// The x, y and face of a texel that may lie one step off `face`. Off a corner, it is any of the
/// three that meet there.
pub fn cross_edge<'b>(x: Val<'b>, y: Val<'b>, face: Val<'b>, size: Val<'b>) -> Vector<'b> {
    // Only just over the edge, so that the other coordinate stays in its texel.
    const REACH: f32 = 1.00001;
    let [s, t] = [x, y].map(|index| (index.to_f32() + 0.5).fma(2.0 / size.to_f32(), -1.0).clamp(-REACH, REACH));
    let (is_x, is_y) = ((face >> 1).equals(0), (face >> 1).equals(1));
    let sign = (1 - (face & 1) * 2).to_f32();
    let direction = [
        is_x.select(sign, is_y.select(s, s * sign)),
        is_y.select(sign, -t),
        is_x.select(-s * sign, is_y.select(t * sign, sign)),
    ];
    let ([s, t, face], _) = project(direction, None);
    let [x, y] = [s, t].map(|coord| (coord * size.to_f32()).to_i32().apply(Alu::UMin, size - 1));
    [x, y, face.to_i32()]
}
