//! Filters, wrap modes, levels of detail and each of GLSL's lookups, on every kind of texture.

use tepui_tests::*;

use super::scene::*;

/// The specification does not bound a filter weight's precision. Eight bits are usual, which for
/// texels that differ by up to 2 cost 1/128 over the two or three axes. A coordinate or a level that is
/// within rounding of a boundary may fall on either side.
pub const WEIGHTS: Tolerance = Tolerance::within(1.0 / 80.0).except(0.005);
/// The scale factor may be anything from the largest derivative to the sum of them (section 3.8.10).
/// Both drivers take lengths, but Mesa's logarithm is linear between powers of two: 0.045 of a level.
const LEVELS: Tolerance = Tolerance::within(0.05).except(0.02);

const SIZE: [i32; 2] = [61, 47];
const MIN_FILTERS: [(&str, u32); 6] =
    named![NEAREST, LINEAR, NEAREST_MIPMAP_NEAREST, LINEAR_MIPMAP_NEAREST, NEAREST_MIPMAP_LINEAR, LINEAR_MIPMAP_LINEAR];
const WRAPS: [(&str, u32); 3] = named![REPEAT, CLAMP_TO_EDGE, MIRRORED_REPEAT];

#[derive(Clone, Copy)]
struct Shape {
    /// As in GLSL's sampler types.
    name: &'static str,
    target: u32,
    size: [i32; 3],
    /// Coordinates, from `p`, which runs from -1.3 to 2.3 or so.
    at: &'static str,
}

const FLAT: Shape = Shape { name: "2D", target: gl::TEXTURE_2D, size: [32, 16, 1], at: "p.xy" };
const ODD: Shape = Shape { size: [27, 11, 1], ..FLAT };
const VOLUME: Shape = Shape { name: "3D", target: gl::TEXTURE_3D, size: [16, 9, 6], at: "p" };
const ARRAY: Shape =
    Shape { name: "2DArray", target: gl::TEXTURE_2D_ARRAY, size: [19, 16, 3], at: "vec3(p.xy, 2.0 * p.z)" };
const CUBE: Shape = Shape { name: "Cube", target: gl::TEXTURE_CUBE_MAP, size: [16, 16, 6], at: "direction" };
const TABLE: Shape = Shape { size: [23, 1, 1], ..FLAT };
const SHAPES: [Shape; 6] = [FLAT, ODD, TABLE, VOLUME, ARRAY, CUBE];

impl Shape {
    /// Binds a new texture with different noise in each level.
    fn fill(self, internal: u32) {
        let (Self { target, size: [width, height, depth], .. }, mut rng) = (self, rng());
        let (levels, layered) = (width.ilog2() as i32 + 1, [gl::TEXTURE_3D, gl::TEXTURE_2D_ARRAY].contains(&target));
        let (layout, data_type) = match internal {
            gl::RGBA8 | gl::SRGB8_ALPHA8 => (gl::RGBA, gl::UNSIGNED_BYTE),
            gl::RGBA16F | gl::RGBA32F => (gl::RGBA, gl::FLOAT),
            gl::DEPTH_COMPONENT32F => (gl::DEPTH_COMPONENT, gl::FLOAT),
            gl::DEPTH24_STENCIL8 => (gl::DEPTH_STENCIL, gl::UNSIGNED_INT_24_8),
            _ => (gl::DEPTH_COMPONENT, gl::UNSIGNED_INT),
        };
        texture(target);
        unsafe {
            if layered {
                gl::TexStorage3D(target, levels, internal, width, height, depth);
            } else {
                gl::TexStorage2D(target, levels, internal, width, height);
            }
            for level in 0..levels {
                let [w, h, d] = self.size.map(|extent| (extent >> level).max(1));
                let d = if target == gl::TEXTURE_3D { d } else { depth };
                for z in 0..d {
                    let word = |_| if data_type == gl::FLOAT { rng.f32().to_bits() } else { rng.u32(..) };
                    let mut words: Vec<_> = (0..4 * w * h).map(word).collect();
                    if target == CUBE.target {
                        // A filter's value at a corner is open unless the three texels there agree (section 3.8.10.2).
                        let texel_words = if internal == gl::RGBA16F { 4 } else { 1 };
                        for corner in [0, w - 1, w * (h - 1), w * h - 1] {
                            words[(corner * texel_words) as usize..][..texel_words as usize]
                                .fill(0x3f40_80c0 - level as u32 * 0x10_1010);
                        }
                    }
                    let face =
                        if self.target == CUBE.target { gl::TEXTURE_CUBE_MAP_POSITIVE_X + z as u32 } else { target };
                    if layered {
                        gl::TexSubImage3D(target, level, 0, 0, z, w, h, 1, layout, data_type, words.as_ptr().cast());
                    } else {
                        gl::TexSubImage2D(face, level, 0, 0, w, h, layout, data_type, words.as_ptr().cast());
                    }
                }
            }
        }
    }

