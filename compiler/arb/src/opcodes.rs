//! Each instruction's name, operands and meaning.

use std::array::from_fn;

use tepui_ir::{Alu, Stage, Val};

use crate::math::{Vec4, dot, mix, power, xyz};

pub type Meaning = for<'b> fn(&[Vec4<'b>]) -> Vec4<'b>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sampling {
    Plain,
    Projective,
    Biased,
}

#[derive(Clone, Copy)]
pub enum Form {
    /// With this many sources.
    Vector(usize, Meaning),
    /// Each source is one component, four times over.
    Scalar(usize, Meaning),
    Swizzle,
    Address,
    Sample(Sampling),
    Kill,
}

fn truth(condition: Val<'_>) -> Val<'_> {
    condition.select(condition.builder().f32(1.0), 0.0)
}

fn apply(op: Alu, value: Val<'_>) -> Val<'_> {
    value.builder().alu(op, &[value])
}

fn lit([diffuse, specular, _, shininess]: Vec4<'_>) -> Vec4<'_> {
    let highlight = diffuse.gt(0.0).select(power(specular, shininess.clamp(-128.0, 128.0)), 0.0);
    [diffuse.like(1.0), diffuse.max(0.0), highlight, diffuse.like(1.0)]
}

/// The exponent, the mantissa and the logarithm.
fn log(value: Val<'_>) -> Vec4<'_> {
    let bits = value.abs().bits();
    let mantissa = ((bits & 0x7f_ffff) | 1f32.to_bits()).float_from_bits();
    [((bits >> 23) - 127).to_f32(), mantissa, value.abs().log2(), value.like(1.0)]
}

fn cross<'b>(a: Vec4<'b>, b: Vec4<'b>) -> Vec4<'b> {
    from_fn(|i| if i < 3 { a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3] } else { a[i].like(1.0) })
}

/// The form, and whether the name asks for the result to be clamped.
pub fn find(stage: Stage, name: &str) -> Option<(Form, bool)> {
    use Form::{Scalar, Vector};
    let is_fragment = stage == Stage::Fragment;
    let bare = name.strip_suffix("_SAT").filter(|&bare| is_fragment && bare != "KIL");
    let form = match (bare.unwrap_or(name), is_fragment) {
        ("ABS", _) => Vector(1, |s| s[0].map(Val::abs)),
        ("ADD", _) => Vector(2, |s| from_fn(|i| s[0][i] + s[1][i])),
        ("ARL", false) => Form::Address,
        ("CMP", true) => Vector(3, |s| from_fn(|i| s[0][i].lt(0.0).select(s[1][i], s[2][i]))),
        ("COS", true) => Scalar(1, |s| [apply(Alu::Cos, s[0][0]); 4]),
        ("DP3", _) => Vector(2, |s| [dot(xyz(s[0]), xyz(s[1])); 4]),
        ("DP4", _) => Vector(2, |s| [dot(s[0], s[1]); 4]),
        ("DPH", _) => Vector(2, |s| [dot(xyz(s[0]), xyz(s[1])) + s[1][3]; 4]),
        ("DST", _) => Vector(2, |s| [s[0][0].like(1.0), s[0][1] * s[1][1], s[0][2], s[1][3]]),
        ("EX2", _) => Scalar(1, |s| [s[0][0].exp2(); 4]),
        ("EXP", false) => Scalar(1, |s| [s[0][0].floor().exp2(), s[0][0].fract(), s[0][0].exp2(), s[0][0].like(1.0)]),
        ("FLR", _) => Vector(1, |s| s[0].map(Val::floor)),
        ("FRC", _) => Vector(1, |s| s[0].map(Val::fract)),
        ("KIL", true) => Form::Kill,
        ("LG2", _) => Scalar(1, |s| [s[0][0].log2(); 4]),
        ("LIT", _) => Vector(1, |s| lit(s[0])),
        ("LOG", false) => Scalar(1, |s| log(s[0][0])),
        ("LRP", true) => Vector(3, |s| from_fn(|i| mix(s[2][i], s[1][i], s[0][i]))),
        ("MAD", _) => Vector(3, |s| from_fn(|i| s[0][i] * s[1][i] + s[2][i])),
        ("MAX", _) => Vector(2, |s| from_fn(|i| s[0][i].max(s[1][i]))),
        ("MIN", _) => Vector(2, |s| from_fn(|i| s[0][i].min(s[1][i]))),
        ("MOV", _) => Vector(1, |s| s[0]),
        ("MUL", _) => Vector(2, |s| from_fn(|i| s[0][i] * s[1][i])),
        ("POW", _) => Scalar(2, |s| [power(s[0][0], s[1][0]); 4]),
        ("RCP", _) => Scalar(1, |s| [1.0 / s[0][0]; 4]),
        ("RSQ", _) => Scalar(1, |s| [s[0][0].abs().rsqrt(); 4]),
        ("SCS", true) => {
            Scalar(1, |s| [apply(Alu::Cos, s[0][0]), apply(Alu::Sin, s[0][0]), s[0][0].like(0.0), s[0][0].like(1.0)])
        }
        ("SGE", _) => Vector(2, |s| from_fn(|i| truth(s[0][i].ge(s[1][i])))),
        ("SIN", true) => Scalar(1, |s| [apply(Alu::Sin, s[0][0]); 4]),
        ("SLT", _) => Vector(2, |s| from_fn(|i| truth(s[0][i].lt(s[1][i])))),
        ("SUB", _) => Vector(2, |s| from_fn(|i| s[0][i] - s[1][i])),
        ("SWZ", _) => Form::Swizzle,
        ("TEX", true) => Form::Sample(Sampling::Plain),
        ("TXB", true) => Form::Sample(Sampling::Biased),
        ("TXP", true) => Form::Sample(Sampling::Projective),
        ("XPD", _) => Vector(2, |s| cross(s[0], s[1])),
        _ => return None,
    };
    Some((form, bare.is_some()))
}
