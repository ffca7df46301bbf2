//! The conventional vertex arrays and current values, which live at fixed attribute locations.

use super::numbered;
use crate::api::value::{Values, one};
use crate::api::vertex::{
    disable_vertex_attrib_array, enable_vertex_attrib_array, vertex_attrib_pointer, vertex_attrib4f,
};
use crate::core::fixed_function::{MAX_UNITS, location};
use crate::core::vertex_array::AttributeArray;
use crate::core::{Context, Object};
use crate::error::Result;
use crate::gl;
use crate::memory::In;

pub use self::{color4f as color4x, multi_tex_coord4f as multi_tex_coord4x, normal3f as normal3x};

/// One array: what it may hold, and the names of its state.
struct Array {
    /// For texture coordinates, the first unit's.
    location: usize,
    sizes: std::ops::RangeInclusive<i32>,
    types: &'static [u32],
    is_normalized: bool,
    name: u32,
    size: Option<u32>,
    /// Its type, stride, buffer and pointer.
    parameters: [u32; 4],
}

const COORDINATE_TYPES: &[u32] = &[gl::BYTE, gl::SHORT, gl::FIXED, gl::FLOAT];

const VERTICES: Array = Array {
    location: location::POSITION,
    sizes: 2..=4,
    types: COORDINATE_TYPES,
    is_normalized: false,
    name: gl::VERTEX_ARRAY,
    size: Some(gl::VERTEX_ARRAY_SIZE),
    parameters: [
        gl::VERTEX_ARRAY_TYPE,
        gl::VERTEX_ARRAY_STRIDE,
        gl::VERTEX_ARRAY_BUFFER_BINDING,
        gl::VERTEX_ARRAY_POINTER,
    ],
};
const NORMALS: Array = Array {
    location: location::NORMAL,
    sizes: 3..=3,
    types: COORDINATE_TYPES,
    is_normalized: true,
    name: gl::NORMAL_ARRAY,
    size: None,
    parameters: [
        gl::NORMAL_ARRAY_TYPE,
        gl::NORMAL_ARRAY_STRIDE,
        gl::NORMAL_ARRAY_BUFFER_BINDING,
        gl::NORMAL_ARRAY_POINTER,
    ],
};
const COLORS: Array = Array {
    location: location::COLOR,
    sizes: 4..=4,
    types: &[gl::UNSIGNED_BYTE, gl::FIXED, gl::FLOAT],
    is_normalized: true,
    name: gl::COLOR_ARRAY,
    size: Some(gl::COLOR_ARRAY_SIZE),
    parameters: [gl::COLOR_ARRAY_TYPE, gl::COLOR_ARRAY_STRIDE, gl::COLOR_ARRAY_BUFFER_BINDING, gl::COLOR_ARRAY_POINTER],
};
const POINT_SIZES: Array = Array {
    location: location::POINT_SIZE,
    sizes: 1..=1,
    types: &[gl::FIXED, gl::FLOAT],
    is_normalized: false,
    name: gl::POINT_SIZE_ARRAY_OES,
    size: None,
    parameters: [
        gl::POINT_SIZE_ARRAY_TYPE_OES,
        gl::POINT_SIZE_ARRAY_STRIDE_OES,
        gl::POINT_SIZE_ARRAY_BUFFER_BINDING_OES,
        gl::POINT_SIZE_ARRAY_POINTER_OES,
    ],
};
const TEXTURE_COORDS: Array = Array {
    location: location::TEXTURE_COORDS,
    name: gl::TEXTURE_COORD_ARRAY,
    size: Some(gl::TEXTURE_COORD_ARRAY_SIZE),
    parameters: [
        gl::TEXTURE_COORD_ARRAY_TYPE,
        gl::TEXTURE_COORD_ARRAY_STRIDE,
        gl::TEXTURE_COORD_ARRAY_BUFFER_BINDING,
        gl::TEXTURE_COORD_ARRAY_POINTER,
    ],
    ..VERTICES
};
static ARRAYS: [Array; 5] = [VERTICES, NORMALS, COLORS, POINT_SIZES, TEXTURE_COORDS];

impl Array {
    fn index(&self, context: &Context) -> u32 {
        let unit = if self.name == gl::TEXTURE_COORD_ARRAY { context.fixed_function.client_unit } else { 0 };
        (self.location + unit) as u32
    }

