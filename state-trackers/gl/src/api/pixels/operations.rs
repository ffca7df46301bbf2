//! `glPixelTransfer` and the pixel maps.

use bytemuck::Pod;

use super::{capacity, pack_memory, unpack_memory};
use crate::api::value::{Value, Values, one};
use crate::core::Context;
use crate::core::fixed::saturate;
use crate::core::pixels::MAX_MAP_SIZE;
use crate::error::Result;
use crate::gl;
use crate::memory::{In, Out};

enum Field<'a> {
    Float(&'a mut f32),
    Int(&'a mut i32),
    Switch(&'a mut bool),
}

fn field(context: &mut Context, name: u32) -> Option<Field<'_>> {
    let operations = &mut context.pixel_transfer.operations;
    let component = |names: [u32; 4]| names.iter().position(|&each| each == name);
    if let Some(index) = component([gl::RED_SCALE, gl::GREEN_SCALE, gl::BLUE_SCALE, gl::ALPHA_SCALE]) {
        return Some(Field::Float(&mut operations.scale[index]));
    }
    Some(match name {
        gl::DEPTH_SCALE => Field::Float(&mut operations.depth_scale),
        gl::DEPTH_BIAS => Field::Float(&mut operations.depth_bias),
        gl::INDEX_SHIFT => Field::Int(&mut operations.index_shift),
        gl::INDEX_OFFSET => Field::Int(&mut operations.index_offset),
        gl::MAP_COLOR => Field::Switch(&mut operations.maps_color),
        gl::MAP_STENCIL => Field::Switch(&mut operations.maps_stencil),
        _ => Field::Float(
            &mut operations.bias[component([gl::RED_BIAS, gl::GREEN_BIAS, gl::BLUE_BIAS, gl::ALPHA_BIAS])?],
        ),
    })
}

pub use self::pixel_transferf as pixel_transferi;

pub fn pixel_transferf(context: &mut Context, name: u32, value: impl Into<Value>) -> Result {
    let value = value.into();
    match field(context, name) {
        Some(Field::Float(field)) => *field = value.to(),
        Some(Field::Int(field)) => *field = value.to(),
        Some(Field::Switch(field)) => *field = value.to::<u8>() != 0,
        None => bad_enum!(name, "a pixel transfer parameter"),
    }
    Ok(())
}

pub(super) fn transfer_state(context: &mut Context, name: u32) -> Option<Values> {
    Some(match name {
        gl::CLAMP_READ_COLOR => one(context.clamps_read_color),
        _ if !context.is_compatibility() => return None,
        gl::MAX_PIXEL_MAP_TABLE => one(MAX_MAP_SIZE),
        gl::PIXEL_MAP_I_TO_I_SIZE..=gl::PIXEL_MAP_A_TO_A_SIZE => {
            one(context.pixel_transfer.maps[(name - gl::PIXEL_MAP_I_TO_I_SIZE) as usize].len())
        }
        _ => match field(context, name)? {
            Field::Float(field) => one(*field),
            Field::Int(field) => one(*field),
            Field::Switch(field) => one(*field),
        },
    })
}

/// A type in which a map is given or returned.
pub trait MapEntry: Pod + Into<f64> {
    /// What stands for a colour of 1.
    const ONE: f64;
    fn nearest(value: f64) -> Self;
}

impl MapEntry for f32 {
    const ONE: f64 = 1.0;
    fn nearest(value: f64) -> Self {
        value as f32
    }
}

impl MapEntry for u16 {
    const ONE: f64 = u16::MAX as f64;
    fn nearest(value: f64) -> Self {
        value.round() as u16
    }
}

impl MapEntry for u32 {
    const ONE: f64 = u32::MAX as f64;
    fn nearest(value: f64) -> Self {
        value.round() as u32
    }
}

/// A map's place among them all, and whether it holds colours.
fn find_map(name: u32) -> Result<(usize, bool)> {
    if !(gl::PIXEL_MAP_I_TO_I..=gl::PIXEL_MAP_A_TO_A).contains(&name) {
        bad_enum!(name, "a pixel map");
    }
    Ok(((name - gl::PIXEL_MAP_I_TO_I) as usize, name > gl::PIXEL_MAP_S_TO_S))
}

pub use self::{
    get_pixel_mapfv as get_pixel_mapuiv, get_pixel_mapfv as get_pixel_mapusv, getn_pixel_mapfv as getn_pixel_mapuiv,
    getn_pixel_mapfv as getn_pixel_mapusv, pixel_mapfv as pixel_mapuiv, pixel_mapfv as pixel_mapusv,
};

pub fn pixel_mapfv<T: MapEntry>(context: &mut Context, name: u32, size: i32, values: In<T>) -> Result {
    let (index, holds_colors) = find_map(name)?;
    ensure!((1..=MAX_MAP_SIZE as i32).contains(&size), INVALID_VALUE, "a map cannot have {size} entries");
    let takes_colors = name >= gl::PIXEL_MAP_R_TO_R;
    ensure!(takes_colors || size.count_ones() == 1, INVALID_VALUE, "{size} is not a power of two");
    let bytes = 0..size as usize * size_of::<T>();
    let memory = unpack_memory(context, values.as_bytes(), &bytes, size_of::<T>())?;
    let memory = memory.ok_or_else(|| error!(INVALID_VALUE, "a pointer is null"))?;
    let entry = |bytes: &[u8]| {
        let value: f64 = bytemuck::pod_read_unaligned::<T>(bytes).into();
        if holds_colors { saturate((value / T::ONE) as f32) } else { value as f32 }
    };
    context.pixel_transfer.maps[index] =
        memory.read(&mut context.gpu, &bytes, |_, data| Ok(data.chunks_exact(size_of::<T>()).map(entry).collect()))?;
    Ok(())
}

pub fn get_pixel_mapfv<T: MapEntry>(context: &mut Context, name: u32, out: Out<T>) -> Result {
    getn_pixel_mapfv(context, name, i32::MAX, out)
}

pub fn getn_pixel_mapfv<T: MapEntry>(context: &mut Context, name: u32, size: i32, out: Out<T>) -> Result {
    let (index, holds_colors) = find_map(name)?;
    let scale = if holds_colors { T::ONE } else { 1.0 };
    let entries: Vec<T> =
        context.pixel_transfer.maps[index].iter().map(|&v| T::nearest(f64::from(v) * scale)).collect();
    let bytes = 0..size_of_val(&entries[..]);
    let Some(mut memory) = pack_memory(context, (out.into_bytes(), capacity(size)), &bytes, size_of::<T>())? else {
        return Ok(());
    };
    memory.write(&mut context.gpu, &bytes, |_, data| {
        data.copy_from_slice(bytemuck::cast_slice(&entries));
        Ok(())
    })
}
