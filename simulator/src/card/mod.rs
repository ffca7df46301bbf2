//! A whole card: it is given command streams and memory, and executes them.

mod board;
mod caches;
mod counters;
mod fault;
mod gpu;
mod memory;
mod output;
mod registers;
mod sampler;
mod stage;
mod surface;

pub use board::Board;
pub use fault::Fault;

use counters::Counters;
use gpu::{DrawCall, Gpu, Indices};
use memory::{Cache, Memory, Span};
use registers::Registers;
use stage::{Launcher, Stage, StageKind};