    fn filter(self, min: u32, mag: u32) {
        parameters(self.target, &[(gl::TEXTURE_MIN_FILTER, min), (gl::TEXTURE_MAG_FILTER, mag)]);
    }

    /// Uses a program that draws `lookup`, in which `AT` stands for the shape's coordinates.
    fn shade(self, suffix: &str, lookup: &str) {
        let body = format!(
            "vec2 q = gl_FragCoord.xy / vec2({}, {});
            vec3 p = vec3(q * 3.5871 - 1.3013 + q.yx * vec2(0.1137, -0.0931), q.x * 1.913 + q.y * 1.377 - 1.1003);
            vec3 direction = noise(3u).xyz * vec3(1.0, 1.0003, 1.0007) - 0.5001;
            float lod = q.x * 7.013 + q.y * 0.171 - 1.5;
            color = vec4({});",
            SIZE[0],
            SIZE[1],
            lookup.replace("AT", self.at)
        );
        shade(&format!("uniform highp sampler{}{suffix} image;", self.name), &body);
    }

    fn add(self, gallery: &mut Gallery, name: impl std::fmt::Display, tolerance: Tolerance) {
        draw_quad();
        gallery.add::<f32>(format!("{} {:?} {name}", self.name, self.size), tolerance);
    }
}

fn on_floats(draw: impl FnOnce(&mut Gallery)) {
    compare_with_mesa(|gallery| {
        target(SIZE, gl::RGBA32F);
        draw(gallery);
    });
}

#[test]
fn every_filter_at_an_explicit_level() {
    on_floats(|gallery| {
        for shape in SHAPES {
            shape.shade("", "textureLod(image, AT, lod)");
            for (format, internal) in named![RGBA8, RGBA16F] {
                shape.fill(internal);
                for (min_name, min) in MIN_FILTERS {
                    for (mag_name, mag) in named![NEAREST, LINEAR] {
                        shape.filter(min, mag);
                        shape.add(gallery, format!("{format} {min_name} {mag_name}"), WEIGHTS);
                    }
                }
            }
        }
    });
}

#[test]
fn every_wrap_mode_on_each_axis() {
    on_floats(|gallery| {
        for shape in [FLAT, ODD, TABLE, VOLUME, ARRAY] {
            for lookup in ["textureLod(image, AT, 0.0)", "textureLodOffset(image, AT, 1.0, OFFSET)"] {
                let offset = if shape.target == VOLUME.target { "ivec3(-8, 7, 3)" } else { "ivec2(7, -8)" };
                shape.shade("", &lookup.replace("OFFSET", offset));
                for ((format, internal), (filter_name, filter)) in [
                    (("RGBA8", gl::RGBA8), MIN_FILTERS[2]),
                    (("RGBA8", gl::RGBA8), MIN_FILTERS[3]),
                    (("RGBA32F", gl::RGBA32F), MIN_FILTERS[3]),
                ] {
                    shape.fill(internal);
                    shape.filter(filter, if filter == gl::LINEAR_MIPMAP_NEAREST { gl::LINEAR } else { gl::NEAREST });
                    for first in 0..3 {
                        let [s, t, r] = [0, 1, 2].map(|axis| WRAPS[(first + axis) % 3]);
                        parameters(
                            shape.target,
                            &[(gl::TEXTURE_WRAP_S, s.1), (gl::TEXTURE_WRAP_T, t.1), (gl::TEXTURE_WRAP_R, r.1)],
                        );
                        shape.add(gallery, format!("{lookup} {format} {filter_name} {} {} {}", s.0, t.0, r.0), WEIGHTS);
                    }
                }
            }
        }
    });
}

