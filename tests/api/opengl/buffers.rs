//! Buffer contents, mapping and uniform buffers.

use std::ptr;

use tepui_tests::gl::*;

use super::support::*;

#[test]
fn updates_copies_and_mappings_reach_only_their_ranges() {
    conforms(|_| unsafe {
        buffer(COPY_READ_BUFFER, &[1u8, 2, 3, 4]);
        buffer(ARRAY_BUFFER, &[0u8; 12]);
        BufferSubData(ARRAY_BUFFER, 1, 2, address(&[8u8, 9]));
        CopyBufferSubData(COPY_READ_BUFFER, ARRAY_BUFFER, 1, 4, 3);
        CopyBufferSubData(ARRAY_BUFFER, ARRAY_BUFFER, 1, 10, 2);
        let flags = MAP_WRITE_BIT | MAP_FLUSH_EXPLICIT_BIT | MAP_INVALIDATE_RANGE_BIT;
        let mapped = MapBufferRange(ARRAY_BUFFER, 8, 1, flags);
        let state = [BUFFER_MAPPED, BUFFER_MAP_OFFSET, BUFFER_MAP_LENGTH, BUFFER_ACCESS_FLAGS];
        assert_eq!(state.map(|name| parameter(GetBufferParameteriv, ARRAY_BUFFER, name)), [1, 8, 1, flags]);
        mapped.cast::<u8>().write(7);
        FlushMappedBufferRange(ARRAY_BUFFER, 0, 1);
        assert_eq!(UnmapBuffer(ARRAY_BUFFER), TRUE);
        assert_eq!(state.map(|name| parameter(GetBufferParameteriv, ARRAY_BUFFER, name)), [0; 4]);
        assert_eq!(contents::<u8>(ARRAY_BUFFER), [0, 8, 9, 0, 2, 3, 4, 0, 7, 0, 8, 9]);
    });
}

#[test]
fn each_draw_sees_the_buffer_as_it_was_at_the_call() {
    conforms(|_| unsafe {
        program(COVER, "uniform Block { vec4 tint; }; out vec4 color; void main() { color = tint; }");
        BindBufferBase(UNIFORM_BUFFER, 0, buffer(UNIFORM_BUFFER, &[1f32, 0.0, 0.0, 1.0]));
        let map = |flags, color: [f32; 4]| {
            MapBufferRange(UNIFORM_BUFFER, 0, 16, MAP_WRITE_BIT | flags).cast::<[f32; 4]>().write(color);
            UnmapBuffer(UNIFORM_BUFFER);
        };
        let updates: [&dyn Fn(); 4] = [
            &|| BufferSubData(UNIFORM_BUFFER, 0, 8, address(&[0f32, 1.0])),
            &|| map(MAP_INVALIDATE_BUFFER_BIT, [0.0, 0.0, 1.0, 1.0]),
            &|| map(0, [0.0, 0.0, 0.0, 1.0]),
            &|| BufferData(UNIFORM_BUFFER, 16, address(&[1f32; 4]), STREAM_DRAW),
        ];
        for (x, update) in (0..).zip(updates) {
            Viewport(x, 0, 1, 1);
            DrawArrays(TRIANGLES, 0, 3);
            update();
        }
        assert_eq!(read_corner(4, 1), [RED_PIXEL, GREEN_PIXEL, BLUE_PIXEL, BLACK_PIXEL]);
    });
}

#[test]
fn a_uniform_block_reads_its_range_in_the_std140_layout() {
    conforms(|_| unsafe {
        let block = "layout(std140) uniform Block { float a; vec2 b[2]; layout(row_major) mat2 c; };";
        let program =
            program(COVER, &format!("{block} out vec4 o; void main() {{ o = vec4(a, b[1].y, c[0][1], 1); }}"));
        let names = [c"a", c"b", c"c"].map(|name| name.as_ptr());
        let (mut indices, mut offsets) = ([0; 3], [0; 3]);
        GetUniformIndices(program, 3, names.as_ptr(), indices.as_mut_ptr());
        GetActiveUniformsiv(program, 3, indices.as_ptr(), UNIFORM_OFFSET, offsets.as_mut_ptr());
        assert_eq!(offsets, [0, 16, 48]);

        let start = integer(UNIFORM_BUFFER_OFFSET_ALIGNMENT) as usize;
        let mut words = vec![0f32; start / 4 + 20];
        (words[start / 4], words[start / 4 + 9], words[start / 4 + 16]) = (0.2, 0.4, 0.6);
        BindBufferRange(UNIFORM_BUFFER, 5, buffer(UNIFORM_BUFFER, &words), start as isize, 80);
        UniformBlockBinding(program, GetUniformBlockIndex(program, c"Block".as_ptr()), 5);
        assert_eq!(painted(), [51, 102, 153, 255]);
    });
}

