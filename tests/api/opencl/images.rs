//! Images of every type and format: transfers, and kernels that read and write them.

use tepui_tests::opencl::*;

pub const RGBA_FLOAT: [u32; 2] = [CL_RGBA, CL_FLOAT];

/// A type of image, as the API and kernels name it, and its size as the API gives it.
pub struct Shape {
    pub kind: u32,
    pub name: &'static str,
    pub size: [usize; 3],
    /// How many coordinates it has, and how many of those are not the layer.
    pub coordinates: usize,
    pub axes: usize,
}

pub const SHAPES: [Shape; 5] = [
    Shape { kind: CL_MEM_OBJECT_IMAGE1D, name: "image1d_t", size: [8, 1, 1], coordinates: 1, axes: 1 },
    Shape { kind: CL_MEM_OBJECT_IMAGE1D_ARRAY, name: "image1d_array_t", size: [8, 3, 1], coordinates: 2, axes: 1 },
    Shape { kind: CL_MEM_OBJECT_IMAGE2D, name: "image2d_t", size: [8, 4, 1], coordinates: 2, axes: 2 },
    Shape { kind: CL_MEM_OBJECT_IMAGE2D_ARRAY, name: "image2d_array_t", size: [8, 4, 3], coordinates: 3, axes: 2 },
    Shape { kind: CL_MEM_OBJECT_IMAGE3D, name: "image3d_t", size: [8, 4, 2], coordinates: 3, axes: 3 },
];
pub const FLAT: &Shape = &SHAPES[2];

impl Shape {
    pub fn desc(&self) -> cl_image_desc {
        let [image_width, image_height, image_depth] = self.size;
        let (image_type, image_array_size) = (self.kind, self.size[self.coordinates - 1]);
        cl_image_desc {
            image_type,
            image_width,
            image_height,
            image_depth,
            image_array_size,
            ..unsafe { std::mem::zeroed() }
        }
    }

    pub fn pixels(&self) -> usize {
        self.size.iter().product()
    }

    /// The swizzle that makes a vector of four into its coordinates.
    pub fn swizzle(&self) -> &'static str {
        ["x", "xy", "xyzw"][self.coordinates - 1]
    }
}

pub fn create(rig: &Rig, flags: u64, format: [u32; 2], desc: &cl_image_desc, host: Handle) -> Result<Handle, cl_int> {
    unsafe { new!(clCreateImage(rig.context, flags, input(&format).cast(), desc, host)) }
}

fn read<T: bytemuck::Pod>(rig: &Rig, image: Handle, shape: &Shape, per_pixel: usize) -> Vec<T> {
    let mut pixels = vec![T::zeroed(); shape.pixels() * per_pixel];
    let (origin, to) = ([0; 3], output(&mut pixels[..]));
    unsafe { enqueue!(clEnqueueReadImage(rig.queue, image, 1, origin.as_ptr(), shape.size.as_ptr(), 0, 0, to)) }
        .unwrap();
    pixels
}

fn places([width, height, depth]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}