#[test]
fn levels_follow_derivatives_and_bias() {
    // Within a quad these are linear, so that it does not matter which pixels a derivative is taken from.
    let lookups = [
        "texture(image, AT * 0.3)",
        "texture(image, AT * 2.1)",
        "texture(image, AT, lod - 2.0)",
        "textureGrad(image, AT, vec3(0.02, 0.01, 0.03).AXES * exp2(lod), vec3(-0.01, 0.03, 0.0).AXES)",
        "textureGradOffset(image, AT, vec3(0.01, 0.0, 0.0).AXES, vec3(0.0, 0.03, 0.02).AXES * exp2(lod), OFFSET)",
        "textureOffset(image, AT, OFFSET, 1.3)",
        "textureProj(image, vec4(p * 3.0, 2.0))",
        "textureProjLodOffset(image, vec4(p * 3.0, -2.0), lod, OFFSET)",
    ];
    on_floats(|gallery| {
        for shape in [FLAT, ODD, VOLUME, ARRAY] {
            shape.fill(gl::RGBA8);
            shape.filter(gl::LINEAR_MIPMAP_LINEAR, gl::LINEAR);
            let (axes, offset) =
                if shape.target == VOLUME.target { ("xyz", "ivec3(1, -2, 3)") } else { ("xy", "ivec2(-3, 2)") };
            for lookup in lookups.iter().filter(|lookup| shape.target != ARRAY.target || !lookup.contains("Proj")) {
                shape.shade("", &lookup.replace("AXES", axes).replace("OFFSET", offset));
                shape.add(gallery, lookup, LEVELS);
            }
        }
    });
}

#[test]
fn cube_levels_follow_derivatives() {
    on_floats(|gallery| {
        CUBE.fill(gl::RGBA8);
        CUBE.filter(gl::LINEAR_MIPMAP_LINEAR, gl::LINEAR);
        for face in ["xyz", "yzx", "zxy"] {
            for side in ["1.0", "-1.0"] {
                let on_face = format!("vec3(q * 1.9 - 0.95, {side}).{face} * 3.0");
                CUBE.shade("", &format!("texture(image, {on_face}, lod + 1.0)"));
                CUBE.add(gallery, &on_face, LEVELS);
                let gradients = format!("vec3(0.3, 0.1, 0).{face} * exp2(lod), vec3(0, 0.2, 0).{face}");
                CUBE.shade("", &format!("textureGrad(image, {on_face}, {gradients})"));
                CUBE.add(gallery, format!("{on_face} with gradients"), LEVELS);
            }
        }
    });
}

