//! `ARB_vertex_program`, `ARB_fragment_program` and `EXT_gpu_program_parameters`.

use std::ops::Range;
use std::sync::Arc;

use tepui_arb::{Counts, LIMITS, MAX_ENV_PARAMETERS, MAX_LOCAL_PARAMETERS};

use super::value::{Parameter, Value, many, one};
use super::{generate_names, names_to_delete, unsigned};
use crate::core::assembly::{Assembly, FRAGMENT, VERTEX};
use crate::core::fixed_function::matrix::Vector;
use crate::core::stages::Group;
use crate::core::{Context, Object};
use crate::error::Result;
use crate::gl;
use crate::memory::{In, Out};

pub use self::{
    get_program_env_parameterfv as get_program_env_parameterdv,
    get_program_local_parameterfv as get_program_local_parameterdv, program_env_parameter4f as program_env_parameter4d,
    program_env_parameter4fv as program_env_parameter4dv, program_local_parameter4f as program_local_parameter4d,
    program_local_parameter4fv as program_local_parameter4dv,
};

fn target_index(target: u32) -> Result<usize> {
    match target {
        gl::VERTEX_PROGRAM_ARB => Ok(VERTEX),
        gl::FRAGMENT_PROGRAM_ARB => Ok(FRAGMENT),
        _ => bad_enum!(target, "a program target"),
    }
}

pub fn gen_programs(context: &mut Context, count: i32, out: Out<u32>) -> Result {
    generate_names(&mut context.shared.assemblies.lock(), count, out)
}

pub fn delete_programs(context: &mut Context, count: i32, names: In<u32>) -> Result {
    for name in names_to_delete(count, names)? {
        let program = context.shared.assemblies.lock().remove(name);
        if let Some(program) =
            program.filter(|program| Arc::ptr_eq(program, &context.assemblies.targets[program.kind].bound))
        {
            context.bind_assembly(program.kind, None);
        }
    }
    Ok(())
}

pub fn is_program_arb(context: &mut Context, name: u32) -> Result<bool> {
    Ok(context.shared.assemblies.lock().is_object(name))
}

pub fn bind_program(context: &mut Context, target: u32, name: u32) -> Result {
    let target = target_index(target)?;
    let create = || Object::new(name, target, Assembly::default());
    let program = (name != 0).then(|| context.shared.assemblies.lock().get_or_insert_with(name, create).clone());
    ensure!(
        program.iter().all(|program| program.kind == target),
        INVALID_OPERATION,
        "program {name} has the other target"
    );
    context.bind_assembly(target, program);
    Ok(())
}

pub fn program_string(context: &mut Context, target: u32, format: u32, length: i32, text: In<u8>) -> Result {
    let target = target_index(target)?;
    if format != gl::PROGRAM_FORMAT_ASCII_ARB {
        bad_enum!(format, "a program format");
    }
    context.load_assembly(target, text.bytes(0..unsigned(length, "the length")?)?)
}

pub fn get_program_string(context: &mut Context, target: u32, name: u32, mut out: Out<u8>) -> Result {
    let program = context.assemblies.targets[target_index(target)?].bound.lock();
    if name != gl::PROGRAM_STRING_ARB {
        bad_enum!(name, "GL_PROGRAM_STRING_ARB");
    }
    out.extend(program.text.iter().copied());
    Ok(())
}

/// A resource has four names: for its use, its limit, and the native form of both.
fn resource(target: usize, name: u32, used: Counts) -> Option<usize> {
    let (is_limit, pick): (_, fn(Counts) -> usize) = match name {
        gl::PROGRAM_INSTRUCTIONS_ARB..=gl::MAX_PROGRAM_NATIVE_INSTRUCTIONS_ARB => (name % 2 == 1, |c| c.instructions),
        gl::PROGRAM_TEMPORARIES_ARB..=gl::MAX_PROGRAM_NATIVE_TEMPORARIES_ARB => (name % 2 == 1, |c| c.temporaries),
        gl::PROGRAM_PARAMETERS_ARB..=gl::MAX_PROGRAM_NATIVE_PARAMETERS_ARB => (name % 2 == 1, |c| c.parameters),
        gl::PROGRAM_ATTRIBS_ARB..=gl::MAX_PROGRAM_NATIVE_ATTRIBS_ARB => (name % 2 == 1, |c| c.attributes),
        gl::PROGRAM_ADDRESS_REGISTERS_ARB..=gl::MAX_PROGRAM_NATIVE_ADDRESS_REGISTERS_ARB => {
            (name % 2 == 1 && target == VERTEX, |c| c.address_registers)
        }
        gl::PROGRAM_ALU_INSTRUCTIONS_ARB..=gl::MAX_PROGRAM_NATIVE_TEX_INDIRECTIONS_ARB if target == FRAGMENT => {
            let picks =
                [|c: Counts| c.alu_instructions, |c: Counts| c.texture_instructions, |c: Counts| c.indirections];
            (
                name >= gl::MAX_PROGRAM_ALU_INSTRUCTIONS_ARB,
                picks[(name - gl::PROGRAM_ALU_INSTRUCTIONS_ARB) as usize % 3],
            )
        }
        _ => return None,
    };
    Some(pick(if is_limit { LIMITS } else { used }))
}

