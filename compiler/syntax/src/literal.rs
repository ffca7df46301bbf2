//! The integer literals that C's relatives have in common.

/// The value of a decimal, octal or hexadecimal literal, and whatever follows its digits.
/// `None` if it has no digits, a digit outside its base, or more than 64 bits.
pub fn split_integer(text: &str) -> Option<(u64, &str)> {
    let (radix, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    let (digits, suffix) = body.split_at(body.find(|c: char| !c.is_digit(radix.max(10))).unwrap_or(body.len()));
    Some((u64::from_str_radix(digits, radix).ok()?, suffix))
}
