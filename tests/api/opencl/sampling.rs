//! Every sampler on every type of image, against the formulas of the specification.

use tepui_tests::opencl::*;

use super::images::{RGBA_FLOAT, SHAPES, Shape, create};

const POINTS: usize = 128;

#[derive(Clone, Copy, Debug)]
struct Sampler {
    normalized: bool,
    addressing: u32,
    filter: u32,
}

impl Sampler {
    fn all() -> impl Iterator<Item = Self> {
        let modes = (CL_ADDRESS_NONE..=CL_ADDRESS_MIRRORED_REPEAT).flat_map(|mode| [(mode, false), (mode, true)]);
        modes.filter(|&(mode, normalized)| normalized || mode < CL_ADDRESS_REPEAT).flat_map(
            |(addressing, normalized)| {
                [CL_FILTER_NEAREST, CL_FILTER_LINEAR].map(|filter| Self { normalized, addressing, filter })
            },
        )
    }

    /// Along one axis: each texel, or `None` for the border, with its weight.
    fn taps(self, s: f32, size: usize) -> Vec<(Option<usize>, f32)> {
        let u = match self.addressing {
            CL_ADDRESS_REPEAT => s - s.floor(),
            CL_ADDRESS_MIRRORED_REPEAT => (s - 2.0 * (0.5 * s).round_ties_even()).abs(),
            _ => s,
        } * if self.normalized { size as f32 } else { 1.0 };
        let texel = |i: f32| match self.addressing {
            CL_ADDRESS_REPEAT => Some(i.rem_euclid(size as f32) as usize),
            CL_ADDRESS_CLAMP => (0.0..size as f32).contains(&i).then_some(i as usize),
            _ => Some((i as usize).min(size - 1)),
        };
        let (first, weight) = ((u - 0.5).floor(), (u - 0.5).rem_euclid(1.0));
        match self.filter {
            CL_FILTER_NEAREST => vec![(texel(u.floor()), 1.0)],
            _ => vec![(texel(first), 1.0 - weight), (texel(first + 1.0), weight)],
        }
    }

    fn sample(self, shape: &Shape, pixels: &[[f32; 4]], point: [f32; 4]) -> [f32; 4] {
        let mut taps = vec![(Some(0), 1.0)];
        for axis in (0..3).rev() {
            let size = shape.size[axis];
            let layer = (point[axis].round_ties_even() as usize).min(size - 1);
            let along = if axis < shape.axes { self.taps(point[axis], size) } else { vec![(Some(layer), 1.0)] };
            let combine = |&(outer, a): &(Option<usize>, f32)| {
                along
                    .iter()
                    .map(move |&(inner, b)| (outer.zip(inner).map(|(outer, inner)| outer * size + inner), a * b))
            };
            taps = taps.iter().flat_map(combine).collect();
        }
        std::array::from_fn(|channel| {
            taps.iter().map(|&(at, weight)| at.map_or(0.0, |at| pixels[at][channel]) * weight).sum()
        })
    }
}

#[test]
fn samplers_follow_the_specification() {
    let (rig, mut random) = (Rig::open(), fastrand::Rng::with_seed(3));
    let is_cpu =
        unsafe { query!(clGetDeviceInfo(rig.device, CL_DEVICE_TYPE)) }.unwrap().value::<u64>() == CL_DEVICE_TYPE_CPU;
    for shape in &SHAPES {
        let mut pixels: Vec<_> = (0..shape.pixels()).map(|_| [(); 4].map(|()| f32::from(random.u8(..)))).collect();
        let image = create(&rig, CL_MEM_COPY_HOST_PTR, RGBA_FLOAT, &shape.desc(), output(&mut pixels[..])).unwrap();
        let source = format!(
            "kernel void k({} a, sampler_t s, global float4 *p) {{
                p[get_global_id(0)] = read_imagef(a, s, p[get_global_id(0)].{}); }}",
            shape.name,
            shape.swizzle()
        );
        let kernel = rig.kernel(&source, &[image]);
        for sampler @ Sampler { normalized, addressing, filter } in Sampler::all() {
            // Eighths of a texel and sizes that are powers of two keep all the arithmetic exact.
            let mut coordinate = |axis: usize| {
                let size = shape.size.get(axis).map_or(1, |&size| size as i32);
                let eighths = if addressing == CL_ADDRESS_NONE { 4..=8 * size - 4 } else { -20 * size..=20 * size };
                // Only the processor is held to which of two texels a mirrored point between them gets.
                let is_mirrored = (addressing, filter) == (CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST);
                (random.i32(eighths) | i32::from(is_mirrored && !is_cpu)) as f32
                    / 8.0
                    / if normalized && axis < shape.axes { size as f32 } else { 1.0 }
            };
            let points: Vec<[f32; 4]> = (0..POINTS).map(|_| std::array::from_fn(&mut coordinate)).collect();
            let buffer = rig.buffer(&points);
            set_argument(
                kernel,
                1,
                unsafe { new!(clCreateSampler(rig.context, normalized.into(), addressing, filter)) }.unwrap(),
            );
            set_argument(kernel, 2, buffer);
            rig.launch(kernel, &[POINTS], &[]).unwrap();
            for (point, color) in points.into_iter().zip(rig.read::<[f32; 4]>(buffer)) {
                assert_eq!(color, sampler.sample(shape, &pixels, point), "{} at {point:?}: {sampler:x?}", shape.name);
            }
        }
    }
}
