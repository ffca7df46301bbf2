//! Setting and reading the default block's uniforms.

use tepui_glsl::{BasicType, Scalar};

use super::reflection::linked;
use super::unsigned;
use super::value::{Parameter, Value, many};
use crate::core::Context;
use crate::core::executable::Location;
use crate::error::{Error, Result};
use crate::gl::Named;
use crate::memory::{In, Out};

trait Component: Copy {
    const SCALAR: Scalar;
    fn bits(self) -> u32;
    fn is_true(self) -> bool;
}

macro_rules! components {
    ($($type:ty => $scalar:ident,)*) => {$(
        impl Component for $type {
            const SCALAR: Scalar = Scalar::$scalar;

            #[inline(always)]
            fn bits(self) -> u32 {
                u32::from_ne_bytes(self.to_ne_bytes())
            }

            fn is_true(self) -> bool {
                // The application's floating-point mode may take a tiny number for zero, so this must stay a test of bits.
                std::hint::black_box(self.bits()) << u32::from(Self::SCALAR == Scalar::Float) != 0
            }
        }
    )*};
}

components! {
    f32 => Float,
    i32 => Int,
    u32 => Uint,
}

/// The uniform to set, and how many of `count` elements it has room for. `None` is location -1.
#[inline(always)]
fn destination(context: &Context, location: i32, count: i32) -> Result<Option<(Location, usize)>> {
    let count: u32 = unsigned(count, "the count")?;
    let Some(executable) = &context.executable else { bail!(INVALID_OPERATION, "no program is in use") };
    let Some(&uniform) = executable.locations.get(location as usize) else {
        return if location == -1 { Ok(None) } else { Err(no_such_location(location)) };
    };
    ensure!(count <= 1 || uniform.is_array, INVALID_OPERATION, "the uniform is not an array");
    Ok(Some((uniform, count.min(uniform.remaining) as usize)))
}

#[cold]
fn no_such_location(location: i32) -> Error {
    error!(INVALID_OPERATION, "the program has no uniform at location {location}")
}

#[cold]
fn wrong_type(ty: BasicType) -> Error {
    error!(INVALID_OPERATION, "this command cannot set a uniform of type {}", Named(ty.gl_enum()))
}

#[inline(always)]
fn set_vectors<T: Component>(
    context: &mut Context,
    uniform: Location,
    rows: u8,
    values: impl ExactSizeIterator<Item = T> + Clone,
) -> Result {
    let vector_of = |scalar| BasicType::Numeric { scalar, columns: 1, rows };
    if uniform.ty == vector_of(T::SCALAR) {
        context.write_uniform(uniform.start, values.map(T::bits));
    } else if uniform.ty == vector_of(Scalar::Bool) {
        context.write_uniform(uniform.start, values.map(|value| value.is_true().into()));
    } else if matches!(uniform.ty, BasicType::Sampler(_)) && T::SCALAR == Scalar::Int && rows == 1 {
        let (units, limit) = (values.map(T::bits), context.units.len());
        ensure!(
            units.clone().all(|unit| (unit as usize) < limit),
            INVALID_VALUE,
            "there are only {limit} texture units"
        );
        context.write_sampler_units(uniform.start, units);
    } else {
        return Err(wrong_type(uniform.ty));
    }
    Ok(())
}

macro_rules! vector_commands {
    ($($scalars:ident, $array:ident: $rows:literal $type:ty [$($component:ident),+];)*) => {$(
        #[inline(always)]
        pub fn $scalars(context: &mut Context, location: i32, $($component: $type),+) -> Result {
            let Some((uniform, _)) = destination(context, location, 1)? else { return Ok(()) };
            set_vectors(context, uniform, $rows, [$($component),+].iter().copied())
        }

        #[inline(always)]
        pub fn $array(context: &mut Context, location: i32, count: i32, values: In<$type>) -> Result {
            let Some((uniform, count)) = destination(context, location, count)? else { return Ok(()) };
            set_vectors(context, uniform, $rows, values.values($rows * count)?)
        }
    )*};
}

