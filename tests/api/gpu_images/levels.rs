//! The driver tells the colour and depth blocks where a level lies, and the sampler works it out by itself.

use fastrand::Rng;
use tepui_tests::desktop::*;
use tepui_tests::{Context, framebuffer, pixel, texture, uniform};

/// Elements of every size, each with how its texels are given and the side of its blocks.
const FORMATS: [(u32, u32, i32); 9] = [
    (R8, RED, 1),
    (RG8, RED, 1),
    (RGBA8, RED, 1),
    (RGBA16, RED, 1),
    (RGBA32F, RED, 1),
    (COMPRESSED_RED_RGTC1, RED, 4),
    (COMPRESSED_RG_RGTC2, RED, 4),
    (DEPTH_COMPONENT16, DEPTH_COMPONENT, 1),
    (DEPTH_COMPONENT32F, DEPTH_COMPONENT, 1),
];

/// Each with its sampler, and the coordinates of the last texel of its last layer.
const TARGETS: [(u32, &str, &str); 4] = [
    (TEXTURE_2D, "sampler2D", "vec2(1)"),
    (TEXTURE_2D_ARRAY, "sampler2DArray", "vec3(1, 1, 100)"),
    (TEXTURE_3D, "sampler3D", "vec3(1)"),
    (TEXTURE_CUBE_MAP, "samplerCube", "vec3(-0.9999, -0.9999, -1)"),
];

/// Leaves it bound, and gives each level's size.
fn random_texture(rng: &mut Rng, target: u32, format: u32) -> Vec<[i32; 3]> {
    let [width, height] = [(); 2].map(|()| (rng.i32(1..600) >> rng.u8(..3)).max(1));
    let size = match target {
        TEXTURE_2D => [width, height, 1],
        TEXTURE_CUBE_MAP => [width, width, 1],
        _ => [width, height, rng.i32(1..6)],
    };
    let shrinking = if target == TEXTURE_3D { 3 } else { 2 };
    let levels = size[..shrinking].iter().max().unwrap().ilog2() as i32 + 1;
    texture(target);
    let wraps = [TEXTURE_WRAP_S, TEXTURE_WRAP_T, TEXTURE_WRAP_R].map(|name| (name, CLAMP_TO_EDGE));
    tepui_tests::parameters(target, &[&wraps[..], &[(TEXTURE_MIN_FILTER, NEAREST_MIPMAP_NEAREST)]].concat());
    match target {
        TEXTURE_2D | TEXTURE_CUBE_MAP => unsafe { TexStorage2D(target, levels, format, size[0], size[1]) },
        _ => unsafe { TexStorage3D(target, levels, format, size[0], size[1], size[2]) },
    }
    let side = |level: i32, axis: usize| if axis < shrinking { (size[axis] >> level).max(1) } else { size[axis] };
    (0..levels).map(|level| [0, 1, 2].map(|axis| side(level, axis))).collect()
}

fn mark(level: i32) -> u8 {
    100 + 10 * level as u8
}

/// Marks the last element of each level, and looks for it there.
pub fn find_each(seed: u64) {
    let (_context, rng) = (Context::compatibility(), &mut Rng::with_seed(seed));
    framebuffer([1; 2], 0, &[(COLOR_ATTACHMENT0, RGBA8)]);
    for (target, sampler, point) in TARGETS {
        let lookup = format!("color = textureLod(image, {point}, level);");
        let source = format!("uniform {sampler} image; uniform float level; void main() {{ {lookup} }}");
        unsafe { UseProgram(super::covering_program(&source)) };
        let can_be_volume = |&(_, given, block): &(u32, u32, i32)| target != TEXTURE_3D || (given, block) == (RED, 1);
        for (format, given, block) in FORMATS.into_iter().filter(can_be_volume) {
            let levels = random_texture(rng, target, format);
            for (level, &[width, height, layers]) in (0..).zip(&levels) {
                let ([x, y], texels) = ([width, height].map(|side| (side - 1) / block * block), [mark(level); 16]);
                let (width, height, kind, data) = (width - x, height - y, UNSIGNED_BYTE, texels.as_ptr().cast());
                let face = if target == TEXTURE_2D { target } else { TEXTURE_CUBE_MAP_NEGATIVE_Z };
                unsafe {
                    match target {
                        TEXTURE_2D | TEXTURE_CUBE_MAP => {
                            TexSubImage2D(face, level, x, y, width, height, given, kind, data)
                        }
                        _ => TexSubImage3D(target, level, x, y, layers - 1, width, height, 1, given, kind, data),
                    }
                }
            }
            for level in 0..levels.len() as i32 {
                unsafe {
                    Uniform1f(uniform("level"), level as f32);
                    DrawArrays(TRIANGLES, 0, 3);
                }
                assert_eq!(pixel(0, 0)[0], mark(level), "level {level} of {format:#x} {:?} as {sampler}", levels[0]);
            }
        }
    }
}
