//! The CPU driver: a tiled, threaded rasteriser that runs on generated SIMD code.
//!
//! A context records draws into a pass. Workers turn each chunk of its primitives into binned
//! triangles (`geometry`), and then draw each tile from those bins (`tile`, `raster`). The code that
//! they call is built as IR in `codegen`. `docs/architecture.md` gives the reasons.

mod abi;
mod arena;
mod blit;
mod buffer;
mod chunk;
mod codegen;
mod command;
mod compute;
mod context;
mod device;
mod geometry;
mod layout;
mod lazy_clear;
mod loss;
mod memory;
mod offline;
mod pass;
mod pool;
mod program;
mod query;
mod raster;
mod recorder;
mod texture;
mod tile;
mod timing;
mod transfer;
mod variant;

use std::any::Any;

pub use device::create_device;
pub use offline::{Compiled, compile, compile_kernel};
use tepui_pipe::lock;

/// This driver's type behind one of `pipe`'s objects.
fn own<T: Any>(object: &dyn Any) -> &T {
    object.downcast_ref().expect("the object came from this device")
}
