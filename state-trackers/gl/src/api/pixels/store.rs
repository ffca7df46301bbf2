//! `glPixelStore`.

use crate::api::unsigned;
use crate::api::value::{Value, Values, one};
use crate::core::Context;
use crate::error::Result;
use crate::gl;

fn number(Context { pack, unpack, .. }: &mut Context, name: u32) -> Option<&mut u32> {
    Some(match name {
        gl::PACK_ALIGNMENT => &mut pack.alignment,
        gl::PACK_ROW_LENGTH => &mut pack.row_length,
        gl::PACK_IMAGE_HEIGHT => &mut pack.image_height,
        gl::PACK_SKIP_PIXELS => &mut pack.skip[0],
        gl::PACK_SKIP_ROWS => &mut pack.skip[1],
        gl::PACK_SKIP_IMAGES => &mut pack.skip[2],
        gl::UNPACK_ALIGNMENT => &mut unpack.alignment,
        gl::UNPACK_ROW_LENGTH => &mut unpack.row_length,
        gl::UNPACK_IMAGE_HEIGHT => &mut unpack.image_height,
        gl::UNPACK_SKIP_PIXELS => &mut unpack.skip[0],
        gl::UNPACK_SKIP_ROWS => &mut unpack.skip[1],
        gl::UNPACK_SKIP_IMAGES => &mut unpack.skip[2],
        _ => return None,
    })
}

fn switch(Context { pack, unpack, .. }: &mut Context, name: u32) -> Option<&mut bool> {
    Some(match name {
        gl::PACK_SWAP_BYTES => &mut pack.swap_bytes,
        gl::PACK_LSB_FIRST => &mut pack.lsb_first,
        gl::UNPACK_SWAP_BYTES => &mut unpack.swap_bytes,
        gl::UNPACK_LSB_FIRST => &mut unpack.lsb_first,
        _ => return None,
    })
}

pub use self::pixel_storei as pixel_storef;

pub fn pixel_storei(context: &mut Context, name: u32, value: impl Into<Value>) -> Result {
    let value = value.into();
    if let Some(switch) = switch(context, name) {
        *switch = value.to::<u8>() != 0;
        return Ok(());
    }
    let Some(parameter) = number(context, name) else { bad_enum!(name, "a pixel storage parameter") };
    let (value, is_alignment) = (value.to::<i32>(), matches!(name, gl::PACK_ALIGNMENT | gl::UNPACK_ALIGNMENT));
    ensure!(!is_alignment || matches!(value, 1 | 2 | 4 | 8), INVALID_VALUE, "an alignment cannot be {value}");
    *parameter = unsigned(value, "the value")?;
    Ok(())
}

pub(super) fn store_state(context: &mut Context, name: u32) -> Option<Values> {
    number(context, name).map(|value| one(*value)).or_else(|| switch(context, name).map(|value| one(*value)))
}
