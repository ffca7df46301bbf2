//! One function for each command, which checks its arguments and then has `core` act.
//!
//! A function has its command's name in snake case, and its parameters. No state changes before the
//! last check has passed.

#![allow(clippy::too_many_arguments, reason = "the specification sets the signatures")]

mod accumulate;
mod arrays;
mod assembly;
mod attachment_parameters;
mod buffer;
mod clear;
mod clear_buffer;
mod color_buffers;
mod copy;
mod debug;
mod draw;
mod draw_pixels;
mod egl_image;
mod evaluators;
mod feedback;
mod fixed_function;
mod framebuffer;
mod get;
mod immediate;
mod list;
pub mod listed;
pub mod pixels;
mod program;
mod query;
mod raster;
mod read_pixels;
mod reflection;
mod render_mode;
mod renderbuffer;
mod sampler;
mod saved;
mod shader;
mod shader_limits;
mod shader_objects;
mod state;
mod stencil;
mod sync;
mod texture;
mod transfer;
mod uniform;
mod value;
mod vertex;

pub use self::{
    accumulate::*, arrays::*, assembly::*, attachment_parameters::*, buffer::*, clear::*, clear_buffer::*,
    color_buffers::*, copy::*, debug::*, draw::*, draw_pixels::*, egl_image::*, evaluators::*, feedback::*,
    fixed_function::*, framebuffer::*, get::*, immediate::*, list::*, pixels::*, program::*, query::*, raster::*,
    read_pixels::*, reflection::*, render_mode::*, renderbuffer::*, sampler::*, saved::*, shader::*, shader_objects::*,
    state::*, stencil::*, sync::*, texture::*, uniform::*, vertex::*,
};
use crate::core::names::Names;
use crate::error::Result;
use crate::memory::{In, Out};

/// A size, count or offset, which may not be negative.
#[inline(always)]
fn unsigned<T: TryFrom<S>, S: Copy + std::fmt::Display>(value: S, what: &str) -> Result<T> {
    #[cold]
    fn negative(value: impl std::fmt::Display, what: &str) -> crate::error::Error {
        error!(INVALID_VALUE, "{what} is negative: {value}")
    }
    T::try_from(value).map_err(|_| negative(value, what))
}

#[inline(always)]
fn index_below(index: u32, limit: usize, what: &str) -> Result<usize> {
    ensure!((index as usize) < limit, INVALID_VALUE, "{what} {index} is not below {limit}");
    Ok(index as usize)
}

/// The body of a `glGen*` command.
fn generate_names<T>(names: &mut Names<T>, count: i32, mut out: Out<u32>) -> Result {
    let count = unsigned(count, "the count")?;
    ensure!(count == 0 || !out.is_null(), INVALID_VALUE, "a pointer is null");
    names.try_reserve(count)?;
    out.extend((0..count).map(|_| names.generate(None)));
    Ok(())
}

/// The names that a `glDelete*` command was given, without the zeros.
fn names_to_delete(count: i32, names: In<u32>) -> Result<impl Iterator<Item = u32> + Clone> {
    Ok(names.values(unsigned(count, "the count")?)?.filter(|&name| name != 0))
}

/// Writes as much of `text` as fits with its terminator, and the length without it.
fn return_text(text: &[u8], capacity: i32, mut length: Out<i32>, mut out: Out<u8>) -> Result {
    let capacity: usize = unsigned(capacity, "the buffer's size")?;
    let text = &text[..text.len().min(capacity.saturating_sub(1))];
    if capacity > 0 {
        out.extend(text.iter().copied().chain([0]));
    }
    length.push(text.len() as i32);
    Ok(())
}

/// What a query reports for a text of this length: with its terminator, unless it is empty.
fn terminated_length(length: usize) -> usize {
    length + usize::from(length > 0)
}
