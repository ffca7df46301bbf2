//! Queries and errors.

use std::ptr::null;

use tepui_tests::{assert_error, assert_no_error, child, generate, gl, integer, pixel, string, texture};

use super::*;

/// What a query writes, however many values that is.
fn written(query: impl FnOnce(*mut f32)) -> Vec<f32> {
    let mut values = [f32::NAN; 16];
    query(values.as_mut_ptr());
    assert_no_error();
    values.into_iter().filter(|value| !value.is_nan()).collect()
}

/// All the state that the specification, and not the implementation, gives values to.
fn snapshot() -> Vec<(u32, Vec<f32>)> {
    #[rustfmt::skip]
    let variables = [
        CURRENT_COLOR, CURRENT_NORMAL, CURRENT_TEXTURE_COORDS, CLIENT_ACTIVE_TEXTURE, ACTIVE_TEXTURE, MATRIX_MODE,
        VERTEX_ARRAY, VERTEX_ARRAY_SIZE, VERTEX_ARRAY_TYPE, VERTEX_ARRAY_STRIDE, VERTEX_ARRAY_BUFFER_BINDING,
        NORMAL_ARRAY, NORMAL_ARRAY_TYPE, NORMAL_ARRAY_STRIDE, NORMAL_ARRAY_BUFFER_BINDING,
        COLOR_ARRAY, COLOR_ARRAY_SIZE, COLOR_ARRAY_TYPE, COLOR_ARRAY_STRIDE, COLOR_ARRAY_BUFFER_BINDING,
        TEXTURE_COORD_ARRAY, TEXTURE_COORD_ARRAY_SIZE, TEXTURE_COORD_ARRAY_TYPE, TEXTURE_COORD_ARRAY_STRIDE,
        POINT_SIZE_ARRAY_OES, POINT_SIZE_ARRAY_TYPE_OES, POINT_SIZE_ARRAY_STRIDE_OES,
        MODELVIEW_MATRIX, PROJECTION_MATRIX, TEXTURE_MATRIX, MODELVIEW_STACK_DEPTH, PROJECTION_STACK_DEPTH,
        TEXTURE_STACK_DEPTH, NORMALIZE, RESCALE_NORMAL, CLIP_PLANE5, FOG, FOG_COLOR, FOG_DENSITY, FOG_START, FOG_END,
        FOG_MODE, SHADE_MODEL, LIGHTING, COLOR_MATERIAL, LIGHT_MODEL_AMBIENT, LIGHT_MODEL_TWO_SIDE, LIGHT7, POINT_SIZE,
        POINT_SMOOTH, POINT_SIZE_MIN, POINT_FADE_THRESHOLD_SIZE, POINT_DISTANCE_ATTENUATION, POINT_SPRITE_OES,
        LINE_WIDTH, LINE_SMOOTH, MULTISAMPLE, SAMPLE_ALPHA_TO_ONE, TEXTURE_2D, ALPHA_TEST, ALPHA_TEST_FUNC,
        ALPHA_TEST_REF, BLEND_SRC, BLEND_DST, COLOR_LOGIC_OP, LOGIC_OP_MODE, PERSPECTIVE_CORRECTION_HINT,
        POINT_SMOOTH_HINT, LINE_SMOOTH_HINT, FOG_HINT, GENERATE_MIPMAP_HINT, DEPTH_RANGE, COLOR_CLEAR_VALUE,
    ];
    let env = [TEXTURE_ENV_MODE, TEXTURE_ENV_COLOR, COMBINE_RGB, COMBINE_ALPHA, RGB_SCALE, ALPHA_SCALE];
    let arguments = [SRC0_RGB, SRC0_ALPHA, OPERAND0_RGB, OPERAND0_ALPHA].into_iter().flat_map(|first| first..first + 3);
    let mut all = Vec::new();
    let mut read = |names: &mut dyn Iterator<Item = u32>, query: &dyn Fn(u32, *mut f32)| {
        all.extend(names.map(|name| (name, written(|out| query(name, out)))));
    };
    unsafe {
        read(&mut variables.into_iter(), &|name, out| GetFloatv(name, out));
        read(&mut (AMBIENT..=QUADRATIC_ATTENUATION), &|name, out| GetLightfv(LIGHT0, name, out));
        read(&mut (AMBIENT..=QUADRATIC_ATTENUATION), &|name, out| GetLightfv(LIGHT3, name, out));
        read(&mut (AMBIENT..=SPECULAR).chain([EMISSION, SHININESS]), &|name, out| GetMaterialfv(BACK, name, out));
        read(&mut env.into_iter().chain(arguments), &|name, out| GetTexEnvfv(TEXTURE_ENV, name, out));
        read(&mut (CLIP_PLANE0..=CLIP_PLANE5), &|name, out| GetClipPlanef(name, out));
    }
    all
}

