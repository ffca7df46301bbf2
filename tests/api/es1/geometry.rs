//! Transformation, arrays, lighting, clipping and fog, against Mesa.

use tepui_tests::buffer;

use super::*;

#[test]
fn matrices_place_vertices() {
    compare(|gallery| unsafe {
        array(COLOR_ARRAY, &COLORS);
        picture(gallery, "identity", ROUNDING, square);
        Orthox(fixed(-2.0), fixed(3.0), fixed(-1.5), fixed(2.0), fixed(-4.0), fixed(4.0));
        picture(gallery, "orthographic", EDGES, square);
        PushMatrix();
        Rotatex(fixed(20.0), 0, 0, fixed(2.0));
        Scalef(1.5, -0.5, 1.0);
        picture(gallery, "turned", EDGES, square);
        MultMatrixf([1.0, 0.1, 0.0, 0.3, 0.2, 1.0, 0.0, -0.2, 0.0, 0.0, 1.0, 0.0, 0.1, 0.2, 0.0, 1.0].as_ptr());
        picture(gallery, "projective", EDGES, square);
        PopMatrix();
        let homogeneous = [[-1.0, -1.0, 0.0, 1.0], [2.0, -2.0, 0.0, 2.0], [-1.0, 1.0, 0.0, 0.7], [3.0, 3.0, 0.0, 3.0]];
        picture(gallery, "with w", EDGES, || draw(TRIANGLE_STRIP, &homogeneous));
        LoadIdentity();
        perspective();
        picture(gallery, "perspective", EDGES, square);
        ShadeModel(FLAT);
        picture(gallery, "flat", EDGES, square);
    });
}

#[test]
fn arrays_of_each_type() {
    compare(|gallery| unsafe {
        Scalef(0.25, 0.25, 1.0);
        Color4x(fixed(1.0), fixed(0.5), 0, fixed(1.0));
        picture(gallery, "no vertex array", Tolerance::EXACT, || DrawArrays(TRIANGLES, 0, 3));
        EnableClientState(VERTEX_ARRAY);
        let bytes: [i8; 6] = [-3, -3, 3, -2, 0, 3];
        VertexPointer(2, BYTE, 0, bytes.as_ptr().cast());
        picture(gallery, "bytes", EDGES, || DrawArrays(TRIANGLES, 0, 3));
        let colors: [u8; 12] = [255, 0, 0, 255, 0, 200, 0, 100, 10, 20, 255, 0];
        EnableClientState(COLOR_ARRAY);
        ColorPointer(4, UNSIGNED_BYTE, 0, colors.as_ptr().cast());
        buffer(ARRAY_BUFFER, &bytes.map(|value| fixed(f32::from(value) * 0.75)));
        VertexPointer(2, FIXED, 0, std::ptr::null());
        picture(gallery, "fixed", EDGES, || DrawElements(TRIANGLES, 3, UNSIGNED_BYTE, [2u8, 0, 1].as_ptr().cast()));
        buffer::<i16>(ARRAY_BUFFER, &[9, -4, -4, 9, 4, 0, 9, -1, 4]);
        VertexPointer(2, SHORT, 6, std::ptr::without_provenance(2));
        DisableClientState(COLOR_ARRAY);
        Color4ub(10, 200, 90, 255);
        picture(gallery, "shorts", EDGES, || DrawArrays(TRIANGLES, 0, 3));
    });
}