#[test]
fn transfers_of_each_type_agree_with_a_model() {
    const FORMAT: [u32; 2] = [CL_R, CL_UNSIGNED_INT32];
    let (rig, mut random) = (Rig::open(), fastrand::Rng::with_seed(2));
    for (shape, flags) in SHAPES.iter().flat_map(|shape| [(shape, CL_MEM_COPY_HOST_PTR), (shape, CL_MEM_USE_HOST_PTR)])
    {
        // The host's rows and slices have gaps.
        let steps =
            |row, slice| if shape.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY { [1, slice, 0] } else { [1, row, slice] };
        let at = |place: [usize; 3], steps: [usize; 3]| (0..3).map(|axis| place[axis] * steps[axis]).sum::<usize>();
        let host = (0..200).collect::<Vec<u32>>().leak();
        let image_slice_pitch = if shape.coordinates > shape.axes.min(2) { 200 } else { 0 };
        let desc = cl_image_desc { image_row_pitch: 40, image_slice_pitch, ..shape.desc() };
        let mut model: Vec<_> = places(shape.size).map(|place| host[at(place, steps(10, 50))]).collect();
        let (image, queue) = (create(&rig, flags, FORMAT, &desc, output(host)).unwrap(), rig.queue);
        let (other, buffer) = (create(&rig, 0, FORMAT, &shape.desc(), null_mut()).unwrap(), rig.buffer(&[0u32; 200]));
        for turn in 0..50u32 {
            let region = shape.size.map(|size| random.usize(1..=size));
            let origins = [(); 2]
                .map(|()| std::array::from_fn::<_, 3, _>(|axis| random.usize(..=shape.size[axis] - region[axis])));
            let packed = [1, shape.size[0], shape.size[0] * shape.size[1]];
            let [targets, sources] = origins
                .map(|origin| places(region).map(|place| at(place, packed) + at(origin, packed)).collect::<Vec<_>>());
            let ([to, from], size) = ([origins[0].as_ptr(), origins[1].as_ptr()], region.as_ptr());
            let mut values: Vec<_> = sources.iter().map(|&source| model[source]).collect();
            unsafe {
                match turn % 5 {
                    0 => {
                        values.fill(1000 + turn);
                        enqueue!(clEnqueueFillImage(queue, image, input(&[1000 + turn; 4]), to, size))
                    }
                    1 => {
                        values.fill_with(|| random.u32(..));
                        enqueue!(clEnqueueWriteImage(queue, image, 1, to, size, 0, 0, input(&values[..])))
                    }
                    2 => {
                        enqueue!(clEnqueueCopyImage(queue, image, other, from, to, size)).unwrap();
                        enqueue!(clEnqueueCopyImage(queue, other, image, to, to, size))
                    }
                    3 => {
                        enqueue!(clEnqueueCopyImageToBuffer(queue, image, buffer, from, size, 12)).unwrap();
                        assert_eq!(rig.read::<u32>(buffer)[3..][..values.len()], values);
                        enqueue!(clEnqueueCopyBufferToImage(queue, buffer, image, 12, to, size))
                    }
                    _ => {
                        let (mut row, mut slice) = (0, 0);
                        let mapped = new!(clEnqueueMapImage(
                            queue,
                            image,
                            1,
                            CL_MAP_WRITE,
                            to,
                            size,
                            &mut row,
                            &mut slice,
                            0,
                            null(),
                            null_mut()
                        ))
                        .unwrap();
                        for (place, &value) in places(region).zip(&values) {
                            *mapped.cast::<u32>().add(at(place, steps(row / 4, slice / 4))) = value;
                        }
                        enqueue!(clEnqueueUnmapMemObject(queue, image, mapped))
                    }
                }
                .unwrap();
            }
            targets.into_iter().zip(values).for_each(|(target, value)| model[target] = value);
            assert_eq!(read::<u32>(&rig, image, shape, 1), model, "{}, turn {turn}", shape.name);
        }
    }
}

#[test]
fn kernels_write_and_then_update_each_type() {
    let rig = Rig::open();
    for shape in &SHAPES {
        let (image, name, swizzle) =
            (create(&rig, 0, RGBA_FLOAT, &shape.desc(), null_mut()).unwrap(), shape.name, shape.swizzle());
        let here = "int4 p = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);";
        let write = format!("write_only {name} a) {{ {here} write_imagef(a, p.{swizzle}, convert_float4(p)); }}");
        let update = format!(
            "read_write {name} a) {{ {here} write_imagef(a, p.{swizzle}, read_imagef(a, p.{swizzle}) + get_image_width(a)); }}"
        );
        for rest in [write, update] {
            let program = rig.build(rig.source(format!("kernel void k({rest}")), "-cl-std=CL3.0").unwrap();
            rig.launch(rig.kernel_of(program, &[image]), &shape.size, &[]).unwrap();
        }
        let expected: Vec<_> = places(shape.size).map(|[x, y, z]| [x, y, z, 0].map(|n| n as f32 + 8.0)).collect();
        assert_eq!(read::<[f32; 4]>(&rig, image, shape, 1), expected, "{name}");
    }
}

#[test]
fn an_image_made_from_a_buffer_shares_its_bytes() {
    let rig = Rig::open();
    let (buffer, out) = (rig.buffer(&(0..64).collect::<Vec<i32>>()), rig.buffer(&[0i32; 2]));
    let line = cl_image_desc { image_type: CL_MEM_OBJECT_IMAGE1D_BUFFER, image_width: 64, buffer, ..FLAT.desc() };
    let flat = cl_image_desc { image_row_pitch: 64, buffer, ..FLAT.desc() };
    let [line, flat] = [line, flat].map(|desc| create(&rig, 0, [CL_R, CL_SIGNED_INT32], &desc, null_mut()).unwrap());
    unsafe { enqueue!(clEnqueueFillBuffer(rig.queue, buffer, input(&-1), 4, 4 * 63, 4)) }.unwrap();
    let source = "kernel void k(image1d_buffer_t a, image2d_t b, global int *out) {
        out[0] = read_imagei(a, 63).x;
        out[1] = read_imagei(b, (int2)(5, 2)).x;
    }";
    rig.launch(rig.kernel(source, &[line, flat, out]), &[1], &[]).unwrap();
    assert_eq!(rig.read::<i32>(out), [-1, 37]);
}

