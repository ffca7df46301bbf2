//! Desktop OpenGL's ways to make and draw primitives, beside Mesa and with the same bits on every setting.

use tepui_tests::desktop::*;
use tepui_tests::{Context, Tolerance, attach, buffer, clear, compare_in, compile, generate, link};

/// Where an edge's pixels fall is left open.
const EDGES: Tolerance = Tolerance::within(2.0).except(0.03);

fn large() -> Context {
    Context::desktop([160, 96], tepui_tests::egl::CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT)
}

fn ring(mode: u32, corners: u32, radius: f32) {
    unsafe {
        Begin(mode);
        for corner in 0..corners {
            let (sin, cos) = (0.3 + std::f32::consts::TAU * corner as f32 / corners as f32).sin_cos();
            // In one plane, since how a quad is cut into triangles is left open.
            Color3f(0.6 + 0.4 * sin, 0.6 + 0.4 * cos, 0.5 - 0.3 * (sin + cos));
            Vertex3f(radius * cos, radius * sin, 2.0 * radius * sin);
        }
        End();
    }
}

#[test]
fn outlines_stipples_and_depth_ranges() {
    compare_in(large, |gallery| unsafe {
        let mut add = |name: &str| {
            clear([0.0; 4]);
            ring(POLYGON, 7, 0.9);
            ring(QUADS, 4, 0.4);
            gallery.add::<u8>(name, EDGES);
        };
        add("clipped");
        ClipControl(UPPER_LEFT, ZERO_TO_ONE);
        add("clip control");
        Enable(DEPTH_CLAMP);
        add("clamped");
        PolygonMode(FRONT_AND_BACK, LINE);
        add("lines");
        LineStipple(3, 0x0f3f);
        Enable(LINE_STIPPLE);
        add("stippled");
    });
}

fn geometry_program(geometry: &str, captured: &[*const std::ffi::c_char]) {
    let vertex = "#version 150\nout float id; void main() { id = float(gl_VertexID); }";
    let program =
        attach(vertex, "#version 150\nnoperspective in vec4 tint; out vec4 color; void main() { color = tint; }");
    unsafe {
        AttachShader(program, compile(GEOMETRY_SHADER, geometry).unwrap());
        TransformFeedbackVaryings(program, captured.len() as i32, captured.as_ptr(), INTERLEAVED_ATTRIBS);
        UseProgram(link(program).unwrap());
    }
}

/// Each point makes a strip of its own length.
const STRIPS: &str = "#version 150
    layout(points) in; layout(triangle_strip, max_vertices = 6) out;
    in float id[]; noperspective out vec4 tint; out float number;
    void main() {
        for (int i = 0; i < gl_PrimitiveIDIn % 8; i++) {
            float w = 1.0 + float(i);
            vec2 corner = fract(id[0] * vec2(0.618, 0.414)) * 1.7 - 0.95 + vec2(i / 2, i % 2) * 0.1;
            gl_Position = vec4(corner * w, 0, w);
            tint = vec4(fract(id[0] * 0.3), float(i) / 6.0, 1, 1);
            number = id[0];
            if (i < 6) EmitVertex();
        }
    }";

#[test]
fn a_geometry_shader_draws_in_order() {
    compare_in(large, |gallery| unsafe {
        geometry_program(STRIPS, &[]);
        DrawArrays(POINTS, 0, 1500);
        gallery.add::<u8>("strips", EDGES);
    });
}

#[test]
fn a_geometry_shader_is_recorded_in_order_until_the_buffer_is_full() {
    const TRIANGLES_THAT_FIT: usize = 4000;
    let _context = large();
    geometry_program(STRIPS, &[c"number".as_ptr()]);
    let made: Vec<f32> = (0..3000usize).flat_map(|id| vec![id as f32; 3 * (id % 8).clamp(2, 6) - 6]).collect();
    let mut recorded = vec![-1f32; 3 * TRIANGLES_THAT_FIT + 2];
    unsafe {
        BindBufferBase(TRANSFORM_FEEDBACK_BUFFER, 0, buffer(TRANSFORM_FEEDBACK_BUFFER, &recorded));
        let targets = [PRIMITIVES_GENERATED, TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN];
        let queries = targets.map(|target| (target, generate(GenQueries)));
        queries.iter().for_each(|&(target, query)| BeginQuery(target, query));
        BeginTransformFeedback(TRIANGLES);
        DrawArrays(POINTS, 0, 3000);
        EndTransformFeedback();
        let counts = queries.map(|(target, query)| {
            let mut count = 0;
            EndQuery(target);
            GetQueryObjectuiv(query, QUERY_RESULT, &mut count);
            count as usize
        });
        assert_eq!(counts, [made.len() / 3, TRIANGLES_THAT_FIT]);
        GetBufferSubData(
            TRANSFORM_FEEDBACK_BUFFER,
            0,
            size_of_val(&recorded[..]) as isize,
            recorded.as_mut_ptr().cast(),
        );
    }
    assert!(recorded == [&made[..3 * TRIANGLES_THAT_FIT], &[-1.0; 2]].concat());
}

