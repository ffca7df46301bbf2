//! Building, compiling and linking. Each has finished, and made its callback, when it returns.

use std::ffi::c_char;
use std::sync::Arc;

use opencl_sys::*;
use tepui_clc::{Failure, Options};

use super::optional_callback;
use super::platform::Device;
use crate::core::program::{Build, Origin, Product};
use crate::core::recipe::Headers;
use crate::core::registry::{self, Object, publish};
use crate::core::{Callback, Context, Program};
use crate::error::{Error, Result, check_memory, require};
use crate::ffi::{Handle, In, ObjectCallback, Pointer, Pointers};

/// What the three calls share.
struct Job {
    options: String,
    callback: Option<Callback<ObjectCallback>>,
}

impl Job {
    fn new(
        count: u32,
        devices: In<Handle>,
        options: In<c_char>,
        call: Option<ObjectCallback>,
        data: Pointer,
    ) -> Result<Self> {
        Device::check_all(count, devices)?;
        check_memory()?;
        Ok(Self { options: options.text().unwrap_or_default(), callback: optional_callback(call, data)? })
    }

    /// Wrong options leave the program as it was, but for a log that names them.
    fn check_options(&self, program: &Program, code: cl_int) -> Result<()> {
        Options::parse(&self.options).map(drop).map_err(|reason| {
            program.state().log = format!("error: {reason}\n");
            Error(code, "an option is wrong")
        })
    }

    fn run(
        &self,
        program: &Program,
        kind: cl_program_binary_type,
        failure: cl_int,
        gather: impl FnOnce(&mut Build<'_>) -> std::result::Result<(), Failure>,
    ) -> Result<()> {
        {
            let mut state = program.state();
            require!(state.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION, "the program is being built");
            require!(state.kernels == 0, CL_INVALID_OPERATION, "the program has kernel objects");
            (state.status, state.options) = (CL_BUILD_IN_PROGRESS, self.options.clone());
        }
        let succeeded = program.build(kind, gather);
        if let Some(callback) = self.callback {
            callback.call(program.handle());
        }
        require!(succeeded, failure, "the build log says why");
        Ok(())
    }
}

pub fn build(
    program: Arc<Program>,
    count: u32,
    devices: In<Handle>,
    options: In<c_char>,
    call: Option<ObjectCallback>,
    data: Pointer,
) -> Result<()> {
    let job = Job::new(count, devices, options, call, data)?;
    require!(!matches!(program.origin, Origin::Link), CL_INVALID_OPERATION, "the program came from the linker");
    job.check_options(&program, CL_INVALID_BUILD_OPTIONS)?;
    job.run(&program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, CL_BUILD_PROGRAM_FAILURE, |build| match &program.origin {
        Origin::Source(source) => build.compile(source, &job.options, &Headers::new()),
        Origin::Binary(binary) => build.include(&Product::loaded(binary.clone())),
        Origin::Link => unreachable!("it was refused above"),
    })
}

fn source_of(program: &Program) -> Result<&Arc<[u8]>> {
    match &program.origin {
        Origin::Source(source) => Ok(source),
        _ => Err(Error(CL_INVALID_OPERATION, "the program has no source")),
    }
}

pub fn compile(
    program: Arc<Program>,
    count: u32,
    devices: In<Handle>,
    options: In<c_char>,
    header_count: u32,
    headers: In<Handle>,
    Pointers(names): Pointers<c_char>,
    call: Option<ObjectCallback>,
    data: Pointer,
) -> Result<()> {
    let job = Job::new(count, devices, options, call, data)?;
    let mut embedded = Headers::new();
    for (&header, name) in
        headers.list(header_count, CL_INVALID_VALUE)?.iter().zip(names.list(header_count, CL_INVALID_VALUE)?)
    {
        let name = name.text().ok_or(Error(CL_INVALID_VALUE, "a header's name is null"))?;
        embedded.entry(name).or_insert(source_of(&*registry::get(header)?)?.clone());
    }
    let source = source_of(&program)?;
    job.check_options(&program, CL_INVALID_COMPILER_OPTIONS)?;
    job.run(&program, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, CL_COMPILE_PROGRAM_FAILURE, |build| {
        build.compile(source, &job.options, &embedded)
    })
}

/// The kind of binary that the options ask for. The others only permit optimisations.
fn check_link_options(options: &str) -> Result<cl_program_binary_type> {
    const LIBRARY: &str = "-create-library";
    const ENABLE: &str = "-enable-link-options";
    let (own, others): (Vec<_>, Vec<_>) = options.split_whitespace().partition(|word| [LIBRARY, ENABLE].contains(word));
    let is_valid = Options::parse(&others.join(" ")).is_ok() && (own.is_empty() || own.contains(&LIBRARY));
    require!(is_valid, CL_INVALID_LINKER_OPTIONS, "an option is wrong");
    Ok(if own.is_empty() { CL_PROGRAM_BINARY_TYPE_EXECUTABLE } else { CL_PROGRAM_BINARY_TYPE_LIBRARY })
}

pub fn link(
    context: Arc<Context>,
    count: u32,
    devices: In<Handle>,
    options: In<c_char>,
    input_count: u32,
    inputs: In<Handle>,
    call: Option<ObjectCallback>,
    data: Pointer,
    made: &mut Handle,
) -> Result<()> {
    let job = Job::new(count, devices, options, call, data)?;
    require!(input_count > 0, CL_INVALID_VALUE, "there is nothing to link");
    let product_of = |&handle: &Handle| {
        let input = registry::get::<Program>(handle)?;
        let state = input.state();
        require!(state.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION, "an input is being built");
        let product = state.product.clone().filter(|product| product.binary.kind != CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
        product.ok_or(Error(CL_INVALID_OPERATION, "an input is neither a compiled object nor a library"))
    };
    let inputs = inputs.list(input_count, CL_INVALID_VALUE)?.iter().map(product_of).collect::<Result<Vec<_>>>()?;
    let kind = check_link_options(&job.options)?;
    let program = Arc::new(Program::new(context, Origin::Link));
    *made = publish::<Program>(program.clone());
    job.run(&program, kind, CL_LINK_PROGRAM_FAILURE, |build| inputs.iter().try_for_each(|input| build.include(input)))
}
