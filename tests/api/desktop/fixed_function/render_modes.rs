//! Selection and feedback.

use super::*;

/// The bindings lack it.
const GL_2D: u32 = 0x600;

#[test]
fn selection_records_what_survives_clipping_and_culling() {
    let _context = Context::compatibility();
    let mut buffer = [7u32; 10];
    let triangle = |name: u32, [near, far]: [f32; 2]| unsafe {
        LoadName(name);
        Begin(TRIANGLES);
        [[0.0, 0.0, near], [0.5, 0.0, far], [0.0, 0.5, far]].iter().for_each(|corner| Vertex3fv(corner.as_ptr()));
        End();
    };
    unsafe {
        SelectBuffer(8, buffer.as_mut_ptr());
        RenderMode(SELECT);
        PushName(0);
        triangle(1, [0.0, 3.0]);
        triangle(2, [2.0, 3.0]);
        Enable(CULL_FACE);
        FrontFace(CW);
        triangle(3, [0.0, 0.0]);
        Disable(CULL_FACE);
        triangle(4, [-1.0, -1.0]);
        assert_eq!(RenderMode(SELECT), 2);
        assert_eq!(buffer, [1, 1 << 31, u32::MAX, 1, 1, 0, 0, 4, 7, 7]);

        PushName(0);
        (0..3).for_each(|name| triangle(name, [0.0; 2]));
        assert_eq!(RenderMode(RENDER), -1);
    }
    assert_eq!(buffer[8..], [7, 7]);
    assert_eq!(pixel(18, 18), [0; 4]);
    assert_no_error();
}

#[test]
fn feedback_gives_clipped_lines_and_the_outline_of_a_quad() {
    let _context = Context::compatibility();
    let mut buffer = [0.0; 64];
    let count = unsafe {
        RenderMode(FEEDBACK);
        assert_error(INVALID_OPERATION);
        FeedbackBuffer(buffer.len() as i32, GL_2D, buffer.as_mut_ptr());
        RenderMode(FEEDBACK);
        Begin(LINE_STRIP);
        [[-3.0, 0.0], [0.0, 0.0], [0.0, 3.0]].iter().for_each(|end| Vertex2fv(end.as_ptr()));
        End();
        PassThrough(5.0);
        PolygonMode(FRONT_AND_BACK, LINE);
        Rectf(-0.5, -0.5, 0.5, 0.5);
        RenderMode(RENDER)
    };
    let [reset, line, through] = [LINE_RESET_TOKEN, LINE_TOKEN, PASS_THROUGH_TOKEN].map(|token| token as f32);
    assert_eq!(buffer[..12], [reset, 0.0, 16.0, 16.0, 16.0, line, 16.0, 16.0, 16.0, 32.0, through, 5.0]);
    assert_eq!(count, 12 + 4 * 5);
    assert!(buffer[12..32].chunks(5).all(|edge| edge[1] == edge[3] || edge[2] == edge[4]), "{buffer:?}");
}
