//! Transformations, and stacks of them.

use std::array::from_fn;
use std::ops::Mul;

pub type Vector = [f32; 4];

pub const MAX_STACK_DEPTH: usize = 32;

/// Four columns.
#[derive(Clone, Copy, PartialEq)]
pub struct Matrix(pub [Vector; 4]);

pub fn dot<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    a.into_iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn xyz([x, y, z, _]: Vector) -> [f32; 3] {
    [x, y, z]
}

/// A zero vector stays as it is.
pub fn normalized(vector: [f32; 3]) -> [f32; 3] {
    let length = vector.iter().map(|&part| f64::from(part).powi(2)).sum::<f64>().sqrt();
    if length > 0.0 { vector.map(|part| (f64::from(part) / length) as f32) } else { vector }
}

impl Matrix {
    pub const IDENTITY: Self =
        Self([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]]);

    #[inline]
    pub fn translated(self, [x, y, z]: [f32; 3]) -> Self {
        Self([self.0[0], self.0[1], self.0[2], self * [x, y, z, 1.0]])
    }

    #[inline]
    pub fn scaled(self, [x, y, z]: [f32; 3]) -> Self {
        Self(from_fn(|column| self.0[column].map(|value| value * [x, y, z, 1.0][column])))
    }

    pub fn transposed(self) -> Self {
        Self(from_fn(|row| self.0.map(|column| column[row])))
    }

    fn rounded(columns: [[f64; 4]; 4]) -> Self {
        Self(columns.map(|column| column.map(|value| value as f32)))
    }

    /// Anticlockwise. Without an axis, nothing turns.
    pub fn rotation(degrees: f32, axis: [f32; 3]) -> Self {
        if axis == [0.0; 3] {
            return Self::IDENTITY;
        }
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let axis @ [x, y, z] = normalized(axis).map(f64::from);
        let skew = [[0.0, z, -y], [-z, 0.0, x], [y, -x, 0.0]];
        let mut matrix = Self::IDENTITY;
        for (column, row) in (0..3).flat_map(|column| (0..3).map(move |row| (column, row))) {
            let along = axis[column] * axis[row];
            matrix.0[column][row] = (along + cos * (f64::from(column == row) - along) + sin * skew[column][row]) as f32;
        }
        matrix
    }

    /// `sides` has the left and right, the bottom and top, and the near and far planes.
    pub fn orthographic(sides: [[f64; 2]; 3]) -> Self {
        let [x, y, z] = sides.map(|[low, high]| 2.0 / (high - low));
        let [a, b, c] = sides.map(|[low, high]| -(high + low) / (high - low));
        Self::rounded([[x, 0.0, 0.0, 0.0], [0.0, y, 0.0, 0.0], [0.0, 0.0, -z, 0.0], [a, b, c, 1.0]])
    }

    pub fn frustum(sides: [[f64; 2]; 3]) -> Self {
        let [near, far] = sides[2];
        let [x, y, z] = sides.map(|[low, high]| 2.0 * near / (high - low));
        let [a, b, c] = sides.map(|[low, high]| (high + low) / (high - low));
        Self::rounded([[x, 0.0, 0.0, 0.0], [0.0, y, 0.0, 0.0], [a, b, -c, -1.0], [0.0, 0.0, -far * z, 0.0]])
    }

    /// Whether it leaves w alone.
    #[inline]
    pub fn is_affine(&self) -> bool {
        self.0.map(|column| column[3]) == [0.0, 0.0, 0.0, 1.0]
    }

    /// What transforms normals as this transforms points. That of a singular matrix is unscaled.
    pub fn for_normals(&self) -> [[f32; 3]; 3] {
        let [a, b, c, _] = self.0.map(|column| xyz(column).map(f64::from));
        let cross = |[x, y, z]: [f64; 3], [p, q, r]: [f64; 3]| [y * r - z * q, z * p - x * r, x * q - y * p];
        let cofactors = [cross(b, c), cross(c, a), cross(a, b)];
        let determinant: f64 = (0..3).map(|row| a[row] * cofactors[0][row]).sum();
        let scale = if determinant == 0.0 { 1.0 } else { 1.0 / determinant };
        cofactors.map(|column| column.map(|cofactor| (cofactor * scale) as f32))
    }

    /// What transforms planes as this transforms points. That of a singular matrix is unscaled.
    pub fn inverse_transpose(&self) -> Self {
        let cofactor = |column: usize, row: usize| {
            let at = |c: usize, r: usize| f64::from(self.0[(column + 1 + c % 3) % 4][(row + 1 + r % 3) % 4]);
            let term = |c| at(c, 0) * (at(c + 1, 1) * at(c + 2, 2) - at(c + 2, 1) * at(c + 1, 2));
            (term(0) + term(1) + term(2)) * if (column + row).is_multiple_of(2) { 1.0 } else { -1.0 }
        };
        let cofactors: [[f64; 4]; 4] = from_fn(|column| from_fn(|row| cofactor(column, row)));
        let determinant: f64 = (0..4).map(|row| f64::from(self.0[0][row]) * cofactors[0][row]).sum();
        let scale = if determinant == 0.0 { 1.0 } else { 1.0 / determinant };
        Self::rounded(cofactors.map(|column| column.map(|cofactor| cofactor * scale)))
    }
}

impl Mul<Vector> for Matrix {
    type Output = Vector;

    #[inline]
    fn mul(self, [x, y, z, w]: Vector) -> Vector {
        let [a, b, c, d] = self.0;
        from_fn(|row| a[row] * x + b[row] * y + c[row] * z + d[row] * w)
    }
}

impl Mul for Matrix {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self(other.0.map(|column| self * column))
    }
}

pub struct MatrixStack {
    pub top: Matrix,
    pub below: Vec<Matrix>,
}

impl Default for MatrixStack {
    fn default() -> Self {
        Self { top: Matrix::IDENTITY, below: Vec::new() }
    }
}

impl MatrixStack {
    pub fn depth(&self) -> usize {
        self.below.len() + 1
    }
}
