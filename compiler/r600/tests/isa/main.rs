//! The instruction set: its encodings, its rules, and its agreement with LLVM.

mod build;
mod encoding;
mod group_rules;
mod llc_syntax;
mod llvm;
mod program_rules;
mod streams;
