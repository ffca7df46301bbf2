//! The OpenCL C front end, through its public interface. Kernels run on the CPU driver.

mod awkward;
mod building;
mod diagnostics;
mod language;
mod printing;
mod random;
mod rig;
