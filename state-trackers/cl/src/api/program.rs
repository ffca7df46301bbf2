//! Making programs, and asking about them.

use std::ffi::c_char;
use std::sync::Arc;

use opencl_sys::*;

use super::platform::Device;
use crate::core::binary::Binary;
use crate::core::executable::Function;
use crate::core::program::{Origin, State};
use crate::core::registry::{Object, publish};
use crate::core::{Context, Program};
use crate::error::{Error, LITTLE_MEMORY, Result, UNKNOWN_QUERY, check_memory_for, require};
use crate::ffi::{Handle, In, Out, Pointers, Reply};

const MISSING: Error = Error(CL_INVALID_VALUE, "a part of the program is null or missing");

pub fn from_source(
    context: Arc<Context>,
    count: u32,
    Pointers(strings): Pointers<c_char>,
    lengths: In<usize>,
) -> Result<Handle> {
    require!(count > 0, MISSING.0, MISSING.1);
    let mut source = Vec::<u8>::new();
    for (index, string) in strings.list(count, CL_INVALID_VALUE)?.iter().enumerate() {
        let (length, bytes) = (lengths.slice(count as usize).map_or(0, |lengths| lengths[index]), string.cast::<u8>());
        let text = if length == 0 { string.bytes() } else { bytes.slice(length) }.ok_or(MISSING)?;
        // Programs often count the terminator, or the whole of a larger array.
        let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        source.try_reserve(text.len()).or(Err(LITTLE_MEMORY))?;
        source.extend(text);
    }
    check_memory_for(source.len())?;
    Ok(publish(Program::new(context, Origin::Source(source.into()))))
}

pub fn from_binary(
    context: Arc<Context>,
    count: u32,
    devices: In<Handle>,
    lengths: In<usize>,
    Pointers(binaries): Pointers<u8>,
    statuses: Out<i32>,
) -> Result<Handle> {
    Device::check_some(count, devices)?;
    let pairs = binaries.list(count, CL_INVALID_VALUE)?.iter().zip(lengths.list(count, CL_INVALID_VALUE)?);
    let load = |(index, (bytes, &length)): (usize, (&In<u8>, &usize))| {
        let binary = bytes.slice(length).filter(|bytes| !bytes.is_empty()).ok_or(MISSING).and_then(|bytes| {
            check_memory_for(2 * bytes.len())?;
            Binary::decode(bytes).ok_or(Error(CL_INVALID_BINARY, "the binary is damaged, or not Tepui's"))
        });
        statuses.set_at(index, binary.as_ref().map_or_else(|error| error.0, |_| CL_SUCCESS));
        binary
    };
    let loaded: Vec<_> = pairs.enumerate().map(load).collect();
    let binary = loaded.into_iter().reduce(Result::and).ok_or(MISSING)??;
    Ok(publish(Program::new(context, Origin::Binary(binary))))
}

pub fn from_built_in_kernels(_: Arc<Context>, count: u32, devices: In<Handle>, _: In<c_char>) -> Result<Handle> {
    Device::check_some(count, devices)?;
    Err(Error(CL_INVALID_VALUE, "the device has no built-in kernels"))
}

pub fn functions(state: &State) -> Result<&[Arc<Function>]> {
    let product = state.product.as_ref().filter(|_| state.status == CL_BUILD_SUCCESS);
    let functions = product.and_then(|product| product.functions.as_deref());
    functions.ok_or(Error(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built"))
}

pub fn query(program: Arc<Program>, name: u32, reply: Reply) -> Result<()> {
    let binary = || program.state().product.as_ref().map_or(Ok(Vec::new()), |product| product.binary.encode());
    match name {
        CL_PROGRAM_REFERENCE_COUNT => reply.value(program.references()),
        CL_PROGRAM_CONTEXT => reply.handle(program.context.handle()),
        CL_PROGRAM_NUM_DEVICES => reply.value(1u32),
        CL_PROGRAM_DEVICES => reply.handle(Device::handle()),
        CL_PROGRAM_SOURCE => reply.text(if let Origin::Source(source) = &program.origin { &source[..] } else { &[] }),
        CL_PROGRAM_IL => reply.list::<u8>(&[]),
        CL_PROGRAM_BINARY_SIZES => reply.value(binary()?.len()),
        CL_PROGRAM_BINARIES => reply.through_pointer(&binary()?),
        CL_PROGRAM_NUM_KERNELS => reply.value(functions(&program.state())?.len()),
        CL_PROGRAM_KERNEL_NAMES => reply
            .text(functions(&program.state())?.iter().map(|function| &*function.name).collect::<Vec<_>>().join(";")),
        CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT | CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT => reply.flag(false),
        _ => Err(UNKNOWN_QUERY),
    }
}

pub fn query_build(program: Arc<Program>, _: Device, name: u32, reply: Reply) -> Result<()> {
    let state = program.state();
    match name {
        CL_PROGRAM_BUILD_STATUS => reply.value(state.status),
        CL_PROGRAM_BUILD_OPTIONS => reply.text(&state.options),
        CL_PROGRAM_BUILD_LOG => reply.text(&state.log),
        CL_PROGRAM_BINARY_TYPE => {
            reply.value(state.product.as_ref().map_or(CL_PROGRAM_BINARY_TYPE_NONE, |product| product.binary.kind))
        }
        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE => reply.value(0usize),
        _ => Err(UNKNOWN_QUERY),
    }
}
