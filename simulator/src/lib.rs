//! A Radeon HD 2000 to HD 6000 in software. It is strict: what a card would get silently wrong is an error here.

#![forbid(unsafe_code)]

pub mod card;
pub mod shader;
