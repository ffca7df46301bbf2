//! Clears are noted, and reach memory later. That must never show.

use tepui_pipe::*;

use crate::rig::*;

#[test]
fn clears_of_some_bits_and_some_pixels_add_up() {
    let device = devices().next_back().unwrap();
    let (mut rig, mut random) = (Rig::new(&device, 1), Random(5));
    let image = rig.image(Format::S8D24Unorm, 1);
    (rig.state.framebuffer.depth, rig.state.framebuffer.stencil) = (Some(image.clone()), Some(image.clone()));
    let mut expected = vec![0u32; (WIDTH * HEIGHT) as usize];
    for step in 0..200 {
        let [x0, x1, y0, y1] = [WIDTH, WIDTH, HEIGHT, HEIGHT].map(|side| random.below(side as i32 / 2));
        let part = Rect { x0, y0, x1: WIDTH as i32 - x1, y1: HEIGHT as i32 - y1 };
        let scissor = (random.below(3) == 0).then_some(part);
        let depth = (random.below(2) == 0).then(|| random.below(2) as u32);
        let (stencil, mask) = (random.below(256) as u8, [0, 0x0f, 0xff][random.below(3) as usize]);
        let clear = Clear {
            depth: depth.map(|depth| depth as f32),
            stencil: Some((stencil, mask)),
            scissor,
            ..Clear::default()
        };
        rig.context.clear(&rig.state.framebuffer, &clear).unwrap();

        let rect = scissor.unwrap_or(Rect::of_size(WIDTH, HEIGHT));
        let mask = u32::from(mask) | depth.map_or(0, |_| !0xff);
        let value = u32::from(stencil) | depth.map_or(0, |depth| depth * !0xff);
        for (x, y) in (rect.y0..rect.y1).flat_map(|y| (rect.x0..rect.x1).map(move |x| (x, y))) {
            let pixel = &mut expected[(y * WIDTH as i32 + x) as usize];
            *pixel = *pixel & !mask | value & mask;
        }
        if random.below(3) == 0 {
            assert!(rig.read(&image) == expected, "after clear {step}");
        }
    }
}
