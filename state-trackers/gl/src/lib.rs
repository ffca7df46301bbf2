//! The OpenGL state tracker.
