//! The size of a numeric type.

use super::{BasicType, Scalar, Type};

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub scalar: Scalar,
    pub columns: u8,
    pub rows: u8,
}

impl Shape {
    pub fn is_scalar(self) -> bool {
        self.rows == 1
    }

    pub fn is_matrix(self) -> bool {
        self.columns > 1
    }

    /// Whether `*` is the product of linear algebra, and not one for each component.
    pub fn multiplies_as_matrix(self, other: Shape) -> bool {
        !self.is_scalar() && !other.is_scalar() && (self.is_matrix() || other.is_matrix())
    }

    pub fn components(self) -> usize {
        usize::from(self.columns * self.rows)
    }
}

impl From<Shape> for BasicType {
    fn from(Shape { scalar, columns, rows }: Shape) -> Self {
        Self::Numeric { scalar, columns, rows }
    }
}

impl From<Shape> for Type {
    fn from(shape: Shape) -> Self {
        Self::Basic(shape.into())
    }
}
