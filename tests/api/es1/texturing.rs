//! Texture environments, coordinates and images, against Mesa.

use tepui_tests::{parameters, texture};

use super::*;

fn noise(count: usize, seed: u32) -> Vec<u8> {
    (0..count as u32).map(|index| ((index + 97 * seed + 1).pow(2).wrapping_mul(2_654_435_761) >> 24) as u8).collect()
}

fn image(target: u32, format: u32, seed: u32) {
    unsafe { TexImage2D(target, 0, format as i32, 8, 8, 0, format, UNSIGNED_BYTE, noise(256, seed).as_ptr().cast()) };
}

/// Makes a unit active, with a new texture that covers [`square`].
fn unit(index: u32, format: u32) {
    unsafe {
        ActiveTexture(TEXTURE0 + index);
        ClientActiveTexture(TEXTURE0 + index);
        texture(TEXTURE_2D);
        image(TEXTURE_2D, format, index);
        array(TEXTURE_COORD_ARRAY, &UNIT_SQUARE);
        Enable(TEXTURE_2D);
        TexEnvfv(TEXTURE_ENV, TEXTURE_ENV_COLOR, [0.8, 0.1, 0.5, 0.3].as_ptr());
    }
}

fn env(pairs: &[(u32, u32)]) {
    pairs.iter().for_each(|&(name, value)| unsafe { TexEnvi(TEXTURE_ENV, name, value as i32) });
}

/// A pixel whose centre is near a texel's edge may take either texel.
const TEXEL_EDGES: Tolerance = ROUNDING.except(0.02);

#[test]
fn each_mode_on_each_format() {
    compare(|gallery| {
        array(COLOR_ARRAY, &COLORS);
        for format in [ALPHA, LUMINANCE, LUMINANCE_ALPHA, RGB, RGBA] {
            unit(0, format);
            let decal = matches!(format, RGB | RGBA).then_some(DECAL);
            for mode in [REPLACE, MODULATE, BLEND, ADD].into_iter().chain(decal) {
                env(&[(TEXTURE_ENV_MODE, mode)]);
                picture(gallery, format!("{format:x} {mode:x}"), ROUNDING, square);
            }
        }
    });
}

#[test]
fn combiners() {
    compare(|gallery| {
        array(COLOR_ARRAY, &COLORS);
        unit(0, RGBA);
        unit(1, RGBA);
        env(&[(TEXTURE_ENV_MODE, COMBINE)]);
        let functions = [REPLACE, MODULATE, ADD, ADD_SIGNED, INTERPOLATE, SUBTRACT, DOT3_RGB, DOT3_RGBA];
        let sources = [TEXTURE, CONSTANT, PRIMARY_COLOR, PREVIOUS, TEXTURE0];
        let operands = [SRC_ALPHA, ONE_MINUS_SRC_ALPHA, SRC_COLOR, ONE_MINUS_SRC_COLOR];
        for case in 0..24 {
            env(&[(COMBINE_RGB, functions[case % 8]), (COMBINE_ALPHA, functions[(case + 1) % 6])]);
            env(&[(RGB_SCALE, 1 << (case / 8)), (ALPHA_SCALE, 1 << (case / 6 % 3))]);
            for argument in 0..3 {
                let pick = case + argument as usize;
                env(&[(SRC0_RGB + argument, sources[pick % 5]), (SRC0_ALPHA + argument, sources[2 * pick % 5])]);
                env(&[(OPERAND0_RGB + argument, operands[(pick + case / 4) % 4])]);
                env(&[(OPERAND0_ALPHA + argument, operands[pick / 2 % 2])]);
            }
            picture(gallery, case, ROUNDING, square);
        }
    });
}

#[test]
fn units_and_coordinates() {
    compare(|gallery| unsafe {
        for index in 0..8 {
            unit(index, RGBA);
            env(&[(TEXTURE_ENV_MODE, [REPLACE, DECAL, BLEND][index as usize % 3])]);
        }
        picture(gallery, "eight units", ROUNDING, square);
        parameters(TEXTURE_2D, &[(TEXTURE_MIN_FILTER, LINEAR_MIPMAP_LINEAR)]);
        picture(gallery, "the last is incomplete", ROUNDING, square);
        ActiveTexture(TEXTURE6);
        MatrixMode(TEXTURE);
        Rotatef(25.0, 0.0, 0.0, 1.0);
        picture(gallery, "matrix", TEXEL_EDGES, square);
        MultMatrixf([1.0, 0.0, 0.0, 0.7, 0.0, 1.0, 0.0, 0.2, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0].as_ptr());
        picture(gallery, "projective matrix", TEXEL_EDGES, square);
        LoadIdentity();
        ClientActiveTexture(TEXTURE6);
        let coords = [[0.0, 0.0, 0.0, 1.0], [2.0, 0.0, 0.0, 2.0], [0.0, 0.6, 0.0, 0.6], [1.5, 1.5, 0.0, 1.5]];
        array(TEXTURE_COORD_ARRAY, &coords);
        picture(gallery, "q", TEXEL_EDGES, square);
        DisableClientState(TEXTURE_COORD_ARRAY);
        MultiTexCoord4f(TEXTURE6, 0.9, 1.4, 0.0, 2.0);
        picture(gallery, "current coordinates", ROUNDING, square);
    });
}

