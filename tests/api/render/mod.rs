//! Pictures, compared with Mesa's and among Tepui's instruction sets and thread counts.

/// Pairs each GL constant with its name.
macro_rules! named {
    ($($name:ident),* $(,)?) => { [$((stringify!($name), gl::$name)),*] };
}

mod blending;
mod copies;
mod depth_stencil;
mod filters;
pub mod format_table;
mod formats;
mod fragments;
mod multisampling;
mod primitives;
mod scene;
mod vertices;
