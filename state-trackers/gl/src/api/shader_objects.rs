//! The commands of `ARB_shader_objects` that take a shader or a program alike.

use super::program::{delete_program, get_program_info_log, program_parameter};
use super::shader::{delete_shader, get_shader_info_log, shader_parameter};
use super::value::{Parameter, one};
use crate::core::Context;
use crate::error::Result;
use crate::gl;
use crate::memory::Out;

pub use self::get_object_parameteriv as get_object_parameterfv;
pub use super::program::get_attached_shaders as get_attached_objects;

fn is_program(context: &Context, name: u32) -> bool {
    context.shared.programs.lock().program(name).is_ok()
}

pub fn delete_object(context: &mut Context, name: u32) -> Result {
    if is_program(context, name) { delete_program(context, name) } else { delete_shader(context, name) }
}

pub fn get_handle(context: &mut Context, name: u32) -> Result<u32> {
    if name != gl::PROGRAM_OBJECT_ARB {
        bad_enum!(name, "a kind of object that can be current");
    }
    Ok(context.program)
}

pub fn get_info_log(context: &mut Context, name: u32, capacity: i32, length: Out<i32>, out: Out<u8>) -> Result {
    let get = if is_program(context, name) { get_program_info_log } else { get_shader_info_log };
    get(context, name, capacity, length, out)
}

pub fn get_object_parameteriv<T: Parameter>(context: &mut Context, name: u32, parameter: u32, out: Out<T>) -> Result {
    match (is_program(context, name), parameter) {
        (true, gl::OBJECT_TYPE_ARB) => one(gl::PROGRAM_OBJECT_ARB),
        (true, _) => program_parameter(context, name, parameter)?,
        (false, gl::OBJECT_TYPE_ARB) => {
            context.shared.programs.lock().shader(name).map(|_| one(gl::SHADER_OBJECT_ARB))?
        }
        (false, _) => shader_parameter(context, name, parameter)?,
    }
    .write(out)
}
