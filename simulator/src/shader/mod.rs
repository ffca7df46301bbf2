//! The shader core: it runs encoded programs of all four generations on wavefronts.
//!
//! [`Shader::load`] decodes a binary and holds it to the hardware's rules. The caller fills the input registers of
//! some [`Wavefront`]s and hands them to a [`Core`], with a [`Bus`] for all that lies outside the core; [`Tables`] is
//! a plain one. The wavefronts then hold their exports.

mod alu;
mod atomic;
mod bus;
mod error;
mod fetch;
mod flow;
mod gds;
mod lds;
mod load;
mod output;
mod rat;
mod run;
mod scratch;
mod stack;
mod tables;
mod texture;
mod vertex_format;
mod wavefront;
mod word;

pub use bus::{Buffer, BufferFetch, Bus, CONSTANT_FILE, Element, ElementFormat, LoopConstant, Parameter, TextureFetch};
pub use error::{Error, Fault};
pub use load::{Declared, Shader};
pub use run::{Core, MAX_GROUP_SIZE, Statistics};
pub use tables::{BufferView, Sampler, Tables, TargetView};
pub use wavefront::Wavefront;
pub use word::{Lanes, Origin, Word};
