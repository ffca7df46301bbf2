//! Between directions and the faces of a cube map.

use tepui_ir::Val;

/// The one that a direction points at.
#[derive(Clone, Copy)]
pub(super) struct Face<'b> {
    is_z: Val<'b>,
    is_y: Val<'b>,
    sign: Val<'b>,
}

impl<'b> Face<'b> {
    pub fn of(direction: &[Val<'b>]) -> Self {
        let [x, y, z] = [0, 1, 2].map(|axis| direction[axis].abs());
        let axis = Self { is_z: z.ge(x.max(y)), is_y: y.ge(x), sign: x.like(1.0) };
        Self { sign: axis.pick(direction[0], direction[1], direction[2]).lt(0.0).select(x.like(-1.0), 1.0), ..axis }
    }

    fn pick(self, on_x: Val<'b>, on_y: Val<'b>, on_z: Val<'b>) -> Val<'b> {
        self.is_z.select(on_z, self.is_y.select(on_y, on_x))
    }

    /// A float.
    pub fn number(self) -> Val<'b> {
        let [x, y, z] = [0.5, 2.5, 4.5].map(|middle| self.sign.like(middle));
        self.pick(x, y, z) - self.sign * 0.5
    }

    /// A vector's parts along s, t and the outward normal.
    fn project(self, v: &[Val<'b>]) -> [Val<'b>; 3] {
        let (sign, normal) = (self.sign, self.pick(v[0], v[1], v[2]));
        [self.pick(-v[2] * sign, v[0], v[0] * sign), self.pick(-v[1], v[2] * sign, -v[1]), normal * sign]
    }

    /// The reverse of [`Self::project`].
    pub fn direction(self, [s, t, normal]: [Val<'b>; 3]) -> [Val<'b>; 3] {
        let (sign, out) = (self.sign, normal * self.sign);
        [self.pick(out, s, s * sign), self.pick(-t, out, -t), self.pick(-s * sign, t * sign, out)]
    }

    /// Where the direction meets it, from 0 to 1.
    pub fn locate(self, direction: &[Val<'b>]) -> [Val<'b>; 2] {
        let [s, t, normal] = self.project(direction);
        [s, t].map(|along| along / normal * 0.5 + 0.5)
    }

    /// The gradient of its coordinates, by the quotient rule.
    pub fn gradient(self, direction: &[Val<'b>], gradient: &[Val<'b>]) -> [Val<'b>; 3] {
        let (at, rate) = (self.project(direction), self.project(gradient));
        let inverse = 1.0 / at[2];
        let [s, t] = [0, 1].map(|axis| (rate[axis] - at[axis] * inverse * rate[2]) * inverse * 0.5);
        [s, t, s.like(0.0)]
    }
}
