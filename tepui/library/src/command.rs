//! What the `tepui` command calls.

use std::panic::{UnwindSafe, catch_unwind};

use tepui_r600::stream::SavedStream;

use crate::abi::{Bytes, CompileRequest, Reply, Services};
use crate::drivers::{DEVICE, DRIVERS};

pub static SERVICES: Services = Services { check, compile, disassemble, list_vulkan_devices };

fn answer(reply: &Reply, work: impl FnOnce() -> Result<Vec<u8>, String> + UnwindSafe) -> bool {
    let result = catch_unwind(work).unwrap_or_else(|_| Err("an internal error".to_owned()));
    (reply.receive)(reply.receiver, Bytes::new(result.as_deref().unwrap_or_else(|reason| reason.as_bytes())));
    result.is_ok()
}

extern "C" fn check(reply: &Reply) -> bool {
    answer(reply, || {
        DEVICE.as_ref()?;
        Ok(DRIVERS.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ").into())
    })
}

extern "C" fn compile(request: &CompileRequest, reply: &Reply) -> bool {
    answer(reply, || crate::compile::run(request))
}

extern "C" fn disassemble(chip: Bytes<'_>, binary: Bytes<'_>, reply: &Reply) -> bool {
    answer(reply, || {
        if SavedStream::is_one(binary.get()) {
            if !chip.get().is_empty() {
                return Err("a saved stream names its own chip: leave out --chip".into());
            }
            return Ok(SavedStream::from_bytes(binary.get()).ok_or("the saved stream is damaged")?.to_string().into());
        } else if chip.get().is_empty() {
            return Err("this is no saved stream; for machine code, name its chip with --chip".into());
        }
        let chip =
            String::from_utf8_lossy(chip.get()).parse::<tepui_r600::Chip>().map_err(|error| error.to_string())?;
        Ok(tepui_r600::decode(chip, binary.get()).map_err(|error| error.to_string())?.to_string().into())
    })
}

extern "C" fn list_vulkan_devices(reply: &Reply) -> bool {
    #[cfg(feature = "vulkan")]
    return answer(reply, || Ok(tepui_driver_vulkan::device_names()?.join("; ").into()));
    #[cfg(not(feature = "vulkan"))]
    answer(reply, || Err("this build has no Vulkan driver".into()))
}
