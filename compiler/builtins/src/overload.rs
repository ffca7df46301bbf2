//! Chooses a function's overload from the shapes of its arguments.
//!
//! A vector argument fixes the type, and scalars convert to it. Among scalars alone the usual
//! arithmetic conversions decide, which agrees with clang wherever clang finds one best overload.

use crate::{Overload, Scalar, Shape};

/// The element types that a function is defined for.
#[derive(Clone, Copy)]
pub enum Family {
    All,
    Integers,
    /// `int` and `uint`.
    Words,
    Floats,
    /// `float` alone.
    Single,
}

/// The type of a parameter or a result, in terms of the one that the function is generic over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Generic,
    Int,
    /// The unsigned integer of the same size.
    Unsigned,
    /// The float of the same size.
    Float,
    /// The integer of twice the size.
    Doubled,
    /// An `int`, or a vector of signed integers of the same size.
    Truth,
    /// Any integer, or a vector of integers of the same size.
    Condition,
    /// As `Unsigned`, but with a width of its own, which the result takes.
    Indices,
    OneElement,
    OneInt,
}

pub const ALL_WIDTHS: &[u8] = &[1, 2, 3, 4, 8, 16];

/// The signatures of all of a function's overloads.
pub struct Form {
    pub family: Family,
    pub widths: &'static [u8],
    pub params: &'static [Slot],
    pub result: Slot,
    pub output: Option<Slot>,
}

impl Form {
    pub const fn new(family: Family, params: &'static [Slot], result: Slot) -> Self {
        Self { family, widths: ALL_WIDTHS, params, result, output: None }
    }

    pub fn resolve(&self, args: &[Shape]) -> Result<Overload, String> {
        if args.len() != self.params.len() {
            let pointer = usize::from(self.output.is_some());
            return Err(wrong_count(self.params.len() + pointer, args.len() + pointer));
        }
        self.overload(args).ok_or_else(|| no_overload(args))
    }

    fn overload(&self, args: &[Shape]) -> Option<Overload> {
        let slots = || self.params.iter().copied().zip(args.iter().copied());
        let width = slots().filter(|(slot, _)| *slot != Slot::Indices).map(|(_, arg)| arg.width).max()?;
        let result_width = slots().find(|(slot, _)| *slot == Slot::Indices).map_or(width, |(_, arg)| arg.width);

        let generic = || slots().filter(|(slot, _)| *slot == Slot::Generic).map(|(_, arg)| arg);
        let scalar = match generic().find(|arg| arg.width > 1) {
            Some(vector) => vector.scalar,
            None => {
                let common = generic().map(|arg| arg.scalar).reduce(usual_conversion)?;
                match slots().find(|(slot, arg)| *slot == Slot::Condition && arg.width > 1) {
                    Some((_, condition)) if common.is_float() => Scalar::float(condition.scalar.bits())?,
                    Some((_, condition)) => Scalar::integer(condition.scalar.bits(), common.is_unsigned())?,
                    None => common,
                }
            }
        };
        let generic = Shape { scalar: self.family.nearest(scalar)?, width };

        let params: Vec<Shape> = slots().map(|(slot, arg)| slot.shape(generic, arg)).collect::<Option<_>>()?;
        let result_of = |slot: Slot| slot.shape(Shape { width: result_width, ..generic }, generic);
        let fits = args.iter().zip(&params).all(|(arg, param)| arg.width == 1 || arg == param)
            && [width, result_width].iter().all(|width| self.widths.contains(width));
        fits.then_some(Overload { params, result: result_of(self.result)?, output: self.output.and_then(result_of) })
    }
}

impl Family {
    /// The member that a scalar of this type converts to.
    fn nearest(self, scalar: Scalar) -> Option<Scalar> {
        match self {
            Self::All => Some(scalar),
            Self::Integers | Self::Words if scalar.is_float() => None,
            Self::Integers => Some(scalar),
            Self::Words => Scalar::integer(32, scalar.max(Scalar::Int).is_unsigned()),
            Self::Floats if scalar.is_float() => Some(scalar),
            Self::Floats | Self::Single => Some(Scalar::Float),
        }
    }
}

impl Slot {
    fn shape(self, generic: Shape, arg: Shape) -> Option<Shape> {
        let (bits, is_vector) = (generic.scalar.bits(), generic.width > 1);
        let scalar = match self {
            Self::Generic | Self::OneElement => generic.scalar,
            Self::Unsigned | Self::Indices => Scalar::integer(bits, true)?,
            Self::Float => Scalar::float(bits)?,
            Self::Doubled => Scalar::integer(2 * bits, generic.scalar.is_unsigned())?,
            Self::Truth if is_vector => Scalar::integer(bits, false)?,
            Self::Condition if is_vector => Scalar::integer(bits, arg.scalar.is_unsigned())?,
            Self::Condition if !arg.scalar.is_float() => arg.scalar,
            Self::Int | Self::OneInt | Self::Truth | Self::Condition => Scalar::Int,
        };
        let width = match self {
            Self::OneElement | Self::OneInt => 1,
            Self::Indices => arg.width,
            _ => generic.width,
        };
        Some(Shape { scalar, width })
    }
}

/// As in C, except that two alike are not promoted. [`Scalar`] is ordered by rank.
fn usual_conversion(a: Scalar, b: Scalar) -> Scalar {
    if a == b { a } else { a.max(b).max(Scalar::Int) }
}

pub fn wrong_count(wanted: usize, given: usize) -> String {
    format!("it takes {wanted} argument{}, not {given}", if wanted == 1 { "" } else { "s" })
}

pub fn no_overload(args: &[Shape]) -> String {
    format!("no overload takes ({})", args.iter().map(Shape::to_string).collect::<Vec<_>>().join(", "))
}