#[test]
fn lighting() {
    compare(|gallery| unsafe {
        let mut show = |name: &str| picture(gallery, name, EDGES, sheet);
        let light = |light, name, values: [f32; 4]| Lightfv(light, name, values.as_ptr());
        perspective();
        enable(&[LIGHTING, LIGHT0, DEPTH_TEST]);
        show("defaults");
        // Mesa's OpenGL ES 1 does not clamp a vertex's colour, so all that follow stay below 1.
        light(LIGHT0, DIFFUSE, [0.35, 0.4, 0.3, 1.0]);
        light(LIGHT0, SPECULAR, [0.6, 0.5, 0.7, 1.0]);
        light(LIGHT0, POSITION, [1.0, 2.0, 2.0, 0.0]);
        Materialfv(FRONT_AND_BACK, SPECULAR, [0.5, 0.4, 0.3, 1.0].as_ptr());
        show("no shininess");
        Materialf(FRONT_AND_BACK, SHININESS, 12.0);
        Materialfv(FRONT_AND_BACK, AMBIENT_AND_DIFFUSE, [0.3, 0.6, 0.4, 0.5].as_ptr());
        Materialxv(FRONT_AND_BACK, EMISSION, [0.1, 0.0, 0.05, 1.0].map(fixed).as_ptr());
        LightModelfv(LIGHT_MODEL_AMBIENT, [0.3, 0.1, 0.2, 1.0].as_ptr());
        show("highlight");
        light(LIGHT0, POSITION, [1.0, 0.4, 3.0, 2.0]);
        light(LIGHT0, AMBIENT, [0.3, 0.2, 0.1, 1.0]);
        show("local");
        for (name, value) in [(CONSTANT_ATTENUATION, 0.4), (LINEAR_ATTENUATION, 0.3), (QUADRATIC_ATTENUATION, 0.2)] {
            Lightf(LIGHT0, name, value);
        }
        show("attenuated");
        light(LIGHT0, SPOT_DIRECTION, [-0.3, 0.0, -2.0, 0.0]);
        Lightx(LIGHT0, SPOT_CUTOFF, fixed(40.0));
        Lightf(LIGHT0, SPOT_EXPONENT, 3.0);
        show("spot");
        for index in 1..8 {
            let turn = index as f32;
            Enable(LIGHT0 + index);
            light(LIGHT0 + index, POSITION, [2.0 * turn.sin(), 2.0 * turn.cos(), turn - 3.0, (index % 2) as f32]);
            light(LIGHT0 + index, DIFFUSE, [0.01 * turn, 0.04, 0.08 - 0.01 * turn, 1.0]);
            light(LIGHT0 + index, SPECULAR, [0.0, 0.03, 0.1, 1.0]);
        }
        show("eight lights");
        Enable(COLOR_MATERIAL);
        Color4f(0.4, 0.15, 0.3, 0.7);
        show("colour material");
        Disable(COLOR_MATERIAL);
        Color4f(0.0, 0.0, 0.0, 0.0);
        show("the tracked colour stays");
        Scalef(1.25, 1.25, 1.25);
        show("scaled");
        Enable(RESCALE_NORMAL);
        show("rescaled");
        Scalef(0.8, 0.5, 1.0);
        Enable(NORMALIZE);
        show("normalised");
        Rotatef(110.0, 0.0, 1.0, 0.0);
        show("from behind");
        LightModelf(LIGHT_MODEL_TWO_SIDE, 1.0);
        show("two-sided");
        ShadeModel(FLAT);
        show("two-sided and flat");
    });
}

#[test]
fn colors_are_clamped_before_they_are_interpolated() {
    let _context = context();
    let colors = [0.0, 5.0, 0.0, 5.0].map(|red| [red, -red, 0.0, 1.0]);
    array(COLOR_ARRAY, &colors);
    square();
    // 16.5 of 64 pixels across.
    assert_eq!(tepui_tests::pixel(16, 9), [66, 0, 0, 255]);
}

#[test]
fn clip_planes_stay_in_eye_space() {
    compare(|gallery| unsafe {
        perspective();
        array(COLOR_ARRAY, &COLORS);
        for plane in 0..6 {
            let turn = plane as f32;
            ClipPlanef(CLIP_PLANE0 + plane, [turn.sin(), turn.cos(), 0.3, 0.7].as_ptr());
            Enable(CLIP_PLANE0 + plane);
            Rotatef(4.0, 0.0, 0.0, 1.0);
            picture(gallery, plane, EDGES, square);
        }
    });
}

#[test]
fn fog() {
    compare(|gallery| unsafe {
        perspective();
        array(COLOR_ARRAY, &COLORS);
        Enable(FOG);
        Fogfv(FOG_COLOR, [0.9, 0.5, 1.0, 0.3].as_ptr());
        Fogf(FOG_START, 2.6);
        Fogx(FOG_END, fixed(3.4));
        Fogf(FOG_DENSITY, 0.3);
        for mode in [LINEAR, EXP, EXP2] {
            Fogx(FOG_MODE, mode as i32);
            picture(gallery, mode, EDGES, square);
        }
    });
}

#[test]
fn more_programs_than_the_cache_holds() {
    let _context = context();
    unsafe {
        Enable(LIGHTING);
        LightModelfv(LIGHT_MODEL_AMBIENT, [0.0; 4].as_ptr());
        Materialfv(FRONT_AND_BACK, DIFFUSE, [1.0; 4].as_ptr());
        for index in 0..8 {
            Lightfv(LIGHT0 + index, DIFFUSE, [(1 << index) as f32 / 255.0; 4].as_ptr());
        }
        // All but the last few draw nothing, and so compile no machine code.
        for round in (0..520u32).chain([1, 170, 255]).enumerate() {
            let (is_drawn, lights) = (round.0 >= 520, round.1);
            (0..8).for_each(|index| switch(LIGHT0 + index, lights >> index & 1 != 0));
            switch(NORMALIZE, lights >> 8 == 1);
            draw(TRIANGLE_STRIP, &SQUARE[..if is_drawn { 4 } else { 0 }]);
            if is_drawn {
                assert_eq!(u32::from(tepui_tests::pixel(5, 5)[0]), lights);
            }
        }
    }
}