vector_commands! {
    uniform1f, uniform1fv: 1 f32 [x];
    uniform2f, uniform2fv: 2 f32 [x, y];
    uniform3f, uniform3fv: 3 f32 [x, y, z];
    uniform4f, uniform4fv: 4 f32 [x, y, z, w];
    uniform1i, uniform1iv: 1 i32 [x];
    uniform2i, uniform2iv: 2 i32 [x, y];
    uniform3i, uniform3iv: 3 i32 [x, y, z];
    uniform4i, uniform4iv: 4 i32 [x, y, z, w];
    uniform1ui, uniform1uiv: 1 u32 [x];
    uniform2ui, uniform2uiv: 2 u32 [x, y];
    uniform3ui, uniform3uiv: 3 u32 [x, y, z];
    uniform4ui, uniform4uiv: 4 u32 [x, y, z, w];
}

#[inline]
fn set_matrices(
    context: &mut Context,
    [columns, rows]: [u8; 2],
    location: i32,
    count: i32,
    transpose: bool,
    values: In<f32>,
) -> Result {
    let Some((uniform, count)) = destination(context, location, count)? else { return Ok(()) };
    if uniform.ty != (BasicType::Numeric { scalar: Scalar::Float, columns, rows }) {
        return Err(wrong_type(uniform.ty));
    }
    let (columns, rows) = (usize::from(columns), usize::from(rows));
    let size = columns * rows;
    let values = values.values(size * count)?.map(f32::to_bits);
    if transpose {
        let by_rows: smallvec::SmallVec<[u32; 16]> = values.collect();
        let source = |i: usize| i / size * size + i % rows * columns + i % size / rows;
        context.write_uniform(uniform.start, (0..by_rows.len()).map(|i| by_rows[source(i)]));
    } else {
        context.write_uniform(uniform.start, values);
    }
    Ok(())
}

macro_rules! matrix_commands {
    ($($name:ident: $shape:expr;)*) => {$(
        pub fn $name(context: &mut Context, location: i32, count: i32, transpose: bool, values: In<f32>) -> Result {
            set_matrices(context, $shape, location, count, transpose, values)
        }
    )*};
}

matrix_commands! {
    uniform_matrix2fv: [2, 2];
    uniform_matrix2x3fv: [2, 3];
    uniform_matrix2x4fv: [2, 4];
    uniform_matrix3x2fv: [3, 2];
    uniform_matrix3fv: [3, 3];
    uniform_matrix3x4fv: [3, 4];
    uniform_matrix4x2fv: [4, 2];
    uniform_matrix4x3fv: [4, 3];
    uniform_matrix4fv: [4, 4];
}

pub use self::{
    get_uniformfv as get_uniformiv, get_uniformfv as get_uniformuiv, getn_uniformfv as getn_uniformiv,
    getn_uniformfv as getn_uniformuiv,
};

pub fn get_uniformfv<T: Parameter>(context: &mut Context, program: u32, location: i32, out: Out<T>) -> Result {
    getn_uniformfv(context, program, location, i32::MAX, out)
}

pub fn getn_uniformfv<T: Parameter>(
    context: &mut Context,
    program: u32,
    location: i32,
    capacity: i32,
    out: Out<T>,
) -> Result {
    let executable = linked(context, program)?;
    let uniform = *executable.locations.get(location as usize).ok_or_else(|| no_such_location(location))?;
    let bytes = 4 * uniform.ty.components() as i32;
    ensure!(bytes <= capacity, INVALID_OPERATION, "the uniform takes {bytes} bytes, and there is room for {capacity}");
    let value = |bits: u32| match uniform.ty {
        BasicType::Numeric { scalar: Scalar::Float, .. } => Value::from(f32::from_bits(bits)),
        BasicType::Numeric { scalar: Scalar::Int, .. } => bits.cast_signed().into(),
        _ => bits.into(),
    };
    many(executable.read(uniform).map(value)).write(out)
}
