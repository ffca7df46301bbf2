//! The table of functions: each one's name, overloads and body.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, PI};

use smallvec::smallvec;
use tepui_ir::{Alu, Val, Vals};

use crate::bits::Float;
use crate::integer::{self, Signedness};
use crate::math::{erf, exact, exp, gamma, hyperbolic, inverse, log, power, remainder, trig};
use crate::overload::Family::{All, Floats, Integers, Single, Words};
use crate::overload::Form;
use crate::overload::Slot::{self, Generic};
use crate::{Scalar, common, geometric, relational};

/// What a body knows besides its arguments.
#[derive(Clone, Copy)]
pub struct Call {
    /// The first parameter's element type.
    pub scalar: Scalar,
    pub relaxed: bool,
}

/// A `bool` result stands for OpenCL's truth values.
pub enum Body {
    /// From one component of each argument, that of the result and that of the output.
    Each(for<'b> fn(Call, &[Val<'b>]) -> Vals<'b>),
    Whole(for<'b> fn(Call, &[&[Val<'b>]]) -> Vals<'b>),
}

pub struct Function {
    pub name: &'static str,
    pub form: &'static Form,
    /// Whether the body gets floats in place of halves.
    pub widens_halves: bool,
    pub body: Body,
}

trait IntoVals<'b> {
    fn into_vals(self) -> Vals<'b>;
}

impl<'b> IntoVals<'b> for Val<'b> {
    fn into_vals(self) -> Vals<'b> {
        smallvec![self]
    }
}

impl<'b, T: AsRef<[Val<'b>]>> IntoVals<'b> for &T {
    fn into_vals(self) -> Vals<'b> {
        self.as_ref().into()
    }
}

/// Each group has a [`Body`] and a [`Form`], and says how halves arrive.
macro_rules! functions {
    ($call:ident; $($kind:ident $form:expr, $halves:ident { $($name:ident $args:tt => $body:expr;)* })*) => {
        pub static FUNCTIONS: &[Function] = &[$($(Function {
            name: stringify!($name),
            form: &$form,
            widens_halves: $halves,
            body: Body::$kind(|#[allow(unused_variables)] $call, args| {
                let &$args = args else { unreachable!("the overload has these parameters") };
                $body.into_vals()
            }),
        },)*)*];
    };
}

const WIDENED: bool = true;
const AS_GIVEN: bool = false;

const ONE: &[Slot] = &[Generic];
const TWO: &[Slot] = &[Generic; 2];
const THREE: &[Slot] = &[Generic; 3];

const fn with_output(params: &'static [Slot], output: Slot) -> Form {
    Form { output: Some(output), ..Form::new(Floats, params, Generic) }
}

const fn spatial(form: Form) -> Form {
    Form { widths: &[1, 2, 3, 4], ..form }
}

const fn shuffling(params: &'static [Slot]) -> Form {
    Form { widths: &[2, 4, 8, 16], ..Form::new(All, params, Generic) }
}

