//! Computes the four bytes or two shorts that go into one word all at once, where they are computed alike (Larsen
//! and Amarasinghe, "Exploiting superword level parallelism with multimedia instruction sets").
//!
//! ```text
//! umin (byte 0 of a, byte 0 of b) | umin (byte 1 of a, byte 1 of b) << 8 | ...    =>    umin8 (a, b)
//! ```
//!
//! The separate parts are left for dead code removal.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tepui_ir::Type::{Bool, I8, I16, I32};
use tepui_ir::{Alu, Op, Type, Val, Vals, Values};

/// The most operations that are looked through for one word.
const MAX_STEPS: usize = 200;
/// As a pick of `PermuteBytes`.
const ZERO: u8 = 0x80;

/// The `i32` that holds these values of 8 or 16 bits, lowest first.
pub fn join_parts<'b>(parts: &[Val<'b>]) -> Val<'b> {
    let mut packer = Packer::default();
    let word = packer.word(parts);
    // Putting a word together from separate parts costs what two packed operations save.
    if 2 * packer.assembled <= packer.steps + 2 { word } else { assemble(parts) }
}

fn assemble<'b>(parts: &[Val<'b>]) -> Val<'b> {
    let bits = parts[0].ty().bits();
    let placed = parts.iter().zip(0..).map(|(&part, index): (_, u32)| widened(part) << (index * bits));
    placed.reduce(|word, part| word | part).expect("a word has parts")
}

