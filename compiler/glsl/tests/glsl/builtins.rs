//! Built-in functions, against values computed in Rust or by hand. Each is both folded and run.

use tepui_ir::{Def, Op, TextureOp};

use crate::machine::shade;
use crate::{es3, link};

/// Evaluates a `vec4` in which `$` is one: first as a constant, and then as a uniform.
fn evaluate(expression: &str) -> Vec<Vec<f32>> {
    let with = |one| expression.replace('$', one);
    let folded = format!("const vec4 v = {}; out vec4 o; void main() {{ o = v; }}", with("1.0"));
    let run = format!("uniform float one; out vec4 o; void main() {{ o = {}; }}", with("one"));
    let results = [folded, run].into_iter().flat_map(|shader| shade(&shader, &[("one", &[1f32.to_bits()])]));
    results.map(|bits| bits.into_iter().map(f32::from_bits).collect()).collect()
}

#[track_caller]
fn check(expression: &str, expected: [f64; 4]) {
    for result in evaluate(expression) {
        let close = |(&got, want): (&f32, f64)| (f64::from(got) - want).abs() <= 2e-5 * want.abs().max(1.0);
        assert!(
            result.len() == 4 && result.iter().zip(expected).all(close),
            "{expression} is {result:?}, not {expected:?}"
        );
    }
}

fn vec4([x, y, z, w]: [f64; 4]) -> String {
    format!("vec4({x:?}, {y:?}, {z:?}, {w:?}) * $")
}

#[test]
fn functions_of_one_float() {
    let (any, unit, positive) = ([-2.5, -0.25, 1.5, 7.75], [-0.875, 0.0, 0.25, 0.5], [0.125, 1.0, 3.5, 900.0]);
    type Reference = fn(f64) -> f64;
    let cases: [(_, Reference, _); 28] = [
        ("radians", f64::to_radians, any),
        ("degrees", f64::to_degrees, any),
        ("sin", f64::sin, any),
        ("cos", f64::cos, any),
        ("tan", f64::tan, unit),
        ("asin", f64::asin, unit),
        ("acos", f64::acos, unit),
        ("atan", f64::atan, any),
        ("sinh", f64::sinh, any),
        ("cosh", f64::cosh, any),
        ("tanh", f64::tanh, [-200.0, -0.25, 1.5, 200.0]),
        ("asinh", f64::asinh, [-5000.0, -0.25, 0.0, 7.75]),
        ("acosh", f64::acosh, [1.0, 1.5, 3.5, 900.0]),
        ("atanh", f64::atanh, unit),
        ("exp", f64::exp, any),
        ("log", f64::ln, positive),
        ("exp2", f64::exp2, any),
        ("log2", f64::log2, positive),
        ("sqrt", f64::sqrt, positive),
        ("inversesqrt", |x| 1.0 / x.sqrt(), positive),
        ("abs", f64::abs, any),
        ("sign", |x| if x == 0.0 { x } else { x.signum() }, unit),
        ("floor", f64::floor, any),
        ("ceil", f64::ceil, any),
        ("trunc", f64::trunc, any),
        ("round", f64::round, [-2.75, -0.25, 1.25, 7.75]),
        ("roundEven", f64::round_ties_even, any),
        ("fract", |x| x.rem_euclid(1.0), any),
    ];
    for (name, reference, arguments) in cases {
        check(&format!("{name}({})", vec4(arguments)), arguments.map(reference));
    }
}

#[test]
fn functions_of_two_floats() {
    let (x, y) = ([0.5, 2.0, 7.0, 41.0], [-3.0, 0.75, 2.0, 0.5]);
    type Reference = fn(f64, f64) -> f64;
    let cases: [(_, Reference); 6] = [
        ("pow", f64::powf),
        ("atan", f64::atan2),
        ("mod", |x, y| x - y * (x / y).floor()),
        ("min", f64::min),
        ("max", f64::max),
        ("step", |edge, x| f64::from(x >= edge)),
    ];
    for (name, reference) in cases {
        check(&format!("{name}({}, {})", vec4(x), vec4(y)), std::array::from_fn(|at| reference(x[at], y[at])));
    }
}