#[test]
fn state_matches_mesa() {
    let results = child::results(&[child::mesa(), Vec::new()], || unsafe {
        let _context = context();
        let initial = snapshot();
        let values = [0.5, -0.25, 1.5, 0.75];
        perspective();
        PushMatrix();
        Scalex(fixed(2.0), fixed(0.5), fixed(3.0));
        Lightfv(LIGHT3, POSITION, values.as_ptr());
        Lightxv(LIGHT3, SPOT_DIRECTION, values.map(fixed).as_ptr());
        ClipPlanex(CLIP_PLANE2, values.map(fixed).as_ptr());
        Enable(COLOR_MATERIAL);
        Color4f(0.1, 0.2, 0.3, 0.4);
        Normal3x(fixed(0.5), 0, fixed(-1.0));
        ActiveTexture(TEXTURE2);
        MatrixMode(TEXTURE);
        Orthof(-1.0, 2.0, 3.0, 5.0, -7.0, 11.0);
        MultiTexCoord4x(TEXTURE2, 1 << 16, 2 << 16, 3 << 16, 4 << 16);
        TexEnvx(TEXTURE_ENV, TEXTURE_ENV_MODE, COMBINE as i32);
        TexEnvx(TEXTURE_ENV, RGB_SCALE, fixed(4.0));
        TexEnviv(TEXTURE_ENV, TEXTURE_ENV_COLOR, [i32::MAX, i32::MAX / 2, 0, i32::MAX / 4].as_ptr());
        ClientActiveTexture(TEXTURE1);
        EnableClientState(TEXTURE_COORD_ARRAY);
        TexCoordPointer(3, SHORT, 10, null());
        AlphaFuncx(GEQUAL, fixed(0.25));
        DepthRangex(fixed(0.25), fixed(0.5));
        ClearColorx(0, fixed(0.5), fixed(1.0), 0);
        LineWidthx(fixed(2.5));
        Hint(FOG_HINT, NICEST);
        [initial, snapshot()].concat()
    });
    for ((name, mesa), (_, ours)) in results[0].iter().zip(&results[1]) {
        let is_near = mesa.len() == ours.len() && mesa.iter().zip(ours).all(|(a, b)| (a - b).abs() < 1e-4);
        assert!(is_near && !ours.is_empty(), "{name:#x} is {ours:?}, and Mesa's {mesa:?}");
    }
}

#[test]
fn queries_convert() {
    let _context = context();
    assert!(string(VERSION).starts_with("OpenGL ES-CM 1.1 "));
    let as_fixed = |name| {
        let mut values = [0; 16];
        unsafe { GetFixedv(name, values.as_mut_ptr()) };
        values[0]
    };
    unsafe {
        Scalef(-1.1, 1.0, 1.0);
        assert_eq!(
            [MODELVIEW_MATRIX, MAX_LIGHTS, UNPACK_ALIGNMENT, DITHER].map(as_fixed),
            [-72090, 8 << 16, 4 << 16, 1 << 16]
        );
        assert_eq!([as_fixed(FOG_MODE), integer(CURRENT_COLOR)], [EXP as i32, i32::MAX]);
        assert_eq!(integer(MODELVIEW_MATRIX_FLOAT_AS_INT_BITS_OES).cast_unsigned(), (-1.1f32).to_bits());
        let (mut mantissas, mut exponents) = ([0; 16], [0; 16]);
        assert_eq!(QueryMatrixxOES(mantissas.as_mut_ptr(), exponents.as_mut_ptr()), 0);
        assert_eq!(mantissas[0] as f32 * 2f32.powi(exponents[0] - 16), -1.1);

        let (mut wrap, mut pointer) = (0, std::ptr::null_mut());
        TexParameterx(TEXTURE_2D, TEXTURE_WRAP_S, CLAMP_TO_EDGE as i32);
        GetTexParameterxv(TEXTURE_2D, TEXTURE_WRAP_S, &mut wrap);
        array(COLOR_ARRAY, &COLORS);
        GetPointerv(COLOR_ARRAY_POINTER, &raw mut pointer);
        assert_eq!(
            (wrap, pointer.addr(), IsEnabled(COLOR_ARRAY)),
            (CLAMP_TO_EDGE as i32, COLORS.as_ptr().addr(), TRUE)
        );
    }
    assert_no_error();
}

macro_rules! errors {
    ($($error:ident: $($call:expr),*;)*) => {$($(
        unsafe { $call };
        assert_eq!(unsafe { GetError() }, $error, stringify!($call));
    )*)*};
}