fn unary(op: Alu, x: Val<'_>) -> Val<'_> {
    x.builder().alu(op, &[x])
}

functions! { call;
    Each Form::new(Floats, ONE, Generic), WIDENED {
        acos[x] => inverse::acos(x);
        acosh[x] => hyperbolic::acosh(x);
        acospi[x] => inverse::in_half_turns(inverse::acos(x));
        asin[x] => inverse::asin(x);
        asinh[x] => hyperbolic::asinh(x);
        asinpi[x] => inverse::in_half_turns(inverse::asin(x));
        atan[x] => inverse::atan(x);
        atanh[x] => hyperbolic::atanh(x);
        atanpi[x] => inverse::in_half_turns(inverse::atan(x));
        cbrt[x] => power::cbrt(x);
        ceil[x] => x.ceil();
        cos[x] => trig::cos(x, call.relaxed);
        cosh[x] => hyperbolic::cosh(x);
        cospi[x] => trig::sincospi(x)[1];
        degrees[x] => x * (180.0 / PI);
        erf[x] => erf::erf(x);
        erfc[x] => erf::erfc(x);
        exp[x] => exp::exp(x);
        exp10[x] => exp::exp10(x);
        exp2[x] => exp::exp2(x);
        expm1[x] => exp::expm1(x);
        floor[x] => x.floor();
        lgamma[x] => gamma::lgamma_r(x)[0];
        log[x] => log::log(x);
        log10[x] => log::log10(x);
        log1p[x] => log::log1p(x);
        log2[x] => log::log2(x);
        logb[x] => exact::logb(x);
        radians[x] => x * (PI / 180.0);
        rint[x] => x.round_even();
        round[x] => exact::round(x);
        rsqrt[x] => x.rsqrt();
        sign[x] => common::sign(x);
        sin[x] => trig::sin(x, call.relaxed);
        sinh[x] => hyperbolic::sinh(x);
        sinpi[x] => trig::sincospi(x)[0];
        sqrt[x] => x.sqrt();
        tan[x] => trig::tan(x, call.relaxed);
        tanh[x] => hyperbolic::tanh(x);
        tanpi[x] => trig::tanpi(x);
        tgamma[x] => gamma::tgamma(x);
        trunc[x] => x.trunc();
    }
    Each Form::new(Floats, TWO, Generic), WIDENED {
        atan2[y, x] => inverse::atan2(y, x);
        atan2pi[y, x] => inverse::in_half_turns(inverse::atan2(y, x));
        fdim[x, y] => (x - y).unless(x.le(y), 0.0);
        fmax[x, y] => common::fmax(call, x, y);
        fmin[x, y] => common::fmin(call, x, y);
        fmod[x, y] => remainder::fmod(x, y);
        hypot[x, y] => geometric::hypot(x, y);
        maxmag[x, y] => common::maxmag(call, x, y);
        minmag[x, y] => common::minmag(call, x, y);
        pow[x, y] => power::pow(x, y, call.relaxed);
        powr[x, y] => power::powr(x, y, call.relaxed);
        remainder[x, y] => remainder::remquo(x, y)[0];
        step[edge, x] => x.like(1).unless(x.lt(edge), 0.0);
    }
    Each Form::new(Floats, THREE, Generic), WIDENED {
        fma[x, y, z] => if call.scalar == Scalar::Half { exact::half_fma(x, y, z) } else { x.fma(y, z) };
        mad[x, y, z] => x.mad(y, z);
        mix[x, y, weight] => (y - x).mad(weight, x);
        smoothstep[low, high, x] => common::smoothstep(low, high, x);
    }
    Each Form::new(Floats, &[Generic, Slot::Int], Generic), WIDENED {
        ldexp[x, n] => exact::ldexp(x, n);
        pown[x, n] => power::pown(x, n);
        rootn[x, n] => power::rootn(x, n);
    }
    Each Form::new(Floats, ONE, Slot::Int), WIDENED { ilogb[x] => exact::ilogb(x); }
    Each with_output(ONE, Generic), WIDENED {
        modf[x] => exact::modf(x);
        sincos[x] => trig::sincos(x, call.relaxed);
    }
    Each with_output(ONE, Slot::Int), WIDENED {
        frexp[x] => exact::frexp(x);
        lgamma_r[x] => gamma::lgamma_r(x);
    }
    Each with_output(TWO, Slot::Int), WIDENED { remquo[x, y] => remainder::remquo(x, y); }
    Each with_output(ONE, Generic), AS_GIVEN { fract[x] => exact::fract(x); }
    Each Form::new(Floats, ONE, Generic), AS_GIVEN { fabs[x] => x.abs(); }
    Each Form::new(Floats, TWO, Generic), AS_GIVEN {
        copysign[x, y] => x.copysign(y);
        nextafter[x, y] => exact::nextafter(x, y);
    }
    Each Form::new(Integers, ONE, Slot::Float), AS_GIVEN { nan[code] => exact::nan(code); }

    Each Form::new(Single, ONE, Generic), AS_GIVEN {
        half_cos[x] => trig::cos(x, false);
        half_exp[x] => exp::exp(x);
        half_exp10[x] => exp::exp10(x);
        half_exp2[x] => exp::exp2(x);
        half_log[x] => log::log(x);
        half_log10[x] => log::log10(x);
        half_log2[x] => log::log2(x);
        half_recip[x] => 1.0 / x;
        half_rsqrt[x] => x.rsqrt();
        half_sin[x] => trig::sin(x, false);
        half_sqrt[x] => x.sqrt();
        half_tan[x] => trig::tan(x, false);
        native_cos[x] => unary(Alu::Cos, x);
        native_exp[x] => (x * LOG2_E).exp2();
        native_exp10[x] => (x * LOG2_10).exp2();
        native_exp2[x] => x.exp2();
        native_log[x] => x.log2() * LN_2;
        native_log10[x] => x.log2() * LOG10_2;
        native_log2[x] => x.log2();
        native_recip[x] => 1.0 / x;
        native_rsqrt[x] => x.rsqrt();
        native_sin[x] => unary(Alu::Sin, x);
        native_sqrt[x] => x.sqrt();
        native_tan[x] => unary(Alu::Tan, x);
    }
    Each Form::new(Single, TWO, Generic), AS_GIVEN {
        half_divide[x, y] => x / y;
        half_powr[x, y] => power::powr(x, y, true);
        native_divide[x, y] => x / y;
        native_powr[x, y] => x.apply(Alu::Pow, y);
    }

    Each Form::new(All, TWO, Generic), AS_GIVEN {
        max[x, y] => common::max(call, x, y);
        min[x, y] => common::min(call, x, y);
    }
    Each Form::new(All, THREE, Generic), AS_GIVEN {
        bitselect[unset, set, mask] => relational::bitselect(unset, set, mask);
        clamp[x, low, high] => common::clamp(call, x, low, high);
    }

    Each Form::new(Integers, ONE, Slot::Unsigned), AS_GIVEN { abs[x] => call.scalar.magnitude(x); }
    Each Form::new(Integers, TWO, Slot::Unsigned), AS_GIVEN {
        abs_diff[x, y] => call.scalar.larger(x, y) - call.scalar.smaller(x, y);
    }
    Each Form::new(Integers, ONE, Generic), AS_GIVEN {
        clz[x] => integer::clz(x);
        ctz[x] => integer::ctz(x);
        popcount[x] => unary(Alu::CountOnes, x);
    }
    Each Form::new(Integers, TWO, Generic), AS_GIVEN {
        add_sat[x, y] => integer::add_sat(call.scalar, x, y);
        hadd[x, y] => (x & y) + call.scalar.halve(x ^ y);
        mul_hi[x, y] => call.scalar.mul_hi(x, y);
        rhadd[x, y] => (x | y) - call.scalar.halve(x ^ y);
        rotate[x, count] => x.apply(Alu::RotateLeft, count);
        sub_sat[x, y] => integer::sub_sat(call.scalar, x, y);
    }
    Each Form::new(Integers, THREE, Generic), AS_GIVEN {
        mad_hi[x, y, z] => call.scalar.mul_hi(x, y) + z;
        mad_sat[x, y, z] => integer::mad_sat(call.scalar, x, y, z);
    }
    Each Form::new(Words, TWO, Generic), AS_GIVEN { mul24[x, y] => x * y; }
    Each Form::new(Words, THREE, Generic), AS_GIVEN { mad24[x, y, z] => x * y + z; }
    Each Form::new(Integers, &[Generic, Slot::Unsigned], Slot::Doubled), AS_GIVEN {
        upsample[high, low] => integer::upsample(call.scalar, high, low);
    }

    Whole Form { widths: &[3, 4], ..Form::new(Floats, TWO, Generic) }, WIDENED { cross[p, q] => geometric::cross(p, q); }
    Whole spatial(Form::new(Floats, TWO, Slot::OneElement)), WIDENED {
        distance[p, q] => geometric::length(&geometric::difference(p, q));
        dot[p, q] => geometric::dot(p, q);
    }
    Whole spatial(Form::new(Floats, ONE, Slot::OneElement)), WIDENED { length[p] => geometric::length(p); }
    Whole spatial(Form::new(Floats, ONE, Generic)), WIDENED { normalize[p] => geometric::normalize(p); }
    Whole spatial(Form::new(Single, TWO, Slot::OneElement)), AS_GIVEN {
        fast_distance[p, q] => geometric::fast_length(&geometric::difference(p, q));
    }
    Whole spatial(Form::new(Single, ONE, Slot::OneElement)), AS_GIVEN { fast_length[p] => geometric::fast_length(p); }
    Whole spatial(Form::new(Single, ONE, Generic)), AS_GIVEN { fast_normalize[p] => geometric::fast_normalize(p); }

    Each Form::new(Floats, ONE, Slot::Truth), AS_GIVEN {
        isfinite[x] => x.is_finite();
        isinf[x] => x.is_infinite();
        isnan[x] => x.is_nan();
        isnormal[x] => x.is_finite() & x.abs().ge(x.least_normal());
        signbit[x] => x.is_negative();
    }
    Each Form::new(Floats, TWO, Slot::Truth), AS_GIVEN {
        isequal[x, y] => x.equals(y);
        isgreater[x, y] => x.gt(y);
        isgreaterequal[x, y] => x.ge(y);
        isless[x, y] => x.lt(y);
        islessequal[x, y] => x.le(y);
        islessgreater[x, y] => x.lt(y) | x.gt(y);
        isnotequal[x, y] => x.differs(y);
        isordered[x, y] => x.equals(x) & y.equals(y);
        isunordered[x, y] => x.is_nan() | y.is_nan();
    }
    Whole Form::new(Integers, ONE, Slot::OneInt), AS_GIVEN {
        all[p] => relational::top_bit(p, |x, y| x & y);
        any[p] => relational::top_bit(p, |x, y| x | y);
    }
    Whole Form::new(All, &[Generic, Generic, Slot::Condition], Generic), AS_GIVEN {
        select[unset, set, conditions] => relational::select(unset, set, conditions);
    }
    Whole shuffling(&[Generic, Slot::Indices]), AS_GIVEN { shuffle[p, indices] => relational::shuffle(p, indices); }
    Whole shuffling(&[Generic, Generic, Slot::Indices]), AS_GIVEN {
        shuffle2[p, q, indices] => relational::shuffle(&[p, q].concat(), indices);
    }
}
