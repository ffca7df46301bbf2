//! Which bits of a result are defined when some of the operands' are not.

use tepui_r600::AluOp;

use super::arithmetic::Function;
use crate::shader::Word;

#[cold]
pub fn propagate(op: AluOp, function: Function, [a, b, c]: [Word; 3]) -> Word {
    use AluOp::*;
    let bits = function(a.bits, b.bits, c.bits);
    let undefined = match op {
        Mov | NotInt | XorInt => a.undefined | b.undefined,
        AndInt => return a.and(b),
        OrInt => return a.or(b),
        BfiInt => return a.and(b).or(a.not().and(c)),
        Cnde | Cndgt | Cndge | CndeInt | CndgtInt | CndgeInt => return a.choose(|a| function(a, 1, 0) == 1, b, c),
        // These only move bits, so they move the undefined ones in the same way.
        LshlInt | LshrInt | AshrInt if b.undefined == 0 => function(a.undefined, b.bits, 0),
        BfeUint | BfeInt if b.undefined | c.undefined == 0 => function(a.undefined, b.bits, c.bits),
        BitAlignInt | ByteAlignInt if c.undefined == 0 => function(a.undefined, b.undefined, c.bits),
        // Carries go only upwards.
        AddInt | SubInt | MulloInt | MulloUint if (a.undefined | b.undefined) & 1 == 0 => {
            u32::MAX << (a.undefined | b.undefined).trailing_zeros()
        }
        _ => return Word::combine([a, b, c], |_| bits),
    };
    Word { bits, undefined }
}
