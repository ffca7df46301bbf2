//! The `tepui` command. It reaches the stack only through the library that it carries.

#[path = "../../library/src/abi.rs"]
mod abi;
mod api;
mod compile;
mod demo;
mod disasm;
mod folder;
mod info;
mod library;
mod opencl;
mod run;
mod simulate;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Runs unmodified OpenGL ES and OpenCL programs on Tepui.
#[derive(Parser)]
#[command(name = "tepui", version)]
enum Command {
    /// Run a program, and all that it starts, on Tepui
    Run(run::Arguments),
    /// Give a program, and all that it starts, a simulated Radeon card
    Simulate(simulate::Arguments),
    /// Show the drivers, the device, the versions and what is missing
    Info,
    /// Compile a GLSL shader or OpenCL C kernels
    Compile(compile::Arguments),
    /// List a Radeon shader binary, or a command stream that `simulate` saved
    Disasm(disasm::Arguments),
    /// Render a bundled scene to a PNG, run a kernel, and print the speed of each
    Demo(demo::Arguments),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Run(arguments) => return run::run(&arguments),
        Command::Simulate(arguments) => return simulate::run(&arguments),
        Command::Info => info::run(),
        Command::Compile(arguments) => compile::run(&arguments),
        Command::Disasm(arguments) => disasm::run(&arguments),
        Command::Demo(arguments) => demo::run(&arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.downcast_ref().is_some_and(|e: &io::Error| e.kind() == io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => fail(&error, 1),
    }
}

fn fail(error: &anyhow::Error, status: u8) -> ExitCode {
    eprintln!("tepui: {}", format!("{error:#}").trim_end());
    ExitCode::from(status)
}
