//! The instruction set: its encodings, its rules, and its agreement with LLVM.

mod build;
mod encoding;
mod group_rules;
mod program_rules;
