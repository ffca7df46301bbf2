//! Vertex arrays and current attribute values.

use std::sync::Arc;

use tepui_pipe::{MAX_ATTRIBUTES, VertexConversion, VertexFormat, VertexType};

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
fn location(index: u32) -> Result<usize> {
    index_below(index, MAX_ATTRIBUTES, "attribute")
}

#[inline]
fn update_array(context: &mut Context, index: u32, update: impl FnOnce(&mut AttributeArray)) -> Result {
    let location = location(index)?;
    update(&mut context.vertex_arrays[context.vertex_array].attributes[location]);
    context.invalidate_attribute(location);
    Ok(())
}

pub fn enable_vertex_attrib_array(context: &mut Context, index: u32) -> Result {
    update_array(context, index, |array| array.enabled = true)
}

pub fn disable_vertex_attrib_array(context: &mut Context, index: u32) -> Result {
    update_array(context, index, |array| array.enabled = false)
}

pub fn vertex_attrib_divisor(context: &mut Context, index: u32, divisor: u32) -> Result {
    update_array(context, index, |array| array.divisor = divisor)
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
    set_pointer(context, index, size, gl_type, conversion, stride, pointer)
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
    set_pointer(context, index, size, gl_type, VertexConversion::Integer, stride, pointer)
}

fn set_pointer(
    context: &mut Context,
    index: u32,
    size: i32,
    gl_type: u32,
    conversion: VertexConversion,
    stride: i32,
    pointer: In<u8>,
) -> Result {
    let location = location(index)?;
    ensure!(matches!(size, 1..=4), INVALID_VALUE, "an attribute cannot have {size} components");
    let kind = VertexType::from_gl(gl_type)?;
    let stride = unsigned(stride, "the stride")?;
    let is_packed = matches!(kind, VertexType::I2_10_10_10 | VertexType::U2_10_10_10);
    ensure!(size == 4 || !is_packed, INVALID_OPERATION, "a packed attribute has 4 components, not {size}");
    let buffer = &context.buffers.array;
    let is_client = buffer.is_none() && !pointer.is_null();
    ensure!(
        !is_client || context.vertex_array == 0,
        INVALID_OPERATION,
        "a vertex array object cannot use client memory"
    );

    let array = &mut context.vertex_arrays[context.vertex_array].attributes[location];
    array.normalized = conversion == VertexConversion::Normalized;
    let is_real = matches!(kind, VertexType::F16 | VertexType::F32 | VertexType::Fixed);
    let conversion = if is_real { VertexConversion::Float } else { conversion };
    array.format = VertexFormat { kind, components: size as u8, conversion };
    (array.gl_type, array.stride, array.pointer, array.is_client) = (gl_type, stride, pointer, is_client);
    if array.buffer.as_ref().map(Arc::as_ptr) != buffer.as_ref().map(Arc::as_ptr) {
        array.buffer.clone_from(buffer);
    }
    context.invalidate_attribute(location);
    Ok(())
}

#[inline]
fn set_current(context: &mut Context, index: u32, value: CurrentValue) -> Result {
    let location = location(index)?;
    context.current_values[location] = value;
    context.invalidate_attribute(location);
    Ok(())
}

macro_rules! current_value_commands {
    ($($scalars:ident, $vector:ident: $variant:ident($type:ty) [$($given:ident),+] [$($default:literal),*];)*) => {$(
        pub fn $scalars(context: &mut Context, index: u32, $($given: $type),+) -> Result {
            set_current(context, index, CurrentValue::$variant([$($given,)+ $($default),*]))
        }

        pub fn $vector(context: &mut Context, index: u32, values: In<$type>) -> Result {
            location(index)?;
            let [$($given),+] = values.array()?;
            $scalars(context, index, $($given),+)
        }
    )*};
}

current_value_commands! {
    vertex_attrib1f, vertex_attrib1fv: Float(f32) [x] [0.0, 0.0, 1.0];
    vertex_attrib2f, vertex_attrib2fv: Float(f32) [x, y] [0.0, 1.0];
    vertex_attrib3f, vertex_attrib3fv: Float(f32) [x, y, z] [1.0];
    vertex_attrib4f, vertex_attrib4fv: Float(f32) [x, y, z, w] [];
    vertex_attrib_i4i, vertex_attrib_i4iv: Int(i32) [x, y, z, w] [];
    vertex_attrib_i4ui, vertex_attrib_i4uiv: Uint(u32) [x, y, z, w] [];
}

fn attribute_state(context: &Context, index: u32, name: u32) -> Result<Values> {
    let location = location(index)?;
    let array = &context.vertex_arrays[context.vertex_array].attributes[location];
    Ok(match name {
        gl::VERTEX_ATTRIB_ARRAY_ENABLED => one(array.enabled),
        gl::VERTEX_ATTRIB_ARRAY_SIZE => one(u32::from(array.format.components)),
        gl::VERTEX_ATTRIB_ARRAY_STRIDE => one(array.stride),
        gl::VERTEX_ATTRIB_ARRAY_TYPE => one(array.gl_type),
        gl::VERTEX_ATTRIB_ARRAY_NORMALIZED => one(array.normalized),
        gl::VERTEX_ATTRIB_ARRAY_INTEGER => one(array.format.conversion == VertexConversion::Integer),
        gl::VERTEX_ATTRIB_ARRAY_DIVISOR => one(array.divisor),
        gl::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING => one(Object::name_in(&array.buffer)),
        gl::CURRENT_VERTEX_ATTRIB => match context.current_values[location] {
            CurrentValue::Float(values) => many(values),
            CurrentValue::Int(values) => many(values),
            CurrentValue::Uint(values) => many(values),
        },
        _ => bad_enum!(name, "a vertex attribute parameter"),
    })
}

pub use self::{
    get_vertex_attribfv as get_vertex_attribiv, get_vertex_attribfv as get_vertex_attrib_iiv,
    get_vertex_attribfv as get_vertex_attrib_iuiv,
};

pub fn get_vertex_attribfv<T: Parameter>(context: &mut Context, index: u32, name: u32, out: Out<T>) -> Result {
    attribute_state(context, index, name)?.write(out)
}

pub fn get_vertex_attrib_pointerv(context: &mut Context, index: u32, name: u32, mut out: Out<usize>) -> Result {
    let location = location(index)?;
    if name != gl::VERTEX_ATTRIB_ARRAY_POINTER {
        bad_enum!(name, "GL_VERTEX_ATTRIB_ARRAY_POINTER");
    }
    out.push(context.vertex_arrays[context.vertex_array].attributes[location].pointer.address());
    Ok(())
}
