//! The driver through `pipe`, where a test can be exact. `tests/api` compares it with Mesa.

mod coverage;
mod hazards;
mod kernels;
mod occlusion;
mod rig;
