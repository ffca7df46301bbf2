//! Where draws find their vertices.

use std::ptr;

use tepui_tests::gl::*;

use super::support::*;

/// Draws a point in the pixel that attribute 0 names, whose red is its vertex id and green its instance id.
fn plotting_program() {
    let vertex = "layout(location = 0) in float x; flat out vec4 ids; void main() {
        gl_Position = vec4(x / 2.0 - 0.75, -0.75, 0, 1);
        gl_PointSize = 1.0;
        ids = vec4(gl_VertexID, gl_InstanceID, 0, 255) / 255.0;
    }";
    program(vertex, "flat in vec4 ids; out vec4 color; void main() { color = ids; }");
    unsafe { EnableVertexAttribArray(0) };
}

/// The vertex id in each pixel of the bottom row.
fn plotted(draw: impl FnOnce()) -> Vec<Option<u8>> {
    clear_to([0; 4]);
    draw();
    read_corner(4, 1).iter().map(|pixel| (pixel[3] != 0).then_some(pixel[0])).collect()
}

#[test]
fn a_base_vertex_is_added_to_each_index() {
    conforms(|_| unsafe {
        plotting_program();
        Enable(PRIMITIVE_RESTART_FIXED_INDEX);
        let (places, indices) = ([9f32, 9.0, 9.0, 0.0, 1.0, 2.0, 3.0], [0u8, 255, 2, 9]);
        for source in [None, Some(buffer(ARRAY_BUFFER, &places))] {
            BindBuffer(ARRAY_BUFFER, source.unwrap_or(0));
            VertexAttribPointer(0, 1, FLOAT, FALSE, 0, source.map_or(address(&places), |_| ptr::null()));
            let (first, last) = (address(&indices), address(&indices[3..]));
            let expected = [Some(3), None, Some(5), None];
            assert_eq!(plotted(|| DrawElementsBaseVertexOES(POINTS, 3, UNSIGNED_BYTE, first, 3)), expected);
            assert_eq!(plotted(|| DrawRangeElementsBaseVertexEXT(POINTS, 0, 2, 3, UNSIGNED_BYTE, first, 3)), expected);
            assert_eq!(plotted(|| DrawElementsInstancedBaseVertexEXT(POINTS, 3, UNSIGNED_BYTE, first, 2, 3)), expected);
            let (counts, starts, bases) = ([1, 1], [first, last], [4, -3]);
            let draw = || {
                MultiDrawElementsBaseVertexEXT(
                    POINTS,
                    counts.as_ptr(),
                    UNSIGNED_BYTE,
                    starts.as_ptr(),
                    2,
                    bases.as_ptr(),
                )
            };
            assert_eq!(plotted(draw), [None, Some(4), None, Some(6)]);
        }
    });
}

#[test]
fn a_client_array_is_read_during_the_call() {
    conforms(|_| unsafe {
        plotting_program();
        let mut places = [0f32, 1.0];
        let places = places.as_mut_ptr();
        VertexAttribPointer(0, 1, FLOAT, FALSE, 0, places.cast());
        let draw = || {
            DrawArrays(POINTS, 1, 1);
            places.add(1).write(3.0);
            MultiDrawArraysEXT(POINTS, [0, 1].as_ptr(), [1, 1].as_ptr(), 2);
        };
        assert_eq!(plotted(draw), [Some(0), Some(1), None, Some(1)]);
    });
}

#[test]
fn a_divisor_steps_an_attribute_by_instance() {
    promises(|_| unsafe {
        let vertex = "layout(location = 0) in ivec2 a; layout(location = 1) in int b; flat out int sum;
            void main() { sum = 1000 * gl_InstanceID + a.x + a.y + b; gl_Position = vec4(0); }";
        capturing_program(vertex, PAINT_GREEN, INTERLEAVED_ATTRIBS, &[c"sum"]);
        let by_instance = [100i16, 10, 200, 20];
        VertexAttribIPointer(0, 2, SHORT, 0, address(&by_instance));
        VertexAttribDivisorEXT(0, 2);
        buffer(ARRAY_BUFFER, &[0u8, 1, 2]);
        VertexAttribIPointer(1, 1, UNSIGNED_BYTE, 0, ptr::null());
        (0..2).for_each(|index| EnableVertexAttribArray(index));
        assert_eq!(captured::<i32>(6, || DrawArraysInstancedEXT(POINTS, 1, 2, 3)), [111, 112, 1111, 1112, 2221, 2222]);
        DisableVertexAttribArray(0);
        VertexAttribI4i(0, 30, 40, 0, 0);
        assert_eq!(captured::<i32>(2, || DrawArraysInstanced(POINTS, 1, 1, 2)), [71, 1071]);
    });
}

