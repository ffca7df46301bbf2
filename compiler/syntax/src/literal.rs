//! The literals that C's relatives have in common.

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

/// The bytes that a string or a character constant stands for, given with its quotes.
pub fn unescape(quoted: &str) -> Vec<u8> {
    let (mut rest, mut bytes) = (&quoted[1..quoted.len() - 1], Vec::new());
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let (radix, most, digits) = match escape.as_bytes() {
            [b'x', ..] => (16, usize::MAX, &escape[1..]),
            [b'u', ..] => (16, 4, &escape[1..]),
            [b'U', ..] => (16, 8, &escape[1..]),
            _ => (8, 3, escape),
        };
        let values = digits.chars().take(most).map_while(|digit| digit.to_digit(radix));
        let (count, value) =
            values.fold((0, 0), |(count, sum): (usize, u32), digit| (count + 1, sum.wrapping_mul(radix) | digit));
        let letter = escape.chars().next().unwrap_or('\\');
        rest = if count > 0 { &digits[count..] } else { escape.get(letter.len_utf8()..).unwrap_or("") };
        let character = match letter {
            'u' | 'U' if count > 0 => char::from_u32(value).unwrap_or(char::REPLACEMENT_CHARACTER),
            _ if count > 0 => {
                bytes.push(value as u8);
                continue;
            }
            'a' => '\x07',
            'b' => '\x08',
            'e' => '\x1b',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            other => other,
        };
        bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
    }
    bytes.extend(rest.bytes());
    bytes
}

/// `None` for a string, or for no character at all. A `char` is signed.
pub fn character_value(quoted: &str) -> Option<i32> {
    match &unescape(quoted)[..] {
        _ if !quoted.starts_with('\'') => None,
        [] => None,
        &[byte] => Some((byte as i8).into()),
        bytes => Some(bytes.iter().fold(0, |value, &byte| value << 8 | i32::from(byte))),
    }
}
