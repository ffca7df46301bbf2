//! The hierarchy that carries the IR to each target.
