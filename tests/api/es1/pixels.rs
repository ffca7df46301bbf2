//! Points, lines, multisampling and the per-fragment operations.

use tepui_tests::{pixel, read_pixels};

use super::*;

#[test]
fn alpha_test_and_logic_ops() {
    compare(|gallery| unsafe {
        array(COLOR_ARRAY, &COLORS);
        Enable(ALPHA_TEST);
        for test in NEVER..=ALWAYS {
            AlphaFunc(test, 0.6);
            // An interpolated alpha may round to either side of the reference.
            picture(gallery, test, ROUNDING.except(0.003), square);
        }
        DisableClientState(COLOR_ARRAY);
        Color4ub(0x5a, 0x33, 0xf0, 0x69);
        enable(&[COLOR_LOGIC_OP, BLEND]);
        BlendFunc(ONE, ONE);
        for op in CLEAR..=SET {
            LogicOp(op);
            picture(gallery, op, Tolerance::EXACT, square);
        }
        LogicOp(XOR);
        picture(gallery, "masked", Tolerance::EXACT, || {
            ColorMask(TRUE, FALSE, TRUE, FALSE);
            square();
        });
    });
}

#[test]
fn point_sizes() {
    compare(|gallery| unsafe {
        let points = [[-0.51, -0.49, 0.1], [0.53, -0.47, 0.9], [-0.48, 0.52, -0.5], [0.09, 0.12, 0.0]];
        let mut show = |name: &str| picture(gallery, name, ROUNDING, || draw(POINTS, &points));
        array(COLOR_ARRAY, &COLORS);
        PointSizex(fixed(7.0));
        show("one size");
        let sizes = [[1.0], [4.0], [9.0], [14.0]];
        array(POINT_SIZE_ARRAY_OES, &sizes);
        show("an array");
        DisableClientState(POINT_SIZE_ARRAY_OES);
        PointParameterfv(POINT_DISTANCE_ATTENUATION, [0.25, 0.0, 0.0].as_ptr());
        show("attenuated");
        PointParameterx(POINT_SIZE_MAX, fixed(11.0));
        show("clamped");
    });
}

/// The area that `draw` covers in white, in pixels, and how many pixels it covers in part.
fn coverage(draw: impl FnOnce()) -> (f32, usize) {
    clear([0.0; 4]);
    draw();
    let alphas: Vec<_> = read_pixels::<u8>([0, 0, SIZE, SIZE]).iter().map(|pixel| pixel[3]).collect();
    let area = alphas.iter().map(|&alpha| f32::from(alpha) / 255.0).sum();
    (area, alphas.iter().filter(|alpha| !matches!(alpha, 0 | 255)).count())
}

#[track_caller]
fn assert_smooth((area, partial): (f32, usize), expected: f32) {
    assert!(
        (area / expected - 1.0).abs() < 0.03 && partial > 8,
        "{area} for {expected}, with {partial} partial pixels"
    );
}

const CENTRE: [[f32; 2]; 1] = [[0.013, 0.021]];
/// 40 pixels long.
const LINE: [[f32; 2]; 2] = [[-0.51, -0.37], [0.49, 0.38]];

#[test]
fn points_shrink_with_distance_to_whole_pixels() {
    let _context = context();
    unsafe {
        Orthof(-1.0, 1.0, -1.0, 1.0, -1.0, 1.0);
        MatrixMode(PROJECTION);
        Scalef(1.0, 1.0, 0.1);
        PointSize(20.0);
        PointParameterfv(POINT_DISTANCE_ATTENUATION, [1.0, 2.0, 0.5].as_ptr());
    }
    // 20 / sqrt(1 + 8 + 8) is 4.85.
    assert_eq!(coverage(|| draw(POINTS, &[[0.0, 0.0, 4.0]])), (25.0, 0));
    array(POINT_SIZE_ARRAY_OES, &[[30.0]]);
    assert_eq!(coverage(|| draw(POINTS, &[[0.0, 0.0, 4.0]])), (49.0, 0));
}

#[test]
fn smooth_and_multisampled_primitives_cover_their_area() {
    for samples in [0, 4] {
        let _context = context_with(samples);
        enable(&[POINT_SMOOTH, LINE_SMOOTH]);
        for size in [6.5, 21.0] {
            unsafe { PointSize(size) };
            assert_smooth(coverage(|| draw(POINTS, &CENTRE)), std::f32::consts::PI * size * size / 4.0);
        }
        for width in [1.0, 3.5] {
            unsafe { LineWidth(width) };
            assert_smooth(coverage(|| draw(LINES, &LINE)), 40.0 * width);
        }
    }
}

#[test]
fn multisampling_can_be_turned_off() {
    let scene = || {
        unsafe {
            enable(&[DEPTH_TEST, SAMPLE_ALPHA_TO_COVERAGE, SAMPLE_ALPHA_TO_ONE, SAMPLE_COVERAGE]);
            SampleCoverage(0.5, FALSE);
            Disable(MULTISAMPLE);
            PointSize(5.0);
        }
        clear([0.0; 4]);
        array(COLOR_ARRAY, &COLORS);
        draw(LINES, &LINE);
        draw(POINTS, &CENTRE);
        perspective();
        square();
        unsafe { Rotatef(50.0, 1.0, 2.0, 0.0) };
        square();
        read_pixels::<u8>([0, 0, SIZE, SIZE])
    };
    let [plain, multisampled] = [0, 8].map(|samples| {
        let _context = context_with(samples);
        scene()
    });
    assert!(plain.iter().any(|pixel| pixel[0] != 0) && plain == multisampled);
}

#[test]
fn multisampled_alpha() {
    let _context = context_with(4);
    unsafe {
        // Half the threshold: drawn at the threshold, with a quarter of the alpha.
        PointSize(8.0);
        PointParameterf(POINT_FADE_THRESHOLD_SIZE, 16.0);
        assert_smooth(coverage(|| draw(POINTS, &CENTRE)), std::f32::consts::PI * 16.0);
        assert_eq!(pixel(38, 32), [255, 255, 255, 64]);
        enable(&[SAMPLE_ALPHA_TO_ONE, SAMPLE_ALPHA_TO_COVERAGE]);
        Color4f(0.8, 0.0, 0.0, 0.5);
    }
    clear([0.0; 4]);
    square();
    assert!(matches!(pixel(9, 9), [102, 0, 0, 127 | 128]), "{:?}", pixel(9, 9));
}
