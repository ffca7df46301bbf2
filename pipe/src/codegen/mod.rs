//! What drivers build as IR where a device has no unit for it.

pub mod image;
mod partner;
pub mod pixel;
