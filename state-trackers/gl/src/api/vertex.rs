//! Vertex arrays and current attribute values.

use std::sync::Arc;

use tepui_glsl::conventional::location::{GENERIC_COUNT, NORMAL};
use tepui_pipe::{VertexConversion, VertexFormat, VertexType};

use super::value::{Parameter, Values, many, one};
use super::{generate_names, index_below, names_to_delete, unsigned};
use crate::core::enums::GlEnum;
use crate::core::vertex_array::{AttributeArray, CurrentValue};
use crate::core::{Context, Object};
use crate::error::Result;
use crate::gl;
use crate::memory::{In, Out};

pub fn gen_vertex_arrays(context: &mut Context, count: i32, out: Out<u32>) -> Result {
    generate_names(&mut context.vertex_arrays, count, out)
}

pub fn delete_vertex_arrays(context: &mut Context, count: i32, names: In<u32>) -> Result {
    for name in names_to_delete(count, names)? {
        if context.vertex_array == name {
            bind_vertex_array(context, 0)?;
        }
        context.vertex_arrays.remove(name);
    }
    Ok(())
}

pub fn is_vertex_array(context: &mut Context, name: u32) -> Result<bool> {
    Ok(context.vertex_arrays.is_object(name))
}

pub fn bind_vertex_array(context: &mut Context, name: u32) -> Result {
    if context.vertex_array != name {
        ensure!(context.vertex_arrays.is_generated(name), INVALID_OPERATION, "there is no vertex array {name}");
        context.vertex_arrays.get_or_insert_with(name, Box::default);
        context.vertex_array = name;
        context.invalidate_vertex_array();
    }
    Ok(())
}

#[inline]
pub(super) fn generic_location(index: u32) -> Result<usize> {
    index_below(index, GENERIC_COUNT, "attribute")
}

#[inline]
pub(super) fn update_array(context: &mut Context, location: usize, update: impl FnOnce(&mut AttributeArray)) -> Result {
    context.check_vertex_array()?;
    update(&mut context.vertex_arrays[context.vertex_array].attributes[location]);
    context.invalidate_attribute(location);
    Ok(())
}

pub fn enable_vertex_attrib_array(context: &mut Context, index: u32) -> Result {
    update_array(context, generic_location(index)?, |array| array.enabled = true)
}

pub fn disable_vertex_attrib_array(context: &mut Context, index: u32) -> Result {
    update_array(context, generic_location(index)?, |array| array.enabled = false)
}

pub fn vertex_attrib_divisor(context: &mut Context, index: u32, divisor: u32) -> Result {
    update_array(context, generic_location(index)?, |array| array.divisor = divisor)
}

pub fn vertex_attrib_pointer(
    context: &mut Context,
    index: u32,
    size: i32,
    gl_type: u32,
    normalized: bool,
    stride: i32,
    pointer: In<u8>,
) -> Result {
    let conversion = if normalized { VertexConversion::Normalized } else { VertexConversion::Float };
    set_pointer(context, generic_location(index)?, size, gl_type, conversion, stride, pointer)
}

pub fn vertex_attrib_i_pointer(
    context: &mut Context,
    index: u32,
    size: i32,
    gl_type: u32,
    stride: i32,
    pointer: In<u8>,
) -> Result {
    if !matches!(gl_type, gl::BYTE..=gl::UNSIGNED_INT) {
        bad_enum!(gl_type, "an integer type");
    }
    set_pointer(context, generic_location(index)?, size, gl_type, VertexConversion::Integer, stride, pointer)
}

