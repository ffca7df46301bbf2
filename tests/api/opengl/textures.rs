//! How a texture's images add up to something that can be sampled.

use std::ptr;

use tepui_tests::gl::*;

use super::support::*;

fn set(name: u32, value: u32) {
    unsafe { TexParameteri(TEXTURE_2D, name, value as i32) };
}

/// Gives a function that samples unit 0's 2D texture at a level of detail.
fn level_sampler() -> impl Fn(f32) -> [u8; 4] {
    let fragment =
        "uniform sampler2D s; uniform float lod; out vec4 o; void main() { o = textureLod(s, vec2(0.5), lod); }";
    let location = unsafe { GetUniformLocation(program(COVER, fragment), c"lod".as_ptr()) };
    move |lod| {
        unsafe { Uniform1f(location, lod) };
        painted()
    }
}

#[test]
fn levels_may_come_in_any_order_and_change_later() {
    conforms(|_| unsafe {
        let (sample, colors) = (level_sampler(), [RED_PIXEL, GREEN_PIXEL, BLUE_PIXEL]);
        let levels = || [0.0, 1.0, 2.0].map(&sample);
        for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0], [1, 0, 2]] {
            BindTexture(TEXTURE_2D, generate(GenTextures));
            for level in order {
                assert_eq!(levels(), [BLACK_PIXEL; 3]);
                load_level(TEXTURE_2D, level, 4 >> level, colors[level as usize]);
            }
            assert_eq!(levels(), colors);
        }
        load_level(TEXTURE_2D, 0, 16, [9; 4]);
        assert_eq!(levels(), [BLACK_PIXEL; 3]);
        set(TEXTURE_BASE_LEVEL, 1);
        assert_eq!(levels(), [GREEN_PIXEL, BLUE_PIXEL, BLUE_PIXEL]);
        set(TEXTURE_BASE_LEVEL, 0);
        set(TEXTURE_MAX_LEVEL, 0);
        assert_eq!(levels(), [[9; 4]; 3]);
        load_level(TEXTURE_2D, 0, 4, RED_PIXEL);
        set(TEXTURE_MAX_LEVEL, 2);
        assert_eq!(levels(), colors);
    });
}

#[test]
fn an_attached_level_survives_the_making_of_mipmaps() {
    promises(|_| unsafe {
        let (sample, target) = (level_sampler(), framebuffer(texture(RED_PIXEL)));
        clear_to(GREEN_PIXEL);
        GenerateMipmap(TEXTURE_2D);
        assert_eq!(integer(FRAMEBUFFER_BINDING), target);
        clear_to(BLUE_PIXEL);
        BindFramebuffer(FRAMEBUFFER, 0);
        set(TEXTURE_MIN_FILTER, NEAREST_MIPMAP_NEAREST);
        assert_eq!([0.0, 2.0].map(sample), [BLUE_PIXEL, GREEN_PIXEL]);
    });
}

#[test]
fn a_cube_map_needs_six_matching_faces() {
    conforms(|_| {
        program(COVER, "uniform samplerCube s; out vec4 o; void main() { o = texture(s, vec3(0, -1, 0)); }");
        empty_texture(TEXTURE_CUBE_MAP);
        for face in (0..6).rev() {
            load_level(TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, if face == 5 { 2 } else { 4 }, [face as u8; 4]);
            assert_eq!(painted(), BLACK_PIXEL);
        }
        load_level(TEXTURE_CUBE_MAP_NEGATIVE_Z, 0, 4, RED_PIXEL);
        assert_eq!(painted(), [3; 4]);
    });
}

#[test]
fn copies_take_pixels_from_the_read_buffer() {
    conforms(|_| unsafe {
        framebuffer(texture(RED_PIXEL));
        TexSubImage2D(TEXTURE_2D, 0, 2, 2, 1, 1, RGBA, UNSIGNED_BYTE, address(&GREEN_PIXEL));
        CopyTexSubImage2D(TEXTURE_2D, 0, 0, 0, 2, 2, 1, 1);
        assert_eq!(corner(), GREEN_PIXEL);
        sampling_program();
        empty_texture(TEXTURE_2D);
        CopyTexImage2D(TEXTURE_2D, 0, LUMINANCE, 1, 1, 1, 1, 0);
        BindFramebuffer(FRAMEBUFFER, 0);
        assert_eq!(painted(), [255; 4]);
    });
}

#[test]
fn unsized_srgb_is_decoded_unless_that_is_turned_off() {
    promises(|_| unsafe {
        sampling_program();
        for (format, alpha) in [(SRGB_EXT, 255), (SRGB_ALPHA_EXT, 188)] {
            empty_texture(TEXTURE_2D);
            TexImage2D(TEXTURE_2D, 0, format as i32, 1, 1, 0, format, UNSIGNED_BYTE, ptr::null());
            TexSubImage2D(TEXTURE_2D, 0, 0, 0, 1, 1, format, UNSIGNED_BYTE, address(&[188u8; 4]));
            assert_eq!(painted(), [128, 128, 128, alpha]);
            set(TEXTURE_SRGB_DECODE_EXT, SKIP_DECODE_EXT);
            assert_eq!(painted(), [188, 188, 188, alpha]);
        }
    });
}

#[test]
fn the_storage_extension_has_sized_luminance_and_alpha() {
    promises(|_| unsafe {
        sampling_program();
        let (bytes, floats) = ([51u8, 102], [0.2f32, 0.4]);
        let formats = [
            (ALPHA8_EXT, ALPHA, UNSIGNED_BYTE, address(&bytes), [0, 0, 0, 51]),
            (LUMINANCE8_EXT, LUMINANCE, UNSIGNED_BYTE, address(&bytes), [51, 51, 51, 255]),
            (LUMINANCE_ALPHA32F_EXT, LUMINANCE_ALPHA, FLOAT, address(&floats), [51, 51, 51, 102]),
        ];
        for (internal, format, kind, pixels, expected) in formats {
            empty_texture(TEXTURE_2D);
            TexStorage2DEXT(TEXTURE_2D, 1, internal, 1, 1);
            TexSubImage2D(TEXTURE_2D, 0, 0, 0, 1, 1, format, kind, pixels);
            assert_eq!((parameter(GetTexParameteriv, TEXTURE_2D, TEXTURE_IMMUTABLE_FORMAT), painted()), (1, expected));
        }
    });
}

#[test]
fn s3tc_takes_plain_pixels_in_whole_blocks() {
    conforms(|_| unsafe {
        sampling_program();
        empty_texture(TEXTURE_2D);
        TexImage2D(
            TEXTURE_2D,
            0,
            COMPRESSED_RGB_S3TC_DXT1_EXT as i32,
            8,
            8,
            0,
            RGBA,
            UNSIGNED_BYTE,
            address(&[RED_PIXEL; 64]),
        );
        let update = |at| TexSubImage2D(TEXTURE_2D, 0, at, at, 4, 4, RGBA, UNSIGNED_BYTE, address(&[GREEN_PIXEL; 16]));
        raises!(INVALID_OPERATION, update(2));
        assert_eq!(painted(), RED_PIXEL);
        update(4);
        assert_eq!(painted(), GREEN_PIXEL);
    });
}
