//! The streams of one dispatch. Its copies may take many, and the kernel itself is never split.

use std::sync::Arc;

use tepui_radeon::{Memory, Result, Submission};

use crate::commands::{COPY_DWORDS, Commands, MOST_COPIED_BYTES};
use crate::device::Shared;

/// Which way bytes go between a buffer and what the kernel works on.
#[derive(Clone, Copy)]
pub enum Way {
    In,
    Back,
}

/// A byte of some memory.
pub type Place<'a> = (&'a Arc<Memory>, usize);

pub struct Job<'a> {
    shared: &'a Shared,
    commands: Commands,
}

impl<'a> Job<'a> {
    pub fn new(shared: &'a Shared) -> Self {
        Self { shared, commands: Commands::new(&shared.card, shared.hardware.chip) }
    }

    /// A stream with room for so many dwords.
    pub fn reserve(&mut self, dwords: usize) -> Result<&mut Commands> {
        if !self.commands.is_empty() && !self.commands.stream.has_room(dwords) {
            self.submit()?;
        }
        Ok(&mut self.commands)
    }

    pub fn carry(&mut self, way: Way, home: Place<'_>, staged: Place<'_>, bytes: usize) -> Result<()> {
        let ((from, source), (to, target)) = match way {
            Way::In => (home, staged),
            Way::Back => (staged, home),
        };
        for at in (0..bytes).step_by(MOST_COPIED_BYTES) {
            self.reserve(COPY_DWORDS)?.copy(from, source + at, to, target + at, MOST_COPIED_BYTES.min(bytes - at));
        }
        Ok(())
    }

    pub fn submit(&mut self) -> Result<Arc<Submission>> {
        let submission = self.shared.submit(&mut self.commands);
        submission.error().map_or(Ok(submission), Err)
    }
}