#[test]
fn the_other_functions() {
    let cases = [
        ("mod(vec4(41, 82, -1, 47) * $, 41.0)", [0.0, 0.0, 40.0, 6.0]),
        ("clamp(vec4(-3, 1, 2, 9) * $, 0.0, 3.0)", [0.0, 1.0, 2.0, 3.0]),
        ("mix(vec4(0, 4, 8, 1), vec4(8, 8, 0, 1), $ * 0.25)", [2.0, 5.0, 6.0, 1.0]),
        ("mix(vec4($), vec4(2), bvec4(1, 0, 0, 1))", [2.0, 1.0, 1.0, 2.0]),
        ("step($, vec4(0, 1, 2, -1))", [0.0, 1.0, 1.0, 0.0]),
        ("smoothstep($, 5.0, vec4(0, 2, 3, 6))", [0.0, 0.15625, 0.5, 1.0]),
        ("vec4(abs(ivec2(-$, 5)), sign(ivec2(-7.0 * $, 0)))", [1.0, 5.0, -1.0, 0.0]),
        ("vec4(min(uint($), ~0u), max(uint($), ~0u) >> 31, clamp(ivec2(-9.0 * $, 9), -2, 3))", [1.0, 1.0, -2.0, 3.0]),
        (
            "vec4(isnan(vec2(uintBitsToFloat(0x7fc00000u + uint($)), $)), isinf(vec2(intBitsToFloat(int($) * 0x7f800000), $)))",
            [1.0, 0.0, 1.0, 0.0],
        ),
        ("vec4(floatBitsToInt(-$) >> 23, floatBitsToUint(-$) >> 23, 0, 0)", [-129.0, 383.0, 0.0, 0.0]),
        (
            "vec4(packSnorm2x16(vec2(-$, 0.25)) & 0xffffu, packSnorm2x16(vec2(-$, 0.25)) >> 16, 0, 0)",
            [32769.0, 8192.0, 0.0, 0.0],
        ),
        ("vec4(uvec2(packUnorm2x16(vec2($ * 0.25, 3))) >> ivec2(0, 16) & 0xffffu, 0, 0)", [16384.0, 65535.0, 0.0, 0.0]),
        ("vec4(uvec2(packHalf2x16(vec2($, -2))) >> ivec2(0, 16) & 0xffffu, 0, 0)", [15360.0, 49152.0, 0.0, 0.0]),
        ("vec4(unpackSnorm2x16(0x7fff8000u * uint($)), unpackUnorm2x16(0x3333ffffu * uint($)))", [-1.0, 1.0, 1.0, 0.2]),
        ("unpackHalf2x16(0xc0003800u * uint($)).xyxy", [0.5, -2.0, 0.5, -2.0]),
        (
            "vec4(length(vec2(3, 4) * $), length(-$), distance(vec3($), vec3(3, 4, 7)), dot(vec3($, 2, 3), vec3(4, 5, 6)))",
            [5.0, 1.0, 7.0, 32.0],
        ),
        ("vec4(cross(vec3($, 2, 3), vec3(4, 5, 7)), normalize(-3.0 * $))", [-1.0, 5.0, -3.0, -1.0]),
        ("normalize(vec4($, -1, 1, 1))", [0.5, -0.5, 0.5, 0.5]),
        (
            "vec4(faceforward(vec2($, 2), vec2(1), vec2(-1)), faceforward(vec2($, 2), vec2(1), vec2(1)))",
            [1.0, 2.0, -1.0, -2.0],
        ),
        ("reflect(vec2($, -2), vec2(0, 1)).xyxy", [1.0, 2.0, 1.0, 2.0]),
        (
            "vec4(refract(vec2(0.8, -0.6), vec2(0, $), 0.75), refract(vec2(0.8, -0.6), vec2(0, $), 2.0))",
            [0.6, -0.8, 0.0, 0.0],
        ),
        ("vec4(matrixCompMult(mat2($, 2, 3, 4), mat2(5, 6, 7, 8)))", [5.0, 12.0, 21.0, 32.0]),
        (
            "vec4(outerProduct(vec2($, 2), vec3(3, 4, 5))[2], outerProduct(vec3($, 2, 3), vec2(4, 5))[1].yz)",
            [5.0, 10.0, 10.0, 15.0],
        ),
        ("vec4(transpose(mat2x3($, 2, 3, 4, 5, 6)))", [1.0, 4.0, 2.0, 5.0]),
        (
            "vec4(determinant(mat2($, 2, 3, 4)), determinant(mat3($, 2, 3, 0, 1, 4, 5, 6, 0)), determinant(mat4($, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0)), 0)",
            [-2.0, 1.0, 30.0, 0.0],
        ),
        ("vec4(inverse(mat2($, 2, 3, 4)))", [-2.0, 1.0, 1.5, -0.5]),
        ("vec4(inverse(mat3($, 2, 3, 0, 1, 4, 5, 6, 0)))", [-24.0, 18.0, 5.0, 20.0]),
        ("inverse(mat4($, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0)) * vec4(17, 3, 34, 0)", [1.0, 2.0, 3.0, 4.0]),
        ("vec4(lessThan(vec2($), vec2(1, 2)), lessThanEqual(uvec2($), uvec2(0, ~0u)))", [0.0, 1.0, 0.0, 1.0]),
        ("vec4(greaterThan(ivec2($), ivec2(1, -1)), greaterThanEqual(vec2($), vec2(1, 2)))", [0.0, 1.0, 1.0, 0.0]),
        ("vec4(equal(bvec2($), bvec2(1, 0)), notEqual(vec2($), vec2(1, 2)))", [1.0, 0.0, 0.0, 1.0]),
        ("vec4(any(bvec2(0, $)), all(bvec3($, 1, 0)), not(bvec2($, 0)))", [1.0, 0.0, 0.0, 1.0]),
    ];
    for (expression, expected) in cases {
        check(expression, expected);
    }
}