#[test]
fn a_uniform_block_without_enough_storage_reads_zero() {
    promises(|_| unsafe {
        program(
            COVER,
            "uniform Block { vec4 far[1000]; }; out vec4 o; void main() { o = far[999] + vec4(0, 1, 0, 1); }",
        );
        assert_eq!(painted(), GREEN_PIXEL);
        let small = buffer(UNIFORM_BUFFER, &[0f32; 4]);
        for (start, size) in [(0, 16), (0, isize::MAX), (1 << 40, 16)] {
            BindBufferRange(UNIFORM_BUFFER, 0, small, start, size);
            assert_eq!(painted(), GREEN_PIXEL);
        }
    });
}

#[test]
fn new_storage_reads_as_zero() {
    promises(|_| unsafe {
        buffer(ARRAY_BUFFER, &[9u8; 64]);
        BufferData(ARRAY_BUFFER, 64, ptr::null(), DYNAMIC_DRAW);
        assert_eq!(contents::<u8>(ARRAY_BUFFER), [0; 64]);

        framebuffer(texture(RED_PIXEL));
        TexImage2D(TEXTURE_2D, 0, RGBA8 as i32, 4, 4, 0, RGBA, UNSIGNED_BYTE, ptr::null());
        assert_eq!(corner(), [0; 4]);

        FramebufferRenderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, renderbuffer(RGBA8, 0));
        clear_to(RED_PIXEL);
        RenderbufferStorage(RENDERBUFFER, RGBA8, 4, 4);
        assert_eq!(corner(), [0; 4]);
    });
}

#[test]
fn a_failed_allocation_keeps_the_old_storage() {
    tepui_tests::child::isolated(&[], || unsafe {
        let _context = small_context(None);
        let (flat, target) = (texture(GREEN_PIXEL), renderbuffer(RGBA8, 0));
        buffer(ARRAY_BUFFER, &[7u32]);
        empty_texture(TEXTURE_3D);
        framebuffer(flat);
        assert_eq!(corner(), GREEN_PIXEL);

        // A gigabyte then fails in the allocator, and more at the driver's limit.
        let pages: u64 =
            std::fs::read_to_string("/proc/self/statm").unwrap().split(' ').next().unwrap().parse().unwrap();
        let limit = pages * libc::sysconf(libc::_SC_PAGESIZE) as u64 + (512 << 20);
        assert_eq!(libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur: limit, rlim_max: limit }), 0);
        for size in [1 << 30, isize::MAX] {
            raises!(OUT_OF_MEMORY, BufferData(ARRAY_BUFFER, size, ptr::null(), STATIC_DRAW));
        }
        raises!(
            OUT_OF_MEMORY,
            TexImage2D(TEXTURE_2D, 0, RGBA as i32, 16384, 16384, 0, RGBA, UNSIGNED_BYTE, ptr::null())
        );
        raises!(OUT_OF_MEMORY, TexStorage2D(TEXTURE_2D, 1, RGBA32F, 16384, 16384));
        raises!(OUT_OF_MEMORY, TexStorage3D(TEXTURE_3D, 12, RGBA32F, 2048, 2048, 2048));
        raises!(OUT_OF_MEMORY, RenderbufferStorageMultisample(RENDERBUFFER, 8, RGBA8, 16384, 16384));

        assert_eq!(contents::<u32>(ARRAY_BUFFER), [7]);
        assert_eq!(corner(), GREEN_PIXEL);
        assert_eq!(parameter(GetTexParameteriv, TEXTURE_2D, TEXTURE_IMMUTABLE_FORMAT), 0);
        assert_eq!(
            (integer(RENDERBUFFER_BINDING), parameter(GetRenderbufferParameteriv, RENDERBUFFER, RENDERBUFFER_WIDTH)),
            (target, 4)
        );
    });
}

#[test]
fn a_shared_block_is_laid_out_as_on_llvmpipe() {
    conforms(|_| unsafe {
        let block = "struct S { float f; vec2 g; }; uniform Block { float a[3]; mat3x2 b; S c[2]; layout(row_major) mat2x3 d; };";
        program(
            COVER,
            &format!("{block} out vec4 o; void main() {{ o = vec4(a[2], b[2].y, c[1].g.x, d[1].z) / 255.0; }}"),
        );
        let words: Vec<_> = (0..64u8).map(f32::from).collect();
        BindBufferBase(UNIFORM_BUFFER, 0, buffer(UNIFORM_BUFFER, &words));
        assert_eq!(painted(), [2, 9, 16, 23]);
    });
}
