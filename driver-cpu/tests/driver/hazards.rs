//! Commands take effect in order, whatever is put off, moved or never written. Each test follows a
//! random sequence of them on a plain array.

use tepui_pipe::*;

use crate::rig::*;

fn random_rect(random: &mut Random) -> Rect {
    let whole = Rect::of_size(WIDTH, HEIGHT);
    let (x0, y0) = (random.below(whole.x1), random.below(whole.y1));
    let part = Rect { x0, y0, x1: x0 + 1 + random.below(whole.x1 - x0), y1: y0 + 1 + random.below(whole.y1 - y0) };
    [whole, part, Rect { x0: 0, y0: 0, ..part }][random.below(3) as usize]
}

fn pixels(rect: Rect) -> impl Iterator<Item = usize> {
    (rect.y0..rect.y1).flat_map(move |y| (rect.x0..rect.x1).map(move |x| (y * WIDTH as i32 + x) as usize))
}

fn strip(rect: Rect) -> [[f32; 4]; 4] {
    [[rect.x0, rect.y0], [rect.x1, rect.y0], [rect.x0, rect.y1], [rect.x1, rect.y1]]
        .map(|corner| from_subpixels(corner.map(|pixel| pixel * 256)))
}

#[test]
fn lazy_clears_are_never_seen() {
    let (mut rig, mut random) = (Rig::new(&devices().next_back().unwrap(), 1), Random(11));
    let images = [(); 2].map(|()| rig.image(Format::S8D24Unorm, 1));
    let mut models = [(); 2].map(|()| vec![0u32; (WIDTH * HEIGHT) as usize]);
    for step in 0..1500 {
        let (which, rect) = (usize::from(random.below(4) == 0), random_rect(&mut random));
        let (image, other) = (&images[which], models[1 - which].clone());
        (rig.state.framebuffer.depth, rig.state.framebuffer.stencil) = (Some(image.clone()), Some(image.clone()));
        let (depth, stencil) = (random.below(2) as u32, random.below(3) as u8 * 0x55);
        let (with_depth, stencil_mask) = (random.below(3) != 0, [0, 0x0f, 0xff][random.below(3) as usize]);
        let value = (depth * 0xffff_ff00) | u32::from(stencil);
        let mask = (u32::from(with_depth) * 0xffff_ff00) | u32::from(stencil_mask);
        let mut write = |mask: u32, value: &dyn Fn(usize) -> u32| {
            pixels(rect).for_each(|pixel| models[which][pixel] = models[which][pixel] & !mask | value(pixel) & mask);
        };
        match random.below(8) {
            0..=3 => {
                let clear = Clear {
                    depth: with_depth.then_some(depth as f32),
                    stencil: Some((stencil, stencil_mask)),
                    scissor: Some(rect),
                    ..Clear::default()
                };
                rig.context.clear(&rig.state.framebuffer, &clear).unwrap();
                write(mask, &|_| value);
            }
            4 => {
                let face = StencilFace {
                    pass: StencilOp::Replace,
                    reference: stencil,
                    write_mask: stencil_mask,
                    ..StencilFace::default()
                };
                rig.state.depth_stencil =
                    DepthStencil { depth_compare: Compare::Always, depth_write: with_depth, stencil: Some([face; 2]) };
                rig.draw(
                    Topology::TriangleStrip,
                    &strip(rect).map(|[x, y, _, w]| [x, y, depth as f32 * 2.0 - 1.0, w]),
                    0.0,
                );
                write(mask, &|_| value);
            }
            5 => {
                let (format, mask) = if with_depth { (Format::X8D24Unorm, !0xff) } else { (Format::S8D24Unorm, !0) };
                let size = [(rect.x1 - rect.x0) as u32, (rect.y1 - rect.y0) as u32, 1];
                let words: Vec<u32> = pixels(rect).map(|pixel| pixel as u32 * 977).collect();
                let region = Region { level: 0, origin: [rect.x0 as u32, rect.y0 as u32, 0], size };
                rig.context
                    .write_texture(
                        &image.texture,
                        &region,
                        &PixelLayout::packed(format, size[0], size[1]),
                        bytemuck::cast_slice(&words),
                    )
                    .unwrap();
                write(mask, &|pixel| pixel as u32 * 977);
            }
            6 => {
                let (aspects, mask) =
                    [(Aspects::DEPTH, !0xff), (Aspects::STENCIL, 0xff), (Aspects::DEPTH | Aspects::STENCIL, !0)]
                        [step % 3];
                let (source, target, corners) =
                    (images[1 - which].clone(), image.clone(), [rect.x0, rect.y0, rect.x1, rect.y1]);
                let blit = Blit {
                    ignores_srgb: false,
                    source,
                    source_rect: corners,
                    target,
                    target_rect: corners,
                    aspects,
                    filter: Filter::Nearest,
                    scissor: None,
                };
                rig.context.blit(&blit).unwrap();
                write(mask, &|pixel| other[pixel]);
            }
            _ => assert!(rig.read(image) == models[which], "at step {step}"),
        }
    }
}

#[test]
fn a_draw_reads_its_buffers_as_they_were() {
    for size in [256, 1 << 20] {
        let (mut rig, mut random) = (Rig::new(&devices().next_back().unwrap(), 1), Random(13));
        let [vertices, uniforms] = [(); 2].map(|()| rig.device.create_buffer(size).unwrap());
        rig.bind_vertices(vertices.clone());
        let mut model = vec![0.0; (WIDTH * HEIGHT) as usize];
        for step in 0..600 {
            let (rect, offset) = (random_rect(&mut random), 16 * random.below(2) as usize);
            let rect = Rect { x1: rect.x1.min(rect.x0 + 20), ..rect };
            let access = [Access::Write, Access::Write, Access::Replace][random.below(3) as usize];
            rig.context.write_buffer(&vertices, 0, bytemuck::cast_slice(&strip(rect)), access).unwrap();
            rig.context.write_buffer(&uniforms, offset, &(step as f32).to_ne_bytes(), access).unwrap();
            let old = rig.state.uniform_buffers.pop().flatten();
            rig.state.uniform_buffers.push(Some(BufferRange { buffer: uniforms.clone(), offset, size: 16 }));
            let rebound = old.map_or(Changed::all(), |old| {
                if old.offset == offset { Changed::empty() } else { Changed::UNIFORM_BUFFERS }
            });
            rig.draw_bound(Topology::TriangleStrip, 4, rebound);
            pixels(rect).for_each(|pixel| model[pixel] = step as f32);
            match random.below(30) {
                0 => assert!(rig.colors() == model, "at step {step} with {size} bytes"),
                1..4 => _ = rig.context.flush(),
                _ => {}
            }
        }
    }
}
