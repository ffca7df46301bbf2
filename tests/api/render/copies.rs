//! Blits, copies to textures, generated mipmaps, and drawing into layers and levels.

use tepui_tests::*;

use super::format_table::{FORMATS, Format, Kind, random_pixels};
use super::formats::show_texels;
use super::scene::*;

fn blit(from: u32, to: u32, [a, b, c, d]: [i32; 4], [e, f, g, h]: [i32; 4], mask: u32, filter: u32) {
    unsafe {
        gl::BindFramebuffer(gl::READ_FRAMEBUFFER, from);
        gl::BindFramebuffer(gl::DRAW_FRAMEBUFFER, to);
        gl::BlitFramebuffer(a, b, c, d, e, f, g, h, mask, filter);
        gl::BindFramebuffer(gl::FRAMEBUFFER, to);
    }
}

#[test]
fn blits_scale_mirror_and_clip() {
    // No ratio puts a pixel's centre on the boundary between two texels.
    let cases = [
        ([0, 0, 203, 147], [0, 0, 203, 147]),
        ([5, 9, 105, 80], [70, 33, 170, 104]),
        ([5, 9, 105, 80], [170, 33, 70, 104]),
        ([5, 80, 105, 9], [70, 33, 170, 104]),
        ([105, 80, 5, 9], [170, 104, 70, 33]),
        ([0, 0, 203, 147], [10, 20, 91, 69]),
        ([20, 30, 41, 47], [200, 3, 1, 140]),
        ([20, 30, 60, 70], [-30, -21, 90, 99]),
        ([-20, -10, 230, 160], [-25, -7, 225, 163]),
    ];
    compare_with_mesa(|gallery| unsafe {
        let from = target(LARGE, gl::RGBA8);
        paint("", "color = noise(1u);");
        let to = target(LARGE, gl::RGBA8);
        for (name, filter) in named![NEAREST, LINEAR] {
            for (source, destination) in cases {
                for scissored in [false, true] {
                    clear([0.2; 4]);
                    if scissored {
                        gl::Enable(gl::SCISSOR_TEST);
                        gl::Scissor(41, 37, 99, 51);
                    }
                    blit(from, to, source, destination, gl::COLOR_BUFFER_BIT, filter);
                    gl::Disable(gl::SCISSOR_TEST);
                    // Eight bits of weight on each axis, and the result's rounding.
                    let tolerance = if filter == gl::LINEAR { Tolerance::within(3.0) } else { Tolerance::EXACT };
                    gallery.add::<u8>(format!("{name} {source:?} {destination:?} {scissored}"), tolerance);
                }
            }
        }
    });
}

#[test]
fn blits_convert_to_and_from_every_format() {
    compare_with_mesa(|gallery| {
        let whole = [0, 0, SMALL[0], SMALL[1]];
        for format in Format::renderable() {
            let own = target(SMALL, format.internal);
            format.paint(1);
            let wide = target(SMALL, format.kind.widest());
            blit(own, wide, whole, [SMALL[0], 0, 0, SMALL[1]], gl::COLOR_BUFFER_BIT, gl::NEAREST);
            format.kind.add(gallery, format!("from {}", format.name), format.rounded(1.0));
            format.paint(2);
            blit(wide, own, whole, whole, gl::COLOR_BUFFER_BIT, gl::NEAREST);
            format.add(gallery, format!("to {}", format.name), 1.0);
        }
    });
}

#[test]
fn depth_and_stencil_are_blitted_and_resolved() {
    compare_with_mesa(|gallery| unsafe {
        let both = gl::DEPTH_BUFFER_BIT | gl::STENCIL_BUFFER_BIT;
        let whole = [0, 0, LARGE[0], LARGE[1]];
        for (samples, destination) in [(0, whole), (0, [190, 7, 11, 140]), (4, whole)] {
            for mask in [gl::DEPTH_BUFFER_BIT, gl::STENCIL_BUFFER_BIT, both] {
                let from = full_target(LARGE, samples);
                clear([0.0; 4]);
                gl::Enable(gl::DEPTH_TEST);
                gl::Enable(gl::STENCIL_TEST);
                gl::StencilFunc(gl::ALWAYS, 0xa5, 0xff);
                gl::StencilOp(gl::KEEP, gl::KEEP, gl::REPLACE);
                // All of a pixel's samples agree, so that it does not matter which is taken.
                paint("", "color = noise(1u); gl_FragDepth = color.x; if (color.y < 0.5) discard;");
                let to = full_target(LARGE, 0);
                gl::ClearBufferfi(gl::DEPTH_STENCIL, 0, 0.6, 3);
                gl::Clear(gl::COLOR_BUFFER_BIT);
                blit(from, to, whole, destination, mask, gl::NEAREST);
                gl::Disable(gl::STENCIL_TEST);
                paint("", "color = vec4(1); gl_FragDepth = uv.x;");
                gallery.add::<u8>(format!("depth {samples} {destination:?} {mask:#x}"), EDGES);
                show_stencil();
                gallery.add::<u8>(format!("stencil {samples} {destination:?} {mask:#x}"), Tolerance::EXACT);
            }
        }
    });
}

#[test]
fn a_part_is_resolved() {
    compare_with_mesa(|gallery| {
        let from = full_target(LARGE, 4);
        clear([0.0; 4]);
        shade_vertices("flat");
        draw_triangles(&mut rng(), 10, 1.0);
        let to = target(LARGE, gl::RGBA8);
        clear([0.2; 4]);
        blit(from, to, [33, 21, 170, 99], [33, 21, 170, 99], gl::COLOR_BUFFER_BIT, gl::NEAREST);
        gallery.add::<u8>("part", EDGES);
    });
}

