//! One form of a built-in function: which arguments it takes, and how its body is applied to them.

use tepui_ir::{Val, Vals};

use super::{Callee, Resolved};
use crate::Scalar;
use crate::math::{Operand, Scalars};
use crate::types::{Shape, Type};
use crate::version::Availability;

/// A type, given a scalar type T and sizes N and M that are the same throughout one call.
#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    /// N of T, where N can be 1.
    Any,
    /// N of this scalar type, where N can be 1.
    AnyOf(Scalar),
    /// N of T, where N is at least 2.
    Vector,
    /// One T.
    One,
    Exactly(Type),
    /// M of T, where M is at least 2.
    Row,
    /// M columns of N rows.
    Matrix,
    /// N columns of M rows.
    Transposed,
    /// N columns of N rows.
    Square,
    /// As `Any`, for an `out` parameter. These come last.
    Output,
    /// As `AnyOf`, for an `out` parameter.
    OutputOf(Scalar),
}

#[derive(Clone, Copy, Debug)]
pub enum Body {
    /// Gives each component from that component of each argument. A scalar argument serves for all.
    Each(for<'b> fn(&[Val<'b>], Scalar) -> Val<'b>),
    /// Gives the scalars of the result, and then those of the `out` parameters.
    Whole(for<'b> fn(&[Operand<'b>]) -> Scalars<'b>),
    Zeros(usize),
}

#[derive(Debug)]
pub struct Overload {
    pub availability: Availability,
    /// What T can be.
    pub scalars: &'static [Scalar],
    pub parameters: &'static [Pattern],
    pub result: Pattern,
    pub body: Body,
}

impl Pattern {
    /// `None` if the sizes do not suit it.
    fn instantiate(self, t: Scalar, n: u8, m: u8) -> Option<Type> {
        match self {
            Self::Any | Self::Output => Some(Type::vector(t, n)),
            Self::AnyOf(scalar) | Self::OutputOf(scalar) => Some(Type::vector(scalar, n)),
            Self::Vector => (n > 1).then(|| Type::vector(t, n)),
            Self::One => Some(Type::vector(t, 1)),
            Self::Exactly(ty) => Some(ty),
            Self::Row => (m > 1).then(|| Type::vector(t, m)),
            Self::Matrix => (m > 1).then(|| Type::matrix(m, n)),
            Self::Transposed => (m > 1).then(|| Type::matrix(n, m)),
            Self::Square => (n > 1).then(|| Type::matrix(n, n)),
        }
    }
}

impl Overload {
    /// Those of its forms that have the sizes of these arguments.
    pub fn forms(&'static self, arguments: &[Type]) -> impl Iterator<Item = Resolved> {
        let (mut n, mut m) = (1, 1);
        for (pattern, argument) in self.parameters.iter().zip(arguments) {
            match (pattern, argument.shape()) {
                (Pattern::One | Pattern::Exactly(_), _) | (_, None) => {}
                (Pattern::Row, Some(Shape { rows, .. })) => m = rows,
                (_, Some(Shape { columns, rows, .. })) => (n, m) = (rows, columns),
            }
        }
        let scalars = if arguments.len() == self.parameters.len() { self.scalars } else { &[] };
        scalars.iter().filter_map(move |&t| {
            Some(Resolved {
                callee: Callee::Function(self),
                parameters: self
                    .parameters
                    .iter()
                    .map(|pattern| pattern.instantiate(t, n, m))
                    .collect::<Option<_>>()?,
                result: self.result.instantiate(t, n, m)?,
                availability: self.availability,
            })
        })
    }

    /// Noise is never part of a constant expression.
    pub fn is_foldable(&self) -> bool {
        !matches!(self.body, Body::Zeros(_))
    }

    /// How many parameters precede the `out` ones.
    pub fn inputs(&self) -> usize {
        self.parameters.iter().take_while(|pattern| !matches!(pattern, Pattern::Output | Pattern::OutputOf(_))).count()
    }

    /// Takes the [`Self::inputs`].
    pub fn apply<'b>(&self, arguments: &[Operand<'b>]) -> Scalars<'b> {
        match self.body {
            Body::Whole(body) => body(arguments),
            Body::Zeros(count) => vec![arguments[0][0].like(0.0); count],
            Body::Each(body) => {
                let count = arguments.iter().map(|argument| argument.len()).max().unwrap_or(0);
                let scalar = arguments[0].shape().scalar;
                let nth = |at| arguments.iter().map(|argument| argument.broadcast(at)).collect::<Vals>();
                (0..count).map(|at| body(&nth(at), scalar)).collect()
            }
        }
    }
}
