//! x86-64 instruction forms, register allocation and encoding.