#[test]
fn levels_are_clamped() {
    on_floats(|gallery| {
        for shape in [ODD, VOLUME, ARRAY, CUBE] {
            shape.fill(gl::RGBA8);
            shape.shade("", "textureLod(image, AT, lod)");
            for (filter_name, filter) in [MIN_FILTERS[1], MIN_FILTERS[2], MIN_FILTERS[5]] {
                shape.filter(filter, gl::NEAREST);
                for clamps @ (base, max, min_lod, max_lod) in [
                    (1, 1000, -1000.0, 1000.0),
                    (0, 2, 0.7, 9.0),
                    (1, 3, -1.0, 1.3),
                    (2, 2, 0.0, 5.0),
                    (9, 20, -3.0, -1.0),
                ] {
                    parameters(shape.target, &[(gl::TEXTURE_BASE_LEVEL, base), (gl::TEXTURE_MAX_LEVEL, max)]);
                    unsafe {
                        gl::TexParameterf(shape.target, gl::TEXTURE_MIN_LOD, min_lod);
                        gl::TexParameterf(shape.target, gl::TEXTURE_MAX_LOD, max_lod);
                    }
                    shape.add(gallery, format!("{filter_name} {clamps:?}"), WEIGHTS);
                }
            }
        }
    });
}

#[test]
fn texels_and_sizes_are_fetched() {
    on_floats(|gallery| {
        for shape in [FLAT, ODD, VOLUME, ARRAY] {
            let axes = if shape.target == FLAT.target { 2 } else { 3 };
            // Mesa's `textureSize` takes one level for all fragments.
            let level = "int(noise(1u).x * 3.0)";
            let sizes =
                format!("ivec{axes}[](textureSize(image, 0), textureSize(image, 1), textureSize(image, 2))[{level}]");
            let size = if loader::is_mesa() { sizes } else { format!("textureSize(image, {level})") };
            let texel = format!("ivec{axes}(vec{axes}(noise(2u)) * vec{axes}({size}))");
            let (offset, back) = match (axes, shape.target) {
                (2, _) => ("ivec2(3, -2)", "ivec2(3, -2)"),
                (_, gl::TEXTURE_3D) => ("ivec3(3, -2, 1)", "ivec3(3, -2, 1)"),
                _ => ("ivec2(3, -2)", "ivec3(3, -2, 0)"),
            };
            shape.fill(gl::RGBA8);
            shape.filter(gl::LINEAR_MIPMAP_LINEAR, gl::LINEAR);
            for base in [0, 1] {
                parameters(shape.target, &[(gl::TEXTURE_BASE_LEVEL, base)]);
                for (name, lookup) in [
                    ("size", format!("{size}, ivec2(0)")),
                    ("fetch", format!("texelFetch(image, {texel}, {level})")),
                    ("offset", format!("texelFetchOffset(image, {texel} - {back}, {level}, {offset})")),
                ] {
                    shape.shade("", &lookup);
                    shape.add(gallery, format!("{name} from level {base}"), FLOAT);
                }
            }
        }
    });
}

#[test]
fn shadows_are_compared() {
    on_floats(|gallery| {
        let zero = "vec2(0), vec2(0)";
        for (shape, lookup) in [
            (ODD, "textureLod(image, vec3(AT, noise(5u).x), lod)".to_owned()),
            (FLAT, "textureProj(image, vec4(AT, noise(5u).x * 4.0, 4.0))".to_owned()),
            (ARRAY, format!("textureGrad(image, vec4(AT, noise(5u).x), {zero})")),
            (CUBE, "textureGrad(image, vec4(AT, noise(5u).x), vec3(0), vec3(0))".to_owned()),
        ] {
            shape.shade("Shadow", &lookup);
            for (format, internal) in named![DEPTH_COMPONENT16, DEPTH_COMPONENT24, DEPTH_COMPONENT32F, DEPTH24_STENCIL8]
            {
                shape.fill(internal);
                let functions = if internal == gl::DEPTH_COMPONENT24 { &COMPARISONS[..] } else { &COMPARISONS[3..4] };
                for (function_name, function) in functions {
                    let mode = (gl::TEXTURE_COMPARE_MODE, gl::COMPARE_REF_TO_TEXTURE);
                    parameters(shape.target, &[mode, (gl::TEXTURE_COMPARE_FUNC, *function)]);
                    for (min, mag) in [(gl::NEAREST, gl::NEAREST), (gl::LINEAR_MIPMAP_LINEAR, gl::LINEAR)] {
                        shape.filter(min, mag);
                        shape.add(gallery, format!("{format} {function_name} {min:#x}"), WEIGHTS);
                    }
                }
            }
        }
    });
}

