//! The faces of a cube map. The shader has chosen the face, and gives coordinates on it from 1 to 2.

/// For each face, the axis and the sign of its first coordinate, its second, and its normal.
const FACES: [[(usize, f32); 3]; 6] = [
    [(2, -1.0), (1, -1.0), (0, 1.0)],
    [(2, 1.0), (1, -1.0), (0, -1.0)],
    [(0, 1.0), (2, 1.0), (1, 1.0)],
    [(0, 1.0), (2, -1.0), (1, -1.0)],
    [(0, 1.0), (1, -1.0), (2, 1.0)],
    [(0, -1.0), (1, -1.0), (2, -1.0)],
];

/// The third operand counts eight for each cube of an array. Gives the cube and the face.
pub fn split(operand: f32) -> (u32, u32) {
    let number = (operand + 0.5) as u32;
    (number / 8, (number % 8).min(5))
}

/// `point` runs from 0 to 1 over the face.
fn direction(face: u32, point: [f32; 2]) -> [f32; 3] {
    let mut direction = [0.0; 3];
    for ((axis, sign), value) in FACES[face as usize].into_iter().zip([2.0 * point[0] - 1.0, 2.0 * point[1] - 1.0, 1.0])
    {
        direction[axis] = sign * value;
    }
    direction
}

fn project(face: u32, direction: [f32; 3]) -> [f32; 2] {
    let [s, t, normal] = FACES[face as usize].map(|(axis, sign)| sign * direction[axis]);
    [s, t].map(|value| 0.5 * value / normal.max(f32::MIN_POSITIVE) + 0.5)
}

/// Where a lane's operands lie in the plane of `face`.
pub fn onto(face: u32, [s, t, operand]: [f32; 3]) -> [f32; 2] {
    let (own, point) = (split(operand).1, [s - 1.0, t - 1.0]);
    if own == face { point } else { project(face, direction(own, point)) }
}

/// The face and the texel that lie just past one edge of a face.
pub fn across_edge(face: u32, texel: [i32; 2], size: u32) -> (u32, [u32; 2]) {
    let direction = direction(face, texel.map(|index| (index as f32 + 0.5) / size as f32));
    let axis = (0..3).max_by(|&a, &b| direction[a].abs().total_cmp(&direction[b].abs())).unwrap_or(0);
    let face = 2 * axis as u32 + u32::from(direction[axis] < 0.0);
    (face, project(face, direction).map(|at| ((at * size as f32) as u32).min(size - 1)))
}
