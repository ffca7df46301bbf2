//! OpenGL ES's objects, state and errors.

#[macro_use]
mod support;

mod awkward_shaders;
mod buffers;
mod debug;
mod draws;
mod egl_image;
mod errors;
mod feedback;
mod framebuffers;
mod lifetimes;
mod pixels;
mod queries;
mod random_calls;
mod shaders;
mod share_groups;
mod state;
mod textures;
