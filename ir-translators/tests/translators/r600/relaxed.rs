//! Relaxed arithmetic may be reshaped at will. On small integers every shape is exact, so all give one result.

use fastrand::Rng;
use tepui_ir::{Access, Builder, Module, Precision, Type, Val};

use super::card::Function;
use super::{CHIPS, reference};
use crate::random::seeds;

const INPUTS: usize = 8;
/// No input is larger.
const LARGEST: f32 = 4.0;
/// Far enough below 2^24 that no regrouping rounds.
const LIMIT: f32 = 65_536.0;

/// A value, and a bound on its magnitude that is at least one.
type Bounded<'b> = (Val<'b>, f32);

fn step<'b>(rng: &mut Rng, pool: &[Bounded<'b>]) -> Bounded<'b> {
    let reach = if rng.bool() { 6 } else { pool.len() };
    let picks: [Bounded<'b>; 9] = std::array::from_fn(|_| pool[pool.len() - 1 - rng.usize(..reach)]);
    let [(a, x), (b, y), (c, z), ..] = picks;
    let (length, constant) = (rng.usize(2..5), rng.i32(-4..5) as f32);
    let dot = |scale: &dyn Fn(Val<'b>) -> Val<'b>, factor: f32| {
        let terms = picks[1..]
            .chunks(2)
            .take(length)
            .map(|pair| (scale(pair[0].0) * pair[1].0, pair[0].1 * pair[1].1 * factor));
        terms.reduce(|sum, term| (sum.0 + term.0, sum.1 + term.1)).unwrap()
    };
    match rng.u8(..16) {
        0 | 1 => (a + b, x + y),
        2 => (a - b, x + y),
        3 => (a * b, x * y),
        4 => (a * constant, x * LARGEST),
        5 => (a - constant, x + LARGEST),
        6 => (if rng.bool() { -a } else { a.abs() }, x),
        7 => (a.saturate(), 1.0),
        8 => (a.max(0.0).max(b.like(0.0).max(b)), x.max(y)),
        9 => (a.lt(b).select(a.like(0.0), 1.0), 1.0),
        10 => (
            [a.lt(0.0), a.ge(0.0), a.gt(0.0), a.differs(0.0), a.to_i32().lt(0)][rng.usize(..5)].select(-b, c),
            y.max(z),
        ),
        11 => ((a * a).sqrt(), x * x),
        12 => dot(&|each| each * a, x),
        13 => dot(&|each| -each, 1.0),
        _ => dot(&|each| each, 1.0),
    }
}

fn generate(rng: &mut Rng) -> Module {
    let b = &Builder::new();
    b.set_precision(Precision::Relaxed);
    let inputs = (0..INPUTS as i32)
        .flat_map(|index| [b.param(Type::F32), b.load(Access::uniform(1), Type::F32, b.i32(0), b.i32(4 * index))[0]]);
    let mut pool: Vec<_> = inputs.map(|val| (val, LARGEST)).collect();
    for _ in 0..rng.usize(8..80) {
        let made = step(rng, &pool);
        pool.extend((made.1 <= LIMIT).then_some(made));
    }
    b.finish(&pool.iter().rev().step_by(3).take(12).map(|made| made.0).collect::<Vec<_>>())
}

#[test]
fn reshaped_sums_and_products_keep_their_values() {
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let module = generate(&mut rng);
        let mut inputs = || (0..INPUTS).map(|_| (rng.i32(-4..5) as f32).to_bits()).collect::<Vec<_>>();
        let (uniforms, calls) = (inputs(), [(); 8].map(|()| inputs()));
        let floats = |results: Vec<Vec<u32>>| results.concat().into_iter().map(f32::from_bits).collect::<Vec<_>>();
        let expected = floats(reference::run(&module, &calls, &uniforms));
        for chip in CHIPS {
            let function = Function::new(&module, chip, true);
            let listing = || function.shader.binary.listing();
            assert_eq!(floats(function.run(&calls, &uniforms)), expected, "{module}{}seed {seed} on {chip}", listing());
        }
    }
}
