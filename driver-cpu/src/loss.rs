//! A context is lost when one of its shaders runs for too long.

use std::sync::atomic::{AtomicBool, Ordering};

use tepui_pipe::{self as pipe, Error, Result};

use crate::abi::Address;
use crate::pass::Scene;
use crate::variant::{KernelArena, Variant};

#[derive(Default)]
pub struct Loss(AtomicBool);

impl Loss {
    pub fn has_happened(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.has_happened() { Err(Error::Lost("a shader ran for too long".into())) } else { Ok(()) }
    }
}

impl Scene {
    /// Gives `call` the address of the word that ends a shader's loops.
    #[inline]
    pub fn watch<R>(
        &self,
        variant: &Variant,
        has_loops: bool,
        arena: &mut KernelArena,
        call: impl FnOnce(Address, &mut KernelArena) -> R,
    ) -> R {
        static AT_ONCE: u32 = 1;
        if !has_loops || self.loss.has_happened() {
            return call(Address::of(&AT_ONCE), arena);
        }
        // Compiling is not running.
        variant.kernel();
        let (watch, limit) = (arena.watch.clone(), self.shared.shader_limit);
        let (result, was_stopped) = watch.during(self.shared.pool, limit, |stop| call(stop, arena));
        if was_stopped && !self.loss.0.swap(true, Ordering::Relaxed) {
            pipe::complain(format_args!(
                "a context is lost: a shader ran for over {limit:?}, which TEPUI_SHADER_SECONDS can raise"
            ));
        }
        result
    }
}
