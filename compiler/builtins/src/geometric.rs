//! The geometric functions. Lengths are summed directly, and again at another scale in the rare case
//! that the squares overflow or lose bits to underflow.

use smallvec::smallvec;
use tepui_ir::{Val, Vals};

use crate::bits::{Float, rarely};

pub fn dot<'b>(p: &[Val<'b>], q: &[Val<'b>]) -> Val<'b> {
    (1..p.len()).fold(p[0] * q[0], |sum, i| p[i].mad(q[i], sum))
}

/// The products are rounded alike, so that parallel vectors give exactly zero.
pub fn cross<'b>(p: &[Val<'b>], q: &[Val<'b>]) -> Vals<'b> {
    let minor = |i: usize, j: usize| p[i] * q[j] - p[j] * q[i];
    (0..p.len()).map(|i| if i < 3 { minor((i + 1) % 3, (i + 2) % 3) } else { p[0].like(0) }).collect()
}

pub fn difference<'b>(p: &[Val<'b>], q: &[Val<'b>]) -> Vals<'b> {
    p.iter().zip(q).map(|(&p, &q)| p - q).collect()
}

fn scaled<'b>(p: &[Val<'b>], factor: Val<'b>) -> Vals<'b> {
    p.iter().map(|&x| x * factor).collect()
}

/// Whether a sum of squares cannot be trusted.
fn is_extreme(sum: Val<'_>) -> Val<'_> {
    sum.lt(sum.by_width(2f64.powi(-100), 2f64.powi(-900))) | sum.equals(f64::INFINITY)
}

/// What brings a vector with such a sum into range, raised to `power`.
fn rescaling(sum: Val<'_>, power: i32) -> Val<'_> {
    let (up, down) = sum.by_width((100, -66), (600, -514));
    sum.lt(1).select(sum.like(2f64.powi(up * power)), 2f64.powi(down * power))
}

pub fn length<'b>(p: &[Val<'b>]) -> Val<'b> {
    if let [x] = p {
        return x.abs();
    }
    let sum = dot(p, p);
    rarely(is_extreme(sum), &[sum.sqrt()], || {
        let p = scaled(p, rescaling(sum, 1));
        smallvec![dot(&p, &p).sqrt() * rescaling(sum, -1)]
    })[0]
}

pub fn fast_length<'b>(p: &[Val<'b>]) -> Val<'b> {
    dot(p, p).sqrt()
}

pub fn hypot<'b>(x: Val<'b>, y: Val<'b>) -> Val<'b> {
    length(&[x, y]).unless(x.is_infinite() | y.is_infinite(), f64::INFINITY)
}

pub fn normalize<'b>(p: &[Val<'b>]) -> Vals<'b> {
    let sum = dot(p, p);
    rarely(is_extreme(sum), &scaled(p, sum.rsqrt()), || {
        // Infinite components count as 1, and the others beside them as 0.
        let has_infinity = p.iter().fold(sum.builder().bool(false), |any, x| any | x.is_infinite());
        let p = scaled(p, rescaling(sum, 1));
        let limit = |&x: &Val<'b>| has_infinity.select(x.is_infinite().select(x.clamp(-1, 1), x * 0.0), x);
        fast_normalize(&p.iter().map(limit).collect::<Vals<'b>>())
    })
}

pub fn fast_normalize<'b>(p: &[Val<'b>]) -> Vals<'b> {
    let sum = dot(p, p);
    scaled(p, sum.rsqrt().unless(sum.lt(sum.least_normal()), 1.0))
}