#[test]
fn modf_has_two_results() {
    let shader = "uniform vec2 x; out vec4 o; void main() { o.xy = modf(x, o.wz); }";
    let expected = crate::machine::bits(&[0.25, -0.5, -3.0, 2.0]);
    assert_eq!(shade(shader, &[("x", &crate::machine::bits(&[2.25, -3.5]))]), [expected.clone(), expected]);
}

/// The one instruction that does more than compute in `o = vec4(call)`, with its constant operands.
fn instruction(sampler: &str, call: &str) -> String {
    let fragment = format!("uniform highp {sampler} s; in float v; out vec4 o; void main() {{ o.x = float({call}); }}");
    let program = link(&es3("out float v; void main() {}"), &es3(&fragment)).unwrap();
    let function = program.fragment.as_ref().unwrap().module.main();
    let spell = |&value| match (function.values[value].def, function.ty(value)) {
        (Def::Constant(bits), ty) if ty.is_float() => format!("{:?}", ty.float(bits)),
        (Def::Constant(bits), ty) => ty.signed(bits).to_string(),
        _ => "v".into(),
    };
    let described = function.insts.values().filter_map(|inst| {
        let operands = inst.args.iter().map(spell).collect::<Vec<_>>().join(" ");
        match inst.op {
            Op::Texture(TextureOp { lookup, dimension, .. }) => Some(format!("{lookup} {dimension} {operands}")),
            Op::DerivativeX | Op::DerivativeY => Some(format!("{:?} {operands}", inst.op)),
            _ => None,
        }
    });
    described.collect::<Vec<_>>().join(", ")
}

#[test]
fn texture_functions_and_derivatives_pass_their_operands_in_order() {
    let cases = [
        ("sampler2D", "texture(s, vec2(1, 2))", "sample 2d 0 1.0 2.0"),
        ("sampler2D", "textureProj(s, vec3(2, 4, 2))", "sample 2d 0 1.0 2.0"),
        ("usampler2D", "textureProjOffset(s, vec4(2, 4, 9, 2), ivec2(3, -4), 5.0)", "bias 2d 0 1.0 2.0 5.0 3 -4"),
        ("sampler2DShadow", "textureProjLod(s, vec4(2, 4, 6, 2), 4.0)", "lod 2d 0 1.0 2.0 3.0 4.0"),
        ("samplerCubeShadow", "texture(s, vec4(1, 2, 3, 4), 5.0)", "bias cube 0 1.0 2.0 3.0 4.0 5.0"),
        ("sampler3D", "textureLodOffset(s, vec3(1, 2, 3), 4.0, ivec3(5, 6, 7))", "lod 3d 0 1.0 2.0 3.0 4.0 5 6 7"),
        (
            "sampler2DArrayShadow",
            "textureGradOffset(s, vec4(1, 2, 3, 4), vec2(5, 6), vec2(7, 8), ivec2(1, 2))",
            "gradient 2d 0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 1 2",
        ),
        ("isampler2DArray", "texelFetchOffset(s, ivec3(1, 2, 3), 4, ivec2(5, 6))", "fetch 2d 0 1 2 3 4 5 6"),
        ("samplerCube", "textureSize(s, 3).y", "size cube 0 3"),
        ("sampler2DArrayShadow", "textureSize(s, 3).z", "size 2d 0 3"),
        ("sampler2D", "dFdx(v) + dFdy(2.0)", "DerivativeX v"),
        ("sampler2D", "dFdy(v)", "DerivativeY v"),
        ("sampler2D", "fwidth(v)", "DerivativeX v, DerivativeY v"),
    ];
    for (sampler, call, expected) in cases {
        assert_eq!(instruction(sampler, call), expected, "{call}");
    }
}
