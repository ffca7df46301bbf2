//! The exports that the `tepui` command calls.

use std::ffi::{CStr, c_char, c_void};
use std::panic::{UnwindSafe, catch_unwind};

use tepui_r600::stream::SavedStream;

use crate::abi::{Bytes, CompileRequest, Reply};
use crate::drivers::{self, DEVICE, DRIVERS};

fn answer(reply: &Reply, work: impl FnOnce() -> Result<Vec<u8>, String> + UnwindSafe) -> bool {
    let result = catch_unwind(work).unwrap_or_else(|_| Err("an internal error".to_owned()));
    (reply.receive)(reply.receiver, Bytes::new(result.as_deref().unwrap_or_else(|reason| reason.as_bytes())));
    result.is_ok()
}

/// EGL and GL with no loader in front.
///
/// # Safety
///
/// `name` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tepui_get_proc_address(name: *const c_char) -> *const c_void {
    tepui_egl::install(drivers::device);
    // SAFETY: the caller's promise.
    tepui_egl::get_proc_address(unsafe { CStr::from_ptr(name) })
}

/// Replies with the names of the drivers, if the settings lead to a device.
#[unsafe(no_mangle)]
pub extern "C" fn tepui_check(reply: &Reply) -> bool {
    answer(reply, || {
        DEVICE.as_ref()?;
        Ok(DRIVERS.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ").into())
    })
}

/// Replies with what was to be emitted.
#[unsafe(no_mangle)]
pub extern "C" fn tepui_compile(request: &CompileRequest, reply: &Reply) -> bool {
    answer(reply, || crate::compile::run(request))
}

/// Replies with the listing of a saved stream, or of a Radeon shader binary for `chip`.
#[unsafe(no_mangle)]
pub extern "C" fn tepui_disassemble(chip: Bytes<'_>, binary: Bytes<'_>, reply: &Reply) -> bool {
    answer(reply, || {
        if SavedStream::is_one(binary.get()) {
            return Ok(SavedStream::from_bytes(binary.get()).ok_or("the saved stream is damaged")?.to_string().into());
        } else if chip.get().is_empty() {
            return Err("this is no saved stream; for machine code, name its chip with --chip".into());
        }
        let chip =
            String::from_utf8_lossy(chip.get()).parse::<tepui_r600::Chip>().map_err(|error| error.to_string())?;
        Ok(tepui_r600::decode(chip, binary.get()).map_err(|error| error.to_string())?.to_string().into())
    })
}

/// Replies with the Vulkan devices, or with why there is none.
#[unsafe(no_mangle)]
pub extern "C" fn tepui_list_vulkan_devices(reply: &Reply) -> bool {
    #[cfg(feature = "vulkan")]
    return answer(reply, || Ok(tepui_driver_vulkan::device_names()?.join("; ").into()));
    #[cfg(not(feature = "vulkan"))]
    answer(reply, || Err("this build has no Vulkan driver".into()))
}
