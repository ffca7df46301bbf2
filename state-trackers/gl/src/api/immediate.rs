//! Current attribute values, and primitives that are given vertex by vertex.
//!
//! The entry points turn each form of a command, such as `glColor3ubv`, into one array.

use tepui_pipe::{Topology, VertexConversion, VertexFormat, VertexType};

use super::draw::topology_of;
use super::value::Fixed;
use super::vertex::generic_location;
use crate::core::Context;
use crate::core::fixed_function::{MAX_UNITS, location};
use crate::core::vertex_array::CurrentValue;
use crate::core::vertices::{Place, unpack_attribute};
use crate::error::Result;
use crate::gl;
use crate::memory::In;

pub use self::{rectf as rectd, rectf as recti, rectf as rects, rectfv as rectdv, rectfv as rectiv, rectfv as rectsv};

/// A type that attributes are given in.
pub trait Component: Copy {
    fn float(self) -> f32;

    /// An integer's range becomes 0 to 1, or -1 to 1.
    fn normalized(self) -> f32 {
        self.float()
    }
}

macro_rules! components {
    ($($integer:ty),*; $($real:ty),*) => {
        $(impl Component for $integer {
            #[inline(always)]
            fn float(self) -> f32 {
                self as f32
            }

            #[inline(always)]
            fn normalized(self) -> f32 {
                (self as f32 / Self::MAX as f32).max(-1.0)
            }
        })*
        $(impl Component for $real {
            #[inline(always)]
            fn float(self) -> f32 {
                self as f32
            }
        })*
    };
}

components!(i8, u8, i16, u16, i32, u32; f32, f64);

impl Component for Fixed {
    fn float(self) -> f32 {
        self.into()
    }
}

/// The first components of a word of type `GL_INT_2_10_10_10_REV`, or its unsigned kin.
pub fn unpack<const N: usize>(kind: u32, is_normalized: bool, word: u32) -> Result<[f32; N]> {
    let kind = match kind {
        gl::INT_2_10_10_10_REV => VertexType::I2_10_10_10,
        gl::UNSIGNED_INT_2_10_10_10_REV => VertexType::U2_10_10_10,
        _ => bad_enum!(kind, "a packed type"),
    };
    let conversion = if is_normalized { VertexConversion::Normalized } else { VertexConversion::Float };
    let values = unpack_attribute(VertexFormat { kind, conversion, ..VertexFormat::floats(4) }, &word.to_le_bytes());
    Ok(std::array::from_fn(|i| values.floats()[i]))
}

/// The given components, and then the rest of (0, 0, 0, 1).
#[inline(always)]
pub fn completed<T: Copy + From<u8>, const N: usize>(given: [T; N]) -> [T; 4] {
    std::array::from_fn(|i| if i < N { given[i] } else { u8::from(i == 3).into() })
}

/// Out of line, so that the many entry points share it.
#[inline(never)]
fn set_floats(context: &mut Context, location: usize, values: [f32; 4], size: u8) -> Result {
    context.set_attribute(location, CurrentValue::Float(values), size)
}

#[inline(always)]
fn set<const N: usize>(context: &mut Context, location: usize, given: [f32; N]) -> Result {
    set_floats(context, location, completed(given), N as u8)
}

macro_rules! conventional_attributes {
    ($($command:ident: $location:ident,)*) => {$(
        #[inline(always)]
        pub fn $command<const N: usize>(context: &mut Context, given: [f32; N]) -> Result {
            set(context, location::$location, given)
        }
    )*};
}

conventional_attributes! {
    vertex: POSITION,
    normal: NORMAL,
    color: COLOR,
    secondary_color: SECONDARY_COLOR,
    fog_coord: FOG_COORD,
    index: COLOR_INDEX,
    tex_coord: TEXTURE_COORDS,
}

pub(super) fn coordinate_unit(unit: u32) -> Result<usize> {
    let index = unit.wrapping_sub(gl::TEXTURE0) as usize;
    if index >= MAX_UNITS {
        bad_enum!(unit, "a unit with texture coordinates");
    }
    Ok(index)
}

pub fn multi_tex_coord<const N: usize>(context: &mut Context, unit: u32, given: [f32; N]) -> Result {
    set(context, location::TEXTURE_COORDS + coordinate_unit(unit)?, given)
}

pub fn edge_flag(context: &mut Context, is_boundary: bool) -> Result {
    set(context, location::EDGE_FLAG, [is_boundary.into()])
}

pub fn edge_flagv(context: &mut Context, flag: In<u8>) -> Result {
    edge_flag(context, flag.array()? != [0])
}

pub fn vertex_attrib<const N: usize>(context: &mut Context, index: u32, given: [f32; N]) -> Result {
    set(context, generic_location(index)?, given)
}

pub fn vertex_attrib_i<T: Into<i64> + TryFrom<i8>, const N: usize>(
    context: &mut Context,
    index: u32,
    given: [T; N],
) -> Result {
    let (values, is_signed) = (completed(given.map(Into::<i64>::into)), T::try_from(-1).is_ok());
    let value = match is_signed {
        true => CurrentValue::Int(values.map(|value| value as i32)),
        false => CurrentValue::Uint(values.map(|value| value as u32)),
    };
    context.set_attribute(generic_location(index)?, value, 4)
}

pub fn begin(context: &mut Context, mode: u32) -> Result {
    match topology_of(context, mode) {
        Ok(topology) => context.begin(topology),
        Err(error) => {
            let runs_now = context.intercept("glBegin", Place::Anywhere, &|_| {
                Ok(Some(Box::new(move |context| topology_of(context, mode).map(drop))))
            })?;
            if runs_now { Err(error) } else { Ok(()) }
        }
    }
}

pub fn end(context: &mut Context) -> Result {
    context.end()
}

pub fn primitive_restart(context: &mut Context) -> Result {
    context.restart_primitive()
}

pub fn array_element(context: &mut Context, index: i32) -> Result {
    if context.client.restarts && index.cast_unsigned() == context.client.restart_index {
        return context.restart_primitive();
    }
    context.array_element(super::unsigned(index, "the index")?)
}

pub fn rectf<T: Component>(context: &mut Context, x1: T, y1: T, x2: T, y2: T) -> Result {
    let corners = [[x1, y1], [x2, y1], [x2, y2], [x1, y2]].map(|corner| corner.map(T::float));
    context.primitive(Topology::Polygon, |context| corners.into_iter().try_for_each(|corner| vertex(context, corner)))
}

pub fn rectfv<T: Component>(context: &mut Context, first: In<T>, second: In<T>) -> Result {
    let ([x1, y1], [x2, y2]) = (first.array()?, second.array()?);
    rectf(context, x1, y1, x2, y2)
}
