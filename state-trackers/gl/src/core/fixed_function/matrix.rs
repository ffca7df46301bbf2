//! Transformations, and stacks of them.

use std::array::from_fn;
use std::ops::Mul;

pub type Vector = [f32; 4];

pub const MAX_STACK_DEPTH: usize = 32;

/// Four columns.
#[derive(Clone, Copy, PartialEq)]
pub struct Matrix(pub [Vector; 4]);

/// How much of a matrix a shader has to apply.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Identity,
    /// It leaves w alone.
    Affine,
    Projective,
}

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
    pub const IDENTITY: Self = Self::scaling([1.0; 3]);

    pub const fn scaling([x, y, z]: [f32; 3]) -> Self {
        Self([[x, 0.0, 0.0, 0.0], [0.0, y, 0.0, 0.0], [0.0, 0.0, z, 0.0], [0.0, 0.0, 0.0, 1.0]])
    }

    pub fn translation([x, y, z]: [f32; 3]) -> Self {
        let [first, second, third, _] = Self::IDENTITY.0;
        Self([first, second, third, [x, y, z, 1.0]])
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
    pub fn orthographic(sides: [[f32; 2]; 3]) -> Self {
        let [x, y, z] = sides.map(|[low, high]| 2.0 / (high - low));
        Self::translation(sides.map(|[low, high]| -(high + low) / (high - low))) * Self::scaling([x, y, -z])
    }

    pub fn frustum(sides: [[f32; 2]; 3]) -> Self {
        let [near, far] = sides[2];
        let [x, y, z] = sides.map(|[low, high]| 2.0 * near / (high - low));
        let [a, b, c] = sides.map(|[low, high]| (high + low) / (high - low));
        Self([[x, 0.0, 0.0, 0.0], [0.0, y, 0.0, 0.0], [a, b, -c, -1.0], [0.0, 0.0, -far * z, 0.0]])
    }

    pub fn form(&self) -> Form {
        match self.0.map(|column| column[3]) {
            _ if *self == Self::IDENTITY => Form::Identity,
            [0.0, 0.0, 0.0, 1.0] => Form::Affine,
            _ => Form::Projective,
        }
    }

    /// The upper left three by three, in the identity.
    pub fn linear_part(&self) -> Self {
        Self(from_fn(|column| from_fn(|row| if column.max(row) < 3 { self } else { &Self::IDENTITY }.0[column][row])))
    }

    /// What transforms planes and normals as this transforms points. That of a singular matrix is unscaled.
    pub fn inverse_transpose(&self) -> Self {
        let cofactor = |column: usize, row: usize| {
            let at = |c: usize, r: usize| f64::from(self.0[(column + 1 + c % 3) % 4][(row + 1 + r % 3) % 4]);
            let term = |c| at(c, 0) * (at(c + 1, 1) * at(c + 2, 2) - at(c + 2, 1) * at(c + 1, 2));
            (term(0) + term(1) + term(2)) * if (column + row).is_multiple_of(2) { 1.0 } else { -1.0 }
        };
        let cofactors: [[f64; 4]; 4] = from_fn(|column| from_fn(|row| cofactor(column, row)));
        let determinant: f64 = (0..4).map(|row| f64::from(self.0[0][row]) * cofactors[0][row]).sum();
        let scale = if determinant == 0.0 { 1.0 } else { 1.0 / determinant };
        Self(cofactors.map(|column| column.map(|cofactor| (cofactor * scale) as f32)))
    }
}

impl Mul<Vector> for Matrix {
    type Output = Vector;

    fn mul(self, [x, y, z, w]: Vector) -> Vector {
        let [a, b, c, d] = self.0;
        from_fn(|row| a[row] * x + b[row] * y + c[row] * z + d[row] * w)
    }
}

impl Mul for Matrix {
    type Output = Self;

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
