//! Clears, blits, mipmaps and transfers: by Vulkan's own commands where they give the right pixels, or else by draws.

mod clear;
mod copy;
mod transfer;

use std::sync::Arc;

pub use clear::ClearValues;
pub use tepui_pipe::blit::Programs;
use tepui_pipe::blit::{Kind, Shape, covering};
use tepui_pipe::{DrawState, Framebuffer, Rect, Result, TextureRef};

use crate::context::Context;
use crate::image::{Storage, Texture};
use crate::program::Program;

const GENERAL: ash::vk::ImageLayout = ash::vk::ImageLayout::GENERAL;

fn storage(texture: &TextureRef) -> &Arc<Storage> {
    &Texture::of(texture).storage
}

impl Context {
    fn covering(&self, framebuffer: Framebuffer, rect: Rect, kind: Kind) -> Result<DrawState> {
        let program = self
            .shared
            .blit_programs
            .get(kind, Shape::Triangle, |desc| Ok(Arc::new(Program::new(&self.shared, desc)?)))?;
        Ok(covering(framebuffer, rect, program))
    }
}
