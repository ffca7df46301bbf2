//! The conversions between state and the types that commands set and return it in.

use smallvec::SmallVec;

use crate::error::Result;
use crate::memory::Out;

/// Signed 16.16.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Fixed(i32);

impl From<Fixed> for f32 {
    fn from(Fixed(bits): Fixed) -> Self {
        bits as f32 / 65536.0
    }
}

impl From<Fixed> for f64 {
    fn from(Fixed(bits): Fixed) -> Self {
        f64::from(bits) / 65536.0
    }
}

#[derive(Clone, Copy)]
pub enum Value {
    Int(i64),
    /// An enum, name or mask, which keeps its bits as a `GLint`.
    Unsigned(u32),
    Float(f32),
    /// A colour or depth, whose range from -1 to 1 spans the integers.
    Normalized(f32),
    /// As a command was given it. It is scaled as a float, but not as an integer, which would be an enum.
    Fixed(Fixed),
}

impl Value {
    pub fn to<T: Parameter>(self) -> T {
        T::from_value(self)
    }

    /// A component of a colour that a command was given.
    pub fn to_color(self) -> f32 {
        match self {
            Self::Int(value) => (value as f64 / f64::from(i32::MAX)).max(-1.0) as f32,
            _ => self.to(),
        }
    }

    fn integer(self) -> i64 {
        match self {
            Self::Int(value) => value,
            Self::Unsigned(value) => value.into(),
            Self::Fixed(Fixed(bits)) => bits.into(),
            Self::Float(value) => value.round() as i64,
            Self::Normalized(value) => (f64::from(value.clamp(-1.0, 1.0)) * f64::from(i32::MAX)).round() as i64,
        }
    }
}

macro_rules! value_from {
    ($($type:ty => $variant:ident as $inner:ty,)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value as $inner)
            }
        }
    )*};
}

value_from! {
    bool => Int as i64,
    i16 => Int as i64,
    i32 => Int as i64,
    i64 => Int as i64,
    usize => Int as i64,
    u32 => Unsigned as u32,
    f32 => Float as f32,
    f64 => Float as f32,
    Fixed => Fixed as Fixed,
}

/// A type that a query returns. `u8` is `GLboolean`.
pub trait Parameter: Copy {
    fn from_value(value: Value) -> Self;
}

impl Parameter for u8 {
    fn from_value(value: Value) -> Self {
        (value.to::<f32>() != 0.0).into()
    }
}

impl Parameter for i32 {
    fn from_value(value: Value) -> Self {
        match value {
            Value::Unsigned(bits) => bits.cast_signed(),
            _ => value.integer().clamp(i32::MIN.into(), i32::MAX.into()) as i32,
        }
    }
}

impl Parameter for u32 {
    fn from_value(value: Value) -> Self {
        value.integer().clamp(0, u32::MAX.into()) as u32
    }
}

impl Parameter for i64 {
    fn from_value(value: Value) -> Self {
        value.integer()
    }
}

impl Parameter for u64 {
    fn from_value(value: Value) -> Self {
        value.integer().max(0) as u64
    }
}

impl Parameter for f32 {
    fn from_value(value: Value) -> Self {
        match value {
            Value::Float(value) | Value::Normalized(value) => value,
            Value::Fixed(value) => value.into(),
            _ => value.integer() as f32,
        }
    }
}

impl Parameter for f64 {
    fn from_value(value: Value) -> Self {
        match value {
            Value::Int(_) | Value::Unsigned(_) => value.integer() as f64,
            _ => value.to::<f32>().into(),
        }
    }
}

impl Parameter for Fixed {
    fn from_value(value: Value) -> Self {
        match value {
            Value::Unsigned(bits) => Self(bits.cast_signed()),
            _ => Self((value.to::<f32>() * 65536.0).round() as i32),
        }
    }
}

/// The answer to a query.
pub struct Values(SmallVec<[Value; 4]>);

pub fn one(value: impl Into<Value>) -> Values {
    many([value])
}

pub fn many(values: impl IntoIterator<Item = impl Into<Value>>) -> Values {
    Values(values.into_iter().map(Into::into).collect())
}

pub fn color(components: [f32; 4]) -> Values {
    many(components.map(Value::Normalized))
}

impl Values {
    pub fn map(self, convert: impl Fn(Value) -> Value) -> Self {
        many(self.0.into_iter().map(convert))
    }

    pub fn write<T: Parameter>(self, mut out: Out<T>) -> Result {
        out.extend(self.0.into_iter().map(T::from_value));
        Ok(())
    }
}
