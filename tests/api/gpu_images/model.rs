//! Random clears, uploads and blits, against a model. They leave images fast-cleared, compressed or expanded in every
//! order.

use fastrand::Rng;
use tepui_tests::desktop::*;
use tepui_tests::{Context, assert_no_error, generate, read_pixels, uniform};

const STEPS: usize = 70;
/// The longest side of what is compared after each step.
const WINDOW: i32 = 40;
/// The size, the layers, the levels and the samples. The first two are large enough for fast clears.
const SHAPES: [([i32; 2], i32, i32, i32); 5] =
    [([320, 290], 1, 1, 1), ([320, 290], 1, 1, 2), ([290, 300], 3, 9, 1), ([70, 33], 2, 1, 8), ([70, 33], 1, 1, 1)];

/// Red, green and blue, the top byte of the depth, and the stencil value. All samples are alike.
type Pixel = [u8; 5];
/// The corner and the size.
type Rect = [i32; 4];

const PARTS: [(u32, std::ops::Range<usize>); 3] =
    [(COLOR_BUFFER_BIT, 0..3), (DEPTH_BUFFER_BIT, 3..4), (STENCIL_BUFFER_BIT, 4..5)];

/// One layer of one level of a colour texture and a depth texture.
struct Image {
    target: u32,
    textures: [u32; 2],
    level: i32,
    layer: i32,
    size: [i32; 2],
    samples: i32,
    framebuffer: u32,
    pixels: Vec<Pixel>,
}

fn places([x, y, width, height]: Rect) -> impl Iterator<Item = [i32; 2]> {
    (y..y + height).flat_map(move |y| (x..x + width).map(move |x| [x, y]))
}

fn random_rect(rng: &mut Rng, size: [i32; 2], longest: i32) -> Rect {
    let [width, height] = size.map(|side| rng.i32(1..=side.min(longest)));
    [rng.i32(0..=size[0] - width), rng.i32(0..=size[1] - height), width, height]
}

impl Image {
    fn all_of(depth_format: u32, (size, layers, levels, samples): ([i32; 2], i32, i32, i32)) -> Vec<Self> {
        let samples = samples.min(tepui_tests::integer(MAX_SAMPLES));
        let target = if samples > 1 { TEXTURE_2D_MULTISAMPLE_ARRAY } else { TEXTURE_2D_ARRAY };
        let textures = [RGBA8, depth_format].map(|format| unsafe {
            let name = generate(GenTextures);
            BindTexture(target, name);
            match samples {
                1 => TexStorage3D(target, levels, format, size[0], size[1], layers),
                _ => TexImage3DMultisample(target, samples, format, size[0], size[1], layers, TRUE),
            }
            name
        });
        let image = |level: i32, layer| unsafe {
            let (framebuffer, size) = (generate(GenFramebuffers), size.map(|side| (side >> level).max(1)));
            let point = if has_stencil(depth_format) { DEPTH_STENCIL_ATTACHMENT } else { DEPTH_ATTACHMENT };
            BindFramebuffer(FRAMEBUFFER, framebuffer);
            FramebufferTextureLayer(FRAMEBUFFER, COLOR_ATTACHMENT0, textures[0], level, layer);
            FramebufferTextureLayer(FRAMEBUFFER, point, textures[1], level, layer);
            let pixels = vec![[0; 5]; (size[0] * size[1]) as usize];
            Self { target, textures, level, layer, size, samples, framebuffer, pixels }
        };
        (0..levels).flat_map(|level| (0..layers).map(move |layer| image(level, layer))).collect()
    }

    fn whole(&self) -> Rect {
        [0, 0, self.size[0], self.size[1]]
    }

    fn get(&self, rect: Rect) -> Vec<Pixel> {
        places(rect).map(|[x, y]| self.pixels[(y * self.size[0] + x) as usize]).collect()
    }

