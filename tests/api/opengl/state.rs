//! State queries: first values, limits, and conversions between types.

use tepui_tests::child;
use tepui_tests::gl::*;
use tepui_tests::wild::es::TEXTURE_PARAMETERS;

use super::support::*;

fn floats<const N: usize>(name: u32) -> [f32; N] {
    let mut values = [-77.0; N];
    unsafe { GetFloatv(name, values.as_mut_ptr()) };
    values
}

/// The state of a context that neither objects nor limits decide, and its bindings.
#[rustfmt::skip]
const VARIABLES: &[u32] = &[
    ACTIVE_TEXTURE, ARRAY_BUFFER_BINDING, BLEND, BLEND_COLOR, BLEND_DST_ALPHA, BLEND_DST_RGB, BLEND_EQUATION_ALPHA,
    BLEND_EQUATION_RGB, BLEND_SRC_ALPHA, BLEND_SRC_RGB, COLOR_CLEAR_VALUE, COLOR_WRITEMASK, COPY_READ_BUFFER_BINDING,
    COPY_WRITE_BUFFER_BINDING, CULL_FACE, CULL_FACE_MODE, CURRENT_PROGRAM, DEPTH_CLEAR_VALUE, DEPTH_FUNC, DEPTH_RANGE,
    DEPTH_TEST, DEPTH_WRITEMASK, DITHER, DRAW_BUFFER0, DRAW_BUFFER1, DRAW_FRAMEBUFFER_BINDING,
    ELEMENT_ARRAY_BUFFER_BINDING, FRAGMENT_SHADER_DERIVATIVE_HINT, FRONT_FACE, GENERATE_MIPMAP_HINT, LINE_WIDTH,
    PACK_ALIGNMENT, PACK_ROW_LENGTH, PACK_SKIP_PIXELS, PACK_SKIP_ROWS, PIXEL_PACK_BUFFER_BINDING,
    PIXEL_UNPACK_BUFFER_BINDING, POLYGON_OFFSET_FACTOR, POLYGON_OFFSET_FILL, POLYGON_OFFSET_UNITS,
    PRIMITIVE_RESTART_FIXED_INDEX, RASTERIZER_DISCARD, READ_BUFFER, READ_FRAMEBUFFER_BINDING, RENDERBUFFER_BINDING,
    SAMPLE_ALPHA_TO_COVERAGE, SAMPLE_COVERAGE, SAMPLE_COVERAGE_INVERT, SAMPLE_COVERAGE_VALUE, SAMPLER_BINDING,
    SCISSOR_BOX, SCISSOR_TEST, STENCIL_BACK_FAIL, STENCIL_BACK_FUNC, STENCIL_BACK_PASS_DEPTH_FAIL,
    STENCIL_BACK_PASS_DEPTH_PASS, STENCIL_BACK_REF, STENCIL_CLEAR_VALUE, STENCIL_FAIL, STENCIL_FUNC,
    STENCIL_PASS_DEPTH_FAIL, STENCIL_PASS_DEPTH_PASS, STENCIL_REF, STENCIL_TEST, TEXTURE_BINDING_2D,
    TEXTURE_BINDING_2D_ARRAY, TEXTURE_BINDING_3D, TEXTURE_BINDING_CUBE_MAP, TRANSFORM_FEEDBACK_ACTIVE,
    TRANSFORM_FEEDBACK_BINDING, TRANSFORM_FEEDBACK_BUFFER_BINDING, TRANSFORM_FEEDBACK_PAUSED, UNIFORM_BUFFER_BINDING,
    UNPACK_ALIGNMENT, UNPACK_IMAGE_HEIGHT, UNPACK_ROW_LENGTH, UNPACK_SKIP_IMAGES, UNPACK_SKIP_PIXELS, UNPACK_SKIP_ROWS,
    VERTEX_ARRAY_BINDING, VIEWPORT, RED_BITS, ALPHA_BITS, DEPTH_BITS, STENCIL_BITS, SAMPLES,
];

#[rustfmt::skip]
const ATTRIBUTE_PARAMETERS: &[u32] = &[
    VERTEX_ATTRIB_ARRAY_ENABLED, VERTEX_ATTRIB_ARRAY_SIZE, VERTEX_ATTRIB_ARRAY_STRIDE, VERTEX_ATTRIB_ARRAY_TYPE,
    VERTEX_ATTRIB_ARRAY_NORMALIZED, VERTEX_ATTRIB_ARRAY_INTEGER, VERTEX_ATTRIB_ARRAY_DIVISOR,
    VERTEX_ATTRIB_ARRAY_BUFFER_BINDING,
];

/// Each name with the bits of its values, as floats.
pub fn snapshot() -> Vec<(u32, [u32; 4])> {
    let variables = VARIABLES.iter().map(|&name| (name, floats(name).map(f32::to_bits)));
    let texture = TEXTURE_PARAMETERS.iter().map(|&name| (name, [parameter(GetTexParameteriv, TEXTURE_2D, name); 4]));
    let attribute = ATTRIBUTE_PARAMETERS.iter().map(|&name| (name, [parameter(GetVertexAttribiv, 0, name); 4]));
    variables.chain(texture).chain(attribute).collect()
}

