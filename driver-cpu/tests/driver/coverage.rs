//! Coverage, against exact arithmetic on every sample, for each instruction set that runs here.

use tepui_pipe::*;

use crate::rig::*;

/// How many samples of each pixel the primitives cover, counting overlaps.
fn count_samples(
    device: &DeviceRef,
    samples: u32,
    topology: Topology,
    vertices: &[[f32; 4]],
    scissor: Option<Rect>,
) -> Vec<u32> {
    let mut rig = Rig::new(device, samples);
    let add = BlendFunction { op: BlendOp::Add, source: BlendFactor::One, target: BlendFactor::One };
    (rig.state.blend.targets[0].functions, rig.state.scissor) = (Some([add; 2]), scissor);
    rig.draw(topology, vertices, samples as f32);
    rig.colors().into_iter().map(|count| count as u32).collect()
}

/// The standard sample locations, in sixteenths.
fn locations(samples: u32) -> &'static [[i32; 2]] {
    match samples {
        1 => &[[8, 8]],
        2 => &[[12, 12], [4, 4]],
        4 => &[[6, 2], [14, 6], [2, 10], [10, 14]],
        _ => &[[9, 5], [7, 11], [13, 9], [5, 3], [3, 13], [1, 7], [11, 15], [15, 1]],
    }
}

/// A point on an edge counts as moved a little to the right, and far less up.
fn contains(triangle: &[[i32; 2]; 3], [x, y]: [i32; 2]) -> bool {
    let sides = [0, 1, 2].map(|corner| {
        let ([x0, y0], [x1, y1]) = (triangle[corner].map(i64::from), triangle[(corner + 1) % 3].map(i64::from));
        ((x1 - x0) * (i64::from(y) - y0) - (y1 - y0) * (i64::from(x) - x0), y0 - y1, x1 - x0).cmp(&(0, 0, 0))
    });
    sides[0].is_ne() && sides == [sides[0]; 3]
}

fn first_difference(got: &[u32], expected: impl Fn(i32, i32) -> u32) -> Option<(u32, u32, u32, u32)> {
    let pixels = (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (x, y)));
    pixels.zip(got).map(|((x, y), &got)| (x, y, got, expected(x as i32, y as i32))).find(|pixel| pixel.2 != pixel.3)
}

#[test]
fn triangles_cover_exactly_the_samples_inside_them() {
    let mut random = Random(1);
    for (samples, scissor) in
        [(1, None), (1, Some(Rect { x0: 5, y0: 3, x1: 262, y1: 66 })), (2, None), (4, None), (8, None)]
    {
        let triangles: Vec<[[i32; 2]; 3]> = (0..120)
            .map(|index| {
                let centre = [WIDTH, HEIGHT].map(|side| random.below(side as i32 * 256));
                let (reach, grid) = ([2, 2, 9, 9, 9, 40, 40, 300, 9, 3900][index % 10] * 256, [1, 128, 32][index % 3]);
                [(); 3].map(|()| centre.map(|coordinate| (coordinate + random.below(2 * reach) - reach) / grid * grid))
            })
            .collect();
        let expected: Vec<u32> = (0..(WIDTH * HEIGHT) as i32)
            .map(|index| (index % WIDTH as i32, index / WIDTH as i32))
            .map(|(x, y)| {
                let kept =
                    scissor.is_none_or(|rect: Rect| (rect.x0..rect.x1).contains(&x) && (rect.y0..rect.y1).contains(&y));
                let points =
                    locations(samples).iter().filter(|_| kept).map(|[dx, dy]| [x * 256 + dx * 16, y * 256 + dy * 16]);
                points.map(|point| triangles.iter().filter(|triangle| contains(triangle, point)).count() as u32).sum()
            })
            .collect();
        let vertices: Vec<_> = triangles.as_flattened().iter().copied().map(from_subpixels).collect();
        for device in devices() {
            let got = count_samples(&device, samples, Topology::Triangles, &vertices, scissor);
            let difference = first_difference(&got, |x, y| expected[(y * WIDTH as i32 + x) as usize]);
            assert_eq!(difference, None, "{samples} samples on {}", device.caps().name);
        }
    }
}