    fn state<'c>(&self, context: &'c Context) -> &'c AttributeArray {
        &context.vertex_arrays[context.vertex_array].attributes[self.index(context) as usize]
    }

    fn point(&self, context: &mut Context, size: i32, kind: u32, stride: i32, pointer: In<u8>) -> Result {
        ensure!(self.sizes.contains(&size), INVALID_VALUE, "this array cannot have {size} components");
        if !self.types.contains(&kind) {
            bad_enum!(kind, "a type of this array");
        }
        vertex_attrib_pointer(context, self.index(context), size, kind, self.is_normalized, stride, pointer)
    }

    fn named(name: u32) -> Result<&'static Self> {
        let Some(array) = ARRAYS.iter().find(|array| array.name == name) else { bad_enum!(name, "an array") };
        Ok(array)
    }
}

pub fn vertex_pointer(context: &mut Context, size: i32, kind: u32, stride: i32, pointer: In<u8>) -> Result {
    VERTICES.point(context, size, kind, stride, pointer)
}

pub fn normal_pointer(context: &mut Context, kind: u32, stride: i32, pointer: In<u8>) -> Result {
    NORMALS.point(context, 3, kind, stride, pointer)
}

pub fn color_pointer(context: &mut Context, size: i32, kind: u32, stride: i32, pointer: In<u8>) -> Result {
    COLORS.point(context, size, kind, stride, pointer)
}

pub fn point_size_pointer(context: &mut Context, kind: u32, stride: i32, pointer: In<u8>) -> Result {
    POINT_SIZES.point(context, 1, kind, stride, pointer)
}

pub fn tex_coord_pointer(context: &mut Context, size: i32, kind: u32, stride: i32, pointer: In<u8>) -> Result {
    TEXTURE_COORDS.point(context, size, kind, stride, pointer)
}

pub fn enable_client_state(context: &mut Context, name: u32) -> Result {
    enable_vertex_attrib_array(context, Array::named(name)?.index(context))
}

pub fn disable_client_state(context: &mut Context, name: u32) -> Result {
    disable_vertex_attrib_array(context, Array::named(name)?.index(context))
}

fn unit_index(unit: u32) -> Result<usize> {
    numbered(unit, gl::TEXTURE0, MAX_UNITS, "a texture unit")
}

pub fn client_active_texture(context: &mut Context, unit: u32) -> Result {
    context.fixed_function.client_unit = unit_index(unit)?;
    Ok(())
}

pub(super) fn is_array_enabled(context: &Context, name: u32) -> Option<bool> {
    ARRAYS.iter().find(|array| array.name == name).map(|array| array.state(context).enabled)
}

pub(super) fn array_parameter(context: &Context, name: u32) -> Option<Values> {
    ARRAYS.iter().find_map(|array| {
        let state = array.state(context);
        Some(match array.parameters.iter().position(|&each| each == name) {
            _ if array.size == Some(name) => one(i32::from(state.format.components)),
            Some(0) => one(state.gl_type),
            Some(1) => one(i64::from(state.stride)),
            Some(2) => one(Object::name_in(&state.buffer)),
            _ => return None,
        })
    })
}

pub fn array_pointer(context: &Context, name: u32) -> Option<usize> {
    let array = ARRAYS.iter().find(|array| context.has_fixed_function() && array.parameters[3] == name)?;
    Some(array.state(context).pointer.address())
}

fn set_current(context: &mut Context, location: usize, [x, y, z, w]: [f32; 4]) -> Result {
    vertex_attrib4f(context, location as u32, x, y, z, w)
}

pub fn color4f<T: Into<f32>>(context: &mut Context, red: T, green: T, blue: T, alpha: T) -> Result {
    set_current(context, location::COLOR, [red, green, blue, alpha].map(Into::into))
}

pub fn color4ub(context: &mut Context, red: u8, green: u8, blue: u8, alpha: u8) -> Result {
    set_current(context, location::COLOR, [red, green, blue, alpha].map(|byte| f32::from(byte) / 255.0))
}

pub fn normal3f<T: Into<f32>>(context: &mut Context, x: T, y: T, z: T) -> Result {
    set_current(context, location::NORMAL, [x.into(), y.into(), z.into(), 1.0])
}

pub fn multi_tex_coord4f<T: Into<f32>>(context: &mut Context, unit: u32, s: T, t: T, r: T, q: T) -> Result {
    set_current(context, location::TEXTURE_COORDS + unit_index(unit)?, [s, t, r, q].map(Into::into))
}
