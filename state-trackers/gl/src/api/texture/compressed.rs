//! Commands that load a texture from compressed blocks, and give them back.

use tepui_pipe::PixelLayout;

use super::image::define;
use super::read::image_to_read;
use super::{commands, palette};
use crate::api::pixels::{capacity, pack_memory, unpack_memory};
use crate::api::transfer::Dimensions::{self, One, Three, Two};
use crate::api::transfer::{Destination, check_whole_blocks, checked_extent};
use crate::api::unsigned;
use crate::core::formats::{InternalFormat, Uses};
use crate::core::pixels::Memory;
use crate::core::texture::{Shape, TexImage, region};
use crate::core::{Context, Gpu};
use crate::error::Result;
use crate::gl::{self, Named};
use crate::memory::{In, Out};

/// Of an image no larger than a texture can be.
pub(super) fn compressed_size(Shape { format, size: [width, height, layers], .. }: Shape) -> usize {
    PixelLayout::packed(format.storage, width, height).layer_stride * layers as usize
}

/// Tightly packed, and not empty.
struct Blocks {
    memory: Memory<In<u8>>,
    shape: Shape,
}

impl Blocks {
    fn new(context: &Context, shape: Shape, length: i32, data: In<u8>) -> Result<Option<Self>> {
        let expected = compressed_size(shape);
        ensure!(usize::try_from(length) == Ok(expected), INVALID_VALUE, "the image has {expected} bytes, not {length}");
        Ok(unpack_memory(context, data, &(0..expected), 1)?.map(|memory| Self { memory, shape }))
    }

    fn read(&self, gpu: &mut Gpu, with: impl FnOnce(&mut Gpu, &[u8]) -> Result) -> Result {
        self.memory.read(gpu, &(0..compressed_size(self.shape)), with)
    }

    fn write_to(&self, gpu: &mut Gpu, place: &tepui_pipe::Image, origin: [u32; 3]) -> Result {
        let Shape { format, size, .. } = self.shape;
        let layout = PixelLayout::packed(format.storage, size[0], size[1]);
        self.read(gpu, |gpu, data| {
            Ok(gpu.pipe.write_texture(&place.texture, &region(place, origin, size), &layout, data)?)
        })
    }

    /// OpenGL ES cannot ask for them again.
    fn keep(&self, context: &mut Context, to: &Destination, origin: [u32; 3]) -> Result {
        if !context.is_desktop() {
            return Ok(());
        }
        self.read(&mut context.gpu, |_, data| to.texture.lock().keep_blocks(to.slot, origin, self.shape.size, data))
    }
}

fn compressed_format(context: &Context, name: u32) -> Result<&'static InternalFormat> {
    match InternalFormat::find(context.features, name, Uses::TEXTURE) {
        Some(format) if format.is_compressed() => Ok(format),
        _ => bad_enum!(name, "a compressed format"),
    }
}

fn compressed_tex_image(
    context: &mut Context,
    (dimensions, target, level): (Dimensions, u32, i32),
    size: [i32; 3],
    border: i32,
    (format, length, data): (u32, i32, In<u8>),
) -> Result {
    if palette::formats(context).any(|paletted| paletted == format) {
        let to = Destination::new(context, dimensions, target, 0)?;
        return palette::load(context, &to, level, to.checked_size(context, size, border)?, (format, length, data));
    }
    let to = Destination::or_proxy(context, dimensions, target, level)?;
    let shape = Shape::new(compressed_format(context, format)?, to.checked_size(context, size, border)?);
    to.check_format(shape.format)?;
    ensure!(border == 0, INVALID_OPERATION, "a compressed image cannot have a border");
    if to.is_proxy {
        return to.set_proxy(context, Some(shape));
    }
    let blocks = Blocks::new(context, shape, length, data)?;
    let image = TexImage { shape, is_unsized: false, place: None };
    define(context, &to, image, blocks.is_some(), |gpu, _, place| {
        blocks.as_ref().map_or(Ok(()), |blocks| blocks.write_to(gpu, place, [0; 3]))
    })?;
    blocks.map_or(Ok(()), |blocks| blocks.keep(context, &to, [0; 3]))?;
    to.texture.lock().follow_change(&mut context.gpu, &context.shared, to.slot)
}

