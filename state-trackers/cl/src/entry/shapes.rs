//! The shapes that OpenCL's functions come in, and the table that holds them all.

use std::ptr;

use opencl_sys::{CL_SUCCESS, cl_int};

use crate::error::{Result, guarded};
use crate::ffi::Pointer;

pub fn status(name: &str, body: impl FnOnce() -> Result<()>) -> cl_int {
    guarded(name, body).err().unwrap_or(CL_SUCCESS)
}

/// # Safety
/// `code` is null or can be written.
pub unsafe fn pointer(name: &str, code: *mut cl_int, body: impl FnOnce() -> Result<Pointer>) -> Pointer {
    let result = guarded(name, body);
    // SAFETY: the caller's promise.
    if let Some(code) = unsafe { code.as_mut() } {
        *code = result.err().unwrap_or(CL_SUCCESS);
    }
    result.unwrap_or(ptr::null_mut())
}

/// A generic function cannot be exported. On a 64-bit processor each argument takes one word, whatever its type.
macro_rules! word {
    ($letter:ident) => {
        usize
    };
}

/// Defines one entry point. The arguments that all of a shape share are left out of the list.
macro_rules! entry {
    (@define $name:ident($($parameters:tt)*) -> $result:ty = $body:expr) => {
        /// # Safety
        /// The arguments are as OpenCL's specification demands.
        #[allow(non_snake_case, reason = "OpenCL's names")]
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($parameters)*) -> $result {
            // SAFETY: the caller's promise.
            #[allow(unused_unsafe, reason = "one function has no arguments")]
            unsafe { $body }
        }
    };
    (plain $name:ident($($argument:ident: $type:ty),*) = $body:path) => {
        entry!(@define $name($($argument: <$type as Argument>::C),*) -> cl_int =
            status(stringify!($name), || $body($(<$type>::from_c($argument)?),*)));
    };
    (query $name:ident($($argument:ident: $type:ty),*) = $body:path) => {
        entry!(@define $name(
            $($argument: <$type as Argument>::C,)* name: u32, room: usize, value: Pointer, size: *mut usize
        ) -> cl_int = status(stringify!($name), || {
            let reply = Reply { room, value: Out::from_c(value.cast())?, size: Out::from_c(size)? };
            $body($(<$type>::from_c($argument)?,)* name, reply)
        }));
    };
    (create $name:ident($($argument:ident: $type:ty),*) = $body:path) => {
        entry!(@define $name($($argument: <$type as Argument>::C,)* code: *mut cl_int) -> Handle =
            pointer(stringify!($name), code, || {
                crate::error::check_memory()?;
                $body($(<$type>::from_c($argument)?),*)
            }));
    };
    (enqueue $name:ident($($argument:ident: $type:ty),*) = $body:path) => {
        entry!(@define $name(
            queue: Handle, $($argument: <$type as Argument>::C,)* count: u32, waits: *const Handle, event: *mut Handle
        ) -> cl_int = status(stringify!($name), || {
            let request = Request::new(Arc::from_c(queue)?, count, In::from_c(waits)?, Out::from_c(event)?)?;
            $body(request, $(<$type>::from_c($argument)?),*)
        }));
    };
    (map $name:ident($($argument:ident: $type:ty),*) = $body:path) => {
        entry!(@define $name(
            queue: Handle, $($argument: <$type as Argument>::C,)* count: u32, waits: *const Handle, event: *mut Handle,
            code: *mut cl_int
        ) -> Pointer = pointer(stringify!($name), code, || {
            let request = Request::new(Arc::from_c(queue)?, count, In::from_c(waits)?, Out::from_c(event)?)?;
            $body(request, $(<$type>::from_c($argument)?),*)
        }));
    };
    // A letter stands for each argument, whose type the table's slot decides.
    (refuse $name:ident($($type:ident)*) = $error:path) => {
        #[allow(non_snake_case, reason = "OpenCL's names")]
        extern "C" fn $name<$($type),*>($(_: $type),*) -> cl_int {
            status(stringify!($name), || Err($error))
        }

        const _: () = {
            #[unsafe(export_name = stringify!($name))]
            extern "C" fn exported($(_: word!($type)),*) -> cl_int {
                status(stringify!($name), || Err($error))
            }
        };
    };
    (refuse_create $name:ident($($type:ident)*) = $error:path) => {
        #[allow(non_snake_case, reason = "OpenCL's names")]
        unsafe extern "C" fn $name<$($type),*>($(_: $type,)* code: *mut cl_int) -> Handle {
            // SAFETY: the application's promise.
            unsafe { pointer(stringify!($name), code, || Err($error)) }
        }

        const _: () = {
            #[unsafe(export_name = stringify!($name))]
            unsafe extern "C" fn exported($(_: word!($type),)* code: *mut cl_int) -> Handle {
                // SAFETY: the application's promise.
                unsafe { pointer(stringify!($name), code, || Err($error)) }
            }
        };
    };
}

/// Defines the entry points and the loaders' table of them, against which their signatures are checked.
macro_rules! dispatch_table {
    ($($shape:ident { $($name:ident $arguments:tt = $body:path;)* })* ; $($slot:ident: $value:expr,)*) => {
        $($(entry!($shape $name $arguments = $body);)*)*

        pub static DISPATCH: cl_icd_dispatch = cl_icd_dispatch { $($($name: Some($name),)*)* $($slot: $value,)* };
    };
}
