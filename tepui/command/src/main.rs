//! The `tepui` command. It reaches the stack only through the library that it carries.

#[path = "../../library/src/abi.rs"]
mod abi;
mod api;
mod compile;
mod contents;
mod demo;
mod disasm;
mod environment;
mod folder;
mod info;
mod install;
mod library;
mod opencl;
mod run;
mod simulate;
mod system;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Runs unmodified OpenGL and OpenCL programs on Tepui.
#[derive(Parser)]
#[command(name = "tepui", version)]
enum Command {
    /// Run a program, and all that it starts, on Tepui
    Run(run::Arguments),
    /// Print the settings that `run` would make, for a shell, a Dockerfile or a CI job
    Env(environment::Arguments),
    /// Give a program, and all that it starts, a simulated Radeon card
    Simulate(simulate::Arguments),
    /// Show the drivers, the device, the versions and what is missing
    Info(environment::Choice),
    /// Compile a GLSL shader or OpenCL C kernels
    Compile(compile::Arguments),
    /// List a Radeon shader binary, or a command stream that `simulate` saved
    Disasm(disasm::Arguments),
    /// Render a bundled scene to a PNG, run a kernel, and print the speed of each
    Demo(demo::Arguments),
    /// Copy the command, the library and the loaders' manifests under a prefix, and under DESTDIR if it is set
    Install(install::Arguments),
    /// Remove all that `install` put under a prefix
    Uninstall(install::Arguments),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Run(arguments) => return run::run(&arguments),
        Command::Simulate(arguments) => return simulate::run(&arguments),
        Command::Env(arguments) => environment::print(&arguments),
        Command::Install(arguments) => install::install(&arguments),
        Command::Uninstall(arguments) => install::uninstall(&arguments),
        Command::Info(choice) => info::run(&choice),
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
