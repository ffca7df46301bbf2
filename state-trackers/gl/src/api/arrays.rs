//! The conventional vertex arrays, which live at fixed attribute locations.

use std::ops::RangeInclusive;

use tepui_pipe::VertexConversion;

use super::immediate::coordinate_unit;
use super::unsigned;
use super::value::{Value, Values, color, many, one};
use super::vertex::{set_pointer, update_array};
use crate::core::fixed_function::{MAX_UNITS, location};
use crate::core::vertex_array::{AttributeArray, POSITION_ARRAY};
use crate::core::{Context, Object};
use crate::error::Result;
use crate::gl;
use crate::memory::In;

/// One array: what it may hold, and the names of its state.
struct Array {
    /// For texture coordinates, the first unit's.
    location: usize,
    /// In OpenGL ES 1, and on the desktop.
    sizes: [RangeInclusive<i32>; 2],
    types: [&'static [u32]; 2],
    is_normalized: bool,
    name: u32,
    size: Option<u32>,
    /// Its type, stride, buffer and pointer.
    parameters: [u32; 4],
}

const ES_COORDINATES: &[u32] = &[gl::BYTE, gl::SHORT, gl::FIXED, gl::FLOAT];
/// Colours take them all, and other arrays those from some place on.
const TYPES: &[u32] = &[
    gl::UNSIGNED_BYTE,
    gl::UNSIGNED_SHORT,
    gl::UNSIGNED_INT,
    gl::BYTE,
    gl::SHORT,
    gl::INT,
    gl::INT_2_10_10_10_REV,
    gl::UNSIGNED_INT_2_10_10_10_REV,
    gl::HALF_FLOAT,
    gl::FLOAT,
    gl::DOUBLE,
];
const SIGNED: &[u32] = TYPES.split_at(3).1;
const COORDINATES: &[u32] = TYPES.split_at(4).1;
const REALS: &[u32] = TYPES.split_at(8).1;

const VERTICES: Array = Array {
    location: POSITION_ARRAY,
    sizes: [2..=4, 2..=4],
    types: [ES_COORDINATES, COORDINATES],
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
    sizes: [3..=3, 3..=3],
    types: [ES_COORDINATES, SIGNED],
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
    sizes: [4..=4, 3..=4],
    types: [&[gl::UNSIGNED_BYTE, gl::FIXED, gl::FLOAT], TYPES],
    is_normalized: true,
    name: gl::COLOR_ARRAY,
    size: Some(gl::COLOR_ARRAY_SIZE),
    parameters: [gl::COLOR_ARRAY_TYPE, gl::COLOR_ARRAY_STRIDE, gl::COLOR_ARRAY_BUFFER_BINDING, gl::COLOR_ARRAY_POINTER],
};
const SECONDARY_COLORS: Array = Array {
    location: location::SECONDARY_COLOR,
    sizes: [3..=3, 3..=4],
    types: [&[], TYPES],
    is_normalized: true,
    name: gl::SECONDARY_COLOR_ARRAY,
    size: Some(gl::SECONDARY_COLOR_ARRAY_SIZE),
    parameters: [
        gl::SECONDARY_COLOR_ARRAY_TYPE,
        gl::SECONDARY_COLOR_ARRAY_STRIDE,
        gl::SECONDARY_COLOR_ARRAY_BUFFER_BINDING,
        gl::SECONDARY_COLOR_ARRAY_POINTER,
    ],
};
const FOG_COORDS: Array = Array {
    location: location::FOG_COORD,
    sizes: [1..=1, 1..=1],
    types: [&[], REALS],
    is_normalized: false,
    name: gl::FOG_COORD_ARRAY,
    size: None,
    parameters: [
        gl::FOG_COORD_ARRAY_TYPE,
        gl::FOG_COORD_ARRAY_STRIDE,
        gl::FOG_COORD_ARRAY_BUFFER_BINDING,
        gl::FOG_COORD_ARRAY_POINTER,
    ],
};
const INDICES: Array = Array {
    location: location::COLOR_INDEX,
    sizes: [1..=1, 1..=1],
    types: [&[], &[gl::UNSIGNED_BYTE, gl::SHORT, gl::INT, gl::FLOAT, gl::DOUBLE]],
    is_normalized: false,
    name: gl::INDEX_ARRAY,
    size: None,
    parameters: [gl::INDEX_ARRAY_TYPE, gl::INDEX_ARRAY_STRIDE, gl::INDEX_ARRAY_BUFFER_BINDING, gl::INDEX_ARRAY_POINTER],
};
const EDGE_FLAGS: Array = Array {
    location: location::EDGE_FLAG,
    sizes: [1..=1, 1..=1],
    types: [&[], &[gl::UNSIGNED_BYTE]],
    is_normalized: false,
    name: gl::EDGE_FLAG_ARRAY,
    size: None,
    parameters: [0, gl::EDGE_FLAG_ARRAY_STRIDE, gl::EDGE_FLAG_ARRAY_BUFFER_BINDING, gl::EDGE_FLAG_ARRAY_POINTER],
};
const POINT_SIZES: Array = Array {
    location: location::POINT_SIZE,
    sizes: [1..=1, 1..=1],
    types: [&[gl::FIXED, gl::FLOAT], &[]],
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
    sizes: [2..=4, 1..=4],
    types: [ES_COORDINATES, COORDINATES],
    is_normalized: false,
    name: gl::TEXTURE_COORD_ARRAY,
    size: Some(gl::TEXTURE_COORD_ARRAY_SIZE),
    parameters: [
        gl::TEXTURE_COORD_ARRAY_TYPE,
        gl::TEXTURE_COORD_ARRAY_STRIDE,
        gl::TEXTURE_COORD_ARRAY_BUFFER_BINDING,
        gl::TEXTURE_COORD_ARRAY_POINTER,
    ],
};
static ARRAYS: [Array; 9] =
    [VERTICES, NORMALS, COLORS, SECONDARY_COLORS, FOG_COORDS, INDICES, EDGE_FLAGS, POINT_SIZES, TEXTURE_COORDS];

impl Array {
    fn location(&self, context: &Context) -> usize {
        self.location + if self.name == gl::TEXTURE_COORD_ARRAY { context.client.unit } else { 0 }
    }