    fn set(&mut self, rect: Rect, mask: u32, values: impl IntoIterator<Item = Pixel>) {
        for ([x, y], value) in places(rect).zip(values) {
            for (_, bytes) in PARTS.into_iter().filter(|(bit, _)| mask & bit != 0) {
                self.pixels[(y * self.size[0] + x) as usize][bytes.clone()].copy_from_slice(&value[bytes]);
            }
        }
    }

    fn clear(&mut self, rect: Rect, mask: u32, value: Pixel) {
        let [red, green, blue, depth, _] = value.map(|byte| f32::from(byte) / 255.0);
        unsafe {
            BindFramebuffer(FRAMEBUFFER, self.framebuffer);
            ClearColor(red, green, blue, 1.0);
            ClearDepth(depth.into());
            ClearStencil(value[4].into());
            Enable(SCISSOR_TEST);
            Scissor(rect[0], rect[1], rect[2], rect[3]);
            Clear(mask);
            Disable(SCISSOR_TEST);
        }
        self.set(rect, mask, std::iter::repeat(value));
    }

    fn upload(&mut self, rect: Rect, all: u32, values: Vec<Pixel>) {
        let colors = values.iter().map(|&[red, green, blue, ..]| [red, green, blue, 255]).collect::<Vec<_>>();
        let depths = values.iter().map(|&[.., depth, stencil]| [stencil, depth, depth, depth]).collect();
        let depth_kind = match all & STENCIL_BUFFER_BIT {
            0 => (DEPTH_COMPONENT, UNSIGNED_INT),
            _ => (DEPTH_STENCIL, UNSIGNED_INT_24_8),
        };
        let [x, y, width, height] = rect;
        for (texture, ((format, kind), data)) in
            self.textures.into_iter().zip([((RGBA, UNSIGNED_BYTE), colors), (depth_kind, depths)])
        {
            unsafe {
                BindTexture(self.target, texture);
                let data = data.as_ptr().cast();
                TexSubImage3D(self.target, self.level, x, y, self.layer, width, height, 1, format, kind, data);
            }
        }
        self.set(rect, all, values);
    }

    fn read(&self, rect: Rect, all: u32) -> Vec<Pixel> {
        let ([x, y, width, height], count) = (rect, (rect[2] * rect[3]) as usize);
        let (mut depths, mut stencils) = (vec![0f32; count], vec![0u32; count]);
        unsafe {
            BindFramebuffer(FRAMEBUFFER, self.framebuffer);
            ReadPixels(x, y, width, height, DEPTH_COMPONENT, FLOAT, depths.as_mut_ptr().cast());
            if all & STENCIL_BUFFER_BIT != 0 {
                ReadPixels(x, y, width, height, STENCIL_INDEX, UNSIGNED_INT, stencils.as_mut_ptr().cast());
            }
        }
        let pixels = read_pixels::<u8>(rect).into_iter().zip(depths).zip(stencils);
        pixels.map(|(([r, g, b, _], depth), stencil)| [r, g, b, (depth * 255.0).round() as u8, stencil as u8]).collect()
    }

    /// Colour and depth, as a shader sees them. `programs` are for one sample and for several.
    fn sample(&self, rect: Rect, programs: [u32; 2], probe: u32) -> Vec<[u8; 4]> {
        unsafe {
            UseProgram(programs[usize::from(self.samples > 1)]);
            for (unit, texture) in [(1, self.textures[1]), (0, self.textures[0])] {
                ActiveTexture(TEXTURE0 + unit);
                BindTexture(self.target, texture);
            }
            Uniform1i(uniform("depths"), 1);
            Uniform4i(uniform("start"), rect[0], rect[1], self.layer, self.level + self.samples - 1);
            BindFramebuffer(FRAMEBUFFER, probe);
            Viewport(0, 0, rect[2], rect[3]);
            DrawArrays(TRIANGLES, 0, 3);
        }
        read_pixels([0, 0, rect[2], rect[3]])
    }
}

fn has_stencil(format: u32) -> bool {
    matches!(format, DEPTH24_STENCIL8 | DEPTH32F_STENCIL8)
}

