//! The application's functions. None is called with a lock held, since it may call OpenCL, and `fork` waits for none.

use std::ffi::CString;
use std::ptr;
use std::sync::Mutex;

use tepui_pipe::fork;

use super::lock;
use crate::ffi::{Address, ContextCallback, EventCallback, Handle, ObjectCallback};

#[derive(Clone, Copy)]
pub struct Callback<F> {
    pub function: F,
    pub data: Address,
}

impl Callback<ObjectCallback> {
    pub fn call(self, object: Handle) {
        // SAFETY: the application gave the function for this call.
        fork::outside(|| unsafe { (self.function)(object, self.data.0) });
    }
}

impl Callback<EventCallback> {
    pub fn call(self, event: Handle, status: i32) {
        // SAFETY: the application gave the function for this call.
        fork::outside(|| unsafe { (self.function)(event, status, self.data.0) });
    }
}

impl Callback<ContextCallback> {
    pub fn call(self, message: &str) {
        let message = CString::new(message).unwrap_or_default();
        // SAFETY: the application gave the function for this call.
        fork::outside(|| unsafe { (self.function)(message.as_ptr(), ptr::null(), 0, self.data.0) });
    }
}

#[derive(Default)]
pub struct Destructors(Mutex<Vec<Callback<ObjectCallback>>>);

impl Destructors {
    pub fn add(&self, callback: Callback<ObjectCallback>) {
        lock(&self.0).push(callback);
    }

    /// The last to be added is the first to be called.
    pub fn run(&self, object: Handle) {
        let callbacks = std::mem::take(&mut *lock(&self.0));
        callbacks.into_iter().rev().for_each(|callback| callback.call(object));
    }
}
