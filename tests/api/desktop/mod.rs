//! Desktop OpenGL, where piglit leaves gaps.

mod framebuffers;
mod primitives;
mod random_calls;
mod shaders;
mod textures;
mod vertices;
