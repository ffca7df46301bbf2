//! The assembler for `ARB_vertex_program` and `ARB_fragment_program`.

#![forbid(unsafe_code)]

pub mod state;
