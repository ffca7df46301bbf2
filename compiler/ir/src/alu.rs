//! The table of arithmetic: each operation's name, types, properties and exact meaning.
//!
//! Floats round to nearest even and keep denormals. Which NaN an operation returns is unspecified.

use crate::{Type, expand};

/// The operand and result types that an operation allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    /// This many operands and the result, all of one integer type.
    Int(u8),
    /// As `Int`, or all `bool`.
    Logic(u8),
    Float(u8),
    /// All `f32`.
    Single(u8),
    /// Two `i32`s, each seen as two halves or four bytes.
    Packed,
    IntCompare,
    FloatCompare,
    /// A `bool`, and two operands of the result's type.
    Select,
    /// One operand of the result's width.
    Bitcast,
    IntToInt,
    IntToFloat,
    FloatToInt,
    FloatToFloat,
    /// Two `i32`s, and an `f64`.
    Words,
    /// One operand, and the result.
    Fixed(Type, Type),
}

impl Signature {
    pub fn arity(self) -> usize {
        match self {
            Self::Int(n) | Self::Logic(n) | Self::Float(n) | Self::Single(n) => n.into(),
            Self::Packed | Self::Words | Self::IntCompare | Self::FloatCompare => 2,
            Self::Select => 3,
            _ => 1,
        }
    }

    /// The result's type, given the last operand's; `None` for a conversion, which must be told.
    pub fn result(self, last: Type) -> Option<Type> {
        match self {
            Self::IntCompare | Self::FloatCompare => Some(Type::Bool),
            Self::Words => Some(Type::F64),
            Self::Fixed(_, to) => Some(to),
            Self::Bitcast | Self::IntToInt | Self::IntToFloat | Self::FloatToInt | Self::FloatToFloat => None,
            _ => Some(last),
        }
    }

    pub fn allows(self, args: &[Type], result: Type) -> bool {
        if args.len() != self.arity() {
            return false;
        }
        let first = args[0];
        let alike = args.iter().all(|&ty| ty == first);
        let closed = alike && first == result;
        match self {
            Self::Int(_) => closed && first.is_int(),
            Self::Logic(_) => closed && !first.is_float(),
            Self::Float(_) => closed && first.is_float(),
            Self::Single(_) => closed && first == Type::F32,
            Self::Packed => closed && first == Type::I32,
            Self::IntCompare => alike && first.is_int() && result == Type::Bool,
            Self::FloatCompare => alike && first.is_float() && result == Type::Bool,
            Self::Select => args == [Type::Bool, result, result],
            Self::Bitcast => first.bits() == result.bits(),
            Self::IntToInt => first.is_int() && result.is_int(),
            Self::IntToFloat => first.is_int() && result.is_float(),
            Self::FloatToInt => first.is_float() && result.is_int(),
            Self::FloatToFloat => first.is_float() && result.is_float(),
            Self::Words => args == [Type::I32; 2] && result == Type::F64,
            Self::Fixed(from, to) => (first, result) == (from, to),
        }
    }
}

/// One lane's operands, and the ways that the table reads them.
#[derive(Clone, Copy)]
struct Operands {
    op: Alu,
    from: Type,
    to: Type,
    a: u64,
    b: u64,
    c: u64,
}

impl Operands {
    #[inline]
    fn signed(self) -> (i64, i64) {
        (self.from.signed(self.a), self.from.signed(self.b))
    }

    #[inline]
    fn shift(self) -> u32 {
        self.b as u32 & (self.from.bits() - 1)
    }

    #[inline]
    fn sign_bit(self) -> u64 {
        1 << (self.to.bits() - 1)
    }

    /// Doubles hold over twice the digits of narrower floats, so rounding twice does no harm.
    #[inline]
    fn float(self, f: impl Fn(f64, f64) -> f64) -> u64 {
        self.to.round(f(self.from.float(self.a), self.from.float(self.b)))
    }

    #[inline]
    fn test(self, f: impl Fn(f64, f64) -> bool) -> bool {
        f(self.from.float(self.a), self.from.float(self.b))
    }