#[test]
fn pixels_are_copied_to_textures() {
    compare_with_mesa(|gallery| unsafe {
        let rgba = Format::of(gl::RGBA8);
        let narrower =
            named![RGBA, RGB, LUMINANCE_ALPHA, LUMINANCE, ALPHA, RGB8, RG8, R8].map(|(name, to)| (name, rgba, to));
        let same = Format::renderable().filter(|format| format.kind != Kind::Snorm);
        for (name, from, to) in narrower.into_iter().chain(same.map(|format| (format.name, format, format.internal))) {
            target(SMALL, from.internal);
            from.paint(1);
            texture(gl::TEXTURE_2D);
            gl::CopyTexImage2D(gl::TEXTURE_2D, 0, to, 3, 2, 29, 17, 0);
            from.paint(2);
            gl::CopyTexSubImage2D(gl::TEXTURE_2D, 0, 11, 5, 20, 9, 13, 7);
            show_texels(from.kind, [29, 17]);
            from.kind.add(gallery, format!("{} to {name}", from.name), from.rounded(1.0));
        }
    });
}

/// The filter is open, but a box is recommended (section 3.8.10.5), and for even sizes both drivers use one.
#[test]
fn mipmaps_are_generated_in_every_format() {
    compare_with_mesa(|gallery| unsafe {
        let generates = |format: &&Format| format.renderable && !format.kind.is_integer();
        for format in FORMATS.iter().filter(generates) {
            let (mut pixels, internal) = (random_pixels(&mut rng(), format.types[0], 32 * 8), format.internal as i32);
            // An alpha of one or two bits would round too coarsely to compare.
            match format.internal {
                gl::RGB5_A1 => pixels.iter_mut().step_by(2).for_each(|low| *low |= 1),
                gl::RGB10_A2 => pixels.iter_mut().skip(3).step_by(4).for_each(|high| *high |= 0xc0),
                _ => {}
            }
            texture(gl::TEXTURE_2D);
            gl::TexImage2D(
                gl::TEXTURE_2D,
                0,
                internal,
                32,
                8,
                0,
                format.layout,
                format.types[0],
                pixels.as_ptr().cast(),
            );
            gl::GenerateMipmap(gl::TEXTURE_2D);
            for level in [1, 2, 5] {
                parameters(gl::TEXTURE_2D, &[(gl::TEXTURE_BASE_LEVEL, level)]);
                show_texels(format.kind, [32 >> level, (8 >> level).max(1)]);
                gallery.add::<f32>(format!("{} level {level}", format.name), format.rounded(level.into()));
            }
        }
    });
}

#[test]
fn layers_faces_and_levels_are_drawn_copied_and_reduced() {
    compare_with_mesa(|gallery| unsafe {
        for (kind, target_name, at) in [
            ("2DArray", gl::TEXTURE_2D_ARRAY, "vec3(uv, floor(noise(1u).x * 4.0))"),
            ("3D", gl::TEXTURE_3D, "vec3(uv, noise(1u).x + 0.0001)"),
            ("Cube", gl::TEXTURE_CUBE_MAP, "noise(1u).xyz * vec3(1.0, 1.0003, 1.0007) - 0.5001"),
        ] {
            let (name, is_cube) = (texture(target_name), target_name == gl::TEXTURE_CUBE_MAP);
            if is_cube {
                gl::TexStorage2D(target_name, 4, gl::RGBA8, 16, 16);
            } else {
                gl::TexStorage3D(target_name, 4, gl::RGBA8, 16, 16, 4);
            }
            let draw_into = |level: i32, layer: i32| {
                let (point, face) = (gl::COLOR_ATTACHMENT0, gl::TEXTURE_CUBE_MAP_POSITIVE_X + layer as u32);
                target([16 >> level; 2], gl::RGBA8);
                paint("", "color = noise(9u);");
                if is_cube {
                    gl::CopyTexSubImage2D(face, level, 0, 0, 0, 0, 16 >> level, 16 >> level);
                    gl::FramebufferTexture2D(gl::FRAMEBUFFER, point, face, name, level);
                } else {
                    gl::CopyTexSubImage3D(target_name, level, 0, 0, layer, 0, 0, 16 >> level, 16 >> level);
                    gl::FramebufferTextureLayer(gl::FRAMEBUFFER, point, name, level, layer);
                }
                paint("", &format!("color = noise({layer}u); if (uv.x < uv.y * 0.77) discard;"));
            };
            (0..if is_cube { 6 } else { 4 }).for_each(|layer| draw_into(0, layer));
            gl::GenerateMipmap(target_name);
            draw_into(1, 1);
            parameters(target_name, &[(gl::TEXTURE_MIN_FILTER, gl::NEAREST_MIPMAP_NEAREST)]);
            target([64, 64], gl::RGBA8);
            for level in 0..4 {
                paint(
                    &format!("uniform highp sampler{kind} image;"),
                    &format!("color = textureLod(image, {at}, {level}.0);"),
                );
                gallery.add::<u8>(
                    format!("{kind} level {level}"),
                    Tolerance::within(1.0 + f64::from(level)).except(0.002),
                );
            }
        }
    });
}
