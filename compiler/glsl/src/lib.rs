//! The GLSL front end and linker.