    #[inline]
    fn pick(self, first: bool) -> u64 {
        if first { self.a } else { self.b }
    }

    #[inline]
    fn fused(self) -> u64 {
        let [a, b, c] = [self.a, self.b, self.c].map(|bits| self.from.float(bits));
        match self.from {
            Type::F32 => (a as f32).mul_add(b as f32, c as f32).to_bits().into(),
            ty => ty.round(a.mul_add(b, c)),
        }
    }

    #[inline]
    fn int_to_float(self, value: i128) -> u64 {
        if self.to == Type::F32 { (value as f32).to_bits().into() } else { self.to.round(value as f64) }
    }

    /// Out of range, the least signed integer.
    #[inline]
    fn float_to_int(self, whole: f64) -> u64 {
        let limit = self.sign_bit() as f64;
        if whole >= -limit && whole < limit { whole as i64 as u64 } else { self.sign_bit() }
    }

    #[inline]
    fn parts(self, bits: u32, f: impl Fn(u64, u64) -> u64) -> u64 {
        let mask = (1 << bits) - 1;
        (0..32 / bits).map(|i| i * bits).map(|at| (f(self.a >> at & mask, self.b >> at & mask) & mask) << at).sum()
    }

    fn expansion(self) -> u64 {
        expand::evaluate(self.op, self.from, self.to, [self.a, self.b, self.c])
    }
}

