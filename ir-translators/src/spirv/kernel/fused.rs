//! `x * y + z` rounded once, on a device that rounds the product (Boldo and Melquiond, "Emulation of a FMA and
//! correctly-rounded sums: proved algorithms using rounding to odd").

use tepui_ir::Type::{F32, F64, I32};
use tepui_ir::{Alu, Type, Val};

/// The bits of a float's fraction, and the bias of its exponent.
fn layout(x: Val<'_>) -> (i32, i32) {
    if x.ty() == F32 { (23, 127) } else { (52, 1023) }
}

fn bits_of(x: Val<'_>) -> Val<'_> {
    x.bitcast(Type::int(x.ty().bytes()))
}

/// Whether it is neither zero, nor infinite, nor a NaN.
pub(super) fn is_ordinary(x: Val<'_>) -> Val<'_> {
    x.differs(0) & x.abs().lt(f64::INFINITY)
}

/// The rounded sum, and what it lacks.
fn two_sum<'b>(x: Val<'b>, y: Val<'b>) -> (Val<'b>, Val<'b>) {
    let sum = x + y;
    let share = sum - x;
    (sum, (x - (sum - share)) + (y - share))
}

/// The next float away from zero if `lack` has the sign of `x`, and otherwise towards it.
pub(super) fn step<'b>(x: Val<'b>, lack: Val<'b>) -> Val<'b> {
    let bits = bits_of(x);
    (bits + (bits ^ bits_of(lack)).lt(0).select(bits.like(-1), 1)).bitcast(x.ty())
}

fn sum_to_odd<'b>(x: Val<'b>, y: Val<'b>) -> Val<'b> {
    let (sum, lack) = two_sum(x, y);
    (lack.abs().gt(0) & (bits_of(sum) & 1).equals(0)).select(step(sum, lack), sum)
}

/// For singles, whose product a double holds.
pub(super) fn in_doubles<'b>(x: Val<'b>, y: Val<'b>, z: Val<'b>) -> Val<'b> {
    let [x, y, z] = [x, y, z].map(|single| single.convert(Alu::FResize, F64));
    sum_to_odd(x * y, z).convert(Alu::FResize, F32)
}

/// Of `like`'s type, from an `i32` exponent that a normal number has.
fn power_of_two<'b>(like: Val<'b>, exponent: Val<'b>) -> Val<'b> {
    let (fraction, bias) = layout(like);
    ((exponent + bias).convert(Alu::UResize, Type::int(like.ty().bytes())) << fraction).bitcast(like.ty())
}

/// An ordinary number as one of its sign from 1 up to 2, and an `i32` exponent.
fn split(x: Val<'_>) -> (Val<'_>, Val<'_>) {
    let (fraction, bias) = layout(x);
    let is_denormal = x.abs().lt(2f64.powi(1 - bias));
    let bits = bits_of(is_denormal.select(x * 2f64.powi(fraction), x));
    let field = bits & bits_of(x.like(f64::INFINITY));
    let exponent = (field >> fraction).convert(Alu::UResize, I32);
    (
        (bits - field + bits_of(x.like(1))).bitcast(x.ty()),
        exponent - is_denormal.select(exponent.like(bias + fraction), bias),
    )
}

/// Dekker's: the rounded product, and what it lacks.
fn two_product<'b>(x: Val<'b>, y: Val<'b>) -> (Val<'b>, Val<'b>) {
    let [(x_high, x_low), (y_high, y_low)] = [x, y].map(|whole| {
        let spread = whole * (2f64.powi(layout(x).0 / 2 + 1) + 1.0);
        let high = spread - (spread - whole);
        (high, whole - high)
    });
    let product = x * y;
    (product, x_high * y_high - product + x_high * y_low + x_low * y_high + x_low * y_low)
}

/// The work is done with the product near 1, where nothing overflows or underflows.
pub(super) fn in_parts<'b>(x: Val<'b>, y: Val<'b>, z: Val<'b>) -> Val<'b> {
    let (fraction, bias) = layout(x);
    let [(x_digits, x_power), (y_digits, y_power), (z_digits, z_power)] = [x, y, z].map(split);
    let (power, lead) = (x_power + y_power, z_power - x_power - y_power);
    // Of an addend that lies below all of the product's digits, only the sign matters.
    let addend = z_digits * power_of_two(x, lead.max(-2 * fraction - 4));
    let (product, product_lack) = two_product(x_digits, y_digits);
    let (rough, rough_lack) = two_sum(addend, product);
    let (sum, lack) = two_sum(rough, sum_to_odd(rough_lack, product_lack));

    // The second factor rounds again if the result is denormal, which is wrong where it meets a tie that is none.
    let first = power.apply(Alu::SShr, 1);
    let (halfway, undo) = (sum * power_of_two(x, first), power_of_two(x, (first - power).max(0)));
    let scaled = halfway * power_of_two(x, power - first);
    let (dropped, least) = (halfway - scaled * undo, x.builder().constant(x.ty(), 1));
    let is_tie = power.lt(-bias / 2) & dropped.differs(0) & (dropped.abs() * 2).equals(least * undo);
    let goes_on = is_tie & lack.differs(0) & (bits_of(dropped) ^ bits_of(lack)).ge(0);
    let rounded = goes_on.select(step(scaled, lack), scaled);

    let is_swamped = lead.gt(fraction + 4) | !z.abs().lt(f64::INFINITY);
    let ordinary = z.equals(0).select(x * y, is_swamped.select(z, rounded));
    (is_ordinary(x) & is_ordinary(y)).select(ordinary, x * y + z)
}
