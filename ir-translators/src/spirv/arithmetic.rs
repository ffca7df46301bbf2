//! The IR's arithmetic in SPIR-V's, with guards where only the IR defines a result.
//!
//! Floats are as accurate as Vulkan makes them: it need not fuse `fma`, round a quotient or a root correctly, or keep
//! denormals.

use rspirv::spirv::{Decoration, GlslStd450Op as Glsl, Op, Word};
use tepui_ir::{Alu, InstData, Precision, Type, Val, expand};

use super::core::Core;
use crate::translator::{Error, Result};

/// Leaves what [`Core::alu`] takes.
pub(super) fn expand<'b>(op: Alu, to: Type, args: &[Val<'b>]) -> Option<Val<'b>> {
    let (a, b) = (args[0], args[args.len().min(2) - 1]);
    let resize = |value: Val<'b>, ty| value.convert(Alu::UResize, ty);
    let count = |word: Val<'b>| a.builder().alu(op, &[resize(word, Type::I32)]);
    let is_relaxed = a.builder().precision() == Precision::Relaxed;
    Some(match (op, to) {
        (Alu::UMulHigh | Alu::SMulHigh | Alu::LeadingZeros | Alu::CountOnes, Type::I32) => return None,
        (Alu::UMulHigh, Type::I64) => high_product(a, b),
        (Alu::UMulHigh, _) => resize((resize(a, Type::I32) * resize(b, Type::I32)) >> to.bits(), to),
        // Vulkan counts only the bits of 32-bit integers.
        (Alu::LeadingZeros, Type::I64) => resize((a >> 32).equals(0).select(count(a) + 32, count(a >> 32)), to),
        (Alu::LeadingZeros, _) => resize(count(a) - (32 - to.bits()), to),
        (Alu::CountOnes, Type::I64) => resize(count(a) + count(a >> 32), to),
        (Alu::CountOnes, _) => resize(count(a), to),
        (Alu::FMin, _) if !is_relaxed => a.lt(b).select(a, b),
        (Alu::FMax, _) if !is_relaxed => a.gt(b).select(a, b),
        (Alu::FToSRound, _) => a.round_even().convert(Alu::FToS, to),
        (Alu::FToU, _) => {
            let sign_bit = a.builder().constant(to, 1 << (to.bits() - 1));
            let limit = sign_bit.convert(Alu::SToF, a.ty()).abs();
            let is_large = a.ge(limit);
            is_large.select(a - limit, a).convert(Alu::FToS, to) ^ is_large.select(sign_bit, 0)
        }
        // Finite, so that a zero exponent gives 1.
        (Alu::Pow, _) => (a.gt(0.0).select(a.log2(), -1e30) * b).exp2(),
        // Vulkan's own remainder is undefined for negative operands.
        (Alu::SRem | Alu::URem | Alu::SMulHigh | Alu::RotateLeft | Alu::Rare, _) => {
            return expand::expand(op, to, args);
        }
        _ => return None,
    })
}

fn high_product<'b>(a: Val<'b>, b: Val<'b>) -> Val<'b> {
    let halves = |value: Val<'b>| (value & u32::MAX, value >> 32);
    let ((a_low, a_high), (b_low, b_high)) = (halves(a), halves(b));
    let (middle, carry) = halves(a_high * b_low + ((a_low * b_low) >> 32));
    a_high * b_high + carry + ((a_low * b_high + middle) >> 32)
}