    fn state<'c>(&self, context: &'c Context) -> &'c AttributeArray {
        &context.vertex_arrays[context.vertex_array].attributes[self.location(context)]
    }

    fn point(&self, context: &mut Context, size: i32, kind: u32, stride: i32, pointer: In<u8>) -> Result {
        let api = usize::from(context.is_desktop());
        let is_bgra = size == gl::BGRA as i32 && self.is_normalized;
        ensure!(self.sizes[api].contains(&size) || is_bgra, INVALID_VALUE, "this array cannot have {size} components");
        if !self.types[api].contains(&kind) {
            bad_enum!(kind, "a type of this array");
        }
        let conversion = if self.is_normalized { VertexConversion::Normalized } else { VertexConversion::Float };
        set_pointer(context, self.location(context), size, kind, conversion, stride, pointer)
    }

    fn switch(&self, context: &mut Context, is_on: bool) -> Result {
        update_array(context, self.location(context), |array| array.enabled = is_on)
    }

    fn named(name: u32) -> Option<&'static Self> {
        ARRAYS.iter().find(|array| array.name == name)
    }
}

macro_rules! pointer_commands {
    ($($command:ident $(, $counted:ident)? ($($given:ident: $type:ty),*) = $array:ident($size:expr, $kind:expr);)*) => {$(
        pub fn $command(context: &mut Context, $($given: $type,)* stride: i32, pointer: In<u8>) -> Result {
            $array.point(context, $size, $kind, stride, pointer)
        }

        pointer_commands!(@counted $command $($counted)? ($($given: $type),*));
    )*};
    (@counted $command:ident ($($rest:tt)*)) => {};
    (@counted $command:ident $counted:ident ($($given:ident: $type:ty),*)) => {
        pub fn $counted(context: &mut Context, $($given: $type,)* stride: i32, count: i32, pointer: In<u8>) -> Result {
            unsigned::<u32, _>(count, "the count")?;
            $command(context, $($given,)* stride, pointer)
        }
    };
}

