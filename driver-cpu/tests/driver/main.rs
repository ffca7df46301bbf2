//! The driver through `pipe`, where a test can be exact. `tests/api` compares it with Mesa.

mod clears;
mod coverage;
mod depth_only;
mod hazards;
mod kernels;
mod occlusion;
mod rig;
