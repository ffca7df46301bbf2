//! What the plan knows of an access's offset.

use tepui_ir::{Access, Alu, Value};
use tepui_opt::Class;

use super::plan::Plan;

/// Strides and constants beyond these might overflow a displacement.
const MAX_STRIDE: u32 = 1 << 20;
const MAX_CONSTANT: u32 = 1 << 28;

/// The sum of a value and of a constant that the displacement takes.
pub(super) struct Offset {
    pub rest: Value,
    pub constant: i32,
    pub stride: Option<i32>,
    /// The first lane of `rest` may be below zero. Otherwise it may be above 2^31.
    pub signed: bool,
}

impl Plan<'_> {
    /// The bytes from one lane's offset to the next, if they are all alike.
    pub fn stride(&self, offset: Value) -> Option<i32> {
        match self.uniformity.class(offset) {
            Class::Affine(stride) => (stride.unsigned_abs() <= MAX_STRIDE).then_some(stride),
            class => class.is_uniform().then_some(0),
        }
    }

    /// Only the active lanes' whole offsets are known to be between 0 and 2^31.
    pub fn offset(&self, access: Access, offset: Value) -> Offset {
        let stride = self.stride(offset);
        let slope = stride.filter(|_| !access.invariant).unwrap_or(0);
        let fits = |constant: i32| {
            let small = constant.unsigned_abs().max(access.displacement.unsigned_abs()) <= MAX_CONSTANT;
            small && if constant < 0 { stride.is_some() && slope <= 0 } else { slope >= 0 }
        };
        let sum = self.function.operands_of(offset, Alu::IAdd).filter(|_| !self.is_known(offset));
        let split = sum.and_then(|args| Some((args[0], self.function.constant_of(args[1])? as i32)));
        let (rest, constant) = split.filter(|&(_, constant)| fits(constant)).unwrap_or((offset, 0));
        Offset { rest, constant, stride, signed: constant > 0 || slope > 0 }
    }
}