fn fetching_program(sampler: &str) -> u32 {
    super::covering_program(&format!(
        "uniform {sampler} colors, depths; uniform ivec4 start;
        void main() {{
            ivec3 at = start.xyz + ivec3(gl_FragCoord.xy, 0);
            color = vec4(texelFetch(colors, at, start.w).rgb, texelFetch(depths, at, start.w).r);
        }}"
    ))
}

/// `to` is where the rectangle's corner goes.
fn blit(source: &Image, rect: Rect, target: u32, to: [i32; 2], mask: u32) -> Vec<Pixel> {
    let [x, y, width, height] = rect;
    unsafe {
        BindFramebuffer(READ_FRAMEBUFFER, source.framebuffer);
        BindFramebuffer(DRAW_FRAMEBUFFER, target);
        BlitFramebuffer(x, y, x + width, y + height, to[0], to[1], to[0] + width, to[1] + height, mask, NEAREST);
    }
    source.get(rect)
}

pub fn follow(seed: u64, depth_format: u32) {
    let (_context, rng) = (Context::compatibility(), &mut Rng::with_seed(seed));
    let all = COLOR_BUFFER_BIT | DEPTH_BUFFER_BIT | if has_stencil(depth_format) { STENCIL_BUFFER_BIT } else { 0 };
    let programs = ["sampler2DArray", "sampler2DMSArray"].map(fetching_program);
    let probe = tepui_tests::framebuffer([WINDOW; 2], 0, &[(COLOR_ATTACHMENT0, RGBA8)]);
    let mut textures = SHAPES.map(|shape| Image::all_of(depth_format, shape));
    let pixel = |rng: &mut Rng| [(); 5].map(|()| rng.u8(..));
    for step in 0..STEPS {
        let [(to, to_image), (from, from_image)] = [(); 2].map(|()| {
            let texture = rng.usize(..textures.len());
            (texture, rng.usize(..textures[texture].len()))
        });
        let (source, target) = (&textures[from][from_image], &textures[to][to_image]);
        let mask = PARTS.iter().map(|(bit, _)| bit).filter(|_| rng.u8(..4) != 0).sum::<u32>() & all;
        let common = [0, 1].map(|axis| source.size[axis].min(target.size[axis]));
        let can_blit = (from, from_image) != (to, to_image) && (source.samples == 1 || target.samples == 1);
        let rect = if rng.bool() { target.whole() } else { random_rect(rng, target.size, i32::MAX) };
        match rng.u8(..5) {
            0 if target.samples == 1 => {
                let rect = random_rect(rng, target.size, 100);
                textures[to][to_image].upload(rect, all, places(rect).map(|_| pixel(rng)).collect());
            }
            1 | 2 if can_blit => {
                let is_whole = source.size == target.size && rng.bool();
                let read = if is_whole { source.whole() } else { random_rect(rng, common, 100) };
                let is_moved = source.samples == 1 && target.samples == 1;
                let corner =
                    [0, 1].map(|at| if is_moved { rng.i32(0..=target.size[at] - read[at + 2]) } else { read[at] });
                let values = blit(source, read, target.framebuffer, corner, mask);
                textures[to][to_image].set([corner[0], corner[1], read[2], read[3]], mask, values);
            }
            _ => textures[to][to_image].clear(rect, mask, pixel(rng)),
        }
        assert_no_error();

        // Half of the time the target stays as the step left it.
        let image = if rng.bool() { &textures[to][to_image] } else { &textures[from][from_image] };
        let rect = random_rect(rng, image.size, WINDOW);
        let expected = image.get(rect);
        if image.samples == 1 && rng.bool() {
            assert!(image.read(rect, all) == expected, "step {step} of seed {seed} reads other pixels");
        } else {
            let sampled = image.sample(rect, programs, probe);
            let expected = expected.into_iter().map(|[red, green, blue, depth, _]| [red, green, blue, depth]);
            assert!(sampled.into_iter().eq(expected), "step {step} of seed {seed} samples other pixels");
        }
    }
}