/// What a kernel reads from a pixel that was given `[r, g, b, a]`.
fn as_read(order: u32, [r, g, b, a]: [f32; 4]) -> [f32; 4] {
    match order {
        CL_R | CL_DEPTH => [r, 0.0, 0.0, 1.0],
        CL_A => [0.0, 0.0, 0.0, a],
        CL_RG => [r, g, 0.0, 1.0],
        CL_RGB => [r, g, b, 1.0],
        CL_LUMINANCE => [r, r, r, 1.0],
        _ => [r, g, b, a],
    }
}

#[test]
fn each_listed_format_holds_what_a_fill_or_a_kernel_puts_in_it() {
    let rig = Rig::open();
    let list = |flags| {
        let (mut formats, mut count) = (vec![[0u32; 2]; 200], 0);
        unsafe {
            ok!(clGetSupportedImageFormats(rig.context, flags, FLAT.kind, 200, formats.as_mut_ptr().cast(), &mut count))
        };
        formats[..count as usize].to_vec()
    };
    let (readable, writable, out) = (list(CL_MEM_READ_ONLY), list(CL_MEM_READ_WRITE), rig.buffer(&[0f32; 8]));
    let mandatory =
        [CL_UNORM_INT8, CL_UNORM_INT16].into_iter().chain(CL_SIGNED_INT8..=CL_FLOAT).map(|channel| [CL_RGBA, channel]);
    assert!(mandatory.chain([[CL_BGRA, CL_UNORM_INT8]]).all(|format| writable.contains(&format)));
    let kernels = [("f", "float"), ("i", "int"), ("ui", "uint")].map(|(suffix, scalar)| {
        let write = format!(
            "kernel void k(write_only image2d_t a, {scalar}4 c) {{ write_image{suffix}(a, (int2)(1, 0), c); }}"
        );
        let read = format!(
            "kernel void k(image2d_t a, global float4 *out, sampler_t s) {{
                out[0] = convert_float4(read_image{suffix}(a, (int2)(0, 0)));
                out[1] = convert_float4(read_image{suffix}(a, s, (float2)(1.5f, 0.5f)));
            }}"
        );
        [write, read].map(|source| rig.kernel(&source, &[]))
    });
    let sampler = unsafe { new!(clCreateSampler(rig.context, 0, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST)) }.unwrap();
    for format @ [order, channel] in readable {
        let (class, color) = match channel {
            CL_SIGNED_INT8..=CL_SIGNED_INT32 => (1, [-100.0, 2.0, -3.0, 127.0]),
            CL_UNSIGNED_INT8..=CL_UNSIGNED_INT32 => (2, [200.0, 2.0, 3.0, 255.0]),
            CL_SNORM_INT8 | CL_SNORM_INT16 | CL_HALF_FLOAT | CL_FLOAT => (0, [-0.75, 0.5, -0.25, 0.125]),
            _ => (0, [0.75, 0.5, 0.25, 0.125f32]),
        };
        let bits = color.map(|value| if class == 0 { value.to_bits() } else { value as i32 as u32 });
        let ([write, read], is_writable) = (kernels[class], writable.contains(&format));
        let image =
            create(&rig, if is_writable { 0 } else { CL_MEM_READ_ONLY }, format, &FLAT.desc(), null_mut()).unwrap();
        let region = [if is_writable { 1 } else { 2 }, 1, 1];
        unsafe { enqueue!(clEnqueueFillImage(rig.queue, image, input(&bits), [0; 3].as_ptr(), region.as_ptr())) }
            .unwrap();
        if is_writable {
            set_argument(write, 0, image);
            set_argument(write, 1, bits);
            rig.launch(write, &[1], &[]).unwrap();
        }
        set_argument(read, 0, image);
        set_argument(read, 1, out);
        set_argument(read, 2, sampler);
        rig.launch(read, &[1], &[]).unwrap();
        // Just over half a step of a 5-bit channel, or of a signed or sRGB 8-bit one.
        let tolerance = if channel == CL_UNORM_SHORT_565 { 0.0162 } else { 0.004 };
        let (pixels, expected) = (rig.read::<f32>(out), as_read(order, color).repeat(2));
        assert!(pixels.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= tolerance), "{format:x?}: {pixels:?}");
    }
}