/// The instruction that means the same for the same operands.
fn instruction(op: Alu, to: Type) -> Option<Op> {
    Some(match op {
        Alu::And if to == Type::Bool => Op::LogicalAnd,
        Alu::Or if to == Type::Bool => Op::LogicalOr,
        Alu::Xor if to == Type::Bool => Op::LogicalNotEqual,
        Alu::Not if to == Type::Bool => Op::LogicalNot,
        Alu::And => Op::BitwiseAnd,
        Alu::Or => Op::BitwiseOr,
        Alu::Xor => Op::BitwiseXor,
        Alu::Not => Op::Not,
        Alu::IAdd => Op::IAdd,
        Alu::ISub => Op::ISub,
        Alu::IMul => Op::IMul,
        Alu::INeg => Op::SNegate,
        Alu::CountOnes => Op::BitCount,
        Alu::IEq => Op::IEqual,
        Alu::INe => Op::INotEqual,
        Alu::SLt => Op::SLessThan,
        Alu::SLe => Op::SLessThanEqual,
        Alu::ULt => Op::ULessThan,
        Alu::ULe => Op::ULessThanEqual,
        Alu::Select => Op::Select,
        Alu::FAdd => Op::FAdd,
        Alu::FSub => Op::FSub,
        Alu::FMul => Op::FMul,
        Alu::FDiv => Op::FDiv,
        Alu::FNeg => Op::FNegate,
        Alu::FEq => Op::FOrdEqual,
        Alu::FNe => Op::FUnordNotEqual,
        Alu::FLt => Op::FOrdLessThan,
        Alu::FLe => Op::FOrdLessThanEqual,
        Alu::Bitcast => Op::Bitcast,
        Alu::UResize => Op::UConvert,
        Alu::SResize => Op::SConvert,
        Alu::FResize => Op::FConvert,
        Alu::SToF => Op::ConvertSToF,
        Alu::UToF => Op::ConvertUToF,
        _ => return None,
    })
}

/// As [`instruction`], in the extended set.
fn function(op: Alu) -> Option<Glsl> {
    Some(match op {
        Alu::IAbs => Glsl::SAbs,
        Alu::SMin => Glsl::SMin,
        Alu::SMax => Glsl::SMax,
        Alu::UMin => Glsl::UMin,
        Alu::UMax => Glsl::UMax,
        Alu::Fma | Alu::Mad => Glsl::Fma,
        Alu::FAbs => Glsl::FAbs,
        Alu::FMin => Glsl::FMin,
        Alu::FMax => Glsl::FMax,
        Alu::Sqrt => Glsl::Sqrt,
        Alu::Floor => Glsl::Floor,
        Alu::Ceil => Glsl::Ceil,
        Alu::Trunc => Glsl::Trunc,
        Alu::RoundEven => Glsl::RoundEven,
        Alu::Fract => Glsl::Fract,
        Alu::Rsqrt => Glsl::InverseSqrt,
        Alu::Exp2 => Glsl::Exp2,
        Alu::Log2 => Glsl::Log2,
        Alu::Sin => Glsl::Sin,
        Alu::Cos => Glsl::Cos,
        Alu::Tan => Glsl::Tan,
        Alu::Asin => Glsl::Asin,
        Alu::Acos => Glsl::Acos,
        Alu::Atan => Glsl::Atan,
        Alu::Atan2 => Glsl::Atan2,
        _ => return None,
    })
}

