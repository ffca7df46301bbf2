//! The algebraic rules. `a`, `b` and `c` are any values, and `j` and `k` are constants that take the
//! places of `b` and `c`. Operands that commute match either way round. The first match wins.

use tepui_ir::{Alu, Precision};

use super::{Rule, Term};

macro_rules! term {
    (a) => { Term::Any(0) };
    (b) => { Term::Any(1) };
    (c) => { Term::Any(2) };
    (j) => { Term::Constant(1) };
    (k) => { Term::Constant(2) };
    ([$number:literal]) => { Term::Number($number as f64) };
    (($op:ident $($operand:tt)*)) => { Term::Apply(Alu::$op, &[$(term!($operand)),*]) };
}

macro_rules! rules {
    ($($needs:ident { $($from:tt => $to:tt,)* })*) => {
        pub static RULES: &[Rule] = &[$($(Rule { needs: Precision::$needs, from: term!($from), to: term!($to) },)*)*];
    };
}

rules! {
    Exact {
        (IAdd a [0]) => a,
        (IAdd (IAdd a j) k) => (IAdd a (IAdd j k)),
        (IAdd a (INeg b)) => (ISub a b),
        (ISub a a) => [0],
        (ISub a j) => (IAdd a (INeg j)),
        (ISub (IAdd a b) b) => a,
        (IMul a [0]) => [0],
        (IMul a [1]) => a,
        (IMul (IMul a j) k) => (IMul a (IMul j k)),
        (UMulHigh a [0]) => [0],
        (UMulHigh a [1]) => [0],
        (INeg (INeg a)) => a,
        (SDiv a [1]) => a,
        (Shl a [0]) => a,
        (UShr a [0]) => a,
        (SShr a [0]) => a,
        (Shl [0] a) => [0],
        (UShr [0] a) => [0],
        (SShr [0] a) => [0],
        (RotateLeft a [0]) => a,
        (SMin a a) => a,
        (SMax a a) => a,
        (UMin a a) => a,
        (UMax a a) => a,
        (SMax (SMax a j) k) => (SMax a (SMax j k)),
        (UMin (UMin a j) k) => (UMin a (UMin j k)),
        (UMin a [0]) => [0],
        (And a a) => a,
        (And a [0]) => [0],
        (And a [-1]) => a,
        (And (And a j) k) => (And a (And j k)),
        (Or a a) => a,
        (Or a [0]) => a,
        (Or a [-1]) => [-1],
        (Or (Or a j) k) => (Or a (Or j k)),
        (Xor a a) => [0],
        (Xor a [0]) => a,
        (Xor a [-1]) => (Not a),
        (Not (Not a)) => a,
        (Not (IEq a b)) => (INe a b),
        (Not (INe a b)) => (IEq a b),
        (Not (SLt a b)) => (SLe b a),
        (Not (SLe a b)) => (SLt b a),
        (Not (ULt a b)) => (ULe b a),
        (Not (ULe a b)) => (ULt b a),
        (Not (FEq a b)) => (FNe a b),
        (Not (FNe a b)) => (FEq a b),
        (IEq a a) => [-1],
        (INe a a) => [0],
        (SLt a a) => [0],
        (ULt a a) => [0],
        (ULt a [0]) => [0],
        (ULe [0] a) => [-1],
        (INe (Select a [1] [0]) [0]) => a,
        (FNe (Select a [1] [0]) [0]) => a,
        (Select a b b) => b,
        (Select (Not a) b c) => (Select a c b),
        (Select a (Select a b c) c) => (Select a b c),
        (Bitcast (Bitcast a)) => a,
        (Bitcast a) => a,
        (UResize a) => a,
        (SResize a) => a,
        (LowWord (JoinWords a b)) => a,
        (HighWord (JoinWords a b)) => b,
        (JoinWords (LowWord a) (HighWord a)) => a,

        (FAdd a [-0.0]) => a,
        (FAdd a (FNeg b)) => (FSub a b),
        (FSub a [0]) => a,
        (FSub a (FNeg b)) => (FAdd a b),
        (FMul a [1]) => a,
        (FMul a [-1]) => (FNeg a),
        (FMul (FNeg a) (FNeg b)) => (FMul a b),
        (FMul (FNeg a) j) => (FMul a (FNeg j)),
        (Fma a [1] c) => (FAdd a c),
        (Fma a [-1] c) => (FSub c a),
        (Fma (FNeg a) j c) => (Fma a (FNeg j) c),
        (FNeg (FNeg a)) => a,
        (FAbs (FNeg a)) => (FAbs a),
        (FAbs (FAbs a)) => (FAbs a),
        (FMin a a) => a,
        (FMax a a) => a,
        (FMin (FMax a [0]) [1]) => (Saturate a),
        (Saturate (Saturate a)) => (Saturate a),
        (Saturate (FMax a [0])) => (Saturate a),
        (Floor (Floor a)) => (Floor a),
        (FToS (Trunc a)) => (FToS a),
        (FToS (RoundEven a)) => (FToSRound a),
    }
    Relaxed {
        (FAdd a [0]) => a,
        (FSub a a) => [0],
        (FSub [0] a) => (FNeg a),
        (FMul a [0]) => [0],
        (FMul (FMul a j) k) => (FMul a (FMul j k)),
        (FDiv [1] (Sqrt a)) => (Rsqrt a),
        (FDiv [1] (Rsqrt a)) => (Sqrt a),
        (Mad a [0] c) => c,
        (Mad a [1] c) => (FAdd a c),
        (Mad a b [0]) => (FMul a b),
        (FMax (FMin a [1]) [0]) => (Saturate a),
        (Pow a [0]) => [1],
        (Pow a [0.5]) => (Sqrt (FMax a [0])),
        (Pow [2] a) => (Exp2 a),
        (Log2 (Exp2 a)) => a,
    }
    Contract {
        (FAdd c (FMul a b)) => (Mad a b c),
        (FSub c (FMul a b)) => (Mad (FNeg a) b c),
        (FSub (FMul a b) c) => (Mad a b (FNeg c)),
    }
}
