//! Finds a program's instructions in bytes.

use super::cf::{self, Extent};
use super::coder::Coder;
use super::{WORD, alu, fetch};
use crate::*;

/// Reads the program that starts at the first byte. Whatever follows its last clause is ignored.
///
/// The CF instructions end at the first end of program or `RETURN` that no jump passes.
pub fn decode(chip: Chip, bytes: &[u8]) -> Result<Program, Error> {
    let binary = Binary { generation: chip.generation(), words: bytes.as_chunks().0 };
    let mut layout = Layout::default();
    let (mut cf, extents) = binary.control_flow(&mut layout)?;
    for (instruction, &address) in cf.iter_mut().zip(&layout.cf) {
        if let (Some(target), CfKind::Flow(flow)) = (instruction.target(), &mut instruction.kind) {
            let split = |_| fault(address, format!("{} lands inside an extended ALU instruction", flow.op));
            flow.target = layout.cf.binary_search(&target).map_err(split)? as u32;
        }
    }

    // Clauses may not overlap, which also keeps the work in proportion to the input.
    let mut clauses: Vec<_> =
        (0..cf.len()).filter(|&index| matches!(cf[index].kind, CfKind::Alu(_) | CfKind::Fetch(_))).collect();
    clauses.sort_by_key(|&index| extents[index].address);
    for index in clauses {
        let (start, count) = (extents[index].address, extents[index].count_less_one + 1);
        let width = if matches!(cf[index].kind, CfKind::Fetch(_)) { 2 } else { 1 };
        let end = start + width * count;
        let refuse = |why| Err(fault(layout.cf[index], format!("the clause at offset {:#x} {why}", start * WORD)));
        if start < layout.size {
            return refuse("overlaps other instructions");
        } else if end > binary.words.len() {
            return refuse("runs past the end of the binary");
        } else if start % width != 0 {
            return refuse("is not aligned to 16 bytes");
        }
        match &mut cf[index].kind {
            CfKind::Alu(clause) => clause.groups = binary.groups(start, end)?,
            CfKind::Fetch(clause) => {
                clause.fetches = (start..end).step_by(2).map(|at| binary.fetch(at)).collect::<Result<_, _>>()?;
            }
            _ => {}
        }
        let gap = (layout.size..start).map(|address| (address, u64::from_le_bytes(binary.words[address])));
        layout.padding.extend(gap.filter(|&(_, word)| word != 0));
        layout.size = end;
    }
    layout.clauses = extents.iter().map(|extent| extent.address).collect();
    Ok(Program { chip, cf, layout: Some(layout) })
}

fn fault(address: usize, message: impl Into<String>) -> Error {
    Error::new(address * WORD, Rule::Encoding, message)
}

struct Binary<'a> {
    generation: Generation,
    words: &'a [[u8; WORD]],
}

impl Binary<'_> {
    fn word(&self, address: usize) -> Result<u64, Error> {
        let word = self.words.get(address).ok_or_else(|| fault(address, "the binary ends before the program does"))?;
        Ok(u64::from_le_bytes(*word))
    }

    fn unpack(&self, address: usize, format: impl FnOnce(&mut Coder)) -> Result<(), Error> {
        Coder::read(self.generation, address * WORD, self.word(address)?.into(), format)
    }

    /// The CF instructions, with empty clauses and with addresses for targets.
    fn control_flow(&self, layout: &mut Layout) -> Result<(Vec<Cf>, Vec<Extent>), Error> {
        let (mut instructions, mut extents) = (Vec::new(), Vec::new());
        let mut furthest_target = 0;
        loop {
            let start = layout.size;
            let extended = cf::is_extension(self.generation, self.word(start)?);
            let address = start + usize::from(extended);
            let (mut cf, mut extent) = (cf::blank(self.generation, self.word(address)?), Extent::default());
            self.unpack(address, |c| cf::instruction(c, &mut cf, &mut extent))?;
            if extended {
                let CfKind::Alu(clause) = &mut cf.kind else {
                    return Err(fault(start, "no ALU clause follows ALU_EXTENDED"));
                };
                let mut barrier = false;
                self.unpack(start, |c| cf::extension(c, &mut clause.kcache, &mut barrier))?;
                if !barrier || !clause.is_extended() {
                    return Err(fault(start, "ALU_EXTENDED must have a barrier, and add a kcache set or an index"));
                }
            }
            layout.cf.push(start);
            layout.size = address + 1;
            furthest_target = furthest_target.max(cf.target().unwrap_or(0));
            let done = cf.is_last() && furthest_target < layout.size;
            instructions.push(cf);
            extents.push(extent);
            if done {
                return Ok((instructions, extents));
            }
        }
    }

    fn groups(&self, mut address: usize, end: usize) -> Result<Vec<Group>, Error> {
        let mut groups = Vec::new();
        while address < end {
            let start = address;
            let mut next = || {
                address += 1;
                if address <= end { Ok(address - 1) } else { Err(fault(start, "the group runs past its clause")) }
            };
            let mut group = Group::default();
            let mut last = false;
            while !last {
                let at = next()?;
                let alu = self.alu(at, &mut last)?;
                let slot = group.slot_for(self.generation, &alu);
                if group.slots[slot..].iter().any(Option::is_some) {
                    let message = format!("{} is out of order in its group, or its slot is taken", alu.op);
                    return Err(Error::new(at * WORD, Rule::Slot, message));
                }
                group.slots[slot] = Some(alu);
            }
            for _ in 0..group.literals_read().div_ceil(2) {
                let pair = self.word(next()?)?;
                group.literals.extend([pair as u32, (pair >> 32) as u32]);
            }
            groups.push(group);
        }
        Ok(groups)
    }

    fn alu(&self, address: usize, last: &mut bool) -> Result<Alu, Error> {
        let code = alu::opcode(self.generation, self.word(address)?);
        let unknown = || fault(address, format!("{} has no such ALU opcode", self.generation));
        let mut alu = Alu { op: AluOp::from_code(code, self.generation).ok_or_else(unknown)?, ..Alu::default() };
        alu.dst.write = alu.op.is_op3();
        self.unpack(address, |c| alu::instruction(c, &mut alu, code, last))?;
        Ok(alu)
    }

    fn fetch(&self, address: usize) -> Result<Fetch, Error> {
        let (low, high) = (self.word(address)?, self.word(address + 1)?);
        let mut fetch = fetch::blank(self.generation, low);
        let bits = u128::from(low) | u128::from(high) << 64;
        Coder::read(self.generation, address * WORD, bits, |c| fetch::instruction(c, &mut fetch))?;
        Ok(fetch)
    }
}