pub fn get_programiv_arb(context: &mut Context, target: u32, name: u32, out: Out<i32>) -> Result {
    let target = target_index(target)?;
    let object = &context.assemblies.targets[target].bound;
    let program = object.lock();
    let used = program.code.as_ref().map_or_else(Counts::default, |code| code.program.counts);
    match name {
        gl::PROGRAM_LENGTH_ARB => one(program.text.len()),
        gl::PROGRAM_FORMAT_ARB => one(gl::PROGRAM_FORMAT_ASCII_ARB),
        gl::PROGRAM_BINDING_ARB => one(object.name),
        gl::PROGRAM_UNDER_NATIVE_LIMITS_ARB => one(true),
        gl::MAX_PROGRAM_ENV_PARAMETERS_ARB => one(MAX_ENV_PARAMETERS),
        gl::MAX_PROGRAM_LOCAL_PARAMETERS_ARB => one(MAX_LOCAL_PARAMETERS),
        _ if let Some(count) = resource(target, name, used) => one(count),
        _ => bad_enum!(name, "a parameter of this kind of program"),
    }
    .write(out)
}

fn parameter_range(first: u32, count: usize, limit: usize) -> Result<Range<usize>> {
    let range = first as usize..first as usize + count;
    ensure!(range.end <= limit, INVALID_VALUE, "parameters {range:?} reach past the {limit} that there are");
    Ok(range)
}

fn set_parameters<T: Into<Value>>(
    context: &mut Context,
    (target, is_local): (u32, bool),
    first: u32,
    values: impl ExactSizeIterator<Item = T>,
) -> Result {
    let (state, count) = (&mut context.assemblies.targets[target_index(target)?], values.len() / 4);
    let store = |vectors: &mut [Vector]| {
        vectors.as_flattened_mut().iter_mut().zip(values).for_each(|(place, value)| *place = value.into().to());
    };
    if is_local {
        let (range, mut program) = (parameter_range(first, count, MAX_LOCAL_PARAMETERS)?, state.bound.lock());
        program.reserve_locals(range.end);
        store(&mut program.locals[range]);
    } else {
        store(&mut state.env[parameter_range(first, count, MAX_ENV_PARAMETERS)?]);
    }
    context.renumber(Group::PARAMETERS);
    Ok(())
}

macro_rules! setters {
    ($($is_local:literal: $scalars:ident, $vector:ident, $vectors:ident;)*) => {$(
        pub fn $scalars<T: Into<Value>>(
            context: &mut Context, target: u32, index: u32, x: T, y: T, z: T, w: T,
        ) -> Result {
            set_parameters(context, (target, $is_local), index, [x, y, z, w].into_iter())
        }

        pub fn $vector<T: Copy + Into<Value>>(context: &mut Context, target: u32, index: u32, values: In<T>) -> Result {
            set_parameters(context, (target, $is_local), index, values.values(4)?)
        }

        pub fn $vectors(context: &mut Context, target: u32, first: u32, count: i32, values: In<f32>) -> Result {
            let count: usize = unsigned(count, "the count")?;
            set_parameters(context, (target, $is_local), first, values.values(4 * count)?)
        }
    )*};
}

setters! {
    false: program_env_parameter4f, program_env_parameter4fv, program_env_parameters4fv;
    true: program_local_parameter4f, program_local_parameter4fv, program_local_parameters4fv;
}

pub fn get_program_env_parameterfv<T: Parameter>(
    context: &mut Context,
    target: u32,
    index: u32,
    out: Out<T>,
) -> Result {
    let state = &context.assemblies.targets[target_index(target)?];
    many(state.env[parameter_range(index, 1, MAX_ENV_PARAMETERS)?.start]).write(out)
}

pub fn get_program_local_parameterfv<T: Parameter>(
    context: &mut Context,
    target: u32,
    index: u32,
    out: Out<T>,
) -> Result {
    let program = context.assemblies.targets[target_index(target)?].bound.lock();
    many(program.locals.get(parameter_range(index, 1, MAX_LOCAL_PARAMETERS)?.start).copied().unwrap_or_default())
        .write(out)
}