fn compressed_tex_sub_image(
    context: &mut Context,
    (dimensions, target, level): (Dimensions, u32, i32),
    offset: [i32; 3],
    size: [i32; 3],
    (format, length, data): (u32, i32, In<u8>),
) -> Result {
    let to = Destination::new(context, dimensions, target, level)?;
    let is_paletted = palette::formats(context).any(|paletted| paletted == format);
    ensure!(!is_paletted, INVALID_OPERATION, "a paletted image cannot be changed in part");
    let (format, size) = (compressed_format(context, format)?, checked_extent(size)?);
    unsigned::<u32, _>(length, "the image's size")?;
    let (image, origin, size) = to.part(offset, size)?;
    let stored = image.shape.format;
    ensure!(stored == format, INVALID_OPERATION, "the image's format is {}", Named(stored.name));
    ensure!(format.name != gl::ETC1_RGB8_OES, INVALID_OPERATION, "an ETC1 image cannot be changed in part");
    check_whole_blocks(image.shape, origin, size)?;
    let blocks = Blocks::new(context, Shape::new(format, size), length, data)?;
    let (Some(blocks), Some(place)) = (blocks, &image.place) else { return Ok(()) };
    blocks.write_to(&mut context.gpu, place, origin)?;
    blocks.keep(context, &to, origin)?;
    to.texture.lock().follow_change(&mut context.gpu, &context.shared, to.slot)
}

fn get_blocks(context: &mut Context, target: u32, level: i32, room: (Out<u8>, usize)) -> Result {
    let (from, image) = image_to_read(context, target, level)?;
    let shape = image.map(|image| image.shape).filter(|shape| shape.format.is_compressed());
    let bytes = 0..compressed_size(shape.ok_or_else(|| error!(INVALID_OPERATION, "the image is not compressed"))?);
    let Some(mut memory) = pack_memory(context, room, &bytes, 1)? else { return Ok(()) };
    memory.write(&mut context.gpu, &bytes, |gpu, data| from.texture.lock().read_blocks(gpu, from.slot, data))
}

commands! {
    compressed_tex_image1d(target: u32, level: i32, format: u32, w: i32, border: i32, length: i32, data: In<u8>)
        => compressed_tex_image((One, target, level), [w, 1, 1], border, (format, length, data));
    compressed_tex_image2d(target: u32, level: i32, format: u32, w: i32, h: i32, border: i32, length: i32, data: In<u8>)
        => compressed_tex_image((Two, target, level), [w, h, 1], border, (format, length, data));
    compressed_tex_image3d(
        target: u32, level: i32, format: u32, w: i32, h: i32, d: i32, border: i32, length: i32, data: In<u8>
    ) => compressed_tex_image((Three, target, level), [w, h, d], border, (format, length, data));
    compressed_tex_sub_image1d(target: u32, level: i32, x: i32, w: i32, format: u32, length: i32, data: In<u8>)
        => compressed_tex_sub_image((One, target, level), [x, 0, 0], [w, 1, 1], (format, length, data));
    compressed_tex_sub_image2d(
        target: u32, level: i32, x: i32, y: i32, w: i32, h: i32, format: u32, length: i32, data: In<u8>
    ) => compressed_tex_sub_image((Two, target, level), [x, y, 0], [w, h, 1], (format, length, data));
    compressed_tex_sub_image3d(
        target: u32, level: i32, x: i32, y: i32, z: i32, w: i32, h: i32, d: i32, format: u32, length: i32, data: In<u8>
    ) => compressed_tex_sub_image((Three, target, level), [x, y, z], [w, h, d], (format, length, data));
    get_compressed_tex_image(target: u32, level: i32, out: Out<u8>) => get_blocks(target, level, (out, usize::MAX));
    getn_compressed_tex_image(target: u32, level: i32, size: i32, out: Out<u8>)
        => get_blocks(target, level, (out, capacity(size)));
}
