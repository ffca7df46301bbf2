//! The EGL state tracker.
