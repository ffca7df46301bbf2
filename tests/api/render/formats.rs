//! Every texture format: sampled, and rendered to where that is allowed.

use tepui_tests::*;

use super::format_table::{FORMATS, Format, Kind, random_pixels};
use super::scene::*;

const TEXTURE: [i32; 2] = [13, 7];

fn upload(internal: u32, layout: u32, data_type: u32) {
    let [width, height] = TEXTURE;
    let pixels = random_pixels(&mut rng(), data_type, (width + 3) * height);
    texture(gl::TEXTURE_2D);
    unsafe {
        gl::TexImage2D(gl::TEXTURE_2D, 0, internal as i32, width, height, 0, layout, data_type, pixels.as_ptr().cast());
    }
}

/// Draws the bound texture, texel for pixel, to a new buffer that loses nothing.
pub fn show_texels(kind: Kind, size: [i32; 2]) {
    target(size, kind.widest());
    let prefix = kind.prefix();
    let declarations = format!("uniform highp {prefix}sampler2D image; in vec2 uv; out {prefix}vec4 color;");
    program(QUAD_SHADER, &format!("{declarations} void main() {{ color = texture(image, uv); }}"));
    draw_quad();
}

fn show_filtered() {
    parameters(gl::TEXTURE_2D, &[(gl::TEXTURE_MIN_FILTER, gl::LINEAR), (gl::TEXTURE_MAG_FILTER, gl::LINEAR)]);
    show_texels(Kind::Float, SMALL);
}

#[test]
fn sized_formats_are_sampled() {
    compare_with_mesa(|gallery| {
        for format in FORMATS {
            for (index, &data_type) in format.types.iter().enumerate() {
                upload(format.internal, format.layout, data_type);
                show_texels(format.kind, TEXTURE);
                let tolerance = if index == 0 { format.decoded() } else { format.rounded(1.0) };
                format.kind.add(gallery, format!("{} from {data_type:#x}", format.name), tolerance);
            }
        }
    });
}

#[test]
fn sized_formats_are_filtered() {
    compare_with_mesa(|gallery| {
        for format in FORMATS.iter().filter(|format| !format.kind.is_integer()) {
            upload(format.internal, format.layout, format.types[0]);
            show_filtered();
            gallery.add::<f32>(format.name, super::filters::WEIGHTS);
        }
    });
}

#[test]
fn unsized_formats_are_sampled() {
    compare_with_mesa(|gallery| {
        let mut cases = vec![
            (("BGRA", gl::BGRA_EXT), gl::UNSIGNED_BYTE),
            (("RGB", gl::RGB), gl::UNSIGNED_SHORT_5_6_5),
            (("RGBA", gl::RGBA), gl::UNSIGNED_SHORT_4_4_4_4),
            (("RGBA", gl::RGBA), gl::UNSIGNED_SHORT_5_5_5_1),
            (("RGBA", gl::RGBA), gl::UNSIGNED_INT_2_10_10_10_REV),
        ];
        for layout in named![RGBA, RGB, LUMINANCE_ALPHA, LUMINANCE, ALPHA] {
            cases.extend([gl::UNSIGNED_BYTE, gl::HALF_FLOAT_OES, gl::FLOAT].map(|data_type| (layout, data_type)));
        }
        for ((name, layout), data_type) in cases {
            upload(layout, layout, data_type);
            show_texels(Kind::Float, TEXTURE);
            gallery.add::<f32>(format!("{name} from {data_type:#x}"), FLOAT);
            show_filtered();
            gallery.add::<f32>(format!("{name} from {data_type:#x}, filtered"), super::filters::WEIGHTS);
        }
    });
}

#[test]
fn compressed_formats_are_sampled() {
    // Eleven bits may be widened to 16 before they are normalised. S3TC leaves its interpolation's rounding open.
    let [eleven_bits, srgb, s3tc] = [1.0 / 2047.0, 0.5 / 255.0, 2.01 / 255.0].map(Tolerance::within);
    let groups: [(&[_], usize, Tolerance); 8] = [
        (&named![ETC1_RGB8_OES, COMPRESSED_RGB8_ETC2, COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2], 8, FLOAT),
        (&named![COMPRESSED_RGBA8_ETC2_EAC], 16, FLOAT),
        (&named![COMPRESSED_SRGB8_ETC2, COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2], 8, srgb),
        (&named![COMPRESSED_SRGB8_ALPHA8_ETC2_EAC], 16, srgb),
        (&named![COMPRESSED_R11_EAC, COMPRESSED_SIGNED_R11_EAC], 8, eleven_bits),
        (&named![COMPRESSED_RG11_EAC, COMPRESSED_SIGNED_RG11_EAC], 16, eleven_bits),
        (&named![COMPRESSED_RGB_S3TC_DXT1_EXT, COMPRESSED_RGBA_S3TC_DXT1_EXT], 8, s3tc),
        (&named![COMPRESSED_RGBA_S3TC_DXT3_EXT, COMPRESSED_RGBA_S3TC_DXT5_EXT], 16, s3tc),
    ];
    compare_with_mesa(|gallery| {
        for (formats, block_bytes, tolerance) in groups {
            for &(name, format) in formats {
                let mut blocks = random_bytes(&mut rng(), 16 * 16 * block_bytes);
                if format == gl::ETC1_RGB8_OES {
                    // A difference that overflows means nothing in ETC1, so the bases stay mid-range.
                    let bases = blocks.chunks_mut(8).flat_map(|block| &mut block[..3]);
                    bases.for_each(|base| *base = *base & 0x3f | 0x40);
                }
                texture(gl::TEXTURE_2D);
                let (length, data) = (blocks.len() as i32, blocks.as_ptr().cast());
                unsafe { gl::CompressedTexImage2D(gl::TEXTURE_2D, 0, format, 62, 61, 0, length, data) };
                show_texels(Kind::Float, [62, 61]);
                gallery.add::<f32>(name, tolerance);
            }
        }
    });
}

