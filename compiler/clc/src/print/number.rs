//! C's conversions of numbers to text.

use tepui_builtins::Shape;

use super::Field;

/// One component. A conversion that does not suit its type converts its value.
pub(super) fn write(field: &Field, shape: Shape, bits: u64, out: &mut Vec<u8>) {
    let ty = shape.scalar.ty();
    let (whole, real) = match shape.scalar {
        scalar if scalar.is_float() => (ty.float(bits) as i64, ty.float(bits)),
        scalar if scalar.is_unsigned() => (bits as i64, bits as f64),
        _ => (ty.signed(bits), ty.signed(bits) as f64),
    };
    let (mut prefix, mut body, may_use_zeros) = match field.letter {
        b'c' => return field.pad("", &[whole as u8], false, out),
        b'p' | b's' => ("0x".into(), format!("{bits:x}"), false),
        b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => {
            integer(field, whole, field.bits.unwrap_or(if shape.width > 1 { ty.bits() } else { 32 }))
        }
        _ => float(field, real),
    };
    if field.letter.is_ascii_uppercase() {
        prefix.make_ascii_uppercase();
        body.make_ascii_uppercase();
    }
    field.pad(&prefix, body.as_bytes(), may_use_zeros, out);
}

fn sign(field: &Field, is_negative: bool) -> &'static str {
    match is_negative {
        true => "-",
        false if field.has(b'+') => "+",
        false if field.has(b' ') => " ",
        false => "",
    }
}

fn integer(field: &Field, value: i64, bits: u32) -> (String, String, bool) {
    let unused = 64 - bits;
    let (signed, unsigned) = (value << unused >> unused, (value as u64) << unused >> unused);
    let (prefix, digits) = match field.letter {
        b'd' | b'i' => (sign(field, signed < 0), signed.unsigned_abs().to_string()),
        b'u' => ("", unsigned.to_string()),
        b'o' => ("", format!("{unsigned:o}")),
        _ => (if field.has(b'#') && unsigned != 0 { "0x" } else { "" }, format!("{unsigned:x}")),
    };
    let digits = digits.trim_start_matches('0');
    let least = field.precision.unwrap_or(1).max(digits.len() + usize::from(field.letter == b'o' && field.has(b'#')));
    (prefix.into(), format!("{digits:0>least$}"), field.precision.is_none())
}

/// The digits and the power of ten.
fn scientific(value: f64, precision: usize) -> (String, i32) {
    let text = format!("{value:.precision$e}");
    let (digits, exponent) = text.split_once('e').expect("it has an exponent");
    (digits.into(), exponent.parse().expect("the exponent is a number"))
}

fn float(field: &Field, value: f64) -> (String, String, bool) {
    let (mut prefix, value) = (sign(field, value.is_sign_negative()).to_owned(), value.abs());
    if !value.is_finite() {
        return (prefix, if value.is_nan() { "nan" } else { "inf" }.into(), false);
    }
    let (letter, precision) = (field.letter.to_ascii_lowercase(), field.precision.unwrap_or(6));
    let with_exponent = |(digits, exponent): (String, i32)| (digits, format!("e{exponent:+03}"));
    let (mut digits, suffix) = match letter {
        b'f' => (format!("{value:.precision$}"), String::new()),
        b'e' => with_exponent(scientific(value, precision)),
        b'g' => match scientific(value, precision.max(1) - 1) {
            (_, exponent @ -4..) if exponent < precision.max(1) as i32 => {
                (format!("{value:.*}", (precision.max(1) as i32 - 1 - exponent) as usize), String::new())
            }
            parts => with_exponent(parts),
        },
        _ => {
            prefix += "0x";
            hexadecimal(value, field.precision)
        }
    };
    if !digits.contains('.') {
        digits.push('.');
    }
    if letter == b'g' && !field.has(b'#') || letter == b'a' && field.precision.is_none() {
        digits.truncate(digits.trim_end_matches('0').len());
    }
    (prefix, [if field.has(b'#') { &digits } else { digits.trim_end_matches('.') }, &suffix].concat(), true)
}

fn hexadecimal(value: f64, precision: Option<usize>) -> (String, String) {
    const DIGITS: usize = 13;
    let (stored, fraction) = ((value.to_bits() >> 52) as i32, value.to_bits() & ((1 << 52) - 1));
    let exponent = if value == 0.0 { 0 } else { stored.max(1) - 1023 };
    let precision = precision.unwrap_or(DIGITS);
    let kept = precision.min(DIGITS);
    let significand = (u64::from(stored != 0) << 52 | fraction) as f64 / (1u64 << (4 * (DIGITS - kept))) as f64;
    let digits = format!("{:01$x}", significand.round_ties_even() as u64, kept + 1);
    (format!("{}.{:0<precision$}", &digits[..1], &digits[1..]), format!("p{exponent:+}"))
}