pointer_commands! {
    vertex_pointer, vertex_pointer_ext(size: i32, kind: u32) = VERTICES(size, kind);
    normal_pointer, normal_pointer_ext(kind: u32) = NORMALS(3, kind);
    color_pointer, color_pointer_ext(size: i32, kind: u32) = COLORS(size, kind);
    secondary_color_pointer(size: i32, kind: u32) = SECONDARY_COLORS(size, kind);
    fog_coord_pointer(kind: u32) = FOG_COORDS(1, kind);
    index_pointer, index_pointer_ext(kind: u32) = INDICES(1, kind);
    edge_flag_pointer, edge_flag_pointer_ext() = EDGE_FLAGS(1, gl::UNSIGNED_BYTE);
    point_size_pointer(kind: u32) = POINT_SIZES(1, kind);
    tex_coord_pointer, tex_coord_pointer_ext(size: i32, kind: u32) = TEXTURE_COORDS(size, kind);
}

pub fn interleaved_arrays(context: &mut Context, format: u32, stride: i32, pointer: In<u8>) -> Result {
    /// From `GL_V2F` on, the components of the texture coordinates, colour, normal and position.
    const FORMATS: [[i32; 4]; 14] = [
        [0, 0, 0, 2],
        [0, 0, 0, 3],
        [0, 4, 0, 2],
        [0, 4, 0, 3],
        [0, 3, 0, 3],
        [0, 0, 3, 3],
        [0, 4, 3, 3],
        [2, 0, 0, 3],
        [4, 0, 0, 4],
        [2, 4, 0, 3],
        [2, 3, 0, 3],
        [2, 0, 3, 3],
        [2, 4, 3, 3],
        [4, 4, 3, 4],
    ];
    unsigned::<u32, _>(stride, "the stride")?;
    let Some(sizes) = FORMATS.get(format.wrapping_sub(gl::V2F) as usize) else {
        bad_enum!(format, "an interleaved format")
    };
    let has_bytes = matches!(format, gl::C4UB_V2F | gl::C4UB_V3F | gl::T2F_C4UB_V3F);
    let kinds = [gl::FLOAT, if has_bytes { gl::UNSIGNED_BYTE } else { gl::FLOAT }, gl::FLOAT, gl::FLOAT];
    let bytes = [0, 1, 2, 3].map(|i| sizes[i] * if kinds[i] == gl::FLOAT { 4 } else { 1 });
    let stride = if stride == 0 { bytes.iter().sum() } else { stride };
    for array in [EDGE_FLAGS, INDICES, SECONDARY_COLORS, FOG_COORDS] {
        array.switch(context, false)?;
    }
    for (i, array) in [TEXTURE_COORDS, COLORS, NORMALS, VERTICES].iter().enumerate() {
        array.switch(context, sizes[i] > 0)?;
        if sizes[i] > 0 {
            array.point(context, sizes[i], kinds[i], stride, pointer.plus(bytes[..i].iter().sum::<i32>() as usize))?;
        }
    }
    Ok(())
}

pub(super) fn set_client_state(context: &mut Context, name: u32, is_on: bool) -> Result {
    match Array::named(name) {
        Some(array) if context.has_fixed_function() => array.switch(context, is_on),
        _ if name == gl::PRIMITIVE_RESTART_NV => {
            context.client.restarts = is_on;
            Ok(())
        }
        _ => bad_enum!(name, "a capability"),
    }
}

pub fn enable_client_state(context: &mut Context, name: u32) -> Result {
    set_client_state(context, name, true)
}

pub fn disable_client_state(context: &mut Context, name: u32) -> Result {
    set_client_state(context, name, false)
}

