//! The floating-point mode, which an application may have set to anything.

use std::marker::PhantomData;

/// Holds this thread in the default mode: round to nearest even, denormals kept, no traps.
/// Dropping it gives the application back its own.
pub struct Guard {
    saved: register::Value,
    same_thread: PhantomData<*const ()>,
}

impl Guard {
    /// Cheaper than [`Self::new`], but in the default mode it lets the flags of exceptions show.
    #[inline]
    pub fn if_needed() -> Option<Self> {
        (register::read() & register::CONTROL != register::DEFAULT).then(Self::new)
    }

    #[inline]
    #[expect(clippy::new_without_default, reason = "it changes the thread's state")]
    pub fn new() -> Self {
        let saved = register::read();
        if saved & register::CONTROL != register::DEFAULT {
            register::write(register::DEFAULT);
        }
        Self { saved, same_thread: PhantomData }
    }
}

impl Drop for Guard {
    #[inline]
    fn drop(&mut self) {
        // Writing is slow, and on x86 the sticky exception flags need it only when one was raised.
        if register::read() != self.saved {
            register::write(self.saved);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    pub type Value = u32;
    pub const CONTROL: Value = 0xffc0;
    pub const DEFAULT: Value = 0x1f80;

    #[inline]
    pub fn read() -> Value {
        let mut value = 0;
        // SAFETY: stores MXCSR to a local.
        unsafe { asm!("stmxcsr [{}]", in(reg) &mut value, options(nostack, preserves_flags)) };
        value
    }

    #[inline]
    pub fn write(value: Value) {
        // SAFETY: the value is the default, or one that MXCSR held.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &value, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub type Value = u64;
    pub const CONTROL: Value = !0;
    pub const DEFAULT: Value = 0;

    #[inline]
    pub fn read() -> Value {
        let value;
        // SAFETY: reads a register that is always readable.
        unsafe { asm!("mrs {}, fpcr", out(reg) value, options(nostack, preserves_flags)) };
        value
    }

    #[inline]
    pub fn write(value: Value) {
        // SAFETY: the value is the default, or one that FPCR held.
        unsafe { asm!("msr fpcr, {}", in(reg) value, options(nostack)) };
    }
}

/// Elsewhere the C library knows the rounding mode, whose default is zero.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub type Value = std::ffi::c_int;
    pub const CONTROL: Value = !0;
    pub const DEFAULT: Value = 0;

    unsafe extern "C" {
        #[link_name = "fegetround"]
        pub safe fn read() -> Value;
        #[link_name = "fesetround"]
        pub safe fn write(value: Value);
    }
}
