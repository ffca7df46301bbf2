//! Desktop OpenGL, where piglit leaves gaps.

mod shaders;
mod textures;
