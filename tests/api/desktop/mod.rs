//! Desktop OpenGL, where piglit leaves gaps.

mod buffers;
mod fixed_function;
mod framebuffers;
mod primitives;
mod random_calls;
mod shaders;
mod textures;
mod vertices;
