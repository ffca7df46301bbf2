//! A draw that writes no colour goes by strips, and one that does by blocks. They must leave the same depths.

use tepui_pipe::*;

use crate::rig::*;

/// The bytes of the depth buffer, and how many samples passed.
fn scene(device: &DeviceRef, format: Format, scissor: Option<Rect>, write_mask: u8) -> (Vec<u8>, u64) {
    let (mut rig, mut random) = (Rig::new(device, 1), Random(11));
    let image = rig.image(format, 1);
    rig.state.framebuffer.depth = Some(image.clone());
    rig.state.framebuffer.stencil = format.info().stencil.map(|_| image.clone());
    rig.context.clear(&rig.state.framebuffer, &Clear { depth: Some(1.0), ..Clear::default() }).unwrap();
    let (keep, count) = (StencilOp::Keep, StencilOp::IncrementWrap);
    let face = StencilFace {
        compare: Compare::Always,
        reference: 0,
        read_mask: 0xff,
        write_mask: 0xff,
        fail: keep,
        depth_fail: count,
        pass: StencilOp::Invert,
    };
    rig.state.depth_stencil =
        DepthStencil { depth_compare: Compare::Less, depth_write: true, stencil: Some([face; 2]) };
    (rig.state.blend.targets[0].write_mask, rig.state.scissor) = (write_mask, scissor);
    let query = rig.context.begin_query(QueryKind::SamplesPassed);
    for index in 0..150 {
        let centre = [WIDTH, HEIGHT].map(|side| random.below(side as i32 * 256));
        // A coarse grid gives level and upright edges, and edges through samples.
        let (reach, grid) = ([2, 9, 9, 40, 40, 300, 3900][index % 7] * 256, [1, 128, 2048][index % 3]);
        let corners = [(); 3].map(|()| {
            let [x, y, ..] = from_subpixels(centre.map(|at| (at + random.below(2 * reach) - reach) / grid * grid));
            [x, y, 0.9 - index as f32 / 150.0 - random.below(100) as f32 / 200.0, 1.0]
        });
        let topology =
            [Topology::Triangles, Topology::Triangles, Topology::Triangles, Topology::LineStrip, Topology::Points];
        rig.draw(topology[index % 5], &corners, 1.0);
    }
    rig.context.end_query(&query);
    (rig.bytes(&image), query.result().unwrap())
}

#[test]
fn a_draw_without_colour_leaves_the_same_depths_and_stencils() {
    let fastest = devices().next_back().unwrap();
    for format in [Format::D16Unorm, Format::X8D24Unorm, Format::S8D24Unorm, Format::D32Float, Format::D32FloatS8] {
        for scissor in [None, Some(Rect { x0: 5, y0: 3, x1: 262, y1: 66 })] {
            let expected = scene(&fastest, format, scissor, 0xf);
            assert!(expected.1 > u64::from(WIDTH * HEIGHT));
            for device in devices() {
                assert!(scene(&device, format, scissor, 0) == expected, "{format:?} on {}", device.caps().name);
            }
        }
    }
}