#[test]
fn depth_formats_are_sampled() {
    let cases = [
        (gl::DEPTH_COMPONENT16, gl::DEPTH_COMPONENT, gl::UNSIGNED_SHORT),
        (gl::DEPTH_COMPONENT16, gl::DEPTH_COMPONENT, gl::UNSIGNED_INT),
        (gl::DEPTH_COMPONENT24, gl::DEPTH_COMPONENT, gl::UNSIGNED_INT),
        (gl::DEPTH_COMPONENT32F, gl::DEPTH_COMPONENT, gl::FLOAT),
        (gl::DEPTH24_STENCIL8, gl::DEPTH_STENCIL, gl::UNSIGNED_INT_24_8),
        (gl::DEPTH32F_STENCIL8, gl::DEPTH_STENCIL, gl::FLOAT_32_UNSIGNED_INT_24_8_REV),
    ];
    compare_with_mesa(|gallery| {
        let ([width, height], mut rng) = (TEXTURE, rng());
        for (internal, layout, data_type) in cases {
            let floats = [gl::FLOAT, gl::FLOAT_32_UNSIGNED_INT_24_8_REV].contains(&data_type);
            let words: Vec<_> = (0..256).map(|_| if floats { rng.f32().to_bits() } else { rng.u32(..) }).collect();
            let (name, data) = (texture(gl::TEXTURE_2D), words.as_ptr().cast());
            unsafe { gl::TexImage2D(gl::TEXTURE_2D, 0, internal as i32, width, height, 0, layout, data_type, data) };
            show_texels(Kind::Float, TEXTURE);
            gallery.add::<f32>(format!("{internal:#x} from {data_type:#x}"), Tolerance::within(1.01 / 65535.0));
            if layout == gl::DEPTH_STENCIL {
                target(TEXTURE, gl::RGBA8);
                unsafe { gl::FramebufferTexture2D(gl::FRAMEBUFFER, gl::STENCIL_ATTACHMENT, gl::TEXTURE_2D, name, 0) };
                show_stencil();
                gallery.add::<u8>(format!("stencil of {internal:#x}"), Tolerance::EXACT);
            }
        }
    });
}

#[test]
fn formats_are_rendered_to_and_read_back() {
    compare_with_mesa(|gallery| {
        for format in Format::renderable() {
            let name = texture(gl::TEXTURE_2D);
            target(SMALL, gl::RGBA8);
            unsafe {
                gl::TexStorage2D(gl::TEXTURE_2D, 1, format.internal, SMALL[0], SMALL[1]);
                gl::FramebufferTexture2D(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, gl::TEXTURE_2D, name, 0);
            }
            format.paint(1);
            format.add(gallery, format.name, 1.0);
            show_texels(format.kind, SMALL);
            format.kind.add(gallery, format!("{}, sampled", format.name), format.rounded(1.0));
        }
    });
}

#[test]
fn formats_are_cleared_and_masked() {
    fn clear_buffer(kind: Kind, [red, green, blue]: [u32; 3]) {
        let floats = [red as f32 / 128.0, green as f32 / 128.0, blue as f32 / 128.0, 1.0];
        match kind {
            Kind::Uint => unsafe { gl::ClearBufferuiv(gl::COLOR, 0, [red, green, blue, 2].as_ptr()) },
            Kind::Int => unsafe {
                gl::ClearBufferiv(gl::COLOR, 0, [red as i32, -(green as i32), blue as i32, 2].as_ptr())
            },
            _ => unsafe { gl::ClearBufferfv(gl::COLOR, 0, floats.as_ptr()) },
        }
    }
    compare_with_mesa(|gallery| unsafe {
        for format in Format::renderable() {
            target(SMALL, format.internal);
            clear_buffer(format.kind, [30, 70, 110]);
            gl::Enable(gl::SCISSOR_TEST);
            gl::Scissor(3, 2, 20, 9);
            gl::ColorMask(1, 0, 1, 0);
            format.paint(2);
            gl::Scissor(10, 7, 21, 12);
            gl::ColorMask(0, 1, 1, 1);
            clear_buffer(format.kind, [5, 120, 41]);
            gl::ColorMask(1, 1, 1, 1);
            gl::Scissor(25, 1, 5, 20);
            clear_buffer(format.kind, [99, 9, 1]);
            gl::Disable(gl::SCISSOR_TEST);
            format.add(gallery, format.name, 1.0);
        }
    });
}
