//! Not built yet.
use tepui_pipe::{self as pipe, ComputeCaps, Dispatch, Error, LaunchRef, Result};
pub fn caps(_: &crate::gpu::Gpu) -> Option<ComputeCaps> {
    None
}
pub struct Kernel;
impl pipe::Kernel for Kernel {}
impl Kernel {
    pub fn new(_: &crate::device::Shared, _: tepui_ir::ComputeShader) -> Result<Self> {
        Err(Error::Compile("this is not built yet".into()))
    }
}
impl crate::context::Context {
    pub fn launch(&mut self, _: &Dispatch<'_>) -> Result<LaunchRef> {
        Err(Error::Compile("this is not built yet".into()))
    }
}
