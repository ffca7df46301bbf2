//! `OES_draw_texture`.

use crate::api::value::Value;
use crate::core::Context;
use crate::error::Result;
use crate::memory::In;

pub use self::{
    draw_texf as draw_texi, draw_texf as draw_texs, draw_texf as draw_texx, draw_texfv as draw_texiv,
    draw_texfv as draw_texsv, draw_texfv as draw_texxv,
};

pub fn draw_texf<T: Into<Value>>(context: &mut Context, x: T, y: T, z: T, width: T, height: T) -> Result {
    let [x, y, z, width, height] = [x, y, z, width, height].map(|value| value.into().to::<f32>());
    ensure!(width > 0.0 && height > 0.0, INVALID_VALUE, "the size is not positive: {width} by {height}");
    context.draw_crops([x, y, z], [width, height])
}

pub fn draw_texfv<T: Copy + Into<Value>>(context: &mut Context, values: In<T>) -> Result {
    let [x, y, z, width, height] = values.array()?;
    draw_texf(context, x, y, z, width, height)
}