#[test]
fn a_vertex_array_object_holds_its_arrays_and_its_indices() {
    conforms(|_| unsafe {
        plotting_program();
        let arrays = [(2f32, 0u16), (3.0, 1)].map(|(place, index)| {
            let array = generate(GenVertexArrays);
            BindVertexArray(array);
            buffer(ARRAY_BUFFER, &[place; 2]);
            buffer(ELEMENT_ARRAY_BUFFER, &[index]);
            VertexAttribPointer(0, 1, FLOAT, FALSE, 0, ptr::null());
            EnableVertexAttribArray(0);
            array
        });
        let draw = || {
            for array in arrays {
                BindVertexArray(array);
                DrawElements(POINTS, 1, UNSIGNED_SHORT, ptr::null());
            }
        };
        assert_eq!(plotted(draw), [None, None, Some(0), Some(1)]);
    });
}

#[test]
fn vertices_and_indices_outside_their_buffers_stay_inside() {
    promises(|_| unsafe {
        plotting_program();
        buffer(ARRAY_BUFFER, &[0f32]);
        buffer(ELEMENT_ARRAY_BUFFER, &[u32::MAX - 1, 1 << 31, 1 << 20]);
        // Every element is 0, and so is whatever stands in for a missing one.
        let only_first = |draw: &dyn Fn()| plotted(draw).iter().map(Option::is_some).eq([true, false, false, false]);
        for (stride, start) in [(0, 0), (i32::MAX, 0), (4, 1 << 31), (4, 1 << 32), (4, usize::MAX)] {
            VertexAttribPointer(0, 1, FLOAT, FALSE, stride, offset(start));
            assert!(only_first(&|| DrawArrays(POINTS, i32::MAX - 2, 64)));
            assert!(only_first(&|| DrawElements(POINTS, i32::MAX, UNSIGNED_INT, ptr::null())));
            assert!(only_first(&|| DrawElementsBaseVertexOES(POINTS, 3, UNSIGNED_INT, ptr::null(), i32::MIN)));
            assert_eq!(plotted(|| DrawElements(POINTS, 3, UNSIGNED_INT, offset(usize::MAX - 3))), [None; 4]);
        }
    });
}

#[test]
fn only_the_enabled_clip_distances_clip() {
    const CLIP_DISTANCE: [u32; 2] = [CLIP_DISTANCE0_APPLE, CLIP_DISTANCE2_APPLE];
    promises(|_| unsafe {
        assert_eq!(integer(MAX_CLIP_DISTANCES_APPLE), 8);
        for declaration in ["", "out highp float gl_ClipDistance[3];"] {
            let vertex = format!(
                "#version 300 es
                #if GL_APPLE_clip_distance
                #extension GL_APPLE_clip_distance : require
                #endif
                {declaration}
                void main() {{
                    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1);
                    gl_ClipDistance[0] = gl_Position.x + 0.5;
                    gl_ClipDistance[gl_MaxClipDistances / 4] = -gl_Position.x;
                }}"
            );
            program(&vertex, PAINT_GREEN);
            let covered = || plotted(|| DrawArrays(TRIANGLES, 0, 3)).iter().map(Option::is_some).collect::<Vec<_>>();
            assert_eq!(covered(), [true; 4]);
            Enable(CLIP_DISTANCE[0]);
            assert_eq!(covered(), [false, true, true, true]);
            Enable(CLIP_DISTANCE[1]);
            assert_eq!(covered(), [false, true, false, false]);
            CLIP_DISTANCE.into_iter().for_each(|plane| Disable(plane));
        }
    });
}
