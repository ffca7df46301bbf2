//! The functions that combine components, and those that treat vectors differently from scalars.

use fastrand::Rng;
use pxfm::f_hypot;
use tepui_builtins::{Scalar, Shape};
use tepui_ir::Type;

use crate::machine::{FLOATS, Machine};
use crate::samples::{error, format, rows};

/// Runs one call on arguments of one shape.
fn call(name: &str, scalar: Scalar, args: &[&[f64]]) -> Vec<f64> {
    let machine = Machine::new(name, &vec![Shape { scalar, width: args[0].len() as u8 }; args.len()]);
    let results = machine.run(&args.concat().iter().map(|&x| scalar.ty().number(x)).collect::<Vec<_>>());
    let ty = machine.overload.result.scalar.ty();
    results.into_iter().map(|bits| if ty.is_int() { ty.signed(bits) as f64 } else { ty.float(bits) }).collect()
}

#[test]
fn plain_values() {
    for scalar in FLOATS {
        let (p, q) = ([1.0, 2.0, 3.0, 4.0], [3.0, -1.0, 9.0, 4.0]);
        assert_eq!(call("dot", scalar, &[&p, &q]), [44.0]);
        assert_eq!(call("cross", scalar, &[&p, &q]), [21.0, 0.0, -7.0, 0.0]);
        assert_eq!(call("cross", scalar, &[&q[..3], &p[..3]]), [-21.0, 0.0, 7.0]);
        assert_eq!(call("distance", scalar, &[&p, &q]), [7.0]);
        assert_eq!(call("mad", scalar, &[&p, &q, &p]), [4.0, 0.0, 30.0, 20.0]);
        assert_eq!(call("mix", scalar, &[&p, &q, &[0.0, 1.0, 0.25, 0.5]]), [1.0, -1.0, 4.5, 4.0]);
        assert_eq!(call("smoothstep", scalar, &[&[1.0; 3], &[5.0; 3], &[0.0, 2.0, 6.0]]), [0.0, 0.15625, 1.0]);
        assert_eq!(call("min", scalar, &[&p, &q]), [1.0, -1.0, 3.0, 4.0]);
        assert_eq!(call("max", scalar, &[&p, &q]), [3.0, 2.0, 9.0, 4.0]);
        assert_eq!(call("bitselect", scalar, &[&p, &q, &[-0.0; 4]]), [1.0, -2.0, 3.0, 4.0]);
        assert_eq!(call("isless", scalar, &[&p, &q]), [-1.0, 0.0, -1.0, 0.0]);
        assert_eq!(call("modf", scalar, &[&[1.5, -2.25]]), [0.5, -0.25, 1.0, -2.0]);
    }
    assert_eq!(call("fast_length", Scalar::Float, &[&[3.0, 4.0]]), [5.0]);
    assert_eq!(call("fast_distance", Scalar::Float, &[&[4.0, 5.0], &[1.0, 1.0]]), [5.0]);
    assert_eq!(call("fast_normalize", Scalar::Float, &[&[0.0, -4.0]]), [0.0, -1.0]);
    assert_eq!(call("fast_normalize", Scalar::Float, &[&[0.0; 3]]), [0.0; 3]);
    for prefix in ["half", "native"] {
        assert_eq!(call(&format!("{prefix}_divide"), Scalar::Float, &[&[3.0], &[4.0]]), [0.75]);
        assert_eq!(call(&format!("{prefix}_recip"), Scalar::Float, &[&[4.0]]), [0.25]);
        assert_eq!(call(&format!("{prefix}_sqrt"), Scalar::Float, &[&[9.0]]), [3.0]);
    }
    for (p, any, all) in [([1.0, 0.0], 0.0, 0.0), ([1.0, -2.0], 1.0, 0.0), ([-1.0, -128.0], 1.0, 1.0)] {
        assert_eq!([call("any", Scalar::Char, &[&p]), call("all", Scalar::Long, &[&p])], [[any], [all]]);
    }
}

/// The direction of `p`, by the specification's rules for zeros and infinities.
fn direction(p: &[f64]) -> Vec<f64> {
    let largest = p.iter().fold(0f64, |largest, x| largest.max(x.abs()));
    if p.iter().all(|&x| x == 0.0) {
        return p.to_vec();
    }
    let scaled: Vec<f64> = p.iter().map(|&x| if x.is_infinite() { x.signum() } else { x / largest }).collect();
    let length = scaled.iter().copied().fold(0.0, f_hypot);
    scaled.iter().map(|x| x / length).collect()
}

#[test]
fn lengths_at_every_scale() {
    for (scalar, width) in FLOATS.into_iter().flat_map(|scalar| [1, 2, 3, 4].map(|width| (scalar, width))) {
        let (ty, mut rng, count) = (scalar.ty(), Rng::with_seed(1), usize::from(width));
        let mut input = rows(1, &vec![ty; count], 500);
        for exponent in -format(ty).1 - format(ty).0..=format(ty).1 {
            input.extend((0..count).map(|_| ty.round((rng.f64() * 4.0 - 2.0) * f64::from(exponent).exp2())));
        }
        let [lengths, directions] =
            ["length", "normalize"].map(|name| Machine::new(name, &[Shape { scalar, width }]).run(&input));
        for ((p, length), got) in input.chunks(count).zip(lengths).zip(directions.chunks(count)) {
            let p: Vec<f64> = p.iter().map(|&bits| ty.float(bits)).collect();
            let wanted = if p.iter().any(|x| x.is_nan()) { f64::NAN } else { p.iter().copied().fold(0.0, f_hypot) };
            assert!(error(ty, ty.float(length), wanted) <= 2.75 + 0.5 * f64::from(width), "length {p:?} in {ty}");
            for (&got, wanted) in got.iter().zip(direction(&p)) {
                assert!(error(ty, ty.float(got), wanted) <= 2.0 + f64::from(width), "normalize {p:?} in {ty}");
            }
        }
    }
}

#[test]
fn select_reads_the_top_bit_of_a_vector_and_all_of_a_scalar() {
    for width in [1, 3] {
        let (value, condition) = (Shape { scalar: Scalar::Float, width }, Shape { scalar: Scalar::UInt, width });
        let count = usize::from(width);
        Machine::new("select", &[value, value, condition]).check(&rows(1, &vec![Type::I32; 3 * count], 100), |args| {
            let holds = |condition: u64| if width == 1 { condition != 0 } else { condition >> 31 != 0 };
            (0..count).map(|i| args[if holds(args[2 * count + i]) { count + i } else { i }]).collect()
        });
    }
}

#[test]
fn shuffles() {
    for (scalar, index) in [(Scalar::Char, Scalar::UChar), (Scalar::Double, Scalar::ULong)] {
        for (name, sources, width, indices) in [("shuffle", 1, 2, 8), ("shuffle", 1, 16, 4), ("shuffle2", 2, 16, 2)] {
            let mut shapes = vec![Shape { scalar, width }; sources];
            shapes.push(Shape { scalar: index, width: indices });
            let count = sources * usize::from(width);
            Machine::new(name, &shapes).check(&rows(1, &vec![index.ty(); count + usize::from(indices)], 100), |args| {
                args[count..].iter().map(|&index| args[index as usize % count]).collect()
            });
        }
    }
}
