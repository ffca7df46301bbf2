//! The stages that fixed-function state describes.

mod fragment;
mod lighting;
mod vertex;

pub use fragment::fragment;
use tepui_arb::math::{Vec3, dot};
use tepui_ir::Val;
pub use vertex::{invariant_position, pass_unwritten, rectangle, vertex};

/// A zero vector stays as it is.
fn normalized(vector: Vec3<'_>) -> Vec3<'_> {
    let scale = dot(vector, vector).max(f32::MIN_POSITIVE).rsqrt();
    vector.map(|part| part * scale)
}

/// The constant, linear and quadratic terms of an attenuation, at a distance that is given squared.
fn attenuation<'b>([constant, linear, quadratic]: Vec3<'b>, square: Val<'b>) -> Val<'b> {
    constant + linear * square.sqrt() + quadratic * square
}
