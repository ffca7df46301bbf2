//! Queries and fences.

use std::ptr;

use tepui_tests::gl::*;

use super::support::*;

fn result(query: u32, name: u32) -> u32 {
    let mut value = 77;
    unsafe { GetQueryObjectuiv(query, name, &mut value) };
    value
}

#[test]
fn an_occlusion_query_tells_whether_any_sample_passed() {
    conforms(|_| unsafe {
        program(COVER, PAINT_GREEN);
        Enable(DEPTH_TEST);
        ColorMask(FALSE, FALSE, FALSE, FALSE);
        let queries = [NEVER, ALWAYS, NEVER].map(|compare| {
            let query = generate(GenQueries);
            DepthFunc(compare);
            BeginQuery(ANY_SAMPLES_PASSED, query);
            assert_eq!(parameter(GetQueryiv, ANY_SAMPLES_PASSED, CURRENT_QUERY), query);
            raises!(INVALID_OPERATION, BeginQuery(ANY_SAMPLES_PASSED_CONSERVATIVE, generate(GenQueries)));
            raises!(INVALID_OPERATION, result(query, QUERY_RESULT));
            Clear(COLOR_BUFFER_BIT | DEPTH_BUFFER_BIT);
            DrawArrays(TRIANGLES, 0, 3);
            EndQuery(ANY_SAMPLES_PASSED);
            query
        });
        // Polling alone must bring the result.
        while result(queries[1], QUERY_RESULT_AVAILABLE) == 0 {}
        assert_eq!(queries.map(|query| result(query, QUERY_RESULT)), [0, 1, 0]);
        raises!(INVALID_OPERATION, BeginQuery(TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, queries[0]));
    });
}

#[test]
fn timers_follow_the_order_of_commands() {
    promises(|_| unsafe {
        program(COVER, PAINT_GREEN);
        let queries @ [before, span, after] = [(); 3].map(|()| generate(GenQueries));
        QueryCounterEXT(before, TIMESTAMP_EXT);
        BeginQuery(TIME_ELAPSED_EXT, span);
        DrawArrays(TRIANGLES, 0, 3);
        EndQuery(TIME_ELAPSED_EXT);
        QueryCounterEXT(after, TIMESTAMP_EXT);
        let [before, span, after] = queries.map(|query| {
            let mut nanoseconds = 0;
            GetQueryObjectui64vEXT(query, QUERY_RESULT, &mut nanoseconds);
            nanoseconds
        });
        assert!(span > 0 && before + span <= after, "{before} + {span} > {after}");
    });
}

#[test]
fn a_fence_signals_and_then_dies_with_its_name() {
    conforms(|_| unsafe {
        program(COVER, PAINT_GREEN);
        DrawArrays(TRIANGLES, 0, 3);
        let (fence, mut status) = (FenceSync(SYNC_GPU_COMMANDS_COMPLETE, 0), 0);
        raises!(INVALID_VALUE, WaitSync(fence, 0, 1));
        let outcome = ClientWaitSync(fence, SYNC_FLUSH_COMMANDS_BIT, u64::MAX);
        assert!(matches!(outcome, ALREADY_SIGNALED | CONDITION_SATISFIED));
        GetSynciv(fence, SYNC_STATUS, 1, ptr::null_mut(), &mut status);
        assert_eq!((status as u32, ClientWaitSync(fence, 0, 0)), (SIGNALED, ALREADY_SIGNALED));
        DeleteSync(fence);
        assert_eq!(IsSync(fence), FALSE);
        raises!(INVALID_VALUE, assert_eq!(ClientWaitSync(fence, 0, 0), WAIT_FAILED));
    });
}
