//! Desktop OpenGL, where piglit leaves gaps.

mod framebuffers;
mod shaders;
mod textures;
