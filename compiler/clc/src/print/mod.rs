//! The host's half of `printf`.
//!
//! A kernel appends records to a buffer: the number of its [`Call`], counting from one, and then the bytes of
//! the arguments, with no padding. Kernels can write there by mistake too, so nothing in it is trusted.

mod number;

use tepui_builtins::Shape;

/// The size of the buffer's count of bytes, and of a record's number.
pub const WORD: u32 = 4;
/// Of a field's width or precision.
const LONGEST: usize = 4096;

#[derive(Clone)]
pub enum Argument {
    Number(Shape),
    /// It takes no room in the record.
    Literal(Vec<u8>),
    /// Copied into the record, with its terminator.
    Text,
}

/// The first argument is the format.
#[derive(Clone)]
pub struct Call {
    pub arguments: Vec<Argument>,
}

enum Value<'a> {
    Number(Shape, &'a [u8]),
    Text(&'a [u8]),
}

/// One conversion of a format.
#[derive(Clone, Copy, Default)]
struct Field<'a> {
    flags: &'a [u8],
    is_left: bool,
    width: usize,
    precision: Option<usize>,
    /// Of the integer that a length modifier names.
    bits: Option<u32>,
    letter: u8,
}

fn take_while<'a>(text: &mut &'a [u8], wanted: &[u8]) -> &'a [u8] {
    text.split_off(..text.iter().take_while(|byte| wanted.contains(byte)).count()).unwrap_or_default()
}

impl<'a> Field<'a> {
    /// From what follows a `%`. `star` gives the argument that a `*` stands for.
    fn read(text: &mut &'a [u8], mut star: impl FnMut() -> i64) -> Option<Self> {
        let eat = |text: &mut &[u8], byte| text.first() == Some(&byte) && text.split_off_first().is_some();
        let digits = |text: &mut &[u8]| {
            let digits = take_while(text, b"0123456789").iter();
            digits.fold(0, |sum, digit| (10 * sum + i64::from(digit - b'0')).min(LONGEST as i64))
        };
        let mut count = |text: &mut &[u8]| if eat(text, b'*') { star() } else { digits(text) };
        let (flags, width) = (take_while(text, b"-+ #0"), count(text));
        let precision = eat(text, b'.').then(|| count(text)).and_then(|precision| usize::try_from(precision).ok());
        // The argument's own type says how many components there are.
        if eat(text, b'v') {
            digits(text);
        }
        let bits = match take_while(text, b"hlzjtL") {
            b"" => None,
            b"hh" => Some(8),
            b"h" => Some(16),
            b"hl" => Some(32),
            _ => Some(64),
        };
        Some(Self {
            flags,
            is_left: width < 0 || flags.contains(&b'-'),
            width: (width.unsigned_abs() as usize).min(LONGEST),
            precision: precision.map(|precision| precision.min(LONGEST)),
            bits,
            letter: *text.split_off_first()?,
        })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    /// Zeros, if they are allowed and asked for, go between `prefix` and `body`.
    fn pad(&self, prefix: &str, body: &[u8], may_use_zeros: bool, out: &mut Vec<u8>) {
        let fill = self.width.saturating_sub(prefix.len() + body.len());
        let (before, zeros, after) = match self.is_left {
            true => (0, 0, fill),
            false if may_use_zeros && self.has(b'0') => (0, fill, 0),
            false => (fill, 0, 0),
        };
        let run = std::iter::repeat_n;
        out.extend(run(b' ', before).chain(prefix.bytes()).chain(run(b'0', zeros)));
        out.extend(body.iter().copied().chain(run(b' ', after)));
    }

    fn write(&self, value: &Value, out: &mut Vec<u8>) {
        match *value {
            Value::Text(text) => {
                self.pad("", &text[..self.precision.unwrap_or(text.len()).min(text.len())], false, out)
            }
            Value::Number(shape, data) => {
                for (index, component) in data.chunks(shape.scalar.ty().bytes() as usize).enumerate() {
                    out.extend((index > 0).then_some(b','));
                    number::write(self, shape, little_endian(component), out);
                }
            }
        }
    }
}

pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

/// The letter of the conversion that takes each argument in turn.
pub fn conversions(mut format: &[u8]) -> Vec<u8> {
    let mut letters = Vec::new();
    while let Some(at) = format.iter().position(|&byte| byte == b'%') {
        format = &format[at + 1..];
        let field = Field::read(&mut format, || {
            letters.push(b'd');
            0
        });
        letters.extend(field.map(|field| field.letter).filter(|&letter| letter != b'%'));
    }
    letters
}

fn write(mut format: &[u8], values: &[Value], out: &mut Vec<u8>) {
    let mut values = values.iter();
    while let Some(at) = format.iter().position(|&byte| byte == b'%') {
        out.extend(&format[..at]);
        let whole = &format[at..];
        format = &whole[1..];
        let field = Field::read(&mut format, || match values.next() {
            Some(Value::Number(_, data)) => little_endian(data) as i32 as i64,
            _ => 0,
        });
        match field {
            Some(Field { letter: b'%', .. }) => out.push(b'%'),
            Some(field)
                if b"diouxXcspfFeEgGaA".contains(&field.letter)
                    && let Some(value) = values.next() =>
            {
                field.write(value, out);
            }
            _ => out.extend(&whole[..whole.len() - format.len()]),
        }
    }
    out.extend(format);
}

/// Takes one record from the front of `records`.
fn record<'a>(calls: &'a [Call], records: &mut &'a [u8]) -> Option<Vec<Value<'a>>> {
    let number = little_endian(records.split_off(..WORD as usize)?) as usize;
    let value = |argument: &'a Argument| {
        Some(match argument {
            Argument::Literal(text) => Value::Text(text),
            &Argument::Number(shape) => Value::Number(
                shape,
                records.split_off(..shape.scalar.ty().bytes() as usize * usize::from(shape.width))?,
            ),
            Argument::Text => {
                let length = records.iter().position(|&byte| byte == 0)?;
                Value::Text(&records.split_off(..=length)?[..length])
            }
        })
    };
    calls.get(number.checked_sub(1)?)?.arguments.iter().map(value).collect()
}

pub fn text(calls: &[Call], buffer: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let Some((used, records)) = buffer.split_at_checked(WORD as usize) else { return out };
    let mut records = &records[..records.len().min(little_endian(used) as usize)];
    while let Some([Value::Text(format), values @ ..]) = record(calls, &mut records).as_deref() {
        write(format, values, &mut out);
    }
    out
}
