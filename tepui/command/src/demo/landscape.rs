//! The demo's mesh and texture, grown from noise.

use std::array::from_fn;
use std::f32::consts::TAU;

pub const NOISE_SIZE: usize = 256;

/// The centre's x and z, the radius of the summit, and its height.
const MOUNTAINS: [[f32; 4]; 6] = [
    [1.3, 0.0, 1.9, 2.5],
    [-2.5, 1.4, 0.42, 1.75],
    [-5.6, -5.0, 1.7, 2.3],
    [8.5, -7.0, 2.0, 2.0],
    [-1.5, -13.0, 2.2, 2.1],
    [-15.0, -15.0, 3.0, 2.4],
];

type Vector = [f32; 3];

/// A position and a normal for each vertex, and three indices for each triangle.
#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<[Vector; 2]>,
    pub indices: Vec<u32>,
}

impl Mesh {
    pub fn new() -> Self {
        let mut mesh = Self::default();
        for (index, shape) in MOUNTAINS.into_iter().enumerate() {
            let detail = if index == 0 { [360, 60] } else { [120, 30] };
            mesh.add_surface(detail, |around, down| mountain(shape, index as u32, around, down));
        }
        mesh
    }

    /// Both of the surface's parameters run from 0 to 1.
    fn add_surface(&mut self, [columns, rows]: [u32; 2], surface: impl Fn(f32, f32) -> Vector) {
        let first = self.vertices.len() as u32;
        let at = |column: f32, row: f32| surface(column / columns as f32, row / rows as f32);
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let (u, v) = (column as f32, row as f32);
            let tangent = |ahead: Vector, behind: Vector| -> Vector { from_fn(|axis| ahead[axis] - behind[axis]) };
            let (a, b) = (tangent(at(u + 0.5, v), at(u - 0.5, v)), tangent(at(u, v + 0.5), at(u, v - 0.5)));
            let normal = from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
            self.vertices.push([at(u, v), normal]);
            if row < rows && column < columns {
                let corner = first + row * (columns + 1) + column;
                let below = corner + columns + 1;
                self.indices.extend([corner, corner + 1, below, below, corner + 1, below + 1]);
            }
        }
    }
}

/// From the middle of the summit, over the cliff, to the foot of the slope.
fn mountain([x, z, radius, height]: [f32; 4], seed: u32, around: f32, down: f32) -> Vector {
    let part = |start: f32, end: f32| ((down - start) / (end - start)).clamp(0.0, 1.0);
    let (summit, cliff, slope) = (part(-0.001, 0.1), part(0.1, 0.6), part(0.6, 1.0));
    let outline = 1.0 + 0.8 * fractal([around, 0.0], 6, 3, seed);
    let buttresses = 0.3 * fractal([around, 0.02 * cliff], 40, 3, seed + 10) * summit.powi(4);
    let ledges = 0.1 * cliff + 0.12 * fractal([around, 3.0 * cliff], 3, 3, seed + 20) * cliff.sqrt();
    let distance = radius * summit * outline + (buttresses + ledges) * radius.sqrt() + 2.2 * slope;
    let (sine, cosine) = (around * TAU).sin_cos();
    let [x, z] = [x + distance * cosine, z + distance * sine];
    let foot = 0.55 + 0.3 * fractal([around, 0.0], 9, 3, seed + 30);
    let ridges = 0.5 * fractal([x / 8.0, z / 8.0], 8, 4, 40) * (0.3 + slope * (1.0 - slope) * 3.0);
    [x, height * (1.0 - cliff * (1.0 - foot) - foot * (1.0 - (1.0 - slope).powf(1.4))) + ridges - 0.2 * slope, z]
}

/// Four independent channels that tile.
pub fn noise_texture() -> Vec<[u8; 4]> {
    let texel = |index: usize| {
        let point = [index % NOISE_SIZE, index / NOISE_SIZE].map(|coordinate| coordinate as f32 / NOISE_SIZE as f32);
        from_fn(|channel| (255.0 * (0.5 + 1.3 * fractal(point, 8, 5, 50 + channel as u32))) as u8)
    };
    (0..NOISE_SIZE * NOISE_SIZE).map(texel).collect()
}

/// Value noise between -0.5 and 0.5 that repeats at whole numbers.
fn fractal(point: [f32; 2], cells: i32, octaves: u32, seed: u32) -> f32 {
    let octave = |octave: u32| {
        let cells = cells << octave;
        let [x, y] = point.map(|coordinate| coordinate * cells as f32);
        let corner = |right: i32, up: i32| {
            let [x, y] = [x.floor() as i32 + right, y.floor() as i32 + up].map(|cell| cell.rem_euclid(cells) as u32);
            random([x, y, seed, octave])
        };
        let blend = |a: f32, b: f32, t: f32| a + (b - a) * (t - t.floor()).powi(2) * (3.0 - 2.0 * (t - t.floor()));
        blend(blend(corner(0, 0), corner(1, 0), x), blend(corner(0, 1), corner(1, 1), x), y) / (2 << octave) as f32
    };
    (0..octaves).map(octave).sum()
}

fn random(key: [u32; 4]) -> f32 {
    let mix = |hash: u32, word: u32| {
        let hash = (hash ^ word).wrapping_mul(0x9e37_79b1);
        (hash ^ (hash >> 15)).wrapping_mul(0x85eb_ca6b).rotate_left(13)
    };
    key.into_iter().fold(1, mix) as f32 / u32::MAX as f32 - 0.5
}
