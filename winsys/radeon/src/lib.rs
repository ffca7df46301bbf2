//! A Radeon card as the kernel's `radeon` driver offers it: memory, command streams and fences.
//!
//! Every stream goes to the graphics ring, so submissions finish in order and a serial number is enough to say
//! how far the card has got. A submission holds its memory until then, so memory that is dropped is always idle.

mod card;
mod error;
mod heap;
mod info;
mod kernel;
mod memory;
mod object;
mod queue;
mod stream;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use card::Card;
pub use error::{Error, OpenError, Result};
pub use info::Info;
pub use memory::Memory;
pub use object::Domain;
pub use stream::{Stream, Submission, Use};

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