pub(super) fn set_pointer(
    context: &mut Context,
    location: usize,
    size: i32,
    gl_type: u32,
    conversion: VertexConversion,
    stride: i32,
    pointer: In<u8>,
) -> Result {
    context.check_vertex_array()?;
    let is_bgra = size == gl::BGRA as i32 && context.is_desktop() && conversion != VertexConversion::Integer;
    let size = if is_bgra { 4 } else { size };
    ensure!(matches!(size, 1..=4), INVALID_VALUE, "an attribute cannot have {size} components");
    let kind = VertexType::from_gl(gl_type)?;
    let stride = unsigned(stride, "the stride")?;
    let is_packed = matches!(kind, VertexType::I2_10_10_10 | VertexType::U2_10_10_10);
    let is_whole = size == 4 || location == NORMAL;
    ensure!(is_whole || !is_packed, INVALID_OPERATION, "a packed attribute has 4 components, not {size}");
    let is_color = conversion == VertexConversion::Normalized && (is_packed || kind == VertexType::U8);
    ensure!(is_color || !is_bgra, INVALID_OPERATION, "only normalised bytes or packed words can be GL_BGRA");
    let buffer = &context.buffers.array;
    let is_client = buffer.is_none() && !pointer.is_null();
    ensure!(
        !is_client || context.vertex_array == 0 || context.is_compatibility(),
        INVALID_OPERATION,
        "a vertex array object cannot use client memory"
    );

    let array = &mut context.vertex_arrays[context.vertex_array].attributes[location];
    array.normalized = conversion == VertexConversion::Normalized;
    let is_real = matches!(kind, VertexType::F16 | VertexType::F32 | VertexType::F64 | VertexType::Fixed);
    let conversion = if is_real { VertexConversion::Float } else { conversion };
    array.format = VertexFormat { kind, components: size as u8, conversion, is_bgra };
    (array.gl_type, array.stride, array.pointer, array.is_client) = (gl_type, stride, pointer, is_client);
    if array.buffer.as_ref().map(Arc::as_ptr) != buffer.as_ref().map(Arc::as_ptr) {
        array.buffer.clone_from(buffer);
    }
    context.invalidate_attribute(location);
    Ok(())
}

fn attribute_state(context: &Context, index: u32, name: u32) -> Result<Values> {
    let location = generic_location(index)?;
    let array = &context.vertex_arrays[context.vertex_array].attributes[location];
    Ok(match name {
        gl::VERTEX_ATTRIB_ARRAY_ENABLED => one(array.enabled),
        gl::VERTEX_ATTRIB_ARRAY_SIZE => one(array.size()),
        gl::VERTEX_ATTRIB_ARRAY_STRIDE => one(array.stride),
        gl::VERTEX_ATTRIB_ARRAY_TYPE => one(array.gl_type),
        gl::VERTEX_ATTRIB_ARRAY_NORMALIZED => one(array.normalized),
        gl::VERTEX_ATTRIB_ARRAY_INTEGER => one(array.format.conversion == VertexConversion::Integer),
        gl::VERTEX_ATTRIB_ARRAY_DIVISOR => one(array.divisor),
        gl::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING => one(Object::name_in(&array.buffer)),
        gl::CURRENT_VERTEX_ATTRIB if location == 0 && context.is_compatibility() => {
            bail!(INVALID_OPERATION, "attribute 0 has no current value")
        }
        gl::CURRENT_VERTEX_ATTRIB => match context.current_values[location] {
            CurrentValue::Float(values) => many(values),
            CurrentValue::Int(values) => many(values),
            CurrentValue::Uint(values) => many(values),
        },
        _ => bad_enum!(name, "a vertex attribute parameter"),
    })
}

pub use self::{
    get_vertex_attribfv as get_vertex_attribiv, get_vertex_attribfv as get_vertex_attribdv,
    get_vertex_attribfv as get_vertex_attrib_iiv, get_vertex_attribfv as get_vertex_attrib_iuiv,
};

pub fn get_vertex_attribfv<T: Parameter>(context: &mut Context, index: u32, name: u32, out: Out<T>) -> Result {
    attribute_state(context, index, name)?.write(out)
}

pub fn get_vertex_attrib_pointerv(context: &mut Context, index: u32, name: u32, mut out: Out<usize>) -> Result {
    let location = generic_location(index)?;
    if name != gl::VERTEX_ATTRIB_ARRAY_POINTER {
        bad_enum!(name, "GL_VERTEX_ATTRIB_ARRAY_POINTER");
    }
    out.push(context.vertex_arrays[context.vertex_array].attributes[location].pointer.address());
    Ok(())
}
