//! Not built yet.
use tepui_pipe::*;
#[derive(Default)]
pub struct Programs;
impl crate::context::Context {
    pub fn clear_targets(&mut self, _: &Framebuffer, _: &Clear) -> Result<()> {
        Err(Error::Compile("this is not built yet".into()))
    }
    pub fn blit_image(&mut self, _: &Blit) -> Result<()> {
        Err(Error::Compile("this is not built yet".into()))
    }
    pub fn make_mipmaps(&mut self, _: &TextureRef, _: std::ops::RangeInclusive<u32>) -> Result<()> {
        Err(Error::Compile("this is not built yet".into()))
    }
    pub fn write_texels(&mut self, _: &TextureRef, _: &Region, _: &PixelLayout, _: &[u8]) -> Result<()> {
        Err(Error::Compile("this is not built yet".into()))
    }
    pub fn read_texels(&mut self, _: &TextureRef, _: &Region, _: &PixelLayout, _: &mut [u8]) -> Result<()> {
        Err(Error::Compile("this is not built yet".into()))
    }
    pub fn copy_texels(&mut self, _: &TextureRef, _: &Region, _: &TextureRef, _: &Region) -> Result<()> {
        Err(Error::Compile("this is not built yet".into()))
    }
}
