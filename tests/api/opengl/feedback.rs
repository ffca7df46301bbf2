//! Transform feedback.

use tepui_tests::gl::*;

use super::support::*;

fn counting_program(mode: u32) -> u32 {
    let vertex = "flat out int id; flat out ivec2 pair;
        void main() { id = gl_VertexID; pair = ivec2(10, 20) + id; gl_Position = vec4(0); }";
    capturing_program(vertex, PAINT_GREEN, mode, &[c"pair", c"id"])
}

#[test]
fn interleaved_varyings_are_appended_draw_by_draw() {
    conforms(|_| unsafe {
        counting_program(INTERLEAVED_ATTRIBS);
        Enable(RASTERIZER_DISCARD);
        let words = captured::<i32>(7, || {
            DrawArrays(POINTS, 1, 1);
            PauseTransformFeedback();
            DrawArrays(TRIANGLE_STRIP, 0, 9);
            ResumeTransformFeedback();
            DrawArrays(POINTS, 5, 1);
        });
        assert_eq!(words, [11, 21, 1, 15, 25, 5, 0]);
    });
}

#[test]
fn separate_varyings_go_to_their_ranges_in_whole_primitives() {
    conforms(|_| unsafe {
        counting_program(SEPARATE_ATTRIBS);
        let name = buffer(TRANSFORM_FEEDBACK_BUFFER, &[-1i32; 12]);
        BindBufferRange(TRANSFORM_FEEDBACK_BUFFER, 0, name, 4, 24);
        BindBufferRange(TRANSFORM_FEEDBACK_BUFFER, 1, name, 32, 12);
        let (query, mut written) = (generate(GenQueries), 0);
        BeginQuery(TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
        BeginTransformFeedback(LINES);
        DrawArrays(LINES, 2, 3);
        EndTransformFeedback();
        EndQuery(TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
        GetQueryObjectuiv(query, QUERY_RESULT, &mut written);
        assert_eq!(written, 1);
        assert_eq!(contents::<i32>(TRANSFORM_FEEDBACK_BUFFER), [-1, 12, 22, 13, 23, -1, -1, -1, 2, 3, -1, -1]);
    });
}

#[test]
fn each_object_resumes_where_it_paused() {
    conforms(|_| unsafe {
        counting_program(INTERLEAVED_ATTRIBS);
        let mut inner = Vec::new();
        let outer = captured::<i32>(6, || {
            let name = integer(TRANSFORM_FEEDBACK_BUFFER_BINDING);
            DrawArrays(POINTS, 1, 1);
            PauseTransformFeedback();
            BindTransformFeedback(TRANSFORM_FEEDBACK, generate(GenTransformFeedbacks));
            inner = captured::<i32>(3, || DrawArrays(POINTS, 7, 1));
            BindTransformFeedback(TRANSFORM_FEEDBACK, 0);
            BindBuffer(TRANSFORM_FEEDBACK_BUFFER, name);
            ResumeTransformFeedback();
            DrawArrays(POINTS, 2, 1);
        });
        assert_eq!((outer, inner), (vec![11, 21, 1, 12, 22, 2], vec![17, 27, 7]));
    });
}

#[test]
fn captured_vertices_feed_the_next_draw() {
    conforms(|_| unsafe {
        let vertex = "layout(location = 0) in int old; flat out int next; void main() { next = 2 * old; gl_Position = vec4(0); }";
        capturing_program(vertex, PAINT_GREEN, INTERLEAVED_ATTRIBS, &[c"next"]);
        let names = [buffer(ARRAY_BUFFER, &[1, 3]), buffer(ARRAY_BUFFER, &[0, 0])];
        EnableVertexAttribArray(0);
        for step in 0..5 {
            BindBuffer(ARRAY_BUFFER, names[step % 2]);
            VertexAttribIPointer(0, 1, INT, 0, offset(0));
            BindBufferBase(TRANSFORM_FEEDBACK_BUFFER, 0, names[1 - step % 2]);
            BeginTransformFeedback(POINTS);
            DrawArrays(POINTS, 0, 2);
            EndTransformFeedback();
        }
        assert_eq!(contents::<i32>(TRANSFORM_FEEDBACK_BUFFER), [32, 96]);
    });
}

/// Mesa's OpenGL ES 3.2 lifts some of these rules.
#[test]
fn a_recording_refuses_what_would_upset_it() {
    promises(|_| unsafe {
        let other = program(COVER, PAINT_GREEN);
        raises!(INVALID_OPERATION, BeginTransformFeedback(POINTS));
        let (recorded, object) = (counting_program(INTERLEAVED_ATTRIBS), generate(GenTransformFeedbacks));
        BindTransformFeedback(TRANSFORM_FEEDBACK, object);
        raises!(INVALID_OPERATION, BeginTransformFeedback(POINTS));
        raises!(INVALID_OPERATION, EndTransformFeedback());
        let words = captured::<i32>(5, || {
            raises!(INVALID_OPERATION, DrawArrays(POINTS, 0, 2));
            raises!(INVALID_OPERATION, DrawArraysInstanced(POINTS, 0, i32::MAX, i32::MAX));
            raises!(INVALID_OPERATION, MultiDrawArraysEXT(POINTS, [0, 0].as_ptr(), [1, 1].as_ptr(), 2));
            raises!(INVALID_OPERATION, DrawArrays(LINES, 0, 0));
            raises!(INVALID_OPERATION, DrawElements(POINTS, 1, UNSIGNED_INT, address(&[0])));
            raises!(INVALID_OPERATION, BindBufferBase(TRANSFORM_FEEDBACK_BUFFER, 0, 0));
            raises!(INVALID_OPERATION, BindTransformFeedback(TRANSFORM_FEEDBACK, 0));
            raises!(INVALID_OPERATION, DeleteTransformFeedbacks(1, &object));
            raises!(INVALID_OPERATION, UseProgram(other));
            raises!(INVALID_OPERATION, LinkProgram(recorded));
            PauseTransformFeedback();
            UseProgram(other);
            raises!(INVALID_OPERATION, ResumeTransformFeedback());
        });
        assert_eq!(words, [0; 5]);
    });
}

#[test]
fn strips_loops_and_fans_are_recorded_as_separate_primitives() {
    conforms(|_| unsafe {
        capturing_program(
            "flat out int id; void main() { id = gl_VertexID; gl_Position = vec4(0); }",
            PAINT_GREEN,
            INTERLEAVED_ATTRIBS,
            &[c"id"],
        );
        let cases = [
            (LINES, LINE_STRIP, 4, [0, 1, 1, 2, 2, 3]),
            (LINES, LINE_LOOP, 3, [0, 1, 1, 2, 2, 0]),
            (TRIANGLES, TRIANGLE_STRIP, 4, [0, 1, 2, 2, 1, 3]),
            (TRIANGLES, TRIANGLE_FAN, 4, [0, 1, 2, 0, 2, 3]),
        ];
        for (recorded, drawn, count, ids) in cases {
            BindBufferBase(TRANSFORM_FEEDBACK_BUFFER, 0, buffer(TRANSFORM_FEEDBACK_BUFFER, &[-1; 12]));
            BeginTransformFeedback(recorded);
            (0..2).for_each(|_| DrawArrays(drawn, 0, count));
            EndTransformFeedback();
            assert_eq!(contents::<i32>(TRANSFORM_FEEDBACK_BUFFER), ids.repeat(2));
        }
    });
}