#[test]
fn wrong_calls_change_nothing() {
    let _context = context();
    let (before, out) = (snapshot(), &mut [0.0; 16]);
    errors! {
        INVALID_ENUM: MatrixMode(FOG), ShadeModel(LINEAR), LogicOp(SET + 1), AlphaFunc(KEEP, 0.0), Enable(VERTEX_ARRAY),
            EnableClientState(FOG), Enable(LIGHT7 + 1), Lightf(LIGHT7 + 1, SPOT_CUTOFF, 1.0), Lightf(LIGHT0, DIFFUSE, 1.0),
            Materialf(FRONT, SHININESS, 1.0), GetMaterialfv(FRONT_AND_BACK, DIFFUSE, out.as_mut_ptr()),
            LightModelf(LIGHT_MODEL_AMBIENT, 1.0), Fogf(FOG_MODE, 1.0), Fogf(FOG_COLOR, 1.0),
            ClipPlanef(CLIP_PLANE5 + 1, out.as_ptr()), ActiveTexture(TEXTURE8), ClientActiveTexture(TEXTURE8),
            MultiTexCoord4f(TEXTURE8, 0.0, 0.0, 0.0, 0.0), VertexPointer(2, UNSIGNED_BYTE, 0, null()),
            ColorPointer(4, SHORT, 0, null()), TexEnvi(TEXTURE_2D, TEXTURE_ENV_MODE, ADD as i32),
            TexEnvi(TEXTURE_ENV, COMBINE_ALPHA, DOT3_RGB as i32), TexEnvi(TEXTURE_ENV, OPERAND1_ALPHA, SRC_COLOR as i32),
            TexEnvi(TEXTURE_ENV, SRC0_RGB, TEXTURE8 as i32), PointParameterf(POINT_DISTANCE_ATTENUATION, 1.0);
        INVALID_VALUE: Lightf(LIGHT0, SPOT_CUTOFF, 91.0), Lightf(LIGHT0, SPOT_EXPONENT, f32::NAN),
            Lightf(LIGHT0, LINEAR_ATTENUATION, -1.0), Materialf(FRONT_AND_BACK, SHININESS, 129.0), Fogf(FOG_DENSITY, -1.0),
            PointSize(0.0), PointParameterf(POINT_SIZE_MIN, -1.0), TexEnvf(TEXTURE_ENV, RGB_SCALE, 3.0),
            Frustumf(0.0, 1.0, 0.0, 1.0, 0.0, 1.0), Orthof(0.0, 1.0, 1.0, 1.0, 0.0, 1.0), LoadMatrixf(null()),
            VertexPointer(1, FLOAT, 0, null()), ColorPointer(3, FLOAT, 0, null()), NormalPointer(FLOAT, -1, null()),
            DrawTexiOES(0, 0, 0, 0, 1), CompressedTexImage2D(TEXTURE_2D, 1, PALETTE4_RGB8_OES, 1, 1, 0, 49, null()),
            CompressedTexImage2D(TEXTURE_2D, i32::MIN, PALETTE4_RGB8_OES, 1, 1, 0, 49, null()),
            CompressedTexImage2D(TEXTURE_2D, 0, PALETTE4_RGB8_OES, 1, 1, 0, 48, null());
        STACK_UNDERFLOW: PopMatrix();
    }
    assert_eq!(snapshot(), before);
    (1..integer(MAX_MODELVIEW_STACK_DEPTH)).for_each(|_| unsafe { PushMatrix() });
    assert_no_error();
    errors! { STACK_OVERFLOW: PushMatrix(); }
}

#[test]
fn each_api_has_only_its_own() {
    let (out, has) = (&mut [0; 16], |name: &str| string(EXTENSIONS).split(' ').any(|each| each == name));
    let es1 = context();
    assert!(has("GL_OES_point_sprite") && !has("GL_OES_texture_3D"));
    errors! {
        INVALID_OPERATION: gl::CreateProgram(), gl::EnableVertexAttribArray(0), gl::BlendColor(0.0, 0.0, 0.0, 0.0);
        INVALID_ENUM: Enable(gl::RASTERIZER_DISCARD), GetIntegerv(gl::MAX_VERTEX_ATTRIBS, out.as_mut_ptr()),
            BindTexture(gl::TEXTURE_3D, 0), BindBuffer(gl::UNIFORM_BUFFER, 0), BlendFunc(gl::CONSTANT_COLOR, ONE),
            GetString(gl::SHADING_LANGUAGE_VERSION), PixelStorei(gl::PACK_ROW_LENGTH, 0),
            TexImage2D(TEXTURE_2D, 0, RGBA as i32, 1, 1, 0, RGBA, FLOAT, null());
    }
    drop(es1);
    let _es3 = Context::es3();
    assert!(!has("GL_OES_compressed_paletted_texture") && has("GL_OES_texture_3D"));
    errors! {
        INVALID_OPERATION: LoadIdentity(), Color4f(0.0, 0.0, 0.0, 0.0), ClearDepthx(0), DrawTexiOES(0, 0, 0, 1, 1);
        INVALID_ENUM: Enable(TEXTURE_2D), Enable(MULTISAMPLE), IsEnabled(VERTEX_ARRAY), Hint(FOG_HINT, NICEST),
            GetIntegerv(MAX_LIGHTS, out.as_mut_ptr()), TexParameteri(TEXTURE_2D, GENERATE_MIPMAP, 1),
            CompressedTexImage2D(TEXTURE_2D, 0, PALETTE4_RGB8_OES, 1, 1, 0, 49, null());
    }
}