#[test]
fn a_persistent_mapping_survives_writes_that_draws_must_not_see() {
    let _context = Context::compatibility();
    let cover = |x: f32| [[x, -1.0], [x + 1.0, -1.0], [x + 1.0, 1.0], [x, 1.0f32]];
    unsafe {
        let flags = MAP_WRITE_BIT | MAP_PERSISTENT_BIT | MAP_COHERENT_BIT;
        BindBuffer(ARRAY_BUFFER, generate(GenBuffers));
        BufferStorage(ARRAY_BUFFER, 32, cover(-1.0).as_ptr().cast(), flags | DYNAMIC_STORAGE_BIT);
        let mapped = MapBufferRange(ARRAY_BUFFER, 0, 32, flags).cast::<[[f32; 2]; 4]>();
        VertexPointer(2, FLOAT, 0, std::ptr::null());
        EnableClientState(VERTEX_ARRAY);
        DrawArrays(QUADS, 0, 4);
        BufferSubData(ARRAY_BUFFER, 0, 32, cover(5.0).as_ptr().cast());
        Finish();
        mapped.write(cover(0.0));
        DrawArrays(QUADS, 0, 4);
    }
    assert_eq!([0, Context::SIZE - 1].map(|x| tepui_tests::pixel(x, 0)), [[255; 4]; 2]);
}

#[test]
fn long_draws_with_adjacency_need_no_geometry_shader() {
    let _context = Context::compatibility();
    let mut vertices = vec![[0f32; 2]; 6 * 600];
    vertices[6 * 599..].copy_from_slice(&[[-1.0, -1.0], [0.0; 2], [3.0, -1.0], [0.0; 2], [-1.0, 3.0], [0.0; 2]]);
    unsafe {
        VertexPointer(2, FLOAT, 0, vertices.as_ptr().cast());
        EnableClientState(VERTEX_ARRAY);
        DrawArrays(TRIANGLES_ADJACENCY, 0, vertices.len() as i32);
    }
    assert_eq!(tepui_tests::pixel(5, 5), [255; 4]);
}

#[test]
fn every_dash_of_many_long_lines_is_drawn() {
    const ROWS: i32 = 450;
    let _context = Context::desktop([8192, ROWS], tepui_tests::egl::CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT);
    unsafe {
        Ortho(0.0, 1.0, 0.0, ROWS.into(), -1.0, 1.0);
        LineStipple(1, 0x5555);
        Enable(LINE_STIPPLE);
        Begin(LINES);
        (0..2 * ROWS).for_each(|end| Vertex2f((end % 2) as f32, (end / 2) as f32 + 0.5));
        End();
    }
    assert_eq!(tepui_tests::read_pixels::<u8>([8000, 0, 2, ROWS]), [[255; 4], [0; 4]].repeat(ROWS as usize));
}

#[test]
fn a_mapping_outlasts_a_write_to_the_rest_of_its_buffer() {
    let _context = Context::compatibility();
    let mut read = 0u32;
    unsafe {
        buffer(ARRAY_BUFFER, &[-1f32, -1.0, 1.0, -1.0, 0.0, 1.0, 0.0]);
        VertexPointer(2, FLOAT, 0, std::ptr::null());
        EnableClientState(VERTEX_ARRAY);
        DrawArrays(TRIANGLES, 0, 3);
        let mapped = MapBufferRange(ARRAY_BUFFER, 24, 4, MAP_WRITE_BIT | MAP_UNSYNCHRONIZED_BIT);
        BufferSubData(ARRAY_BUFFER, 0, 4, (&raw const read).cast());
        mapped.cast::<u32>().write(77);
        UnmapBuffer(ARRAY_BUFFER);
        GetBufferSubData(ARRAY_BUFFER, 24, 4, (&raw mut read).cast());
    }
    assert_eq!(read, 77);
}