#[test]
fn cube_maps_with_generated_coordinates() {
    compare(|gallery| unsafe {
        perspective();
        unit(0, RGB);
        texture(TEXTURE_CUBE_MAP_OES);
        (0..6).for_each(|face| image(TEXTURE_CUBE_MAP_POSITIVE_X_OES + face, RGB, face));
        DisableClientState(TEXTURE_COORD_ARRAY);
        enable(&[TEXTURE_CUBE_MAP_OES, TEXTURE_GEN_STR_OES]);
        picture(gallery, "reflection", TEXEL_EDGES, sheet);
    });
}

#[test]
fn normals_as_coordinates() {
    let _context = context();
    texture(TEXTURE_CUBE_MAP_OES);
    unsafe {
        for face in 0..6u8 {
            let target = TEXTURE_CUBE_MAP_POSITIVE_X_OES + u32::from(face);
            TexImage2D(target, 0, ALPHA as i32, 1, 1, 0, ALPHA, UNSIGNED_BYTE, [face].as_ptr().cast());
        }
        enable(&[TEXTURE_CUBE_MAP_OES, TEXTURE_GEN_STR_OES]);
        TexGeniOES(TEXTURE_GEN_STR_OES, TEXTURE_GEN_MODE_OES, NORMAL_MAP_OES as i32);
        Rotatef(90.0, 0.0, 0.0, 1.0);
        for ([x, y, z], face) in [([1.0, 0.0, 0.1], 2), ([0.0, 1.0, 0.1], 1), ([0.1, 0.0, -1.0], 5)] {
            Normal3f(x, y, z);
            square();
            assert_eq!(tepui_tests::pixel(20, 40)[3], face);
        }
    }
}

#[test]
fn mipmaps_follow_the_base_level() {
    compare(|gallery| unsafe {
        unit(0, RGBA);
        parameters(TEXTURE_2D, &[(GENERATE_MIPMAP, 1), (TEXTURE_MIN_FILTER, NEAREST_MIPMAP_NEAREST)]);
        TexEnvf(TEXTURE_FILTER_CONTROL_EXT, TEXTURE_LOD_BIAS_EXT, 5.0);
        image(TEXTURE_2D, RGBA, 3);
        picture(gallery, "new", ROUNDING, square);
        TexSubImage2D(TEXTURE_2D, 0, 0, 0, 4, 4, RGBA, UNSIGNED_BYTE, [255u8; 64].as_ptr().cast());
        picture(gallery, "changed", ROUNDING, square);
        CopyTexSubImage2D(TEXTURE_2D, 0, 4, 4, 0, 0, 4, 4);
        picture(gallery, "copied into", ROUNDING, square);
        CopyTexImage2D(TEXTURE_2D, 0, RGB, 28, 28, 8, 8, 0);
        picture(gallery, "copied", ROUNDING, square);
    });
}

#[test]
fn paletted_images() {
    compare(|gallery| unsafe {
        unit(0, RGBA);
        parameters(TEXTURE_2D, &[(TEXTURE_MIN_FILTER, NEAREST_MIPMAP_NEAREST)]);
        for index in 0..10 {
            let (bits, entry) = (4 << (index / 5), [3, 4, 2, 2, 2][index % 5]);
            let data = noise((entry << bits) + (64 + 16 + 4) * bits / 8 + 1, index as u32);
            let format = PALETTE4_RGB8_OES + index as u32;
            CompressedTexImage2D(TEXTURE_2D, -3, format, 8, 8, 0, data.len() as i32, data.as_ptr().cast());
            for bias in [0.0, 5.0, 6.0] {
                TexEnvf(TEXTURE_FILTER_CONTROL_EXT, TEXTURE_LOD_BIAS_EXT, bias);
                picture(gallery, format!("{format:x} {bias}"), ROUNDING, square);
            }
        }
    });
}

#[test]
fn sprites_and_rectangles() {
    compare(|gallery| unsafe {
        unit(0, RGBA);
        Color4f(1.0, 0.8, 0.6, 1.0);
        Scalef(0.5, 0.5, 1.0);
        PointSize(16.0);
        Enable(POINT_SPRITE_OES);
        TexEnvi(POINT_SPRITE_OES, COORD_REPLACE_OES, 1);
        picture(gallery, "sprites", ROUNDING, || draw(POINTS, &SQUARE));
        Disable(POINT_SPRITE_OES);
        TexParameteriv(TEXTURE_2D, TEXTURE_CROP_RECT_OES, [1, 6, 4, -4].as_ptr());
        picture(gallery, "rectangles", ROUNDING, || {
            Enable(DEPTH_TEST);
            DrawTexfOES(8.0, 4.0, 0.25, 32.0, 16.0);
            square();
            DrawTexxOES(fixed(40.0), fixed(40.0), fixed(0.75), fixed(32.0), fixed(32.0));
        });
    });
}
