//! The values that vary over a primitive, as planes on the screen.

use super::shape::{SUBPIXELS, Spot};

/// A vertex on the screen. It is one of the primitive's own, or one that clipping made from them.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub spot: Spot,
    pub z: f64,
    pub inverse_w: f64,
    /// The shares of the primitive's second and third vertex in it, for values that follow the perspective.
    pub perspective: [f64; 2],
    /// The same for values that are linear on the screen.
    pub linear: [f64; 2],
}

impl Corner {
    pub fn moved(self, [x, y]: Spot) -> Self {
        Self { spot: [self.spot[0] + x, self.spot[1] + y], ..self }
    }
}

/// A value at the origin, and its steps for each pixel across and down.
#[derive(Clone, Copy, Debug)]
struct Plane([f64; 3]);

#[derive(Clone, Copy, Debug)]
pub struct Planes {
    origin: Spot,
    z: Plane,
    inverse_w: Plane,
    /// Divided by w.
    perspective: [Plane; 2],
    linear: [Plane; 2],
}

impl Planes {
    /// Through three corners. They are level if those lie on one line.
    pub fn new(corners: [Corner; 3]) -> Self {
        let origin = corners[0].spot;
        let [[ax, ay], [bx, by]] = [1, 2].map(|index| pixels_between(origin, corners[index].spot));
        let area = ax * by - ay * bx;
        let scale = if area == 0.0 { 0.0 } else { area.recip() };
        let plane = |value: &dyn Fn(&Corner) -> f64| {
            let [first, second, third] = corners.each_ref().map(value);
            let (a, b) = (second - first, third - first);
            Plane([first, (a * by - b * ay) * scale, (b * ax - a * bx) * scale])
        };
        Self {
            origin,
            z: plane(&|corner| corner.z),
            inverse_w: plane(&|corner| corner.inverse_w),
            perspective: [0, 1].map(|index| plane(&|corner| corner.perspective[index] * corner.inverse_w)),
            linear: [0, 1].map(|index| plane(&|corner| corner.linear[index])),
        }
    }

    fn at(&self, Plane([value, across, down]): Plane, spot: Spot) -> f64 {
        let [x, y] = pixels_between(self.origin, spot);
        value + x * across + y * down
    }

    pub fn z(&self, spot: Spot) -> f32 {
        self.at(self.z, spot) as f32
    }

    pub fn w(&self, spot: Spot) -> f32 {
        self.at(self.inverse_w, spot).recip() as f32
    }

    /// The barycentric coordinates I and J.
    #[inline]
    pub fn weights(&self, spot: Spot, linear: bool) -> [f32; 2] {
        let ([i, j], w) =
            if linear { (self.linear, 1.0) } else { (self.perspective, self.at(self.inverse_w, spot).recip()) };
        [(self.at(i, spot) * w) as f32, (self.at(j, spot) * w) as f32]
    }

    /// The most that depth changes from a pixel to the next.
    pub fn depth_slope(&self) -> f64 {
        self.z.0[1].abs().max(self.z.0[2].abs())
    }

    pub fn with_depth_offset(mut self, offset: f64) -> Self {
        self.z.0[0] += offset;
        self
    }
}

#[inline]
fn pixels_between([from_x, from_y]: Spot, [x, y]: Spot) -> [f64; 2] {
    [(x - from_x) as f64 / SUBPIXELS as f64, (y - from_y) as f64 / SUBPIXELS as f64]
}