#[test]
fn channels_are_swizzled() {
    on_floats(|gallery| {
        let sources = [gl::RED, gl::GREEN, gl::BLUE, gl::ALPHA, gl::ZERO, gl::ONE];
        FLAT.shade("", "textureLod(image, AT, 0.0)");
        for (format, internal) in named![RGBA8, SRGB8_ALPHA8, RGBA32F, DEPTH_COMPONENT16] {
            FLAT.fill(internal);
            for first in 0..sources.len() {
                let swizzle = [0, 1, 2, 3]
                    .map(|channel| (gl::TEXTURE_SWIZZLE_R + channel, sources[(first + 5 * channel as usize) % 6]));
                parameters(FLAT.target, &swizzle);
                FLAT.add(gallery, format!("{format} {first}"), WEIGHTS);
            }
        }
        FLAT.fill(gl::SRGB8_ALPHA8);
        parameters(FLAT.target, &[(gl::TEXTURE_SRGB_DECODE_EXT, gl::SKIP_DECODE_EXT)]);
        FLAT.add(gallery, "sRGB left encoded", WEIGHTS);
    });
}

#[test]
fn vertex_shaders_sample() {
    on_floats(|gallery| {
        ODD.fill(gl::RGBA8);
        ODD.filter(gl::LINEAR_MIPMAP_LINEAR, gl::LINEAR);
        program(
            "uniform sampler2D image; flat out vec4 texel;
            void main() {
                vec2 at = (vec2(gl_VertexID % 61, gl_VertexID / 61) + 0.5) / vec2(61, 47);
                texel = texture(image, at) * 0.5 + textureLod(image, at * 1.7, at.x * 4.0) * 0.5;
                gl_Position = vec4(at * 2.0 - 1.0, 0, 1);
                gl_PointSize = 1.0;
            }",
            "flat in vec4 texel; out vec4 color; void main() { color = texel; }",
        );
        unsafe { gl::DrawArrays(gl::POINTS, 0, SIZE[0] * SIZE[1]) };
        gallery.add::<f32>("points", WEIGHTS);
    });
}

/// The extension leaves the filter open, so this checks its purpose: stripes survive a footprint that lies along them.
#[test]
fn anisotropy_keeps_detail_across_the_footprint() {
    on_floats(|gallery| unsafe {
        let stripes: Vec<_> = (0..64 * 64).map(|texel| [if texel & 2 == 0 { 255u8 } else { 0 }; 4]).collect();
        texture(gl::TEXTURE_2D);
        gl::TexImage2D(
            gl::TEXTURE_2D,
            0,
            gl::RGBA8 as i32,
            64,
            64,
            0,
            gl::RGBA,
            gl::UNSIGNED_BYTE,
            stripes.as_ptr().cast(),
        );
        gl::GenerateMipmap(gl::TEXTURE_2D);
        FLAT.filter(gl::LINEAR_MIPMAP_LINEAR, gl::LINEAR);
        FLAT.shade("", "texture(image, gl_FragCoord.xy * vec2(1, 8) / 64.0)");
        for (anisotropy, contrast) in [(1.0, 0.0), (2.0, 0.0), (4.0, 0.5), (8.0, 1.0), (16.0, 1.0)] {
            gl::TexParameterf(gl::TEXTURE_2D, gl::TEXTURE_MAX_ANISOTROPY_EXT, anisotropy);
            FLAT.add(gallery, anisotropy, if anisotropy == 1.0 { LEVELS } else { Tolerance::NO_REFERENCE });
            let row = read_pixels::<f32>([0, 5, 4, 1]);
            assert!(loader::is_mesa() || (row[0][0] - row[2][0] - contrast).abs() < 0.02, "{anisotropy}: {row:?}");
        }
    });
}
