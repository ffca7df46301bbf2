//! Hierarchical Z only starts once a pass has overdraw, so a pass for each triangle goes without it.

use tepui_pipe::*;

use crate::rig::*;

fn scene(device: &DeviceRef, format: Format, samples: u32, compares: &[Compare], flush: bool) -> Vec<f32> {
    let (mut rig, mut random) = (Rig::new(device, samples), Random(7));
    rig.state.framebuffer.depth = Some(rig.image(format, samples));
    let far = if matches!(compares[0], Compare::Less | Compare::LessEqual) { 1.0 } else { 0.0 };
    rig.context.clear(&rig.state.framebuffer, &Clear { depth: Some(far), ..Clear::default() }).unwrap();
    for index in 0..150 {
        // Few depths, so that many triangles tie or nearly tie; and offsets that pass the ends of the range.
        let (level, tilt) = (random.below(5) as f32 * 0.5 - 1.0, [0.0, 1e-7, 2e-5, 0.3][index % 4]);
        let triangle = [(); 3].map(|()| {
            let [x, y, ..] =
                from_subpixels([WIDTH, HEIGHT].map(|side| random.below(side as i32 * 768) - side as i32 * 256));
            [x, y, (level + tilt * (random.below(3) - 1) as f32).clamp(-1.0, 1.0), 1.0]
        });
        rig.state.raster.offset_units = [0.0, 0.0, 1.0, -1.0, 500.0, -500.0][random.below(6) as usize];
        rig.state.depth_stencil =
            DepthStencil { depth_compare: compares[index / 25 % compares.len()], depth_write: true, stencil: None };
        rig.draw(Topology::Triangles, &triangle, index as f32);
        if flush {
            rig.context.flush();
        }
    }
    rig.colors()
}

#[test]
fn dropping_hidden_triangles_changes_no_pixel() {
    use Compare::*;
    let device = devices().next_back().unwrap();
    for (format, samples) in [
        (Format::D16Unorm, 1),
        (Format::S8D24Unorm, 1),
        (Format::X8D24Unorm, 4),
        (Format::D32Float, 1),
        (Format::D32FloatS8, 2),
    ] {
        for compares in
            [&[Less][..], &[LessEqual, Equal], &[GreaterEqual], &[Greater, Always], &[Less, Greater, NotEqual]]
        {
            let [together, apart] = [false, true].map(|flush| scene(&device, format, samples, compares, flush));
            assert!(together == apart, "{format:?} with {compares:?}");
            assert!(together.iter().any(|&color| color != together[0]));
        }
    }
}
