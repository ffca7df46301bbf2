//! The common functions, and the minima and maxima of every type.

use tepui_ir::{Alu, Val};

use crate::bits::Float;
use crate::integer::Signedness;
use crate::table::Call;

/// `op` gives its second operand if either is a NaN, so a constant goes there.
fn extreme<'b>(op: Alu, x: Val<'b>, y: Val<'b>, skips_nans: bool) -> Val<'b> {
    let (x, y) = if x.constant().is_some() { (y, x) } else { (x, y) };
    if skips_nans { y.is_nan().select(x, x.apply(op, y)) } else { x.apply(op, y) }
}

pub fn fmin<'b>(call: Call, x: Val<'b>, y: Val<'b>) -> Val<'b> {
    extreme(Alu::FMin, x, y, !call.relaxed)
}

pub fn fmax<'b>(call: Call, x: Val<'b>, y: Val<'b>) -> Val<'b> {
    extreme(Alu::FMax, x, y, !call.relaxed)
}

pub fn min<'b>(call: Call, x: Val<'b>, y: Val<'b>) -> Val<'b> {
    if call.scalar.is_float() { extreme(Alu::FMin, x, y, false) } else { call.scalar.smaller(x, y) }
}

pub fn max<'b>(call: Call, x: Val<'b>, y: Val<'b>) -> Val<'b> {
    if call.scalar.is_float() { extreme(Alu::FMax, x, y, false) } else { call.scalar.larger(x, y) }
}

pub fn clamp<'b>(call: Call, x: Val<'b>, low: Val<'b>, high: Val<'b>) -> Val<'b> {
    if call.scalar.is_float() { fmin(call, fmax(call, x, low), high) } else { min(call, max(call, x, low), high) }
}

pub fn minmag<'b>(call: Call, x: Val<'b>, y: Val<'b>) -> Val<'b> {
    x.abs().lt(y.abs()).select(x, y.abs().lt(x.abs()).select(y, fmin(call, x, y)))
}

pub fn maxmag<'b>(call: Call, x: Val<'b>, y: Val<'b>) -> Val<'b> {
    x.abs().gt(y.abs()).select(x, y.abs().gt(x.abs()).select(y, fmax(call, x, y)))
}

pub fn smoothstep<'b>(low: Val<'b>, high: Val<'b>, x: Val<'b>) -> Val<'b> {
    let t = ((x - low) / (high - low)).saturate();
    t * t * t.mad(t.like(-2), t.like(3))
}

pub fn sign(x: Val<'_>) -> Val<'_> {
    x.differs(0).select(x.like(1).copysign(x), x).unless(x.is_nan(), 0.0)
}