#[test]
fn a_new_context_is_in_the_same_state_as_mesas() {
    let first_state = || {
        let _context = small_context(None);
        let state = snapshot();
        tepui_tests::assert_no_error();
        state
    };
    let (mesa, tepui) = (child::results(&[child::mesa()], first_state).remove(0), first_state());
    tepui.iter().zip(&mesa).for_each(|(tepui, mesa)| assert_eq!(tepui, mesa, "{:#x}", tepui.0));
}

#[test]
fn values_are_clamped_and_converted_for_each_type_of_query() {
    conforms(|_| unsafe {
        DepthRangef(-3.0, 7.0);
        assert_eq!((floats(DEPTH_RANGE), integers(DEPTH_RANGE)), ([0.0, 1.0], [0, i32::MAX]));
        PolygonOffset(-2.75, 0.25);
        assert_eq!([POLYGON_OFFSET_FACTOR, POLYGON_OFFSET_UNITS].map(integers), [[-3], [0]]);
        let mut truth = 0;
        GetBooleanv(POLYGON_OFFSET_UNITS, &mut truth);
        assert_eq!(truth, TRUE);
        StencilFuncSeparate(BACK, LESS, 1000, 0x0f);
        assert_eq!([STENCIL_BACK_REF, STENCIL_BACK_VALUE_MASK, STENCIL_REF].map(integer), [255, 0x0f, 0]);
        Viewport(-5, 6, i32::MAX, 8);
        assert_eq!(floats(VIEWPORT), [-5.0, 6.0, floats::<2>(MAX_VIEWPORT_DIMS)[0], 8.0]);
        TexParameterf(TEXTURE_2D, TEXTURE_MIN_LOD, 2.75);
        TexParameterf(TEXTURE_2D, TEXTURE_WRAP_S, MIRRORED_REPEAT as f32);
        assert_eq!(
            [TEXTURE_MIN_LOD, TEXTURE_WRAP_S].map(|name| parameter(GetTexParameteriv, TEXTURE_2D, name)),
            [3, MIRRORED_REPEAT]
        );

        let (name, mut start) = (buffer(UNIFORM_BUFFER, &[0u8; 512]), 0);
        BindBufferRange(UNIFORM_BUFFER, 3, name, 256, 16);
        GetInteger64i_v(UNIFORM_BUFFER_START, 3, &mut start);
        assert_eq!(start, 256);
    });
}

#[test]
fn limits_reach_the_specifications_minimums() {
    #[rustfmt::skip]
    const MINIMUMS: &[(u32, i64)] = &[
        (SUBPIXEL_BITS, 4), (MAX_ELEMENT_INDEX, (1 << 24) - 1), (MAX_3D_TEXTURE_SIZE, 256), (MAX_TEXTURE_SIZE, 2048),
        (MAX_ARRAY_TEXTURE_LAYERS, 256), (MAX_TEXTURE_LOD_BIAS, 2), (MAX_CUBE_MAP_TEXTURE_SIZE, 2048),
        (MAX_RENDERBUFFER_SIZE, 2048), (MAX_DRAW_BUFFERS, 4), (MAX_COLOR_ATTACHMENTS, 4), (MAX_SAMPLES, 4),
        (NUM_COMPRESSED_TEXTURE_FORMATS, 10), (MAX_SERVER_WAIT_TIMEOUT, 0), (MAX_VERTEX_ATTRIBS, 16),
        (MAX_VERTEX_UNIFORM_COMPONENTS, 1024), (MAX_VERTEX_UNIFORM_VECTORS, 256), (MAX_VERTEX_UNIFORM_BLOCKS, 12),
        (MAX_VERTEX_OUTPUT_COMPONENTS, 64), (MAX_VERTEX_TEXTURE_IMAGE_UNITS, 16), (MAX_FRAGMENT_UNIFORM_COMPONENTS, 896),
        (MAX_FRAGMENT_UNIFORM_VECTORS, 224), (MAX_FRAGMENT_UNIFORM_BLOCKS, 12), (MAX_FRAGMENT_INPUT_COMPONENTS, 60),
        (MAX_TEXTURE_IMAGE_UNITS, 16), (MAX_PROGRAM_TEXEL_OFFSET, 7), (MAX_UNIFORM_BUFFER_BINDINGS, 24),
        (MAX_UNIFORM_BLOCK_SIZE, 16384), (MAX_COMBINED_UNIFORM_BLOCKS, 24), (MAX_VARYING_COMPONENTS, 60),
        (MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS, 50176), (MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS, 50048),
        (MAX_VARYING_VECTORS, 15), (MAX_COMBINED_TEXTURE_IMAGE_UNITS, 32), (MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS, 4),
        (MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS, 64), (MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS, 4),
    ];
    conforms(|_| unsafe {
        for &(name, minimum) in MINIMUMS {
            let mut limit = -1;
            GetInteger64v(name, &mut limit);
            assert!(limit >= minimum, "{name:#x} is {limit}");
        }
    });
}