macro_rules! operations {
    ($x:ident; $($(#[$doc:meta])* $name:ident $text:literal: $signature:expr, $commutes:literal => $meaning:expr;)*) => {
        crate::named_enum! {
            /// An operation whose one result depends only on its operands.
            Alu { $($(#[$doc])* $name = $text,)* }
        }

        impl Alu {
            pub fn signature(self) -> Signature {
                use Signature::*;
                match self {
                    $(Self::$name => $signature,)*
                }
            }

            /// Whether the first two operands can be exchanged.
            pub fn commutes(self) -> bool {
                match self {
                    $(Self::$name => $commutes,)*
                }
            }

            /// Evaluates each lane of `results`. `from` is the type of the last operand, `to` that of
            /// the result, and operands that the operation lacks may be any slices that are long enough.
            pub fn evaluate_lanes(self, from: Type, to: Type, [a, b, c]: [&[u64]; 3], results: &mut [u64]) {
                let lanes = results.iter_mut().zip(a).zip(b).zip(c);
                let mask = to.mask();
                match self {
                    $(Self::$name => for (((result, &a), &b), &c) in lanes {
                        let $x = Operands { op: self, from, to, a, b, c };
                        *result = u64::from($meaning) & mask;
                    },)*
                }
            }
        }
    };
}

operations! { x;
    IAdd "iadd": Int(2), true => x.a.wrapping_add(x.b);
    ISub "isub": Int(2), false => x.a.wrapping_sub(x.b);
    IMul "imul": Int(2), true => x.a.wrapping_mul(x.b);
    /// The high half of the product.
    UMulHigh "umul_high": Int(2), true => ((u128::from(x.a) * u128::from(x.b)) >> x.from.bits()) as u64;
    SMulHigh "smul_high": Int(2), true => x.expansion();
    /// Division by zero gives all ones, and overflow wraps.
    SDiv "sdiv": Int(2), false => if x.b == 0 { u64::MAX } else { x.signed().0.wrapping_div(x.signed().1) as u64 };
    /// Division by zero gives all ones.
    UDiv "udiv": Int(2), false => x.a.checked_div(x.b).unwrap_or(u64::MAX);
    SRem "srem": Int(2), false => x.expansion();
    URem "urem": Int(2), false => x.expansion();
    INeg "ineg": Int(1), false => x.expansion();
    IAbs "iabs": Int(1), false => x.expansion();
    SMin "smin": Int(2), true => x.pick(x.signed().0 < x.signed().1);
    SMax "smax": Int(2), true => x.pick(x.signed().0 > x.signed().1);
    UMin "umin": Int(2), true => x.a.min(x.b);
    UMax "umax": Int(2), true => x.a.max(x.b);
    /// Shifts take their count modulo the width.
    Shl "shl": Int(2), false => x.a << x.shift();
    UShr "ushr": Int(2), false => x.a >> x.shift();
    SShr "sshr": Int(2), false => (x.signed().0 >> x.shift()) as u64;
    RotateLeft "rotate_left": Int(2), false => x.expansion();
    /// The width, for zero.
    LeadingZeros "leading_zeros": Int(1), false => x.a.leading_zeros() - (64 - x.from.bits());
    CountOnes "count_ones": Int(1), false => x.a.count_ones();
    And "and": Logic(2), true => x.a & x.b;
    Or "or": Logic(2), true => x.a | x.b;
    Xor "xor": Logic(2), true => x.a ^ x.b;
    Not "not": Logic(1), false => !x.a;
    IEq "ieq": IntCompare, true => x.a == x.b;
    INe "ine": IntCompare, true => x.a != x.b;
    SLt "slt": IntCompare, false => x.signed().0 < x.signed().1;
    SLe "sle": IntCompare, false => x.signed().0 <= x.signed().1;
    ULt "ult": IntCompare, false => x.a < x.b;
    ULe "ule": IntCompare, false => x.a <= x.b;
    Select "select": Select, false => if x.a != 0 { x.b } else { x.c };
    /// Its operand, marked as seldom true: an `if` on it stays a branch however little it holds.
    Rare "rare": Fixed(Type::Bool, Type::Bool), false => x.expansion();

    FAdd "fadd": Float(2), true => x.float(|a, b| a + b);
    FSub "fsub": Float(2), false => x.float(|a, b| a - b);
    FMul "fmul": Float(2), true => x.float(|a, b| a * b);
    FDiv "fdiv": Float(2), false => x.float(|a, b| a / b);
    /// `a * b + c`, rounded once.
    Fma "fma": Float(3), true => x.fused();
    /// `a * b + c`, fused or not as the target likes. The CPU targets fuse it.
    Mad "mad": Float(3), true => x.expansion();
    FNeg "fneg": Float(1), false => x.a ^ x.sign_bit();
    FAbs "fabs": Float(1), false => x.a & !x.sign_bit();
    /// `a < b ? a : b`, so the second operand if either is a NaN.
    FMin "fmin": Float(2), false => x.pick(x.test(|a, b| a < b));
    /// `a > b ? a : b`.
    FMax "fmax": Float(2), false => x.pick(x.test(|a, b| a > b));
    Sqrt "sqrt": Float(1), false => x.float(|a, _| a.sqrt());
    Floor "floor": Float(1), false => x.float(|a, _| a.floor());
    Ceil "ceil": Float(1), false => x.float(|a, _| a.ceil());
    Trunc "trunc": Float(1), false => x.float(|a, _| a.trunc());
    RoundEven "round_even": Float(1), false => x.float(|a, _| a.round_ties_even());
    Fract "fract": Float(1), false => x.expansion();
    /// Clamps to [0, 1]; a NaN becomes 0.
    Saturate "saturate": Float(1), false => x.expansion();
    Rsqrt "rsqrt": Float(1), false => x.expansion();
    /// This and the functions below are as accurate as GLSL's `highp` asks.
    Exp2 "exp2": Single(1), false => x.expansion();
    Log2 "log2": Single(1), false => x.expansion();
    /// A negative base counts as zero.
    Pow "pow": Single(2), false => x.expansion();
    Sin "sin": Single(1), false => x.expansion();
    Cos "cos": Single(1), false => x.expansion();
    Tan "tan": Single(1), false => x.expansion();
    Asin "asin": Single(1), false => x.expansion();
    Acos "acos": Single(1), false => x.expansion();
    Atan "atan": Single(1), false => x.expansion();
    /// Of y, then x.
    Atan2 "atan2": Single(2), false => x.expansion();
    FEq "feq": FloatCompare, true => x.test(|a, b| a == b);
    /// The only comparison that is true of a NaN.
    FNe "fne": FloatCompare, true => x.test(|a, b| a != b);
    FLt "flt": FloatCompare, false => x.test(|a, b| a < b);
    FLe "fle": FloatCompare, false => x.test(|a, b| a <= b);

    Bitcast "bitcast": Bitcast, false => x.a;
    /// Truncates, or extends with zeros.
    UResize "uresize": IntToInt, false => x.a;
    SResize "sresize": IntToInt, false => x.signed().0 as u64;
    FResize "fresize": FloatToFloat, false => x.float(|a, _| a);
    SToF "stof": IntToFloat, false => x.int_to_float(x.signed().0.into());
    UToF "utof": IntToFloat, false => x.int_to_float(x.a.into());
    /// Rounds towards zero. A NaN, or a value out of range, gives the least integer.
    FToS "ftos": FloatToInt, false => x.float_to_int(x.from.float(x.a).trunc());
    /// As `FToS`, rounding to nearest even.
    FToSRound "ftos_round": FloatToInt, false => x.float_to_int(x.from.float(x.a).round_ties_even());
    FToU "ftou": FloatToInt, false => x.expansion();
    /// The double with these low and high words.
    JoinWords "join_words": Words, false => x.a | x.b << 32;
    LowWord "low_word": Fixed(Type::F64, Type::I32), false => x.a;
    HighWord "high_word": Fixed(Type::F64, Type::I32), false => x.a >> 32;
    /// To the bits of the nearest half.
    PackHalf "pack_half": Fixed(Type::F32, Type::I32), false => Type::F16.round(x.from.float(x.a));
    /// Of the low 16 bits.
    UnpackHalf "unpack_half": Fixed(Type::I32, Type::F32), false => x.to.round(Type::F16.float(x.a));

    Add16 "add16": Packed, true => x.parts(16, |a, b| a + b);
    Sub16 "sub16": Packed, false => x.parts(16, u64::wrapping_sub);
    Mul16 "mul16": Packed, true => x.parts(16, |a, b| a * b);
    /// The high half of each unsigned product.
    MulHigh16 "mul_high16": Packed, true => x.parts(16, |a, b| (a * b) >> 16);
    /// Adds unsigned bytes, stopping at 255.
    AddSaturate8 "add_saturate8": Packed, true => x.parts(8, |a, b| (a + b).min(255));
    /// Each byte of the second operand picks a byte of the first by its low two bits, or zero if
    /// its top bit is set.
    PermuteBytes "permute_bytes": Packed, false => x.parts(8, |_, pick| if pick < 128 { x.a >> (pick % 4 * 8) } else { 0 });
    Add8 "add8": Packed, true => x.parts(8, |a, b| a + b);
    Sub8 "sub8": Packed, false => x.parts(8, u64::wrapping_sub);
    UMin8 "umin8": Packed, true => x.parts(8, u64::min);
    UMax8 "umax8": Packed, true => x.parts(8, u64::max);
    SMin8 "smin8": Packed, true => x.parts(8, |a, b| (a as i8).min(b as i8) as u64);
    SMax8 "smax8": Packed, true => x.parts(8, |a, b| (a as i8).max(b as i8) as u64);
    UMin16 "umin16": Packed, true => x.parts(16, u64::min);
    UMax16 "umax16": Packed, true => x.parts(16, u64::max);
    SMin16 "smin16": Packed, true => x.parts(16, |a, b| (a as i16).min(b as i16) as u64);
    SMax16 "smax16": Packed, true => x.parts(16, |a, b| (a as i16).max(b as i16) as u64);
}

impl Alu {
    /// One lane of [`Self::evaluate_lanes`].
    pub fn evaluate(self, from: Type, to: Type, [a, b, c]: [u64; 3]) -> u64 {
        let mut result = [0];
        self.evaluate_lanes(from, to, [&[a], &[b], &[c]], &mut result);
        result[0]
    }
}
