//! Counts of an `i32`'s bits, for the machines that have no instruction for them.

use tepui_ir::Val;

/// From a float's exponent. Clearing the bit after the first keeps the conversion from rounding up, and
/// the sign bit makes the difference negative.
pub(crate) fn leading_zeros(word: Val<'_>) -> Val<'_> {
    let exponent = (word & !(word >> 1)).to_f32().bits() >> 23;
    (158 - exponent).clamp(0, 32)
}

/// Sums neighbouring fields of growing width.
pub(crate) fn count_ones(word: Val<'_>) -> Val<'_> {
    let pairs = word - ((word >> 1) & 0x5555_5555);
    let nibbles = (pairs & 0x3333_3333) + ((pairs >> 2) & 0x3333_3333);
    (((nibbles + (nibbles >> 4)) & 0x0f0f_0f0f) * 0x0101_0101) >> 24
}
