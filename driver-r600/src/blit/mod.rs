//! Clears, blits, mipmaps and transfers. The card does them all, by drawing rectangles.

mod clear;
mod copy;
mod expand;
mod transfer;

use std::sync::Arc;

pub use tepui_pipe::blit::Programs;
use tepui_pipe::blit::{Kind, Shape, Write, covering};
use tepui_pipe::{DrawState, Framebuffer, Rect, Result};
use tepui_translators::r600::Options;

use crate::commands::COPY_DWORDS;
use crate::context::Context;
use crate::program::Program;

impl Context {
    /// A barrier, for when the next draw may have the targets of the last.
    fn settle(&mut self) -> Result<()> {
        self.reserve(COPY_DWORDS)?;
        self.barrier();
        Ok(())
    }

    fn covering(&self, framebuffer: Framebuffer, rect: Rect, kind: Kind) -> Result<DrawState> {
        let program = self.shared.blit_programs.get(kind, Shape::Rectangle, |desc| {
            let depth_is_stencil = matches!(kind, Kind::Copy(_, Write::Stencil));
            let options = Options { depth_is_stencil, ..Options::new(self.shared.hardware.chip) };
            Ok(Arc::new(Program::with_options(&self.shared, desc, options)?))
        })?;
        Ok(covering(framebuffer, rect, program))
    }
}
