//! The C entry points: each finds its context, calls `api`, and reports what went wrong.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{self, NonNull};

use tepui_pipe::{float_mode, heap};

use crate::core::Context;
use crate::core::debug::DebugProc;
use crate::core::vertices::Place;
use crate::error::{Error, Result};
use crate::features::Features;
use crate::memory::{In, Out};
use crate::name_list::NameList;
use crate::winsys::current_state;
use crate::{api, gl};

/// The entry point for a function of the Khronos registry. It serves every context, and raises
/// `GL_INVALID_OPERATION` in one that lacks the function.
pub fn get_proc_address(name: &str) -> Option<NonNull<c_void>> {
    NonNull::new(generated::address(generated::position(name)?))
}

/// `MAY_SHARE` is false for a command that reaches no shared object, unless by flushing vertices.
#[inline(always)]
fn dispatch<R, const MAY_SHARE: bool>(
    name: &str,
    providers: Features,
    failure: R,
    call: impl FnOnce(&mut Context) -> Result<R>,
) -> R {
    // SAFETY: only this thread reaches its context, and the application's callback, which is the
    // one way back in, runs after this borrow has ended.
    let Some(context) = (unsafe { current_state().as_mut() }) else {
        without_context(name);
        return failure;
    };
    let hold = if MAY_SHARE { context.shared.hold() } else { None };
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        if context.features.any_of(providers) { call(context) } else { Err(unavailable()) }
    }));
    drop(hold);
    match outcome {
        Ok(Ok(result)) => {
            if context.debug.has_undelivered() {
                deliver_messages();
            }
            return result;
        }
        Ok(Err(error)) => fail(name, Some(error)),
        Err(_) => fail(name, None),
    }
    failure
}

#[cold]
fn without_context(name: &str) {
    log::warn!("{name} was called with no current context");
}

#[cold]
fn unavailable() -> Error {
    error!(INVALID_OPERATION, "this context does not have that function")
}

/// Records an error, or a panic if there is none.
#[cold]
#[inline(never)]
fn fail(name: &str, error: Option<Error>) {
    // SAFETY: as in `dispatch`, whose borrow has ended.
    let Some(context) = (unsafe { current_state().as_mut() }) else { return without_context(name) };
    let error = error.unwrap_or_else(|| {
        context.forget_draw_state();
        // The one error after which the specification leaves the state undefined.
        error!(OUT_OF_MEMORY, "an internal error in Tepui stopped the call")
    });
    context.record_error(name, &error);
    deliver_messages();
}

#[cold]
#[inline(never)]
fn deliver_messages() {
    // SAFETY: as in `dispatch`. The borrow ends before each callback, which may even release the context.
    let next = || unsafe { current_state().as_mut() }?.debug.next_delivery();
    while let Some((callback, user, message)) = next() {
        let text = [&message.text[..], &[0]].concat();
        let (length, user) = (message.text.len() as i32, ptr::with_exposed_provenance(user));
        // SAFETY: the application registered this function to be called so.
        unsafe { callback(message.source, message.kind, message.id, message.severity, length, text.as_ptr(), user) };
    }
}

#[allow(
    unused_variables,
    non_snake_case,
    clippy::collapsible_if,
    clippy::identity_op,
    clippy::undocumented_unsafe_blocks,
    clippy::unused_unit,
    clippy::too_many_arguments,
    clippy::redundant_closure
)]
mod generated {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/entry_points.rs"));

    pub fn position(name: &str) -> Option<usize> {
        COMMANDS.position(name)
    }

    #[inline(never)]
    extern "C" fn refuse(command: usize) -> usize {
        fail(COMMANDS.get(command), Some(unavailable()));
        0
    }
}
