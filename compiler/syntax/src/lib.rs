//! The preprocessor and diagnostics that the front ends share.
