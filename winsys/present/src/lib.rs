//! Frames to a window.