fn widened(part: Val<'_>) -> Val<'_> {
    part.bitcast(Type::int(part.ty().bytes())).convert(Alu::UResize, I32)
}

fn definition(value: Val<'_>) -> Option<(Alu, Vals<'_>)> {
    let b = value.builder();
    let raw = b.raw();
    let inst = raw.function.inst_of(value.value)?;
    let Op::Alu(op) = inst.op else { return None };
    Some((op, inst.args.iter().map(|&arg| b.val(arg)).collect()))
}

/// The operation that gives all the parts, and for each of its operands that of each part.
fn common_definition<'b>(parts: &[Val<'b>]) -> Option<(Alu, SmallVec<[Vals<'b>; 3]>)> {
    let each: SmallVec<[_; 4]> = parts.iter().map(|&part| definition(part)).collect::<Option<_>>()?;
    let (op, first) = &each[0];
    let is_alike = each.iter().all(|(other, args)| other == op && args[0].ty() == first[0].ty());
    is_alike.then(|| (*op, (0..first.len()).map(|at| each.iter().map(|(_, args)| args[at]).collect()).collect()))
}

/// The `i32` that `part` was cut from, and the byte at which it starts.
fn source(part: Val<'_>) -> Option<(Val<'_>, u8)> {
    let (Alu::UResize, args) = definition(part)? else { return None };
    let (word, shift) = match definition(args[0]) {
        Some((Alu::UShr, args)) if let Some(shift) = args[1].constant() => (args[0], shift),
        _ => (args[0], 0),
    };
    let fits = word.ty() == I32 && shift % 8 == 0 && shift <= (32 - part.ty().bits()).into();
    fits.then_some((word, shift as u8 / 8))
}

fn permute(word: Val<'_>, picks: [u8; 4]) -> Val<'_> {
    if picks == [0, 1, 2, 3] { word } else { word.apply(Alu::PermuteBytes, u32::from_le_bytes(picks)) }
}

/// For parts that are cut from one word or two. Each gets `spacing` bytes, of which those beyond its own are zero.
fn rearrange<'b>(parts: &[Val<'b>], spacing: usize) -> Option<Val<'b>> {
    let mut words: SmallVec<[(Val<'b>, [u8; 4]); 4]> = SmallVec::new();
    for (index, &part) in parts.iter().enumerate() {
        let (word, start) = source(part)?;
        let at = words.iter().position(|known| known.0.value == word.value).unwrap_or(words.len());
        words.extend((at == words.len()).then_some((word, [ZERO; 4])));
        (0..part.ty().bytes() as u8).for_each(|byte| words[at].1[index * spacing + usize::from(byte)] = start + byte);
    }
    (words.len() <= 2).then(|| words.into_iter().map(|(word, picks)| permute(word, picks)).reduce(|a, b| a | b))?
}

fn are_same(parts: &[Val<'_>]) -> bool {
    parts.iter().all(|part| part.value == parts[0].value)
}

#[derive(Default)]
struct Packer<'b> {
    words: FxHashMap<Values, Option<Val<'b>>>,
    steps: usize,
    assembled: usize,
}

impl<'b> Packer<'b> {
    fn word(&mut self, parts: &[Val<'b>]) -> Val<'b> {
        self.try_word(parts).expect("numbers can always be assembled")
    }

    /// A `bool` that is true fills its part with ones. Only those can fail.
    fn try_word(&mut self, parts: &[Val<'b>]) -> Option<Val<'b>> {
        let key: Values = parts.iter().map(|part| part.value).collect();
        if let Some(&word) = self.words.get(&key) {
            return word;
        }
        let fields = Fields(32 / parts.len() as u32);
        let word = match parts[0].ty() {
            Bool => self.compute(fields, parts),
            _ if parts.iter().all(|part| part.constant().is_some()) => Some(assemble(parts)),
            _ if let Some(word) = rearrange(parts, 4 / parts.len()) => Some(word),
            _ if are_same(parts) => Some(widened(parts[0]) * fields.each(1)),
            _ => self.compute(fields, parts).or_else(|| {
                self.assembled += 1;
                Some(assemble(parts))
            }),
        };
        self.words.insert(key, word);
        word
    }

    fn compute(&mut self, fields: Fields, parts: &[Val<'b>]) -> Option<Val<'b>> {
        let (op, operands) = common_definition(parts).filter(|_| self.steps < MAX_STEPS)?;
        let (first, last) = (&operands[0], &operands[operands.len() - 1]);
        self.steps += 1;
        Some(match (op, first[0].ty(), parts[0].ty()) {
            (Alu::Select, ..) if are_same(first) => first[0].select(self.try_word(&operands[1])?, self.try_word(last)?),
            (Alu::Select, ..) => {
                let (mask, then, other) = (self.try_word(first)?, self.try_word(&operands[1])?, self.try_word(last)?);
                then & mask | other & !mask
            }
            (Alu::UResize | Alu::SResize, I16, I8) => {
                permute(self.word(&first[..2]), [0, 2, ZERO, ZERO])
                    | permute(self.word(&first[2..]), [ZERO, ZERO, 0, 2])
            }
            (Alu::UResize | Alu::SResize, I8, I16) => {
                let unsigned =
                    rearrange(first, 2).unwrap_or_else(|| permute(self.word(&first.repeat(2)), [0, ZERO, 1, ZERO]));
                if op == Alu::SResize { fields.extend_sign(unsigned, 0x80) } else { unsigned }
            }
            (_, from, _) if from != Bool && from != Type::int(fields.0 / 8) => return None,
            (Alu::Shl | Alu::UShr | Alu::SShr, ..) => {
                let count = last[0].constant().filter(|_| are_same(last))?;
                fields.shift(op, self.word(first), count as u32 % fields.0)
            }
            _ => fields.apply(op, self.try_word(first)?, self.try_word(last)?)?,
        })
    }
}

/// Arithmetic on words whose parts have this many bits.
#[derive(Clone, Copy)]
struct Fields(u32);

impl Fields {
    fn ones(self) -> u32 {
        (1 << self.0) - 1
    }

    fn each(self, part: u32) -> u32 {
        u32::MAX / self.ones() * part
    }

    fn direct(self, op: Alu) -> Option<Alu> {
        use Alu::*;
        let forms = match op {
            And | Or | Xor => [op; 2],
            IAdd => [Add8, Add16],
            ISub => [Sub8, Sub16],
            UMin => [UMin8, UMin16],
            UMax => [UMax8, UMax16],
            SMin => [SMin8, SMin16],
            SMax => [SMax8, SMax16],
            IMul if self.0 == 16 => [Mul16; 2],
            UMulHigh if self.0 == 16 => [MulHigh16; 2],
            _ => return None,
        };
        Some(forms[usize::from(self.0 == 16)])
    }

    /// A unary operation takes its operand twice.
    fn apply<'b>(self, op: Alu, a: Val<'b>, b: Val<'b>) -> Option<Val<'b>> {
        use Alu::*;
        let on = |op, a, b| self.apply(op, a, b);
        Some(match op {
            _ if let Some(packed) = self.direct(op) => a.apply(packed, b),
            Not => !a,
            INeg => on(ISub, a.like(0), a)?,
            IAbs => on(SMax, a, on(INeg, a, a)?)?,
            IMul => a.apply(Mul16, b) & 0x00ff_00ff | (a >> 8).apply(Mul16, b & 0xff00_ff00u32),
            IEq => on(ISub, on(UMin, a ^ b, a.like(self.each(1)))?, a.like(self.each(1)))?,
            INe => !on(IEq, a, b)?,
            ULe => on(IEq, on(UMin, a, b)?, a)?,
            SLe => on(IEq, on(SMin, a, b)?, a)?,
            ULt => !on(ULe, b, a)?,
            SLt => !on(SLe, b, a)?,
            _ => return None,
        })
    }

    fn shift(self, op: Alu, word: Val<'_>, count: u32) -> Val<'_> {
        match op {
            Alu::Shl => word << count & self.each(self.ones() << count & self.ones()),
            Alu::UShr => word >> count & self.each(self.ones() >> count),
            _ => self.extend_sign(self.shift(Alu::UShr, word, count), 1 << (self.0 - 1 - count)),
        }
    }

    /// For parts that have nothing above the bit `sign`.
    fn extend_sign(self, word: Val<'_>, sign: u32) -> Val<'_> {
        (word ^ self.each(sign)).apply(if self.0 == 8 { Alu::Sub8 } else { Alu::Sub16 }, self.each(sign))
    }
}