pub fn client_active_texture(context: &mut Context, unit: u32) -> Result {
    context.client.unit = coordinate_unit(unit)?;
    Ok(())
}

pub fn primitive_restart_index(context: &mut Context, index: u32) -> Result {
    context.client.restart_index = index;
    Ok(())
}

/// Locking only promises that the arrays stay as they are. Each draw copies what it reads regardless.
pub fn lock_arrays(context: &mut Context, first: i32, count: i32) -> Result {
    ensure!(first >= 0 && count > 0, INVALID_VALUE, "{count} elements from {first} cannot be locked");
    ensure!(context.client.locked[1] == 0, INVALID_OPERATION, "the arrays are locked already");
    context.client.locked = [first, count];
    Ok(())
}

pub fn unlock_arrays(context: &mut Context) -> Result {
    ensure!(context.client.locked[1] != 0, INVALID_OPERATION, "the arrays are not locked");
    context.client.locked = [0; 2];
    Ok(())
}

pub(super) fn client_state(context: &Context, name: u32) -> Option<bool> {
    match name {
        gl::PRIMITIVE_RESTART_NV => Some(context.client.restarts),
        _ => Array::named(name).filter(|_| context.has_fixed_function()).map(|array| array.state(context).enabled),
    }
}

fn array_parameter(context: &Context, name: u32) -> Option<Values> {
    ARRAYS.iter().find_map(|array| {
        let state = array.state(context);
        Some(match array.parameters.iter().position(|&each| each == name && name != 0) {
            _ if array.size == Some(name) => one(state.size() as i32),
            Some(0) => one(state.gl_type),
            Some(1) => one(i64::from(state.stride)),
            Some(2) => one(Object::name_in(&state.buffer)),
            _ => return None,
        })
    })
}

/// The queries of the conventional arrays and current values.
pub(super) fn vertex_state(context: &Context, name: u32) -> Option<Values> {
    let current = |location: usize| context.current_values[location].floats();
    Some(match name {
        _ if let Some(is_on) = client_state(context, name) => one(is_on),
        gl::PRIMITIVE_RESTART_INDEX | gl::PRIMITIVE_RESTART_INDEX_NV => one(context.client.restart_index),
        _ if !context.has_fixed_function() => return None,
        gl::CURRENT_COLOR => color(current(location::COLOR)),
        gl::CURRENT_SECONDARY_COLOR => color(current(location::SECONDARY_COLOR)),
        gl::CURRENT_NORMAL => many(current(location::NORMAL).into_iter().take(3).map(Value::Normalized)),
        gl::CURRENT_FOG_COORD => one(current(location::FOG_COORD)[0]),
        gl::CURRENT_INDEX => one(current(location::COLOR_INDEX)[0]),
        gl::EDGE_FLAG => one(current(location::EDGE_FLAG)[0] != 0.0),
        gl::CURRENT_TEXTURE_COORDS if context.active_unit < MAX_UNITS => {
            many(current(location::TEXTURE_COORDS + context.active_unit))
        }
        gl::CLIENT_ACTIVE_TEXTURE => one(gl::TEXTURE0 + context.client.unit as u32),
        gl::ARRAY_ELEMENT_LOCK_FIRST_EXT => one(context.client.locked[0]),
        gl::ARRAY_ELEMENT_LOCK_COUNT_EXT => one(context.client.locked[1]),
        gl::VERTEX_ARRAY_COUNT_EXT
        | gl::NORMAL_ARRAY_COUNT_EXT
        | gl::COLOR_ARRAY_COUNT_EXT
        | gl::INDEX_ARRAY_COUNT_EXT
        | gl::TEXTURE_COORD_ARRAY_COUNT_EXT
        | gl::EDGE_FLAG_ARRAY_COUNT_EXT => one(0),
        _ => return array_parameter(context, name),
    })
}

pub fn array_pointer(context: &Context, name: u32) -> Option<usize> {
    let array = ARRAYS.iter().find(|array| context.has_fixed_function() && array.parameters[3] == name)?;
    Some(array.state(context).pointer.address())
}
