//! Not built yet.
use std::sync::Arc;
use tepui_pipe::*;
pub fn create(_: Arc<crate::device::Shared>, _: DeviceRef, _: &TextureDesc) -> Result<Box<dyn Surface>> {
    Err(Error::Compile("this is not built yet".into()))
}
