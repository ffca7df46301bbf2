//! Immediate mode and display lists: gathering vertices must never show.

use std::ptr::null;

use tepui_tests::desktop::*;
use tepui_tests::{Context, assert_error, assert_no_error, clear, pixel, read_pixels};

const MODES: [u32; 10] =
    [POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN, QUADS, QUAD_STRIP, POLYGON];

fn picture(draw: impl FnOnce()) -> Vec<[u8; 4]> {
    clear([0.0; 4]);
    unsafe { Color3f(0.2, 0.4, 1.0) };
    draw();
    assert_no_error();
    read_pixels([0, 0, Context::SIZE, Context::SIZE])
}

fn compiled(commands: impl FnOnce()) -> u32 {
    unsafe {
        let list = GenLists(1);
        NewList(list, COMPILE);
        commands();
        EndList();
        list
    }
}

/// Primitives of every kind, in which attributes first turn up anywhere. `between` follows each.
fn scribble(seed: u64, between: impl Fn()) {
    let mut random = fastrand::Rng::with_seed(seed);
    for _ in 0..6 {
        unsafe {
            Begin(MODES[random.usize(..MODES.len())]);
            for _ in 0..random.u32(..9) {
                match random.u32(..8) {
                    0 => Color3ub(random.u8(..), random.u8(..), random.u8(..)),
                    1 => Color4f(random.f32(), random.f32(), random.f32(), 0.5),
                    2 => SecondaryColor3f(0.0, random.f32(), 0.0),
                    3 => EdgeFlag(random.u8(..2)),
                    _ => {}
                }
                let [x, y] = [(); 2].map(|()| random.f32() * 2.0 - 1.0);
                if random.u32(..6) == 0 { Vertex4f(x, y, 0.0, 1.5) } else { Vertex2f(x, y) }
            }
            End();
        }
        between();
    }
}

#[test]
fn batches_and_lists_draw_what_single_primitives_do() {
    compare_scribbles();
}

#[test]
#[cfg(feature = "r600")]
fn a_card_that_cuts_quads_itself_does_not_show_batches() {
    tepui_tests::loader::on_card("barts", "", compare_scribbles);
}

fn compare_scribbles() {
    let _context = Context::compatibility();
    unsafe {
        Enable(COLOR_SUM);
        for seed in 0..120 {
            ShadeModel([SMOOTH, FLAT][seed as usize % 2]);
            ProvokingVertex(
                [LAST_VERTEX_CONVENTION, LAST_VERTEX_CONVENTION, FIRST_VERTEX_CONVENTION][seed as usize % 3],
            );
            PolygonMode(FRONT_AND_BACK, [FILL, FILL, FILL, LINE, POINT][seed as usize % 5]);
            let outcome = |draw: &dyn Fn()| {
                SecondaryColor3f(0.0, 0.0, 0.0);
                EdgeFlag(TRUE);
                let (pixels, mut color) = (picture(draw), [0f32; 4]);
                GetFloatv(CURRENT_COLOR, color.as_mut_ptr());
                (pixels, color)
            };
            let expected = outcome(&|| scribble(seed, || Flush()));
            assert!(outcome(&|| scribble(seed, || {})) == expected, "seed {seed}, batched");
            let list = compiled(|| scribble(seed, || {}));
            assert!(outcome(&|| CallList(list)) == expected, "seed {seed}, from a list");
        }
    }
}

#[test]
fn a_list_keeps_its_own_copy_of_arrays_and_pixels() {
    let _context = Context::compatibility();
    let (mut corners, mut texels) = ([[-1f64, -1.0], [3.0, -1.0], [-1.0, 3.0]], [[9u8; 4], [0, 255, 0, 255]]);
    unsafe {
        VertexPointer(2, DOUBLE, 0, corners.as_ptr().cast());
        EnableClientState(VERTEX_ARRAY);
        PixelStorei(UNPACK_SKIP_PIXELS, 1);
        let list = compiled(|| {
            TexImage2D(TEXTURE_2D, 0, RGBA as i32, 1, 1, 0, RGBA, UNSIGNED_BYTE, texels.as_ptr().cast());
            Enable(TEXTURE_2D);
            DrawElements(TRIANGLES, 3, UNSIGNED_BYTE, [2u8, 0, 1].as_ptr().cast());
        });
        assert_eq!(pixel(0, 0), [0; 4]);
        corners.fill([0.0; 2]);
        texels.fill([0; 4]);
        std::hint::black_box((&corners, &texels));
        PixelStorei(UNPACK_SKIP_PIXELS, 0);
        CallList(list);
    }
    assert_no_error();
    assert_eq!(pixel(0, 0), [0, 255, 0, 255]);
}

#[test]
fn a_list_that_calls_itself_ends() {
    let _context = Context::compatibility();
    unsafe {
        NewList(1, COMPILE);
        Translatef(1.0, 0.0, 0.0);
        CallList(1);
        EndList();
        CallList(1);
        let mut matrix = [0f32; 16];
        GetFloatv(MODELVIEW_MATRIX, matrix.as_mut_ptr());
        assert_eq!(matrix[12], tepui_tests::integer(MAX_LIST_NESTING) as f32);
    }
}

#[test]
fn a_wrong_command_in_a_list_fails_when_it_runs_and_the_rest_goes_on() {
    let _context = Context::compatibility();
    unsafe {
        let list = compiled(|| {
            LoadMatrixf(null());
            Rectf(-1.0, -1.0, 1.0, 1.0);
        });
        assert_no_error();
        CallList(list);
    }
    assert_error(INVALID_VALUE);
    assert_eq!(pixel(0, 0), [255; 4]);
}

#[test]
fn a_rectangle_inside_a_primitive_fails_each_time_that_its_list_runs() {
    let _context = Context::compatibility();
    unsafe {
        NewList(1, COMPILE_AND_EXECUTE);
        Begin(POINTS);
        Rectf(-1.0, -1.0, 1.0, 1.0);
        End();
        EndList();
        assert_error(INVALID_OPERATION);
        CallList(1);
    }
    assert_error(INVALID_OPERATION);
}

#[test]
fn the_core_profile_has_no_immediate_mode() {
    let _context = Context::core();
    unsafe { Begin(TRIANGLES) };
    assert_error(INVALID_OPERATION);
    unsafe { Enable(LIGHTING) };
    assert_error(INVALID_ENUM);
}

#[test]
fn a_shader_sees_each_primitives_own_material() {
    let _context = Context::compatibility();
    let vertex = "#version 110\nvoid main() { gl_Position = gl_Vertex; gl_FrontColor = gl_FrontMaterial.diffuse; }";
    tepui_tests::program(vertex, "#version 110\nvoid main() { gl_FragColor = gl_Color; }");
    let list = compiled(|| unsafe {
        for (x, color) in [(-1.0, [1.0, 0.0, 0.0]), (0.0, [0.0, 1.0, 0.0])] {
            Color3fv(color.as_ptr());
            Rectf(x, -1.0, x + 1.0, 1.0);
        }
    });
    unsafe { Enable(COLOR_MATERIAL) };
    let pixels = picture(|| unsafe { CallList(list) });
    assert_eq!([pixels[0], pixels[Context::SIZE as usize - 1]], [[255, 0, 0, 255], [0, 255, 0, 255]]);
}
