//! The global data share. Evergreen's append counters are its first dwords.

use super::Fault;

#[derive(Debug, Default)]
pub struct GlobalShare(Vec<u32>);

impl GlobalShare {
    const DWORDS: usize = 1 << 14;

    pub fn dword(&mut self, index: u32) -> Result<&mut u32, Fault> {
        self.0.resize(Self::DWORDS, 0);
        self.0
            .get_mut(index as usize)
            .ok_or_else(|| Fault::Outside(format!("the global data share has no dword {index}")))
    }
}
