//! OpenCL for `info` and `demo`, reached as a loader would reach it, so that none need be installed.

use std::ptr;

use anyhow::{Result, ensure};
use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use crate::library::Library;

pub struct OpenCl {
    pub table: &'static cl_icd_dispatch,
    pub device: cl_device_id,
}

/// Calls a function of the table, and fails unless it succeeds. `new` marks one that returns an object.
macro_rules! call {
    ($table:expr, new $name:ident($($argument:expr),*)) => {{
        let mut code = 0;
        let object = $table.$name.expect("the table is full")($($argument,)* &mut code);
        $crate::opencl::check(stringify!($name), code).map(|()| object)
    }};
    ($table:expr, $name:ident($($argument:expr),*)) => {
        $crate::opencl::check(stringify!($name), $table.$name.expect("the table is full")($($argument),*))
    };
}

pub(crate) use call;

pub fn check(function: &str, code: cl_int) -> Result<()> {
    ensure!(code == CL_SUCCESS, "{function} gave OpenCL error {code}");
    Ok(())
}

impl OpenCl {
    /// `None` if the device runs no kernels.
    pub fn open(library: &Library) -> Result<Option<Self>> {
        let (mut platform, mut device) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: each list has room for one, and a platform begins with a pointer to its static table.
        unsafe {
            check("clIcdGetPlatformIDsKHR", (library.list_platforms)(1, &mut platform, ptr::null_mut()))?;
            let table = *platform.cast::<&cl_icd_dispatch>();
            let list_devices = table.clGetDeviceIDs.expect("the table is full");
            match list_devices(platform, CL_DEVICE_TYPE_DEFAULT, 1, &mut device, ptr::null_mut()) {
                CL_DEVICE_NOT_FOUND => Ok(None),
                code => check("clGetDeviceIDs", code).map(|()| Some(Self { table, device })),
            }
        }
    }

    /// One of the device's strings.
    pub fn text(&self, name: cl_device_info) -> Result<String> {
        let mut size = 0;
        // SAFETY: the second call has the room that the first asked for.
        unsafe {
            call!(self.table, clGetDeviceInfo(self.device, name, 0, ptr::null_mut(), &mut size))?;
            let mut bytes = vec![0u8; size];
            call!(self.table, clGetDeviceInfo(self.device, name, size, bytes.as_mut_ptr().cast(), ptr::null_mut()))?;
            Ok(crate::api::text(bytes.as_ptr().cast()))
        }
    }
}
