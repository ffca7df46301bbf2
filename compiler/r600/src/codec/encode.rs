//! Lays a program out and packs it into bytes.

use std::borrow::Cow;

use super::cf::{self, Extent};
use super::coder::Coder;
use super::{WORD, alu, fetch};
use crate::*;

impl CfKind {
    /// The words of its clause.
    fn clause_size(&self) -> usize {
        match self {
            Self::Alu(clause) => clause.size(),
            Self::Fetch(clause) => 2 * clause.fetches.len(),
            _ => 0,
        }
    }
}

impl Program {
    /// Where everything will lie: as it was decoded, or else with the clauses in order after the CF instructions.
    pub fn placed(&self) -> Cow<'_, Layout> {
        let count = self.cf.len();
        if let Some(layout) = self.layout.as_ref().filter(|at| at.cf.len() == count && at.clauses.len() == count) {
            return Cow::Borrowed(layout);
        }
        let mut layout = Layout { clauses: vec![0; count], ..Layout::default() };
        for cf in &self.cf {
            layout.cf.push(layout.size);
            layout.size += 1 + usize::from(matches!(&cf.kind, CfKind::Alu(clause) if clause.is_extended()));
        }
        // Fetch clauses lie at even addresses. Kept together, they need one word of padding at most.
        for fetches in [false, true] {
            for (cf, address) in self.cf.iter().zip(&mut layout.clauses) {
                let size = cf.kind.clause_size();
                if size > 0 && matches!(cf.kind, CfKind::Fetch(_)) == fetches {
                    *address = layout.size.next_multiple_of(if fetches { 2 } else { 1 });
                    layout.size = *address + size;
                }
            }
        }
        Cow::Owned(layout)
    }
}

/// Lays out the clauses and resolves the jumps. It refuses only what has no encoding: see [`check`] for the rest.
pub fn encode(program: &Program) -> Result<Vec<u8>, Error> {
    let layout = program.placed();
    let mut image = Image { generation: program.chip.generation(), words: vec![None; layout.size] };
    for (index, cf) in program.cf.iter().enumerate() {
        image.control_flow(cf, index, &layout)?;
    }
    for &(address, word) in &layout.padding {
        image.put(address, word)?;
    }
    Ok(image.words.iter().flat_map(|word| word.unwrap_or(0).to_le_bytes()).collect())
}

struct Image {
    generation: Generation,
    words: Vec<Option<u64>>,
}

impl Image {
    fn put(&mut self, address: usize, word: u64) -> Result<(), Error> {
        let Some(free @ None) = self.words.get_mut(address) else {
            return Err(Error::new(address * WORD, Rule::Encoding, "the program has outgrown its layout"));
        };
        *free = Some(word);
        Ok(())
    }

    /// Writes the `size` words that `format` describes, and advances `address` past them.
    fn pack(&mut self, address: &mut usize, size: usize, format: impl FnOnce(&mut Coder)) -> Result<(), Error> {
        let bits = Coder::write(self.generation, *address * WORD, format)?;
        (0..size).try_for_each(|index| self.put(*address + index, (bits >> (64 * index)) as u64))?;
        *address += size;
        Ok(())
    }

    fn control_flow(&mut self, cf: &Cf, index: usize, layout: &Layout) -> Result<(), Error> {
        let (mut address, start) = (layout.cf[index], layout.clauses[index]);
        let offset = address * WORD;
        let mut cursor = start;
        let mut count = 1;
        let kind = match &cf.kind {
            CfKind::Alu(clause) => {
                if clause.is_extended() {
                    if self.generation < Generation::Evergreen {
                        let message = format!("{} has two kcache sets, and no index for them", self.generation);
                        return Err(Error::new(offset, Rule::Kcache, message));
                    }
                    self.pack(&mut address, 1, |c| cf::extension(c, &mut { clause.kcache }, &mut true))?;
                }
                clause.groups.iter().try_for_each(|group| self.group(&mut cursor, group))?;
                count = cursor - start;
                CfKind::Alu(AluClause { groups: Vec::new(), ..*clause })
            }
            CfKind::Fetch(clause) => {
                for &fetch in &clause.fetches {
                    self.pack(&mut cursor, 2, |c| fetch::instruction(c, &mut { fetch }))?;
                }
                count = clause.fetches.len();
                CfKind::Fetch(FetchClause { op: clause.op, fetches: Vec::new() })
            }
            CfKind::Flow(flow) if flow.op.has_target() => {
                let outside = || Error::new(offset, Rule::ControlFlow, format!("{} leaves the program", flow.op));
                let target = *layout.cf.get(flow.target as usize).ok_or_else(outside)?;
                CfKind::Flow(Flow { target: target as u32, ..*flow })
            }
            other => other.clone(),
        };
        let empty = || Error::new(offset, Rule::ClauseLength, "the clause is empty");
        let mut extent = Extent { address: start, count_less_one: count.checked_sub(1).ok_or_else(empty)? };
        self.pack(&mut address, 1, |c| cf::instruction(c, &mut Cf { kind, ..*cf }, &mut extent))
    }

    fn group(&mut self, address: &mut usize, group: &Group) -> Result<(), Error> {
        let offset = *address * WORD;
        crate::check::check_shape(self.generation, group).map_err(|error| Error { offset, ..error })?;
        let mut instructions = group.instructions().peekable();
        while let Some((_, &alu)) = instructions.next() {
            let code = alu.op.code(self.generation).expect("the shape's check knows the opcode");
            let mut last = instructions.peek().is_none();
            self.pack(address, 1, |c| alu::instruction(c, &mut { alu }, code, &mut last))?;
        }
        for pair in group.literals.chunks(2) {
            self.put(*address, u64::from(pair[0]) | u64::from(*pair.get(1).unwrap_or(&0)) << 32)?;
            *address += 1;
        }
        Ok(())
    }
}