#[test]
fn framebuffer_objects() {
    let _context = context();
    unsafe {
        let (color, depth) = (texture(TEXTURE_2D), generate(GenRenderbuffersOES));
        TexImage2D(TEXTURE_2D, 0, RGB as i32, 8, 8, 0, RGB, UNSIGNED_SHORT_5_6_5, null());
        BindFramebufferOES(FRAMEBUFFER_OES, generate(GenFramebuffersOES));
        FramebufferTexture2DOES(FRAMEBUFFER_OES, COLOR_ATTACHMENT0_OES, TEXTURE_2D, color, 0);
        BindRenderbufferOES(RENDERBUFFER_OES, depth);
        FramebufferRenderbufferOES(FRAMEBUFFER_OES, DEPTH_ATTACHMENT_OES, RENDERBUFFER_OES, depth);
        for (size, status) in [(9, FRAMEBUFFER_INCOMPLETE_DIMENSIONS_OES), (8, FRAMEBUFFER_COMPLETE_OES)] {
            RenderbufferStorageOES(RENDERBUFFER_OES, DEPTH_COMPONENT16_OES, size, size);
            assert_eq!(CheckFramebufferStatusOES(FRAMEBUFFER_OES), status);
        }
        Color4f(1.0, 0.0, 1.0, 0.5);
        square();
        BindFramebufferOES(FRAMEBUFFER_OES, 0);
        Enable(TEXTURE_2D);
        Color4f(1.0, 1.0, 0.0, 1.0);
        square();
    }
    assert_eq!(pixel(3, 3), [255, 0, 0, 255]);
    assert_error(NO_ERROR);
}

#[test]
fn extensions_shared_with_later_versions() {
    let _context = context();
    unsafe {
        gl::BindVertexArrayOES(generate(gl::GenVertexArraysOES));
        tepui_tests::buffer(ARRAY_BUFFER, &[[0f32; 2]; 4]);
        gl::MapBufferOES(ARRAY_BUFFER, gl::WRITE_ONLY_OES).cast::<[[f32; 2]; 4]>().write_unaligned(SQUARE);
        gl::UnmapBufferOES(ARRAY_BUFFER);
        tepui_tests::buffer(ELEMENT_ARRAY_BUFFER, &[0u32, 1, 2, 3]);
        VertexPointer(2, FLOAT, 0, null());
        EnableClientState(VERTEX_ARRAY);

        texture(TEXTURE_2D);
        gl::TexStorage2DEXT(TEXTURE_2D, 2, gl::BGRA8_EXT, 3, 1);
        let texels = [[0u8; 4], [0; 4], [30, 20, 10, 40]];
        TexSubImage2D(TEXTURE_2D, 0, 0, 0, 3, 1, gl::BGRA_EXT, UNSIGNED_BYTE, texels.as_ptr().cast());
        TexParameteri(TEXTURE_2D, TEXTURE_WRAP_S, MIRRORED_REPEAT_OES as i32);
        TexParameteri(TEXTURE_2D, TEXTURE_MAX_LEVEL_APPLE, 0);
        TexParameterx(TEXTURE_2D, gl::TEXTURE_MAX_ANISOTROPY_EXT, fixed(1.0));
        MultiTexCoord4f(TEXTURE0, 1.1, 0.0, 0.0, 1.0);

        clear([0.4; 4]);
        enable(&[TEXTURE_2D, BLEND, gl::DEBUG_OUTPUT_KHR]);
        StencilOp(INCR_WRAP_OES, DECR_WRAP_OES, KEEP);
        BlendFuncSeparateOES(ONE, ONE, ONE, ZERO);
        BlendEquationSeparateOES(FUNC_REVERSE_SUBTRACT_OES, gl::MIN_EXT);
        gl::MultiDrawElementsEXT(TRIANGLE_STRIP, [4].as_ptr(), gl::UNSIGNED_INT, [null()].as_ptr(), 1);
    }
    assert_eq!(pixel(3, 3), [92, 82, 72, 40]);
    assert_eq!(integer(IMPLEMENTATION_COLOR_READ_TYPE_OES), UNSIGNED_BYTE as i32);
}
