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
        Flt16ToFlt32 if a.undefined & 0xffff == 0 => 0,
        // A carry is in doubt where the least and the greatest sums differ, as in Valgrind's Memcheck.
        AddInt | SubInt if a.undefined != !0 && b.undefined != !0 => {
            let extremes = |word: Word| [word.bits & !word.undefined, word.bits | word.undefined];
            let ([least, greatest], [low, high]) = (extremes(a), extremes(b));
            let (lowering, raising) = if op == AddInt { (low, high) } else { (high, low) };
            a.undefined | b.undefined | function(least, lowering, 0) ^ function(greatest, raising, 0)
        }
        _ => return Word::combine([a, b, c], |_| bits),
    };
    Word { bits, undefined }
}