impl Core<'_> {
    pub fn alu(&mut self, op: Alu, inst: &InstData) -> Result {
        let (from, to) = (self.function.ty(inst.args[0]), self.function.ty(inst.result()));
        let (args, ty) = (self.ids(&inst.args), self.w.ty(to));
        let last = self.function.constant_of(inst.args[inst.args.len() - 1]);
        let result = match (op, instruction(op, to), function(op)) {
            (Alu::Bitcast | Alu::UResize | Alu::SResize | Alu::FResize, ..) if from == to => args[0],
            (_, Some(instruction), _) => self.w.op(instruction, ty, &args),
            (_, _, Some(function)) => self.w.glsl(function, ty, &args),
            (Alu::Shl, ..) => self.shift(Op::ShiftLeftLogical, to, &args, last),
            (Alu::UShr, ..) => self.shift(Op::ShiftRightLogical, to, &args, last),
            (Alu::SShr, ..) => self.shift(Op::ShiftRightArithmetic, to, &args, last),
            (Alu::UDiv, ..) => self.divide(Op::UDiv, to, &args, last),
            (Alu::SDiv, ..) => self.divide(Op::SDiv, to, &args, last),
            _ => self.compound(op, from, to, &args)?,
        };
        let rounds = matches!(op, Alu::FAdd | Alu::FSub | Alu::FMul | Alu::FDiv | Alu::Fma);
        if rounds && inst.precision == Precision::Exact {
            self.w.decorate(result, Decoration::NoContraction, &[]);
        }
        self.define(inst.result(), result);
        Ok(())
    }

    fn shift(&mut self, op: Op, ty: Type, args: &[Word], constant: Option<u64>) -> Word {
        let mask = self.w.constant(ty, constant.unwrap_or(u64::MAX) & u64::from(ty.bits() - 1));
        let count = if constant.is_some() { mask } else { self.w.scalar(Op::BitwiseAnd, ty, &[args[1], mask]) };
        self.w.scalar(op, ty, &[args[0], count])
    }

    /// Divides by one in place of zero, and of the minus one that would overflow.
    fn divide(&mut self, op: Op, ty: Type, args: &[Word], constant: Option<u64>) -> Word {
        let w = &mut self.w;
        if constant.is_some_and(|divisor| divisor != 0 && divisor != ty.mask()) {
            return w.scalar(op, ty, args);
        }
        let [zero, one, ones] = [0, 1, ty.mask()].map(|bits| w.constant(ty, bits));
        let by_zero = w.scalar(Op::IEqual, Type::Bool, &[args[1], zero]);
        let mut avoided = by_zero;
        if op == Op::SDiv {
            let least = w.constant(ty, 1 << (ty.bits() - 1));
            let tests = [[args[0], least], [args[1], ones]].map(|pair| w.scalar(Op::IEqual, Type::Bool, &pair));
            let overflows = w.scalar(Op::LogicalAnd, Type::Bool, &tests);
            avoided = w.scalar(Op::LogicalOr, Type::Bool, &[by_zero, overflows]);
        }
        let divisor = w.scalar(Op::Select, ty, &[avoided, one, args[1]]);
        let quotient = w.scalar(op, ty, &[args[0], divisor]);
        w.scalar(Op::Select, ty, &[by_zero, ones, quotient])
    }

    fn compound(&mut self, op: Alu, from: Type, to: Type, args: &[Word]) -> Result<Word> {
        let w = &mut self.w;
        let (operand, ty) = (w.ty(from), w.ty(to));
        Ok(match op {
            Alu::UMulHigh | Alu::SMulHigh => {
                let halves = w.b.type_struct([ty, ty]);
                let product = w.op(if op == Alu::UMulHigh { Op::UMulExtended } else { Op::SMulExtended }, halves, args);
                w.extract(ty, product, 1)
            }
            Alu::LeadingZeros => {
                let args = [w.uint(31), w.glsl(Glsl::FindUMsb, ty, args)];
                w.op(Op::ISub, ty, &args)
            }
            Alu::Saturate => {
                let [zero, one] = [0.0, 1.0].map(|limit| w.constant(to, to.round(limit)));
                w.glsl(Glsl::NClamp, ty, &[args[0], zero, one])
            }
            Alu::FToS => {
                let least = 1u64 << (to.bits() - 1);
                let sizes = [w.glsl(Glsl::FAbs, operand, args), w.constant(from, from.round(least as f64))];
                let fits = w.scalar(Op::FOrdLessThan, Type::Bool, &sizes);
                let choice = [fits, w.op(Op::ConvertFToS, ty, args), w.constant(to, least)];
                w.op(Op::Select, ty, &choice)
            }
            Alu::JoinWords => {
                let words = w.compose(operand, args);
                w.op(Op::Bitcast, ty, &[words])
            }
            Alu::LowWord | Alu::HighWord => {
                let pair = w.vector(ty, 2);
                let words = w.op(Op::Bitcast, pair, args);
                w.extract(ty, words, usize::from(op == Alu::HighWord))
            }
            Alu::PackHalf => {
                let zero = w.float(0.0);
                let pair = w.compose(operand, &[args[0], zero]);
                w.glsl(Glsl::PackHalf2x16, ty, &[pair])
            }
            Alu::UnpackHalf => {
                let pair = w.vector(ty, 2);
                let halves = w.glsl(Glsl::UnpackHalf2x16, pair, args);
                w.extract(ty, halves, 0)
            }
            _ => return Err(Error::unsupported(format_args!("`{op}`"))),
        })
    }
}
