//! A sampler.

use std::sync::Arc;

use opencl_sys::*;
use tepui_ir::sampler;

use super::Context;
use super::registry::Identity;

pub struct Sampler {
    pub identity: Identity,
    pub context: Arc<Context>,
    pub normalized: bool,
    pub addressing: cl_addressing_mode,
    pub filter: cl_filter_mode,
    /// As the application listed them.
    pub properties: Vec<u64>,
}

impl Sampler {
    /// As a kernel takes it.
    pub fn bits(&self) -> u32 {
        let addressing = match self.addressing {
            CL_ADDRESS_CLAMP_TO_EDGE => sampler::CLAMP_TO_EDGE,
            CL_ADDRESS_CLAMP => sampler::CLAMP_TO_BORDER,
            CL_ADDRESS_REPEAT => sampler::REPEAT,
            CL_ADDRESS_MIRRORED_REPEAT => sampler::MIRRORED_REPEAT,
            _ => sampler::ADDRESS_NONE,
        };
        let filter = if self.filter == CL_FILTER_LINEAR { sampler::LINEAR } else { sampler::NEAREST };
        addressing | filter | if self.normalized { sampler::NORMALIZED } else { 0 }
    }
}
