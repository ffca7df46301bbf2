//! Each call's checks, in the order of the specification's list of errors.

#![expect(clippy::too_many_arguments, reason = "OpenCL's signatures")]

pub mod buffer;
pub mod build;
pub mod context;
pub mod device;
pub mod event;
pub mod image;
pub mod image_transfer;
pub mod kernel;
pub mod launch;
pub mod map;
pub mod memory;
pub mod platform;
pub mod program;
pub mod queue;
pub mod request;
pub mod sampler;
pub mod transfer;

use std::sync::Arc;

use opencl_sys::*;

use crate::core::registry::{self, Object};
use crate::core::{Callback, schedule};
use crate::error::{Error, Result, require};
use crate::ffi::{Address, Pointer};

pub fn retain<T: Object>(object: Arc<T>) -> Result<()> {
    registry::retain(&object)
}

pub fn release<T: Object>(object: Arc<T>) -> Result<()> {
    if registry::release(&object)? {
        // A kernel that has ended may be all that still holds it.
        schedule::catch_up();
    }
    Ok(())
}

fn optional_callback<F>(function: Option<F>, data: Pointer) -> Result<Option<Callback<F>>> {
    require!(function.is_some() || data.is_null(), CL_INVALID_VALUE, "there is data for a callback, but no callback");
    Ok(function.map(|function| Callback { function, data: Address(data) }))
}

fn callback<F>(function: Option<F>, data: Pointer) -> Result<Callback<F>> {
    optional_callback(function, data)?.ok_or(Error(CL_INVALID_VALUE, "the callback is null"))
}

/// The value of each of `names` in a list of properties. Another name, or one given twice, is `code`.
fn properties<T: Copy + PartialEq, const N: usize>(list: &[T], names: [T; N], code: cl_int) -> Result<[Option<T>; N]> {
    let mut values = [None; N];
    for &[name, value] in list.as_chunks().0 {
        let index = names.iter().position(|&known| known == name).ok_or(Error(code, "a property is unknown"))?;
        require!(values[index].replace(value).is_none(), code, "a property is given twice");
    }
    Ok(values)
}
