//! One form of a built-in function: which arguments it takes, and how its body is applied to them.

use tepui_ir::{Val, Vals};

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
}

#[derive(Clone, Copy, Debug)]
pub enum Body {
    /// Gives each component from that component of each argument. A scalar argument serves for all.
    Each(for<'b> fn(&[Val<'b>], Scalar) -> Val<'b>),
    /// Gives the scalars of the result, and then those of the `out` parameters.
    Whole(for<'b> fn(&[Operand<'b>]) -> Scalars<'b>),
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
            Self::AnyOf(scalar) => Some(Type::vector(scalar, n)),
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
    /// The type of its result, if it takes these arguments.
    pub fn result(&self, arguments: &[Type]) -> Option<Type> {
        if arguments.len() != self.parameters.len() {
            return None;
        }
        let t = arguments[0].shape().map(|shape| shape.scalar).filter(|scalar| self.scalars.contains(scalar))?;
        let (mut n, mut m) = (1, 1);
        for (pattern, argument) in self.parameters.iter().zip(arguments) {
            let Shape { columns, rows, .. } = argument.shape()?;
            match pattern {
                Pattern::One | Pattern::Exactly(_) => {}
                Pattern::Row => m = rows,
                _ => (n, m) = (rows, columns),
            }
        }
        let fits = |(pattern, &argument): (&Pattern, &Type)| pattern.instantiate(t, n, m) == Some(argument);
        self.parameters.iter().zip(arguments).all(fits).then(|| self.result.instantiate(t, n, m))?
    }

    /// How many parameters precede the `out` ones.
    pub fn inputs(&self) -> usize {
        self.parameters.iter().take_while(|pattern| !matches!(pattern, Pattern::Output)).count()
    }

    /// Takes the [`Self::inputs`].
    pub fn apply<'b>(&self, arguments: &[Operand<'b>]) -> Scalars<'b> {
        match self.body {
            Body::Whole(body) => body(arguments),
            Body::Each(body) => {
                let count = arguments.iter().map(|argument| argument.len()).max().unwrap_or(0);
                let scalar = arguments[0].shape().scalar;
                let nth = |at| arguments.iter().map(|argument| argument.broadcast(at)).collect::<Vals>();
                (0..count).map(|at| body(&nth(at), scalar)).collect()
            }
        }
    }
}
