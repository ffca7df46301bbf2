//! Bézier curves and surfaces that give vertex attributes: OpenGL 3.3, section 5.1.

use smallvec::SmallVec;

use super::Context;
use super::fixed_function::location;
use super::vertex_array::CurrentValue;
use crate::error::Result;

pub const MAX_ORDER: usize = 30;

type Vector = [f32; 4];

/// The location and the size of what each map gives, in the order of their enums. Where two give the same,
/// the later one counts.
pub const KINDS: [(usize, usize); 9] = [
    (location::COLOR, 4),
    (location::COLOR_INDEX, 1),
    (location::NORMAL, 3),
    (location::TEXTURE_COORDS, 1),
    (location::TEXTURE_COORDS, 2),
    (location::TEXTURE_COORDS, 3),
    (location::TEXTURE_COORDS, 4),
    (location::POSITION, 3),
    (location::POSITION, 4),
];

/// A curve is a surface whose order along v is 1.
pub struct Map {
    pub orders: [usize; 2],
    pub domains: [[f32; 2]; 2],
    /// With v varying fastest.
    pub points: Vec<Vector>,
}

#[derive(Clone, Copy)]
pub struct Grid {
    pub steps: i32,
    pub domain: [f32; 2],
}

impl Grid {
    pub fn at(self, step: i32) -> f32 {
        let [start, end] = self.domain;
        if step == self.steps { end } else { start + step as f32 * (end - start) / self.steps as f32 }
    }
}

/// What `GL_EVAL_BIT` saves. Arrays are for curves, and then for surfaces.
#[derive(Clone, Copy)]
pub struct Settings {
    pub enabled: [[bool; KINDS.len()]; 2],
    pub auto_normal: bool,
    /// Along u and v.
    pub grids: [[Grid; 2]; 2],
}

pub struct Evaluators {
    pub settings: Settings,
    /// `None` for one that has never been defined.
    maps: [[Option<Map>; KINDS.len()]; 2],
}

impl Default for Evaluators {
    fn default() -> Self {
        let grids = [[Grid { steps: 1, domain: [0.0, 1.0] }; 2]; 2];
        Self { settings: Settings { enabled: Default::default(), auto_normal: false, grids }, maps: Default::default() }
    }
}

impl Evaluators {
    pub fn map(&mut self, axes: usize, kind: usize) -> &mut Map {
        let point = match KINDS[kind].0 {
            location::COLOR => [1.0; 4],
            location::COLOR_INDEX => [1.0, 0.0, 0.0, 1.0],
            location::NORMAL => [0.0, 0.0, 1.0, 1.0],
            _ => [0.0, 0.0, 0.0, 1.0],
        };
        self.maps[axes - 1][kind].get_or_insert_with(|| Map {
            orders: [1; 2],
            domains: [[0.0, 1.0]; 2],
            points: vec![point],
        })
    }
}

/// A curve's point and its derivative, by de Casteljau's algorithm.
fn bezier(points: impl Iterator<Item = Vector>, t: f32) -> [Vector; 2] {
    let (mut points, mut slope): (SmallVec<[Vector; 8]>, _) = (points.collect(), [0.0; 4]);
    let degree = points.len() - 1;
    for count in (1..=degree).rev() {
        slope = std::array::from_fn(|i| degree as f32 * (points[1][i] - points[0][i]));
        for index in 0..count {
            points[index] = std::array::from_fn(|i| points[index][i] * (1.0 - t) + points[index + 1][i] * t);
        }
    }
    [points[0], slope]
}

impl Map {
    /// The point, and its derivatives along u and v.
    fn at(&self, coordinates: [f32; 2]) -> [Vector; 3] {
        let [u, v] = [0, 1]
            .map(|axis| (coordinates[axis] - self.domains[axis][0]) / (self.domains[axis][1] - self.domains[axis][0]));
        let rows: SmallVec<[_; 8]> =
            self.points.chunks(self.orders[1]).map(|row| bezier(row.iter().copied(), v)).collect();
        let [[point, along_u], [along_v, _]] = [0, 1].map(|part| bezier(rows.iter().map(|row| row[part]), u));
        [point, along_u, along_v]
    }
}

/// The unit normal of a rational surface, from what [`Map::at`] gives.
fn normal([point, along_u, along_v]: [Vector; 3]) -> Vector {
    let [a, b] = [along_u, along_v].map(|slope| [0, 1, 2].map(|i| slope[i] * point[3] - point[i] * slope[3]));
    let cross = [0, 1, 2].map(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
    let length = cross.iter().map(|part| part * part).sum::<f32>().sqrt();
    let [x, y, z] = cross.map(|part| if length > 0.0 { part / length } else { part });
    [x, y, z, 1.0]
}

impl Context {
    /// Gives the vertex at a point of the curves or the surfaces, and leaves the current values as they were.
    pub fn evaluate(&mut self, axes: usize, coordinates: [f32; 2]) -> Result {
        let Settings { enabled, auto_normal, .. } = self.evaluators.settings;
        let mut values = SmallVec::<[(usize, Vector, usize); 8]>::new();
        for (kind, &(location, size)) in KINDS.iter().enumerate().filter(|&(kind, _)| enabled[axes - 1][kind]) {
            let found = self.evaluators.map(axes, kind).at(coordinates);
            values.retain(|value| value.0 != location);
            if location == location::POSITION && auto_normal && axes == 2 {
                values.push((location::NORMAL, normal(found), 3));
            }
            values.push((location, found[0], size));
        }
        if values.last().is_none_or(|last| last.0 != location::POSITION) {
            return Ok(());
        }
        let before: SmallVec<[_; 8]> =
            values.iter().map(|&(location, ..)| (location, self.current_values[location])).collect();
        self.unrecorded(|context| {
            for (location, value, size) in values {
                context.set_attribute(location, CurrentValue::Float(value), size as u8)?;
            }
            before[..before.len() - 1]
                .iter()
                .try_for_each(|&(location, value)| context.set_attribute(location, value, 4))
        })
    }
}
