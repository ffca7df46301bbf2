//! Random programs, optimised and not, are compared in `ir-translators`, which can run them.

mod passes;
mod rules;
mod side_by_side;