#[test]
fn triangles_smaller_than_a_pixel_keep_the_samples_inside_them() {
    let mut random = Random(4);
    let triangles: Vec<[[i32; 2]; 3]> = (0..3000)
        .map(|index| {
            let (centre, grid) = ([20, 20].map(|side| random.below(side * 256)), [1, 64, 128][index % 3]);
            [(); 3].map(|()| centre.map(|coordinate| (coordinate + random.below(600) - 300) / grid * grid))
        })
        .collect();
    let vertices: Vec<_> = triangles.as_flattened().iter().copied().map(from_subpixels).collect();
    let inside = |x, y| triangles.iter().filter(|triangle| contains(triangle, [x * 256 + 128, y * 256 + 128])).count();
    for device in devices() {
        let got = count_samples(&device, 1, Topology::Triangles, &vertices, None);
        let expected = |x: i32, y: i32| if x.max(y) < 24 { inside(x, y) as u32 } else { 0 };
        assert_eq!(first_difference(&got, expected), None, "{}", device.caps().name);
    }
}

#[test]
fn a_floor_that_runs_behind_the_eye_covers_all_below_the_horizon() {
    // Of its cells that cross the near plane, some show and most lie to either side.
    let corner = |across: i32, ahead: f32| [across as f32 * 0.37 - ahead, -0.001 - 0.9 * ahead, ahead - 0.002, ahead];
    let vertices: Vec<_> = (-40..=40).flat_map(|across| [corner(across, -1.0), corner(across, 5.0)]).collect();
    for device in devices() {
        let got = count_samples(&device, 1, Topology::TriangleStrip, &vertices, None);
        // The far edge is at a y of 25.55 pixels.
        assert_eq!(first_difference(&got, |_, y| u32::from(y <= 25)), None, "{}", device.caps().name);
    }
}

#[test]
fn a_fan_that_is_clipped_has_no_cracks_or_overlaps() {
    let mut random = Random(2);
    // The rim is far beyond the guard band, at many depths in perspective.
    let rim = (0..700).map(|step| {
        let (angle, w) = (step as f32 * std::f32::consts::TAU / 700.0, 0.1 + random.below(100) as f32);
        [angle.cos() * 900.0 * w, angle.sin() * 900.0 * w, 0.0, w]
    });
    let mut vertices: Vec<[f32; 4]> = [[-0.4, -0.85, 0.0, 1.0]].into_iter().chain(rim).collect();
    vertices.push(vertices[1]);
    for device in devices() {
        let got = count_samples(&device, 1, Topology::TriangleFan, &vertices, None);
        assert_eq!(first_difference(&got, |_, _| 1), None, "{}", device.caps().name);
    }
}

#[test]
fn a_line_covers_the_pixels_whose_diamonds_it_leaves() {
    let mut random = Random(3);
    let lines: Vec<[[i32; 2]; 2]> =
        (0..60).map(|_| [(); 2].map(|()| [WIDTH, HEIGHT].map(|side| random.below(side as i32 * 256)))).collect();
    // How deep a line gets into a pixel's diamond, and how deep its end is, in subpixels.
    let depths = |[from, to]: &[[i32; 2]; 2], centre: [i32; 2]| {
        let (start, run) = (
            [0, 1].map(|axis| f64::from(from[axis] - centre[axis])),
            [0, 1].map(|axis| f64::from(to[axis] - from[axis])),
        );
        let depth = |along: f64| 128.0 - (start[0] + run[0] * along).abs() - (start[1] + run[1] * along).abs();
        (
            [0.0, 1.0, -start[0] / run[0], -start[1] / run[1]]
                .map(|along| depth(along.clamp(0.0, 1.0)))
                .into_iter()
                .fold(f64::MIN, f64::max),
            depth(1.0),
        )
    };
    let vertices: Vec<_> = lines.as_flattened().iter().copied().map(from_subpixels).collect();
    for device in devices() {
        let got = count_samples(&device, 1, Topology::Lines, &vertices, None);
        for (index, &got) in got.iter().enumerate() {
            let centre = [index as u32 % WIDTH, index as u32 / WIDTH].map(|pixel| pixel as i32 * 256 + 128);
            // A line that only grazes a diamond may go either way.
            let count = |margin: f64| {
                lines
                    .iter()
                    .map(|line| depths(line, centre))
                    .filter(|&(line, end)| line > margin && end < -margin)
                    .count() as u32
            };
            assert!((count(1.0)..=count(-1.0)).contains(&got), "{centre:?} on {}", device.caps().name);
        }
    }
}
